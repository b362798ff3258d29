//! Finds the functions that a call can reach.
//!
//! Only [`Evidence::Graph`] is a proof, so it is given only if the call's own input shows the targets. The rest are
//! hints, and a wrong one costs a failed test.

use fanjet_graph::{Graph, NodeId, Op, likely_value};
use fanjet_typefeedback::{CallTargets, MAX_CALL_TARGETS, Word};
use smallvec::{SmallVec, smallvec};

use crate::{CallSite, Program, Refusal};

/// One function that a call can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// This very function. Its context is a constant.
    Function(Word),
    /// Some closure of this feedback cell. Its context is a value of the graph.
    ClosureOf(Word),
}

/// How a call's targets are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The target is a constant or a `CreateClosure`, or a phi of those. No other is possible.
    Graph,
    /// The graph stores it into the field that the call loads. That needs a guard, which usually folds later.
    Memory,
    /// The site's feedback saw it. That needs a guard.
    Feedback,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Targets {
    pub list: SmallVec<[Target; MAX_CALL_TARGETS]>,
    pub evidence: Evidence,
}

/// What the graph shows comes first, because the feedback of a shared helper mixes all its callers.
pub(crate) fn find(graph: &Graph, program: &impl Program, call: &CallSite) -> Result<Targets, Refusal> {
    let likely = likely_value(graph, call.target);
    if let Some(list) = visible(graph, likely) {
        return Ok(Targets { list, evidence: if likely == call.target { Evidence::Graph } else { Evidence::Memory } });
    }
    let list: SmallVec<_> = match program.feedback(call).ok_or(Refusal::UnknownTarget)? {
        CallTargets::Closures(closures) => closures.into_iter().map(Target::Function).collect(),
        CallTargets::Cells(cells) => {
            let target = |cell| program.only_function(cell).map_or(Target::ClosureOf(cell), Target::Function);
            cells.into_iter().map(target).collect()
        }
        CallTargets::Megamorphic => return Err(Refusal::Megamorphic),
    };
    if list.is_empty() { Err(Refusal::UnknownTarget) } else { Ok(Targets { list, evidence: Evidence::Feedback }) }
}

/// The call whose result `value` is, or is loaded from.
pub(crate) fn source_call(graph: &Graph, value: NodeId) -> Option<NodeId> {
    /// Bounds the walk through loads and phis.
    const MAX_STEPS: usize = 12;
    let source = |&node: &NodeId| match graph.op(node) {
        Op::Load(_) | Op::Custom(..) => graph.inputs(node).first().map(|&object| likely_value(graph, object)),
        Op::Phi => graph.inputs(node).last().copied(),
        _ => None,
    };
    let mut chain = std::iter::successors(Some(likely_value(graph, value)), source).take(MAX_STEPS);
    chain.find(|&node| matches!(graph.op(node), Op::Call(_) | Op::Construct(_)))
}

/// The functions that `value` plainly is.
pub(crate) fn visible(graph: &Graph, value: NodeId) -> Option<SmallVec<[Target; MAX_CALL_TARGETS]>> {
    /// Bounds the search through nested phis.
    const MAX_VISITS: usize = 16;
    let mut targets = SmallVec::new();
    let mut values: SmallVec<[NodeId; 8]> = smallvec![value];
    let mut next = 0;
    while let Some(&value) = values.get(next) {
        next += 1;
        let target = match *graph.op(value) {
            Op::Constant(bits) => Target::Function(Word(bits)),
            Op::CreateClosure(_, cell) => Target::ClosureOf(cell),
            Op::Phi if values.len() < MAX_VISITS => {
                for &input in &graph.inputs(value)[1..] {
                    if !values.contains(&input) {
                        values.push(input);
                    }
                }
                continue;
            }
            _ => return None,
        };
        if !targets.contains(&target) {
            targets.push(target);
        }
    }
    (1..=MAX_CALL_TARGETS).contains(&targets.len()).then_some(targets)
}
