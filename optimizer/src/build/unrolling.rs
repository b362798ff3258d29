//! Which turns of a loop are built as straight code.
//!
//! A turn is unrolled if it takes the next element of a short list by a counter that is still a constant. The list's
//! length is a constant too, so the test that ends the loop folds. If it does not, the remaining turns become a loop.
//! The same goes for the next of an object's known keys, and for a step of an array iterator whose position is known.

use fanjet_bytecode::{Mutability, Op as Instruction, Reg, RuntimeFn};
use fanjet_graph::NodeId;
use fanjet_runtime::Value;

use super::Walker;
use crate::emit::MAX_EXPECTED_ELEMENTS;
use crate::values::JsGraph;

/// Bounds the copies of one function's loops, in instructions.
const MAX_UNROLLED: u32 = 400;

/// The longest list of any values for which a loop is unrolled.
const MAX_TURNS: usize = 8;

/// Likewise, if each turn has calls for the inliner to spend its budget on.
const MAX_CALLING_TURNS: usize = 4;

/// A body of at most this many instructions does little more than copy what an iterator gives.
const MAX_SMALL_BODY: usize = 20;

impl Walker<'_, '_, '_> {
    /// Whether to build one turn of the loop as straight code. Its backward jump then leads here again.
    pub(super) fn unrolls(&mut self, pc: u32, end: u32) -> bool {
        if self.unrolled + end - pc > MAX_UNROLLED {
            return false;
        }
        let body = &self.function.code.ops[pc as usize..end as usize];
        let has_calls = body
            .iter()
            .any(|instruction| matches!(instruction, Instruction::Call { .. } | Instruction::CallMethod { .. }));
        let steps_through_a_list = |(at, instruction): (usize, &Instruction)| {
            let &Instruction::LoadKeyed { object, key, .. } = instruction else { return false };
            let Some(index) = self.counter(pc, body, key) else { return false };
            let Some(list) = self.list_in(pc, &body[..at], object) else { return false };
            self.turns_over(list, has_calls).is_some_and(|length| (-1..=length as i32).contains(&index))
        };
        let unrolls = body.iter().enumerate().any(steps_through_a_list)
            || self.takes_a_known_key(body)
            || (has_calls && self.steps_an_iterator(pc, body));
        if unrolls {
            self.unrolled += end - pc;
        }
        unrolls
    }

    /// Whether `body` is that of a `for-in` over a constant enumeration. It starts by moving the operands together.
    fn takes_a_known_key(&mut self, body: &[Instruction]) -> bool {
        let [
            _,
            Instruction::Move { src: list, .. },
            Instruction::Move { src: count, .. },
            Instruction::Runtime { function: RuntimeFn::ForInKey, .. },
            ..,
        ] = *body
        else {
            return false;
        };
        let [list, count] = [list, count].map(|reg| self.registers.get(reg));
        self.site().known_enumerated_key(list, count).is_some()
    }

    /// Whether `body` takes the next step of an array iterator, and only a few will follow: its list is short, or the
    /// loop counts down from a small constant, as when it takes an array apart.
    fn steps_an_iterator(&mut self, pc: u32, body: &[Instruction]) -> bool {
        let most = if body.len() <= MAX_SMALL_BODY { MAX_TURNS } else { MAX_CALLING_TURNS };
        let counts_down = body.iter().any(|instruction| {
            let &Instruction::Decrement { dst, .. } = instruction else { return false };
            self.counter(pc, body, dst).is_some_and(|left| (0..=MAX_EXPECTED_ELEMENTS as i32).contains(&left))
        });
        body.iter().any(|instruction| {
            let &Instruction::CallMethod { this, .. } = instruction else { return false };
            if !self.function.liveness.is_live_before(pc, this) {
                return false;
            }
            let iterator = self.registers.get(this);
            let Some(position) = self.site().iterator_position(iterator) else { return false };
            // A loop that calls another of its methods would never get further.
            let has_moved = self.last_step.replace((iterator, position.index)) != Some((iterator, position.index));
            has_moved && (counts_down || position.length.is_some_and(|length| length <= most))
        })
    }

    /// The value of `reg` at the header `pc`, if it is a constant that the loop's `body` changes.
    fn counter(&self, pc: u32, body: &[Instruction], reg: Reg) -> Option<i32> {
        if !self.function.liveness.is_live_before(pc, reg) {
            return None;
        }
        let value = self.b.graph.known_value(self.registers.get(reg)).and_then(Value::as_int)?;
        body.iter().any(|instruction| instruction.writes() == Some(reg)).then_some(value)
    }

    /// What `reg` holds at the header `pc`, or else the captured variable that the start of the loop's `body` loads into it.
    fn list_in(&mut self, pc: u32, body: &[Instruction], reg: Reg) -> Option<NodeId> {
        let liveness = &self.function.liveness;
        if liveness.is_live_before(pc, reg) {
            return Some(self.registers.get(reg));
        }
        let load = body.iter().rfind(|instruction| instruction.writes() == Some(reg))?;
        let &Instruction::LoadContext { mutability, context, depth, index, .. } = load else { return None };
        if mutability == Mutability::Mutable || !liveness.is_live_before(pc, context) {
            return None;
        }
        let context = self.registers.get(context);
        self.site().likely_variable(context, depth, index)
    }

    /// The length of `list`, if a loop over it is worth unrolling.
    fn turns_over(&mut self, list: NodeId, has_calls: bool) -> Option<usize> {
        if has_calls && let Some(functions) = self.site().function_list(list) {
            return Some(functions.len());
        }
        let length = self.site().short_list(list)?.length;
        (length <= if has_calls { MAX_CALLING_TURNS } else { MAX_TURNS }).then_some(length)
    }
}
