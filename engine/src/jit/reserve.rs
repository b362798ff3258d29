//! In a sealed engine, keeps the code that an odd request has cost, and brings it back for the usual ones.
//!
//! Code that has served many requests is *proven*. When it is thrown away, it goes into its function's reserve. After a
//! later rewind it takes its place again, if its assumptions hold once more, and the function forgets the feedback and
//! the failures of the meantime. What was compiled meanwhile is kept as its *substitute*, for the next odd request.
//!
//! Whether guesses will hold again can only be tried. So code that fails again soon waits twice as long each time.

use std::rc::Rc;

use fanjet_optimizer::{EntryPoint, Failures};
use fanjet_runtime::{FeedbackCell, Premise, Sweeper, Trace, Tracer, Vm, Watchpoint};
use fanjet_typefeedback::FeedbackVector;
use rustc_hash::FxHashSet;

use super::code::Code;
use super::failure_count::FailureCount;
use super::state::State;
use super::{Jit, policy};

/// How a piece of code has fared from request to request.
#[derive(Default)]
pub(super) struct Service {
    /// The request in which it was installed, or the code that it has replaced.
    pub since: u64,
    /// The assumptions that have been broken since it was last put to use. One that can never hold again is absent.
    broken: Vec<Option<Premise>>,
    lessons: Option<Box<Lessons>>,
    /// The requests of its last two marked exits, the earlier first.
    marked_exits: [u64; 2],
}

/// What was known of a function, and of those inlined into its code, before that code first failed.
struct Lessons {
    feedback: Vec<(FeedbackCell, FeedbackVector)>,
    failures: Failures,
    failure_count: FailureCount,
}

/// The code that one entry of a function has besides that in use.
pub(super) struct Reserve {
    entry: EntryPoint,
    proven: Option<Rc<Code>>,
    /// With the request in which it was set aside, and may still be running.
    substitute: Option<(Rc<Code>, u64)>,
    /// For how many requests the proven code was last made to wait.
    wait: u64,
    /// The request after which it is to come back, or did.
    back_after: u64,
}

impl Service {
    pub fn trace(&self, tracer: &mut Tracer) {
        for premise in self.broken.iter().flatten() {
            premise.trace(tracer);
        }
    }

    pub fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
        for (_, vector) in self.lessons.iter_mut().flat_map(|lessons| &mut lessons.feedback) {
            vector.clear_dead(sweeper);
        }
    }

    fn can_ever_hold(&self) -> bool {
        self.broken.iter().all(Option::is_some)
    }

    fn holds(&self, vm: &Vm) -> bool {
        self.broken.iter().all(|premise| premise.is_some_and(|premise| premise.holds(vm)))
    }
}

impl Code {
    pub(super) fn is_proven_by(&self, request: u64) -> bool {
        request >= self.service.borrow().since + policy::REQUESTS_TO_PROVE
    }

    /// The cells whose feedback it was made from.
    pub(super) fn sources(&self) -> impl Iterator<Item = FeedbackCell> {
        self.tables.inlined.iter().flat_map(|inlined| [inlined.cell, inlined.cell.family()]).chain([self.cell])
    }
}

impl Reserve {
    pub fn is_waiting(&self) -> bool {
        self.proven.is_some()
    }

    pub fn codes(&self) -> impl Iterator<Item = &Rc<Code>> {
        self.proven.iter().chain(self.substitute.iter().map(|(code, _)| code))
    }
}

impl State {
    fn is_proven(&self, code: &Code) -> bool {
        code.is_proven_by(self.request)
    }

    fn reserve(&mut self, cell: FeedbackCell, entry: EntryPoint) -> &mut Reserve {
        let reserves = &mut self.functions.get_mut(&cell.tier_data()).expect("it has had code").reserves;
        let index = reserves.iter().position(|reserve| reserve.entry == entry).unwrap_or_else(|| {
            reserves.push(Reserve { entry, proven: None, substitute: None, wait: 0, back_after: 0 });
            reserves.len() - 1
        });
        &mut reserves[index]
    }

