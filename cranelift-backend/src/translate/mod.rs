//! A scheduled graph as Cranelift's IR: blocks, memory and calls.

mod arithmetic;
mod exits;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, Function, InstBuilder, JumpTableData, MemFlagsData, SigRef, Signature, StackSlot,
    StackSlotData, StackSlotKind, Type, Value,
};
use cranelift_codegen::isa::CallConv;
use fanjet_backend::{Error, ExitTable, Slots};
use fanjet_graph::{BlockId, BranchHint, Field, Graph, KeepAlive, NodeId, Op, Rep, Schedule, Storage, Traits};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const ACCESS: MemFlagsData = MemFlagsData::new().with_notrap();

/// More constants than this are not held at once, since each may take a register.
const MAX_SHARED_CONSTANTS: usize = 8;

/// The frame is made with no test of the stack, so a function whose exits need more slots than this is refused.
const MAX_SLOTS: u32 = 8_192;

type Values = SmallVec<[Value; 8]>;

/// Translates `graph` into the empty `function`, and fills `table`, whose address the code keeps.
pub(crate) fn function(
    graph: &Graph,
    convention: CallConv,
    table: &mut ExitTable,
    function: &mut Function,
) -> Result<(), Error> {
    let schedule = Schedule::new(graph);
    let slots = Slots::new(graph, &schedule);
    if slots.count > MAX_SLOTS {
        return Err(crate::refused(format!("its exits need {} values at once", slots.count)));
    }
    table.store_in(&slots);
    function.signature = signature(convention, graph.parameters().iter().map(|&rep| type_of(rep)), Some(I64));
    let mut translator = Translator {
        starts: schedule.cfg.ids().map(|_| function.dfg.make_block()).collect(),
        ir: FuncCursor::new(function),
        graph,
        schedule: &schedule,
        values: vec![None; graph.id_count()],
        slots: FxHashMap::default(),
        signatures: FxHashMap::default(),
        keep_alive: KeepAlive::of_owners(graph, &schedule),
        owner_slot: None,
        edges: edge_numbers(&schedule),
        exits: exits::Exits::new(slots),
        shared_constants: Vec::new(),
        table,
    };
    translator.declare_blocks();
    for block in schedule.cfg.ids() {
        translator.block(block)?;
    }
    translator.finish_exits();
    Ok(())
}

/// For each block that ends with a `Goto`, its place among the predecessors of its target.
fn edge_numbers(schedule: &Schedule) -> Vec<usize> {
    let mut numbers = vec![0; schedule.cfg.ids().len()];
    for block in schedule.cfg.ids() {
        for (number, from) in schedule.cfg[block].predecessors.iter().enumerate() {
            numbers[from.index()] = number;
        }
    }
    numbers
}

fn type_of(rep: Rep) -> Type {
    match rep {
        Rep::Bool => I8,
        Rep::Int32 => I32,
        Rep::Float64 => F64,
        Rep::Word | Rep::Tagged | Rep::None => I64,
    }
}

fn signature(convention: CallConv, parameters: impl Iterator<Item = Type>, result: Option<Type>) -> Signature {
    let parameter = |ty| if ty == I8 { AbiParam::new(ty).uext() } else { AbiParam::new(ty) };
    Signature {
        params: parameters.map(parameter).collect(),
        returns: result.map(AbiParam::new).into_iter().collect(),
        call_conv: convention,
    }
}

struct Translator<'a> {
    ir: FuncCursor<'a>,
    graph: &'a Graph,
    schedule: &'a Schedule,
    starts: Vec<Block>,
    values: Vec<Option<Value>>,
    slots: FxHashMap<NodeId, StackSlot>,
    signatures: FxHashMap<(SmallVec<[Type; 8]>, Option<Type>), SigRef>,
    keep_alive: KeepAlive,
    /// Where an owner is stored in order to use it. Nothing reads it.
    owner_slot: Option<StackSlot>,
    edges: Vec<usize>,
    exits: exits::Exits,
    /// The constants that have been made since the start of the graph's block, or since its latest call.
    shared_constants: Vec<NodeId>,
    table: &'a mut ExitTable,
}

