//! What a policy is told of a call, and what it must answer.

use fanjet_graph::NodeId;
use fanjet_typefeedback::CallFrequency;

use crate::Verdict;

/// What inlining a call would make possible besides saving the call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unlocks {
    /// The callee is a closure made in this graph, which can then go, with its context.
    pub fresh_target: bool,
    /// A known function is passed in, so the callee's own call of it gets a target.
    pub function_argument: bool,
    /// An object made in this graph is passed in, and may then not escape.
    pub fresh_argument: bool,
    /// The result is called or passed on, and the callee makes closures.
    pub fresh_result: bool,
    /// The callee is one of many closures of its function, and its captures become constants.
    pub constant_captures: bool,
    /// The callee goes on with an activation that its receiver keeps, which can then go, with the result.
    pub resumption: bool,
}

impl Unlocks {
    /// Whether a closure, or an activation that is kept like one, can become a known target or disappear.
    pub fn closures(self) -> bool {
        self.fresh_target || self.function_argument || self.fresh_result || self.constant_captures || self.resumption
    }
}

/// A call that could be inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// The call.
    pub node: NodeId,
    /// From the call's operator.
    pub frequency: CallFrequency,
    /// How many bodies would be inlined.
    pub targets: u32,
    /// Their size together, in bytecode bytes.
    pub size: u32,
    /// The size of the largest.
    pub largest: u32,
    /// How many calls would be inlined around the body, this one included.
    pub depth: u32,
    /// How often the same function with the same context is already around the call.
    pub recursion: u32,
    /// How many of those were also passed the same functions. `bind` inside `bind`, with another closure, is not one.
    /// It is zero if this call is known to be the last.
    pub repeats: u32,
    /// What else inlining would bring.
    pub unlocks: Unlocks,
}

/// Decides what to inline. It sees candidates only, never feedback vectors.
pub trait Policy {
    /// Puts the candidates in the order in which they are to be judged.
    fn sort(&self, candidates: &mut [Candidate]);

    /// Judges the first candidate. An accepted one is inlined at once, so its cost can be counted as spent.
    fn judge(&mut self, candidate: &Candidate) -> Verdict;

    /// Folding has left `size` of the candidate that was accepted as number `nth`, from zero. Returns whether that has
    /// freed some budget, so that the calls which were over it are judged again.
    fn correct(&mut self, _nth: usize, _size: u32) -> bool {
        false
    }
}
