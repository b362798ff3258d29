//! Shapes that belong to one object: hash tables, very large objects, and watched ones.

use fanjet_typefeedback::ShapeId;

use super::{Listings, PropertyTable, ShapeFlags, Transition};
use crate::{CellKind, Object, PropertyKey, Value, Vm};

/// After this many new ids, caches stop relying on the kind of fact that keeps changing.
const MAX_RENEWALS: u8 = 24;

/// What a cache wants to take from a shape's id.
#[derive(Clone, Copy)]
pub(crate) enum Fact {
    /// It lacks a property. Any change can end this.
    Absence,
    /// A property is in its place, or its prototype and flags are what they are. An addition keeps this true.
    Presence,
}

impl Fact {
    const fn flag(self) -> ShapeFlags {
        match self {
            Self::Absence => ShapeFlags::ABSENCE_CACHED,
            Self::Presence => ShapeFlags::PRESENCE_CACHED,
        }
    }
}

impl Vm {
    /// Makes `fact` hold for as long as an object has `shape`. Returns false if the shape changes too often for that.
    pub(crate) fn pin_fact(&mut self, shape: ShapeId, fact: Fact) -> bool {
        let shape = &mut self.shapes[shape];
        let pinned = !shape.is_retired() && shape.renewals[fact as usize..].iter().all(|&count| count < MAX_RENEWALS);
        if pinned && shape.is_unique() {
            shape.flags |= fact.flag();
        }
        pinned
    }
}

impl Object {
    pub(crate) fn make_unique(self, vm: &mut Vm) {
        let shared = &vm.shapes[self.shape()];
        if !shared.is_unique() {
            let mut shape = shared.successor(shared.copy_table());
            shape.flags |= ShapeFlags::UNIQUE;
            vm.heap.charge(shape.external_size());
            let shape = vm.add_shape(shape);
            self.move_to_shape(vm, shape);
        }
    }

    /// Prepares this object for being the prototype of another of `kind`. From the second on it can be watched in place,
    /// which lets native code cache what they inherit.
    #[inline]
    pub fn expect_heir(self, vm: &mut Vm, kind: CellKind) {
        if !vm.shapes[self.shape()].is_unique() && self.kind() == CellKind::Object && vm.has_had_heir(self, kind) {
            self.make_unique(vm);
        }
    }

    /// Makes this object report its changes from now on.
    pub(crate) fn watch(self, vm: &mut Vm) {
        if !vm.shapes[self.shape()].is_watched() {
            self.materialize_function(vm);
            self.drop_stand_in(vm);
            self.make_unique(vm);
            if vm.shapes[self.shape()].flags.contains(ShapeFlags::STORE_CACHED) {
                self.renew_shape(vm, Fact::Presence);
            }
            vm.shapes[self.shape()].flags |= ShapeFlags::WATCHED;
            vm.tenure(self);
        }
    }

    /// Prepares a unique shape for a change that ends facts of this kind.
    pub(super) fn renew_shape(self, vm: &mut Vm, ending: Fact) {
        let old = self.shape();
        let both = ShapeFlags::ABSENCE_CACHED | ShapeFlags::PRESENCE_CACHED;
        let flags = vm.shapes[old].flags;
        let kind = vm.shapes[old].kind;
        if !flags.intersects(if matches!(ending, Fact::Absence) { ending.flag() } else { both }) {
            return;
        }
        vm.leave_shape(old);
        let husk = vm.shapes.husk(kind, ShapeFlags::UNIQUE | ShapeFlags::RETIRED | ShapeFlags::LEFT);
        let mut shape = std::mem::replace(&mut vm.shapes[old], husk);
        shape.listings.enumeration = None;
        shape.flags -= both | ShapeFlags::STORE_CACHED | ShapeFlags::LEFT;
        shape.renewals[ending as usize] = shape.renewals[ending as usize].saturating_add(1);
        self.set_shape(vm.add_shape(shape));
    }

    pub(super) fn change_unique_shape(self, vm: &mut Vm, transition: Transition) {
        self.make_unique(vm);
        self.renew_shape(vm, if transition.added_key().is_some() { Fact::Absence } else { Fact::Presence });
        let shape = &mut vm.shapes[self.shape()];
        shape.apply(transition);
        shape.listings = Listings::default();
        match transition {
            Transition::Add(key, _) => {
                vm.tenure(key.0);
                vm.heap.charge(PropertyTable::BYTES_PER_ENTRY);
            }
            Transition::Prototype(Some(prototype)) => vm.tenure(prototype),
            _ => {}
        }
        if vm.shapes[self.shape()].is_watched() {
            match transition {
                Transition::Add(key, _) | Transition::Reconfigure(key, _) => vm.layout_changed(self, key),
                Transition::Restrict(_) => self.all_layouts_changed(vm),
                Transition::Prototype(_) => vm.prototype_changed(self),
                Transition::Set(_) | Transition::Clear(_) => {}
            }
        }
    }

    fn all_layouts_changed(self, vm: &mut Vm) {
        let keys: Vec<_> = vm.shapes[self.shape()].entries().iter().map(|entry| entry.key).collect();
        for key in keys.into_iter().filter(|&key| key != PropertyKey::NONE) {
            vm.layout_changed(self, key);
        }
    }

    /// Removes the named property in slot number `index`.
    pub(crate) fn remove_property(self, vm: &mut Vm, key: PropertyKey, index: usize) {
        vm.will_change(self.0);
        let shape = &vm.shapes[self.shape()];
        self.slot(shape.place(index)).set(Value::HOLE);
        // The parent's layout may say that there is no storage, and native code may rely on that.
        if let Some((parent, Transition::Add(last, _))) = shape.origin
            && last == key
            && vm.shapes[parent].storage_capacity() == shape.storage_capacity()
        {
            return self.move_to_shape(vm, parent);
        }
        if let Some(shorter) = vm.shape_without(self.shape(), key) {
            for later in index + 1..vm.shapes[self.shape()].slot_count() {
                let shape = &vm.shapes[self.shape()];
                let value = self.slot(shape.place(later)).replace(Value::HOLE);
                self.store(vm, shape.place(later - 1), value);
            }
            return self.move_to_shape(vm, shorter);
        }
        self.make_unique(vm);
        self.renew_shape(vm, Fact::Presence);
        let shape = &mut vm.shapes[self.shape()];
        shape.table.borrow_mut().remove(index);
        shape.listings = Listings::default();
        let watched = shape.is_watched();
        let compact = shape.table.borrow().is_mostly_gaps();
        if watched {
            vm.layout_changed(self, key);
        }
        if compact {
            self.close_gaps(vm);
        }
    }

    fn close_gaps(self, vm: &mut Vm) {
        if vm.shapes[self.shape()].is_watched() {
            self.all_layouts_changed(vm);
        }
        self.forget_prototype_slot();
        let shape = &mut vm.shapes[self.shape()];
        let old = shape.table.take();
        let kept = old.entries().iter().enumerate().filter(|(_, entry)| entry.key != PropertyKey::NONE);
        for (to, (from, _)) in kept.clone().enumerate() {
            let value = self.slot(shape.place(from)).replace(Value::HOLE);
            self.slot(shape.place(to)).set(value);
        }
        shape.count = kept.clone().count() as u32;
        shape.table.replace(PropertyTable::from_entries(kept.map(|(_, &entry)| entry)));
        // The slots that the barrier has remembered hold other values now.
        vm.write_barrier(self.0);
    }
}
