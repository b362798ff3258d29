//! What each kind of object shows besides its properties.

use fanjet_builtins::{Cursor, Map, RegExp, Table, WeakMap, WeakSet, iso_text};
use fanjet_runtime::{
    ArrayBuffer, CellKind, DataView, Date, Function, JsResult, KeyList, Object, Outcome, PromiseSlots, Property,
    PropertyKey, TypedArray, Value, Vm,
};

use super::layout::{MAX_ITEMS, more, plural};
use super::{Inspector, primitives};

#[derive(Clone, Copy)]
pub enum Contents {
    None,
    /// An array, with its length.
    Elements(Object, usize),
    Typed(TypedArray),
    /// A `Map` or a `Set`.
    Entries(Object),
    Bytes(ArrayBuffer),
    View(DataView),
    Outcome(Option<Outcome>),
    Unknown,
}

/// How an object is shown.
pub struct Form {
    /// Its class, such as `Map(2)` or `Object [Generator]`.
    class: String,
    /// Text that stands for the object's own value, as in `[Function: f]`. It replaces the class.
    value: Option<String>,
    pub contents: Contents,
}

fn text_property(vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<Option<String>> {
    Ok(object.get(vm, key)?.as_string().filter(|text| !text.is_empty()).map(|text| text.to_string()))
}

/// The name of the nearest constructor that made `object`.
fn constructor_name(vm: &mut Vm, object: Object) -> JsResult<Option<String>> {
    let mut next = object.direct_prototype(vm);
    while let Some(prototype) = next {
        if let Some(constructor) =
            prototype.named_property(vm, vm.names.constructor).and_then(|own| own.value.as_object())
            && let Some(name) = text_property(vm, constructor, vm.names.name)?
        {
            return Ok(Some(name));
        }
        next = prototype.direct_prototype(vm);
    }
    Ok(object.direct_prototype(vm).map(|_| "Object".into()))
}

impl Contents {
    fn of(vm: &mut Vm, object: Object) -> JsResult<Self> {
        let value = Value::from(object);
        Ok(if object.kind() == CellKind::Array {
            Self::Elements(object, object.length_of_array_like(vm)? as usize)
        } else if object.collection_table(vm).is_some() {
            Self::Entries(object)
        } else if object.as_data_object::<WeakMap>().is_some() || object.as_data_object::<WeakSet>().is_some() {
            Self::Unknown
        } else {
            None.or(value.as_typed_array().map(Self::Typed))
                .or(value.as_array_buffer().map(Self::Bytes))
                .or(value.as_data_view().map(Self::View))
                .or(value
                    .as_data_object::<PromiseSlots>()
                    .map(|promise| Self::Outcome(fanjet_runtime::Promise::outcome(promise, vm))))
                .unwrap_or(Self::None)
        })
    }

    fn count(self, vm: &Vm) -> Option<usize> {
        match self {
            Self::Elements(_, length) => Some(length),
            Self::Typed(array) => Some(array.len()),
            Self::Entries(collection) => collection.collection_table(vm).map(Table::len),
            _ => None,
        }
    }
}

impl Form {
    pub fn of(vm: &mut Vm, object: Object, indent: usize) -> JsResult<Self> {
        let contents = Contents::of(vm, object)?;
        let name = constructor_name(vm, object)?;
        let count = contents.count(vm).map(|count| format!("({count})")).unwrap_or_default();
        let tag = text_property(vm, object, vm.symbols.to_string_tag)?.filter(|tag| Some(tag) != name.as_ref());
        let class = match (object.kind(), &name, tag) {
            (CellKind::Arguments | CellKind::MappedArguments, ..) => "[Arguments]".into(),
            (CellKind::Array, Some(name), None) if name == "Array" => name.clone(),
            (CellKind::Array, None, _) => format!("[Array{count}: null prototype]"),
            (_, None, tag) => format!("[{}{count}: null prototype]", tag.as_deref().unwrap_or("Object")),
            (_, Some(name), None) => format!("{name}{count}"),
            (_, Some(name), Some(tag)) => format!("{name}{count} [{tag}]"),
        };
        let value = own_value(vm, object, name.as_deref().unwrap_or("Function"), indent)?;
        Ok(Self { class, value, contents })
    }

    /// The properties to list after the contents.
    pub fn keys(&self, vm: &mut Vm, object: Object) -> JsResult<KeyList> {
        let mut keys = KeyList::default();
        // Listing the keys of a typed array would take as long as it is.
        if matches!(self.contents, Contents::Typed(array) if array.len() > MAX_ITEMS) {
            return Ok(keys);
        }
        let hides_indices = self.is_list() || object.kind() == CellKind::StringWrapper;
        let is_error = object.kind() == CellKind::Error;
        let mut hidden = Vec::new();
        let all = object.own_keys(vm)?;
        for key in all.iter().filter(|key| !hides_indices || key.as_index().is_none()) {
            match object.get_own_property(vm, key)? {
                Some(property) if is_error && self.repeats(vm, key, property) => {}
                Some(property) if property.is_enumerable() => keys.push(vm, key),
                _ if is_error && (key == vm.names.cause || key == vm.key("errors")) => hidden.push(key),
                _ => {}
            }
        }
        for key in hidden {
            keys.push(vm, key);
        }
        Ok(keys)
    }

    /// Whether a property of an error only says again what its stack does.
    fn repeats(&self, vm: &Vm, key: PropertyKey, property: Property) -> bool {
        [vm.names.name, vm.names.message, vm.names.stack].contains(&key)
            && property
                .value
                .as_string()
                .zip(self.value.as_ref())
                .is_some_and(|(text, stack)| stack.contains(&text.to_string()))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.contents, Contents::Elements(..) | Contents::Typed(_))
    }

    pub fn is_numeric(&self, vm: &Vm) -> bool {
        let is_numeric = |value: Value| value.is_number() || value.is_bigint();
        match self.contents {
            Contents::Elements(object, length) => {
                (0..length.min(MAX_ITEMS)).all(|index| object.dense_element(index).is_some_and(is_numeric))
            }
            contents => contents.count(vm).is_some(),
        }
    }

    /// Whether it has no contents to show.
    pub fn is_bare(&self, vm: &Vm) -> bool {
        matches!(self.contents, Contents::None) || self.contents.count(vm) == Some(0)
    }

    pub fn brackets(&self) -> [char; 2] {
        if self.is_list() { ['[', ']'] } else { ['{', '}'] }
    }

    /// What goes before the opening bracket.
    pub fn heading(&self) -> String {
        match self.value.as_ref().unwrap_or(&self.class).as_str() {
            "Object" | "Array" => String::new(),
            heading => format!("{heading} "),
        }
    }

    /// The whole text, if there is nothing inside.
    pub fn bare(self) -> String {
        self.value.clone().unwrap_or_else(|| self.heading() + &String::from_iter(self.brackets()))
    }

    /// The whole text, if it lies too deep to be opened.
    pub fn summary(self) -> String {
        let without_count = self.class.split_once('(').zip(self.class.split_once(')'));
        match without_count.map_or(self.class.clone(), |((name, _), (_, rest))| format!("{name}{rest}")) {
            class if class.starts_with('[') => class,
            class => format!("[{class}]"),
        }
    }
}

