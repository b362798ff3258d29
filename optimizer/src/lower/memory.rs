//! Inline allocation and the write barrier.

use fanjet_graph::{BranchHint, Builder, Condition, Conversion, Field, Graph, IntOp, NodeId, Rep, Storage, Traits};
use fanjet_runtime::layout;

use crate::compilation::Compilation;
use crate::values::JsGraph;
use crate::{fields, natives, types};

/// How far back to look for the allocation of a barrier's owner.
const LOOKBEHIND: usize = 32;

/// Bumps the cursor of the size class. Free memory is zero, so zeros are not stored.
pub fn allocate(cx: &Compilation, b: &mut Builder, node: NodeId) -> NodeId {
    let Some(id) = b.graph.op(node).allocates() else { return node };
    let layout = b.graph.layout(id).clone();
    let (vm, size) = (b.parameter(0), b.word(layout.size.into()));
    let slowly = |b: &mut Builder| natives::ALLOCATE.call(cx, b, &[size]);
    let address = match fields::allocator(layout.size) {
        None => slowly(b),
        Some(allocator) => {
            let (cursor, limit) = (b.load(allocator.cursor, vm), b.load(allocator.limit, vm));
            let (has_room, next) =
                (b.compare(Condition::Below, cursor, limit), b.int_with(IntOp::Add, cursor, allocator.step));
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
    b.store(Field { name: "header", storage: Storage::Word, ..fields::SHAPE }, address, header);
    stores.into_iter().for_each(|(field, value)| b.store(field, address, value));
    b.convert(Conversion::Reinterpret, b.graph.rep(node), address)
}

/// Whether the stored value cannot be a cell, or its owner is still young.
pub fn is_needless_barrier(graph: &Graph, barrier: NodeId) -> bool {
    let &[owner, value] = graph.inputs(barrier) else { return false };
    let earlier = std::iter::successors(graph.previous(barrier), |&node| graph.previous(node));
    let last_collection = earlier.take(LOOKBEHIND).find(|&node| graph.op(node).is(Traits::COLLECTS));
    !graph.can_be(value, types::CELL) || (last_collection == Some(owner) && graph.op(owner).allocates().is_some())
}

pub fn barrier(cx: &Compilation, b: &mut Builder, node: NodeId) -> NodeId {
    let (owner, value) = (b.graph.input(node, 0), b.graph.input(node, 1));
    let state = b.load(fields::GC_STATE, owner);
    let is_old = b.is(state, layout::NEEDS_BARRIER.into());
    let is_cell = if b.graph.rep(value) == Rep::Tagged { b.has_type(value, types::CELL) } else { b.boolean(true) };
    let must_remember = b.int(IntOp::And, is_old, is_cell);
    b.when(must_remember, BranchHint::Unlikely, |b| _ = natives::REMEMBER.call(cx, b, &[owner]));
    Graph::NOTHING
}
