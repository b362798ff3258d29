//! Values as text for people, in the form that Node's `console.log` gives them.

mod layout;
mod objects;
mod primitives;
mod template;

use fanjet_runtime::{JsResult, Object, Property, PropertyKey, Value, ValueList, Vm};

use self::layout::Block;
pub use self::template::format_values;

/// How many levels below the top one are shown.
pub const DEFAULT_DEPTH: isize = 2;

/// `value`, with the contents of objects down to `max_depth`.
pub fn inspect(vm: &mut Vm, value: Value, max_depth: isize) -> JsResult<String> {
    Inspector { max_depth, indent: 0, latest_depth: 0, size: 0, open: ValueList::new(), circular: ValueList::new() }
        .value(vm, value)
}

struct Inspector {
    max_depth: isize,
    /// The column at which the current value's lines begin.
    indent: usize,
    /// The depth of the object that was entered last.
    latest_depth: usize,
    /// The length of the entries made so far, which must fit within the heap limit.
    size: usize,
    /// The objects that are being described, outermost first.
    open: ValueList,
    /// The objects that were found inside themselves.
    circular: ValueList,
}

impl Inspector {
    fn value(&mut self, vm: &mut Vm, value: Value) -> JsResult<String> {
        vm.check_stack()?;
        let Some(object) = value.as_object() else { return Ok(primitives::describe(vm, value, self.indent)) };
        if let Some(proxy) = object.as_proxy() {
            // Showing the target runs no trap.
            return proxy.target_and_handler().map_or(Ok("<Revoked Proxy>".into()), |(target, _)| {
                Ok(format!("Proxy({})", self.value(vm, target.into())?))
            });
        }
        if self.open.contains(&value) {
            if !self.circular.contains(&value) {
                self.circular.push(vm, value);
            }
            return Ok(format!("[Circular *{}]", self.reference_number(value).unwrap_or_default()));
        }
        self.object(vm, object)
    }

    fn reference_number(&self, value: Value) -> Option<usize> {
        self.circular.iter().position(|&known| known == value).map(|index| index + 1)
    }

    /// A value inside an object.
    fn nested(&mut self, vm: &mut Vm, value: Value) -> JsResult<String> {
        self.indent += 2;
        let text = self.value(vm, value);
        self.indent -= 2;
        self.size += text.as_ref().map_or(0, String::len);
        vm.ensure_room(self.size).and(text)
    }

    fn object(&mut self, vm: &mut Vm, object: Object) -> JsResult<String> {
        let form = objects::Form::of(vm, object, self.indent)?;
        let keys = form.keys(vm, object)?;
        let depth = self.open.len();
        if keys.is_empty() && form.is_bare(vm) {
            return Ok(form.bare());
        }
        if depth as isize > self.max_depth {
            return Ok(form.summary());
        }
        self.open.push(vm, object);
        self.latest_depth = depth;
        let mut entries = self.contents(vm, form.contents)?;
        let listed = entries.len();
        for key in keys.iter() {
            if let Some(property) = object.get_own_property(vm, key)? {
                entries.push(format!("{}: {}", key_text(vm, key, property), self.property_value(vm, property)?));
            }
        }
        self.open.pop();
        let reference =
            self.reference_number(object.into()).map(|number| format!("<ref *{number}> ")).unwrap_or_default();
        let [open, close] = form.brackets();
        let numeric = form.is_numeric(vm) && listed == entries.len();
        let block =
            Block { opening: format!("{reference}{}{open}", form.heading()), close, entries, indent: self.indent };
        let block = if form.is_list() { block.in_columns(numeric) } else { block.into() };
        Ok(block.render(self.latest_depth - depth))
    }

    fn property_value(&mut self, vm: &mut Vm, property: Property) -> JsResult<String> {
        let Some(accessor) = property.accessor() else { return self.nested(vm, property.value) };
        Ok(String::from(match (accessor.getter().is_undefined(), accessor.setter().is_undefined()) {
            (false, false) => "[Getter/Setter]",
            (false, true) => "[Getter]",
            (true, false) => "[Setter]",
            (true, true) => "undefined",
        }))
    }
}

fn key_text(vm: &mut Vm, key: PropertyKey, property: Property) -> String {
    let text = key.to_string();
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    match key.to_value(vm).as_string() {
        _ if !property.is_enumerable() => format!("[{text}]"),
        Some(_) if text == "__proto__" => "['__proto__']".into(),
        Some(name) if !text.chars().all(is_word) || text.chars().next().is_none_or(|c| c.is_ascii_digit()) => {
            primitives::quote(name.chars(vm))
        }
        _ => text,
    }
}
