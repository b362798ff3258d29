//! The inline cache of a property access: never ran, monomorphic, polymorphic, megamorphic.

use crate::{ShapeId, WeakVisitor, Word};

/// Past this many shapes, a chain of comparisons is slower than the global stub cache.
pub const MAX_POLYMORPHISM: usize = 4;

/// How many shapes a site has seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IcState {
    /// The site has not run.
    NeverRan,
    /// It ran, but holds no shape: it saw only primitives, or its shapes were collected.
    Shapeless,
    /// One shape.
    Monomorphic,
    /// Up to [`MAX_POLYMORPHISM`] shapes.
    Polymorphic,
    /// More; the site uses the stub cache from now on.
    Megamorphic,
}

/// What to do for receivers of one shape. All but the shape has the meaning that the runtime gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct CacheEntry {
    /// The receivers' shape.
    pub shape: ShapeId,
    /// Plain data, such as a handler kind and an offset.
    pub action: u32,
    /// More plain data, such as a validity epoch.
    pub data: u32,
    /// A second shape, such as a transition's target, or `NONE`. Held weakly.
    pub target: ShapeId,
    /// A holder, constant or accessor, or `NONE`. Held weakly.
    pub referent: Word,
}

impl CacheEntry {
    /// Matches no receiver.
    pub const EMPTY: Self = Self::new(ShapeId::NONE, 0);

    /// An entry with no data, target or referent.
    pub const fn new(shape: ShapeId, action: u32) -> Self {
        Self { shape, action, data: 0, target: ShapeId::NONE, referent: Word::NONE }
    }

    /// Whether the collector kept all that this entry names.
    pub fn is_live(&self, visitor: &mut impl WeakVisitor) -> bool {
        [self.shape, self.target].into_iter().all(|shape| shape == ShapeId::NONE || visitor.shape_is_live(shape))
            && (self.referent.is_none() || visitor.word_is_live(self.referent))
    }
}

bitflags::bitflags! {
    /// What a property site has met besides shapes.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct Observed: u32 {
        /// The site ran.
        const RAN = 1;
        /// Too many shapes.
        const MEGAMORPHIC = 1 << 1;
        /// A string receiver.
        const STRING = 1 << 2;
        /// A number receiver.
        const NUMBER = 1 << 3;
        /// A boolean receiver.
        const BOOLEAN = 1 << 4;
        /// A receiver or key that no cache entry can describe.
        const UNCACHEABLE = 1 << 5;
        /// A key that is an integer index.
        const INDEX_KEY = 1 << 6;
        /// An index key in the floating-point encoding.
        const DOUBLE_KEY = 1 << 7;
        /// A key that is a name; see [`PropertySlot::key`].
        const NAME_KEY = 1 << 8;
        /// Several different names.
        const MANY_NAMES = 1 << 9;
        /// An index outside the receiver's length (for a store: other than an append).
        const OUT_OF_BOUNDS = 1 << 10;
        /// A store just past the end of an array.
        const APPEND = 1 << 11;
        /// An access that met a hole.
        const HOLE = 1 << 12;
        /// An array whose element kind allows doubles.
        const DOUBLE_ELEMENTS = 1 << 13;
        /// An array whose element kind allows any value.
        const ANY_ELEMENTS = 1 << 14;
        /// An array whose element kind allows holes.
        const HOLEY_ELEMENTS = 1 << 15;
        /// An access that had to call something, such as a getter.
        const CALLS = 1 << 24;
        /// A name that had to be interned first.
        const UNINTERNED_KEY = 1 << 25;
    }
}

/// The keys that a keyed site has seen. They are recorded apart from shapes, so that neither pollutes the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyFeedback {
    /// Only integer indices.
    Index,
    /// Always this name.
    Name(Word),
    /// Anything else.
    Mixed,
}

/// The feedback and inline cache of one property access.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct PropertySlot {
    /// The entry that the interpreter tries first.
    pub first: CacheEntry,
    /// The one name that a keyed site has seen, or `NONE`. Held weakly.
    pub key: Word,
    others: Option<Box<[CacheEntry; MAX_POLYMORPHISM - 1]>>,
    /// What the site has met besides shapes.
    pub observed: Observed,
}

