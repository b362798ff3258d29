//! Array exotic objects (10.4.2).

use std::ops::Range;

use fanjet_typefeedback::ShapeId;

use super::elements::{FIXED_LENGTH, MAX_DENSE_LENGTH, kind_flags};
use super::{
    HOLEY, Indexed, MAY_HOLD_DOUBLES, MAY_HOLD_NON_NUMBERS, Object, ObjectCell, Property, PropertyDescriptor,
    PropertyFlags, SLOW_ELEMENTS,
};
use crate::cell::object_handle;
use crate::{CellKind, JsResult, Protector, Value, Vm};

/// Setting a length that needs this many more slots makes the elements sparse, since few may ever be used.
pub(super) const MAX_PREALLOCATED: u32 = 1 << 25;
/// A buffer smaller than this is not worth replacing when its array shrinks.
const MIN_SHRUNK_CAPACITY: usize = 1024;

#[repr(C)]
pub(crate) struct ArrayCell {
    object: ObjectCell,
    pub(crate) indexed: Indexed,
}

object_handle! {
    /// An array.
    pub Array => ArrayCell
}

impl Array {
    /// The `length` property.
    #[inline(always)]
    pub fn len(self) -> u32 {
        self.fields().indexed.length.get()
    }

    /// Whether the length is zero.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether the elements are dense, and can be changed, added and removed freely.
    #[inline(always)]
    pub fn has_fast_elements(self) -> bool {
        self.flags() & SLOW_ELEMENTS == 0
    }

    /// Whether the elements are fast and nothing shows through holes, so that [`Self::elements`] is the whole truth.
    #[inline]
    pub fn is_fast(self, vm: &Vm) -> bool {
        self.has_fast_elements() && self.inherits_no_elements(vm)
    }

    /// Whether iterating over the array is known to read its elements in order, and do nothing else.
    #[inline]
    pub fn iterates_plainly(self, vm: &Vm) -> bool {
        self.shape() == vm.realm_shapes().array
            && vm.holds(Protector::ArrayIteration)
            && vm.holds(Protector::NoPrototypeElements)
    }

    /// The dense elements, holes included. There are none if the array is sparse.
    #[inline(always)]
    pub fn elements(self, _vm: &Vm) -> &[Value] {
        let dense = self.fields().indexed.dense();
        // SAFETY: a `Cell` has the layout of its value, and nothing changes elements while the `Vm` is borrowed.
        unsafe { &*(std::ptr::from_ref(dense) as *const [Value]) }
    }

    /// The dense elements, for reordering, which [`Self::note_moves`] must follow. Storing a new value needs
    /// [`Self::set_dense`].
    #[inline]
    pub(crate) fn reorder(self, vm: &mut Vm) -> &mut [Value] {
        vm.will_change(self.0.0);
        let dense = self.fields().indexed.dense();
        // SAFETY: the values are in `Cell`s, and nothing else can reach them while the `Vm` is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(dense.as_ptr() as *mut Value, dense.len()) }
    }

    /// Tells the collector that the dense elements in `range` have come from other indices.
    #[inline]
    fn note_moves(self, vm: &mut Vm, range: Range<usize>) {
        if self.flags() & MAY_HOLD_NON_NUMBERS != 0 && !range.is_empty() {
            vm.move_barrier(self.0.0, &self.fields().indexed.dense()[range]);
        }
    }

    /// Reverses the dense elements.
    pub fn reverse(self, vm: &mut Vm) {
        self.reorder(vm).reverse();
        self.note_moves(vm, 0..self.elements(vm).len());
    }

    /// Copies the dense elements in `range` to the indices from `target` on.
    pub fn copy_within(self, vm: &mut Vm, range: Range<usize>, target: usize) {
        self.reorder(vm).copy_within(range.clone(), target);
        self.note_moves(vm, target..target + range.len());
    }

    /// Moves the dense elements that are `undefined` to the end, and keeps the order of the others.
    pub fn move_undefined_last(self, vm: &mut Vm) {
        self.reorder(vm).sort_by_key(|item| item.is_undefined());
        self.note_moves(vm, 0..self.elements(vm).len());
    }

    /// Stores a value or a hole below the length of an array with fast elements.
    #[inline]
    pub fn set_dense(self, vm: &mut Vm, index: usize, value: Value) {
        self.store_dense(vm, &self.fields().indexed.dense()[index], value);
    }

    /// Stores `value` throughout `range` of an array with fast elements.
    pub fn fill(self, vm: &mut Vm, range: Range<usize>, value: Value) {
        self.reorder(vm)[range.clone()].fill(value);
        if range.len() == self.len() as usize {
            self.set_flags(self.flags() & !HOLEY);
        }
        self.note_kinds(kind_flags(value));
        if value.is_cell() {
            vm.write_barrier_at(self.0.0, &self.fields().indexed.dense()[range]);
        }
    }

