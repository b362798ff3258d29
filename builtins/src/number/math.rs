//! `Math` (21.3).

use std::f64::consts;

use fanjet_runtime::abi::{Effects, runtime_call};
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

/// Likewise, with a direct form in place of an intrinsic.
macro_rules! direct_unary {
    ($name:literal, $function:expr, $direct:ident $form:ident) => {{
        #[runtime_call(Effects::PURE)]
        fn $direct(_this: Value, number: f64) -> f64 {
            $function(number)
        }
        unary!($name, $function).direct(const { &[&$form] })
    }};
}

pub const DEFINITIONS: &[Definition] = &[Definition::object(Standard::Math, MEMBERS).global("Math")];

const MEMBERS: &[Member] = &[
    unary!("abs", f64::abs, MathAbs),
    unary!("acos", math::acos, MathAcos),
    direct_unary!("acosh", acosh, math_acosh MATH_ACOSH),
    unary!("asin", math::asin, MathAsin),
    direct_unary!("asinh", libm::asinh, math_asinh MATH_ASINH),
    unary!("atan", math::atan, MathAtan),
    direct_unary!("atanh", libm::atanh, math_atanh MATH_ATANH),
    Member::method("atan2", 2, |vm, args| binary(vm, args, math::atan2)).direct(const { &[&MATH_ATAN2] }),
    direct_unary!("cbrt", libm::cbrt, math_cbrt MATH_CBRT),
    unary!("ceil", f64::ceil, MathCeil),
    Member::method("clz32", 1, |vm, args| Ok(args.get(0).to_uint32(vm)?.leading_zeros().into()))
        .intrinsic(Intrinsic::MathClz32),
    unary!("cos", math::cos, MathCos),
    direct_unary!("cosh", libm::cosh, math_cosh MATH_COSH),
    unary!("exp", math::exp, MathExp),
    direct_unary!("expm1", libm::expm1, math_expm1 MATH_EXPM1),
    direct_unary!("f16round", f16round, math_f16round MATH_F16ROUND),
    unary!("floor", f64::floor, MathFloor),
    unary!("fround", |number| f64::from(number as f32), MathFround),
    Member::method("hypot", 2, hypot).direct(const { &[&MATH_HYPOT_OF_TWO, &MATH_HYPOT_OF_THREE] }),
    Member::method("imul", 2, |vm, args| {
        let left = args.get(0).to_int32(vm)?;
        let right = args.get(1).to_int32(vm)?;
        Ok(left.wrapping_mul(right).into())
    })
    .intrinsic(Intrinsic::MathImul),
    unary!("log", math::log, MathLog),
    direct_unary!("log1p", libm::log1p, math_log1p MATH_LOG1P),
    unary!("log2", math::log2, MathLog2),
    unary!("log10", math::log10, MathLog10),
    Member::method("max", 2, |vm, args| fold(vm, args, f64::NEG_INFINITY, math::max)).intrinsic(Intrinsic::MathMax),
    Member::method("min", 2, |vm, args| fold(vm, args, f64::INFINITY, math::min)).intrinsic(Intrinsic::MathMin),
    Member::method("pow", 2, |vm, args| binary(vm, args, power)).intrinsic(Intrinsic::MathPow),
    Member::method("random", 0, |vm, _| Ok(Value::float(vm.random()))).intrinsic(Intrinsic::MathRandom),
    unary!("round", math::round, MathRound),
    unary!("sign", |number| if number == 0.0 { number } else { number.signum() }, MathSign),
    unary!("sin", math::sin, MathSin),
    direct_unary!("sinh", libm::sinh, math_sinh MATH_SINH),
    unary!("sqrt", f64::sqrt, MathSqrt),
    Member::method("sumPrecise", 1, super::sum::sum_precise),
    unary!("tan", math::tan, MathTan),
    direct_unary!("tanh", libm::tanh, math_tanh MATH_TANH),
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

fn f16round(number: f64) -> f64 {
    f16_to_f64(f64_to_f16(number))
}

#[runtime_call(Effects::PURE)]
fn math_atan2(_this: Value, y: f64, x: f64) -> f64 {
    math::atan2(y, x)
}

/// 21.3.2.19 Math.hypot
fn hypot(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let numbers = args.values.iter().map(|value| value.to_number(vm)).collect::<JsResult<SmallVec<[f64; 4]>>>()?;
    Ok(Value::number(match *numbers {
        [x, y] => math_hypot_of_two(args.this, x, y),
        _ => length(&numbers),
    }))
}

#[runtime_call(Effects::PURE)]
fn math_hypot_of_two(_this: Value, x: f64, y: f64) -> f64 {
    libm::hypot(x, y)
}

#[runtime_call(Effects::PURE)]
fn math_hypot_of_three(_this: Value, x: f64, y: f64, z: f64) -> f64 {
    length(&[x, y, z])
}

/// The length of a vector. Taking its numbers in pairs would round at each one.
#[inline]
fn length(numbers: &[f64]) -> f64 {
    // This passes over NaN, as an infinity must.
    let largest = numbers.iter().fold(0.0, |largest, number| number.abs().max(largest));
    if largest.is_infinite() {
        return largest;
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
    f64::sqrt(sum) * scale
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
