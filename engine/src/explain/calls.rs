//! A verdict for every call site of a compilation, also for those that the inliner never saw.

use fanjet_bytecode::{FunctionCode, Op as Instruction};
use fanjet_explain::{Call, Obstacle, Verdict};
use fanjet_graph::Origin;
use fanjet_inliner::{Decision, Refusal, Target};
use fanjet_optimizer::{EntryPoint, Inlined, Optimized};
use fanjet_runtime::{FeedbackCell, Value, Vm};
use fanjet_typefeedback::{CallFrequency, CallTargets, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{self, Catalog};
use super::decisions::Bodies;

/// A callee with no known target is quoted from the source, up to this many characters.
const QUOTED_CALLEE: usize = 40;

pub fn is_call(instruction: Instruction) -> bool {
    use Instruction::{Call, CallMethod, CallSpread, Construct, ConstructSpread};
    matches!(
        instruction,
        Call { .. } | CallMethod { .. } | CallSpread { .. } | Construct { .. } | ConstructSpread { .. }
    )
}

/// What to add to the reason of a call that was inlined with feedback of its own.
pub(crate) fn feedback_note(vm: &Vm, optimized: &Optimized, decision: &Decision) -> &'static str {
    let is_inlined = matches!(decision.verdict, fanjet_inliner::Verdict::Inlined(_));
    let has_twin = |body: &Inlined| body.call == Some(decision.origin) && body.cell.is_twin(vm);
    if is_inlined && optimized.tables.inlined.iter().any(has_twin) { ", with the feedback of this path" } else { "" }
}

/// The calls in source order, those of an inlined body directly after its own.
pub fn calls(vm: &Vm, catalog: &Catalog, bodies: &Bodies, entry: EntryPoint, optimized: &Optimized) -> Vec<Call> {
    let (decisions, inlined_at) = Default::default();
    let made = optimized.tables.call_sites.iter().copied().collect();
    let mut tree = Tree { vm, optimized, catalog, bodies, decisions, inlined_at, made, calls: Vec::new() };
    for decision in &optimized.report.calls {
        tree.decisions.entry(decision.origin).or_default().push(decision);
    }
    for (inlining, call) in (0..).zip(&bodies.0).filter_map(|(inlining, body)| Some((inlining, body.call?))) {
        tree.inlined_at.entry(call).or_default().push(inlining);
    }
    tree.add_body(0, if let EntryPoint::Middle(pc) = entry { pc } else { 0 }, 0, CallFrequency::ONCE);
    tree.calls
}

struct Tree<'a> {
    vm: &'a Vm,
    optimized: &'a Optimized,
    catalog: &'a Catalog,
    bodies: &'a Bodies,
    decisions: FxHashMap<Origin, Vec<&'a Decision>>,
    inlined_at: FxHashMap<Origin, Vec<u32>>,
    /// The instructions at which the code calls out.
    made: FxHashSet<Origin>,
    calls: Vec<Call>,
}

