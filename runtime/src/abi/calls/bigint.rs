//! Operators on big integers.

use fanjet_bytecode::BinaryOp;

use crate::abi::{Effects, RuntimeCall, runtime_call};
use crate::{BigInt, Vm};

macro_rules! operators {
    ($($op:ident: $function:ident $call:ident,)*) => {
        $(
            #[runtime_call(Effects::ALLOCATES)]
            fn $function(vm: &mut Vm, left: BigInt, right: BigInt) -> Option<BigInt> {
                left.apply_quickly(vm, BinaryOp::$op, right)
            }
        )*

        /// The call that applies `op`, and gives nothing where [`BigInt::apply_quickly`] does.
        pub fn bigint_operator(op: BinaryOp) -> Option<&'static RuntimeCall> {
            match op {
                $(BinaryOp::$op => Some(&$call),)*
                BinaryOp::Shr => None,
            }
        }
    };
}

operators! {
    Add: bigint_add BIGINT_ADD,
    Sub: bigint_subtract BIGINT_SUBTRACT,
    Mul: bigint_multiply BIGINT_MULTIPLY,
    Div: bigint_divide BIGINT_DIVIDE,
    Mod: bigint_remainder BIGINT_REMAINDER,
    Exp: bigint_power BIGINT_POWER,
    BitAnd: bigint_and BIGINT_AND,
    BitOr: bigint_or BIGINT_OR,
    BitXor: bigint_xor BIGINT_XOR,
    Shl: bigint_shift_left BIGINT_SHIFT_LEFT,
    Sar: bigint_shift_right BIGINT_SHIFT_RIGHT,
}

/// -1, 0 or 1
#[runtime_call(Effects::PURE)]
fn bigint_compare(left: BigInt, right: BigInt) -> i32 {
    left.compare(right) as i32
}

/// -1, 0, 1 or NaN
#[runtime_call(Effects::PURE)]
fn bigint_compare_with_number(left: BigInt, right: f64) -> f64 {
    left.compare_with_number(right).map_or(f64::NAN, |order| (order as i32).into())
}

#[runtime_call(Effects::PURE)]
fn bigint_to_number(bigint: BigInt) -> f64 {
    bigint.to_f64()
}

/// The remainder of a number of two words. It is 0 for a divisor of 0.
#[runtime_call(Effects::PURE)]
fn wide_remainder(high: usize, low: usize, divisor: usize) -> usize {
    ((high as u128) << 64 | low as u128).checked_rem(divisor as u128).unwrap_or(0) as usize
}
