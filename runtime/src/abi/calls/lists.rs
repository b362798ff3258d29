//! What inline code for arrays, maps and sets leaves to the runtime.

use crate::abi::{Effects, Memory, Operand, Parameter, Types, runtime_call};
use crate::collection::Entries;
use crate::gc::DataCell;
use crate::{Array, JsResult, Key, KeyedCollection, Object, Table, Value, Vm, interpreter};

type Map = KeyedCollection<true>;
type Set = KeyedCollection<false>;

/// The table of an object that native code has shown to be a map or a set.
#[derive(Clone, Copy)]
struct KnownTable(*const Table);

impl KnownTable {
    #[inline(always)]
    fn get(self, _vm: &Vm) -> &Table {
        // SAFETY: a pointer into the collection keeps it, and nothing changes it while the `Vm` is borrowed.
        unsafe { &*self.0 }
    }
}

// SAFETY: it is passed as a value.
unsafe impl Parameter for KnownTable {
    type Machine = Value;
    const OPERAND: Operand = Operand::Value(Types::UNCALLABLE);

    #[inline(always)]
    unsafe fn from_machine(collection: Value) -> Self {
        const { assert!(DataCell::<Map>::DATA_OFFSET == DataCell::<Set>::DATA_OFFSET) };
        Self((collection.bits() as usize + DataCell::<Map>::DATA_OFFSET) as *const Table)
    }
}

fn index_or_none(index: Option<usize>) -> i32 {
    index.map_or(-1, |index| index as i32)
}

#[runtime_call(Effects::ALLOCATES, gives = Types::UNCALLABLE)]
fn new_map(vm: &mut Vm) -> Object {
    *Map::create(vm)
}

#[runtime_call(Effects::ALLOCATES, gives = Types::UNCALLABLE)]
fn new_set(vm: &mut Vm) -> Object {
    *Set::create(vm)
}

/// The index of the entry for `key`, or -1. With the table's version as an operand, equal calls give equal answers.
#[runtime_call(Effects::COMPUTES)]
fn find_entry(vm: &mut Vm, table: KnownTable, _version: u32, key: Value) -> i32 {
    let key = Key::new(vm, key);
    index_or_none(table.get(vm).find(key))
}

/// The index of the next entry, or -1, for an iterator that has passed that many of the entries `seen`.
#[runtime_call(Effects::READS)]
fn seek_entry(vm: &mut Vm, table: KnownTable, seen: Value, passed: u32) -> i32 {
    index_or_none(table.get(vm).seek(Entries::from_value(seen), passed as usize))
}

#[inline(always)]
fn put_entry<const IS_MAP: bool>(vm: &mut Vm, collection: Object, index: i32, key: Value, value: Value) -> bool {
    let collection = collection.as_data_object().expect("the compiler passes a collection");
    let key = Key::new(vm, key);
    KeyedCollection::<IS_MAP>::try_put(vm, collection, usize::try_from(index).ok(), key, value).is_some()
}

/// Sets the entry that [`FIND_ENTRY`] gave, or adds one. False, with nothing changed, if the heap has no room.
#[runtime_call(Effects::ACTS.writing(Memory::COLLECTIONS))]
fn put_map_entry(vm: &mut Vm, map: Object, index: i32, key: Value, value: Value) -> bool {
    put_entry::<true>(vm, map, index, key, value)
}

/// Likewise, for a key that a set lacks.
#[runtime_call(Effects::ACTS.writing(Memory::COLLECTIONS))]
fn add_set_entry(vm: &mut Vm, set: Object, key: Value) -> bool {
    put_entry::<false>(vm, set, -1, key, key)
}

/// Sets the length of an array with fast elements. False, with nothing changed, if that needs more care.
#[runtime_call(Effects::ACTS.writing(Memory::ARRAYS))]
fn resize_array(vm: &mut Vm, array: Array, length: u32) -> bool {
    array.try_resize(vm, length).is_some()
}

#[runtime_call(Effects::ANYTHING)]
fn append_spread(vm: &mut Vm, array: Array, iterable: Value) -> JsResult<()> {
    array.append_iterable(vm, iterable)
}

#[runtime_call(Effects::ALLOCATES, gives = Types::INTERNAL.union(Types::HOLE))]
fn copy_arguments(vm: &mut Vm, arguments: &[Value]) -> Option<Value> {
    Some(vm.new_argument_buffer(arguments))
}

/// A new buffer with `count` of an array's `elements`, after the first `skip`.
#[runtime_call(Effects::ALLOCATES, gives = Types::INTERNAL.union(Types::HOLE))]
fn copy_elements(vm: &mut Vm, skip: u32, count: u32, elements: &[Value]) -> Option<Value> {
    Some(vm.new_argument_buffer(&elements[skip as usize..][..count as usize]))
}

/// Calls with `leading` and then the `elements` of an array, whose holes stand for `undefined`.
#[runtime_call(Effects::ANYTHING)]
fn call_with_elements(
    vm: &mut Vm,
    callee: Value,
    this: Value,
    elements: &[Value],
    leading: &[Value],
) -> JsResult<Value> {
    let function = callee.as_function().ok_or_else(|| interpreter::not_callable(vm, callee, "function"))?;
    function.call_with_copy(vm, this, leading, elements)
}

/// Calls with `leading` and then some of the caller's own `arguments`, which nothing can change.
#[runtime_call(Effects::ANYTHING)]
fn call_with_arguments(
    vm: &mut Vm,
    callee: Value,
    this: Value,
    arguments: &[Value],
    leading: &[Value],
) -> JsResult<Value> {
    match callee.as_function() {
        Some(function) if leading.is_empty() => function.call(vm, this, arguments),
        _ => call_with_elements(vm, callee, this, arguments, leading),
    }
}
