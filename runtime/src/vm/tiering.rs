//! The hooks through which the runtime reaches an optimizing compiler.

use std::rc::Rc;
use std::sync::Arc;

use fanjet_regexp::{Regex, Width};

use crate::interpreter::{Frame, OsrEntry};
use crate::{FeedbackCell, Function, Sweeper, Tracer, Vm, Watchpoint};

/// The budget of a function that will not be compiled. Its loops still pause now and then, to clean the stack.
pub const IDLE_BUDGET: i32 = 1 << 22;

/// What an optimizing tier is told and asked. The hooks nest, since one that allocates may start a collection.
///
/// # Safety
/// Native code from the tier does what the interpreter would, and the tracing hooks show all that it refers to.
pub unsafe trait Tiering: Send {
    /// The budget of `function`'s cell ran out on entry. The hook may set a new entry. It sets a budget that lasts
    /// for at least one call, since native code can hand the call back.
    fn function_is_hot(&self, _vm: &mut Vm, function: Function) {
        function.cell().set_budget(IDLE_BUDGET);
    }

    /// The budget of `frame`'s cell ran out in the loop whose header the frame is at. The hook sets a new budget,
    /// and may give native code that takes the frame over from there.
    fn loop_is_hot(&self, _vm: &mut Vm, frame: &Frame) -> Option<OsrEntry> {
        frame.cell().set_budget(IDLE_BUDGET);
        None
    }

    /// Like [`Self::loop_is_hot`], for a generator or async function that is about to go on. It is asked when the
    /// budget is negative or the cell has `tier_data`.
    fn resume_entry(&self, _vm: &mut Vm, frame: &Frame) -> Option<OsrEntry> {
        frame.cell().set_budget(IDLE_BUDGET);
        None
    }

    /// A regular expression has been interpreted for `work` steps. Gives the work at which to be told again.
    fn pattern_has_run(&self, _regex: &Arc<Regex>, _width: Width, _work: u32) -> u32 {
        u32::MAX
    }

    /// A watchpoint that was [depended on](Vm::depend_on) has fired. The hook must not run scripts or allocate cells.
    fn invalidate(&self, _vm: &mut Vm, _watchpoint: Watchpoint) {}

    /// [`InterruptHandle::request_service`](crate::InterruptHandle::request_service) was called.
    fn service(&self, _vm: &mut Vm) {}

    /// Shows what the code needs that these words of the native stack return into.
    fn trace_stack(&self, _stack: &[usize], _tracer: &mut Tracer) {}

    /// Shows the values and shapes that must survive whatever else dies.
    fn trace_roots(&self, _tracer: &mut Tracer) {}

    /// Shows the values and shapes that the code of a live cell with this non-zero `tier_data` needs.
    fn trace_code(&self, _tier_data: u32, _tracer: &mut Tracer) {}

    /// Marking is over: forgets what is dead.
    fn sweep(&self, _sweeper: &mut Sweeper<'_>) {}

    /// The functions that a native [`FrameRecord`](crate::FrameRecord) stands for, innermost first, each with the
    /// index of its current instruction.
    fn expand_frame(&self, _code: usize, _site: u32) -> Vec<(FeedbackCell, u32)> {
        Vec::new()
    }
}

pub(super) struct InterpreterOnly;

// SAFETY: it has no native code.
unsafe impl Tiering for InterpreterOnly {}

impl Vm {
    /// Calls [`Tiering::pattern_has_run`].
    #[cold]
    pub fn pattern_has_run(&self, regex: &Arc<Regex>, width: Width, work: u32) -> u32 {
        self.tiering.pattern_has_run(regex, width, work)
    }

    /// Plugs in an optimizing tier.
    pub fn set_tiering(&mut self, tiering: impl Tiering + 'static) {
        self.tiering = Rc::new(tiering);
    }
}