    /// Appends a value or a hole to an array with fast elements, such as a new one.
    #[inline]
    pub fn push(self, vm: &mut Vm, value: impl Into<Value>) -> JsResult<()> {
        let indexed = &self.fields().indexed;
        let length = self.len();
        let value = value.into();
        self.reserve_elements(vm, length as usize + 1)?;
        self.store_dense(vm, &indexed.buffer()[length as usize], value);
        indexed.length.set(length + 1);
        Ok(())
    }

    /// Makes room for `capacity` elements in an array with fast elements.
    #[inline]
    pub fn reserve_capacity(self, vm: &mut Vm, capacity: usize) -> JsResult<()> {
        self.reserve_elements(vm, capacity)
    }

    /// Removes the last value or hole of an array with fast elements.
    #[inline]
    pub fn pop(self, vm: &mut Vm) -> Option<Value> {
        let last = self.fields().indexed.dense().last()?;
        vm.will_store(*self, last);
        self.fields().indexed.length.set(self.len() - 1);
        Some(last.replace(Value::HOLE))
    }

    /// Replaces `range` of an array with fast elements by `values`.
    pub fn splice(self, vm: &mut Vm, range: Range<usize>, values: &[Value]) -> JsResult<()> {
        self.reserve_elements(vm, self.len() as usize - range.len() + values.len())?;
        self.splice_in_place(vm, range, values);
        Ok(())
    }

    /// [`Self::splice`], in an array that has room for the result.
    #[inline]
    pub fn splice_in_place(self, vm: &mut Vm, range: Range<usize>, values: &[Value]) {
        let indexed = &self.fields().indexed;
        let old = self.len() as usize;
        if range.start == old {
            return self.push_in_place(vm, values);
        }
        vm.will_change(self.0.0);
        if range == (0..1) && values.is_empty() && old > super::elements::MAX_MOVED_BY_SHIFT {
            return indexed.drop_first();
        }
        let new = old - range.len() + values.len();
        assert!(self.has_fast_elements() && new <= indexed.buffer().len());
        indexed.length.set(old.max(new) as u32);
        let elements = self.reorder(vm);
        elements.copy_within(range.end..old, range.start + values.len());
        elements[new..].fill(Value::HOLE);
        indexed.length.set(new as u32);
        if new != old {
            self.note_moves(vm, range.start + values.len()..new);
        }
        for (slot, &value) in indexed.buffer()[range.start..].iter().zip(values) {
            self.store_dense(vm, slot, value);
        }
    }

    #[inline]
    fn push_in_place(self, vm: &mut Vm, values: &[Value]) {
        assert!(self.has_fast_elements());
        let indexed = &self.fields().indexed;
        let start = self.len() as usize;
        for (slot, &value) in indexed.buffer()[start..start + values.len()].iter().zip(values) {
            self.store_dense(vm, slot, value);
            indexed.length.update(|length| length + 1);
        }
    }

    /// Appends `range` of `source`, holes included. Both arrays have fast elements.
    pub fn append_from(self, vm: &mut Vm, source: Self, range: Range<usize>) -> JsResult<()> {
        self.reserve_elements(vm, self.len() as usize + range.len())?;
        self.append_in_place(vm, source, range);
        Ok(())
    }

    /// Appends `range` of the dense elements of `source` to an array that has room for them.
    #[inline(always)]
    pub(crate) fn append_in_place(self, vm: &mut Vm, source: Self, range: Range<usize>) {
        vm.will_change(self.0.0);
        let indexed = &self.fields().indexed;
        let start = self.len() as usize;
        let values = &source.fields().indexed.dense()[range];
        let slots = &indexed.buffer()[start..start + values.len()];
        for (slot, value) in slots.iter().zip(values) {
            slot.set(value.get());
        }
        // What `new Array(n)` made has often been filled since, and its copies need not be holey.
        let has_holes = source.flags() & HOLEY != 0 && values.iter().any(|value| value.get().is_hole());
        let kinds = source.flags() & (MAY_HOLD_DOUBLES | MAY_HOLD_NON_NUMBERS);
        self.set_flags(self.flags() | kinds | if has_holes { HOLEY } else { 0 });
        indexed.length.set((start + values.len()) as u32);
        vm.write_barrier_at(self.0.0, slots);
    }

    #[inline]
    fn fill_from(self, start: usize, values: impl Iterator<Item = Value>) {
        let slots = self.fields().indexed.buffer()[start..].iter().zip(values);
        self.note_kinds(slots.fold(0, |flags, (slot, value)| {
            slot.set(value);
            flags | kind_flags(value)
        }));
    }

