//! Marking on several threads.
//!
//! The heap's own thread starts a *phase*, and goes on tracing at once. Each thread that traces keeps one packet of its
//! pending cells on offer, and a thread that runs out takes that. The phase is over when nothing is on offer and no
//! thread holds any work. So a helper that comes late, or never, is not waited for. One that loses its core in the
//! middle of a packet is, since it may still read any cell: the owner then sleeps, which gives the helper its core.
//!
//! Cells do not change during a phase, and a thread reads them only between taking a packet and reporting its end.
//! Both happen under the phase's lock, which orders those reads after the script's earlier writes and before its later
//! ones. The marks only decide who traces a cell, so they need no order of their own.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{CellPtr, Marker, helpers};

/// A thread with no work looks for more this long before it sleeps, which takes about as long to undo.
const SPIN: Duration = Duration::from_micros(60);
/// A thread sees whether it should offer work after so many cells.
const CELLS_BETWEEN_OFFERS: usize = 64;
/// A collection asks for help once it has traced this many cells alone. A shorter one ends before help arrives.
const CELLS_ALONE: usize = 24_000;
/// In stress mode, a full one does so almost at once.
const STRESS_CELLS_ALONE: usize = 16;
/// Help has failed if the owner slept for more than one part in this many of the phase.
const SLEEP_FRACTION: u32 = 4;
/// After each failure in a row, twice as many collections are made alone, up to this number.
const MAX_PAUSE: u32 = 64;

/// One thread's part in a phase.
pub trait Worker {
    /// The marker that it marks with.
    fn marker(&mut self) -> &mut Marker;

    /// Marks what `cell` refers to, or notes the cell for later. It must change no cell.
    fn trace(&mut self, cell: CellPtr);
}

/// Decides for one heap when to ask for help.
#[derive(Default)]
pub(crate) struct Teamwork {
    /// How many more large collections are made alone, since cores have been short.
    pause_left: u32,
    last_pause: u32,
}

impl Teamwork {
    /// How many cells a collection should trace before it asks [`Self::helper_count`].
    pub(crate) fn cells_alone(is_stressed: bool) -> usize {
        if is_stressed { STRESS_CELLS_ALONE } else { CELLS_ALONE }
    }

    pub(crate) fn helper_count(&mut self, is_stressed: bool) -> usize {
        if is_stressed {
            return helpers::limit().max(1);
        }
        if self.pause_left > 0 {
            self.pause_left -= 1;
            return 0;
        }
        helpers::limit()
    }

    pub(crate) fn judge(&mut self, report: HelpReport) {
        if report.slept * SLEEP_FRACTION > report.elapsed {
            self.last_pause = (self.last_pause * 2).clamp(1, MAX_PAUSE);
            self.pause_left = self.last_pause;
        } else {
            self.last_pause /= 2;
        }
    }
}

/// How a phase went, for [`Heap::judge_help`](crate::Heap::judge_help).
#[derive(Clone, Copy, Debug)]
pub struct HelpReport {
    elapsed: Duration,
    slept: Duration,
}

/// Traces all that `owner` has pending and all that this leads to, and lets free threads join in with `helpers`.
/// Gives those back with nothing pending, and with their marked bytes added to the owner's.
pub fn mark_together<H: Worker + Send + 'static>(owner: &mut impl Worker, mut helpers: Vec<H>) -> (Vec<H>, HelpReport) {
    let start = Instant::now();
    let count = helpers.len();
    for helper in &mut helpers {
        helper.marker().is_shared = true;
    }
    owner.marker().is_shared = true;
    let phase = Arc::new(Phase::new(helpers));
    for _ in 0..count {
        let phase = Arc::clone(&phase);
        helpers::offer(Box::new(move || phase.help()));
    }
    let slept = phase.lead(owner);

    let mut state = phase.lock();
    if let Some(payload) = state.panic.take() {
        drop(state);
        resume_unwind(payload);
    }
    let mut helpers = std::mem::take(&mut state.resting);
    let marker = owner.marker();
    marker.is_shared = false;
    for helper in &mut helpers {
        marker.marked_bytes += helper.marker().marked_bytes;
        marker.rescanned_bytes += helper.marker().rescanned_bytes;
    }
    (helpers, HelpReport { elapsed: start.elapsed(), slept })
}

struct Phase<H> {
    state: Mutex<State<H>>,
    changed: Condvar,
    /// Hints of the state, for threads that should not take the lock just to look.
    has_offer: AtomicBool,
    is_over: AtomicBool,
}

