//! Lets an async call give its thread back to the executor in the middle of a script.
//!
//! Each stretch of such a call runs on a fiber. When the [meter](crate::meter) finds its slice over, the fiber stops
//! and the call's future is pending. It may be polled next on another thread, so the fiber stops only while no code of
//! the host's is on its stack.

use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use fanjet_platform::fiber::{Fiber, Stack, Suspender};
use fanjet_runtime::{JsResult, Termination, Vm};

use crate::clock::Alarm;
use crate::meter;
use crate::state::State;

/// What a fiber has beyond the scripts' own limit, for host functions and the compiler. It is as much as a thread has.
const HOSTS_STACK: usize = 2 << 20;
/// Whatever their limit, scripts get no more stack than this on a fiber.
const MOST_STACK: usize = 256 << 20;
/// How long a task is left pending between two slices. An executor that has nothing else to do parks by then.
const REST: Duration = Duration::from_micros(30);
/// How long a future's destructor lets another call's stretch go on.
const TIME_TO_FINISH: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Slices {
    /// Present while a stretch may stop.
    suspender: Option<Suspender>,
    /// Set when a stretch that has stopped is resumed only so that it ends.
    ending: Option<IfDropped>,
}

/// What becomes of a stretch whose future is dropped while it has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IfDropped {
    Cancel,
    /// It gets [`TIME_TO_FINISH`] there and then, because it is another call's.
    Finish,
}

pub(crate) fn can_stop(vm: &mut Vm) -> bool {
    State::of(vm).slices.suspender.is_some() && vm.can_change_threads()
}

/// Keeps the rest of the running stretch on its thread.
pub(crate) fn stop_no_more(vm: &mut Vm) {
    State::of(vm).slices.suspender = None;
}

/// Stops a stretch that [can](can_stop), until its future is next polled.
pub(crate) fn stop(vm: &mut Vm) -> JsResult<()> {
    let Some(suspender) = State::of(vm).slices.suspender else { return Ok(()) };
    meter::pause(vm);
    // SAFETY: the engine is on its own stack, which is this fiber's, and its own frames can change threads with it.
    unsafe { suspender.suspend() };
    meter::resume(vm);
    match State::of(vm).slices.ending.take() {
        Some(IfDropped::Cancel) => Err(vm.terminate(Termination::Interrupted)),
        Some(IfDropped::Finish) | None => vm.poll(),
    }
}

/// Runs `run`, and lets the executor run other tasks whenever a slice is over.
///
/// Between two polls, all that `run` holds outside [`Vm::pinned`] must be `Send` if `run` itself is. Its result need not
/// be, if [`stop_no_more`] is called before that is made.
pub(crate) async fn run<T, F: FnOnce(&mut Vm) -> T>(vm: &mut Vm, if_dropped: IfDropped, run: F) -> T {
    let size = vm.stack_limit().min(MOST_STACK) + HOSTS_STACK;
    let stack = State::of(vm).limits.slice.and_then(|_| Stack::new(size).ok());
    match stack {
        Some(stack) => Stretch::new(vm, stack, if_dropped, run).await,
        None => run(vm),
    }
}

struct Stretch<'a, T, F> {
    fiber: Fiber<'a, T>,
    /// The fiber has the only other use of it.
    vm: *mut Vm,
    if_dropped: IfDropped,
    has_stopped: bool,
    wake_up: Option<Alarm>,
    run: PhantomData<F>,
}

// SAFETY: an engine is `Send`, and so is what else the fiber holds when it has stopped: see `run`.
unsafe impl<T, F: Send> Send for Stretch<'_, T, F> {}

impl<T, F> Unpin for Stretch<'_, T, F> {}

impl<'a, T, F: FnOnce(&mut Vm) -> T + 'a> Stretch<'a, T, F> {
    fn new(vm: &'a mut Vm, stack: Stack, if_dropped: IfDropped, run: F) -> Self {
        let vm = std::ptr::from_mut(vm);
        let fiber = Fiber::new(stack, move |suspender| {
            // SAFETY: the engine is borrowed for as long as the fiber lasts.
            let vm = unsafe { &mut *vm };
            State::of(vm).slices.suspender = Some(suspender);
            run(vm)
        });
        Self { fiber, vm, if_dropped, has_stopped: false, wake_up: None, run: PhantomData }
    }
}

impl<T, F> Stretch<'_, T, F> {
    fn state(&mut self) -> &mut State {
        // SAFETY: the fiber is not running, and reads the state anew when it does.
        State::of(unsafe { &mut *self.vm })
    }
}

impl<T, F> Future for Stretch<'_, T, F> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<T> {
        self.wake_up = None;
        if let Some(result) = self.fiber.resume() {
            return Poll::Ready(result);
        }
        self.has_stopped = true;
        // A task that wakes itself is always ready, and an executor that has ready tasks seldom looks at its timers and
        // sockets. So the clock's thread wakes it, a moment later.
        let interrupter = self.state().cancellation.interrupter.clone();
        interrupter.wake_on_interrupt(context.waker());
        self.wake_up = Alarm::waking(Instant::now() + REST, interrupter).ok();
        if self.wake_up.is_none() {
            context.waker().wake_by_ref();
        }
        Poll::Pending
    }
}

impl<T, F> Drop for Stretch<'_, T, F> {
    fn drop(&mut self) {
        self.state().slices.suspender = None;
        if self.has_stopped && self.fiber.is_unfinished() {
            self.state().slices.ending = Some(self.if_dropped);
            let interrupter = self.state().cancellation.interrupter.clone();
            let _limit = Alarm::set(Instant::now() + TIME_TO_FINISH, interrupter);
            self.fiber.resume();
        }
    }
}