    /// Gives a new array or `arguments` object its elements.
    #[inline]
    pub(super) fn initialize(self, vm: &mut Vm, values: &[Value]) {
        if !values.is_empty() {
            self.reallocate_elements(vm, &self.fields().indexed, values.len());
            self.fill_from(0, values.iter().copied());
            self.fields().indexed.length.set(values.len() as u32);
        }
    }

    /// Gives a new array `length` elements, which is not zero, that are all `undefined`.
    #[inline]
    pub(crate) fn initialize_undefined(self, vm: &mut Vm, length: usize) {
        self.reallocate_elements(vm, &self.fields().indexed, length);
        self.fill_from(0, std::iter::repeat_n(Value::UNDEFINED, length));
        self.fields().indexed.length.set(length as u32);
    }

    pub(super) fn length_property(self) -> Property {
        let flags = if self.flags() & FIXED_LENGTH == 0 { PropertyFlags::WRITABLE } else { PropertyFlags::empty() };
        Property::new(self.len(), flags)
    }

    /// Changes the length without asking whether it is writable. Returns false if an element could not be deleted.
    pub fn resize(self, vm: &mut Vm, length: u32) -> JsResult<bool> {
        let indexed = &self.fields().indexed;
        if length > self.len() {
            vm.will_change(self.0.0);
            self.note_kinds(HOLEY);
            if length > MAX_DENSE_LENGTH || length.saturating_sub(indexed.capacity.get()) > MAX_PREALLOCATED {
                self.make_sparse(vm, indexed)?;
            } else if indexed.sparse().is_none() {
                self.reserve_elements(vm, length as usize)?;
            }
            indexed.length.set(length);
            return Ok(true);
        }
        Ok(self.truncate(vm, length))
    }

    /// [`Self::resize`], to a `length` that is no greater.
    pub(super) fn truncate(self, vm: &mut Vm, length: u32) -> bool {
        vm.will_change(self.0.0);
        let indexed = &self.fields().indexed;
        let is_permanent = |vm: &Vm, index| self.element(vm, index).is_some_and(|element| !element.is_configurable());
        let kept = match indexed.sparse() {
            Some(sparse) => sparse.plain_data_mut(vm).truncate(length),
            None if self.has_fast_elements() => None,
            None => (length..self.len()).rev().find(|&index| is_permanent(vm, index)),
        };
        let length = kept.map_or(length, |index| index + 1);
        if indexed.sparse().is_none() {
            self.reorder(vm)[length as usize..].fill(Value::HOLE);
        }
        indexed.length.set(length);
        if indexed.buffer().len() > MIN_SHRUNK_CAPACITY.max(length as usize * 4) {
            self.reallocate_elements(vm, indexed, length as usize);
        }
        kept.is_none()
    }

    /// ArraySetLength (10.4.2.4)
    pub(super) fn define_length(self, vm: &mut Vm, mut descriptor: PropertyDescriptor) -> JsResult<bool> {
        let mut length = self.len();
        if let Some(value) = descriptor.value {
            length = value.to_uint32(vm)?;
            if f64::from(length) != value.to_number(vm)? {
                return Err(vm.range_error("Invalid array length"));
            }
            descriptor.value = Some(length.into());
        }
        if !descriptor.is_compatible(vm, true, Some(self.length_property())) {
            return Ok(false);
        }
        let resized = self.resize(vm, length)?;
        if descriptor.writable == Some(false) {
            self.slow_down_elements(vm, FIXED_LENGTH);
        }
        Ok(resized)
    }
}

impl Object {
    /// The array that this is. A proxy of one does not count.
    #[inline(always)]
    pub fn as_array(self) -> Option<Array> {
        (self.kind() == CellKind::Array).then_some(Array(self))
    }
}

impl Vm {
    #[inline]
    fn allocate_array(&mut self, shape: ShapeId) -> Array {
        Array(self.allocate_object(size_of::<ArrayCell>(), CellKind::Array, shape, 0))
    }

    /// `[]`
    #[inline]
    pub fn new_array(&mut self) -> Array {
        self.allocate_array(self.realm_shapes().array)
    }

    /// An empty array that inherits from `prototype`.
    pub fn new_array_with_prototype(&mut self, prototype: Object) -> Array {
        let shape = self.root_shape(Some(prototype), CellKind::Array, 0);
        self.allocate_array(shape)
    }

    /// CreateArrayFromList (7.3.17). Some of `values` may be holes.
    #[inline]
    pub fn new_array_from(&mut self, values: &[Value]) -> Array {
        let array = self.new_array();
        array.initialize(self, values);
        array
    }

    /// ArrayCreate (10.4.2.2): an array of `length` holes.
    pub fn new_array_with_length(&mut self, length: u64) -> JsResult<Array> {
        let length = u32::try_from(length).map_err(|_| self.range_error("Invalid array length"))?;
        let array = self.new_array();
        array.resize(self, length)?;
        Ok(array)
    }
}
