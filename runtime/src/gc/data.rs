//! Rust data that lives in a cell, on its own or as an object's internal slots.
//!
//! The data is borrowed through the [`Vm`]. While it is borrowed mutably nothing can allocate, so one write barrier
//! at the start covers every store, and its fields can be plain values and `Vec`s.

use std::any::TypeId;
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ops::Deref;

use fanjet_heap::{CellPtr, SizeClass};

use crate::object::ObjectCell;
use crate::{Backup, CellKind, Object, Trace, Tracer, Value, Vm};

struct DataType {
    id: TypeId,
    erase: fn(CellPtr) -> *mut dyn Trace,
    back_up: fn(CellPtr) -> Backup<Box<dyn DataCopy>>,
}

/// The data that a cell once held.
pub(crate) trait DataCopy {
    /// Replaces the data of the cell that this was copied from, which nothing is borrowing.
    fn put_back(self: Box<Self>, cell: CellPtr);
}

impl<T: Trace> DataCopy for T {
    fn put_back(self: Box<Self>, cell: CellPtr) {
        // SAFETY: the cell holds a `T`, and the caller holds the `Vm` exclusively.
        unsafe { *DataCell::<T>::of(cell).data.get() = *self };
    }
}

/// What would undo a change to the data of a cell that [`Vm::allocate_data`] made.
pub(crate) fn back_up(cell: CellPtr) -> Backup<Box<dyn DataCopy>> {
    (DataCell::<()>::of(cell).data_type.back_up)(cell)
}

fn back_up_as<T: Trace + 'static>(cell: CellPtr) -> Backup<Box<dyn DataCopy>> {
    match DataCell::<T>::of(cell).data().backup() {
        Backup::Needless => Backup::Needless,
        Backup::Copy(copy) => Backup::Copy(Box::new(copy)),
        Backup::Impossible => Backup::Impossible,
    }
}

#[repr(C)]
pub(crate) struct DataCell<T> {
    object: ObjectCell,
    data_type: &'static DataType,
    data: UnsafeCell<T>,
}

impl<T> DataCell<T> {
    pub(crate) const DATA_OFFSET: usize = std::mem::offset_of!(Self, data);

    #[inline(always)]
    pub(crate) fn of<'a>(cell: CellPtr) -> &'a Self {
        // SAFETY: callers pass a data cell, whose type is `T` unless they only read `data_type`.
        unsafe { &*(cell.address() as *const Self) }
    }

    #[inline(always)]
    pub(crate) fn data(&self) -> &T {
        // SAFETY: a mutable borrow holds the `Vm` exclusively, and readers of mutable data hold it shared.
        unsafe { &*self.data.get() }
    }
}

impl<T: Trace + 'static> DataCell<T> {
    const TYPE: &'static DataType =
        &DataType { id: TypeId::of::<T>(), erase: |cell| Self::of(cell).data.get(), back_up: back_up_as::<T> };

    /// The word before the data, for native code that makes such a cell.
    pub(crate) fn type_word() -> usize {
        std::ptr::from_ref(Self::TYPE).expose_provenance()
    }
}

/// The data of a cell that [`Vm::allocate_data`] made, whatever its type.
pub(super) fn erased_data(cell: CellPtr) -> *mut dyn Trace {
    (DataCell::<()>::of(cell).data_type.erase)(cell)
}

/// A collected `T`. It fits in a [`Value`], but scripts must never see it.
#[repr(transparent)]
pub struct Gc<T>(pub(crate) CellPtr, PhantomData<T>);

impl<T: 'static> Gc<T> {
    /// The `Gc<T>` that `value` is.
    #[inline]
    pub fn from_value(value: Value) -> Option<Self> {
        Self::checked(value.cell_of_kind(CellKind::Data)?)
    }

    /// `cell` must hold a `T`.
    #[inline]
    pub(crate) fn from_cell(cell: CellPtr) -> Self {
        Self(cell, PhantomData)
    }

    #[inline]
    fn checked(cell: CellPtr) -> Option<Self> {
        (DataCell::<()>::of(cell).data_type.id == TypeId::of::<T>()).then_some(Self(cell, PhantomData))
    }

    /// The data.
    #[inline]
    pub fn data(self, _vm: &Vm) -> &T {
        DataCell::of(self.0).data()
    }

    /// The data, for changing. Includes the write barrier, if a `T` can hold a handle.
    #[inline]
    pub fn data_mut(self, vm: &mut Vm) -> &mut T
    where
        T: Trace,
    {
        if T::may_hold_handles() {
            vm.write_barrier(self.0);
        }
        self.plain_data_mut(vm)
    }

    /// The data, for changes that must not make the next minor collection scan all of it.
    ///
    /// # Safety
    /// The caller stores no handle that the data did not hold already.
    #[inline]
    pub unsafe fn data_mut_without_barrier(self, vm: &mut Vm) -> &mut T {
        self.plain_data_mut(vm)
    }

    /// The data, for changes that store no value or handle.
    #[inline]
    pub(crate) fn plain_data_mut(self, vm: &mut Vm) -> &mut T {
        vm.note_write(self.0);
        // SAFETY: every other borrow of the data would hold the `Vm` too.
        unsafe { &mut *DataCell::of(self.0).data.get() }
    }
}

/// An ordinary object whose internal slots are a `T`. It dereferences to [`Object`].
#[repr(transparent)]
pub struct DataObject<T>(Object, PhantomData<T>);

