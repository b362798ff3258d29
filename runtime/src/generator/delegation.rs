//! Resumes the innermost generator of a deep nest of `yield*` directly, so that a value does not cost the depth.
//!
//! A *chain* is a run of generators, each suspended in a `yield*` of the next, through the built-in `next`. The first
//! is its *head*, and the others are *held*. The head's link is the last of them, and each other link is the one before.
//! The last one's delegate, the *leaf*, is no member, and anyone may resume it.
//!
//! Passing a value down and a result up through the members runs no script, so only this can be seen of them:
//!
//! | What | How it stays right |
//! |---|---|
//! | They are running while the leaf is | The head is marked as *driven*, and a held generator looks at its head |
//! | A script resumes a held one, or throws or returns | The chain is taken apart first |
//! | Each reads `done` of the result | Only a plain result that is not done passes them by |
//! | They are in stack traces | One frame record stands for them all |

use fanjet_bytecode::{GeneratorLayout, ResumeMode};

use super::{Generator, GeneratorState, layout_of};
use crate::{FeedbackCell, FrameRecord, Intrinsic, JsResult, Value, Vm};

/// With [`FrameRecord::NATIVE_TAG`], it marks a record whose `code` is the head of a chain.
pub(crate) const CHAIN_TAG: usize = 2;

/// The depths that only this file gives.
const HELD: u32 = GeneratorState::DEEP + 1;
const DRIVEN: u32 = GeneratorState::DEEP + 2;

/// Stack traces show no more of one chain, which may be far deeper than a stack.
const MAX_SHOWN: usize = 256;

impl Generator {
    /// The generator that its `yield*` waits for.
    pub(super) fn delegate(self) -> Option<Self> {
        self.slots()[usize::from(self.fields().delegate_slot.get())].get().as_generator()
    }

    fn link(self) -> Option<Self> {
        self.slots()[GeneratorLayout::LINK_SLOT as usize].get().as_generator()
    }

    fn set_link(self, vm: &mut Vm, link: Option<Self>) {
        let link = link.map_or(Value::UNDEFINED, Value::from);
        vm.will_change(self.0.0);
        self.slots()[GeneratorLayout::LINK_SLOT as usize].set(link);
        vm.write_barrier_for(self.0.0, link);
    }

    fn set_depth(self, vm: &mut Vm, depth: u32) {
        vm.will_change(self.0.0);
        self.set_state(self.state().with_depth(depth));
    }

    /// Whether it is, or can become, the head of a chain that nothing is driving.
    fn is_free_head(self) -> bool {
        if self.state().depth() != GeneratorState::DEEP {
            return false;
        }
        let next = self.slots()[usize::from(self.fields().delegate_slot.get()) + 1].get().as_function();
        next.is_some_and(|next| next.intrinsic() == Some(Intrinsic::GeneratorNext))
    }

    /// The last member of the chain that this is the head of.
    fn last_member(self) -> Self {
        self.link().unwrap_or(self)
    }

    fn head(mut self) -> Self {
        while self.state().depth() == HELD {
            self = self.link().expect("a held generator has one before it");
        }
        self
    }

    /// Takes the last member out of this head's chain. It may be the head itself.
    fn remove_last(self, vm: &mut Vm) -> Self {
        let last = self.last_member();
        if last != self {
            self.set_link(vm, last.link());
        }
        last.set_link(vm, None);
        last.set_depth(vm, GeneratorState::DEEP);
        last
    }

    /// Resumes a generator that `Resume` has found at no point.
    pub(crate) fn resume_indirectly(self, vm: &mut Vm, value: Value, mode: i32) -> JsResult<Value> {
        if mode == ResumeMode::Next as i32 && self.is_free_head() {
            return self.drive(vm, value);
        }
        let head = self.head();
        if head.state().depth() != GeneratorState::DEEP {
            return Err(vm.type_error("Generator is already running"));
        }
        while head.remove_last(vm) != head {}
        self.enter_at_point(vm, value, mode)
    }

    fn enter_at_point(self, vm: &mut Vm, value: Value, mode: i32) -> JsResult<Value> {
        self.set_depth(vm, 0);
        self.enter(vm, value, mode)
    }

    /// Adds to this head's chain the chains below it. Gives the leaf.
    fn extend_chain(self, vm: &mut Vm) -> Self {
        loop {
            let last = self.last_member();
            let delegate = last.delegate().expect("only a generator gives depth to the one above it");
            if !delegate.is_free_head() {
                return delegate;
            }
            self.set_link(vm, Some(delegate.last_member()));
            delegate.set_link(vm, Some(last));
            delegate.set_depth(vm, HELD);
        }
    }

    /// `next(value)` for the head of a chain.
    fn drive(self, vm: &mut Vm, value: Value) -> JsResult<Value> {
        self.set_depth(vm, DRIVEN);
        let leaf = self.extend_chain(vm);
        let mut outcome = self.with_chain_on_stack(vm, |vm| leaf.resume(vm, value));
        loop {
            let delivery = match outcome {
                Ok(result) if vm.is_plain_unfinished_result(result) => None,
                Ok(result) => Some((result, GeneratorLayout::DELEGATE_RETURNED)),
                Err(_) => vm.catch().ok().map(|error| (error, GeneratorLayout::DELEGATE_THREW)),
            };
            let Some((value, mode)) = delivery else {
                self.set_depth(vm, GeneratorState::DEEP);
                return outcome;
            };
            let last = self.remove_last(vm);
            if last == self {
                return self.enter_at_point(vm, value, mode);
            }
            outcome = self.with_chain_on_stack(vm, |vm| last.enter_at_point(vm, value, mode));
        }
    }

    #[inline]
    fn with_chain_on_stack<T>(self, vm: &mut Vm, run: impl FnOnce(&mut Vm) -> T) -> T {
        struct Link<'a> {
            vm: &'a mut Vm,
            record: &'a FrameRecord,
        }
        impl Drop for Link<'_> {
            fn drop(&mut self) {
                self.vm.top_frame = self.record.previous;
            }
        }
        let code = self.0.0.address() | FrameRecord::NATIVE_TAG | CHAIN_TAG;
        let record = FrameRecord { previous: vm.top_frame, code, site: 0 };
        vm.top_frame = &raw const record;
        run(Link { vm, record: &record }.vm)
    }

    /// The members of this head's chain as frames, innermost first.
    pub(crate) fn chain_frames(self) -> Vec<(FeedbackCell, u32)> {
        let before = |member: &Self| if *member == self { None } else { member.link() };
        let frame = |member: Self| {
            let body = member.body();
            (body.cell(), layout_of(&body).points[member.state().point() as usize].pc - 1)
        };
        std::iter::successors(Some(self.last_member()), before).take(MAX_SHOWN).map(frame).collect()
    }
}
