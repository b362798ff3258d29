//! The usual cases of the operations that copy or move an array's elements.
//!
//! None of them throws or runs a script. One that cannot do its work gives nothing, and has changed nothing.

use std::ops::Range;

use super::array::MAX_PREALLOCATED;
use super::elements::MAX_UNCHECKED_CAPACITY;
use super::{Array, HOLEY, Object};
use crate::{CellKind, PropertyKey, Protector, Standard, Value, Vm, layout};

impl Value {
    /// The array that this is, if it has no other properties, its elements are fast and nothing shows through holes.
    #[inline]
    pub fn as_plain_array(self, vm: &Vm) -> Option<Array> {
        let object = Object(self.as_cell()?);
        (object.shape() == vm.realm_shapes().array && vm.holds(Protector::NoPrototypeElements)).then_some(Array(object))
    }

    /// The array that this is, if it [reads densely](Array::reads_densely) and gets `key` from `Array.prototype`. It may
    /// be frozen, or have other properties.
    #[inline]
    pub(crate) fn as_array_inheriting(self, vm: &Vm, key: PropertyKey) -> Option<Array> {
        self.as_plain_array(vm).or_else(|| {
            let array = self.as_array()?;
            let shape = &vm.shapes[array.shape()];
            let inherits = vm.is_standard(shape.prototype?, Standard::ArrayPrototype) && shape.find(key).is_none();
            (inherits && array.reads_densely(vm)).then_some(array)
        })
    }

    /// An array of the usual species, or an `arguments` object whose `length` is untouched, of which only the
    /// dense elements count.
    #[inline]
    pub(crate) fn as_plain_list(self, vm: &Vm) -> Option<Array> {
        self.as_array_inheriting(vm, vm.names.constructor).or_else(|| self.as_object()?.as_plain_arguments(vm))
    }
}

impl Object {
    pub(crate) fn as_plain_arguments(self, vm: &Vm) -> Option<Array> {
        let shape = &vm.shapes[self.shape()];
        if shape.kind() != CellKind::Arguments || shape.is_unique() || !Array(self).reads_densely(vm) {
            return None;
        }
        // Its first property is its `length`, unless that has been deleted. A getter is no number.
        let has_length = shape.slot_count() > 0 && shape.property_at(0)?.0 == vm.names.length;
        (has_length && self.slot(shape.place(0)).get() == Array(self).len().into()).then_some(Array(self))
    }

    /// Likewise, if it also has the `Symbol.iterator` that it was made with.
    pub(crate) fn as_plainly_iterated_arguments(self, vm: &Vm) -> Option<Array> {
        let arguments = self.as_plain_arguments(vm)?;
        let shape = &vm.shapes[self.shape()];
        let method = self.slot(shape.place(shape.find(vm.symbols.iterator)?.0)).get();
        vm.is_standard(method, Standard::ArrayValues).then_some(arguments)
    }

    /// Whether it surely has no `Symbol.isConcatSpreadable`, while [`Protector::ArraySpecies`] holds.
    fn lacks_concat_wish(self, vm: &Vm) -> bool {
        let chain = std::iter::successors(Some(self), |object| object.direct_prototype(vm));
        chain.take_while(|object| !object.is_base_prototype()).all(|object| {
            !object.kind().is_proxy() && vm.shapes[object.shape()].find(vm.symbols.is_concat_spreadable).is_none()
        })
    }
}

impl Array {
    /// Whether [`Self::elements`] is the whole truth for reading, as it also is in a frozen array.
    #[inline]
    pub fn reads_densely(self, vm: &Vm) -> bool {
        self.elements(vm).len() == self.len() as usize && self.inherits_no_elements(vm)
    }

    /// Makes room for `needed` elements in an array with fast elements, if the heap has it without a collection.
    #[inline]
    pub fn try_reserve(self, vm: &mut Vm, needed: usize) -> Option<()> {
        let indexed = &self.fields().indexed;
        if needed > indexed.buffer().len() {
            let capacity = indexed.capacity_for(needed);
            let size = layout::ELEMENTS_VALUES + capacity * size_of::<Value>();
            if capacity < needed || (capacity > MAX_UNCHECKED_CAPACITY && !vm.heap.has_room_for(size)) {
                return None;
            }
            self.reallocate_elements(vm, indexed, capacity);
        }
        Some(())
    }

    /// Sets the length of an array with fast elements, if they stay fast.
    pub(crate) fn try_resize(self, vm: &mut Vm, length: u32) -> Option<()> {
        if length <= self.len() {
            self.truncate(vm, length);
            return Some(());
        }
        if length > MAX_PREALLOCATED {
            return None;
        }
        self.try_reserve(vm, length as usize)?;
        vm.will_change(self.0.0);
        self.note_kinds(HOLEY);
        self.fields().indexed.length.set(length);
        Some(())
    }

    /// A plain array with `range` of the dense elements.
    #[inline]
    pub fn try_copy(self, vm: &mut Vm, range: Range<usize>) -> Option<Self> {
        let copy = vm.try_new_array_with_room(range.len())?;
        copy.append_in_place(vm, self, range);
        Some(copy)
    }
}

impl Vm {
    /// An empty array with room for `length` elements, if the heap has it without a collection.
    #[inline(always)]
    fn try_new_array_with_room(&mut self, length: usize) -> Option<Array> {
        let array = self.new_array();
        if length > layout::MAX_INDEXED_CAPACITY {
            array.try_reserve(self, length)?;
        } else if length > 0 {
            // An odd number of elements fills a size class.
            let capacity = length | 1;
            let buffer = self.allocate(layout::ELEMENTS_VALUES + capacity * size_of::<Value>(), CellKind::Elements, 0);
            array.fields().indexed.replace(buffer, capacity);
            self.write_barrier(array.0.0);
        }
        Some(array)
    }

    /// `Array.prototype.slice` of `source`, where `range` gives the indices for its length.
    #[inline]
    pub fn try_slice(&mut self, source: Value, range: impl FnOnce(usize) -> Option<Range<usize>>) -> Option<Array> {
        if !self.holds(Protector::ArraySpecies) {
            return None;
        }
        let source = source.as_plain_list(self)?;
        source.try_copy(self, range(source.len() as usize)?)
    }

    /// `Array.prototype.concat`
    pub fn try_concat(&mut self, first: Value, items: &[Value]) -> Option<Array> {
        if !self.holds(Protector::ArraySpecies) {
            return None;
        }
        let mut length = self.concatenated_length(first)?;
        let first = first.as_array_inheriting(self, self.names.constructor)?;
        for &item in items {
            length += self.concatenated_length(item)?;
        }
        let result = self.try_new_array_with_room(length)?;
        result.append_in_place(self, first, 0..first.len() as usize);
        for &item in items {
            let end = result.len() as usize;
            match item.as_array() {
                Some(array) => result.append_in_place(self, array, 0..array.len() as usize),
                None => result.splice_in_place(self, end..end, &[item]),
            }
        }
        Some(result)
    }

    /// How many elements `item` adds, if it is spread exactly when it is an array.
    #[inline(always)]
    fn concatenated_length(&self, item: Value) -> Option<usize> {
        if let Some(array) = item.as_plain_array(self) {
            return Some(array.len() as usize);
        }
        item.as_object().map_or(Some(1), |object| self.concatenated_length_of_other(object))
    }

    fn concatenated_length_of_other(&self, object: Object) -> Option<usize> {
        if !object.lacks_concat_wish(self) {
            return None;
        }
        match object.as_array() {
            Some(array) => array.reads_densely(self).then_some(array.len() as usize),
            None => Some(1),
        }
    }
}
