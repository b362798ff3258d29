//! From values to JSON text.

use std::fmt::Write;

use fanjet_runtime::{
    Args, Chars, Function, IntoKey, JsResult, JsString, KeyList, Object, PropertyFlags, PropertyKey, StringBuilder,
    Value, ValueList, Vm,
};
use hashbrown::HashSet;

use super::scanner::plain_length;
use super::{RawJson, check_depth};

/// The longest indentation of one level.
const MAX_GAP: usize = 10;

/// 25.5.2 JSON.stringify
pub fn stringify(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let replacer = args.get(1).as_function();
    let allowed = match args.get(1).as_object() {
        Some(list) if replacer.is_none() && args.get(1).is_array(vm)? => Some(allowed_keys(vm, list)?),
        _ => None,
    };
    let gap = gap(vm, args.get(2))?;
    let holder = vm.new_object();
    if replacer.is_some() {
        holder.create_data_property(vm, vm.names.empty, args.get(0))?;
    }
    let mut writer = Writer {
        out: StringBuilder::with_capacity(256),
        replacer,
        allowed: allowed.as_ref(),
        gap,
        open: ValueList::new(),
    };
    let Some(value) = writer.prepare(vm, holder, vm.names.empty, args.get(0))? else { return Ok(Value::UNDEFINED) };
    writer.value(vm, value)?;
    Ok(writer.out.finish(vm)?.into())
}

fn allowed_keys(vm: &mut Vm, list: Object) -> JsResult<KeyList> {
    let mut keys = KeyList::default();
    let mut seen = HashSet::new();
    for index in 0..list.length_of_array_like(vm)? {
        vm.poll()?;
        let item = list.get(vm, index)?;
        if item.unwrapped().is_string() || item.unwrapped().is_number() {
            let key = item.to_string(vm)?.to_key(vm);
            if seen.insert(key) {
                keys.push(vm, key);
            }
        }
    }
    Ok(keys)
}

fn gap(vm: &mut Vm, space: Value) -> JsResult<JsString> {
    let space = unbox(vm, space)?;
    Ok(match (space.as_number(), space.as_string()) {
        (Some(count), _) => vm.string_from_latin1(&[b' '; MAX_GAP][..MAX_GAP.min(count as usize)]),
        (_, Some(text)) => text.substring(vm, 0..MAX_GAP.min(text.len())),
        _ => vm.empty_string(),
    })
}

/// The primitive that a Number, String, Boolean or BigInt object stands for. Any other value is itself.
#[inline]
fn unbox(vm: &mut Vm, value: Value) -> JsResult<Value> {
    Ok(match value.unwrapped() {
        inner if inner == value || inner.is_symbol() => value,
        inner if inner.is_number() => Value::number(value.to_number(vm)?),
        inner if inner.is_string() => value.to_string(vm)?.into(),
        inner => inner,
    })
}

struct Writer<'a> {
    out: StringBuilder,
    replacer: Option<Function>,
    allowed: Option<&'a KeyList>,
    gap: JsString,
    /// The arrays and objects that are being written.
    open: ValueList,
}

