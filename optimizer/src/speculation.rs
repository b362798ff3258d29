//! The guesses that compiled code makes, and the record of those that failed.

use std::fmt;
use std::hash::{BuildHasher, Hash};

use fanjet_graph::{Origin, TypeBits};
use fanjet_runtime::{FeedbackCell, Value};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::types;

/// What a guard expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guess {
    /// Code that had never run does not run.
    NeverRuns,
    /// A value has one of these types.
    Type(TypeBits),
    /// An integer result does not overflow, and is neither a fraction nor negative zero.
    IntegerResult,
    /// A big integer fits a 64-bit word, or is a divisor or a count that the processor takes.
    SmallBigInt,
    /// An object has a shape that the site has seen.
    Shape,
    /// An index is within bounds.
    InBounds,
    /// An array has the element kind that the site has seen, and no hole at the index.
    ElementKind,
    /// A keyed access has the key that the site has seen.
    Key,
    /// A call has a target that the site has seen.
    Target,
    /// A lookup meets no getter, proxy or other exotic object.
    PlainProperty,
    /// A built-in's quick form can do the call.
    QuickCase,
    /// A function has as many arguments as in every call before.
    ArgumentCount,
    /// A new closure shares an outer scope with all others of its function.
    Scope,
    /// A binding is initialized.
    Initialized,
    /// Nobody has asked the engine to stop, and the code has fuel. Failing this is no fault of the code.
    NotInterrupted,
    /// No assumption of the code was broken during a call.
    StillValid,
}

impl fmt::Display for Guess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NeverRuns => f.write_str("code that had never run was reached"),
            Self::Type(expected) => write!(f, "expected {}", types::describe(*expected)),
            Self::IntegerResult => f.write_str("expected a 32-bit integer result"),
            Self::SmallBigInt => f.write_str("expected 64-bit arithmetic to be enough"),
            Self::Shape => f.write_str("expected an object of a shape seen before"),
            Self::InBounds => f.write_str("expected an index within bounds"),
            Self::ElementKind => f.write_str("expected the kind of elements seen before"),
            Self::Key => f.write_str("expected the key seen before"),
            Self::Target => f.write_str("expected a call target seen before"),
            Self::PlainProperty => f.write_str("expected a lookup that meets no getter or proxy"),
            Self::QuickCase => f.write_str("expected the usual case of a built-in"),
            Self::ArgumentCount => f.write_str("expected the number of arguments seen before"),
            Self::Scope => f.write_str("expected a closure in the same outer scope as before"),
            Self::Initialized => f.write_str("expected an initialized binding"),
            Self::NotInterrupted => f.write_str("the engine was interrupted"),
            Self::StillValid => f.write_str("an assumption was broken during a call"),
        }
    }
}

/// A hash of what a guess rests on. New feedback makes a new guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Evidence(u64);

impl Evidence {
    pub fn of(grounds: impl Hash) -> Self {
        Self(FxBuildHasher.hash_one(grounds))
    }

    /// Stands for a guess of this kind on whatever grounds.
    pub fn of_any(guess: Guess) -> Self {
        Self::of(("any", guess))
    }
}

/// One guess at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Speculation {
    /// What it expects.
    pub guess: Guess,
    /// The instruction that it was made for.
    pub origin: Origin,
    /// Whether it is tested before its loop.
    pub hoisted: bool,
    /// The inlining path and instruction, as a hash that is the same in every compilation of one function.
    pub(crate) site: Evidence,
    pub(crate) evidence: Evidence,
}

/// The guesses of one function's code that have failed, and are not made again.
#[derive(Clone, Debug, Default)]
pub struct Failures {
    guesses: FxHashSet<(Evidence, Option<Evidence>)>,
    /// The functions in whose twins guesses have failed.
    misleading: FxHashSet<Evidence>,
    /// How many pieces of code that has cost.
    lost_to_samples: u32,
}

/// After this many pieces of code, no twin of the function is trusted.
const MAX_LOST_TO_SAMPLES: u32 = 2;

fn function_of(twin: FeedbackCell) -> Evidence {
    Evidence::of(Value::from(twin.family()).bits())
}

impl Failures {
    /// Notes a failure, and returns whether it is new. A hoisted guess may have been right where it stood, so only its
    /// hoisting is given up.
    pub fn record(&mut self, speculation: &Speculation) -> bool {
        let evidence = if speculation.hoisted { None } else { Some(speculation.evidence) };
        self.guesses.insert((speculation.site, Some(Evidence::of_any(speculation.guess))));
        self.guesses.insert((speculation.site, evidence))
    }

    /// Notes that a guess has failed in the body that `twin` had the feedback for, and whether that ends the code.
    pub fn record_misleading(&mut self, twin: FeedbackCell, is_thrown_away: bool) {
        self.misleading.insert(function_of(twin));
        self.lost_to_samples += u32::from(is_thrown_away);
    }

    pub(crate) fn doubts_samples_of(&self, twin: FeedbackCell) -> bool {
        self.lost_to_samples >= MAX_LOST_TO_SAMPLES || self.misleading.contains(&function_of(twin))
    }

    pub(crate) fn has_failed(&self, site: Evidence, evidence: Evidence) -> bool {
        self.guesses.contains(&(site, Some(evidence)))
    }

    pub(crate) fn has_failed_hoisted(&self, site: Evidence) -> bool {
        self.guesses.contains(&(site, None))
    }
}
