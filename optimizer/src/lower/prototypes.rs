//! Reads prototypes from the table of shapes. That table can move at any call, so no pass may see these loads.

use fanjet_graph::{BranchHint, Builder, Condition, Conversion, Field, IntOp, Label, NodeId, Rep, Storage};
use fanjet_runtime::{CellKind, Value, layout};

use crate::fields;
use crate::values::JsValues;

const SHAPES: Field = fields::engine("shapes", layout::VM_SHAPES, Storage::Word);
const PROTOTYPE: Field = fields::engine("prototype", layout::SHAPE_PROTOTYPE, Storage::Tagged);

/// The prototype, or zero. A proxy has none.
fn prototype(b: &mut Builder, object: NodeId) -> NodeId {
    let vm = b.parameter(0);
    let shapes = b.load(SHAPES, vm);
    let id = b.load(fields::SHAPE, object);
    let id = b.convert(Conversion::ZeroExtend, Rep::Word, id);
    let offset = b.int_with(IntOp::Mul, id, layout::SHAPE_SIZE as i64);
    let shape = b.int(IntOp::Add, shapes, offset);
    b.load(PROTOTYPE, shape)
}

pub fn prototype_or_null(b: &mut Builder, object: NodeId) -> NodeId {
    let prototype = prototype(b, object);
    let is_missing = b.is(prototype, 0);
    let null = b.value(Value::NULL);
    b.select(is_missing, null, prototype)
}

pub fn inherits(b: &mut Builder, node: NodeId) -> NodeId {
    let &[object, wanted, state] = b.graph.inputs(node) else { unreachable!("it has two operands and a state") };
    let yes = b.boolean(true);
    let no = b.boolean(false);
    let mut done = Label::default();
    let mut ended = Label::default();

    let header = b.begin_loop(&[object]);
    let current = header.phis[0];
    let next = prototype(b, current);
    let is_found = b.compare(Condition::Equal, next, wanted);
    b.goto_if(is_found, BranchHint::None, &mut done, &[yes]);
    let is_last = b.is(next, 0);
    b.goto_if(is_last, BranchHint::None, &mut ended, &[current]);
    b.end_loop(header, &[next]);

    let last = b.bind_value(ended);
    let kind = b.load(fields::KIND, last);
    let rank = b.int_with(IntOp::Sub, kind, CellKind::Proxy as i64);
    let is_proxy = b.compare_with(Condition::Below, rank, CellKind::CallableProxy as u64 - CellKind::Proxy as u64 + 1);
    let is_ordinary = b.not(is_proxy);
    b.guard(is_ordinary, state, b.graph.speculation(node));
    b.goto(&mut done, &[no]);
    b.bind_value(done)
}
