//! Joins decisions with the profile, to find the few that cost most.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use crate::{Allocation, Call, Deopt, DeoptKind, Escape, EscapeKind, Obstacle, Path, Place, Record, Tier, source};

/// Below this percentage of the run, a cost is within the noise of sampling.
const MIN_PERCENT: f64 = 1.0;
/// A place that allocates less in each of its milliseconds spends them on something else.
const MIN_BYTES_PER_MS: f64 = 500_000.0;
/// Enough shapes to show how they differ.
const SHOWN_SHAPES: usize = 4;

/// What kind of problem a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// A property access sees too many shapes.
    Megamorphic,
    /// Code was thrown away.
    Deoptimization,
    /// An allocation could not be removed.
    Escape,
    /// A built-in or an operator allocates much.
    Allocation,
    /// A hot call was not inlined.
    NotInlined,
    /// A hot function cannot be optimized.
    NotOptimizable,
}

/// One thing to change.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The kind of problem.
    pub kind: FindingKind,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// The source there.
    pub excerpt: String,
    /// The problem, in one line.
    pub title: String,
    /// The evidence.
    pub details: Vec<String>,
    /// What to change.
    pub advice: String,
    /// The time that was measured there, which is about the most that the change can save directly.
    pub cost_ms: f64,
}

impl Record {
    /// Fills in [`findings`](Self::findings) from the rest of the record.
    pub fn rank_findings(&mut self) {
        let mut search =
            Search { record: self, paths: HashMap::new(), charged: HashSet::new(), found: BTreeMap::new() };
        for path in self.paths.iter().filter(|path| path.frames[0].tier != Tier::Interpreted) {
            search.paths.entry(&path.frames[0].place).or_default().push(path);
        }
        search.megamorphic_sites();
        search.refused_calls();
        search.escapes();
        search.deopts();
        search.other_allocations();
        search.interpreted_functions();
        let mut findings: Vec<Finding> = search.found.into_values().collect();
        findings.retain(|finding| self.percent(finding.cost_ms) >= MIN_PERCENT);
        // A place with no source is in a built-in, which the program's author cannot change.
        findings.retain_mut(|finding| {
            source::excerpt(&self.sources, &finding.place).map(|(excerpt, _)| finding.excerpt = excerpt).is_some()
        });
        findings.sort_by(|a, b| b.cost_ms.total_cmp(&a.cost_ms));
        self.findings = findings;
    }
}

struct Search<'a> {
    record: &'a Record,
    /// The paths through native code that end at each place, hottest first.
    paths: HashMap<&'a Place, Vec<&'a Path>>,
    /// The time at a place goes to one finding only.
    charged: HashSet<&'a Place>,
    /// By the place of the cause, which for an allocation is where it escapes.
    found: BTreeMap<(FindingKind, &'a Place), Finding>,
}

