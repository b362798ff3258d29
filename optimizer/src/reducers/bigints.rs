//! Cancels the box of a big integer against its check.

use fanjet_graph::{Builder, Condition, NodeId, Op, Reducer, Reduction};

use crate::bigints::{BOX_BIGINT, CHECK_BIGINT, Reading, known_low_word, known_misfits};
use crate::compilation::Compilation;
use crate::types;
use crate::values::{JsGraph, JsValues, TRUTHY};

pub struct BigInts<'a, 'c>(pub &'a Compilation<'c>);

impl Reducer for BigInts<'_, '_> {
    fn name(&self) -> &'static str {
        "bigints"
    }

    fn reduce(&self, b: &mut Builder, node: NodeId) -> Reduction {
        if !matches!(b.graph.op(node), Op::Custom(..)) {
            return Reduction::Unchanged;
        }
        let input = b.graph.input(node, 0);
        if let Some(reading) = Reading::of(b.graph, node, &CHECK_BIGINT) {
            check(self.0, b, node, reading)
        } else if let Some(reading) = Reading::of(b.graph, node, &BOX_BIGINT)
            && let Some(word) = b.graph.constant(input)
            && self.0.can_ask_heap()
        {
            let constant = match reading {
                Reading::Signed => self.0.vm().new_bigint64(word as i64),
                _ => self.0.vm().new_biguint64(word),
            };
            Reduction::Replace(b.value(constant))
        } else if b.graph.is_op(node, &TRUTHY) && b.graph.is_op(input, &BOX_BIGINT) {
            Reduction::Replace(b.is_not(b.graph.input(input, 0), 0))
        } else {
            Reduction::Unchanged
        }
    }
}

fn check(cx: &Compilation, b: &mut Builder, node: NodeId, reading: Reading) -> Reduction {
    let value = b.graph.input(node, 0);
    if !b.graph.can_be(value, types::BIGINT) {
        return Reduction::AlwaysExits;
    }
    let Some(word) = known_low_word(cx, b, value) else { return Reduction::Unchanged };
    if reading.suits(known_misfits(cx, b.graph, value)) {
        return Reduction::Replace(word);
    }
    if !b.graph.is_op(value, &BOX_BIGINT) {
        return if b.graph.constant(value).is_some() { Reduction::AlwaysExits } else { Reduction::Unchanged };
    }
    // The two readings agree on the words whose top bit is clear.
    let zero = b.word(0);
    let agree = b.compare(Condition::LessOrEqual, zero, word);
    b.guard(agree, b.graph.state(node), b.graph.speculation(node));
    Reduction::Replace(word)
}
