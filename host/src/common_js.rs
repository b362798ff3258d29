//! The engine's side of CommonJS. `require` and `module` themselves are in `js/internal/common_js.js`.

use std::path::Path;
use std::sync::Arc;

use fanjet::{AsIs, Coerced, Engine, Function, Goal, ImportKind, Module, Opaque, Result, Scope, Script, Value};

use crate::files;
use crate::library::{Catalog, Exports, Library, Native, texts};

pub(crate) const LOADER: &str = "internal/common_js";

pub(crate) static CATALOG: Catalog = Catalog {
    texts: texts!["internal/common_js", "internal/errors", "internal/imported_exports", "internal/validators"],
    natives: &[Native { name: "native/modules", define }],
    globals: &[],
};

pub(crate) fn install(engine: &mut Engine, library: &Library) {
    let for_import = library.clone();
    engine.set_common_js_runner(move |scope, module| exports_for_import(scope, &for_import, module));
    let for_meta = library.clone();
    engine.set_import_meta_hook(move |scope, meta, name| finish_import_meta(scope, &for_meta, meta, name));
}

/// The name that the library has for `specifier`, if that is one of Node's modules.
fn built_in_name(library: &Library, specifier: &str) -> Option<&'static str> {
    let name = match specifier.strip_prefix("node:") {
        Some(name) => name,
        None if matches!(specifier, "sea" | "sqlite" | "test" | "test/reporters") => return None,
        None => specifier,
    };
    library.public_names().find(|&public| public == name)
}

pub(crate) fn built_in(scope: &mut Scope, library: &Library, specifier: &str) -> Result<Option<Value>> {
    built_in_name(library, specifier).map(|name| library.require(scope, name)).transpose()
}

/// Runs the module unless it has run.
fn exports_for_import(scope: &mut Scope, library: &Library, module: &Module) -> Result<Vec<(String, Value)>> {
    let has_been_given = module.data(scope)?.is_some();
    let exports = library.call(scope, LOADER, "runForImport", (&**module.name(), has_been_given))?;
    let expected = module.expected_exports(scope)?;
    let mut named = Vec::new();
    // The main module has no importer, and should not pay for one.
    if !is_main(scope, library, module.name())? {
        let source = module.source(scope)?;
        let text = source.as_ref().map_or("", |source| source.text());
        let mentioned: Vec<_> = expected.iter().filter(|name| text.contains(&format!("exports.{name}"))).collect();
        let object =
            library.call(scope, "internal/imported_exports", "namedExports", (&exports, &expected, mentioned))?;
        for name in scope.property_names(&object)? {
            let value = scope.get(&object, &name)?;
            named.push((name, value));
        }
    }
    named.push(("module.exports".into(), exports.clone()));
    named.push(("default".into(), exports));
    Ok(named)
}

fn is_main(scope: &mut Scope, library: &Library, name: &str) -> Result<bool> {
    Ok(library.main(scope)?.is_some_and(|main| main == name))
}

fn finish_import_meta(scope: &mut Scope, library: &Library, meta: &Value, name: &str) -> Result<()> {
    let is_main = is_main(scope, library, name)?;
    scope.define(meta, "main", is_main)?;
    let referrer = Arc::<str>::from(name);
    let library = library.clone();
    let resolve = move |scope: &mut Scope, Coerced(specifier): Coerced<String>| {
        if let Some(name) = built_in_name(&library, &specifier) {
            return Ok(format!("node:{name}"));
        }
        // A path resolves whether or not its file exists.
        match files::url_of_relative(&specifier, &referrer) {
            Some(url) => Ok(url),
            None => Ok(files::url_of(&scope.resolve_module(&specifier, &referrer, ImportKind::Import)?)),
        }
    };
    scope.define(meta, "resolve", Function::new("resolve", resolve).with_length(1))
}

fn define(exports: &mut Exports<'_>) -> Result<()> {
    let library = exports.library().clone();
    exports.value("builtInNames", library.public_names().collect::<Vec<_>>())?;
    exports.function("builtInName", {
        let library = library.clone();
        move |specifier: String| Ok(built_in_name(&library, &specifier))
    })?;
    exports.function("mainName", move |scope: &mut Scope| library.main(scope))?;
    exports.function("isRegistered", |scope: &mut Scope, name: String| scope.is_registered_module(&name))?;
    exports.function("resolve", |scope: &mut Scope, specifier: String, referrer: String| {
        scope.resolve_module(&specifier, &referrer, ImportKind::Require).map(|name| name.to_string())
    })?;
    exports.function("load", load)?;
    exports.function("loadOrForget", load_or_forget)?;
    exports.function("evaluate", evaluate)?;
    exports.function("compile", |scope: &mut Scope, Coerced(text): Coerced<String>, name: String| {
        let language = files::language(Path::new(&name));
        scope.common_js_function(&Script::compile(&name, text, Goal::CommonJs, language)?)
    })
}

/// A module that fails is run again when it is next required. No `finally` could see to that after a limit.
fn load_or_forget(scope: &mut Scope, AsIs(module): AsIs, name: String, AsIs(cache): AsIs) -> Result<()> {
    let loaded = scope.call_method::<AsIs>(&module, "load", (&name,));
    if loaded.is_err() {
        scope.delete(&cache, &name)?;
    }
    loaded.map(drop)
}

/// Gives `{ code }` for CommonJS, and else `{ handle }`. A module that has been given before is read again.
fn load(scope: &mut Scope, name: String) -> Result<Value> {
    let mut module = scope.module_named(&name)?;
    if module.data(scope)?.is_some() {
        scope.forget_module(&name)?;
        module = scope.module_named(&name)?;
    }
    let loaded = scope.object()?;
    let source = module.source(scope)?;
    // An ES module runs only once, whatever happens to `require.cache`.
    if module.is_common_js() || (source.is_none() && !scope.is_registered_module(&name)?) {
        let has_been_given: Value = scope.convert(true)?;
        module.set_data(scope, Some(&has_been_given))?;
    }
    if module.is_common_js() {
        let code = module.function(scope)?;
        scope.define(&loaded, "code", code)?;
    } else {
        scope.define(&loaded, "handle", Opaque(module))?;
    }
    Ok(loaded)
}

/// What `require` gives for a module that is not CommonJS.
fn evaluate(scope: &mut Scope, handle: Value) -> Result<Value> {
    let module = scope.clone_instance::<Module>(&handle)?;
    let evaluated = if module.would_await(scope)? { None } else { module.evaluate(scope)? };
    let Some(exports) = evaluated else {
        let message = format!("'{}' has a top-level await, so it needs import(), not require()", module.name());
        let code = serde_json::json!({ "code": "ERR_REQUIRE_ASYNC_MODULE" });
        return Err(scope.error_with(crate::arguments::type_error(message), code));
    };
    if module.source(scope)?.is_none() {
        return Ok(exports);
    }
    if scope.has(&exports, "module.exports")? {
        return scope.get(&exports, "module.exports");
    }
    // Code that was transpiled to CommonJS looks for this mark before it takes `default`.
    if scope.has(&exports, "default")? && !scope.has(&exports, "__esModule")? {
        return module.namespace_with(scope, "__esModule", true);
    }
    Ok(exports)
}
