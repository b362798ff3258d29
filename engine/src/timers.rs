//! The timers that have been set, each with the call that set it.
//!
//! They live in the heap, so they count towards its limit, and a sealed engine rewinds them with the rest.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use fanjet_runtime::{Backup, CallId, Function, Gc, Job, JsResult, List, Realm, Trace, Value as Raw, ValueList, Vm};
use rustc_hash::FxHashMap;

use crate::convert::push_all;
use crate::state::State;
use crate::{IntoJs, Result, Scope};

/// About what a timer takes in both tables, with their spare room.
const BYTES_PER_TIMER: usize = 192;

/// Longer than any process runs, and short enough to add to an `Instant`.
const LONGEST_DELAY: Duration = Duration::from_secs(u32::MAX as u64);

/// Names a timer of one engine. The numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Trace)]
pub struct TimerId(pub u64);

#[derive(Clone, Copy, Trace)]
struct Timer {
    id: TimerId,
    call: CallId,
    callback: Function,
    arguments: Option<List>,
    interval: Option<Duration>,
}

/// A timer's place in the queue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Trace)]
pub(crate) struct Turn {
    pub due: Instant,
    /// Orders those that are due at the same time.
    number: u64,
}

#[derive(Clone, Default, Trace)]
#[trace(backup = Backup::copy, external_size = |queue| queue.timers.len() * BYTES_PER_TIMER)]
struct Queue {
    timers: BTreeMap<Turn, Timer>,
    turns: FxHashMap<TimerId, Turn>,
    /// How many turns have been given out.
    count: u64,
}

/// This allocates only until the first timer has been set.
fn queue(vm: &mut Vm) -> Gc<Queue> {
    vm.in_realm(Realm::FIRST, |vm| vm.realm_state(|_| Queue::default()))
}

fn schedule(vm: &mut Vm, queue: Gc<Queue>, timer: Timer, delay: Duration) {
    let due = State::of(vm).tasks.task_time() + delay.min(LONGEST_DELAY);
    let queue = queue.data_mut(vm);
    queue.count += 1;
    let turn = Turn { due, number: queue.count };
    queue.timers.insert(turn, timer);
    queue.turns.insert(timer.id, turn);
}

/// The timer that is due first, and the call that set it.
pub(crate) fn first(vm: &mut Vm) -> Option<(Turn, CallId)> {
    if !State::of(vm).tasks.has_timers() {
        return None;
    }
    let (&turn, timer) = queue(vm).data(vm).timers.first_key_value()?;
    Some((turn, timer.call))
}

/// Runs a timer. One that repeats is scheduled again first, so that its callback can clear it.
pub(crate) fn run(vm: &mut Vm, turn: Turn) -> JsResult<()> {
    let queue = queue(vm);
    // SAFETY: timers are only moved or removed.
    let Queue { timers, turns, .. } = unsafe { queue.data_mut_without_barrier(vm) };
    let Some(timer) = timers.remove(&turn) else { return Ok(()) };
    turns.remove(&timer.id);
    match timer.interval {
        Some(interval) => schedule(vm, queue, timer, interval),
        None => State::of(vm).tasks.remove_timers(timer.call, 1),
    }
    match timer.arguments {
        Some(arguments) => timer.callback.call(vm, Raw::UNDEFINED, arguments.values())?,
        None => timer.callback.call(vm, Raw::UNDEFINED, &[])?,
    };
    Ok(())
}

/// Drops the timers that `call` has set.
pub(crate) fn drop_those_of(vm: &mut Vm, call: CallId) {
    if !State::of(vm).tasks.has_timers() || vm.fault().is_some() {
        return;
    }
    // SAFETY: timers are only moved or removed.
    let Queue { timers, turns, .. } = unsafe { queue(vm).data_mut_without_barrier(vm) };
    let mut count = 0;
    for (_, timer) in timers.extract_if(.., |_, timer| timer.call == call) {
        turns.remove(&timer.id);
        count += 1;
    }
    State::of(vm).tasks.remove_timers(call, count);
}

fn set(
    vm: &mut Vm,
    delay: Duration,
    repeats: bool,
    callback: impl IntoJs,
    arguments: Vec<impl IntoJs>,
) -> JsResult<TimerId> {
    let callback = callback.into_js(vm)?.require_function(vm)?;
    vm.charge(BYTES_PER_TIMER)?;
    let arguments = if arguments.is_empty() { None } else { Some(list_of(vm, arguments)?) };
    let queue = queue(vm);
    let id = TimerId(queue.data(vm).count + 1);
    let call = vm.current_call();
    schedule(vm, queue, Timer { id, call, callback, arguments, interval: repeats.then_some(delay) }, delay);
    State::of(vm).tasks.add_timer(call);
    Ok(id)
}

fn list_of(vm: &mut Vm, arguments: Vec<impl IntoJs>) -> JsResult<List> {
    let mut values = ValueList::new();
    push_all(vm, &mut values, arguments)?;
    Ok(vm.new_list(&values))
}

fn run_callback(vm: &mut Vm, callback: Raw, _: Raw, _: Raw) -> JsResult<()> {
    callback.call(vm, Raw::UNDEFINED, &[])?;
    Ok(())
}

/// Work for later.
impl Scope {
    /// Has the event loop call `callback` once, after `delay`. Like an async host function, the timer belongs to the
    /// call that is running, and goes off only while the host awaits the engine.
    ///
    /// Delays count from when the running task set its first timer, so their order does not depend on the task's speed.
    pub fn set_timeout(
        &mut self,
        delay: Duration,
        callback: impl IntoJs,
        arguments: Vec<impl IntoJs>,
    ) -> Result<TimerId> {
        self.access(|vm| set(vm, delay, false, callback, arguments))
    }

    /// Like [`Self::set_timeout`], again and again until the timer is cleared.
    pub fn set_interval(
        &mut self,
        delay: Duration,
        callback: impl IntoJs,
        arguments: Vec<impl IntoJs>,
    ) -> Result<TimerId> {
        self.access(|vm| set(vm, delay, true, callback, arguments))
    }

    /// Stops the timer `id`, if there is one.
    pub fn clear_timer(&mut self, id: TimerId) -> Result<()> {
        self.access(|vm| {
            // SAFETY: timers are only moved or removed.
            let queue = unsafe { queue(vm).data_mut_without_barrier(vm) };
            if let Some(turn) = queue.turns.remove(&id)
                && let Some(timer) = queue.timers.remove(&turn)
            {
                State::of(vm).tasks.remove_timers(timer.call, 1);
            }
            Ok(())
        })
    }

    /// Has `callback` called after the promise jobs that are queued now, and before any timer.
    pub fn queue_job(&mut self, callback: impl IntoJs) -> Result<()> {
        self.access(|vm| {
            let callback = callback.into_js(vm)?.require_function(vm)?.into();
            vm.charge(size_of::<Job>())?;
            vm.enqueue_job(Job { run: run_callback, values: [callback, Raw::UNDEFINED, Raw::UNDEFINED] });
            Ok(())
        })
    }
}
