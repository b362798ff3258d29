//! Functions of floats.

use crate::abi::{Effects, Memory, RuntimeCall, runtime_call};
use crate::{Intrinsic, Vm, ops};

#[runtime_call(Effects::PURE)]
fn power(base: f64, exponent: f64) -> f64 {
    ops::power(base, exponent)
}

#[runtime_call(Effects::PURE)]
fn remainder(dividend: f64, divisor: f64) -> f64 {
    ops::remainder(dividend, divisor)
}

#[runtime_call(Effects::PURE)]
fn from_float16_bits(bits: u32) -> f64 {
    ops::f16_to_f64(bits as u16)
}

#[runtime_call(Effects::PURE)]
fn to_float16_bits(number: f64) -> i32 {
    ops::f64_to_f16(number).into()
}

#[runtime_call(Effects::ACTS.writing(Memory::ENGINE))]
fn random(vm: &mut Vm) -> f64 {
    vm.random()
}

macro_rules! float_functions {
    ($($intrinsic:ident: $function:ident $call:ident,)*) => {
        $(
            #[runtime_call(Effects::PURE)]
            fn $function(number: f64) -> f64 {
                ops::math::$function(number)
            }
        )*

        /// The function of one float that `intrinsic` applies.
        pub fn float_function(intrinsic: Intrinsic) -> Option<&'static RuntimeCall> {
            match intrinsic {
                $(Intrinsic::$intrinsic => Some(&$call),)*
                _ => None,
            }
        }
    };
}

float_functions! {
    MathAcos: acos ACOS,
    MathAsin: asin ASIN,
    MathAtan: atan ATAN,
    MathCos: cos COS,
    MathExp: exp EXP,
    MathLog: log LOG,
    MathLog2: log2 LOG2,
    MathLog10: log10 LOG10,
    MathSin: sin SIN,
    MathTan: tan TAN,
}
