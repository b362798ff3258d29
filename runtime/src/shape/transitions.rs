//! The tree of shared shapes.

use std::rc::Rc;

use fanjet_typefeedback::ShapeId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{ShapeFlags, TableEntry};
use crate::object::storage_capacity_for;
use crate::watch::summary_bit;
use crate::{Assumption, CellKind, IntegrityLevel, Object, PropertyFlags, PropertyKey, Vm};

/// One step from a shared shape to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Transition {
    Add(PropertyKey, PropertyFlags),
    Reconfigure(PropertyKey, PropertyFlags),
    Restrict(IntegrityLevel),
    Prototype(Option<Object>),
    Set(ShapeFlags),
    Clear(ShapeFlags),
}

impl Transition {
    pub(super) fn added_key(self) -> Option<PropertyKey> {
        if let Self::Add(key, _) = self { Some(key) } else { None }
    }
}

/// Who adds a property, which hints at whether the object is a record or a hash table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Growth {
    /// The name is written in the program.
    Named,
    /// The name may be data.
    Computed,
}

impl Growth {
    /// The most out-of-line slots, and the most such transitions from one shape, before an object gets a unique shape.
    const fn limits(self) -> (usize, usize) {
        match self {
            Self::Named => (256, usize::MAX),
            Self::Computed => (32, 512),
        }
    }
}

/// The weakly held shapes that one step leads to.
pub(super) enum Transitions {
    None,
    One(Transition, ShapeId),
    Many(Box<FxHashMap<Transition, ShapeId>>),
}

impl Transitions {
    #[inline]
    pub(super) fn get(&self, wanted: Transition) -> Option<ShapeId> {
        match self {
            Self::None => None,
            Self::One(transition, target) => (*transition == wanted).then_some(*target),
            Self::Many(targets) => targets.get(&wanted).copied(),
        }
    }

    fn insert(&mut self, transition: Transition, target: ShapeId) {
        match self {
            Self::None => *self = Self::One(transition, target),
            Self::One(first, other) => {
                *self = Self::Many(Box::new([(*first, *other), (transition, target)].into_iter().collect()));
            }
            Self::Many(targets) => _ = targets.insert(transition, target),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::None => 0,
            Self::One(..) => 1,
            Self::Many(targets) => targets.len(),
        }
    }

    fn retain(&mut self, keep: impl Fn(ShapeId) -> bool) {
        match self {
            Self::One(_, target) if !keep(*target) => *self = Self::None,
            Self::Many(targets) => targets.retain(|_, target| keep(*target)),
            _ => {}
        }
    }

    pub(super) fn targets(&self) -> Vec<ShapeId> {
        match self {
            Self::None => Vec::new(),
            Self::One(_, target) => vec![*target],
            Self::Many(targets) => targets.values().copied().collect(),
        }
    }
}

impl super::Shape {
    pub(super) fn forget_transitions(&mut self, is_dead: impl Fn(ShapeId) -> bool) {
        let before = self.transitions.len();
        self.transitions.retain(|target| !is_dead(target));
        let forgotten = u16::try_from(before - self.transitions.len()).unwrap_or(u16::MAX);
        self.computed_transitions = self.computed_transitions.saturating_sub(forgotten);
    }

    /// Applies a transition to a shape that has a table of its own, or may append to the one it shares.
    pub(super) fn apply(&mut self, transition: Transition) {
        self.has_had_permanent |= match transition {
            Transition::Add(_, flags) | Transition::Reconfigure(_, flags) => {
                !flags.contains(PropertyFlags::CONFIGURABLE)
            }
            Transition::Restrict(_) => true,
            Transition::Prototype(_) | Transition::Set(_) | Transition::Clear(_) => false,
        };
        let mut table = self.table.borrow_mut();
        match transition {
            Transition::Add(key, flags) => {
                table.push(TableEntry { key, flags });
                self.count += 1;
                self.key_summary |= summary_bit(key);
            }
            Transition::Reconfigure(key, flags) => {
                let index = table.find(key).expect("only an existing property is reconfigured");
                table.set_flags(index, flags);
            }
            Transition::Restrict(level) => {
                for index in 0..self.count as usize {
                    let entry = table.entries()[index];
                    if !entry.key.is_private() {
                        table.set_flags(index, entry.flags - level.forbidden());
                    }
                }
            }
            Transition::Prototype(prototype) => self.prototype = prototype,
            Transition::Set(flags) => self.flags |= flags,
            Transition::Clear(flags) => self.flags -= flags,
        }
    }
}

