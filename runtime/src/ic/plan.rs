//! What an optimizer may compile a property access, a global or a construction to. No plan means "stay generic".
//!
//! Planning runs no script, but may allocate, and may give a prototype or a constructor a new shape.

use fanjet_typefeedback::ShapeId;
use smallvec::SmallVec;

use super::lookup::{Found, Load, Lookup, Store, Write};
use crate::shape::{Growth, ShapeFlags, Transition};
use crate::{
    Accessor, Assumption, CellKind, Function, Intrinsic, Object, Place, PropertyFlags, PropertyKey, Realm, Value, Vm,
    Watchpoint,
};

/// An answer that holds while its watchpoints are intact.
#[derive(Clone, Debug)]
pub struct Plan<T> {
    /// What to do.
    pub action: T,
    /// What it rests on.
    pub watchpoints: SmallVec<[Watchpoint; 4]>,
}

/// How to load a named property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadPlan {
    /// Read the receiver's slot.
    Own(Place),
    /// It is this value.
    Constant(Value),
    /// Read the slot of this object.
    Holder(Object, Place),
    /// Call this getter.
    Getter(Function),
    /// Call the getter of the accessor in the receiver's slot, if it has one.
    OwnGetter(Place),
    /// No object on the chain has it.
    Missing,
    /// Read the array's length.
    ArrayLength,
}

/// How to store or define a named property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorePlan {
    /// Write the receiver's slot.
    Own(Place),
    /// Write a new slot and change the shape. If the two shapes' storage capacities differ, call
    /// `Object::grow_storage` first.
    Add {
        /// The receiver's shape afterwards.
        target: ShapeId,
        /// The new slot.
        place: Place,
    },
    /// Call this setter.
    Setter(Function),
}

/// What a global name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalPlan {
    /// It has this value.
    Constant(Value),
    /// It is an initialized slot of the global object, or of the holder of the lexical bindings.
    Slot(Object, Place),
}

impl Lookup<'_> {
    /// The value of a watched object's property, unless it has been overwritten.
    fn constant(&mut self, found: Found) -> Option<Value> {
        let holder = found.holder?;
        if found.flags.contains(PropertyFlags::MUTABLE) {
            // A rewind may make it a constant again, and the code should then be made anew.
            if self.vm.checkpoint.is_some() {
                self.assume(Assumption::Mutable(holder, self.key));
            }
            return None;
        }
        self.assume(Assumption::Value(holder, self.key));
        Some(holder.slot(found.place).get())
    }

    fn load_plan(&mut self, found: Option<Found>) -> Option<LoadPlan> {
        let Some(found) = found else { return Some(LoadPlan::Missing) };
        match (self.constant(found), found.holder) {
            (_, None) if found.is_accessor() => Some(LoadPlan::OwnGetter(found.place)),
            (constant, _) if found.is_accessor() => {
                Accessor::from_value(constant?)?.getter().as_function().map(LoadPlan::Getter)
            }
            (Some(value), _) => Some(LoadPlan::Constant(value)),
            (None, Some(holder)) => Some(LoadPlan::Holder(holder, found.place)),
            (None, None) => Some(LoadPlan::Own(found.place)),
        }
    }

    fn store_plan(&mut self, shape: ShapeId, write: Write) -> Option<StorePlan> {
        match self.store(shape, write, Growth::Named)? {
            Store::Add { target, place } => Some(StorePlan::Add { target, place }),
            Store::Found(found) if found.is_accessor() => {
                Accessor::from_value(self.constant(found)?)?.setter().as_function().map(StorePlan::Setter)
            }
            Store::Found(found) => Some(StorePlan::Own(found.place)),
        }
    }

    /// The constant value of `key` in `object` or its prototypes.
    fn constant_in(&mut self, object: Object, key: PropertyKey) -> Option<Value> {
        self.key = key;
        let found = self.in_chain(Some(object))??;
        let value = self.constant(found)?;
        if found.is_accessor() { None } else { Some(value) }
    }
}

