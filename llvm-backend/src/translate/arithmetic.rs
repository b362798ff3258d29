//! Arithmetic, comparisons and conversions as LLVM instructions.

use fanjet_graph::{BranchHint, Condition, Conversion, FloatOp, FloatUnary, IntOp, NodeId, Op, Rep};
use fanjet_platform::processor::llvm::{TRUNCATE_FLOAT, TRUNCATE_FLOAT_LANES, TRUNCATE_FLOAT_OVERFLOWS};
use inkwell::types::{BasicMetadataTypeEnum, BasicType, BasicTypeEnum};
use inkwell::values::{BasicMetadataValueEnum, BasicValueEnum, FloatValue, IntValue};
use inkwell::{FloatPredicate, IntPredicate};

use super::{Translator, symbol, type_of};
use crate::failure::Failure;

type Translated<'c> = Result<BasicValueEnum<'c>, Failure>;

impl<'c> Translator<'c, '_> {
    pub(super) fn arithmetic(&mut self, node: NodeId) -> Translated<'c> {
        let float = |index: usize| self.input(node, index).into_float_value();
        let ty = type_of(self.context, self.graph.rep(node));
        match *self.graph.op(node) {
            Op::Int(op) => self.int(op, self.int_input(node, 0), self.int_input(node, 1)).map(Into::into),
            Op::Checked(op) => self.checked(node, op),
            Op::Float(op) => self.float(op, float(0), float(1)),
            Op::FloatUnary(op) => self.float_unary(op, float(0)),
            Op::Compare(condition) => self.compare(condition, self.input(node, 0), self.input(node, 1)),
            Op::Convert(conversion) => self.convert(conversion, node, ty),
            Op::Not => Ok(self.ir.build_not(self.int_input(node, 0), "")?.into()),
            Op::Select => {
                Ok(self.ir.build_select(self.int_input(node, 0), self.input(node, 1), self.input(node, 2), "")?)
            }
            Op::LeadingZeros => {
                let name = format!("llvm.ctlz.i{}", ty.into_int_type().get_bit_width());
                self.function_of(&name, ty, &[self.input(node, 0), self.context.bool_type().const_zero().into()])
            }
            Op::SwapBytes => {
                let name = format!("llvm.bswap.i{}", ty.into_int_type().get_bit_width());
                self.function_of(&name, ty, &[self.input(node, 0)])
            }
            op => Err(Failure::not_lowered(format!("{op:?}"))),
        }
    }

    fn function_of(&self, name: &str, result: BasicTypeEnum<'c>, arguments: &[BasicValueEnum<'c>]) -> Translated<'c> {
        let types: Vec<BasicMetadataTypeEnum> = arguments.iter().map(|argument| argument.get_type().into()).collect();
        let arguments: Vec<BasicMetadataValueEnum> = arguments.iter().map(|&argument| argument.into()).collect();
        Ok(self.call_named(name, result.fn_type(&types, false), &arguments)?.try_as_basic_value().unwrap_basic())
    }

    fn int(&self, op: IntOp, a: IntValue<'c>, b: IntValue<'c>) -> Result<IntValue<'c>, Failure> {
        let ir = &self.ir;
        let count = || ir.build_and(b, b.get_type().const_int((b.get_type().get_bit_width() - 1).into(), false), "");
        Ok(match op {
            IntOp::Add => ir.build_int_add(a, b, ""),
            IntOp::ExactAdd => ir.build_int_nsw_add(a, b, ""),
            IntOp::Sub => ir.build_int_sub(a, b, ""),
            IntOp::ExactSub => ir.build_int_nsw_sub(a, b, ""),
            IntOp::Mul => ir.build_int_mul(a, b, ""),
            IntOp::MulHigh | IntOp::MulHighUnsigned => return self.high_product(a, b, op == IntOp::MulHigh),
            IntOp::And => ir.build_and(a, b, ""),
            IntOp::Or => ir.build_or(a, b, ""),
            IntOp::Xor => ir.build_xor(a, b, ""),
            IntOp::ShiftLeft => ir.build_left_shift(a, count()?, ""),
            IntOp::ShiftRight => ir.build_right_shift(a, count()?, true, ""),
            IntOp::ShiftRightUnsigned => ir.build_right_shift(a, count()?, false, ""),
            IntOp::Div => ir.build_int_signed_div(a, b, ""),
            IntOp::Rem => ir.build_int_signed_rem(a, b, ""),
            IntOp::DivUnsigned => ir.build_int_unsigned_div(a, b, ""),
            IntOp::RemUnsigned => ir.build_int_unsigned_rem(a, b, ""),
        }?)
    }

    fn high_product(&self, a: IntValue<'c>, b: IntValue<'c>, signed: bool) -> Result<IntValue<'c>, Failure> {
        let narrow = a.get_type();
        let wide = if narrow.get_bit_width() == 64 { self.context.i128_type() } else { self.context.i64_type() };
        let a = self.ir.build_int_cast_sign_flag(a, wide, signed, "")?;
        let b = self.ir.build_int_cast_sign_flag(b, wide, signed, "")?;
        let product = self.ir.build_int_mul(a, b, "")?;
        let high =
            self.ir.build_right_shift(product, wide.const_int(narrow.get_bit_width().into(), false), false, "")?;
        Ok(self.ir.build_int_truncate(high, narrow, "")?)
    }

    fn checked(&mut self, node: NodeId, op: IntOp) -> Translated<'c> {
        let name = match op {
            IntOp::Add => "llvm.sadd.with.overflow.i32",
            IntOp::Sub => "llvm.ssub.with.overflow.i32",
            IntOp::Mul => "llvm.smul.with.overflow.i32",
            _ => return Err(Failure::not_lowered(format!("Checked({op:?})"))),
        };
        let pair = self.context.struct_type(&[self.context.i32_type().into(), self.context.bool_type().into()], false);
        let pair =
            self.function_of(name, pair.into(), &[self.input(node, 0), self.input(node, 1)])?.into_struct_value();
        let value = self.ir.build_extract_value(pair, 0, "")?;
        let overflowed = self.ir.build_extract_value(pair, 1, "")?;
        self.exit_when(node, overflowed.into_int_value(), true)?;
        Ok(value)
    }

    fn float(&self, op: FloatOp, a: FloatValue<'c>, b: FloatValue<'c>) -> Translated<'c> {
        let call = |name: &str| self.function_of(name, a.get_type().into(), &[a.into(), b.into()]);
        Ok(match op {
            FloatOp::Add => self.ir.build_float_add(a, b, "")?.into(),
            FloatOp::Sub => self.ir.build_float_sub(a, b, "")?.into(),
            FloatOp::Mul => self.ir.build_float_mul(a, b, "")?.into(),
            FloatOp::Div => self.ir.build_float_div(a, b, "")?.into(),
            FloatOp::Rem => call(symbol::REMAINDER)?,
            FloatOp::Min => call("llvm.minimum.f64")?,
            FloatOp::Max => call("llvm.maximum.f64")?,
        })
    }

    fn float_unary(&self, op: FloatUnary, value: FloatValue<'c>) -> Translated<'c> {
        let name = match op {
            FloatUnary::Negate => return Ok(self.ir.build_float_neg(value, "")?.into()),
            FloatUnary::RoundToFloat32 => {
                let single = self.resize(value.into(), self.context.f32_type().into(), false)?;
                return self.resize(single, value.get_type().into(), false);
            }
            FloatUnary::Abs => "llvm.fabs.f64",
            FloatUnary::Sqrt => "llvm.sqrt.f64",
            FloatUnary::Floor => "llvm.floor.f64",
            FloatUnary::Ceil => "llvm.ceil.f64",
            FloatUnary::Trunc => "llvm.trunc.f64",
            FloatUnary::RoundEven => "llvm.rint.f64",
        };
        self.function_of(name, value.get_type().into(), &[value.into()])
    }

    fn compare(&self, condition: Condition, a: BasicValueEnum<'c>, b: BasicValueEnum<'c>) -> Translated<'c> {
        let (of_integers, of_floats) = match condition {
            Condition::Equal => (IntPredicate::EQ, FloatPredicate::OEQ),
            Condition::Less => (IntPredicate::SLT, FloatPredicate::OLT),
            Condition::LessOrEqual => (IntPredicate::SLE, FloatPredicate::OLE),
            Condition::Below => (IntPredicate::ULT, FloatPredicate::OLT),
        };
        Ok(match a {
            BasicValueEnum::FloatValue(a) => {
                self.ir.build_float_compare(of_floats, a, b.into_float_value(), "")?.into()
            }
            _ => self.ir.build_int_compare(of_integers, a.into_int_value(), b.into_int_value(), "")?.into(),
        })
    }

    fn convert(&self, conversion: Conversion, node: NodeId, ty: BasicTypeEnum<'c>) -> Translated<'c> {
        let value = self.input(node, 0);
        let range = self.graph.ty(self.graph.input(node, 0));
        Ok(match conversion {
            Conversion::SignExtend => self.resize(value, ty, true)?,
            Conversion::ZeroExtend | Conversion::Truncate => self.resize(value, ty, false)?,
            Conversion::Reinterpret => self.ir.build_bit_cast(value, ty, "")?,
            Conversion::SignedToFloat => {
                self.ir.build_signed_int_to_float(value.into_int_value(), ty.into_float_type(), "")?.into()
            }
            Conversion::UnsignedToFloat => {
                self.ir.build_unsigned_int_to_float(value.into_int_value(), ty.into_float_type(), "")?.into()
            }
            Conversion::FloatToSigned => self.resize(self.truncate_to_word(value)?.into(), ty, true)?,
            Conversion::WrapFloat if range.is_exact_integer() => {
                self.resize(self.truncate_to_word(value)?.into(), ty, true)?
            }
            Conversion::WrapFloat => self.wrap(value)?,
            Conversion::FromFloat32Bits => {
                self.resize(self.ir.build_bit_cast(value, self.context.f32_type(), "")?, ty, false)?
            }
            Conversion::ToFloat32Bits => {
                self.ir.build_bit_cast(self.resize(value, self.context.f32_type().into(), false)?, ty, "")?
            }
        })
    }

    /// `fptosi` is poison out of range, so this names the processor's instruction.
    fn truncate_to_word(&self, value: BasicValueEnum<'c>) -> Result<IntValue<'c>, Failure> {
        let mut operand = value;
        if let Some(lanes) = TRUNCATE_FLOAT_LANES {
            let vector = self.context.f64_type().vec_type(lanes).get_poison();
            operand = self.ir.build_insert_element(vector, value, self.context.i32_type().const_zero(), "")?.into();
        }
        Ok(self.function_of(TRUNCATE_FLOAT, self.context.i64_type().into(), &[operand])?.into_int_value())
    }

    fn wrap(&self, value: BasicValueEnum<'c>) -> Translated<'c> {
        let word = self.truncate_to_word(value)?;
        let int = type_of(self.context, Rep::Int32);
        let low_bits = self.resize(word.into(), int, true)?;
        let mut did_not_fit = self.context.bool_type().const_zero();
        for &overflow in TRUNCATE_FLOAT_OVERFLOWS {
            let overflow = word.get_type().const_int(overflow as u64, false);
            let is_overflow = self.ir.build_int_compare(IntPredicate::EQ, word, overflow, "")?;
            did_not_fit = self.ir.build_or(is_overflow, did_not_fit, "")?;
        }
        let quick = self.current();
        let done = self.new_block();
        let slow = self.new_block();
        self.branch(did_not_fit, BranchHint::Unlikely, slow, done)?;
        self.ir.position_at_end(slow);
        let wrapped = self.function_of(symbol::WRAP_TO_INT32, int, &[value])?;
        self.ir.build_unconditional_branch(done)?;
        self.ir.position_at_end(done);
        let result = self.ir.build_phi(int, "")?;
        result.add_incoming(&[(&low_bits, quick), (&wrapped, slow)]);
        Ok(result.as_basic_value())
    }
}
