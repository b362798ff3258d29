//! Keeps words that nothing uses any more from acting as roots.
//!
//! A native frame has slots that it never writes, and the collector takes what earlier frames left there for roots.
//! One such word that points to an old node of a queue keeps every later node. It does harm only if it lasts, and it
//! lasts only where frames are made again and again at one depth, or where one frame stays. So:
//!
//! | What repeats or stays | Remedy |
//! |---|---|
//! | The collector's frames, and the allocator's below native code | [`Vm::on_clean_stack`] |
//! | The queue of jobs | The same, for each batch |
//! | An interpreted loop | It leaves the dispatch function now and then, and goes on likewise |
//! | Calls of native code | [`FeedbackCell::clean_stack_for_next_call`], for code that a collection finds running |
//! | The registers of a waiting frame | A full collection clears the dead ones, and native code those it takes over |
//! | The registers that a generator has saved | They are cleared when it goes on |
//!
//! Interpreter registers on a stack of their own would replace none of this, since they are all written already.

use fanjet_platform::processor::zero_stack_below;

use crate::{Entry, FeedbackCell, Value, Vm};

/// Several frames deep, and well within the reserve below the stack's limit.
const CLEANED_BYTES: usize = 4096;

impl Vm {
    /// Runs `run` in frames that start out zeroed.
    #[inline(always)]
    pub fn on_clean_stack<R>(&mut self, run: impl FnOnce(&mut Self) -> R) -> R {
        #[inline(never)]
        fn below<R>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> R) -> R {
            run(vm)
        }
        zero_stack_below::<CLEANED_BYTES>();
        below(self, run)
    }
}

impl FeedbackCell {
    /// Makes the next call start on a zeroed stack.
    pub fn clean_stack_for_next_call(self) {
        if !self.awaits_cleaning() {
            let fields = self.fields();
            fields.entry_after_cleaning.set(fields.entry.replace(clean_and_enter));
        }
    }

    #[inline(always)]
    fn awaits_cleaning(self) -> bool {
        std::ptr::fn_addr_eq(self.entry(), clean_and_enter as Entry)
    }

    /// A saved entry is good only while the cell still waits: its code may have been replaced since.
    #[inline(always)]
    fn restore_entry(self) {
        if self.awaits_cleaning() {
            self.fields().entry.set(self.fields().entry_after_cleaning.get());
        }
    }
}

/// It ends in a tail call, so the function's own frame lies just where it usually does. Its address tells the cells
/// that wait, so there must be only one copy of it.
///
/// # Safety
/// The arguments follow the calling convention.
#[inline(never)]
unsafe extern "C" fn clean_and_enter(
    vm: *mut Vm,
    callee: Value,
    this: Value,
    new_target: Value,
    count: usize,
    arguments: *const Value,
) -> Value {
    // SAFETY: the caller's promise.
    let cell = unsafe { callee.as_function().unwrap_unchecked() }.cell();
    // If the callee has been specialized, older code still calls it through its family, so either may have led here.
    cell.family().restore_entry();
    cell.restore_entry();
    zero_stack_below::<CLEANED_BYTES>();
    // SAFETY: the arguments are passed on as they came.
    unsafe { cell.entry()(vm, callee, this, new_target, count, arguments) }
}
