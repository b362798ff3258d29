//! The few changes to a large object, for which a whole copy would cost too much.
//!
//! Patches cover stores into dense elements and named slots, with what those do to the length and the element kind, and
//! properties that are added at the end. Before any other change, the journal makes a whole copy from the object and its
//! patches. It also does once the patches have cost about as much as that would.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::Damage;
use super::object::{remove_added, restore_value};
use crate::{Object, Place, Value, Vm, layout};

/// An object with no more slots and elements than this is copied at once.
const SMALL: usize = 64;
/// A patch costs about as much as copying and restoring this many elements.
const COST_OF_A_PATCH: usize = 8;

pub(super) struct Patches {
    /// What the object had at first.
    pub(super) slot_count: usize,
    pub(super) length: u32,
    pub(super) flags: u8,
    /// The first values of the named slots and the elements that have been stored to.
    pub(super) slots: FxHashMap<usize, Value>,
    pub(super) elements: FxHashMap<usize, Value>,
    changes: usize,
}

fn dense<'a>(object: Object) -> &'a [Cell<Value>] {
    object.indexed().map_or(&[], |indexed| indexed.dense())
}

/// The index of the slot at `address`, if it is one of `slots`.
fn index_among(slots: &[Cell<Value>], address: usize) -> Option<usize> {
    let index = address.checked_sub(slots.as_ptr().addr())? / size_of::<Value>();
    (index < slots.len()).then_some(index)
}

impl Patches {
    /// Whether `object` is large, and of a form whose changes can be told apart.
    pub(super) fn suit(vm: &Vm, object: Object) -> bool {
        let is_pristine = object.as_function().is_some_and(|function| function.is_pristine(vm));
        vm.shapes[object.shape()].slot_count() + dense(object).len() > SMALL && !is_pristine
    }

    /// None yet.
    pub(super) fn new(vm: &Vm, object: Object) -> Self {
        Self {
            slot_count: vm.shapes[object.shape()].slot_count(),
            length: object.indexed().map_or(0, |indexed| indexed.length.get()),
            flags: object.flags(),
            slots: FxHashMap::default(),
            elements: FxHashMap::default(),
            changes: 0,
        }
    }

    fn can_afford_one_more(&mut self, object: Object) -> bool {
        self.changes += 1;
        self.changes * COST_OF_A_PATCH <= self.slot_count + dense(object).len().min(self.length as usize)
    }

    /// Prepares for a new property, and says whether that is enough. Adding to a shared shape is a move to another.
    pub(super) fn add_property(&mut self, vm: &Vm, object: Object) -> bool {
        vm.shapes[object.shape()].is_unique() && self.can_afford_one_more(object)
    }

    /// Prepares for a store to the field at `address`, and says whether that is enough.
    pub(super) fn add_store(&mut self, vm: &Vm, object: Object, address: usize) -> bool {
        let is_known = self.add_element(object, address) || self.add_slot(vm, object, address);
        is_known && self.can_afford_one_more(object)
    }

    fn add_element(&mut self, object: Object, address: usize) -> bool {
        let Some(indexed) = object.indexed().filter(|_| object.flags() & layout::SLOW_ELEMENTS == 0) else {
            return false;
        };
        let Some(index) = index_among(indexed.buffer(), address) else {
            return address == indexed.length.as_ptr().addr() || address == object.0.header().flags.as_ptr().addr();
        };
        if index < self.length as usize {
            self.elements.entry(index).or_insert(indexed.buffer()[index].get());
        }
        true
    }

    fn add_slot(&mut self, vm: &Vm, object: Object, address: usize) -> bool {
        let shape = &vm.shapes[object.shape()];
        let inline = shape.inline_capacity();
        let index = match (object.out_of_line_slots(), shape.place(0)) {
            _ if !shape.is_unique() => None,
            (slots, _) if let Some(index) = index_among(slots, address) => Some(inline + index),
            (_, Place::Inline(first)) => address
                .checked_sub(object.0.address() + first as usize)
                .map(|offset| offset / size_of::<Value>())
                .filter(|&index| index < inline),
            _ => None,
        };
        if let Some(index) = index.filter(|&index| index < self.slot_count) {
            self.slots.entry(index).or_insert(object.value_at(vm, index));
        }
        index.is_some()
    }

    pub(super) fn undo(self, vm: &mut Vm, object: Object) -> Result<(), Damage> {
        for (index, value) in self.slots {
            restore_value(vm, object, index, value);
        }
        // Removing one can move the others.
        let added = vm.shapes[object.shape()].entries()[self.slot_count..].to_vec();
        for entry in added.into_iter().rev() {
            remove_added(vm, object, entry.key, entry.flags)?;
        }
        if object.flags() & layout::SLOW_ELEMENTS == 0 {
            object.restore_some_elements(self.flags, self.length, self.elements);
        }
        Ok(())
    }
}
