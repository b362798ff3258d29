//! The rounds: one candidate is inlined, the reducers run, and the calls are looked at again.
//!
//! Nothing here bears on what the program computes: any choice of calls and targets is right, because `dispatch` tests
//! whatever the graph does not prove. The rounds end because each inlines or refuses a call, a refusal stands until
//! what is known of the call changes, and `MAX_NODES` bounds the graph under any policy.

use std::collections::BTreeMap;
use std::ops::Range;

use fanjet_graph::{Builder, Graph, NodeId, Op, Origin, Traits, likely_value, reduce};
use fanjet_typefeedback::{CallFrequency, Word};

use crate::dispatch::{self, Arm};
use crate::remains;
use crate::target::{self, Targets};
use crate::{CallSite, Candidate, Evidence, FunctionSummary, Policy, Program, Refusal, Target, Unlocks, Verdict};

/// No more is inlined into a graph that has given out this many ids, whatever the policy says.
const MAX_NODES: u32 = 40_000;

/// Each round looks at every open call. So it inlines one more for each this many, which keeps the time linear.
const CALLS_PER_EXTRA_INLINING: usize = 150;

const NO_FUNCTIONS: u64 = 0;

/// Tells closures of one function apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ContextIdentity {
    Constant(Word),
    Fresh(NodeId),
    Unknown,
}

/// One copy of a function's body in the graph. Its index is the `inlining` of its nodes' origins.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    /// Its feedback cell.
    pub cell: Word,
    /// The call that it replaced. The function being compiled has none.
    pub call: Option<Origin>,
    context: ContextIdentity,
    /// A hash of the functions that it was seen to be passed.
    passed: u64,
}

/// What became of one call.
#[derive(Clone, Debug)]
pub struct Decision {
    /// Where it is.
    pub origin: Origin,
    /// How often it runs.
    pub frequency: CallFrequency,
    /// The functions it is known to reach.
    pub targets: Vec<Target>,
    /// How they are known.
    pub evidence: Option<Evidence>,
    /// The outcome.
    pub verdict: Verdict,
}

/// A call that is still in the graph.
struct OpenCall {
    targets: Result<Targets, Refusal>,
    unlocks: Unlocks,
    /// None while it waits for the policy.
    refusal: Option<Refusal>,
}

/// A target that nothing rules out.
struct Viable {
    target: Target,
    cell: Word,
    context: ContextIdentity,
    summary: FunctionSummary,
}

/// Inlines into one graph.
pub struct Inliner<'a, P> {
    program: &'a P,
    policy: &'a mut dyn Policy,
    realm: Word,
    instances: Vec<Instance>,
    open: BTreeMap<NodeId, OpenCall>,
    scanned: usize,
    inlined: Vec<Decision>,
    /// The instances of each of those.
    bodies: Vec<Range<usize>>,
    /// The first of those bodies, and the first node, that the next round measures.
    unmeasured: (usize, usize),
}

impl<'a, P: Program> Inliner<'a, P> {
    /// For the graph of a function with this feedback cell and realm, and this context if it is a constant.
    pub fn new(program: &'a P, policy: &'a mut dyn Policy, cell: Word, realm: Word, context: Option<Word>) -> Self {
        let context = context.map_or(ContextIdentity::Unknown, ContextIdentity::Constant);
        let root = Instance { cell, call: None, context, passed: NO_FUNCTIONS };
        Self {
            program,
            policy,
            realm,
            instances: vec![root],
            open: BTreeMap::new(),
            scanned: 0,
            inlined: Vec::new(),
            bodies: Vec::new(),
            unmeasured: (0, 0),
        }
    }

    /// Inlines until no candidate is left. Returns whether it inlined anything. It can run again after other passes.
    pub fn run(&mut self, builder: &mut Builder) -> bool {
        let inlined_before = self.inlined_count();
        while self.round(builder) {}
        self.inlined_count() > inlined_before
    }

