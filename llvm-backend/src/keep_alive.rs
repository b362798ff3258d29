//! Finds the pointers that must stay visible to a conservative collector across each call.
//!
//! For an indexed access LLVM may keep only a pointer outside the object, and a borrowed pointer does not keep its
//! owner alive at all. A constant offset stays inside the object, so plain field accesses need nothing.

use std::collections::BTreeMap;

use fanjet_graph::{BlockId, FieldFlags, Graph, NodeId, Op, Schedule, Traits};
use rustc_hash::FxHashMap;

type Position = (BlockId, usize);

/// The values to use again after each call that can collect.
pub(crate) fn after_calls(graph: &Graph, schedule: &Schedule) -> FxHashMap<NodeId, Vec<NodeId>> {
    let cfg = &schedule.cfg;
    let placed = || {
        cfg.ids().flat_map(|block| {
            schedule.nodes(block).iter().enumerate().map(move |(index, &node)| (node, (block, index)))
        })
    };
    let mut defined: Vec<Option<Position>> = vec![None; graph.id_count()];
    placed().for_each(|(node, position)| defined[node.index()] = Some(position));

    let mut last_use: BTreeMap<NodeId, Position> = BTreeMap::new();
    for (node, position) in
        placed().filter(|&(node, _)| matches!(graph.op(node), Op::LoadElement(_) | Op::StoreElement(_)))
    {
        let base = graph.input(node, 0);
        let is_borrowed = matches!(graph.op(base), Op::Load(field) if field.flags.contains(FieldFlags::BORROWED));
        for pointer in std::iter::once(base).chain(is_borrowed.then(|| graph.input(base, 0))) {
            let Some((home, _)) = defined[pointer.index()] else { continue };
            // A use in a loop that the pointer comes from outside of is a use until that loop's end.
            let around =
                cfg.loops().iter().filter(|body| body.header > home && body.blocks.binary_search(&position.0).is_ok());
            let ends = around.filter_map(|body| body.blocks.last()).map(|&block| (block, usize::MAX));
            let last = last_use.entry(pointer).or_insert(position);
            *last = ends.fold(position.max(*last), Position::max);
        }
    }

    let live_across = |call: Position| {
        let comes_first = |home: Position| home < call && cfg.dominates(home.0, call.0);
        let live = last_use
            .iter()
            .filter(|&(pointer, &last)| call < last && defined[pointer.index()].is_some_and(comes_first));
        live.map(|(&pointer, _)| pointer).collect()
    };
    placed()
        .filter(|&(node, _)| graph.op(node).is(Traits::COLLECTS))
        .map(|(node, position)| (node, live_across(position)))
        .collect()
}