struct State<H> {
    offered: Vec<Vec<CellPtr>>,
    /// The helpers' workers that no thread is using.
    resting: Vec<H>,
    /// How many threads hold work.
    busy: usize,
    sleeping: usize,
    panic: Option<Box<dyn Any + Send>>,
}

impl<H> State<H> {
    fn is_over(&self) -> bool {
        self.busy == 0 && self.offered.is_empty()
    }
}

impl<H: Worker> Phase<H> {
    /// The owner is busy from the start.
    fn new(resting: Vec<H>) -> Self {
        Self {
            state: Mutex::new(State { offered: Vec::new(), resting, busy: 1, sleeping: 0, panic: None }),
            changed: Condvar::new(),
            has_offer: AtomicBool::new(false),
            is_over: AtomicBool::new(false),
        }
    }

    fn lock(&self) -> MutexGuard<'_, State<H>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The owner's part. Gives the time for which it slept.
    fn lead(&self, owner: &mut impl Worker) -> Duration {
        let mut slept = Duration::ZERO;
        loop {
            self.drain(owner);
            self.end_packet(self.lock());
            let Some(packet) = self.take_packet(&mut slept) else { return slept };
            owner.marker().pending.extend(packet);
        }
    }

    /// A helper thread's part.
    fn help(&self) {
        let mut slept = Duration::ZERO;
        while let Some(packet) = self.take_packet(&mut slept) {
            let mut worker = self.lock().resting.pop().expect("each thread that was asked has a worker");
            worker.marker().pending.extend(packet);
            self.drain(&mut worker);
            let mut state = self.lock();
            state.resting.push(worker);
            self.end_packet(state);
        }
    }

    /// Traces until `worker` has nothing pending. A panic waits for the phase's end, as others still read the heap.
    fn drain(&self, worker: &mut impl Worker) {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            loop {
                if !self.has_offer.load(Ordering::Relaxed) && worker.marker().has_work_to_share() {
                    self.offer_half(&mut worker.marker().pending);
                }
                for _ in 0..CELLS_BETWEEN_OFFERS {
                    let Some(cell) = worker.marker().pop() else { return };
                    worker.trace(cell);
                }
            }
        }));
        if let Err(payload) = outcome {
            self.lock().panic = Some(payload);
        }
    }

    /// The older cells are nearer to the roots, so they lead to the most work.
    #[cold]
    fn offer_half(&self, pending: &mut Vec<CellPtr>) {
        let newer = pending.split_off(pending.len() / 2);
        let older = std::mem::replace(pending, newer);
        let mut state = self.lock();
        state.offered.push(older);
        self.has_offer.store(true, Ordering::Relaxed);
        let has_sleeper = state.sleeping > 0;
        drop(state);
        if has_sleeper {
            self.changed.notify_one();
        }
    }

    fn end_packet(&self, mut state: MutexGuard<'_, State<H>>) {
        state.busy -= 1;
        if state.is_over() {
            self.is_over.store(true, Ordering::Relaxed);
            let has_sleeper = state.sleeping > 0;
            drop(state);
            if has_sleeper {
                self.changed.notify_all();
            }
        }
    }

    /// Makes this thread busy with a packet, unless the phase is over.
    fn take_packet(&self, slept: &mut Duration) -> Option<Vec<CellPtr>> {
        let start = Instant::now();
        let has_news = || self.has_offer.load(Ordering::Relaxed) || self.is_over.load(Ordering::Relaxed);
        while !has_news() && start.elapsed() < SPIN {
            std::hint::spin_loop();
        }
        let mut state = self.lock();
        while state.offered.is_empty() && !state.is_over() {
            let bedtime = Instant::now();
            state.sleeping += 1;
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.sleeping -= 1;
            *slept += bedtime.elapsed();
        }
        let packet = state.offered.pop()?;
        self.has_offer.store(!state.offered.is_empty(), Ordering::Relaxed);
        state.busy += 1;
        Some(packet)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_is_paused_for_longer_while_the_owner_keeps_waiting() {
        let second = Duration::from_secs(1);
        let mut teamwork = Teamwork::default();
        let pauses = [second, second, second, Duration::ZERO].map(|slept| {
            teamwork.judge(HelpReport { elapsed: second, slept });
            std::mem::take(&mut teamwork.pause_left)
        });
        assert_eq!(pauses, [1, 2, 4, 0]);
        teamwork.judge(HelpReport { elapsed: second, slept: second });
        assert_eq!(teamwork.helper_count(false), 0);
    }
}
