//! Assumptions that compiled code and inline caches make, and what happens when one stops holding.
//!
//! Compiled code depends on a [`Watchpoint`] for each [`Assumption`]. Inline caches are coarser and allocate nothing:
//! each watched object summarizes the keys that caches rely on, and a change to one of those starts a new cache epoch.

use std::fmt;

use fanjet_typefeedback::ShapeId;
use rustc_hash::FxHashMap;

use crate::checkpoint::{Change, Finding, Premise};
use crate::{FeedbackCell, Object, PropertyKey, Sweeper, Vm};

/// An engine-wide fact that holds until a script does something unusual. Only a rewind makes it hold again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protector {
    /// `Array.prototype[Symbol.iterator]` and the array iterator's `next` are untouched, and it has no `return`.
    ArrayIteration,
    /// `Array.prototype.constructor` and `Array[Symbol.species]` are untouched, and neither `Array.prototype` nor
    /// `Object.prototype` has a `Symbol.isConcatSpreadable`.
    ArraySpecies,
    /// The `Symbol.iterator` of maps, sets and their iterators is untouched, and so is those iterators' `next`.
    CollectionIteration,
    /// `Array.prototype` and `Object.prototype` have no indexed properties, and the first inherits from the second.
    NoPrototypeElements,
    /// No store to an `arguments` object has changed a parameter that its function's text leaves alone.
    FixedParameters,
    /// No array buffer was detached or resized.
    FixedBuffers,
    /// The `constructor` of each typed array's prototype, and its `Symbol.species`, are untouched.
    TypedArraySpecies,
    /// Each typed array's prototype inherits the original `Symbol.iterator`.
    TypedArrayIteration,
    /// `Date.prototype[Symbol.toPrimitive]` and `Date.prototype.valueOf` are untouched.
    DateConversion,
    /// The guarded methods and accessors of regular expressions are untouched.
    RegExp,
    /// `String.prototype[Symbol.iterator]` and the string iterator's `next` are untouched, and it has no `return`.
    StringIteration,
    /// `Promise[Symbol.species]` and `Promise.prototype.constructor` are untouched.
    Promise,
    /// The engine has only its first realm.
    OneRealm,
}

impl Protector {
    #[inline]
    pub(crate) const fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// Something that is true now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assumption {
    /// A property of a watched object keeps its value, or its getter and setter.
    Value(Object, PropertyKey),
    /// A property of a watched object keeps its place and attributes, or stays absent.
    Layout(Object, PropertyKey),
    /// A property of a watched object is no constant, so a store to it need not be reported.
    Mutable(Object, PropertyKey),
    /// A watched object keeps its prototype.
    Prototype(Object),
    /// No object leaves the shape.
    StableShape(ShapeId),
    /// A slot of the family with this root keeps its [`SlotType`](crate::SlotType).
    SlotType(ShapeId, u8),
    /// The cell gets no second closure.
    OneClosure(FeedbackCell),
    /// The cell's closures keep their [common context](crate::CommonContext).
    CommonContext(FeedbackCell),
    /// The protector holds.
    Protector(Protector),
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(_, key) => write!(f, "`{key}` keeps its value"),
            Self::Layout(_, key) => write!(f, "`{key}` is not added, removed or redefined"),
            Self::Mutable(_, key) => write!(f, "`{key}` is assigned again and again"),
            Self::Prototype(_) => f.write_str("a prototype chain stays as it is"),
            Self::StableShape(_) => f.write_str("no object leaves a shape"),
            Self::SlotType(..) => f.write_str("a field holds only the kinds of number that it has held"),
            Self::OneClosure(_) => f.write_str("a function has only one closure"),
            Self::CommonContext(_) => f.write_str("the closures of a function share an outer scope"),
            Self::Protector(protector) => write!(f, "the {protector:?} protector holds"),
        }
    }
}

/// Names an [`Assumption`] that is being watched. Ids are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Watchpoint(pub u32);

impl fmt::Display for Watchpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "watch{}", self.0)
    }
}

struct Watched {
    assumption: Assumption,
    depended_on: bool,
    /// Only an engine that expects a checkpoint has a use for it.
    finding: Option<Finding>,
}

