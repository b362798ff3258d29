//! The record for a terminal: short, unless one function is asked for.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Write};

use crate::{
    Call, ChoiceKind, Compilation, Finding, Function, Obstacle, Path, Place, Record, SiteKind, Tier, Verdict, source,
};

/// What the short report shows: this many findings, functions, and lines of each kind under a function.
const FINDINGS: usize = 5;
const FUNCTIONS: usize = 5;
const LINES: usize = 3;
const DETAILS: usize = 5;
/// Deeper calls are indented no further.
const MAX_INDENTS: u32 = 100;
/// With fewer samples, percentages mean little.
const MIN_SAMPLES: u32 = 50;

impl Record {
    /// The findings that cost most, and a summary of the hottest functions.
    pub fn text(&self) -> String {
        Report { record: self, only: None }.to_string()
    }

    /// All that is known of the functions called `name`, if there is one.
    pub fn text_of(&self, name: &str) -> Option<String> {
        let is_known = self.functions.iter().any(|function| function.name == name);
        is_known.then(|| Report { record: self, only: Some(name) }.to_string())
    }
}

pub(crate) fn size(bytes: u64) -> String {
    if bytes < 1_000_000 { format!("{} kB", bytes / 1000) } else { format!("{:.1} MB", bytes as f64 / 1e6) }
}

/// Such as `1,250,000`.
pub(crate) fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Writes one line. Names and excerpts come from the program, and must not steer the terminal.
pub(crate) fn line(f: &mut fmt::Formatter<'_>, indent: usize, text: impl fmt::Display) -> fmt::Result {
    write!(f, "{:indent$}", "")?;
    for c in text.to_string().chars() {
        f.write_char(if c.is_control() { ' ' } else { c })?;
    }
    writeln!(f)
}

/// A place under the heading of `function`, which has given the file.
fn near(function: &Function, place: &Place) -> String {
    if place.file == function.place.file { format!("{}:{}", place.line, place.column) } else { place.to_string() }
}

struct Report<'a> {
    record: &'a Record,
    only: Option<&'a str>,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let record = self.record;
        let bytes = size(record.allocated_bytes);
        let compilations = count(record.compilations.len(), "compilation");
        let deopts = count(record.deopts.len(), "deoptimization");
        let Record { time_ms, policy, .. } = record;
        line(f, 0, format_args!("{time_ms:.0} ms, {bytes} allocated, {compilations}, {deopts}. Policy: {policy}."))?;
        if record.samples < MIN_SAMPLES {
            writeln!(f, "The run was short ({}), so the shares are rough.", count(record.samples as usize, "sample"))?;
        }
        self.kinds_of_work(f)?;
        let is_shown = |function: &&Function| {
            self.only.map_or(record.percent(function.time_ms) >= 1.0, |name| name == function.name)
        };
        let functions: Vec<_> = record.functions.iter().filter(is_shown).take(self.limit(FUNCTIONS)).collect();
        let is_inside = |Finding { place, .. }: &&Finding| {
            let holds = |function: &&Function| {
                function.place.file == place.file && (function.place.line..=function.last_line).contains(&place.line)
            };
            let is_inlined_here = |path: &Path| {
                let own = &path.frames[..=path.owner()];
                own[0].place == *place && own.iter().any(|frame| Some(&*frame.function) == self.only)
            };
            self.only.is_none() || functions.iter().any(holds) || record.paths.iter().any(is_inlined_here)
        };
        let findings: Vec<_> = record.findings.iter().filter(is_inside).take(self.limit(FINDINGS)).collect();
        writeln!(f, "\n{}", if findings.is_empty() { "No line stands out." } else { "Findings" })?;
        for (finding, rank) in findings.into_iter().zip(1..) {
            self.finding(f, rank, finding)?;
        }
        if self.only.is_none() {
            if record.findings.len() > FINDINGS {
                writeln!(f, "\nFor {} more, add --html OUT or --json.", record.findings.len() - FINDINGS)?;
            }
            self.packages(f)?;
        }
        if !functions.is_empty() {
            writeln!(f, "\nFunctions")?;
            for function in functions {
                self.function(f, function)?;
            }
            if self.only.is_none() {
                writeln!(f, "\nFor every decision in one function, add --function NAME.")?;
            }
        }
        Ok(())
    }
}

