//! Removes the proofs, which no back end knows. Afterwards no load can move.
//!
//! A proof makes no code, and by the verifier's rules nothing but an access or a phi of proofs uses one. A load stays
//! safe without it, since it is a fixed node behind its tests, and hoisting leaves a load that has no proof alone.

use crate::proof::PROOF_INPUT;
use crate::{Builder, NodeId, Op};

/// Pins every load where it stands.
pub fn drop_proofs(builder: &mut Builder) {
    let stays = builder.boolean(false);
    let graph = &mut *builder.graph;
    let proved: Vec<NodeId> = graph.nodes().filter(|&node| graph.proof(node).is_some()).collect();
    for node in proved {
        match graph.op(node) {
            Op::Load(_) => graph.remove_input(node, PROOF_INPUT),
            _ => graph.set_input(node, PROOF_INPUT, stays),
        }
    }
    super::clean_up(builder);
}
