//! Sequences of values that the collector can see.

use std::cell::Cell;
use std::ops::Deref;

use fanjet_heap::Header;

use crate::cell::handle;
use crate::{CellKind, PropertyKey, Value, Vm};

/// A [`ValueList`] holds this many values itself, so that short ones allocate nothing.
const INLINE_VALUES: usize = 16;

#[repr(C)]
pub(crate) struct ListCell {
    header: Header,
    pub(crate) length: Cell<usize>,
    pub(crate) values: [Value; 0],
}

handle! {
    /// A collected sequence of values that only the runtime can change. It fits in a [`Value`], but scripts must never
    /// see it.
    pub List => ListCell
}

impl List {
    /// The list that `value` is.
    #[inline]
    pub fn from_value(value: Value) -> Option<Self> {
        value.cell_of_kind(CellKind::List).map(Self)
    }

    #[inline]
    fn start(self) -> *mut Value {
        (self.0.address() + size_of::<ListCell>()) as *mut Value
    }

    /// The values.
    #[inline]
    pub fn values(&self) -> &[Value] {
        self.unbounded_values()
    }

    /// The values, for a caller that holds the list in some other way.
    #[inline]
    pub(crate) fn unbounded_values<'a>(self) -> &'a [Value] {
        // SAFETY: `length` values follow the fields. A pointer into the cell keeps it alive.
        unsafe { std::slice::from_raw_parts(self.start(), self.fields().length.get()) }
    }

    /// A store into these needs the barrier.
    #[inline]
    pub(crate) fn slots<'a>(self) -> &'a [Cell<Value>] {
        // SAFETY: `length` values follow the fields, and a `Cell` has the layout of its value.
        unsafe { std::slice::from_raw_parts(self.start().cast(), self.fields().length.get()) }
    }

    /// The values, for a reader during whose call they may be replaced.
    #[inline]
    pub(crate) fn as_ptr(self) -> *const [Value] {
        std::ptr::slice_from_raw_parts(self.start(), self.fields().length.get())
    }

    /// Replaces all the values.
    #[inline]
    pub(crate) fn copy_from(self, vm: &mut Vm, values: &[Value]) {
        assert!(values.len() == self.fields().length.get());
        vm.note_write(self.0);
        // SAFETY: the list has that many values.
        unsafe { self.start().copy_from(values.as_ptr(), values.len()) };
        vm.write_barrier(self.0);
    }

    /// Makes every value `undefined`.
    #[inline]
    pub(crate) fn clear(self, vm: &mut Vm) {
        vm.note_write(self.0);
        // SAFETY: the list has that many values.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.fields().length.get()) }.fill(Value::UNDEFINED);
    }

    /// Replaces the value at `index`.
    #[inline]
    pub(crate) fn set(self, vm: &mut Vm, index: usize, value: Value) {
        vm.note_write(self.0);
        vm.store_in(self.0, &self.slots()[index], value);
    }
}

impl Vm {
    /// A list of `values`.
    pub fn new_list(&mut self, values: &[Value]) -> List {
        self.list_with_room(values, values.len())
    }

    /// A list of `values`, followed by holes up to `length`.
    pub fn list_with_room(&mut self, values: &[Value], length: usize) -> List {
        assert!(values.len() <= length);
        let list = List(self.allocate(size_of::<ListCell>() + length * size_of::<Value>(), CellKind::List, 0));
        list.fields().length.set(length);
        // SAFETY: the new cell has room for `length` values.
        unsafe { list.start().copy_from_nonoverlapping(values.as_ptr(), values.len()) };
        list
    }
}

/// A growable sequence of values for use in a local variable. Unlike a `Vec`, it keeps them alive.
#[derive(Default)]
pub struct ValueList {
    inline: [Value; INLINE_VALUES],
    spilled: Option<List>,
    length: usize,
}

impl ValueList {
    /// An empty list.
    #[inline]
    pub fn new() -> Self {
        Self { inline: [Value::UNDEFINED; INLINE_VALUES], spilled: None, length: 0 }
    }

    /// A copy of `values`.
    pub fn from_slice(vm: &mut Vm, values: &[Value]) -> Self {
        let mut list = Self::new();
        list.extend(vm, values);
        list
    }

    /// Makes room for `additional` more values.
    #[inline]
    pub fn reserve(&mut self, vm: &mut Vm, additional: usize) {
        if self.length + additional > self.spilled.map_or(INLINE_VALUES, |list| list.values().len()) {
            self.spilled = Some(vm.list_with_room(self, (self.length + additional).max(self.length * 2)));
        }
    }

    /// Appends `value`.
    #[inline]
    pub fn push(&mut self, vm: &mut Vm, value: impl Into<Value>) {
        self.reserve(vm, 1);
        self.length += 1;
        self.set(vm, self.length - 1, value.into());
    }

    /// Appends `values`.
    pub fn extend(&mut self, vm: &mut Vm, values: &[Value]) {
        self.reserve(vm, values.len());
        self.length += values.len();
        let start = self.length - values.len();
        self.values_mut()[start..].copy_from_slice(values);
        if let Some(list) = self.spilled {
            vm.write_barrier_at(list.0, &list.slots()[start..self.length]);
        }
    }

    /// Replaces the value at `index`.
    #[inline]
    pub fn set(&mut self, vm: &mut Vm, index: usize, value: Value) {
        match self.spilled {
            Some(list) => list.set(vm, index, value),
            None => self.inline[index] = value,
        }
    }

    /// Removes the last value.
    #[inline]
    pub fn pop(&mut self) -> Option<Value> {
        let last = *self.last()?;
        self.length -= 1;
        Some(last)
    }

    /// Shortens the list to at most `length` values.
    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    /// A store into these needs the barrier.
    fn values_mut(&mut self) -> &mut [Value] {
        match self.spilled {
            // SAFETY: this list is the cell's only user, and the cell holds at least `length` values.
            Some(list) => unsafe { std::slice::from_raw_parts_mut(list.start(), self.length) },
            None => &mut self.inline[..self.length],
        }
    }
}

impl Deref for ValueList {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.spilled.map_or(&self.inline[..], List::unbounded_values)[..self.length]
    }
}

/// A growable sequence of property keys that keeps them alive.
#[derive(Default)]
pub struct KeyList(ValueList);

impl KeyList {
    /// Appends `key`.
    #[inline]
    pub fn push(&mut self, vm: &mut Vm, key: PropertyKey) {
        self.0.push(vm, key.0);
    }

    /// Shortens the list to at most `length` keys.
    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    /// The keys. Like a handle, the slice keeps them alive while it is in a local variable.
    #[inline]
    pub fn as_slice(&self) -> &[PropertyKey] {
        // SAFETY: a key has the layout of a value, and only keys were pushed.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len()) }
    }

    /// The keys, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = PropertyKey> + ExactSizeIterator {
        self.0.iter().map(|&value| PropertyKey(value))
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
