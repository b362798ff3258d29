//! Typed arrays (23.2), with their buffers, `DataView` and `Atomics`.

mod atomics;
mod buffer;
mod callbacks;
mod codec;
mod create;
mod data_view;
mod read;
mod search;
mod shared_buffer;
mod sort;
mod text;
mod write;

use std::ops::Range;

use fanjet_runtime::{
    Args, Builtin, Definition, ElementType, Intrinsic, JsResult, Member, Protector, Standard, TypedArray, Value, Vm,
};

pub use self::codec::{Decoded, LastChunk, from_base64};
pub use self::create::new_uint8_array;
use crate::support::incompatible_receiver;

macro_rules! definitions {
    ([$($other:expr,)*] $($type:ident)*) => {&[
        $($other,)*
        $(
            Definition::constructor(
                ElementType::$type.constructor(),
                Builtin::constructor(ElementType::$type.name(), 3, |vm, args| {
                    create::construct(vm, args, ElementType::$type)
                })
                .intrinsic(Intrinsic::TypedArrayConstructor(ElementType::$type))
                .direct_new(const { &[&create::NEW_TYPED_ARRAY] }),
                ElementType::$type.prototype(),
                &[element_size(ElementType::$type), SPECIES_GUARD],
            )
            .inherits(Standard::TypedArray),
            Definition::prototype(
                ElementType::$type.prototype(),
                ElementType::$type.constructor(),
                &[element_size(ElementType::$type), CONSTRUCTOR_GUARD, ITERATOR_GUARD],
            )
            .inherits(Standard::TypedArrayPrototype),
        )*
    ]};
}

pub const DEFINITIONS: &[Definition] = definitions!(
    [
        buffer::CONSTRUCTOR,
        buffer::PROTOTYPE,
        shared_buffer::CONSTRUCTOR,
        shared_buffer::PROTOTYPE,
        atomics::ATOMICS,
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

const CONSTRUCTOR_GUARD: Member = Member::guard("constructor", Protector::TypedArraySpecies);
const ITERATOR_GUARD: Member = Member::guard("[Symbol.iterator]", Protector::TypedArrayIteration);
const SPECIES_GUARD: Member = Member::guard("[Symbol.species]", Protector::TypedArraySpecies);

const fn element_size(element: ElementType) -> Member {
    Member::number("BYTES_PER_ELEMENT", element.size() as f64)
}

const CONSTRUCTOR: Definition = Definition::constructor(
    Standard::TypedArray,
    Builtin::constructor("TypedArray", 0, |vm, _| {
        Err(vm.type_error("Abstract class TypedArray not directly constructable"))
    }),
    Standard::TypedArrayPrototype,
    &[Member::method("from", 1, create::from), Member::method("of", 0, create::of), Member::species(), SPECIES_GUARD],
)
.hidden();

const PROTOTYPE: &[Member] = &[
    Member::getter("buffer", |vm, args| Ok(this_array(vm, args)?.buffer(vm).into()))
        .direct(const { &[&read::TYPED_ARRAY_BUFFER] }),
    Member::getter("byteLength", |vm, args| Ok(this_array(vm, args)?.byte_length().into()))
        .direct(const { &[&read::TYPED_ARRAY_BYTE_LENGTH] }),
    Member::getter("byteOffset", read::byte_offset).direct(const { &[&read::TYPED_ARRAY_BYTE_OFFSET] }),
    Member::getter("length", |vm, args| Ok(this_array(vm, args)?.len().into())).intrinsic(Intrinsic::TypedArrayLength),
    Member::getter("[Symbol.toStringTag]", read::tag),
    Member::method("at", 1, read::at).direct(const { &[&read::TYPED_ARRAY_AT] }),
    Member::method("copyWithin", 2, write::copy_within).direct(const { &[&write::TYPED_ARRAY_COPY_WITHIN] }),
    Member::method("entries", 0, read::iterate::<2>),
    Member::method("fill", 1, write::fill).direct(const { &[&write::TYPED_ARRAY_FILL] }),
    Member::method("includes", 1, search::includes).direct(const { &[&search::TYPED_ARRAY_INCLUDES] }),
    Member::method("indexOf", 1, search::index_of).direct(const { &[&search::TYPED_ARRAY_INDEX_OF] }),
    Member::method("join", 1, read::join),
    Member::method("keys", 0, read::iterate::<0>),
    Member::method("lastIndexOf", 1, search::last_index_of),
    Member::method("reverse", 0, |vm, args| valid_this(vm, args).map(|array| write::reverse(vm, array))),
    Member::method("set", 1, write::set).direct(const { &[&write::TYPED_ARRAY_SET] }),
    Member::method("slice", 2, create::slice).direct(const { &[&create::TYPED_ARRAY_SLICE] }),
    Member::method("sort", 1, sort::sort::<false>),
    Member::method("subarray", 2, create::subarray).direct(const { &[&create::TYPED_ARRAY_SUBARRAY] }),
    Member::method("toLocaleString", 0, read::to_locale_string),
    Member::method("toReversed", 0, write::to_reversed),
    Member::method("toSorted", 1, sort::sort::<true>),
    Member::standard("toString", Standard::ArrayToString),
    Member::method("values", 0, read::iterate::<1>),
    Member::method("with", 2, write::with),
    Member::alias("[Symbol.iterator]", "values"),
    ITERATOR_GUARD,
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

/// [`optional_index`], if `value` is undefined or a small index as it is.
#[inline]
fn plain_index(value: Value) -> Option<Option<usize>> {
    if value.is_undefined() {
        return Some(None);
    }
    let index = value.as_int().or_else(|| Value::number(value.as_number()?).as_int())?;
    usize::try_from(index).ok().map(Some)
}

/// The elements from a relative `start` to a relative `end`, if finding them runs no script.
#[inline]
fn plain_range(start: Value, end: Value, length: usize) -> Option<Range<usize>> {
    let position = |value: Value, default: usize| {
        if value.is_undefined() {
            return Some(default);
        }
        let index = value.as_int().map(|int| int as isize).or_else(|| Some(value.as_number()? as isize))?;
        Some(if index < 0 { length.saturating_add_signed(index) } else { length.min(index as usize) })
    };
    let start = position(start, 0)?;
    Some(start..position(end, length)?.max(start))
}

/// The typed array that `value` is, if that is in bounds.
#[inline]
fn as_valid_array(value: Value) -> Option<TypedArray> {
    value.as_typed_array().filter(|array| !array.is_out_of_bounds())
}
