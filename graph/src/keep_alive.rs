//! The values that a conservative collector must still find during a call, though no instruction needs them any more.
//!
//! A back end uses each of them again after the call, which keeps it in a register or in the frame.
//!
//! ```text
//! data = Load[data] array; call f; LoadElement data, i
//! ```
//!
//! `data` points outside the heap, so with `array` dead, `f` could free the bytes. The verifier lets no borrowed
//! pointer be merged or stored, so each use names its load, and so its owner. The owner is kept during each call on a
//! path from its definition to such a use, which is plain liveness, walked backwards.

use rustc_hash::FxHashMap;

use crate::{BlockId, FieldFlags, Graph, NodeId, Op, Schedule, Traits};

/// Why a value must outlive its last use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kept {
    /// A pointer that was borrowed from it is still to be used.
    Owner,
    /// It is still to be indexed. A back end that rewrites addresses may otherwise keep only a pointer outside it.
    IndexedBase,
}

/// What to keep alive during each node that can collect.
#[derive(Clone, Debug, Default)]
pub struct KeepAlive(FxHashMap<NodeId, Vec<(NodeId, Kept)>>);

/// A value is needed before the node with this index in this block.
type Need = (BlockId, usize);

type Needs = FxHashMap<(NodeId, Kept), Vec<Need>>;

impl KeepAlive {
    /// Finds them for a graph that passes the verifier, by whose rules a borrowed pointer's owner is its load's object.
    pub fn new(graph: &Graph, schedule: &Schedule) -> Self {
        Self::of(graph, schedule, needs(graph, schedule, true))
    }

    /// Finds only the [owners](Kept::Owner), for a back end that rewrites no address.
    pub fn of_owners(graph: &Graph, schedule: &Schedule) -> Self {
        Self::of(graph, schedule, needs(graph, schedule, false))
    }

    fn of(graph: &Graph, schedule: &Schedule, needs: Needs) -> Self {
        let mut keep_alive = Self::default();
        if needs.is_empty() {
            return keep_alive;
        }
        let places = Places::new(graph, schedule);
        let mut needs: Vec<_> = needs.into_iter().collect();
        needs.sort_unstable();
        for ((value, why), uses) in needs {
            for call in places.calls_during(value, uses) {
                keep_alive.0.entry(call).or_default().push((value, why));
            }
        }
        keep_alive
    }

    /// The values to use again after `call`.
    pub fn after(&self, call: NodeId) -> &[(NodeId, Kept)] {
        self.0.get(&call).map_or(&[], Vec::as_slice)
    }
}

impl Graph {
    /// The object that `pointer` was borrowed from, if it was.
    pub fn lender(&self, pointer: NodeId) -> Option<NodeId> {
        match self.op(pointer) {
            Op::Load(field) if field.flags.contains(FieldFlags::BORROWED) => Some(self.input(pointer, 0)),
            _ => None,
        }
    }
}

fn needs(graph: &Graph, schedule: &Schedule, with_bases: bool) -> Needs {
    let mut needs = Needs::default();
    for block in schedule.cfg.ids() {
        for (index, &node) in schedule.nodes(block).iter().enumerate() {
            if !graph.has(node, Traits::FIXED) {
                continue;
            }
            for &operand in graph.operands(node) {
                for owner in std::iter::successors(graph.lender(operand), |&owner| graph.lender(owner)) {
                    // A call that is given the pointer uses it until it returns.
                    needs.entry((owner, Kept::Owner)).or_default().push((block, index + 1));
                }
            }
            let is_indexed = matches!(graph.op(node), Op::LoadElement(_) | Op::StoreElement(_));
            if with_bases && is_indexed && graph.lender(graph.input(node, 0)).is_none() {
                needs.entry((graph.input(node, 0), Kept::IndexedBase)).or_default().push((block, index));
            }
        }
    }
    needs
}

/// Where the values and the calls stand.
struct Places<'a> {
    schedule: &'a Schedule,
    definitions: Vec<Option<(BlockId, usize)>>,
    /// For each block, the indices of the nodes that can collect.
    calls: Vec<Vec<usize>>,
}

impl<'a> Places<'a> {
    fn new(graph: &Graph, schedule: &'a Schedule) -> Self {
        let mut definitions = vec![None; graph.id_count()];
        let mut calls = vec![Vec::new(); schedule.cfg.ids().len()];
        for block in schedule.cfg.ids() {
            for (index, &node) in schedule.nodes(block).iter().enumerate() {
                definitions[node.index()] = Some((block, index));
                if graph.has(node, Traits::COLLECTS) {
                    calls[block.index()].push(index);
                }
            }
        }
        Self { schedule, definitions, calls }
    }

    /// The calls on any path from the definition of `value` to one of `pending`.
    fn calls_during(&self, value: NodeId, mut pending: Vec<Need>) -> Vec<NodeId> {
        // A constant has no definition, and the client keeps it alive.
        let Some((home, defined_at)) = self.definitions[value.index()] else { return Vec::new() };
        let mut live_until: FxHashMap<BlockId, usize> = FxHashMap::default();
        while let Some((block, index)) = pending.pop() {
            if block != home && !live_until.contains_key(&block) {
                let predecessors = &self.schedule.cfg[block].predecessors;
                pending.extend(predecessors.iter().map(|&predecessor| (predecessor, usize::MAX)));
            }
            let end = live_until.entry(block).or_default();
            *end = index.max(*end);
        }
        let mut calls = Vec::new();
        for (block, end) in live_until {
            let start = if block == home { defined_at + 1 } else { 0 };
            let own = &self.calls[block.index()];
            let during = own[own.partition_point(|&index| index < start)..].iter().take_while(|&&index| index < end);
            calls.extend(during.map(|&index| self.schedule.nodes(block)[index]));
        }
        calls
    }
}