#[derive(Default)]
pub(crate) struct Watchpoints {
    broken_protectors: u16,
    /// How many have fired that native code depended on.
    pub(crate) invalidations: u64,
    ids: FxHashMap<Assumption, Watchpoint>,
    intact: FxHashMap<Watchpoint, Watched>,
    next: u32,
    /// The protectors that a change to a property breaks. With no key, a change of prototype breaks them.
    guards: FxHashMap<(Object, Option<PropertyKey>), Vec<Protector>>,
}

impl Watchpoints {
    /// One bit for each.
    pub(crate) fn broken_protectors(&self) -> u16 {
        self.broken_protectors
    }

    pub(crate) fn sweep(&mut self, sweeper: &Sweeper<'_>) {
        self.guards.retain(|&(object, _), _| sweeper.is_live(object));
        // What is dead cannot change, so code that depends on it stays right.
        self.ids.retain(|assumption, id| {
            let live = match *assumption {
                Assumption::Value(object, _)
                | Assumption::Layout(object, _)
                | Assumption::Mutable(object, _)
                | Assumption::Prototype(object) => sweeper.is_live(object),
                Assumption::StableShape(shape) | Assumption::SlotType(shape, _) => sweeper.keeps_shape(shape),
                Assumption::OneClosure(cell) | Assumption::CommonContext(cell) => sweeper.is_live(cell),
                Assumption::Protector(_) => true,
            };
            live || self.intact.remove(id).is_none()
        });
    }

    /// The keys that are assumed absent. They are roots: one that died could come back at another address.
    pub(crate) fn keys(&self) -> impl Iterator<Item = PropertyKey> {
        let assumed = self.ids.keys().filter_map(|assumption| match *assumption {
            Assumption::Layout(_, key) => Some(key),
            _ => None,
        });
        assumed.chain(self.guards.keys().filter_map(|&(_, key)| key))
    }
}

/// The bit that stands for `key` in a watched object's summary.
#[inline(always)]
pub(crate) fn summary_bit(key: PropertyKey) -> u64 {
    1 << (key.hash_code() >> 58)
}

impl Vm {
    /// Whether `protector` still holds.
    #[inline(always)]
    pub fn holds(&self, protector: Protector) -> bool {
        self.watchpoints.broken_protectors & protector.bit() == 0
    }

    /// Ends `protector`.
    pub fn break_protector(&mut self, protector: Protector) {
        self.note_change(Change::Protector(protector));
        if self.holds(protector) {
            self.watchpoints.broken_protectors |= protector.bit();
            self.fire(Assumption::Protector(protector));
        }
    }

    /// Lets `protector` hold again, after a rewind has undone whatever broke it.
    pub(crate) fn mend_protector(&mut self, protector: Protector) {
        let guards = self.watchpoints.guards.iter().filter(|(_, protectors)| protectors.contains(&protector));
        let guarded: Vec<_> = guards.filter_map(|(&(object, key), _)| Some((object, key?))).collect();
        for (object, key) in guarded {
            object.make_constant_again(self, key);
        }
        self.watchpoints.broken_protectors &= !protector.bit();
    }

    /// Makes any change to `object`'s own `key`, or to its prototype, break `protector`.
    pub(crate) fn guard(&mut self, object: Object, key: PropertyKey, protector: Protector) {
        object.watch(self);
        self.tenure(key.0);
        for key in [Some(key), None] {
            self.watchpoints.guards.entry((object, key)).or_default().push(protector);
        }
    }

    /// The watchpoint for `protector`, if it still holds.
    pub fn watch_protector(&mut self, protector: Protector) -> Option<Watchpoint> {
        if self.holds(protector) { Some(self.watch(Assumption::Protector(protector))) } else { None }
    }

    /// The watchpoint for "no object leaves `shape`", if none has.
    pub fn watch_stable_shape(&mut self, shape: ShapeId) -> Option<Watchpoint> {
        if self.shapes[shape].is_stable() { Some(self.watch(Assumption::StableShape(shape))) } else { None }
    }

    /// The watchpoint for an assumption that the caller knows to be true.
    pub(crate) fn watch(&mut self, assumption: Assumption) -> Watchpoint {
        match assumption {
            Assumption::Layout(_, key) => self.tenure(key.0),
            Assumption::OneClosure(cell) | Assumption::CommonContext(cell) => self.tenure(cell),
            _ => {}
        }
        let finding = if self.expects_checkpoint { Finding::of(self, assumption) } else { None };
        let Watchpoints { ids, intact, next, .. } = &mut self.watchpoints;
        *ids.entry(assumption).or_insert_with(|| {
            *next += 1;
            intact.insert(Watchpoint(*next), Watched { assumption, depended_on: false, finding });
            Watchpoint(*next)
        })
    }

