//! Loads of properties by name.

use fanjet_graph::{BranchHint, Field, Graph, Label, NodeId, Op, Operator, Regions, Rep, Storage, Traits, TypeBits};
use fanjet_runtime::abi::RuntimeCall;
use fanjet_runtime::ic::{LoadPlan, Question};
use fanjet_runtime::{Intrinsic, Place, PropertyKey, ShapeId, SlotType, Value};
use fanjet_typefeedback::{
    BuiltinLoad, CallCheck, IcState, KeyFeedback, Observed, OracleHost, PrimitiveKind, Receivers, Slot, SlotFamily,
};

use super::Site;
use super::dispatch::Cases;
use crate::claims::Proved;
use crate::constants::{key_of, value_of};
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues, UNBOX_INT32};
use crate::{fields, natives, types};

/// `(receiver, state before, waiting state)` A megamorphic load, which inlining may yet specialize.
pub static GENERIC_LOAD: Operator =
    Operator::fixed("GenericLoad", Rep::Tagged, Traits::CALL, Regions::ALL).giving(types::VALUE);

/// Testing more of the stub cache's shapes than this is slower than asking it.
const MAX_HINTS: usize = 8;

/// With more keys than this, hashing one is quicker than comparing it with each.
const MAX_TABLE_KEYS: usize = 8;

/// Interning a longer string is not worth the time of a compilation.
const MAX_INTERNED_CONSTANT: usize = 256;

/// How the runtime does a load that compiled code does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Named,
    Keyed,
    Private,
}

/// One load of a known key.
#[derive(Clone, Debug)]
pub struct PropertySite {
    key: PropertyKey,
    slot: Slot,
    form: Form,
    pub receivers: Receivers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Load {
    Planned(LoadPlan),
    /// From a slot of the receiver that holds only these types.
    Typed(Place, TypeBits),
    StringLength,
    ClosedArrayLength,
    TypedLength,
}

impl Site<'_, '_, '_> {
    /// The object or storage that holds the slot at `place`, and the slot as its field.
    pub(super) fn locate(&mut self, object: Proved, place: Place, key: PropertyKey) -> (Proved, Field) {
        let (base, offset) = match place {
            Place::Inline(offset) => (object, offset),
            Place::OutOfLine(offset) => (object.follow(self.b, fields::STORAGE), offset),
        };
        let field = Field::new("property", offset as usize, Storage::Tagged, fields::PROPERTIES).holding(types::VALUE);
        (base, Field { key: self.cx.alias_key(key), ..field })
    }

    pub(super) fn load_slot(&mut self, object: Proved, place: Place, key: PropertyKey) -> NodeId {
        let (base, field) = self.locate(object, place, key);
        self.just_stored(base.value, &field).unwrap_or_else(|| base.load(self.b, field))
    }

    /// What the slot `field` of `object` holds, if that has been made so lately that nothing can have changed it. A
    /// branch on the value then folds at once, which lets a loop be unrolled.
    fn just_stored(&self, object: NodeId, field: &Field) -> Option<NodeId> {
        const MAX_STEPS: usize = 12;
        let graph = &*self.b.graph;
        let value = graph.initial_value(object, field).filter(|&value| graph.is_always(value, types::VALUE))?;
        let earlier = std::iter::successors(self.b.last_fixed(), |&node| graph.previous(node));
        let only_reads = |node: NodeId| matches!(graph.op(node), Op::Load(_) | Op::Proof(_) | Op::Guard);
        (earlier.take(MAX_STEPS).find(|&node| !only_reads(node)) == Some(object)).then_some(value)
    }

    /// An object whose slots stay in place for as long as the code is valid.
    pub(super) fn holder(&mut self, holder: impl Into<Value>) -> Proved {
        let holder = self.b.value(holder);
        Proved::always(self.b, holder)
    }

    pub(super) fn key(&mut self, key: PropertyKey) -> NodeId {
        self.b.value(value_of(key.word().0))
    }

