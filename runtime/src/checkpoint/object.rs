//! One object's part of a checkpoint.
//!
//! A copy of its memory shows quickly that it is unchanged. If it is not, what scripts can see of it is put back
//! through the usual write paths, so that watchpoints fire. What they cannot see, such as a new shape, stays.

use std::cell::Cell;

use super::{Irreversible, RESHAPED, marks};
use crate::cell::trailing_values;
use crate::function::EarlyProperty;
use crate::{CellKind, Object, PropertyFlags, PropertyKey, ShapeId, Trace, Tracer, Value, Vm, layout};

#[derive(Clone, Copy)]
pub(super) struct SavedProperty {
    pub(super) key: PropertyKey,
    flags: PropertyFlags,
    /// The ticket, if the property is lazy.
    pub(super) value: Value,
}

impl SavedProperty {
    fn at(vm: &Vm, object: Object, index: usize) -> Option<Self> {
        let entry = vm.shapes[object.shape()].entries()[index];
        let flags = entry.flags.difference(PropertyFlags::MUTABLE);
        let value = object.value_at(vm, index);
        (entry.key != PropertyKey::NONE).then_some(Self { key: entry.key, flags, value })
    }

    pub(super) fn all(vm: &Vm, object: Object) -> impl Iterator<Item = Self> {
        (0..vm.shapes[object.shape()].slot_count()).filter_map(move |index| Self::at(vm, object, index))
    }

    fn is_lazy(self) -> bool {
        self.flags.contains(PropertyFlags::LAZY)
    }

    fn is_like(self, other: Self) -> bool {
        self.key == other.key && self.flags & PropertyFlags::all() == other.flags & PropertyFlags::all()
    }
}

/// What scripts can see of an object.
struct Contents {
    prototype: Option<Object>,
    is_extensible: bool,
    is_revoked: bool,
    /// Absent for a function that has not made its first three yet.
    properties: Option<Box<[SavedProperty]>>,
    /// The others of such a function.
    early_properties: Vec<EarlyProperty>,
    flags: u8,
    length: u32,
    elements: Box<[Value]>,
}

pub(super) struct SavedObject {
    object: Object,
    shape: ShapeId,
    flags: u8,
    /// A copy of [`memory`].
    words: Vec<Value>,
    contents: Box<Contents>,
}

// SAFETY: the checkpoint keeps every cell that this refers to.
unsafe impl Trace for SavedObject {
    fn trace(&self, tracer: &mut Tracer) {
        // The id must not come to mean another shape.
        self.shape.trace(tracer);
    }
}

/// The words of the object, of its storage and of its dense elements, without headers.
fn memory<'a>(object: Object) -> [&'a [Cell<Value>]; 3] {
    let words = |cell| trailing_values(cell, size_of::<fanjet_heap::Header>());
    let own = words(object.0);
    let own = match object.kind() {
        CellKind::DataObject => &own[..layout::OBJECT_SLOTS / size_of::<Value>() - 1],
        // The rest follows from the buffer.
        kind if kind.is_view() => &own[..layout::OBJECT_SLOTS / size_of::<Value>() - 1],
        _ => own,
    };
    let storage = object.fields().storage.get().map_or(&[][..], |storage| words(storage.0));
    [own, storage, object.indexed().map_or(&[], |indexed| indexed.dense())]
}

fn is_revoked(object: Object) -> bool {
    object.as_proxy().is_some_and(|proxy| proxy.target_and_handler().is_none())
}

impl SavedObject {
    pub(super) fn of(vm: &Vm, object: Object) -> Self {
        let pristine = object.as_function().filter(|function| function.is_pristine(vm));
        let contents = Box::new(Contents {
            prototype: object.direct_prototype(vm),
            is_extensible: vm.shapes[object.shape()].is_extensible(),
            is_revoked: is_revoked(object),
            properties: pristine.is_none().then(|| SavedProperty::all(vm, object).collect()),
            early_properties: pristine.map(|function| function.early_properties(vm)).unwrap_or_default(),
            flags: object.flags(),
            length: object.indexed().map_or(0, |indexed| indexed.length.get()),
            elements: memory(object)[2].iter().map(Cell::get).collect(),
        });
        let mut saved = Self { object, shape: ShapeId::NONE, flags: 0, words: Vec::new(), contents };
        saved.copy_memory();
        saved
    }

