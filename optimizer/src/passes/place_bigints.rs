//! Makes the big integers that have not folded away, in two steps with escape analysis between them.
//!
//! The first gives each box and deferred operation the place where it would be scheduled, as the allocation of a
//! [`BigIntRecipe`]. Escape analysis then moves it to where a real cell is needed, and describes it to the exits. The
//! second step turns the allocations that are left, and the checks, into real memory accesses and calls.

use fanjet_graph::{Builder, Condition, Conversion, Graph, IntOp, Layout, NodeId, Op, Rep, Schedule, Traits, passes};
use fanjet_runtime::CellKind;

use crate::bigints::{BOX_BIGINT, BigIntRecipe, CHECK_BIGINT, DEFERRED_BIGINT, Deferred, Reading};
use crate::compilation::Compilation;
use crate::natives::{self, Native};
use crate::values::JsGraph;
use crate::{fields, types};

pub fn has_bigints(graph: &Graph) -> bool {
    let operators = [&BOX_BIGINT, &DEFERRED_BIGINT, &CHECK_BIGINT];
    graph.nodes().any(|node| operators.iter().any(|operator| graph.is_op(node, operator)))
}

pub fn place_bigints(b: &mut Builder) {
    reuse_checked_cells(b);
    let schedule = Schedule::new(b.graph);
    for nodes in schedule.cfg.ids().map(|block| schedule.nodes(block)) {
        let mut waiting = Vec::new();
        for &node in nodes {
            if let Some(recipe) = recipe_of(b.graph, node) {
                waiting.push((node, recipe));
            } else if b.graph.has(node, Traits::FIXED) {
                // A `Catch` directly follows its call.
                let place = if *b.graph.op(node) == Op::Catch { b.graph.previous(node).unwrap_or(node) } else { node };
                for (floating, recipe) in waiting.drain(..) {
                    allocate_before(b, place, floating, recipe);
                }
            }
        }
    }
    passes::clean_up(b);
}

/// A word that was read exactly from a cell is boxed as that cell.
fn reuse_checked_cells(b: &mut Builder) {
    for node in b.graph.nodes().collect::<Vec<_>>() {
        let Some(reading) = Reading::of(b.graph, node, &BOX_BIGINT) else { continue };
        let word = b.graph.input(node, 0);
        if Reading::of(b.graph, word, &CHECK_BIGINT) == Some(reading) {
            b.graph.replace(node, b.graph.input(word, 0));
        }
    }
}

fn recipe_of(graph: &Graph, node: NodeId) -> Option<BigIntRecipe> {
    match Reading::of(graph, node, &BOX_BIGINT) {
        Some(Reading::Signed) if graph.ty(graph.input(node, 0)).min < 0 => Some(BigIntRecipe::Signed),
        Some(_) => Some(BigIntRecipe::Unsigned),
        None => Deferred::of(graph, node).map(|deferred| BigIntRecipe::Operation(deferred.op)),
    }
}

fn allocate_before(b: &mut Builder, place: NodeId, floating: NodeId, recipe: BigIntRecipe) {
    let layout = recipe.layout();
    let ingredients = b.graph.inputs(floating)[..layout.fields.len()].to_vec();
    let layout = b.graph.add_layout(layout);
    let allocation = b.before(place, |b| {
        b.origin = b.graph.origin(floating);
        b.add(Op::Allocate(layout), Rep::Tagged, &ingredients)
    });
    b.graph.replace(floating, allocation);
}

pub fn expand_bigints(cx: &Compilation, b: &mut Builder) {
    for node in b.graph.nodes().collect::<Vec<_>>() {
        let expanded = if let Some(reading) = Reading::of(b.graph, node, &CHECK_BIGINT) {
            b.before(node, |b| read_word(b, node, reading))
        } else if let Some(recipe) = b.graph.op(node).allocates().and_then(|id| BigIntRecipe::of(b.graph.layout(id))) {
            let ingredients = b.graph.inputs(node).to_vec();
            b.before(node, |b| follow(cx, b, recipe, &ingredients))
        } else {
            continue;
        };
        b.graph.replace(node, expanded);
    }
    passes::clean_up(b);
}

/// `word` if `sign` is 0, and its negation if `sign` is -1.
fn with_sign(b: &mut Builder, word: NodeId, sign: NodeId) -> NodeId {
    let flipped = b.int(IntOp::Xor, word, sign);
    b.int(IntOp::Sub, flipped, sign)
}

fn read_word(b: &mut Builder, check: NodeId, reading: Reading) -> NodeId {
    let value = b.graph.input(check, 0);
    let state = b.graph.state(check);
    let speculation = b.graph.speculation(check);
    let is_bigint = b.has_type(value, types::BIGINT);
    b.guard(is_bigint, state, speculation);
    let size = b.load(fields::BIGINT_SIZE, value);
    let limb = b.load(fields::BIGINT_LIMB, value);
    if reading == Reading::Unsigned {
        let fits = b.compare_with(Condition::Below, size, 2);
        b.guard(fits, state, speculation);
        return limb;
    }
    let sign = b.int_with(IntOp::ShiftRight, size, 63);
    let word = with_sign(b, limb, sign);
    if reading == Reading::Signed {
        let expected = size_of_signed(b, word);
        let fits = b.compare(Condition::Equal, size, expected);
        b.guard(fits, state, speculation);
    }
    word
}

/// -1, 0 or 1
fn size_of_signed(b: &mut Builder, word: NodeId) -> NodeId {
    let sign = b.int_with(IntOp::ShiftRight, word, 63);
    let size = size_of_unsigned(b, word);
    b.int(IntOp::Or, size, sign)
}

fn size_of_unsigned(b: &mut Builder, word: NodeId) -> NodeId {
    let is_not_zero = b.is_not(word, 0);
    b.convert(Conversion::ZeroExtend, Rep::Word, is_not_zero)
}

fn follow(cx: &Compilation, b: &mut Builder, recipe: BigIntRecipe, ingredients: &[NodeId]) -> NodeId {
    let word = ingredients[0];
    let (size, limb) = match recipe {
        BigIntRecipe::Operation(op) => {
            return natives::bigint_operator(op).expect("it has been deferred").call(cx, b, ingredients);
        }
        BigIntRecipe::Unsigned => (size_of_unsigned(b, word), word),
        BigIntRecipe::Signed => {
            let sign = b.int_with(IntOp::ShiftRight, word, 63);
            (size_of_signed(b, word), with_sign(b, word, sign))
        }
    };
    let layout = b.graph.add_layout(Layout {
        name: "bigint",
        size: fields::BIGINT_LIMB.at(1).offset,
        fields: vec![fields::KIND, fields::BIGINT_SIZE, fields::BIGINT_LIMB],
        types: types::BIGINT,
    });
    let kind = b.int32(CellKind::BigInt as i32);
    b.add(Op::Allocate(layout), Rep::Tagged, &[kind, size, limb])
}
