//! A serde serializer whose output is a JavaScript value.

use fanjet_builtins::Records;
use fanjet_runtime::{KeyList, MAX_SAFE_INTEGER, Value as Raw, ValueList, Vm};
use serde::ser::{self, Serialize};

use super::{Bytes, Failure, IntoJs, check_depth, new_string, opaque};

type Result<T = Raw> = std::result::Result<T, Failure>;

/// The members of every array and object that is still open. They stay here, in sight of the collector, wherever the
/// host's `Serialize` code may move a [`Compound`].
#[derive(Default)]
struct Members {
    values: ValueList,
    keys: KeyList,
}

struct Writer<'a> {
    vm: &'a mut Vm,
    /// Made by the first array or object, since that costs more than converting a primitive does.
    members: &'a mut Option<Members>,
    depth: usize,
    /// What a unit is when it is the whole value.
    lone_unit: Raw,
}

#[inline]
pub(super) fn convert(vm: &mut Vm, value: &impl Serialize) -> Result {
    // `()` and the null of `serde_json` are both written as a unit. Only their types tell them apart.
    let lone_unit = if size_of_val(value) == 0 { Raw::UNDEFINED } else { Raw::NULL };
    value.serialize(&mut Writer { vm, members: &mut None, depth: 0, lone_unit })
}

impl<'a> Writer<'a> {
    fn open(&mut self, variant: Option<&'static str>) -> Result<Compound<'_, 'a>> {
        check_depth(self.vm, self.depth)?;
        self.depth += 1;
        let (_, Members { values, keys }) = self.parts();
        Ok(Compound { first_value: values.len(), first_key: keys.len(), variant, writer: self })
    }

    #[inline]
    fn parts(&mut self) -> (&mut Vm, &mut Members) {
        (self.vm, self.members.get_or_insert_default())
    }

    /// `{ variant: value }`
    fn tagged(&mut self, variant: &str, value: Raw) -> Result {
        let object = self.vm.new_object();
        object.create_data_property(self.vm, variant, value)?;
        Ok(object.into())
    }
}

struct Compound<'w, 'a> {
    writer: &'w mut Writer<'a>,
    first_value: usize,
    first_key: usize,
    variant: Option<&'static str>,
}

impl Compound<'_, '_> {
    fn add_value(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        let value = value.serialize(&mut *self.writer)?;
        let (vm, members) = self.writer.parts();
        members.values.push(vm, value);
        Ok(vm.poll()?)
    }

    fn add_field(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> Result<()> {
        let (vm, members) = self.writer.parts();
        let key = vm.key(name);
        members.keys.push(vm, key);
        self.add_value(value)
    }

    fn close_array(self) -> Result {
        let (vm, members) = self.writer.parts();
        let elements = &members.values[self.first_value..];
        let array = vm.catch_fault(|vm| Ok(vm.new_array_from(elements)))?;
        self.close(array.into())
    }

    fn close_object(self) -> Result {
        let (vm, Members { values, keys }) = self.writer.parts();
        let keys = &keys.as_slice()[self.first_key..];
        let values = &values[self.first_value..];
        if keys.len() != values.len() {
            return Err(Failure::mismatch("a map has a key with no value"));
        }
        let keys = keys.iter().copied();
        let object = vm.catch_fault(|vm| Records::of_realm(vm).create(vm, keys, values))?;
        self.close(object.into())
    }

    fn close(self, value: Raw) -> Result {
        let (_, members) = self.writer.parts();
        members.values.truncate(self.first_value);
        members.keys.truncate(self.first_key);
        self.writer.depth -= 1;
        self.variant.map_or(Ok(value), |variant| self.writer.tagged(variant, value))
    }
}

macro_rules! numbers {
    ($($method:ident $type:ty)*) => {$(
        #[inline]
        fn $method(self, number: $type) -> Result {
            Ok(Raw::number(if f64::from(number).is_nan() { f64::NAN } else { number.into() }))
        }
    )*};
}

macro_rules! wide_integers {
    ($($method:ident $type:ty)*) => {$(
        #[inline]
        fn $method(self, integer: $type) -> Result {
            let is_exact = (integer as f64).abs() <= MAX_SAFE_INTEGER as f64;
            Ok(if is_exact { Raw::number(integer as f64) } else { self.vm.new_bigint(integer).into() })
        }
    )*};
}

impl<'w, 'a> ser::Serializer for &'w mut Writer<'a> {
    type Ok = Raw;
    type Error = Failure;
    type SerializeSeq = Compound<'w, 'a>;
    type SerializeTuple = Compound<'w, 'a>;
    type SerializeTupleStruct = Compound<'w, 'a>;
    type SerializeTupleVariant = Compound<'w, 'a>;
    type SerializeMap = Compound<'w, 'a>;
    type SerializeStruct = Compound<'w, 'a>;
    type SerializeStructVariant = Compound<'w, 'a>;