    /// Looks `key` up from `start`, and gives getters `receiver`.
    pub fn load_named(&mut self, start: NodeId, receiver: NodeId, key: PropertyKey, slot: Slot) -> NodeId {
        let receivers = self.receivers(slot, Some(key)).unwrap_or_else(unknown_receivers);
        self.load_site(PropertySite { key, slot, form: Form::Named, receivers }, start, receiver)
    }

    pub fn load_private(&mut self, receiver: NodeId, key: NodeId, slot: Slot) -> NodeId {
        let receivers = self.receivers(slot, None);
        match receivers.and_then(|receivers| Some((self.known_key(key, slot)?, receivers))) {
            Some((key, receivers)) => {
                self.load_site(PropertySite { key, slot, form: Form::Private, receivers }, receiver, receiver)
            }
            None => self.look_up(receiver, key, Question::PrivateValue, Observed::empty(), |emit| {
                emit.call_cached(&natives::LOAD_PRIVATE, slot, &[receiver, key])
            }),
        }
    }

    pub fn load_keyed(&mut self, receiver: NodeId, key: NodeId, slot: Slot) -> NodeId {
        let Some(receivers) = self.receivers(slot, None) else {
            return self.call_cached(&natives::LOAD_KEYED, slot, &[receiver, key]);
        };
        match self.known_key(key, slot) {
            Some(key) => self.load_site(PropertySite { key, slot, form: Form::Keyed, receivers }, receiver, receiver),
            None if receivers.observed.contains(Observed::NAME_KEY) => {
                let by_any_name = |emit: &mut Self| {
                    emit.look_up(receiver, key, Question::Value, receivers.observed, |emit| {
                        emit.call_cached(&natives::LOAD_KEYED, slot, &[receiver, key])
                    })
                };
                match self.enumerated(key) {
                    Some(enumerated) => self.load_enumerated(receiver, enumerated, by_any_name),
                    None => self.load_from_table(receiver, key, slot, &receivers).unwrap_or_else(|| by_any_name(self)),
                }
            }
            None => self.load_element(receiver, key, slot, &receivers),
        }
    }

    /// `table[name]` on a small object of one shape, as a comparison with each of its keys. A fresh table of handlers
    /// then need not exist.
    fn load_from_table(&mut self, table: NodeId, name: NodeId, slot: Slot, seen: &Receivers) -> Option<NodeId> {
        let receivers = self.narrowed(seen, table, None);
        let is_by_name = receivers.observed == Observed::RAN | Observed::NAME_KEY | Observed::MANY_NAMES;
        if !is_by_name {
            return None;
        }
        let &[shape] = &receivers.shapes[..] else { return None };
        let keys: Vec<PropertyKey> = self.cx.shape(shape, |shape| {
            let is_small = !shape.is_unique() && (1..=MAX_TABLE_KEYS).contains(&shape.slot_count());
            is_small.then(|| (0..shape.slot_count()).filter_map(|index| Some(shape.property_at(index)?.0)).collect())
        })?;
        let own_place = |key: PropertyKey| match self.cx.plan(|vm| vm.plan_load(shape, key))? {
            LoadPlan::Own(place) if !key.is_private() => Some((key, place)),
            _ => None,
        };
        let cases: Vec<_> = keys.into_iter().filter_map(own_place).collect();
        let is_complete = self.attempt((shape, Guess::Key));
        if !is_complete && !self.attempt((shape, Guess::Shape)) {
            return None;
        }
        let shaped = self.require_shape(table, shape);
        let mut done = Label::default();
        for (key, place) in cases {
            let is_key = self.b.is(name, key.word().0);
            let mut next = Label::default();
            self.b.goto_unless(is_key, BranchHint::None, &mut next, &[]);
            let value = self.load_slot(shaped, place, key);
            self.b.goto(&mut done, &[value]);
            self.b.bind(next);
        }
        if is_complete {
            self.exit(Guess::Key);
        }
        let other = self.call_cached(&natives::LOAD_KEYED, slot, &[table, name]);
        self.b.goto(&mut done, &[other]);
        Some(self.b.bind_value(done))
    }

