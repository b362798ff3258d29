//! Lets a host load and run modules by rules of its own, as CommonJS needs.

use std::sync::Arc;

use fanjet_runtime::{JsResult, Module as RawModule, ModuleHooks, Object, Vm};

use super::run_body;
use crate::state::State;
use crate::{ImportKind, IntoJs, Result, Scope, Script, Source, Value};

/// See [`Engine::set_common_js_runner`](crate::Engine::set_common_js_runner).
type Runner = Arc<dyn Fn(&mut Scope, &Module) -> Result<Vec<(String, Value)>> + Send + Sync>;
/// See [`Engine::set_built_in_modules`](crate::Engine::set_built_in_modules).
type BuiltIns = Arc<dyn Fn(&mut Scope, &str) -> Result<Option<Value>> + Send + Sync>;
/// See [`Engine::set_import_meta_hook`](crate::Engine::set_import_meta_hook).
type MetaHook = Arc<dyn Fn(&mut Scope, &Value, &str) -> Result<()> + Send + Sync>;

/// The host's part in loading modules, besides its loader.
#[derive(Default)]
pub(crate) struct HostModules {
    pub common_js_runner: Option<Runner>,
    pub built_ins: Option<BuiltIns>,
    pub meta_hook: Option<MetaHook>,
}

pub(crate) const MODULE_HOOKS: ModuleHooks =
    ModuleHooks { parse_json: fanjet_builtins::parse_json, run_hosted, built_in, finish_meta };

fn built_in(vm: &mut Vm, name: &str) -> JsResult<Option<Object>> {
    let Some(find) = State::of(vm).modules.built_ins.clone() else { return Ok(None) };
    let Some(exports) = run_body(vm, |vm| find(Scope::of(vm), name))? else { return Ok(None) };
    exports.raw(vm)?.require_object(vm).map(Some)
}

fn finish_meta(vm: &mut Vm, meta: Object, name: &str) -> JsResult<()> {
    let Some(hook) = State::of(vm).modules.meta_hook.clone() else { return Ok(()) };
    let meta = Value::new(vm, meta.into());
    run_body(vm, |vm| hook(Scope::of(vm), &meta, name))
}

fn run_hosted(vm: &mut Vm, record: RawModule) -> JsResult<()> {
    let module = Module::new(vm, record);
    let Some(runner) = State::of(vm).modules.common_js_runner.clone() else {
        let advice = "install `Part::CommonJs` from the fanjet-host crate";
        return Err(vm.type_error(format!("'{}' is CommonJS, which this engine cannot run: {advice}", module.name)));
    };
    for (name, value) in run_body(vm, |vm| runner(Scope::of(vm), &module))? {
        let value = value.raw(vm)?;
        record.set_export(vm, &name, value);
    }
    Ok(())
}

/// A module that an engine has loaded, and may not have run. It is a handle, with the rules of a [`Value`].
#[derive(Clone, Debug)]
pub struct Module {
    /// No script may see this.
    record: Value,
    name: Arc<str>,
    is_common_js: bool,
}

impl Module {
    fn new(vm: &mut Vm, record: RawModule) -> Self {
        Self { record: Value::new(vm, record.into()), name: record.name(vm), is_common_js: record.is_hosted(vm) }
    }

    fn access<T>(&self, scope: &mut Scope, run: impl FnOnce(&mut Vm, RawModule) -> JsResult<T>) -> Result<T> {
        scope.access(|vm| {
            let record = RawModule::from_value(self.record.raw(vm)?).expect("the handle was made from a module");
            run(vm, record)
        })
    }

    /// The name that it was loaded under.
    pub fn name(&self) -> &Arc<str> {
        &self.name
    }

    /// Whether it was compiled as CommonJS.
    pub fn is_common_js(&self) -> bool {
        self.is_common_js
    }

    /// Evaluates it unless that has been done, and gives its namespace, its value if it is JSON, or the object that it
    /// was [registered](Scope::register_module) with. There is none while it is at a top-level `await`.
    pub fn evaluate(&self, scope: &mut Scope) -> Result<Option<Value>> {
        self.access(scope, |vm, record| Ok(record.evaluate_now(vm)?.map(|value| Value::new(vm, value))))
    }

    /// Whether evaluating it would reach a top-level `await`. This loads what it imports.
    pub fn would_await(&self, scope: &mut Scope) -> Result<bool> {
        self.access(scope, |vm, record| record.would_await(vm))
    }