fn own_value(vm: &mut Vm, object: Object, class: &str, indent: usize) -> JsResult<Option<String>> {
    Ok(Some(if let Some(function) = object.as_function() {
        describe_function(vm, function, class)?
    } else if let Some(primitive) = object.wrapped() {
        format!("[{class}: {}]", primitives::describe(vm, primitive, indent))
    } else if let Some(date) = object.as_data_object::<Date>() {
        iso_text(*date.data(vm)).unwrap_or("Invalid Date".into())
    } else if RegExp::of(object.into()).is_some() {
        Value::from(object).to_string(vm)?.to_string()
    } else if object.kind() == CellKind::Error {
        describe_error(vm, object, class)?.replace('\n', &format!("\n{}", " ".repeat(indent)))
    } else {
        return Ok(None);
    }))
}

fn describe_function(vm: &mut Vm, function: Function, class: &str) -> JsResult<String> {
    let name = text_property(vm, *function, vm.names.name)?;
    if !function.code().is_some_and(|code| code.kind.is_class_constructor()) {
        return Ok(name.map_or(format!("[{class} (anonymous)]"), |name| format!("[{class}: {name}]")));
    }
    let parent = function.direct_prototype(vm).map(|parent| text_property(vm, parent, vm.names.name)).transpose()?;
    let heritage = parent.flatten().map(|parent| format!(" extends {parent}")).unwrap_or_default();
    Ok(format!("[class {}{heritage}]", name.as_deref().unwrap_or("(anonymous)")))
}

