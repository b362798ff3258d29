//! The storage of indexed properties: a dense buffer with holes, or a hash table.

use std::cell::Cell;

use fanjet_heap::CellPtr;

use super::element_header::{DroppedSlots, LeadingHoles};
use super::sparse::{SPARSE_ENTRY_BYTES, Sparse};
use super::{ABANDONED, Array, IntegrityLevel, Object, Property, PropertyFlags};
use crate::cell::trailing_values;
use crate::shape::{ShapeFlags, Transition};
use crate::{CellKind, Gc, JsResult, Protector, Tracer, Value, Vm, layout};

/// An array may hold numbers in the floating-point encoding.
pub const MAY_HOLD_DOUBLES: u8 = 1;
/// An array may hold values other than numbers. Without this flag the collector does not look at its elements.
pub const MAY_HOLD_NON_NUMBERS: u8 = 2;
/// An array may have holes below its length.
pub const HOLEY: u8 = 4;
/// The object is a realm's `Array.prototype` or `Object.prototype`.
const BASE_PROTOTYPE: u8 = 8;
/// The dense elements are not configurable.
pub(super) const SEALED: u8 = 0x10;
/// The dense elements are not writable.
pub(super) const FROZEN: u8 = 0x20;
/// An array's `length` is not writable.
pub(super) const FIXED_LENGTH: u8 = 0x40;
/// Elements cannot be stored, added or removed without checks. The object's shape says so too.
pub const SLOW_ELEMENTS: u8 = 0x80;

/// A longer array gives up the room of its first element instead, so that a queue takes linear time.
pub(super) const MAX_MOVED_BY_SHIFT: usize = 64;
/// A buffer may grow to this many slots, however few are in use. Small tables are often filled out of order.
pub(super) const SMALL_BUFFER: u32 = 1024;
/// A larger buffer does not grow if less than one slot in this many would be in use.
const SPARSE_FRACTION: usize = 16;
/// Sparse elements become dense again when one index in this many is in use.
const DENSE_FRACTION: usize = 8;
/// A buffer up to this size is like any small cell: the next collection tests it against the heap's limit.
pub(super) const MAX_UNCHECKED_CAPACITY: usize = 64;
/// The most elements in a dense buffer, so that every index in it is an int32.
pub(super) const MAX_DENSE_LENGTH: u32 = 1 << 30;

/// The fields that lead to an object's indexed properties.
#[repr(C)]
pub(crate) struct Indexed {
    /// A dense buffer or, with a capacity of zero, nothing or a [`Sparse`].
    pub(crate) elements: Cell<Option<CellPtr>>,
    /// An array's length. In other objects, no element lies at or past it.
    pub(crate) length: Cell<u32>,
    pub(crate) capacity: Cell<u32>,
}

impl Indexed {
    /// The dense buffer. It holds holes from the length on.
    #[inline(always)]
    pub(crate) fn buffer<'a>(&self) -> &'a [Cell<Value>] {
        let start = self.elements.get().map_or(0, CellPtr::address) + layout::ELEMENTS_VALUES;
        // SAFETY: a buffer has room for `capacity` values. With none, the address is still aligned and not null.
        unsafe { std::slice::from_raw_parts(start as *const _, self.capacity.get() as usize) }
    }

    /// The dense buffer, up to the length.
    #[inline(always)]
    pub(crate) fn dense<'a>(&self) -> &'a [Cell<Value>] {
        &self.buffer()[..self.length.get().min(self.capacity.get()) as usize]
    }

    pub(super) fn sparse(&self) -> Option<Gc<Sparse>> {
        Gc::from_value(Value::from_cell(self.elements.get()?))
    }

    pub(super) fn copy_from(&self, other: &Self) {
        self.elements.set(other.elements.get());
        self.length.set(other.length.get());
        self.capacity.set(other.capacity.get());
    }

    /// The cell of the dense buffer, if that has many slots left.
    #[inline]
    pub(super) fn large_buffer(&self) -> Option<CellPtr> {
        if size_of_val(self.buffer()) < layout::MAX_SMALL_SIZE {
            return None;
        }
        self.elements.get().map(whole_buffer)
    }

