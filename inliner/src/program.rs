//! What the inliner needs from a language.

use fanjet_graph::{Builder, CallInfo, Field, Graph, NodeId, Op, Origin, SpeculationId};
use fanjet_typefeedback::{CallTargets, Word};

use crate::{Refusal, Target};

/// A `Call` or `Construct` node, taken apart.
#[derive(Clone, Debug)]
pub struct CallSite {
    /// The node.
    pub node: NodeId,
    /// Its frequency and the client's site.
    pub info: CallInfo,
    /// Where it is.
    pub origin: Origin,
    /// Whether it is a `Construct`.
    pub constructs: bool,
    /// What is called.
    pub target: NodeId,
    /// The receiver, or for a construct the new target.
    pub receiver: NodeId,
    /// The arguments, which may be more or fewer than the callee has parameters.
    pub arguments: Vec<NodeId>,
    /// The state from which the call is made again, after a wrong guess at its target.
    pub before: NodeId,
    /// The caller's state while the callee runs.
    pub waiting: NodeId,
}

impl CallSite {
    /// The parts of `node`, if it is a call or construct.
    pub fn of(graph: &Graph, node: NodeId) -> Option<Self> {
        let (op @ (Op::Call(info) | Op::Construct(info)), &[target, receiver, ref arguments @ .., before, waiting]) =
            (graph.op(node), graph.inputs(node))
        else {
            return None;
        };
        let constructs = matches!(op, Op::Construct(_));
        let origin = graph.origin(node);
        Some(Self {
            node,
            info: *info,
            origin,
            constructs,
            target,
            receiver,
            arguments: arguments.to_vec(),
            before,
            waiting,
        })
    }

    /// Adds the call again, as it now stands.
    pub fn emit(&self, builder: &mut Builder) -> NodeId {
        let op = if self.constructs { Op::Construct(self.info) } else { Op::Call(self.info) };
        let inputs = [&[self.target, self.receiver], &self.arguments[..], &[self.before, self.waiting]].concat();
        builder.add(op, builder.graph.rep(self.target), &inputs)
    }
}

/// A function that is known by identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConstantFunction {
    /// Its feedback cell, which stands for its code and feedback.
    pub cell: Word,
    /// Its context, as the bits of a tagged constant.
    pub context: Word,
}

/// What is known of the function behind a feedback cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionSummary {
    /// Its size in bytecode bytes.
    pub size: u32,
    /// The client's name for its realm.
    pub realm: Word,
    /// Whether the cell holds a feedback vector.
    pub has_vector: bool,
    /// Whether its body makes closures.
    pub makes_closures: bool,
    /// Whether more than one closure shares the cell.
    pub has_many_closures: bool,
}

/// The body to build in place of a call.
#[derive(Clone, Copy, Debug)]
pub struct Callee {
    /// The number that its nodes must carry in their origin.
    pub inlining: u32,
    /// The feedback cell of its function.
    pub cell: Word,
    /// The closure being called.
    pub closure: NodeId,
    /// That closure's context.
    pub context: NodeId,
}

/// The functions of a running program. Functions and cells are opaque words; a function's word is also the bits of
/// its tagged constant.
pub trait Program {
    /// The cell and context of a constant, or why it has none.
    fn constant_function(&self, function: Word) -> Result<ConstantFunction, Refusal>;

    /// Describes the function behind `cell`, or says why `call` cannot inline it.
    fn summary(&self, cell: Word, call: &CallSite) -> Result<FunctionSummary, Refusal>;

    /// The one function that `cell` has had so far, if that is so. The call is still tested for it.
    fn only_function(&self, _cell: Word) -> Option<Word> {
        None
    }

    /// The context that closures of `cell` usually have at `call`, if feedback shows one. It is only compared with
    /// others, to tell nesting from recursion.
    fn usual_context(&self, _cell: Word, _call: &CallSite) -> Option<Word> {
        None
    }

    /// Whether feedback shows that the function of `cell`, when it is called at `call`, does not come back to itself.
    fn ends_recursion(&self, _cell: Word, _call: &CallSite) -> bool {
        false
    }

    /// Gives `cell` an empty feedback vector. It is asked only where a summary says that there is none.
    fn create_vector(&self, _cell: Word) {}

    /// What the call's feedback has seen, if it has any.
    fn feedback(&self, call: &CallSite) -> Option<CallTargets>;

    /// Names the guess that `call` only calls `targets`. None if it must not be made, having failed before.
    fn speculate(&self, call: &CallSite, targets: &[Target]) -> Option<SpeculationId>;

    /// Tests that `value`, which can be anything, is a closure of `cell`. After `require`, its condition holds.
    fn require_closure(
        &self,
        builder: &mut Builder,
        value: NodeId,
        cell: Word,
        require: &mut dyn FnMut(&mut Builder, NodeId),
    );

    /// The field of a closure that holds its context.
    fn context_field(&self) -> Field;

    /// Loads the context of `closure`, which has been found to be of `cell`. The default load stays where it is.
    fn load_context(&self, builder: &mut Builder, closure: NodeId, _cell: Word) -> NodeId {
        builder.load(self.context_field(), closure)
    }

    /// Builds the callee's body at the builder's cursor, and gives the call's result.
    ///
    /// Its frame states have `call.waiting` as their caller, its calls' frequencies are multiplied by the call's, and
    /// its exceptions go to the builder's handler.
    fn build(&self, builder: &mut Builder, call: &CallSite, callee: &Callee) -> NodeId;

    /// Whether the function of `cell` goes on with an activation that its receiver keeps, as the body of a generator
    /// does, and starts no others of its own kind. A copy of it inside another is then a stage of a pipeline, and no
    /// recursion.
    fn resumes(&self, _cell: Word) -> bool {
        false
    }

    /// Whether `value` comes out of an operator of the client's that a later round may turn into a call.
    fn may_become_call(&self, _graph: &Graph, _value: NodeId) -> bool {
        false
    }

    /// Runs after each round. The client may rewrite its own operators here.
    fn after_round(&self, _builder: &mut Builder) {}
}
