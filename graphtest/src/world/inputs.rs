//! The arguments of one run, and the objects that they lead to.

use fanjet_graph::Rep;
use fastrand::Rng;

use super::World;
use crate::language::{self, CODE, CONTEXT, ELEMENT, KIND, LENGTH, ONCE, PARENT, SHAPE, SIZE, Shape, tag};

/// The shape that each of the last parameters usually has.
pub const USUAL_SHAPES: [Shape; 5] = [Shape::Small, Shape::Wide, Shape::Array, Shape::Buffer, Shape::Closure];
/// The world, two integers, a float and those objects.
pub const PARAMETERS: [Rep; 9] = {
    use Rep::{Float64, Int32, Tagged, Word};
    [Word, Int32, Int32, Float64, Tagged, Tagged, Tagged, Tagged, Tagged]
};
pub const FIRST_OBJECT: usize = PARAMETERS.len() - USUAL_SHAPES.len();

/// Mostly small, and otherwise near an edge.
pub fn integer(rng: &mut Rng) -> i32 {
    match rng.u8(..10) {
        0 => i32::MAX - rng.i32(0..4),
        1 => i32::MIN + rng.i32(0..4),
        2 => (1_i32 << rng.u8(..32)).wrapping_sub(rng.i32(0..2)),
        3 => rng.i32(-300..300),
        _ => rng.i32(-2..7),
    }
}

pub fn float(rng: &mut Rng) -> f64 {
    let edges = [-0.0, 0.5, -1.5, 2.5, 0.1, f64::NAN, f64::INFINITY, 4_294_967_297.0, 9_007_199_254_740_992.0, -1e300];
    if rng.bool() { edges[rng.usize(..edges.len())] } else { integer(rng).into() }
}

impl World {
    /// Makes the constants and the arguments. The constants come first, so their addresses are always the same.
    pub(super) fn populate(&mut self, rng: &mut Rng) {
        self.toy.small_constant = self.blank(Shape::Small, 0);
        self.toy.wide_constant = self.blank(Shape::Wide, 0);
        let mut objects = vec![self.toy.small_constant, self.toy.wide_constant];
        for shape in USUAL_SHAPES.into_iter().chain(USUAL_SHAPES).chain([Shape::Grown]) {
            objects.push(self.random_object(shape, rng));
        }
        for &object in &objects {
            self.fill(object, &objects, rng);
        }
        self.arguments = vec![0, integer(rng) as u64, integer(rng) as u64, float(rng).to_bits()];
        for index in 0..USUAL_SHAPES.len() {
            let usual = objects[2 + index];
            self.arguments.push(if rng.u8(..6) == 0 { any_value(&objects, rng) } else { usual });
        }
        self.kept = objects;
    }

    fn blank(&mut self, shape: Shape, elements: u32) -> u64 {
        let object = self.heap.allocate(shape.layout().size + 8 * elements);
        self.heap.write(object, SHAPE, shape as u64);
        self.heap.write(object, KIND, shape.types().0.into());
        object
    }

    fn random_object(&mut self, shape: Shape, rng: &mut Rng) -> u64 {
        let length = rng.u32(..9);
        match shape {
            Shape::Buffer => self.new_buffer(length as i32),
            Shape::Array => {
                let array = self.blank(shape, length);
                self.heap.write(array, LENGTH, length.into());
                array
            }
            Shape::Closure => {
                let code = if rng.bool() { language::INNER_CODE } else { language::OUTER_CODE };
                let mut context = tag(0);
                for _ in 0..code {
                    let parent = std::mem::replace(&mut context, self.blank(Shape::Context, 0));
                    self.heap.write(context, PARENT, parent);
                    self.heap.write(context, language::VARIABLE, integer(rng) as u64);
                }
                let closure = self.blank(shape, 0);
                self.heap.write(closure, CONTEXT, context);
                self.heap.write(closure, CODE, code as u64);
                closure
            }
            _ => self.blank(shape, 0),
        }
    }

    fn fill(&mut self, object: u64, objects: &[u64], rng: &mut Rng) {
        let fields = match self.heap.shape_of(object) {
            Some(shape @ (Shape::Small | Shape::Wide | Shape::Grown)) => shape.fields().to_vec(),
            Some(Shape::Array) => (0..self.heap.read(object, LENGTH) as u32).map(|index| ELEMENT.at(index)).collect(),
            _ => return,
        };
        for field in fields {
            let value = match field.storage.rep() {
                _ if field == SIZE => rng.u64(..8),
                _ if field == ONCE && rng.bool() => 0,
                Rep::Tagged => any_value(objects, rng),
                Rep::Float64 => float(rng).to_bits(),
                _ => integer(rng) as u64,
            };
            self.heap.write(object, field, value);
        }
    }

    pub fn new_buffer(&mut self, length: i32) -> u64 {
        let buffer = self.blank(Shape::Buffer, 0);
        let data = self.heap.allocate_bytes(8 * length as u32);
        self.heap.write(buffer, LENGTH, length as u64);
        self.heap.write(buffer, language::DATA, data);
        for index in 0..8 * length as u32 {
            self.heap.write(data, language::VIEWS[0].at(index), (index * 37 + 1).into());
        }
        buffer
    }
}

fn any_value(objects: &[u64], rng: &mut Rng) -> u64 {
    match rng.u8(..8) {
        0 => 0,
        1 => tag(integer(rng)),
        _ => objects[rng.usize(..objects.len())],
    }
}
