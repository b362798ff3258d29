//! Compiled patterns, the cache that shares them, and the one way in which they are run.

use std::ops::Range;
use std::sync::Arc;

use fanjet_regexp::{Captures, Flags, MAX_LENGTH, MAX_NESTING, MatchError, Matcher, Regex, Subject};
use fanjet_runtime::{Backup, Chars, Gc, JsResult, JsString, Trace, Value, ValueList, Vm};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The cache is emptied when its patterns take more than this. Large programs need about a megabyte.
const MAX_CACHED_BYTES: usize = 4 << 20;
/// The most stack that compiling takes for each level of nesting, with room to spare. The parser does not check it.
const STACK_PER_LEVEL: usize = 3 << 9;
/// A script may compile only what would fit in its heap. This is less than half of what a list of words takes.
const COMPILER_BYTES_PER_UNIT: usize = 64;
/// An error quotes this much of a pattern.
const MAX_QUOTED_LENGTH: usize = 1_000;

/// What a realm's regular expressions share.
#[derive(Default, Trace)]
#[trace(backup = Self::without_matcher)]
pub struct Shared {
    /// With the latest pattern, to save counting references to it. Absent while it is in use.
    #[trace(skip)]
    matcher: Option<Box<(Matcher, Arc<Regex>)>>,
    /// The subject and groups of the latest match, for `RegExp.$1` and its like.
    pub last_subject: Option<JsString>,
    pub last_bounds: Vec<u32>,
    /// `RegExp.input`, which scripts may also write.
    pub input: Option<JsString>,
}

impl Shared {
    fn without_matcher(&self) -> Backup<Self> {
        Backup::Copy(Self { matcher: None, last_bounds: self.last_bounds.clone(), ..*self })
    }
}

impl Shared {
    pub fn of_realm(vm: &mut Vm) -> Gc<Self> {
        vm.realm_state(|_| Self::default())
    }
}

/// A pattern and its flags.
#[derive(Trace)]
#[trace(external_size = |compiled| compiled.regex.size_in_bytes())]
pub struct Compiled {
    pub source: JsString,
    #[trace(skip)]
    pub regex: Arc<Regex>,
    shared: Gc<Shared>,
}

#[derive(Default, Trace)]
#[trace(backup = Backup::needless)]
struct Cache {
    /// By the atom of the source, which the pattern keeps alive.
    patterns: FxHashMap<(JsString, Flags), Gc<Compiled>>,
    bytes: usize,
}

/// Compiles `source`, or finds it in the cache.
pub fn compile(vm: &mut Vm, source: JsString, flags: Flags) -> JsResult<Gc<Compiled>> {
    let source = source.intern(vm);
    let cache = vm.realm_cache(|_| Cache::default());
    if let Some(&compiled) = cache.data(vm).patterns.get(&(source, flags)) {
        return Ok(compiled);
    }
    vm.check_stack_for(source.len().min(MAX_NESTING) * STACK_PER_LEVEL)?;
    if source.len() <= MAX_LENGTH {
        vm.ensure_room(source.len() * COMPILER_BYTES_PER_UNIT)?;
    }
    let chars = source.chars(vm);
    let regex = Regex::new(&chars.iter().take(MAX_LENGTH + 1).collect::<Vec<_>>(), flags).map_err(|error| {
        let quoted = chars.slice(0..chars.len().min(MAX_QUOTED_LENGTH));
        let cut = if quoted.len() < chars.len() { "..." } else { "" };
        vm.syntax_error(format!("Invalid regular expression: /{quoted}{cut}/{flags}: {error}"))
    })?;
    let bytes = regex.size_in_bytes();
    let shared = Shared::of_realm(vm);
    let compiled = vm.new_gc(Compiled { source, regex: Arc::new(regex), shared });
    let cache = cache.data_mut(vm);
    if cache.bytes > MAX_CACHED_BYTES {
        *cache = Cache::default();
    }
    cache.bytes += bytes;
    cache.patterns.insert((source, flags), compiled);
    Ok(compiled)
}

/// The groups of the latest match in a subject. Searches fill it in place, since moving it costs more than most do.
pub struct Match {
    pub subject: JsString,
    bounds: SmallVec<[u32; 32]>,
}

impl Match {
    /// One that has found nothing yet.
    #[inline]
    pub fn new(subject: JsString) -> Self {
        Self { subject, bounds: SmallVec::new() }
    }

    #[inline]
    pub fn captures(&self) -> Captures<'_> {
        Captures::from_bounds(&self.bounds)
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.captures().range()
    }

    /// What a group matched, or `undefined`.
    #[inline]
    pub fn group(&self, vm: &mut Vm, index: usize) -> Value {
        self.captures().group(index).map_or(Value::UNDEFINED, |range| self.subject.substring(vm, range).into())
    }

    /// Appends each group from number `first` on.
    #[inline]
    pub fn push_groups(&self, vm: &mut Vm, values: &mut ValueList, first: usize) {
        for index in first..self.captures().group_count() {
            let group = self.group(vm, index);
            values.push(vm, group);
        }
    }
}

/// Looks for the first match at or after `from`, or exactly there if the pattern is sticky.
#[inline]
pub fn search(vm: &mut Vm, compiled: Gc<Compiled>, found: &mut Match, from: usize) -> JsResult<bool> {
    let subject = found.subject;
    let text = match subject.chars(vm) {
        Chars::Latin1(bytes) => Subject::Latin1(bytes),
        Chars::Utf16(units) => Subject::Utf16(units),
    };
    let shared = compiled.data(vm).shared;
    let last = shared.data_mut(vm).matcher.take();
    let wanted = &compiled.data(vm).regex;
    let mut pair = last.unwrap_or_else(|| Box::new((Matcher::with_stack_limit(vm.heap_limit()), Arc::clone(wanted))));
    let (matcher, regex) = &mut *pair;
    if !Arc::ptr_eq(regex, wanted) {
        *regex = Arc::clone(wanted);
    }
    found.bounds.clear();
    match matcher.find(regex, text, from, &mut || vm.poll().is_err()) {
        Ok(None) => {}
        Ok(Some(captures)) => found.bounds.extend(captures.bounds().iter().copied()),
        Err(MatchError::Interrupted) => return Err(fanjet_runtime::Throw),
        Err(MatchError::StackExhausted) => return Err(vm.range_error("Regular expression needs too much backtracking")),
    }
    regex.report_work(text.width(), |work| vm.pattern_has_run(regex, text.width(), work));
    let shared = shared.data_mut(vm);
    shared.matcher = Some(pair);
    if !found.bounds.is_empty() {
        shared.last_subject = Some(subject);
        shared.input = Some(subject);
        shared.last_bounds.clear();
        shared.last_bounds.extend_from_slice(&found.bounds);
    }
    Ok(!found.bounds.is_empty())
}
