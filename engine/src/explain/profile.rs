//! Samples of the stack, weighted by processor time or by allocated bytes.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, ThreadId};
use std::time::Duration;

use fanjet_explain::{Record, Site, SiteKind, Stack, Tier, Work};
use fanjet_runtime::Vm;
use fanjet_runtime::profile::{AllocationSample, SiteTally};
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Catalog, FunctionId};
use super::frames::{Frames, Step};

/// The mean distance between samples of allocation.
const ALLOCATION_STEP: u64 = 256 << 10;
/// Its multiples, modulo that distance, are spread evenly and do not repeat: it is that over the golden ratio, and odd.
const STEP_VARIATION: u64 = 162_013;
/// A stack keeps this many activations from its inner end.
const DEPTH: usize = 400;
/// Once there are this many stacks, each sample keeps only a few, which bounds the memory of a long run.
const MAX_STACKS: usize = 300_000;
const SHORT_DEPTH: usize = 6;
/// The order of the samples is kept for a run of about half an hour.
const MAX_SEQUENCE: usize = 2_000_000;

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

/// The stacks that have been seen.
#[derive(Default)]
struct Tree {
    steps: Vec<Step>,
    step_ids: FxHashMap<Step, u32>,
    /// Their sites are indices of `steps`.
    stacks: Vec<Stack>,
    stack_ids: FxHashMap<(Option<u32>, u32), u32>,
    /// Absent once it has grown too long.
    sequence: Option<Vec<(u32, f64)>>,
}

impl Tree {
    fn push(&mut self, parent: Option<u32>, step: Step) -> u32 {
        let site = *self.step_ids.entry(step).or_insert_with_key(|step| {
            self.steps.push(step.clone());
            self.steps.len() as u32 - 1
        });
        *self.stack_ids.entry((parent, site)).or_insert_with(|| {
            self.stacks.push(Stack { parent, site, ..Stack::default() });
            self.stacks.len() as u32 - 1
        })
    }

    fn charge(&mut self, stack: u32, time_ms: f64) {
        self.stacks[stack as usize].time_ms += time_ms;
        self.sequence.take_if(|sequence| sequence.len() == MAX_SEQUENCE);
        if let Some(sequence) = self.sequence.as_mut().filter(|_| time_ms > 0.0) {
            sequence.push((stack, time_ms));
        }
    }
}

pub struct Profile {
    /// Set when the next sample is to be charged with time. A request for service alone may come from allocation.
    is_due: Arc<AtomicBool>,
    clock: Clock,
    /// The program's time since the last sample of time, as far as the clock has been read.
    carried_ms: f64,
    samples: u32,
    charged_bytes: u64,
    charged_collections: Duration,
    allocation_samples: u64,
    frames: Frames,
    tree: Tree,
    tallies: Vec<SiteTally>,
}

