//! The side table that maps a function's feedback slots to AST ids.

use rustc_hash::FxHashSet;

use crate::AstId;

/// What a site does, which decides what it records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    /// `o.name`
    Load,
    /// `o.name = v`, or the definition of a named property.
    Store,
    /// `o[key]`, or another question about a computed key, such as `key in o`.
    KeyedLoad,
    /// `o[key] = v`
    KeyedStore,
    /// A call.
    Call,
    /// A constructor call, or another site that remembers a function, such as `instanceof`.
    Construct,
    /// Arithmetic on one or two operands.
    Binary,
    /// A comparison.
    Compare,
    /// The comparison of a `case` clause, under its label's id.
    SwitchCase,
    /// A test or conversion that records its operand's types.
    Test,
    /// A place that makes closures. Its word is their feedback cell.
    Closure,
    /// Any other site that keeps one word, such as a literal's shape or a global's cell.
    Cache,
}

/// The array of a [`FeedbackVector`](crate::FeedbackVector) that a site's slot is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotFamily {
    /// [`PropertySlot`](crate::PropertySlot)s
    Property,
    /// [`CallSlot`](crate::CallSlot)s
    Call,
    /// [`OperandSlot`](crate::OperandSlot)s
    Operand,
    /// [`Word`](crate::Word)s
    Word,
}

impl SiteKind {
    /// Where sites of this kind keep their feedback.
    pub const fn family(self) -> SlotFamily {
        match self {
            Self::Load | Self::Store | Self::KeyedLoad | Self::KeyedStore => SlotFamily::Property,
            Self::Call | Self::Construct => SlotFamily::Call,
            Self::Binary | Self::Compare | Self::SwitchCase | Self::Test => SlotFamily::Operand,
            Self::Closure | Self::Cache => SlotFamily::Word,
        }
    }
}

/// An index into the slots of one [`SlotFamily`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Slot(pub u32);

impl Slot {
    /// The slot as an array index.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// One place that collects feedback.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// Its name.
    pub id: AstId,
    /// What it does.
    pub kind: SiteKind,
    /// Its slot in the kind's family.
    pub slot: Slot,
}

/// Two sites of one function have the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("two feedback sites have the id {0}")]
pub struct DuplicateSite(pub AstId);

/// The feedback sites of one function.
#[derive(Clone, Debug, Default)]
pub struct SiteTable {
    sites: Vec<Site>,
    slot_counts: [u32; 4],
}

impl SiteTable {
    /// Adds a site and gives it a slot.
    pub fn add(&mut self, id: AstId, kind: SiteKind) -> Slot {
        let count = &mut self.slot_counts[kind.family() as usize];
        let slot = Slot(*count);
        *count += 1;
        self.sites.push(Site { id, kind, slot });
        slot
    }

    /// Checks that no id is used twice, and gives back spare memory.
    pub fn finish(mut self) -> Result<Self, DuplicateSite> {
        let mut seen = FxHashSet::with_capacity_and_hasher(self.sites.len(), Default::default());
        if let Some(site) = self.sites.iter().find(|site| !seen.insert(site.id)) {
            return Err(DuplicateSite(site.id));
        }
        self.sites.shrink_to_fit();
        Ok(self)
    }

    /// Every site, in the order they were added.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// How many slots `family` needs.
    pub fn slot_count(&self, family: SlotFamily) -> usize {
        self.slot_counts[family as usize] as usize
    }
}