    /// The name that `key` is, by the graph, or else by feedback and a guard.
    pub(super) fn known_key(&mut self, key: NodeId, slot: Slot) -> Option<PropertyKey> {
        let oracle = &self.unit.function.oracle;
        let id = oracle.id_of(SlotFamily::Property, slot);
        let name = |value: Value| {
            let key = match value.as_string() {
                Some(string) if string.len() <= MAX_INTERNED_CONSTANT => string.to_key(&mut self.cx.vm()),
                _ => PropertyKey::from_value(value)?,
            };
            key.as_index().is_none().then_some(key)
        };
        let likely = self.b.graph.known_value(fanjet_graph::likely_value(self.b.graph, key)).and_then(name);
        if let Some(name) = likely
            && self.b.graph.constant(key).is_some()
        {
            return Some(name);
        }
        let seen = match oracle.keys(id).seen() {
            Some(KeyFeedback::Name(word)) => key_of(word),
            _ => None,
        };
        let observed = oracle.receivers(id, None, self.cx).seen().map_or(Observed::empty(), |seen| seen.observed);
        let name = likely.or(seen).filter(|name| self.attempt((name.word(), observed.bits())))?;
        let key = self.likely_atom(key, observed);
        let is_name = self.b.is(key, name.word().0);
        self.guard(is_name, Guess::Key);
        Some(name)
    }

    pub(super) fn call_cached(&mut self, native: &'static RuntimeCall, slot: Slot, arguments: &[NodeId]) -> NodeId {
        let cache = self.slot_address(slot);
        self.call(native, &[&[cache], arguments].concat())
    }

    fn load_site(&mut self, site: PropertySite, start: NodeId, receiver: NodeId) -> NodeId {
        let stays_open = site.receivers.state == IcState::Megamorphic
            && start == receiver
            && Self::likely_shapes(self.b.graph, start).is_none();
        if !self.b.is_reachable() {
            return Graph::NOTHING;
        } else if !stays_open {
            return self.load_property(&site, start, receiver);
        }
        let index = self.cx.loads.borrow().len();
        self.cx.heap.hold(value_of(site.key.word().0));
        self.cx.heap.hold_shapes(&site.receivers.shapes);
        self.cx.loads.borrow_mut().push(site);
        let inputs = [receiver, self.states.before(self.b), self.states.waiting(self.b)];
        let load = self.b.custom(&GENERIC_LOAD, index as u64, &inputs);
        self.cx.open_loads.borrow_mut().push(load);
        load
    }

    pub fn load_property(&mut self, site: &PropertySite, start: NodeId, receiver: NodeId) -> NodeId {
        if site.form != Form::Private
            && let Some(object) = self.b.graph.known_value(start).and_then(Value::as_object)
            && let Some(value) = self.cx.plan(|vm| vm.plan_constant_property(object, site.key))
        {
            return self.b.value(value);
        }
        if site.key == self.cx.vm().names.length
            && let Some(length) = self.function_length(start)
        {
            return length;
        }
        let receivers = self.narrowed(&site.receivers, start, None);
        self.load_cases(site, &receivers, start, receiver)
    }

    /// The load of a site that stayed megamorphic.
    pub fn load_through_cache(&mut self, site: &PropertySite, receiver: NodeId) -> NodeId {
        self.load_cases(site, &site.receivers, receiver, receiver)
    }