    /// One step of [`run`](Self::run), which inlines one call, or a few if there are hundreds. Returns whether there is
    /// more to do. No other pass may run until there is not.
    pub fn round(&mut self, builder: &mut Builder) -> bool {
        reduce(builder);
        self.program.after_round(builder);
        self.measure(builder.graph, self.unmeasured);
        let newest = (self.bodies.len(), builder.graph.id_count());
        let (mut candidates, some_wait) = self.candidates(builder.graph);
        self.policy.sort(&mut candidates);
        if log::log_enabled!(target: "inline", log::Level::Debug) && !candidates.is_empty() {
            log::debug!(target: "inline", "{} candidates:", candidates.len());
            for Candidate { node, frequency, size, targets, .. } in &candidates {
                log::debug!(target: "inline", "  {node}: frequency {frequency}, size {size}, {targets} target(s)");
            }
        }
        let mut has_more = some_wait;
        let mut extra = self.open.len() / CALLS_PER_EXTRA_INLINING;
        for candidate in &candidates {
            if self.judge(builder, candidate) {
                has_more = true;
                if extra == 0 {
                    break;
                }
                extra -= 1;
                reduce(builder);
            }
        }
        // Other passes may shrink any body. Between two rounds, only the newest needs measuring.
        self.unmeasured = if has_more { newest } else { (0, 0) };
        has_more
    }

    /// How many calls have been inlined.
    pub fn inlined_count(&self) -> usize {
        self.inlined.len()
    }

    /// Tells the policy what is left of the inlined calls from number `first` on, whose nodes start at `first_id`.
    fn measure(&mut self, graph: &Graph, (first, first_id): (usize, usize)) {
        if first == self.bodies.len() {
            return;
        }
        let weights = remains::by_body(graph, first_id, self.instances.len());
        let mut has_freed = false;
        for (nth, bodies) in self.bodies.iter().enumerate().skip(first) {
            has_freed |= self.policy.correct(nth, weights[bodies.clone()].iter().sum());
        }
        if has_freed {
            for open in self.open.values_mut() {
                open.refusal.take_if(|refusal| matches!(refusal, Refusal::OverBudget { .. }));
            }
        }
    }

    /// The copies of function bodies, the function being compiled first.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The inlined calls in the order they were inlined, then each call that is still in `graph`.
    pub fn decisions(&self, graph: &Graph) -> Vec<Decision> {
        let refused = self.open.iter().filter_map(|(&node, open)| {
            Some(decision(&CallSite::of(graph, node)?, open.targets.as_ref().ok(), Verdict::Refused(open.refusal?)))
        });
        self.inlined.iter().cloned().chain(refused).collect()
    }

    /// A refused call is looked at again when its targets, or what it unlocks, have changed.
    ///
    /// A guess waits while its target comes out of another candidate, which may show the target for certain. The flag
    /// says whether any is waiting.
    fn candidates(&mut self, graph: &Graph) -> (Vec<Candidate>, bool) {
        let mut open = std::mem::take(&mut self.open);
        let is_call =
            |&node: &NodeId| graph.has(node, Traits::CALL) && matches!(graph.op(node), Op::Call(_) | Op::Construct(_));
        for node in graph.nodes_from(self.scanned).filter(is_call) {
            let unseen = OpenCall { targets: Err(Refusal::UnknownTarget), unlocks: Unlocks::default(), refusal: None };
            open.entry(node).or_insert(unseen);
        }
        self.scanned = graph.id_count();
        let mut candidates = Vec::new();
        open.retain(|&node, open| {
            let Some(call) = CallSite::of(graph, node) else { return false };
            candidates.extend(self.examine(graph, &call, open));
            true
        });
        self.open = open;
        let waits = |candidate: &Candidate| {
            let is_guess =
                self.open[&candidate.node].targets.as_ref().is_ok_and(|targets| targets.evidence == Evidence::Feedback);
            let is_candidate = |call: NodeId| {
                call != candidate.node && candidates.binary_search_by_key(&call, |other| other.node).is_ok()
            };
            let callee = graph.input(candidate.node, 0);
            is_guess
                && (target::source_call(graph, callee).is_some_and(is_candidate)
                    || self.program.may_become_call(graph, callee))
        };
        let ready: Vec<Candidate> = candidates.iter().copied().filter(|candidate| !waits(candidate)).collect();
        if ready.len() < candidates.len() && !ready.is_empty() { (ready, true) } else { (candidates, false) }
    }

