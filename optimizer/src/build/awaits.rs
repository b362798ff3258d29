//! Decides for each `await` whether native code tries to go straight on.

use fanjet_bytecode::Op as Instruction;
use fanjet_graph::{Label, NodeId};
use fanjet_runtime::{Protector, Value};
use fanjet_typefeedback::SlotFamily;

use super::Walker;
use crate::choices::Chosen;
use crate::values::JsValues;

impl Walker<'_, '_, '_> {
    /// Builds `SkipAwait`. The path that skips goes straight to where the next instruction would send it, so the one
    /// that is left has the hole.
    pub(super) fn skip_await(&mut self, call: NodeId, value: NodeId) -> NodeId {
        let next = self.function.code.ops[self.registers.pc as usize + 1];
        let Instruction::JumpIf { src, target, slot, .. } = next else { unreachable!("a jump tests what is skipped") };
        let oracle = &self.function.oracle;
        let seen = oracle.operand_types(oracle.id_of(SlotFamily::Operand, slot)).seen().unwrap_or_default();
        // Suspending is always right, and ends the path. So a function that waits for real is compiled in small parts.
        let always_suspends = seen.jumps.taken == 0 && seen.jumps.not_taken > 0;
        let chosen = if always_suspends {
            Chosen::AlwaysWaited
        } else if self.cx.relies_on(Protector::Promise) {
            Chosen::GoesOn
        } else {
            Chosen::PromiseChanged
        };
        self.note(self.registers.pc, chosen);
        if chosen == Chosen::GoesOn {
            let mut suspends = Label::default();
            let result = self.site().skip_await(call, value, &mut suspends);
            self.registers.set(src, result);
            self.jump(target);
            self.b.bind(suspends);
        }
        self.b.value(Value::HOLE)
    }
}
