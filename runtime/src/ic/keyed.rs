//! Accesses with a computed key, and to private names.
//!
//! A site that has only ever seen one name is cached as a named one is. Any other records shapes and keys for an
//! optimizer, and goes straight to the elements or the property table.

use fanjet_typefeedback::{Observed, PropertySlot};

use super::lookup::Write;
use super::named::{define_named, load_entry, load_named, store_cached, store_named};
use super::{Question, SlotPtr, entry};
use crate::layout::{HOLEY, MAY_HOLD_DOUBLES, MAY_HOLD_NON_NUMBERS, SLOW_ELEMENTS};
use crate::{Array, CellKind, JsResult, Object, PropertyFlags, PropertyKey, Throw, TypedArray, Value, Vm};

const ELEMENT_KINDS: u8 = MAY_HOLD_DOUBLES | MAY_HOLD_NON_NUMBERS | HOLEY;
/// Turns an array's element-kind flags into the matching [`Observed`] flags.
const KINDS_SHIFT: u32 = Observed::DOUBLE_ELEMENTS.bits().trailing_zeros();
const _: () = assert!(
    (MAY_HOLD_NON_NUMBERS as u32) << KINDS_SHIFT == Observed::ANY_ELEMENTS.bits()
        && (HOLEY as u32) << KINDS_SHIFT == Observed::HOLEY_ELEMENTS.bits()
);

#[inline(always)]
fn note_index(slot: &mut PropertySlot, object: Object) {
    let kinds = if object.kind().has_array_layout() { object.flags() & ELEMENT_KINDS } else { 0 };
    slot.observed |= Observed::RAN | Observed::INDEX_KEY | Observed::from_bits_retain(u32::from(kinds) << KINDS_SHIFT);
}

/// The receiver and index, if the site has seen the receiver's shape first and the key is an int32.
#[inline(always)]
fn known_element(slot: &PropertySlot, receiver: Value, key: Value) -> Option<(Object, usize)> {
    let object = receiver.as_cell().map(Object).filter(|object| object.shape() == slot.first.shape)?;
    Some((object, key.as_int()? as usize))
}

/// Converts and records the key, and the receiver too unless the site is cached by name, which is the second result.
#[inline]
fn note_access(
    vm: &mut Vm,
    mut slot: SlotPtr<PropertySlot>,
    receiver: Value,
    raw: Value,
) -> JsResult<(PropertyKey, bool)> {
    if !raw.is_string() && !raw.is_symbol() && !raw.is_number() {
        slot.observed |= Observed::RAN | Observed::UNCACHEABLE | Observed::NAME_KEY | Observed::MANY_NAMES;
        if raw.is_object() {
            slot.observed |= Observed::CALLS;
        }
        slot.key = Value::HOLE.into();
        return Ok((raw.to_key(vm)?, false));
    }
    let key = raw.to_key(vm)?;
    match key.as_index() {
        Some(index) if raw.is_number() => note_element(&mut slot, receiver, raw, index as usize),
        None if !raw.is_number() && slot.record_name(key.word()) => {
            vm.tenure(key.0);
            if raw != key.0 {
                slot.observed |= Observed::UNINTERNED_KEY;
            }
            if !slot.observed.contains(Observed::INDEX_KEY) {
                return Ok((key, true));
            }
        }
        // A negative index is the usual way to run off an array.
        None if raw.is_int() => {
            slot.observed |= Observed::RAN | Observed::INDEX_KEY | Observed::OUT_OF_BOUNDS | Observed::UNCACHEABLE
        }
        _ => {
            slot.observed |= Observed::RAN | Observed::NAME_KEY | Observed::MANY_NAMES;
            slot.key = Value::HOLE.into();
        }
    }
    match receiver.as_object() {
        Some(object) => entry::note_shape(vm, &mut slot, object.shape()),
        None => entry::note_primitive(&mut slot, receiver),
    }
    Ok((key, false))
}

fn note_element(slot: &mut PropertySlot, receiver: Value, raw: Value, index: usize) {
    slot.observed |= Observed::RAN | Observed::INDEX_KEY;
    if !raw.is_int() {
        slot.observed |= Observed::DOUBLE_KEY;
    }
    let length = match receiver.as_object() {
        Some(object) if object.kind().is_typed_array() => TypedArray(object).len(),
        Some(object) => {
            note_index(slot, object);
            let length = object.indexed().map_or(0, |indexed| indexed.length.get() as usize);
            if index < length && object.dense_element(index).is_none() {
                slot.observed |= Observed::HOLE;
            }
            length
        }
        None => receiver.as_string().map_or(0, |string| string.len()),
    };
    if index >= length {
        slot.observed |= Observed::OUT_OF_BOUNDS;
    }
}

