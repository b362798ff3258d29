//! What scripts can learn from one cell, as a list that two moments can be compared by.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use fanjet_bytecode::Constant;

use super::PlainState;
use crate::cell::trailing_values;
use crate::collection::Entries;
use crate::{
    Accessor, CellKind, Context, FeedbackCell, Generator, List, Object, PromiseSlots, PropertyFlags, PropertyKey,
    Tracer, Value, Vm, layout,
};

pub(super) type Description = Vec<(Part, Content)>;

/// A place in a cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Property(PropertyKey, PropertyFlags),
    /// Stands for the properties of a function that has made none yet.
    UnmadeProperties,
    Element(u32, PropertyFlags),
    /// A slot of a context or a list, or one of the values that Rust data traces.
    Slot(usize),
    /// The entry of a weak collection for this key.
    WeakEntry(Value),
    /// The template object that is this constant of a function.
    Template(usize),
    Internal(&'static str),
}

#[derive(Clone, PartialEq)]
pub(super) enum Content {
    Value(Value),
    /// The ticket of a built-in that has not been made.
    Unmade(Value),
    Bytes(Box<[u8]>),
    Text(String),
}

impl Part {
    /// The cell that names it, if any does.
    pub(super) fn key(self) -> Option<Value> {
        match self {
            Self::Property(key, _) if key.as_index().is_none() => Some(key.0),
            Self::WeakEntry(key) => Some(key),
            _ => None,
        }
    }
}

impl Content {
    /// An integer may be in either encoding.
    fn of(value: impl Into<Value>) -> Self {
        let value = value.into();
        Self::Value(value.as_number().map_or(value, Value::number))
    }

    pub(super) fn value(&self) -> Option<Value> {
        if let Self::Value(value) = *self { Some(value) } else { None }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Property(key, _) => write!(f, ".{key}"),
            Self::UnmadeProperties => f.write_str(".<properties>"),
            Self::Element(index, _) => write!(f, "[{index}]"),
            Self::Slot(index) => write!(f, ".<slot {index}>"),
            Self::WeakEntry(key) => write!(f, ".<entry for {key:?}>"),
            Self::Template(index) => write!(f, ".<template {index}>"),
            Self::Internal(name) => write!(f, ".<{name}>"),
        }
    }
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => write!(f, "{value:?}"),
            Self::Unmade(_) => f.write_str("a built-in that is yet to be made"),
            Self::Bytes(bytes) => write!(f, "{} bytes", bytes.len()),
            Self::Text(text) => f.write_str(text),
        }
    }
}

pub(super) fn of(vm: &Vm, value: Value, plain_state: PlainState) -> Description {
    let mut description = Description::new();
    if let Some(object) = value.as_object() {
        describe_object(vm, object, &mut description);
        describe_internal_slots(vm, object, &mut description);
    } else if let Some(context) = Context::from_value(value) {
        description.extend(slots((0..).map_while(|index| context.try_get(index))));
    } else if let Some(list) = List::from_value(value) {
        description.extend(slots(list.values().iter().copied()));
    } else if let Some(entries) = Entries::from_value(value) {
        description.extend(slots(entries.values()));
    } else if let Some(accessor) = Accessor::from_value(value) {
        description.push((Part::Internal("getter"), Content::of(accessor.getter())));
        description.push((Part::Internal("setter"), Content::of(accessor.setter())));
    } else if let Some(cell) = FeedbackCell::from_value(value) {
        description = templates(vm, cell);
    }
    if matches!(value.cell_kind(), Some(CellKind::DataObject | CellKind::Data)) {
        describe_data(vm, value, &mut description);
        if let Some(text) = plain_state(vm, value) {
            description.push((Part::Internal("state"), Content::Text(text)));
        }
    }
    description
}

fn slots(values: impl Iterator<Item = Value>) -> impl Iterator<Item = (Part, Content)> {
    values.enumerate().map(|(index, value)| (Part::Slot(index), Content::of(value)))
}

fn describe_object(vm: &Vm, object: Object, description: &mut Description) {
    let prototype = object.direct_prototype(vm).map_or(Value::NULL, Value::from);
    description.push((Part::Internal("prototype"), Content::of(prototype)));
    description.push((Part::Internal("extensible"), Content::of(vm.shapes[object.shape()].is_extensible())));
    if object.as_function().is_some_and(|function| function.is_pristine(vm)) {
        description.push((Part::UnmadeProperties, Content::of(Value::UNDEFINED)));
    }
    description.extend(named_properties(vm, object));
    if let Some(length) = object.array_length_property() {
        description.push((Part::Property(vm.names.length, length.flags), Content::of(length.value)));
    }
    for (index, element) in object.stored_elements(vm) {
        description.push((Part::Element(index, element.flags), Content::of(element.value)));
    }
}

/// In their order, private ones too.
pub(super) fn named_properties(vm: &Vm, object: Object) -> Description {
    let shape = &vm.shapes[object.shape()];
    let mut properties = Description::new();
    for index in 0..shape.slot_count() {
        let Some((key, flags)) = shape.property_at(index) else { continue };
        let value = object.value_at(vm, index);
        let is_lazy = shape.entries()[index].flags.contains(PropertyFlags::LAZY);
        let content = if is_lazy { Content::Unmade(value) } else { Content::of(value) };
        properties.push((Part::Property(key, flags), content));
    }
    properties
}

