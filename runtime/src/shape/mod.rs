//! Shapes: what objects with the same layout have in common.
//!
//! A *shared* shape never changes, and objects move between such shapes along transitions. A *unique* shape belongs
//! to one object and is changed in place; if a cache has seen it, the object first gets a new id for it. A *watched*
//! shape is a unique one whose object reports each change, so that its properties can be treated as constants.
//!
//! Only full collections free shapes. Whatever a shape refers to is tenured, so minor ones need not look at them.

mod instances;
mod rewinding;
mod slot_types;
mod table;
mod transitions;
mod unique;

use std::cell::{Ref, RefCell};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use fanjet_typefeedback::ShapeId;
use rustc_hash::FxHashMap;

pub use self::slot_types::SlotType;
use self::slot_types::SlotTypes;
pub(crate) use self::table::{PropertyTable, TableEntry};
use self::transitions::Transitions;
pub(crate) use self::transitions::{Growth, Transition};
pub(crate) use self::unique::Fact;
use crate::watch::summary_bit;
use crate::{CellKind, List, Object, PropertyFlags, PropertyKey, Sweeper, Trace, Tracer, Vm, layout};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct ShapeFlags: u16 {
        const NOT_EXTENSIBLE = 1;
        /// Indexed properties are sparse, or some cannot be freely written, added or removed.
        const SLOW_ELEMENTS = 1 << 1;
        /// An object that is not laid out as an array has had indexed properties.
        const HAS_ELEMENTS = 1 << 2;
        /// A function whose `length`, `name` and `prototype` have not been made yet.
        const LAZY_FUNCTION = 1 << 3;
        const UNIQUE = 1 << 4;
        const WATCHED = 1 << 5;
        /// An object has left this shape, or a cache lets one do so.
        const LEFT = 1 << 6;
        /// A unique shape's former id, which no object will have again.
        const RETIRED = 1 << 7;
        /// A cache relies on the place of one of this unique shape's properties.
        const PRESENCE_CACHED = 1 << 8;
        /// A cache relies on this unique shape lacking a property.
        const ABSENCE_CACHED = 1 << 9;
        /// A cache stores into this unique shape's object.
        const STORE_CACHED = 1 << 10;
        /// The id is free.
        const VACANT = 1 << 11;
        /// It is the shape of new promises.
        const PROMISE = 1 << 12;
        /// It is the shape of new dates.
        const DATE = 1 << 13;
        /// Its objects are maps.
        const MAP = 1 << 14;
        /// Its objects are sets.
        const SET = 1 << 15;
    }
}

impl ShapeFlags {
    /// What a transition passes on.
    const INHERITED: Self = Self::from_bits_retain(Self::UNIQUE.bits() - 1).union(Self::MAP).union(Self::SET);

    /// Those that describe the objects, and not what has become of the shape.
    pub(crate) fn without_history(self) -> Self {
        self & Self::INHERITED
    }
}

/// Where a named property's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// At this byte offset in the object.
    Inline(u32),
    /// At this byte offset from the object's `storage` pointer.
    OutOfLine(u32),
}

/// The kind, prototype and named properties of a set of objects.
pub struct Shape {
    pub(crate) prototype: Option<Object>,
    pub(crate) kind: CellKind,
    pub(crate) flags: ShapeFlags,
    inline_capacity: u8,
    /// How many of the table's entries are this shape's. Its descendants may have appended more.
    count: u32,
    table: Rc<RefCell<PropertyTable>>,
    /// The shape that this one was reached from, and how.
    origin: Option<(ShapeId, Transition)>,
    transitions: Transitions,
    /// How often a unique shape needed a new id because a property was added, and because of any other change.
    renewals: [u8; 2],
    /// In a watched shape, a summary of the keys that inline caches rely on.
    pub(crate) relied_on: u64,
    /// In a prototype's shape, the first shape of its instances.
    instances: Option<instances::Instances>,
    /// The root of the instances' shapes that this is one of. It is kept alive as an origin.
    family: Option<ShapeId>,
    /// In the root of a family.
    slot_types: SlotTypes,
    /// It has the summary bit of each key, so that most misses never touch the table.
    key_summary: u64,
    /// Whether any named property has ever been non-configurable.
    has_had_permanent: bool,
    /// How often a stub cache has lacked one of a unique shape's keys, or an object has left a shared one by a deletion.
    rare_events: u8,
    /// How many of its transitions were made for names that may be data.
    computed_transitions: u16,
    pub(crate) listings: Listings,
}

