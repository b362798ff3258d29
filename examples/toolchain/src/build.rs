//! Stack code and feedback to a graph, and what the inliner and the passes must know of the language.

use std::cell::RefCell;
use std::collections::BTreeMap;

use fanjet_graph::{
    BranchHint, Builder, CallInfo, Condition, Conversion, Field, FieldFlags, FrameInfo, Graph, IntOp, Label, Language,
    Layout, NodeId, Op, Operator, Origin, Reduction, Region, Regions, Rep, SpeculationId, Storage, Traits, TypeBits,
};
use fanjet_inliner::{CallSite, Callee, ConstantFunction, FunctionSummary, Program, Refusal, Target};
use fanjet_typefeedback::{Answer, CallFrequency, CallTargets, Oracle, SlotFamily, Word};

use crate::runtime::{self, Runtime};
use crate::syntax::{Binary, Instruction};

pub const INTEGER: TypeBits = TypeBits(1);
const PAIR: TypeBits = TypeBits(2);

const fn field(name: &'static str, index: usize, storage: Storage, region: Region) -> Field {
    Field::new(name, 8 * index, storage, region).with(FieldFlags::IMMUTABLE)
}

const CONTEXT: Field = field("context", 0, Storage::Tagged, Region(0));
const CELL: Field = field("cell", 1, Storage::Word, Region(0));
const PARENT: Field = field("parent", 0, Storage::Tagged, Region(1));
const PARAMETER: Field = field("parameter", 1, Storage::Tagged, Region(1));

/// The language's own operator. Its traits let the passes share equal ones and drop unused ones.
pub static GCD: Operator =
    Operator::fixed("Gcd", Rep::Tagged, Traits::REPEATABLE.union(Traits::REMOVABLE), Regions::NONE).giving(INTEGER);

/// What each guard expects, by its [`SpeculationId`].
pub const GUESSES: [&str; 3] = ["an integer", "a target seen before", "an arm that ran before"];
const IS_INTEGER: SpeculationId = SpeculationId(0);
const SAME_TARGET: SpeculationId = SpeculationId(1);
const SAME_ARM: SpeculationId = SpeculationId(2);

/// The heuristic's budgets are in bytes.
const BYTES_PER_INSTRUCTION: u32 = 4;
pub const REALM: Word = Word(1);

pub struct Compiler<'a> {
    pub runtime: &'a Runtime,
    /// The feedback of each call in the graph, by its `site`.
    pub targets: RefCell<Vec<Option<CallTargets>>>,
}

/// One copy of a function's body.
pub struct Body {
    pub function: usize,
    pub inlining: u32,
    pub frequency: CallFrequency,
    pub context: NodeId,
    pub argument: NodeId,
    /// The state of the frame that waits for it.
    pub caller: NodeId,
}

fn pair(b: &mut Builder, name: &'static str, fields: [Field; 2]) -> fanjet_graph::LayoutId {
    b.graph.add_layout(Layout { name, size: 16, fields: fields.into(), types: PAIR })
}

fn integer(b: &mut Builder, number: i64) -> NodeId {
    b.constant(Rep::Tagged, runtime::integer(number))
}

fn pop(stack: &mut Vec<NodeId>) -> NodeId {
    stack.pop().expect("the parser balances the stack")
}

impl Compiler<'_> {
    /// Builds `body` at the builder's cursor, and gives its result.
    pub fn body(&self, b: &mut Builder, body: &Body) -> NodeId {
        let function = &self.runtime.functions[body.function];
        let oracle = Oracle::new(&function.sites, &self.runtime.feedback(body.function));
        let layout = pair(b, "context", [PARENT, PARAMETER]);
        let mut stack = vec![b.add(Op::Allocate(layout), Rep::Tagged, &[body.context, body.argument])];
        let mut labels: BTreeMap<usize, Label> = BTreeMap::new();
        for (pc, &instruction) in function.code.iter().enumerate() {
            b.origin = Origin { inlining: body.inlining, position: pc as u32 };
            if let Some(mut label) = labels.remove(&pc) {
                b.goto(&mut label, &stack);
                stack = b.bind(label).to_vec();
            }
            if !b.is_reachable() {
                continue;
            }
            let state = |b: &mut Builder, pc: usize, stack: &[NodeId]| {
                let info = FrameInfo { inlining: body.inlining, position: pc as u32, resume: body.function as u32 };
                b.frame_state(info, body.caller, stack)
            };
            let before = state(b, pc, &stack);
            match instruction {
                Instruction::Integer(number) => stack.push(integer(b, number.into())),
                Instruction::Variable(depth) => {
                    let context = (0..depth).fold(stack[0], |context, _| b.load(PARENT, context));
                    stack.push(b.load(PARAMETER, context));
                }
                Instruction::Closure(inner) => {
                    let layout = pair(b, "closure", [CONTEXT, CELL]);
                    let cell = runtime::cell(inner);
                    let fields = [stack[0], b.word(cell.0)];
                    stack.push(b.add(Op::CreateClosure(layout, cell), Rep::Tagged, &fields));
                }
                Instruction::Binary(operator) => {
                    let right = pop(&mut stack);
                    let left = pop(&mut stack);
                    stack.push(binary(b, operator, [left, right], before));
                }
                Instruction::Call(slot) => {
                    let argument = pop(&mut stack);
                    let closure = pop(&mut stack);
                    let id = oracle.id_of(SlotFamily::Call, slot);
                    let site = self.targets.borrow().len() as u32;
                    self.targets.borrow_mut().push(oracle.call_targets(id).seen());
                    let info = CallInfo { frequency: oracle.call_frequency(id, body.frequency), site };
                    let inputs = [closure, integer(b, 0), argument, before, state(b, pc + 1, &stack)];
                    stack.push(b.add(Op::Call(info), Rep::Tagged, &inputs));
                }
                Instruction::Swap => {
                    let top_two = [pop(&mut stack), pop(&mut stack)];
                    stack.extend(top_two);
                }
                Instruction::JumpIfZero(target) => {
                    let is_zero = b.is(pop(&mut stack), runtime::integer(0));
                    b.goto_if(is_zero, BranchHint::None, labels.entry(target).or_default(), &stack);
                }
                Instruction::Jump(target) => b.goto(labels.entry(target).or_default(), &stack),
                Instruction::Arm(slot) => {
                    if oracle.operand_types(oracle.id_of(SlotFamily::Operand, slot)) == Answer::NeverRan {
                        b.exit(before, SAME_ARM);
                    }
                }
                Instruction::Return => return pop(&mut stack),
            }
        }
        Graph::NOTHING
    }
}

