//! Feedback by calling context.
//!
//! A helper such as `pipe` serves every caller, so its own feedback mixes them all. While a hot function is *sampled*,
//! each of its calls runs the callee in the interpreter with a *twin*: a cell of the callee's family that has a vector
//! of its own. Calls from a twin do the same, so the twins are a tree, and each has seen one path of calls only.

use super::{FeedbackCell, Function};
use crate::{Trace, Tracer, Vm};

/// The most instructions that the twins of one tree have together. Their feedback takes about 40 bytes for each.
const TREE_ROOM: u32 = 12_000;
/// What a twin takes besides its feedback, in the same unit.
const TWIN_OVERHEAD: u32 = 8;
/// No inliner takes a longer function, even if little of it runs.
const MAX_TWIN_LENGTH: usize = 2_000;
const MAX_DEPTH: usize = 48;
/// How many functions get a twin at one call.
const MAX_TWINS_AT_A_CALL: usize = 8;
/// How many twins on one path can be for the same closure.
const MAX_RECURSION: usize = 4;
/// A twin takes no new run once it has this little of its budget left, which is for the loops of its last one.
const RESERVE: i32 = 2_000;
/// A twin with this many runs has seen enough of them end.
const MANY_RUNS: u32 = 16;

/// A twin that the instruction at `pc` has called.
#[derive(Clone, Copy)]
struct Callee {
    pc: u32,
    twin: FeedbackCell,
    /// It goes on counting when the twin has had its runs.
    calls: u32,
}

/// A cell's place in a tree.
#[derive(Default)]
pub(super) struct TreeNode {
    callees: Vec<Callee>,
    /// None for a root.
    caller: Option<FeedbackCell>,
    /// The bits of the context of the closure that a twin was made for. They only tell recursion from nesting.
    first_context: u64,
    /// Whether a run went on without the twin, which so has not seen how that ended.
    was_cut_short: bool,
    /// Of a root: how many runs its twins sample, and the room that they have taken.
    runs: u32,
    used_room: u32,
}

impl TreeNode {
    pub(super) fn trace(&self, tracer: &mut Tracer) {
        let Self { callees, caller, first_context: _, was_cut_short: _, runs: _, used_room: _ } = self;
        for callee in callees {
            callee.twin.trace(tracer);
        }
        caller.trace(tracer);
    }
}

impl FeedbackCell {
    fn node(self, vm: &Vm) -> Option<&TreeNode> {
        self.linked(vm)?.tree.as_deref()
    }

    fn node_mut(self, vm: &mut Vm) -> &mut TreeNode {
        self.linked_mut(vm).tree.get_or_insert_default()
    }

    fn length(self) -> usize {
        self.code().map_or(0, |code| code.ops.len())
    }

    fn room(self) -> u32 {
        self.length() as u32 + TWIN_OVERHEAD
    }

    fn renew_budget(self, runs: u32) {
        self.set_budget(2 * RESERVE + (runs as usize * self.length()) as i32);
    }

    /// Whether this cell holds the feedback of one calling context. No closure has such a cell.
    pub fn is_twin(self, vm: &Vm) -> bool {
        self.node(vm).is_some_and(|node| node.caller.is_some())
    }

    /// Tells apart the closures that twins of one family were made for. It is not a value that can be used.
    pub fn closure_mark(self, vm: &Vm) -> Option<u64> {
        self.node(vm).filter(|node| node.caller.is_some()).map(|node| node.first_context)
    }

    /// Whether this is a twin whose calls have not led back to its closure.
    pub fn is_last_of_its_closure(self, vm: &Vm) -> bool {
        let mark = self.closure_mark(vm);
        let is_again = |twin: &Self| twin.family() == self.family() && twin.closure_mark(vm) == mark;
        mark.is_some() && !self.twins(vm).iter().any(is_again)
    }

    /// Whether this twin has had few runs, and has missed the end of one.
    pub fn was_cut_short(self, vm: &Vm) -> bool {
        let has_few_runs = self.linked(vm).is_some_and(|linked| linked.vector.invocations < MANY_RUNS);
        has_few_runs && self.node(vm).is_some_and(|node| node.was_cut_short)
    }

    pub(crate) fn note_cut_short(self, vm: &mut Vm) {
        self.node_mut(vm).was_cut_short = true;
    }

    /// The twin with which the instruction at `pc` has called functions of `callee`'s family.
    pub fn twin_at(self, vm: &Vm, pc: u32, callee: Self) -> Option<Self> {
        self.callees_at(vm, pc).map(|callee| callee.twin).find(|twin| twin.family() == callee.family())
    }

