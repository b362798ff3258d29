//! The causes that lie in what a program asks of built-ins, operators and the collector.

use std::collections::{BTreeMap, HashMap};

use super::lines::{Line, Lines, Spot};
use super::{Finding, FindingKind, Scope};
use crate::text::{grouped, size};
use crate::{Place, Record, SiteKind, Work};

/// Work counts as repeated from this many runs on, and its data as large from this mean size on.
const MANY_RUNS: u64 = 20;
const LARGE: u64 = 50;
/// Going through large data takes at least this long.
const LEAST_NS_PER_RUN: f64 = 80.0;
const LEAST_NS_PER_ELEMENT: f64 = 0.01;
/// Data counts as growing if it has become this many times as large.
const GROWTH: u64 = 4;
/// A search that does not go back takes under 30 ns for each character.
const BACKTRACKING_NS: f64 = 300.0;
/// Which it can also seem to take on a few characters, for the cost of starting.
const SLOW_SEARCH_NS: f64 = 20_000.0;
/// A place that allocates less in each of its milliseconds spends them on something else.
const MIN_BYTES_PER_MS: f64 = 500_000.0;
/// Data counts as surviving from this part on. The collector does nothing for the rest.
const SURVIVING_PART: f64 = 0.25;
/// If collections take this part of such a line, so does the rest of it: new memory is in no cache.
const COLLECTOR_PART: f64 = 0.1;

/// What is known to be slow when it is repeated.
#[derive(Clone, Copy, PartialEq)]
enum Habit {
    Search,
    Filter,
    Move,
    CopyArray,
    CopyObject,
    List,
    Sort,
    Parse,
    MakePattern,
    MakeCode,
    MakeFormatter,
    FormatByLocale,
    MakeError,
}

fn habit_of(name: &str) -> Option<Habit> {
    if let Some(method) = name.strip_prefix("Array.prototype.") {
        return Some(match method {
            "includes" | "indexOf" | "lastIndexOf" | "find" | "findIndex" | "findLast" | "findLastIndex" | "some" => {
                Habit::Search
            }
            "filter" => Habit::Filter,
            "shift" | "unshift" | "splice" => Habit::Move,
            "concat" | "slice" | "toSpliced" | "with" => Habit::CopyArray,
            "sort" | "toSorted" => Habit::Sort,
            _ => return None,
        });
    }
    Some(match name {
        "array spread" | "Array.from" => Habit::CopyArray,
        "object spread" | "Object.assign" | "structuredClone" => Habit::CopyObject,
        "Object.keys" | "Object.values" | "Object.entries" => Habit::List,
        "JSON.parse" => Habit::Parse,
        "RegExp" => Habit::MakePattern,
        "Function" | "eval" => Habit::MakeCode,
        "NumberFormat" | "DateTimeFormat" | "Collator" | "PluralRules" | "RelativeTimeFormat" | "ListFormat"
        | "Segmenter" => Habit::MakeFormatter,
        _ if name.contains(".toLocale") && name.ends_with("String") || name.ends_with(".localeCompare") => {
            Habit::FormatByLocale
        }
        _ if name.ends_with("Error") && !name.contains('.') => Habit::MakeError,
        _ => return None,
    })
}

/// `includes` for `Array.prototype.includes`.
fn short(name: &str) -> &str {
    name.split_once(".prototype.").map_or(name, |(_, method)| method)
}

impl Work {
    fn mean_size(&self) -> u64 {
        self.total_size / self.runs.max(1)
    }

    fn is_repeated(&self) -> bool {
        self.runs >= MANY_RUNS
    }

    fn is_growing(&self) -> bool {
        self.largest_size >= GROWTH * self.first_size.max(1)
    }

    fn times(&self) -> String {
        let when = if self.is_partial { "while it was interpreted, " } else { "" };
        if self.runs == 1 { format!("{when}it ran once") } else { format!("{when}it ran {} times", grouped(self.runs)) }
    }

