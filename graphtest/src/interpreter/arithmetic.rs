//! The machine operations, written apart from the graph's own folding so that each checks the other.
//!
//! A bit is 0 or 1, and a 32-bit integer is sign-extended.

use fanjet_graph::{Condition, Conversion, FloatOp, FloatUnary, IntOp, Rep};

fn narrowed(rep: Rep, bits: u64) -> u64 {
    match rep {
        Rep::Bool => bits & 1,
        Rep::Int32 => bits as i32 as u64,
        _ => bits,
    }
}

fn unsigned(rep: Rep, bits: u64) -> u64 {
    if rep == Rep::Int32 { (bits as u32).into() } else { bits }
}

/// None where the operation has no result: an exact one that overflows, or a division that traps.
pub fn integer(op: IntOp, rep: Rep, left: u64, right: u64) -> Option<u64> {
    let a = i128::from(left as i64);
    let b = i128::from(right as i64);
    let width = if rep == Rep::Int32 { 32 } else { 64 };
    let count = right % width;
    let exact = |result: i128| Some(result).filter(|&it| i128::from(narrowed(rep, it as u64) as i64) == it);
    let result = match op {
        IntOp::Add => a + b,
        IntOp::Sub => a - b,
        IntOp::Mul => a * b,
        IntOp::MulHigh => (a * b) >> width,
        IntOp::MulHighUnsigned => {
            ((u128::from(unsigned(rep, left)) * u128::from(unsigned(rep, right))) >> width) as i128
        }
        IntOp::ExactAdd => exact(a + b)?,
        IntOp::ExactSub => exact(a - b)?,
        IntOp::And => a & b,
        IntOp::Or => a | b,
        IntOp::Xor => a ^ b,
        IntOp::ShiftLeft => a << count,
        IntOp::ShiftRight => a >> count,
        IntOp::ShiftRightUnsigned => (unsigned(rep, left) >> count).into(),
        IntOp::Div => exact(a.checked_div(b)?)?,
        IntOp::Rem => a - b * exact(a.checked_div(b)?)?,
        IntOp::DivUnsigned => unsigned(rep, left).checked_div(unsigned(rep, right))?.into(),
        IntOp::RemUnsigned => unsigned(rep, left).checked_rem(unsigned(rep, right))?.into(),
    };
    Some(narrowed(rep, result as u64))
}

/// None if it overflows.
pub fn checked(op: IntOp, left: u64, right: u64) -> Option<u64> {
    let apply = match op {
        IntOp::Add => i32::checked_add,
        IntOp::Sub => i32::checked_sub,
        _ => i32::checked_mul,
    };
    apply(left as i32, right as i32).map(|result| result as u64)
}

pub fn leading_zeros(rep: Rep, bits: u64) -> u64 {
    if rep == Rep::Int32 { (bits as u32).leading_zeros() } else { bits.leading_zeros() }.into()
}

pub fn swap_bytes(rep: Rep, bits: u64) -> u64 {
    narrowed(rep, if rep == Rep::Int32 { (bits as u32).swap_bytes().into() } else { bits.swap_bytes() })
}

pub fn float(op: FloatOp, left: u64, right: u64) -> u64 {
    let a = f64::from_bits(left);
    let b = f64::from_bits(right);
    let result = match op {
        FloatOp::Add => a + b,
        FloatOp::Sub => a - b,
        FloatOp::Mul => a * b,
        FloatOp::Div => a / b,
        FloatOp::Rem => a % b,
        _ if a.is_nan() || b.is_nan() => f64::NAN,
        // Of two zeros, only the signs differ.
        FloatOp::Min if a == b => f64::from_bits(left | right),
        FloatOp::Max if a == b => f64::from_bits(left & right),
        FloatOp::Min => a.min(b),
        FloatOp::Max => a.max(b),
    };
    result.to_bits()
}

pub fn float_unary(op: FloatUnary, bits: u64) -> u64 {
    let apply = match op {
        FloatUnary::Negate => std::ops::Neg::neg,
        FloatUnary::Abs => f64::abs,
        FloatUnary::Sqrt => f64::sqrt,
        FloatUnary::Floor => f64::floor,
        FloatUnary::Ceil => f64::ceil,
        FloatUnary::Trunc => f64::trunc,
        FloatUnary::RoundEven => f64::round_ties_even,
        FloatUnary::RoundToFloat32 => |value| f64::from(value as f32),
    };
    apply(f64::from_bits(bits)).to_bits()
}

pub fn compare(condition: Condition, rep: Rep, left: u64, right: u64) -> bool {
    let order = match (rep, condition) {
        (Rep::Float64, _) => f64::from_bits(left).partial_cmp(&f64::from_bits(right)),
        (_, Condition::Below) => Some(left.cmp(&right)),
        _ => Some((left as i64).cmp(&(right as i64))),
    };
    order.is_some_and(|order| match condition {
        Condition::Equal => order.is_eq(),
        Condition::Less | Condition::Below => order.is_lt(),
        Condition::LessOrEqual => order.is_le(),
    })
}

pub fn convert(conversion: Conversion, from: Rep, to: Rep, bits: u64) -> u64 {
    let number = f64::from_bits(bits);
    let result = match conversion {
        Conversion::SignExtend | Conversion::Truncate | Conversion::Reinterpret => bits,
        Conversion::ZeroExtend => unsigned(from, bits),
        Conversion::SignedToFloat => (bits as i64 as f64).to_bits(),
        Conversion::UnsignedToFloat => (unsigned(from, bits) as f64).to_bits(),
        Conversion::FloatToSigned => number as i64 as u64,
        Conversion::WrapFloat => number.trunc().rem_euclid(4_294_967_296.0) as u64,
        Conversion::FromFloat32Bits => f64::from(f32::from_bits(bits as u32)).to_bits(),
        Conversion::ToFloat32Bits => (number as f32).to_bits().into(),
    };
    narrowed(to, result)
}
