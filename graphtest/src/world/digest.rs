//! A hash of some values and all that they lead to. It depends on which objects are the same, but not on addresses.

use std::hash::{DefaultHasher, Hash, Hasher};

use fanjet_graph::{Field, Rep, Storage};
use rustc_hash::FxHashMap;

use super::heap::Heap;
use crate::language::{DATA, ELEMENT, KIND, LENGTH, Shape};

const EIGHT_BYTES: Field = Field { offset: 0, storage: Storage::Word, ..DATA };

pub fn digest(heap: &Heap, values: impl IntoIterator<Item = (Rep, u64)>) -> u64 {
    let mut walk = Walk { hasher: DefaultHasher::new(), numbers: FxHashMap::default(), found: Vec::new() };
    for (rep, bits) in values {
        walk.value(rep, bits);
    }
    let mut next = 0;
    while let Some(&object) = walk.found.get(next) {
        next += 1;
        walk.object(heap, object);
    }
    walk.hasher.finish()
}

struct Walk {
    hasher: DefaultHasher,
    numbers: FxHashMap<u64, usize>,
    found: Vec<u64>,
}

impl Walk {
    fn value(&mut self, rep: Rep, bits: u64) {
        match rep {
            // Processors and compilers do not agree on the bits of a NaN.
            Rep::Float64 if f64::from_bits(bits).is_nan() => "NaN".hash(&mut self.hasher),
            Rep::Tagged if bits != 0 && bits & 1 == 0 => {
                let number = *self.numbers.entry(bits).or_insert(self.found.len());
                if number == self.found.len() {
                    self.found.push(bits);
                }
                ("object", number).hash(&mut self.hasher);
            }
            _ => (rep, bits).hash(&mut self.hasher),
        }
    }

    fn object(&mut self, heap: &Heap, object: u64) {
        let Some(shape) = heap.shape_of(object) else { return "no live object".hash(&mut self.hasher) };
        (shape as u32, heap.read(object, KIND)).hash(&mut self.hasher);
        for &field in shape.fields().iter().filter(|&&field| field != DATA) {
            self.value(field.storage.rep(), heap.read(object, field));
        }
        let (base, first) = match shape {
            Shape::Array => (object, ELEMENT),
            Shape::Buffer => (heap.read(object, DATA), EIGHT_BYTES),
            _ => return,
        };
        for index in 0..heap.read(object, LENGTH) as u32 {
            self.value(first.storage.rep(), heap.read(base, first.at(index)));
        }
    }
}
