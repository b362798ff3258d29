//! The functions that the optimizing tier knows, and their code.

use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Instant;

use fanjet_optimizer::{EntryPoint, Failures};
use fanjet_runtime::{FeedbackCell, Vm, Watchpoint, interpreter};
use rustc_hash::FxHashMap;

use super::code::Code;
use super::failure_count::FailureCount;
use super::fresh_start::Disturbances;
use super::pending::Pending;
use super::reserve::Reserve;
use super::tier::Tier;
use super::{Backend, CompilationId, JitStats, policy};

/// A function that has been called. Its cell's `tier_data` is its key.
pub(super) struct FunctionState {
    pub cell: FeedbackCell,
    pub failures: Failures,
    pub failure_count: FailureCount,
    pub codes: Vec<Rc<Code>>,
    pub reserves: Vec<Reserve>,
    /// How many of its closures were given cells of their own.
    pub specialized_closures: u32,
    /// How often it had been called when its budget last ran out.
    pub invocations: u32,
    /// Whether its calls have been sampled since code was last thrown away.
    pub is_sampled: bool,
    /// Whether it has been hot enough for a full graph, so that new code need not be lean again.
    pub has_outgrown_lean: bool,
    /// About how many instructions the interpreter has run since its latest compilation began.
    pub interpreted: i64,
}

impl FunctionState {
    /// Its code, in use or in reserve.
    pub fn all_codes(&self) -> impl Iterator<Item = &Rc<Code>> {
        self.codes.iter().chain(self.reserves.iter().flat_map(Reserve::codes))
    }

    pub fn has_proven_code_away(&self) -> bool {
        self.reserves.iter().any(Reserve::is_waiting)
    }

    /// Notes a compilation that has come to nothing. Code that was granted a tier for it must ask again.
    pub fn fail(&mut self, failures: u32) {
        self.failure_count.add(failures);
        for code in &self.codes {
            code.promotion.set(None);
        }
    }
}

#[derive(Default)]
pub(super) struct State {
    pub functions: FxHashMap<u32, FunctionState>,
    last_key: u32,
    pub next_compilation: CompilationId,
    /// In the order of their ids.
    pub pending: Vec<Pending>,
    /// When a function last came to ask, while there were any.
    pub last_visit: Option<Instant>,
    /// No slice starts before this.
    pub rests_until: Option<Instant>,
    /// Code that has asked for a better tier.
    pub waiting: Vec<Weak<Code>>,
    /// No longer entered, but perhaps still running.
    pub retired: Vec<Rc<Code>>,
    /// All installed and retired code, by its first address and by that of its status.
    pub by_address: BTreeMap<usize, Rc<Code>>,
    pub by_status: FxHashMap<usize, Rc<Code>>,
    pub dependents: FxHashMap<Watchpoint, Vec<Weak<Code>>>,
    /// The number of a sealed engine's request. Zero in any other, and in the set-up.
    pub request: u64,
    /// The keys and entries of the functions whose proven code is away, and how many of them have been looked at.
    pub waiting_reserves: Vec<(u32, EntryPoint)>,
    pub reviewed_reserves: usize,
    pub disturbances: Disturbances,
    pub is_full_collection: bool,
    pub stats: JitStats,
    /// The [usual bytes](Code::usual_bytes) of all live code.
    pub usual_code_bytes: usize,
}

impl State {
    pub fn function(&mut self, vm: &mut Vm, cell: FeedbackCell) -> &mut FunctionState {
        if cell.tier_data() == 0 {
            self.last_key += 1;
            // SAFETY: the cell has no code yet, and all that it gets is listed under this key.
            unsafe { cell.set_tier_data(vm, self.last_key) };
            // Functions are forgotten only at full collections.
            vm.tenure(cell);
        }
        let new = || FunctionState {
            cell,
            failures: Failures::default(),
            failure_count: FailureCount::default(),
            codes: Vec::new(),
            reserves: Vec::new(),
            specialized_closures: 0,
            invocations: 0,
            is_sampled: false,
            has_outgrown_lean: false,
            interpreted: 0,
        };
        self.functions.entry(cell.tier_data()).or_insert_with(new)
    }

