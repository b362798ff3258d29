//! The operators that box, unbox and test JavaScript values.

use fanjet_graph::{Builder, Graph, NodeId, Op, Operator, Regions, Rep, Traits, TypeBits};
use fanjet_runtime::Value;

use crate::constants::{immediate_of, value_of};
use crate::types;

pub static BOX_INT32: Operator = Operator::pure("BoxInt32", Rep::Tagged).giving(types::INT32);
pub static BOX_FLOAT64: Operator = Operator::pure("BoxFloat64", Rep::Tagged).giving(types::DOUBLE);
/// Boxes an integral float as an integer, so that a phi of both does not turn later feedback to doubles.
pub static BOX_NUMBER: Operator = Operator::pure("BoxNumber", Rep::Tagged).giving(types::NUMBER);
pub static BOX_BOOL: Operator = Operator::pure("BoxBool", Rep::Tagged).giving(types::BOOLEAN);
/// For a value whose type, or whose array's element kind, is int32. Never for one that only a guard has tested.
pub static UNBOX_INT32: Operator = Operator::pure("UnboxInt32", Rep::Int32);
/// A number in either encoding.
pub static UNBOX_NUMBER: Operator = Operator::pure("UnboxNumber", Rep::Float64);
/// `(value, state)` Gives the integer, or exits. Test and result are one node, so that passes cannot part them.
pub static CHECK_INT32: Operator = Operator::fixed("CheckInt32", Rep::Int32, Traits::CHECK, Regions::NONE);
/// `typeof`
pub static TYPE_NAME: Operator = Operator::pure("TypeName", Rep::Tagged).giving(types::STRING);
/// ToBoolean
pub static TRUTHY: Operator = Operator::pure("Truthy", Rep::Bool);

/// Shorthand for those operators.
pub trait JsValues {
    fn value(&mut self, value: impl Into<Value>) -> NodeId;
    fn undefined(&mut self) -> NodeId;
    /// A bit, 32-bit integer or float as a JavaScript value.
    fn boxed(&mut self, unboxed: NodeId) -> NodeId;
    fn unbox_number(&mut self, value: NodeId) -> NodeId;
    fn truthy(&mut self, value: NodeId) -> NodeId;
    fn is_value(&mut self, node: NodeId, value: Value) -> NodeId;
    /// `undefined` in place of the hole.
    fn or_undefined(&mut self, value: NodeId) -> NodeId;
}

impl JsValues for Builder<'_> {
    fn value(&mut self, value: impl Into<Value>) -> NodeId {
        self.constant(Rep::Tagged, value.into().bits())
    }

    fn undefined(&mut self) -> NodeId {
        self.value(Value::UNDEFINED)
    }

    fn boxed(&mut self, unboxed: NodeId) -> NodeId {
        match self.graph.rep(unboxed) {
            Rep::Bool => self.custom(&BOX_BOOL, 0, &[unboxed]),
            Rep::Int32 => self.custom(&BOX_INT32, 0, &[unboxed]),
            Rep::Float64 => self.custom(&BOX_FLOAT64, 0, &[unboxed]),
            Rep::Tagged | Rep::Word | Rep::None => unboxed,
        }
    }

    fn unbox_number(&mut self, value: NodeId) -> NodeId {
        self.custom(&UNBOX_NUMBER, 0, &[value])
    }

    fn truthy(&mut self, value: NodeId) -> NodeId {
        self.custom(&TRUTHY, 0, &[value])
    }

    fn is_value(&mut self, node: NodeId, value: Value) -> NodeId {
        self.is(node, value.bits())
    }

    fn or_undefined(&mut self, value: NodeId) -> NodeId {
        let is_hole = self.is_value(value, Value::HOLE);
        let undefined = self.undefined();
        self.select(is_hole, undefined, value)
    }
}

/// Questions about nodes that hold JavaScript values.
pub trait JsGraph {
    fn is_op(&self, node: NodeId, operator: &'static Operator) -> bool;
    /// The value of a constant, for a pass that has the heap.
    fn known_value(&self, node: NodeId) -> Option<Value>;
    /// The value of a constant that is no cell.
    fn known_immediate(&self, node: NodeId) -> Option<Value>;
    /// The input of a boxing node.
    fn unboxed(&self, node: NodeId) -> Option<NodeId>;
    fn is_always(&self, node: NodeId, types: TypeBits) -> bool;
    fn can_be(&self, node: NodeId, types: TypeBits) -> bool;
}

impl JsGraph for Graph {
    fn is_op(&self, node: NodeId, operator: &'static Operator) -> bool {
        matches!(self.op(node), Op::Custom(own, _) if std::ptr::eq(*own, operator))
    }

    fn known_value(&self, node: NodeId) -> Option<Value> {
        if self.rep(node) == Rep::Tagged { self.constant(node).map(value_of) } else { None }
    }

    fn known_immediate(&self, node: NodeId) -> Option<Value> {
        if self.rep(node) == Rep::Tagged { immediate_of(self.constant(node)?) } else { None }
    }

    fn unboxed(&self, node: NodeId) -> Option<NodeId> {
        [&BOX_INT32, &BOX_FLOAT64, &BOX_NUMBER, &BOX_BOOL]
            .into_iter()
            .any(|operator| self.is_op(node, operator))
            .then(|| self.input(node, 0))
    }

    fn is_always(&self, node: NodeId, types: TypeBits) -> bool {
        self.ty(node).bits.is_within(types)
    }

    fn can_be(&self, node: NodeId, types: TypeBits) -> bool {
        self.ty(node).bits.overlaps(types)
    }
}