impl<'a> Search<'a> {
    /// The finding of this kind and cause. `describe` gives a new one its place, title and advice.
    fn finding(
        &mut self,
        (kind, cause): (FindingKind, &'a Place),
        describe: impl FnOnce() -> (&'a Place, String, String),
    ) -> &mut Finding {
        self.found.entry((kind, cause)).or_insert_with(|| {
            let (place, title, advice) = describe();
            let place = place.clone();
            let excerpt = String::new();
            let details = Vec::new();
            Finding { kind, place, excerpt, title, details, advice, cost_ms: 0.0 }
        })
    }

    /// Takes the time and bytes at `place`, unless another finding has them.
    fn claim(&mut self, place: &'a Place) -> Option<(f64, u64)> {
        let paths = self.paths.get(place)?;
        if !self.charged.insert(place) {
            return None;
        }
        Some((paths.iter().map(|path| path.time_ms).sum(), paths.iter().map(|path| path.allocated_bytes).sum()))
    }

    /// Names the caller that most of the time at `place` comes from.
    fn blame(&self, place: &Place) -> Option<String> {
        let mut callers: BTreeMap<(&str, &Place), f64> = BTreeMap::new();
        let paths = self.paths.get(place)?;
        for (caller, time) in paths.iter().filter_map(|path| Some((path.frames.get(1)?, path.time_ms))) {
            *callers.entry((&caller.function, &caller.place)).or_default() += time;
        }
        let total: f64 = paths.iter().map(|path| path.time_ms).sum();
        let ((function, place), time) = callers.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        (time > 0.0).then(|| format!("{:.0}% of this comes from {function} at {place}", 100.0 * time / total))
    }

    fn megamorphic_sites(&mut self) {
        // The latest compilation knows the most shapes.
        for site in self.record.compilations.iter().rev().flat_map(|compilation| &compilation.megamorphic) {
            let Some((time, _)) = self.claim(&site.place) else { continue };
            let advice = "Give the objects that reach this line one shape: make them in one place, with the same \
                          properties in the same order. For keys that vary, use a Map.";
            let title = format!("the {} is megamorphic", site.access);
            let blame = self.blame(&site.place);
            let finding = self.finding((FindingKind::Megamorphic, &site.place), || (&site.place, title, advice.into()));
            finding.cost_ms += time;
            if !site.shapes.is_empty() {
                finding.details.push(shapes(&site.shapes));
            }
            finding.details.extend(blame);
        }
    }

    fn refused_calls(&mut self) {
        // Earlier code may have had less feedback, and what provisional code refuses is no fault of the program.
        let mut seen = std::collections::HashSet::new();
        let latest = self.record.compilations.iter().rev().filter(|it| seen.insert((it.function_id, it.entry_line)));
        for call in latest.filter(|compilation| !compilation.provisional).flat_map(|compilation| &compilation.calls) {
            let Some(advice) = call_advice(call) else { continue };
            let time = self.claim(&call.place).map_or(0.0, |(time, _)| time);
            let blame = self.blame(&call.place);
            let title = format!("the call of {} is not inlined", call.callee);
            let finding = self.finding((FindingKind::NotInlined, &call.place), || (&call.place, title, advice));
            finding.cost_ms += time;
            if finding.details.is_empty() {
                finding.details.extend(std::iter::once(call.reason.clone()).chain(blame));
            }
        }
    }

    /// An object that escapes into a call which could be inlined is that call's cost.
    fn escapes(&mut self) {
        let compilations = self.record.compilations.iter().rev().filter(|compilation| !compilation.provisional);
        let mut kept: Vec<(&Allocation, &Escape)> = compilations
            .flat_map(|compilation| &compilation.allocations)
            .filter_map(|allocation| Some((allocation, allocation.escapes.iter().min()?)))
            .collect();
        // What the author wrote names the finding, rather than the context or the storage that comes with it.
        kept.sort_by_key(|(allocation, _)| {
            ["closure", "array", "object"].iter().rposition(|&what| what == allocation.what).unwrap_or(usize::MAX)
        });
        for (allocation, escape) in kept {
            let Some((time, bytes)) = self.claim(&allocation.place) else { continue };
            let what = &allocation.what;
            let blame = self.blame(&allocation.place);
            let into_call = (FindingKind::NotInlined, &escape.place);
            let is_into_call = escape.kind == EscapeKind::Passed && self.found.contains_key(&into_call);
            let key = if is_into_call { into_call } else { (FindingKind::Escape, &escape.place) };
            let title = format!("this {what} is allocated, because it escapes");
            let finding = self.finding(key, || (&allocation.place, title, escape_advice(what, escape)));
            let is_first = finding.details.is_empty();
            finding.cost_ms += time;
            finding.details.push(format!(
                "the {what} of line {} ({}) {} at {}",
                allocation.place.line,
                crate::text::size(bytes),
                escape.kind.phrase(),
                escape.place
            ));
            if is_first {
                finding.details.extend(blame);
            }
        }
    }

    fn deopts(&mut self) {
        for deopt in &self.record.deopts {
            // After a failed guess, the place is compiled to slower code that covers both cases.
            let stays_slower =
                !matches!(deopt.kind, DeoptKind::NewCode | DeoptKind::SecondClosure | DeoptKind::Invalidated);
            let claimed = if stays_slower { self.claim(&deopt.place) } else { None };
            let time = claimed.map_or(0.0, |(time, _)| time);
            let title = format!("the code of {} was thrown away here", deopt.function);
            let key = (FindingKind::Deoptimization, &deopt.place);
            let finding = self.finding(key, || (&deopt.place, title, deopt_advice(deopt).into()));
            finding.cost_ms += deopt.lost_ms + time;
            if !finding.details.contains(&deopt.reason) {
                finding.details.push(deopt.reason.clone());
            }
        }
    }

    /// Arrays and strings whose size is known only at run time, which escape analysis cannot remove.
    fn other_allocations(&mut self) {
        for place in self.paths.keys().copied().collect::<Vec<_>>() {
            let is_heavy = |&(time, bytes): &(f64, u64)| bytes as f64 >= MIN_BYTES_PER_MS * time;
            let Some((time, bytes)) = self.claim(place).filter(is_heavy) else { continue };
            let title = format!("{} are allocated here", crate::text::size(bytes));
            let blame = self.blame(place);
            let advice =
                "If the result only feeds the next step, do both in one loop. Or fill one array again and again.";
            let finding = self.finding((FindingKind::Allocation, place), || (place, title, advice.into()));
            finding.cost_ms += time;
            finding.details.extend(blame);
        }
    }

    fn interpreted_functions(&mut self) {
        for function in &self.record.functions {
            let Some(reason) = &function.not_optimizable else { continue };
            let title = format!("{} stays in the interpreter, because {reason}", function.name);
            let advice = "Move its hot code into a function of its own.";
            let key = (FindingKind::NotOptimizable, &function.place);
            self.finding(key, || (&function.place, title, advice.into())).cost_ms += function.interpreted_ms;
        }
    }
}

/// The first few of `all`, with their number.
fn shapes(all: &[String]) -> String {
    let more = if all.len() > SHOWN_SHAPES { ", ..." } else { "" };
    format!("{} shapes seen: {}{more}", all.len(), all[..all.len().min(SHOWN_SHAPES)].join(", "))
}

fn call_advice(Call { callee, caller, obstacle, .. }: &Call) -> Option<String> {
    Some(match (*obstacle)? {
        Obstacle::TooLarge => format!("Move the parts of {callee} that rarely run into a function of their own."),
        Obstacle::OverBudget => {
            format!("Split {caller}, so that its hot loop has a budget to itself, or make {callee} smaller.")
        }
        Obstacle::Megamorphic => {
            "Let this line call at most four functions: give the hot callee a call of its own, or use a switch.".into()
        }
        Obstacle::Absent => return None,
    })
}

fn escape_advice(what: &str, Escape { kind, place }: &Escape) -> String {
    let line = place.line;
    match kind {
        EscapeKind::Passed => format!("Pass plain values at line {line}, or make the {what} once and use it again."),
        EscapeKind::Stored => format!("Store plain values at line {line}, or store the {what} only when it is needed."),
        EscapeKind::Returned => format!("Return a plain value at line {line}, or fill an object that the caller owns."),
        EscapeKind::Merged => format!("Keep the parts of the {what} in variables, and make it after line {line}."),
        EscapeKind::Used => format!("Make the {what} once and use it again, or keep its parts in variables."),
    }
}

fn deopt_advice(deopt: &Deopt) -> &'static str {
    match deopt.kind {
        DeoptKind::NewCode => "This is warm-up: it passes once every path has run. A longer run pays it only once.",
        DeoptKind::Type => "Keep the values here to one type: convert the odd ones where they enter the program.",
        DeoptKind::Overflow => "Keep the result within 32 bits with `| 0` or Math.imul, if that is what is meant.",
        DeoptKind::Shape => "Give the objects that reach this line the same properties, in the same order.",
        DeoptKind::Elements => "Stay within the array's length, leave no holes, and keep its elements to one type.",
        DeoptKind::Target => "Call the same function here throughout, or give the new one a call of its own.",
        DeoptKind::SecondClosure => "Make the function once, and pass it what varies as arguments.",
        DeoptKind::Invalidated => "Make this change before the hot code first runs, or keep what varies in a local.",
    }
}
