//! Generic operations stay open while inlining can still show what they work on. These passes close them.
//!
//! An open operation counts as a call that may do anything, and so the passes have assumed nothing that a narrower form
//! could break. It carries the state before it, so a guard that it gains here exits to run the operation again, with
//! none of it done yet.

use fanjet_graph::{Builder, NodeId, Op, passes, reduce};
use fanjet_inliner::CallSite;

use crate::compilation::Compilation;
use crate::emit::{GENERIC_LOAD, KnownStates, OPEN_LIST_CALL, PropertySite, Site, is_awaited};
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

/// Builds each call again that has nothing left to wait for. One call's result may be the list of a later one.
fn close_list_calls(cx: &Compilation, b: &mut Builder) {
    let open = std::mem::take(&mut cx.list_calls.borrow_mut().open);
    for node in open {
        let Op::Custom(operator, index) = *b.graph.op(node) else { continue };
        if operator != &OPEN_LIST_CALL {
            continue;
        }
        let inputs = b.graph.inputs(node).to_vec();
        let [callee, receiver, ref arguments @ .., _, _] = inputs[..] else { continue };
        let calls = cx.list_calls.borrow();
        let call = calls.all[index as usize].clone();
        let waits = !calls.are_settled && call.lists.iter().any(|&input| is_awaited(b.graph, inputs[input]));
        drop(calls);
        if waits {
            cx.list_calls.borrow_mut().open.push(node);
        } else {
            rebuild(cx, b, node, |emit| emit.list_call(call, callee, receiver, arguments));
            reduce(b);
        }
    }
}

/// Specializes each generic load whose receiver the graph has come to know, and each call whose list it has.
pub fn specialize_late(cx: &Compilation, b: &mut Builder) {
    close_list_calls(cx, b);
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
    cx.list_calls.borrow_mut().are_settled = true;
    close_list_calls(cx, b);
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