    fn copy_memory(&mut self) {
        let parts = memory(self.object);
        self.shape = self.object.shape();
        self.flags = self.object.flags();
        self.words.clear();
        self.words.reserve_exact(parts.iter().map(|part| part.len()).sum());
        for part in parts {
            self.words.extend(part.iter().map(Cell::get));
        }
        marks(self.object.0).update(|marks| marks & !RESHAPED);
    }

    pub(super) fn has_changed(&self) -> bool {
        let object = self.object;
        let mut rest = &self.words[..];
        let is_same = |part: &[Cell<Value>]| {
            let differences = |copy: &[Value]| {
                part.iter().zip(copy).fold(0, |bits, (word, copied)| bits | word.get().bits() ^ copied.bits())
            };
            rest.split_off(..part.len()).is_some_and(|copy| differences(copy) == 0)
        };
        (object.shape(), object.flags(), marks(object.0).get() & RESHAPED) != (self.shape, self.flags, 0)
            || !memory(object).into_iter().all(is_same)
    }

    pub(super) fn restore(&mut self, vm: &mut Vm) -> Result<(), Irreversible> {
        let object = self.object;
        let saved = &mut *self.contents;
        if (vm.shapes[object.shape()].is_extensible(), is_revoked(object)) != (saved.is_extensible, saved.is_revoked) {
            return Err(Irreversible);
        }
        // The first word is the storage, and the others change only when the generator is resumed.
        let mut own_words = memory(object)[0].iter().zip(&self.words).skip(1);
        if object.kind() == CellKind::Generator && own_words.any(|(word, &copy)| word.get() != copy) {
            return Err(Irreversible);
        }
        object.replace_prototype(vm, saved.prototype);
        object.restore_elements(vm, saved.flags, saved.length, &saved.elements)?;
        if saved.properties.is_none()
            && let Some(first) = vm.checkpoint().materialized.remove(&object)
        {
            let early = saved.early_properties.drain(..).map(|(key, value, flags)| SavedProperty { key, value, flags });
            saved.properties = Some(first.into_iter().chain(early).collect());
        }
        match (&mut saved.properties, object.as_function()) {
            (Some(properties), _) => restore_properties(vm, object, properties)?,
            (None, Some(function)) => function.set_early_properties(vm, &saved.early_properties),
            (None, None) => {}
        }
        self.copy_memory();
        Ok(())
    }
}

/// Keeps the properties that are still in their order, and replaces all from the first that is not.
fn restore_properties(vm: &mut Vm, object: Object, saved: &mut [SavedProperty]) -> Result<(), Irreversible> {
    let mut matched = 0;
    let mut surplus = Vec::new();
    for index in 0..vm.shapes[object.shape()].slot_count() {
        let Some(current) = SavedProperty::at(vm, object, index) else { continue };
        let Some(wanted) = saved.get_mut(matched).filter(|wanted| surplus.is_empty() && wanted.is_like(current)) else {
            surplus.push(current);
            continue;
        };
        if wanted.is_lazy() && !current.is_lazy() {
            wanted.value = vm.lazy_value(wanted.value);
            wanted.flags = current.flags;
        }
        if wanted.value != current.value {
            let flags = vm.shapes[object.shape()].entries()[index].flags;
            object.overwrite(vm, current.key, index, flags, wanted.value);
        }
        matched += 1;
    }
    // Variables may go, since all that relies on one watches it. Other permanent properties are taken at their word.
    let holds_variables = object == vm.global_object() || object == vm.global_lexicals();
    for property in surplus.into_iter().rev() {
        if !holds_variables && !property.key.is_private() && !property.flags.contains(PropertyFlags::CONFIGURABLE) {
            return Err(Irreversible);
        }
        let (index, _) = vm.shapes[object.shape()].find(property.key).ok_or(Irreversible)?;
        object.remove_property(vm, property.key, index);
        vm.shapes[object.shape()].drop_trailing_gaps();
    }
    for property in &saved[matched..] {
        object.add_property(vm, property.key, property.value, property.flags);
    }
    Ok(())
}
