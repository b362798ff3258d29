//! The shapes that new objects start with.
//!
//! A prototype's first instances get spare inline slots. Once a few exist, the unused ones are taken off every shape
//! in their tree, so that later instances are smaller and still share those shapes.

use std::collections::VecDeque;
use std::rc::Rc;

use fanjet_typefeedback::ShapeId;

use super::{Shape, Transition};
use crate::{CellKind, Object, PropertyFlags, PropertyKey, Vm};

/// Keeps every object in a small size class.
const MAX_INLINE_SLOTS: usize = 126;
/// The room in `{}`. No literal has less, so small objects with the same keys share a shape however they were made.
const DEFAULT_INLINE_SLOTS: usize = 4;
/// How many more inline slots than expected the first instances get.
const SLACK_SLOTS: usize = 12;
/// How many instances are made before their size is fixed.
const TRACKED_INSTANCES: u8 = 8;
/// Bounds the compiler's search of a tree. Few constructors add more properties.
const MAX_SEARCHED_SHAPES: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Instances {
    pub(super) shape: ShapeId,
    /// How many more are made before the size is fixed.
    tracked: u8,
    expected_slots: u8,
}

/// Rounds up, because cells grow two slots at a time.
fn inline_capacity_for(slots: usize) -> u8 {
    slots.next_multiple_of(2).min(MAX_INLINE_SLOTS) as u8
}

impl Vm {
    /// The shape of an object literal that starts with `keys`, which are distinct and no indices, and will have
    /// `capacity` properties in all.
    pub fn literal_shape(&mut self, keys: &[PropertyKey], capacity: usize) -> ShapeId {
        let slots = capacity.max(keys.len()).max(DEFAULT_INLINE_SLOTS);
        let prototype = self.standard(crate::Standard::ObjectPrototype);
        let root = self.root_shape(Some(prototype), CellKind::Object, inline_capacity_for(slots));
        self.extended_shape(root, keys)
    }

    /// The shared shape `shape` with the ordinary data properties `keys` added. They are new, and no indices.
    pub fn extended_shape(&mut self, shape: ShapeId, keys: &[PropertyKey]) -> ShapeId {
        keys.iter().fold(shape, |shape, &key| self.transition(shape, Transition::Add(key, PropertyFlags::DEFAULT)))
    }

    /// The shape of an ordinary object with no properties.
    pub fn empty_shape(&mut self, prototype: Option<Object>) -> ShapeId {
        self.root_shape(prototype, CellKind::Object, inline_capacity_for(DEFAULT_INLINE_SLOTS))
    }

    /// Whether `prototype` has been given to a plain or a data object.
    pub(super) fn has_had_heir(&self, prototype: Object, kind: CellKind) -> bool {
        let capacity = if kind == CellKind::Object { inline_capacity_for(DEFAULT_INLINE_SLOTS) } else { 0 };
        self.shapes.roots.contains_key(&(Some(prototype), kind, capacity))
    }

    /// The shape for one more instance of `prototype`. `expected_slots` is asked for the first one.
    #[inline]
    pub(crate) fn instance_shape(&mut self, prototype: Object, expected_slots: impl FnOnce(&Self) -> usize) -> ShapeId {
        match self.shapes[prototype.shape()].instances {
            Some(Instances { shape, tracked: 0, .. }) => shape,
            Some(_) => self.track_instance(prototype, 0),
            None => self.track_instance(prototype, expected_slots(self)),
        }
    }

    fn track_instance(&mut self, prototype: Object, expected_slots: usize) -> ShapeId {
        let mut instances = self.shapes[prototype.shape()].instances.unwrap_or_else(|| {
            prototype.materialize_function(self);
            prototype.make_unique(self);
            let shape = self.instance_root(prototype, expected_slots + SLACK_SLOTS);
            Instances { shape, tracked: TRACKED_INSTANCES, expected_slots: inline_capacity_for(expected_slots) }
        });
        instances.tracked -= 1;
        if instances.tracked == 0 {
            instances.shape = self.fit_instances(prototype, instances);
        }
        self.shapes[prototype.shape()].instances = Some(instances);
        instances.shape
    }

    fn instance_root(&mut self, prototype: Object, slots: usize) -> ShapeId {
        self.add_shape(Shape::new(Some(prototype), CellKind::Object, inline_capacity_for(slots), Rc::default()))
    }

    /// `root` and the shapes that it leads to, nearest first.
    fn shape_tree(&self, root: ShapeId) -> impl Iterator<Item = ShapeId> {
        let mut pending = VecDeque::from([root]);
        std::iter::from_fn(move || {
            pending.pop_front().inspect(|&shape| pending.extend(self.shapes[shape].transitions.targets()))
        })
    }

    /// The shapes to which `key` has been added, among the first few that `shape` leads to.
    pub fn shapes_before_adding(&self, shape: ShapeId, key: PropertyKey) -> impl Iterator<Item = ShapeId> {
        let step = Transition::Add(key, PropertyFlags::DEFAULT);
        let near = self.shape_tree(shape).take(MAX_SEARCHED_SHAPES);
        near.filter(move |&shape| self.shapes[shape].transitions.get(step).is_some())
    }

    /// Shrinks the tree to the slots that it uses, or starts a roomier one if it overflowed.
    fn fit_instances(&mut self, prototype: Object, instances: Instances) -> ShapeId {
        let tree: Vec<_> = self.shape_tree(instances.shape).collect();
        let used = tree.iter().map(|&shape| self.shapes[shape].slot_count()).fold(1, usize::max);
        let capacity = inline_capacity_for(used).max(instances.expected_slots);
        if capacity > self.shapes[instances.shape].inline_capacity {
            return self.instance_root(prototype, used);
        }
        for shape in tree {
            self.shapes[shape].inline_capacity = capacity;
        }
        instances.shape
    }

    /// The shape of new instances of `prototype`, once that no longer changes.
    pub(crate) fn settled_instance_shape(&self, prototype: Object) -> Option<ShapeId> {
        self.shapes[prototype.shape()]
            .instances
            .filter(|instances| instances.tracked == 0)
            .map(|instances| instances.shape)
    }

    /// The shape that instances of `prototype` have when their constructor is done, if they all go one way.
    pub fn instance_shapes(&self, prototype: Object) -> Vec<ShapeId> {
        let only_successor = |&shape: &ShapeId| {
            let mut targets = self.shapes[shape].transitions.targets().into_iter();
            let first = targets.next()?;
            targets.next().is_none().then_some(first)
        };
        std::iter::successors(self.settled_instance_shape(prototype), only_successor).last().into_iter().collect()
    }

    /// The shape that all further instances of `prototype` get.
    pub(crate) fn final_instance_shape(&mut self, prototype: Object, expected_slots: usize) -> ShapeId {
        (0..TRACKED_INSTANCES).fold(ShapeId::NONE, |_, _| self.instance_shape(prototype, |_| expected_slots))
    }
}