impl Vm {
    fn plan<T>(&mut self, key: PropertyKey, make: impl FnOnce(&mut Lookup<'_>) -> Option<T>) -> Option<Plan<T>> {
        let mut lookup = Lookup { vm: self, key, watchpoints: Some(SmallVec::new()), is_quiet: false };
        Some(Plan { action: make(&mut lookup)?, watchpoints: lookup.watchpoints? })
    }

    /// Plans a load of `key` from receivers of `shape`. A private name is only looked for in the receiver.
    pub fn plan_load(&mut self, shape: ShapeId, key: PropertyKey) -> Option<Plan<LoadPlan>> {
        self.plan(key, |lookup| match lookup.load(shape)? {
            Load::Found(found) => lookup.load_plan(Some(found)),
            Load::Missing => lookup.load_plan(None),
            Load::ArrayLength => Some(LoadPlan::ArrayLength),
        })
    }

    /// Plans a load of `key` that starts at a known object, such as a primitive's prototype. The object is watched
    /// from now on, so the plan needs no shape check, and is never [`LoadPlan::Own`].
    pub fn plan_load_from(&mut self, object: Object, key: PropertyKey) -> Option<Plan<LoadPlan>> {
        self.plan(key, |lookup| {
            if key.is_private() {
                return None;
            }
            let found = lookup.in_chain(Some(object))?;
            lookup.load_plan(found)
        })
    }

    /// The constant value of `object.key`, if the object is watched already: a prototype, the global object, or a
    /// constructor or namespace whose functions are being used.
    pub fn plan_constant_property(&mut self, object: Object, key: PropertyKey) -> Option<Plan<Value>> {
        let watched = self.shapes[object.shape()].is_watched();
        self.plan(key, |lookup| watched.then(|| lookup.constant_in(object, key))?)
    }

    /// Plans an assignment to `key` of receivers of `shape`.
    pub fn plan_store(&mut self, shape: ShapeId, key: PropertyKey) -> Option<Plan<StorePlan>> {
        self.plan(key, |lookup| lookup.store_plan(shape, Write::Assign))
    }

    /// Plans the definition of an ordinary data property `key` in receivers of `shape`.
    pub fn plan_define(&mut self, shape: ShapeId, key: PropertyKey) -> Option<Plan<StorePlan>> {
        self.plan(key, |lookup| lookup.store_plan(shape, Write::Define))
    }

    /// The shape that ordinary objects of `shape`, with no out-of-line slots, get with their first element.
    pub fn plan_first_element(&mut self, shape: ShapeId) -> Option<ShapeId> {
        let old = &self.shapes[shape];
        let is_bare = old.kind() == CellKind::Object && !old.has_separate_elements() && old.storage_capacity() == 0;
        if !is_bare || old.is_unique() || !old.is_extensible() || old.flags.contains(ShapeFlags::SLOW_ELEMENTS) {
            return None;
        }
        let target = self.try_transition(shape, Transition::Set(ShapeFlags::HAS_ELEMENTS), Growth::Named)?;
        self.leave_shape(shape);
        Some(target)
    }

    /// Plans a load of the global `key` of `realm`.
    pub fn plan_global_load(&mut self, realm: Realm, key: PropertyKey) -> Option<Plan<GlobalPlan>> {
        self.in_realm(realm, |vm| {
            vm.plan(key, |lookup| {
                let found = lookup.global()?;
                let slot = GlobalPlan::Slot(found.holder?, found.place);
                Some(lookup.constant(found).map_or(slot, GlobalPlan::Constant))
            })
        })
    }

    /// The holder and the place that a store to the global `key` of `realm` may write. A constant has none.
    pub fn plan_global_store(&mut self, realm: Realm, key: PropertyKey) -> Option<Plan<(Object, Place)>> {
        self.in_realm(realm, |vm| {
            vm.plan(key, |lookup| {
                let needed = PropertyFlags::WRITABLE | PropertyFlags::MUTABLE;
                let found = lookup.global().filter(|found| found.flags.contains(needed))?;
                lookup.assume(Assumption::Mutable(found.holder?, key));
                Some((found.holder?, found.place))
            })
        })
    }

    /// The shape of the `this` that base constructors get under `new_target`.
    pub fn plan_construct(&mut self, new_target: Function) -> Option<Plan<ShapeId>> {
        self.plan(self.names.prototype, |lookup| {
            let prototype = lookup.constant_in(*new_target, lookup.key)?.as_object()?;
            let expected = new_target.expected_properties(lookup.vm);
            Some(lookup.vm.final_instance_shape(prototype, expected))
        })
    }

    /// The prototype that `instanceof constructor` looks for, if that is all it does.
    pub fn plan_instance_of(&mut self, constructor: Function) -> Option<Plan<Object>> {
        self.plan(self.symbols.has_instance, |lookup| {
            let method = lookup.constant_in(*constructor, lookup.key)?.as_function()?;
            let ordinary =
                method.intrinsic() == Some(Intrinsic::FunctionHasInstance) && constructor.bound_parts().is_none();
            ordinary.then(|| lookup.constant_in(*constructor, lookup.vm.names.prototype))??.as_object()
        })
    }

    /// The prototype of `object`, or `null`.
    pub fn plan_prototype(&mut self, object: Object) -> Option<Plan<Value>> {
        self.plan(PropertyKey::NONE, |lookup| {
            object.as_proxy().is_none().then(|| object.watch(lookup.vm))?;
            lookup.assume(Assumption::Prototype(object));
            Some(object.direct_prototype(lookup.vm).map_or(Value::NULL, Value::from))
        })
    }

    /// Whether `prototype` is on the prototype chain of objects of `shape`.
    pub fn plan_inherits(&mut self, shape: ShapeId, prototype: Object) -> Option<Plan<bool>> {
        let fixed = !self.shapes[shape].kind.is_proxy() && self.pin_fact(shape, crate::shape::Fact::Presence);
        self.plan(PropertyKey::NONE, |lookup| {
            let mut next = fixed.then_some(lookup.vm.shapes[shape].prototype)?;
            while let Some(object) = next.filter(|&object| object != prototype) {
                object.as_proxy().is_none().then(|| object.watch(lookup.vm))?;
                lookup.assume(Assumption::Prototype(object));
                next = object.direct_prototype(lookup.vm);
            }
            Some(next.is_some())
        })
    }

    /// The shapes for which the stub caches hold `key`, in the order of their ids.
    pub fn stub_cache_shapes(&self, key: PropertyKey) -> Vec<ShapeId> {
        let shapes = self.caches.loads.shapes_of(key).chain(self.caches.stores.shapes_of(key));
        let shapes: std::collections::BTreeSet<_> = shapes.filter(|&shape| !self.shapes[shape].is_retired()).collect();
        shapes.into_iter().collect()
    }
}
