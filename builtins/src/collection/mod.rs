//! `Map` (24.1) and `Set` (24.2), and what they have in common.

mod algebra;
mod direct;
mod iterator;
mod map;

use fanjet_runtime::abi::{Effects, Types, runtime_call};
use fanjet_runtime::{
    Args, Builtin, CollectionMethod, DataObject, Definition, Function, Intrinsic, JsResult, Member, Object, Protector,
    Standard, Value, Vm,
};
pub use fanjet_runtime::{Cursor, Key, KeyedCollection as Collection, Table};

use crate::support::receiver;

const MAP: bool = true;
const SET: bool = false;

/// The internal slot of a `Map`.
pub type Map = Collection<MAP>;
/// The internal slot of a `Set`.
pub type Set = Collection<SET>;

const GUARD_ITERATOR: Member = Member::guard("[Symbol.iterator]", Protector::CollectionIteration);
const GUARD_NEXT: Member = Member::guard("next", Protector::CollectionIteration);

const fn intrinsic<const IS_MAP: bool>(method: CollectionMethod) -> Intrinsic {
    Intrinsic::Collection(Collection::<IS_MAP>::KIND, method)
}

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Map,
        Builtin::constructor("Map", 0, constructor::<MAP>)
            .intrinsic(intrinsic::<MAP>(CollectionMethod::Constructor))
            .direct_new(const { &[&NEW_MAP_OF] }),
        Standard::MapPrototype,
        &[Member::method("groupBy", 2, map::group_by), Member::species()],
    ),
    Definition::prototype(
        Standard::MapPrototype,
        Standard::Map,
        &[
            Member::method("get", 1, map::get)
                .quiet()
                .intrinsic(intrinsic::<MAP>(CollectionMethod::Get))
                .direct(const { &[&direct::MAP_GET] }),
            Member::method("set", 2, insert::<MAP>)
                .intrinsic(intrinsic::<MAP>(CollectionMethod::Insert))
                .direct(const { &[&direct::MAP_SET] }),
            Member::method("has", 1, has::<MAP>)
                .quiet()
                .intrinsic(intrinsic::<MAP>(CollectionMethod::Has))
                .direct(const { &[&direct::MAP_HAS] }),
            Member::method("delete", 1, delete::<MAP>).direct(const { &[&direct::MAP_DELETE] }),
            Member::method("clear", 0, clear::<MAP>).direct(const { &[&direct::MAP_CLEAR] }),
            Member::method("getOrInsert", 2, map::get_or_insert).direct(const { &[&direct::MAP_GET_OR_INSERT] }),
            Member::method("getOrInsertComputed", 2, map::get_or_insert_computed),
            Member::script("forEach", 1, &iterator::MAP_FOR_EACH),
            iterator::entries::<MAP>(),
            iterator::keys::<MAP>(),
            iterator::values::<MAP>(),
            Member::getter("size", size::<MAP>)
                .quiet()
                .intrinsic(intrinsic::<MAP>(CollectionMethod::Size))
                .direct(const { &[&direct::MAP_SIZE] }),
            Member::alias("[Symbol.iterator]", "entries"),
            Member::tag("Map"),
            GUARD_ITERATOR,
        ],
    ),
    Definition::constructor(
        Standard::Set,
        Builtin::constructor("Set", 0, constructor::<SET>)
            .intrinsic(intrinsic::<SET>(CollectionMethod::Constructor))
            .direct_new(const { &[&NEW_SET_OF] }),
        Standard::SetPrototype,
        &[Member::species()],
    ),
    Definition::prototype(
        Standard::SetPrototype,
        Standard::Set,
        &[
            Member::method("add", 1, insert::<SET>)
                .intrinsic(intrinsic::<SET>(CollectionMethod::Insert))
                .direct(const { &[&direct::SET_ADD] }),
            Member::method("has", 1, has::<SET>)
                .quiet()
                .intrinsic(intrinsic::<SET>(CollectionMethod::Has))
                .direct(const { &[&direct::SET_HAS] }),
            Member::method("delete", 1, delete::<SET>).direct(const { &[&direct::SET_DELETE] }),
            Member::method("clear", 0, clear::<SET>).direct(const { &[&direct::SET_CLEAR] }),
            Member::script("forEach", 1, &iterator::SET_FOR_EACH),
            iterator::entries::<SET>(),
            iterator::values::<SET>(),
            Member::alias("keys", "values"),
            Member::method("union", 1, algebra::union),
            Member::method("intersection", 1, algebra::intersection),
            Member::method("difference", 1, algebra::difference),
            Member::method("symmetricDifference", 1, algebra::symmetric_difference),
            Member::method("isSubsetOf", 1, algebra::is_subset_of),
            Member::method("isSupersetOf", 1, algebra::is_superset_of),
            Member::method("isDisjointFrom", 1, algebra::is_disjoint_from),
            Member::getter("size", size::<SET>)
                .quiet()
                .intrinsic(intrinsic::<SET>(CollectionMethod::Size))
                .direct(const { &[&direct::SET_SIZE] }),
            Member::alias("[Symbol.iterator]", "values"),
            Member::tag("Set"),
            GUARD_ITERATOR,
        ],
    ),
    Definition::object(
        Standard::MapIteratorPrototype,
        &[
            Member::method("next", 0, iterator::next::<MAP>).intrinsic(intrinsic::<MAP>(CollectionMethod::Next)),
            Member::tag("Map Iterator"),
            GUARD_ITERATOR,
            GUARD_NEXT,
        ],
    )
    .inherits(Standard::IteratorPrototype),
    Definition::object(
        Standard::SetIteratorPrototype,
        &[
            Member::method("next", 0, iterator::next::<SET>).intrinsic(intrinsic::<SET>(CollectionMethod::Next)),
            Member::tag("Set Iterator"),
            GUARD_ITERATOR,
            GUARD_NEXT,
        ],
    )
    .inherits(Standard::IteratorPrototype),
    Definition::extend(Standard::IteratorPrototype, &[GUARD_ITERATOR]),
    Definition::extend(Standard::Helpers, iterator::HELPERS),
];