    /// A new namespace of a module that has been evaluated, which also exports `value` as `name`.
    pub fn namespace_with(&self, scope: &mut Scope, name: &str, value: impl IntoJs) -> Result<Value> {
        self.access(scope, |vm, record| {
            let value = value.into_js(vm)?;
            let namespace = record.namespace_with(vm, name, value)?;
            Ok(Value::new(vm, namespace))
        })
    }

    /// Its text, unless it is JSON or was [registered](Scope::register_module).
    pub fn source(&self, scope: &mut Scope) -> Result<Option<Arc<Source>>> {
        self.access(scope, |vm, record| Ok(record.source(vm)))
    }

    /// The code of a CommonJS module, as a function of `exports`, `require`, `module`, `__filename` and `__dirname`.
    pub fn function(&self, scope: &mut Scope) -> Result<Value> {
        self.access(scope, |vm, record| match record.new_function(vm) {
            Some(function) => Ok(Value::new(vm, function.into())),
            None => Err(vm.type_error(format!("'{}' is not CommonJS", self.name))),
        })
    }

    /// The names that ES modules expect a CommonJS module to export, in no order. `default` is always one.
    pub fn expected_exports(&self, scope: &mut Scope) -> Result<Vec<String>> {
        self.access(scope, |vm, record| Ok(record.export_names(vm)))
    }

    /// What [`ModuleLoader::import_meta`](crate::ModuleLoader::import_meta) gives for it.
    pub fn import_meta(&self, scope: &mut Scope) -> Result<Vec<(&'static str, String)>> {
        self.access(scope, |vm, record| Ok(record.meta_properties(vm)))
    }

    /// What [`Self::set_data`] gave it.
    pub fn data(&self, scope: &mut Scope) -> Result<Option<Value>> {
        self.access(scope, |vm, record| Ok(record.host_data(vm).map(|data| Value::new(vm, data))))
    }

    /// Keeps one value with the module, for as long as that lasts. A sealed engine undoes this with each request.
    pub fn set_data(&self, scope: &mut Scope, data: Option<&Value>) -> Result<()> {
        self.access(scope, |vm, record| {
            let data = data.map(|data| data.raw(vm)).transpose()?;
            record.set_host_data(vm, data);
            Ok(())
        })
    }
}

/// Loading modules by hand.
impl Scope {
    /// The name that the engine's loader gives `specifier` in the source called `referrer`.
    pub fn resolve_module(&mut self, specifier: &str, referrer: &str, kind: ImportKind) -> Result<Arc<str>> {
        self.access(|vm| vm.resolve_module(specifier, referrer, kind))
    }

    /// The module that `specifier` means in the source called `referrer`. It is loaded if need be, but not run.
    pub fn find_module(&mut self, specifier: &str, referrer: &str, kind: ImportKind) -> Result<Module> {
        self.access(|vm| {
            let record = vm.find_module(specifier, referrer, kind)?;
            Ok(Module::new(vm, record))
        })
    }

    /// Like [`Self::find_module`], for a name that the loader has given already.
    pub fn module_named(&mut self, name: &str) -> Result<Module> {
        self.access(|vm| {
            let record = vm.module_named(name)?;
            Ok(Module::new(vm, record))
        })
    }

    /// Whether the host has [registered](Self::register_module) a module called `name`.
    pub fn is_registered_module(&mut self, name: &str) -> Result<bool> {
        self.access(|vm| Ok(vm.is_defined_module(name)))
    }

    /// Unloads the module called `name`: it is loaded again when it is next asked for, and the old one is freed once
    /// nothing uses it. What has imported it keeps the old one.
    pub fn forget_module(&mut self, name: &str) -> Result<()> {
        self.access(|vm| {
            vm.forget_module(name);
            Ok(())
        })
    }

    /// Like [`Module::function`], for CommonJS that no loader has given. The engine does not remember it.
    pub fn common_js_function(&mut self, script: &Script) -> Result<Value> {
        self.access(|vm| {
            let code = script.as_common_js().ok_or_else(|| vm.type_error("The script is not CommonJS"))?;
            let function = vm.instantiate_code(Arc::clone(code), fanjet_runtime::Value::UNDEFINED);
            Ok(Value::new(vm, function.into()))
        })
    }
}
