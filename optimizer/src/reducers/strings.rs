//! Folds short constant strings and the lengths of others, and turns comparisons of characters into those of integers.

use fanjet_graph::{Builder, Condition, IntOp, NodeId, Op, Reducer, Reduction};
use fanjet_runtime::{Chars, layout};

use crate::compilation::Compilation;
use crate::strings::{CHARACTER, COMPARABLE, CONCATENATION, INTERNED, STRING_ORDER, SUBSTRING};
use crate::values::{JsGraph, JsValues};
use crate::{fields, types};

const FIRST_SURROGATE: i64 = 0xD800;
const FIRST_ASTRAL: u64 = 0x1_0000;
/// Folding a chain copies each partial result, and the code keeps the last.
const MAX_FOLDED_LENGTH: usize = 64;

pub struct Strings<'a, 'c>(pub &'a Compilation<'c>);

impl Reducer for Strings<'_, '_> {
    fn name(&self) -> &'static str {
        "strings"
    }

    fn reduce(&self, b: &mut Builder, node: NodeId) -> Reduction {
        let input = b.graph.input(node, 0);
        match *b.graph.op(node) {
            Op::Load(field) if field == fields::STRING_LENGTH => length(b, input),
            Op::Compare(Condition::Equal) => same_character(self.0, b, input, b.graph.input(node, 1)),
            Op::Custom(operator, _) if operator == &COMPARABLE || operator == &INTERNED => self.atom(b, input),
            Op::Custom(operator, _) if operator == &STRING_ORDER => order(self.0, b, input, b.graph.input(node, 1)),
            Op::Custom(operator, _) if operator == &CHARACTER => self.character(b, input),
            Op::Custom(operator, _) if operator == &CONCATENATION => self.joined(b, node),
            _ => None,
        }
        .into()
    }
}

impl Strings<'_, '_> {
    fn atom(&self, b: &mut Builder, value: NodeId) -> Option<NodeId> {
        // Interning a long constant could cost more than the code will ever save.
        if let Some(string) = self.0.constant_string(b.graph, value)
            && string.length <= layout::MAX_COMPARED_ATOM
        {
            if string.is_atom {
                return Some(value);
            } else if !self.0.can_ask_heap() {
                return None;
            }
            let atom = string.handle.intern(&mut self.0.vm());
            // The string may have become the atom itself, which the later passes are to know.
            self.0.constant_string(b.graph, value);
            return Some(b.value(atom));
        }
        let is_atom = b.graph.is_op(value, &CHARACTER) || b.graph.is_op(value, &INTERNED);
        (is_atom || !b.graph.can_be(value, types::STRING)).then_some(value)
    }

    fn joined(&self, b: &mut Builder, node: NodeId) -> Option<NodeId> {
        let &[_, left, right] = b.graph.inputs(node) else { return None };
        let left = self.0.constant_string(b.graph, left)?;
        let right = self.0.constant_string(b.graph, right)?;
        if left.length + right.length > MAX_FOLDED_LENGTH || !self.0.can_ask_heap() {
            return None;
        }
        let atom = {
            let vm = &mut self.0.vm();
            let units: Vec<u16> = left.handle.chars(vm).iter().chain(right.handle.chars(vm).iter()).collect();
            vm.atom_from_chars(Chars::Utf16(&units))
        };
        Some(b.value(atom))
    }

    fn character(&self, b: &mut Builder, code_point: NodeId) -> Option<NodeId> {
        let code_point = u16::try_from(b.graph.int_constant(code_point)?).ok()?;
        if !self.0.can_ask_heap() {
            return None;
        }
        let atom = self.0.vm().character_atom(code_point.into());
        Some(b.value(atom))
    }
}

fn length(b: &mut Builder, string: NodeId) -> Option<NodeId> {
    if b.graph.is_op(string, &CONCATENATION) || b.graph.is_op(string, &SUBSTRING) {
        return Some(b.graph.input(string, 0));
    }
    let code_point = made_code_point(b, string)?;
    let is_one_unit = b.compare_with(Condition::Below, code_point, FIRST_ASTRAL);
    let one = b.int32(1);
    let two = b.int32(2);
    Some(b.select(is_one_unit, one, two))
}

fn made_code_point(b: &Builder, string: NodeId) -> Option<NodeId> {
    b.graph.is_op(string, &CHARACTER).then(|| b.graph.input(string, 0))
}

/// Atoms are the same just if their texts are.
fn same_character(cx: &Compilation, b: &mut Builder, left: NodeId, right: NodeId) -> Option<NodeId> {
    let (code_point, other) = match made_code_point(b, left) {
        Some(code_point) => (code_point, right),
        None => (made_code_point(b, right)?, left),
    };
    if let Some(other) = made_code_point(b, other) {
        return Some(b.compare(Condition::Equal, code_point, other));
    }
    let atom = cx.constant_string(b.graph, other).filter(|string| string.is_atom)?;
    Some(match atom.only_code_point {
        Some(expected) => b.is(code_point, expected.into()),
        None => b.boolean(false),
    })
}

/// Characters are in the order of their code points, unless one is a surrogate pair and the other is no less than the
/// first surrogate.
fn order(cx: &Compilation, b: &mut Builder, left: NodeId, right: NodeId) -> Option<NodeId> {
    let [left, right] = [left, right].map(|string| match cx.constant_string(b.graph, string) {
        Some(constant) => constant.only_code_point.map(|code_point| b.int32(code_point as i32)),
        None => made_code_point(b, string),
    });
    let code_points = [left?, right?];
    let [left_max, right_max] = code_points.map(|code_point| b.graph.ty(code_point).max);
    let is_in_order = left_max.min(right_max) < FIRST_SURROGATE || left_max.max(right_max) < FIRST_ASTRAL as i64;
    is_in_order.then(|| b.int(IntOp::Sub, code_points[0], code_points[1]))
}
