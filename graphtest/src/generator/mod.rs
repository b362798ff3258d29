//! Builds a random function that is safe and ends.
//!
//! No choice depends on the graph, so a seed gives the same program whether or not the builder folds, and whether its
//! calls are inlined at once or later.

mod control;
mod expressions;
mod memory;

use fanjet_graph::{Builder, CallInfo, FrameInfo, Graph, Label, NodeId, Op, Operator, Rep, SpeculationId};
use fanjet_typefeedback::CallFrequency;
use fastrand::Rng;

use crate::language::{self, NEVER_HOISTED, Shape, Toy};
use crate::world::inputs::{FIRST_OBJECT, USUAL_SHAPES};

/// What a variable holds. One for objects only usually has its shape.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Int,
    Bit,
    Float,
    Word,
    Any,
    Object(Shape),
}

/// They are few, so that the same values are tested and accessed again and again.
const VARIABLES: [Kind; 17] = [
    Kind::Int,
    Kind::Int,
    Kind::Int,
    Kind::Int,
    Kind::Bit,
    Kind::Bit,
    Kind::Float,
    Kind::Word,
    Kind::Any,
    Kind::Object(Shape::Small),
    Kind::Object(Shape::Small),
    Kind::Object(Shape::Wide),
    Kind::Object(Shape::Wide),
    Kind::Object(Shape::Array),
    Kind::Object(Shape::Buffer),
    Kind::Object(Shape::Closure),
    Kind::Object(Shape::Closure),
];

type Variables = [NodeId; VARIABLES.len()];

/// A call's site is its callee's seed, whose low bits say how deep it is.
const DEPTH_MASK: u32 = 3;
const MAX_CALL_DEPTH: u32 = 2;

/// What becomes of calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Calls {
    /// The callee is built at once.
    InPlace,
    /// They wait for [`inline`].
    AsNodes,
}

/// Builds the function of `seed` into an empty graph.
pub fn function(builder: &mut Builder, toy: &Toy, seed: u64, calls: Calls) {
    let mut generator = Generator::new(builder, toy, Rng::with_seed(seed), calls);
    generator.budget = 2 << generator.rng.u8(1..6);
    let arguments = [1, FIRST_OBJECT as u32].map(|index| generator.b.parameter(index));
    let result = generator.body(arguments);
    builder.ret(result);
}

/// Replaces `call` with its callee.
pub fn inline(builder: &mut Builder, toy: &Toy, call: NodeId) {
    let (Op::Call(info), &[integer, value, _, waiting]) = (*builder.graph.op(call), builder.graph.inputs(call)) else {
        unreachable!("the generator's calls have two operands and two states")
    };
    builder.splice(call, |builder| callee(builder, toy, info.site, [integer, value], waiting, Calls::AsNodes));
}

fn callee(builder: &mut Builder, toy: &Toy, site: u32, arguments: [NodeId; 2], caller: NodeId, calls: Calls) -> NodeId {
    let mut generator = Generator::new(builder, toy, Rng::with_seed(site.into()), calls);
    generator.site = site;
    generator.caller = caller;
    generator.budget = generator.rng.u32(..6);
    generator.body(arguments)
}

/// The places that `break` and `continue` lead to.
#[derive(Default)]
struct LoopLabels {
    after: Label,
    next_turn: Label,
}

struct Generator<'a, 'g> {
    b: &'a mut Builder<'g>,
    toy: &'a Toy,
    rng: Rng,
    calls: Calls,
    site: u32,
    caller: NodeId,
    variables: Variables,
    /// The variables that the loops around this place let change.
    assignable: [bool; VARIABLES.len()],
    /// For each kind of statement. Many are zero, so that one function does few things often.
    weights: Vec<u32>,
    /// How often a test exits rather than branch, in percent.
    boldness: u8,
    /// How often a statement is the last simple one again, in percent.
    repetition: u8,
    last_simple_seed: Option<u64>,
    /// How many speculations may not leave their loop, in percent.
    failures: u8,
    /// How many more statements there may be.
    budget: u32,
    nesting: u32,
    loops: Vec<LoopLabels>,
    returns: Label,
    /// Counts the states and speculations.
    serial: u32,
    /// Whether the pointers to buffers' bytes are declared never to change.
    has_fixed_buffers: bool,
}

impl<'a, 'g> Generator<'a, 'g> {
    fn new(b: &'a mut Builder<'g>, toy: &'a Toy, mut rng: Rng, calls: Calls) -> Self {
        let factors: &[u32] = if rng.bool() { &[0, 1, 1, 4] } else { &[0, 0, 0, 1, 4] };
        Self {
            b,
            toy,
            calls,
            site: 0,
            caller: Graph::NOTHING,
            variables: [Graph::NOTHING; VARIABLES.len()],
            assignable: [true; VARIABLES.len()],
            weights: control::STATEMENTS
                .iter()
                .map(|&(weight, _)| weight * factors[rng.usize(..factors.len())])
                .collect(),
            boldness: rng.u8(..=150).min(100),
            repetition: [0, 25, 50][rng.usize(..3)],
            last_simple_seed: None,
            budget: 0,
            nesting: 0,
            loops: Vec::new(),
            returns: Label::default(),
            failures: [0, 20, 50][rng.usize(..3)],
            serial: rng.u32(..1000),
            has_fixed_buffers: rng.bool(),
            rng,
        }
    }

