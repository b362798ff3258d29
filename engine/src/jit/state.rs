//! The functions that the optimizing tier knows, and their code.

use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use fanjet_optimizer::{EntryPoint, Failures};
use fanjet_runtime::{FeedbackCell, Vm, Watchpoint, interpreter};
use rustc_hash::FxHashMap;

use super::code::Code;
use super::pool::Ticket;
use super::{CompilationId, JitStats};

/// A function that has been called. Its cell's `tier_data` is its key.
pub(super) struct FunctionState {
    pub cell: FeedbackCell,
    pub failures: Failures,
    pub failure_count: u32,
    pub codes: Vec<Rc<Code>>,
    /// How many of its closures were given cells of their own.
    pub specialized_closures: u32,
    /// How often it had been called when its budget last ran out.
    pub invocations: u32,
    /// Whether its calls have been sampled since code was last thrown away.
    pub is_sampled: bool,
}

#[derive(Default)]
pub(super) struct State {
    pub functions: FxHashMap<u32, FunctionState>,
    last_key: u32,
    pub next_compilation: CompilationId,
    /// With a back end.
    pub pending: Vec<(Rc<Code>, Ticket)>,
    /// No longer entered, but perhaps still running.
    pub retired: Vec<Rc<Code>>,
    /// All installed and retired code, by its first address and by that of its status.
    pub by_address: BTreeMap<usize, Rc<Code>>,
    pub by_status: FxHashMap<usize, Rc<Code>>,
    pub dependents: FxHashMap<Watchpoint, Vec<Weak<Code>>>,
    pub is_full_collection: bool,
    pub stats: JitStats,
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
            failure_count: 0,
            codes: Vec::new(),
            specialized_closures: 0,
            invocations: 0,
            is_sampled: false,
        };
        self.functions.entry(cell.tier_data()).or_insert_with(new)
    }

    pub fn code(&self, cell: FeedbackCell, entry: EntryPoint) -> Option<&Rc<Code>> {
        self.functions.get(&cell.tier_data())?.codes.iter().find(|code| code.entry == entry)
    }

    /// Retires code that turned out wrong. Returns false if it was retired before.
    pub fn throw_away(&mut self, code: &Code) -> bool {
        if !self.retire(code) {
            return false;
        }
        self.stats.deoptimizations += 1;
        if let Some(function) = self.functions.get_mut(&code.cell.tier_data()) {
            function.failure_count += 1;
            function.is_sampled = false;
        }
        // What was to replace it makes the same guesses.
        self.pending.retain(|(other, _)| (other.cell, other.entry) != (code.cell, code.entry));
        true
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

    /// Frees the code of dead functions, and retired code that no frame is running.
    pub fn sweep(&mut self, is_live: impl Fn(FeedbackCell) -> bool) {
        let mut dead: Vec<Rc<Code>> = self.retired.extract_if(.., |code| !code.is_running.get()).collect();
        if self.is_full_collection {
            dead.extend(
                self.functions
                    .extract_if(|_, function| !is_live(function.cell))
                    .flat_map(|(_, function)| function.codes),
            );
        }
        for code in dead {
            self.by_status.remove(&code.status.address());
            if let Some(native) = code.native.get() {
                self.by_address.remove(&native.entry());
            }
        }
        if self.is_full_collection {
            self.dependents.retain(|_, codes| {
                codes.retain(|code| code.strong_count() > 0);
                !codes.is_empty()
            });
        }
    }
}
