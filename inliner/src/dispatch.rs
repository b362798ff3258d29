//! Replaces a call with a test of its target and a body for each one.
//!
//! ```text
//! f(x)    =>    if (f is A) { A's body } else if (f is a closure of B) { B's body } else f(x)
//! ```
//!
//! A body runs only behind the test of its target. The last test is left out if the graph proves that no other target
//! is possible. If the client speculates, it is a guard, which exits to the state before the call: the tests have no
//! effect, so the interpreter can make the call itself. Closures of one cell share their code but not their context, so
//! that is a constant only for an exact function.

use fanjet_graph::{BranchHint, Builder, Label, NodeId, Op};
use fanjet_typefeedback::Word;

use crate::target::Targets;
use crate::{CallSite, Callee, Evidence, Program, Target};

/// A target that is to be inlined.
pub(crate) struct Arm {
    pub target: Target,
    pub cell: Word,
    pub inlining: u32,
    /// Its context, if that is a constant.
    pub context: Option<u64>,
}

/// Splices in `arms`, which are some or all of `targets`. Returns the call that takes every other target, if any.
pub(crate) fn splice(
    builder: &mut Builder,
    program: &impl Program,
    call: &CallSite,
    targets: &Targets,
    arms: &[Arm],
) -> Option<NodeId> {
    let covers_all = arms.len() == targets.list.len();
    let is_certain = covers_all && targets.evidence == Evidence::Graph;
    let speculation = if covers_all && !is_certain { program.speculate(call, &targets.list) } else { None };
    let mut fallback = None;
    builder.splice(call.node, |builder| {
        let mut done = Label::default();
        for (index, arm) in arms.iter().enumerate() {
            let is_last = index + 1 == arms.len();
            let mut other_target = Label::default();
            let mut require = |builder: &mut Builder, condition| match speculation {
                Some(speculation) if is_last => builder.guard(condition, call.before, speculation),
                _ => builder.goto_unless(condition, BranchHint::None, &mut other_target, &[]),
            };
            match arm.target {
                _ if is_last && is_certain => {}
                Target::Function(function) => {
                    let matches = builder.is(call.target, function.0);
                    require(builder, matches);
                }
                Target::ClosureOf(cell) => program.require_closure(builder, call.target, cell, &mut require),
            }
            if builder.is_reachable() {
                let callee = callee(builder, program, call, arm);
                let result = program.build(builder, call, &callee);
                builder.origin = call.origin;
                builder.goto(&mut done, &[result]);
            }
            builder.bind(other_target);
        }
        if builder.is_reachable() {
            let result = call.emit(builder);
            fallback = Some(result);
            builder.goto(&mut done, &[result]);
        }
        builder.bind_value(done)
    });
    fallback
}

fn callee(builder: &mut Builder, program: &impl Program, call: &CallSite, arm: &Arm) -> Callee {
    let rep = builder.graph.rep(call.target);
    let closure = match arm.target {
        Target::Function(function) => builder.constant(rep, function.0),
        Target::ClosureOf(_) => call.target,
    };
    let context = match (arm.context, builder.graph.op(closure)) {
        (Some(bits), _) => builder.constant(rep, bits),
        (None, Op::CreateClosure(..)) => builder.graph.input(closure, 0),
        (None, _) => program.load_context(builder, closure, arm.cell),
    };
    Callee { inlining: arm.inlining, cell: arm.cell, closure, context }
}
