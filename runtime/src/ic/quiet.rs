//! Lookups that run no script, break no assumption and reshape no object, so that native code keeps all that it knows
//! across them. Each declines where it would have to.

use fanjet_typefeedback::CacheEntry;

use super::entry;
use super::lookup::Lookup;
use crate::shape::ShapeFlags;
use crate::{CellKind, Object, PropertyFlags, PropertyKey, Value, Vm};

/// The keys of a larger table would only crowd the stub cache.
const MAX_CACHED_TABLE: usize = 512;

/// What is asked about a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Question {
    /// Its value, or `undefined`.
    Value,
    /// The value of a private field, which has to be there.
    PrivateValue,
    /// Whether the object has or inherits it.
    Has,
    /// Whether the object itself has it.
    HasOwn,
}

impl Question {
    /// Each one, by its number.
    pub const ALL: [Self; 4] = [Self::Value, Self::PrivateValue, Self::Has, Self::HasOwn];

    fn wants_value(self) -> bool {
        matches!(self, Self::Value | Self::PrivateValue)
    }

    fn if_missing(self) -> Option<Value> {
        match self {
            Self::Value => Some(Value::UNDEFINED),
            Self::PrivateValue => None,
            Self::Has | Self::HasOwn => Some(Value::FALSE),
        }
    }

    #[inline(always)]
    fn by_entry(self, entry: &CacheEntry, object: Object) -> Option<Value> {
        match self {
            _ if entry::is_absent(entry) => self.if_missing(),
            Self::Value | Self::PrivateValue => entry::load_data(entry, object),
            Self::Has => Some(Value::TRUE),
            Self::HasOwn => Some((!entry::is_inherited(entry)).into()),
        }
    }
}

impl Vm {
    /// Answers for a name that the program spells out. It allocates nothing.
    #[inline]
    pub fn look_up_name(&mut self, receiver: Value, key: PropertyKey, question: Question) -> Option<Value> {
        self.look_up(receiver, key, question, |_, _| true)
    }

    /// Answers for any key that is no object.
    #[inline]
    pub fn look_up_key(&mut self, receiver: Value, key: Value, question: Question) -> Option<Value> {
        let key = match PropertyKey::from_value(key) {
            Some(key) => key,
            None if key.is_object() || key.is_bigint() => return None,
            None => key.to_key(self).ok()?,
        };
        if let Some(index) = key.as_index() {
            return self.look_up_index(receiver, index, question);
        }
        // That a table lacks a key is soon out of date.
        self.look_up(receiver, key, question, |vm, object| {
            let shape = &vm.shapes[object.shape()];
            !shape.is_unique() || (shape.slot_count() <= MAX_CACHED_TABLE && shape.find(key).is_some())
        })
    }

    #[inline(always)]
    fn look_up(
        &mut self,
        receiver: Value,
        key: PropertyKey,
        question: Question,
        is_worth_caching: impl FnOnce(&Self, Object) -> bool,
    ) -> Option<Value> {
        let object = match receiver.as_object() {
            Some(object) => object,
            None if question != Question::Value => return None,
            None => match receiver.as_string() {
                Some(string) if key == self.names.length => return Some(string.len().into()),
                _ => self.standard_if_made(receiver.primitive_prototype()?)?,
            },
        };
        if let Some(entry) = self.known_load(object, key) {
            return question.by_entry(entry, object);
        }
        let answer = self.walk(object, key, question)?;
        if self.shapes[object.shape()].note_miss() && is_worth_caching(self, object) {
            let shape = object.shape();
            let load = Lookup::quiet(self, key).load(shape);
            if let Some(entry) = load.and_then(|load| entry::for_load(self, shape, load)) {
                self.share_load(key, entry);
            }
        }
        Some(answer)
    }

    /// Answers from the shapes along the prototype chain.
    pub(super) fn walk(&self, mut object: Object, key: PropertyKey, question: Question) -> Option<Value> {
        let is_own_only = question == Question::HasOwn || key.is_private();
        loop {
            let shape = &self.shapes[object.shape()];
            let is_lazy = shape.flags.contains(ShapeFlags::LAZY_FUNCTION) && self.is_lazy_function_key(key);
            if is_lazy || !self.is_plain_key(shape.kind, key) {
                let length = self.implied_length(object).filter(|_| key == self.names.length)?;
                return Some(if question.wants_value() { length } else { Value::TRUE });
            }
            match (shape.find(key), shape.prototype) {
                (Some(_), _) if !question.wants_value() => return Some(Value::TRUE),
                (Some((_, flags)), _) if flags.intersects(PropertyFlags::ACCESSOR | PropertyFlags::LAZY) => {
                    return None;
                }
                (Some((index, _)), _) => return Some(object.slot(shape.place(index)).get()),
                (None, Some(prototype)) if !is_own_only => object = prototype,
                (None, _) => return question.if_missing(),
            }
        }
    }

    /// The `length` of an array, or of a closure that has not made its properties yet.
    fn implied_length(&self, object: Object) -> Option<Value> {
        if let Some(array) = object.as_array() {
            return Some(array.len().into());
        }
        let closure = object.as_function().filter(|function| !function.is_self_hosted())?;
        Some(Value::int(closure.code()?.length.into()))
    }

    /// Whether the prototypes of `object` surely lack the name `key`.
    pub(super) fn inherits_nothing(&self, object: Object, key: PropertyKey) -> bool {
        let prototype = object.direct_prototype(self);
        prototype.is_none_or(|prototype| self.walk(prototype, key, Question::Has) == Some(Value::FALSE))
    }

    fn look_up_index(&mut self, receiver: Value, index: u32, question: Question) -> Option<Value> {
        if let Some(string) = receiver.as_string() {
            let unit = string.unit_at(self, index as usize).filter(|_| question == Question::Value)?;
            return Some(self.unit_string(unit).into());
        }
        let object = receiver.as_object()?;
        let found = match object.as_typed_array() {
            Some(view) => view.element_at(self, index as usize),
            None if object.kind() <= CellKind::StringWrapper || object.kind() > CellKind::CallableProxy => {
                match object.get_own_property(self, PropertyKey::from_index(index)).ok()? {
                    Some(property) if question.wants_value() && property.accessor().is_some() => return None,
                    Some(property) => Some(property.value),
                    None if question == Question::HasOwn || object.inherits_no_elements(self) => None,
                    None => return None,
                }
            }
            None => return None,
        };
        match found {
            Some(value) if question.wants_value() => Some(value),
            Some(_) => Some(Value::TRUE),
            None => question.if_missing(),
        }
    }

    /// The value of the data property `key`, if `object` has or inherits one that can be read without a script, and
    /// `Some(None)` if it surely has none.
    #[inline]
    pub fn find_data(&mut self, object: Object, key: PropertyKey) -> Option<Option<Value>> {
        if let Some(entry) = self.known_load(object, key) {
            return if entry::is_absent(entry) { Some(None) } else { entry::load_data(entry, object).map(Some) };
        }
        if self.look_up_name(object.into(), key, Question::Has)? == Value::FALSE {
            return Some(None);
        }
        self.walk(object, key, Question::Value).map(Some)
    }
}
