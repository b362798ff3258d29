//! The causes that lie in what the compiler decided.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::lines::{Line, Lines, Spot};
use super::{Finding, FindingKind, Scope};
use crate::text::size;
use crate::{Allocation, Call, Deopt, DeoptKind, Escape, EscapeKind, MegamorphicSite, Obstacle, Place, Record};

/// Enough shapes to show how they differ.
const SHOWN_SHAPES: usize = 4;
/// What the author wrote, and the word for it. The storage that comes with such a thing names no finding.
const WRITTEN: [(&str, &str); 5] = [
    ("closure", "function"),
    ("array", "array"),
    ("object", "object"),
    ("arguments", "`arguments` object"),
    ("context", "scope of captured variables"),
];

pub struct Decisions<'a> {
    record: &'a Record,
    megamorphic: HashMap<&'a Place, &'a MegamorphicSite>,
    refused: HashMap<&'a Place, &'a Call>,
    /// With the index in [`WRITTEN`].
    kept: BTreeMap<&'a Place, (usize, &'a Escape)>,
    /// The failed guesses after which the place is compiled to slower code that covers both cases.
    widened: HashMap<&'a Place, &'a Deopt>,
}

impl<'a> Decisions<'a> {
    pub fn of(record: &'a Record) -> Self {
        // The latest compilation knows the most shapes.
        let sites = record.compilations.iter().flat_map(|compilation| &compilation.megamorphic);
        // Earlier code may have had less feedback, and what provisional code refuses is no fault of the program.
        let mut seen = HashSet::new();
        let latest = record.compilations.iter().rev().filter(|it| seen.insert((it.function_id, it.entry_line)));
        let lasting: Vec<_> = latest.filter(|compilation| !compilation.provisional).collect();
        let calls = lasting.iter().flat_map(|compilation| &compilation.calls);
        let mut kept: BTreeMap<&Place, (usize, &Escape)> = BTreeMap::new();
        for Allocation { what, place, escapes, .. } in lasting.iter().flat_map(|compilation| &compilation.allocations) {
            if let (Some(rank), Some(escape)) =
                (WRITTEN.iter().position(|(name, _)| name == what), escapes.iter().min())
            {
                kept.entry(place).and_modify(|old| *old = (*old).min((rank, escape))).or_insert((rank, escape));
            }
        }
        // With no odd value to show, the place's time may well be what it always was.
        let stays_slower = |deopt: &&Deopt| {
            !matches!(deopt.kind, DeoptKind::NewCode | DeoptKind::SecondClosure | DeoptKind::Invalidated)
                && deopt.reason.contains(", got ")
        };
        Self {
            record,
            megamorphic: sites.map(|site| (&site.place, site)).collect(),
            refused: calls.filter(|call| call_advice(call).is_some()).map(|call| (&call.place, call)).collect(),
            kept,
            widened: record.deopts.iter().rev().filter(stays_slower).map(|deopt| (&deopt.place, deopt)).collect(),
        }
    }

    /// At most one for each place, with the time of that place's native code.
    pub fn causes(&self, line: &Line<'_>, lines: &Lines<'_>) -> Vec<Finding> {
        let cause = |(&place, spot): (&&Place, &Spot<'_>)| {
            let megamorphic = self.megamorphic.get(place).map(|site| megamorphic(site, spot.native_ms));
            megamorphic
                .or_else(|| self.refused.get(place).map(|call| not_inlined(call, spot.native_ms)))
                .or_else(|| self.escape(place, spot, lines))
                .or_else(|| self.widened.get(place).map(|deopt| thrown_away(deopt, spot.native_ms)))
        };
        let mut causes: Vec<Finding> = Vec::new();
        // The places of one line that have the same trouble are one cause.
        for cause in line.spots.iter().filter_map(cause) {
            match causes.iter_mut().find(|other| other.kind == cause.kind) {
                Some(other) if other.cost_ms < cause.cost_ms => {
                    *other = Finding { cost_ms: other.cost_ms + cause.cost_ms, ..cause }
                }
                Some(other) => other.cost_ms += cause.cost_ms,
                None => causes.push(cause),
            }
        }
        causes
    }

    /// Whether the time of `finding` has the cause that `other` names.
    pub fn follows_from(&self, finding: &Finding, other: &Finding, lines: &Lines<'_>) -> bool {
        match (finding.kind, other.kind) {
            // A callee's lines pay for its frame and for checking its arguments.
            (FindingKind::HotLine, FindingKind::NotInlined) => {
                let caller = lines.at(&finding.place).filter(|line| !line.may_repeat).and_then(Line::main_caller);
                caller.zip(lines.at(&other.place)).is_some_and(|(caller, line)| line.has(&caller.place))
            }
            (FindingKind::Escape, FindingKind::Escape) => {
                let escape_of = |finding: &Finding| self.kept.get(&finding.place).map(|&(_, escape)| escape);
                escape_of(finding) == escape_of(other)
            }
            _ => false,
        }
    }