/// What is cached of a shape's keys.
#[derive(Clone, Copy, Default, Trace)]
pub(crate) struct Listings {
    /// The enumerable string keys.
    pub(crate) keys: Option<List>,
    /// The same, as an [`Enumeration`](crate::ic::Enumeration).
    pub(crate) enumeration: Option<List>,
}

impl Shape {
    fn new(prototype: Option<Object>, kind: CellKind, inline_capacity: u8, table: Rc<RefCell<PropertyTable>>) -> Self {
        Self {
            prototype,
            kind,
            flags: ShapeFlags::empty(),
            inline_capacity,
            count: 0,
            table,
            origin: None,
            transitions: Transitions::None,
            renewals: [0; 2],
            relied_on: 0,
            instances: None,
            family: None,
            slot_types: SlotTypes::default(),
            key_summary: 0,
            rare_events: 0,
            has_had_permanent: false,
            computed_transitions: 0,
            listings: Listings::default(),
        }
    }

    /// A shape with the same layout, and no history.
    fn successor(&self, table: Rc<RefCell<PropertyTable>>) -> Self {
        let flags = self.flags & ShapeFlags::INHERITED;
        let blank = Self::new(self.prototype, self.kind, self.inline_capacity, table);
        let Self { count, key_summary, has_had_permanent, .. } = *self;
        Self { flags, count, key_summary, has_had_permanent, ..blank }
    }

    fn copy_table(&self) -> Rc<RefCell<PropertyTable>> {
        Rc::new(RefCell::new(PropertyTable::from_entries(self.entries().iter().copied())))
    }

    /// The kind of its objects.
    #[inline]
    pub fn kind(&self) -> CellKind {
        self.kind
    }

    /// The prototype of its objects. A proxy's shape has none.
    #[inline]
    pub fn prototype(&self) -> Option<Object> {
        self.prototype
    }

    /// How many slots its objects have inline.
    #[inline]
    pub fn inline_capacity(&self) -> usize {
        self.inline_capacity.into()
    }

    /// The size in bytes of an object that has nothing after its inline slots.
    #[inline]
    pub fn object_size(&self) -> usize {
        self.inline_offset() + self.inline_capacity() * size_of::<u64>()
    }

    /// The number of slots in use.
    #[inline]
    pub fn slot_count(&self) -> usize {
        self.count as usize
    }

    /// How many out-of-line slots its objects have room for, at least. If none, `storage` is null, unless
    /// [`Self::has_separate_elements`] or the shape is unique.
    #[inline]
    pub fn storage_capacity(&self) -> usize {
        crate::object::storage_capacity_for(self.slot_count().saturating_sub(self.inline_capacity()))
    }

    /// Whether its objects, not being laid out as arrays, may have indexed properties behind `storage`.
    pub fn has_separate_elements(&self) -> bool {
        self.flags.contains(ShapeFlags::HAS_ELEMENTS)
    }

    /// Whether its objects are arrays or unmapped `arguments` whose elements are dense and can all be changed. For a
    /// unique shape the answer can change in place, so it is no.
    #[inline]
    pub fn has_fast_elements(&self) -> bool {
        matches!(self.kind, CellKind::Array | CellKind::Arguments)
            && !self.flags.intersects(ShapeFlags::SLOW_ELEMENTS | ShapeFlags::UNIQUE)
    }

    /// Whether its objects are arrays that are frozen, sealed or not extensible. Nearly all of those are dense.
    pub fn is_closed_array(&self) -> bool {
        self.kind == CellKind::Array && !self.is_extensible() && !self.is_unique()
    }

    /// Whether its objects are `arguments` whose elements only the runtime may change. Nearly all of those are dense,
    /// and mirror their function's parameters.
    pub fn is_read_only_arguments(&self) -> bool {
        self.kind == CellKind::Arguments && self.flags.contains(ShapeFlags::SLOW_ELEMENTS) && !self.is_unique()
    }

    /// Whether its objects are ordinary ones whose elements, if they have any, are dense and can all be changed.
    pub fn has_fast_separate_elements(&self) -> bool {
        self.kind == CellKind::Object && !self.flags.intersects(ShapeFlags::SLOW_ELEMENTS | ShapeFlags::UNIQUE)
    }

    /// Whether holes in its objects read as `undefined` while [`Protector::NoPrototypeElements`](crate::Protector)
    /// holds.
    pub fn has_plain_holes(&self) -> bool {
        !self.is_unique() && self.prototype.is_none_or(Object::is_base_prototype)
    }