    pub fn code(&self, cell: FeedbackCell, entry: EntryPoint) -> Option<&Rc<Code>> {
        self.functions.get(&cell.tier_data())?.codes.iter().find(|code| code.entry == entry)
    }

    /// Whether `entry` is being compiled. Code for a call also waits for that of a loop.
    pub fn is_compiling(&self, cell: FeedbackCell, entry: EntryPoint) -> bool {
        let mut compilations = self.pending.iter().map(|pending| &pending.compilation);
        compilations.any(|other| other.cell == cell && (other.entry == entry || entry == EntryPoint::Call))
    }

    pub fn has_room(&self, tier: Tier, backend: Backend) -> bool {
        self.pending.iter().filter(|pending| pending.compilation.tier == tier).count()
            < policy::max_pending(tier, backend)
    }

    /// The code that has asked for a better tier of late, and has not been granted one.
    pub fn still_waiting(&mut self, now: Instant) -> Vec<Rc<Code>> {
        let mut waiting = Vec::new();
        for code in self.waiting.drain(..).filter_map(|code| code.upgrade()) {
            let is_recent = code.asked_at.get().is_some_and(|time| now - time < policy::STILL_WAITING);
            if is_recent && code.promotion.get().is_none() {
                waiting.push(code);
            } else {
                code.asked_at.set(None);
            }
        }
        self.waiting.extend(waiting.iter().map(Rc::downgrade));
        waiting
    }

    /// Retires code that turned out wrong. Returns false if it was retired before.
    pub fn throw_away(&mut self, code: &Code) -> bool {
        if !self.retire(code) {
            return false;
        }
        self.stats.deoptimizations += 1;
        if let Some(function) = self.functions.get_mut(&code.cell.tier_data()) {
            function.failure_count.add(1);
            function.is_sampled = false;
        }
        self.note_failure(code.cell);
        // What was to replace it makes the same guesses.
        self.pending.retain(|other| (other.compilation.cell, other.compilation.entry) != (code.cell, code.entry));
        true
    }

    /// Must follow a rise of the failure count of `cell`.
    pub fn note_failure(&mut self, cell: FeedbackCell) {
        let Some(function) = self.functions.get(&cell.tier_data()).filter(|_| self.request > 0) else { return };
        if function.failure_count.get() >= policy::CAUTIOUS_AFTER {
            self.disturbances.note_failing(cell.tier_data(), self.request);
        }
    }

    /// Stops `code` from being entered. Returns false if that was done before.
    pub fn retire(&mut self, code: &Code) -> bool {
        let Some(function) = self.functions.get_mut(&code.cell.tier_data()) else { return false };
        let Some(index) = function.codes.iter().position(|installed| installed.id == code.id) else { return false };
        code.is_running.set(true);
        self.retired.push(function.codes.remove(index));
        match code.entry {
            // SAFETY: the interpreter runs any function with bytecode.
            EntryPoint::Call => unsafe { code.cell.set_entry(interpreter::entry) },
            EntryPoint::Middle(_) => code.cell.forget_resumptions(),
        }
        true
    }

    /// Drops the compilations that no function has come to ask for in a long while, so that what they hold can die.
    pub fn drop_abandoned_compilations(&mut self) {
        if self.last_visit.is_some_and(|time| time.elapsed() > policy::ABANDONED_AFTER) {
            self.pending.clear();
        }
    }

    /// Frees the code of dead functions, and retired code that no frame is running.
    pub fn sweep(&mut self, is_live: impl Fn(FeedbackCell) -> bool) {
        let mut dead: Vec<Rc<Code>> = self.retired.extract_if(.., |code| !code.is_running.get()).collect();
        if self.is_full_collection {
            for (_, function) in self.functions.extract_if(|_, function| !is_live(function.cell)) {
                dead.extend(function.all_codes().cloned());
            }
        }
        for code in dead {
            self.by_status.remove(&code.status.address());
            self.by_address.remove(&code.native.entry());
            self.stats.live_code_bytes -= code.bytes();
            self.usual_code_bytes -= code.usual_bytes();
        }
        if self.is_full_collection {
            self.dependents.retain(|_, codes| {
                codes.retain(|code| code.strong_count() > 0);
                !codes.is_empty()
            });
        }
    }
}
