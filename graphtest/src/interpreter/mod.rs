//! Runs a graph, and traps where native code would do something undefined:
//!
//! - an access of a field that its object does not have at that moment, or of an element out of bounds;
//! - a proof whose claim does not hold;
//! - a use of a borrowed pointer after a collection that [`KeepAlive`] did not keep its owner through;
//! - a use of an exact sum that overflowed, or a division that the processor refuses;
//! - a value that is not of its node's type.
//!
//! Floating nodes are evaluated when they are asked for, so the result does not depend on the scheduler.

mod arithmetic;
mod effects;

use fanjet_graph::{Graph, KeepAlive, NodeId, Op, Rep, Schedule, Type};

use crate::language::{self, BOX, UNBOX};
use crate::world::{End, Run, World};

/// Far more than any generated graph takes.
const MAX_STEPS: usize = 2_000_000;

/// Runs `graph` on the inputs that `seed` stands for. The error says why it trapped.
pub fn run(graph: &Graph, world: &mut World, seed: u64) -> Result<Run, String> {
    world.start(seed);
    let mut interpreter = Interpreter {
        graph,
        keep_alive: KeepAlive::new(graph, &Schedule::new(graph)),
        world,
        values: vec![None; graph.id_count()],
        evaluated: Vec::new(),
        owners: Vec::new(),
        has_thrown: false,
    };
    let end = interpreter.run()?;
    Ok(world.finish(end))
}

#[derive(Clone, Copy)]
enum Value {
    Bits(u64),
    /// A pointer, and the index of its owner.
    Borrowed(u64, usize),
    /// What an exact sum that overflows gives, and all that is computed from that.
    Poison,
}

enum Step {
    Next(NodeId),
    End(End),
}

type Outcome<T> = Result<T, String>;

struct Interpreter<'a> {
    graph: &'a Graph,
    keep_alive: KeepAlive,
    world: &'a mut World,
    values: Vec<Option<Value>>,
    /// The floating nodes that have a value, which lasts until a loop goes round.
    evaluated: Vec<NodeId>,
    /// For each pointer that was borrowed, its owner, until a collection may have freed that.
    owners: Vec<Option<u64>>,
    has_thrown: bool,
}