impl Profile {
    pub fn new(vm: &mut Vm, is_due: Arc<AtomicBool>) -> Self {
        vm.start_profile();
        let profile = Self {
            is_due,
            carried_ms: 0.0,
            samples: 0,
            charged_bytes: vm.heap_stats().bytes_allocated,
            charged_collections: vm.heap_stats().collection_time,
            allocation_samples: 0,
            frames: Frames::new(vm),
            tree: Tree { sequence: Some(Vec::new()), ..Tree::default() },
            tallies: Vec::new(),
            clock: Clock::now(),
        };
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

    /// Like [`Self::resume`], and charges them to the compiler's `work`.
    pub fn charge_compiler(&mut self, work: &str) -> f64 {
        let time_ms = self.resume();
        let compiler = self.tree.push(None, Step::Work(SiteKind::Compiler, "(compiler)".into()));
        let stack = self.tree.push(Some(compiler), Step::Work(SiteKind::Compiler, work.into()));
        self.tree.charge(stack, time_ms);
        time_ms
    }

    /// Charges the running code with what is due. If that is interpreted, gives its function and its milliseconds.
    pub fn sample(&mut self, vm: &mut Vm, catalog: &mut Catalog) -> Option<(FunctionId, f64)> {
        let stats = vm.heap_stats();
        let is_due = self.is_due.swap(false, Relaxed);
        let has_allocated = stats.bytes_allocated >= self.next_allocation_sample();
        let collections =
            stats.collection_time - std::mem::replace(&mut self.charged_collections, stats.collection_time);
        if !is_due && !has_allocated && collections.is_zero() {
            return None;
        }
        self.pause();
        // The collector keeps its own time, so it needs no luck with the samples.
        let collector_ms = (collections.as_secs_f64() * 1e3).min(self.carried_ms);
        self.carried_ms -= collector_ms;
        let time_ms = if is_due { std::mem::take(&mut self.carried_ms) } else { 0.0 };
        self.samples += u32::from(is_due);
        if !collections.is_zero() {
            self.charge_survivors(vm);
        }

        let depth = if self.tree.stacks.len() < MAX_STACKS { DEPTH } else { SHORT_DEPTH };
        let (steps, is_cut) = self.frames.read(vm, catalog, depth);
        let interpreted = match steps.first() {
            Some(&Step::Script { function, tier: Tier::Interpreted, .. }) => Some((function, time_ms)),
            _ => None,
        };
        let omitted = is_cut.then(|| Step::Work(SiteKind::Omitted, "(outer calls)".into()));
        let outside = steps.is_empty().then(|| Step::Work(SiteKind::BuiltIn, "(host)".into()));
        let mut stack = None;
        for step in omitted.into_iter().chain(outside).chain(steps.into_iter().rev()) {
            stack = Some(self.tree.push(stack, step));
        }
        let stack = stack?;
        self.tree.charge(stack, time_ms);
        if collector_ms > 0.0 {
            let collector = self.tree.push(Some(stack), Step::Work(SiteKind::Collector, "garbage collection".into()));
            self.tree.charge(collector, collector_ms);
        }
        if has_allocated {
            self.charge_bytes(vm, stack, stats.bytes_allocated);
        }
        // Taking the sample is not the program's time.
        self.clock.lap();
        interpreted
    }

    fn charge_bytes(&mut self, vm: &mut Vm, stack: u32, allocated: u64) {
        let bytes = allocated - std::mem::replace(&mut self.charged_bytes, allocated);
        self.tree.stacks[stack as usize].allocated_bytes += bytes;
        self.allocation_samples += 1;
        vm.follow_sampled_cell(AllocationSample { stack, bytes });
        vm.request_service_at(Some(self.next_allocation_sample()));
    }

    /// Must follow a collection, which has settled the fate of each cell that was being followed.
    fn charge_survivors(&mut self, vm: &mut Vm) {
        for AllocationSample { stack, bytes } in vm.take_survivors() {
            self.tree.stacks[stack as usize].surviving_bytes += bytes;
        }
    }

    /// Lets go of the engine.
    pub fn stop(&mut self, vm: &mut Vm) {
        vm.request_service_at(None);
        self.tallies = vm.stop_profile();
    }

    /// Moves the samples into the record.
    pub fn report(&mut self, catalog: &Catalog, record: &mut Record) {
        let Tree { steps, stacks, sequence, .. } = std::mem::take(&mut self.tree);
        let mut sampled = FxHashSet::default();
        let site = |step| match step {
            Step::Work(kind, name) => Site::of_work(kind, &*name),
            Step::Script { function, pc, tier } => {
                sampled.insert((function, pc));
                let place = Some(catalog.place(function, pc));
                Site {
                    kind: SiteKind::Script,
                    name: catalog.name(function),
                    function_id: Some(function),
                    place,
                    tier: Some(tier),
                }
            }
        };
        record.sites = steps.into_iter().map(site).collect();
        record.stacks = stacks;
        record.sequence = sequence.unwrap_or_default();
        record.samples = self.samples;
        for SiteTally { code, pc, tally } in self.tallies.drain(..) {
            if let Some(function) = catalog.known_id(&code).filter(|&function| sampled.contains(&(function, pc))) {
                record.work.push(Work {
                    place: catalog.place(function, pc),
                    runs: tally.runs,
                    total_size: tally.total_size,
                    first_size: tally.first_size.into(),
                    largest_size: tally.largest_size.into(),
                    unjoined_strings: tally.unjoined_strings,
                    is_partial: false,
                });
            }
        }
        for (&(function, pc), counts) in &self.frames.loops {
            let runs = u64::from(counts.calls);
            let steps = u64::from(counts.steps_per_call);
            let place = catalog.place(function, pc);
            let work = Work {
                place,
                runs,
                total_size: runs * steps,
                first_size: steps,
                largest_size: steps,
                ..Work::default()
            };
            record.work.push(Work { is_partial: true, ..work });
        }
        record.work.sort_by(|a, b| a.place.cmp(&b.place));
    }
}