impl Report<'_> {
    fn limit(&self, short: usize) -> usize {
        if self.only.is_some() { usize::MAX } else { short }
    }

    /// Such as "Script 60%, built-ins 30%, collector 10%."
    fn kinds_of_work(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let record = self.record;
        let kinds = [
            (SiteKind::Script, "the program's code"),
            (SiteKind::BuiltIn, "built-ins"),
            (SiteKind::Operation, "slow operations"),
            (SiteKind::RegularExpression, "regular expressions"),
            (SiteKind::Collector, "the collector"),
        ];
        let mut times: BTreeMap<SiteKind, f64> = BTreeMap::new();
        for (index, stack) in record.stacks.iter().enumerate() {
            *times.entry(record.site_of(index).kind).or_default() += stack.time_ms;
        }
        let percent = |kind| record.percent(times.get(&kind).copied().unwrap_or_default());
        let shown = kinds.into_iter().filter(|&(kind, _)| percent(kind) >= 0.5);
        let parts: Vec<String> = shown.map(|(kind, name)| format!("{:.0}% in {name}", percent(kind))).collect();
        if !parts.is_empty() {
            write!(f, "{}. ", parts.join(", "))?;
        }
        writeln!(f, "Compiling took {:.0} ms more.", times.get(&SiteKind::Compiler).unwrap_or(&record.compile_ms))
    }

    fn packages(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let record = self.record;
        let shown = record.packages.iter().filter(|package| record.percent(package.time_ms) >= 1.0);
        for (index, package) in shown.take(FUNCTIONS).enumerate() {
            if index == 0 {
                writeln!(f, "\nPackages\n")?;
            }
            line(f, 0, format_args!("{:5.1}%  {}", record.percent(package.time_ms), package.name))?;
            for entry in package.entries.iter().take(LINES) {
                line(
                    f,
                    8,
                    format_args!("{:5.1}% from {} at {}", record.percent(entry.time_ms), entry.function, entry.place),
                )?;
            }
        }
        Ok(())
    }

    fn finding(&self, f: &mut fmt::Formatter<'_>, rank: usize, finding: &Finding) -> fmt::Result {
        let Finding { place, title, advice, cost_ms, .. } = finding;
        writeln!(f)?;
        line(f, 0, format_args!("{rank}. {place}: {title} ({:.0}% of the time)", self.record.percent(*cost_ms)))?;
        if let Some((excerpt, before)) = source::excerpt(&self.record.sources, place) {
            line(f, 3, format_args!("{:>5} | {excerpt}", place.line))?;
            line(f, 3, format_args!("{:width$} | {:before$}^", "", "", width = place.line.to_string().len().max(5)))?;
        } else if !finding.excerpt.is_empty() {
            line(f, 3, format_args!("{:>5} | {}", place.line, finding.excerpt))?;
        }
        for detail in finding.details.iter().take(self.limit(DETAILS)) {
            line(f, 3, detail)?;
        }
        if advice.is_empty() { Ok(()) } else { line(f, 3, format_args!("Change: {advice}")) }
    }

    fn function(&self, f: &mut fmt::Formatter<'_>, function: &Function) -> fmt::Result {
        let record = self.record;
        let mut tier = match (function.tier, &function.not_optimizable) {
            (Tier::Interpreted, Some(reason)) => format!("interpreted, because {reason}"),
            (Tier::Interpreted, None) => "interpreted".into(),
            (Tier::Inlined, _) => "inlined".into(),
            (Tier::Optimized, _) => "optimized".into(),
        };
        let interpreted = if function.tier == Tier::Interpreted { 0.0 } else { function.interpreted_ms };
        for (time, what) in [(interpreted, "in the interpreter"), (function.inlined_ms, "more inside its callers")] {
            if record.percent(time) >= 0.5 {
                write!(tier, ", {:.0}% {what}", record.percent(time))?;
            }
        }
        let share = record.percent(function.time_ms);
        let bytes = size(function.allocated_bytes);
        writeln!(f)?;
        line(f, 0, format_args!("{share:5.1}%  {}  {}  {tier}, {bytes}", function.name, function.place))?;
        for caller in record.callers_of(function.id).into_iter().take(self.limit(2)) {
            let percent = record.percent(caller.time_ms);
            line(
                f,
                8,
                format_args!("{percent:5.1}% called from {} at {}", caller.function, near(function, &caller.place)),
            )?;
        }
        self.paths(f, function)?;
        let own = || record.compilations.iter().filter(|compilation| compilation.function_id == function.id);
        if self.only.is_some() {
            for compilation in own() {
                self.compilation(f, function, compilation)?;
            }
            self.inlined_copies(f, function)?;
        } else if let Some(last) = own().rfind(|compilation| compilation.installed_ms.is_some()) {
            self.compilation(f, function, last)?;
        }
        let mut seen = HashSet::new();
        let deopts = record.deopts.iter().filter(|deopt| deopt.function_id == function.id);
        let deopts = deopts.filter(|deopt| seen.insert((deopt.compilation, &deopt.place, &deopt.reason)));
        for deopt in deopts.take(self.limit(LINES)) {
            let place = near(function, &deopt.place);
            line(f, 8, format_args!("compilation {} was deoptimized at {place}: {}", deopt.compilation, deopt.reason))?;
        }
        Ok(())
    }

    /// Paths that differ only in their columns, or in callers that are further out, are one.
    fn paths(&self, f: &mut fmt::Formatter<'_>, function: &Function) -> fmt::Result {
        let is_on = |path: &&Path| {
            let own = &path.frames[if self.only.is_some() { 0 } else { path.owner() }..=path.owner()];
            own.iter().any(|frame| frame.function_id == function.id)
        };
        let mut merged: BTreeMap<String, (f64, u64)> = BTreeMap::new();
        for path in self.record.paths.iter().filter(is_on) {
            let frames = path.frames.iter().take(path.owner() + 2).rev();
            let names: Vec<String> = frames.map(|frame| format!("{}:{}", frame.function, frame.place.line)).collect();
            let cost = merged.entry(names.join(" > ")).or_default();
            *cost = (cost.0 + path.time_ms, cost.1 + path.allocated_bytes);
        }
        let mut merged: Vec<_> = merged.into_iter().collect();
        merged.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));
        for (names, (time, bytes)) in merged.into_iter().take(self.limit(LINES)) {
            line(f, 8, format_args!("{:5.1}% {:>9}  {names}", self.record.percent(time), size(bytes)))?;
        }
        Ok(())
    }

    fn compilation(&self, f: &mut fmt::Formatter<'_>, function: &Function, compilation: &Compilation) -> fmt::Result {
        let Compilation { id, backend, calls, allocations, megamorphic, .. } = compilation;
        let entry = compilation.entry_line.map(|line| format!(", entered at line {line}")).unwrap_or_default();
        let unused = if compilation.installed_ms.is_none() { ", never used" } else { "" };
        let provisional = if compilation.provisional { ", with lean budgets" } else { "" };
        let inlined = calls.iter().filter(|call| call.verdict == Verdict::Inlined).count();
        let removed = allocations.iter().filter(|allocation| allocation.removed).count();
        let present = calls.iter().filter(|call| call.obstacle != Some(Obstacle::Absent)).count();
        let mut summary = match present {
            0 => "no calls".into(),
            _ => format!("{inlined} of {} inlined", count(present, "call")),
        };
        if !allocations.is_empty() {
            write!(summary, ", {removed} of {} removed", count(allocations.len(), "allocation"))?;
        }
        line(f, 8, format_args!("compilation {id} by {backend}{provisional}{entry}{unused}: {summary}"))?;

        let is_deep = self.only.is_some();
        let is_left = |call: &&Call| call.verdict == Verdict::Refused && call.obstacle != Some(Obstacle::Absent);
        let mut shown: Vec<&Call> = calls.iter().filter(|call| is_deep || is_left(call)).collect();
        if !is_deep {
            shown.sort_by(|a, b| b.frequency.unwrap_or(0.0).total_cmp(&a.frequency.unwrap_or(0.0)));
            let mut places = HashSet::new();
            shown.retain(|call| places.insert(&call.place));
        }
        for call in shown.into_iter().take(self.limit(LINES)) {
            line(
                f,
                10 + if is_deep { 2 * call.depth.min(MAX_INDENTS) as usize } else { 0 },
                call_line(function, call),
            )?;
        }
        for allocation in allocations.iter().filter(|made| is_deep || !made.removed).take(self.limit(LINES)) {
            let escapes = allocation.escapes.iter().take(self.limit(1));
            let escapes: Vec<String> = escapes
                .map(|escape| format!("{} at {}", escape.kind.phrase(), near(function, &escape.place)))
                .collect();
            let fate =
                if allocation.removed { "removed".into() } else { format!("kept: it {}", escapes.join(", and ")) };
            line(f, 10, format_args!("{} {} {fate}", near(function, &allocation.place), allocation.what))?;
        }
        let mut places = HashSet::new();
        for site in megamorphic.iter().filter(|site| places.insert(&site.place)).take(self.limit(LINES)) {
            let shapes = match &site.shapes[..] {
                [] => String::new(),
                all if is_deep => format!(": {}", all.join(", ")),
                all => format!(", {}", count(all.len(), "shape")),
            };
            line(f, 10, format_args!("{} megamorphic {}{shapes}", near(function, &site.place), site.access))?;
        }
        let choices = compilation.choices.iter().filter(|choice| is_deep || choice.kind == ChoiceKind::ChainNotFused);
        for choice in choices.take(self.limit(LINES)) {
            line(f, 10, format_args!("{} {}: {}", near(function, &choice.place), choice.kind.phrase(), choice.reason))?;
        }
        Ok(())
    }

    /// What other compilations decided about calls of `function`.
    fn inlined_copies(&self, f: &mut fmt::Formatter<'_>, function: &Function) -> fmt::Result {
        for compilation in self.record.compilations.iter().filter(|other| other.function_id != function.id) {
            for call in compilation.calls.iter().filter(|call| call.callee == function.name) {
                let id = compilation.id;
                let name = &compilation.function;
                line(f, 8, format_args!("in compilation {id} of {name}: {}", call_line(function, call)))?;
            }
        }
        Ok(())
    }
}

fn call_line(function: &Function, call: &Call) -> String {
    let frequency = call
        .frequency
        .map_or("unknown".into(), |frequency| format!("{frequency:.*}", if frequency < 100.0 { 2 } else { 0 }));
    let verdict = if call.verdict == Verdict::Inlined { "inlined" } else { "refused" };
    format!("{} {}, frequency {frequency}, {verdict}: {}", near(function, &call.place), call.callee, call.reason)
}
