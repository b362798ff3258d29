//! Declares a script's globals, and reads and writes variables that are properties of a `with` object.

use fanjet_bytecode::{Declarations, Text};

use crate::{JsResult, Object, PropertyDescriptor, PropertyFlags, PropertyKey, Throw, Value, ValueList, Vm};

fn variable_flags(vm: &Vm, deletable: bool) -> PropertyFlags {
    if deletable || vm.has_deletable_globals() {
        PropertyFlags::DEFAULT
    } else {
        PropertyFlags::WRITABLE | PropertyFlags::ENUMERABLE
    }
}

fn redeclared(vm: &mut Vm, name: &Text) -> Throw {
    vm.syntax_error(format!("Identifier '{name}' has already been declared"))
}

fn key_of(vm: &mut Vm, name: &Text) -> PropertyKey {
    vm.key_from_chars(name.into())
}

fn keys_of<'a>(vm: &mut Vm, names: impl Iterator<Item = &'a Text>) -> ValueList {
    let mut keys = ValueList::new();
    for name in names {
        let key = key_of(vm, name);
        keys.push(vm, key.0);
    }
    keys
}

/// GlobalDeclarationInstantiation (16.1.7) and the global case of EvalDeclarationInstantiation (19.2.1.3), but for
/// the functions' values, which bytecode gives afterwards. Nothing is declared unless all can be.
pub(super) fn declare_globals(vm: &mut Vm, declared: &Declarations) -> JsResult<()> {
    let keys = keys_of(vm, declared.hoisted.iter().chain(&declared.functions).chain(&declared.variables));
    check_declarations(vm, declared, &keys[declared.hoisted.len()..])?;
    let global = vm.global_object();
    for (names, is_constant) in [(&declared.lets, false), (&declared.constants, true)] {
        for name in names {
            let key = key_of(vm, name);
            vm.declare_global_lexical(key, is_constant);
        }
    }
    for key in keys.iter().copied().map(PropertyKey) {
        if !vm.has_global_lexical(key) && !global.has_own_property(vm, key)? && global.is_extensible(vm)? {
            let flags = variable_flags(vm, declared.deletable);
            global.define_property(vm, key, PropertyDescriptor::data(Value::UNDEFINED, flags))?;
        }
    }
    Ok(())
}

/// `keys` are those of the functions, and then those of the variables.
fn check_declarations(vm: &mut Vm, declared: &Declarations, keys: &[Value]) -> JsResult<()> {
    let global = vm.global_object();
    for name in declared.lets.iter().chain(&declared.constants) {
        let key = key_of(vm, name);
        if vm.has_global_lexical(key) || global.get_own_property(vm, key)?.is_some_and(|old| !old.is_configurable()) {
            return Err(redeclared(vm, name));
        }
    }
    let names = declared.functions.iter().chain(&declared.variables).zip(keys.iter().copied().map(PropertyKey));
    for (name, key) in names.clone() {
        if vm.has_global_lexical(key) {
            return Err(redeclared(vm, name));
        }
    }
    for (index, (name, key)) in names.enumerate() {
        let is_function = index < declared.functions.len();
        let is_allowed = match global.get_own_property(vm, key)? {
            Some(old) => !is_function || old.is_configurable() || (old.is_writable() && old.is_enumerable()),
            None => global.is_extensible(vm)?,
        };
        if !is_allowed {
            return Err(vm.type_error(format!("Cannot declare the global '{name}'")));
        }
    }
    Ok(())
}

/// CreateGlobalFunctionBinding (9.1.1.4.17)
pub(super) fn declare_global_function(vm: &mut Vm, key: PropertyKey, function: Value, deletable: bool) -> JsResult<()> {
    let global = vm.global_object();
    let descriptor = match global.get_own_property(vm, key)? {
        Some(old) if !old.is_configurable() => PropertyDescriptor::of_value(function),
        // The host of such a realm forwards the name to an object of its own.
        Some(old) if old.accessor().is_some() && vm.has_deletable_globals() => return global.set(vm, key, function),
        _ => PropertyDescriptor::data(function, variable_flags(vm, deletable)),
    };
    global.define_property(vm, key, descriptor)
}

/// HasBinding (9.1.1.2.1)
pub(super) fn with_has(vm: &mut Vm, object: Object, key: PropertyKey) -> JsResult<bool> {
    if !object.has_property(vm, key)? {
        return Ok(false);
    }
    match object.get(vm, vm.symbols.unscopables)?.as_object() {
        Some(unscopables) => Ok(!unscopables.get(vm, key)?.to_boolean()),
        None => Ok(true),
    }
}

/// Whether the binding is still there. In strict code it must be.
pub(super) fn still_has(vm: &mut Vm, object: Object, key: PropertyKey, strict: bool) -> JsResult<bool> {
    let has = object.has_property(vm, key)?;
    if strict && !has { Err(vm.undefined_error(key)) } else { Ok(has) }
}
