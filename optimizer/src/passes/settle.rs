//! Generic operations stay open while inlining can still show what they work on. These passes close them.
//!
//! An open operation counts as a call that may do anything, and so the passes have assumed nothing that a narrower form
//! could break. It carries the state before it, so a guard that it gains here exits to run the operation again, with
//! none of it done yet.

use fanjet_graph::{Builder, NodeId, Op, passes, reduce};
use fanjet_inliner::CallSite;

use crate::compilation::Compilation;
use crate::emit::{GENERIC_LOAD, KnownStates, PropertySite, Site};
use crate::request::MegamorphicSite;

/// Replaces `node`, whose last inputs are its two states.
fn rebuild(cx: &Compilation, b: &mut Builder, node: NodeId, build: impl FnOnce(&mut Site) -> NodeId) {
    let &[.., before, waiting] = b.graph.inputs(node) else { return };
    b.splice(node, |b| build(&mut Site::new(cx, b, &mut KnownStates { before, waiting })));
}

fn generic_load(cx: &Compilation, b: &Builder, node: NodeId) -> Option<(PropertySite, NodeId)> {
    match *b.graph.op(node) {
        Op::Custom(operator, index) if operator == &GENERIC_LOAD => {
            Some((cx.loads.borrow()[index as usize].clone(), b.graph.input(node, 0)))
        }
        _ => None,
    }
}

/// Specializes each generic load whose receiver the graph has come to know.
pub fn specialize_late(cx: &Compilation, b: &mut Builder) {
    for node in cx.open_loads.take() {
        let Some((site, receiver)) = generic_load(cx, b, node) else { continue };
        if Site::likely_shapes(b.graph, receiver).is_some() {
            rebuild(cx, b, node, |emit| emit.load_property(&site, receiver, receiver));
            reduce(b);
        } else {
            cx.open_loads.borrow_mut().push(node);
        }
    }
}

/// Commits the calls and loads that are left to their generic forms, which no longer need the state before them.
pub fn settle_generic_operations(cx: &Compilation, b: &mut Builder) -> Vec<MegamorphicSite> {
    let mut megamorphic = Vec::new();
    for node in b.graph.nodes().collect::<Vec<_>>() {
        if let Some(call) = CallSite::of(b.graph, node) {
            rebuild(cx, b, node, |emit| emit.uninlined(&call));
        } else if let Some((site, receiver)) = generic_load(cx, b, node) {
            megamorphic.push(MegamorphicSite { origin: b.graph.origin(node), shapes: site.receivers.shapes.to_vec() });
            rebuild(cx, b, node, |emit| emit.load_through_cache(&site, receiver));
        }
    }
    passes::clean_up(b);
    megamorphic
}
