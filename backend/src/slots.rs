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
//! it runs between the value's latest definition and any of them. Values whose spans in the order of the blocks do not
//! meet share a slot.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fanjet_graph::{BlockId, Graph, NodeId, Schedule, Traits};

/// One store to the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotStore {
    /// It follows the node with this position among all those of the schedule, block after block.
    pub after: u32,
    /// What is stored.
    pub value: NodeId,
    /// Where, in units of 8 bytes.
    pub slot: u32,
}

/// The slots of one function.
#[derive(Clone, Debug, Default)]
pub struct Slots {
    /// In the order of their positions. Each value has one.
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
    from: u32,
    until: u32,
}

impl Slots {
    /// Plans the stores for all the exits of `graph`.
    pub fn new(graph: &Graph, schedule: &Schedule) -> Self {
        let mut starts = vec![0];
        for block in schedule.cfg.ids() {
            starts.push(starts[block.index()] + schedule.nodes(block).len() as u32);
        }
        let mut spans = spans(graph, schedule, &starts);
        spans.sort_unstable_by_key(|span| (span.from, span.value));
        let loops: Vec<(u32, u32)> = (schedule.cfg.loops().iter())
            .map(|body| (starts[body.header.index()], starts[body.blocks[body.blocks.len() - 1].index() + 1] - 1))
            .collect();
        extend_over_loops(&mut spans, &loops);

        let mut slots = Self::default();
        let mut free = Vec::new();
        let mut taken = BinaryHeap::new();
        for Span { value, from, until } in spans {
            while let Some(&Reverse((end, slot))) = taken.peek()
                && end <= from
            {
                taken.pop();
                free.push(slot);
            }
            let slot = free.pop().unwrap_or(slots.count);
            slots.count = slots.count.max(slot + 1);
            taken.push(Reverse((until, slot)));
            slots.stores.push(SlotStore { after: from, value, slot });
        }
        slots
    }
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
            let from = if block == home { position } else { starts[block.index()] };
            spans.push(Span { value: node, from, until: own.until });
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
