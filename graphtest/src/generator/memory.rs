//! Allocations, and accesses with the tests that make them safe.

use fanjet_graph::{Claim, Condition, Field, FieldFlags, IntOp, Label, NodeId, Op, Rep, Storage};
use fanjet_typefeedback::Word;

use super::{Generator, Kind};
use crate::language::{
    self, CODE, CONTEXT, DATA, ELEMENT, EXTRA, INNER_CODE, KIND, LENGTH, ONCE, OUTER_CODE, PARENT, SHAPE, SIZE, Shape,
    VARIABLE,
};
use crate::world::inputs::USUAL_SHAPES;

impl Generator<'_, '_> {
    pub(super) fn allocate(&mut self) {
        let shape = self.pick(&USUAL_SHAPES);
        let object = self.new_object(shape);
        self.assign(Kind::Object(shape), object);
    }

    pub(super) fn move_object(&mut self) {
        let shape = self.pick(&USUAL_SHAPES);
        let object = match shape {
            Shape::Small if self.percent(20) => self.b.constant(Rep::Tagged, self.toy.small_constant),
            Shape::Wide if self.percent(20) => self.b.constant(Rep::Tagged, self.toy.wide_constant),
            _ if self.percent(15) => self.any_value(),
            // Where paths meet, these make a choice between an object and none, or between two layouts.
            _ if self.percent(15) => self.b.constant(Rep::Tagged, 0),
            Shape::Small if self.percent(15) => self.new_object(Shape::Wide),
            _ => self.expression(Kind::Object(shape), 1),
        };
        self.assign(Kind::Object(shape), object);
    }

    pub(super) fn new_object(&mut self, shape: Shape) -> NodeId {
        match shape {
            Shape::Buffer => {
                let length = self.b.int32(self.rng.i32(4..9));
                self.call(&language::NEW_BUFFER, &[length])
            }
            Shape::Closure => {
                let code = self.pick(&[OUTER_CODE, INNER_CODE]);
                let mut context = self.b.constant(Rep::Tagged, language::tag(0));
                for _ in 0..code {
                    context = self.allocation(Shape::Context, &[(PARENT, context)]);
                }
                let code = self.b.int32(code);
                self.allocation(shape, &[(CONTEXT, context), (CODE, code)])
            }
            Shape::Wide if self.percent(20) => self.allocation(Shape::Grown, &[]),
            _ => self.allocation(shape, &[]),
        }
    }

    /// The fields that are not `given` get random values.
    fn allocation(&mut self, shape: Shape, given: &[(Field, NodeId)]) -> NodeId {
        let layout = shape.layout();
        let mut values = Vec::new();
        for &field in &layout.fields {
            values.push(match (field, given.iter().find(|(known, _)| *known == field)) {
                (_, Some(&(_, value))) => value,
                (SHAPE, _) => self.b.int32(shape as i32),
                (KIND, _) => self.b.int32(shape.types().0.into()),
                (LENGTH | SIZE, _) => self.b.int32(language::ARRAY_LENGTH as i32),
                (ONCE, _) if self.percent(70) => self.b.constant(Rep::Tagged, 0),
                (ONCE, _) => self.boxed_integer(),
                _ => self.value_for(field),
            });
        }
        let layout = self.b.graph.add_layout(layout);
        let op = if shape == Shape::Closure { Op::CreateClosure(layout, Word(0)) } else { Op::Allocate(layout) };
        self.b.add(op, Rep::Tagged, &values)
    }

    fn boxed_integer(&mut self) -> NodeId {
        let integer = self.variable(Kind::Int);
        self.b.custom(&language::BOX, 0, &[integer])
    }

    fn value_for(&mut self, field: Field) -> NodeId {
        self.expression(kind_of(field.storage), 0)
    }

    fn keep(&mut self, field: Field, value: NodeId) {
        match kind_of(field.storage) {
            Kind::Any => self.assign_value(value),
            kind => self.assign(kind, value),
        }
    }

    fn prove(&mut self, claim: &'static Claim, value: NodeId, constants: &[NodeId]) -> NodeId {
        let speculation = self.speculation();
        self.b.prove(claim, value, constants, speculation)
    }

