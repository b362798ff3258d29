//! What was measured at each line of the program.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::stacks::Shares;
use crate::{Place, Record, Share, Site, SiteKind, SourceFile, Tier};

/// A longer line is minified, and each place in it counts as a line.
const MAX_LINE_BYTES: usize = 300;
/// The part of a line's time that must come through one caller for that to be its main one.
const MOST: f64 = 0.8;

/// The cost of one place.
#[derive(Default)]
pub struct Spot<'a> {
    /// All of it.
    pub time_ms: f64,
    /// That of its native code, with the operations and collections that this has started.
    pub native_ms: f64,
    pub bytes: u64,
    /// That of each built-in or operation that it has started, with all below it but callbacks.
    pub work_ms: BTreeMap<&'a str, f64>,
    pub pattern_ms: BTreeMap<&'a str, f64>,
}

#[derive(Default)]
pub struct Line<'a> {
    /// It has at least one.
    pub spots: BTreeMap<&'a Place, Spot<'a>>,
    pub time_ms: f64,
    /// The part of that in the line's own bytecode.
    pub interpreted_ms: f64,
    pub collector_ms: f64,
    pub bytes: u64,
    pub surviving_bytes: u64,
    /// Whether it was seen in a function that may have a loop.
    pub may_repeat: bool,
    /// The nearest other lines on its stacks, and the nearest that are in no package.
    pub callers: Shares<'a>,
    pub own_callers: Shares<'a>,
    is_minified: bool,
}

impl<'a> Line<'a> {
    pub fn hottest_place(&self) -> &'a Place {
        let hottest = self.spots.iter().max_by(|a, b| a.1.time_ms.total_cmp(&b.1.time_ms));
        hottest.expect("a line is made for a place").0
    }

    /// The time in built-ins and operations.
    pub fn work_ms(&self) -> f64 {
        self.spots.values().flat_map(|spot| spot.work_ms.values()).sum()
    }

    pub fn main_caller(&self) -> Option<Share> {
        self.callers.ranked().into_iter().find(|caller| caller.time_ms >= MOST * self.time_ms)
    }

    pub fn has(&self, place: &Place) -> bool {
        let own = self.hottest_place();
        if self.is_minified { own == place } else { is_on_same_line(own, place) }
    }
}

fn is_on_same_line(a: &Place, b: &Place) -> bool {
    a.line == b.line && a.file == b.file
}

pub struct Lines<'a> {
    sources: HashMap<&'a str, &'a SourceFile>,
    /// The ids of the functions that have no loop.
    loop_free: HashSet<u32>,
    /// The column is 0 unless the line is minified.
    lines: BTreeMap<(&'a str, u32, u32), Line<'a>>,
}

impl<'a> Lines<'a> {
    pub fn of(record: &'a Record) -> Self {
        let sources = record.sources.iter().map(|source| (&*source.name, source)).collect();
        let loop_free = record.functions.iter().filter(|it| it.is_loop_free).map(|it| it.id).collect();
        let mut lines = Self { sources, loop_free, lines: BTreeMap::new() };
        for (index, _) in record.costly_stacks() {
            lines.add(record, index);
        }
        lines
    }

    fn column_of(&self, place: &Place) -> u32 {
        let source = self.sources.get(&*place.file);
        let text = source.and_then(|source| source.lines.get((place.line as usize).wrapping_sub(1)));
        if text.is_some_and(|text| text.len() > MAX_LINE_BYTES) { place.column } else { 0 }
    }

    fn add(&mut self, record: &'a Record, index: usize) {
        let stack = &record.stacks[index];
        let time = stack.time_ms;
        let Some(script @ Site { place: Some(place), .. }) = record.scripts_on(index).next() else { return };
        let sites = record.outwards(index).map(|outer| record.site_of(outer));
        let work: Vec<&Site> = sites.take_while(|site| site.kind != SiteKind::Script).collect();
        let has = |kind| work.iter().any(|site| site.kind == kind);

        let column = self.column_of(place);
        let line = self.lines.entry((&place.file, place.line, column)).or_default();
        line.is_minified = column != 0;
        line.may_repeat |= !script.function_id.is_some_and(|id| self.loop_free.contains(&id));
        line.time_ms += time;
        line.bytes += stack.allocated_bytes;
        line.surviving_bytes += stack.surviving_bytes;
        let is_interpreted = script.tier == Some(Tier::Interpreted);
        if has(SiteKind::Collector) {
            line.collector_ms += time;
        } else if is_interpreted && !has(SiteKind::BuiltIn) && !has(SiteKind::Operation) {
            line.interpreted_ms += time;
        }
        let is_elsewhere = |site: &&Site| {
            site.place
                .as_ref()
                .is_some_and(|other| if column == 0 { !is_on_same_line(other, place) } else { other != place })
        };
        if let Some(caller) = record.scripts_on(index).find(is_elsewhere) {
            line.callers.add(caller, time);
        }
        if let Some(caller) = record.own_frame_on(index) {
            line.own_callers.add(caller, time);
        }

        let spot = line.spots.entry(place).or_default();
        spot.time_ms += time;
        spot.bytes += stack.allocated_bytes;
        if !is_interpreted && !has(SiteKind::BuiltIn) {
            spot.native_ms += time;
        }
        if let Some(outermost) = work.last().filter(|site| matches!(site.kind, SiteKind::BuiltIn | SiteKind::Operation))
        {
            *spot.work_ms.entry(&outermost.name).or_default() += time;
        }
        if let Some(pattern) = work.iter().find(|site| site.kind == SiteKind::RegularExpression) {
            *spot.pattern_ms.entry(&pattern.name).or_default() += time;
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Line<'a>> {
        self.lines.values()
    }

    pub fn at<'b>(&'b self, place: &'b Place) -> Option<&'b Line<'b>> {
        self.lines.get(&(&*place.file, place.line, self.column_of(place)))
    }

    pub fn spot<'b>(&'b self, place: &'b Place) -> Option<&'b Spot<'b>> {
        self.at(place)?.spots.get(place)
    }
}
