//! Why a call was inlined, or was not.

use std::fmt;

/// The outcome for one call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// The callee's body took its place.
    Inlined(Acceptance),
    /// It stays a call.
    Refused(Refusal),
}

/// Why a call was inlined. Sizes are in bytecode bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are the numbers of the message")]
pub enum Acceptance {
    /// The body costs no more than the call.
    Tiny { size: u32, limit: u32 },
    /// It is hot enough, and fits what is left of the budget.
    WithinBudget { size: u32, spent: u32, budget: u32 },
    /// It lets a closure or object disappear, and fits the larger budget for that.
    Unlocks { size: u32, spent: u32, budget: u32 },
    /// It is small and runs often, so only the budget of the whole graph holds for it.
    SmallAndHot { size: u32, spent: u32, budget: u32 },
    /// A testing mode chose it.
    Forced,
}

/// Why a call stays a call. Sizes are in bytecode bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are the numbers of the message")]
pub enum Refusal {
    /// Neither the graph nor feedback names a target.
    UnknownTarget,
    /// The site has called too many different functions.
    Megamorphic,
    /// The closure's feedback cell holds no vector: none of its kind has been called.
    EmptyFeedbackCell,
    /// The target belongs to another realm.
    OtherRealm,
    /// The target is native code.
    Native,
    /// The client cannot inline this target, for the reason given.
    Unsupported(&'static str),
    /// The call takes the targets that the inlined ones do not cover.
    Fallback,
    /// Inlining is switched off.
    Disabled,
    /// A testing mode passed it over.
    Skipped,
    /// It runs too rarely.
    TooCold { frequency: f32, minimum: f32 },
    /// The callee is too large.
    TooLarge { size: u32, limit: u32 },
    /// Hotter calls have used up the budget.
    OverBudget { size: u32, spent: u32, budget: u32 },
    /// The same function with the same context is already inlined around the call.
    Recursive { copies: u32, limit: u32 },
    /// Too many inlined calls are around it.
    TooDeep { depth: u32, limit: u32 },
    /// It has more targets than the policy allows.
    TooManyTargets { count: u32, limit: u32 },
    /// The graph has reached its cap.
    GraphTooLarge { nodes: u32, limit: u32 },
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Inlined(reason) => write!(f, "inlined: {reason}"),
            Self::Refused(reason) => write!(f, "refused: {reason}"),
        }
    }
}

impl fmt::Display for Acceptance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tiny { size, limit } => write!(f, "tiny (size {size} <= {limit})"),
            Self::WithinBudget { size, spent, budget } => {
                write!(f, "within budget ({spent} spent + {size} <= {budget})")
            }
            Self::Unlocks { size, spent, budget } => {
                write!(f, "unlocks a closure or object ({spent} spent + {size} <= {budget})")
            }
            Self::SmallAndHot { size, spent, budget } => {
                write!(f, "small and hot ({spent} spent + {size} <= {budget})")
            }
            Self::Forced => f.write_str("chosen by a testing mode"),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownTarget => f.write_str("the target is unknown"),
            Self::Megamorphic => f.write_str("the site has called too many different functions"),
            Self::EmptyFeedbackCell => f.write_str("the closure has never been called (empty feedback cell)"),
            Self::OtherRealm => f.write_str("the target belongs to another realm"),
            Self::Native => f.write_str("the target is native code"),
            Self::Unsupported(reason) => f.write_str(reason),
            Self::Fallback => f.write_str("it takes the targets that were not inlined"),
            Self::Disabled => f.write_str("inlining is off"),
            Self::Skipped => f.write_str("passed over by a testing mode"),
            Self::TooCold { frequency, minimum } => write!(f, "too cold (frequency {frequency:.3} < {minimum:.2})"),
            Self::TooLarge { size, limit } => write!(f, "the callee is too large (size {size} > {limit})"),
            Self::OverBudget { size, spent, budget } => write!(f, "over budget ({spent} spent + {size} > {budget})"),
            Self::Recursive { copies, limit } => write!(f, "recursive ({copies} copies around it, limit {limit})"),
            Self::TooDeep { depth, limit } => write!(f, "too deep (depth {depth} > {limit})"),
            Self::TooManyTargets { count, limit } => write!(f, "too many targets ({count} > {limit})"),
            Self::GraphTooLarge { nodes, limit } => write!(f, "the graph is full ({nodes} nodes > {limit})"),
        }
    }
}
