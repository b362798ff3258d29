//! The decisions of one compilation.

use serde::{Deserialize, Serialize};

use crate::Place;

/// One function, compiled once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compilation {
    /// Compilations count from 0.
    pub id: u32,
    /// The function's name.
    pub function: String,
    /// Its [`Function::id`](crate::Function::id).
    pub function_id: u32,
    /// The line at which the code takes over from the interpreter, unless it is entered by a call.
    pub entry_line: Option<u32>,
    /// `Cranelift`, or `LLVM` for code that stayed hot.
    pub backend: String,
    /// Whether it had lean budgets, and is replaced by code that inlines more if it stays hot.
    #[serde(default)]
    pub provisional: bool,
    /// When it began, by the wall clock, since recording began.
    pub started_ms: f64,
    /// When its code came into use, if it did.
    pub installed_ms: Option<f64>,
    /// Every call site of the function and of the bodies inlined into it. The calls of a body follow its own call.
    pub calls: Vec<Call>,
    /// The allocations, removed and kept.
    pub allocations: Vec<Allocation>,
    /// The property accesses that stay generic.
    pub megamorphic: Vec<MegamorphicSite>,
    /// What became of its chains of array methods, and of its `await`s.
    #[serde(default)]
    pub choices: Vec<Choice>,
    /// Its graphs and code, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listings: Option<Listings>,
}

/// What became of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The callee's work is done in place.
    Inlined,
    /// It is not.
    Refused,
}

/// The refusals that a report treats apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    /// The callee is too large.
    TooLarge,
    /// Hotter calls used up the budget.
    OverBudget,
    /// The site calls too many functions.
    Megamorphic,
    /// The compiled code has no such call: it never ran, or cannot be reached.
    Absent,
}

/// One call site, on one inlining path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The function that makes the call.
    pub caller: String,
    /// The functions that it is known to reach, or else the text of the callee.
    pub callee: String,
    /// Where it is. A call inside a built-in is placed at the call of that built-in.
    #[serde(flatten)]
    pub place: Place,
    /// How many inlined calls are around it.
    pub depth: u32,
    /// How often it runs for each run of the compiled function, if that is known.
    pub frequency: Option<f32>,
    /// What became of it.
    pub verdict: Verdict,
    /// Why, with the arithmetic of the budget.
    pub reason: String,
    /// The kind of reason, for some refusals.
    pub obstacle: Option<Obstacle>,
}

/// Why an object has to exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EscapeKind {
    /// It is passed to a call that was not inlined.
    Passed,
    /// It is stored in an object that exists.
    Stored,
    /// It is the function's result.
    Returned,
    /// It meets other values where paths join, or escapes inside a loop that begins there.
    Merged,
    /// Another operation needs its address, such as an access at an index that varies.
    Used,
}

impl EscapeKind {
    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Self::Passed => "is passed to a call that is not inlined",
            Self::Stored => "is stored in the heap",
            Self::Returned => "is returned",
            Self::Merged => "must exist where a loop begins or paths join",
            Self::Used => "is needed as a real object",
        }
    }
}

/// One place where an object escapes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Escape {
    /// How.
    pub kind: EscapeKind,
    /// Where.
    #[serde(flatten)]
    pub place: Place,
}

/// One place that makes objects, on one inlining path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Allocation {
    /// What it makes, such as `closure`, `context`, `object` or `array`.
    pub what: String,
    /// Where.
    #[serde(flatten)]
    pub place: Place,
    /// Whether the code makes no such object.
    pub removed: bool,
    /// Where a kept one escapes.
    pub escapes: Vec<Escape>,
}

/// A property access that has seen too many shapes to specialize.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MegamorphicSite {
    /// The access in words, such as "load of `x`".
    pub access: String,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// The shapes that the engine has seen with that property, each as its list of keys.
    pub shapes: Vec<String>,
}

/// What became of a chain of array methods, or of an `await`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChoiceKind {
    /// The chain that starts here is one loop.
    ChainFused,
    /// This step of a chain is a loop of its own.
    ChainNotFused,
    /// The `await` goes straight on when it can.
    AwaitGoesOn,
    /// It always suspends.
    AwaitSuspends,
}

impl ChoiceKind {
    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Self::ChainFused => "chain fused",
            Self::ChainNotFused => "chain not fused",
            Self::AwaitGoesOn => "await goes on",
            Self::AwaitSuspends => "await suspends",
        }
    }
}

/// One decision about a chain or an `await`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// What was decided.
    pub kind: ChoiceKind,
    /// Where.
    #[serde(flatten)]
    pub place: Place,
    /// Why.
    pub reason: String,
}

/// A compilation at each of its stages.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listings {
    /// The places that the lines come from.
    pub places: Vec<Place>,
    /// The graph after each pass.
    pub passes: Vec<Pass>,
    /// The LLVM IR, if LLVM made the code.
    pub llvm: Vec<ListedLine>,
    /// Cranelift's IR, if that did.
    #[serde(default)]
    pub cranelift: Vec<ListedLine>,
    /// The assembly of the same back end.
    pub assembly: Vec<ListedLine>,
}

/// A line of a listing, and the index in [`Listings::places`] of the source that it comes from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedLine(pub String, pub Option<u32>);

/// The graph after one pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pass {
    /// The pass.
    pub name: String,
    /// In reverse postorder.
    pub blocks: Vec<Block>,
}

/// A basic block.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    /// Its name and kind.
    pub heading: String,
    /// How many loops it is in.
    pub loop_depth: u32,
    /// The indices of the blocks that can follow it.
    pub successors: Vec<usize>,
    /// Its nodes, as scheduled.
    pub nodes: Vec<ListedLine>,
}