impl Default for PropertySlot {
    fn default() -> Self {
        Self { first: CacheEntry::EMPTY, key: Word::NONE, others: None, observed: Observed::empty() }
    }
}

impl PropertySlot {
    /// The entry for `shape`.
    #[inline]
    pub fn find(&self, shape: ShapeId) -> Option<&CacheEntry> {
        if self.first.shape == shape {
            return Some(&self.first);
        }
        self.others.as_deref()?.iter().find(|entry| entry.shape == shape)
    }

    /// Adds or replaces the entry for its shape. Returns false if the site is full, and so megamorphic.
    pub fn insert(&mut self, entry: CacheEntry) -> bool {
        self.observed |= Observed::RAN;
        if let Some(place) = self.entries_mut().find(|old| old.shape == entry.shape) {
            *place = entry;
            return true;
        }
        if self.first.shape != ShapeId::NONE {
            self.others.get_or_insert_with(|| Box::new([CacheEntry::EMPTY; MAX_POLYMORPHISM - 1]));
        }
        if let Some(place) = self.entries_mut().find(|old| old.shape == ShapeId::NONE) {
            *place = entry;
            return true;
        }
        self.observed |= Observed::MEGAMORPHIC;
        false
    }

    /// Notes that a keyed site saw the name `key`. Returns whether that is the only name it has seen.
    #[inline]
    pub fn record_name(&mut self, key: Word) -> bool {
        if !self.observed.contains(Observed::NAME_KEY) {
            self.observed |= Observed::RAN | Observed::NAME_KEY;
            self.key = key;
        } else if self.key != key {
            self.observed |= Observed::MANY_NAMES;
            self.key = Word::NONE;
        }
        self.key == key
    }

    /// Adds all that `other`, the same site in another vector, has seen. The result is for reading, not for use as a
    /// cache: a keyed site's entries may be for different names.
    pub fn include(&mut self, other: &Self) {
        if other.observed.contains(Observed::NAME_KEY) {
            self.record_name(other.key);
        }
        self.observed |= other.observed;
        for shape in other.shapes() {
            if self.find(shape).is_none() {
                self.insert(CacheEntry::new(shape, 0));
            }
        }
    }

    /// Drops the entries that `keep` refuses, such as those of a shape that no object will have again.
    pub fn retain(&mut self, mut keep: impl FnMut(&CacheEntry) -> bool) {
        for entry in self.entries_mut().filter(|entry| entry.shape != ShapeId::NONE) {
            if !keep(entry) {
                *entry = CacheEntry::EMPTY;
            }
        }
    }

    /// The cached shapes, oldest first.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeId> {
        let others = self.others.iter().flat_map(|others| others.iter());
        std::iter::once(&self.first).chain(others).map(|entry| entry.shape).filter(|&shape| shape != ShapeId::NONE)
    }

    /// Where the cache stands.
    pub fn state(&self) -> IcState {
        match self.shapes().count() {
            _ if self.observed.is_empty() => IcState::NeverRan,
            _ if self.observed.contains(Observed::MEGAMORPHIC) => IcState::Megamorphic,
            0 => IcState::Shapeless,
            1 => IcState::Monomorphic,
            _ => IcState::Polymorphic,
        }
    }

    /// The keys that a keyed site has seen.
    pub fn keys(&self) -> KeyFeedback {
        match (self.observed.contains(Observed::INDEX_KEY), self.observed.contains(Observed::NAME_KEY)) {
            (true, false) => KeyFeedback::Index,
            (false, true) if !self.key.is_none() => KeyFeedback::Name(self.key),
            _ => KeyFeedback::Mixed,
        }
    }

    pub(crate) fn clear_dead(&mut self, visitor: &mut impl WeakVisitor) {
        if !self.key.is_none() && !visitor.word_is_live(self.key) {
            // The entries describe the dead name, and its address may come back as another.
            self.key = Word::NONE;
            self.retain(|_| false);
        }
        self.retain(|entry| entry.is_live(visitor));
    }

    fn entries_mut(&mut self) -> impl Iterator<Item = &mut CacheEntry> {
        std::iter::once(&mut self.first).chain(self.others.iter_mut().flat_map(|others| others.iter_mut()))
    }
}
