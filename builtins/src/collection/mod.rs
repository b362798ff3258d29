//! `Map` (24.1) and `Set` (24.2), and what they have in common.

mod algebra;
mod iterator;
mod map;

use fanjet_runtime::{Args, Builtin, Definition, Function, JsResult, Member, Object, Standard, Value, Vm};
pub use fanjet_runtime::{Cursor, Key, KeyedCollection as Collection, Table};

use self::iterator::{Part, iterate};
use crate::support::{construct, receiver};

const MAP: bool = true;
const SET: bool = false;

/// The internal slot of a `Map`.
pub type Map = Collection<MAP>;
/// The internal slot of a `Set`.
pub type Set = Collection<SET>;

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::Map,
        Builtin::constructor("Map", 0, constructor::<MAP>),
        Standard::MapPrototype,
        &[Member::method("groupBy", 2, map::group_by), Member::species()],
    ),
    Definition::prototype(
        Standard::MapPrototype,
        Standard::Map,
        &[
            Member::method("get", 1, map::get).quiet(),
            Member::method("set", 2, insert::<MAP>).quiet(),
            Member::method("has", 1, has::<MAP>).quiet(),
            Member::method("delete", 1, delete::<MAP>),
            Member::method("clear", 0, clear::<MAP>),
            Member::method("getOrInsert", 2, map::get_or_insert),
            Member::method("getOrInsertComputed", 2, map::get_or_insert_computed),
            Member::script("forEach", 1, &iterator::MAP_FOR_EACH),
            Member::method("entries", 0, |vm, args| iterate::<MAP>(vm, args, Part::Entries)),
            Member::method("keys", 0, |vm, args| iterate::<MAP>(vm, args, Part::Keys)),
            Member::method("values", 0, |vm, args| iterate::<MAP>(vm, args, Part::Values)),
            Member::getter("size", size::<MAP>).quiet(),
            Member::alias("[Symbol.iterator]", "entries"),
            Member::tag("Map"),
        ],
    ),
    Definition::constructor(
        Standard::Set,
        Builtin::constructor("Set", 0, constructor::<SET>),
        Standard::SetPrototype,
        &[Member::species()],
    ),
    Definition::prototype(
        Standard::SetPrototype,
        Standard::Set,
        &[
            Member::method("add", 1, insert::<SET>).quiet(),
            Member::method("has", 1, has::<SET>).quiet(),
            Member::method("delete", 1, delete::<SET>),
            Member::method("clear", 0, clear::<SET>),
            Member::script("forEach", 1, &iterator::SET_FOR_EACH),
            Member::method("entries", 0, |vm, args| iterate::<SET>(vm, args, Part::Entries)),
            Member::method("values", 0, |vm, args| iterate::<SET>(vm, args, Part::Values)),
            Member::alias("keys", "values"),
            Member::method("union", 1, algebra::union),
            Member::method("intersection", 1, algebra::intersection),
            Member::method("difference", 1, algebra::difference),
            Member::method("symmetricDifference", 1, algebra::symmetric_difference),
            Member::method("isSubsetOf", 1, algebra::is_subset_of),
            Member::method("isSupersetOf", 1, algebra::is_superset_of),
            Member::method("isDisjointFrom", 1, algebra::is_disjoint_from),
            Member::getter("size", size::<SET>).quiet(),
            Member::alias("[Symbol.iterator]", "values"),
            Member::tag("Set"),
        ],
    ),
    Definition::object(
        Standard::MapIteratorPrototype,
        &[Member::script("next", 0, &iterator::MAP_NEXT), Member::tag("Map Iterator")],
    )
    .inherits(Standard::IteratorPrototype),
    Definition::object(
        Standard::SetIteratorPrototype,
        &[Member::script("next", 0, &iterator::SET_NEXT), Member::tag("Set Iterator")],
    )
    .inherits(Standard::IteratorPrototype),
    Definition::extend(Standard::Helpers, iterator::HELPERS),
];

/// 24.1.1.1 Map and 24.2.2.1 Set
fn constructor<const IS_MAP: bool>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let collection = construct(vm, args, Collection::<IS_MAP>::PROTOTYPE, Collection::<IS_MAP>::default())?;
    populate::<IS_MAP>(vm, *collection, args.get(0))
}

/// Passes each item of `iterable` to the `add` method of a new collection, or each entry to its `set` method.
pub fn populate<const IS_MAP: bool>(vm: &mut Vm, collection: Object, iterable: Value) -> JsResult<Value> {
    if !iterable.is_nullish() {
        let adder: Function =
            collection.get(vm, if IS_MAP { vm.names.set } else { vm.names.add })?.require_function(vm)?;
        vm.iterate(iterable, |vm, item| {
            if !IS_MAP {
                return adder.call(vm, collection, &[item]).map(drop);
            }
            let entry = item.as_object().ok_or_else(|| vm.value_error(item, "is not an entry object"))?;
            let key = entry.get(vm, 0_u32)?;
            let value = entry.get(vm, 1_u32)?;
            let arguments = [key, value];
            adder.call(vm, collection, &arguments).map(drop)
        })?;
    }
    Ok(collection.into())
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
