//! The timers that have been set, each with the call that set it.
//!
//! They live in the heap, so they count towards its limit, and a sealed engine rewinds them with the rest.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use fanjet_runtime::{Backup, CallId, Function, Gc, JsResult, List, Realm, Trace, Value as Raw, ValueList, Vm};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::convert::push_all;
use crate::state::State;
use crate::{IntoJs, Result, Scope};

/// About what a timer takes in both tables, with their spare room.
const BYTES_PER_TIMER: usize = 256;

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
    context: Option<Raw>,
}

/// A timer's place in the queue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Trace)]
pub(crate) struct Turn {
    /// The delay after the time of the task that set it, so that the order does not depend on that task's speed.
    rank: Instant,
    /// Orders those that have the same rank.
    number: u64,
    /// The delay after the moment at which it was set.
    pub due: Instant,
}

#[derive(Clone, Default, Trace)]
#[trace(backup = Backup::copy, external_size = |queue| queue.timers.len() * BYTES_PER_TIMER)]
struct Queue {
    timers: BTreeMap<Turn, Timer>,
    turns: FxHashMap<TimerId, Turn>,
    /// Those that the event loop does not wait for.
    #[trace(skip)]
    in_background: FxHashSet<TimerId>,
    /// How many turns have been given out.
    count: u64,
}

/// This allocates only until the first timer has been set.
fn queue(vm: &mut Vm) -> Gc<Queue> {
    vm.in_realm(Realm::FIRST, |vm| vm.realm_state(|_| Queue::default()))
}

fn schedule(vm: &mut Vm, queue: Gc<Queue>, timer: Timer, delay: Duration) {
    let delay = delay.min(LONGEST_DELAY);
    let rank = State::of(vm).tasks.task_time() + delay;
    let due = if delay.is_zero() { rank } else { Instant::now() + delay };
    let queue = queue.data_mut(vm);
    queue.count += 1;
    let turn = Turn { rank, number: queue.count, due };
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

/// Whether any timer is set that the event loop waits for.
pub(crate) fn is_any_awaited(vm: &mut Vm) -> bool {
    State::of(vm).tasks.has_timers() && {
        let queue = queue(vm).data(vm);
        queue.timers.len() > queue.in_background.len()
    }
}

/// Runs a timer. One that repeats is scheduled again first, so that its callback can clear it.
pub(crate) fn run(vm: &mut Vm, turn: Turn) -> JsResult<()> {
    let queue = queue(vm);
    // SAFETY: timers are only moved or removed.
    let Queue { timers, turns, in_background, .. } = unsafe { queue.data_mut_without_barrier(vm) };
    let Some(timer) = timers.remove(&turn) else { return Ok(()) };
    turns.remove(&timer.id);
    match timer.interval {
        Some(interval) => schedule(vm, queue, timer, interval),
        None => {
            in_background.remove(&timer.id);
            State::of(vm).tasks.remove_timers(timer.call, 1);
        }
    }
    if let Some(context) = timer.context {
        vm.set_async_context(context);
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
    let Queue { timers, turns, in_background, .. } = unsafe { queue(vm).data_mut_without_barrier(vm) };
    let mut count = 0;
    for (_, timer) in timers.extract_if(.., |_, timer| timer.call == call) {
        turns.remove(&timer.id);
        in_background.remove(&timer.id);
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
    let timer =
        Timer { id, call, callback, arguments, interval: repeats.then_some(delay), context: vm.async_context() };
    schedule(vm, queue, timer, delay);
    State::of(vm).tasks.add_timer(call);
    Ok(id)
}

pub(crate) fn list_of(vm: &mut Vm, arguments: Vec<impl IntoJs>) -> JsResult<List> {
    let mut values = ValueList::new();
    push_all(vm, &mut values, arguments)?;
    Ok(vm.new_list(&values))
}

/// Work for later.
impl Scope {
    /// Has the event loop call `callback` once, after `delay`. Like an async host function, the timer belongs to the
    /// call that is running, and goes off only while the host awaits the engine.
    ///
    /// It never goes off early. The timers of one task go off in the order of their delays, however slow the task is.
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
                queue.in_background.remove(&id);
                State::of(vm).tasks.remove_timers(timer.call, 1);
            }
            Ok(())
        })
    }

    /// Says whether the event loop waits for the timer `id`, as it does for a new one. If not, the timer goes off only
    /// while the loop waits for something else.
    pub fn wait_for_timer(&mut self, id: TimerId, is_awaited: bool) -> Result<()> {
        self.access(|vm| {
            // SAFETY: no handle is stored.
            let queue = unsafe { queue(vm).data_mut_without_barrier(vm) };
            if is_awaited {
                queue.in_background.remove(&id);
            } else if queue.turns.contains_key(&id) {
                queue.in_background.insert(id);
            }
            Ok(())
        })
    }
}