    #[inline(always)]
    pub(super) fn trace(&self, tracer: &mut Tracer, may_hold_cells: bool) {
        match self.elements.get() {
            // This is neither sparse nor shifted, and not looking at the buffer saves a cache miss.
            Some(buffer) if (1..MAX_MOVED_BY_SHIFT).contains(&(self.capacity.get() as usize)) => {
                tracer.owned_cell(buffer)
            }
            Some(sparse) if CellKind::of(sparse) == CellKind::Data => tracer.cell(sparse),
            Some(buffer) => tracer.owned_cell(whole_buffer(buffer)),
            None => {}
        }
        if may_hold_cells {
            tracer.slots(self.dense());
        }
    }

    /// Drops the first of more than [`MAX_MOVED_BY_SHIFT`] dense elements without moving the others.
    /// Its slot becomes a stand-in for the buffer's header, with the distance to the real one.
    pub(super) fn drop_first(&self) {
        let Some(start) = self.elements.get() else { return };
        let DroppedSlots(dropped) = DroppedSlots::before(start);
        self.buffer()[0].set(DroppedSlots(dropped + 1).stand_in());
        // SAFETY: the address is inside the buffer, and only `whole_buffer` reads a header there.
        self.elements.set(Some(unsafe { CellPtr::from_address(start.address() + size_of::<Value>()) }));
        self.length.update(|length| length - 1);
        self.capacity.update(|capacity| capacity - 1);
    }

    /// Whether the dense buffer should take an element at `index`. It is counted only when it would have to be copied.
    #[inline]
    fn stays_dense(&self, index: u32) -> bool {
        if index < self.capacity.get().max(SMALL_BUFFER) {
            return true;
        }
        index < MAX_DENSE_LENGTH && self.count_dense() * SPARSE_FRACTION >= index as usize
    }

    /// The capacity of the next buffer, which is to hold `needed` elements unless no buffer can.
    #[inline]
    pub(super) fn capacity_for(&self, needed: usize) -> usize {
        needed.max(self.buffer().len() * 2 + 1).clamp(3, MAX_DENSE_LENGTH as usize)
    }

    fn count_dense(&self) -> usize {
        self.dense().iter().filter(|slot| !slot.get().is_hole()).count()
    }

    #[inline]
    pub(super) fn replace(&self, elements: CellPtr, capacity: usize) {
        let old = self.elements.replace(Some(elements));
        if let Some(old) = old {
            whole_buffer(old).header().flags.set(ABANDONED);
        }
        self.capacity.set(capacity as u32);
    }
}

/// The cell that a pointer to elements leads into.
#[inline]
fn whole_buffer(start: CellPtr) -> CellPtr {
    let DroppedSlots(dropped) = DroppedSlots::before(start);
    // SAFETY: `drop_first` has counted the slots since the cell's start.
    unsafe { CellPtr::from_address(start.address() - dropped * size_of::<Value>()) }
}

/// The element-kind flags that an array needs in order to hold `value`.
#[inline(always)]
pub(crate) fn kind_flags(value: Value) -> u8 {
    match value {
        _ if value.is_int() => 0,
        _ if value.is_number() => MAY_HOLD_DOUBLES,
        Value::HOLE => HOLEY,
        _ => MAY_HOLD_NON_NUMBERS,
    }
}

impl Object {
    /// The fields of the indexed properties, unless the object has never had a place for them.
    #[inline(always)]
    pub(crate) fn indexed<'a>(self) -> Option<&'a Indexed> {
        if self.kind().has_array_layout() {
            return Some(&Array(self).fields().indexed);
        }
        self.fields().storage.get().map(|storage| &storage.fields().indexed)
    }

    /// The value of the own dense element `index`, which is a data property.
    #[inline(always)]
    pub fn dense_element(self, index: usize) -> Option<Value> {
        let value = self.indexed()?.buffer().get(index)?.get();
        (!value.is_hole() && self.kind() != CellKind::MappedArguments).then_some(value)
    }

    /// Whether the object may have stored indexed properties. A string's or typed array's own ones do not count.
    #[inline]
    pub fn may_have_elements(self) -> bool {
        self.indexed().is_some_and(|indexed| indexed.length.get() != 0)
    }

