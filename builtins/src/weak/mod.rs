//! The built-ins that hold values without keeping them alive.

mod collection;
mod reference;
mod registry;

use fanjet_runtime::{Builtin, Definition, JsResult, Member, Standard, Value, Vm};

use self::collection::{MAP, SET};
pub use self::collection::{WeakMap, WeakSet};

pub const DEFINITIONS: &[Definition] = &[
    Definition::constructor(
        Standard::WeakMap,
        Builtin::constructor("WeakMap", 0, collection::constructor::<MAP>),
        Standard::WeakMapPrototype,
        &[],
    ),
    Definition::prototype(
        Standard::WeakMapPrototype,
        Standard::WeakMap,
        &[
            Member::method("get", 1, collection::get).direct(const { &[&collection::WEAK_MAP_GET] }),
            Member::method("set", 2, collection::set::<MAP>).direct(const { &[&collection::WEAK_MAP_SET] }),
            Member::method("has", 1, collection::has::<MAP>).direct(const { &[&collection::WEAK_MAP_HAS] }),
            Member::method("delete", 1, collection::delete::<MAP>).direct(const { &[&collection::WEAK_MAP_DELETE] }),
            Member::method("getOrInsert", 2, collection::get_or_insert::<false>),
            Member::method("getOrInsertComputed", 2, collection::get_or_insert::<true>),
            Member::tag("WeakMap"),
        ],
    ),
    Definition::constructor(
        Standard::WeakSet,
        Builtin::constructor("WeakSet", 0, collection::constructor::<SET>),
        Standard::WeakSetPrototype,
        &[],
    ),
    Definition::prototype(
        Standard::WeakSetPrototype,
        Standard::WeakSet,
        &[
            Member::method("add", 1, collection::set::<SET>).direct(const { &[&collection::WEAK_SET_ADD] }),
            Member::method("has", 1, collection::has::<SET>).direct(const { &[&collection::WEAK_SET_HAS] }),
            Member::method("delete", 1, collection::delete::<SET>).direct(const { &[&collection::WEAK_SET_DELETE] }),
            Member::tag("WeakSet"),
        ],
    ),
    Definition::constructor(
        Standard::WeakRef,
        Builtin::constructor("WeakRef", 1, reference::new_weak_ref),
        Standard::WeakRefPrototype,
        &[],
    ),
    Definition::prototype(
        Standard::WeakRefPrototype,
        Standard::WeakRef,
        &[Member::method("deref", 0, reference::deref), Member::tag("WeakRef")],
    ),
    Definition::constructor(
        Standard::FinalizationRegistry,
        Builtin::constructor("FinalizationRegistry", 1, registry::new_registry),
        Standard::FinalizationRegistryPrototype,
        &[],
    ),
    Definition::prototype(
        Standard::FinalizationRegistryPrototype,
        Standard::FinalizationRegistry,
        &[
            Member::method("register", 2, registry::register),
            Member::method("unregister", 1, registry::unregister),
            Member::tag("FinalizationRegistry"),
        ],
    ),
];

/// 9.13 CanBeHeldWeakly
#[inline]
fn can_be_held_weakly(value: Value) -> bool {
    value.is_object() || value.as_symbol().is_some_and(|symbol| !symbol.is_registered())
}

/// `value`, if it can be held weakly.
fn weak_target(vm: &mut Vm, value: Value) -> JsResult<Value> {
    if can_be_held_weakly(value) {
        return Ok(value);
    }
    Err(vm.value_error(value, "cannot be held weakly"))
}
