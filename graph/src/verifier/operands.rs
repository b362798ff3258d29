//! The rules of a node's inputs.

use super::Check;
use crate::{Condition, Conversion, Graph, IntOp, NodeId, Op, Regions, Rep, Traits};

pub(super) fn check_edges(graph: &Graph, node: NodeId) -> Check {
    let inputs = graph.inputs(node);
    let is_merge = |&input: &NodeId| matches!(graph.op(input), Op::Merge | Op::Loop);
    match graph.op(node) {
        _ if inputs.iter().any(|&input| graph.is_dead(input)) => Err("it has a dead input"),
        _ if !graph.edges.is_listed_by_inputs(node) => Err("an input does not list it as a user"),
        Op::Phi if !inputs.first().is_some_and(is_merge) => Err("it belongs to no merge"),
        Op::Phi if inputs.len() != graph.inputs(inputs[0]).len() + 1 => Err("it needs one value for each predecessor"),
        _ => Ok(()),
    }
}

pub(super) fn check_representations(graph: &Graph, node: NodeId) -> Check {
    use Rep::{Bool, Float64, Int32, Tagged, Word};
    let op = graph.op(node);
    let own = graph.rep(node);
    let reps: Vec<Rep> = graph.operands(node).iter().map(|&input| graph.rep(input)).collect();
    let agree = match (*op, &reps[..]) {
        (Op::Merge | Op::Loop, _) => true,
        (Op::Branch(_) | Op::Guard | Op::Not, reps) => reps == [Bool],
        (Op::Switch, reps) => reps == [Int32],
        (Op::Case(_) | Op::Default, []) => true,
        (Op::Phi, [_, values @ ..]) => own != Rep::None && values.iter().all(|&rep| rep == own),
        (Op::Select, reps) => reps == [Bool, own, own],
        (Op::Int(IntOp::And | IntOp::Or | IntOp::Xor), [Bool, Bool]) => own == Bool,
        (Op::Int(_), reps) => matches!(own, Int32 | Word) && reps == [own, own],
        (Op::Checked(op), reps) => matches!(op, IntOp::Add | IntOp::Sub | IntOp::Mul) && reps == [Int32, Int32],
        (Op::LeadingZeros | Op::SwapBytes, reps) => matches!(own, Int32 | Word) && reps == [own],
        (Op::Float(_), reps) => own == Float64 && reps == [own, own],
        (Op::FloatUnary(_), reps) => own == Float64 && reps == [own],
        (Op::Compare(Condition::Equal), &[left, right]) => left == right && left != Rep::None,
        (Op::Compare(_), &[left, right]) => left == right && matches!(left, Int32 | Word | Float64 | Tagged),
        (Op::Convert(conversion), &[from]) => converts(conversion, from, own),
        (Op::HasType(_), reps) => reps == [Tagged],
        (Op::Proof(_), reps) => own == Bool && reps.first() == Some(&Tagged),
        (Op::Return, [Word | Tagged]) => true,
        (Op::Load(field), [Word | Tagged] | [Word | Tagged, Bool])
        | (Op::Read(field), [Word | Tagged])
        | (Op::LoadElement(field), [Word | Tagged, Word | Int32]) => own == field.storage.rep(),
        (Op::Store(field), &[Word | Tagged, value])
        | (Op::StoreElement(field), &[Word | Tagged, Word | Int32, value]) => value == field.storage.rep(),
        (Op::Barrier, [Word | Tagged, Word | Tagged, Word | Tagged]) => true,
        (Op::Allocate(layout) | Op::CreateClosure(layout, _), reps) => {
            graph.layout(layout).fields.iter().map(|field| field.storage.rep()).eq(reps.iter().copied())
        }
        (Op::Parameter(index), []) => graph.parameters().get(index as usize) == Some(&own),
        (Op::CallNative(function), reps) if let Some(parameters) = function.parameters => {
            own == function.rep && reps.split_first() == Some((&Word, parameters))
        }
        (Op::Custom(lookup, parameter), reps) if let Some(field) = lookup.reads => {
            let only_reads = op.is(Traits::FIXED) && !op.is(Traits::THROWS) && lookup.writes == Regions::NONE;
            only_reads && parameter == 0 && reps.len() == 2 && own == field.storage.rep()
        }
        (Op::Call(_) | Op::Construct(_) | Op::CallNative(_) | Op::Custom(..), reps) => {
            !reps.contains(&Rep::None) && (!op.is(Traits::DEREFERENCES) || reps.get(1) == Some(&Bool))
        }
        (Op::FrameState(_) | Op::ObjectState(_) | Op::ExitState, reps) => !reps.is_empty(),
        (Op::Start | Op::IfTrue | Op::IfFalse | Op::Goto | Op::Catch | Op::Unwind | Op::Exit | Op::Checkpoint, [])
        | (Op::Constant(_) | Op::Nothing | Op::StackSlot(..) | Op::VirtualObject(_), []) => true,
        _ => false,
    };
    if agree { Ok(()) } else { Err("its operands have the wrong number or representation") }
}

