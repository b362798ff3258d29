//! The chain of effects and control, and its edits.

use crate::{Graph, NodeId, Op, Traits};

/// A node or none, in half the room of an `Option`.
#[derive(Clone, Copy, Debug)]
struct Link(u32);

impl Link {
    const NONE: Self = Self(u32::MAX);

    fn to(node: Option<NodeId>) -> Self {
        node.map_or(Self::NONE, |node| Self(node.0))
    }

    #[inline]
    fn get(self) -> Option<NodeId> {
        (self.0 != Self::NONE.0).then_some(NodeId(self.0))
    }
}

/// A node's neighbours in the chain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Links {
    previous: Link,
    next: [Link; 2],
}

impl Links {
    pub const NONE: Self = Self { previous: Link::NONE, next: [Link::NONE; 2] };
}

impl Graph {
    /// The fixed node before `node`. A `Merge` or `Loop` has its inputs instead.
    #[inline]
    pub fn previous(&self, node: NodeId) -> Option<NodeId> {
        self.links[node.index()].previous.get()
    }

    /// The fixed node after it; for a branch, the `IfTrue`. A `Switch` has only [successors](Self::successors).
    #[inline]
    pub fn next(&self, node: NodeId) -> Option<NodeId> {
        self.links[node.index()].next[0].get()
    }

    /// All fixed nodes directly after it.
    #[inline]
    pub fn successors(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + use<'_> {
        let sides = self.sides(node);
        let arms = if sides[0].is_none() && matches!(self.op(node), Op::Switch) { self.arms(node) } else { &[] };
        sides.into_iter().flatten().chain(arms.iter().copied())
    }

    /// The `IfTrue` and the `IfFalse` of a `Branch` or `Catch`.
    #[inline]
    pub(crate) fn sides(&self, node: NodeId) -> [Option<NodeId>; 2] {
        let [first, second] = self.links[node.index()].next;
        [first.get(), second.get()]
    }

    pub(crate) fn set_sides(&mut self, node: NodeId, [first, second]: [Option<NodeId>; 2]) {
        self.note_new_control(node);
        self.links[node.index()].next = [Link::to(first), Link::to(second)];
    }

    pub(crate) fn set_previous(&mut self, node: NodeId, previous: NodeId) {
        self.note_new_control(node);
        self.links[node.index()].previous = Link(previous.0);
    }

    /// Drops the [blocks](Self::cfg), which an edit at `node` has made stale.
    #[inline]
    pub(crate) fn note_new_control(&mut self, node: NodeId) {
        self.note_edit(node);
        self.cfg.take();
    }

    /// Removes a node that neither starts nor ends a block. If it had a `Catch`, the path for exceptions goes too.
    pub fn remove(&mut self, node: NodeId) {
        let catch = self.catch_of(node);
        self.unlink(node);
        self.kill(node);
        if let Some(catch) = catch {
            self.decide(catch, false);
        }
    }

    /// The `Catch` that takes the exceptions of `node`.
    pub fn catch_of(&self, node: NodeId) -> Option<NodeId> {
        self.next(node).filter(|&next| matches!(self.op(next), Op::Catch))
    }

    pub(crate) fn link(&mut self, first: NodeId, second: NodeId) {
        self.note_new_control(first.min(second));
        self.links[first.index()].next[0] = Link(second.0);
        self.links[second.index()].previous = Link(first.0);
    }

    pub(crate) fn insert_after(&mut self, place: NodeId, node: NodeId) {
        if let Some(next) = self.next(place) {
            self.link(node, next);
        }
        self.link(place, node);
    }

    pub(crate) fn insert_before(&mut self, place: NodeId, node: NodeId) {
        self.insert_after(self.previous(place).expect("a node in a block has a predecessor"), node);
    }

    /// Takes a node out of its block. That leaves the blocks as they are.
    pub(crate) fn unlink(&mut self, node: NodeId) {
        self.note_edit(node);
        let Links { previous, next: [next, _] } = std::mem::replace(&mut self.links[node.index()], Links::NONE);
        if let Some(previous) = previous.get() {
            self.links[previous.index()].next[0] = next;
        }
        if let Some(next) = next.get() {
            self.links[next.index()].previous = previous;
        }
    }

    /// Cuts the edge out of `node`, and gives the node that it led to.
    pub(crate) fn cut_after(&mut self, node: NodeId) -> Option<NodeId> {
        let next = self.next(node)?;
        self.note_new_control(node);
        self.links[node.index()].next[0] = Link::NONE;
        self.links[next.index()].previous = Link::NONE;
        Some(next)
    }

    /// Replaces a `Branch` or `Catch` with the successor that `outcome` selects.
    pub(crate) fn decide(&mut self, branch: NodeId, outcome: bool) {
        let [Some(if_true), Some(if_false)] = self.sides(branch) else { unreachable!("a branch has two successors") };
        let (taken, other) = if outcome { (if_true, if_false) } else { (if_false, if_true) };
        self.bypass(branch, taken);
        self.kill_paths([other]);
    }

    /// Turns a node that always exits into an `Exit`, and removes what followed it.
    pub(crate) fn always_exit(&mut self, node: NodeId) {
        while self.inputs(node).len() > 1 {
            self.remove_input(node, 0);
        }
        self.set_op(node, Op::Exit);
        let rest = self.cut_after(node);
        self.kill_paths(rest);
    }

    /// Removes the nodes `cut_off`, and all that only they lead to.
    ///
    /// Every path that an edit has cut off must go in one call. A merge that is left with one predecessor is joined to
    /// it, and that must not be the end of a path that is still waiting to be removed.
    pub(crate) fn kill_paths(&mut self, cut_off: impl IntoIterator<Item = NodeId>) {
        let mut doomed: Vec<NodeId> = cut_off.into_iter().collect();
        let mut shrunk = Vec::new();
        while let Some(node) = doomed.pop() {
            match (*self.op(node), self.next(node)) {
                (Op::Goto, Some(merge)) if !self.is_dead(merge) => {
                    let Some(index) = self.inputs(merge).iter().position(|&goto| goto == node) else { continue };
                    if self.inputs(merge).len() == 1 || (*self.op(merge) == Op::Loop && index == 0) {
                        doomed.push(merge);
                    } else {
                        self.remove_input(merge, index);
                        for phi in self.phis(merge) {
                            self.remove_input(phi, index + 1);
                        }
                        shrunk.push(merge);
                    }
                }
                (op, _) => {
                    if matches!(op, Op::Merge | Op::Loop) {
                        for phi in self.phis(node) {
                            self.kill(phi);
                        }
                    }
                    doomed.extend(self.successors(node));
                }
            }
            self.kill(node);
        }
        for merge in shrunk {
            self.collapse_if_single(merge);
        }
    }

    /// Removes a `Merge` or `Loop` that has one predecessor left.
    pub(crate) fn collapse_if_single(&mut self, merge: NodeId) {
        let &[goto] = self.inputs(merge) else { return };
        for phi in self.phis(merge) {
            self.replace(phi, self.input(phi, 1));
        }
        self.bypass(goto, merge);
    }

    /// Joins two blocks by removing the `end` of one and the `start` of the other.
    pub(crate) fn bypass(&mut self, end: NodeId, start: NodeId) {
        debug_assert!(self.has(end, Traits::ENDS_BLOCK) && self.has(start, Traits::STARTS_BLOCK));
        let previous = self.previous(end).expect("a path that was cut off is removed before it can be joined");
        let next = self.next(start).expect("a finished block has an end");
        self.link(previous, next);
        self.kill(start);
        self.kill(end);
    }
}
