//! Finds the async functions that wait for the running job, by following what each promise will settle in its turn.

use super::{Promise, PromiseSlots};
use crate::{Coroutine, FeedbackCell, Value, Vm};

/// How many promises and coroutines a search passes. They can form a cycle, or a chain as long as the heap.
const MAX_STEPS: usize = 256;

impl Vm {
    /// The suspended functions that await the running job, nearest first, each with its `await`.
    pub(crate) fn awaiting_frames(&self) -> impl Iterator<Item = (FeedbackCell, u32)> {
        let chain = std::iter::successors(Some(self.promises.job_target), |&link| self.next_in_line(link));
        // The job's own coroutine is on the stack.
        chain.skip(1).take(MAX_STEPS).filter_map(|link| Coroutine::from_value(link)?.awaiting_frame())
    }

    /// The promise or coroutine that goes on once `link` is done, if there is just one.
    fn next_in_line(&self, link: Value) -> Option<Value> {
        match Coroutine::from_value(link) {
            Some(coroutine) => coroutine.promised(self).map(Promise::into),
            None => link.as_data_object::<PromiseSlots>()?.only_dependent(self),
        }
    }
}