fn converts(conversion: Conversion, from: Rep, to: Rep) -> bool {
    use Rep::{Bool, Float64, Int32, Tagged, Word};
    match conversion {
        Conversion::SignExtend => (from, to) == (Int32, Word),
        Conversion::ZeroExtend => matches!((from, to), (Bool, Int32 | Word) | (Int32, Word)),
        Conversion::Truncate => matches!((from, to), (Int32 | Word, Bool) | (Word, Int32)),
        Conversion::Reinterpret => matches!((from, to), (Word | Float64 | Tagged, Word | Float64 | Tagged)),
        Conversion::SignedToFloat | Conversion::UnsignedToFloat => matches!((from, to), (Int32 | Word, Float64)),
        Conversion::FloatToSigned => matches!((from, to), (Float64, Int32 | Word)),
        Conversion::WrapFloat | Conversion::ToFloat32Bits => (from, to) == (Float64, Int32),
        Conversion::FromFloat32Bits => (from, to) == (Int32, Float64),
    }
}

/// Checks the whole state of a node that exits. That nothing else takes a state follows from the representations.
pub(super) fn check_state(graph: &Graph, node: NodeId) -> Check {
    if !graph.op(node).is(Traits::EXITS) {
        return Ok(());
    }
    let state = graph.inputs(node).last().copied().unwrap_or(Graph::NOTHING);
    let (mut frame, objects) = match graph.op(state) {
        Op::FrameState(_) => (state, &[][..]),
        Op::ExitState => (graph.input(state, 0), &graph.inputs(state)[1..]),
        _ => return Err("its last input is not a state"),
    };
    let mut described = rustc_hash::FxHashSet::default();
    for &object in objects {
        let Op::ObjectState(layout) = *graph.op(object) else { return Err("its state lists what is no object") };
        if graph.inputs(object).len() != graph.layout(layout).fields.len() + 1 {
            return Err("an object of its state needs one value for each field");
        }
        described.insert(graph.input(object, 0));
    }
    let check_values = |holder: NodeId| {
        graph.inputs(holder)[1..].iter().try_for_each(|value| match graph.op(*value) {
            Op::VirtualObject(_) if described.contains(value) => Ok(()),
            Op::VirtualObject(_) => Err("its state does not describe one of its virtual objects"),
            Op::Nothing => Ok(()),
            _ if graph.rep(*value) == Rep::None => Err("its state holds what is no value"),
            _ => Ok(()),
        })
    };
    objects.iter().try_for_each(|&object| check_values(object))?;
    while frame != Graph::NOTHING {
        if !matches!(graph.op(frame), Op::FrameState(_)) {
            return Err("a caller in its state is no frame");
        }
        check_values(frame)?;
        frame = graph.input(frame, 0);
    }
    Ok(())
}