impl<T: 'static> DataObject<T> {
    /// # Safety
    /// `object` carries a `T`.
    #[inline(always)]
    pub(crate) unsafe fn from_object_unchecked(object: Object) -> Self {
        Self(object, PhantomData)
    }

    #[inline]
    fn gc(self) -> Gc<T> {
        Gc(self.0.0, PhantomData)
    }

    /// The data.
    #[inline]
    pub fn data(self, vm: &Vm) -> &T {
        self.gc().data(vm)
    }

    /// The data, for changing. Includes the write barrier, if a `T` can hold a handle.
    #[inline]
    pub fn data_mut(self, vm: &mut Vm) -> &mut T
    where
        T: Trace,
    {
        self.gc().data_mut(vm)
    }

    /// The data, for changes that store no value or handle.
    #[inline]
    pub(crate) fn plain_data_mut(self, vm: &mut Vm) -> &mut T {
        self.gc().plain_data_mut(vm)
    }
}

impl<T> Deref for DataObject<T> {
    type Target = Object;

    #[inline]
    fn deref(&self) -> &Object {
        &self.0
    }
}

impl<T> From<DataObject<T>> for Object {
    #[inline]
    fn from(object: DataObject<T>) -> Self {
        object.0
    }
}

impl<T> Gc<T> {
    #[inline(always)]
    fn cell_ptr(self) -> CellPtr {
        self.0
    }
}

impl<T> DataObject<T> {
    #[inline(always)]
    fn cell_ptr(self) -> CellPtr {
        self.0.0
    }
}

macro_rules! generic_handle {
    ($($name:ident)*) => {$(
        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $name<T> {}

        impl<T> PartialEq for $name<T> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<T> Eq for $name<T> {}

        impl<T> From<$name<T>> for Value {
            #[inline]
            fn from(handle: $name<T>) -> Self {
                Value::from_cell(handle.cell_ptr())
            }
        }

        // SAFETY: it shows its one cell.
        unsafe impl<T> Trace for $name<T> {
            #[inline]
            fn trace(&self, tracer: &mut Tracer) {
                Value::from(*self).trace(tracer);
            }
        }
    )*};
}

generic_handle!(Gc DataObject);

impl Value {
    /// This value, if it is an object that carries a `T`.
    #[inline]
    pub fn as_data_object<T: 'static>(self) -> Option<DataObject<T>> {
        Gc::<T>::checked(self.cell_of_kind(CellKind::DataObject)?).map(|data| DataObject(Object(data.0), PhantomData))
    }
}

impl Object {
    /// This object, if it carries a `T`.
    #[inline]
    pub fn as_data_object<T: 'static>(self) -> Option<DataObject<T>> {
        Value::from(self).as_data_object()
    }
}

impl Vm {
    /// Moves `data` into a cell.
    #[inline(always)]
    pub fn new_gc<T: Trace + Send + 'static>(&mut self, data: T) -> Gc<T> {
        Gc(self.allocate_data(CellKind::Data, data), PhantomData)
    }

    /// An ordinary object that carries `data`.
    #[inline(always)]
    pub fn new_data_object<T: Trace + Send + 'static>(&mut self, prototype: Object, data: T) -> DataObject<T> {
        let cell = self.allocate_data(CellKind::DataObject, data);
        cell.header().shape.set(self.root_shape(Some(prototype), CellKind::DataObject, 0).0);
        DataObject(Object(cell), PhantomData)
    }

    /// Likewise, with a shape that has no slots, and that something else keeps alive.
    #[inline(always)]
    pub(crate) fn new_data_object_with_shape<T: Trace + Send + 'static>(
        &mut self,
        shape: crate::ShapeId,
        data: T,
    ) -> DataObject<T> {
        let object = Object(self.allocate_data(CellKind::DataObject, data));
        object.set_shape(shape);
        DataObject(object, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn allocate_data<T: Trace + Send + 'static>(&mut self, kind: CellKind, data: T) -> CellPtr {
        const { assert!(align_of::<T>() <= align_of::<Value>(), "cells are only aligned for words") };
        let size = size_of::<DataCell<T>>();
        let external = data.external_size();
        let quick = match SizeClass::of(size) {
            Some(class) if external == 0 || self.heap.collection_due().is_none() => self.heap.try_allocate(class),
            _ => None,
        };
        // Only the slow path takes the data's address, so the quick one writes it straight from registers.
        match quick {
            Some(cell) => self.fill_data(cell, kind, data, external),
            None => self.allocate_data_slowly(kind, data, external),
        }
    }

    #[cold]
    #[inline(never)]
    fn allocate_data_slowly<T: Trace + Send + 'static>(&mut self, kind: CellKind, data: T, external: usize) -> CellPtr {
        let cell = self.with_root(&data, |vm| vm.allocate_blank(size_of::<DataCell<T>>()));
        self.fill_data(cell, kind, data, external)
    }

    /// `cell` is new, and has room for a `T`.
    #[inline(always)]
    fn fill_data<T: Trace + 'static>(&mut self, cell: CellPtr, kind: CellKind, data: T, external: usize) -> CellPtr {
        cell.header().kind.set(kind as u8);
        if std::mem::needs_drop::<T>() {
            self.heap.charge(external);
            self.finalizers.add(cell);
        }
        let place = cell.address() as *mut DataCell<T>;
        // SAFETY: the cell is new, and large enough.
        unsafe {
            (&raw mut (*place).data_type).write(DataCell::<T>::TYPE);
            (&raw mut (*place).data).write(UnsafeCell::new(data));
        }
        cell
    }
}
