//! Ends calls from outside: when the host cancels them, and when their time is up.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::time::Instant;

use fanjet_runtime::{Collection, InterruptHandle, Termination, Vm};
use futures_util::task::AtomicWaker;

use crate::state::State;

/// More than the frames between the start of a collection and its reading of the stack.
const COLLECTOR_STACK: usize = 16 << 10;

/// Cancels an engine's calls from any thread. It may outlive the engine.
#[derive(Clone, Debug)]
pub struct CancelHandle {
    interrupt: InterruptHandle,
    /// Wakes a call that is waiting for async host functions.
    waker: Arc<AtomicWaker>,
}

impl CancelHandle {
    pub(crate) fn new(interrupt: InterruptHandle) -> Self {
        Self { interrupt, waker: Arc::default() }
    }

    /// Ends the call in progress with [`Termination::Interrupted`]. If there is none, nothing happens.
    pub fn cancel(&self) {
        self.terminate(Termination::Interrupted);
    }

    fn terminate(&self, reason: Termination) {
        self.interrupt.terminate(reason);
        self.waker.wake();
    }

    pub(crate) fn wake_on_cancel(&self, waker: &Waker) {
        self.waker.register(waker);
    }
}

/// Starts the clock of a call from the host, and drops any request that was meant for an earlier one.
#[inline]
pub(crate) fn begin_call(vm: &mut Vm) {
    if State::of(vm).heap_was_full {
        reclaim(vm);
    }
    if vm.is_interrupted() {
        vm.take_termination();
    }
    let state = State::of(vm);
    if let Some(deadline) = state.time_limit.and_then(|limit| Instant::now().checked_add(limit)) {
        state.alarm = Some(Alarm::set(deadline, state.cancel.clone()));
    }
}

/// Collects all garbage.
#[cold]
pub(crate) fn reclaim(vm: &mut Vm) {
    State::of(vm).heap_was_full = false;
    crate::value::release_dropped(vm);
    collect(vm, Collection::Full);
}

/// The stack is wiped first, since a word that an earlier call left there could keep a whole heap of garbage alive.
#[inline(never)]
pub(crate) fn collect(vm: &mut Vm, collection: Collection) {
    #[inline(never)]
    fn wipe_stack() {
        std::hint::black_box(&mut [0_u8; COLLECTOR_STACK]);
    }
    wipe_stack();
    vm.enter(|vm| vm.collect(collection));
}

#[inline]
pub(crate) fn end_call(vm: &mut Vm) {
    State::of(vm).alarm = None;
}

/// Ends a call at a deadline, unless it is dropped first. The number tells equal deadlines apart.
#[derive(Debug)]
pub(crate) struct Alarm((Instant, u64));

#[derive(Default)]
struct Alarms {
    pending: BTreeMap<(Instant, u64), CancelHandle>,
    count: u64,
    /// When the thread will next look. A later alarm need not wake it.
    next_look: Option<Instant>,
}

/// One thread keeps time for all engines.
#[derive(Default)]
struct Clock {
    alarms: Mutex<Alarms>,
    changed: Condvar,
}

static CLOCK: LazyLock<Clock> = LazyLock::new(|| {
    let thread = std::thread::Builder::new().name("fanjet clock".into());
    thread.spawn(|| CLOCK.keep_time()).expect("time limits need a thread");
    Clock::default()
});

impl Clock {
    fn alarms(&self) -> MutexGuard<'_, Alarms> {
        self.alarms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep_time(&self) {
        let mut alarms = self.alarms();
        loop {
            let now = Instant::now();
            // The lock is held, so an alarm that has been dropped cannot end a later call.
            while let Some(due) = alarms.pending.first_entry().filter(|alarm| alarm.key().0 <= now) {
                due.remove().terminate(Termination::TimeLimit);
            }
            let next_alarm = alarms.pending.keys().next().map(|&(deadline, _)| deadline);
            alarms.next_look = next_alarm.or(alarms.next_look.filter(|&look| look > now));
            alarms = match alarms.next_look {
                Some(look) => self.changed.wait_timeout(alarms, look - now).unwrap_or_else(PoisonError::into_inner).0,
                None => self.changed.wait(alarms).unwrap_or_else(PoisonError::into_inner),
            };
        }
    }
}

impl Alarm {
    fn set(deadline: Instant, call: CancelHandle) -> Self {
        let mut alarms = CLOCK.alarms();
        alarms.count += 1;
        let key = (deadline, alarms.count);
        alarms.pending.insert(key, call);
        if alarms.next_look.is_none_or(|look| deadline < look) {
            alarms.next_look = Some(deadline);
            CLOCK.changed.notify_one();
        }
        Self(key)
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        CLOCK.alarms().pending.remove(&self.0);
    }
}
