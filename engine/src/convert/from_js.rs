//! A serde deserializer whose input is a JavaScript value.

use std::cell::Cell;
use std::str::FromStr;

use fanjet_builtins::{Cursor, Map, Set, Table};
use fanjet_runtime::{
    Chars, JsResult, JsString, MAX_SAFE_INTEGER, Object, PropertyKey, Termination, Value as Raw, ValueList, Vm,
    keep_alive,
};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

use super::{Callable, Failure, check_depth, find_bytes, is_one_of, lossy_text, note_copied, opaque, refuse_promise};
use crate::Value;
use crate::call::OFF_THE_STACK;

type Result<T> = std::result::Result<T, Failure>;

/// About what one converted value takes in the host's memory.
const BYTES_PER_VALUE: usize = 32;

struct Reader<'a> {
    vm: &'a mut Vm,
    depth: usize,
    /// How much more the result may take. A small heap can describe huge data, by holes or by repeating a part.
    budget: usize,
}

/// How a value is to be read.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// As it is.
    Plain,
    /// It is a property's name, which may spell a number or a boolean.
    Name,
    /// It is a property's value, or what the `toJSON` of that has given.
    Property,
    /// Through any `toJSON`, which gets this index, or the empty name for the whole value.
    Unprepared(Option<u64>),
}

/// The keys and values of a `Map`, or an object's enumerable properties.
struct Members {
    /// The three values of each [`Member`] in turn.
    list: ValueList,
    key_role: Role,
}

/// A key, its value after any `toJSON` if it is a property, and that value as it is.
type Member = [Raw; 3];

impl Members {
    fn all(&self) -> &[Member] {
        self.list.as_chunks().0
    }

    /// As in JSON, a property counts as absent if it is `undefined` or a function.
    fn is_absent(&self, &[_, value, _]: &Member) -> bool {
        self.key_role == Role::Name && (value.is_undefined() || value.is_callable())
    }
}

/// Whether a `T` is a handle that any function fits.
fn holds_functions<T>() -> bool {
    is_one_of::<T, Value, Callable>() || is_one_of::<T, Option<Value>, Option<Callable>>()
}

#[inline]
pub(super) fn convert<T: DeserializeOwned>(vm: &mut Vm, value: Raw) -> Result<T> {
    let budget = vm.heap_limit();
    let mut reader = Reader { budget, vm, depth: 0 };
    let result = reader.read(value, Role::Unprepared(None), std::marker::PhantomData);
    note_copied(reader.vm, budget - reader.budget);
    result
}

/// What `value` stands for in JSON: the result of its `toJSON`, and then the primitive in a wrapper. Bytes stay bytes.
fn prepare(vm: &mut Vm, mut value: Raw, key: impl FnOnce(&mut Vm) -> JsResult<Raw>) -> JsResult<Raw> {
    if !value.is_object() || holds_bytes(value) {
        return Ok(value);
    }
    if let Some(to_json) = vm.get_cached(value, vm.names.to_json)?.as_function() {
        let key = key(vm)?;
        value = to_json.call(vm, value, &[key])?;
    }
    Ok(value.unwrapped())
}

fn holds_bytes(value: Raw) -> bool {
    value.as_typed_array().is_some() || value.as_array_buffer().is_some()
}

impl<'a> Reader<'a> {
    #[inline]
    fn read<'de, S: DeserializeSeed<'de>>(&mut self, value: Raw, role: Role, seed: S) -> Result<S::Value> {
        self.read_prepared(value, value, role, seed)
    }

    #[inline]
    fn read_prepared<'de, S: DeserializeSeed<'de>>(
        &mut self,
        value: Raw,
        original: Raw,
        role: Role,
        seed: S,
    ) -> Result<S::Value> {
        self.spend(BYTES_PER_VALUE)?;
        let kept = Cell::new(value);
        let result = seed.deserialize(Input { reader: self, value: &kept, original, role });
        // This frame keeps the values alive, wherever the host's `Deserialize` code may move the input.
        keep_alive(kept.get());
        keep_alive(original);
        result
    }

