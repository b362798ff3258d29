//! Values as text for people, in the form that Node's `util.inspect` and `console.log` give them.

mod class;
mod colors;
mod contents;
mod custom;
mod errors;
mod form;
mod functions;
mod layout;
mod options;
mod primitives;
mod properties;
mod template;

use fanjet_runtime::{JsResult, Object, Proxy, Value, ValueList, Vm};

pub use self::class::brand;
pub use self::colors::visible_width;
pub use self::errors::properties_of_uncaught;
use self::form::Form;
pub use self::functions::new_functions;
use self::layout::Block;
pub use self::options::Options;
pub use self::template::format_values;

/// `value` as text.
pub fn inspect(vm: &mut Vm, value: Value, options: &Options) -> JsResult<String> {
    Inspector::new(*options).value(vm, value)
}

struct Inspector {
    options: Options,
    /// The column at which the current value's lines begin.
    indent: usize,
    /// How many levels below the top one the current value lies.
    depth: usize,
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
    fn new(options: Options) -> Self {
        Self {
            options,
            indent: 0,
            depth: 0,
            latest_depth: 0,
            size: 0,
            open: ValueList::new(),
            circular: ValueList::new(),
        }
    }

    fn value(&mut self, vm: &mut Vm, value: Value) -> JsResult<String> {
        vm.check_stack()?;
        let Some(mut object) = value.as_object() else { return self.primitive(vm, value) };
        // Showing the target runs no trap.
        let mut proxies = 0;
        while let Some(proxy) = object.as_proxy() {
            match proxy.target_and_handler() {
                Some((target, _)) if !self.options.show_proxy => object = target,
                _ => return self.proxy(vm, proxy),
            }
            proxies += 1;
        }
        if let Some(text) = self.custom(vm, object, value)? {
            return Ok(text);
        }
        let text = if self.open.contains(&object.into()) { self.cycle(vm, object)? } else { self.object(vm, object)? };
        if proxies == 0 {
            return Ok(text);
        }
        let open = self.paint(vm, "Proxy(", "special")?.repeat(proxies);
        Ok(format!("{open}{text}{}", self.paint(vm, ")", "special")?.repeat(proxies)))
    }

    fn cycle(&mut self, vm: &mut Vm, object: Object) -> JsResult<String> {
        if self.reference_number(object).is_none() {
            self.circular.push(vm, object);
        }
        self.paint(vm, format!("[Circular *{}]", self.reference_number(object).unwrap_or_default()), "special")
    }

    fn reference_number(&self, object: Object) -> Option<usize> {
        self.circular.iter().position(|&known| known == object.into()).map(|index| index + 1)
    }

    /// A value inside an object.
    fn nested(&mut self, vm: &mut Vm, value: Value) -> JsResult<String> {
        self.indented(vm, value, 2)
    }

    fn indented(&mut self, vm: &mut Vm, value: Value, columns: usize) -> JsResult<String> {
        self.indent += columns;
        let text = self.value(vm, value);
        self.indent -= columns;
        self.size += size_of::<String>() + text.as_ref().map_or(0, String::len);
        text.and_then(|text| vm.ensure_room(self.size).map(|()| text))
    }

    fn is_too_deep(&self) -> bool {
        self.depth as f64 > self.options.depth.unwrap_or(f64::INFINITY) || self.size > self.options.budget
    }

    /// A proxy as its target and its handler.
    fn proxy(&mut self, vm: &mut Vm, proxy: Proxy) -> JsResult<String> {
        let Some((target, handler)) = proxy.target_and_handler() else {
            return self.paint(vm, "<Revoked Proxy>", "special");
        };
        if self.is_too_deep() {
            return self.paint(vm, "Proxy [Array]", "special");
        }
        self.depth += 1;
        let entries = vec![self.nested(vm, target.into())?, self.nested(vm, handler.into())?];
        let text = self.render(vm, Block::list("Proxy [", entries));
        self.depth -= 1;
        text
    }

    fn object(&mut self, vm: &mut Vm, object: Object) -> JsResult<String> {
        let form = self.form(vm, object)?;
        if form.keys.is_empty() && form.inherited.is_empty() && self.has_no_contents(vm, form.contents) {
            return self.bare(vm, form);
        }
        if self.is_too_deep() {
            return match form.style {
                Some("regexp") => self.bare(vm, form),
                _ => self.paint(vm, form.summary, "special"),
            };
        }
        self.open.push(vm, object);
        self.depth += 1;
        self.latest_depth = self.depth;
        let text = self.opened(vm, object, form);
        self.depth -= 1;
        self.open.pop();
        text
    }

    /// An object with nothing inside.
    fn bare(&self, vm: &mut Vm, form: Form) -> JsResult<String> {
        match form.style {
            _ if form.base.is_empty() => Ok(format!("{}{}", form.opening, form.contents.close())),
            Some(style) => self.paint(vm, form.base, style),
            None => Ok(form.base),
        }
    }

    fn opened(&mut self, vm: &mut Vm, object: Object, form: Form) -> JsResult<String> {
        let is_list = form.contents.is_list();
        let mut entries = self.contents(vm, form.contents)?;
        let listed = entries.len();
        for key in form.keys.iter() {
            entries.extend(self.property(vm, object, object, key, is_list)?);
        }
        entries.extend(self.inherited_properties(vm, object, &form.inherited)?);
        self.sort(vm, &mut entries[if is_list { listed } else { 0 }..])?;
        let reference = self.reference_number(object).map(|number| format!("<ref *{number}>"));
        let reference = reference.map(|reference| self.paint(vm, reference, "special")).transpose()?;
        let is_numeric = form.contents.starts_with_numbers(entries.len());
        let Form { base, opening, contents, .. } = form;
        self.render(vm, Block { reference, base, opening, close: contents.close(), entries, is_list, is_numeric })
    }

    /// Sorts as the option `sorted` asks.
    fn sort(&self, vm: &mut Vm, entries: &mut [String]) -> JsResult<()> {
        let comparison = self.options.sorted;
        if comparison.is_callable() {
            let array = vm.new_array();
            for entry in &*entries {
                let text = vm.new_string(entry);
                array.push(vm, text)?;
            }
            Value::from(array).invoke(vm, "sort", &[comparison])?;
            for (index, entry) in entries.iter_mut().enumerate() {
                *entry = array.get_element(vm, index as u64)?.to_string(vm)?.to_string();
            }
        } else if comparison.to_boolean() {
            sort_as_text(entries);
        }
        Ok(())
    }
}

/// Sorts as JavaScript orders strings.
fn sort_as_text(entries: &mut [String]) {
    entries.sort_by(|first, second| first.encode_utf16().cmp(second.encode_utf16()));
}