#[cold]
fn nullish_error(vm: &mut Vm, mut slot: SlotPtr<PropertySlot>, receiver: Value, key: Value, verbs: [&str; 2]) -> Throw {
    entry::note_primitive(&mut slot, receiver);
    let key = key.as_string().map_or_else(|| vm.describe(key), |name| name.to_string());
    vm.type_error(format!("Cannot {} properties of {receiver:?} ({} '{key}')", verbs[0], verbs[1]))
}

/// `receiver[key]`
#[inline(always)]
pub(crate) fn load_keyed(vm: &mut Vm, mut slot: SlotPtr<PropertySlot>, receiver: Value, key: Value) -> JsResult<Value> {
    if let Some((object, index)) = known_element(&slot, receiver, key)
        && object.kind() == CellKind::Array
        && let Some(value) = Array(object).fields().indexed.buffer().get(index).filter(|value| !value.get().is_hole())
    {
        note_index(&mut slot, object);
        return Ok(value.get());
    }
    load_keyed_slowly(vm, slot, receiver, key)
}

#[inline(never)]
fn load_keyed_slowly(vm: &mut Vm, mut slot: SlotPtr<PropertySlot>, receiver: Value, key: Value) -> JsResult<Value> {
    if let (Some(object), Some(index)) = (receiver.as_object(), key.as_int().map(|int| int as usize))
        && let Some(value) =
            object.as_typed_array().map_or_else(|| object.dense_element(index), |view| view.element_at(vm, index))
    {
        note_index(&mut slot, object);
        entry::note_shape(vm, &mut slot, object.shape());
        return Ok(value);
    }
    if let (Some(string), Some(index)) = (receiver.as_string(), key.as_int())
        && let Some(unit) = string.unit_at(vm, index as usize)
    {
        slot.observed |= Observed::RAN | Observed::INDEX_KEY | Observed::STRING;
        return Ok(vm.unit_string(unit).into());
    }
    if let Some(value) = look_up_by_many_names(vm, slot, receiver, key, Question::Value) {
        return Ok(value);
    }
    if let Some((object, key)) = by_many_names(vm, slot, receiver, key) {
        return vm.get_cached(object.into(), key);
    }
    if receiver.is_nullish() {
        return Err(nullish_error(vm, slot, receiver, key, ["read", "reading"]));
    }
    match note_access(vm, slot, receiver, key)? {
        (key, true) => load_named(vm, slot, receiver, key),
        (key, false) => receiver.get(vm, key),
    }
}

/// Records the receiver and key of an access by name, at a site that has seen many. Returns false for any other access.
#[inline]
fn note_many_names(vm: &mut Vm, mut slot: SlotPtr<PropertySlot>, receiver: Value, key: Value) -> bool {
    if !slot.observed.contains(Observed::MANY_NAMES) || !(key.is_string() || key.is_symbol()) {
        return false;
    }
    if key.as_string().is_some_and(|string| !string.is_atom()) {
        slot.observed |= Observed::UNINTERNED_KEY;
    }
    match receiver.as_object() {
        Some(object) => entry::note_shape(vm, &mut slot, object.shape()),
        None => entry::note_primitive(&mut slot, receiver),
    }
    true
}

/// Answers as native code would at a site with many names, and records it if that could not.
#[inline]
fn look_up_by_many_names(
    vm: &mut Vm,
    mut slot: SlotPtr<PropertySlot>,
    receiver: Value,
    key: Value,
    question: Question,
) -> Option<Value> {
    if !note_many_names(vm, slot, receiver, key) {
        return None;
    }
    let answer = vm.look_up_key(receiver, key, question);
    if answer.is_none() {
        slot.observed |= Observed::CALLS;
    }
    answer
}

/// The receiver and name of an access that a site with many names can take to the stub cache.
#[inline]
fn by_many_names(
    vm: &mut Vm,
    slot: SlotPtr<PropertySlot>,
    receiver: Value,
    key: Value,
) -> Option<(Object, PropertyKey)> {
    let object = receiver.as_object()?;
    if !note_many_names(vm, slot, receiver, key) {
        return None;
    }
    let key = key.as_string().map(|string| string.to_key(vm)).or(key.as_symbol().map(PropertyKey::from))?;
    key.as_index().is_none().then_some((object, key))
}

/// `key in object`
#[inline]
pub(crate) fn has_keyed(vm: &mut Vm, mut slot: SlotPtr<PropertySlot>, receiver: Value, key: Value) -> JsResult<bool> {
    match known_element(&slot, receiver, key) {
        Some((object, index)) if object.dense_element(index).is_some() => {
            note_index(&mut slot, object);
            Ok(true)
        }
        _ => has_keyed_slowly(vm, slot, receiver, key),
    }
}

