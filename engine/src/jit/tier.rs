//! The kinds of native code, from the cheapest to make to the fastest.

use super::{Backend, JitOptions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    /// Little inlining, few passes and the quick back end.
    Lean,
    /// All inlining and passes, and the quick back end.
    Full,
    /// The same with the last back end. Nothing replaces this code, so it counts no fuel.
    Top,
}

impl Tier {
    pub fn backend(self, options: &JitOptions) -> Backend {
        if self == Self::Top { options.last_backend() } else { options.first_backend() }
    }
}
