//! The functions of `Math` that both tiers call. They are portable ones, so results are the same on every system.

pub use libm::{acos, asin, atan, atan2, cos, log, log2, log10, sin, tan};

use crate::Vm;

/// Math.exp (21.3.2.14). The portable function is one unit off at 1, where programs compare it with `Math.E`.
#[inline]
pub fn exp(number: f64) -> f64 {
    if number == 1.0 { std::f64::consts::E } else { libm::exp(number) }
}

/// Math.round (21.3.2.29): halves go up, and the sign of a zero result is kept.
#[inline]
pub fn round(number: f64) -> f64 {
    let above = number.ceil();
    if above - 0.5 > number { above - 1.0 } else { above }
}

/// Math.max of two numbers: NaN wins, and +0 is above -0.
#[inline]
pub fn max(left: f64, right: f64) -> f64 {
    if left.is_nan() || left > right || (left == right && right.is_sign_negative()) { left } else { right }
}

/// Math.min of two numbers.
#[inline]
pub fn min(left: f64, right: f64) -> f64 {
    -max(-left, -right)
}

impl Vm {
    /// Math.random (21.3.2.28)
    #[inline]
    pub fn random(&mut self) -> f64 {
        self.random.f64()
    }
}
