//! One run: where its time went, what was compiled, and what was thrown away.

use serde::{Deserialize, Serialize};

use crate::{Compilation, Finding, Package, Place, Site, SourceFile, Stack, Work};

/// The version of the JSON form. It changes when a field goes or changes its meaning, not when one is added.
pub const VERSION: u32 = 1;

/// All that is known of one run. Times are in milliseconds of processor time on the script's thread.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// [`VERSION`].
    pub version: u32,
    /// The inlining policy, in words.
    pub policy: String,
    /// The time in the program's own code, and in the built-ins and collections that it caused.
    pub time_ms: f64,
    /// The time that building graphs took besides.
    pub compile_ms: f64,
    /// The length of the run by the wall clock.
    #[serde(default)]
    pub wall_ms: f64,
    /// How many samples `time_ms` is made of.
    pub samples: u32,
    /// The bytes allocated.
    pub allocated_bytes: u64,
    /// What costs time. The costliest come first, but one with advice goes before one without that costs twice as much.
    pub findings: Vec<Finding>,
    /// The functions that were sampled or compiled, hottest first.
    pub functions: Vec<Function>,
    /// Where time and bytes went, hottest first.
    pub paths: Vec<Path>,
    /// In the order in which they began.
    pub compilations: Vec<Compilation>,
    /// Each time that code was thrown away, in order.
    pub deopts: Vec<Deopt>,
    /// The packages that took time, costliest first.
    #[serde(default)]
    pub packages: Vec<Package>,
    /// The frames of [`Self::stacks`].
    #[serde(default)]
    pub sites: Vec<Site>,
    /// The stacks that were sampled, and those of their callers.
    #[serde(default)]
    pub stacks: Vec<Stack>,
    /// What the places that were sampled have worked on.
    #[serde(default)]
    pub work: Vec<Work>,
    /// The index in [`Self::stacks`] and the time of each sample, in order. The JSON form leaves it out.
    #[serde(skip)]
    pub sequence: Vec<(u32, f64)>,
    /// The program's text, which the JSON form leaves out.
    #[serde(skip)]
    pub sources: Vec<SourceFile>,
}

/// How code is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tier {
    /// By the interpreter.
    Interpreted,
    /// As part of its callers' native code.
    Inlined,
    /// As native code of its own.
    Optimized,
}

/// One function of the source, with all its closures.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    /// What the record's `function_id` fields call it.
    pub id: u32,
    /// Its name, what it was assigned to, or else `<anonymous LINE:COLUMN>`.
    pub name: String,
    /// Where it starts.
    #[serde(flatten)]
    pub place: Place,
    /// The line on which it ends.
    pub last_line: u32,
    /// The highest tier that it reached.
    pub tier: Tier,
    /// Why it can never be optimized, if that is so.
    pub not_optimizable: Option<String>,
    /// Whether it is known to have no loop, so that each of its lines runs at most once in a call.
    #[serde(default)]
    pub is_loop_free: bool,
    /// The time in its own frames, which includes all that is inlined into them.
    pub time_ms: f64,
    /// The part of that time in the interpreter.
    pub interpreted_ms: f64,
    /// The time in the copies of it that are inlined into other functions.
    pub inlined_ms: f64,
    /// The time while it was on the stack, with all that it called.
    #[serde(default)]
    pub total_ms: f64,
    /// The bytes that its own frames allocated.
    pub allocated_bytes: u64,
}

/// One function on a [`Path`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Frame {
    /// Its name.
    pub function: String,
    /// Its [`Function::id`].
    pub function_id: u32,
    /// Where it stood.
    #[serde(flatten)]
    pub place: Place,
    /// How it ran.
    pub tier: Tier,
}

/// A place, the inlined calls that lead to it, and the nearest real callers. Built-ins count as their callers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Path {
    /// Innermost first, and never empty.
    pub frames: Vec<Frame>,
    /// The time there.
    pub time_ms: f64,
    /// The bytes allocated there.
    pub allocated_bytes: u64,
}

impl Path {
    /// The index of the frame that is really on the stack. Those before it are inlined into it.
    pub fn owner(&self) -> usize {
        self.frames.iter().position(|frame| frame.tier != Tier::Inlined).unwrap_or(0)
    }
}

/// Why code was thrown away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DeoptKind {
    /// Code that had never run was reached.
    NewCode,
    /// A value had a new type.
    Type,
    /// An integer result overflowed, or was a fraction or negative zero.
    Overflow,
    /// An object had a new shape, or an access a new key.
    Shape,
    /// An index was out of bounds, or an array had a hole or a new kind of elements.
    Elements,
    /// A call had a new target.
    Target,
    /// A function whose captures were taken for constants got a second closure.
    SecondClosure,
    /// A write elsewhere broke an assumption.
    Invalidated,
}

/// One time that code was thrown away.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Deopt {
    /// The function whose code it was.
    pub function: String,
    /// Its [`Function::id`].
    pub function_id: u32,
    /// The [`Compilation::id`].
    pub compilation: u32,
    /// The guard that failed, or the write that broke an assumption.
    #[serde(flatten)]
    pub place: Place,
    /// The kind of reason.
    pub kind: DeoptKind,
    /// What was expected and what came, or what was assumed.
    pub reason: String,
    /// When it happened, by the wall clock, since recording began.
    pub at_ms: f64,
    /// The time in the interpreter until the function had code again, and that of building its next graph.
    pub lost_ms: f64,
}

impl Record {
    /// The record as one JSON document.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("a record has no map, and its parts cannot fail to serialize")
    }

    /// `time_ms` as a percentage of the whole run.
    pub(crate) fn percent(&self, time_ms: f64) -> f64 {
        if self.time_ms > 0.0 { 100.0 * time_ms / self.time_ms } else { 0.0 }
    }
}