impl Writer<'_> {
    /// The first half of SerializeJSONProperty (25.5.2.2): what to write for `value`, if anything.
    #[inline]
    fn prepare(&self, vm: &mut Vm, holder: Object, key: PropertyKey, mut value: Value) -> JsResult<Option<Value>> {
        if (value.is_object() || value.is_bigint())
            && let Some(to_json) = vm.get_cached(value, vm.names.to_json)?.as_function()
        {
            let key = key.to_value(vm);
            value = to_json.call(vm, value, &[key])?;
        }
        if let Some(replacer) = self.replacer {
            let key = key.to_value(vm);
            value = replacer.call(vm, holder, &[key, value])?;
        }
        let value = unbox(vm, value)?;
        Ok((!value.is_undefined() && !value.is_symbol() && !value.is_callable()).then_some(value))
    }

    fn value(&mut self, vm: &mut Vm, value: Value) -> JsResult<()> {
        if let Some(string) = value.as_string() {
            self.quote(vm, string)?;
        } else if let Some(integer) = value.as_int() {
            self.out.push_str(itoa::Buffer::new().format(integer));
        } else if let Some(number) = value.as_number().filter(|number| number.is_finite()) {
            self.out.push_str(ryu_js::Buffer::new().format_finite(number));
        } else if let Some(raw) = value.as_data_object::<RawJson>() {
            self.out.push_string(vm, raw.data(vm).0)?;
        } else if let Some(object) = value.as_object() {
            self.container(vm, object)?;
        } else if value.is_bigint() {
            return Err(vm.type_error("Do not know how to serialize a BigInt"));
        } else {
            self.out.push_str(value.as_boolean().map_or("null", |truth| if truth { "true" } else { "false" }));
        }
        Ok(())
    }

    fn container(&mut self, vm: &mut Vm, object: Object) -> JsResult<()> {
        if self.open.contains(&object.into()) {
            return Err(vm.type_error("Converting circular structure to JSON"));
        }
        check_depth(vm, self.open.len())?;
        self.open.push(vm, object);
        let is_array = Value::from(object).is_array(vm)?;
        let [open, close] = if is_array { *b"[]" } else { *b"{}" };
        self.out.push_unit(open.into());
        let start = self.out.len();
        if is_array {
            self.elements(vm, object)?;
        } else if let Some(keys) = self.allowed {
            self.properties(vm, object, keys)?;
        } else if object.is_plain_record(vm) {
            self.record(vm, object)?;
        } else {
            let keys = object.enumerable_keys(vm)?;
            self.properties(vm, object, &keys)?;
        }
        self.open.pop();
        if self.out.len() > start {
            self.begin_member(vm, true)?;
        }
        self.out.push_unit(close.into());
        Ok(())
    }

    /// 25.5.2.6 SerializeJSONArray
    fn elements(&mut self, vm: &mut Vm, array: Object) -> JsResult<()> {
        for index in 0..array.length_of_array_like(vm)? {
            self.begin_member(vm, index == 0)?;
            let key = index.into_key(vm);
            let value = array.get_element(vm, index)?;
            let value = self.prepare(vm, array, key, value)?;
            self.value(vm, value.unwrap_or(Value::NULL))?;
        }
        Ok(())
    }

    /// 25.5.2.5 SerializeJSONObject
    fn properties(&mut self, vm: &mut Vm, object: Object, keys: &KeyList) -> JsResult<()> {
        let start = self.out.len();
        for key in keys.iter() {
            let value = object.get(vm, key)?;
            self.property(vm, object, key, value, start)?;
        }
        Ok(())
    }

    /// The same for a plain record, whose shape lists its keys. While it keeps that shape, it also has the values.
    fn record(&mut self, vm: &mut Vm, object: Object) -> JsResult<()> {
        let shape = object.shape();
        let start = self.out.len();
        for index in 0..vm.shape(shape).slot_count() {
            let property = vm.shape(shape).property_at(index);
            if let Some((key, flags)) =
                property.filter(|(key, flags)| flags.contains(PropertyFlags::ENUMERABLE) && !key.is_symbol())
            {
                let is_stored = object.shape() == shape && !flags.contains(PropertyFlags::ACCESSOR);
                let value = if is_stored { object.value_at(vm, index) } else { object.get(vm, key)? };
                self.property(vm, object, key, value, start)?;
            }
        }
        Ok(())
    }

    /// Writes one property of the object whose members began at `start`, unless it has no JSON form.
    #[inline]
    fn property(&mut self, vm: &mut Vm, object: Object, key: PropertyKey, value: Value, start: usize) -> JsResult<()> {
        let Some(value) = self.prepare(vm, object, key, value)? else { return Ok(()) };
        self.begin_member(vm, self.out.len() == start)?;
        let name = key.to_value(vm);
        self.value(vm, name)?;
        self.out.push_unit(b':'.into());
        if !self.gap.is_empty() {
            self.out.push_unit(b' '.into());
        }
        self.value(vm, value)
    }

    #[inline]
    fn begin_member(&mut self, vm: &mut Vm, is_first: bool) -> JsResult<()> {
        if !is_first {
            self.out.push_unit(b','.into());
        }
        if !self.gap.is_empty() {
            self.out.push_unit(b'\n'.into());
            for _ in 0..self.open.len() {
                self.out.push_chars(self.gap.chars(vm));
            }
        }
        self.out.poll(vm)
    }

    /// 25.5.2.3 QuoteJSONString
    fn quote(&mut self, vm: &mut Vm, string: JsString) -> JsResult<()> {
        let mut rest = string.chars(vm);
        self.out.push_unit(b'"'.into());
        loop {
            let plain = match rest {
                Chars::Latin1(bytes) => plain_length(bytes, |_| false),
                Chars::Utf16(units) => plain_length(units, |unit| unit & 0xF800 == 0xD800),
            };
            self.out.check_room(vm, plain)?;
            self.out.push_chars(rest.slice(0..plain));
            if plain == rest.len() {
                self.out.push_unit(b'"'.into());
                return Ok(());
            }
            let (special, length) = rest.code_point_at(plain);
            match special {
                0x08 => self.out.push_str("\\b"),
                0x09 => self.out.push_str("\\t"),
                0x0A => self.out.push_str("\\n"),
                0x0C => self.out.push_str("\\f"),
                0x0D => self.out.push_str("\\r"),
                0x22 => self.out.push_str("\\\""),
                0x5C => self.out.push_str("\\\\"),
                0x1_0000.. => self.out.push_code_point(special),
                _ => _ = write!(self.out, "\\u{special:04x}"),
            }
            rest = rest.slice(plain + length..rest.len());
            vm.poll()?;
        }
    }
}
