//! How one run differs from an earlier one.

use std::collections::BTreeMap;
use std::fmt;

use crate::Record;
use crate::text::{line, size};

const SHOWN_FUNCTIONS: usize = 8;
/// A function's change is shown from this percentage of the longer run on.
const MIN_PERCENT: f64 = 1.0;

/// Two records. It prints as a report.
pub struct Comparison<'a> {
    before: &'a Record,
    after: &'a Record,
}

impl Record {
    /// This run beside the `baseline`.
    pub fn compared_with<'a>(&'a self, baseline: &'a Self) -> Comparison<'a> {
        Comparison { before: baseline, after: self }
    }

    /// The time at each function's own lines, inlined or not. An edit moves lines, so those are no part of its key.
    fn time_by_function(&self) -> BTreeMap<(&str, &str), f64> {
        let mut times = BTreeMap::new();
        for path in &self.paths {
            let frame = &path.frames[0];
            let name = if frame.function.starts_with("<anonymous ") { "<anonymous>" } else { &frame.function };
            // Nor is the folder, which differs between checkouts.
            let file = frame.place.file.rsplit(['/', '\\']).next().unwrap_or_default();
            *times.entry((name, file)).or_default() += path.time_ms;
        }
        times
    }
}

impl Comparison<'_> {
    /// By how many percent the time has grown. A baseline counts as at least one sample's millisecond.
    pub fn slowdown_percent(&self) -> f64 {
        100.0 * (self.after.time_ms - self.before.time_ms) / self.before.time_ms.max(1.0)
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { before, after } = *self;
        writeln!(f, "Time: {:.0} ms, was {:.0} ms ({:+.1}%)", after.time_ms, before.time_ms, self.slowdown_percent())?;
        writeln!(f, "Allocated: {}, was {}", size(after.allocated_bytes), size(before.allocated_bytes))?;
        writeln!(f, "Deoptimizations: {}, was {}", after.deopts.len(), before.deopts.len())?;

        let mut times: BTreeMap<_, _> =
            before.time_by_function().into_iter().map(|(key, old)| (key, (old, 0.0))).collect();
        for (key, new) in after.time_by_function() {
            times.entry(key).or_insert((0.0, 0.0)).1 = new;
        }
        let least = before.time_ms.max(after.time_ms) * MIN_PERCENT / 100.0;
        let mut changes: Vec<_> = times.into_iter().filter(|(_, (old, new))| (new - old).abs() >= least).collect();
        changes.sort_by(|(_, a), (_, b)| (b.1 - b.0).abs().total_cmp(&(a.1 - a.0).abs()));
        if !changes.is_empty() {
            writeln!(f, "\nFunctions")?;
        }
        for ((name, file), (old, new)) in changes.into_iter().take(SHOWN_FUNCTIONS) {
            line(f, 0, format_args!("{:+8.0} ms  {name} in {file}: {new:.0} ms, was {old:.0} ms", new - old))?;
        }

        let is_new = |new: &&crate::Finding| {
            new.cost_ms >= least
                && !before.findings.iter().any(|old| (old.kind, &old.excerpt) == (new.kind, &new.excerpt))
        };
        for (index, finding) in after.findings.iter().filter(is_new).take(SHOWN_FUNCTIONS).enumerate() {
            if index == 0 {
                writeln!(f, "\nNew findings")?;
            }
            line(f, 0, format_args!("{:8.0} ms  {}: {}", finding.cost_ms, finding.place, finding.title))?;
        }
        Ok(())
    }
}
