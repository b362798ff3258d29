//! What an object holds besides its properties.

use fanjet_builtins::{Cursor, Map, Table, WeakMap, WeakSet};
use fanjet_runtime::{
    ArrayBuffer, CellKind, CollectionIterator, CollectionKind, DataView, JsResult, Object, Outcome, Promise,
    PromiseSlots, PropertyKey, TypedArray, Value, ValueList, Vm,
};

use super::layout::{Block, more, plural};
use super::{Inspector, sort_as_text};

#[derive(Clone, Copy)]
pub enum Contents {
    None,
    /// An array, with its length.
    Elements(Object, usize),
    Typed(TypedArray),
    /// A `Map` or a `Set`.
    Entries(Object),
    /// A `WeakMap` or a `WeakSet`.
    WeakEntries(Object),
    Iterator(CollectionIterator),
    Bytes(ArrayBuffer),
    View(DataView),
    Outcome(Option<Outcome>),
}

impl Contents {
    pub fn of(vm: &mut Vm, object: Object) -> JsResult<Self> {
        let value = Value::from(object);
        let iterator = |kind| CollectionIterator::from_value(vm, kind, value);
        Ok(if let Some(iterator) = iterator(CollectionKind::Map).or_else(|| iterator(CollectionKind::Set)) {
            Self::Iterator(iterator)
        } else if object.kind() == CellKind::Array {
            Self::Elements(object, object.length_of_array_like(vm)? as usize)
        } else if object.collection_table(vm).is_some() {
            Self::Entries(object)
        } else if object.as_data_object::<WeakMap>().is_some() || object.as_data_object::<WeakSet>().is_some() {
            Self::WeakEntries(object)
        } else if let Some(promise) = object.as_data_object::<PromiseSlots>() {
            Self::Outcome(Promise::outcome(promise, vm))
        } else {
            None.or(value.as_typed_array().map(Self::Typed))
                .or(value.as_array_buffer().map(Self::Bytes))
                .or(value.as_data_view().map(Self::View))
                .unwrap_or(Self::None)
        })
    }

    pub fn count(self, vm: &Vm) -> Option<usize> {
        match self {
            Self::Elements(_, length) => Some(length),
            Self::Typed(array) => Some(array.len()),
            Self::Entries(collection) => collection.collection_table(vm).map(Table::len),
            _ => None,
        }
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::Elements(..) | Self::Typed(_))
    }

    pub fn close(self) -> char {
        if self.is_list() { ']' } else { '}' }
    }

    /// Whether it is a list whose first `count` elements are numbers.
    pub fn starts_with_numbers(self, count: usize) -> bool {
        let is_numeric = |value: Value| value.is_number() || value.is_bigint();
        match self {
            Self::Elements(array, _) => (0..count).all(|index| array.dense_element(index).is_some_and(is_numeric)),
            Self::Typed(array) => count <= array.len(),
            _ => false,
        }
    }
}

impl Inspector {
    pub(super) fn has_no_contents(&self, vm: &Vm, contents: Contents) -> bool {
        match contents {
            Contents::None => true,
            Contents::Typed(_) if self.options.show_hidden => false,
            _ => contents.count(vm) == Some(0),
        }
    }

    /// The entries that come before the properties.
    pub(super) fn contents(&mut self, vm: &mut Vm, contents: Contents) -> JsResult<Vec<String>> {
        Ok(match contents {
            Contents::None => Vec::new(),
            Contents::Elements(object, length) => self.elements(vm, object, length)?,
            Contents::Typed(array) => self.typed_elements(vm, array)?,
            Contents::Entries(collection) => self.entries(vm, collection)?,
            Contents::WeakEntries(collection) if self.options.show_hidden => self.weak_entries(vm, collection)?,
            Contents::WeakEntries(_) => vec![self.paint(vm, "<items unknown>", "special")?],
            Contents::Iterator(iterator) => self.remaining_items(vm, iterator)?,
            Contents::Bytes(buffer) => {
                vec![self.bytes(vm, buffer)?, self.slot(vm, "byteLength", buffer.byte_length(vm))?]
            }
            Contents::View(view) => {
                let range = view.range().unwrap_or_default();
                vec![
                    self.slot(vm, "byteLength", range.len())?,
                    self.slot(vm, "byteOffset", range.start)?,
                    self.slot(vm, "buffer", view.buffer())?,
                ]
            }
            Contents::Outcome(None) => vec![self.paint(vm, "<pending>", "special")?],
            Contents::Outcome(Some(Ok(value))) => vec![self.nested(vm, value)?],
            Contents::Outcome(Some(Err(reason))) => {
                vec![format!("{} {}", self.paint(vm, "<rejected>", "special")?, self.nested(vm, reason)?)]
            }
        })
    }

    /// An entry for something that is no own property.
    fn slot(&mut self, vm: &mut Vm, name: &str, value: impl Into<Value>) -> JsResult<String> {
        Ok(format!("{}: {}", self.paint(vm, format!("[{name}]"), "string")?, self.nested(vm, value.into())?))
    }

