//! What each instruction builds.

use fanjet_bytecode::{GeneratorLayout, JumpTable, Op as Instruction, RegOrInt, Regs, RuntimeFn, Test};
use fanjet_graph::{BranchHint, Condition, Conversion, Graph, Label, NodeId, Rep};
use fanjet_runtime::abi::calls::Store;
use fanjet_runtime::{Value, interpreter};
use fanjet_typefeedback::Slot;

use super::Walker;
use super::registers::Values;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};
use crate::{fields, natives, types};

impl Walker<'_, '_, '_> {
    fn operand(&mut self, operand: RegOrInt) -> NodeId {
        match operand {
            RegOrInt::Reg(reg) => self.registers.get(reg),
            RegOrInt::Int(int) => self.b.value(int),
        }
    }

    fn all(&self, regs: Regs) -> Values {
        self.registers.get_all(regs.iter())
    }

    /// Gives the value for the instruction's destination, if it has one.
    pub(super) fn instruction(&mut self, pc: u32, instruction: Instruction) -> NodeId {
        if let Some(binary) = instruction.as_binary() {
            let left = self.registers.get(binary.left);
            let right = self.operand(binary.right);
            let truncated = self.is_truncated(pc, binary.dst);
            return self.site().binary(binary.op, left, right, binary.slot, truncated);
        }
        if let Some(unary) = instruction.as_unary() {
            let value = self.registers.get(unary.src);
            return self.site().unary(unary.op, value, unary.slot);
        }
        if instruction.writes().is_some() {
            return self.value(instruction);
        }
        match instruction.as_compare_jump() {
            Some(jump) => {
                let left = self.registers.get(jump.left);
                let right = self.operand(jump.right);
                let outcome = self.site().compare(jump.op, true, left, right, jump.slot);
                self.jump_when(outcome, jump.when, jump.target, jump.slot);
            }
            None => self.effect(pc, instruction),
        }
        Graph::NOTHING
    }

    fn jump_when(&mut self, condition: NodeId, when: bool, target: fanjet_bytecode::Label, slot: Slot) {
        let condition = if when { condition } else { self.b.not(condition) };
        let hint = self.hint(slot, target);
        self.jump_if(condition, hint, target);
    }

    /// The registers that the instruction reads, in the order of its fields.
    fn reads(&self, instruction: Instruction) -> Values {
        let mut values = Values::new();
        instruction.for_each_read(|reg| values.push(self.registers.get(reg)));
        values
    }

    fn value(&mut self, instruction: Instruction) -> NodeId {
        let cx = self.cx;
        let function = self.function;
        let undefined = self.b.undefined();
        let reads = self.reads(instruction);
        let name = |name: fanjet_bytecode::NameId| cx.linked(function, |linked| linked.names[name.index()]);
        let constant =
            |constant: fanjet_bytecode::ConstantId| cx.linked(function, |linked| linked.constants[constant.index()]);
        let bit = match instruction {
            Instruction::Test { test, when, .. } => {
                let outcome = self.site().test(test, reads[0]);
                if when { outcome } else { self.b.not(outcome) }
            }
            Instruction::Compare { op, when, slot, .. } => self.site().compare(op, when, reads[0], reads[1], slot),
            Instruction::IsFastArray { slot, .. } => self.site().is_fast_array(reads[0], slot),
            Instruction::InstanceOf { slot, .. } => self.site().instance_of(reads[0], reads[1], slot),
            Instruction::In { slot, .. } => self.site().has_property(reads[0], reads[1], slot),
            Instruction::Move { .. } => reads[0],
            Instruction::LoadInt { value, .. } => self.b.value(value),
            Instruction::LoadLiteral { literal, .. } => self.b.value(literal),
            Instruction::LoadConstant { constant: id, .. } => self.b.value(constant(id)),
            Instruction::ToString { slot, .. } => self.site().stringify(reads[0], slot),
            Instruction::ToKey { .. } => {
                self.site().convert_unless(reads[0], types::VALUE.without(types::OBJECT), &natives::TO_KEY, &reads)
            }
            Instruction::ToObject { .. } => {
                self.site().convert_unless(reads[0], types::OBJECT, &natives::TO_OBJECT, &reads)
            }
            Instruction::ConvertReceiver { .. } => self.site().convert_receiver(reads[0]),
            Instruction::TypeOf { .. } => self.site().type_of(reads[0]),

            Instruction::LoadContext { mutability, depth, index, .. } => {
                let next = function.code.ops[self.registers.pc as usize + 1];
                let is_checked = matches!(
                    next,
                    Instruction::CheckInitialized { .. }
                        | Instruction::JumpIf { test: Test::Hole, .. }
                        | Instruction::StoreContext { .. }
                );
                self.site().load_variable(reads[0], depth, index, mutability, is_checked)
            }
            Instruction::LoadGlobal { for_typeof, name: id, slot, .. } => {
                self.site().load_global(name(id), for_typeof, slot)
            }
            Instruction::LoadNamed { name: id, slot, .. } => self.site().load_named(reads[0], reads[0], name(id), slot),
            Instruction::LoadSuper { name: id, slot, .. } => self.site().load_named(reads[0], reads[1], name(id), slot),
            Instruction::LoadKeyed { slot, .. } => self.site().load_keyed(reads[0], reads[1], slot),
            Instruction::LoadPrivate { slot, .. } => self.site().load_private(reads[0], reads[1], slot),
            Instruction::GetPrototype { .. } => self.site().prototype_of(reads[0]),

            Instruction::CreateObject { layout, .. } => {
                self.site().create_object(cx.linked(function, |linked| linked.shapes[layout.index()]), &reads)
            }
            Instruction::CopyObject { omits, layout, slot, .. } => {
                let keys = cx.linked(function, |linked| linked.shapes[layout.index()]);
                self.site().copy_object(reads[0], keys, omits, slot)
            }
            Instruction::ListProperties { keys, values, slot, .. } => {
                self.site().list_properties(reads[0], keys, values, slot)
            }
            Instruction::Runtime { function: RuntimeFn::MirrorArguments, .. } => {
                self.site().mirror_arguments(reads[0], &reads[1..]);
                undefined
            }
            Instruction::Runtime { function: RuntimeFn::MirrorAssignment, .. }
                if self.site().mirror_assignment(reads[0], reads[1], reads[2]).is_some() =>
            {
                undefined
            }
            Instruction::Runtime { function: RuntimeFn::ForInKeys, .. } => self.site().for_in_keys(reads[0]),
            Instruction::Runtime { function: RuntimeFn::CreateGenerator, .. } => {
                self.site().call(&natives::CREATE_GENERATOR, &reads)
            }
            Instruction::Runtime { function: RuntimeFn::BeginAsyncCall, .. } => self.site().begin_async_call(reads[0]),
            Instruction::SkipAwait { .. } => self.skip_await(reads[0], reads[1]),
            Instruction::Await { .. } => self.site().call(&natives::BEGIN_AWAIT, &reads),
            Instruction::Runtime { function: RuntimeFn::PromiseOfCall, .. } => self.site().promise_of_call(reads[0]),
            Instruction::Runtime { function: RuntimeFn::ResolveAsyncCall, .. } => {
                self.site().resolve_async_call(reads[0], reads[1])
            }
            Instruction::Runtime { function: RuntimeFn::ForInKey, .. } => self.site().for_in_key(reads[0], reads[1]),
            Instruction::Runtime { function: RuntimeFn::ForInHas, .. } => {
                self.site().for_in_has(reads[0], reads[1], reads[2])
            }
            Instruction::CreateArray { .. } => self.site().create_array(&reads),
            Instruction::CreateConstantArray { constant: id, .. } => self.site().create_constant_array(constant(id)),
            Instruction::CreateClosure { child, slot, .. } => self.site().create_closure(child, slot, reads[0]),
            Instruction::CreateContext { length, .. } => self.site().create_context(reads[0], length),
            Instruction::CreateArguments { kind, .. } => self.create_arguments(kind),
            Instruction::CreateRest { skip, .. } => self.create_rest(skip.into()),

            Instruction::Call { slot, .. } => self.site().call_function(reads[0], undefined, &reads[1..], slot),
            Instruction::CallMethod { slot, .. } => self.site().call_function(reads[0], reads[1], &reads[2..], slot),
            Instruction::Construct { slot, .. } => self.site().construct(reads[0], reads[1], &reads[2..], slot),
            Instruction::CallSpread { slot, .. } => {
                self.site().call_spread(reads[0], reads[1], &reads[2..], slot, false)
            }
            Instruction::ConstructSpread { slot, .. } => {
                self.site().call_spread(reads[0], reads[1], &reads[2..], slot, true)
            }
            Instruction::Runtime { function: RuntimeFn::SetFunctionName, .. }
                if self.site().has_name_already(&reads) =>
            {
                undefined
            }
            Instruction::Runtime { function: RuntimeFn::AppendSpread, .. }
                if self.extend_literal(reads[0], |site| site.likely_iteration(reads[1])).is_some() =>
            {
                undefined
            }
            Instruction::Runtime { function: RuntimeFn::CreateRegExp, .. }
                if let Some(regexp) = self.site().regexp_literal(reads[1]) =>
            {
                regexp
            }
            Instruction::Runtime { function: RuntimeFn::AppendSpread, .. } if self.spreads_generators() => {
                self.b.value(true)
            }
            Instruction::Runtime { function: RuntimeFn::AppendSpread, .. } => {
                self.site().append(reads[0], reads[1], true);
                undefined
            }
            Instruction::Runtime { function, args, .. } => {
                let operation = cx.named_address(self.b, interpreter::operation(function) as usize, "operation");
                let arguments = self.all(args);
                self.site().call_with_list(&natives::RUN_OPERATION, &[operation], &arguments)
            }

            Instruction::Catch { .. } => {
                let caught = self.site().call(&natives::CATCH, &[]);
                let is_terminating = self.b.is_value(caught, Value::HOLE);
                self.b.when(is_terminating, BranchHint::Unlikely, |b| b.throw());
                caught
            }
            Instruction::CreateGenerator { slot, .. } => self.site().create_generator(reads[0], &reads[1..], slot),
            Instruction::GeneratorBody { .. } => self.site().generator_body(reads[0]),
            Instruction::Yield { point, .. } => {
                self.yield_result(reads[0], reads[1], point);
                undefined
            }
            Instruction::ResumeMode { .. } => self.b.load(fields::RESUME_MODE, reads[0]),
            Instruction::ResumeValue { .. } => self.b.load(fields::RESUME_VALUE, reads[0]),
            other => unreachable!("{} is arithmetic, or writes no register", other.name()),
        };
        self.b.boxed(bit)
    }

    fn effect(&mut self, pc: u32, instruction: Instruction) {
        let cx = self.cx;
        let function = self.function;
        let reads = self.reads(instruction);
        let name = |name: fanjet_bytecode::NameId| cx.linked(function, |linked| linked.names[name.index()]);
        match instruction {
            Instruction::NoteCallee { .. } => {}
            Instruction::AnnounceCall { .. } => self.site().announce_call(reads[0], reads[1]),
            Instruction::Jump { target } => self.jump(target),
            Instruction::JumpIfTrue { target, slot, .. } | Instruction::JumpIfFalse { target, slot, .. } => {
                let is_truthy = self.b.truthy(reads[0]);
                self.jump_when(is_truthy, matches!(instruction, Instruction::JumpIfTrue { .. }), target, slot);
            }
            Instruction::JumpIf { test, when, target, slot, .. } => {
                let outcome = self.site().test(test, reads[0]);
                self.jump_when(outcome, when, target, slot);
            }
            Instruction::Switch { table, .. } => self.switch(reads[0], &function.code.jump_tables[table.index()]),

            Instruction::StoreContext { mutability, depth, index, .. } => {
                self.site().store_variable(reads[1], depth, index, mutability, reads[0])
            }
            Instruction::CheckInitialized { name: id, .. } => self.site().check_initialized(reads[0], name(id)),
            Instruction::StoreGlobal { strict, name: id, slot, .. } => {
                self.site().store_global(name(id), reads[0], strict, slot)
            }
            Instruction::StoreNamed { strict, name: id, slot, .. } => {
                self.site().store_named(Store::assign(strict), reads[0], name(id), reads[1], slot)
            }
            Instruction::DefineNamed { name: id, slot, .. } => {
                self.site().store_named(Store::Define, reads[0], name(id), reads[1], slot)
            }
            Instruction::StoreKeyed { strict, slot, .. } => {
                self.site().store_keyed(Store::assign(strict), reads[0], reads[1], reads[2], slot)
            }
            Instruction::DefineKeyed { slot, .. } => {
                self.site().store_keyed(Store::Define, reads[0], reads[1], reads[2], slot)
            }
            Instruction::CopyProperties { assigns, slot, .. } => {
                self.site().copy_properties(reads[0], reads[1], assigns, slot)
            }
            Instruction::StorePrivate { slot, .. } => {
                self.site().store_keyed(Store::AssignPrivate, reads[0], reads[1], reads[2], slot)
            }
            Instruction::DefinePrivate { slot, .. } => {
                self.site().store_keyed(Store::DefinePrivate, reads[0], reads[1], reads[2], slot)
            }
            Instruction::AppendElement { .. } if self.extend_literal(reads[0], |_| Some(vec![reads[1]])).is_some() => {}
            Instruction::AppendElement { .. } => _ = self.site().append(reads[0], reads[1], false),

            Instruction::Return { .. } => self.b.goto(&mut self.returns, &reads),
            Instruction::Resume { slot, .. } => self.resume(slot),
            Instruction::Finish { .. } => self.set_state(reads[0], GeneratorLayout::FINISHED),
            Instruction::Abandon { .. } => {
                self.set_state(reads[0], GeneratorLayout::FINISHED);
                self.b.throw();
            }
            Instruction::Suspend { .. } => self.suspend(pc, reads[0], reads[1]),
            Instruction::Throw { rethrow, .. } => {
                self.site().throw_with(if rethrow { &natives::RETHROW } else { &natives::THROW }, &reads)
            }
            Instruction::ThrowError { kind, message } => {
                let arguments = [
                    self.b.int32(kind as i32),
                    self.b.value(cx.linked(function, |linked| linked.constants[message.index()])),
                ];
                let mut site = self.site();
                if site.attempt(Guess::NeverRuns) {
                    site.exit(Guess::NeverRuns)
                } else {
                    site.throw_with(&natives::THROW_ERROR, &arguments)
                }
            }
            other => unreachable!("{} is a loop's, compares, or writes a register", other.name()),
        }
    }

    fn suspend(&mut self, pc: u32, generator: NodeId, value: NodeId) {
        let saved = self.b.load(fields::SAVED_REGISTERS, generator);
        for reg in self.function.liveness.after(pc) {
            self.b.store(fields::SAVED_REGISTER.at(reg.0.into()), saved, self.registers.get(reg));
        }
        self.b.barrier(saved, generator, saved);
        let next = self.b.int32(pc as i32 + 1);
        self.b.store(fields::RESUME_PC, generator, next);
        self.b.goto(&mut self.returns, &[value]);
    }

    /// A row of equality tests, which every pass can see through. Lowering makes a `Switch` of what is left of it.
    fn switch(&mut self, value: NodeId, table: &JumpTable) {
        let mut no_case = Label::default();
        let mut site = self.site();
        let key = if site.attempt(types::INT32) && site.b.graph.can_be(value, types::NUMBER) {
            site.require_int32(value)
        } else {
            let b = &mut *self.b;
            let is_number = b.has_type(value, types::NUMBER);
            let number = b.unbox_number(value);
            b.goto_unless(is_number, BranchHint::None, &mut no_case, &[]);
            let key = b.convert(Conversion::FloatToSigned, Rep::Int32, number);
            let back = b.convert(Conversion::SignedToFloat, Rep::Float64, key);
            let is_integer = b.compare(Condition::Equal, back, number);
            b.goto_unless(is_integer, BranchHint::None, &mut no_case, &[]);
            key
        };
        for (&target, offset) in table.targets.iter().zip(0..) {
            let is_case = self.b.is(key, table.low.wrapping_add(offset) as u64);
            self.jump_if(is_case, BranchHint::None, target);
        }
        self.b.goto(&mut no_case, &[]);
        self.b.bind(no_case);
    }
}
