//! Finds out, from a shape alone, what a property access does.

use fanjet_typefeedback::ShapeId;
use smallvec::SmallVec;

use crate::shape::{Fact, Growth, ShapeFlags, Transition};
use crate::watch::summary_bit;
use crate::{Assumption, CellKind, Object, Place, PropertyFlags, PropertyKey, Vm, Watchpoint};

/// A longer prototype chain is data rather than a class hierarchy, and is not worth watching.
const MAX_CHAIN: usize = 64;

/// A property that a lookup met.
#[derive(Clone, Copy)]
pub(super) struct Found {
    /// The prototype that has it, or none if the receiver does.
    pub(super) holder: Option<Object>,
    pub(super) place: Place,
    pub(super) flags: PropertyFlags,
}

impl Found {
    pub(super) fn is_accessor(self) -> bool {
        self.flags.contains(PropertyFlags::ACCESSOR)
    }
}

pub(super) enum Load {
    Found(Found),
    Missing,
    ArrayLength,
}

#[derive(Clone, Copy)]
pub(super) enum Store {
    /// An own data property, or any accessor.
    Found(Found),
    Add {
        target: ShapeId,
        place: Place,
    },
}

/// How a property is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Write {
    Assign,
    Define,
}

/// One lookup, with the facts about watched objects that its answer rests on. No answer means "uncacheable".
pub(super) struct Lookup<'a> {
    pub(super) vm: &'a mut Vm,
    pub(super) key: PropertyKey,
    /// Collected for compiled code. Without them, the answer holds until the cache epoch ends.
    pub(super) watchpoints: Option<SmallVec<[Watchpoint; 4]>>,
    /// Whether it gives up rather than reshape a prototype or make one of its properties.
    pub(super) is_quiet: bool,
}

impl<'a> Lookup<'a> {
    pub(super) fn for_cache(vm: &'a mut Vm, key: PropertyKey) -> Self {
        Self { vm, key, watchpoints: None, is_quiet: false }
    }

    pub(super) fn quiet(vm: &'a mut Vm, key: PropertyKey) -> Self {
        Self { is_quiet: true, ..Self::for_cache(vm, key) }
    }

    pub(super) fn assume(&mut self, assumption: Assumption) {
        match (&mut self.watchpoints, assumption) {
            (Some(watchpoints), _) => watchpoints.push(self.vm.watch(assumption)),
            (None, Assumption::Layout(object, key)) => self.vm.shapes[object.shape()].relied_on |= summary_bit(key),
            // Any bit in the summary makes a change of prototype end the epoch.
            _ => {}
        }
    }

    /// The own property of the receiver's shape, if the shape can tell.
    fn own(&mut self, id: ShapeId) -> Option<Option<Found>> {
        let vm = &mut *self.vm;
        let key = self.key;
        let shape = &vm.shapes[id];
        let lazy_function = shape.flags.contains(ShapeFlags::LAZY_FUNCTION) && vm.is_lazy_function_key(key);
        if lazy_function || key.as_index().is_some() || !vm.is_plain_key(shape.kind, key) {
            return None;
        }
        let found = shape.find(key).map(|(index, flags)| Found { holder: None, place: shape.place(index), flags });
        let made = found.is_none_or(|found| !found.flags.contains(PropertyFlags::LAZY));
        (made && vm.pin_fact(id, if found.is_some() { Fact::Presence } else { Fact::Absence })).then_some(found)
    }

    /// The own property of `holder`, which is watched from now on.
    pub(super) fn in_watched(&mut self, holder: Object) -> Option<Option<Found>> {
        let is_exotic = !holder.stores_plainly(self.vm, self.key) || holder.kind() == CellKind::Namespace;
        if is_exotic || self.vm.is_restless(holder, self.key) {
            return None;
        }
        if self.is_quiet {
            let shape = &self.vm.shapes[holder.shape()];
            let is_lazy = shape.find(self.key).is_some_and(|(_, flags)| flags.contains(PropertyFlags::LAZY));
            if is_lazy || !shape.is_watchable_in_place() {
                return None;
            }
        }
        holder.watch(self.vm);
        let found = holder.find_named(self.vm, self.key);
        self.assume(Assumption::Layout(holder, self.key));
        let shape = &self.vm.shapes[holder.shape()];
        Some(found.map(|(index, flags)| Found { holder: Some(holder), place: shape.place(index), flags }))
    }

    /// The first property on the prototype chain that starts at `next`.
    pub(super) fn in_chain(&mut self, mut next: Option<Object>) -> Option<Option<Found>> {
        // A private name is never inherited.
        if self.key.is_private() {
            return Some(None);
        }
        for _ in 0..MAX_CHAIN {
            let Some(holder) = next else { return Some(None) };
            if let Some(found) = self.in_watched(holder)? {
                return Some(Some(found));
            }
            self.assume(Assumption::Prototype(holder));
            next = holder.direct_prototype(self.vm);
        }
        None
    }

    pub(super) fn load(&mut self, shape: ShapeId) -> Option<Load> {
        if self.vm.shapes[shape].kind == CellKind::Array && self.key == self.vm.names.length {
            return Some(Load::ArrayLength);
        }
        let found = match self.own(shape)? {
            None => self.in_chain(self.vm.shapes[shape].prototype)?,
            own => own,
        };
        Some(found.map_or(Load::Missing, Load::Found))
    }

    pub(super) fn store(&mut self, id: ShapeId, write: Write, growth: Growth) -> Option<Store> {
        let shape = &self.vm.shapes[id];
        let prototype = shape.prototype;
        let unique = shape.is_unique();
        if shape.kind == CellKind::Namespace {
            return None;
        }
        if shape.find(self.key).is_some() {
            let own = self.own(id)??;
            return self.store_into(id, own, write);
        }
        // Pinning an absence that this very store ends would cost a unique shape its id each time.
        let inherited = if write == Write::Assign { self.in_chain(prototype)? } else { None };
        if unique && !inherited.is_some_and(Found::is_accessor) {
            return None;
        }
        self.own(id)?;
        match inherited {
            Some(found) if found.is_accessor() => return Some(Store::Found(found)),
            Some(found) if !found.flags.contains(PropertyFlags::WRITABLE) => return None,
            _ => {}
        }
        let shape = &self.vm.shapes[id];
        if !(shape.is_extensible() || self.key.is_private()) {
            return None;
        }
        let place = shape.place(shape.slot_count());
        let target = self.vm.try_transition(id, Transition::Add(self.key, PropertyFlags::DEFAULT), growth)?;
        self.vm.leave_shape(id);
        Some(Store::Add { target, place })
    }

    fn store_into(&mut self, id: ShapeId, own: Found, write: Write) -> Option<Store> {
        if own.is_accessor() && write == Write::Assign {
            return Some(Store::Found(own));
        }
        let shape = &mut self.vm.shapes[id];
        let mut needed = if write == Write::Assign { PropertyFlags::WRITABLE } else { PropertyFlags::DEFAULT };
        // A store to what is still a constant has to be seen.
        needed.set(PropertyFlags::MUTABLE, shape.is_watched());
        own.flags.contains(needed).then(|| {
            shape.flags.set(ShapeFlags::STORE_CACHED, shape.is_unique());
            Store::Found(own)
        })
    }
}