    /// Such as "it ran 900 times, on 40 elements on average and 80 at most".
    fn describe(&self, unit: &str) -> String {
        let mean = grouped(self.mean_size());
        match self.is_partial {
            true => format!("{}, with {mean} steps in each on average", self.times()),
            false if self.mean_size() == self.largest_size => format!("{}, on {mean} {unit}", self.times()),
            false => {
                format!("{}, on {mean} {unit} on average and {} at most", self.times(), grouped(self.largest_size))
            }
        }
    }
}

/// The finding for repeated work that grows with its data.
fn linear(habit: Habit, name: &str, work: &Work, cost_ms: f64) -> Option<Finding> {
    let method = short(name);
    let new = |kind, title: String, unit| Finding::new(kind, &work.place, cost_ms, title).seen([work.describe(unit)]);
    let passes = |what: &str| new(FindingKind::LinearWork, format!("`{method}` {what}, again and again"), "elements");
    Some(match habit {
        Habit::Search => passes("searches a long array from one end")
            .advise("Keep the values in a Set, or in a Map by what you look for, and ask that."),
        Habit::Filter => passes("goes through a long array")
            .advise("If it is the same array each time, group it once, as with `Map.groupBy`, and look the groups up."),
        Habit::Move => passes("moves the elements of a long array").advise(
            "Add and remove at the end, with `push` and `pop`. Reverse the array once, or drop many elements with one `filter`.",
        ),
        // Its steps are those of one of its loops, which says little.
Habit::Sort => Finding { details: vec![work.times()], ..passes("sorts a long array") }
            .advise("Sort once, after all is added. If you need only the least or greatest element, keep track of that."),
        Habit::List => new(FindingKind::LinearWork, format!("`{name}` lists a large object, again and again"), "properties")
            .advise("List it once, outside the loop. If it changes meanwhile, use a Map, which knows its `size`."),
        Habit::CopyArray if work.is_growing() => {
            new(FindingKind::Copying, "a growing array is copied at each step".into(), "elements")
                .advise("Keep one array, and `push` onto it.")
        }
        Habit::CopyArray => new(FindingKind::Copying, "a long array is copied again and again".into(), "elements")
            .advise("Work on the one array, and pass an index where you now pass a part."),
        Habit::CopyObject if work.is_growing() => {
            new(FindingKind::Copying, "a growing object is copied at each step".into(), "properties")
                .advise("Keep one object or Map, and assign the new property to it.")
        }
        Habit::CopyObject => new(FindingKind::Copying, "a large object is copied again and again".into(), "properties")
            .advise("Change the one object, or split it so that only the small part which changes is copied."),
        Habit::Parse if work.mean_size() == work.largest_size => {
            new(FindingKind::Remaking, "text of the same length is parsed again and again".into(), "characters")
                .advise("If it is the same text, parse it once and keep the result.")
        }
        _ => return None,
    })
}

/// The finding for something costly that is made many times, whatever its size.
fn remade(habit: Habit, name: &str, work: &Work, cost_ms: f64) -> Option<Finding> {
    let (what, advice) = match habit {
        Habit::MakePattern => (
            "a regular expression is built".into(),
            "Build each pattern once, outside the loop or in a Map by its text.",
        ),
        Habit::MakeCode => {
            ("code is compiled from text".into(), "Make the function once, and pass it what varies as arguments.")
        }
        Habit::MakeFormatter => {
            (format!("an `Intl.{name}` is set up"), "Make it once, outside the loop, and use that one.")
        }
        Habit::FormatByLocale => (
            format!("`{}` works out its locale and options", short(name)),
            "Make one `Intl.NumberFormat`, `Intl.DateTimeFormat` or `Intl.Collator`, and call its method.",
        ),
        Habit::MakeError => (
            "an error is made, with its stack trace,".into(),
            "If this is a usual outcome, return a value for it instead of throwing.",
        ),
        _ => return None,
    };
    Some(
        Finding::new(FindingKind::Remaking, &work.place, cost_ms, format!("{what} again and again"))
            .seen([work.times()])
            .advise(advice),
    )
}

pub struct WorkAt<'a> {
    record: &'a Record,
    work: HashMap<&'a Place, &'a Work>,
    collector_ms: f64,
    surviving_bytes: u64,
}

