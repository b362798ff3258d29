//! Lets an array hold doubles before a loop that stores them, so that the loop neither tests nor writes its kind.
//!
//! ```text
//! for (...) { if (!(a.flags & DOUBLES)) a.flags |= DOUBLES; a[i] = x * 0.5 }
//!     =>    a.flags |= DOUBLES; for (...) a[i] = x * 0.5
//! ```
//!
//! A kind only says what an array may hold, so widening it early is never wrong. It happens before the loop's
//! checkpoint, which is also where tests of kinds leave the loop afterwards: they see the wider kind.

use fanjet_graph::{Builder, Condition, Graph, IntOp, NodeId, Op, passes};
use fanjet_runtime::layout;
use rustc_hash::FxHashSet;

use crate::fields;

/// Returns whether it moved anything. Checks must have been hoisted, and can be hoisted further afterwards.
pub fn widen_before_loops(b: &mut Builder) -> bool {
    let cfg = b.graph.cfg();
    let mut has_moved = false;
    for body in cfg.loops() {
        let graph = &*b.graph;
        let entry = graph.input(cfg[body.header].head, 0);
        let Some(checkpoint) = graph.previous(entry).filter(|&node| *graph.op(node) == Op::Checkpoint) else {
            continue;
        };
        let own_blocks = body.blocks.iter().filter(|&&block| cfg[block].loop_header == Some(body.header));
        let nodes = own_blocks.flat_map(|&block| cfg.chain(graph, block));
        let widenings: Vec<Widening> = nodes.filter_map(|node| Widening::of(graph, node)).collect();
        if widenings.is_empty() {
            continue;
        }
        let inside: FxHashSet<NodeId> = body.blocks.iter().flat_map(|&block| cfg.chain(graph, block)).collect();
        for Widening { store, array, proof } in widenings {
            // A proof outside the loop shows that the array is one, and is defined, before the loop.
            if inside.contains(&proof) {
                continue;
            }
            b.before(checkpoint, |b| {
                let flags = b.load_proved(fields::FLAGS, array, proof);
                let widened = b.int_with(IntOp::Or, flags, layout::MAY_HOLD_DOUBLES.into());
                b.store(fields::FLAGS, array, widened);
            });
            let test = b.graph.previous(store).and_then(|arm| b.graph.previous(arm).zip(Some(arm)));
            if let Some((branch, arm)) = test
                && is_only_for(b.graph, branch, store)
            {
                let avoids_arm = b.boolean(*b.graph.op(arm) == Op::IfFalse);
                b.graph.set_input(branch, 0, avoids_arm);
            }
            b.graph.remove(store);
            has_moved = true;
        }
    }
    if has_moved {
        passes::clean_up(b);
    }
    has_moved
}

/// `array.flags |= MAY_HOLD_DOUBLES`
struct Widening {
    store: NodeId,
    array: NodeId,
    proof: NodeId,
}

impl Widening {
    fn of(graph: &Graph, store: NodeId) -> Option<Self> {
        let (Op::Store(fields::FLAGS), &[array, widened]) = (*graph.op(store), graph.inputs(store)) else {
            return None;
        };
        let (Op::Int(IntOp::Or), &[flags, added]) = (*graph.op(widened), graph.inputs(widened)) else { return None };
        let (Op::Load(fields::FLAGS), &[loaded_from, proof]) = (*graph.op(flags), graph.inputs(flags)) else {
            return None;
        };
        let is_proved = matches!(graph.op(proof), Op::Proof(_)) && graph.input(proof, 0) == array;
        let adds_doubles = graph.constant(added) == Some(layout::MAY_HOLD_DOUBLES.into());
        (loaded_from == array && is_proved && adds_doubles).then_some(Self { store, array, proof })
    }
}

/// Whether `branch` asks if `store` would change anything.
fn is_only_for(graph: &Graph, branch: NodeId, store: NodeId) -> bool {
    let widened = graph.input(store, 1);
    let flags = graph.input(widened, 0);
    matches!(graph.op(branch), Op::Branch(_)) && {
        let condition = graph.input(branch, 0);
        let compared = graph.inputs(condition);
        *graph.op(condition) == Op::Compare(Condition::Equal)
            && compared.contains(&widened)
            && compared.contains(&flags)
    }
}
