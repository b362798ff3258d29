//! The feedback of a call site: a count, and targets that widen from closures to feedback cells to anything.

use smallvec::SmallVec;

use crate::{WeakVisitor, Word};

/// How many closures, or cells, a site remembers. Each one that is inlined costs a comparison and a copy of its body.
pub const MAX_CALL_TARGETS: usize = 4;

/// What a call site has called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CallTargets {
    /// Only these functions.
    Closures(SmallVec<[Word; MAX_CALL_TARGETS]>),
    /// Many closures, all made at the places that these feedback cells stand for.
    Cells(SmallVec<[Word; MAX_CALL_TARGETS]>),
    /// Too many to remember.
    Megamorphic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Precision {
    #[default]
    Closures,
    Cells,
    Megamorphic,
}

#[derive(Clone, Copy, Debug, Default)]
struct Target {
    closure: Word,
    cell: Word,
}

/// The feedback of one call or construct site. Targets are held weakly.
#[derive(Clone, Debug, Default)]
pub struct CallSlot {
    first: Target,
    others: Option<Box<[Target; MAX_CALL_TARGETS - 1]>>,
    /// A word that the runtime keeps for this site, such as a private copy of a built-in. Held strongly.
    pub companion: Word,
    count: u32,
    precision: Precision,
    list: ListLength,
}

/// The length of the lists from which a site has taken its arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ListLength {
    #[default]
    NoList,
    Always(u8),
    Varies,
}

impl CallSlot {
    /// Counts a call of `closure`. `cell` gives its feedback cell, or `NONE` if it shares code with no other function.
    /// Returns whether the site remembers something new.
    #[inline]
    pub fn record(&mut self, closure: Word, cell: impl FnOnce() -> Word) -> bool {
        self.count = self.count.saturating_add(1);
        if self.first.closure != closure && self.precision != Precision::Megamorphic {
            let cell = cell();
            if self.precision != Precision::Cells || self.first.cell != cell || cell.is_none() {
                return self.learn(Target { closure, cell });
            }
        }
        false
    }

    /// Counts a call of something that is not worth remembering, such as a value that cannot be called.
    pub fn record_unknown(&mut self) {
        self.count = self.count.saturating_add(1);
        self.give_up();
    }

    /// Notes that the call's arguments come from a list of this length, or from one that has no plain length.
    pub fn record_list(&mut self, length: Option<usize>) {
        let seen = length.and_then(|length| u8::try_from(length).ok()).map_or(ListLength::Varies, ListLength::Always);
        self.list = if self.list == ListLength::NoList || self.list == seen { seen } else { ListLength::Varies };
    }

    /// The one length that all those lists have had.
    pub fn list_length(&self) -> Option<usize> {
        if let ListLength::Always(length) = self.list { Some(length.into()) } else { None }
    }

    pub(crate) fn return_to(&mut self, earlier: &Self) {
        *self = Self { companion: self.companion, count: self.count, ..earlier.clone() };
    }

    /// How often the site ran.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// What it called.
    pub fn targets(&self) -> CallTargets {
        let words = |pick: fn(&Target) -> Word| self.all().map(pick).filter(|word| !word.is_none()).collect();
        match self.precision {
            Precision::Closures => CallTargets::Closures(words(|target| target.closure)),
            Precision::Cells => CallTargets::Cells(words(|target| target.cell)),
            Precision::Megamorphic => CallTargets::Megamorphic,
        }
    }

    /// Adds the targets of `other`, the same site in another vector, unless that makes too many to remember.
    pub fn include(&mut self, other: &Self) {
        let mut both = self.clone();
        match (self.precision, other.precision) {
            (Precision::Megamorphic, _) | (_, Precision::Megamorphic) => return,
            (Precision::Closures, Precision::Cells) => both.widen_to_cells(),
            _ => {}
        }
        for &target in other.all().filter(|target| !target.is_free()) {
            both.learn(target);
        }
        if both.precision != Precision::Megamorphic {
            *self = both;
        }
    }

    /// The same targets, called once at most.
    pub(crate) fn as_rare(&self) -> Self {
        Self { count: self.count.min(1), ..self.clone() }
    }

    fn learn(&mut self, target: Target) -> bool {
        if self.precision == Precision::Closures {
            if self.all().any(|known| known.closure == target.closure) {
                return false;
            }
            if self.add(target) {
                return true;
            }
            self.widen_to_cells();
        }
        let has_cell = self.precision == Precision::Cells && !target.cell.is_none();
        if has_cell && self.all().any(|known| known.cell == target.cell) {
            return false;
        }
        let added = has_cell && self.add(Target { closure: Word::NONE, ..target });
        if !added {
            self.give_up();
        }
        added
    }

    fn add(&mut self, target: Target) -> bool {
        if !self.first.is_free() {
            self.others.get_or_insert_default();
        }
        self.all_mut().find(|place| place.is_free()).map(|place| *place = target).is_some()
    }

    /// Forgets which closures it saw, and keeps their cells. It is megamorphic if one has no cell.
    pub fn widen_to_cells(&mut self) {
        let cells: SmallVec<[Word; MAX_CALL_TARGETS]> =
            self.all().filter(|target| !target.is_free()).map(|target| target.cell).collect();
        self.give_up();
        if cells.iter().any(|cell| cell.is_none()) {
            return;
        }
        self.precision = Precision::Cells;
        for cell in cells {
            self.learn(Target { closure: Word::NONE, cell });
        }
    }

    fn give_up(&mut self) {
        self.first = Target::default();
        self.others = None;
        self.precision = Precision::Megamorphic;
    }

    pub(crate) fn clear_dead(&mut self, visitor: &mut impl WeakVisitor) {
        let mut outlived_by_cell = false;
        for target in self.all_mut() {
            let mut is_dead = |word: Word| !word.is_none() && !visitor.word_is_live(word);
            if is_dead(target.cell) || (target.cell.is_none() && is_dead(target.closure)) {
                *target = Target::default();
            } else {
                outlived_by_cell |= is_dead(target.closure);
            }
        }
        // A closure that dies before its cell has siblings to come.
        if outlived_by_cell {
            self.widen_to_cells();
        }
    }

    fn all(&self) -> impl Iterator<Item = &Target> {
        std::iter::once(&self.first).chain(self.others.iter().flat_map(|others| others.iter()))
    }

    fn all_mut(&mut self) -> impl Iterator<Item = &mut Target> {
        std::iter::once(&mut self.first).chain(self.others.iter_mut().flat_map(|others| others.iter_mut()))
    }
}

impl Target {
    fn is_free(&self) -> bool {
        self.closure.is_none() && self.cell.is_none()
    }
}