    fn elements(&mut self, vm: &mut Vm, array: Object, length: usize) -> JsResult<Vec<String>> {
        let mut entries = Vec::new();
        // The indices of the elements, once there has been a hole.
        let mut present: Option<Vec<u32>> = None;
        let mut index = 0;
        while index < length && entries.len() < self.options.max_array_length {
            if let Some(property) = array.get_own_property(vm, PropertyKey::from_index(index as u32))? {
                entries.push(self.property_value(vm, array, property)?);
                index += 1;
                continue;
            }
            let present = match &present {
                Some(present) => present,
                None => present.insert(array.own_keys(vm)?.iter().filter_map(PropertyKey::as_index).collect()),
            };
            let next = present.get(present.partition_point(|&other| other as usize <= index));
            let holes = next.map_or(length, |&next| length.min(next as usize)) - index;
            entries.push(self.paint(vm, format!("<{holes} empty item{}>", plural(holes)), "undefined")?);
            index += holes;
        }
        entries.extend(more(length - index, "item"));
        Ok(entries)
    }

    fn typed_elements(&mut self, vm: &mut Vm, array: TypedArray) -> JsResult<Vec<String>> {
        let mut entries = Vec::new();
        while entries.len() < self.options.max_array_length
            && let Some(element) = array.element_at(vm, entries.len())
        {
            entries.push(self.nested(vm, element)?);
        }
        entries.extend(more(array.len().saturating_sub(entries.len()), "item"));
        if self.options.show_hidden {
            let slots = [
                ("BYTES_PER_ELEMENT", array.element_type().size()),
                ("length", array.len()),
                ("byteLength", array.byte_length()),
                ("byteOffset", array.byte_offset()),
            ];
            for (name, number) in slots {
                entries.push(self.slot(vm, name, number)?);
            }
            // The elements have shown the buffer's contents.
            let size = array.buffer(vm).byte_length(vm);
            let size = self.slot(vm, "byteLength", size)?;
            entries.push(format!("{}: ArrayBuffer {{ {size} }}", self.paint(vm, "[buffer]", "string")?));
        }
        Ok(entries)
    }

    fn entries(&mut self, vm: &mut Vm, collection: Object) -> JsResult<Vec<String>> {
        let is_map = collection.as_data_object::<Map>().is_some();
        let mut entries = Vec::new();
        let mut cursor = Cursor::default();
        while entries.len() < self.options.max_array_length
            && let Some((key, value)) = collection.collection_table(vm).and_then(|table| table.next(&mut cursor))
        {
            entries.push(self.entry(vm, key, is_map.then_some(value))?);
        }
        let count = collection.collection_table(vm).map_or(0, Table::len);
        entries.extend(more(count.saturating_sub(entries.len()), "item"));
        Ok(entries)
    }

    fn entry(&mut self, vm: &mut Vm, key: Value, value: Option<Value>) -> JsResult<String> {
        let key = self.nested(vm, key)?;
        Ok(match value {
            Some(value) => format!("{key} => {}", self.nested(vm, value)?),
            None => key,
        })
    }

    fn weak_entries(&mut self, vm: &mut Vm, collection: Object) -> JsResult<Vec<String>> {
        let map = collection.as_data_object::<WeakMap>();
        let set = collection.as_data_object::<WeakSet>();
        let pairs = map.map(|map| map.data(vm).pairs()).or(set.map(|set| set.data(vm).pairs())).unwrap_or_default();
        let describe = |vm: &mut Vm| {
            let shown = pairs.chunks_exact(2).take(self.options.max_array_length);
            shown.map(|pair| self.entry(vm, pair[0], map.map(|_| pair[1]))).collect::<JsResult<Vec<_>>>()
        };
        let mut entries = vm.with_root(&pairs, describe)?;
        // Their own order is that of their addresses.
        sort_as_text(&mut entries);
        entries.extend(more(pairs.len() / 2 - entries.len(), "item"));
        Ok(entries)
    }

    fn remaining_items(&mut self, vm: &mut Vm, iterator: CollectionIterator) -> JsResult<Vec<String>> {
        let mut items = ValueList::new();
        let count = iterator.look_ahead(vm, self.options.max_array_length, &mut items);
        let mut entries = Vec::new();
        if iterator.gives_entries() {
            for pair in items.chunks_exact(2) {
                let pair = vec![self.nested(vm, pair[0])?, self.nested(vm, pair[1])?];
                self.indent += 2;
                entries.push(self.render(vm, Block::list("[", pair))?);
                self.indent -= 2;
            }
        } else {
            for &item in items.iter() {
                entries.push(self.nested(vm, item)?);
            }
        }
        entries.extend(more(count - entries.len(), "item"));
        Ok(entries)
    }

    fn bytes(&self, vm: &mut Vm, buffer: ArrayBuffer) -> JsResult<String> {
        if buffer.is_detached(vm) {
            return self.paint(vm, "(detached)", "special");
        }
        let length = buffer.byte_length(vm);
        let shown = length.min(self.options.max_array_length);
        vm.ensure_room(shown * "00 ".len())?;
        let digits: String = buffer.bytes(vm)[..shown].iter().map(|byte| format!("{byte:02x} ")).collect();
        let rest = more(length - shown, "byte").map(|rest| format!(" {rest}")).unwrap_or_default();
        Ok(format!("{}: <{}{rest}>", self.paint(vm, "[Uint8Contents]", "special")?, digits.trim_end()))
    }
}
