//! The one way in which patterns are run.

use std::ops::{ControlFlow, Range};

use fanjet_regexp::{Captures, MatchError, Matcher, Subject};
use smallvec::SmallVec;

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
        Captures::from_bounds(&self.bounds)
    }

    #[inline(always)]
    fn record(&mut self, subject: JsString, captures: Captures<'_>) {
        self.subject = Some(subject);
        self.input = Some(subject);
        if self.bounds.len() != captures.bounds().len() {
            self.bounds.resize(captures.bounds().len(), 0);
        }
        copy_bounds(captures.bounds(), &mut self.bounds);
    }
}

/// Most matches have only two bounds, which need no call.
#[inline(always)]
fn copy_bounds(source: &[u32], target: &mut [u32]) {
    match (source, target) {
        (&[start, end], [target_start, target_end]) => (*target_start, *target_end) = (start, end),
        (_, target) => target.copy_from_slice(source),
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
/// Gives its end. It serves no interrupt, and so nothing else can want the engine's matcher meanwhile.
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
            // The barrier and the backup come first, so that the matcher can be read while the data is written.
            let latest: *mut LatestMatch = latest.data_mut(vm);
            let captures = vm.matcher.captures(regex);
            // SAFETY: the data is in a cell of its own, which nothing else borrows while `vm` is held.
            unsafe { &mut *latest }.record(subject, captures);
            Ok(Some(captures.range().end))
        }
        ControlFlow::Continue(from) => search_further(vm, pattern, subject, from),
    }
}

#[inline(never)]
fn search_further(
    vm: &mut Vm,
    pattern: Gc<Pattern>,
    subject: JsString,
    from: usize,
) -> Result<Option<usize>, MatchError> {
    let text = text_of(vm, &subject);
    let Pattern { regex, latest, .. } = DataCell::<Pattern>::of(pattern.0).data();
    let mut matcher = std::mem::take(&mut vm.matcher);
    matcher.set_stack_limit(vm.heap_limit());
    let found = matcher.find(regex, text, from, &mut || vm.is_interrupted());
    if let Ok(Some(captures)) = found {
        latest.data_mut(vm).record(subject, captures);
    }
    let end = found.map(|captures| Some(captures?.range().end));
    vm.matcher = matcher;
    regex.report_work(text.width(), |work| vm.pattern_has_run(regex, text.width(), work));
    end
}

/// The same search over again, with a matcher of its own.
#[cold]
fn search_serving_interrupts(
    vm: &mut Vm,
    pattern: Gc<Pattern>,
    subject: JsString,
    from: usize,
) -> Result<bool, MatchError> {
    let text = text_of(vm, &subject);
    let regex = pattern.data(vm).regex.clone();
    let mut matcher = Matcher::with_stack_limit(vm.heap_limit());
    let found = matcher.find(&regex, text, from, &mut || vm.poll().is_err())?;
    if let Some(captures) = found {
        pattern.data(vm).latest.data_mut(vm).record(subject, captures);
    }
    Ok(found.is_some())
}

/// The groups of a match, kept while scripts run. Searches fill it in place, since moving it costs more than most do.
pub struct Match {
    /// What is searched.
    pub subject: JsString,
    bounds: SmallVec<[u32; 32]>,
}

impl Match {
    /// One that has found nothing yet.
    #[inline]
    pub fn new(subject: JsString) -> Self {
        Self { subject, bounds: SmallVec::new() }
    }

    /// Looks for the first match at or after `from`, or exactly there if the pattern is sticky.
    pub fn search(&mut self, vm: &mut Vm, pattern: Gc<Pattern>, from: usize) -> JsResult<bool> {
        let outcome = match search_unless_interrupted(vm, pattern, self.subject, from) {
            Err(MatchError::Interrupted) => search_serving_interrupts(vm, pattern, self.subject, from),
            outcome => outcome.map(|end| end.is_some()),
        };
        let is_found = outcome.map_err(|error| match error {
            MatchError::Interrupted => Throw,
            MatchError::StackExhausted => vm.range_error("Regular expression needs too much backtracking"),
        })?;
        if is_found {
            let bounds = &pattern.latest(vm).bounds;
            if self.bounds.len() != bounds.len() {
                self.bounds.resize(bounds.len(), 0);
            }
            copy_bounds(bounds, &mut self.bounds);
        }
        Ok(is_found)
    }

    /// Its groups.
    #[inline]
    pub fn captures(&self) -> Captures<'_> {
        Captures::from_bounds(&self.bounds)
    }

    /// The whole match.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.captures().range()
    }

    /// What a group matched, or `undefined`.
    #[inline]
    pub fn group(&self, vm: &mut Vm, index: usize) -> Value {
        group_text(vm, self.subject, self.captures().group(index))
    }

    /// Appends each group from number `first` on.
    #[inline]
    pub fn push_groups(&self, vm: &mut Vm, values: &mut ValueList, first: usize) {
        for index in first..self.captures().group_count() {
            let group = self.group(vm, index);
            values.push(vm, group);
        }
    }

    /// The array that `exec` gives for this match of `pattern`.
    pub fn to_array(&self, vm: &mut Vm, pattern: Gc<Pattern>) -> Array {
        match_array(vm, pattern, self.subject, |_, index| self.captures().group(index))
    }
}

impl Gc<Pattern> {
    /// The latest match of its realm.
    #[inline]
    pub(crate) fn latest(self, vm: &Vm) -> &LatestMatch {
        self.data(vm).latest.data(vm)
    }
}
