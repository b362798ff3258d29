//! The slow paths of allocation and of the write barrier, and the objects that native code does not make itself.

use std::cell::Cell;

use fanjet_heap::CellPtr;
use fanjet_typefeedback::ShapeId;

use crate::abi::{Effects, Memory, Types, runtime_call};
use crate::{Array, Context, List, Object, Value, Vm};

/// The address of `size` zero bytes, whose header the caller writes.
#[runtime_call(Effects::ACTS)]
fn allocate(vm: &mut Vm, size: usize) -> usize {
    if vm.heap.collection_due().is_some() {
        return vm.on_clean_stack(|vm| vm.allocate_blank(size)).address();
    }
    vm.allocate_blank(size).address()
}

#[runtime_call(Effects::BOOKKEEPING)]
fn remember(vm: &mut Vm, owner: CellPtr) {
    vm.write_barrier(owner);
}

/// [`remember`] for a store into the word numbered `word` of `part`, which is `owner` or its storage or elements.
#[runtime_call(Effects::BOOKKEEPING)]
fn remember_slot(vm: &mut Vm, owner: CellPtr, part: usize, word: u32) {
    // SAFETY: native code has just stored a value there.
    let slot = unsafe { &*std::ptr::with_exposed_provenance::<Cell<Value>>(part).add(word as usize) };
    vm.write_barrier_at(owner, std::slice::from_ref(slot));
}

/// Precedes a store to the field at `address` of `owner`, which is unsaved, or of its storage or elements. With an
/// address that is in none of them, it precedes any stores there.
#[runtime_call(Effects::BOOKKEEPING)]
fn will_store(vm: &mut Vm, owner: usize, address: usize) {
    // SAFETY: native code has just read that cell's marks.
    vm.save_for_store(unsafe { CellPtr::from_address(owner) }, address);
}

/// Likewise for the element at the byte `offset` of a view with unsaved bytes. With an offset past the end, it precedes
/// any stores into the view.
#[runtime_call(Effects::BOOKKEEPING)]
fn will_write(vm: &mut Vm, view: usize, offset: usize) {
    // SAFETY: as above.
    let view = Object(unsafe { CellPtr::from_address(view) });
    let bytes = Value::from(view).view_bytes().expect("only a view's bytes are written by native code");
    let widest = size_of::<u64>();
    let range = if offset < bytes.len() { offset..offset + widest } else { 0..bytes.len() };
    vm.will_write(view, bytes, range);
}

#[runtime_call(Effects::ACTS.writing(Memory::STORAGES))]
fn grow_storage(vm: &mut Vm, object: Object, capacity: usize) {
    object.grow_storage(vm, capacity);
}

/// A larger copy of the first `length` of `old`, which must not be used again. Nothing if it does not fit.
#[runtime_call(Effects::ACTS)]
fn grow_elements(vm: &mut Vm, old: Value, length: u32, capacity: u32) -> Option<Value> {
    vm.larger_elements(old.as_cell(), length as usize, capacity).map(Value::from_cell)
}

#[runtime_call(Effects::ALLOCATES, gives = Types::UNCALLABLE)]
fn new_object(vm: &mut Vm, shape: ShapeId, values: &[Value]) -> Object {
    vm.new_object_with_shape(shape, values)
}

/// The `this` for `new_target`, unless making it could run a script or break an assumption.
#[runtime_call(Effects::ALLOCATES, gives = Types::UNCALLABLE.union(Types::HOLE))]
fn new_instance(vm: &mut Vm, new_target: Value) -> Option<Object> {
    let prototype = new_target.as_function()?.prototype_in_place()?.as_object()?;
    let shape = vm.settled_instance_shape(prototype)?;
    Some(vm.new_object_with_shape(shape, &[]))
}

#[runtime_call(Effects::ALLOCATES)]
fn new_array(vm: &mut Vm, values: &[Value]) -> Array {
    vm.new_array_from(values)
}

#[runtime_call(Effects::ALLOCATES)]
fn copy_list(vm: &mut Vm, list: List) -> Array {
    vm.new_array_from(list.values())
}

#[runtime_call(Effects::ALLOCATES)]
fn new_context(vm: &mut Vm, parent: Value, length: usize) -> Context {
    vm.new_context(parent, length)
}