    /// Must precede all that the interpreter and the tier learn from a failure of `code`.
    pub fn note_upset(&mut self, vm: &Vm, code: &Code) {
        let Some(function) = self.functions.get(&code.cell.tier_data()).filter(|_| self.is_proven(code)) else {
            return;
        };
        let service = &mut *code.service.borrow_mut();
        if service.lessons.is_none() {
            let cells: FxHashSet<FeedbackCell> = code.sources().collect();
            let copy = |cell: FeedbackCell| Some((cell, cell.linked(vm)?.vector.clone()));
            service.lessons = Some(Box::new(Lessons {
                feedback: cells.into_iter().filter_map(copy).collect(),
                failures: function.failures.clone(),
                failure_count: function.failure_count,
            }));
            service.marked_exits = [self.request; 2];
        }
        if code.exits.get() % policy::EXITS_PER_MARK == 0 {
            service.marked_exits = [service.marked_exits[1], self.request];
        }
    }

    /// Must accompany the firing of a watchpoint that `code` depends on, in use or not.
    pub fn note_broken(&mut self, vm: &Vm, code: &Code, watchpoint: Watchpoint) {
        if self.request > 0 {
            code.service.borrow_mut().broken.push(vm.premise(watchpoint));
            self.note_upset(vm, code);
        }
    }

    /// Takes `code`, which has just been thrown away, into its function's reserve if it may be of use again.
    pub fn set_aside(&mut self, code: &Code) {
        if self.request == 0 {
            return;
        }
        let request = self.request;
        let is_proven = self.is_proven(code);
        let is_invalidated = code.status.invalidated.get();
        let stands_in = self.reserve(code.cell, code.entry).proven.is_some();
        if !if stands_in { is_invalidated } else { is_proven } {
            return;
        }
        let index = self.retired.iter().rposition(|retired| retired.id == code.id).expect("it has just been retired");
        let code = self.retired.swap_remove(index);
        if stands_in {
            return self.keep_as_substitute(code);
        }
        // Exits that have come slowly are a part of the usual requests, however small.
        let spell = if is_invalidated { 0 } else { request - code.service.borrow().marked_exits[0] };
        self.waiting_reserves.push((code.cell.tier_data(), code.entry));
        let reserve = self.reserve(code.cell, code.entry);
        let has_relapsed = request - reserve.back_after < reserve.wait.max(policy::REQUESTS_TO_PROVE);
        reserve.wait = (policy::WAIT_PER_SPELL * spell).max(if has_relapsed { 2 * reserve.wait + 1 } else { 0 });
        reserve.back_after = request + reserve.wait;
        if reserve.substitute.is_some() {
            code.cell.set_budget(0);
        }
        reserve.proven = Some(code);
    }

    fn keep_as_substitute(&mut self, code: Rc<Code>) {
        let request = self.request;
        let older = self.reserve(code.cell, code.entry).substitute.replace((code, request));
        self.let_go(older.map(|(code, _)| code));
    }

    /// The next collection frees `codes`, unless they are running.
    fn let_go(&mut self, codes: impl IntoIterator<Item = Rc<Code>>) {
        self.retired.extend(codes.into_iter().inspect(|code| code.is_running.set(true)));
    }

    /// Gives up all code that is not in use.
    pub fn empty_reserves(&mut self) {
        let reserves = self.functions.values_mut().flat_map(|function| std::mem::take(&mut function.reserves));
        let codes: Vec<_> = reserves.flat_map(|reserve| reserve.codes().cloned().collect::<Vec<_>>()).collect();
        self.waiting_reserves.clear();
        self.reviewed_reserves = 0;
        self.let_go(codes);
    }

    /// Puts `code` to use again. Its assumptions hold, its entry has no other, and no frame is running it.
    fn put_back(&mut self, vm: &mut Vm, code: Rc<Code>) {
        for premise in code.service.borrow_mut().broken.drain(..).flatten() {
            let watchpoint = premise.watch(vm);
            vm.depend_on(watchpoint);
            self.dependents.entry(watchpoint).or_default().push(Rc::downgrade(&code));
        }
        code.status.invalidated.set(false);
        code.promotion.set(None);
        self.pending.retain(|other| (other.compilation.cell, other.compilation.entry) != (code.cell, code.entry));
        self.function(vm, code.cell).codes.push(Rc::clone(&code));
        code.put_to_use();
    }

