//! The decisions about chains of array methods and about `await`s, with their reasons.

use std::fmt;

use fanjet_graph::Origin;

/// One decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The instruction that it is about.
    pub origin: Origin,
    /// What was decided.
    pub chosen: Chosen,
}

/// What was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chosen {
    /// This many steps of a chain, from this call on, are one loop.
    Fused(usize),
    /// This step of a chain is not fused.
    Unfused(Unfused),
    /// The `await` goes straight on whenever its job would be the next.
    GoesOn,
    /// It suspends, as it always has.
    AlwaysWaited,
    /// It suspends, since a script may be able to see it look at a promise.
    PromiseChanged,
}

/// Why a step of a chain is not fused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfused {
    /// Its callback stores into something older than the chain.
    Writes,
    /// Its callback makes a call that stays.
    Calls,
    /// Its callback uses the array that the step before would make.
    TakesArray,
    /// Its callback has a loop that may never end, and would get there before an earlier step has thrown.
    Loops,
    /// Its callback has never been called.
    NeverCalled,
    /// The chain starts from something other than an ordinary array without holes.
    OddSource,
    /// The chain starts from a short list whose elements the graph knows.
    ShortSource,
    /// The species of arrays has been changed.
    SpeciesChanged,
    /// A guess of the fused loop has failed.
    GuessFailed,
    /// A pass has copied the start of the chain.
    Copied,
    /// The function has been built too often for the sake of its chains.
    TooManyTries,
}

impl Unfused {
    /// Whether the step can still start a chain, where its array exists and no step comes before it.
    pub(crate) fn allows_first_step(self) -> bool {
        matches!(self, Self::TakesArray | Self::Loops)
    }
}

impl fmt::Display for Chosen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fused(steps) => write!(f, "{steps} steps are one loop, with no arrays between them"),
            Self::Unfused(reason) => reason.fmt(f),
            Self::GoesOn => f.write_str("it needs no job if its value is settled and no other job waits"),
            Self::AlwaysWaited => f.write_str("it has always had to wait"),
            Self::PromiseChanged => f.write_str("the `constructor` or the species of promises has been changed"),
        }
    }
}

impl fmt::Display for Unfused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Writes => "the callback writes to something that others can see",
            Self::Calls => "the callback is not inlined, or calls something that may throw or have an effect",
            Self::TakesArray => "the callback takes the array",
            Self::Loops => "the callback has a loop, which must wait until the steps before it have ended",
            Self::NeverCalled => "the callback has never been called",
            Self::OddSource => "the source is not always an ordinary array without holes",
            Self::ShortSource => "the source is a short list, whose loops are unrolled instead",
            Self::SpeciesChanged => "the species of arrays has been changed",
            Self::GuessFailed => "a guess of the fused loop has failed",
            Self::Copied => "the chain has come to start in several places",
            Self::TooManyTries => "too many other chains of this function were refused",
        })
    }
}
