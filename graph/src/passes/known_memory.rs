//! The values that memory is known to hold at one point.
//!
//! Forgetting is always sound. An entry outlives a store only if the two cannot share a byte: by the client's promise
//! about their fields' regions, offsets and keys, or because one object is new and so is not the other.

use crate::{Field, FieldFlags, Graph, Language, NodeId, Op, Operator, Regions, Storage};

/// The oldest entries are forgotten past this many, which keeps the pass linear.
const CAPACITY: usize = 96;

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

    pub fn is(&self, other: &Self) -> bool {
        (self.object, self.index, self.field.storage) == (other.object, other.index, other.field.storage)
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

/// What a stretch of code, such as a loop, can write.
#[derive(Default)]
pub(super) struct Writes {
    regions: Regions,
    places: Vec<Place>,
}

impl Writes {
    pub fn of(graph: &Graph, nodes: impl Iterator<Item = NodeId>) -> Self {
        let mut writes = Self::default();
        for node in nodes {
            writes.regions = writes.regions.union(graph.op(node).clobbers());
            if let (Op::Store(_) | Op::StoreElement(_), Some(place)) = (graph.op(node), Place::of(graph, node)) {
                writes.places.push(place);
            }
        }
        writes
    }

    pub fn can_change(&self, graph: &Graph, place: &Place) -> bool {
        self.regions.contains(place.field.region) || self.stores_to(graph, place)
    }

    pub fn stores_to(&self, graph: &Graph, place: &Place) -> bool {
        self.places.iter().any(|written| written.may_alias(graph, place))
    }
}

/// Places and their values, oldest first.
#[derive(Clone, Default)]
pub(super) struct KnownMemory(pub Vec<(Place, NodeId)>);

impl KnownMemory {
    pub fn get(&self, place: &Place) -> Option<NodeId> {
        self.0.iter().rev().find(|(known, _)| known.is(place)).map(|&(_, value)| value)
    }

    pub fn insert(&mut self, place: Place, value: NodeId) {
        if self.0.len() >= CAPACITY {
            self.0.drain(..CAPACITY / 4);
        }
        self.0.push((place, value));
    }

    /// Forgets what a store to `place` can change.
    pub fn overwrite(&mut self, graph: &Graph, place: &Place) {
        self.0.retain(|(known, _)| !known.may_alias(graph, place));
    }

    /// Forgets what `changes` accepts, but not values that the client promises are final.
    pub fn forget(&mut self, graph: &Graph, language: &dyn Language, changes: impl Fn(&Place) -> bool) {
        self.0.retain(|(place, value)| {
            let is_final = || graph.constant(*value).is_some_and(|bits| language.is_final_value(&place.field, bits));
            !changes(place) || (place.field.flags.contains(FieldFlags::DESCRIBES_LAYOUT) && is_final())
        });
    }
}
