//! The one way in which patterns are run.

use std::ops::Range;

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
        self.bounds.clear();
        // A bound at a time, since the pattern's code has just stored them that way, and most matches have two.
        for &bound in captures.bounds() {
            self.bounds.push(bound);
        }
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
    let mut matcher = vm.matcher.take().unwrap_or_else(|| Box::new(Matcher::with_stack_limit(vm.heap_limit())));
    let found = matcher.find(regex, text, from, &mut || vm.is_interrupted());
    if let Ok(Some(captures)) = found {
        latest.data_mut(vm).record(subject, captures);
    }
    let end = found.map(|captures| Some(captures?.range().end));
    vm.matcher = Some(matcher);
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
        self.bounds.clear();
        if is_found {
            for &bound in &pattern.data(vm).latest.data(vm).bounds {
                self.bounds.push(bound);
            }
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
