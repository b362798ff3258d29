//! The feedback of one function.

use crate::{CallSlot, OperandSlot, PropertySlot, ShapeId, SiteTable, Slot, SlotFamily, Word};

/// Tells feedback which of its referents the collector kept.
pub trait WeakVisitor {
    /// Whether `shape` survives.
    fn shape_is_live(&mut self, shape: ShapeId) -> bool;
    /// Whether `word`, which is not `NONE`, survives.
    fn word_is_live(&mut self, word: Word) -> bool;
}

/// One slot for each site of a [`SiteTable`], in an array per [`SlotFamily`]. The arrays never move.
#[derive(Clone, Debug)]
pub struct FeedbackVector {
    /// How often the function was called.
    pub invocations: u32,
    /// The slots of loads and stores.
    pub properties: Box<[PropertySlot]>,
    /// The slots of calls and constructs.
    pub calls: Box<[CallSlot]>,
    /// The slots of arithmetic, comparisons and tests.
    pub operands: Box<[OperandSlot]>,
    /// The slots of closure and cache sites. Held strongly.
    pub words: Box<[Word]>,
}

impl FeedbackVector {
    /// A vector in which nothing has run.
    pub fn new(sites: &SiteTable) -> Self {
        fn slots<T: Default>(count: usize) -> Box<[T]> {
            std::iter::repeat_with(T::default).take(count).collect()
        }
        Self {
            invocations: 0,
            properties: slots(sites.slot_count(SlotFamily::Property)),
            calls: slots(sites.slot_count(SlotFamily::Call)),
            operands: slots(sites.slot_count(SlotFamily::Operand)),
            words: slots(sites.slot_count(SlotFamily::Word)),
        }
    }

    /// Whether a site has run.
    pub fn has_run(&self, family: SlotFamily, slot: Slot) -> bool {
        match family {
            SlotFamily::Property => !self.properties[slot.index()].observed.is_empty(),
            SlotFamily::Call => self.calls[slot.index()].count() > 0,
            SlotFamily::Operand => self.operands[slot.index()] != OperandSlot::default(),
            SlotFamily::Word => !self.words[slot.index()].is_none(),
        }
    }

    /// Gives a site that has not run here what it saw in `other`, a vector of the same function. A call counts as rare.
    pub fn borrow(&mut self, other: &Self, family: SlotFamily, slot: Slot) {
        if self.has_run(family, slot) {
            return;
        }
        let index = slot.index();
        match family {
            SlotFamily::Property => self.properties[index] = other.properties[index].clone(),
            SlotFamily::Call => self.calls[index] = other.calls[index].as_rare(),
            SlotFamily::Operand => self.operands[index] = other.operands[index],
            SlotFamily::Word => self.words[index] = other.words[index],
        }
    }

    /// Has each site that had run in `earlier`, a copy of this vector, forget what it has seen since. Counts stay.
    pub fn return_to(&mut self, earlier: &Self) {
        for (slot, earlier) in self.properties.iter_mut().zip(&earlier.properties) {
            if !earlier.observed.is_empty() {
                slot.clone_from(earlier);
            }
        }
        for (slot, earlier) in self.calls.iter_mut().zip(&earlier.calls) {
            if earlier.count() > 0 {
                slot.return_to(earlier);
            }
        }
        for (slot, earlier) in self.operands.iter_mut().zip(&earlier.operands) {
            if *earlier != OperandSlot::default() {
                *slot = OperandSlot { jumps: slot.jumps, ..*earlier };
            }
        }
    }

    /// Forgets all that the sites have seen. The words that the runtime keeps in them stay.
    pub fn forget(&mut self) {
        self.invocations = 0;
        self.properties.fill_with(PropertySlot::default);
        self.operands.fill_with(OperandSlot::default);
        for slot in &mut self.calls {
            let companion = slot.companion;
            *slot = CallSlot::default();
            slot.companion = companion;
        }
    }

    /// The words that the collector must keep.
    pub fn strong_words(&self) -> impl Iterator<Item = Word> {
        self.words.iter().copied().chain(self.calls.iter().map(|call| call.companion)).filter(|word| !word.is_none())
    }

    /// Forgets what the collector is about to free.
    pub fn clear_dead(&mut self, visitor: &mut impl WeakVisitor) {
        for slot in &mut self.properties {
            slot.clear_dead(visitor);
        }
        for slot in &mut self.calls {
            slot.clear_dead(visitor);
        }
    }
}
