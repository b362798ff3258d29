//! The event loop: waits for the next timer or async host function.
//!
//! No executor is assumed. Whoever awaits the engine polls the host functions' futures, and the clock's thread wakes it
//! for a timer. What an event's failure means is up to the caller: see `awaiting` and `program`.

use std::future::poll_fn;
use std::task::{Context, Poll};
use std::time::Instant;

use fanjet_runtime::{CallId, JsResult, Vm};

use crate::clock::Alarm;
use crate::state::State;
use crate::tasks::Completion;
use crate::timers::{self, Turn};
use crate::{Error, Result, meter};

/// After this many events, a call lets the executor run others, and drop it if it wants to.
const EVENTS_PER_POLL: usize = 64;

/// Work that is ready to run.
pub(crate) enum Event {
    /// It stays in the queue until it runs.
    Timer(Turn),
    Completion(Completion),
}

impl Event {
    pub fn run(self, vm: &mut Vm) -> JsResult<()> {
        State::of(vm).tasks.begin_task();
        vm.leave_async_context();
        match self {
            Self::Timer(turn) => timers::run(vm, turn),
            Self::Completion(complete) => complete(vm),
        }
    }
}

/// Whether there is anything that the loop waits for.
pub(crate) fn has_work(vm: &mut Vm) -> bool {
    timers::is_any_awaited(vm) || State::of(vm).tasks.is_any_function_awaited()
}

/// Why a wait has ended.
pub(crate) enum Wakeup {
    /// With the call that it belongs to.
    Event(CallId, Event),
    /// The engine has to be entered, and may then end the call.
    Interrupt,
    /// There will be no more events.
    Idle,
}

/// One call's wait for events.
#[derive(Default)]
pub(crate) struct Waiter {
    /// Wakes the call for the first timer.
    alarm: Option<Alarm>,
    /// How many events have come since the call was last pending.
    in_a_row: usize,
}

impl Waiter {
    /// Waits for the next event, unless there is none to wait for.
    pub async fn next(&mut self, vm: &mut Vm) -> Result<Wakeup> {
        poll_fn(|context| if has_work(vm) { self.poll(vm, context) } else { Poll::Ready(Ok(Wakeup::Idle)) }).await
    }

    /// The next event or interrupt, however long that takes. The call uses no processor time while this is pending.
    pub fn poll(&mut self, vm: &mut Vm, context: &mut Context<'_>) -> Poll<Result<Wakeup>> {
        meter::resume(vm);
        State::of(vm).cancellation.interrupter.wake_on_interrupt(context.waker());
        if vm.is_interrupted() {
            return Poll::Ready(Ok(Wakeup::Interrupt));
        }
        self.in_a_row += 1;
        if self.in_a_row > EVENTS_PER_POLL {
            context.waker().wake_by_ref();
        } else if let Poll::Ready(next) = self.poll_event(vm, context) {
            return Poll::Ready(next.map(|(call, event)| Wakeup::Event(call, event)));
        }
        self.in_a_row = 0;
        meter::pause(vm);
        Poll::Pending
    }

    /// When timers and futures are both ready they take turns, so that neither can starve the other.
    fn poll_event(&mut self, vm: &mut Vm, context: &mut Context<'_>) -> Poll<Result<(CallId, Event)>> {
        let timer = timers::first(vm);
        let is_due = timer.is_some_and(|(turn, _)| turn.due <= Instant::now());
        let state = State::of(vm);
        if (std::mem::take(&mut state.tasks.timer_was_last) || !is_due)
            && let Poll::Ready(Some((call, complete))) = state.tasks.poll_next(context)
        {
            return Poll::Ready(Ok((call, Event::Completion(complete))));
        }
        let Some((turn, call)) = timer else { return Poll::Pending };
        if is_due {
            state.tasks.timer_was_last = true;
            return Poll::Ready(Ok((call, Event::Timer(turn))));
        }
        if self.alarm.as_ref().is_none_or(|alarm| alarm.deadline != turn.due) {
            let alarm = Alarm::waking(turn.due, state.cancellation.interrupter.clone());
            self.alarm = Some(alarm.map_err(|error| Error::new(format!("No thread can keep the timers: {error}")))?);
        }
        Poll::Pending
    }
}
