//! The values that memory is known to hold at one point.
//!
//! Forgetting is always sound. An entry outlives a store only if the two cannot share a byte: by the client's promise
//! about their fields' regions, offsets and keys, or because one object is new and so is not the other.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::{Cfg, Field, FieldFlags, Graph, Language, Loop, NodeId, Op, Operator, Region, Regions, Storage};

/// The oldest entries are forgotten past this many, which keeps the pass linear.
const CAPACITY: usize = 96;
/// A loop that stores to more places at one offset is taken to store to all, for the same reason.
const MAX_STORES: usize = 64;

/// One field, or one element, of one object.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub object: NodeId,
    pub index: Option<NodeId>,
    pub field: Field,
}

/// Tells the fields of objects apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FieldName {
    object: NodeId,
    offset: u32,
    /// A path that cannot run, but has not folded, can take one object for two kinds.
    storage: Storage,
    /// Loads with different keys stay apart, because later loads may rely on the place of either.
    key: u32,
}

impl Place {
    /// The place that a load, lookup or store accesses.
    #[inline]
    pub fn of(graph: &Graph, node: NodeId) -> Option<Self> {
        match *graph.op(node) {
            Op::Load(field) | Op::Store(field) => Some(Self { object: graph.input(node, 0), index: None, field }),
            Op::LoadElement(field) | Op::StoreElement(field) | Op::Custom(&Operator { reads: Some(field), .. }, _) => {
                Some(Self { object: graph.input(node, 0), index: Some(graph.input(node, 1)), field })
            }
            _ => None,
        }
    }

    pub fn name(&self) -> FieldName {
        FieldName { object: self.object, offset: self.field.offset, storage: self.field.storage, key: self.field.key }
    }

    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.object == other.object
            && self.index == other.index
            && self.field.storage == other.field.storage
            && self.field.stride() == other.field.stride()
            && self.field.overlaps(&other.field)
    }

    /// Whether the two could share a byte, whatever their objects.
    fn could_overlap(&self, other: &Self) -> bool {
        match (self.index, other.index) {
            (None, None) => self.field.overlaps(&other.field),
            _ => self.field.region == other.field.region,
        }
    }

    fn may_alias(&self, graph: &Graph, other: &Self) -> bool {
        // Raw addresses of elements can be views of the same bytes.
        let are_objects = self.index.is_none() && other.index.is_none();
        self.could_overlap(other) && !(are_objects && graph.are_distinct(self.object, other.object))
    }
}

/// What a loop can write.
#[derive(Default)]
pub(super) struct Writes {
    /// What its calls can.
    clobbered: Regions,
    /// Where it stores to fields, and where to elements.
    of_fields: Regions,
    of_elements: Regions,
    /// The stores to fields, by region and offset.
    stores: FxHashMap<(Region, u32), SmallVec<[Store; 2]>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Store {
    key: u32,
    /// None stands for any.
    object: Option<NodeId>,
}

impl Writes {
    pub fn of(graph: &Graph, cfg: &Cfg, body: &Loop) -> Self {
        let mut writes = Self::default();
        for &block in &body.blocks {
            for node in cfg.chain(graph, block) {
                match graph.op(node) {
                    Op::Store(field) => writes.add(field, graph.input(node, 0)),
                    Op::StoreElement(field) => writes.of_elements = writes.of_elements.with(field.region),
                    op => writes.clobbered = writes.clobbered.union(op.clobbers()),
                }
            }
        }
        writes
    }

    fn add(&mut self, field: &Field, object: NodeId) {
        self.of_fields = self.of_fields.with(field.region);
        let stores = self.stores.entry((field.region, field.offset)).or_default();
        let store = Store { key: field.key, object: Some(object) };
        if stores.len() == MAX_STORES {
            *stores = smallvec![Store { key: 0, object: None }];
        } else if !stores.contains(&store) {
            stores.push(store);
        }
    }

    pub fn can_change(&self, graph: &Graph, place: &Place) -> bool {
        self.clobbered.contains(place.field.region) || self.stores_to(graph, place)
    }

