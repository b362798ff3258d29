//! `Array` (23.1).

mod callbacks;
mod change;
mod copy;
mod create;
mod direct;
mod iterator;
mod search;
mod sort;
mod text;

use fanjet_runtime::{
    Args, Array, ArrayMethod, Builtin, Definition, Intrinsic, JsResult, MAX_SAFE_INTEGER, Member, Object, Part,
    PropertyFlags, Protector, Standard, Value, Vm,
};

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Array,
        Builtin::constructor("Array", 1, create::construct).intrinsic(Intrinsic::ArrayConstructor),
        Standard::ArrayPrototype,
        &[
            Member::script("from", 1, &create::SCRIPT.function("from")).intrinsic(Intrinsic::Array(ArrayMethod::From)),
            Member::script("fromAsync", 1, &create::SCRIPT.function("fromAsync")),
            Member::method("isArray", 1, |vm, args| args.get(0).is_array(vm).map(Value::from))
                .intrinsic(Intrinsic::Array(ArrayMethod::IsArray)),
            Member::method("of", 0, create::of).intrinsic(Intrinsic::Array(ArrayMethod::Of)),
            Member::species(),
            Member::guard("[Symbol.species]", Protector::ArraySpecies),
        ],
    ),
    Definition::prototype(Standard::ArrayPrototype, Standard::Array, PROTOTYPE),
    Definition::extend(Standard::ArrayPrototype, callbacks::MEMBERS),
    Definition::function(
        Standard::ArrayValues,
        Builtin::new("values", 0, iterator::create::<1>)
            .intrinsic(Intrinsic::Array(ArrayMethod::Iterate(Part::Values))),
        &[],
    ),
    Definition::function(Standard::ArrayToString, Builtin::new("toString", 0, text::to_string), &[]),
    iterator::PROTOTYPE,
    Definition::extend(Standard::IteratorPrototype, &[Member::guard("return", Protector::ArrayIteration)]),
    Definition::extend(Standard::ObjectPrototype, &[Member::guard("return", Protector::ArrayIteration), GUARD_CONCAT]),
    Definition::extend(Standard::Helpers, create::HELPERS),
    Definition::extend(Standard::Helpers, iterator::HELPERS),
    Definition::extend(Standard::Helpers, sort::HELPERS),
];

const GUARD_CONCAT: Member = Member::guard("[Symbol.isConcatSpreadable]", Protector::ArraySpecies);

const PROTOTYPE: &[Member] = &[
    Member::method("at", 1, search::at).intrinsic(Intrinsic::Array(ArrayMethod::At)),
    Member::method("concat", 1, copy::concat)
        .direct(const { &[&direct::ARRAY_CONCAT] })
        .intrinsic(Intrinsic::Array(ArrayMethod::Concat)),
    Member::method("copyWithin", 2, change::copy_within),
    Member::method("entries", 0, iterator::create::<2>)
        .intrinsic(Intrinsic::Array(ArrayMethod::Iterate(Part::Entries))),
    Member::method("fill", 1, change::fill).direct(const { &[&direct::ARRAY_FILL] }),
    Member::method("flat", 0, copy::flat),
    Member::method("includes", 1, search::includes)
        .direct(const { &[&direct::ARRAY_INCLUDES] })
        .intrinsic(Intrinsic::Array(ArrayMethod::Includes)),
    Member::method("indexOf", 1, search::index_of)
        .direct(const { &[&direct::ARRAY_INDEX_OF] })
        .intrinsic(Intrinsic::Array(ArrayMethod::IndexOf)),
    Member::method("join", 1, text::join),
    Member::method("keys", 0, iterator::create::<0>).intrinsic(Intrinsic::Array(ArrayMethod::Iterate(Part::Keys))),
    Member::method("lastIndexOf", 1, search::last_index_of).direct(const { &[&direct::ARRAY_LAST_INDEX_OF] }),
    Member::method("pop", 0, change::pop).intrinsic(Intrinsic::Array(ArrayMethod::Pop)),
    Member::method("push", 1, change::push)
        .direct(const { &[&direct::ARRAY_PUSH] })
        .intrinsic(Intrinsic::Array(ArrayMethod::Push)),
    Member::method("reverse", 0, change::reverse).direct(const { &[&direct::ARRAY_REVERSE] }),
    Member::method("shift", 0, change::shift).direct(const { &[&direct::ARRAY_SHIFT] }),
    Member::method("slice", 2, copy::slice)
        .direct(const { &[&direct::ARRAY_SLICE] })
        .intrinsic(Intrinsic::Array(ArrayMethod::Slice)),
    Member::script("sort", 1, &sort::SORT),
    Member::method("splice", 2, change::splice).direct(const { &[&direct::ARRAY_SPLICE] }),
    Member::method("toLocaleString", 0, text::to_locale_string),
    Member::method("toReversed", 0, copy::to_reversed),
    Member::script("toSorted", 1, &sort::TO_SORTED),
    Member::method("toSpliced", 2, copy::to_spliced),
    Member::standard("toString", Standard::ArrayToString),
    Member::method("unshift", 1, change::unshift).direct(const { &[&direct::ARRAY_UNSHIFT] }),
    Member::standard("values", Standard::ArrayValues),
    Member::method("with", 2, copy::with),
    Member::standard("[Symbol.iterator]", Standard::ArrayValues),
    Member::computed("[Symbol.unscopables]", unscopables).flags(PropertyFlags::CONFIGURABLE),
    Member::guard("[Symbol.iterator]", Protector::ArrayIteration),
    Member::guard("constructor", Protector::ArraySpecies),
    GUARD_CONCAT,
];