    /// Brings `open` up to date, and gives its call as a candidate unless it is refused.
    fn examine(&self, graph: &Graph, call: &CallSite, open: &mut OpenCall) -> Option<Candidate> {
        let targets = target::find(graph, self.program, call);
        let unlocks = self.unlocked_by_operands(graph, call);
        let stands = open.refusal == Some(Refusal::Fallback) || (open.targets == targets && open.unlocks == unlocks);
        *open = OpenCall { targets, unlocks, refusal: if stands { open.refusal } else { None } };
        if open.refusal.is_some() {
            return None;
        }
        match open.targets.as_ref().map_err(|refusal| *refusal).and_then(|targets| self.viable(graph, call, targets)) {
            Ok(viable) => Some(self.candidate(graph, call, &viable, unlocks)),
            Err(reason) => {
                open.refusal = Some(reason);
                None
            }
        }
    }

    /// The targets that could be inlined, or the reason of the first if none could.
    fn viable(&self, graph: &Graph, call: &CallSite, targets: &Targets) -> Result<Vec<Viable>, Refusal> {
        let examine = |&target: &Target| {
            let (cell, context) = match target {
                Target::Function(function) => {
                    let function = self.program.constant_function(function)?;
                    (function.cell, ContextIdentity::Constant(function.context))
                }
                Target::ClosureOf(cell) => {
                    let usual = || self.program.usual_context(cell, call).map(ContextIdentity::Constant);
                    let known = context_of(graph, likely_value(graph, call.target));
                    (cell, known.or_else(usual).unwrap_or(ContextIdentity::Unknown))
                }
            };
            let summary = self.program.summary(cell, call)?;
            match target {
                _ if summary.realm != self.realm => Err(Refusal::OtherRealm),
                Target::ClosureOf(_) if !summary.has_vector => Err(Refusal::EmptyFeedbackCell),
                _ => Ok(Viable { target, cell, context, summary }),
            }
        };
        let viable: Vec<Viable> = targets.list.iter().flat_map(examine).collect();
        if viable.is_empty() { examine(&targets.list[0]).map(|only| vec![only]) } else { Ok(viable) }
    }

    fn unlocked_by_operands(&self, graph: &Graph, call: &CallSite) -> Unlocks {
        let mut unlocks = Unlocks::default();
        let receiver = (!call.constructs).then_some(&call.receiver);
        for value in call.arguments.iter().chain(receiver).map(|&value| likely_value(graph, value)) {
            match *graph.op(value) {
                Op::CreateClosure(..) => unlocks.function_argument = true,
                Op::Constant(bits) => {
                    unlocks.function_argument |=
                        value != call.receiver && self.program.constant_function(Word(bits)).is_ok()
                }
                Op::Allocate(_) => unlocks.fresh_argument = true,
                _ => {}
            }
        }
        unlocks.fresh_target = matches!(graph.op(likely_value(graph, call.target)), Op::CreateClosure(..));
        unlocks
    }

    /// A hash of the functions among the arguments. All closures of one function count as the same.
    fn passed_functions(&self, graph: &Graph, call: &CallSite) -> u64 {
        let function = |&argument: &NodeId| match *graph.op(likely_value(graph, argument)) {
            Op::CreateClosure(_, cell) => Some(cell),
            Op::Constant(bits) if self.program.constant_function(Word(bits)).is_ok() => Some(Word(bits)),
            _ => None,
        };
        call.arguments.iter().filter_map(function).fold(NO_FUNCTIONS, |hash, word| hash.rotate_left(17) ^ word.0)
    }

