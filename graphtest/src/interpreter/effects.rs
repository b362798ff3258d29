//! The fixed nodes within a block.

use fanjet_graph::{Claim, Exit, ExitDescription, Field, FieldFlags, NodeId, Op, Operator, Traits};

use super::{Interpreter, Outcome, Value, arithmetic};
use crate::language::{self, EXTRA, KIND, Shape};
use crate::world::{End, World};

impl Interpreter<'_> {
    /// Gives how the run ends, if it ends here.
    pub(super) fn execute(&mut self, node: NodeId) -> Outcome<Option<End>> {
        let graph = self.graph;
        let op = *graph.op(node);
        if op.is(Traits::COLLECTS) {
            self.collect(node)?;
        }
        let count = graph.operands(node).len();
        let operands = match op {
            Op::Merge | Op::Loop => return Ok(None),
            _ => (0..count).map(|index| self.operand(node, index)).collect::<Outcome<Vec<u64>>>()?,
        };
        let result = match (op, &operands[..]) {
            (Op::Return, &[value]) => return Ok(Some(self.world.returned(value))),
            (Op::Unwind, _) => return Ok(Some(self.world.threw())),
            (Op::Exit, _) | (Op::Guard, [0]) => return self.with_exit(node, World::exited).map(Some),
            (Op::Checkpoint, _) => return self.with_exit(node, World::pass_checkpoint).map(|()| None),
            (Op::Checked(op), &[left, right]) => match arithmetic::checked(op, left, right) {
                Some(result) => result,
                None => return self.with_exit(node, World::exited).map(Some),
            },
            (Op::Int(op), &[left, right]) => arithmetic::integer(op, graph.rep(node), left, right).ok_or("it traps")?,
            (Op::Proof(claim), [value, constants @ ..]) => self.prove(claim, *value, constants)?,
            (Op::Load(field), &[owner, ..]) if field.flags.contains(FieldFlags::BORROWED) => {
                let pointer = Value::Borrowed(self.load(owner, field)?, self.owners.len());
                self.owners.push(Some(owner));
                return self.set(node, pointer).map(|()| None);
            }
            (Op::Load(field), &[object, ..]) => self.load(object, field)?,
            (Op::LoadElement(field), &[base, index]) => self.load(base, element(field, index)?)?,
            (Op::Store(field), &[object, value]) => return self.store(object, field, value),
            (Op::StoreElement(field), &[base, index, value]) => return self.store(base, element(field, index)?, value),
            (Op::Allocate(layout) | Op::CreateClosure(layout, _), values) => {
                let layout = graph.layout(layout);
                let object = self.world.heap.allocate(layout.size);
                for (&field, &value) in layout.fields.iter().zip(values) {
                    self.world.heap.write(object, field, value);
                }
                object
            }
            (Op::Custom(operator, _), &[object, _]) if *operator == language::KIND_OF => self.load(object, KIND)?,
            (Op::CallNative(function), [_address, _world, arguments @ ..]) => match self.call(function, arguments)? {
                Some(result) => result,
                None if self.has_thrown && graph.catch_of(node).is_none() => return Ok(Some(self.world.threw())),
                None => return Ok(None),
            },
            (Op::Start | Op::IfTrue | Op::IfFalse | Op::Guard | Op::Barrier, _) => return Ok(None),
            _ => return Err("it has no meaning here".into()),
        };
        self.set(node, Value::Bits(result)).map(|()| None)
    }

    /// Assumes the worst: that only the values which are kept alive through `node` survive it.
    fn collect(&mut self, node: NodeId) -> Outcome<()> {
        let kept = self.keep_alive.after(node).to_vec();
        let kept = kept.into_iter().map(|(value, _)| self.bits(value)).collect::<Outcome<Vec<u64>>>()?;
        for owner in &mut self.owners {
            owner.take_if(|owner| !kept.contains(owner));
        }
        Ok(())
    }

    fn with_exit<T>(&mut self, node: NodeId, take: fn(&mut World, &Exit) -> T) -> Outcome<T> {
        let (description, live) = ExitDescription::new(self.graph, self.graph.state(node));
        let live = live.into_iter().map(|value| self.bits(value)).collect::<Outcome<Vec<u64>>>()?;
        Ok(take(
            self.world,
            &Exit { description: &description.chosen(&live), speculation: self.graph.speculation(node), live: &live },
        ))
    }

    fn prove(&self, claim: &Claim, value: u64, constants: &[u64]) -> Outcome<u64> {
        if self.world.heap.type_of(value).is_some_and(|own| own.is_within(claim.types)) {
            let found = claim.path.iter().try_fold(value, |object, &field| self.load(object, field))?;
            if claim.path.is_empty() || constants.contains(&found) {
                return Ok(1);
            }
        }
        Err("its claim does not hold".into())
    }

    fn load(&self, base: u64, field: Field) -> Outcome<u64> {
        let heap = &self.world.heap;
        if heap.has(base, field) { Ok(heap.read(base, field)) } else { Err("there is no such place".into()) }
    }

    fn store(&mut self, base: u64, field: Field, value: u64) -> Outcome<Option<End>> {
        // A wide record is allocated with room for that field, though it holds no value.
        let fills_room = field == EXTRA && self.world.heap.shape_of(base) == Some(Shape::Wide);
        if !fills_room {
            self.load(base, field)?;
        }
        self.world.heap.write(base, field, value);
        Ok(None)
    }

    /// None if it gives no result, or throws.
    fn call(&mut self, function: &Operator, arguments: &[u64]) -> Outcome<Option<u64>> {
        match *arguments {
            [value, integer, bit] if *function == language::OBSERVE => {
                self.world.observe(value, integer as i32, bit != 0);
            }
            [value] if *function == language::BUMP => self.world.bump(value),
            [] if *function == language::COLLECT => {}
            [value, integer] if *function == language::MEDDLE => {
                let result = self.world.meddle(value, integer as i32);
                self.has_thrown = result.is_none();
                return Ok(result);
            }
            [data] if *function == language::PEEK => return self.load(data, language::VIEWS[0]).map(Some),
            [length] if *function == language::NEW_BUFFER => return Ok(Some(self.world.new_buffer(length as i32))),
            [a, b] if *function == language::MIX => return Ok(Some(World::mix(a as i32, b as i32) as u64)),
            _ => return Err("there is no such function".into()),
        }
        Ok(None)
    }
}

fn element(first: Field, index: u64) -> Outcome<Field> {
    let index = u16::try_from(index).map_err(|_| "its index is out of bounds")?;
    Ok(first.at(index.into()))
}