    fn body(&mut self, [integer, value]: [NodeId; 2]) -> NodeId {
        self.declare_variables(integer, value);
        while self.budget > 0 {
            self.statement();
        }
        self.finish();
        self.b.bind_value(std::mem::take(&mut self.returns))
    }

    fn declare_variables(&mut self, integer: NodeId, value: NodeId) {
        for (index, kind) in VARIABLES.into_iter().enumerate() {
            self.variables[index] = match kind {
                Kind::Int if index == 0 => integer,
                Kind::Int if self.rng.bool() => self.b.parameter(2),
                Kind::Int => self.b.int32(self.rng.i32(0..4)),
                Kind::Bit | Kind::Word => self.expression_of_integers(kind),
                Kind::Float => self.b.parameter(3),
                Kind::Any => value,
                Kind::Object(shape) => {
                    let position = USUAL_SHAPES.iter().position(|&usual| usual == shape);
                    self.b.parameter((FIRST_OBJECT + position.expect("each shape has a parameter")) as u32)
                }
            };
        }
        for (index, kind) in VARIABLES.into_iter().enumerate() {
            if let Kind::Object(shape) = kind
                && self.rng.u8(..3) == 0
            {
                self.variables[index] = self.new_object(shape);
            }
        }
    }

    /// Ends the path with a return. Some variables are shown first, or most of the function would be dead code.
    fn finish(&mut self) {
        let mut sum = self.b.int32(0);
        for (index, kind) in VARIABLES.into_iter().enumerate() {
            if self.rng.u8(..3) != 0
                && let Some(part) = self.summary(kind, self.variables[index])
            {
                sum = self.call(&language::MIX, &[sum, part]);
                sum = self.b.int(fanjet_graph::IntOp::Xor, sum, part);
            }
        }
        let mut result = self.b.custom(&language::BOX, 0, &[sum]);
        if self.rng.bool() {
            let bit = self.variable(Kind::Bit);
            self.call(&language::OBSERVE, &[result, sum, bit]);
            result = self.any_value();
        }
        self.b.goto(&mut self.returns, &[result]);
    }

    fn percent(&mut self, chance: u8) -> bool {
        self.rng.u8(..100) < chance
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn variable(&mut self, kind: Kind) -> NodeId {
        let indices: Vec<usize> = (0..VARIABLES.len()).filter(|&index| VARIABLES[index] == kind).collect();
        self.variables[self.pick(&indices)]
    }

    /// Gives `value` to some variable of `kind`, if one may change here.
    fn assign(&mut self, kind: Kind, value: NodeId) {
        let indices = (0..VARIABLES.len()).filter(|&index| VARIABLES[index] == kind && self.assignable[index]);
        if let Some(index) = self.rng.choice(indices.collect::<Vec<_>>()) {
            self.variables[index] = value;
        }
    }

    fn goto(&mut self, label: &mut Label) {
        self.b.goto(label, &self.variables);
    }

    fn bind(&mut self, label: Label) {
        self.variables = self.b.bind(label)[..].try_into().unwrap_or([Graph::NOTHING; VARIABLES.len()]);
    }

    /// Holds some of the variables, so that the objects in the others can die.
    fn state(&mut self) -> NodeId {
        self.serial += 1;
        let share = self.pick(&[0, 15, 15, 50]);
        let values: Vec<NodeId> = self.variables.into_iter().filter(|_| self.percent(share)).collect();
        self.b.frame_state(FrameInfo { inlining: self.site, position: self.serial, resume: 0 }, self.caller, &values)
    }

    fn speculation(&mut self) -> SpeculationId {
        self.serial += 1;
        // Not from the statement's own seed, so that its repetitions differ in this.
        let has_failed = Rng::with_seed(self.serial.into()).u8(..100) < self.failures;
        SpeculationId(self.serial | if has_failed { NEVER_HOISTED } else { 0 })
    }

    fn guard(&mut self, condition: NodeId) {
        let state = self.state();
        let speculation = self.speculation();
        self.b.guard(condition, state, speculation);
    }

    /// Calls a function of the runtime. The lowering fills in its address.
    fn call(&mut self, function: &'static Operator, arguments: &[NodeId]) -> NodeId {
        let address = self.b.word(0);
        let world = self.b.parameter(0);
        self.b.call_native(function, address, &[&[world], arguments].concat())
    }

    fn call_function(&mut self) {
        let depth = (self.site & DEPTH_MASK) + 1;
        if depth > MAX_CALL_DEPTH {
            return;
        }
        let site = self.rng.u32(..) & !DEPTH_MASK | depth;
        let arguments = [self.variable(Kind::Int), self.any_value()];
        let waiting = self.state();
        let result = match self.calls {
            Calls::InPlace => callee(self.b, self.toy, site, arguments, waiting, self.calls),
            Calls::AsNodes => {
                let call = Op::Call(CallInfo { frequency: CallFrequency::ONCE, site });
                self.b.add(call, Rep::Tagged, &[arguments[0], arguments[1], waiting, waiting])
            }
        };
        self.assign_value(result);
    }
}