fn describe_internal_slots(vm: &Vm, object: Object, description: &mut Description) {
    let words_from = |offset| slots(trailing_values(object.0, offset).iter().map(Cell::get));
    match object.kind() {
        CellKind::Wrapper | CellKind::StringWrapper | CellKind::Namespace => {
            description.extend(words_from(layout::OBJECT_SLOTS));
        }
        CellKind::Proxy | CellKind::CallableProxy => description.extend(words_from(layout::OBJECT_SLOTS)),
        CellKind::Generator => {
            let state = Value::from(object).as_generator().map(Generator::state);
            description.push((Part::Internal("state"), Content::Text(format!("{state:?}"))));
            description.extend(words_from(Generator::BODY_OFFSET));
        }
        CellKind::Arguments | CellKind::MappedArguments => description.extend(words_from(layout::ARGUMENTS_MAP)),
        _ => {
            if let Some(function) = object.as_function() {
                // Its own cell changes when it gets code of its own.
                description.push((Part::Internal("code"), Content::of(function.cell().family())));
                description.push((Part::Internal("context"), Content::of(function.context())));
            }
        }
    }
    if let Some(array) = object.as_typed_array() {
        description
            .push((Part::Internal("buffer"), Content::of(array.made_buffer().map_or(Value::UNDEFINED, Value::from))));
        description.push((Part::Internal("offset"), Content::of(array.byte_offset())));
        description.push((Part::Internal("length"), Content::of(array.len())));
    }
    if let Some(view) = Value::from(object).as_data_view() {
        description.push((Part::Internal("buffer"), Content::of(view.buffer())));
    }
    if let Some(promise) = object.as_data_object::<PromiseSlots>() {
        let state = match promise.outcome(vm) {
            None => "pending",
            Some(Ok(_)) => "fulfilled",
            Some(Err(_)) => "rejected",
        };
        description.push((Part::Internal("state"), Content::Text(state.into())));
    }
    if let Some(buffer) = Value::from(object).as_array_buffer() {
        description.push((Part::Internal("detached"), Content::of(buffer.is_detached(vm))));
        description.push((Part::Internal("bytes"), Content::Bytes(buffer.bytes(vm).into())));
    }
}

fn describe_data(vm: &Vm, value: Value, description: &mut Description) {
    let mut recording = Tracer::record(|tracer| vm.trace_data_in(value, tracer));
    description.extend(slots(recording.values.into_iter()));
    // A sweep may reorder a weak table, and no script can tell.
    recording.ephemerons.sort_unstable_by_key(|(key, _)| key.bits());
    for (key, value) in recording.ephemerons {
        description.push((Part::WeakEntry(key), Content::of(value)));
    }
}

/// Template objects are the only constants that scripts can change and that belong to a function, not to its realm.
pub(super) fn templates(vm: &Vm, cell: FeedbackCell) -> Description {
    let mut templates = Description::new();
    let (Some(code), Some(linked)) = (cell.code(), cell.linked(vm)) else { return templates };
    for (index, (constant, &value)) in code.constants.iter().zip(&linked.constants).enumerate() {
        if matches!(constant, Constant::Template { .. }) && !value.is_hole() {
            templates.push((Part::Template(index), Content::of(value)));
        }
    }
    templates
}

/// The first thing in which two descriptions of a cell differ.
pub(super) fn difference(vm: &Vm, before: &Description, now: &Description) -> Option<String> {
    for ((old_part, old), (part, content)) in before.iter().zip(now) {
        if old_part != part {
            return Some(format!("has {} in the place of {}", with_flags(*part), with_flags(*old_part)));
        }
        if settled(vm, old) == settled(vm, content) {
            continue;
        }
        if let (Content::Bytes(old), Content::Bytes(bytes)) = (old, content)
            && let Some(at) = old.iter().zip(bytes).position(|(old, byte)| old != byte)
        {
            return Some(format!("has {} in byte {at}, which was {}", bytes[at], old[at]));
        }
        return Some(format!("has {content} in {part}, which was {old}"));
    }
    if let Some((part, _)) = before.get(now.len()) {
        return Some(format!("has lost {part}"));
    }
    now.get(before.len()).map(|(part, content)| format!("has gained {part}, with {content}"))
}

/// A ticket is the same as the built-in that has since been made for it.
fn settled<'a>(vm: &Vm, content: &'a Content) -> Cow<'a, Content> {
    if let Content::Unmade(ticket) = *content
        && let Some(value) = vm.lazy_value_if_made(ticket)
    {
        return Cow::Owned(Content::of(value));
    }
    Cow::Borrowed(content)
}

fn with_flags(part: Part) -> String {
    match part {
        Part::Property(_, flags) | Part::Element(_, flags) => format!("{part} ({flags:?})"),
        _ => part.to_string(),
    }
}