impl Tree<'_> {
    fn add_body(&mut self, inlining: u32, entry: u32, depth: u32, outer: CallFrequency) {
        let code = self.catalog.code(self.bodies.0[inlining as usize].function);
        for (position, is_reached) in (0..).zip(reachable(code, entry)) {
            let origin = Origin { inlining, position };
            let decisions = self.decisions.remove(&origin).unwrap_or_default();
            let mut calls: Vec<Call> = decisions.iter().map(|decision| self.decided(decision, depth)).collect();
            if calls.is_empty() && is_call(code.ops[position as usize]) {
                calls.extend(self.derived(origin, depth, outer, is_reached));
            }
            calls.dedup();
            // The bodies must follow the call that they replaced.
            calls.sort_by_key(|call| call.verdict == Verdict::Inlined);
            self.calls.extend(calls);
            let frequency = decisions.first().map_or(CallFrequency::UNKNOWN, |decision| decision.frequency);
            for inner in self.inlined_at.remove(&origin).unwrap_or_default() {
                self.add_body(inner, 0, depth + 1, frequency);
            }
        }
    }

    fn decided(&self, decision: &Decision, depth: u32) -> Call {
        let words = decision.targets.iter().map(|&(Target::Function(word) | Target::ClosureOf(word))| word);
        let outcome = match decision.verdict {
            fanjet_inliner::Verdict::Inlined(reason) => {
                (Verdict::Inlined, format!("{reason}{}", feedback_note(self.vm, self.optimized, decision)), None)
            }
            fanjet_inliner::Verdict::Refused(reason) => {
                let obstacle = match reason {
                    Refusal::TooLarge { .. } => Some(Obstacle::TooLarge),
                    Refusal::OverBudget { .. } => Some(Obstacle::OverBudget),
                    Refusal::Megamorphic => Some(Obstacle::Megamorphic),
                    _ => None,
                };
                (Verdict::Refused, reason.to_string(), obstacle)
            }
        };
        self.call(decision.origin, depth, words, decision.frequency, outcome)
    }

    /// The graph builder dealt with this call by itself. Its feedback and the finished code show how.
    fn derived(&self, origin: Origin, depth: u32, outer: CallFrequency, is_reached: bool) -> Option<Call> {
        let instruction = self.bodies.instruction(self.catalog, origin);
        let vector = &self.bodies.of(origin).cell.linked(self.vm)?.vector;
        let slot = &vector.calls[instruction.slot()?.index()];
        let targets = match slot.targets() {
            CallTargets::Closures(words) | CallTargets::Cells(words) => words.to_vec(),
            CallTargets::Megamorphic => Vec::new(),
        };
        let is_built_in = matches!(targets[..], [only] if cell_of(only).is_some_and(|cell| !cell.is_user_code()));
        let is_spread = matches!(instruction, Instruction::CallSpread { .. } | Instruction::ConstructSpread { .. });
        let (verdict, reason, obstacle) = match self.made.contains(&origin) {
            true if is_spread => (Verdict::Refused, "the number of spread arguments is unknown", None),
            true => (Verdict::Refused, "a built-in, for which the code calls the runtime", None),
            false if !is_reached => (Verdict::Refused, "it lies before the code's entry", Some(Obstacle::Absent)),
            false if slot.count() == 0 => (Verdict::Refused, "it had never run", Some(Obstacle::Absent)),
            false if is_built_in => (Verdict::Inlined, "a built-in, which needs no call", None),
            false => (Verdict::Refused, "the optimized code cannot reach it", Some(Obstacle::Absent)),
        };
        let frequency = CallFrequency::from_counts(slot.count(), vector.invocations) * outer;
        Some(self.call(origin, depth, targets.into_iter(), frequency, (verdict, reason.into(), obstacle)))
    }

    fn call(
        &self,
        origin: Origin,
        depth: u32,
        targets: impl Iterator<Item = Word>,
        frequency: CallFrequency,
        (verdict, reason, obstacle): (Verdict, String, Option<Obstacle>),
    ) -> Call {
        let function = self.bodies.of(origin).function;
        let mut names: Vec<String> = targets.filter_map(cell_of).map(catalog::name).collect();
        names.dedup();
        if names.is_empty() {
            let code = self.catalog.code(function);
            let quoted = code.source.slice(code.position(origin.position).span).lines().next_back().unwrap_or_default();
            // The source of a built-in would mean nothing to the reader.
            let quoted = if code.self_hosted { "the callback" } else { quoted };
            names.push(quoted.trim().chars().take(QUOTED_CALLEE).collect());
        }
        let caller = self.catalog.name(function);
        let place = self.bodies.place(self.catalog, origin);
        Call {
            caller,
            callee: names.join(" or "),
            place,
            depth,
            frequency: frequency.value(),
            verdict,
            reason,
            obstacle,
        }
    }
}

/// The cell of a function, or the cell itself.
pub(super) fn cell_of(word: Word) -> Option<FeedbackCell> {
    // SAFETY: this module's words come straight from feedback, from which a collection removes what it frees.
    let value = unsafe { Value::from_bits(word.0) };
    value.as_function().map(|function| function.cell()).or_else(|| FeedbackCell::from_value(value))
}

/// Whether each instruction can follow the one at `entry`.
fn reachable(code: &FunctionCode, entry: u32) -> Vec<bool> {
    let mut reached = vec![false; code.ops.len()];
    let mut pending = vec![entry];
    while let Some(pc) = pending.pop() {
        if !std::mem::replace(&mut reached[pc as usize], true) {
            code.for_each_successor(pc, |next| pending.push(next.0));
            pending.extend(code.handler_for(pc).map(|handler| handler.0));
        }
    }
    reached
}
