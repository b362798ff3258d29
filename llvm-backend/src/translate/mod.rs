//! A scheduled graph as LLVM IR: blocks, phis, memory and calls.

mod arithmetic;
mod exits;

use fanjet_backend::ExitTable;
use fanjet_graph::{
    BlockId, BranchHint, Field, FieldFlags, Graph, KeepAlive, NodeId, Op, Operator, Rep, Schedule, Storage, Traits,
};
use inkwell::AddressSpace;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::basic_block::BasicBlock;
use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::TargetMachine;
use inkwell::types::{BasicMetadataTypeEnum, BasicType, BasicTypeEnum, FunctionType};
use inkwell::values::{
    BasicMetadataValueEnum, BasicValue, BasicValueEnum, CallSiteValue, FunctionValue, InstructionValue, IntValue,
    PhiValue, PointerValue,
};

use crate::failure::Failure;
use crate::listing::Numbering;

/// What the code refers to by name.
pub(crate) mod symbol {
    pub const EXIT: &str = "fanjet_exit";
    pub const EXIT_TABLE: &str = "fanjet_exit_table";
    pub const WRAP_TO_INT32: &str = "fanjet_wrap_to_int32";
    pub const REMAINDER: &str = "fanjet_remainder";
}

/// What the code is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// To run in this process.
    Running,
    /// To show that code. Each instruction has the index of its node, plus 1, as its line in the debug information.
    Listing,
    /// To be linked elsewhere, so it holds no address of the back end's own.
    Linking,
}

/// Adds a function with the parameters of `graph` to `module`.
pub(crate) fn declare<'c>(
    context: &'c Context,
    module: &Module<'c>,
    machine: &TargetMachine,
    graph: &Graph,
    name: &str,
) -> FunctionValue<'c> {
    let function = module.add_function(name, signature(context, Rep::Word, graph.parameters().iter().copied()), None);
    let cpu = machine.get_cpu().to_string();
    let features = machine.get_feature_string().to_string_lossy();
    for (key, value) in [("target-cpu", &*cpu), ("target-features", &features)] {
        if !value.is_empty() {
            function.add_attribute(AttributeLoc::Function, context.create_string_attribute(key, value));
        }
    }
    function.add_attribute(AttributeLoc::Function, attribute(context, "nounwind"));
    function
}

/// Makes `graph` the body of `function`, and fills `table`.
pub(crate) fn define<'c>(
    context: &'c Context,
    module: &Module<'c>,
    function: FunctionValue<'c>,
    graph: &Graph,
    table: &mut ExitTable,
    vectorize: bool,
    purpose: Purpose,
) -> Result<(), Failure> {
    let schedule = Schedule::new(graph);
    let starts: Vec<_> =
        schedule.cfg.ids().map(|block| context.append_basic_block(function, &block.to_string())).collect();
    let mut translator = Translator {
        context,
        module,
        ir: context.create_builder(),
        function,
        graph,
        schedule: &schedule,
        vectorize,
        purpose,
        numbering: if purpose == Purpose::Listing { Some(Numbering::new(context, module, function)) } else { None },
        values: vec![None; graph.id_count()],
        ends: starts.clone(),
        starts,
        phis: Vec::new(),
        keep_alive: KeepAlive::new(graph, &schedule),
        exit_blocks: Vec::new(),
        table,
    };
    for block in schedule.cfg.ids() {
        translator.block(block)?;
    }
    translator.finish_phis();
    Ok(())
}

fn type_of(context: &Context, rep: Rep) -> BasicTypeEnum<'_> {
    match rep {
        Rep::Bool => context.bool_type().into(),
        Rep::Int32 => context.i32_type().into(),
        Rep::Float64 => context.f64_type().into(),
        Rep::Word | Rep::Tagged | Rep::None => context.i64_type().into(),
    }
}

fn signature(context: &Context, result: Rep, parameters: impl Iterator<Item = Rep>) -> FunctionType<'_> {
    let parameters: Vec<BasicMetadataTypeEnum> = parameters.map(|rep| type_of(context, rep).into()).collect();
    match result {
        Rep::None => context.void_type().fn_type(&parameters, false),
        rep => type_of(context, rep).fn_type(&parameters, false),
    }
}

