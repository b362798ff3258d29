//! `Math` (21.3).

use std::f64::consts;

use fanjet_runtime::ops::{f16_to_f64, f64_to_f16, math, power};
use fanjet_runtime::{Args, Definition, Intrinsic, JsResult, Member, Standard, Value, Vm};
use smallvec::SmallVec;

/// A method that applies a function to one number.
macro_rules! unary {
    ($name:literal, $function:expr $(, $intrinsic:ident)?) => {
        Member::method($name, 1, |vm, args| args.get(0).to_number(vm).map($function).map(Value::number))
            $(.intrinsic(Intrinsic::$intrinsic))?
    };
}

pub const DEFINITIONS: &[Definition] = &[Definition::object(Standard::Math, MEMBERS).global("Math")];

const MEMBERS: &[Member] = &[
    unary!("abs", f64::abs, MathAbs),
    unary!("acos", math::acos, MathAcos),
    unary!("acosh", acosh),
    unary!("asin", math::asin, MathAsin),
    unary!("asinh", libm::asinh),
    unary!("atan", math::atan, MathAtan),
    unary!("atanh", libm::atanh),
    Member::method("atan2", 2, |vm, args| binary(vm, args, math::atan2)),
    unary!("cbrt", libm::cbrt),
    unary!("ceil", f64::ceil, MathCeil),
    Member::method("clz32", 1, |vm, args| Ok(args.get(0).to_uint32(vm)?.leading_zeros().into()))
        .intrinsic(Intrinsic::MathClz32),
    unary!("cos", math::cos, MathCos),
    unary!("cosh", libm::cosh),
    unary!("exp", math::exp, MathExp),
    unary!("expm1", libm::expm1),
    unary!("f16round", |number| f16_to_f64(f64_to_f16(number))),
    unary!("floor", f64::floor, MathFloor),
    unary!("fround", |number| f64::from(number as f32), MathFround),
    Member::method("hypot", 2, hypot),
    Member::method("imul", 2, |vm, args| {
        let left = args.get(0).to_int32(vm)?;
        let right = args.get(1).to_int32(vm)?;
        Ok(left.wrapping_mul(right).into())
    })
    .intrinsic(Intrinsic::MathImul),
    unary!("log", math::log, MathLog),
    unary!("log1p", libm::log1p),
    unary!("log2", math::log2, MathLog2),
    unary!("log10", math::log10, MathLog10),
    Member::method("max", 2, |vm, args| fold(vm, args, f64::NEG_INFINITY, math::max)).intrinsic(Intrinsic::MathMax),
    Member::method("min", 2, |vm, args| fold(vm, args, f64::INFINITY, math::min)).intrinsic(Intrinsic::MathMin),
    Member::method("pow", 2, |vm, args| binary(vm, args, power)).intrinsic(Intrinsic::MathPow),
    Member::method("random", 0, |vm, _| Ok(Value::float(vm.random()))).intrinsic(Intrinsic::MathRandom),
    unary!("round", math::round, MathRound),
    unary!("sign", |number| if number == 0.0 { number } else { number.signum() }),
    unary!("sin", math::sin, MathSin),
    unary!("sinh", libm::sinh),
    unary!("sqrt", f64::sqrt, MathSqrt),
    Member::method("sumPrecise", 1, super::sum::sum_precise),
    unary!("tan", math::tan, MathTan),
    unary!("tanh", libm::tanh),
    unary!("trunc", f64::trunc, MathTrunc),
    Member::number("E", consts::E),
    Member::number("LN10", consts::LN_10),
    Member::number("LN2", consts::LN_2),
    Member::number("LOG10E", consts::LOG10_E),
    Member::number("LOG2E", consts::LOG2_E),
    Member::number("PI", consts::PI),
    Member::number("SQRT1_2", consts::FRAC_1_SQRT_2),
    Member::number("SQRT2", consts::SQRT_2),
    Member::tag("Math"),
];

/// 21.3.2.3 Math.acosh. The portable function ignores the sign of most arguments.
fn acosh(number: f64) -> f64 {
    if number < 1.0 { f64::NAN } else { libm::acosh(number) }
}

/// 21.3.2.19 Math.hypot. Taking more than two numbers in pairs would round at each one.
fn hypot(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if args.len() <= 2 {
        return fold(vm, args, 0.0, libm::hypot);
    }
    let numbers = args.values.iter().map(|value| value.to_number(vm)).collect::<JsResult<SmallVec<[f64; 4]>>>()?;
    // This passes over NaN, as an infinity must.
    let largest = numbers.iter().fold(0.0, |largest, number| number.abs().max(largest));
    if largest.is_infinite() {
        return Ok(Value::number(largest));
    }
    // Kahan's sum, of squares that are scaled so that none overflows.
    let scale = if largest == 0.0 { 1.0 } else { largest };
    let mut sum = 0.0;
    let mut excess = 0.0;
    for number in numbers {
        let scaled = number / scale;
        let term = scaled * scaled - excess;
        let total = sum + term;
        excess = (total - sum) - term;
        sum = total;
    }
    Ok(Value::number(f64::sqrt(sum) * scale))
}

#[inline]
fn binary(vm: &mut Vm, args: &Args, apply: fn(f64, f64) -> f64) -> JsResult<Value> {
    let left = args.get(0).to_number(vm)?;
    let right = args.get(1).to_number(vm)?;
    Ok(apply(left, right).into())
}

#[inline]
fn fold(vm: &mut Vm, args: &Args, start: f64, combine: fn(f64, f64) -> f64) -> JsResult<Value> {
    args.values.iter().try_fold(start, |total, value| Ok(combine(total, value.to_number(vm)?))).map(Value::number)
}