    fn require_type(&mut self, claim: &'static Claim, value: NodeId, otherwise: &mut Label) -> NodeId {
        let has_type = self.b.has_type(value, claim.types);
        self.require(has_type, otherwise);
        self.prove(claim, value, &[])
    }

    /// Gives the proof.
    pub(super) fn require_shape(&mut self, object: NodeId, shapes: &[Shape], otherwise: &mut Label) -> NodeId {
        let is_object = self.require_type(&language::IS_OBJECT, object, otherwise);
        let own = self.b.load_proved(SHAPE, object, is_object);
        let shapes: Vec<NodeId> = shapes.iter().map(|&shape| self.b.int32(shape as i32)).collect();
        let mut matches = self.b.boolean(false);
        for &shape in &shapes {
            let is_equal = self.b.compare(Condition::Equal, own, shape);
            matches = self.b.int(IntOp::Or, matches, is_equal);
        }
        self.require(matches, otherwise);
        self.prove(&language::HAS_SHAPE, object, &shapes)
    }

    fn store(&mut self, field: Field, object: NodeId, value: NodeId) {
        self.b.store(field, object, value);
        if field.storage == Storage::Tagged {
            self.b.barrier(object, value, object);
        }
    }

    pub(super) fn access_record(&mut self) {
        let (usual, shapes): (Shape, &[Shape]) = match self.rng.u8(..10) {
            0..4 => (Shape::Small, &[Shape::Small]),
            4..7 => (Shape::Wide, &[Shape::Wide]),
            7 => (Shape::Wide, &[Shape::Wide, Shape::Grown]),
            8 => (Shape::Wide, &[Shape::Small, Shape::Wide]),
            _ => (Shape::Wide, &[Shape::Grown]),
        };
        let object = self.variable(Kind::Object(usual));
        self.attempt(|generator, otherwise| {
            let proof = generator.require_shape(object, shapes, otherwise);
            for _ in 0..generator.rng.u8(1..3) {
                // The first shape has the fewest fields.
                let field = generator.pick(shapes[0].fields());
                if generator.percent(65) || field == ONCE || field == SIZE {
                    let value = generator.b.load_proved(field, object, proof);
                    generator.keep(field, value);
                } else {
                    let value = generator.value_for(field);
                    generator.store(field, object, value);
                }
            }
        });
    }

    /// Adds a field, fills in the one that is written once, or sets the one that is never negative.
    pub(super) fn change_record(&mut self) {
        let object = self.variable(Kind::Object(Shape::Wide));
        self.attempt(|generator, otherwise| {
            let proof = generator.require_shape(object, &[Shape::Wide], otherwise);
            let (field, value, is_allowed) = match generator.rng.u8(..3) {
                0 => {
                    let grown = generator.b.int32(Shape::Grown as i32);
                    generator.store(SHAPE, object, grown);
                    (EXTRA, generator.any_value(), generator.b.boolean(true))
                }
                1 => {
                    let old = generator.b.load_proved(ONCE, object, proof);
                    (ONCE, generator.boxed_integer(), generator.b.is(old, 0))
                }
                _ => {
                    let size = generator.variable(Kind::Int);
                    (SIZE, size, generator.b.compare_with(Condition::Below, size, 1000))
                }
            };
            generator.b.goto_unless(is_allowed, fanjet_graph::BranchHint::None, otherwise, &generator.variables);
            generator.store(field, object, value);
            if field != EXTRA && generator.rng.bool() {
                let stored = generator.b.load_proved(field, object, proof);
                generator.keep(field, stored);
            }
        });
    }

    /// An index that has been tested against the length of `object`.
    fn index_into(&mut self, object: NodeId, proof: NodeId, otherwise: &mut Label) -> NodeId {
        let mut index = self.variable(Kind::Int);
        match self.rng.u8(..8) {
            0..3 => index = self.b.int32(self.rng.i32(0..3)),
            3 => index = self.b.int_with(IntOp::And, index, 3),
            4 => {
                let op = self.pick(&[IntOp::Add, IntOp::Sub]);
                let offset = self.expression(Kind::Int, 0);
                index = self.checked(op, index, offset);
            }
            _ => {}
        }
        let length = self.b.load_proved(LENGTH, object, proof);
        let is_inside = self.b.compare(Condition::Below, index, length);
        self.require(is_inside, otherwise);
        index
    }