fn attribute(context: &Context, name: &str) -> Attribute {
    context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0)
}

struct Translator<'c, 'a> {
    context: &'c Context,
    module: &'a Module<'c>,
    ir: Builder<'c>,
    function: FunctionValue<'c>,
    graph: &'a Graph,
    schedule: &'a Schedule,
    vectorize: bool,
    purpose: Purpose,
    numbering: Option<Numbering<'c>>,
    values: Vec<Option<BasicValueEnum<'c>>>,
    /// Guards split a block of the graph into several of LLVM's. These are the first and the last.
    starts: Vec<BasicBlock<'c>>,
    ends: Vec<BasicBlock<'c>>,
    phis: Vec<(NodeId, BlockId, PhiValue<'c>)>,
    keep_alive: KeepAlive,
    /// By the number of its state: each exit's block, and its phi of the ways' numbers.
    exit_blocks: Vec<(BasicBlock<'c>, PhiValue<'c>)>,
    table: &'a mut ExitTable,
}

impl<'c> Translator<'c, '_> {
    fn block(&mut self, block: BlockId) -> Result<(), Failure> {
        self.ir.position_at_end(self.starts[block.index()]);
        for &node in &self.schedule.nodes(block)[1..] {
            if !self.graph.op(node).is(Traits::STATE) {
                if let Some(numbering) = &self.numbering {
                    numbering.mark(self.context, &self.ir, node);
                }
                self.values[node.index()] = self.node(block, node)?;
            }
        }
        self.ends[block.index()] = self.current();
        Ok(())
    }

