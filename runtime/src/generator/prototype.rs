//! Lets generators share a shape, though each generator function has a `prototype` of its own.
//!
//! A function makes that object only when a script looks at its properties, and until then the object would be empty.
//! So the generators of such a function get a *stand-in* in their shape: one empty object for the realm, which inherits
//! from %GeneratorPrototype% and which no script ever sees. [`Object::direct_prototype`] looks past it.
//!
//! Once a function with such generators makes its `prototype`, their shape no longer tells what they inherit. The
//! stand-in is then *retired*: it is given a proxy as its prototype, which ends all that caches and native code have
//! assumed of it, and at which every lookup by shapes gives up. Other functions go on with a new stand-in.

use super::Generator;
use crate::shape::Transition;
use crate::{Assumption, CellKind, FeedbackCell, Function, Object, PropertyFlags, ShapeId, Standard, Trace, Value};
use crate::{Vm, Watchpoint};

/// Each retirement throws away the code that uses generators, so a realm that has had this many gets no new stand-in.
const MAX_RETIREMENTS: u8 = 16;

/// What the closures of one generator function have done with their `prototype`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PrototypeUse {
    /// None has made it, or a generator.
    None,
    /// None has made it, and their generators have a stand-in.
    StandIn,
    /// One has made it, and generators have a real prototype.
    Real,
    /// Likewise, but some earlier ones have a stand-in.
    Both,
}

/// A realm's current stand-in.
#[derive(Clone, Copy, Default, Trace)]
pub(crate) struct StandIn {
    /// The shape of new generators, whose prototype it is.
    shape: Option<ShapeId>,
    retirements: u8,
}

/// What a new generator starts with.
#[derive(Clone, Copy, Debug)]
pub struct GeneratorTemplate {
    /// Its shape.
    pub shape: ShapeId,
    /// Whether the shape's prototype only stands in for the real one.
    pub has_stand_in: bool,
}

impl Vm {
    /// The template for the generators of every closure of `cell`, if they have one. It holds while its watchpoint
    /// does. `cell` is of the current realm.
    pub fn watch_generator_template(&mut self, cell: FeedbackCell) -> Option<(GeneratorTemplate, Option<Watchpoint>)> {
        let template = self.shared_generator_template(cell)?;
        let mut watchpoint = None;
        if template.has_stand_in {
            let stand_in = self.shapes[template.shape].prototype?;
            // A rewind gives a retired stand-in its prototype back, but does not unmake the function's own.
            watchpoint = Some(self.watch_for_good(Assumption::Prototype(stand_in)));
        }
        Some((template, watchpoint))
    }

    #[inline]
    fn shared_generator_template(&mut self, cell: FeedbackCell) -> Option<GeneratorTemplate> {
        if !cell.is_user_code() {
            let prototype = self.standard(Standard::GeneratorPrototype);
            return Some(self.generator_template(prototype));
        }
        let prototype_use = cell.prototype_use();
        if !matches!(prototype_use.get(), PrototypeUse::None | PrototypeUse::StandIn) {
            return None;
        }
        let shape = self.stand_in().shape.or_else(|| self.make_stand_in())?;
        prototype_use.set(PrototypeUse::StandIn);
        Some(GeneratorTemplate { shape, has_stand_in: true })
    }

    /// The template for generators that inherit from `prototype`.
    pub fn generator_template(&mut self, prototype: Object) -> GeneratorTemplate {
        prototype.expect_heir(self, CellKind::Generator);
        GeneratorTemplate { shape: self.root_shape(Some(prototype), CellKind::Generator, 0), has_stand_in: false }
    }

    /// The template for a generator of `function`, which is running.
    #[inline]
    pub(super) fn generator_template_for(&mut self, function: Function) -> GeneratorTemplate {
        self.shared_generator_template(function.cell()).unwrap_or_else(|| self.own_generator_template(function))
    }

    /// Likewise, by the function's `prototype` (10.1.14). That is a data property, so no script runs.
    pub(crate) fn own_generator_template(&mut self, function: Function) -> GeneratorTemplate {
        let prototype = function.prototype_in_place().or_else(|| function.peek(self, self.names.prototype));
        let prototype = prototype.and_then(Value::as_object);
        let prototype = prototype.unwrap_or_else(|| self.standard(Standard::GeneratorPrototype));
        self.generator_template(prototype)
    }

    #[cold]
    fn make_stand_in(&mut self) -> Option<ShapeId> {
        if self.stand_in().retirements == MAX_RETIREMENTS {
            return None;
        }
        let parent = self.standard(Standard::GeneratorPrototype);
        let stand_in = self.new_object_with_prototype(Some(parent));
        stand_in.watch(self);
        self.stand_in().shape = Some(self.root_shape(Some(stand_in), CellKind::Generator, 0));
        self.stand_in().shape
    }

    fn retire_stand_in(&mut self) {
        let Some(stand_in) = self.stand_in().shape.take().and_then(|shape| self.shapes[shape].prototype) else {
            return;
        };
        self.stand_in().retirements += 1;
        let proxy = self.new_proxy(stand_in, stand_in);
        proxy.revoke(self);
        stand_in.replace_prototype(self, Some(*proxy));
    }

    /// Must follow the making of `prototype` for the generator function `function`.
    pub(crate) fn note_generator_prototype(&mut self, function: Function, prototype: Object) {
        let cell = function.cell();
        let earlier = cell.prototype_use().get();
        if matches!(earlier, PrototypeUse::None | PrototypeUse::Real) {
            return cell.prototype_use().set(PrototypeUse::Real);
        }
        cell.prototype_use().set(PrototypeUse::Both);
        // Its generators keep this prototype, whatever the property is set to.
        function.add_property(self, self.symbols.first_prototype, prototype.into(), PropertyFlags::empty());
        if earlier == PrototypeUse::StandIn {
            self.in_realm(cell.realm(), Self::retire_stand_in);
        }
    }
}

impl Object {
    /// The generator that this is, if its shape has a stand-in.
    #[inline(always)]
    pub(crate) fn as_generator_with_stand_in(self) -> Option<Generator> {
        Value::from(self).as_generator().filter(|generator| generator.fields().has_stand_in.get())
    }

    /// Gives a generator its real prototype, unless it has that or this is no generator.
    #[inline]
    pub(crate) fn drop_stand_in(self, vm: &mut Vm) {
        if let Some(generator) = self.as_generator_with_stand_in() {
            generator.take_real_prototype(vm);
        }
    }
}

impl Generator {
    /// For one with a stand-in: its prototype, or the next object in its chain while that prototype is unmade.
    #[cold]
    pub(crate) fn prototype_behind_stand_in(self, vm: &Vm) -> Option<Object> {
        let function = self.function();
        match vm.shapes[function.shape()].find(vm.symbols.first_prototype) {
            Some((index, _)) => function.value_at(vm, index).as_object(),
            None => vm.standard_if_made_in(function.cell().realm(), Standard::GeneratorPrototype),
        }
    }

    #[cold]
    fn take_real_prototype(self, vm: &mut Vm) {
        self.function().materialize_function(vm);
        let prototype = self.prototype_behind_stand_in(vm);
        self.fields().has_stand_in.set(false);
        self.change_shape(vm, Transition::Prototype(prototype));
    }
}
