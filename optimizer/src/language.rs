//! What the language-neutral passes are told of JavaScript.

use fanjet_graph::{Builder, Field, FieldFlags, Language, NodeId, Reduction, SpeculationId, TypeBits};
use fanjet_runtime::{Context, FeedbackCell, ShapeId, Value};

use crate::compilation::Compilation;
use crate::constants::{immediate_of, value_of};
use crate::known_cells::Contents;
use crate::{fields, heap, reducers, types};

/// A field whose value in a constant only a slice can read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lasting {
    GeneratorBody,
    /// With the alias key of the function that it is loaded for.
    Context(u32),
    Family,
    Variable(u32),
    TypedLength,
    TypedData,
}

impl Lasting {
    fn of(field: &Field) -> Option<Self> {
        Some(match *field {
            fields::GENERATOR_BODY => Self::GeneratorBody,
            fields::CELL_FAMILY => Self::Family,
            _ if Field { key: 0, ..*field } == fields::FUNCTION_CONTEXT => Self::Context(field.key),
            _ if field.region == fields::VARIABLES && field.flags.contains(FieldFlags::WRITE_ONCE) => {
                Self::Variable((field.offset - fields::CONTEXT_SLOT.offset) / 8)
            }
            _ if *field == fields::TYPED_LENGTH.with(FieldFlags::IMMUTABLE) => Self::TypedLength,
            _ if *field == fields::TYPED_DATA.with(FieldFlags::IMMUTABLE) => Self::TypedData,
            _ => return None,
        })
    }
}

impl Compilation<'_> {
    /// Whether a fold that needs the heap can be made now. If not, the passes will come back to it in a slice.
    pub fn can_ask_heap(&self) -> bool {
        if !heap::is_lent() {
            self.has_questions.set(true);
        }
        heap::is_lent()
    }

    fn lasting_field(&self, object: u64, field: Lasting) -> Option<u64> {
        let is_hopeless = !heap::is_lent() && self.unanswerable.borrow().contains(&(object, field));
        if is_hopeless || !self.can_ask_heap() {
            return None;
        }
        let answer = self.read(value_of(object), field);
        if answer.is_none() {
            self.unanswerable.borrow_mut().insert((object, field));
        }
        answer
    }

    fn read(&self, object: Value, field: Lasting) -> Option<u64> {
        Some(match field {
            Lasting::GeneratorBody => Value::from(object.as_generator()?.body()).bits(),
            Lasting::Context(key) => object
                .as_function()
                .filter(|closure| self.context_field_of(closure.cell()).key == key)?
                .context()
                .bits(),
            Lasting::Family => Value::from(FeedbackCell::from_value(object)?.family()).bits(),
            Lasting::Variable(index) => {
                Context::from_value(object)?.try_get(index as usize).filter(|value| !value.is_hole())?.bits()
            }
            Lasting::TypedLength => object.view_window()?.1 as u64,
            // A store is announced for the view that its address was loaded from.
            Lasting::TypedData if self.announces_stores => return None,
            Lasting::TypedData => {
                let address = object.view_window()?.0 as u64;
                self.keep_value(object);
                self.address_names.borrow_mut().insert(address, "typed array data");
                address
            }
        })
    }
}

impl Language for Compilation<'_> {
    fn reduce(&self, b: &mut Builder, node: NodeId) -> Reduction {
        Reduction::first_of(
            &[&reducers::Boxing(self), &reducers::TypeNames(self), &reducers::Strings(self), &reducers::BigInts(self)],
            b,
            node,
        )
    }

    fn constant_type(&self, bits: u64) -> TypeBits {
        match self.known_cell(bits) {
            Some(cell) => types::of_kind(cell.kind),
            None => types::of(value_of(bits)),
        }
    }

    /// Guards may not have folded yet on a path that cannot run, so the object can be anything.
    fn constant_field(&self, object: u64, field: &Field) -> Option<u64> {
        if field.region == fields::ENGINE {
            return None;
        }
        if immediate_of(object).is_some() {
            // A generator's slot on a path that cannot run. If the load stayed, it could leave a loop and fault.
            return (field.region == fields::VARIABLES).then_some(Value::UNDEFINED.bits());
        }
        // The object of any other field may be a plain address.
        let contents = || Some(self.known_cell(object)?.contents);
        match *field {
            fields::KIND => Some(self.known_cell(object)?.kind as u64),
            fields::STRING_LENGTH if let Some(Contents::String(string)) = contents() => Some(string.length as u64),
            fields::SHAPE if let Some(Contents::Object { shape, .. }) = contents() => {
                self.relies_on_stable(shape).then_some(shape.0.into())
            }
            fields::FUNCTION_CELL if let Some(Contents::Object { lasting_cell, .. }) = contents() => {
                Some(Value::from(lasting_cell?).bits())
            }
            _ => self.lasting_field(object, Lasting::of(field)?),
        }
    }

    fn is_final_value(&self, field: &Field, bits: u64) -> bool {
        *field == fields::SHAPE && self.relies_on_stable(ShapeId(bits as u32))
    }

    fn primitive_types(&self) -> TypeBits {
        types::NUMBER | types::ODDBALL | types::HOLE
    }

    fn placeholder(&self, wanted: TypeBits) -> u64 {
        // With one of these, a phi of numbers or of booleans can still be unboxed.
        let unboxable = [Value::int(0), Value::float(0.0), Value::FALSE];
        let is_unboxable = wanted.is_within(types::NUMBER | types::BOOLEAN);
        let found = unboxable.into_iter().find(|&value| is_unboxable && types::of(value).is_within(wanted));
        found.unwrap_or(Value::UNDEFINED).bits()
    }

    fn hoisted(&self, id: SpeculationId) -> Option<SpeculationId> {
        self.hoisted_speculation(id)
    }
}