    /// Whether one of the stores [may alias](Place::may_alias) `place`.
    pub fn stores_to(&self, graph: &Graph, place: &Place) -> bool {
        let Field { region, offset, .. } = place.field;
        let may_alias = |store: &Store| {
            place.field.overlaps(&Field { key: store.key, ..place.field })
                && store.object.is_none_or(|object| !graph.are_distinct(object, place.object))
        };
        let stores_to_field = || self.stores.get(&(region, offset)).is_some_and(|stores| stores.iter().any(may_alias));
        self.of_elements.contains(region)
            || (self.of_fields.contains(region) && (place.index.is_some() || stores_to_field()))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub place: Place,
    pub value: NodeId,
    /// Whether the client has already promised that the value stays.
    pub is_final: bool,
}

/// Places and their values, oldest first. Most blocks change none, so copies share one list.
#[derive(Clone, Default)]
pub(super) struct KnownMemory(Option<Rc<Vec<Entry>>>);

impl KnownMemory {
    #[inline]
    pub fn entries(&self) -> &[Entry] {
        self.0.as_ref().map_or(&[], |entries| entries)
    }

    /// Whether neither has changed since one was copied from the other.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    fn entries_mut(&mut self) -> &mut Vec<Entry> {
        /// A block that changes the list mostly adds a few entries.
        const SPARE: usize = 8;
        if self.0.as_ref().is_none_or(|entries| Rc::strong_count(entries) > 1) {
            let mut own = Vec::with_capacity(self.entries().len() + SPARE);
            own.extend_from_slice(self.entries());
            self.0 = Some(Rc::new(own));
        }
        Rc::make_mut(self.0.get_or_insert_default())
    }

    pub fn get(&self, place: &Place) -> Option<NodeId> {
        self.entries().iter().rev().find(|entry| entry.place.is(place)).map(|entry| entry.value)
    }

    /// As [`Self::get`], for a caller that asks in about the order of the entries. It looks from `next` on, and leaves
    /// that behind what it has found.
    pub fn get_from(&self, next: &mut usize, place: &Place) -> Option<NodeId> {
        let entries = self.entries();
        let index = (*next..entries.len()).chain(0..*next).find(|&index| entries[index].place.is(place))?;
        *next = index + 1;
        Some(entries[index].value)
    }

    pub fn insert(&mut self, place: Place, value: NodeId) {
        self.push(Entry { place, value, is_final: false });
    }

    pub fn push(&mut self, entry: Entry) {
        let entries = self.entries_mut();
        if entries.len() >= CAPACITY {
            entries.drain(..CAPACITY / 4);
        }
        entries.push(entry);
    }

    /// Takes each place that holds `old` to hold `new`, which is equal to it.
    pub fn substitute(&mut self, old: NodeId, new: NodeId) {
        if old != new && self.entries().iter().any(|entry| entry.value == old) {
            for entry in self.entries_mut().iter_mut().filter(|entry| entry.value == old) {
                entry.value = new;
            }
        }
    }

    /// Forgets what a store to `place` can change.
    pub fn overwrite(&mut self, graph: &Graph, place: &Place) {
        self.entries_mut().retain(|entry| !entry.place.may_alias(graph, place));
    }

    /// Forgets what `changes` accepts, but not values that the client promises are final.
    pub fn forget(&mut self, graph: &Graph, language: &dyn Language, changes: impl Fn(&Place) -> bool) {
        let is_safe = |entry: &Entry| entry.is_final || !changes(&entry.place);
        if self.entries().iter().all(is_safe) {
            return;
        }
        self.entries_mut().retain_mut(|entry| {
            if is_safe(entry) {
                return true;
            }
            let field = &entry.place.field;
            entry.is_final = field.flags.contains(FieldFlags::DESCRIBES_LAYOUT)
                && graph.constant(entry.value).is_some_and(|bits| language.is_final_value(field, bits));
            entry.is_final
        });
    }
}
