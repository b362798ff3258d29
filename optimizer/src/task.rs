//! One function's way through the passes, a step at a time.
//!
//! The passes are an `async` function only so that they can stop anywhere in their list. Nothing wakes them: whoever has
//! the task goes on with it, on the engine's thread if it needs the heap, and else on any.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use fanjet_runtime::{Realm, Vm, panic_message};

use crate::heap::{Heap, Held, Loan};
use crate::pipeline;
use crate::request::{Observer, Optimized, Request};

/// Every recursion of the passes is bounded, and fits in this much stack many times over. The script may have left
/// less.
const STACK: usize = 1 << 20;

/// A compilation that has not reached its back end.
pub struct Task {
    passes: Pin<Box<dyn Future<Output = Optimized>>>,
    heap: Rc<Heap>,
    realm: Realm,
    passes_panics_on: bool,
}

// SAFETY: all that shares state with a task is inside it, and moves with it. It has handles to cells, but looks into
// them only in a slice, which takes the `Vm`. `value_of` and `Heap::vm` check that.
#[allow(unsafe_code)]
unsafe impl Send for Task {}

/// Where a step has ended.
pub enum Progress {
    /// There is more to do.
    Unfinished(Task),
    /// The graph is ready for a back end.
    Finished(Box<Optimized>),
    /// One of its assumptions has broken meanwhile.
    Outdated,
    /// A pass has panicked with this message. With [`Options::verify`](crate::Options::verify) the panic is passed on
    /// instead, so that tests fail.
    Failed(String),
}

type Outcome = std::thread::Result<Poll<Optimized>>;

impl Task {
    /// A task that has not started. The caller keeps the request's cell alive.
    pub fn new(request: Request) -> Self {
        let heap = Rc::new(Heap::new());
        Self {
            realm: request.cell.realm(),
            passes_panics_on: request.options.verify,
            passes: Box::pin(pipeline::run(Rc::clone(&heap), request)),
            heap,
        }
    }

    /// Whether the next step must be a [slice](Self::run_slice).
    pub fn needs_heap(&self) -> bool {
        self.heap.is_needed()
    }

    /// Goes on for as long as it needs the heap, and stops soon after `deadline`. With none, no script may have run
    /// since the last slice. No collection runs meanwhile.
    ///
    /// `vm` is the engine of the request. It must keep `held` alive from now on, until the task is dropped or the
    /// tables of its graph take over. What a slice does to the engine, such as linking a function, is valid with or
    /// without the code.
    pub fn run_slice(
        mut self,
        vm: &mut Vm,
        held: &mut Held,
        deadline: Option<Instant>,
        observer: Option<Observer>,
    ) -> Progress {
        if deadline.is_some() && !self.heap.is_as_assumed(vm) {
            return Progress::Outdated;
        }
        let heap = Rc::clone(&self.heap);
        let outcome = vm.without_collection(|vm| {
            vm.in_realm(self.realm, |vm| {
                let observer = observer.map(|observer| observer as Observer);
                heap.lend(Loan { vm, observer, deadline }, held, || self.poll())
            })
        });
        match outcome {
            // It is the engine that has broken, and not only this compilation.
            Err(panic) if vm.fault().is_some() => resume_unwind(panic),
            outcome => self.progress(outcome),
        }
    }

    /// Goes on until it needs the heap.
    pub fn run_alone(mut self) -> Progress {
        let outcome = if self.needs_heap() { Ok(Poll::Pending) } else { self.poll() };
        self.progress(outcome)
    }

    /// Runs all that is left on the engine's thread. The passes have the heap just where they would otherwise.
    pub fn run_to_end(self, vm: &mut Vm, held: &mut Held, mut observer: Option<Observer>) -> Progress {
        let mut progress = Progress::Unfinished(self);
        while let Progress::Unfinished(task) = progress {
            let observer = observer.as_deref_mut().map(|observer| observer as Observer);
            progress = if task.needs_heap() { task.run_slice(vm, held, None, observer) } else { task.run_alone() };
        }
        progress
    }

    fn poll(&mut self) -> Outcome {
        let poll = || self.passes.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        catch_unwind(AssertUnwindSafe(|| fanjet_platform::stack::with_room(STACK, STACK, poll)))
    }

    fn progress(self, outcome: Outcome) -> Progress {
        match outcome {
            Ok(Poll::Pending) => Progress::Unfinished(self),
            Ok(Poll::Ready(optimized)) => Progress::Finished(Box::new(optimized)),
            Err(panic) if self.passes_panics_on => resume_unwind(panic),
            Err(panic) => Progress::Failed(panic_message(&*panic).into()),
        }
    }
}
