//! The back ends of this build, and the tier that each one is.

use std::fmt;
use std::str::FromStr;

/// What turns an optimized graph into native code. Each exists only with the cargo feature of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Compiles quickly.
    #[cfg(feature = "cranelift")]
    Cranelift,
    /// Makes the faster code.
    #[cfg(feature = "llvm")]
    Llvm,
}

impl Backend {
    /// Those of this build, the quickest first.
    pub const ALL: &[Self] = &[
        #[cfg(feature = "cranelift")]
        Self::Cranelift,
        #[cfg(feature = "llvm")]
        Self::Llvm,
    ];

    /// The one that a hot function gets.
    pub(crate) const FIRST_TIER: Self = Self::ALL[0];
    /// The one for code that stays hot, which may be the same.
    pub(crate) const TOP_TIER: Self = Self::ALL[Self::ALL.len() - 1];

    /// Its place in [`Self::ALL`].
    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    pub(crate) fn generator(self) -> &'static dyn fanjet_backend::Backend {
        match self {
            #[cfg(feature = "cranelift")]
            Self::Cranelift => &fanjet_cranelift_backend::Cranelift,
            #[cfg(feature = "llvm")]
            Self::Llvm => &fanjet_llvm_backend::Llvm,
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.generator().name())
    }
}

/// The name of a back end that this build lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("This build has no back end `{0}`. The cargo features `cranelift` and `llvm` each add one")]
pub struct MissingBackend(String);

/// Finds a back end by the name of its feature.
impl FromStr for Backend {
    type Err = MissingBackend;

    fn from_str(name: &str) -> Result<Self, MissingBackend> {
        let found = Self::ALL.iter().find(|backend| backend.generator().name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| MissingBackend(name.into()))
    }
}