    /// Says whether the reserve has stopped waiting.
    fn review(&mut self, vm: &mut Vm, key: u32, entry: EntryPoint) -> bool {
        let Some(cell) = self.functions.get(&key).map(|function| function.cell) else { return true };
        let request = self.request;
        let reserve = self.reserve(cell, entry);
        let is_ready = |code: &mut Rc<Code>| {
            let service = code.service.borrow();
            request >= reserve.back_after && (service.holds(vm) || !service.can_ever_hold())
        };
        let Some(code) = reserve.proven.take_if(is_ready) else { return false };
        reserve.back_after = request;
        if let Some(current) = self.code(cell, entry).cloned() {
            self.retire(&current);
            self.retired.pop();
            self.keep_as_substitute(current);
        }
        if let Some(lessons) = code.service.borrow_mut().lessons.take() {
            for (cell, earlier) in &lessons.feedback {
                // SAFETY: it is this cell's own, and has been swept with it.
                unsafe { cell.return_to_feedback(vm, earlier) };
            }
            let function = self.function(vm, cell);
            function.failures = lessons.failures;
            function.failure_count = lessons.failure_count;
        }
        // Its feedback alone comes back, and new code is made from that. No proven code will shield it from more odd
        // requests, so it also starts afresh once they have stopped.
        if !code.service.borrow().can_ever_hold() {
            self.disturbances.note_failing(key, request);
            let substitute = self.reserve(cell, entry).substitute.take().map(|(code, _)| code);
            self.let_go([code].into_iter().chain(substitute));
            self.pending.retain(|other| other.compilation.cell != cell);
            self.function(vm, cell).fail(0);
            return true;
        }
        self.disturbances.note_recovered(key);
        code.exits.set(policy::harmless_exits(&code) - policy::EXITS_ON_TRIAL);
        cell.stop_sampling();
        self.put_back(vm, code);
        if let Some(for_calls) = self.code(cell, EntryPoint::Call) {
            for_calls.take_calls();
        }
        self.stats.revivals += 1;
        true
    }
}

impl Jit {
    /// Must follow the checkpoint. The set-up has proven the code that there is.
    pub(crate) fn begin_requests(&self) {
        self.state.borrow_mut().request = policy::REQUESTS_TO_PROVE;
    }

    /// Must follow each rewind.
    pub(crate) fn end_request(&self, vm: &mut Vm) {
        self.start_afresh_if_due(vm);
        let state = &mut *self.state.borrow_mut();
        // All that is new is looked at once, and the others in turn, so that a request pays for few.
        let mut index = state.reviewed_reserves.saturating_sub(policy::REVIEWS_PER_REQUEST);
        while let Some(&(key, entry)) = state.waiting_reserves.get(index) {
            if state.review(vm, key, entry) {
                state.waiting_reserves.remove(index);
            } else {
                index += 1;
            }
        }
        state.reviewed_reserves = index;
        state.waiting_reserves.rotate_right(policy::REVIEWS_PER_REQUEST.min(index));
        state.request += 1;
    }

    /// Puts to use the substitutes of `cell` whose proven code is away, and says whether there were any.
    pub(super) fn call_up_substitutes(&self, vm: &mut Vm, cell: FeedbackCell) -> bool {
        let state = &mut *self.state.borrow_mut();
        let request = state.request;
        let Some(function) = state.functions.get_mut(&cell.tier_data()) else { return false };
        let mut ready = Vec::new();
        for reserve in &mut function.reserves {
            let is_needed = reserve.proven.is_some() && function.codes.iter().all(|code| code.entry != reserve.entry);
            let is_ready = |(code, since): &mut (Rc<Code>, u64)| *since < request && code.service.borrow().holds(vm);
            ready.extend(if is_needed { reserve.substitute.take_if(is_ready) } else { None });
        }
        let has_any = !ready.is_empty();
        for (code, _) in ready {
            state.put_back(vm, code);
        }
        has_any
    }
}