/// 23.1.3.41
fn unscopables(vm: &mut Vm) -> Value {
    const NAMES: &str = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap includes keys \
                         toReversed toSorted toSpliced values";
    let names = vm.new_object_with_prototype(None);
    for name in NAMES.split(' ') {
        names.insert(vm, name, true, PropertyFlags::DEFAULT);
    }
    names.into()
}

/// An object with the length that was read from it when a method began.
#[derive(Clone, Copy)]
struct ArrayLike {
    object: Object,
    length: u64,
}

impl ArrayLike {
    /// The first two steps of nearly every method.
    #[inline]
    fn this(vm: &mut Vm, args: &Args) -> JsResult<Self> {
        let object = args.this.to_object(vm)?;
        Self::of(vm, object)
    }

    #[inline]
    fn of(vm: &mut Vm, object: Object) -> JsResult<Self> {
        Ok(Self { object, length: object.length_of_array_like(vm)? })
    }

    /// The array, if its dense elements are the whole truth and its length is still the one that was read.
    #[inline]
    fn fast(self, vm: &Vm) -> Option<Array> {
        self.object.as_array().filter(|array| u64::from(array.len()) == self.length && array.is_fast(vm))
    }

    /// Get, in a loop that may be long.
    #[inline]
    fn get(self, vm: &mut Vm, index: u64) -> JsResult<Value> {
        vm.poll()?;
        self.object.get_element(vm, index)
    }

    /// HasProperty and then Get, in a loop that may be long.
    #[inline]
    fn get_present(self, vm: &mut Vm, index: u64) -> JsResult<Option<Value>> {
        vm.poll()?;
        match self.object.dense_element(index as usize) {
            None if self.object.has_property(vm, index)? => self.object.get(vm, index).map(Some),
            dense => Ok(dense),
        }
    }

    /// Sets the element at `index`, or deletes it.
    fn put(self, vm: &mut Vm, index: u64, value: Option<Value>) -> JsResult<()> {
        vm.poll()?;
        match value {
            Some(value) => self.object.set(vm, index, value),
            None => self.object.delete_or_throw(vm, index),
        }
    }

    fn set_length(self, vm: &mut Vm, length: u64) -> JsResult<()> {
        self.object.set(vm, vm.names.length, length)
    }

    /// The index that `value` stands for, counting from the end if it is negative, if that is in bounds.
    fn position(self, vm: &mut Vm, value: Value) -> JsResult<Option<u64>> {
        let relative = value.to_integer_or_infinity(vm)?;
        let index = if relative < 0.0 { self.length as f64 + relative } else { relative };
        Ok((0.0..self.length as f64).contains(&index).then_some(index as u64))
    }

    /// The elements that the arguments of `splice` or `toSpliced` remove, and the length afterwards.
    fn splice_range(self, vm: &mut Vm, args: &Args) -> JsResult<(std::ops::Range<u64>, u64)> {
        let start = args.get(0).to_relative_index(vm, self.length, 0)?;
        let wanted = if args.len() == 1 { u64::MAX } else { args.get(1).to_length(vm)? };
        let removed = wanted.min(self.length - start);
        Ok((start..start + removed, checked_length(vm, self.length - removed + args.rest(2).len() as u64)?))
    }
}

/// `length`, unless an array-like object cannot be that long.
fn checked_length(vm: &mut Vm, length: u64) -> JsResult<u64> {
    if length > MAX_SAFE_INTEGER { Err(vm.type_error("The array would be longer than 2**53 - 1")) } else { Ok(length) }
}
