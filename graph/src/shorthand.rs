//! One short method of the builder for each common operator.

use crate::graph::Inputs;
use crate::{
    BranchHint, Builder, Condition, Conversion, Field, FloatOp, FloatUnary, FrameInfo, IntOp, Label, NodeId, Op,
    Operator, Rep, SpeculationId, Storage, TypeBits,
};

#[allow(missing_docs, reason = "each adds the operator that it is named after")]
impl Builder<'_> {
    /// A constant. Integers are cut to the width of `rep`.
    pub fn constant(&mut self, rep: Rep, bits: u64) -> NodeId {
        let bits = match rep {
            Rep::Bool => bits & 1,
            Rep::Int32 => bits as i32 as u64,
            _ => bits,
        };
        self.add(Op::Constant(bits), rep, &[])
    }

    pub fn boolean(&mut self, value: bool) -> NodeId {
        self.constant(Rep::Bool, value.into())
    }

    pub fn int32(&mut self, value: i32) -> NodeId {
        self.constant(Rep::Int32, value as u64)
    }

    pub fn word(&mut self, value: u64) -> NodeId {
        self.constant(Rep::Word, value)
    }

    pub fn float64(&mut self, value: f64) -> NodeId {
        self.constant(Rep::Float64, if value.is_nan() { f64::NAN } else { value }.to_bits())
    }

    pub fn parameter(&mut self, index: u32) -> NodeId {
        self.add(Op::Parameter(index), self.graph.parameters()[index as usize], &[])
    }

    pub fn int(&mut self, op: IntOp, left: NodeId, right: NodeId) -> NodeId {
        self.add(Op::Int(op), self.graph.rep(left), &[left, right])
    }

    /// An integer operation whose right operand is a constant.
    pub fn int_with(&mut self, op: IntOp, left: NodeId, right: i64) -> NodeId {
        let right = self.constant(self.graph.rep(left), right as u64);
        self.int(op, left, right)
    }

    pub fn float(&mut self, op: FloatOp, left: NodeId, right: NodeId) -> NodeId {
        self.add(Op::Float(op), Rep::Float64, &[left, right])
    }

    pub fn float_unary(&mut self, op: FloatUnary, value: NodeId) -> NodeId {
        self.add(Op::FloatUnary(op), Rep::Float64, &[value])
    }

    pub fn compare(&mut self, condition: Condition, left: NodeId, right: NodeId) -> NodeId {
        self.add(Op::Compare(condition), Rep::Bool, &[left, right])
    }

    /// A comparison whose right operand is a constant with these bits.
    pub fn compare_with(&mut self, condition: Condition, left: NodeId, bits: u64) -> NodeId {
        let right = self.constant(self.graph.rep(left), bits);
        self.compare(condition, left, right)
    }

    /// Whether `value` is the constant with these bits.
    pub fn is(&mut self, value: NodeId, bits: u64) -> NodeId {
        self.compare_with(Condition::Equal, value, bits)
    }

    /// Whether `value` is not the constant with these bits.
    pub fn is_not(&mut self, value: NodeId, bits: u64) -> NodeId {
        let equal = self.is(value, bits);
        self.not(equal)
    }

    pub fn convert(&mut self, conversion: Conversion, rep: Rep, value: NodeId) -> NodeId {
        self.add(Op::Convert(conversion), rep, &[value])
    }

    pub fn not(&mut self, bit: NodeId) -> NodeId {
        self.add(Op::Not, Rep::Bool, &[bit])
    }

    pub fn select(&mut self, condition: NodeId, if_true: NodeId, if_false: NodeId) -> NodeId {
        self.add(Op::Select, self.graph.rep(if_true), &[condition, if_true, if_false])
    }

    pub fn has_type(&mut self, value: NodeId, types: TypeBits) -> NodeId {
        self.add(Op::HasType(types), Rep::Bool, &[value])
    }

    /// A load that stays where it is.
    pub fn load(&mut self, field: Field, object: NodeId) -> NodeId {
        self.add(Op::Load(field), field.storage.rep(), &[object])
    }

    pub fn store(&mut self, field: Field, object: NodeId, value: NodeId) {
        self.add(Op::Store(field), Rep::None, &[object, value]);
    }

    pub fn load_element(&mut self, field: Field, object: NodeId, index: NodeId) -> NodeId {
        self.add(Op::LoadElement(field), field.storage.rep(), &[object, index])
    }

    pub fn store_element(&mut self, field: Field, object: NodeId, index: NodeId, value: NodeId) {
        self.add(Op::StoreElement(field), Rep::None, &[object, index, value]);
    }

    /// What a load gives after `value` was stored as `storage`.
    pub fn as_stored(&mut self, storage: Storage, value: NodeId) -> NodeId {
        let spare_bits = 32 - 8 * i64::from(storage.size().min(4));
        match storage {
            Storage::Float32 => self.float_unary(FloatUnary::RoundToFloat32, value),
            Storage::Uint8 | Storage::Uint16 => self.int_with(IntOp::And, value, i64::from(u32::MAX) >> spare_bits),
            Storage::Int8 | Storage::Int16 => {
                let at_top = self.int_with(IntOp::ShiftLeft, value, spare_bits);
                self.int_with(IntOp::ShiftRight, at_top, spare_bits)
            }
            Storage::Int32 | Storage::Word | Storage::Float64 | Storage::Tagged => value,
        }
    }

    pub fn barrier(&mut self, owner: NodeId, value: NodeId, part: NodeId) {
        self.add(Op::Barrier, Rep::None, &[owner, value, part]);
    }

    pub fn frame_state(&mut self, info: FrameInfo, caller: NodeId, values: &[NodeId]) -> NodeId {
        let inputs: Inputs = std::iter::once(caller).chain(values.iter().copied()).collect();
        self.add(Op::FrameState(info), Rep::None, &inputs)
    }

    pub fn guard(&mut self, condition: NodeId, state: NodeId, speculation: SpeculationId) {
        self.add_speculative(Op::Guard, Rep::None, &[condition, state], speculation);
    }

    pub fn exit(&mut self, state: NodeId, speculation: SpeculationId) {
        self.add_speculative(Op::Exit, Rep::None, &[state], speculation);
    }

    pub fn ret(&mut self, value: NodeId) {
        self.add(Op::Return, Rep::None, &[value]);
    }

    pub fn custom(&mut self, operator: &'static Operator, parameter: u64, inputs: &[NodeId]) -> NodeId {
        self.add(Op::Custom(operator, parameter), operator.rep, inputs)
    }

    pub fn call_native(&mut self, function: &'static Operator, address: NodeId, arguments: &[NodeId]) -> NodeId {
        let inputs: Inputs = std::iter::once(address).chain(arguments.iter().copied()).collect();
        self.add(Op::CallNative(function), function.rep, &inputs)
    }

    /// Builds `then` where `condition` holds and `otherwise` where it does not, and merges their values.
    pub fn choose(
        &mut self,
        condition: NodeId,
        hint: BranchHint,
        then: impl FnOnce(&mut Self) -> NodeId,
        otherwise: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        let (if_true, if_false) = self.branch(condition, hint);
        let mut done = Label::default();
        self.resume(if_true);
        let value = then(self);
        self.goto(&mut done, &[value]);
        self.resume(if_false);
        let value = otherwise(self);
        self.goto(&mut done, &[value]);
        self.bind_value(done)
    }

    /// Builds `then` where `condition` holds.
    pub fn when(&mut self, condition: NodeId, hint: BranchHint, then: impl FnOnce(&mut Self)) {
        let mut done = Label::default();
        self.goto_unless(condition, hint, &mut done, &[]);
        then(self);
        self.goto(&mut done, &[]);
        self.bind(done);
    }
}