    /// Whether no object on the prototype chain has an indexed property, so that a hole reads as `undefined`.
    #[inline]
    pub fn inherits_no_elements(mut self, vm: &Vm) -> bool {
        while let Some(prototype) = self.direct_prototype(vm) {
            if prototype.flags() & BASE_PROTOTYPE != 0 && vm.holds(Protector::NoPrototypeElements) {
                break;
            }
            if prototype.may_have_elements()
                || (CellKind::StringWrapper..=CellKind::CallableProxy).contains(&prototype.kind())
            {
                return false;
            }
            self = prototype;
        }
        true
    }

    pub(crate) fn is_base_prototype(self) -> bool {
        self.flags() & BASE_PROTOTYPE != 0
    }

    pub(crate) fn mark_base_prototype(self, vm: &mut Vm) {
        self.slow_down_elements(vm, BASE_PROTOTYPE);
        vm.guard(self, crate::PropertyKey::NONE, Protector::NoPrototypeElements);
    }

    /// Sets [`SLOW_ELEMENTS`] and the header flags in `reason`.
    pub(super) fn slow_down_elements(self, vm: &mut Vm, reason: u8) {
        vm.will_change(self.0);
        if self.flags() & SLOW_ELEMENTS == 0 {
            self.change_shape(vm, Transition::Set(ShapeFlags::SLOW_ELEMENTS));
        }
        self.set_flags(self.flags() | SLOW_ELEMENTS | reason);
    }

    fn dense_flags(self) -> PropertyFlags {
        match self.flags() & (SEALED | FROZEN) {
            0 => PropertyFlags::DEFAULT,
            SEALED => PropertyFlags::DEFAULT - PropertyFlags::CONFIGURABLE,
            _ => PropertyFlags::ENUMERABLE,
        }
    }

    #[inline]
    pub(super) fn element(self, vm: &Vm, index: u32) -> Option<Property> {
        let indexed = self.indexed()?;
        match indexed.buffer().get(index as usize) {
            Some(slot) => (!slot.get().is_hole()).then(|| Property::new(slot.get(), self.dense_flags())),
            None => indexed.sparse()?.data(vm).get(index),
        }
    }

    pub(super) fn leading_holes(self, indexed: &Indexed) -> Option<LeadingHoles> {
        let has_count = !self.kind().has_array_layout() && indexed.capacity.get() != 0;
        if has_count { indexed.elements.get().map(LeadingHoles::of) } else { None }
    }

    /// The indices in use, ascending. An object whose keys only move upwards is not searched from zero each time.
    pub(super) fn element_indices(self, vm: &Vm) -> Vec<u32> {
        let Some(indexed) = self.indexed() else { return Vec::new() };
        if let Some(sparse) = indexed.sparse() {
            return sparse.data(vm).indices();
        }
        let holes = self.leading_holes(indexed);
        let start = holes.map_or(0, LeadingHoles::get);
        let slots = (start..).zip(&indexed.dense()[start as usize..]);
        let indices: Vec<u32> = slots.filter(|(_, slot)| !slot.get().is_hole()).map(|(at, _)| at).collect();
        if let Some(holes) = holes {
            holes.set(indices.first().copied().unwrap_or(indexed.dense().len() as u32));
        }
        indices
    }

    /// The indexed properties that the object stores, ascending.
    pub(crate) fn stored_elements(self, vm: &Vm) -> impl Iterator<Item = (u32, Property)> {
        self.element_indices(vm).into_iter().filter_map(move |index| Some((index, self.element(vm, index)?)))
    }

    /// The `length` property, if this is an array.
    pub(crate) fn array_length_property(self) -> Option<Property> {
        if self.kind() != CellKind::Array {
            return None;
        }
        let flags = if self.flags() & FIXED_LENGTH == 0 { PropertyFlags::WRITABLE } else { PropertyFlags::empty() };
        Some(Property::new(self.indexed()?.length.get(), flags))
    }

    /// Stores into `slot` of this object's dense buffer.
    #[inline(always)]
    pub(crate) fn store_dense(self, vm: &mut Vm, slot: &Cell<Value>, value: Value) {
        vm.will_store(self, slot);
        if value.is_int() {
            return slot.set(value);
        }
        self.note_kinds(kind_flags(value));
        vm.store_in(self.0, slot, value);
    }

    #[inline(always)]
    pub(super) fn note_kinds(self, flags: u8) {
        if self.kind().has_array_layout() {
            self.set_flags(self.flags() | flags);
        }
    }

