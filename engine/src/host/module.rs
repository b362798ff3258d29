//! Lets a host load and run modules by rules of its own, as CommonJS needs.

use std::sync::Arc;

use fanjet_runtime::{JsResult, Module as RawModule, ModuleHooks, Vm};

use super::run_body;
use crate::state::State;
use crate::{ImportKind, Result, Scope, Value};

/// See [`Engine::set_common_js_runner`](crate::Engine::set_common_js_runner).
pub(crate) type Runner = Arc<dyn Fn(&mut Scope, &Module) -> Result<Vec<(String, Value)>> + Send + Sync>;

pub(crate) const MODULE_HOOKS: ModuleHooks = ModuleHooks { parse_json: fanjet_builtins::parse_json, run_hosted };

fn run_hosted(vm: &mut Vm, record: RawModule) -> JsResult<()> {
    let module = Module::new(vm, record);
    let Some(runner) = State::of(vm).common_js_runner.clone() else {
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
}
