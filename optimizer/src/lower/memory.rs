//! Inline allocation and the write barrier.

use fanjet_graph::{
    BranchHint, Builder, Condition, Conversion, Field, Graph, IntOp, Label, NodeId, Op, Rep, Storage, Traits,
};
use fanjet_runtime::{CellKind, ShapeId, layout};

use crate::compilation::Compilation;
use crate::natives::Native;
use crate::values::JsGraph;
use crate::{fields, natives, types};

/// How far back to look for the allocation of a barrier's owner.
const LOOKBEHIND: usize = 32;

const HEADER: Field = Field { name: "header", storage: Storage::Word, ..fields::SHAPE };

/// Bumps the cursor of the size class. Free memory is zero, so zeros are not stored.
pub fn allocate(cx: &Compilation, b: &mut Builder, node: NodeId) -> NodeId {
    let Some(id) = b.graph.op(node).allocates() else { return node };
    let layout = b.graph.layout(id).clone();
    let vm = b.parameter(0);
    let size = b.word(layout.size.into());
    let slowly = |b: &mut Builder| natives::ALLOCATE.call(cx, b, &[size]);
    let address = match fields::allocator(layout.size) {
        None => slowly(b),
        Some(allocator) => {
            let cursor = b.load(allocator.cursor, vm);
            let limit = b.load(allocator.limit, vm);
            let has_room = b.compare(Condition::Below, cursor, limit);
            let next = b.int_with(IntOp::Add, cursor, allocator.step);
            let quickly = |b: &mut Builder| {
                b.store(allocator.cursor, vm, next);
                cursor
            };
            b.choose(has_room, BranchHint::Likely, quickly, slowly)
        }
    };
    let mut header = 0;
    let mut stores: Vec<(Field, NodeId)> = Vec::new();
    for (&field, &value) in layout.fields.iter().zip(b.graph.inputs(node)) {
        match b.graph.constant(value) {
            Some(bits) if field.offset < 8 => {
                header |= (bits & u64::MAX >> (64 - 8 * field.storage.size())) << (8 * field.offset)
            }
            Some(0) => {}
            _ => stores.push((field, value)),
        }
    }
    let header = b.word(header);
    b.store(HEADER, address, header);
    for &(field, value) in &stores {
        b.store(field, address, value);
    }
    let object = b.convert(Conversion::Reinterpret, b.graph.rep(node), address);
    for &(field, buffer) in &stores {
        if field == fields::ARRAY_ELEMENTS || field == fields::STORAGE {
            adopt_buffer(cx, b, buffer);
        }
    }
    object
}

/// Elements or storage can be older than their object. Stores into them tell only the object, so if that died young,
/// they would be left with pointers to freed cells, for a stale word on the stack to bring back.
fn adopt_buffer(cx: &Compilation, b: &mut Builder, buffer: NodeId) {
    let exists = b.is_not(buffer, 0);
    b.when(exists, BranchHint::Likely, |b| {
        let state = b.load(fields::GC_STATE, buffer);
        let is_old = b.is(state, layout::NEEDS_BARRIER.into());
        b.when(is_old, BranchHint::Unlikely, |b| _ = natives::REMEMBER.call(cx, b, &[buffer]));
    });
}

/// A buffer whose size is known only at run time. A small one picks its own size class.
pub fn elements(cx: &Compilation, b: &mut Builder, capacity: NodeId) -> NodeId {
    let vm = b.parameter(0);
    let mut done = Label::default();
    let mut slow = Label::default();
    let capacity = b.convert(Conversion::ZeroExtend, Rep::Word, capacity);
    let values = b.int_with(IntOp::Mul, capacity, 8);
    let size = b.int_with(IntOp::Add, values, layout::ELEMENTS_VALUES as i64);
    if let Some(smallest) = fields::allocator(layout::ELEMENTS_VALUES as u32 + 8) {
        let is_small = b.compare_with(Condition::Below, capacity, layout::MAX_INDEXED_CAPACITY as u64 + 1);
        b.goto_unless(is_small, BranchHint::Likely, &mut slow, &[]);
        let first_word = b.int_with(IntOp::Sub, capacity, 1);
        let cursor = b.load_element(smallest.cursor, vm, first_word);
        let limit = b.load_element(smallest.limit, vm, first_word);
        let has_room = b.compare(Condition::Below, cursor, limit);
        let next = b.int(IntOp::Add, cursor, size);
        b.goto_unless(has_room, BranchHint::Likely, &mut slow, &[]);
        b.store_element(smallest.cursor, vm, first_word, next);
        b.goto(&mut done, &[cursor]);
    }
    b.goto(&mut slow, &[]);
    b.bind(slow);
    let address = natives::ALLOCATE.call(cx, b, &[size]);
    b.goto(&mut done, &[address]);
    let address = b.bind_value(done);
    let header = b.word(layout::header_word(ShapeId(0), CellKind::Elements, 0));
    b.store(HEADER, address, header);
    b.convert(Conversion::Reinterpret, Rep::Tagged, address)
}

