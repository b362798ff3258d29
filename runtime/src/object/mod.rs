//! Objects: their layout, their properties, and the internal methods of each kind.

mod arguments;
mod array;
mod array_copy;
mod array_search;
mod buffer;
mod date;
mod descriptor;
mod element_header;
mod element_type;
mod elements;
mod methods;
mod named;
mod namespace;
mod operations;
mod ordinary;
mod proxy;
mod restore_elements;
mod sparse;
mod typed_array;
mod view;
mod wrapper;

use std::cell::Cell;

use fanjet_heap::{CellPtr, Header};
use fanjet_typefeedback::ShapeId;

pub use self::arguments::ArgumentsLayout;
pub use self::array::Array;
pub(crate) use self::array::ArrayCell;
pub use self::array_search::Search;
pub use self::buffer::ArrayBuffer;
pub use self::date::{Date, DatePart};
pub(crate) use self::descriptor::AccessorCell;
pub use self::descriptor::{Accessor, IntegrityLevel, Property, PropertyDescriptor, PropertyFlags};
pub use self::element_type::ElementType;
pub(crate) use self::elements::Indexed;
pub use self::elements::{HOLEY, MAY_HOLD_DOUBLES, MAY_HOLD_NON_NUMBERS, SLOW_ELEMENTS};
pub use self::namespace::Namespace;
pub use self::proxy::Proxy;
pub use self::typed_array::TypedArray;
pub use self::view::DataView;
pub(crate) use self::view::{ViewCell, Views};
use crate::cell::{handle, trailing_values};
use crate::{CellKind, Place, SlotType, Tracer, Value, Vm, layout};

/// A header flag of storage and elements that were replaced by larger ones. What they hold may have been freed.
pub const ABANDONED: u8 = 1;

#[repr(C)]
pub(crate) struct ObjectCell {
    header: Header,
    pub(crate) storage: Cell<Option<Storage>>,
}

#[repr(C)]
pub(crate) struct StorageCell {
    header: Header,
    /// Unused by objects that are laid out as arrays.
    pub(crate) indexed: Indexed,
}

handle! {
    /// An object's out-of-line slots. The object takes the write barrier for them, and traces them.
    pub(crate) Storage => StorageCell
}

handle! {
    /// Any object.
    pub Object => ObjectCell
}

impl Storage {
    #[inline]
    fn slots<'a>(self) -> &'a [Cell<Value>] {
        trailing_values(self.0, size_of::<StorageCell>())
    }

    fn trace_contents(self, tracer: &mut Tracer) {
        self.fields().indexed.trace(tracer, true);
        tracer.slots(self.slots());
    }
}

/// How many out-of-line slots are allocated when `slots` are in use. With the fields, these fill their cells.
#[inline]
pub(crate) fn storage_capacity_for(slots: usize) -> usize {
    if slots == 0 { 0 } else { (slots + 1).next_power_of_two().max(4) - 1 }
}

/// Traces storage or elements that were found on the stack, and may have no owner yet.
pub(crate) fn trace_unowned_buffer(cell: CellPtr, tracer: &mut Tracer) {
    match CellKind::of(cell) {
        _ if cell.header().flags.get() & ABANDONED != 0 => {}
        CellKind::Storage => Storage(cell).trace_contents(tracer),
        _ => tracer.slots(trailing_values(cell, layout::ELEMENTS_VALUES)),
    }
}

impl Object {
    /// What kind of object this is.
    #[inline(always)]
    pub fn kind(self) -> CellKind {
        CellKind::of(self.0)
    }

    /// The object's shape.
    #[inline(always)]
    pub fn shape(self) -> ShapeId {
        ShapeId(self.0.header().shape.get())
    }

    #[inline(always)]
    pub(crate) fn set_shape(self, shape: ShapeId) {
        self.0.header().shape.set(shape.0);
    }

    /// The header's flags; see [`layout`].
    #[inline(always)]
    pub fn flags(self) -> u8 {
        self.0.header().flags.get()
    }

    #[inline(always)]
    pub(crate) fn set_flags(self, flags: u8) {
        self.0.header().flags.set(flags);
    }

    /// The slot at `place`, which must come from this object's shape, or from one that it has made room for.
    #[inline(always)]
    pub(crate) fn slot<'a>(self, place: Place) -> &'a Cell<Value> {
        let address = match place {
            Place::Inline(offset) => self.0.address() + offset as usize,
            Place::OutOfLine(offset) => {
                self.fields().storage.get().map_or(0, |storage| storage.0.address()) + offset as usize
            }
        };
        // SAFETY: an object has every slot that its shape has.
        unsafe { &*(address as *const Cell<Value>) }
    }

    #[inline(always)]
    pub(crate) fn store(self, vm: &mut Vm, place: Place, value: Value) {
        vm.widen_slot(self.shape(), place, SlotType::of(value));
        self.store_fitting(vm, place, value);
    }

    /// Stores a value that is known to have the slot's type.
    #[inline(always)]
    pub(crate) fn store_fitting(self, vm: &mut Vm, place: Place, value: Value) {
        let slot = self.slot(place);
        vm.will_store(self, slot);
        vm.store_in(self.0, slot, value);
    }

