//! CommonJS modules: `require`, `module`, and what an ES module sees of `module.exports`.
//!
//! The engine loads each module once. A module that has started to run has its `module` object as its
//! [data](Module::data).

use std::sync::Arc;

use fanjet::{AsIs, Coerced, Function, ImportKind, Invocation, Kind, Module, Result, Scope, Value};

use crate::arguments::{mismatch, type_error};

/// Runs the module unless it has run. `default` is `module.exports`, and the other names are its properties.
pub fn exports_for_import(scope: &mut Scope, module: &Module) -> Result<Vec<(String, Value)>> {
    let exports = exports(scope, module)?;
    let mut named = Vec::new();
    if scope.convert::<Kind>(&exports)?.is_object() {
        // An importer may also name a property that is inherited, or is not enumerable.
        let mut names = scope.property_names(&exports)?;
        names.extend(module.expected_exports(scope)?);
        names.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
        names.dedup();
        for name in names {
            if name != "default" && scope.has(&exports, &name)? {
                let value = scope.get(&exports, &name)?;
                named.push((name, value));
            }
        }
    }
    named.push(("default".into(), exports));
    Ok(named)
}

/// `module.exports`. In a cycle, that is what the module has exported so far.
fn exports(scope: &mut Scope, module: &Module) -> Result<Value> {
    let object = match module.data(scope)? {
        Some(object) => object,
        None => run(scope, module)?,
    };
    scope.get(&object, "exports")
}

/// Gives the `module` object.
fn run(scope: &mut Scope, module: &Module) -> Result<Value> {
    let meta = module.import_meta(scope)?;
    let folder = meta.iter().find(|(key, _)| *key == "dirname").map_or("", |(_, folder)| folder);
    let filename: Value = scope.convert(&**module.name())?;
    let require = new_require(scope, module.name())?;
    let exports = scope.object()?;
    let object = scope.object()?;
    for (key, value) in [("id", &filename), ("filename", &filename), ("exports", &exports), ("require", &require)] {
        scope.define(&object, key, value)?;
    }

    let function = module.function(scope)?;
    module.set_data(scope, Some(&object))?;
    if let Err(error) = scope.call_on::<AsIs>(&exports, &function, (&exports, &require, &object, &filename, folder)) {
        // As in Node, a module that throws is run again when it is next required.
        module.set_data(scope, None)?;
        return Err(error);
    }
    Ok(object)
}

/// The `require` of the module called `referrer`.
fn new_require(scope: &mut Scope, referrer: &Arc<str>) -> Result<Value> {
    let function = |name, body: fn(&mut Invocation<'_>, &str, &str) -> Result<Value>| {
        let referrer = Arc::clone(referrer);
        let function = Function::variadic(name, move |call| {
            if call.argument::<Kind>(0)? != Kind::String {
                return Err(mismatch(call, 0, "a module's name"));
            }
            let Coerced(specifier) = call.argument::<Coerced<String>>(0)?;
            body(call, &specifier, &referrer)
        });
        function.with_length(1)
    };
    let object = scope.convert(function("require", require))?;
    scope.define(&object, "resolve", function("resolve", resolve))?;
    Ok(object)
}

fn require(call: &mut Invocation<'_>, specifier: &str, referrer: &str) -> Result<Value> {
    let module = call.find_module(specifier, referrer, ImportKind::Require)?;
    if module.is_common_js() {
        return exports(call, &module);
    }
    module
        .evaluate(call)?
        .ok_or_else(|| type_error(format!("'{specifier}' has a top-level await, so it needs import(), not require()")))
}

fn resolve(call: &mut Invocation<'_>, specifier: &str, referrer: &str) -> Result<Value> {
    let name = call.resolve_module(specifier, referrer, ImportKind::Require)?;
    call.convert(&*name)
}
