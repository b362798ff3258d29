//! Objects that say themselves how they are shown.

use fanjet_runtime::{JsResult, Object, PropertyKey, Symbol, Value, Vm};

use super::Inspector;
use super::functions::Settings;

/// The key of the method.
pub fn symbol(vm: &mut Vm) -> Symbol {
    let name = vm.atom("nodejs.util.inspect.custom");
    vm.registered_symbol(name)
}

impl Inspector {
    /// What the method of `object` gives, if it has one and wants to. `receiver` is the object, or a proxy for it.
    pub(super) fn custom(&mut self, vm: &mut Vm, object: Object, receiver: Value) -> JsResult<Option<String>> {
        if !self.options.custom_inspect {
            return Ok(None);
        }
        let key = PropertyKey::from(symbol(vm));
        let Some(method) = object.get(vm, key)?.as_function() else { return Ok(None) };
        let inspect = Value::from(Settings::of(vm).inspect);
        if inspect == method.into() || is_prototype_of_class(vm, object) {
            return Ok(None);
        }
        let depth = self.options.depth.map_or(Value::NULL, |depth| Value::number(depth - self.depth as f64));
        let options = self.options_object(vm)?.into();
        let result = method.call(vm, receiver, &[depth, options, inspect])?;
        match result.as_string() {
            Some(text) => self.at_indent(vm, &text.to_string()).map(Some),
            None if result == receiver => Ok(None),
            None => self.value(vm, result).map(Some),
        }
    }

    fn options_object(&self, vm: &mut Vm) -> JsResult<Object> {
        let options = vm.new_object();
        let stylize = self.stylize(vm);
        options.create_data_property(vm, "stylize", stylize)?;
        self.options.write_to(vm, options)?;
        if let Some(given) = self.options.given {
            given.for_each_enumerable(
                vm,
                |_| true,
                |vm, key, value| match options.has_own_property(vm, key)? {
                    true => Ok(()),
                    false => options.create_data_property(vm, key, value),
                },
            )?;
        }
        Ok(options)
    }
}

/// The method of such an object is meant for its instances.
fn is_prototype_of_class(vm: &mut Vm, object: Object) -> bool {
    let constructor = object.named_property(vm, vm.names.constructor).and_then(|own| own.value.as_object());
    constructor.and_then(|constructor| constructor.peek(vm, vm.names.prototype)) == Some(object.into())
}
