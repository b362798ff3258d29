//! How often a call runs for each run of the function being compiled.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Mul;

/// Unknown, or a finite number that is not negative. Unknown orders below every number.
#[derive(Clone, Copy, Debug)]
pub struct CallFrequency(Option<f32>);

impl CallFrequency {
    /// The frequency of a call that has no counter, and of all that is inlined under it.
    pub const UNKNOWN: Self = Self(None);
    /// The frequency of the function being compiled.
    pub const ONCE: Self = Self(Some(1.0));

    /// A known frequency, clamped to what the type can hold. NaN is unknown.
    pub fn new(value: f32) -> Self {
        // Adding zero turns -0 into 0, so that equal frequencies have equal bits.
        Self((!value.is_nan()).then(|| value.clamp(0.0, f32::MAX) + 0.0))
    }

    /// The frequency of a site that ran `calls` times in `invocations` runs of its function.
    pub fn from_counts(calls: u32, invocations: u32) -> Self {
        Self::new(if invocations == 0 { 0.0 } else { calls as f32 / invocations as f32 })
    }

    /// The number, if it is known.
    pub fn value(self) -> Option<f32> {
        self.0
    }

    fn rank(self) -> Option<u32> {
        self.0.map(f32::to_bits)
    }
}

impl Mul for CallFrequency {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.0.zip(other.0).map_or(Self::UNKNOWN, |(a, b)| Self::new(a * b))
    }
}

impl Ord for CallFrequency {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for CallFrequency {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for CallFrequency {
    fn eq(&self, other: &Self) -> bool {
        self.rank() == other.rank()
    }
}

impl Eq for CallFrequency {}

impl std::hash::Hash for CallFrequency {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.rank().hash(state);
    }
}

impl fmt::Display for CallFrequency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(value) => write!(f, "{value:.2}"),
            None => f.write_str("unknown"),
        }
    }
}
