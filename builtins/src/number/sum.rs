//! `Math.sumPrecise` (21.3.2.34).

use fanjet_runtime::{Args, JsResult, Value, Vm};
use num_bigint::BigInt;
use num_traits::{Float, Signed, ToPrimitive};

/// Every finite number is a whole multiple of two to this power.
const UNIT_EXPONENT: i32 = -1075;

pub fn sum_precise(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    // Zeros and non-finite numbers add up exactly as they are. Any other number only ends the chance of -0.
    let mut units = BigInt::ZERO;
    let mut special = -0.0;
    vm.iterate(args.get(0), |vm, value| {
        let number = value.as_number().ok_or_else(|| vm.value_error(value, "is not a number"))?;
        if number.is_finite() && number != 0.0 {
            let (mantissa, exponent, sign) = number.integer_decode();
            units += (BigInt::from(mantissa) * sign) << (i32::from(exponent) - UNIT_EXPONENT);
            special += 0.0;
        } else {
            special += number;
        }
        Ok(())
    })?;
    Ok(if special.is_finite() && units != BigInt::ZERO { nearest(&units) } else { special }.into())
}

fn nearest(units: &BigInt) -> f64 {
    let dropped = units.bits().saturating_sub(u64::BITS.into());
    // A set lowest bit stands for all that was dropped, so that the one rounding goes the right way.
    let inexact = units.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let leading = (units.magnitude() >> dropped).to_u64().unwrap_or_default() | u64::from(inexact);
    let magnitude = libm::ldexp(leading as f64, dropped as i32 + UNIT_EXPONENT);
    if units.is_negative() { -magnitude } else { magnitude }
}