    fn indexed_for_adding<'a>(self, vm: &mut Vm) -> &'a Indexed {
        if !self.kind().has_array_layout() && !vm.shapes[self.shape()].has_separate_elements() {
            self.materialize_function(vm);
            self.grow_storage(vm, 0);
            self.change_shape(vm, Transition::Set(ShapeFlags::HAS_ELEMENTS));
        }
        self.indexed().expect("the object has storage now")
    }

    /// Creates or replaces the element `index` without any check. An array's length grows to include it.
    pub(super) fn put_element(self, vm: &mut Vm, index: u32, property: Property) -> JsResult<()> {
        if self.is_base_prototype() {
            vm.break_protector(Protector::NoPrototypeElements);
        }
        self.mirror_element(vm, index, property);
        let indexed = self.indexed_for_adding(vm);
        if indexed.sparse().is_none() && property.flags == self.dense_flags() && indexed.stays_dense(index) {
            self.reserve_elements(vm, index as usize + 1)?;
            self.store_dense(vm, &indexed.buffer()[index as usize], property.value);
            self.note_kinds(if index > indexed.length.get() { HOLEY } else { 0 });
            if let Some(holes) = self.leading_holes(indexed) {
                holes.set(holes.get().min(index));
            }
            indexed.length.set(indexed.length.get().max(index + 1));
            return Ok(());
        }
        let sparse = self.make_sparse(vm, indexed)?;
        if sparse.data_mut(vm).replace_if(index, property, |_| true).is_none() {
            self.add_sparse(vm, indexed, index, property)?;
        }
        Ok(())
    }

    /// Adds the absent element `index` to the sparse elements.
    fn add_sparse(self, vm: &mut Vm, indexed: &Indexed, index: u32, property: Property) -> JsResult<()> {
        let sparse = indexed.sparse().expect("the elements are sparse");
        vm.charge(SPARSE_ENTRY_BYTES)?;
        vm.will_change(self.0);
        indexed.length.set(indexed.length.get().max(index + 1));
        sparse.data_mut(vm).add(index, property);
        // Trying only at powers of two keeps the cost of a failed attempt amortized.
        if sparse.data(vm).len().is_power_of_two() {
            self.try_make_dense(vm, indexed, sparse)?;
        }
        Ok(())
    }

    /// Stores an element of an array or an ordinary object whose elements are slow only because they are sparse.
    pub(super) fn store_sparse(self, vm: &mut Vm, index: u32, value: Value) -> JsResult<bool> {
        let Some(indexed) = self.indexed() else { return Ok(false) };
        let Some(sparse) = indexed.sparse() else { return Ok(false) };
        let is_free = matches!(self.kind(), CellKind::Object | CellKind::Array)
            && self.flags() & (FIXED_LENGTH | BASE_PROTOTYPE) == 0
            && vm.shapes[self.shape()].is_extensible();
        if !is_free {
            return Ok(false);
        }
        let property = Property::new(value, PropertyFlags::DEFAULT);
        match sparse.data_mut(vm).replace_if(index, property, |existing| existing.flags == property.flags) {
            Some(is_replaced) => Ok(is_replaced),
            None => self.add_sparse(vm, indexed, index, property).map(|()| true),
        }
    }

    /// Makes the dense buffer hold at least `needed` elements, with room to grow.
    #[inline]
    pub(super) fn reserve_elements(self, vm: &mut Vm, needed: usize) -> JsResult<()> {
        if let Some(indexed) = self.indexed().filter(|indexed| indexed.buffer().len() < needed) {
            let capacity = indexed.capacity_for(needed);
            if capacity > MAX_UNCHECKED_CAPACITY {
                vm.ensure_room(capacity * size_of::<Value>())?;
            }
            if capacity < needed {
                return Err(vm.range_error("Invalid array length"));
            }
            self.reallocate_elements(vm, indexed, capacity);
        }
        Ok(())
    }

    /// Moves the dense elements to a buffer with room for at least `capacity`.
    #[inline]
    pub(super) fn reallocate_elements(self, vm: &mut Vm, indexed: &Indexed, capacity: usize) {
        let size = layout::ELEMENTS_VALUES + capacity * size_of::<Value>();
        let cell = vm.allocate(size, CellKind::Elements, 0);
        let whole_size = layout::SizeClass::of(size).map_or_else(|| cell.size(), layout::SizeClass::size);
        let old = indexed.dense();
        indexed.replace(cell, (whole_size - layout::ELEMENTS_VALUES) / size_of::<Value>());
        for (new, old) in indexed.buffer().iter().zip(old) {
            new.set(old.get());
        }
        vm.write_barrier(self.0);
    }

