//! RegExp objects (22.2), as far as native code makes and runs them too.
//!
//! One is an ordinary object whose first slot is a private property that holds its [`Pattern`], and whose second is
//! `lastIndex`. So an optimizer allocates and removes it like any other.

mod pattern;
mod result;
mod search;

use fanjet_regexp::Flags;

pub use self::pattern::{Pattern, compile_text};
pub use self::result::named_groups;
pub(crate) use self::result::{group_text, match_array};
pub(crate) use self::search::search_unless_interrupted;
pub use self::search::{LatestMatch, Match};
use crate::shape::Transition;
use crate::{
    CellKind, Gc, JsResult, JsString, Object, Place, PropertyFlags, Protector, ShapeId, Standard, Trace, Value, Vm,
    layout,
};

/// Where a regular expression has its pattern.
pub const PATTERN: Place = Place::Inline(layout::OBJECT_SLOTS as u32);
/// Where it has its `lastIndex`.
pub const LAST_INDEX: Place = Place::Inline((layout::OBJECT_SLOTS + size_of::<Value>()) as u32);

/// The inline slots of a match array. The last is for `indices`.
const MATCH_SLOTS: usize = 4;

/// The shapes of one realm's regular expressions and matches.
#[derive(Clone, Copy, Trace)]
pub struct Shapes {
    /// That of a new regular expression. While it has that, its only public own property is a writable `lastIndex`.
    pub regexp: ShapeId,
    /// An array with `index`, `input` and `groups` inline.
    pub match_array: ShapeId,
}

impl Shapes {
    /// Those of the current realm.
    pub fn of_realm(vm: &mut Vm) -> Self {
        let shapes = vm.realm_state(|vm| {
            let prototype = vm.standard(Standard::RegExpPrototype);
            let regexp = regexp_shape(vm, prototype);
            let prototype = vm.standard(Standard::ArrayPrototype);
            let array = vm.root_shape(Some(prototype), CellKind::Array, MATCH_SLOTS as u8);
            Self { regexp, match_array: vm.extended_shape(array, &[vm.names.index, vm.names.input, vm.names.groups]) }
        });
        *shapes.data(vm)
    }
}

fn regexp_shape(vm: &mut Vm, prototype: Object) -> ShapeId {
    let root = vm.root_shape(Some(prototype), CellKind::Object, 2);
    let keys = [vm.symbols.pattern, vm.names.last_index];
    keys.into_iter().fold(root, |shape, key| vm.transition(shape, Transition::Add(key, PropertyFlags::WRITABLE)))
}

/// An object with a \[\[RegExpMatcher]] slot.
#[derive(Clone, Copy)]
pub struct RegExp(Object);

impl From<RegExp> for Value {
    fn from(regexp: RegExp) -> Self {
        regexp.0.into()
    }
}

impl RegExp {
    /// A regular expression that inherits from the current realm's `RegExp.prototype`.
    #[inline]
    pub fn new(vm: &mut Vm, pattern: Gc<Pattern>) -> Self {
        let shape = Self::shapes(vm, pattern).regexp;
        Self(vm.new_object_with_shape(shape, &[pattern.into(), Value::int(0)]))
    }

    /// A regular expression that inherits from `prototype`.
    pub fn with_prototype(vm: &mut Vm, prototype: Object, pattern: Gc<Pattern>) -> Self {
        if vm.is_standard(prototype, Standard::RegExpPrototype) {
            return Self::new(vm, pattern);
        }
        let shape = regexp_shape(vm, prototype);
        Self(vm.new_object_with_shape(shape, &[pattern.into(), Value::int(0)]))
    }

    /// The current realm's shapes, which a pattern of that realm has at hand.
    #[inline]
    fn shapes(vm: &mut Vm, pattern: Gc<Pattern>) -> Shapes {
        if pattern.data(vm).realm == vm.realm() { pattern.data(vm).shapes } else { Shapes::of_realm(vm) }
    }

    /// The regular expression that `value` is. No other object holds a pattern.
    #[inline]
    pub fn of(value: Value) -> Option<Self> {
        let object = Object(value.cell_of_kind(CellKind::Object)?);
        let has_slots = object.0.size() > layout::OBJECT_SLOTS;
        (has_slots && Gc::<Pattern>::from_value(object.slot(PATTERN).get()).is_some()).then_some(Self(object))
    }

    /// `value`, if it is a regular expression of the current realm whose properties, own and inherited, run no script
    /// and are as they were made, but for the number in `lastIndex`.
    #[inline(always)]
    pub fn pristine(vm: &Vm, value: Value) -> Option<Self> {
        let regexp = Self::of(value)?;
        let is_pristine = regexp.has_initial_shape(vm)
            && regexp.pattern().data(vm).realm == vm.realm()
            && vm.holds(Protector::RegExp)
            && regexp.0.slot(LAST_INDEX).get().is_number();
        is_pristine.then_some(regexp)
    }

    #[inline]
    fn has_initial_shape(self, vm: &Vm) -> bool {
        self.0.shape() == self.pattern().data(vm).shapes.regexp
    }

    /// What it runs.
    #[inline]
    pub fn pattern(self) -> Gc<Pattern> {
        Gc::from_cell(self.0.slot(PATTERN).get().as_cell().expect("a regular expression has a pattern"))
    }

    /// Makes it run `pattern` from now on.
    pub fn set_pattern(self, vm: &mut Vm, pattern: Gc<Pattern>) {
        self.0.insert(vm, vm.symbols.pattern, pattern, PropertyFlags::WRITABLE);
    }

    /// The pattern, as it was given.
    pub fn source(self, vm: &Vm) -> JsString {
        self.pattern().data(vm).source
    }

    /// The flags.
    #[inline]
    pub fn flags(self, vm: &Vm) -> Flags {
        self.pattern().data(vm).regex.flags()
    }

    /// A new regular expression with the same pattern and flags.
    pub fn duplicate(self, vm: &mut Vm) -> Self {
        Self::new(vm, self.pattern())
    }

    /// ToLength of `lastIndex`.
    #[inline]
    pub fn last_index(self, vm: &mut Vm) -> JsResult<usize> {
        let value = self.0.slot(LAST_INDEX).get();
        Ok(match value.as_int() {
            Some(index) => index.max(0) as usize,
            None => value.to_length(vm)? as usize,
        })
    }

    /// Assigns to `lastIndex`, which may be read-only.
    #[inline]
    pub fn set_last_index(self, vm: &mut Vm, index: usize) -> JsResult<()> {
        if self.has_initial_shape(vm) {
            self.0.store(vm, LAST_INDEX, index.into());
            return Ok(());
        }
        self.0.set(vm, vm.names.last_index, index)
    }
}