impl<'a> WorkAt<'a> {
    pub fn of(record: &'a Record) -> Self {
        // Of the instructions at one place, that with the most data counts.
        let mut all: Vec<&Work> = record.work.iter().collect();
        all.sort_by_key(|work| (work.total_size, work.runs));
        let collections =
            record.costly_stacks().filter(|&(index, _)| record.site_of(index).kind == SiteKind::Collector);
        Self {
            record,
            work: all.into_iter().map(|work| (&work.place, work)).collect(),
            collector_ms: collections.map(|(_, stack)| stack.time_ms).sum(),
            surviving_bytes: record.stacks.iter().map(|stack| stack.surviving_bytes).sum(),
        }
    }

    fn recognize(&self, place: &Place, name: &str, cost_ms: f64, bytes: u64) -> Option<Finding> {
        let work = self.work.get(place).filter(|work| work.is_repeated())?;
        let habit = habit_of(name)?;
        // A short slice of a long array, or a `splice` at its end, goes through little of it.
        let nanoseconds = cost_ms * 1e6 / work.runs as f64;
        let goes_through = nanoseconds >= LEAST_NS_PER_RUN.max(LEAST_NS_PER_ELEMENT * work.mean_size() as f64);
        let has_copied = !matches!(habit, Habit::CopyArray | Habit::CopyObject) || bytes >= 2 * work.total_size;
        let is_linear = work.mean_size() >= LARGE && goes_through && has_copied;
        remade(habit, name, work, cost_ms).or_else(|| linear(habit, name, work, cost_ms).filter(|_| is_linear))
    }

    /// Repeated searches and sorts whose time is mostly in their callbacks, which may be on other lines.
    pub fn looping_calls(&self, lines: &Lines<'_>) -> Vec<Finding> {
        let record = self.record;
        let call_of = |index: usize| {
            let site = record.site_of(index);
            let has_callback = matches!(habit_of(&site.name), Some(Habit::Search | Habit::Filter | Habit::Sort));
            let caller = record.site_of(record.stacks[index].parent? as usize);
            (site.kind == SiteKind::BuiltIn && has_callback).then_some((caller.place.as_ref()?, &*site.name))
        };
        let times: BTreeMap<_, _> = record.time_under(call_of).into_iter().collect();
        let finding = |((place, name), time_ms): ((&Place, &str), f64)| {
            let own_ms = lines.spot(place).and_then(|spot| spot.work_ms.get(name)).copied().unwrap_or_default();
            let has_callbacks = time_ms > 1.1 * own_ms;
            self.recognize(place, name, time_ms, 0).filter(|_| has_callbacks).map(|finding| finding.within(Scope::Call))
        };
        times.into_iter().filter_map(finding).collect()
    }

    /// Each has the time that was measured for it.
    pub fn causes(&self, line: &Line<'_>) -> Vec<Finding> {
        let mut causes = Vec::from_iter(self.copy_through_json(line));
        for (&place, spot) in &line.spots {
            causes.extend(self.backtracking(place, spot));
            causes.extend(self.reading_while_joining(place, spot));
            for (&name, &time_ms) in &spot.work_ms {
                causes.push(
                    self.recognize(place, name, time_ms, spot.bytes)
                        .unwrap_or_else(|| self.measured(place, spot, name, time_ms)),
                );
            }
        }
        causes.extend(self.survival(line));
        causes
    }

    /// Work of which only the measurements are known.
    fn measured(&self, place: &Place, spot: &Spot<'_>, name: &str, time_ms: f64) -> Finding {
        let pattern = spot.pattern_ms.iter().max_by(|a, b| a.1.total_cmp(b.1)).filter(|&(_, &ms)| ms >= time_ms / 2.0);
        let title = match pattern {
            Some((pattern, _)) => format!("the time is in the regular expression {pattern}"),
            None => format!("the time is in {name}"),
        };
        let is_heavy = spot.bytes as f64 >= MIN_BYTES_PER_MS * spot.time_ms;
        let kind = if is_heavy { FindingKind::Allocation } else { FindingKind::BuiltIn };
        let counts = self.work.get(place).map(|work| match work.mean_size() {
            ..LARGE => work.times(),
            _ => work.describe("elements, properties or characters"),
        });
        let finding = Finding::new(kind, place, time_ms, title).seen(counts);
        let finding = finding.seen(is_heavy.then(|| format!("it allocated {}", size(spot.bytes))));
        match name.strip_prefix("Array.prototype.") {
            Some("map" | "filter" | "flatMap") if is_heavy => {
                finding.advise("If the array only feeds the next step, do both in one loop.")
            }
            _ => finding,
        }
    }

