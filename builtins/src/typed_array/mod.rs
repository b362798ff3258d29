//! Typed arrays (23.2), with `ArrayBuffer` and `DataView`.

mod buffer;
mod callbacks;
mod codec;
mod create;
mod data_view;
mod read;
mod sort;
mod text;
mod write;

use fanjet_runtime::{
    Args, Builtin, Definition, ElementType, Intrinsic, JsResult, Member, Standard, TypedArray, Value, Vm,
};

pub use self::codec::{Decoded, LastChunk, from_base64};
pub use self::create::new_uint8_array;
pub use self::data_view::DataView;
use crate::support::incompatible_receiver;

macro_rules! definitions {
    ([$($other:expr,)*] $($type:ident)*) => {&[
        $($other,)*
        $(
            Definition::constructor(
                ElementType::$type.constructor(),
                Builtin::constructor(ElementType::$type.name(), 3, |vm, args| {
                    create::construct(vm, args, ElementType::$type)
                }),
                ElementType::$type.prototype(),
                &[element_size(ElementType::$type)],
            )
            .inherits(Standard::TypedArray),
            Definition::prototype(
                ElementType::$type.prototype(),
                ElementType::$type.constructor(),
                &[element_size(ElementType::$type)],
            )
            .inherits(Standard::TypedArrayPrototype),
        )*
    ]};
}

pub const DEFINITIONS: &[Definition] = definitions!(
    [
        buffer::CONSTRUCTOR,
        buffer::PROTOTYPE,
        data_view::CONSTRUCTOR,
        data_view::PROTOTYPE,
        CONSTRUCTOR,
        Definition::prototype(Standard::TypedArrayPrototype, Standard::TypedArray, PROTOTYPE),
        Definition::extend(Standard::TypedArrayPrototype, callbacks::MEMBERS),
        Definition::extend(Standard::Helpers, callbacks::HELPERS),
        Definition::extend(Standard::Uint8Array, text::STATICS),
        Definition::extend(Standard::Uint8ArrayPrototype, text::MEMBERS),
    ]
    Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64
);

const fn element_size(element: ElementType) -> Member {
    Member::number("BYTES_PER_ELEMENT", element.size() as f64)
}

const CONSTRUCTOR: Definition = Definition::constructor(
    Standard::TypedArray,
    Builtin::constructor("TypedArray", 0, |vm, _| {
        Err(vm.type_error("Abstract class TypedArray not directly constructable"))
    }),
    Standard::TypedArrayPrototype,
    &[Member::method("from", 1, create::from), Member::method("of", 0, create::of), Member::species()],
)
.hidden();

const PROTOTYPE: &[Member] = &[
    Member::getter("buffer", |vm, args| Ok(this_array(vm, args)?.buffer().into())),
    Member::getter("byteLength", |vm, args| Ok(this_array(vm, args)?.bytes(vm).len().into())),
    Member::getter("byteOffset", read::byte_offset),
    Member::getter("length", |vm, args| Ok(this_array(vm, args)?.len().into())).intrinsic(Intrinsic::TypedArrayLength),
    Member::getter("[Symbol.toStringTag]", read::tag),
    Member::method("at", 1, read::at),
    Member::method("copyWithin", 2, write::copy_within),
    Member::method("entries", 0, read::iterate::<2>),
    Member::method("fill", 1, write::fill),
    Member::method("includes", 1, read::includes),
    Member::method("indexOf", 1, read::index_of),
    Member::method("join", 1, read::join),
    Member::method("keys", 0, read::iterate::<0>),
    Member::method("lastIndexOf", 1, read::last_index_of),
    Member::method("reverse", 0, |vm, args| valid_this(vm, args).map(|array| write::reverse(vm, array))),
    Member::method("set", 1, write::set),
    Member::method("slice", 2, create::slice),
    Member::method("sort", 1, sort::sort::<false>),
    Member::method("subarray", 2, create::subarray),
    Member::method("toLocaleString", 0, read::to_locale_string),
    Member::method("toReversed", 0, write::to_reversed),
    Member::method("toSorted", 1, sort::sort::<true>),
    Member::standard("toString", Standard::ArrayToString),
    Member::method("values", 0, read::iterate::<1>),
    Member::method("with", 2, write::with),
    Member::alias("[Symbol.iterator]", "values"),
];

#[inline]
fn this_array(vm: &mut Vm, args: &Args) -> JsResult<TypedArray> {
    args.this.as_typed_array().ok_or_else(|| incompatible_receiver(vm, args))
}

/// `array`, unless its buffer is detached or too short.
#[inline]
fn in_bounds(vm: &mut Vm, array: TypedArray) -> JsResult<TypedArray> {
    if array.is_out_of_bounds() {
        Err(vm.type_error("The typed array's buffer is detached or too short"))
    } else {
        Ok(array)
    }
}

/// 23.2.4.4 ValidateTypedArray
#[inline]
fn validate(vm: &mut Vm, value: Value) -> JsResult<TypedArray> {
    let array = value.as_typed_array().ok_or_else(|| vm.value_error(value, "is not a typed array"))?;
    in_bounds(vm, array)
}

#[inline]
fn valid_this(vm: &mut Vm, args: &Args) -> JsResult<TypedArray> {
    validate(vm, args.this)
}

/// ToIndex, unless `value` is undefined.
fn optional_index(vm: &mut Vm, value: Value) -> JsResult<Option<usize>> {
    value.defined().map(|value| Ok(value.to_index(vm)? as usize)).transpose()
}
