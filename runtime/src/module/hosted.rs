//! Modules that the host runs, such as CommonJS, and what a host needs in order to load modules itself.
//!
//! Such a module's exports are known only when it has run. So linking makes an empty box for each name that is
//! imported from it, and a box that the host leaves empty is an error then.

use std::sync::Arc;

use super::{Body, ImportKind, Module, link, link_and_evaluate, load, meta_properties, with_loader};
use crate::{Function, JsResult, Value, Vm};

/// Whether the host has yet to give this module's exports.
pub(super) fn has_not_run(vm: &Vm, module: Module) -> bool {
    module.is_hosted(vm) && !module.data(vm).has_exported
}

/// Has the host fill the boxes of the module's importers, unless it has.
pub(super) fn evaluate(vm: &mut Vm, module: Module) -> JsResult<()> {
    if !has_not_run(vm, module) {
        return Ok(());
    }
    let run_hosted = vm.module_hooks()?.run_hosted;
    run_hosted(vm, module)?;
    if let Some(name) = first_missing_export(vm, module) {
        return Err(vm.syntax_error(format!("{} does not provide an export named '{name}'", module.name(vm))));
    }
    module.plain_data_mut(vm).has_exported = true;
    if module.data(vm).namespace_box.is_some() {
        link::namespace(vm, module)?;
    }
    Ok(())
}

fn first_missing_export(vm: &Vm, module: Module) -> Option<String> {
    let missing = module.data(vm).exports.iter().filter(|&(_, &export)| link::is_empty_box(export));
    missing.map(|(name, _)| name.to_string()).min()
}

impl Module {
    /// The name that it was loaded under.
    pub fn name(self, vm: &Vm) -> Arc<str> {
        Arc::clone(&self.data(vm).name)
    }

    /// Whether the host runs it.
    pub fn is_hosted(self, vm: &Vm) -> bool {
        matches!(self.data(vm).body, Body::Hosted(_))
    }

    /// A new closure of its code, if the host runs it.
    pub fn new_function(self, vm: &mut Vm) -> Option<Function> {
        let Body::Hosted(code) = self.data(vm).body.clone() else { return None };
        Some(vm.instantiate_code(code, Value::UNDEFINED))
    }

    /// The properties that the loader gives its `import.meta`.
    pub fn meta_properties(self, vm: &mut Vm) -> Vec<(&'static str, String)> {
        let name = self.name(vm);
        meta_properties(vm, &name)
    }

    /// What the host keeps with it.
    pub fn host_data(self, vm: &Vm) -> Option<Value> {
        self.data(vm).host_data
    }

    /// Changes [`Self::host_data`].
    pub fn set_host_data(self, vm: &mut Vm, data: Option<Value>) {
        self.data_mut(vm).host_data = data;
    }

    /// The names that have a box. For a module that the host runs, they are those that have been imported so far.
    pub fn export_names(self, vm: &Vm) -> Vec<String> {
        self.data(vm).exports.keys().map(ToString::to_string).collect()
    }

    /// Gives one export its value, during [`ModuleHooks::run_hosted`](super::ModuleHooks::run_hosted).
    pub fn set_export(self, vm: &mut Vm, name: &str, value: Value) {
        let name = vm.atom(name);
        let export = link::export_box(vm, self, name);
        link::fill_box(vm, export, value);
    }

    /// The value of JSON, the object that the host defined it by, or else its namespace once it has been evaluated.
    /// There is none while it is at a top-level `await`.
    pub fn evaluate_now(self, vm: &mut Vm) -> JsResult<Option<Value>> {
        if let Some(value) = self.data(vm).value {
            return Ok(Some(value));
        }
        let evaluation = link_and_evaluate(vm, self)?;
        evaluation.mark_handled(vm);
        match evaluation.outcome(vm) {
            Some(Ok(_)) => link::namespace(vm, self).map(Some),
            Some(Err(error)) => Err(vm.throw(error)),
            None => Ok(None),
        }
    }
}

impl Vm {
    /// The name that the loader gives `specifier` in the source called `referrer`.
    pub fn resolve_module(&mut self, specifier: &str, referrer: &str, kind: ImportKind) -> JsResult<Arc<str>> {
        with_loader(self, |loader| loader.resolve(specifier, referrer, kind))
    }

    /// The module that `specifier` means in the source called `referrer`. It is loaded if need be, but not evaluated.
    pub fn find_module(&mut self, specifier: &str, referrer: &str, kind: ImportKind) -> JsResult<Module> {
        load(self, specifier, referrer, kind)
    }
}