impl<'a> Translator<'a> {
    fn phis(&self, block: BlockId) -> impl Iterator<Item = NodeId> + use<'a> {
        let graph = self.graph;
        self.schedule.nodes(block)[1..].iter().copied().take_while(|&node| graph.is_phi(node))
    }

    fn declare_blocks(&mut self) {
        for &rep in self.graph.parameters() {
            self.ir.func.dfg.append_block_param(self.starts[0], type_of(rep));
        }
        let cfg = &self.schedule.cfg;
        for block in cfg.ids().skip(1) {
            let start = self.starts[block.index()];
            for phi in self.phis(block) {
                self.values[phi.index()] =
                    Some(self.ir.func.dfg.append_block_param(start, type_of(self.graph.rep(phi))));
            }
            let is_cold = |&from: &BlockId| {
                let unlikely = match self.graph.op(cfg[from].end) {
                    Op::Branch(BranchHint::Likely) => Some(cfg[from].successors[1]),
                    Op::Branch(BranchHint::Unlikely) => Some(cfg[from].successors[0]),
                    _ => None,
                };
                from >= block || unlikely == Some(block) || self.ir.func.layout.is_cold(self.starts[from.index()])
            };
            if matches!(self.graph.op(cfg[block].end), Op::Exit) || cfg[block].predecessors.iter().all(is_cold) {
                self.ir.func.layout.set_cold(start);
            }
        }
    }

    fn block(&mut self, block: BlockId) -> Result<(), Error> {
        self.begin(self.starts[block.index()]);
        self.forget_constants();
        for &node in self.schedule.nodes(block) {
            let graph = self.graph;
            let makes_code = !graph.has(node, Traits::STATE)
                && !graph.has(node, Traits::STARTS_BLOCK)
                && !matches!(graph.op(node), Op::Phi | Op::StackSlot(..) | Op::Checkpoint)
                && !self.is_test(node);
            if makes_code {
                self.values[node.index()] = self.node(block, node)?;
            }
            self.store_for_exits(node);
        }
        Ok(())
    }

    fn begin(&mut self, block: Block) {
        self.ir.func.layout.append_block(block);
        self.ir.goto_bottom(block);
    }

    /// A block for the rest of the current one.
    fn continuation(&mut self) -> Block {
        let block = self.ir.func.dfg.make_block();
        if self.ir.current_block().is_some_and(|current| self.ir.func.layout.is_cold(current)) {
            self.ir.func.layout.set_cold(block);
        }
        block
    }

    fn cold_block(&mut self) -> Block {
        let block = self.ir.func.dfg.make_block();
        self.ir.func.layout.set_cold(block);
        block
    }

    fn node(&mut self, block: BlockId, node: NodeId) -> Result<Option<Value>, Error> {
        match *self.graph.op(node) {
            Op::Goto => self.goto(block),
            Op::Switch => self.switch(block, node),
            Op::Branch(_) => self.branch(block, node),
            Op::Return => {
                let result = self.input(node, 0);
                self.ir.ins().return_(&[result]);
            }
            Op::Exit => self.exit(node),
            Op::Guard => self.guard(node),
            Op::Store(field) | Op::StoreElement(field) => self.store(node, field),
            Op::CallNative(callee) => {
                let mut operands = self.operands(node);
                self.widen_booleans(&mut operands[1..]);
                let result = if callee.rep == Rep::None { None } else { Some(type_of(callee.rep)) };
                let result = self.call(operands[0], &operands[1..], result);
                self.use_owners(node);
                return Ok(result);
            }
            Op::Parameter(index) => return Ok(Some(self.ir.func.dfg.block_params(self.starts[0])[index as usize])),
            Op::Load(field) | Op::Read(field) | Op::LoadElement(field) => return Ok(Some(self.load(node, field))),
            _ => return self.arithmetic(node).map(Some),
        }
        Ok(None)
    }

    fn goto(&mut self, block: BlockId) {
        let target = self.schedule.cfg[block].successors[0];
        let edge = self.edges[block.index()];
        let mut arguments = SmallVec::<[BlockArg; 8]>::new();
        for phi in self.phis(target) {
            arguments.push(self.input(phi, edge + 1).into());
        }
        self.ir.ins().jump(self.starts[target.index()], &arguments);
    }

    /// A jump table from the least case to the greatest, whose size the verifier bounds.
    fn switch(&mut self, block: BlockId, node: NodeId) {
        let (cases, default) = self.schedule.cfg.cases(self.graph, block);
        let low = cases.iter().map(|&(value, _)| value).min().unwrap_or(0);
        let mut targets = Vec::new();
        for (value, target) in cases {
            let index = value.abs_diff(low) as usize;
            targets.resize(targets.len().max(index + 1), default);
            targets[index] = target;
        }
        let mut edge = |target: BlockId| self.ir.func.dfg.block_call(self.starts[target.index()], &[]);
        let edges: Vec<_> = targets.into_iter().map(&mut edge).collect();
        let table = JumpTableData::new(edge(default), &edges);
        let table = self.ir.func.create_jump_table(table);
        let key = self.input(node, 0);
        let low = self.constant(I32, low as u64);
        let index = self.ir.ins().isub(key, low);
        self.ir.ins().br_table(index, table);
    }

    /// Cranelift lays out a branch's first successor after its second, and allocates registers in that order. So the
    /// first is the one that is cold, or that leaves a loop.
    fn branch(&mut self, block: BlockId, node: NodeId) {
        let cfg = &self.schedule.cfg;
        let sides = &cfg[block].successors;
        let heat = |side: BlockId| (!self.ir.func.layout.is_cold(self.starts[side.index()]), cfg[side].loop_depth);
        let is_true_first = heat(sides[0]) <= heat(sides[1]);
        let (first, second) = if is_true_first { (sides[0], sides[1]) } else { (sides[1], sides[0]) };
        let condition = self.condition(self.graph.input(node, 0), is_true_first);
        self.ir.ins().brif(condition, self.starts[first.index()], &[], self.starts[second.index()], &[]);
    }

    /// Constants are made anew after a short stretch of code, so that they hold no register for long. The addresses of
    /// slots are made for each use, and so are tests, which Cranelift fuses with their branch.
    fn value(&mut self, node: NodeId) -> Value {
        if let Some(value) = self.values[node.index()] {
            return value;
        }
        match (*self.graph.op(node), type_of(self.graph.rep(node))) {
            (Op::Constant(bits), F64) => self.ir.ins().f64const(f64::from_bits(bits)),
            (Op::Constant(bits), ty) => {
                if self.shared_constants.len() == MAX_SHARED_CONSTANTS {
                    self.forget_constants();
                }
                let value = self.constant(ty, bits);
                self.values[node.index()] = Some(value);
                self.shared_constants.push(node);
                value
            }
            (Op::StackSlot(size, _), _) => {
                let slot = self.slot(node, size);
                self.ir.ins().stack_addr(I64, slot, 0)
            }
            _ if self.is_test(node) => self.condition(node, true),
            _ => unreachable!("the schedule puts each value before its uses"),
        }
    }

    fn forget_constants(&mut self) {
        for node in self.shared_constants.drain(..) {
            self.values[node.index()] = None;
        }
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.ir.ins().iconst(ty, (bits & u64::MAX >> (64 - ty.bits())) as i64)
    }

    fn input(&mut self, node: NodeId, index: usize) -> Value {
        self.value(self.graph.input(node, index))
    }

    fn operands(&mut self, node: NodeId) -> Values {
        let mut values = Values::new();
        for &operand in self.graph.operands(node) {
            values.push(self.value(operand));
        }
        values
    }

    fn new_slot(&mut self, size: u32) -> StackSlot {
        self.ir.func.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, size, 3))
    }

    fn slot(&mut self, node: NodeId, size: u32) -> StackSlot {
        let slot = self.slots.get(&node).copied().unwrap_or_else(|| self.new_slot(size));
        *self.slots.entry(node).or_insert(slot)
    }

    fn address(&mut self, node: NodeId, field: Field) -> Value {
        let base = self.input(node, 0);
        if !matches!(self.graph.op(node), Op::LoadElement(_) | Op::StoreElement(_)) {
            return base;
        }
        let index = self.input(node, 1);
        let shift = self.constant(I64, field.stride().ilog2().into());
        let index = self.resize(index, I64, false);
        let distance = if field.stride() == 1 { index } else { self.ir.ins().ishl(index, shift) };
        self.ir.ins().iadd(base, distance)
    }

    fn load(&mut self, node: NodeId, field: Field) -> Value {
        let address = self.address(node, field);
        let offset = field.offset as i32;
        let ir = self.ir.ins();
        match field.storage {
            Storage::Int8 => ir.sload8(I32, ACCESS, address, offset),
            Storage::Uint8 => ir.uload8(I32, ACCESS, address, offset),
            Storage::Int16 => ir.sload16(I32, ACCESS, address, offset),
            Storage::Uint16 => ir.uload16(I32, ACCESS, address, offset),
            Storage::Float32 => {
                let single = ir.load(F32, ACCESS, address, offset);
                self.ir.ins().fpromote(F64, single)
            }
            storage => ir.load(type_of(storage.rep()), ACCESS, address, offset),
        }
    }

    fn store(&mut self, node: NodeId, field: Field) {
        let value = self.input(node, self.graph.inputs(node).len() - 1);
        let value = match field.storage {
            Storage::Int8 | Storage::Uint8 => self.resize(value, I8, false),
            Storage::Int16 | Storage::Uint16 => self.resize(value, I16, false),
            Storage::Float32 => self.ir.ins().fdemote(F32, value),
            storage => self.resize(value, type_of(storage.rep()), false),
        };
        let address = self.address(node, field);
        self.ir.ins().store(ACCESS, value, address, field.offset as i32);
    }

    fn resize(&mut self, value: Value, ty: Type, signed: bool) -> Value {
        match self.ir.func.dfg.value_type(value).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.ir.ins().ireduce(ty, value),
            std::cmp::Ordering::Less if signed => self.ir.ins().sextend(ty, value),
            std::cmp::Ordering::Less => self.ir.ins().uextend(ty, value),
        }
    }

    /// A Rust function relies on all 32 bits of a `bool` in a register, and not every convention of Cranelift's honours
    /// `uext`. Later arguments keep their size, since a convention may pack them on the stack.
    fn widen_booleans(&mut self, arguments: &mut [Value]) {
        const MOST_INTEGER_REGISTERS: usize = 8;
        let mut integers = 0;
        for argument in arguments {
            let ty = self.ir.func.dfg.value_type(*argument);
            integers += usize::from(ty.is_int());
            if ty == I8 && integers <= MOST_INTEGER_REGISTERS {
                *argument = self.resize(*argument, I32, false);
            }
        }
    }

    fn call(&mut self, address: Value, arguments: &[Value], result: Option<Type>) -> Option<Value> {
        let convention = self.ir.func.signature.call_conv;
        let function = &mut *self.ir.func;
        let types = arguments.iter().map(|&argument| function.dfg.value_type(argument)).collect();
        let signature = *self.signatures.entry((types, result)).or_insert_with_key(|(types, _)| {
            function.import_signature(signature(convention, types.iter().copied(), result))
        });
        let call = self.ir.ins().call_indirect(signature, address, arguments);
        self.forget_constants();
        self.ir.func.dfg.inst_results(call).first().copied()
    }

    /// Cranelift rewrites no address here, so an indexed base stays alive by itself.
    fn use_owners(&mut self, call: NodeId) {
        let owners: SmallVec<[NodeId; 4]> = self.keep_alive.after(call).iter().map(|&(owner, _)| owner).collect();
        for owner in owners {
            let slot = self.owner_slot.unwrap_or_else(|| self.new_slot(8));
            self.owner_slot = Some(slot);
            let owner = self.value(owner);
            let place = self.ir.ins().stack_addr(I64, slot, 0);
            self.ir.ins().store(ACCESS, owner, place, 0);
        }
    }

    fn call_helper(&mut self, helper: *const (), arguments: &[Value], result: Type) -> Value {
        let address = self.constant(I64, helper as u64);
        self.call(address, arguments, Some(result)).expect("the signature has a result")
    }
}