fn binary(b: &mut Builder, operator: Binary, operands: [NodeId; 2], before: NodeId) -> NodeId {
    for operand in operands {
        let is_integer = b.has_type(operand, INTEGER);
        b.guard(is_integer, before, IS_INTEGER);
    }
    let [left, right] = operands.map(|operand| b.convert(Conversion::Reinterpret, Rep::Word, operand));
    // Each operand brings its tag bit, and the result needs one.
    let (op, correction) = match operator {
        Binary::Add => (IntOp::Add, -1),
        Binary::Subtract => (IntOp::Sub, 1),
        Binary::Gcd => return b.custom(&GCD, 0, &operands),
        Binary::Less => {
            let is_less = b.compare(Condition::Less, left, right);
            let one = integer(b, 1);
            let zero = integer(b, 0);
            return b.select(is_less, one, zero);
        }
    };
    let result = b.int(op, left, right);
    let result = b.int_with(IntOp::Add, result, correction);
    b.convert(Conversion::Reinterpret, Rep::Tagged, result)
}

impl Language for Compiler<'_> {
    fn reduce(&self, b: &mut Builder, node: NodeId) -> Reduction {
        if *b.graph.op(node) != Op::Custom(&GCD, 0) {
            return Reduction::Unchanged;
        }
        let [left, right] = [0, 1].map(|index| b.graph.constant(b.graph.input(node, index)));
        left.zip(right).map(|(left, right)| b.constant(Rep::Tagged, runtime::gcd(left, right))).into()
    }

    fn constant_type(&self, bits: u64) -> TypeBits {
        if runtime::as_integer(bits).is_some() { INTEGER } else { PAIR }
    }

    fn constant_field(&self, object: u64, field: &Field) -> Option<u64> {
        runtime::as_pair(object).map(|pair| pair[field.offset as usize / 8])
    }
}

impl Program for Compiler<'_> {
    fn constant_function(&self, function: Word) -> Result<ConstantFunction, Refusal> {
        let [context, cell] = runtime::as_pair(function.0).ok_or(Refusal::UnknownTarget)?.map(Word);
        Ok(ConstantFunction { cell, context })
    }

    fn summary(&self, cell: Word, _: &CallSite) -> Result<FunctionSummary, Refusal> {
        let code = &self.runtime.functions[runtime::function_of(cell)].code;
        Ok(FunctionSummary {
            size: code.len() as u32 * BYTES_PER_INSTRUCTION,
            realm: REALM,
            has_vector: true,
            makes_closures: code.iter().any(|instruction| matches!(instruction, Instruction::Closure(_))),
            has_many_closures: false,
        })
    }

    fn feedback(&self, call: &CallSite) -> Option<CallTargets> {
        self.targets.borrow()[call.info.site as usize].clone()
    }

    fn speculate(&self, _: &CallSite, _: &[Target]) -> Option<SpeculationId> {
        Some(SAME_TARGET)
    }

    fn require_closure(
        &self,
        b: &mut Builder,
        value: NodeId,
        cell: Word,
        require: &mut dyn FnMut(&mut Builder, NodeId),
    ) {
        let is_pair = b.has_type(value, PAIR);
        require(b, is_pair);
        let own = b.load(CELL, value);
        let is_same = b.is(own, cell.0);
        require(b, is_same);
    }

    fn context_field(&self) -> Field {
        CONTEXT
    }

    fn build(&self, b: &mut Builder, call: &CallSite, callee: &Callee) -> NodeId {
        let inlining = callee.inlining;
        let context = callee.context;
        let frequency = call.info.frequency;
        let function = runtime::function_of(callee.cell);
        self.body(
            b,
            &Body { function, inlining, frequency, context, argument: call.arguments[0], caller: call.waiting },
        )
    }
}
