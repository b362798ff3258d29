//! The event loop: waits for the next timer or async host function.
//!
//! No executor is assumed. Whoever awaits the engine polls the host functions' futures, and the clock's thread wakes it
//! for a timer. What an event's failure means is up to the caller: see `awaiting` and `program`.

use std::task::{Context, Poll};
use std::time::Instant;

use fanjet_runtime::{CallId, JsResult, Vm};

use crate::clock::Alarm;
use crate::state::State;
use crate::tasks::Completion;
use crate::timers::{self, Turn};
use crate::{Error, Result};

/// After this many events, a call lets the executor run others, and drop it if it wants to.
pub(crate) const EVENTS_PER_POLL: usize = 64;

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

/// One call's wait for events.
#[derive(Default)]
pub(crate) struct Waiter {
    /// Wakes the call for the first timer.
    alarm: Option<Alarm>,
}

impl Waiter {
    /// Has a limit, a cancellation or a timer wake the task of `context`. Each poll starts with this.
    pub fn listen(&self, vm: &mut Vm, context: &Context<'_>) {
        State::of(vm).cancellation.interrupter.wake_on_interrupt(context.waker());
    }

    /// The next event, with the call that it belongs to, or none if there will be no more.
    pub fn poll_next(&mut self, vm: &mut Vm, context: &mut Context<'_>) -> Poll<Result<Option<(CallId, Event)>>> {
        if has_work(vm) { self.poll_any(vm, context).map_ok(Some) } else { Poll::Ready(Ok(None)) }
    }

    /// The next event, however long that takes.
    ///
    /// When timers and futures are both ready they take turns, so that neither can starve the other.
    pub fn poll_any(&mut self, vm: &mut Vm, context: &mut Context<'_>) -> Poll<Result<(CallId, Event)>> {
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