    pub(super) fn access_array(&mut self) {
        let array = self.variable(Kind::Object(Shape::Array));
        self.attempt(|generator, otherwise| {
            let proof = generator.require_shape(array, &[Shape::Array], otherwise);
            let index = generator.index_into(array, proof, otherwise);
            if generator.percent(60) {
                let value = generator.b.load_element(ELEMENT, array, index);
                generator.assign_value(value);
            } else {
                let value = generator.any_value();
                generator.b.store_element(ELEMENT, array, index, value);
                generator.b.barrier(array, value, array);
            }
        });
    }

    pub(super) fn access_buffer(&mut self) {
        let buffer = self.variable(Kind::Object(Shape::Buffer));
        self.attempt(|generator, otherwise| {
            let proof = generator.require_shape(buffer, &[Shape::Buffer], otherwise);
            let index = generator.index_into(buffer, proof, otherwise);
            let field = if generator.has_fixed_buffers { DATA.with(FieldFlags::IMMUTABLE) } else { DATA };
            let data = generator.b.load_proved(field, buffer, proof);
            if generator.percent(15) {
                generator.block();
            }
            let view = generator.pick(&language::VIEWS);
            let view = if generator.percent(25) { view.with(FieldFlags::BYTE_INDEXED) } else { view };
            match generator.rng.u8(..10) {
                0 => {
                    let first = generator.call(&language::PEEK, &[data]);
                    generator.assign(Kind::Int, first);
                }
                1..6 => {
                    let value = generator.b.load_element(view, data, index);
                    generator.keep(view, value);
                }
                _ => {
                    let value = generator.value_for(view);
                    let value = generator.without_nan(view, value);
                    generator.b.store_element(view, data, index, value);
                }
            }
        });
    }

    /// The bits of a NaN would show through another view.
    fn without_nan(&mut self, view: Field, value: NodeId) -> NodeId {
        if view.storage.rep() != Rep::Float64 {
            return value;
        }
        let is_number = self.b.compare(Condition::Equal, value, value);
        let zero = self.b.float64(0.0);
        self.b.select(is_number, value, zero)
    }

    /// As an inlined callee does, which reaches the variables of its closure with no test but that of its code.
    pub(super) fn access_closure(&mut self) {
        let closure = self.variable(Kind::Object(Shape::Closure));
        let code = self.pick(&[OUTER_CODE, INNER_CODE]);
        self.attempt(|generator, otherwise| {
            let is_closure = generator.require_type(&language::IS_CLOSURE, closure, otherwise);
            let own = generator.b.load_proved(CODE, closure, is_closure);
            let expected = generator.b.int32(code);
            let is_expected = generator.b.compare(Condition::Equal, own, expected);
            generator.require(is_expected, otherwise);
            let proof = generator.prove(&language::HAS_CODE, closure, &[expected]);
            let mut context = generator.b.load_proved(Field { key: code as u32, ..CONTEXT }, closure, proof);
            if code == INNER_CODE && generator.percent(70) {
                context = generator.b.load_anywhere(PARENT, context);
            }
            if generator.percent(70) {
                let value = generator.b.load_anywhere(VARIABLE, context);
                generator.assign(Kind::Int, value);
            } else {
                let value = generator.variable(Kind::Int);
                generator.store(VARIABLE, context, value);
            }
        });
    }

    /// Gets an integer out of any value.
    pub(super) fn inspect_value(&mut self) {
        let value = self.any_value();
        self.attempt(|generator, otherwise| {
            let integer = if generator.rng.bool() {
                let is_integer = generator.b.has_type(value, language::INTEGER);
                generator.require(is_integer, otherwise);
                generator.b.custom(&language::UNBOX, 0, &[value])
            } else {
                let proof = generator.require_type(&language::IS_OBJECT, value, otherwise);
                let inputs = [value, proof, generator.state()];
                let speculation = generator.speculation();
                generator.b.add_speculative(Op::Custom(&language::KIND_OF, 0), Rep::Int32, &inputs, speculation)
            };
            generator.assign(Kind::Int, integer);
        });
    }
}

fn kind_of(storage: Storage) -> Kind {
    match storage.rep() {
        Rep::Tagged => Kind::Any,
        Rep::Float64 => Kind::Float,
        _ => Kind::Int,
    }
}
