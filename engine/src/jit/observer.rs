//! How tools watch the optimizing tier.

use fanjet_graph::Printer;
use fanjet_optimizer::{CodeStatus, EntryPoint, Optimized, Speculation};
use fanjet_runtime::{Assumption, FeedbackCell, Value, Vm};

/// Names one compilation of an engine. They count from 0.
pub type CompilationId = u32;

/// Is told what the optimizing tier does. It must not run scripts or allocate cells.
pub trait JitObserver: Send {
    /// A function is called for the first time.
    fn first_call(&mut self, _vm: &mut Vm, _cell: FeedbackCell) {}

    /// A graph is about to be built.
    fn compiling(&mut self) {}

    /// Whether to call [`pass`](Self::pass) for this function.
    fn wants_passes(&self, _cell: FeedbackCell) -> bool {
        false
    }

    /// A pass has run.
    fn pass(&mut self, _id: CompilationId, _name: &'static str, _graph: &Printer) {}

    /// A graph is finished, and goes to the back end.
    fn optimized(
        &mut self,
        _vm: &mut Vm,
        _id: CompilationId,
        _entry: EntryPoint,
        _backend: super::Backend,
        _optimized: &Optimized,
    ) {
    }

    /// The last chance to add to that graph.
    fn instrument(&mut self, _vm: &Vm, _optimized: &mut Optimized, _status: &CodeStatus) {}

    /// Its code is now in use.
    fn installed(&mut self, _id: CompilationId) {}

    /// [`InterruptHandle::request_service`](fanjet_runtime::InterruptHandle::request_service) was called.
    fn service(&mut self, _vm: &mut Vm) {}

    /// A guess failed, and the code is thrown away unless the exit is rare.
    /// `operands` are those of the instruction, where the exit has them.
    fn guess_failed(
        &mut self,
        _vm: &mut Vm,
        _id: CompilationId,
        _speculation: &Speculation,
        _operands: &[Value],
        _is_thrown_away: bool,
    ) {
    }

    /// The code is thrown away because the running instruction broke an assumption.
    fn invalidated(&mut self, _vm: &mut Vm, _id: CompilationId, _assumption: Assumption) {}
}