/// A buffer of `capacity` with the first `length` of `old`, or the hole if it does not fit. A small one is filled in
/// line, except in code that is to be replaced, where the time to compile counts for more.
pub fn larger_elements(cx: &Compilation, b: &mut Builder, old: NodeId, length: NodeId, capacity: NodeId) -> NodeId {
    let by_runtime = |b: &mut Builder| natives::GROW_ELEMENTS.call(cx, b, &[old, length, capacity]);
    if cx.options.spends_fuel && b.graph.constant(capacity).is_none() {
        return by_runtime(b);
    }
    // A buffer that is this small has never been shifted, so it starts with its header.
    let is_small = b.compare_with(Condition::Below, capacity, layout::MAX_INDEXED_CAPACITY as u64 + 1);
    let in_line = |b: &mut Builder| {
        let new = elements(cx, b, capacity);
        let has_old = b.is_not(old, 0);
        b.when(has_old, BranchHint::None, |b| {
            copy_elements(b, old, new, length);
            let abandoned = b.int32(layout::ABANDONED.into());
            b.store(fields::FLAGS, old, abandoned);
        });
        new
    };
    b.choose(is_small, BranchHint::Likely, in_line, by_runtime)
}

pub fn first_element(b: &mut Builder, buffer: NodeId) -> NodeId {
    let address = b.convert(Conversion::Reinterpret, Rep::Word, buffer);
    b.int_with(IntOp::Add, address, layout::ELEMENTS_VALUES as i64)
}

fn copy_elements(b: &mut Builder, from: NodeId, to: NodeId, count: NodeId) {
    let mut done = Label::default();
    let zero = b.int32(0);
    let header = b.begin_loop(&[zero]);
    let index = header.phis[0];
    let has_more = b.compare(Condition::Less, index, count);
    b.goto_unless(has_more, BranchHint::None, &mut done, &[]);
    let value = b.load_element(fields::ELEMENT, from, index);
    b.store_element(fields::ELEMENT, to, index, value);
    let next = b.int_with(IntOp::Add, index, 1);
    b.end_loop(header, &[next]);
    b.bind(done);
}

/// Whether the stored value cannot be a cell, or its owner is still young.
pub fn is_needless_barrier(graph: &Graph, barrier: NodeId) -> bool {
    let &[owner, value, _] = graph.inputs(barrier) else { return false };
    if gives_buffer(graph, barrier) {
        return false;
    }
    let earlier = std::iter::successors(graph.previous(barrier), |&node| graph.previous(node));
    let last_collection = earlier.take(LOOKBEHIND).find(|&node| graph.op(node).is(Traits::COLLECTS));
    !graph.can_be(value, types::CELL) || (last_collection == Some(owner) && graph.op(owner).allocates().is_some())
}

/// Whether `barrier` follows the store of a new buffer in its owner. Escape analysis may have made the owner later still.
fn gives_buffer(graph: &Graph, barrier: NodeId) -> bool {
    matches!(*graph.inputs(barrier), [owner, value, part] if value == part && value != owner)
}

pub fn barrier(cx: &Compilation, b: &mut Builder, node: NodeId) -> NodeId {
    let owner = b.graph.input(node, 0);
    let value = b.graph.input(node, 1);
    if gives_buffer(b.graph, node) {
        adopt_buffer(cx, b, value);
    }
    match stored_slot(b.graph, node) {
        Some(slot) => remember_slot_if_old(cx, b, owner, value, slot),
        None => when_old_gets_cell(b, owner, value, |b| _ = natives::REMEMBER.call(cx, b, &[owner])),
    }
    Graph::NOTHING
}

/// Where a value was stored, in a cell that may be large.
pub struct Slot {
    pub part: NodeId,
    pub field: Field,
    pub index: Option<NodeId>,
}

/// The slot of the store just before `barrier`, if that is the barrier's own. Without it, the whole owner is remembered.
fn stored_slot(graph: &Graph, barrier: NodeId) -> Option<Slot> {
    let &[owner, value, part] = graph.inputs(barrier) else { return None };
    let store = graph.previous(barrier)?;
    let (field, index) = match (*graph.op(store), graph.inputs(store)) {
        (Op::StoreElement(field), &[base, index, stored]) if base == part && stored == value => (field, Some(index)),
        (Op::Store(field), &[base, stored]) if base == part && stored == value && part != owner => (field, None),
        _ => return None,
    };
    // The store of a buffer changes what else the owner holds.
    if field.storage != Storage::Tagged || value == part { None } else { Some(Slot { part, field, index }) }
}

pub fn remember_slot_if_old(cx: &Compilation, b: &mut Builder, owner: NodeId, value: NodeId, slot: Slot) {
    when_old_gets_cell(b, owner, value, |b| {
        let first = slot.field.offset as i32 / 8;
        let word = match slot.index {
            None => b.int32(first),
            Some(index) => b.int_with(IntOp::Add, index, first.into()),
        };
        let word =
            if b.graph.rep(word) == Rep::Word { b.convert(Conversion::Truncate, Rep::Int32, word) } else { word };
        let part = b.convert(Conversion::Reinterpret, Rep::Word, slot.part);
        natives::REMEMBER_SLOT.call(cx, b, &[owner, part, word]);
    });
}

fn when_old_gets_cell(b: &mut Builder, owner: NodeId, value: NodeId, remember: impl FnOnce(&mut Builder)) {
    let state = b.load(fields::GC_STATE, owner);
    let is_old = b.is(state, layout::NEEDS_BARRIER.into());
    let is_cell = if b.graph.rep(value) == Rep::Tagged { b.has_type(value, types::CELL) } else { b.boolean(true) };
    let must_remember = b.int(IntOp::And, is_old, is_cell);
    b.when(must_remember, BranchHint::Unlikely, remember);
}