    /// Whether no object has ever left it.
    #[inline]
    pub fn is_stable(&self) -> bool {
        !self.flags.contains(ShapeFlags::LEFT)
    }

    /// Whether no object has it or will have it again, so that feedback naming it can be ignored.
    pub fn is_retired(&self) -> bool {
        self.flags.contains(ShapeFlags::RETIRED)
    }

    /// Whether it belongs to one object, and may change in place.
    #[inline]
    pub fn is_unique(&self) -> bool {
        self.flags.contains(ShapeFlags::UNIQUE)
    }

    #[inline]
    pub(crate) fn is_watched(&self) -> bool {
        self.flags.contains(ShapeFlags::WATCHED)
    }

    /// Counts a miss of a stub cache, and says whether to fill it. Most tables die before that would pay.
    #[inline]
    pub(crate) fn note_miss(&mut self) -> bool {
        const PATIENCE: u8 = 8;
        if self.is_unique() && self.rare_events < PATIENCE {
            self.rare_events += 1;
            return false;
        }
        true
    }

    /// If not, every named property is configurable.
    #[inline]
    pub(crate) fn may_have_permanent_names(&self) -> bool {
        self.has_had_permanent
    }

    /// Whether its object is watched, or can be without getting another shape.
    pub(crate) fn is_watchable_in_place(&self) -> bool {
        let needs_change = self.flags.intersects(ShapeFlags::STORE_CACHED | ShapeFlags::LAZY_FUNCTION);
        self.is_watched() || (self.is_unique() && !needs_change && self.kind != CellKind::Generator)
    }

    #[inline]
    pub(crate) fn is_extensible(&self) -> bool {
        !self.flags.contains(ShapeFlags::NOT_EXTENSIBLE)
    }

    #[inline]
    fn inline_offset(&self) -> usize {
        if self.kind.has_array_layout() { layout::ARRAY_SIZE } else { layout::OBJECT_SLOTS }
    }

    /// Where slot number `index` is.
    #[inline]
    pub fn place(&self, index: usize) -> Place {
        match index.checked_sub(self.inline_capacity()) {
            None => Place::Inline((self.inline_offset() + index * size_of::<u64>()) as u32),
            Some(index) => Place::OutOfLine((layout::STORAGE_SLOTS + index * size_of::<u64>()) as u32),
        }
    }

    /// The key and attributes of slot number `index`, unless that property was deleted.
    #[inline]
    pub fn property_at(&self, index: usize) -> Option<(PropertyKey, PropertyFlags)> {
        let entry = *self.entries().get(index)?;
        (entry.key != PropertyKey::NONE).then_some((entry.key, entry.flags & PropertyFlags::all()))
    }

    #[inline]
    pub(crate) fn entries(&self) -> Ref<'_, [TableEntry]> {
        Ref::map(self.table.borrow(), |table| &table.entries()[..self.slot_count()])
    }

    /// The slot number and flags of `key`.
    #[inline]
    pub(crate) fn find(&self, key: PropertyKey) -> Option<(usize, PropertyFlags)> {
        if self.key_summary & summary_bit(key) == 0 {
            return None;
        }
        let table = self.table.borrow();
        table.find(key).filter(|&index| index < self.slot_count()).map(|index| (index, table.entries()[index].flags))
    }

    /// Changes flags that scripts cannot see, in a unique shape.
    pub(crate) fn set_hidden_flags(&self, index: usize, flags: PropertyFlags) {
        self.table.borrow_mut().set_flags(index, flags);
    }
}

impl Shape {
    /// Transitions are weak, and the table of shapes sweeps them.
    pub(crate) fn trace(&self, tracer: &mut Tracer) {
        let Self {
            prototype,
            origin,
            instances,
            listings,
            family: _,
            slot_types: _,
            key_summary: _,
            rare_events: _,
            has_had_permanent: _,
            computed_transitions: _,
            table: _,
            transitions: _,
            kind: _,
            flags: _,
            inline_capacity: _,
            count: _,
            renewals: _,
            relied_on: _,
        } = self;
        prototype.trace(tracer);
        listings.trace(tracer);
        instances.map(|instances| instances.shape).trace(tracer);
        if let Some((parent, transition)) = *origin {
            parent.trace(tracer);
            transition.added_key().trace(tracer);
        } else {
            for entry in self.entries().iter() {
                entry.key.trace(tracer);
            }
        }
    }