    fn load_cases(&mut self, site: &PropertySite, receivers: &Receivers, start: NodeId, receiver: NodeId) -> NodeId {
        let is_megamorphic = receivers.state == IcState::Megamorphic;
        let mut cases = Cases::new(
            !is_megamorphic && !receivers.observed.contains(Observed::UNCACHEABLE) && self.trusts(receivers),
        );
        let shapes = if receivers.shapes.len() <= MAX_HINTS { &receivers.shapes[..] } else { &[] };
        for &shape in shapes {
            // A hint is not worth a call of its own.
            let plan = self.plan_load(shape, site).filter(|plan| {
                !is_megamorphic || !matches!(plan, Load::Planned(LoadPlan::Getter(_) | LoadPlan::OwnGetter(_)))
            });
            cases.add_shape(shape, plan);
        }
        let primitives = [
            (Observed::STRING, PrimitiveKind::String, types::STRING),
            (Observed::NUMBER, PrimitiveKind::Number, types::NUMBER),
            (Observed::BOOLEAN, PrimitiveKind::Boolean, types::BOOLEAN),
        ];
        for (_, kind, types) in primitives.into_iter().filter(|&(seen, ..)| receivers.observed.contains(seen)) {
            let prototype = self.cx.primitive_prototype(kind);
            let is_length = self.cx.builtin_load(CallCheck::Primitive { kind, prototype }, site.key.word())
                == Some(BuiltinLoad::StringLength);
            let planned = || {
                self.cx.plan(|vm| vm.plan_load_from(value_of(prototype.0).as_object()?, site.key)).map(Load::Planned)
            };
            cases.add_type(types, if is_length { Some(Load::StringLength) } else { planned() });
        }
        let generic = |emit: &mut Self| emit.unplanned_load(site, start, receiver);
        self.dispatch(start, cases, |emit, start, load| emit.planned_load(load, site.key, start, receiver), generic)
    }

    /// The load for the receivers that have no arm of their own.
    fn unplanned_load(&mut self, site: &PropertySite, start: NodeId, receiver: NodeId) -> NodeId {
        let key = self.key(site.key);
        let state = site.receivers.state;
        let by_runtime = |emit: &mut Self| match site.form {
            Form::Named if start != receiver => {
                emit.call_cached(&natives::LOAD_SUPER, site.slot, &[start, key, receiver])
            }
            Form::Named if state == IcState::Megamorphic => emit.call(&natives::LOAD_MEGAMORPHIC, &[receiver, key]),
            Form::Named => emit.call_cached(&natives::LOAD_NAMED, site.slot, &[receiver, key]),
            Form::Keyed => emit.call_cached(&natives::LOAD_KEYED, site.slot, &[receiver, key]),
            Form::Private => emit.call_cached(&natives::LOAD_PRIVATE, site.slot, &[receiver, key]),
        };
        // A site that has seen no shape yet has to go on learning.
        if state == IcState::Shapeless {
            return by_runtime(self);
        }
        let question = if site.form == Form::Private { Question::PrivateValue } else { Question::Value };
        self.look_up(start, key, question, site.receivers.observed, by_runtime)
    }

    /// Calls the getter in the receiver's own slot. A known receiver is expected to keep the one that it has.
    fn call_own_getter(&mut self, object: Proved, place: Place, key: PropertyKey, receiver: NodeId) -> NodeId {
        let (base, field) = self.locate(object, place, key);
        let accessor = base.load(self.b, field.holding(types::INTERNAL));
        let known = self.b.graph.known_value(object.value).and_then(Value::as_object);
        let current = known.and_then(|object| object.named_property(&mut self.cx.vm(), key)?.accessor());
        if let Some(current) = current
            && let Some(getter) = current.getter().as_function()
            && self.attempt(Guess::Target)
        {
            let is_current = self.b.is_value(accessor, current.into());
            self.guard(is_current, Guess::Target);
            return self.call_accessor(getter, receiver, &[]);
        }
        let getter = self.b.load(fields::ACCESSOR_GETTER, accessor);
        let is_missing = self.b.is_value(getter, Value::UNDEFINED);
        let mut done = Label::default();
        self.b.goto_if(is_missing, BranchHint::Unlikely, &mut done, &[getter]);
        let value = self.call_uncounted(getter, receiver, &[]);
        self.b.goto(&mut done, &[value]);
        self.b.bind_value(done)
    }

