//! Value numbering: finds the floating node that has some operator and inputs.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::{Graph, NodeId, Op, Rep};

/// Entries go stale when a node changes. That is harmless, because a hit is compared with the node itself.
pub(crate) type Numbering = HashTable<(Digest, NodeId)>;

/// A hash of what makes nodes equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Digest(u32);

impl Digest {
    #[inline]
    pub fn of(op: &Op, rep: Rep, inputs: &[NodeId]) -> Self {
        let mut hasher = FxHasher::default();
        match *op {
            Op::Constant(bits) => hasher.write_u64(bits),
            _ => op.hash(&mut hasher),
        }
        hasher.write_u8(rep as u8);
        for input in inputs {
            hasher.write_u32(input.0);
        }
        let hash = hasher.finish();
        Self((hash ^ hash >> 32) as u32)
    }

    /// The table reads both ends of a hash.
    #[inline]
    pub fn spread(self) -> u64 {
        u64::from(self.0) << 32 | u64::from(self.0)
    }
}

impl Graph {
    /// The floating node with this operator and these inputs, if it has been numbered.
    #[inline]
    pub(crate) fn find_equal(&self, digest: Digest, op: &Op, rep: Rep, inputs: &[NodeId]) -> Option<NodeId> {
        let is_equal = |&(known, node): &(Digest, NodeId)| {
            known == digest && self.op(node) == op && self.rep(node) == rep && self.inputs(node).iter().eq(inputs)
        };
        self.numbering.find(digest.spread(), is_equal).map(|&(_, node)| node)
    }

    pub(crate) fn digest(&self, node: NodeId) -> Digest {
        Digest::of(self.op(node), self.rep(node), self.inputs(node))
    }

    pub(crate) fn number(&mut self, digest: Digest, node: NodeId) {
        self.numbering.insert_unique(digest.spread(), (digest, node), |&(digest, _)| digest.spread());
    }
}
