//! Tests a receiver's type or shape, and builds one arm for each case.

use fanjet_graph::{
    BranchHint, Graph, IntOp, Label, NodeId, Op, TypeBits, likely_field, likely_field_at, likely_value,
};
use fanjet_runtime::{PropertyKey, ShapeId, Standard, Value, Vm};
use fanjet_typefeedback::{
    BuiltinLoad, CallCheck, IcState, MAX_POLYMORPHISM, OracleHost, PrimitiveKind, Receivers, Slot, SlotFamily, Word,
};
use smallvec::{SmallVec, smallvec};

use super::Site;
use crate::claims::{self, Proved};
use crate::compilation::Compilation;
use crate::constants::key_of;
use crate::speculation::Guess;
use crate::values::JsGraph;
use crate::{fields, types};

pub(super) type Shapes = SmallVec<[ShapeId; MAX_POLYMORPHISM]>;

/// What a receiver is tested for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Test {
    Type(TypeBits),
    Shapes(Shapes),
}

/// The arms of one access. Shapes that need the same code share an arm.
pub(super) struct Cases<T> {
    arms: Vec<(Test, T)>,
    /// Whether they cover all that the site has seen.
    pub complete: bool,
}

impl<T: PartialEq> Cases<T> {
    pub fn new(complete: bool) -> Self {
        Self { arms: Vec::new(), complete }
    }

    pub fn add_type(&mut self, types: TypeBits, action: Option<T>) {
        self.complete &= action.is_some();
        self.arms.splice(..0, action.map(|action| (Test::Type(types), action)));
    }

    pub fn add_shape(&mut self, shape: ShapeId, action: Option<T>) {
        let Some(action) = action else { return self.complete = false };
        match self.arms.iter_mut().find(|(test, known)| *known == action && matches!(test, Test::Shapes(_))) {
            Some((Test::Shapes(shapes), _)) => shapes.push(shape),
            _ => self.arms.push((Test::Shapes(smallvec![shape]), action)),
        }
    }

    pub fn len(&self) -> usize {
        self.arms.len()
    }
}

impl OracleHost for Compilation<'_> {
    type TypedArrayKind = fanjet_runtime::ElementType;

    fn stub_cache_shapes(&self, name: Word) -> Vec<ShapeId> {
        key_of(name).map(|key| self.vm().stub_cache_shapes(key)).unwrap_or_default()
    }

    fn primitive_prototype(&self, kind: PrimitiveKind) -> Word {
        let prototype = self.vm().standard(match kind {
            PrimitiveKind::String => Standard::StringPrototype,
            PrimitiveKind::Number => Standard::NumberPrototype,
            PrimitiveKind::Boolean => Standard::BooleanPrototype,
        });
        Value::from(prototype).into()
    }

    fn typed_array_kind(&self, shape: ShapeId) -> Option<Self::TypedArrayKind> {
        fanjet_runtime::ElementType::of_kind(self.vm().shape(shape).kind())
    }

    fn builtin_load(&self, check: CallCheck, name: Word) -> Option<BuiltinLoad> {
        builtin_load(&self.vm(), check, key_of(name)?)
    }
}

fn builtin_load(vm: &Vm, check: CallCheck, key: PropertyKey) -> Option<BuiltinLoad> {
    use fanjet_runtime::CellKind;
    match check {
        CallCheck::Primitive { kind: PrimitiveKind::String, .. } if key == vm.names.length => {
            Some(BuiltinLoad::StringLength)
        }
        CallCheck::Shape(shape) => match vm.shape(shape).kind() {
            CellKind::Array if key == vm.names.length => Some(BuiltinLoad::ArrayLength),
            CellKind::Closure if key == vm.names.prototype => Some(BuiltinLoad::FunctionPrototype),
            _ => None,
        },
        CallCheck::Primitive { .. } => None,
    }
}