    /// Like [`Self::watch`], where `assumption` stands for a fact that no rewind makes true again.
    pub(crate) fn watch_for_good(&mut self, assumption: Assumption) -> Watchpoint {
        let watchpoint = self.watch(assumption);
        self.watchpoints.intact.entry(watchpoint).and_modify(|watched| watched.finding = None);
        watchpoint
    }

    /// What `watchpoint` stands for, while it is intact.
    pub fn assumption(&self, watchpoint: Watchpoint) -> Option<Assumption> {
        self.watchpoints.intact.get(&watchpoint).map(|watched| watched.assumption)
    }

    /// What `watchpoint` has found, if a rewind can make that true again. It can be asked while the watchpoint fires.
    pub fn premise(&self, watchpoint: Watchpoint) -> Option<Premise> {
        let watched = self.watchpoints.intact.get(&watchpoint)?;
        Premise::new(watched.assumption, watched.finding?)
    }

    /// Whether the assumption still holds.
    pub fn is_intact(&self, watchpoint: Watchpoint) -> bool {
        self.watchpoints.intact.contains_key(&watchpoint)
    }

    /// Asks for [`Tiering::invalidate`](crate::Tiering::invalidate) when `watchpoint` fires. The assumption can still
    /// be looked up during that call.
    pub fn depend_on(&mut self, watchpoint: Watchpoint) {
        self.watchpoints.intact.entry(watchpoint).and_modify(|watched| watched.depended_on = true);
    }

    /// Ends `assumption`.
    pub(crate) fn fire(&mut self, assumption: Assumption) {
        let Some(id) = self.watchpoints.ids.remove(&assumption) else { return };
        if self.watchpoints.intact[&id].depended_on {
            self.watchpoints.invalidations += 1;
            self.tiering.clone().invalidate(self, id);
        }
        self.watchpoints.intact.remove(&id);
    }

    /// A watched object's `key` gets another value.
    pub(crate) fn value_changed(&mut self, object: Object, key: PropertyKey) {
        self.break_guards(object, Some(key));
        self.fire(Assumption::Value(object, key));
    }

    /// A watched object's `key` is added, removed, moved or redefined.
    pub(crate) fn layout_changed(&mut self, object: Object, key: PropertyKey) {
        self.note_change(Change::Layout(object, key));
        self.break_guards(object, Some(key));
        if !self.is_restless(object, key) {
            self.stop_relying_on(object, key);
        }
    }

    /// Ends all that caches and code assume of a watched object's `key`.
    pub(crate) fn stop_relying_on(&mut self, object: Object, key: PropertyKey) {
        self.fire(Assumption::Value(object, key));
        self.end_unseen_stores(object, key);
        self.fire(Assumption::Layout(object, key));
    }

    /// Ends the caches and the code that store to the global variable `key` of `object` and report nothing.
    pub(crate) fn end_unseen_stores(&mut self, object: Object, key: PropertyKey) {
        self.flush_caches_on(object, summary_bit(key));
        self.fire(Assumption::Mutable(object, key));
    }

    /// A watched object gets another prototype.
    pub(crate) fn prototype_changed(&mut self, object: Object) {
        self.break_guards(object, None);
        self.flush_caches_on(object, u64::MAX);
        self.fire(Assumption::Prototype(object));
    }

    pub(crate) fn break_guards(&mut self, object: Object, key: Option<PropertyKey>) {
        for protector in self.watchpoints.guards.get(&(object, key)).cloned().into_iter().flatten() {
            self.break_protector(protector);
        }
    }

    /// Starts a new cache epoch if caches rely on any of `object`'s keys in `summary`.
    fn flush_caches_on(&mut self, object: Object, summary: u64) {
        let relied_on = &mut self.shapes[object.shape()].relied_on;
        if *relied_on & summary != 0 {
            *relied_on = 0;
            self.caches.epoch = self.caches.epoch.wrapping_add(1);
        }
    }
}