fn describe_error(vm: &mut Vm, error: Object, class: &str) -> JsResult<String> {
    let mut stack = match text_property(vm, error, vm.names.stack)? {
        Some(stack) => stack,
        None => Value::from(error).to_string(vm)?.to_string(),
    };
    // A subclass that sets no name of its own is still shown by its class.
    if let Some(name) = text_property(vm, error, vm.names.name)?.filter(|name| stack.starts_with(name))
        && class.ends_with("Error")
        && !name.contains(class)
    {
        let improved = if class.contains(&name) { class.into() } else { format!("{class} [{name}]") };
        stack.replace_range(..name.len(), &improved);
    }
    Ok(if stack.contains("\n    at ") { stack } else { format!("[{stack}]") })
}

impl Inspector {
    /// The entries that come before the properties.
    pub(super) fn contents(&mut self, vm: &mut Vm, contents: Contents) -> JsResult<Vec<String>> {
        Ok(match contents {
            Contents::None => Vec::new(),
            Contents::Elements(object, length) => self.elements(vm, object, length)?,
            Contents::Typed(array) => {
                let shown = array.len().min(MAX_ITEMS);
                let items = (0..shown)
                    .filter_map(|index| array.element_at(vm, index).map(|item| primitives::describe(vm, item, 0)));
                items.chain(more(array.len() - shown, "item")).collect()
            }
            Contents::Entries(collection) => self.entries(vm, collection)?,
            Contents::Bytes(buffer) => {
                vec![describe_bytes(vm, buffer), format!("[byteLength]: {}", buffer.byte_length(vm))]
            }
            Contents::View(view) => {
                let range = view.range().unwrap_or_default();
                let buffer = self.nested(vm, view.buffer().into())?;
                vec![
                    format!("[byteLength]: {}", range.len()),
                    format!("[byteOffset]: {}", range.start),
                    format!("[buffer]: {buffer}"),
                ]
            }
            Contents::Outcome(None) => vec!["<pending>".into()],
            Contents::Outcome(Some(Ok(value))) => vec![self.nested(vm, value)?],
            Contents::Outcome(Some(Err(reason))) => vec![format!("<rejected> {}", self.nested(vm, reason)?)],
            Contents::Unknown => vec!["<items unknown>".into()],
        })
    }

    fn elements(&mut self, vm: &mut Vm, object: Object, length: usize) -> JsResult<Vec<String>> {
        let mut entries = Vec::new();
        let mut index = 0;
        while index < length && entries.len() < MAX_ITEMS {
            if let Some(property) = object.get_own_property(vm, PropertyKey::from_index(index as u32))? {
                entries.push(self.property_value(vm, property)?);
                index += 1;
                continue;
            }
            let next = object.own_keys(vm)?.iter().find_map(|key| key.as_index().filter(|&next| next as usize > index));
            let holes = next.map_or(length, |next| length.min(next as usize)) - index;
            entries.push(format!("<{holes} empty item{}>", plural(holes)));
            index += holes;
        }
        entries.extend(more(length - index, "item"));
        Ok(entries)
    }

    fn entries(&mut self, vm: &mut Vm, collection: Object) -> JsResult<Vec<String>> {
        let mut entries = Vec::new();
        let mut cursor = Cursor::default();
        while entries.len() < MAX_ITEMS
            && let Some((key, value)) = collection.collection_table(vm).and_then(|table| table.next(&mut cursor))
        {
            let key = self.nested(vm, key)?;
            let is_map = collection.as_data_object::<Map>().is_some();
            entries.push(if is_map { format!("{key} => {}", self.nested(vm, value)?) } else { key });
        }
        entries
            .extend(more(collection.collection_table(vm).map_or(0, Table::len).saturating_sub(entries.len()), "item"));
        Ok(entries)
    }
}

fn describe_bytes(vm: &Vm, buffer: ArrayBuffer) -> String {
    if buffer.is_detached(vm) {
        return "(detached)".into();
    }
    let bytes = buffer.bytes(vm);
    let shown = bytes.iter().take(MAX_ITEMS).map(|byte| format!("{byte:02x}"));
    let words: Vec<_> = shown.chain(more(bytes.len().saturating_sub(MAX_ITEMS), "byte")).collect();
    format!("[Uint8Contents]: <{}>", words.join(" "))
}
