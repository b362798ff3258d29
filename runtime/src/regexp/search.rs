//! The one way in which patterns are run.

use std::ops::{ControlFlow, Range};

use fanjet_regexp::{Captures, MatchError, Matcher, Subject};

use super::{Pattern, group_text, match_array};
use crate::gc::DataCell;
use crate::{Array, Backup, Chars, Gc, JsResult, JsString, Throw, Trace, Value, ValueList, Vm};

/// A realm's latest match, for `RegExp.$1` and its like. Native code builds its results from this too.
#[derive(Clone, Default, Trace)]
#[trace(backup = Backup::copy)]
pub struct LatestMatch {
    /// What was searched, unless nothing has matched yet.
    pub subject: Option<JsString>,
    /// `RegExp.input`, which scripts may also write.
    pub input: Option<JsString>,
    group_count: usize,
    /// The start and end of each group, and then whatever else the matcher had there.
    bounds: Vec<u32>,
}

impl LatestMatch {
    /// That of the current realm.
    pub fn of_realm(vm: &mut Vm) -> Gc<Self> {
        vm.realm_state(|_| Self::default())
    }

    /// Its groups.
    #[inline]
    pub fn captures(&self) -> Captures<'_> {
        Captures::from_bounds(&self.bounds[..2 * self.group_count])
    }

    /// Takes over the match that `matcher` has just found, and gives its end.
    #[inline(always)]
    fn record(&mut self, subject: JsString, group_count: usize, matcher: &mut Matcher) -> usize {
        self.subject = Some(subject);
        self.input = Some(subject);
        self.group_count = group_count;
        matcher.take_bounds(&mut self.bounds);
        self.bounds[1] as usize
    }
}

#[inline(always)]
fn text_of<'a>(vm: &mut Vm, subject: &'a JsString) -> Subject<'a> {
    match subject.chars(vm) {
        Chars::Latin1(bytes) => Subject::Latin1(bytes),
        Chars::Utf16(units) => Subject::Utf16(units),
    }
}

/// Looks for the first match at or after `from`, or exactly there if the pattern is sticky, and makes it the latest.
/// Gives its end. It serves no interrupt.
#[inline(always)]
pub(crate) fn search_unless_interrupted(
    vm: &mut Vm,
    pattern: Gc<Pattern>,
    subject: JsString,
    from: usize,
) -> Result<Option<usize>, MatchError> {
    let text = text_of(vm, &subject);
    let Pattern { regex, latest, .. } = DataCell::<Pattern>::of(pattern.0).data();
    match vm.matcher.try_compiled(regex, text, from) {
        ControlFlow::Break(false) => Ok(None),
        ControlFlow::Break(true) => {
            let latest: *mut LatestMatch = latest.data_mut(vm);
            // SAFETY: the data is in a cell of its own, so it is apart from the matcher, and nothing else borrows it.
            Ok(Some(unsafe { &mut *latest }.record(subject, regex.group_count(), &mut vm.matcher)))
        }
        ControlFlow::Continue(from) => search_further(vm, pattern, subject, from, |vm| vm.is_interrupted()),
    }
}

/// The whole search. It stops if `should_stop`, which is asked every so often.
#[inline(never)]
fn search_further(
    vm: &mut Vm,
    pattern: Gc<Pattern>,
    subject: JsString,
    from: usize,
    should_stop: fn(&mut Vm) -> bool,
) -> Result<Option<usize>, MatchError> {
    let text = text_of(vm, &subject);
    let Pattern { regex, latest, .. } = DataCell::<Pattern>::of(pattern.0).data();
    let mut matcher = std::mem::take(&mut vm.matcher);
    matcher.set_stack_limit(vm.heap_limit());
    let end = match matcher.find(regex, text, from, &mut || should_stop(vm)) {
        Ok(Some(_)) => Ok(Some(latest.data_mut(vm).record(subject, regex.group_count(), &mut matcher))),
        Ok(None) => Ok(None),
        Err(error) => Err(error),
    };
    vm.matcher = matcher;
    regex.report_work(text.width(), |work| vm.pattern_has_run(regex, text.width(), work));
    end
}

impl Gc<Pattern> {
    /// The first match at or after `from`, or exactly there if the pattern is sticky.
    #[inline(always)]
    pub fn search(self, vm: &mut Vm, subject: JsString, from: usize) -> JsResult<Option<Match>> {
        if !self.finds(vm, subject, from)? {
            return Ok(None);
        }
        let Range { start, end } = self.latest(vm).captures().range();
        Ok(Some(Match { pattern: self, subject, start, end }))
    }

    fn finds(self, vm: &mut Vm, subject: JsString, from: usize) -> JsResult<bool> {
        if vm.is_profiled() {
            return vm.profile_search(self, subject.len(), move |vm| self.finds_unobserved(vm, subject, from));
        }
        self.finds_unobserved(vm, subject, from)
    }

    #[inline(always)]
    fn finds_unobserved(self, vm: &mut Vm, subject: JsString, from: usize) -> JsResult<bool> {
        let mut outcome = search_unless_interrupted(vm, self, subject, from);
        if outcome == Err(MatchError::Interrupted) {
            outcome = search_further(vm, self, subject, from, |vm| vm.poll().is_err());
        }
        match outcome {
            Ok(end) => Ok(end.is_some()),
            Err(MatchError::Interrupted) => Err(Throw),
            Err(MatchError::StackExhausted) => Err(vm.range_error("Regular expression needs too much backtracking")),
        }
    }

    /// The latest match of its realm.
    #[inline]
    pub(crate) fn latest(self, vm: &Vm) -> &LatestMatch {
        self.data(vm).latest.data(vm)
    }
}

/// A match. Its groups are those of the realm's [`LatestMatch`], so they must be read before any script runs.
#[derive(Clone, Copy)]
pub struct Match {
    pattern: Gc<Pattern>,
    /// What was searched.
    pub subject: JsString,
    start: usize,
    end: usize,
}

impl Match {
    /// The whole match.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    /// Its groups.
    #[inline]
    pub fn captures<'a>(&self, vm: &'a Vm) -> Captures<'a> {
        self.pattern.latest(vm).captures()
    }

    /// What a group matched, or `undefined`.
    #[inline]
    pub fn group(&self, vm: &mut Vm, index: usize) -> Value {
        let range = self.captures(vm).group(index);
        group_text(vm, self.subject, range)
    }

    /// Appends each group from number `first` on.
    #[inline]
    pub fn push_groups(&self, vm: &mut Vm, values: &mut ValueList, first: usize) {
        for index in first..self.captures(vm).group_count() {
            let group = self.group(vm, index);
            values.push(vm, group);
        }
    }

    /// The array that `exec` gives.
    pub fn to_array(&self, vm: &mut Vm) -> Array {
        match_array(vm, self.pattern, self.subject)
    }
}
