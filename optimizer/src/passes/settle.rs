//! Generic operations stay open while inlining can still show what they work on. These passes close them.
//!
//! An open operation counts as a call that may do anything, and so the passes have assumed nothing that a narrower form
//! could break. It carries the state before it, so a guard that it gains here exits to run the operation again, with
//! none of it done yet.

use fanjet_graph::{Builder, NodeId, Op, reduce};
use fanjet_inliner::CallSite;

use crate::compilation::Compilation;
use crate::emit::{GENERIC_LOAD, KnownStates, OPEN_APPEND, OPEN_LIST_CALL, PropertySite, Site, is_awaited};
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
        if close_list_call(cx, b, node) {
            reduce(b);
        } else {
            cx.list_calls.borrow_mut().open.push(node);
        }
    }
}

/// Returns whether `node` is gone.
fn close_list_call(cx: &Compilation, b: &mut Builder, node: NodeId) -> bool {
    let inputs = b.graph.inputs(node).to_vec();
    let may_wait = !cx.list_calls.borrow().are_settled;
    let awaits = |input: usize| may_wait && is_awaited(b.graph, inputs[input], Some(node));
    match (*b.graph.op(node), &inputs[..]) {
        (Op::Custom(operator, spreads), &[array, value, ..]) if operator == &OPEN_APPEND => {
            if awaits(0) || (spreads != 0 && awaits(1)) {
                return false;
            }
            rebuild(cx, b, node, |emit| emit.append_now(array, value, spreads != 0));
        }
        (Op::Custom(operator, index), &[callee, receiver, ref arguments @ .., _, _]) if operator == &OPEN_LIST_CALL => {
            let call = cx.list_calls.borrow().all[index as usize].clone();
            if call.lists.iter().copied().any(awaits) {
                return false;
            }
            rebuild(cx, b, node, |emit| emit.list_call(call, callee, receiver, arguments));
        }
        _ => {}
    }
    true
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
pub async fn settle_generic_operations(cx: &Compilation<'_>, b: &mut Builder<'_>) -> Vec<MegamorphicSite> {
    cx.list_calls.borrow_mut().are_settled = true;
    close_list_calls(cx, b);
    let mut megamorphic = Vec::new();
    for node in b.graph.nodes().collect::<Vec<_>>() {
        if let Some(call) = CallSite::of(b.graph, node) {
            rebuild(cx, b, node, |emit| emit.uninlined(&call));
        } else if let Some((site, receiver)) = generic_load(cx, b, node) {
            megamorphic.push(MegamorphicSite { origin: b.graph.origin(node), shapes: site.receivers.shapes.to_vec() });
            rebuild(cx, b, node, |emit| emit.load_through_cache(&site, receiver));
        } else {
            continue;
        }
        cx.heap.pause_if_due().await;
    }
    reduce(b);
    megamorphic
}
