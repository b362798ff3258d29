//! Which properties are listed, and how.

use fanjet_runtime::{CellKind, JsResult, KeyList, Object, Property, PropertyFlags, PropertyKey, Value, ValueList, Vm};

use super::colors::visible_width;
use super::options::Compact;
use super::{Inspector, primitives};

/// How many prototypes have their properties shown.
const MAX_SHOWN_PROTOTYPES: usize = 3;

impl Inspector {
    /// The own keys to list.
    pub(super) fn keys(&self, vm: &mut Vm, object: Object, hides_indices: bool) -> JsResult<KeyList> {
        let all = if hides_indices { object.own_named_keys(vm) } else { object.own_keys(vm)? };
        let mut keys = KeyList::default();
        for key in all.iter() {
            vm.poll()?;
            // Asking about an export that is not initialized would throw.
            let is_export = object.kind() == CellKind::Namespace && !key.is_symbol();
            if self.options.show_hidden
                || is_export
                || object.get_own_property(vm, key)?.is_some_and(Property::is_enumerable)
            {
                keys.push(vm, key);
            }
        }
        Ok(keys)
    }

    /// The entry for the property `key` of `holder`, which is `object` or a prototype of it.
    pub(super) fn property(
        &mut self,
        vm: &mut Vm,
        object: Object,
        holder: Object,
        key: PropertyKey,
        in_list: bool,
    ) -> JsResult<Option<String>> {
        let property = match vm.attempt(|vm| holder.get_own_property(vm, key))? {
            Ok(Some(property)) => property,
            // An error's cause may be inherited.
            Ok(None) if key == vm.names.cause => Property::new(object.get(vm, key)?, PropertyFlags::HIDDEN),
            Ok(None) => return Ok(None),
            Err(_) => return Ok(Some(format!("{key}: {}", self.paint(vm, "<uninitialized>", "special")?))),
        };
        let name = self.key_text(vm, key, property)?;
        if self.options.compact != Compact::Tight || in_list || property.accessor().is_some() {
            return Ok(Some(format!("{name}: {}", self.property_value(vm, object, property)?)));
        }
        let text = self.indented(vm, property.value, 3)?;
        let is_long = visible_width(&text) > self.options.break_length;
        let gap = if is_long { format!("\n{}", " ".repeat(self.indent + 3)) } else { " ".into() };
        Ok(Some(format!("{name}:{gap}{text}")))
    }

    pub(super) fn property_value(&mut self, vm: &mut Vm, object: Object, property: Property) -> JsResult<String> {
        let Some(accessor) = property.accessor() else { return self.nested(vm, property.value) };
        let has_setter = !accessor.setter().is_undefined();
        if accessor.getter().is_undefined() {
            return if has_setter {
                self.paint(vm, "[Setter]", "special")
            } else {
                self.primitive(vm, Value::UNDEFINED)
            };
        }
        let label = if has_setter { "Getter/Setter" } else { "Getter" };
        if !self.runs_getter(vm, has_setter) {
            return self.paint(vm, format!("[{label}]"), "special");
        }
        let text = match vm.attempt(|vm| accessor.get(vm, object.into()))? {
            Ok(value) if value.is_object() && !value.is_callable() => {
                let label = self.paint(vm, format!("[{label}]"), "special")?;
                return Ok(format!("{label} {}", self.nested(vm, value)?));
            }
            Ok(value) => self.nested(vm, value)?,
            Err(thrown) => format!("<Inspection threw ({})>", self.nested(vm, thrown)?),
        };
        let open = self.paint(vm, format!("[{label}:"), "special")?;
        Ok(format!("{open} {text}{}", self.paint(vm, "]", "special")?))
    }

    fn runs_getter(&self, vm: &mut Vm, has_setter: bool) -> bool {
        match self.options.getters.as_string() {
            Some(wanted) => wanted.chars(vm) == if has_setter { "set" } else { "get" },
            None => self.options.getters.to_boolean(),
        }
    }

    fn key_text(&self, vm: &mut Vm, key: PropertyKey, property: Property) -> JsResult<String> {
        let text = key.to_string();
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let name = match key.to_value(vm).as_string() {
            None => self.paint(vm, primitives::escaped(&text), "symbol")?,
            Some(_) if text == "__proto__" => return Ok("['__proto__']".into()),
            Some(name) if !text.chars().all(is_word) || text.chars().next().is_none_or(|c| c.is_ascii_digit()) => {
                let quoted = primitives::quote(name.chars(vm));
                self.paint(vm, quoted, "string")?
            }
            Some(_) => self.paint(vm, text, "name")?,
        };
        Ok(if property.is_enumerable() { name } else { format!("[{name}]") })
    }

    /// With `showHidden`, the nearest prototypes that a script has made, if they hold more than methods.
    pub(super) fn shown_prototypes(&self, vm: &mut Vm, object: Object) -> ValueList {
        let mut shown = ValueList::new();
        let mut next = object.direct_prototype(vm).filter(|_| self.options.show_hidden && !self.is_too_deep());
        for _ in 0..MAX_SHOWN_PROTOTYPES {
            let Some(prototype) = next.filter(|&prototype| !is_built_in(vm, prototype)) else { break };
            if prototype.own_named_keys(vm).iter().any(|key| is_worth_showing(vm, prototype, key)) {
                shown.push(vm, prototype);
            }
            next = prototype.direct_prototype(vm);
        }
        shown
    }

    pub(super) fn inherited_properties(
        &mut self,
        vm: &mut Vm,
        object: Object,
        prototypes: &[Value],
    ) -> JsResult<Vec<String>> {
        let mut entries = Vec::new();
        for (index, prototype) in prototypes.iter().filter_map(|prototype| prototype.as_object()).enumerate() {
            for key in prototype.own_named_keys(vm).iter() {
                let mut nearer = prototypes[..index].iter().filter_map(|nearer| nearer.as_object()).chain([object]);
                if is_worth_showing(vm, prototype, key)
                    && nearer.all(|nearer| nearer.named_property(vm, key).is_none())
                    && let Some(entry) = self.property(vm, object, prototype, key, false)?
                {
                    entries.push(if self.options.colors { format!("\x1b[2m{entry}\x1b[22m") } else { entry });
                }
            }
        }
        Ok(entries)
    }
}

fn is_built_in(vm: &mut Vm, prototype: Object) -> bool {
    let constructor = prototype.named_property(vm, vm.names.constructor).and_then(|own| own.value.as_function());
    constructor.is_some_and(|constructor| !constructor.cell().is_user_code())
}

fn is_worth_showing(vm: &mut Vm, prototype: Object, key: PropertyKey) -> bool {
    key != vm.names.constructor && prototype.named_property(vm, key).is_some_and(|own| !own.value.is_callable())
}