    fn candidate(&self, graph: &Graph, call: &CallSite, viable: &[Viable], mut unlocks: Unlocks) -> Candidate {
        let around =
            || std::iter::successors(Some(call.origin), |origin| self.instances[origin.inlining as usize].call);
        let copies = |target: &Viable, passed: Option<u64>| {
            let is_copy = |instance: &Instance| {
                instance.cell == target.cell
                    && (instance.context == target.context || target.context == ContextIdentity::Unknown)
                    && passed.is_none_or(|passed| passed == instance.passed)
            };
            around().filter(|origin| is_copy(&self.instances[origin.inlining as usize])).count() as u32
        };
        let passed = self.passed_functions(graph, call);
        let repeats = |target: &Viable| match copies(target, Some(passed)) {
            1.. if self.program.ends_recursion(target.cell, call) => 0,
            count => count,
        };
        let is_passed_on =
            graph.uses(call.node).iter().any(|&user| matches!(graph.op(user), Op::Call(_) | Op::Construct(_)));
        unlocks.fresh_result = is_passed_on && viable.iter().any(|target| target.summary.makes_closures);
        unlocks.resumption = viable.iter().all(|target| self.program.resumes(target.cell));
        unlocks.constant_captures = viable
            .iter()
            .any(|target| matches!(target.target, Target::Function(_)) && target.summary.has_many_closures);
        let sizes = viable.iter().map(|target| target.summary.size);
        Candidate {
            node: call.node,
            frequency: call.info.frequency,
            targets: viable.len() as u32,
            size: sizes.clone().sum(),
            largest: sizes.max().unwrap_or(0),
            depth: around().count() as u32,
            recursion: viable.iter().map(|target| copies(target, None)).max().unwrap_or(0),
            repeats: viable.iter().map(repeats).max().unwrap_or(0),
            unlocks,
        }
    }

    /// Returns whether the candidate was inlined.
    fn judge(&mut self, builder: &mut Builder, candidate: &Candidate) -> bool {
        let nodes = builder.graph.id_count() as u32;
        let verdict = match nodes > MAX_NODES {
            true => Verdict::Refused(Refusal::GraphTooLarge { nodes, limit: MAX_NODES }),
            false => self.policy.judge(candidate),
        };
        log::debug!(target: "inline", "{} {verdict}", candidate.node);
        let (Some(open), Some(call)) =
            (self.open.get_mut(&candidate.node), CallSite::of(builder.graph, candidate.node))
        else {
            return false;
        };
        match (verdict, open.targets.clone()) {
            (Verdict::Inlined(_), Ok(targets)) => {
                self.inlined.push(decision(&call, Some(&targets), verdict));
                self.inline(builder, &call, targets);
                true
            }
            (Verdict::Refused(refusal), _) | (_, Err(refusal)) => {
                open.refusal = Some(refusal);
                false
            }
        }
    }

    fn inline(&mut self, builder: &mut Builder, call: &CallSite, targets: Targets) {
        let mut arms = Vec::new();
        let passed = self.passed_functions(builder.graph, call);
        let first = self.instances.len();
        for Viable { target, cell, context, summary } in self.viable(builder.graph, call, &targets).unwrap_or_default()
        {
            if !summary.has_vector {
                self.program.create_vector(cell);
            }
            let constant = match (target, context) {
                (Target::Function(_), ContextIdentity::Constant(context)) => Some(context.0),
                _ => None,
            };
            arms.push(Arm { target, cell, inlining: self.instances.len() as u32, context: constant });
            self.instances.push(Instance { cell, call: Some(call.origin), context, passed });
        }
        self.bodies.push(first..self.instances.len());
        if let Some(fallback) = dispatch::splice(builder, self.program, call, &targets, &arms) {
            let open = OpenCall { targets: Ok(targets), unlocks: Unlocks::default(), refusal: Some(Refusal::Fallback) };
            self.open.insert(fallback, open);
        }
    }
}

fn context_of(graph: &Graph, closure: NodeId) -> Option<ContextIdentity> {
    let Op::CreateClosure(..) = graph.op(closure) else { return None };
    let context = likely_value(graph, graph.input(closure, 0));
    Some(graph.constant(context).map_or(ContextIdentity::Fresh(context), |bits| ContextIdentity::Constant(Word(bits))))
}

fn decision(call: &CallSite, targets: Option<&Targets>, verdict: Verdict) -> Decision {
    Decision {
        origin: call.origin,
        frequency: call.info.frequency,
        targets: targets.map(|targets| targets.list.to_vec()).unwrap_or_default(),
        evidence: targets.map(|targets| targets.evidence),
        verdict,
    }
}
