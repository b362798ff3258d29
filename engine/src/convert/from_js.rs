//! A serde deserializer whose input is a JavaScript value.

use std::hint::black_box;

use fanjet_builtins::{Cursor, Date, Map, Set, Table};
use fanjet_runtime::{MAX_SAFE_INTEGER, Object, Termination, Value as Raw, ValueList, Vm};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

use super::{Bytes, Failure, FromJs, check_depth, refuse_promise};

type Result<T> = std::result::Result<T, Failure>;

/// About what one converted value takes in the host's memory.
const BYTES_PER_VALUE: usize = 32;

struct Reader<'a> {
    vm: &'a mut Vm,
    depth: usize,
    /// How much more the result may take. A small heap can describe huge data, by holes or by repeating a part.
    budget: usize,
}

#[inline]
pub(super) fn convert<T: DeserializeOwned>(vm: &mut Vm, value: Raw) -> Result<T> {
    Reader { budget: vm.heap_limit(), vm, depth: 0 }.read(value, false, std::marker::PhantomData)
}

impl<'a> Reader<'a> {
    #[inline]
    fn read<'de, S: DeserializeSeed<'de>>(&mut self, value: Raw, is_key: bool, seed: S) -> Result<S::Value> {
        self.with(value, is_key, |input| seed.deserialize(input))
    }

    #[inline]
    fn with<T>(&mut self, value: Raw, is_key: bool, read: impl FnOnce(Input<'_, 'a>) -> Result<T>) -> Result<T> {
        self.spend(BYTES_PER_VALUE)?;
        let result = read(Input { reader: self, value, is_key });
        // This frame keeps the value alive, wherever the host's `Deserialize` code may move the input.
        black_box(value);
        result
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

    /// Keys and values in turn: a `Map`'s, or else the object's enumerable properties.
    fn entries(&mut self, object: Object) -> Result<ValueList> {
        refuse_promise(object.into())?;
        if let Some(map) = object.as_host::<Map>() {
            return Ok(self.table_contents(|vm| &map.data(vm).0, true));
        }
        let mut entries = ValueList::new();
        object.for_each_enumerable(
            self.vm,
            |key| !key.is_symbol(),
            |vm, key, value| {
                // As in JSON, these count as absent.
                if !value.is_undefined() && !value.is_callable() {
                    let key = key.to_value(vm);
                    entries.extend(vm, &[key, value]);
                }
                vm.poll()
            },
        )?;
        Ok(entries)
    }

    fn table_contents(&mut self, table: impl Fn(&Vm) -> &Table, with_keys: bool) -> ValueList {
        let (mut contents, mut cursor) = (ValueList::new(), Cursor::default());
        while let Some((key, value)) = table(self.vm).next(&mut cursor) {
            contents.extend(self.vm, &[key, value][usize::from(!with_keys)..]);
        }
        contents
    }

    fn sequence<'de, V: Visitor<'de>>(&mut self, list: Object, visitor: V) -> Result<V::Value> {
        let length =
            list.as_typed_array().map_or_else(|| list.length_of_array_like(self.vm), |it| Ok(it.len() as u64))?;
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
    value: Raw,
    /// A property's name may stand for a number.
    is_key: bool,
}

impl Input<'_, '_> {
    fn object<'de, V: Visitor<'de>>(self, object: Object, visitor: V) -> Result<V::Value> {
        let reader = self.reader;
        if self.value.is_array(reader.vm)? || object.as_typed_array().is_some() {
            reader.sequence(object, visitor)
        } else if let Some(set) = object.as_host::<Set>() {
            let members = reader.table_contents(|vm| &set.data(vm).0, false);
            let members = reader.vm.new_array_from(&members);
            reader.sequence(*members, visitor)
        } else if object.as_host::<Date>().is_some() {
            let text = self.value.invoke(reader.vm, "toJSON", &[])?;
            reader.nested(|reader| reader.with(text, false, |input| de::Deserializer::deserialize_any(input, visitor)))
        } else {
            let entries = reader.entries(object)?;
            reader.nested(|reader| visitor.visit_map(Entries { reader, rest: &entries }))
        }
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.is_key.then(|| self.value.as_string()?.to_string().parse().ok()).flatten() {
                Some(integer) => visitor.visit_i64(integer),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Input<'_, '_> {
    type Error = Failure;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let value = self.value;
        if let Some(integer) = value.as_int() {
            visitor.visit_i64(integer.into())
        } else if let Some(number) = value.as_number() {
            let is_integer = number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER as f64;
            if is_integer { visitor.visit_i64(number as i64) } else { visitor.visit_f64(number) }
        } else if let Some(text) = value.as_string() {
            self.reader.spend(text.len())?;
            visitor.visit_string(text.chars(self.reader.vm).to_string())
        } else if let Some(boolean) = value.as_boolean() {
            visitor.visit_bool(boolean)
        } else if value.is_nullish() {
            visitor.visit_unit()
        } else if let Some(bigint) = value.as_bigint() {
            let integer = bigint.get();
            match (integer.try_into(), integer.try_into(), integer.try_into(), integer.try_into()) {
                (Ok(integer), ..) => visitor.visit_i64(integer),
                (_, Ok(integer), ..) => visitor.visit_u64(integer),
                (.., Ok(integer), _) => visitor.visit_i128(integer),
                (.., Ok(integer)) => visitor.visit_u128(integer),
                _ => Err(Failure::mismatch("the BigInt does not fit in 128 bits")),
            }
        } else if let Some(object) = value.as_object().filter(|_| !value.is_callable()) {
            self.object(object, visitor)
        } else {
            Err(de::Error::invalid_type(de::Unexpected::Other(&self.reader.vm.describe(value)), &visitor))
        }
    }

    integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
    integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.as_number() {
            Some(number) => visitor.visit_f64(number),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.value.as_typed_array().is_none() && self.value.as_array_buffer().is_none() {
            return self.deserialize_any(visitor);
        }
        let Bytes(bytes) = Bytes::from_js(self.reader.vm, self.value)?;
        self.reader.spend(bytes.len())?;
        visitor.visit_byte_buf(bytes)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.value.is_nullish() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        if let Some(name) = self.value.as_string() {
            return visitor.visit_enum(name.to_string().into_deserializer());
        }
        match self.value.as_object().map(|object| self.reader.entries(object)).transpose()? {
            Some(entries) if entries.len() == 2 => self.reader.nested(|reader| {
                visitor.visit_enum(de::value::MapAccessDeserializer::new(Entries { reader, rest: &entries }))
            }),
            _ => Err(Failure::mismatch("expected a variant's name, or an object with that as its one property")),
        }
    }

    serde::forward_to_deserialize_any!(bool char str string unit_struct seq tuple tuple_struct map struct identifier);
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
        let value = self.list.get_element(self.reader.vm, index)?;
        self.reader.read(value, false, seed).map(Some).map_err(|failure| failure.inside(format_args!("[{index}]")))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(((self.length - self.next) as usize).min(self.reader.budget / BYTES_PER_VALUE))
    }
}

struct Entries<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// The keys and values that have not been read, in turn.
    rest: &'r [Raw],
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.rest.first().map(|&key| self.reader.read(key, true, seed)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let Some(&[key, value]) = self.rest.split_off(..2) else { return Err(Failure::mismatch("no value is left")) };
        self.reader.vm.poll()?;
        let name = || key.as_string().map_or_else(|| format!("[{key:?}]"), |name| format!(".{name}"));
        self.reader.read(value, false, seed).map_err(|failure| failure.inside(name()))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len() / 2)
    }
}
