//! Counts the processor time of a call, ends it at its limit, and tells an async call when its slice is over.
//!
//! A thread cannot use more processor time than passes by the clock. So an alarm is set for the first moment at which
//! the limit could be reached, and the script's own thread then looks.

use std::cell::Cell;
use std::time::{Duration, Instant};

use fanjet_platform::system::thread_processor_time;
use fanjet_runtime::{JsResult, Termination, Vm};

use crate::clock::Alarm;
use crate::state::State;
use crate::{Error, Result, slices};

/// Asking the system takes ten times as long as a bare call. For this long after it has answered, the thread is taken to
/// have kept running, which is also the most that a reading is off by.
const ESTIMATED_FOR: Duration = Duration::from_micros(100);

thread_local! {
    /// Only functions that are never inlined use it, since a script can change threads between two readings.
    static ANSWER: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) };
}

/// The thread may have slept, so the next reading is no estimate. The errors of many short waits would add up.
#[inline(never)]
fn forget_answer() {
    ANSWER.set(None);
}

/// The processor time of this thread.
#[inline(never)]
fn thread_time(now: Instant) -> Duration {
    match ANSWER.get() {
        Some((asked, time)) if now - asked < ESTIMATED_FOR => time + (now - asked),
        _ => {
            let time = thread_processor_time();
            ANSWER.set(Some((now, time)));
            time
        }
    }
}

/// A time during which a call has a thread.
struct Stint {
    thread_time_at_start: Duration,
    slice_end: Option<Instant>,
    /// A slice has ended where the call could not stop. It stops as soon as it can.
    is_overdue: bool,
    /// Calls for [`attend`] at the limit or the end of the slice.
    alarm: Option<Alarm>,
}

#[derive(Default)]
pub(crate) struct Meter {
    /// Whether every call is measured, and not only those that have a limit or can wait.
    pub measures_all: bool,
    /// What the current call has used, before its current stint. It is absent if the call is not measured.
    used: Option<Duration>,
    is_sliced: bool,
    stint: Option<Stint>,
    /// What the latest call that ran code has used.
    pub latest_run: Option<Duration>,
    /// What all calls have used since this was last reset.
    pub total: Duration,
}

/// Starts to measure a new call, if it needs that.
#[inline]
pub(crate) fn begin(vm: &mut Vm) -> Result<()> {
    let State { meter, limits, .. } = State::of(vm);
    if meter.measures_all || limits.processor_time.is_some() { begin_measuring(vm, false) } else { Ok(()) }
}

/// Follows [`begin`] for a call that can wait.
pub(crate) fn begin_waiting_call(vm: &mut Vm) -> Result<()> {
    begin_measuring(vm, true)
}

fn begin_measuring(vm: &mut Vm, is_sliced: bool) -> Result<()> {
    let meter = &mut State::of(vm).meter;
    meter.used = Some(Duration::ZERO);
    meter.is_sliced = is_sliced;
    meter.stint = None;
    try_to_resume(vm).map_err(|error| Error::new(format!("No thread can keep the time limit: {error}")))
}

/// Ends the current call, and gives what it has used if it was measured.
#[inline]
pub(crate) fn end(vm: &mut Vm) -> Option<Duration> {
    State::of(vm).meter.used?;
    pause(vm);
    State::of(vm).meter.used.take()
}

/// The call gives up its thread.
pub(crate) fn pause(vm: &mut Vm) {
    let meter = &mut State::of(vm).meter;
    if let (Some(used), Some(stint)) = (&mut meter.used, meter.stint.take()) {
        let time = thread_time(Instant::now()).saturating_sub(stint.thread_time_at_start);
        *used += time;
        meter.total += time;
    }
}

/// The call has a thread again, and a new slice. The clock's thread was started when the call began.
pub(crate) fn resume(vm: &mut Vm) {
    if State::of(vm).meter.stint.is_none() {
        forget_answer();
        _ = try_to_resume(vm);
    }
}

