//! What an object is: by its internal slots, and by the constructor that its prototypes name.

use fanjet_builtins::{Map, RegExp, Set, WeakMap, WeakSet};
use fanjet_bytecode::Flavor;
use fanjet_runtime::{
    CellKind, CollectionIterator, CollectionKind, Coroutine, Date, IntoKey, JsResult, Object, PromiseSlots, Value, Vm,
};

use super::{Inspector, Options, inspect};

/// See [`Scope::brand`](crate::Scope::brand).
pub fn brand(vm: &Vm, object: Object) -> &'static str {
    let value = Value::from(object);
    if let Some(array) = value.as_typed_array() {
        return array.element_type().name();
    }
    if let Some(primitive) = object.wrapped() {
        return wrapper_brand(primitive);
    }
    match object.kind() {
        CellKind::Error => "Error",
        CellKind::Generator => "Generator",
        CellKind::Array => "Array",
        CellKind::Arguments | CellKind::MappedArguments => "Arguments",
        CellKind::Namespace => "Module",
        CellKind::DataView => "DataView",
        CellKind::Proxy | CellKind::CallableProxy => "Proxy",
        _ if value.is_callable() => match value.as_function().and_then(|function| Some(function.code()?.flavor)) {
            None | Some(Flavor::Plain) => "Function",
            Some(Flavor::Async) => "AsyncFunction",
            Some(Flavor::Generator) => "GeneratorFunction",
            Some(Flavor::AsyncGenerator) => "AsyncGeneratorFunction",
        },
        _ if value.as_data_object::<Date>().is_some() => "Date",
        _ if value.as_data_object::<Map>().is_some() => "Map",
        _ if value.as_data_object::<Set>().is_some() => "Set",
        _ if value.as_data_object::<WeakMap>().is_some() => "WeakMap",
        _ if value.as_data_object::<WeakSet>().is_some() => "WeakSet",
        _ if value.as_data_object::<PromiseSlots>().is_some() => "Promise",
        _ if value.as_unshared_buffer(vm).is_some() => "ArrayBuffer",
        _ if value.as_array_buffer().is_some() => "SharedArrayBuffer",
        _ if RegExp::of(value).is_some() => "RegExp",
        _ if Coroutine::of_flavor(value, Flavor::AsyncGenerator).is_some() => "AsyncGenerator",
        _ if CollectionIterator::from_value(vm, CollectionKind::Map, value).is_some() => "Map Iterator",
        _ if CollectionIterator::from_value(vm, CollectionKind::Set, value).is_some() => "Set Iterator",
        _ => "Object",
    }
}

fn wrapper_brand(primitive: Value) -> &'static str {
    match primitive {
        _ if primitive.is_number() => "Number",
        _ if primitive.is_string() => "String",
        _ if primitive.is_bigint() => "BigInt",
        _ if primitive.is_symbol() => "Symbol",
        _ => "Boolean",
    }
}

/// A property that is a string, and not empty.
pub fn text_property(vm: &mut Vm, object: Object, key: impl IntoKey) -> JsResult<Option<String>> {
    Ok(object.get(vm, key)?.as_string().filter(|text| !text.is_empty()).map(|text| text.to_string()))
}

/// The prototypes of `object`, nearest first. A proxy ends them, so that no trap runs.
pub fn prototypes(vm: &Vm, object: Object) -> impl Iterator<Item = Object> {
    std::iter::successors(object.direct_prototype(vm), |prototype| prototype.direct_prototype(vm))
}

/// The names that an object is shown under.
pub struct Class {
    pub brand: &'static str,
    /// None if it has no prototype.
    pub constructor: Option<String>,
    /// Its `Symbol.toStringTag`, if that says something new.
    pub tag: Option<String>,
}

impl Class {
    /// Whether it is a direct instance of `name`, with no tag.
    pub fn is_just(&self, name: &str) -> bool {
        self.constructor.as_deref() == Some(name) && self.tag.is_none()
    }

    /// Such as `Map(2)`, `Object [Generator]` or `[Array(1): null prototype]`.
    pub fn heading(&self, count: Option<usize>) -> String {
        let count = count.map(|count| format!("({count})")).unwrap_or_default();
        match &self.constructor {
            Some(constructor) => format!("{constructor}{count}{}", self.tag_suffix()),
            None => format!("[{}{count}: null prototype]{}", self.brand, self.tag_suffix()),
        }
    }

    pub fn tag_suffix(&self) -> String {
        self.tag.as_ref().map(|tag| format!(" [{tag}]")).unwrap_or_default()
    }

    /// What stands for an object that lies too deep to be opened.
    pub fn summary(&self) -> String {
        if self.constructor.is_some() { format!("[{}]", self.heading(None)) } else { self.heading(None) }
    }
}

impl Inspector {
    pub(super) fn class(&self, vm: &mut Vm, object: Object) -> JsResult<Class> {
        let brand = brand(vm, object);
        let constructor = self.constructor_name(vm, object)?;
        let own_tag = object.named_property(vm, vm.symbols.to_string_tag);
        let tag_is_listed = own_tag.is_some_and(|tag| tag.is_enumerable() || self.options.show_hidden);
        let tag = text_property(vm, object, vm.symbols.to_string_tag)?;
        let tag = tag.filter(|tag| !tag_is_listed && tag != constructor.as_deref().unwrap_or(brand));
        Ok(Class { brand, constructor, tag })
    }

    /// The name of the nearest constructor that made `object`, or else a description of its prototype.
    fn constructor_name(&self, vm: &mut Vm, object: Object) -> JsResult<Option<String>> {
        let Some(first) = object.direct_prototype(vm) else { return Ok(None) };
        let mut next = Some(object);
        while let Some(holder) = next {
            if let Some(constructor) =
                holder.named_property(vm, vm.names.constructor).and_then(|own| own.value.as_function())
                && let Some(prototype) = constructor.peek(vm, vm.names.prototype).and_then(Value::as_object)
                && prototypes(vm, object).any(|ancestor| ancestor == prototype)
                && let Some(name) = text_property(vm, *constructor, vm.names.name)?
            {
                return Ok(Some(name));
            }
            vm.poll()?;
            next = holder.direct_prototype(vm);
        }
        let brand = brand(vm, object);
        if self.is_too_deep() {
            return Ok(Some(format!("{brand} <Complex prototype>")));
        }
        vm.check_stack()?;
        let prototype = match self.constructor_name(vm, first)? {
            Some(name) => name,
            None => inspect(vm, first.into(), &Options { depth: Some(-1.0), custom_inspect: false, ..self.options })?,
        };
        Ok(Some(format!("{brand} <{prototype}>")))
    }
}
