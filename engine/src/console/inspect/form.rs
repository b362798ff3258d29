//! How each kind of object is introduced, and what it shows.

use fanjet_builtins::{RegExp, iso_text};
use fanjet_runtime::{Date, Function, JsResult, KeyList, Object, Value, ValueList, Vm};

use super::class::{Class, text_property};
use super::contents::Contents;
use super::errors::is_error;
use super::{Inspector, Options, inspect};

/// How an object is shown.
pub struct Form {
    /// Text that stands for the object's own value, as in `[Function: f]`. It may be empty.
    pub base: String,
    /// The style of the base, where it stands alone.
    pub style: Option<&'static str>,
    /// The opening bracket, after the class if that is shown.
    pub opening: String,
    /// The whole text, if it lies too deep to be opened.
    pub summary: String,
    pub contents: Contents,
    /// The properties to list after the contents.
    pub keys: KeyList,
    /// The prototypes whose properties follow those.
    pub inherited: ValueList,
}

impl Inspector {
    pub(super) fn form(&mut self, vm: &mut Vm, object: Object) -> JsResult<Form> {
        let class = self.class(vm, object)?;
        let contents = Contents::of(vm, object)?;
        let mut keys = self.keys(vm, object, contents.is_list() || class.brand == "String")?;
        let (base, style) = match self.own_value(vm, object, &class)? {
            Some((base, style)) => (base, Some(style)),
            None if is_error(vm, object) => (self.error(vm, object, &class, &mut keys)?, None),
            None => (String::new(), None),
        };
        let opening = match contents {
            _ if !base.is_empty() => "{".into(),
            Contents::Elements(..) if class.is_just("Array") => "[".into(),
            Contents::Iterator(iterator) if iterator.gives_entries() => {
                format!("[{}] {{", class.brand.replace("Iterator", "Entries"))
            }
            Contents::Iterator(_) => format!("[{}] {{", class.brand),
            Contents::None if class.brand == "Arguments" => "[Arguments] {".into(),
            Contents::None if class.is_just("Object") => "{".into(),
            _ => format!("{} {}", class.heading(contents.count(vm)), if contents.is_list() { '[' } else { '{' }),
        };
        let inherited = self.shown_prototypes(vm, object);
        Ok(Form { base, style, opening, summary: class.summary(), contents, keys, inherited })
    }

    /// The text and style of an object that stands for a value.
    fn own_value(&self, vm: &mut Vm, object: Object, class: &Class) -> JsResult<Option<(String, &'static str)>> {
        let after_class = |text: String| match class.is_just(class.brand) {
            true => text,
            false => format!("{} {text}", class.heading(None)),
        };
        Ok(Some(if let Some(function) = object.as_function() {
            (describe_function(vm, function, class)?, "special")
        } else if let Some(primitive) = object.wrapped() {
            (self.describe_wrapper(vm, primitive, class)?, super::primitives::style(primitive))
        } else if let Some(date) = object.as_data_object::<Date>() {
            (after_class(iso_text(*date.data(vm)).unwrap_or("Invalid Date".into())), "date")
        } else if let Some(regexp) = RegExp::of(object.into()) {
            (after_class(fanjet_builtins::regexp_text(vm, regexp)?), "regexp")
        } else if let Some(text) = describe_temporal(vm, object) {
            (text, "date")
        } else {
            return Ok(None);
        }))
    }

    fn describe_wrapper(&self, vm: &mut Vm, primitive: Value, class: &Class) -> JsResult<String> {
        let subclass = match class.constructor.as_deref() {
            None => " (null prototype)".into(),
            Some(name) if name == class.brand => String::new(),
            Some(name) => format!(" ({name})"),
        };
        let plain = Options { colors: false, stylize: Value::UNDEFINED, ..self.options };
        Ok(format!("[{}{subclass}: {}]{}", class.brand, inspect(vm, primitive, &plain)?, class.tag_suffix()))
    }
}

fn describe_function(vm: &mut Vm, function: Function, class: &Class) -> JsResult<String> {
    let name = text_property(vm, *function, vm.names.name)?;
    let subclass = class.constructor.as_deref().filter(|&name| name != class.brand && name != "Function");
    let tag = class.tag_suffix();
    if !function.code().is_some_and(|code| code.kind.is_class_constructor()) {
        let prototype = if class.constructor.is_none() { " (null prototype)" } else { "" };
        let name = name.map_or(" (anonymous)".into(), |name| format!(": {name}"));
        let subclass = subclass.map(|subclass| format!(" {subclass}")).unwrap_or_default();
        return Ok(format!("[{}{prototype}{name}]{subclass}{tag}", class.brand));
    }
    let parent = match function.direct_prototype(vm) {
        Some(parent) => text_property(vm, parent, vm.names.name)?,
        None => Some("[null prototype]".into()),
    };
    let heritage = parent.map(|parent| format!(" extends {parent}")).unwrap_or_default();
    let subclass = subclass.map(|subclass| format!(" [{subclass}]")).unwrap_or_default();
    Ok(format!("[class {}{subclass}{tag}{heritage}]", name.as_deref().unwrap_or("(anonymous)")))
}

#[cfg(feature = "temporal")]
fn describe_temporal(vm: &Vm, object: Object) -> Option<String> {
    let value = fanjet_temporal::TemporalValue::of(vm, object.into())?;
    Some(format!("{} {}", value.tag(), value.text().ok()?))
}

#[cfg(not(feature = "temporal"))]
fn describe_temporal(_: &Vm, _: Object) -> Option<String> {
    None
}