    /// The part of the sampled calls at `pc` that went to `twin`, if that is one of its twins.
    pub fn share_of_calls(self, vm: &Vm, pc: u32, twin: Self) -> Option<f32> {
        let own = self.callees_at(vm, pc).find(|callee| callee.twin == twin)?.calls;
        let all: f32 = self.callees_at(vm, pc).map(|callee| callee.calls as f32).sum();
        Some(own as f32 / all)
    }

    fn callees(self, vm: &Vm) -> impl Iterator<Item = &Callee> {
        self.node(vm).into_iter().flat_map(|node| &node.callees)
    }

    fn callees_at(self, vm: &Vm, pc: u32) -> impl Iterator<Item = &Callee> {
        self.callees(vm).filter(move |callee| callee.pc == pc)
    }

    /// All twins below this cell, each before those that it calls.
    fn twins(self, vm: &Vm) -> Vec<Self> {
        let callees = |cell: Self| cell.callees(vm).map(|callee| callee.twin);
        let mut all: Vec<Self> = callees(self).collect();
        let mut next = 0;
        while let Some(&twin) = all.get(next) {
            all.extend(callees(twin));
            next += 1;
        }
        all
    }

    /// Makes the interpreter sample this function's calls. Each twin takes about `runs` more runs, and keeps what it
    /// has seen before.
    pub fn start_sampling(self, vm: &mut Vm, runs: u32) {
        self.node_mut(vm).runs = runs;
        for twin in self.twins(vm) {
            twin.renew_budget(runs);
        }
        self.set_sampling(true);
    }

    /// Lets the function's calls go to their callees' own code again.
    pub fn stop_sampling(self) {
        self.set_sampling(false);
    }

    /// Drops each twin of this function's tree that `is_used` refuses, with all below it.
    pub fn prune_twins(self, vm: &mut Vm, is_used: impl Fn(Self) -> bool) {
        if self.node(vm).is_none() {
            return;
        }
        for cell in std::iter::once(self).chain(self.twins(vm)) {
            cell.node_mut(vm).callees.retain(|callee| is_used(callee.twin));
        }
        self.node_mut(vm).used_room = self.twins(vm).into_iter().map(Self::room).sum();
    }

    /// The twin with which the instruction at `pc` is to run `callee` now. It is made if the limits allow.
    pub(crate) fn twin_for_call(self, vm: &mut Vm, pc: u32, callee: Function) -> Option<Self> {
        let twin = self.twin_at(vm, pc, callee.cell()).or_else(|| self.add_twin(vm, pc, callee))?;
        let counted = self.node_mut(vm).callees.iter_mut().find(|callee| callee.twin == twin)?;
        counted.calls = counted.calls.saturating_add(1);
        (twin.budget() > RESERVE).then_some(twin)
    }

    fn add_twin(self, vm: &mut Vm, pc: u32, callee: Function) -> Option<Self> {
        let family = callee.cell().family();
        let code = family.code()?;
        let can_be_inlined = code.not_optimizable.is_none()
            && !code.flavor.is_async()
            && code.ops.len() <= MAX_TWIN_LENGTH
            && family.realm() == self.realm();
        let siblings = self.callees_at(vm, pc).count();
        // What a twin has not seen is taken from its family, which so must have run.
        if !can_be_inlined || !family.is_linked() || siblings >= MAX_TWINS_AT_A_CALL {
            return None;
        }
        let first_context = callee.context().bits();
        let mut root = self;
        let mut depth = 0;
        let mut copies = 0;
        while let Some(&TreeNode { caller: Some(caller), first_context: context, .. }) = root.node(vm) {
            copies += usize::from(root.family() == family && context == first_context);
            depth += 1;
            root = caller;
        }
        let &TreeNode { runs, used_room, .. } = root.node(vm)?;
        if depth >= MAX_DEPTH || copies >= MAX_RECURSION || used_room + family.room() > TREE_ROOM {
            return None;
        }
        let twin = vm.new_relative(family);
        twin.renew_budget(runs);
        twin.set_sampling(true);
        *twin.node_mut(vm) = TreeNode { caller: Some(self), first_context, ..TreeNode::default() };
        self.node_mut(vm).callees.push(Callee { pc, twin, calls: 0 });
        root.node_mut(vm).used_room += family.room();
        Some(twin)
    }
}
