//! Turns a phi of big integers that all fit one kind of word into a phi of words.
//!
//! As for numbers, it starts from the best case, and a loop variable that comes in as an unknown value is checked once
//! at the loop's checkpoint. A phi's misfits only grow, so the search ends.

use std::collections::BTreeMap;

use fanjet_graph::{Builder, Graph, NodeId, Op, Rep, passes};
use fanjet_typefeedback::Misfits;

use super::unbox_phis::checkpoint_of;
use crate::bigints::{CHECK_BIGINT, Reading, box_bigint, known_low_word, known_misfits};
use crate::compilation::Compilation;
use crate::speculation::{Evidence, Guess};
use crate::types;
use crate::values::JsGraph;

/// The phis that a small big integer can reach, each with the kinds of word that may not hold it.
type Candidates = BTreeMap<NodeId, Misfits>;

const EXACT: [Reading; 2] = [Reading::Signed, Reading::Unsigned];

pub fn unbox_bigint_phis(cx: &Compilation, b: &mut Builder) {
    let mut candidates = find_candidates(cx, b.graph);
    widen(cx, b.graph, &mut candidates);
    // An unknown value is read as the rest of its loop suggests.
    for phi in candidates.keys().copied().collect::<Vec<_>>() {
        if let Some(checkpoint) = entry_to_check(cx, b.graph, &candidates, phi) {
            let is_open = |reading: &Reading| {
                reading.suits(candidates[&phi]) && cx.untried(b.graph.origin(checkpoint), reading).is_some()
            };
            let reading = EXACT.into_iter().find(is_open).unwrap_or(Reading::Wrapped);
            candidates.insert(phi, reading.misfits());
        }
    }
    widen(cx, b.graph, &mut candidates);

    let mut unboxed = BTreeMap::new();
    for (&phi, &misfits) in &candidates {
        if let Some(reading) = EXACT.into_iter().find(|reading| reading.suits(misfits)) {
            unboxed.insert(phi, (reading, b.open_phi(b.graph.input(phi, 0), Rep::Word)));
        }
    }
    for (&phi, &(reading, replacement)) in &unboxed {
        for index in 1..b.graph.inputs(phi).len() {
            let value = b.graph.input(phi, index);
            let word = match (unboxed.get(&value), entry_to_check(cx, b.graph, &candidates, phi)) {
                (Some(&(_, word)), _) => word,
                (None, Some(checkpoint)) if index == 1 => check_on_entry(cx, b, checkpoint, value, reading),
                (None, _) => known_low_word(cx, b, value).expect("any other input has all misfits"),
            };
            b.graph.set_input(replacement, index, word);
        }
    }
    for (phi, (reading, replacement)) in unboxed {
        let boxed = box_bigint(b, reading, replacement);
        b.graph.replace(phi, boxed);
    }
    passes::clean_up(b);
}

fn find_candidates(cx: &Compilation, graph: &Graph) -> Candidates {
    let is_phi = |node: &NodeId| *graph.op(*node) == Op::Phi;
    let takes_a_word =
        |phi: &NodeId| graph.inputs(*phi)[1..].iter().any(|&value| !known_misfits(cx, graph, value).is_all());
    let mut pending: Vec<NodeId> = graph.nodes().filter(is_phi).filter(takes_a_word).collect();
    let mut candidates = Candidates::new();
    while let Some(phi) = pending.pop() {
        if candidates.insert(phi, Misfits::empty()).is_none() {
            pending.extend(graph.uses(phi).iter().copied().filter(is_phi));
        }
    }
    candidates
}

fn widen(cx: &Compilation, graph: &Graph, candidates: &mut Candidates) {
    let mut pending: Vec<NodeId> = candidates.keys().copied().collect();
    while let Some(phi) = pending.pop() {
        let first = if entry_to_check(cx, graph, candidates, phi).is_some() { 2 } else { 1 };
        let mut misfits = candidates[&phi];
        for value in &graph.inputs(phi)[first..] {
            misfits |= candidates.get(value).copied().unwrap_or_else(|| known_misfits(cx, graph, *value));
        }
        if candidates.insert(phi, misfits) != Some(misfits) {
            pending.extend(graph.uses(phi).iter().filter(|user| candidates.contains_key(user)));
        }
    }
}

/// The checkpoint of a loop's phi, if the graph knows no word for the value that it starts with.
fn entry_to_check(cx: &Compilation, graph: &Graph, candidates: &Candidates, phi: NodeId) -> Option<NodeId> {
    let first = graph.input(phi, 1);
    let is_known = candidates.contains_key(&first) || !known_misfits(cx, graph, first).is_all();
    if is_known || !graph.can_be(first, types::BIGINT) || graph.constant(first).is_some() {
        return None;
    }
    checkpoint_of(graph, phi)
}

fn check_on_entry(cx: &Compilation, b: &mut Builder, checkpoint: NodeId, value: NodeId, reading: Reading) -> NodeId {
    let speculation = cx.speculate(b.graph.origin(checkpoint), Guess::SmallBigInt, Evidence::of(reading));
    let inputs = [value, b.graph.state(checkpoint)];
    b.before(checkpoint, |b| {
        b.add_speculative(Op::Custom(&CHECK_BIGINT, reading as u64), Rep::Word, &inputs, speculation)
    })
}
