//! Follows a closure's context outwards, to the scope that all closures of its function share. That is a constant.

use fanjet_graph::{Builder, NodeId};
use fanjet_runtime::{CommonContext, FeedbackCell, Watchpoint};

use crate::compilation::Compilation;
use crate::fields;
use crate::values::JsValues;

impl Compilation<'_> {
    /// Notes what is known of `context`, which is the closure's of body number `inlining`. Gives it, or the constant that it is.
    pub fn closure_context(&self, b: &mut Builder, inlining: u32, context: NodeId) -> NodeId {
        self.context_of_closure(b, self.unit(inlining).function.cell, inlining, context)
    }

    /// Likewise, for the context of a closure of `cell`.
    pub fn context_of_closure(&self, b: &mut Builder, cell: FeedbackCell, inlining: u32, context: NodeId) -> NodeId {
        let is_known = b.graph.constant(context).is_some() || b.graph.op(context).allocates().is_some();
        if is_known || !b.is_reachable() {
            return context;
        }
        let claim = cell.watch_common_context(&mut self.vm());
        let Some((common, watchpoint)) = claim else { return context };
        self.heap.hold(common.context);
        self.below_common_context(b, (inlining, context), common, watchpoint)
    }

    /// The parent of `context`.
    pub fn parent_context(&self, b: &mut Builder, context: NodeId) -> NodeId {
        let parent = b.load_anywhere(fields::CONTEXT_PARENT, context);
        let known = self.outer_contexts.borrow().get(&(b.origin.inlining, context)).copied();
        match known {
            Some((common, watchpoint)) if b.is_reachable() => {
                let common = CommonContext { depth: common.depth - 1, ..common };
                self.below_common_context(b, (b.origin.inlining, parent), common, watchpoint)
            }
            _ => parent,
        }
    }

    fn below_common_context(
        &self,
        b: &mut Builder,
        (inlining, context): (u32, NodeId),
        common: CommonContext,
        claim: Watchpoint,
    ) -> NodeId {
        if common.depth > 0 {
            self.outer_contexts.borrow_mut().insert((inlining, context), (common, claim));
            return context;
        }
        self.depend_on([claim]);
        self.keep_value(common.context.into());
        b.value(common.context)
    }
}