/// 24.1.1.1 Map and 24.2.2.1 Set
fn constructor<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    args.require_new(vm)?;
    let prototype = vm.prototype_from_constructor(args.new_target, Collection::<IS_MAP>::KIND.prototype())?;
    construct::<IS_MAP>(vm, prototype, args.get(0))
}

#[runtime_call(Effects::ANYTHING, gives = Types::UNCALLABLE)]
fn new_map_of(vm: &mut Vm, _constructor: Value, iterable: Value) -> JsResult<Value> {
    let prototype = vm.standard(Standard::MapPrototype);
    construct::<MAP>(vm, prototype, iterable)
}

#[runtime_call(Effects::ANYTHING, gives = Types::UNCALLABLE)]
fn new_set_of(vm: &mut Vm, _constructor: Value, iterable: Value) -> JsResult<Value> {
    let prototype = vm.standard(Standard::SetPrototype);
    construct::<SET>(vm, prototype, iterable)
}

#[inline]
fn construct<const IS_MAP: bool>(vm: &mut Vm, prototype: Object, iterable: Value) -> JsResult<Value> {
    let collection = Collection::<IS_MAP>::with_prototype(vm, prototype);
    if !iterable.is_nullish() {
        let adder = adder::<IS_MAP>(vm, *collection)?;
        if adder.intrinsic() == Some(intrinsic::<IS_MAP>(CollectionMethod::Insert)) {
            fill(vm, collection, iterable)?;
        } else {
            populate::<IS_MAP>(vm, *collection, adder, iterable)?;
        }
    }
    Ok(collection.into())
}

/// The method by which a constructor fills its new `collection`.
pub fn adder<const IS_MAP: bool>(vm: &mut Vm, collection: Object) -> JsResult<Function> {
    vm.get_cached(collection.into(), if IS_MAP { vm.names.set } else { vm.names.add })?.require_function(vm)
}

/// The key and the value that one item of a constructor's argument stands for.
#[inline]
fn entry_of<const IS_MAP: bool>(vm: &mut Vm, item: Value) -> JsResult<[Value; 2]> {
    if !IS_MAP {
        return Ok([item, item]);
    }
    let entry = item.as_object().ok_or_else(|| vm.value_error(item, "is not an entry object"))?;
    Ok([entry.get_element(vm, 0)?, entry.get_element(vm, 1)?])
}

/// Passes each item of `iterable` to the `add` method of a new collection, or each entry to its `set` method.
pub fn populate<const IS_MAP: bool>(vm: &mut Vm, collection: Object, adder: Function, iterable: Value) -> JsResult<()> {
    vm.iterate(iterable, |vm, item| {
        let entry = entry_of::<IS_MAP>(vm, item)?;
        adder.call(vm, collection, if IS_MAP { &entry } else { &entry[..1] }).map(drop)
    })
}

/// [`populate`], where the adder is the built-in one.
fn fill<const IS_MAP: bool>(vm: &mut Vm, collection: DataObject<Collection<IS_MAP>>, iterable: Value) -> JsResult<()> {
    let prototype = Collection::<IS_MAP>::KIND.prototype();
    // A getter of the adder may have seen the collection.
    if let Some(source) = iterable.as_data_object::<Collection<IS_MAP>>()
        && vm.has_standard_shape(*source, prototype)
        && vm.holds(Protector::CollectionIteration)
        && collection.data(vm).0.is_new()
    {
        return Collection::copy_from(vm, collection, source);
    }
    Collection::reserve(vm, collection, iterable.as_array().map_or(0, |array| array.len() as usize))?;
    vm.iterate(iterable, |vm, item| {
        let [key, value] = entry_of::<IS_MAP>(vm, item)?;
        Collection::insert(vm, collection, key, value)
    })?;
    Collection::shrink(vm, collection);
    Ok(())
}

/// 24.1.3.9 Map.prototype.set and 24.2.4.1 Set.prototype.add
fn insert<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let collection = receiver(vm, args)?;
    Collection::<IS_MAP>::insert(vm, collection, args.get(0), args.get(1))?;
    Ok(args.this)
}

fn has<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let collection = receiver(vm, args)?;
    Ok(Collection::<IS_MAP>::get(vm, collection, args.get(0)).is_some().into())
}

fn delete<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let collection = receiver(vm, args)?;
    Ok(Collection::<IS_MAP>::remove(vm, collection, args.get(0)).into())
}

fn clear<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let collection = receiver(vm, args)?;
    Collection::<IS_MAP>::clear(vm, collection);
    Ok(Value::UNDEFINED)
}

fn size<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Ok(receiver::<Collection<IS_MAP>>(vm, args)?.data(vm).0.len().into())
}