    fn external_size(&self) -> usize {
        let table = self.table.borrow().entries().len() * PropertyTable::BYTES_PER_ENTRY;
        size_of::<Self>() + table / Rc::strong_count(&self.table)
    }
}

/// Every shape of an engine, by id. Id 0 is what cells other than objects have.
pub(crate) struct Shapes {
    /// The start of `all`, for native code.
    pub(crate) first: *const Shape,
    all: Vec<Shape>,
    vacant: Vec<ShapeId>,
    roots: FxHashMap<Root, ShapeId>,
    /// The roots that were last asked for, by their prototype's address.
    recent_roots: [(Root, ShapeId); RECENT_ROOTS],
}

/// A prototype, a kind and an inline capacity.
type Root = (Option<Object>, CellKind, u8);

const RECENT_ROOTS: usize = 32;
const NO_ROOT: (Root, ShapeId) = ((None, CellKind::Blank, 0), ShapeId::NONE);

impl Shapes {
    pub(crate) fn new() -> Self {
        let all = vec![Shape::new(None, CellKind::Blank, 0, Rc::default())];
        let recent_roots = [NO_ROOT; RECENT_ROOTS];
        Self { first: all.as_ptr(), all, vacant: Vec::new(), roots: FxHashMap::default(), recent_roots }
    }

    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn is_in_use(&self, id: ShapeId) -> bool {
        self.all.get(id.0 as usize).is_some_and(|shape| !shape.flags.contains(ShapeFlags::VACANT))
    }

    /// A shape that describes no object.
    fn husk(&self, kind: CellKind, flags: ShapeFlags) -> Shape {
        Shape { flags, ..Shape::new(None, kind, 0, Rc::clone(&self.all[0].table)) }
    }

    pub(crate) fn external_size(&self) -> usize {
        self.all.iter().filter(|shape| !shape.flags.contains(ShapeFlags::VACANT)).map(Shape::external_size).sum()
    }

    pub(crate) fn sweep(&mut self, sweeper: &Sweeper<'_>) {
        self.recent_roots.fill(NO_ROOT);
        self.roots.retain(|_, &mut shape| sweeper.keeps_shape(shape));
        for id in (1..self.all.len() as u32).rev().map(ShapeId) {
            if sweeper.keeps_shape(id) {
                self[id].forget_transitions(|target| !sweeper.keeps_shape(target));
            } else if self.is_in_use(id) {
                self[id] = self.husk(CellKind::Blank, ShapeFlags::VACANT);
                self.vacant.push(id);
            }
        }
    }
}

impl Index<ShapeId> for Shapes {
    type Output = Shape;

    #[inline(always)]
    fn index(&self, id: ShapeId) -> &Shape {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<ShapeId> for Shapes {
    #[inline(always)]
    fn index_mut(&mut self, id: ShapeId) -> &mut Shape {
        &mut self.all[id.0 as usize]
    }
}

impl Vm {
    /// The shape with this id.
    #[inline(always)]
    pub fn shape(&self, id: ShapeId) -> &Shape {
        &self.shapes[id]
    }

    fn add_shape(&mut self, shape: Shape) -> ShapeId {
        if let Some(prototype) = shape.prototype {
            self.tenure(prototype);
        }
        self.heap.charge(size_of::<Shape>());
        let shapes = &mut self.shapes;
        if let Some(id) = shapes.vacant.pop() {
            shapes[id] = shape;
            return id;
        }
        shapes.all.push(shape);
        shapes.first = shapes.all.as_ptr();
        ShapeId(shapes.all.len() as u32 - 1)
    }

    /// The shared shape of objects with no properties.
    #[inline]
    pub(crate) fn root_shape(&mut self, prototype: Option<Object>, kind: CellKind, inline_capacity: u8) -> ShapeId {
        let root = (prototype, kind, inline_capacity);
        let address = prototype.map_or(0, |prototype| prototype.0.address());
        let index = (address / 16 + usize::from(inline_capacity)) % RECENT_ROOTS;
        if self.shapes.recent_roots[index].0 != root {
            self.shapes.recent_roots[index] = (root, self.find_root_shape(root));
        }
        self.shapes.recent_roots[index].1
    }

    #[inline(never)]
    fn find_root_shape(&mut self, root: Root) -> ShapeId {
        self.shapes.roots.get(&root).copied().unwrap_or_else(|| {
            let (prototype, kind, inline_capacity) = root;
            let shape = self.add_shape(Shape::new(prototype, kind, inline_capacity, Rc::default()));
            self.shapes.roots.insert(root, shape);
            shape
        })
    }
}