#[inline(never)]
fn has_keyed_slowly(vm: &mut Vm, mut slot: SlotPtr<PropertySlot>, receiver: Value, key: Value) -> JsResult<bool> {
    let Some(object) = receiver.as_object() else {
        slot.observed |= Observed::RAN | Observed::UNCACHEABLE;
        let message =
            format!("Cannot use 'in' operator to search for {} in {}", vm.describe(key), vm.describe(receiver));
        return Err(vm.type_error(message));
    };
    if let Some(answer) = look_up_by_many_names(vm, slot, receiver, key, Question::Has) {
        return Ok(answer == Value::TRUE);
    }
    if object.kind().is_proxy() {
        slot.observed |= Observed::CALLS;
    }
    let (key, by_name) = note_access(vm, slot, receiver, key)?;
    match by_name.then(|| load_entry(vm, slot, object, key)).flatten() {
        Some(entry) => Ok(!entry::is_absent(&entry)),
        None if key.as_index().is_some_and(|index| object.dense_element(index as usize).is_some()) => Ok(true),
        None => object.has_property(vm, key),
    }
}

/// Replaces an existing dense element that can be changed freely.
#[inline(always)]
fn overwrite_element(vm: &mut Vm, mut slot: SlotPtr<PropertySlot>, object: Object, index: usize, value: Value) -> bool {
    let element = object.indexed().and_then(|indexed| indexed.buffer().get(index));
    let element = element.filter(|element| !element.get().is_hole() && object.flags() & SLOW_ELEMENTS == 0);
    element.is_some_and(|element| {
        object.store_dense(vm, element, value);
        note_index(&mut slot, object);
        true
    })
}

/// `receiver[key] = value`
#[inline(always)]
pub(crate) fn store_keyed(
    vm: &mut Vm,
    slot: SlotPtr<PropertySlot>,
    receiver: Value,
    key: Value,
    value: Value,
    strict: bool,
) -> JsResult<()> {
    match known_element(&slot, receiver, key) {
        Some((object, index)) if overwrite_element(vm, slot, object, index, value) => Ok(()),
        _ => store_keyed_slowly(vm, slot, receiver, key, value, strict),
    }
}

/// Stores into a fast array at or below its length, which makes no script run.
#[inline]
fn store_into_array(
    vm: &mut Vm,
    mut slot: SlotPtr<PropertySlot>,
    array: Array,
    index: usize,
    value: Value,
) -> JsResult<()> {
    entry::note_shape(vm, &mut slot, array.shape());
    if index == array.len() as usize {
        slot.observed |= Observed::APPEND;
        array.push(vm, value)?;
    } else {
        if array.dense_element(index).is_none() {
            slot.observed |= Observed::HOLE;
        }
        array.set_dense(vm, index, value);
    }
    note_index(&mut slot, *array);
    Ok(())
}

#[inline(never)]
fn store_keyed_slowly(
    vm: &mut Vm,
    mut slot: SlotPtr<PropertySlot>,
    receiver: Value,
    key: Value,
    value: Value,
    strict: bool,
) -> JsResult<()> {
    if let (Some(object), Some(index)) = (receiver.as_object(), key.as_int().map(|int| int as usize)) {
        if let Some(view) = object.as_typed_array().filter(|view| index < view.len()) {
            note_index(&mut slot, object);
            entry::note_shape(vm, &mut slot, object.shape());
            if !value.is_number() && !view.element_type().is_bigint() {
                slot.observed |= Observed::ANY_ELEMENTS;
            } else if !value.is_int() {
                slot.observed |= Observed::DOUBLE_ELEMENTS;
            }
            return view.set_at(vm, index, value);
        } else if let Some(array) = object.as_array().filter(|array| index <= array.len() as usize && array.is_fast(vm))
        {
            return store_into_array(vm, slot, array, index, value);
        } else if overwrite_element(vm, slot, object, index, value) {
            entry::note_shape(vm, &mut slot, object.shape());
            return Ok(());
        }
    }
    if let Some((object, key)) = by_many_names(vm, slot, receiver, key) {
        let is_stored = vm.store_shared(object, key, value, Write::Assign)?;
        return if is_stored { Ok(()) } else { receiver.put(vm, key, value, strict) };
    }
    if receiver.is_nullish() {
        return Err(nullish_error(vm, slot, receiver, key, ["set", "setting"]));
    }
    match note_access(vm, slot, receiver, key)? {
        (key, true) => store_named(vm, slot, receiver, key, value, strict),
        (key, false) => receiver.put(vm, key, value, strict),
    }
}

