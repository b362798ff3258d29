//! The one thread that keeps the time limits of all engines, and wakes them for their timers.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::Instant;

use fanjet_platform::fork;
use fanjet_runtime::Termination;

use crate::cancel::Interrupter;

/// What an alarm does to its call.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ring {
    End,
    Wake,
    AskForAttention,
}

struct Alarms {
    pending: BTreeMap<(Instant, u64), (Interrupter, Ring)>,
    count: u64,
    /// When the thread will next look. A later alarm need not wake it.
    next_look: Option<Instant>,
    has_thread: bool,
}

static ALARMS: Mutex<Alarms> =
    Mutex::new(Alarms { pending: BTreeMap::new(), count: 0, next_look: None, has_thread: false });
static CHANGED: Condvar = Condvar::new();

fn alarms() -> MutexGuard<'static, Alarms> {
    ALARMS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fork::Shared for Alarms {
    fn hold_still() -> MutexGuard<'static, Self> {
        alarms()
    }

    fn forget_threads(&mut self) {
        self.has_thread = false;
        self.next_look = None;
    }
}

fn keep_time() {
    let mut alarms = alarms();
    loop {
        let now = Instant::now();
        let mut to_wake = Vec::new();
        // The lock is held, so an alarm that has been dropped cannot end a later call.
        while let Some(due) = alarms.pending.first_entry().filter(|alarm| alarm.key().0 <= now) {
            let (call, ring) = due.remove();
            match ring {
                Ring::End => call.terminate_unwoken(Termination::TimeLimit),
                Ring::Wake => {}
                Ring::AskForAttention => call.ask_for_attention(),
            }
            to_wake.extend((ring != Ring::AskForAttention).then_some(call));
        }
        // An executor may poll or drop a task as it is woken, and the task's alarms need the lock.
        if !to_wake.is_empty() {
            drop(alarms);
            to_wake.into_iter().for_each(|call| call.wake());
            alarms = self::alarms();
            continue;
        }
        let next_alarm = alarms.pending.keys().next().map(|&(deadline, _)| deadline);
        alarms.next_look = next_alarm.or(alarms.next_look.filter(|&look| look > now));
        alarms = match alarms.next_look {
            Some(look) => CHANGED.wait_timeout(alarms, look - now).unwrap_or_else(PoisonError::into_inner).0,
            None => CHANGED.wait(alarms).unwrap_or_else(PoisonError::into_inner),
        };
    }
}

/// Ends or wakes a call at a deadline, unless it is dropped first.
#[derive(Debug)]
pub(crate) struct Alarm {
    pub deadline: Instant,
    /// Tells equal deadlines apart.
    number: u64,
}

impl Alarm {
    /// Ends `call` for passing its time limit.
    pub fn set(deadline: Instant, call: Interrupter) -> std::io::Result<Self> {
        Self::new(deadline, call, Ring::End)
    }

    /// Only wakes `call`.
    pub fn waking(deadline: Instant, call: Interrupter) -> std::io::Result<Self> {
        Self::new(deadline, call, Ring::Wake)
    }

    /// Has `call` look at its processor time and its slice.
    pub fn for_attention(deadline: Instant, call: Interrupter) -> std::io::Result<Self> {
        Self::new(deadline, call, Ring::AskForAttention)
    }

    /// Fails if the thread is not running yet, and cannot be started.
    fn new(deadline: Instant, call: Interrupter, ring: Ring) -> std::io::Result<Self> {
        static PROTECTED: Once = Once::new();
        PROTECTED.call_once(fork::protect::<Alarms>);
        let mut alarms = alarms();
        if !alarms.has_thread {
            std::thread::Builder::new().name("fanjet clock".into()).spawn(keep_time)?;
            alarms.has_thread = true;
        }
        alarms.count += 1;
        let number = alarms.count;
        alarms.pending.insert((deadline, number), (call, ring));
        if alarms.next_look.is_none_or(|look| deadline < look) {
            alarms.next_look = Some(deadline);
            CHANGED.notify_one();
        }
        Ok(Self { deadline, number })
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        alarms().pending.remove(&(self.deadline, self.number));
    }
}
