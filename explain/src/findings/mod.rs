//! The lines that cost most, each with what is known of why.
//!
//! A finding starts from time that was measured at one line. A cause names it only if much of that time was measured at
//! the cause's own place. Otherwise the finding says what was measured, and gives no advice.

mod decisions;
mod lines;
mod ranking;
mod work;

use serde::{Deserialize, Serialize};

use self::lines::{Line, Lines};
use crate::{Place, Record, source};

/// Below this percentage of the run, a cost is within the noise of sampling.
const MIN_PERCENT: f64 = 1.0;
/// A line with no known cause needs this much.
const MIN_PERCENT_UNEXPLAINED: f64 = 3.0;
/// The part of a line's time that a cause must have to name its finding, and to be mentioned at all.
const LEADING_PART: f64 = 0.4;
const MENTIONED_PART: f64 = 0.1;

/// What kind of problem a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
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
    /// Work that goes through a whole array, object or string is done many times.
    LinearWork,
    /// Large data is copied many times.
    Copying,
    /// A regular expression tries far more than it reads.
    Backtracking,
    /// Something that is costly to make is made many times.
    Remaking,
    /// What a line allocates survives collections.
    Survival,
    /// The time is in a built-in, for no reason that is known.
    BuiltIn,
    /// The time is in the line's own code.
    HotLine,
}

/// Where the cost of a finding was measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// At its line, with the built-ins and collections there. In a minified line, at its place.
    #[default]
    Line,
    /// In the built-in that its place calls, with that built-in's callbacks.
    Call,
    /// In the interpreter, anywhere in one function.
    Function,
}

/// One thing that costs time.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    /// What to change. It is empty if nothing is known that would help.
    pub advice: String,
    /// The time that was measured there, which is about the most that a change can save directly.
    pub cost_ms: f64,
    /// What "there" means.
    #[serde(default)]
    pub scope: Scope,
    /// For a place in a package, the line of the program's own that led to most of the cost.
    #[serde(default)]
    pub reached_from: Option<Place>,
}

impl Finding {
    fn new(kind: FindingKind, place: &Place, cost_ms: f64, title: impl Into<String>) -> Self {
        Self {
            kind,
            place: place.clone(),
            excerpt: String::new(),
            title: title.into(),
            details: Vec::new(),
            advice: String::new(),
            cost_ms,
            scope: Scope::Line,
            reached_from: None,
        }
    }

    fn seen(mut self, details: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(details);
        self
    }

    fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: advice.into(), ..self }
    }

    fn within(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }
}

impl Record {
    /// Fills in [`findings`](Self::findings) from the rest of the record.
    pub fn rank_findings(&mut self) {
        let lines = Lines::of(self);
        let decisions = decisions::Decisions::of(self);
        let work = work::WorkAt::of(self);
        let mut findings = work.looping_calls(&lines);
        for line in lines.all().filter(|line| self.percent(line.time_ms) >= MIN_PERCENT) {
            let mut causes = work.causes(line);
            causes.extend(decisions.causes(line, &lines));
            let finding = self.explain_line(line, causes);
            let covers = |call: &Finding| {
                call.scope == Scope::Call && line.has(&call.place) && call.cost_ms >= LEADING_PART * line.time_ms
            };
            let caller = line.main_caller();
            let is_callback_of = |call: &Finding| {
                call.scope == Scope::Call && caller.as_ref().is_some_and(|caller| caller.place == call.place)
            };
            let is_only_a_callback = finding.kind == FindingKind::HotLine && findings.iter().any(is_callback_of);
            if !is_only_a_callback && !findings.iter().any(covers) {
                findings.push(finding);
            }
        }
        findings.extend(decisions::interpreted_functions(self, &findings));
        findings.retain(|finding| {
            let is_explained = !matches!(finding.kind, FindingKind::HotLine | FindingKind::BuiltIn);
            self.percent(finding.cost_ms) >= if is_explained { MIN_PERCENT } else { MIN_PERCENT_UNEXPLAINED }
        });
        for finding in &mut findings {
            finding.excerpt = source::excerpt(&self.sources, &finding.place).unwrap_or_default().0;
            let place = finding.place.clone();
            blame(finding, lines.at(&place));
        }
        self.findings = ranking::ranked(findings, |finding, other| decisions.follows_from(finding, other, &lines));
    }

    /// Of equal causes, the earlier leads.
    fn explain_line(&self, line: &Line<'_>, mut causes: Vec<Finding>) -> Finding {
        causes.retain(|cause| cause.cost_ms >= MENTIONED_PART * line.time_ms);
        causes.sort_by(|a, b| b.cost_ms.total_cmp(&a.cost_ms));
        let is_leading = |cause: &Finding| cause.cost_ms >= LEADING_PART * line.time_ms;
        let helpful = causes.iter().position(|cause| is_leading(cause) && !cause.advice.is_empty());
        let mut finding = match helpful.or_else(|| causes.iter().position(is_leading)) {
            Some(index) => {
                let leader = causes.remove(index);
                let is_part_of_it = |cause: &Finding| cause.kind == FindingKind::BuiltIn && !leader.advice.is_empty();
                causes.retain(|cause| cause.place != leader.place && !is_part_of_it(cause));
                leader
            }
            None if line.work_ms() >= LEADING_PART * line.time_ms => {
                Finding::new(FindingKind::BuiltIn, line.hottest_place(), 0.0, "the time is in several built-ins")
            }
            None => {
                Finding::new(FindingKind::HotLine, line.hottest_place(), 0.0, "the time is in this line's own code")
            }
        };
        causes.dedup_by(|a, b| a.title == b.title);
        let aside = |cause: &Finding| format!("also: {} ({:.0}%)", cause.title, self.percent(cause.cost_ms));
        finding.details.extend(causes.iter().take(3).map(aside));
        let percent = self.percent(line.collector_ms);
        let has_collected = percent >= MIN_PERCENT && line.collector_ms >= MENTIONED_PART * line.time_ms;
        if has_collected && finding.kind != FindingKind::Survival {
            finding.details.push(format!("collections that began here took {percent:.0}%"));
        }
        if line.interpreted_ms >= LEADING_PART * line.time_ms {
            finding
                .details
                .push(format!("{:.0}% of this was in the interpreter", 100.0 * line.interpreted_ms / line.time_ms));
        }
        Finding { cost_ms: line.time_ms, ..finding }
    }
}

/// Says where the cost comes from. A package is not the reader's to change, so advice about its lines goes.
fn blame(finding: &mut Finding, line: Option<&Line<'_>>) {
    let package = finding.place.package().map(str::to_owned);
    if package.is_some() {
        finding.advice.clear();
    }
    let Some(line) = line.filter(|line| line.time_ms > 0.0) else { return };
    let sources = if package.is_some() { line.own_callers.ranked() } else { line.callers.ranked() };
    let Some(source) = sources.into_iter().next() else { return };
    let origin = format!(
        "{:.0}% of this comes from {} at {}",
        100.0 * source.time_ms / line.time_ms,
        source.function,
        source.place
    );
    match package {
        Some(package) => {
            finding.details.insert(0, format!("it is in {package}, and {origin}"));
            finding.reached_from = Some(source.place);
        }
        None => finding.details.push(origin),
    }
}
