//! Lets quickly compiled code count its own work, so that the engine learns when it deserves the better back end.

use fanjet_graph::{BlockId, BranchHint, Builder, Cfg, Condition, Graph, IntOp, NodeId, Op, Origin, Traits};

use crate::compilation::Compilation;
use crate::fields;
use crate::request::{EntryPoint, Request};
use crate::speculation::{Evidence, Guess};

/// What a call and an allocation weigh, in nodes. They become many, and they are what a better tier removes.
const CALL_WEIGHT: f32 = 16.0;
const ALLOCATION_WEIGHT: f32 = 8.0;
/// The chance of a way that a hint calls unlikely.
const UNLIKELY: f32 = 1.0 / 64.0;
/// A loop that the code was not entered at gives up only this far past the fuel's end, after tens of milliseconds,
/// because the interpreter must then ask for new code there.
const MAX_DEBT: i32 = 200_000_000;

/// Charges each turn of a loop at its poll. Gives the weight of the code outside loops.
pub fn charge_loops(cx: &Compilation, b: &mut Builder, request: &Request) -> i64 {
    let cfg = Cfg::new(b.graph);
    let chances = chances(b.graph, &cfg);
    let mut outside = 0.0;
    let mut inside = vec![0.0; cfg.ids().len()];
    let mut polls = Vec::new();
    for block in cfg.ids() {
        let nodes = cfg.fixed_nodes(b.graph, block);
        let weight = chances[block.index()] * nodes.iter().map(|&node| weight(b.graph.op(node))).sum::<f32>();
        match cfg[block].loop_header {
            Some(header) => {
                inside[header.index()] += weight;
                polls.extend(nodes.iter().filter(|&&node| cx.is_poll(b.graph, node)).map(|&poll| (poll, header)));
            }
            None => outside += weight,
        }
    }
    for (poll, header) in polls {
        b.before(poll, |b| {
            let is_entry =
                matches!(request.entry, EntryPoint::Middle(position) if b.origin == Origin { inlining: 0, position });
            let goes_on = charge(cx, b, request, inside[header.index()] as i64, if is_entry { 0 } else { -MAX_DEBT });
            let speculation = cx.speculate(b.origin, Guess::NotInterrupted, Evidence::default());
            b.guard(goes_on, b.graph.state(poll), speculation);
        });
    }
    outside as i64
}

fn weight(op: &Op) -> f32 {
    if op.is(Traits::THROWS) {
        CALL_WEIGHT
    } else if op.is(Traits::COLLECTS) {
        ALLOCATION_WEIGHT
    } else {
        1.0
    }
}

/// A guess at how likely each block is in one turn of its innermost loop, or in one run of the function.
fn chances(graph: &Graph, cfg: &Cfg) -> Vec<f32> {
    let mut chances = vec![0.0_f32; cfg.ids().len()];
    chances[0] = 1.0;
    for id in cfg.ids() {
        let block = &cfg[id];
        let chance = if block.loop_header == Some(id) { 1.0 } else { chances[id.index()].min(1.0) };
        chances[id.index()] = chance;
        let share = |place: usize, next: BlockId| match *graph.op(block.end) {
            _ if cfg[next].loop_depth < block.loop_depth || *graph.op(cfg[next].end) == Op::Exit => 0.0,
            Op::Branch(BranchHint::Likely) if place == 1 => UNLIKELY,
            Op::Branch(BranchHint::Unlikely) | Op::Catch if place == 0 => UNLIKELY,
            _ => 1.0,
        };
        let ways = || block.successors.iter().copied().enumerate();
        let total: f32 = ways().map(|(place, next)| share(place, next)).sum();
        for (place, next) in ways().filter(|&(_, next)| next > id) {
            // A loop ends at some time, however its turns go.
            let leaves_loop = cfg[next].loop_depth < block.loop_depth;
            chances[next.index()] +=
                if leaves_loop { chance } else { chance * share(place, next) / total.max(UNLIKELY) };
        }
    }
    chances
}

/// Takes `weight` from the fuel, and gives whether there was at least `floor` before. So any new fuel lasts for one
/// more run, however heavy that is.
pub fn charge(cx: &Compilation, b: &mut Builder, request: &Request, weight: i64, floor: i32) -> NodeId {
    let status = cx.named_address(b, request.status_address, "status");
    let fuel = b.load(fields::FUEL, status);
    let left = b.int_with(IntOp::Sub, fuel, weight.max(1));
    let floor = b.int32(floor);
    b.store(fields::FUEL, status, left);
    b.compare(Condition::LessOrEqual, floor, fuel)
}
