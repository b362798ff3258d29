//! A list of arguments that the graph does not know, but that has always had one length at its call.
//!
//! Wrappers such as `curry` pass on whatever they get. On one path of calls that is always as many, so the call can be
//! an ordinary one, and be inlined.

use fanjet_graph::NodeId;

use super::calls::CallFeedback;
use super::lists::MAX_KNOWN_LENGTH;
use super::{Site, is_awaited};
use crate::speculation::Guess;

impl Site<'_, '_, '_> {
    /// The elements of `list`, behind guards that it is an ordinary array of the length that the call has seen.
    pub(super) fn elements_as_seen(&mut self, list: NodeId, feedback: &CallFeedback) -> Option<Vec<NodeId>> {
        let length = feedback.list_length.filter(|&length| length <= MAX_KNOWN_LENGTH)?;
        let shape = self.cx.vm().realm_shapes().array;
        let will_be_known = self.may_wait() && is_awaited(self.b.graph, list, None);
        if will_be_known || !self.attempt(("the length that was seen", length)) {
            return None;
        }
        let dense = self.require_dense_list(list, shape)?;
        let is_as_seen = self.b.is(dense.length, length as u64);
        self.guard(is_as_seen, Guess::InBounds);
        Some((0..length).map(|index| self.present_element(dense.object, index)).collect())
    }
}