    pub(super) fn make_sparse(self, vm: &mut Vm, indexed: &Indexed) -> JsResult<Gc<Sparse>> {
        if let Some(sparse) = indexed.sparse() {
            return Ok(sparse);
        }
        vm.ensure_room(indexed.count_dense() * SPARSE_ENTRY_BYTES)?;
        vm.will_change(self.0);
        let mut sparse = Sparse::default();
        for (index, property) in self.stored_elements(vm) {
            sparse.add(index, property);
        }
        let sparse = vm.new_gc(sparse);
        indexed.replace(sparse.0, 0);
        vm.write_barrier(self.0);
        self.slow_down_elements(vm, 0);
        self.note_kinds(HOLEY | MAY_HOLD_NON_NUMBERS);
        Ok(sparse)
    }

    fn try_make_dense(self, vm: &mut Vm, indexed: &Indexed, sparse: Gc<Sparse>) -> JsResult<()> {
        let map = sparse.data(vm);
        let length = indexed.length.get();
        let plain = self.flags() & (BASE_PROTOTYPE | FIXED_LENGTH) == 0 && vm.shapes[self.shape()].is_extensible();
        let full = map.len() * DENSE_FRACTION >= length as usize && length <= MAX_DENSE_LENGTH;
        if !plain
            || !full
            || self.aliases_parameters()
            || map.entries().any(|(_, property)| property.flags != PropertyFlags::DEFAULT)
        {
            return Ok(());
        }
        self.reserve_elements(vm, length as usize)?;
        for (index, property) in sparse.data(vm).entries() {
            indexed.buffer()[index as usize].set(property.value);
        }
        self.note_kinds(MAY_HOLD_DOUBLES);
        self.set_flags(self.flags() & !SLOW_ELEMENTS);
        self.change_shape(vm, Transition::Clear(ShapeFlags::SLOW_ELEMENTS));
        Ok(())
    }

    pub(super) fn remove_element(self, vm: &mut Vm, index: u32) {
        let Some(indexed) = self.indexed() else { return };
        match (indexed.sparse(), indexed.buffer().get(index as usize)) {
            (Some(sparse), _) => sparse.plain_data_mut(vm).remove(index),
            (_, Some(slot)) => self.store_dense(vm, slot, Value::HOLE),
            _ => {}
        }
    }

    /// Whether the header shows that all elements are at least at `level`.
    pub(super) fn has_restricted_elements(self, level: IntegrityLevel) -> bool {
        self.flags() & if level == IntegrityLevel::Sealed { SEALED } else { FROZEN } != 0
    }

    pub(super) fn restrict_elements(self, vm: &mut Vm, level: IntegrityLevel) {
        let frozen = if self.kind() == CellKind::Array { SEALED | FROZEN | FIXED_LENGTH } else { SEALED | FROZEN };
        self.slow_down_elements(vm, if level == IntegrityLevel::Sealed { SEALED } else { frozen });
        if let Some(sparse) = self.indexed().and_then(Indexed::sparse) {
            for property in sparse.plain_data_mut(vm).properties_mut() {
                property.flags -= level.forbidden();
            }
        }
    }
}

impl Vm {
    /// A buffer for `capacity` elements, for compiled code to put in place of `old`, whose first `length` it takes.
    pub(crate) fn larger_elements(&mut self, old: Option<CellPtr>, length: usize, capacity: u32) -> Option<CellPtr> {
        let size = layout::ELEMENTS_VALUES + capacity as usize * size_of::<Value>();
        if capacity > MAX_DENSE_LENGTH || !self.heap.has_room_for(size) {
            return None;
        }
        let new = self.allocate(size, CellKind::Elements, 0);
        if let Some(old) = old {
            let whole = whole_buffer(old);
            let from = trailing_values(whole, old.address() - whole.address() + layout::ELEMENTS_VALUES);
            for (new, old) in trailing_values(new, layout::ELEMENTS_VALUES).iter().zip(&from[..length]) {
                new.set(old.get());
            }
            whole.header().flags.set(ABANDONED);
        }
        Some(new)
    }
}