    fn escape(&self, place: &Place, spot: &Spot<'_>, lines: &Lines<'_>) -> Option<Finding> {
        let &(rank, escape) = self.kept.get(place).filter(|_| spot.bytes > 0)?;
        let (kind, what) = WRITTEN[rank];
        let line = escape.place.line;
        let holder = self.kept.get(&escape.place).map(|&(rank, _)| WRITTEN[rank].0);
        let refusal = self.refused.get(&escape.place).filter(|_| escape.kind == EscapeKind::Passed);
        let mut why = format!("it {} at {}", escape.kind.phrase(), escape.place);
        let advice = match (escape.kind, refusal) {
            (_, Some(call)) => {
                why = format!("{why}: {}", call.reason);
                call_advice(call).unwrap_or_default()
            }
            (EscapeKind::Stored, _) if holder == Some("arguments") => {
                let function = self.record.functions.iter().find(|function| function.place == escape.place);
                let name = function.map_or("the function", |function| &function.name);
                why = format!(
                    "it is put in the `arguments` of {name} at {}, which has to be a real object",
                    escape.place
                );
                format!("Give {name} named parameters in place of `arguments`.")
            }
            // Data that is stored is mostly meant to be.
            (EscapeKind::Stored, _) if kind == "closure" => {
                format!("Store plain values at line {line}, or store the function only when it is needed.")
            }
            (EscapeKind::Passed, _) if kind == "closure" => {
                "Make the function once, and pass it what varies as arguments.".into()
            }
            _ => String::new(),
        };
        let shares_the_cause =
            |&(&other, &(_, its)): &(&&Place, &(usize, &Escape))| its == escape && other.line != place.line;
        let others: Vec<f64> = self
            .kept
            .iter()
            .filter(shares_the_cause)
            .filter_map(|(other, _)| Some(lines.spot(other)?.native_ms))
            .collect();
        let percent = self.record.percent(others.iter().sum());
        let company = (percent >= super::MIN_PERCENT)
            .then(|| format!("allocations on other lines take {percent:.0}% more, for the same reason"));
        let title = format!("a new {what} has to be allocated each time");
        let details = [why, format!("that came to {}", size(spot.bytes))];
        Some(Finding::new(FindingKind::Escape, place, spot.native_ms, title).seen(details).seen(company).advise(advice))
    }
}

fn megamorphic(site: &MegamorphicSite, cost_ms: f64) -> Finding {
    let all = &site.shapes;
    let more = if all.len() > SHOWN_SHAPES { ", ..." } else { "" };
    let shapes = format!("{} shapes seen: {}{more}", all.len(), all[..all.len().min(SHOWN_SHAPES)].join(", "));
    let title = format!("the {} is megamorphic: it meets too many kinds of object", site.access);
    let advice = match site.access.starts_with("keyed") {
        true => "For keys that vary, use a Map.",
        false => {
            "Give the objects that reach this line one shape: make them in one place, with the same properties in the same order."
        }
    };
    Finding::new(FindingKind::Megamorphic, &site.place, cost_ms, title)
        .seen((!all.is_empty()).then_some(shapes))
        .advise(advice)
}

fn not_inlined(call: &Call, cost_ms: f64) -> Finding {
    let title = format!("the call of {} is not inlined", call.callee);
    let finding = Finding::new(FindingKind::NotInlined, &call.place, cost_ms, title);
    finding.seen([call.reason.clone()]).advise(call_advice(call).unwrap_or_default())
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

fn thrown_away(deopt: &Deopt, cost_ms: f64) -> Finding {
    let advice = match deopt.kind {
        DeoptKind::NewCode => "",
        DeoptKind::Type => "Keep the values here to one type: convert the odd ones where they enter the program.",
        DeoptKind::Overflow => "Keep the result within 32 bits with `| 0` or Math.imul, if that is what is meant.",
        DeoptKind::Shape => "Give the objects that reach this line the same properties, in the same order.",
        DeoptKind::Elements => "Stay within the array's length, leave no holes, and keep its elements to one type.",
        DeoptKind::Target => "Call the same function here throughout, or give the new one a call of its own.",
        DeoptKind::SecondClosure => "Make the function once, and pass it what varies as arguments.",
        DeoptKind::Invalidated => "Make this change before the hot code first runs, or keep what varies in a local.",
    };
    let title = format!("the code of {} was thrown away here", deopt.function);
    Finding::new(FindingKind::Deoptimization, &deopt.place, cost_ms, title).seen([deopt.reason.clone()]).advise(advice)
}

/// The functions that have had to be interpreted, for good or after losing their code at a place that `found` lacks.
pub fn interpreted_functions(record: &Record, found: &[Finding]) -> Vec<Finding> {
    let mut by_place: BTreeMap<&Place, Finding> = BTreeMap::new();
    for deopt in &record.deopts {
        by_place.entry(&deopt.place).or_insert_with(|| thrown_away(deopt, 0.0)).cost_ms += deopt.lost_ms;
    }
    by_place.retain(|&place, _| {
        !found.iter().any(|other| other.kind == FindingKind::Deoptimization && other.place == *place)
    });
    let note = || ["the time is that of the whole function in the interpreter, until it had code again".to_owned()];
    let mut findings: Vec<Finding> = by_place.into_values().map(|finding| finding.seen(note())).collect();
    for function in &record.functions {
        let Some(reason) = &function.not_optimizable else { continue };
        let title = format!("{} stays in the interpreter, because {reason}", function.name);
        let finding = Finding::new(FindingKind::NotOptimizable, &function.place, function.interpreted_ms, title);
        findings.push(finding.advise("Move its hot code into a function of its own."));
    }
    findings.into_iter().map(|finding| finding.within(Scope::Function)).collect()
}