    /// Does what may run a script. The host's `Deserialize` code lies between this and the start of the call.
    #[inline]
    fn in_engine<T>(&mut self, run: impl FnOnce(&mut Vm) -> JsResult<T>) -> Result<T> {
        if !self.vm.is_on_own_stack() {
            return Err(self.vm.range_error(OFF_THE_STACK).into());
        }
        Ok(self.vm.contain(run)?)
    }

    fn text(&mut self, text: JsString) -> Result<String> {
        self.spend(text.len())?;
        match text.chars(self.vm) {
            Chars::Utf16(units) => String::from_utf16(units)
                .map_err(|_| Failure::mismatch("a string has a lone surrogate, which a Rust string cannot hold")),
            latin1 => Ok(lossy_text(latin1)),
        }
    }

    #[inline]
    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.budget = self.budget.checked_sub(bytes).ok_or_else(|| self.vm.terminate(Termination::HeapLimit))?;
        Ok(())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        check_depth(self.vm, self.depth)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn members(&mut self, object: Object) -> Result<Members> {
        refuse_promise(object.into())?;
        if let Some(map) = object.as_data_object::<Map>() {
            let list = self.table_contents(|vm| &map.data(vm).0, |key, value| [key, value, value]);
            return Ok(Members { list, key_role: Role::Plain });
        }
        let mut list = ValueList::new();
        let add = |vm: &mut Vm, key: PropertyKey, value: Raw| {
            let key = key.to_value(vm);
            let prepared = prepare(vm, value, |_| Ok(key))?;
            list.extend(vm, &[key, prepared, value]);
            vm.poll()
        };
        self.in_engine(|vm| object.for_each_enumerable(vm, |key| !key.is_symbol(), add))?;
        Ok(Members { list, key_role: Role::Name })
    }

    fn table_contents<const N: usize>(
        &mut self,
        table: impl Fn(&Vm) -> &Table,
        parts: impl Fn(Raw, Raw) -> [Raw; N],
    ) -> ValueList {
        let mut contents = ValueList::new();
        let mut cursor = Cursor::default();
        while let Some((key, value)) = table(self.vm).next(&mut cursor) {
            contents.extend(self.vm, &parts(key, value));
        }
        contents
    }

    fn sequence<'de, V: Visitor<'de>>(&mut self, list: Object, visitor: V) -> Result<V::Value> {
        let length = match list.as_typed_array() {
            Some(array) => array.len() as u64,
            None => self.in_engine(|vm| list.length_of_array_like(vm))?,
        };
        self.nested(|reader| {
            let mut elements = Elements { reader, list, next: 0, length };
            let result = visitor.visit_seq(&mut elements)?;
            if elements.next < length {
                return Err(de::Error::invalid_length(length as usize, &"fewer elements"));
            }
            Ok(result)
        })
    }
}

struct Input<'r, 'a> {
    reader: &'r mut Reader<'a>,
    value: &'r Cell<Raw>,
    /// What a handle gets: the value with no `toJSON` applied.
    original: Raw,
    role: Role,
}

impl Input<'_, '_> {
    /// The value to read.
    #[inline]
    fn prepared(&mut self) -> Result<Raw> {
        let value = self.value.get();
        if let Role::Unprepared(index) = self.role
            && value.is_object()
        {
            let key = |vm: &mut Vm| match index {
                Some(index) => Raw::number(index as f64).to_string(vm).map(Raw::from),
                None => Ok(vm.empty_string().into()),
            };
            self.value.set(self.reader.in_engine(|vm| prepare(vm, value, key))?);
            self.role = Role::Plain;
        }
        Ok(self.value.get())
    }

    /// The text, if this is a property's name.
    #[inline]
    fn name(&self) -> Option<String> {
        if self.role == Role::Name { self.value.get().as_string().map(|name| name.to_string()) } else { None }
    }

    /// What a property's name spells. Only one spelling counts, so that two names never become one key.
    #[inline]
    fn spelled<T: FromStr + ToString>(&self) -> Option<T> {
        let name = self.name()?;
        name.parse().ok().filter(|parsed: &T| parsed.to_string() == name)
    }

