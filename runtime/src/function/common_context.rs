//! The innermost context that all closures of one function have shared so far.
//!
//! A callback inside a library has a new context each time, but the library's own scope is always the same. Compiled
//! code can so take that scope's variables as constants. Whatever makes a closure tests that it still shares the
//! context, and if not, moves the claim outwards.

use super::{Context, FeedbackCell};
use crate::{Assumption, Sweeper, Value, Vm, Watchpoint};

/// Each closure of a cell has `context` this many parents above its own context.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct CommonContext {
    pub depth: u16,
    pub context: Context,
}

impl CommonContext {
    /// For a cell's first closure.
    pub(super) fn of(context: Value) -> Option<Self> {
        Context::from_value(context).map(|context| Self { depth: 0, context })
    }

    fn outer(self) -> Option<Self> {
        Some(Self { depth: self.depth.checked_add(1)?, context: Context::from_value(self.context.parent())? })
    }

    #[inline]
    fn is_above(self, context: Value) -> bool {
        let parent = |context| Context::from_value(context).map(Context::parent);
        (0..self.depth).try_fold(context, |context, _| parent(context)) == Some(self.context.into())
    }

    /// What is left after a collection. A dead context can still be read, and no closure has it any more.
    pub(super) fn surviving(self, sweeper: &Sweeper<'_>) -> Option<Self> {
        std::iter::successors(Some(self), |common| common.outer()).find(|common| sweeper.is_live(common.context))
    }
}

impl FeedbackCell {
    /// The common context, with the watchpoint that fires when a closure does not share it. Code that relies on this
    /// must keep the context alive.
    pub fn watch_common_context(self, vm: &mut Vm) -> Option<(CommonContext, Watchpoint)> {
        Some((self.common_context()?, vm.watch(Assumption::CommonContext(self))))
    }

    /// Moves the claim one context outwards, or ends it.
    pub fn widen_common_context(self, vm: &mut Vm) {
        self.set_common_context(self.common_context().and_then(CommonContext::outer));
        vm.fire(Assumption::CommonContext(self));
    }

    /// Must accompany the making of each closure but the first.
    #[inline]
    pub(super) fn note_context(self, vm: &mut Vm, context: Value) {
        while self.common_context().is_some_and(|common| !common.is_above(context)) {
            self.widen_common_context(vm);
        }
    }
}
