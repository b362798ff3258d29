//! Gives a phi of boxed numbers or booleans an unboxed representation.
//!
//! It starts from the best case and widens. A loop variable that is a number on every back edge but comes in as an
//! unknown value is checked once, at the loop's checkpoint.
//!
//! ```text
//! i = Phi Box(0), Box(Unbox(i) + 1)    =>    j = Phi 0, j + 1, and Box(j) for each user of i
//! ```
//!
//! A choice only rises, from none through integer and float to tagged, so the search ends. Then each input has the
//! chosen type, is such a phi itself, or gets that check, so unboxing it loses nothing. The check exits to before the
//! loop, where the input is already defined. The users get a box, which the reducers cancel against their own unboxing.

use fanjet_graph::{Builder, Graph, NodeId, Op, Rep, TypeBits, passes};
use fanjet_runtime::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compilation::Compilation;
use crate::speculation::{Evidence, Guess};
use crate::types;
use crate::values::{BOX_NUMBER, CHECK_INT32, JsGraph, JsValues, UNBOX_INT32};

/// None: no input has been seen yet.
type Choices = FxHashMap<NodeId, Option<Rep>>;

pub fn unbox_phis(cx: &Compilation, b: &mut Builder) {
    let phis: Vec<NodeId> =
        b.graph.nodes().filter(|&node| *b.graph.op(node) == Op::Phi && b.graph.rep(node) == Rep::Tagged).collect();
    use_checked_values(b, &phis);
    let mut choices: Choices = phis.iter().map(|&phi| (phi, None)).collect();
    widen_choices(cx, b.graph, &phis, &mut choices);
    // Phis that are still undecided only pass unknown values around. They are tagged, which may widen others.
    for choice in choices.values_mut() {
        choice.get_or_insert(Rep::Tagged);
    }
    widen_choices(cx, b.graph, &phis, &mut choices);

    let mixed = mixed_phis(b.graph, &phis, &choices);
    let mut unboxed = Vec::new();
    for phi in phis {
        let Some(rep) = choices[&phi].filter(|&rep| rep != Rep::Tagged) else { continue };
        let merge = b.graph.input(phi, 0);
        let values = b.graph.inputs(phi)[1..].to_vec();
        let replacement = b.open_phi(merge, rep);
        for (index, value) in values.into_iter().enumerate() {
            let is_unknown_on_entry = index == 0 && natural_rep(b.graph, &choices, value) == Some(Rep::Tagged);
            let value = match checkpoint_of(b.graph, phi) {
                Some(checkpoint) if is_unknown_on_entry => check_on_entry(cx, b, checkpoint, value, rep),
                _ => unbox(b, value, rep),
            };
            b.graph.set_input(replacement, index + 1, value);
        }
        unboxed.push((phi, replacement));
    }
    for (phi, replacement) in unboxed {
        let boxed = if mixed.contains(&phi) { b.custom(&BOX_NUMBER, 0, &[replacement]) } else { b.boxed(replacement) };
        b.graph.replace(phi, boxed);
    }
    passes::clean_up(b);
}

fn widen_choices(cx: &Compilation, graph: &Graph, phis: &[NodeId], choices: &mut Choices) {
    let mut changed = true;
    while changed {
        changed = false;
        for &phi in phis {
            let old = choices[&phi];
            let new = join(old, choose(cx, graph, choices, phi));
            choices.insert(phi, new);
            changed |= new != old;
        }
    }
}

/// The float phis that can be given an integer, and so are boxed as one when they hold one.
///
/// No value may turn from `5` into `5.0` here. An array whose kind says "integers" is read with no test, and after
/// escape analysis its kind and its elements go through different phis.
fn mixed_phis(graph: &Graph, phis: &[NodeId], choices: &Choices) -> FxHashSet<NodeId> {
    let is_float = |node: &NodeId| choices.get(node) == Some(&Some(Rep::Float64));
    let may_be_integer = |value: &NodeId| !is_float(value) && graph.can_be(*value, types::INT32);
    let takes_an_integer = |phi: &NodeId| graph.inputs(*phi)[1..].iter().any(may_be_integer);
    let mut pending: Vec<NodeId> = phis.iter().copied().filter(is_float).filter(takes_an_integer).collect();
    let mut mixed = FxHashSet::default();
    while let Some(phi) = pending.pop() {
        if mixed.insert(phi) {
            pending.extend(graph.uses(phi).iter().copied().filter(is_float));
        }
    }
    mixed
}

