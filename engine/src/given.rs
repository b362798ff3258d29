//! The state and the console that the host has given an engine.
//!
//! Each is stamped, so that work which outlasts its call can be kept from what was given for later ones.

use std::any::Any;
use std::ptr::NonNull;

use crate::console::Sink;

/// Counts the times that the host has given something.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stamp(u64);

/// A value that [`Scope::lend`](crate::Scope::lend) has borrowed.
pub(crate) struct Loan(pub NonNull<dyn Any>);

// SAFETY: a loan ends before `lend` returns, and until then the engine cannot leave the thread.
unsafe impl Send for Loan {}

struct Owned {
    value: Box<dyn Any + Send>,
    /// The request that gave it.
    request: u64,
    stamp: Stamp,
}

#[derive(Default)]
pub(crate) struct Given {
    /// These need no stamp: no call can wait during a loan, so no earlier call's work goes on.
    pub lent: Vec<Loan>,
    /// In the order of their stamps. A later one hides an earlier one of its type.
    owned: Vec<Owned>,
    console: Option<(Stamp, Sink)>,
    /// It hides the other until its request ends.
    console_of_request: Option<Sink>,
    latest: Stamp,
    hidden_after: Option<Stamp>,
}

impl Given {
    pub fn latest(&self) -> Stamp {
        self.latest
    }

    /// Hides all that was given after `stamp`, or nothing.
    pub fn hide_after(&mut self, stamp: Option<Stamp>) {
        self.hidden_after = stamp;
    }

    fn newest_visible(&self) -> Stamp {
        self.hidden_after.unwrap_or(self.latest)
    }

    fn visible_count(&self) -> usize {
        self.owned.partition_point(|owned| owned.stamp <= self.newest_visible())
    }

    pub fn set_console(&mut self, write: Sink) {
        self.latest.0 += 1;
        self.console = Some((self.latest, write));
    }

    pub fn set_console_of_request(&mut self, write: Sink) {
        self.console_of_request = Some(write);
    }

    pub fn console(&mut self) -> Option<&mut Sink> {
        let newest_visible = self.newest_visible();
        match (&mut self.console_of_request, &mut self.console) {
            (Some(write), _) => Some(write),
            (None, Some((stamp, write))) if *stamp <= newest_visible => Some(write),
            _ => None,
        }
    }

    pub fn set_state<T: Send + 'static>(&mut self, request: u64, state: T) {
        self.take_state::<T>(request);
        self.latest.0 += 1;
        let owned = Owned { value: Box::new(state), request, stamp: self.newest_visible() };
        self.owned.insert(self.visible_count(), owned);
    }

    pub fn take_state<T: 'static>(&mut self, request: u64) -> Option<T> {
        let visible = &self.owned[..self.visible_count()];
        let index = visible.iter().rposition(|owned| owned.request == request && owned.value.is::<T>())?;
        self.owned.remove(index).value.downcast().ok().map(|state| *state)
    }

    pub fn state<T: 'static>(&mut self) -> Option<&mut T> {
        let visible_count = self.visible_count();
        // SAFETY: `lend` holds the only other borrow, and outlasts this one, which holds the scope exclusively.
        let lent = self.lent.iter_mut().rev().find_map(|loan| unsafe { loan.0.as_mut() }.downcast_mut());
        lent.or_else(|| self.owned[..visible_count].iter_mut().rev().find_map(|owned| owned.value.downcast_mut()))
    }

    /// Drops the state and the console that requests have given.
    pub fn end_request(&mut self) {
        self.console_of_request = None;
        self.owned.retain(|owned| owned.request == 0);
    }
}
