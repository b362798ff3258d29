//! ToBoolean, with inline tests only for the types that its jump has seen. Any other value takes a call, and no exit.

use fanjet_bytecode::Op as Instruction;
use fanjet_graph::{
    BranchHint, Builder, Condition, Conversion, FloatUnary, IntOp, Label, NodeId, Op, Operator, Origin, Regions, Rep,
    Schedule, Traits, TypeBits,
};
use fanjet_runtime::Value;
use fanjet_typefeedback::SlotFamily;

use super::values::bits;
use crate::compilation::Compilation;
use crate::natives::Native;
use crate::values::{JsGraph, TRUTHY};
use crate::{fields, natives, types};

/// Holds a place in the chain for what is spliced in next.
static PLACE: Operator = Operator::fixed("Place", Rep::Bool, Traits::FIXED, Regions::NONE);

/// ToBoolean floats while it may still fold. Its lowering has branches, which go where the scheduler would put it.
pub fn lower_truth_tests(cx: &Compilation, b: &mut Builder) {
    if !b.graph.nodes().any(|node| b.graph.is_op(node, &TRUTHY)) {
        return;
    }
    let schedule = Schedule::new(b.graph);
    let mut places = Vec::new();
    for nodes in schedule.cfg.ids().map(|block| schedule.nodes(block)) {
        for (index, &test) in
            nodes.iter().enumerate().filter(|&(_, &node)| b.graph.is_op(node, &TRUTHY)).collect::<Vec<_>>()
        {
            let graph = &*b.graph;
            let expected = expected_types(cx, graph.origin(test));
            let next = nodes[index..]
                .iter()
                .copied()
                .find(|&node| graph.op(node).is(Traits::FIXED))
                .expect("a block has an end");
            let next = if *graph.op(next) == Op::Catch { graph.previous(next).unwrap_or(next) } else { next };
            let place = b.before(next, |b| b.custom(&PLACE, 0, &[b.graph.input(test, 0)]));
            b.graph.replace(test, place);
            places.push((place, expected));
        }
    }
    for (place, expected) in places {
        b.splice(place, |b| truthy(cx, b, b.graph.input(place, 0), expected));
    }
}

/// What the jump at `origin` has tested. Any other instruction has no feedback.
fn expected_types(cx: &Compilation, origin: Origin) -> TypeBits {
    let function = cx.unit(origin.inlining).function;
    let oracle = &function.oracle;
    let seen = match function.code.ops[origin.position as usize] {
        Instruction::JumpIfTrue { slot, .. } | Instruction::JumpIfFalse { slot, .. } => {
            oracle.operand_types(oracle.id_of(SlotFamily::Operand, slot)).seen().map(|seen| types::seen(seen.left))
        }
        _ => Some(types::ODDBALL | types::OBJECT | types::INT32 | types::STRING),
    };
    seen.unwrap_or(types::BOOLEAN)
}

/// The answers are constants where they can be, so that a back end leads each test straight to its arm of the branch.
fn truthy(cx: &Compilation, b: &mut Builder, value: NodeId, expected: TypeBits) -> NodeId {
    let word = bits(b, value);
    let yes = b.boolean(true);
    let no = b.boolean(false);
    let mut done = Label::default();
    let mut groups = vec![types::BOOLEAN, types::NULLISH, types::OBJECT, types::INT32, types::STRING, types::DOUBLE];
    groups.retain(|&group| (expected & b.graph.ty(value).bits).overlaps(group));
    for (index, &group) in groups.iter().enumerate() {
        let hint = if index + 1 == groups.len() { BranchHint::Likely } else { BranchHint::None };
        if group == types::BOOLEAN {
            let is_true = b.is(word, Value::TRUE.bits());
            b.goto_if(is_true, BranchHint::None, &mut done, &[yes]);
            let is_false = b.is(word, Value::FALSE.bits());
            b.goto_if(is_false, hint, &mut done, &[no]);
            continue;
        }
        let mut next = Label::default();
        let is_of_group = b.has_type(value, group);
        b.goto_unless(is_of_group, hint, &mut next, &[]);
        let answer = match group {
            types::NULLISH => no,
            types::OBJECT => yes,
            types::INT32 => b.is_not(word, Value::int(0).bits()),
            types::STRING => {
                let length = b.load(fields::STRING_LENGTH, value);
                b.is_not(length, 0)
            }
            _ => is_nonzero_double(b, word),
        };
        b.goto(&mut done, &[answer]);
        b.bind(next);
    }
    let answer = natives::TO_BOOLEAN.call_plain(cx, b, &[value]);
    let answer = b.is_not(answer, 0);
    b.goto(&mut done, &[answer]);
    b.bind_value(done)
}

/// `0 < |x|` is false for just the falsy numbers: both zeros and NaN.
fn is_nonzero_double(b: &mut Builder, word: NodeId) -> NodeId {
    let shifted = b.int_with(IntOp::Sub, word, Value::DOUBLE_OFFSET as i64);
    let double = b.convert(Conversion::Reinterpret, Rep::Float64, shifted);
    let zero = b.float64(0.0);
    let magnitude = b.float_unary(FloatUnary::Abs, double);
    b.compare(Condition::Less, zero, magnitude)
}