fn try_to_resume(vm: &mut Vm) -> std::io::Result<()> {
    let State { meter, limits, .. } = State::of(vm);
    if meter.used.is_none() || meter.stint.is_some() {
        return Ok(());
    }
    let now = Instant::now();
    let slice_end = limits.slice.filter(|_| meter.is_sliced).and_then(|slice| now.checked_add(slice));
    let thread_time = thread_time(now);
    meter.stint = Some(Stint { thread_time_at_start: thread_time, slice_end, is_overdue: false, alarm: None });
    set_alarm(vm, now, thread_time)
}

/// How much more processor time the call may use, if it has a limit.
fn time_left(vm: &mut Vm, thread_time: Duration) -> Option<Duration> {
    let State { meter, limits, .. } = State::of(vm);
    let in_stint = meter.stint.as_ref().map(|stint| thread_time.saturating_sub(stint.thread_time_at_start));
    Some(limits.processor_time?.saturating_sub(meter.used? + in_stint.unwrap_or_default()))
}

pub(crate) fn is_used_up(vm: &mut Vm) -> bool {
    time_left(vm, thread_time(Instant::now())) == Some(Duration::ZERO)
}

fn set_alarm(vm: &mut Vm, now: Instant, thread_time: Duration) -> std::io::Result<()> {
    let left = time_left(vm, thread_time);
    let State { meter, cancellation, .. } = State::of(vm);
    let Some(stint) = &mut meter.stint else { return Ok(()) };
    // Stints that are each too short for the clock's thread to catch still add up.
    if left == Some(Duration::ZERO) {
        cancellation.interrupter.ask_for_attention();
    }
    let next_look = [left.and_then(|left| now.checked_add(left)), stint.slice_end].into_iter().flatten().min();
    stint.alarm = None;
    stint.alarm = next_look.map(|time| Alarm::for_attention(time, cancellation.interrupter.clone())).transpose()?;
    Ok(())
}

/// Runs `run`, which is the work of an earlier call, on that call's account. Gives what that call has then used.
pub(crate) fn on_account_of(vm: &mut Vm, used: Duration, run: impl FnOnce(&mut Vm)) -> Duration {
    // The slice goes on, or a stream of such work would never end one.
    let switch = |vm: &mut Vm, used| {
        let stint = State::of(vm).meter.stint.as_ref();
        let (slice_end, is_overdue) = stint.map_or((None, false), |stint| (stint.slice_end, stint.is_overdue));
        pause(vm);
        let before = std::mem::replace(&mut State::of(vm).meter.used, used);
        let now = Instant::now();
        let thread_time = thread_time(now);
        State::of(vm).meter.stint =
            Some(Stint { thread_time_at_start: thread_time, slice_end, is_overdue, alarm: None });
        _ = set_alarm(vm, now, thread_time);
        before
    };
    let own = switch(vm, Some(used));
    run(vm);
    switch(vm, own).unwrap_or(used)
}

/// What the script's thread does when the alarm has gone off.
pub(crate) fn attend(vm: &mut Vm) -> JsResult<()> {
    let now = Instant::now();
    let thread_time = thread_time(now);
    let Some(stint) = &State::of(vm).meter.stint else { return Ok(()) };
    let is_slice_over = stint.is_overdue || stint.slice_end.is_some_and(|end| end <= now);
    if time_left(vm, thread_time) == Some(Duration::ZERO) {
        return Err(vm.terminate(Termination::TimeLimit));
    }
    if is_slice_over {
        if slices::can_stop(vm) {
            return slices::stop(vm);
        }
        vm.attend_once_unpinned();
        let State { meter, limits, .. } = State::of(vm);
        if let Some(stint) = &mut meter.stint {
            stint.is_overdue = true;
            stint.slice_end = limits.slice.and_then(|slice| now.checked_add(slice));
        }
    }
    _ = set_alarm(vm, now, thread_time);
    Ok(())
}