    /// `fields` are those of the struct that is wanted, if one is.
    fn object<'de, V: Visitor<'de>>(self, object: Object, fields: &[&str], visitor: V) -> Result<V::Value> {
        let reader = self.reader;
        if Raw::from(object).is_array(reader.vm)? || object.as_typed_array().is_some() {
            reader.sequence(object, visitor)
        } else if let Some(set) = object.as_data_object::<Set>() {
            let members = reader.table_contents(|vm| &set.data(vm).0, |_, member| [member]);
            let members = reader.vm.new_array_from(&members);
            reader.sequence(*members, visitor)
        } else {
            let members = &reader.members(object)?;
            reader.nested(|reader| visitor.visit_map(Entries { reader, members, rest: members.all(), fields }))
        }
    }
}

macro_rules! spellable {
    ($($method:ident $visit:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.spelled() {
                Some(spelled) => visitor.$visit(spelled),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Input<'_, '_> {
    type Error = Failure;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let value = self.prepared()?;
        if let Some(integer) = value.as_int() {
            visitor.visit_i64(integer.into())
        } else if let Some(number) = value.as_number() {
            let is_integer = number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER as f64;
            if is_integer { visitor.visit_i64(number as i64) } else { visitor.visit_f64(number) }
        } else if let Some(text) = value.as_string() {
            visitor.visit_string(self.reader.text(text)?)
        } else if let Some(boolean) = value.as_boolean() {
            visitor.visit_bool(boolean)
        } else if value.is_nullish() {
            visitor.visit_unit()
        } else if let Some(bigint) = value.as_bigint() {
            let integer = &bigint.to_integer();
            match (integer.try_into(), integer.try_into(), integer.try_into(), integer.try_into()) {
                (Ok(integer), ..) => visitor.visit_i64(integer),
                (_, Ok(integer), ..) => visitor.visit_u64(integer),
                (.., Ok(integer), _) => visitor.visit_i128(integer),
                (.., Ok(integer)) => visitor.visit_u128(integer),
                _ => Err(Failure::mismatch("the BigInt does not fit in 128 bits")),
            }
        } else if let Some(object) = value.as_object()
            && !value.is_callable()
        {
            self.object(object, &[], visitor)
        } else {
            Err(de::Error::invalid_type(de::Unexpected::Other(&self.reader.vm.describe(value)), &visitor))
        }
    }

    spellable!(deserialize_i8 visit_i64 deserialize_i16 visit_i64 deserialize_i32 visit_i64 deserialize_i64 visit_i64);
    spellable!(deserialize_u8 visit_u64 deserialize_u16 visit_u64 deserialize_u32 visit_u64 deserialize_u64 visit_u64);
    spellable!(deserialize_i128 visit_i128 deserialize_u128 visit_u128 deserialize_bool visit_bool);

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        if let Some(name) = self.name()
            && let Ok(number) = name.parse()
            && self.reader.vm.number_to_string(number).to_string() == name
        {
            return visitor.visit_f64(number);
        }
        match self.prepared()?.as_number() {
            Some(number) => visitor.visit_f64(number),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let value = self.prepared()?;
        let Some((buffer, range)) = find_bytes(self.reader.vm, value).filter(|_| holds_bytes(value)) else {
            return self.deserialize_any(visitor);
        };
        self.reader.spend(range.len())?;
        visitor.visit_byte_buf(buffer.bytes(self.reader.vm)[range].to_vec())
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let is_none = if holds_functions::<V::Value>() {
            self.original.is_nullish()
        } else {
            let value = self.prepared()?;
            value.is_nullish() || (self.role == Role::Property && value.is_callable())
        };
        if is_none { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        if name != opaque::HANDLE {
            return visitor.visit_newtype_struct(self);
        }
        let copied = opaque::read(self.reader.vm, self.original)?;
        self.reader.spend(copied)?;
        visitor.visit_unit()
    }

    fn deserialize_struct<V: Visitor<'de>>(mut self, _: &str, fields: &[&str], visitor: V) -> Result<V::Value> {
        let value = self.prepared()?;
        match value.as_object().filter(|_| !value.is_callable()) {
            Some(object) => self.object(object, fields, visitor),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(mut self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        let mismatch = || Failure::mismatch("expected a variant's name, or an object with that as its one property");
        let value = self.prepared()?;
        if let Some(name) = value.as_string() {
            return visitor.visit_enum(self.reader.text(name)?.into_deserializer());
        }
        let members = &self.reader.members(value.as_object().ok_or_else(mismatch)?)?;
        let mut present = members.all().iter().filter(|member| !members.is_absent(member));
        let variant = match (present.next(), present.next(), members.all()) {
            (Some(&variant), None, _) => variant,
            (None, _, &[[name, _, original]]) => [name, Raw::UNDEFINED, original],
            _ => return Err(mismatch()),
        };
        self.reader.nested(|reader| {
            let entries = Entries { reader, members, rest: &[variant], fields: &[] };
            visitor.visit_enum(de::value::MapAccessDeserializer::new(Variant(entries)))
        })
    }

    serde::forward_to_deserialize_any!(char str string unit_struct seq tuple tuple_struct map identifier);
}

struct Elements<'r, 'a> {
    reader: &'r mut Reader<'a>,
    list: Object,
    next: u64,
    length: u64,
}

impl<'de> de::SeqAccess<'de> for Elements<'_, '_> {
    type Error = Failure;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let index = self.next;
        if index == self.length {
            return Ok(None);
        }
        self.next += 1;
        self.reader.vm.poll()?;
        let list = self.list;
        let value = self.reader.in_engine(|vm| list.get_element(vm, index))?;
        self.reader
            .read(value, Role::Unprepared(Some(index)), seed)
            .map(Some)
            .map_err(|failure| failure.inside(format_args!("[{index}]")))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(((self.length - self.next) as usize).min(self.reader.budget / BYTES_PER_VALUE))
    }
}

struct Entries<'r, 'a> {
    reader: &'r mut Reader<'a>,
    members: &'r Members,
    /// Those that have not been read.
    rest: &'r [Member],
    fields: &'r [&'r str],
}

impl Entries<'_, '_> {
    /// Passes the absent members. A function is not absent if `wants_functions`, or if it is for one of the fields.
    fn skip_absent(&mut self, wants_functions: bool) {
        while let Some(&[key, value, _]) = self.rest.first().filter(|member| self.members.is_absent(member)) {
            let is_field = || key.as_string().is_some_and(|name| self.fields.contains(&&*name.to_string()));
            if value.is_callable() && (wants_functions || is_field()) {
                return;
            }
            self.rest = &self.rest[1..];
        }
    }

    fn key<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.rest.first().map(|&[key, ..]| self.reader.read(key, self.members.key_role, seed)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.skip_absent(false);
        self.key(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let Some(&[key, value, original]) = self.rest.split_off_first() else {
            return Err(Failure::mismatch("no value is left"));
        };
        self.reader.vm.poll()?;
        let name = || key.as_string().map_or_else(|| format!("[{key:?}]"), |name| format!(".{name}"));
        // A property's value has been prepared, to see whether it is absent.
        let role = if self.members.key_role == Role::Name { Role::Property } else { Role::Unprepared(None) };
        self.reader.read_prepared(value, original, role, seed).map_err(|failure| failure.inside(name()))
    }

    fn next_entry_seed<K: DeserializeSeed<'de>, V: DeserializeSeed<'de>>(
        &mut self,
        key: K,
        value: V,
    ) -> Result<Option<(K::Value, V::Value)>> {
        self.skip_absent(holds_functions::<V::Value>());
        let Some(key) = self.key(key)? else { return Ok(None) };
        Ok(Some((key, self.next_value_seed(value)?)))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

/// The one member of an object that stands for an enum. It counts even if its value is absent.
struct Variant<'r, 'a>(Entries<'r, 'a>);

impl<'de> de::MapAccess<'de> for Variant<'_, '_> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.key(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.0.next_value_seed(seed)
    }
}
