//! A whole copy of one object.
//!
//! What scripts can see of it is put back through the usual write paths, so that watchpoints fire. What they cannot see,
//! such as larger storage, stays.

use std::cell::Cell;

use super::Damage;
use super::patches::Patches;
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

    fn before_patches(vm: &Vm, object: Object, patches: &Patches) -> Vec<Self> {
        let unpatched = |index| {
            let property = Self::at(vm, object, index)?;
            Some(Self { value: patches.slots.get(&index).copied().unwrap_or(property.value), ..property })
        };
        (0..patches.slot_count).filter_map(unpatched).collect()
    }

    fn is_lazy(self) -> bool {
        self.flags.contains(PropertyFlags::LAZY)
    }

    fn attributes(self) -> PropertyFlags {
        self.flags & PropertyFlags::all()
    }
}

/// What scripts could see of an object.
pub(super) struct SavedObject {
    pub(super) object: Object,
    /// Its shape, unless that was its own.
    shared_shape: Option<ShapeId>,
    prototype: Option<Object>,
    is_extensible: bool,
    /// Absent for a function that has not made its first three yet.
    properties: Option<Vec<SavedProperty>>,
    /// The others of such a function.
    early_properties: Vec<EarlyProperty>,
    flags: u8,
    length: u32,
    elements: Vec<Value>,
    /// The state and registers of a generator.
    progress: Vec<Value>,
}

// SAFETY: the checkpoint keeps every cell that this refers to.
unsafe impl Trace for SavedObject {
    fn trace(&self, tracer: &mut Tracer) {
        self.shared_shape.trace(tracer);
    }
}

/// The words that change only when a generator is resumed.
fn progress<'a>(object: Object) -> impl Iterator<Item = Value> + 'a {
    let is_generator = object.kind() == CellKind::Generator;
    let words = if is_generator { trailing_values(object.0, layout::OBJECT_SLOTS) } else { &[] };
    words.iter().map(Cell::get)
}

fn elements_before_patches(object: Object, patches: &Patches) -> Vec<Value> {
    let buffer = object.indexed().map_or(&[][..], |indexed| indexed.buffer());
    let mut elements: Vec<Value> = buffer.iter().take(patches.length as usize).map(Cell::get).collect();
    for (&index, &value) in &patches.elements {
        elements[index] = value;
    }
    elements
}

impl SavedObject {
    pub(super) fn of(vm: &Vm, object: Object, patches: &Patches) -> Self {
        let pristine = object.as_function().filter(|function| function.is_pristine(vm));
        let shape = &vm.shapes[object.shape()];
        Self {
            object,
            shared_shape: (!shape.is_unique()).then_some(object.shape()),
            prototype: object.direct_prototype(vm),
            is_extensible: shape.is_extensible(),
            properties: pristine.is_none().then(|| SavedProperty::before_patches(vm, object, patches)),
            early_properties: pristine.map(|function| function.early_properties(vm)).unwrap_or_default(),
            flags: patches.flags,
            length: patches.length,
            elements: elements_before_patches(object, patches),
            progress: progress(object).collect(),
        }
    }

    pub(super) fn restore(mut self, vm: &mut Vm) -> Result<(), Damage> {
        let object = self.object;
        if vm.shapes[object.shape()].is_extensible() != self.is_extensible {
            return Err(Damage::Restricted);
        }
        if !progress(object).eq(self.progress.iter().copied()) {
            return Err(Damage::Resumed);
        }
        object.replace_prototype(vm, self.prototype);
        object.restore_elements(vm, self.flags, self.length, &self.elements)?;
        if self.properties.is_none()
            && let Some(first) = vm.checkpoint().materialized.remove(&object)
        {
            let early = self.early_properties.drain(..).map(|(key, value, flags)| SavedProperty { key, value, flags });
            self.properties = Some(first.into_iter().chain(early).collect());
        }
        match (&self.properties, object.as_function()) {
            (Some(properties), _) => restore_properties(vm, object, properties)?,
            (None, Some(function)) => function.set_early_properties(vm, &self.early_properties),
            (None, None) => {}
        }
        if let Some(shape) = self.shared_shape {
            object.return_to_shape(vm, shape);
        }
        Ok(())
    }
}

/// Keeps the properties that are still in their order, and replaces all from the first that is not.
fn restore_properties(vm: &mut Vm, object: Object, saved: &[SavedProperty]) -> Result<(), Damage> {
    let mut matched = 0;
    let mut surplus = Vec::new();
    for index in 0..vm.shapes[object.shape()].slot_count() {
        let Some(current) = SavedProperty::at(vm, object, index) else { continue };
        let Some(&wanted) = saved.get(matched).filter(|wanted| surplus.is_empty() && wanted.key == current.key) else {
            surplus.push(current);
            continue;
        };
        let value = if wanted.is_lazy() && !current.is_lazy() { vm.lazy_value(wanted.value) } else { wanted.value };
        if wanted.attributes() == current.attributes() {
            restore_value(vm, object, index, value);
        } else if is_permanent(vm, object, current.key, current.flags) {
            return Err(Damage::Permanent(current.key));
        } else {
            object.insert(vm, current.key, value, wanted.attributes());
        }
        matched += 1;
    }
    for property in surplus.into_iter().rev() {
        let was_permanent = |old: &SavedProperty| old.key == property.key && old.attributes() == property.attributes();
        remove_added(vm, object, property.key, property.flags)
            .map_err(|damage| if saved.iter().any(was_permanent) { Damage::Displaced(property.key) } else { damage })?;
    }
    if matched < saved.len() {
        object.drop_trailing_gaps(vm);
    }
    for property in &saved[matched..] {
        object.add_property(vm, property.key, property.value, property.flags);
    }
    Ok(())
}

/// Variables may go, since all that relies on one watches it. Other permanent properties are taken at their word.
fn is_permanent(vm: &mut Vm, object: Object, key: PropertyKey, flags: PropertyFlags) -> bool {
    let holds_variables = object == vm.global_object() || object == vm.global_lexicals();
    !holds_variables && !key.is_private() && !flags.contains(PropertyFlags::CONFIGURABLE)
}

/// Gives the property in slot number `index` its old `value`.
pub(super) fn restore_value(vm: &mut Vm, object: Object, index: usize, value: Value) {
    if object.value_at(vm, index) == value {
        return;
    }
    let entry = vm.shapes[object.shape()].entries()[index];
    if entry.flags.contains(PropertyFlags::MUTABLE) {
        vm.note_repeated_store(object, entry.key);
    }
    object.overwrite(vm, entry.key, index, entry.flags, value);
}

/// Removes the object's last property.
pub(super) fn remove_added(vm: &mut Vm, object: Object, key: PropertyKey, flags: PropertyFlags) -> Result<(), Damage> {
    if is_permanent(vm, object, key, flags) {
        return Err(Damage::Permanent(key));
    }
    let (index, _) = vm.shapes[object.shape()].find(key).expect("the property has just been listed");
    object.remove_property(vm, key, index);
    object.drop_trailing_gaps(vm);
    Ok(())
}