impl Interpreter<'_> {
    fn run(&mut self) -> Outcome<End> {
        let mut node = Graph::START;
        for _ in 0..MAX_STEPS {
            match self.step(node).map_err(|problem| format!("{node} ({:?}): {problem}", self.graph.op(node)))? {
                Step::Next(next) => node = next,
                Step::End(end) => return Ok(end),
            }
        }
        Err("it does not end".into())
    }

    fn step(&mut self, node: NodeId) -> Outcome<Step> {
        let graph = self.graph;
        let side = match graph.op(node) {
            Op::Branch(_) => usize::from(self.operand(node, 0)? == 0),
            Op::Switch => {
                let case = Op::Case(self.operand(node, 0)? as i32);
                let is_taken = |arm| *graph.op(arm) == case || *graph.op(arm) == Op::Default;
                graph.successors(node).position(is_taken).ok_or("it has no default")?
            }
            Op::Case(_) | Op::Default => 0,
            Op::Catch => usize::from(!std::mem::take(&mut self.has_thrown)),
            Op::Goto => self.set_phis(node).map(|()| 0)?,
            _ => match self.execute(node)? {
                Some(end) => return Ok(Step::End(end)),
                None => 0,
            },
        };
        graph.successors(node).nth(side).map(Step::Next).ok_or_else(|| "nothing follows it".into())
    }

    fn set_phis(&mut self, goto: NodeId) -> Outcome<()> {
        let graph = self.graph;
        let merge = graph.next(goto).ok_or("it leads nowhere")?;
        let edge = graph.inputs(merge).iter().position(|&input| input == goto).ok_or("its merge does not list it")?;
        let phis = graph.phis(merge);
        let values = phis.iter().map(|&phi| self.value(graph.input(phi, edge + 1))).collect::<Outcome<Vec<_>>>()?;
        if *graph.op(merge) == Op::Loop {
            for node in self.evaluated.drain(..) {
                self.values[node.index()] = None;
            }
        }
        for (phi, value) in phis.into_iter().zip(values) {
            self.set(phi, value)?;
        }
        Ok(())
    }

    fn set(&mut self, node: NodeId, value: Value) -> Outcome<()> {
        let ty = self.graph.ty(node);
        if let Value::Bits(bits) = value
            && !self.is_of_type(self.graph.rep(node), bits, ty)
        {
            return Err(format!("{node} ({:?}) is {bits:#x}, which is not of {ty:?}", self.graph.op(node)));
        }
        self.values[node.index()] = Some(value);
        Ok(())
    }

    fn is_of_type(&self, rep: Rep, bits: u64, ty: Type) -> bool {
        let number = f64::from_bits(bits);
        match rep {
            Rep::Tagged => self.world.heap.type_of(bits).is_some_and(|own| own.is_within(ty.bits)),
            Rep::Float64 if ty == Type::of(rep) => true,
            Rep::Float64 => number.fract() == 0.0 && (ty.min as f64..=ty.max as f64).contains(&number),
            _ => (ty.min..=ty.max).contains(&(bits as i64)),
        }
    }

    /// An input that a fixed node acts on.
    fn operand(&mut self, node: NodeId, index: usize) -> Outcome<u64> {
        self.bits(self.graph.input(node, index))
    }

    fn bits(&mut self, node: NodeId) -> Outcome<u64> {
        match self.value(node)? {
            Value::Bits(bits) => Ok(bits),
            Value::Borrowed(pointer, owner) if self.owners[owner].is_some() => Ok(pointer),
            Value::Borrowed(..) => Err("the owner of its pointer may have been freed".into()),
            Value::Poison => Err("it uses an exact sum that overflowed".into()),
        }
    }

    fn value(&mut self, node: NodeId) -> Outcome<Value> {
        if let Some(value) = self.values[node.index()] {
            return Ok(value);
        }
        let graph = self.graph;
        if !graph.op(node).floats() {
            return Err(format!("its input {node} has not run"));
        }
        let inputs = graph.inputs(node).iter().map(|&input| self.value(input)).collect::<Outcome<Vec<_>>>()?;
        let plain = |value: &Value| match *value {
            Value::Bits(bits) | Value::Borrowed(bits, _) => Some(bits),
            Value::Poison => None,
        };
        let value = match (graph.op(node), &inputs[..]) {
            (Op::Select, &[Value::Bits(condition), if_true, if_false]) => [if_false, if_true][condition as usize],
            _ => match inputs.iter().map(plain).collect::<Option<Vec<u64>>>() {
                Some(operands) => self.compute(node, &operands)?.map_or(Value::Poison, Value::Bits),
                None => Value::Poison,
            },
        };
        self.evaluated.push(node);
        self.set(node, value).map(|()| value)
    }

    fn compute(&self, node: NodeId, operands: &[u64]) -> Outcome<Option<u64>> {
        let graph = self.graph;
        let rep = graph.rep(node);
        let operand_rep = || graph.rep(graph.input(node, 0));
        Ok(Some(match (*graph.op(node), operands) {
            (Op::Constant(bits), []) => bits,
            (Op::Parameter(index), []) => self.world.arguments[index as usize],
            (Op::Int(op), &[left, right]) => return Ok(arithmetic::integer(op, rep, left, right)),
            (Op::LeadingZeros, &[value]) => arithmetic::leading_zeros(rep, value),
            (Op::SwapBytes, &[value]) => arithmetic::swap_bytes(rep, value),
            (Op::Float(op), &[left, right]) => arithmetic::float(op, left, right),
            (Op::FloatUnary(op), &[value]) => arithmetic::float_unary(op, value),
            (Op::Compare(kind), &[left, right]) => arithmetic::compare(kind, operand_rep(), left, right).into(),
            (Op::Convert(conversion), &[value]) => arithmetic::convert(conversion, operand_rep(), rep, value),
            (Op::Not, &[bit]) => bit ^ 1,
            (Op::HasType(types), &[value]) => {
                self.world.heap.type_of(value).ok_or("it tests what is no value")?.overlaps(types).into()
            }
            (Op::Custom(operator, _), &[value]) if *operator == BOX => language::tag(value as i32),
            (Op::Custom(operator, _), &[value]) if *operator == UNBOX => language::untag(value) as u64,
            (op, _) => return Err(format!("{op:?} has no meaning here")),
        }))
    }
}
