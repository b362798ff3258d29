//! Keeps the values that exits need in the native frame, for a back end that cannot say where its values are.
//!
//! To store them at each exit would be most of the code, and would keep them in registers until there. So each is
//! stored once, ahead of all its exits, and an exit is only a jump:
//!
//! ```text
//! x = a + b; guard c, state(x); guard d, state(x)    =>    x = a + b; slot[0] = x; guard c; guard d
//! ```
//!
//! The store is in the last block that dominates those exits, but in no loop that the value is defined outside of. So
//! it runs between the value's latest definition and any of them. Values whose spans do not meet share a slot. A span
//! counts *positions*, which number the nodes so that only a back edge leads to a lower one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fanjet_graph::{BlockId, Cfg, Graph, NodeId, Schedule, Traits};

/// One store to the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotStore {
    /// The node that it follows: the value itself, or the head of a block.
    pub after: NodeId,
    /// What is stored.
    pub value: NodeId,
    /// Where, in units of 8 bytes.
    pub slot: u32,
}

/// The slots of one function.
#[derive(Clone, Debug, Default)]
pub struct Slots {
    /// In the order of the schedule. Each value has one.
    pub stores: Vec<SlotStore>,
    /// How many slots there are.
    pub count: u32,
}

/// Where exits need a state or a value.
#[derive(Clone, Copy, Default)]
struct Need {
    /// The position of the last, or 0 if there is none.
    until: u32,
    /// It dominates them all.
    block: BlockId,
}

/// A value that must be in its slot from one position to another.
struct Span {
    value: NodeId,
    /// Where it is stored: in this block, after the node with this index.
    place: (BlockId, usize),
    from: u32,
    until: u32,
}

impl Slots {
    /// Plans the stores for all the exits of `graph`.
    pub fn new(graph: &Graph, schedule: &Schedule) -> Self {
        let cfg = &schedule.cfg;
        let mut starts = vec![0; cfg.ids().len()];
        let mut next = 0;
        for block in short_ways_first(cfg) {
            starts[block.index()] = next;
            next += schedule.nodes(block).len() as u32;
        }
        let last_position = |block: &BlockId| starts[block.index()] + schedule.nodes(*block).len() as u32 - 1;
        let mut loops = Vec::new();
        for body in cfg.loops() {
            loops.push((starts[body.header.index()], body.blocks.iter().map(last_position).max().unwrap_or(0)));
        }
        loops.sort_unstable();
        let mut spans = spans(graph, schedule, &starts);
        spans.sort_unstable_by_key(|span| (span.from, span.value));
        extend_over_loops(&mut spans, &loops);

        let mut count = 0;
        let mut stores = Vec::with_capacity(spans.len());
        let mut free = Vec::new();
        let mut taken = BinaryHeap::new();
        for Span { value, place, from, until } in spans {
            while let Some(&Reverse((end, slot))) = taken.peek()
                && end <= from
            {
                taken.pop();
                free.push(slot);
            }
            let slot = free.pop().unwrap_or(count);
            count = count.max(slot + 1);
            taken.push(Reverse((until, slot)));
            stores.push((place, SlotStore { after: schedule.nodes(place.0)[place.1], value, slot }));
        }
        stores.sort_by_key(|&(place, _)| place);
        Self { stores: stores.into_iter().map(|(_, store)| store).collect(), count }
    }
}

/// The blocks, each after its predecessors but for back edges. Of a branch's sides, the one that dominates less comes
/// first. Otherwise a side that soon returns or exits could come last of all, and hold its slots all the way there.
fn short_ways_first(cfg: &Cfg) -> Vec<BlockId> {
    let mut sizes = vec![1; cfg.ids().len()];
    for block in cfg.ids().skip(1).rev() {
        sizes[cfg[block].dominator.index()] += sizes[block.index()];
    }
    let forward_edges = |block: BlockId| cfg[block].predecessors.iter().filter(|&&from| from < block).count();
    let mut awaited: Vec<usize> = cfg.ids().map(forward_edges).collect();
    let mut order = Vec::with_capacity(cfg.ids().len());
    let mut ready = vec![BlockId::default()];
    while let Some(block) = ready.pop() {
        order.push(block);
        let known = ready.len();
        for &next in cfg[block].successors.iter().filter(|&&next| next > block) {
            awaited[next.index()] -= 1;
            if awaited[next.index()] == 0 {
                ready.push(next);
            }
        }
        ready[known..].sort_by_key(|next| Reverse(sizes[next.index()]));
    }
    order
}

/// Walks backwards, so it has seen all users of a node when it comes to it. `starts` has each block's first position.
fn spans(graph: &Graph, schedule: &Schedule, starts: &[u32]) -> Vec<Span> {
    let cfg = &schedule.cfg;
    let mut needs = vec![Need::default(); graph.id_count()];
    let mut spans = Vec::new();
    for home in cfg.ids().rev() {
        for (index, &node) in schedule.nodes(home).iter().enumerate().rev() {
            let position = starts[home.index()] + index as u32;
            let own = needs[node.index()];
            let mut pass_on = |input: NodeId, need: Need| {
                let known = &mut needs[input.index()];
                known.block = if known.until == 0 { need.block } else { cfg.common_dominator(known.block, need.block) };
                known.until = known.until.max(need.until);
            };
            if graph.has(node, Traits::EXITS) {
                pass_on(graph.state(node), Need { until: position, block: home });
            }
            if own.until == 0 {
                continue;
            }
            if graph.has(node, Traits::STATE) {
                for &input in graph.inputs(node).iter().filter(|&&input| !graph.is_everywhere(input)) {
                    pass_on(input, own);
                }
                continue;
            }
            let mut block = own.block;
            while let Some(header) = cfg[block].loop_header
                && header > home
            {
                block = cfg[header].dominator;
            }
            let place = (block, if block == home { index } else { 0 });
            spans.push(Span { value: node, place, from: starts[block.index()] + place.1 as u32, until: own.until });
        }
    }
    spans
}

/// A span that begins before a loop and ends inside its positions can be needed again in the next turn, so it must last
/// to the loop's end. `loops` has the first and last position of each, in order.
fn extend_over_loops(spans: &mut [Span], loops: &[(u32, u32)]) {
    // For each loop, the latest earlier one that is still open at its start.
    let mut outer: Vec<Option<usize>> = Vec::with_capacity(loops.len());
    for (index, &(first, _)) in loops.iter().enumerate() {
        let mut around = std::iter::successors(index.checked_sub(1), |&earlier| outer[earlier]);
        let open = around.find(|&earlier| loops[earlier].1 >= first);
        outer.push(open);
    }
    for span in spans {
        loop {
            let latest = loops.partition_point(|&(first, _)| first <= span.until).checked_sub(1);
            let around = std::iter::successors(latest, |&index| outer[index]).map(|index| loops[index]);
            match around.take_while(|&(first, _)| first > span.from).map(|(_, last)| last).max() {
                Some(last) if last > span.until => span.until = last,
                _ => break,
            }
        }
    }
}