/// An input that was checked on the way to its phi can come in as the integer that the check gave.
fn use_checked_values(b: &mut Builder, phis: &[NodeId]) {
    let cfg = b.graph.cfg();
    for &phi in phis {
        let graph = &*b.graph;
        let checked = |(&value, &goto): (&NodeId, &NodeId)| {
            let comes_first =
                |check: NodeId| cfg.block_of(check).zip(cfg.block_of(goto)).is_some_and(|(a, b)| cfg.dominates(a, b));
            graph.uses(value).iter().copied().find(|&user| graph.is_op(user, &CHECK_INT32) && comes_first(user))
        };
        let values = &graph.inputs(phi)[1..];
        let checks: Vec<Option<NodeId>> = values.iter().zip(graph.inputs(graph.input(phi, 0))).map(checked).collect();
        let may_unbox = |(&value, check): (&NodeId, &Option<NodeId>)| {
            check.is_some() || graph.is_always(value, types::NUMBER) || *graph.op(value) == Op::Phi
        };
        if !values.iter().zip(&checks).all(may_unbox) {
            continue;
        }
        for (index, check) in checks.into_iter().enumerate() {
            if let Some(check) = check {
                let boxed = b.boxed(check);
                b.graph.set_input(phi, index + 1, boxed);
            }
        }
    }
}

fn choose(cx: &Compilation, graph: &Graph, choices: &Choices, phi: NodeId) -> Option<Rep> {
    let mut reps = graph.inputs(phi)[1..].iter().map(|&value| natural_rep(graph, choices, value));
    let first = reps.next().flatten();
    let rest = reps.fold(None, join);
    let can_check = |rep: Rep| {
        let checkpoint = checkpoint_of(graph, phi);
        let is_possible = graph.can_be(graph.input(phi, 1), types::NUMBER);
        is_possible && checkpoint.is_some_and(|checkpoint| cx.untried(graph.origin(checkpoint), rep).is_some())
    };
    match (first, rest) {
        (Some(Rep::Tagged), None) if checkpoint_of(graph, phi).is_some() => None,
        (Some(Rep::Tagged), Some(Rep::Int32)) if can_check(Rep::Int32) => rest,
        (Some(Rep::Tagged), Some(Rep::Float64)) if can_check(Rep::Float64) => rest,
        _ => join(first, rest),
    }
}

fn natural_rep(graph: &Graph, choices: &Choices, value: NodeId) -> Option<Rep> {
    match choices.get(&value) {
        Some(&choice) => choice,
        None if graph.is_always(value, types::INT32) => Some(Rep::Int32),
        None if graph.is_always(value, types::NUMBER) => Some(Rep::Float64),
        None if graph.is_always(value, types::BOOLEAN) => Some(Rep::Bool),
        None => Some(Rep::Tagged),
    }
}

fn join(a: Option<Rep>, b: Option<Rep>) -> Option<Rep> {
    match (a, b) {
        (None, other) | (other, None) => other,
        _ if a == b => a,
        (Some(Rep::Int32 | Rep::Float64), Some(Rep::Int32 | Rep::Float64)) => Some(Rep::Float64),
        _ => Some(Rep::Tagged),
    }
}

fn types_of(rep: Rep) -> TypeBits {
    if rep == Rep::Int32 { types::INT32 } else { types::NUMBER }
}

pub(super) fn checkpoint_of(graph: &Graph, phi: NodeId) -> Option<NodeId> {
    let merge = graph.input(phi, 0);
    if *graph.op(merge) != Op::Loop {
        return None;
    }
    graph.previous(graph.input(merge, 0)).filter(|&node| *graph.op(node) == Op::Checkpoint)
}

fn check_on_entry(cx: &Compilation, b: &mut Builder, checkpoint: NodeId, value: NodeId, rep: Rep) -> NodeId {
    let speculation = cx.speculate(b.graph.origin(checkpoint), Guess::Type(types_of(rep)), Evidence::of(rep));
    let state = b.graph.state(checkpoint);
    b.before(checkpoint, |b| {
        if rep == Rep::Int32 {
            return b.add_speculative(Op::Custom(&CHECK_INT32, 0), rep, &[value, state], speculation);
        }
        let is_number = b.has_type(value, types::NUMBER);
        b.guard(is_number, state, speculation);
        b.unbox_number(value)
    })
}

fn unbox(b: &mut Builder, value: NodeId, rep: Rep) -> NodeId {
    match rep {
        Rep::Int32 => b.custom(&UNBOX_INT32, 0, &[value]),
        Rep::Float64 => b.unbox_number(value),
        _ => b.is_value(value, Value::TRUE),
    }
}
