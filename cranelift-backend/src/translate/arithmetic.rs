//! Arithmetic, comparisons and conversions as Cranelift's instructions.

use cranelift_codegen::ir::condcodes::{CondCode, FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use fanjet_backend::Error;
use fanjet_graph::{
    Condition, Conversion, FloatOp, FloatUnary, IntOp, NodeId, Op, Rep, float_remainder, wrap_to_int32,
};

use super::{Translator, type_of};

impl Translator<'_> {
    pub(super) fn arithmetic(&mut self, node: NodeId) -> Result<Value, Error> {
        let operands = self.operands(node);
        Ok(match (*self.graph.op(node), &operands[..]) {
            (Op::Int(op), &[a, b]) => self.int(op, a, b),
            (Op::Checked(op @ (IntOp::Add | IntOp::Sub | IntOp::Mul)), &[a, b]) => {
                let (result, overflowed) = match op {
                    IntOp::Add => self.ir.ins().sadd_overflow(a, b),
                    IntOp::Sub => self.ir.ins().ssub_overflow(a, b),
                    _ => self.ir.ins().smul_overflow(a, b),
                };
                self.exit_if(node, overflowed);
                result
            }
            (Op::Float(op), &[a, b]) => self.float(op, a, b),
            (Op::FloatUnary(op), &[value]) => self.float_unary(op, value),
            (Op::Compare(condition), &[a, b]) => self.compare(condition, a, b, true),
            (Op::Convert(conversion), &[value]) => self.convert(conversion, node, value),
            (Op::Select, &[condition, if_true, if_false]) => self.ir.ins().select(condition, if_true, if_false),
            (Op::LeadingZeros, &[value]) => self.ir.ins().clz(value),
            (Op::SwapBytes, &[value]) => self.ir.ins().bswap(value),
            (op, _) => return Err(Error::NotLowered(format!("{op:?}"))),
        })
    }

    fn int(&mut self, op: IntOp, a: Value, b: Value) -> Value {
        let ir = self.ir.ins();
        match op {
            IntOp::Add | IntOp::ExactAdd => ir.iadd(a, b),
            IntOp::Sub | IntOp::ExactSub => ir.isub(a, b),
            IntOp::Mul => ir.imul(a, b),
            IntOp::MulHigh => ir.smulhi(a, b),
            IntOp::MulHighUnsigned => ir.umulhi(a, b),
            IntOp::And => ir.band(a, b),
            IntOp::Or => ir.bor(a, b),
            IntOp::Xor => ir.bxor(a, b),
            IntOp::ShiftLeft => ir.ishl(a, b),
            IntOp::ShiftRight => ir.sshr(a, b),
            IntOp::ShiftRightUnsigned => ir.ushr(a, b),
            IntOp::Div => ir.sdiv(a, b),
            IntOp::Rem => ir.srem(a, b),
            IntOp::DivUnsigned => ir.udiv(a, b),
            IntOp::RemUnsigned => ir.urem(a, b),
        }
    }

    fn float(&mut self, op: FloatOp, a: Value, b: Value) -> Value {
        match op {
            FloatOp::Add => self.ir.ins().fadd(a, b),
            FloatOp::Sub => self.ir.ins().fsub(a, b),
            FloatOp::Mul => self.ir.ins().fmul(a, b),
            FloatOp::Div => self.ir.ins().fdiv(a, b),
            FloatOp::Rem => self.call_helper(float_remainder as *const (), &[a, b], F64),
            FloatOp::Min => self.ir.ins().fmin(a, b),
            FloatOp::Max => self.ir.ins().fmax(a, b),
        }
    }

    fn float_unary(&mut self, op: FloatUnary, value: Value) -> Value {
        let ir = self.ir.ins();
        match op {
            FloatUnary::Negate => ir.fneg(value),
            FloatUnary::Abs => ir.fabs(value),
            FloatUnary::Sqrt => ir.sqrt(value),
            FloatUnary::Floor => ir.floor(value),
            FloatUnary::Ceil => ir.ceil(value),
            FloatUnary::Trunc => ir.trunc(value),
            FloatUnary::RoundEven => ir.nearest(value),
            FloatUnary::RoundToFloat32 => {
                let single = ir.fdemote(F32, value);
                self.ir.ins().fpromote(F64, single)
            }
        }
    }

    /// Whether `node` is made where it is used. Those are a negation, and a comparison that has no test as an operand.
    pub(super) fn is_test(&self, node: NodeId) -> bool {
        match self.graph.op(node) {
            Op::Not => true,
            Op::Compare(_) => self.graph.rep(self.graph.input(node, 0)) != Rep::Bool,
            _ => false,
        }
    }

    /// Whether the bit `node` is `outcome`.
    pub(super) fn condition(&mut self, mut node: NodeId, mut outcome: bool) -> Value {
        while let Op::Not = self.graph.op(node) {
            node = self.graph.input(node, 0);
            outcome = !outcome;
        }
        if let Op::Compare(condition) = *self.graph.op(node)
            && self.is_test(node)
        {
            let a = self.input(node, 0);
            let b = self.input(node, 1);
            return self.compare(condition, a, b, outcome);
        }
        let bit = self.value(node);
        if outcome {
            return bit;
        }
        let zero = self.constant(I8, 0);
        self.ir.ins().icmp(IntCC::Equal, bit, zero)
    }

    fn compare(&mut self, condition: Condition, a: Value, b: Value, outcome: bool) -> Value {
        let (of_integers, of_floats) = match condition {
            Condition::Equal => (IntCC::Equal, FloatCC::Equal),
            Condition::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            Condition::LessOrEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Condition::Below => (IntCC::UnsignedLessThan, FloatCC::LessThan),
        };
        match self.ir.func.dfg.value_type(a) {
            F64 => self.ir.ins().fcmp(if outcome { of_floats } else { of_floats.complement() }, a, b),
            _ => self.ir.ins().icmp(if outcome { of_integers } else { of_integers.complement() }, a, b),
        }
    }

    fn convert(&mut self, conversion: Conversion, node: NodeId, value: Value) -> Value {
        let ty = type_of(self.graph.rep(node));
        let range = self.graph.ty(self.graph.input(node, 0));
        match conversion {
            Conversion::SignExtend => self.resize(value, ty, true),
            Conversion::Truncate if ty == I8 => {
                let byte = self.resize(value, ty, false);
                let one = self.constant(I8, 1);
                self.ir.ins().band(byte, one)
            }
            Conversion::ZeroExtend | Conversion::Truncate => self.resize(value, ty, false),
            Conversion::Reinterpret if self.ir.func.dfg.value_type(value) == ty => value,
            Conversion::Reinterpret => self.ir.ins().bitcast(ty, MemFlagsData::new(), value),
            Conversion::SignedToFloat => self.ir.ins().fcvt_from_sint(F64, value),
            Conversion::UnsignedToFloat => self.ir.ins().fcvt_from_uint(F64, value),
            Conversion::FromFloat32Bits => {
                let single = self.ir.ins().bitcast(F32, MemFlagsData::new(), value);
                self.ir.ins().fpromote(F64, single)
            }
            Conversion::ToFloat32Bits => {
                let single = self.ir.ins().fdemote(F32, value);
                self.ir.ins().bitcast(I32, MemFlagsData::new(), single)
            }
            Conversion::WrapFloat if !range.is_exact_integer() => self.wrap(value),
            Conversion::FloatToSigned | Conversion::WrapFloat => {
                let word = self.ir.ins().fcvt_to_sint_sat(I64, value);
                self.resize(word, ty, true)
            }
        }
    }

    fn wrap(&mut self, value: Value) -> Value {
        let word = self.ir.ins().fcvt_to_sint_sat(I64, value);
        let low_bits = self.resize(word, I32, true);
        // Both saturated results are within 2 of the greatest word, counting upward.
        let greatest = self.constant(I64, i64::MAX as u64);
        let two = self.constant(I64, 2);
        let distance = self.ir.ins().isub(word, greatest);
        let saturated = self.ir.ins().icmp(IntCC::UnsignedLessThan, distance, two);
        let slow = self.cold_block();
        let done = self.continuation();
        self.ir.ins().brif(saturated, slow, &[], done, &[low_bits.into()]);
        self.begin(slow);
        let wrapped = self.call_helper(wrap_to_int32 as *const (), &[value], I32);
        self.ir.ins().jump(done, &[wrapped.into()]);
        self.begin(done);
        self.ir.func.dfg.append_block_param(done, I32)
    }
}