impl Site<'_, '_, '_> {
    /// The shapes that the graph suggests for `value`.
    pub fn likely_shapes(graph: &Graph, value: NodeId) -> Option<Shapes> {
        let shape_of = |value: NodeId| match graph.known_value(likely_value(graph, value)) {
            Some(constant) => constant.as_object().map(|object| object.shape()),
            None => likely_field(graph, value, &fields::SHAPE)
                .and_then(|shape| graph.constant(shape))
                .map(|bits| ShapeId(bits as u32)),
        };
        let is_merge = *graph.op(value) == Op::Phi && *graph.op(graph.input(value, 0)) == Op::Merge;
        let values = if is_merge { &graph.inputs(value)[1..] } else { std::slice::from_ref(&value) };
        let mut shapes: Shapes = values.iter().map(|&value| shape_of(value)).collect::<Option<_>>()?;
        shapes.sort_unstable();
        shapes.dedup();
        (shapes.len() <= MAX_POLYMORPHISM).then_some(shapes)
    }

    /// What the property site `slot` has seen. None if it never ran.
    pub(super) fn receivers(&mut self, slot: Slot, name: Option<PropertyKey>) -> Option<Receivers> {
        let oracle = &self.unit.function.oracle;
        let mut receivers = self.seen(oracle.receivers(
            oracle.id_of(SlotFamily::Property, slot),
            name.map(PropertyKey::word),
            self.cx,
        ))?;
        receivers.shapes.retain(|shape| !self.cx.vm().shape(*shape).is_retired());
        Some(receivers)
    }

    /// The shapes that the graph suggests for `value` here, where it may be about to get the property `stored`.
    ///
    /// A subclass's constructor is built before the call of its base is inlined. So the last store in the graph may be
    /// yet to come, and those that matter may still be hidden in that call.
    pub(super) fn shapes_here(&self, value: NodeId, stored: Option<PropertyKey>) -> Option<Shapes> {
        let graph = &*self.b.graph;
        let last = self.b.last_fixed().and_then(|place| likely_field_at(graph, value, &fields::SHAPE, place));
        let Some((last, bits)) = last.and_then(|last| Some((last, graph.constant(last.value)?))) else {
            return Self::likely_shapes(graph, value);
        };
        let shape = ShapeId(bits as u32);
        let later: Shapes = match stored {
            Some(key) if last.was_passed_on => {
                self.cx.vm().shapes_before_adding(shape, key).take(MAX_POLYMORPHISM).collect()
            }
            _ => Shapes::new(),
        };
        Some(if later.is_empty() { smallvec![shape] } else { later })
    }

    /// `receivers`, narrowed to this caller's if the graph shows which those are. A store gives its key as `stored`.
    pub(super) fn narrowed(
        &mut self,
        receivers: &Receivers,
        receiver: NodeId,
        stored: Option<PropertyKey>,
    ) -> Receivers {
        use fanjet_typefeedback::Observed;
        let is_constant = self.b.graph.constant(receiver).is_some();
        let agrees = |shapes: &Shapes| {
            is_constant
                || receivers.state == IcState::Megamorphic
                || shapes.iter().all(|shape| receivers.shapes.contains(shape))
        };
        let others =
            Observed::MEGAMORPHIC | Observed::STRING | Observed::NUMBER | Observed::BOOLEAN | Observed::UNCACHEABLE;
        match self.shapes_here(receiver, stored).filter(agrees) {
            Some(shapes)
                if self.cx.untried(self.b.origin, (&shapes, (receivers.observed - others).bits())).is_some() =>
            {
                Receivers { shapes, state: IcState::Polymorphic, observed: receivers.observed - others }
            }
            _ => receivers.clone(),
        }
    }

    /// Whether the access may exit on a receiver that it has not seen, or on any other surprise.
    pub(super) fn trusts(&mut self, receivers: &Receivers) -> bool {
        self.attempt((&receivers.shapes, receivers.observed.bits()))
    }

    pub(super) fn slot_address(&mut self, slot: Slot) -> NodeId {
        let address = self.cx.linked(self.unit.function, |linked| {
            std::ptr::from_ref(&linked.vector.properties[slot.index()]).expose_provenance()
        });
        self.cx.named_address(self.b, address, "cache")
    }

    pub(super) fn require_shape(&mut self, object: NodeId, shape: ShapeId) -> Proved {
        let mut cases = Cases::new(true);
        cases.add_shape(shape, Some(()));
        let proof = self.dispatch(object, cases, |_, object, ()| object.proof, |_| Graph::NOTHING);
        Proved { value: object, proof }
    }

    /// The shape of a value that has been found to be a cell.
    pub(super) fn load_shape(&mut self, cell: NodeId) -> NodeId {
        let speculation = self.speculation(Guess::Shape);
        Proved::new(self.b, &claims::CELL, cell, &[], speculation).load(self.b, fields::SHAPE)
    }

    /// For the place where `receiver` has passed `test`.
    fn passed(&mut self, receiver: NodeId, test: &Test) -> Proved {
        match test {
            Test::Type(types::STRING) => self.proved(&claims::STRING, receiver),
            Test::Type(_) => Proved::here(self.b, receiver),
            Test::Shapes(shapes) => {
                let shapes: SmallVec<[NodeId; 4]> = shapes.iter().map(|shape| self.b.int32(shape.0 as i32)).collect();
                let speculation = self.speculation(Guess::Shape);
                Proved::new(self.b, &claims::SHAPE, receiver, &shapes, speculation)
            }
        }
    }

    /// Builds `arm` for each case. Any other receiver exits if the cases are complete, and otherwise takes `generic`.
    pub(super) fn dispatch<T>(
        &mut self,
        receiver: NodeId,
        cases: Cases<T>,
        mut arm: impl FnMut(&mut Self, Proved, T) -> NodeId,
        generic: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        let mut done = Label::default();
        let mut other = Label::default();
        let mut shape = None;
        let last = if cases.complete { cases.arms.len().checked_sub(1) } else { None };
        for (index, (test, action)) in cases.arms.into_iter().enumerate() {
            let (matches, guess) = match &test {
                &Test::Type(types) => (self.b.has_type(receiver, types), Guess::Type(types)),
                Test::Shapes(shapes) => {
                    let shape = *shape.get_or_insert_with(|| {
                        let is_cell = self.b.has_type(receiver, types::CELL);
                        match last {
                            Some(_) => self.guard(is_cell, Guess::Shape),
                            None => self.b.goto_unless(is_cell, BranchHint::Likely, &mut other, &[]),
                        }
                        self.load_shape(receiver)
                    });
                    let any = shapes.iter().fold(self.b.boolean(false), |any, &expected| {
                        self.cx.keep_shape(expected);
                        let matches = self.b.is(shape, expected.0.into());
                        self.b.int(IntOp::Or, any, matches)
                    });
                    (any, Guess::Shape)
                }
            };
            let mut next = Label::default();
            if last == Some(index) {
                self.guard(matches, guess)
            } else {
                self.b.goto_unless(matches, BranchHint::None, &mut next, &[])
            }
            if self.b.is_reachable() {
                let receiver = self.passed(receiver, &test);
                let evidence = self.evidence;
                let result = arm(self, receiver, action);
                self.evidence = evidence;
                self.b.goto(&mut done, &[result]);
            }
            self.b.bind(next);
        }
        self.b.goto(&mut other, &[]);
        self.b.bind(other);
        if self.b.is_reachable() {
            let result = generic(self);
            self.b.goto(&mut done, &[result]);
        }
        self.b.bind_value(done)
    }
}
