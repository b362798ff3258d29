//! What makes a load safe.
//!
//! A guard cannot say it, because a guard goes as soon as its outcome is known, and with it the reason. So a client
//! puts an [`Op::Proof`] where its tests have shown a [`Claim`], and gives that node to each load that relies on it.
//! No fold removes a proof, and like any input it must come before its users. A proof moves only together with a new
//! test of its claim.
//!
//! ```text
//! v1 = Load[shape+0] v0
//! Guard (v1 == 7), s0                  <- may fold, for instance at a merge whose arms have both tested it
//! v2 = Proof[shape] v0, 7              <- stays
//! v3 = Load[width+16] v0, v2
//! ```
//!
//! In place of a proof, a load can have one of two constants:
//!
//! - `false`, or no input at all: the load stays where it is.
//! - `true`: it is safe wherever its object is defined. That holds for the node that the client built, and not for a
//!   phi that a pass has put in its place, so such a load from a phi stays too.

use std::hash::{Hash, Hasher};

use crate::{Builder, Condition, Field, Graph, IntOp, NodeId, Op, Rep, SpeculationId, Traits, TypeBits};

/// Something that can be tested of a tagged value, declared once as a static. Names are unique.
#[derive(Debug)]
pub struct Claim {
    /// For printing and comparing.
    pub name: &'static str,
    /// The value has one of these types.
    pub types: TypeBits,
    /// Following these fields from the value leads to one of the proof's constants. Every value of those types must
    /// have them. With no fields, the claim is only of the types.
    pub path: &'static [Field],
}

impl PartialEq for Claim {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Claim {}

impl Hash for Claim {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// Which input of a load, or of an operator that dereferences, is its proof.
pub(crate) const PROOF_INPUT: usize = 1;

impl Graph {
    /// The input that makes `node` safe, if it has one.
    pub fn proof(&self, node: NodeId) -> Option<NodeId> {
        let op = self.op(node);
        if matches!(op, Op::Load(_)) || op.is(Traits::DEREFERENCES) {
            self.operands(node).get(PROOF_INPUT).copied()
        } else {
            None
        }
    }
}

impl Builder<'_> {
    /// States that `claim` holds of `value`, from here to each load that is given the result. `constants` are those
    /// that the claim's path can lead to. If the claim is tested again before a loop, that tests `speculation`.
    pub fn prove(
        &mut self,
        claim: &'static Claim,
        value: NodeId,
        constants: &[NodeId],
        speculation: SpeculationId,
    ) -> NodeId {
        self.add_speculative(Op::Proof(claim), Rep::Bool, &[&[value], constants].concat(), speculation)
    }

    /// A load that may move as far as `proof` allows.
    pub fn load_proved(&mut self, field: Field, object: NodeId, proof: NodeId) -> NodeId {
        self.add(Op::Load(field), field.storage.rep(), &[object, proof])
    }

    /// A load that is safe wherever `object` is defined.
    pub fn load_anywhere(&mut self, field: Field, object: NodeId) -> NodeId {
        let needs_none = self.boolean(true);
        self.load_proved(field, object, needs_none)
    }

    /// Adds the guards after which `claim` holds of a proof's `inputs`.
    pub(crate) fn test_claim(&mut self, claim: &Claim, inputs: &[NodeId], state: NodeId, speculation: SpeculationId) {
        let has_type = self.has_type(inputs[0], claim.types);
        self.guard(has_type, state, speculation);
        if claim.path.is_empty() {
            return;
        }
        let found = claim.path.iter().fold(inputs[0], |object, &field| self.load(field, object));
        let mut is_listed = self.boolean(false);
        for &constant in &inputs[1..] {
            let is_equal = self.compare(Condition::Equal, found, constant);
            is_listed = self.int(IntOp::Or, is_listed, is_equal);
        }
        self.guard(is_listed, state, speculation);
    }
}
