//! Edits of the chain of effects and control.

use crate::{Graph, NodeId, Op, Traits};

impl Graph {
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
        self.next(node).filter(|&next| *self.op(next) == Op::Catch)
    }

    pub(crate) fn link(&mut self, first: NodeId, second: NodeId) {
        self.nodes[first.index()].next[0] = Some(second);
        self.nodes[second.index()].previous = Some(first);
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

    pub(crate) fn unlink(&mut self, node: NodeId) {
        let previous = self.previous(node);
        let next = self.cut_after(node);
        if let Some(previous) = previous {
            self.cut_after(previous);
            if let Some(next) = next {
                self.link(previous, next);
            }
        }
    }

    /// Cuts the edge out of `node`, and gives the node that it led to.
    pub(crate) fn cut_after(&mut self, node: NodeId) -> Option<NodeId> {
        let next = self.nodes[node.index()].next[0].take()?;
        self.nodes[next.index()].previous = None;
        Some(next)
    }

    /// Replaces a `Branch` or `Catch` with the successor that `outcome` selects.
    pub(crate) fn decide(&mut self, branch: NodeId, outcome: bool) {
        let [Some(if_true), Some(if_false)] = self.nodes[branch.index()].next else {
            unreachable!("a branch has two successors")
        };
        let (taken, other) = if outcome { (if_true, if_false) } else { (if_false, if_true) };
        self.bypass(branch, taken);
        self.kill_paths([other]);
    }

    /// Turns a node that always exits into an `Exit`, and removes what followed it.
    pub(crate) fn always_exit(&mut self, node: NodeId) {
        while self.inputs(node).len() > 1 {
            self.remove_input(node, 0);
        }
        self.nodes[node.index()].op = Op::Exit;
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
        debug_assert!(self.op(end).is(Traits::ENDS_BLOCK) && self.op(start).is(Traits::STARTS_BLOCK));
        let previous = self.previous(end).expect("a path that was cut off is removed before it can be joined");
        let next = self.next(start).expect("a finished block has an end");
        self.link(previous, next);
        self.kill(start);
        self.kill(end);
    }
}
