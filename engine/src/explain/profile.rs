//! Samples of the stack, weighted by processor time or by allocated bytes.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, ThreadId};
use std::time::Duration;

use fanjet_explain::{Frame, Path, Record, Tier};
use fanjet_runtime::Vm;
use rustc_hash::FxHashMap;

use super::catalog::{Catalog, FunctionId};

/// The mean distance between samples of allocation.
const ALLOCATION_STEP: u64 = 256 << 10;
/// Its multiples, modulo that distance, are spread evenly and do not repeat: it is that over the golden ratio, and odd.
const STEP_VARIATION: u64 = 162_013;
/// A path goes this many activations out: enough to blame the caller of a helper's helper.
const ACTIVATIONS: usize = 3;

/// One frame of a sample.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    pub function: FunctionId,
    pc: u32,
    pub tier: Tier,
}

/// The processor time of the thread that runs the engine. Waiting for timers, or for a core, does not count.
struct Clock {
    thread: ThreadId,
    time: Duration,
}

impl Clock {
    fn now() -> Self {
        Self { thread: thread::current().id(), time: fanjet_platform::system::thread_processor_time() }
    }

    /// The milliseconds since the last lap, or none if the engine has moved to another thread.
    fn lap(&mut self) -> f64 {
        let before = std::mem::replace(self, Self::now());
        if before.thread == self.thread { self.time.saturating_sub(before.time).as_secs_f64() * 1e3 } else { 0.0 }
    }
}

pub struct Profile {
    /// Set when the next sample is to be charged with time. A request for service alone may come from allocation.
    is_due: Arc<AtomicBool>,
    clock: Clock,
    /// The time from the last sample until the clock was paused.
    carried_ms: f64,
    samples: u32,
    charged_bytes: u64,
    allocation_samples: u64,
    /// The milliseconds and bytes of each path.
    costs: FxHashMap<Vec<Step>, (f64, u64)>,
}

impl Profile {
    pub fn new(vm: &mut Vm, is_due: Arc<AtomicBool>) -> Self {
        let clock = Clock::now();
        let charged_bytes = vm.heap_stats().bytes_allocated;
        let costs = FxHashMap::default();
        let profile = Self { is_due, clock, carried_ms: 0.0, samples: 0, charged_bytes, allocation_samples: 0, costs };
        vm.request_service_at(Some(profile.next_allocation_sample()));
        profile
    }

    fn next_allocation_sample(&self) -> u64 {
        // The distances vary, so as not to fall in step with a loop.
        self.charged_bytes + ALLOCATION_STEP / 2 + self.allocation_samples * STEP_VARIATION % ALLOCATION_STEP
    }

    /// What follows is not the program's time.
    pub fn pause(&mut self) {
        self.carried_ms += self.clock.lap();
    }

    /// Gives the milliseconds since the pause, or since the last sample, which are charged to nobody.
    pub fn resume(&mut self) -> f64 {
        self.is_due.store(false, Relaxed);
        self.clock.lap()
    }

    /// Charges the running code with what is due. Gives its innermost frame and its milliseconds.
    pub fn sample(&mut self, vm: &mut Vm, catalog: &mut Catalog) -> Option<(Step, f64)> {
        let mut time = 0.0;
        let mut bytes = 0;
        if self.is_due.swap(false, Relaxed) {
            time = std::mem::take(&mut self.carried_ms) + self.clock.lap();
            self.samples += 1;
        }
        let allocated = vm.heap_stats().bytes_allocated;
        if allocated >= self.next_allocation_sample() {
            bytes = allocated - std::mem::replace(&mut self.charged_bytes, allocated);
            self.allocation_samples += 1;
            vm.request_service_at(Some(self.next_allocation_sample()));
        }
        if time == 0.0 && bytes == 0 {
            return None;
        }
        let path = path(vm, catalog);
        let innermost = *path.first()?;
        let cost = self.costs.entry(path).or_default();
        *cost = (cost.0 + time, cost.1 + bytes);
        Some((innermost, time))
    }

    /// Moves the samples into the record's paths and totals, and into the catalog's functions.
    pub fn report(&mut self, catalog: &mut Catalog, record: &mut Record) {
        let mut costs: Vec<_> = self.costs.drain().collect();
        costs.sort_by(|(a, a_cost), (b, b_cost)| b_cost.0.total_cmp(&a_cost.0).then_with(|| a.cmp(b)));
        record.samples = self.samples;
        for (steps, (time_ms, allocated_bytes)) in costs {
            let frame = |&Step { function, pc, tier }: &Step| Frame {
                function: catalog.name(function),
                function_id: function,
                place: catalog.place(function, pc),
                tier,
            };
            let path = Path { frames: steps.iter().map(frame).collect(), time_ms, allocated_bytes };
            let owner = steps[path.owner()];
            let mut inlined: Vec<FunctionId> = steps[..path.owner()].iter().map(|step| step.function).collect();
            inlined.sort_unstable();
            inlined.dedup();
            for id in inlined.into_iter().filter(|&id| id != owner.function) {
                catalog.functions[id as usize].inlined_ms += time_ms;
            }
            let function = &mut catalog.functions[owner.function as usize];
            function.time_ms += time_ms;
            function.interpreted_ms += if owner.tier == Tier::Interpreted { time_ms } else { 0.0 };
            function.allocated_bytes += allocated_bytes;
            record.time_ms += time_ms;
            record.allocated_bytes += allocated_bytes;
            record.paths.push(path);
        }
    }
}

/// The program's own frames, innermost first. Those of built-ins are left out, so that their callers are charged.
fn path(vm: &Vm, catalog: &mut Catalog) -> Vec<Step> {
    let mut path = Vec::new();
    let mut activations = 0;
    for (is_native, frames) in vm.activations() {
        let start = path.len();
        let own = frames.filter(|(cell, _)| cell.is_user_code());
        path.extend(own.map(|(cell, pc)| Step { function: catalog.id(cell), pc, tier: Tier::Inlined }));
        if let Some(owner) = path[start..].last_mut() {
            owner.tier = if is_native { Tier::Optimized } else { Tier::Interpreted };
            activations += 1;
        }
        if activations == ACTIVATIONS {
            break;
        }
    }
    path
}
