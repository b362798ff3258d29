//! CommonJS modules: `require`, and what an ES module sees of `module.exports`.

use fanjet_bytecode::FunctionCode;

use super::{Body, ImportKind, Module, link, link_and_evaluate, load, meta_properties, with_loader};
use crate::{Args, Builtin, JsResult, JsString, PropertyFlags, Value, Vm};

static REQUIRE: Builtin = Builtin::new("require", 1, |vm, args| {
    let (specifier, referrer) = request(vm, args)?;
    let module = load(vm, &specifier, &referrer, ImportKind::Require)?;
    if !matches!(module.data(vm).body, Body::Source(_)) {
        return exports(vm, module);
    }
    let evaluation = link_and_evaluate(vm, module)?;
    evaluation.mark_handled(vm);
    match evaluation.outcome(vm) {
        Some(Ok(_)) => link::namespace(vm, module),
        Some(Err(error)) => Err(vm.throw(error)),
        None => Err(vm.type_error(format!("'{specifier}' has a top-level await, so it needs import(), not require()"))),
    }
});

static RESOLVE: Builtin = Builtin::new("resolve", 1, |vm, args| {
    let (specifier, referrer) = request(vm, args)?;
    let name = with_loader(vm, |loader| loader.resolve(&specifier, &referrer, ImportKind::Require))?;
    Ok(vm.new_string(&name).into())
});

/// The specifier that `require` was given, and the name of the module that it belongs to.
fn request(vm: &mut Vm, args: &Args<'_>) -> JsResult<(String, String)> {
    let specifier = args.get(0).as_string().ok_or_else(|| vm.value_error(args.get(0), "is not a module's name"))?;
    Ok((specifier.to_string(), args.captured().to_string(vm)?.to_string()))
}

/// Whether this is a CommonJS module whose exports are not in their boxes yet.
pub(super) fn has_not_run(vm: &Vm, module: Module) -> bool {
    matches!(module.data(vm).body, Body::CommonJs(_)) && !module.data(vm).has_exported
}

/// The value of a JSON module, or `module.exports`. In a cycle, that is what the module has exported so far.
fn exports(vm: &mut Vm, module: Module) -> JsResult<Value> {
    let (Body::CommonJs(code), value) = (module.data(vm).body.clone(), module.data(vm).value) else {
        return Ok(module.data(vm).value.unwrap_or_default());
    };
    // As in Node, a module that throws is run again when it is next required.
    let object =
        value.map_or_else(|| run(vm, module, code).inspect_err(|_| module.plain_data_mut(vm).value = None), Ok)?;
    object.get(vm, "exports")
}

fn run(vm: &mut Vm, module: Module, code: std::sync::Arc<FunctionCode>) -> JsResult<Value> {
    let name = module.data(vm).name.clone();
    let folder = meta_properties(vm, &name).into_iter().find(|&(key, _)| key == "dirname").unwrap_or_default().1;
    let [filename, folder] = [&*name, &folder].map(|text| Value::from(vm.new_string(text)));
    let [require, resolve] = [&REQUIRE, &RESOLVE].map(|builtin| vm.new_native_closure(builtin, filename));
    require.insert(vm, "resolve", resolve, PropertyFlags::DEFAULT);
    let object = vm.new_object();
    let exports = vm.new_object().into();
    for (key, value) in [("id", filename), ("filename", filename), ("exports", exports), ("require", require.into())] {
        object.insert(vm, key, value, PropertyFlags::DEFAULT);
    }
    module.data_mut(vm).value = Some(object.into());
    let function = vm.instantiate_code(code, Value::UNDEFINED);
    function.call(vm, exports, &[exports, require.into(), object.into(), filename, folder])?;
    Ok(object.into())
}

/// Runs the module unless it has run, and fills the boxes of its importers: `default` is `module.exports`, and the
/// other names are its properties.
pub(super) fn evaluate(vm: &mut Vm, module: Module) -> JsResult<()> {
    if !has_not_run(vm, module) {
        return Ok(());
    }
    let value = exports(vm, module)?;
    let keys = value.as_object().map(|object| object.own_keys(vm)).transpose()?.unwrap_or_default();
    for key in keys.iter() {
        if let (Some(name), Some(object)) = (key.as_atom(), value.as_object())
            && object.get_own_property(vm, key)?.is_some_and(|property| property.is_enumerable())
        {
            let export = link::new_box(vm);
            module.data_mut(vm).exports.entry(name).or_insert(export);
        }
    }
    let mut boxes: Vec<_> = module.data(vm).exports.iter().map(|(&name, &export)| (name, export)).collect();
    boxes.sort_by(|(a, _), (b, _)| a.compare(vm, *b));
    for (name, export) in boxes {
        let value =
            if Some(name) == vm.names.default.as_atom() { value } else { named_export(vm, module, value, name)? };
        link::fill_box(vm, export, value);
    }
    module.plain_data_mut(vm).has_exported = true;
    if module.data(vm).namespace_box.is_some() {
        link::namespace(vm, module)?;
    }
    Ok(())
}

fn named_export(vm: &mut Vm, module: Module, exports: Value, name: JsString) -> JsResult<Value> {
    let key = name.to_key(vm);
    match exports.as_object() {
        Some(object) if object.has_property(vm, key)? => object.get(vm, key),
        _ => Err(vm.syntax_error(format!("{} does not provide an export named '{name}'", module.data(vm).name))),
    }
}