    numbers!(serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_u8 u8 serialize_u16 u16 serialize_u32 u32);
    numbers!(serialize_f64 f64);
    wide_integers!(serialize_i64 i64 serialize_u64 u64 serialize_i128 i128 serialize_u128 u128);

    /// The number that the shortest text spells, so that `0.1f32` is `0.1`, unless that would not convert back.
    fn serialize_f32(self, number: f32) -> Result {
        let shortest = number.to_string().parse().ok().filter(|&wide: &f64| wide as f32 == number);
        self.serialize_f64(shortest.unwrap_or(number.into()))
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Result {
        Ok(value.into())
    }

    fn serialize_char(self, value: char) -> Result {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, text: &str) -> Result {
        Ok(self.vm.catch_fault(|vm| new_string(vm, text))?.into())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        Ok(self.vm.catch_fault(|vm| Bytes(bytes.to_vec()).into_js(vm))?)
    }

    fn serialize_none(self) -> Result {
        Ok(Raw::NULL)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit(self) -> Result {
        Ok(if self.depth == 0 { self.lone_unit } else { Raw::NULL })
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        Ok(Raw::NULL)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        Ok(self.vm.atom(variant).into())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result {
        if name == opaque::HANDLE { opaque::make(self.vm) } else { value.serialize(self) }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        let mut object = self.open(None)?;
        object.add_field(variant, value)?;
        object.close_object()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'w, 'a>> {
        self.open(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'w, 'a>> {
        self.open(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Compound<'w, 'a>> {
        self.open(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'w, 'a>> {
        self.open(Some(name))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'w, 'a>> {
        self.open(None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound<'w, 'a>> {
        self.open(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'w, 'a>> {
        self.open(Some(name))
    }
}

macro_rules! compounds {
    ($($trait:ident::$method:ident($($name:ident)?) => $add:ident, $close:ident;)*) => {$(
        impl ser::$trait for Compound<'_, '_> {
            type Ok = Raw;
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<()> {
                self.$add($($name,)? value)
            }

            fn end(self) -> Result {
                self.$close()
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element() => add_value, close_array;
    SerializeTuple::serialize_element() => add_value, close_array;
    SerializeTupleStruct::serialize_field() => add_value, close_array;
    SerializeTupleVariant::serialize_field() => add_value, close_array;
    SerializeStruct::serialize_field(name) => add_field, close_object;
    SerializeStructVariant::serialize_field(name) => add_field, close_object;
}

impl ser::SerializeMap for Compound<'_, '_> {
    type Ok = Raw;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let key = key.serialize(&mut *self.writer)?;
        if key.is_object() || key.is_nullish() {
            return Err(Failure::mismatch("a map's key must be a string, a number or a boolean"));
        }
        let (vm, members) = self.writer.parts();
        let key = key.to_key(vm)?;
        members.keys.push(vm, key);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.add_value(value)
    }

    fn end(self) -> Result {
        self.close_object()
    }
}
