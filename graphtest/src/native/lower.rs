//! Replaces the toy language's operators with machine operations.

use fanjet_graph::{
    BranchHint, Builder, Conversion, Graph, IntOp, NodeId, Op, Operator, Regions, Rep, Traits, TypeBits, passes,
};

use super::runtime::{self, THROWN};
use crate::language::{self, KIND, Toy};

static ALLOCATE: Operator =
    Operator::fixed("allocate", Rep::Tagged, Traits::FIXED.union(Traits::COLLECTS), Regions::NONE);
static CHECKED_CALL: Operator =
    Operator::fixed("checked call", Rep::Tagged, Traits::FIXED.union(Traits::COLLECTS), Regions::ALL);

pub fn lower(mut graph: Graph, toy: &Toy) -> Graph {
    let b = &mut Builder::new(&mut graph, toy);
    for node in b.graph.nodes().collect::<Vec<_>>() {
        lower_fixed(b, node);
    }
    // A call that throws with no handler has just become an `Unwind`.
    for node in b.graph.nodes().collect::<Vec<_>>() {
        if *b.graph.op(node) == Op::Unwind {
            b.splice(node, |b| {
                let thrown = b.word(THROWN);
                b.ret(thrown);
                Graph::NOTHING
            });
        } else if let Some(lowered) = lower_floating(b, node) {
            b.graph.replace(node, lowered);
        }
    }
    passes::clean_up(b);
    graph
}

fn lower_fixed(b: &mut Builder, node: NodeId) {
    let operands = b.graph.operands(node).to_vec();
    match *b.graph.op(node) {
        Op::Barrier => b.graph.remove(node),
        Op::Custom(operator, _) if *operator == language::KIND_OF => b.splice(node, |b| b.load(KIND, operands[0])),
        Op::Allocate(layout) | Op::CreateClosure(layout, _) => b.splice(node, |b| {
            let layout = b.graph.layout(layout).clone();
            let address = b.word(runtime::allocate as *const () as u64);
            let arguments = [b.parameter(0), b.int32(layout.size as i32)];
            let object = b.call_native(&ALLOCATE, address, &arguments);
            // The operands may have been lowered since.
            for (index, &field) in layout.fields.iter().enumerate() {
                b.store(field, object, b.graph.input(node, index));
            }
            object
        }),
        Op::CallNative(function) => {
            let address = b.word(runtime::address_of(function));
            if !function.traits.contains(Traits::THROWS) {
                return b.graph.set_input(node, 0, address);
            }
            b.splice(node, |b| {
                let result = b.call_native(&CHECKED_CALL, address, &operands[1..]);
                let bits = b.convert(Conversion::Reinterpret, Rep::Word, result);
                let threw = b.is(bits, THROWN);
                b.when(threw, BranchHint::Unlikely, Builder::throw);
                result
            });
        }
        _ => {}
    }
}

fn lower_floating(b: &mut Builder, node: NodeId) -> Option<NodeId> {
    let input = *b.graph.inputs(node).first()?;
    Some(match *b.graph.op(node) {
        Op::Custom(operator, _) if *operator == language::BOX => {
            let word = b.convert(Conversion::ZeroExtend, Rep::Word, input);
            let shifted = b.int_with(IntOp::ShiftLeft, word, 1);
            let tagged = b.int_with(IntOp::Or, shifted, 1);
            b.convert(Conversion::Reinterpret, Rep::Tagged, tagged)
        }
        Op::Custom(operator, _) if *operator == language::UNBOX => {
            let word = b.convert(Conversion::Reinterpret, Rep::Word, input);
            let shifted = b.int_with(IntOp::ShiftRightUnsigned, word, 1);
            b.convert(Conversion::Truncate, Rep::Int32, shifted)
        }
        Op::HasType(types) => has_type(b, input, types),
        _ => return None,
    })
}

/// Reads the kind of the object, or of a stand-in for a value that is none.
fn has_type(b: &mut Builder, value: NodeId, types: TypeBits) -> NodeId {
    static INTEGER_HEADER: u64 = (language::INTEGER.0 as u64) << (8 * KIND.offset);
    static EMPTY_HEADER: u64 = (language::EMPTY.0 as u64) << (8 * KIND.offset);
    let word = b.convert(Conversion::Reinterpret, Rep::Word, value);
    let is_integer = b.convert(Conversion::Truncate, Rep::Bool, word);
    let is_empty = b.is(word, 0);
    let mut header = word;
    for (condition, stand_in) in [(is_integer, &INTEGER_HEADER), (is_empty, &EMPTY_HEADER)] {
        let stand_in = b.word(std::ptr::from_ref(stand_in).expose_provenance() as u64);
        header = b.select(condition, stand_in, header);
    }
    let kind = b.add(Op::Read(KIND), Rep::Int32, &[header]);
    let matching = b.int_with(IntOp::And, kind, types.0.into());
    b.is_not(matching, 0)
}
