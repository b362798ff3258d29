//! Questions about prototypes: `instanceof`, `super` and `Object.getPrototypeOf`.

use fanjet_graph::{BranchHint, Label, NodeId, Op, Operator, Regions, Rep, Traits};
use fanjet_runtime::{CellKind, Object, PropertyKey, Value};
use fanjet_typefeedback::Slot;

use super::Site;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};
use crate::{claims, fields, natives, types};

/// `(object)` The prototype in its shape, or `null`.
pub static PROTOTYPE_OF: Operator =
    Operator::fixed("PrototypeOf", Rep::Tagged, Traits::REMOVABLE, Regions::NONE).giving(types::OBJECT.or(types::NULL));
/// `(object, prototype, state)` Whether the prototype is on the object's chain. It exits if a proxy would be asked.
pub static INHERITS: Operator = Operator::fixed("Inherits", Rep::Bool, Traits::EXITS, Regions::NONE);

impl Site<'_, '_, '_> {
    /// The prototype of an object that is no proxy.
    pub fn prototype_of(&mut self, object: NodeId) -> NodeId {
        let constant = self.b.graph.known_value(object).and_then(Value::as_object);
        match constant.and_then(|object| self.cx.plan(|vm| vm.plan_prototype(object))) {
            Some(prototype) => self.b.value(prototype),
            None => self.b.custom(&PROTOTYPE_OF, 0, &[object]),
        }
    }

    /// The prototype of a constant function, or of an ordinary object that this graph makes.
    fn known_prototype(&mut self, value: NodeId) -> Option<Value> {
        if let Some(constant) = self.b.graph.known_value(value) {
            let function = constant.as_function()?;
            return self.cx.plan(|vm| vm.plan_prototype(*function));
        }
        let &[shape] = &self.shapes_here(value, None)?[..] else { return None };
        let (is_plain, prototype) =
            self.cx.shape(shape, |it| (it.kind() == CellKind::Object && !it.is_unique(), it.prototype()));
        if !is_plain || !self.attempt(Guess::Shape) {
            return None;
        }
        self.require_shape(value, shape);
        Some(prototype.map_or(Value::NULL, Value::from))
    }

    /// `Reflect.get`, of a property that is a constant, as a method is for the `super` of transpiled code.
    pub(super) fn constant_property(&mut self, object: NodeId, key: NodeId) -> Option<NodeId> {
        let object = self.b.graph.known_value(object)?.as_object()?;
        let key = PropertyKey::from_value(self.b.graph.known_value(key)?).filter(|key| key.as_index().is_none())?;
        let value = self.cx.plan(|vm| vm.plan_constant_property(object, key))?;
        Some(self.b.value(value))
    }

    /// `Object.getPrototypeOf`
    pub(super) fn get_prototype_of(&mut self, value: NodeId) -> Option<NodeId> {
        if let Some(prototype) = self.known_prototype(value) {
            return Some(self.b.value(prototype));
        }
        if !self.attempt(types::OBJECT) {
            return None;
        }
        self.require_type(value, types::OBJECT);
        let kind = self.proved(&claims::CELL, value).load(self.b, fields::KIND);
        // A generator's shape may have only a stand-in for its prototype.
        for special in [CellKind::Proxy, CellKind::CallableProxy, CellKind::Generator] {
            let is_plain = self.b.is_not(kind, special as u64);
            self.guard(is_plain, Guess::PlainProperty);
        }
        Some(self.b.custom(&PROTOTYPE_OF, 0, &[value]))
    }

    /// `Object.prototype.isPrototypeOf`, of a constant prototype.
    pub(super) fn is_prototype_of(&mut self, prototype: NodeId, value: NodeId) -> Option<NodeId> {
        let prototype = self.b.graph.known_value(prototype)?.as_object()?;
        if self.attempt(Guess::PlainProperty) { Some(self.inherits(value, prototype)) } else { None }
    }

    pub fn instance_of(&mut self, value: NodeId, constructor: NodeId, slot: Slot) -> NodeId {
        let feedback = self.call_feedback(slot);
        let planned = self
            .likely_function(constructor, &feedback)
            .and_then(|function| Some((function, self.cx.plan(|vm| vm.plan_instance_of(function))?)));
        match planned {
            Some((function, prototype)) if self.attempt(Value::from(function)) => {
                self.require_function(constructor, function);
                self.inherits(value, prototype)
            }
            _ => self.call(&natives::INSTANCE_OF, &[value, constructor]),
        }
    }

    /// Compares with the shapes at hand before it walks the chain.
    fn inherits(&mut self, value: NodeId, prototype: Object) -> NodeId {
        let mut shapes = Self::likely_shapes(self.b.graph, value).unwrap_or_default().to_vec();
        if shapes.is_empty() {
            shapes = self.cx.vm().instance_shapes(prototype);
        }
        let is_object = self.b.has_type(value, types::OBJECT);
        let no = self.b.boolean(false);
        let mut done = Label::default();
        self.b.goto_unless(is_object, BranchHint::None, &mut done, &[no]);
        let own = self.load_shape(value);
        for shape in shapes {
            if let Some(answer) = self.cx.plan(|vm| vm.plan_inherits(shape, prototype)) {
                self.cx.keep_shape(shape);
                let matches = self.b.is(own, shape.0.into());
                let answer = self.b.boolean(answer);
                self.b.goto_if(matches, BranchHint::None, &mut done, &[answer]);
            }
        }
        let inputs = [value, self.b.value(prototype), self.states.before(self.b)];
        let speculation = self.speculation(Guess::PlainProperty);
        let answer = self.b.add_speculative(Op::Custom(&INHERITS, 0), Rep::Bool, &inputs, speculation);
        self.b.goto(&mut done, &[answer]);
        self.b.bind_value(done)
    }
}
