//! Keeps track of the rejections that nothing has handled (27.2.1.9).

use super::{Marks, Promise, PromiseSlots};
use crate::{ValueList, Vm};

impl Vm {
    pub(super) fn note_rejection(&mut self, promise: Promise) {
        let mut rejected = std::mem::take(&mut self.promises.rejected);
        // Most are handled a moment later. Dropping those when the list is full keeps it short.
        if rejected.len() == rejected.capacity() {
            rejected.retain(|earlier| !earlier.has_mark(self, Marks::HANDLED));
            rejected.reserve(rejected.len());
        }
        rejected.push(promise);
        self.promises.rejected = rejected;
    }

    /// Whether [`Self::take_unhandled_rejections`] may have anything to give.
    #[inline]
    pub fn has_rejections(&self) -> bool {
        !self.promises.rejected.is_empty()
    }

    /// Like [`Self::take_unhandled_rejections`], and gives all the promises themselves.
    pub fn take_unhandled_promises(&mut self) -> ValueList {
        let mut promises = ValueList::new();
        for index in 0..self.promises.rejected.len() {
            let promise = self.promises.rejected[index];
            if !promise.has_mark(self, Marks::HANDLED) {
                promises.push(self, promise);
            }
        }
        self.promises.rejected = Vec::new();
        promises
    }

    /// Takes the promises that have been rejected since this was last asked, and still have no handler. Gives the
    /// reasons of the first `most`, and the number of the others.
    pub fn take_unhandled_rejections(&mut self, most: usize) -> (ValueList, usize) {
        let mut reasons = ValueList::new();
        let mut others = 0;
        // The promises keep their reasons alive while the list grows.
        for index in 0..self.promises.rejected.len() {
            let PromiseSlots { marks, result, .. } = *self.promises.rejected[index].data(self);
            if marks.contains(Marks::HANDLED) {
                continue;
            }
            if reasons.len() < most {
                reasons.push(self, result);
            } else {
                others += 1;
            }
        }
        self.promises.rejected = Vec::new();
        (reasons, others)
    }
}
