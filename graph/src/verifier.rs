//! Checks the invariants that every pass keeps:
//!
//! - The chain of fixed nodes is linked both ways, and every block has an end.
//! - A `Catch` directly follows a node that can throw. A phi has one value for each predecessor.
//! - No reachable node has a dead input, and each input lists its user.
//! - Operands have the representations that their operator takes, and a node that exits has a state.
//! - Every value is defined before each of its uses, on every path.

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{BlockId, Cfg, Graph, NodeId, Op, Rep, Schedule, Traits};

/// A broken invariant, and the node that breaks it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{node} ({op}): {problem}")]
pub struct VerifyError {
    /// The place.
    pub node: NodeId,
    /// Its operator.
    pub op: String,
    /// What is wrong.
    pub problem: String,
}

/// Checks a finished graph.
pub fn verify(graph: &Graph) -> Result<(), VerifyError> {
    let schedule = Schedule::new(graph);
    let cfg = &schedule.cfg;
    let fail = |node: NodeId, problem: String| VerifyError { node, op: format!("{:?}", graph.op(node)), problem };
    let mut places = vec![None; graph.id_count()];
    for block in cfg.ids() {
        schedule.nodes(block).iter().enumerate().for_each(|(index, node)| places[node.index()] = Some((block, index)));
        if !graph.op(cfg[block].end).is(Traits::ENDS_BLOCK) {
            return Err(fail(cfg[block].end, format!("{block} has no end")));
        }
    }
    check_dominators(cfg).map_err(|block| fail(cfg[block].head, "control flow is not reducible".into()))?;
    for block in cfg.ids() {
        for (index, &node) in schedule.nodes(block).iter().enumerate() {
            check_links(graph, cfg, node)
                .and_then(|()| check_operands(graph, node))
                .map_err(|problem| fail(node, problem.into()))?;
            for (position, &input) in graph.inputs(node).iter().enumerate() {
                let (used_in, used_at) = match graph.op(node) {
                    Op::Merge | Op::Loop => continue,
                    Op::Phi if position > 0 => (cfg[block].predecessors[position - 1], usize::MAX),
                    _ => (block, index),
                };
                if matches!(graph.op(input), Op::Constant(_) | Op::Nothing) {
                    continue;
                }
                let comes_first =
                    |(home, at)| if home == used_in { at < used_at } else { cfg.dominates(home, used_in) };
                if !places[input.index()].is_some_and(comes_first) || !graph.uses(input).contains(&node) {
                    return Err(fail(
                        node,
                        format!("its input {input} ({:?}) does not come before it", graph.op(input)),
                    ));
                }
            }
        }
    }
    Ok(())
}

/// The one-pass dominators agree with a general algorithm only if the graph is reducible.
fn check_dominators(cfg: &Cfg) -> Result<(), BlockId> {
    let edges = cfg.ids().flat_map(|block| cfg[block].successors.iter().map(move |next| (block.0, next.0)));
    let mut flow = DiGraph::<(), ()>::from_edges(edges);
    if flow.node_count() == 0 {
        flow.add_node(());
    }
    let dominators = simple_fast(&flow, NodeIndex::new(0));
    let differs = |block: &BlockId| {
        dominators.immediate_dominator(NodeIndex::new(block.index()))
            != Some(NodeIndex::new(cfg[*block].dominator.index()))
    };
    cfg.ids().skip(1).find(differs).map_or(Ok(()), Err)
}

fn check_links(graph: &Graph, cfg: &Cfg, node: NodeId) -> Result<(), &'static str> {
    let links_back = |next| graph.previous(next) == Some(node) || graph.inputs(next).contains(&node);
    let inputs = graph.inputs(node);
    match graph.op(node) {
        _ if !graph.successors(node).all(links_back) => Err("its successor does not link back"),
        Op::Catch if !graph.previous(node).is_some_and(|thrower| graph.op(thrower).is(Traits::THROWS)) => {
            Err("the node before it cannot throw")
        }
        Op::Merge | Op::Loop if inputs.iter().any(|&goto| cfg.block_of(goto).is_none()) => {
            Err("a predecessor cannot be reached")
        }
        Op::Phi if inputs.len() != graph.inputs(inputs[0]).len() + 1 => Err("it needs one value for each predecessor"),
        _ => Ok(()),
    }
}

fn check_operands(graph: &Graph, node: NodeId) -> Result<(), &'static str> {
    let (op, own) = (graph.op(node), graph.rep(node));
    if op.is(Traits::EXITS) && !matches!(graph.op(graph.state(node)), Op::FrameState(_) | Op::ExitState) {
        return Err("its last input is not a state");
    }
    let reps: Vec<Rep> = graph.operands(node).iter().map(|&input| graph.rep(input)).collect();
    let is_address = |rep: &Rep| matches!(rep, Rep::Word | Rep::Tagged);
    let is_index = |rep: &Rep| matches!(rep, Rep::Word | Rep::Int32);
    let agree = match (op, &reps[..]) {
        (Op::Branch(_) | Op::Guard | Op::Not, reps) => reps == [Rep::Bool],
        (Op::Phi, [_, values @ ..]) | (Op::Select, [Rep::Bool, values @ ..]) => values.iter().all(|&rep| rep == own),
        (Op::Int(_) | Op::Float(_) | Op::Checked(_), reps) => reps == [own, own],
        (Op::FloatUnary(_), reps) => reps == [Rep::Float64],
        (Op::Compare(_), [left, right]) => left == right,
        (Op::HasType(_), reps) => reps == [Rep::Tagged],
        (Op::Load(_), [object]) | (Op::Return, [object]) => is_address(object),
        (Op::Store(field), [object, value]) => is_address(object) && *value == field.storage.rep(),
        (Op::LoadElement(_), [object, index]) => is_address(object) && is_index(index),
        (Op::StoreElement(field), [object, index, value]) => {
            is_address(object) && is_index(index) && *value == field.storage.rep()
        }
        (Op::Allocate(layout) | Op::CreateClosure(layout, _), reps) => {
            graph.layout(*layout).fields.iter().map(|field| field.storage.rep()).eq(reps.iter().copied())
        }
        (Op::Merge | Op::Loop, _) => true,
        (_, reps) => op.is(Traits::STATE) || !reps.contains(&Rep::None),
    };
    if agree { Ok(()) } else { Err("an operand has the wrong representation") }
}