    /// The slots in its storage, in use or not.
    pub(crate) fn out_of_line_slots<'a>(self) -> &'a [Cell<Value>] {
        self.fields().storage.get().map_or(&[], Storage::slots)
    }

    /// Makes sure that the slot at `place` exists.
    #[inline]
    pub(crate) fn reserve(self, vm: &mut Vm, place: Place) {
        if let Place::OutOfLine(offset) = place {
            let slots = (offset as usize - layout::STORAGE_SLOTS) / size_of::<Value>() + 1;
            if self.fields().storage.get().is_none_or(|storage| storage.slots().len() < storage_capacity_for(slots)) {
                self.grow_storage(vm, storage_capacity_for(slots));
            }
        }
    }

    /// Lets go of the out-of-line slots, for an object that is about to get a shape with none.
    pub(crate) fn abandon_storage(self) {
        if let Some(storage) = self.fields().storage.take() {
            storage.0.header().flags.set(ABANDONED);
        }
    }

    /// Gives the object room for at least `capacity` out-of-line slots.
    pub(crate) fn grow_storage(self, vm: &mut Vm, capacity: usize) {
        let old = self.fields().storage.get();
        if old.is_some_and(|old| old.slots().len() >= capacity) {
            return;
        }
        let new = Storage(vm.allocate(layout::STORAGE_SLOTS + capacity * size_of::<Value>(), CellKind::Storage, 0));
        if let Some(old) = old {
            new.fields().indexed.copy_from(&old.fields().indexed);
            for (new, old) in new.slots().iter().zip(old.slots()) {
                new.set(old.get());
            }
            old.0.header().flags.set(ABANDONED);
        }
        self.fields().storage.set(Some(new));
        vm.write_barrier(self.0);
    }

    /// The object's elements or else its storage, if that is a large cell.
    #[inline]
    pub(crate) fn large_part(self) -> Option<CellPtr> {
        let storage = self.fields().storage.get().map(|storage| storage.0);
        self.indexed().and_then(Indexed::large_buffer).or(storage.filter(|storage| storage.is_large()))
    }

    #[inline(always)]
    pub(crate) fn trace_contents(self, tracer: &mut Tracer) {
        tracer.shape(self.shape());
        if let Some(storage) = self.fields().storage.get() {
            tracer.owned_cell(storage.0);
            storage.trace_contents(tracer);
        }
        let values_start = match self.kind() {
            CellKind::DataObject => return,
            CellKind::Generator => crate::Generator::BODY_OFFSET,
            kind if kind.is_view() => return tracer.cell(view::View(self).fields().buffer.get().0),
            kind if kind.has_array_layout() => {
                Array(self).fields().indexed.trace(tracer, self.flags() & MAY_HOLD_NON_NUMBERS != 0);
                layout::ARRAY_SIZE
            }
            _ => layout::OBJECT_SLOTS,
        };
        tracer.slots(trailing_values(self.0, values_start));
    }
}

impl Vm {
    #[inline(always)]
    pub(crate) fn allocate_object(&mut self, size: usize, kind: CellKind, shape: ShapeId, flags: u8) -> Object {
        let object = Object(self.allocate(size, kind, flags));
        object.set_shape(shape);
        object
    }

    /// `{}`
    #[inline]
    pub fn new_object(&mut self) -> Object {
        self.new_object_with_shape(self.realm_shapes().object, &[])
    }

    /// OrdinaryObjectCreate (10.1.12)
    pub fn new_object_with_prototype(&mut self, prototype: Option<Object>) -> Object {
        let shape = self.empty_shape(prototype);
        self.new_object_with_shape(shape, &[])
    }

    /// An ordinary object with a shared shape, whose slots the caller fills before a script can see it.
    #[inline]
    pub(crate) fn new_unfilled_object(&mut self, shape: ShapeId) -> Object {
        let layout = &self.shapes[shape];
        let capacity = layout.storage_capacity();
        let object = self.allocate_object(layout.object_size(), CellKind::Object, shape, 0);
        if capacity > 0 {
            object.grow_storage(self, capacity);
        }
        object
    }

    /// An ordinary object with a shared shape, such as one from [`Self::literal_shape`], and a value for each slot.
    #[inline]
    pub fn new_object_with_shape(&mut self, shape: ShapeId, values: &[Value]) -> Object {
        let layout = &self.shapes[shape];
        let kind = layout.kind;
        let size = layout.object_size();
        let inline = layout.inline_capacity();
        assert!(values.len() == layout.slot_count() && matches!(kind, CellKind::Object | CellKind::Error));
        let object = self.allocate_object(size, kind, shape, 0);
        let (first, rest) = values.split_at(inline.min(values.len()));
        for (index, &value) in first.iter().enumerate() {
            object.slot(Place::Inline((layout::OBJECT_SLOTS + index * size_of::<Value>()) as u32)).set(value);
        }
        if !rest.is_empty() {
            object.grow_storage(self, storage_capacity_for(rest.len()));
            for (slot, &value) in object.out_of_line_slots().iter().zip(rest) {
                slot.set(value);
            }
        }
        object
    }
}
