//! Lets quickly compiled code count its own work, so that the engine learns when it deserves the better back end.

use fanjet_graph::{Builder, Cfg, Condition, IntOp, NodeId, Origin};

use crate::compilation::Compilation;
use crate::fields;
use crate::request::{EntryPoint, Request};
use crate::speculation::{Evidence, Guess};

/// A long stretch of code is mostly branches that one run does not take.
const MAX_WEIGHT: i64 = 150;
/// A loop that the code was not entered at gives up only this far past the fuel's end, after tens of milliseconds,
/// because the interpreter must then ask for new code there.
const MAX_DEBT: i32 = 200_000_000;

/// Charges each turn of a loop at its poll. Gives the weight of the code outside loops.
pub fn charge_loops(cx: &Compilation, b: &mut Builder, request: &Request) -> i64 {
    let cfg = Cfg::new(b.graph);
    let mut outside = 0;
    let mut inside = vec![0; cfg.ids().len()];
    let mut polls = Vec::new();
    for block in cfg.ids() {
        let nodes = cfg.fixed_nodes(b.graph, block);
        let header = cfg[block].loop_header;
        *header.map_or(&mut outside, |header| &mut inside[header.index()]) += nodes.len() as i64;
        if let Some(header) = header {
            polls.extend(nodes.into_iter().filter(|&node| cx.is_poll(b.graph, node)).map(|poll| (poll, header)));
        }
    }
    for (poll, header) in polls {
        b.before(poll, |b| {
            let is_entry =
                matches!(request.entry, EntryPoint::Middle(position) if b.origin == Origin { inlining: 0, position });
            let goes_on = charge(cx, b, request, inside[header.index()], if is_entry { 0 } else { -MAX_DEBT });
            let speculation = cx.speculate(b.origin, Guess::NotInterrupted, Evidence::default());
            b.guard(goes_on, b.graph.state(poll), speculation);
        });
    }
    outside
}

/// Takes `weight` from the fuel, and gives whether at least `floor` is left.
pub fn charge(cx: &Compilation, b: &mut Builder, request: &Request, weight: i64, floor: i32) -> NodeId {
    let status = cx.named_address(b, request.status_address, "status");
    let fuel = b.load(fields::FUEL, status);
    let left = b.int_with(IntOp::Sub, fuel, weight.min(MAX_WEIGHT));
    let floor = b.int32(floor);
    b.store(fields::FUEL, status, left);
    b.compare(Condition::LessOrEqual, floor, left)
}
