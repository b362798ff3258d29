//! `arguments` and the rest array, from the values of an inlined call or of the native one.

use fanjet_bytecode::{ArgumentsKind, Op as Instruction, Reg};
use fanjet_graph::NodeId;
use fanjet_typefeedback::{Slot, SlotFamily};

use super::{Arguments, Walker};
use crate::constants::value_of;
use crate::speculation::Guess;
use crate::values::JsValues;
use crate::{fields, types};

/// With more arguments than this, their number is not guessed.
const MAX_GUESSED_COUNT: i32 = 10;

impl Walker<'_, '_, '_> {
    pub(super) fn create_arguments(&mut self, kind: ArgumentsKind) -> NodeId {
        let callee = self.registers.get(Reg::CALLEE);
        match self.arguments.clone() {
            Arguments::Known(values) => self.site().create_arguments(kind, &values, callee),
            Arguments::Native { count, pointer } => self.site().create_native_arguments(kind, count, pointer, callee),
        }
    }

    pub(super) fn create_rest(&mut self, skip: usize) -> NodeId {
        match self.arguments.clone() {
            Arguments::Known(values) => self.site().create_array(values.get(skip..).unwrap_or_default()),
            Arguments::Native { count, pointer } => self.site().create_native_rest(count, pointer, skip),
        }
    }

    /// The number of arguments that every call so far has had.
    fn usual_count(&self, slot: Slot) -> Option<usize> {
        let oracle = &self.function.oracle;
        let word = oracle.word(oracle.id_of(SlotFamily::Word, slot)).seen()?;
        value_of(word.0).as_int().filter(|&count| count <= MAX_GUESSED_COUNT).map(|count| count as usize)
    }

    /// If the native function's first instruction has just made a list of its arguments, and their number has never
    /// varied, goes on as if the function were inlined with that many.
    ///
    /// An interpreter frame that an exit rebuilds has no arguments to make the list from. So the guard comes after that
    /// instruction, and the list of any length is left for its exit alone to make.
    pub(super) fn guess_argument_count(&mut self) {
        let Arguments::Native { count, pointer } = self.arguments else { return };
        let (first, dst, slot) = match self.function.code.ops[..] {
            [_, Instruction::CreateRest { .. }, ..] => return,
            [
                first @ (Instruction::CreateArguments { dst, slot, .. } | Instruction::CreateRest { dst, slot, .. }),
                ..,
            ] => (first, dst, slot),
            _ => return,
        };
        let Some(usual) = self.usual_count(slot) else { return };
        self.registers.pc = 1;
        self.registers.forget_checkpoint();
        let is_usual = self.b.is(count, usual as u64);
        let cx = self.cx;
        let mut site = self.site();
        if !cx.options.escape_analysis || !site.attempt(Guess::ArgumentCount) {
            return;
        }
        site.guard(is_usual, Guess::ArgumentCount);

        let field = fields::STACK_VALUES.holding(types::VALUE);
        let values: Vec<NodeId> = (0..usual as u32).map(|index| self.b.load(field.at(index), pointer)).collect();
        let undefined = self.b.undefined();
        for index in 0..self.function.code.parameter_count {
            let value = values.get(usize::from(index)).copied().unwrap_or(undefined);
            self.registers.set(Reg(Reg::FIRST_PARAMETER.0 + index), value);
        }
        self.arguments = Arguments::Known(values);
        let list = self.instruction(0, first);
        self.registers.set(dst, list);
        self.registers.forget_checkpoint();
    }
}
