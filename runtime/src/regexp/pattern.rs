//! Compiled patterns, and the cache that shares them.

use std::sync::Arc;

use fanjet_regexp::{Flags, MAX_LENGTH, MAX_NESTING, Regex};
use rustc_hash::FxHashMap;

use super::{LatestMatch, Shapes};
use crate::{Backup, Gc, JsResult, JsString, Realm, ShapeId, Trace, Vm};

/// The cache is emptied when its patterns take more than this. Large programs need about a megabyte.
const MAX_CACHED_BYTES: usize = 4 << 20;
/// The most stack that compiling takes for each level of nesting, with room to spare. The parser does not check it.
const STACK_PER_LEVEL: usize = 3 << 9;
/// A script may compile only what would fit in its heap. This is less than half of what a list of words takes.
const COMPILER_BYTES_PER_UNIT: usize = 64;
/// An error quotes this much of a pattern.
const MAX_QUOTED_LENGTH: usize = 1_000;

/// A pattern and its flags, with all that running it needs of its realm. It never changes.
#[derive(Trace)]
#[trace(external_size = |pattern| pattern.regex.size_in_bytes())]
pub struct Pattern {
    /// The text, as it was given.
    pub source: JsString,
    /// The program.
    #[trace(skip)]
    pub regex: Arc<Regex>,
    /// The realm that compiled it.
    #[trace(skip)]
    pub realm: Realm,
    pub(super) shapes: Shapes,
    pub(super) latest: Gc<LatestMatch>,
    /// The shape of a match's `groups`, if any group has a name.
    pub(super) groups_shape: Option<ShapeId>,
}

impl Pattern {
    /// Whether it has the `g` flag.
    pub fn is_global(&self) -> bool {
        self.regex.flags().contains(Flags::GLOBAL)
    }

    /// The length of its match arrays, unless they also have named groups or indices.
    pub fn plain_group_count(&self) -> Option<usize> {
        let is_plain = self.groups_shape.is_none() && !self.regex.flags().contains(Flags::HAS_INDICES);
        is_plain.then_some(self.regex.group_count())
    }

    fn in_this_realm(vm: &mut Vm, source: JsString, regex: Regex) -> Gc<Self> {
        let shapes = Shapes::of_realm(vm);
        let latest = LatestMatch::of_realm(vm);
        let mut groups_shape = None;
        for group in regex.names() {
            let key = vm.key(&group.name);
            let shape = groups_shape.unwrap_or_else(|| vm.empty_shape(None));
            groups_shape = Some(vm.extended_shape(shape, &[key]));
        }
        let realm = vm.realm();
        vm.new_gc(Self { source, regex: Arc::new(regex), realm, shapes, latest, groups_shape })
    }
}

#[derive(Default, Trace)]
#[trace(backup = Backup::needless)]
struct Cache {
    /// By the atom of the source, which the pattern keeps alive.
    patterns: FxHashMap<(JsString, Flags), Gc<Pattern>>,
    bytes: usize,
}

/// Compiles `source`, or finds it in the cache.
fn compile(vm: &mut Vm, source: JsString, flags: Flags) -> JsResult<Gc<Pattern>> {
    let source = source.intern(vm);
    let cache = vm.realm_cache(|_| Cache::default());
    if let Some(&pattern) = cache.data(vm).patterns.get(&(source, flags)) {
        return Ok(pattern);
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
    let pattern = Pattern::in_this_realm(vm, source, regex);
    let cache = cache.data_mut(vm);
    if cache.bytes > MAX_CACHED_BYTES {
        *cache = Cache::default();
    }
    cache.bytes += bytes;
    cache.patterns.insert((source, flags), pattern);
    Ok(pattern)
}

/// The pattern of `source` and the flags `letters`.
pub fn compile_text(vm: &mut Vm, source: JsString, letters: JsString) -> JsResult<Gc<Pattern>> {
    let flags = Flags::parse(letters.chars(vm).iter())
        .ok_or_else(|| vm.syntax_error(format!("Invalid flags supplied to RegExp constructor '{letters}'")))?;
    compile(vm, source, flags)
}