    fn plan_load(&mut self, shape: ShapeId, site: &PropertySite) -> Option<Load> {
        let (is_typed, is_fast) =
            self.cx.shape(shape, |shape| (shape.kind().is_typed_array(), shape.has_fast_elements()));
        match self.cx.plan(|vm| vm.plan_load(shape, site.key))? {
            LoadPlan::Missing if site.form == Form::Private => None,
            LoadPlan::ArrayLength
                if self.cx.shape(shape, |shape| shape.is_closed_array())
                    && self.cx.untried(self.b.origin, Guess::InBounds).is_some() =>
            {
                Some(Load::ClosedArrayLength)
            }
            // A sparse array's length need not fit an int32.
            LoadPlan::ArrayLength if !is_fast => None,
            LoadPlan::Getter(getter) if is_typed && getter.intrinsic() == Some(Intrinsic::TypedArrayLength) => {
                Some(Load::TypedLength)
            }
            LoadPlan::Own(place) => Some(match self.cx.plan(|vm| vm.plan_slot_type(shape, place)) {
                Some(SlotType::Int32) => Load::Typed(place, types::INT32),
                Some(SlotType::Number) => Load::Typed(place, types::NUMBER),
                _ => Load::Planned(LoadPlan::Own(place)),
            }),
            plan => Some(Load::Planned(plan)),
        }
    }

    fn planned_load(&mut self, load: Load, key: PropertyKey, start: Proved, receiver: NodeId) -> NodeId {
        let value = match load {
            Load::StringLength => start.load(self.b, fields::STRING_LENGTH),
            Load::TypedLength if start.value == receiver => self.typed_length(start),
            Load::TypedLength => {
                self.exit(Guess::Shape);
                Graph::NOTHING
            }
            Load::ClosedArrayLength => {
                self.attempt(Guess::InBounds);
                self.int32_length(start)
            }
            Load::Planned(LoadPlan::ArrayLength) => {
                let length = start.load(self.b, fields::ARRAY_LENGTH);
                self.pin_length(start.value, length)
            }
            Load::Planned(LoadPlan::Own(place)) if key == self.cx.vm().names.length => {
                let length = self.load_slot(start, place, key);
                self.pin_short_length(start.value, length).unwrap_or(length)
            }
            Load::Planned(LoadPlan::Own(place)) => {
                let loaded = self.load_slot(start, place, key);
                self.pin_closure(start.value, key, loaded)
            }
            Load::Typed(place, types) => {
                let (base, field) = self.locate(start, place, key);
                let value = base.load(self.b, field.holding(types));
                // Unboxed at once, it stays an integer even if a load of less type comes to stand for this one.
                if types == types::INT32 { self.b.custom(&UNBOX_INT32, 0, &[value]) } else { value }
            }
            Load::Planned(LoadPlan::Constant(value)) => self.b.value(value),
            Load::Planned(LoadPlan::Missing) => self.b.undefined(),
            Load::Planned(LoadPlan::Getter(getter)) => self.call_accessor(getter, receiver, &[]),
            Load::Planned(LoadPlan::OwnGetter(place)) => self.call_own_getter(start, place, key, receiver),
            Load::Planned(LoadPlan::Holder(holder, place)) => {
                let holder = self.holder(holder);
                self.load_slot(holder, place, key)
            }
        };
        self.b.boxed(value)
    }

    /// `key in object`
    pub fn has_property(&mut self, key: NodeId, object: NodeId, slot: Slot) -> NodeId {
        let by_runtime = |emit: &mut Self| emit.call_cached(&natives::HAS_KEYED, slot, &[object, key]);
        let Some(receivers) = self.receivers(slot, None) else { return by_runtime(self) };
        let generic = |emit: &mut Self| emit.look_up(object, key, Question::Has, receivers.observed, by_runtime);
        if receivers.observed.intersects(Observed::MEGAMORPHIC | Observed::UNCACHEABLE) {
            return generic(self);
        }
        let Some(name) = self.known_key(key, slot) else { return self.has_element(object, key, &receivers, generic) };
        let mut cases = Cases::new(self.trusts(&receivers));
        for &shape in &receivers.shapes {
            cases.add_shape(shape, self.cx.plan(|vm| vm.plan_load(shape, name)).map(|plan| plan != LoadPlan::Missing));
        }
        self.dispatch(object, cases, |emit, _, is_there| emit.b.value(is_there), generic)
    }
}

/// For a site that is compiled though it never ran.
pub(super) fn unknown_receivers() -> Receivers {
    Receivers { shapes: Default::default(), state: IcState::Shapeless, observed: Observed::UNCACHEABLE }
}