/// CreateDataPropertyOrThrow (7.3.6). `object` is an object.
pub(crate) fn define_keyed(
    vm: &mut Vm,
    slot: SlotPtr<PropertySlot>,
    object: Value,
    key: Value,
    value: Value,
) -> JsResult<()> {
    if let (Some(array), Some(index)) = (object.as_array(), key.as_int().map(|int| int as usize))
        && array.has_fast_elements()
        && index <= array.len() as usize
    {
        return store_into_array(vm, slot, array, index, value);
    }
    if let Some((object, key)) = by_many_names(vm, slot, object, key) {
        return vm.define_cached(object, key, value);
    }
    match note_access(vm, slot, object, key)? {
        (key, true) => define_named(vm, slot, object, key, value),
        (key, false) => object.require_object(vm)?.create_data_property(vm, key, value),
    }
}

#[cold]
fn private_error(vm: &mut Vm, mut slot: SlotPtr<PropertySlot>, key: PropertyKey, problem: &str) -> Throw {
    slot.observed |= Observed::RAN | Observed::UNCACHEABLE;
    // A built-in in JavaScript checks its receiver by reading one of its private fields.
    let builtin = vm.frames().next().and_then(|(cell, _)| cell.builtin());
    match builtin {
        Some(builtin) => vm.type_error(format!("Method {} called on incompatible receiver", builtin.name)),
        None => vm.type_error(format!("The private member {key} {problem}")),
    }
}

const UNDECLARED: &str = "is not declared by the class of this object";

/// The receiver, if the site's first entry says that it has the private field `key`.
#[inline(always)]
fn known_field(slot: &PropertySlot, receiver: Value, key: Value) -> Option<Object> {
    let known = slot.key == key.into() && entry::is_own_data(&slot.first);
    receiver.as_cell().map(Object).filter(|object| known && object.shape() == slot.first.shape)
}

/// PrivateGet (7.3.30)
#[inline(always)]
pub(crate) fn load_private(vm: &mut Vm, slot: SlotPtr<PropertySlot>, receiver: Value, key: Value) -> JsResult<Value> {
    match known_field(&slot, receiver, key) {
        Some(object) => Ok(object.slot(entry::place(&slot.first)).get()),
        None => load_private_slowly(vm, slot, receiver, key),
    }
}

#[inline(never)]
fn load_private_slowly(vm: &mut Vm, slot: SlotPtr<PropertySlot>, receiver: Value, key: Value) -> JsResult<Value> {
    let (key, by_name) = note_access(vm, slot, receiver, key)?;
    if (!by_name || slot.observed.contains(Observed::MEGAMORPHIC))
        && let Some(value) = vm.look_up_name(receiver, key, Question::PrivateValue)
    {
        return Ok(value);
    }
    match receiver.as_object().and_then(|object| object.named_property(vm, key)) {
        Some(_) if by_name => load_named(vm, slot, receiver, key),
        Some(property) => property.read(vm, receiver),
        None => Err(private_error(vm, slot, key, UNDECLARED)),
    }
}

/// PrivateSet (7.3.31)
#[inline(always)]
pub(crate) fn store_private(
    vm: &mut Vm,
    slot: SlotPtr<PropertySlot>,
    receiver: Value,
    key: Value,
    value: Value,
) -> JsResult<()> {
    match known_field(&slot, receiver, key) {
        Some(object) => object.store(vm, entry::place(&slot.first), value),
        None => write_private(vm, slot, receiver, key, value, Write::Assign)?,
    }
    Ok(())
}

/// PrivateFieldAdd (7.3.27)
#[inline]
pub(crate) fn define_private(
    vm: &mut Vm,
    slot: SlotPtr<PropertySlot>,
    object: Value,
    key: Value,
    value: Value,
) -> JsResult<()> {
    write_private(vm, slot, object, key, value, Write::Define)
}

#[inline(never)]
fn write_private(
    vm: &mut Vm,
    slot: SlotPtr<PropertySlot>,
    receiver: Value,
    key: Value,
    value: Value,
    write: Write,
) -> JsResult<()> {
    let (key, by_name) = note_access(vm, slot, receiver, key)?;
    let Some(object) = receiver.as_object() else { return Err(private_error(vm, slot, key, UNDECLARED)) };
    match (object.named_property(vm, key), write) {
        (None, Write::Assign) => return Err(private_error(vm, slot, key, UNDECLARED)),
        (Some(_), Write::Define) => {
            return Err(private_error(vm, slot, key, "is initialized twice on the same object"));
        }
        (Some(property), _) if !property.is_writable() => return receiver.put(vm, key, value, true),
        _ => {}
    }
    let is_stored = if by_name {
        store_cached(vm, slot, receiver, key, value, write)?
    } else {
        vm.store_shared(object, key, value, write)?
    };
    if !is_stored {
        object.insert(vm, key, value, PropertyFlags::DEFAULT);
    }
    Ok(())
}
