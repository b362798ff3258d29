//! The rules that keep accesses of memory safe.

use rustc_hash::FxHashSet;

use super::Check;
use crate::proof::PROOF_INPUT;
use crate::{Graph, NodeId, Op};

pub(super) fn check_proofs(graph: &Graph, node: NodeId) -> Check {
    let proof = graph.proof(node);
    if proof.is_some_and(|proof| !is_made_of_proofs(graph, proof)) {
        return Err("its proof is an ordinary value, which a fold could remove");
    }
    for (index, &input) in graph.inputs(node).iter().enumerate() {
        let may_be_proof = *graph.op(node) == Op::Phi || (proof.is_some() && index == PROOF_INPUT);
        if matches!(graph.op(input), Op::Proof(_)) && !may_be_proof {
            return Err("it uses a proof as a value");
        }
    }
    let Op::Proof(claim) = graph.op(node) else { return Ok(()) };
    let constants = &graph.inputs(node)[1..];
    let fits = match claim.path.last() {
        None => constants.is_empty(),
        Some(field) => {
            let is_of_field =
                |&value: &NodeId| graph.constant(value).is_some() && graph.rep(value) == field.storage.rep();
            !constants.is_empty() && constants.iter().all(is_of_field)
        }
    };
    if fits { Ok(()) } else { Err("its constants are not those of its claim's field") }
}

fn is_made_of_proofs(graph: &Graph, proof: NodeId) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![proof];
    while let Some(node) = pending.pop() {
        match graph.op(node) {
            Op::Proof(_) | Op::Constant(_) => {}
            Op::Phi => pending.extend(graph.inputs(node)[1..].iter().filter(|&&input| seen.insert(input))),
            _ => return false,
        }
    }
    true
}

pub(super) fn check_borrowed_pointers(graph: &Graph, node: NodeId) -> Check {
    for (index, &input) in graph.inputs(node).iter().enumerate() {
        let is_allowed = match graph.op(node) {
            Op::Load(_) | Op::Store(_) | Op::LoadElement(_) | Op::StoreElement(_) => index == 0,
            Op::Compare(_) | Op::CallNative(_) => true,
            _ => false,
        };
        if !is_allowed && graph.lender(input).is_some() {
            return Err("it hides the owner of a borrowed pointer");
        }
    }
    Ok(())
}