impl Vm {
    /// The shape that `transition` leads to from the shared shape `from`, unless the tree should not grow there.
    #[inline]
    pub(crate) fn try_transition(&mut self, from: ShapeId, transition: Transition, growth: Growth) -> Option<ShapeId> {
        self.shapes[from].transitions.get(transition).or_else(|| {
            let shape = &self.shapes[from];
            let (max_slots, max_targets) = growth.limits();
            let crowded = usize::from(shape.computed_transitions) >= max_targets;
            let too_long = match transition {
                Transition::Add(..) => shape.slot_count() >= shape.inline_capacity() + max_slots,
                // An object that keeps changing in other ways must not make an endless chain.
                _ => self.changes_since_last_addition(from) >= max_slots,
            };
            if crowded || too_long {
                return None;
            }
            self.shapes[from].computed_transitions += u16::from(growth == Growth::Computed);
            Some(self.create_transition(from, transition))
        })
    }

    /// The shared shape that `from` would be if `key` had never been added, if its objects look like small records.
    ///
    /// A table's shapes are each passed once, so the first deletion from a shape gets none.
    pub(super) fn shape_without(&mut self, from: ShapeId, key: PropertyKey) -> Option<ShapeId> {
        const MAX_RECORD: usize = 16;
        let shape = &mut self.shapes[from];
        let count = shape.slot_count();
        if shape.is_unique() || shape.kind != CellKind::Object || count > MAX_RECORD {
            return None;
        }
        let keeps_storage =
            storage_capacity_for((count - 1).saturating_sub(shape.inline_capacity())) == shape.storage_capacity();
        if std::mem::replace(&mut shape.rare_events, 1) == 0 || !keeps_storage {
            return None;
        }
        let mut later = SmallVec::<[Transition; MAX_RECORD]>::new();
        let mut current = from;
        loop {
            let (parent, step) = self.shapes[current].origin?;
            current = parent;
            if step.added_key()? == key {
                break;
            }
            later.push(step);
        }
        later.into_iter().rev().try_fold(current, |shape, step| self.try_transition(shape, step, Growth::Computed))
    }

    fn changes_since_last_addition(&self, shape: ShapeId) -> usize {
        std::iter::successors(self.shapes[shape].origin, |&(parent, _)| self.shapes[parent].origin)
            .take_while(|(_, transition)| transition.added_key().is_none())
            .count()
    }

    /// The shape that `transition` leads to from the shared shape `from`.
    pub(crate) fn transition(&mut self, from: ShapeId, transition: Transition) -> ShapeId {
        self.shapes[from].transitions.get(transition).unwrap_or_else(|| self.create_transition(from, transition))
    }

    fn create_transition(&mut self, from: ShapeId, transition: Transition) -> ShapeId {
        let parent = &self.shapes[from];
        let shares_table = match transition {
            Transition::Add(..) => parent.table.borrow().entries().len() == parent.slot_count(),
            Transition::Reconfigure(..) | Transition::Restrict(_) => false,
            _ => true,
        };
        let mut shape = parent.successor(if shares_table { Rc::clone(&parent.table) } else { parent.copy_table() });
        shape.apply(transition);
        shape.origin = Some((from, transition));
        shape.family = parent.family;
        self.heap.charge(if shares_table { 0 } else { shape.external_size() });
        if let Some(key) = transition.added_key() {
            self.tenure(key.0);
        }
        let target = self.add_shape(shape);
        self.shapes[from].transitions.insert(transition, target);
        target
    }

    /// Notes that an object leaves `shape`, or that a cache will let one.
    #[inline]
    pub(crate) fn leave_shape(&mut self, shape: ShapeId) {
        if self.shapes[shape].is_stable() {
            self.shapes[shape].flags |= ShapeFlags::LEFT;
            self.fire(Assumption::StableShape(shape));
        }
    }
}

impl Object {
    /// Applies `transition` to this object's shape. For an addition, the slot must exist already.
    pub(crate) fn change_shape(self, vm: &mut Vm, transition: Transition) {
        match transition {
            Transition::Add(..) => vm.will_add(self),
            _ => vm.will_change(self.0),
        }
        let shape = &vm.shapes[self.shape()];
        if !shape.is_unique() {
            let undone = shape.origin.filter(|&(_, last)| {
                matches!((last, transition), (Transition::Set(set), Transition::Clear(cleared)) if set == cleared)
            });
            let parent = undone.map(|(parent, _)| parent);
            if let Some(next) = parent.or_else(|| vm.try_transition(self.shape(), transition, Growth::Computed)) {
                return self.move_to_shape(vm, next);
            }
        }
        self.change_unique_shape(vm, transition);
    }

    #[inline]
    pub(crate) fn move_to_shape(self, vm: &mut Vm, shape: ShapeId) {
        vm.leave_shape(self.shape());
        self.set_shape(shape);
    }
}
