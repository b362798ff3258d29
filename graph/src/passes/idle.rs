//! Remembers the passes that have found nothing to do, until the graph changes.
//!
//! Leaving a pass out is always sound, so nothing relies on this but the quality of the code.

use crate::{Graph, NodeId};

bitflags::bitflags! {
    /// The passes that a client runs again and again.
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Repeated: u8 {
        const REDUNDANCY = 1;
        const TAIL_DUPLICATION = 1 << 1;
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Idle {
    /// The passes since whose start no node has been edited.
    passes: Repeated,
    /// The nodes from this id on are younger than those passes. They matter only once an older node uses them.
    first_new: usize,
}

impl Idle {
    #[inline]
    pub fn note_edit(&mut self, node: NodeId) {
        if node.index() < self.first_new {
            self.passes = Repeated::empty();
        }
    }
}

impl Graph {
    /// Notes that `pass` starts. Returns false if it would find just what it found the last time, which was nothing.
    pub(super) fn begin(&mut self, pass: Repeated) -> bool {
        let is_idle = self.idle.passes.contains(pass);
        self.idle.passes.insert(pass);
        self.idle.first_new = self.id_count();
        !is_idle
    }
}