    fn node(&mut self, block: BlockId, node: NodeId) -> Result<Option<BasicValueEnum<'c>>, Failure> {
        let graph = self.graph;
        let successor = |index: usize| self.starts[self.schedule.cfg[block].successors[index].index()];
        match *graph.op(node) {
            Op::Goto => {
                self.ir.build_unconditional_branch(successor(0))?;
            }
            Op::Branch(hint) => self.branch(self.int_input(node, 0), hint, successor(0), successor(1))?,
            Op::Switch => self.switch(block, node)?,
            Op::Return => {
                self.ir.build_return(Some(&self.int_input(node, 0)))?;
            }
            Op::Exit => self.exit(node)?,
            Op::Guard => self.exit_when(node, self.int_input(node, 0), false)?,
            Op::Checkpoint => {}
            Op::Store(field) | Op::StoreElement(field) => self.store(node, field)?,
            Op::CallNative(callee) => return self.call(node, callee),
            Op::Parameter(index) => return Ok(self.function.get_nth_param(index)),
            Op::Load(field) | Op::Read(field) | Op::LoadElement(field) => return self.load(node, field).map(Some),
            Op::StackSlot(size, _) => return self.stack_slot(size).map(Some),
            Op::Phi => {
                let phi = self.ir.build_phi(type_of(self.context, graph.rep(node)), "")?;
                self.phis.push((node, block, phi));
                return Ok(Some(phi.as_basic_value()));
            }
            _ => return self.arithmetic(node).map(Some),
        }
        Ok(None)
    }

    fn finish_phis(&self) {
        for &(node, block, phi) in &self.phis {
            for (index, predecessor) in self.schedule.cfg[block].predecessors.iter().enumerate() {
                phi.add_incoming(&[(&self.input(node, index + 1), self.ends[predecessor.index()])]);
            }
        }
    }

    fn current(&self) -> BasicBlock<'c> {
        self.ir.get_insert_block().expect("the builder is in a block")
    }

    fn new_block(&self) -> BasicBlock<'c> {
        self.context.insert_basic_block_after(self.current(), "")
    }

    fn value(&self, node: NodeId) -> BasicValueEnum<'c> {
        match (self.graph.constant(node), type_of(self.context, self.graph.rep(node))) {
            (Some(bits), BasicTypeEnum::FloatType(float)) => float.const_float(f64::from_bits(bits)).into(),
            (Some(bits), int) => {
                let int = int.into_int_type();
                int.const_int(bits & u64::MAX >> (64 - int.get_bit_width()), false).into()
            }
            (None, _) => self.values[node.index()].expect("the schedule puts each value before its uses"),
        }
    }

    fn input(&self, node: NodeId, index: usize) -> BasicValueEnum<'c> {
        self.value(self.graph.input(node, index))
    }

    fn int_input(&self, node: NodeId, index: usize) -> IntValue<'c> {
        self.input(node, index).into_int_value()
    }

    fn branch(
        &self,
        condition: IntValue<'c>,
        hint: BranchHint,
        if_true: BasicBlock<'c>,
        if_false: BasicBlock<'c>,
    ) -> Result<(), Failure> {
        /// What LLVM gives `__builtin_expect`.
        const LIKELY: u64 = 2000;
        let branch = self.ir.build_conditional_branch(condition, if_true, if_false)?;
        let weights = match hint {
            BranchHint::None => return Ok(()),
            BranchHint::Likely => [LIKELY, 1],
            BranchHint::Unlikely => [1, LIKELY],
        };
        let [taken, not_taken] = weights.map(|weight| self.context.i32_type().const_int(weight, false).into());
        self.annotate(branch, "prof", &[self.context.metadata_string("branch_weights").into(), taken, not_taken])
    }

    fn switch(&self, block: BlockId, node: NodeId) -> Result<(), Failure> {
        let (cases, default) = self.schedule.cfg.cases(self.graph, block);
        let case = |(value, target): (i32, BlockId)| {
            (self.context.i32_type().const_int(value.cast_unsigned().into(), false), self.starts[target.index()])
        };
        let cases: Vec<_> = cases.into_iter().map(case).collect();
        self.ir.build_switch(self.int_input(node, 0), self.starts[default.index()], &cases)?;
        Ok(())
    }

    fn annotate(
        &self,
        instruction: InstructionValue<'c>,
        kind: &str,
        values: &[BasicMetadataValueEnum<'c>],
    ) -> Result<(), Failure> {
        let result = instruction.set_metadata(self.context.metadata_node(values), self.context.get_kind_id(kind));
        result.map_err(Failure::refused)
    }

    fn pointer(&self, address: IntValue<'c>) -> Result<PointerValue<'c>, Failure> {
        Ok(self.ir.build_int_to_ptr(address, self.context.ptr_type(AddressSpace::default()), "")?)
    }

    fn stack_slot(&self, size: u32) -> Result<BasicValueEnum<'c>, Failure> {
        let entry = self.context.create_builder();
        match self.starts[0].get_first_instruction() {
            Some(first) => entry.position_before(&first),
            None => entry.position_at_end(self.starts[0]),
        }
        let slot = entry.build_alloca(self.context.i64_type().array_type(size.div_ceil(8)), "")?;
        Ok(self.ir.build_ptr_to_int(slot, self.context.i64_type(), "")?.into())
    }

    fn stored_type(&self, storage: Storage) -> BasicTypeEnum<'c> {
        match storage {
            Storage::Int8 | Storage::Uint8 => self.context.i8_type().into(),
            Storage::Int16 | Storage::Uint16 => self.context.i16_type().into(),
            Storage::Float32 => self.context.f32_type().into(),
            _ => type_of(self.context, storage.rep()),
        }
    }

    fn address(&self, node: NodeId, field: Field) -> Result<PointerValue<'c>, Failure> {
        let word = self.context.i64_type();
        let step = |pointer, ty: BasicTypeEnum<'c>, index| {
            // SAFETY: one integer index is valid for any element type.
            unsafe { self.ir.build_gep(ty, pointer, &[index], "") }
        };
        let mut pointer = self.pointer(self.int_input(node, 0))?;
        if field.offset != 0 {
            pointer = step(pointer, self.context.i8_type().into(), word.const_int(field.offset.into(), false))?;
        }
        if matches!(self.graph.op(node), Op::LoadElement(_) | Op::StoreElement(_)) {
            // The index is not negative, so either extension is right. The unsigned one is free, but the vectorizer
            // sees through only the signed one.
            let index = self.ir.build_int_cast_sign_flag(self.int_input(node, 1), word, self.vectorize, "")?;
            let unit = if field.stride() == 1 { Storage::Uint8 } else { field.storage };
            pointer = step(pointer, self.stored_type(unit), index)?;
        }
        Ok(pointer)
    }

    fn load(&self, node: NodeId, field: Field) -> Result<BasicValueEnum<'c>, Failure> {
        let value = self.ir.build_load(self.stored_type(field.storage), self.address(node, field)?, "")?;
        if field.flags.contains(FieldFlags::VOLATILE)
            && let Some(load) = value.as_instruction_value()
        {
            load.set_volatile(true).map_err(Failure::refused)?;
        }
        if field.flags.contains(FieldFlags::BYTE_INDEXED)
            && let Some(load) = value.as_instruction_value()
        {
            load.set_alignment(1).map_err(Failure::refused)?;
        }
        self.resize(
            value,
            type_of(self.context, field.storage.rep()),
            matches!(field.storage, Storage::Int8 | Storage::Int16),
        )
    }

    fn store(&self, node: NodeId, field: Field) -> Result<(), Failure> {
        let value = self.input(node, self.graph.inputs(node).len() - 1);
        let value = self.resize(value, self.stored_type(field.storage), false)?;
        let store = self.ir.build_store(self.address(node, field)?, value)?;
        if field.flags.contains(FieldFlags::BYTE_INDEXED) {
            store.set_alignment(1).map_err(Failure::refused)?;
        }
        Ok(())
    }

    fn resize(
        &self,
        value: BasicValueEnum<'c>,
        ty: BasicTypeEnum<'c>,
        signed: bool,
    ) -> Result<BasicValueEnum<'c>, Failure> {
        Ok(match value {
            _ if value.get_type() == ty => value,
            BasicValueEnum::FloatValue(float) => self.ir.build_float_cast(float, ty.into_float_type(), "")?.into(),
            _ => self.ir.build_int_cast_sign_flag(value.into_int_value(), ty.into_int_type(), signed, "")?.into(),
        })
    }

    fn call(&self, node: NodeId, callee: &Operator) -> Result<Option<BasicValueEnum<'c>>, Failure> {
        let operands = &self.graph.operands(node)[1..];
        let ty = signature(self.context, callee.rep, operands.iter().map(|&operand| self.graph.rep(operand)));
        let arguments: Vec<BasicMetadataValueEnum> =
            operands.iter().map(|&operand| self.value(operand).into()).collect();
        let call = self.ir.build_indirect_call(ty, self.pointer(self.int_input(node, 0))?, &arguments, "")?;
        for (&operand, index) in operands.iter().zip(0..) {
            // The C convention has the caller widen a `bool`.
            if self.graph.rep(operand) == Rep::Bool {
                call.add_attribute(AttributeLoc::Param(index), attribute(self.context, "zeroext"));
            }
        }
        for &(pointer, _) in self.keep_alive.after(node) {
            let ty = signature(self.context, Rep::None, [Rep::Word].into_iter());
            let nothing = self.context.create_inline_asm(ty, String::new(), "r".into(), true, false, None, false);
            self.ir.build_indirect_call(ty, nothing, &[self.value(pointer).into()], "")?;
        }
        Ok(call.try_as_basic_value().basic())
    }

    /// Calls a function that is declared on first use.
    fn call_named(
        &self,
        name: &str,
        ty: FunctionType<'c>,
        arguments: &[BasicMetadataValueEnum<'c>],
    ) -> Result<CallSiteValue<'c>, Failure> {
        Ok(self.ir.build_call(self.declare(name, ty), arguments, "")?)
    }

    fn declare(&self, name: &str, ty: FunctionType<'c>) -> FunctionValue<'c> {
        self.module.get_function(name).unwrap_or_else(|| self.module.add_function(name, ty, None))
    }
}