    fn copy_through_json(&self, line: &Line<'_>) -> Option<Finding> {
        let find = |name| line.spots.iter().find_map(|(&place, spot)| Some((place, *spot.work_ms.get(name)?)));
        let (place, parse_ms) = find("JSON.parse")?;
        let (_, stringify_ms) = find("JSON.stringify")?;
        let work = self.work.get(place).filter(|work| work.is_repeated())?;
        let title = "data is copied whole through JSON, again and again";
        let finding = Finding::new(FindingKind::Copying, place, parse_ms + stringify_ms, title);
        let advice = "Copy only what changes, as in `{ ...old, count: old.count + 1 }`, and share the rest.";
        Some(finding.seen([work.describe("characters")]).advise(advice))
    }

    fn backtracking(&self, place: &Place, spot: &Spot<'_>) -> Option<Finding> {
        let (pattern, &time_ms) = spot.pattern_ms.iter().max_by(|a, b| a.1.total_cmp(b.1))?;
        let work = self.work.get(place).filter(|work| !work.is_partial)?;
        let per_character = time_ms * 1e6 / work.total_size.max(1) as f64;
        if per_character < BACKTRACKING_NS || time_ms * 1e6 / (work.runs as f64) < SLOW_SEARCH_NS {
            return None;
        }
        let rate = format!(
            "that is {} ns for each character, where a plain search takes under 30",
            grouped(per_character as u64)
        );
        let advice = "Let the pattern match each text in one way only. Nested repetitions are the usual cause: \
                      `(\\w+\\s?)+` can be `\\w+(\\s\\w+)*\\s?`.";
        let finding = Finding::new(
            FindingKind::Backtracking,
            place,
            time_ms,
            format!("the regular expression {pattern} backtracks"),
        );
        Some(finding.seen([work.describe("characters"), rate]).advise(advice))
    }

    /// `+=` only links two strings. The next read joins them, and may have to copy both.
    fn reading_while_joining(&self, place: &Place, spot: &Spot<'_>) -> Option<Finding> {
        let work = self.work.get(place).filter(|work| work.is_repeated() && work.is_growing())?;
        let is_joined_often = 2 * work.unjoined_strings >= work.runs && work.mean_size() >= 20 * LARGE;
        let is_copied = spot.bytes >= work.total_size / 2;
        let title = "a growing string is copied each time that it is read";
        let finding =
            Finding::new(FindingKind::Copying, place, spot.time_ms, title).seen([work.describe("characters")]);
        let advice = "Finish the string before you read it. Keep what you need of it meanwhile in a variable.";
        (is_joined_often && is_copied).then(|| finding.advise(advice))
    }

    fn survival(&self, line: &Line<'_>) -> Option<Finding> {
        let part = line.surviving_bytes as f64 / line.bytes.max(1) as f64;
        if part < SURVIVING_PART || line.collector_ms < COLLECTOR_PART * line.time_ms {
            return None;
        }
        let title = "what this line allocates stays alive, and the collector has to go through it";
        let details = [
            format!("it allocated {}, of which {:.0}% survived a collection", size(line.bytes), 100.0 * part),
            format!(
                "that is {:.0}% of all that survived, and collections took {:.0}% of the time",
                100.0 * line.surviving_bytes as f64 / self.surviving_bytes as f64,
                self.record.percent(self.collector_ms)
            ),
        ];
        let advice = "Keep fewer of these objects alive at once: shrink the cache or list that holds them, \
                      reuse the old ones, or keep their numbers in a typed array.";
        Some(
            Finding::new(FindingKind::Survival, line.hottest_place(), line.time_ms, title).seen(details).advise(advice),
        )
    }
}
