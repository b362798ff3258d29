//! Modules that the host runs, such as CommonJS, and what a host needs in order to load modules itself.
//!
//! Such a module's exports are known only when it has run. So linking makes an empty box for each name that is
//! imported from it, and a box that the host leaves empty is an error then.

use std::sync::Arc;

use fanjet_bytecode::Source;
use rustc_hash::FxHashSet;

use super::{
    Body, ImportKind, Module, Status, add_record, link, link_and_evaluate, load, load_named, meta_properties,
    registered, registry, with_loader,
};
use crate::{Function, JsResult, Object, Promise, Value, Vm};

/// The module that the host has defined as `name`, or that is one of its built-in ones.
pub(super) fn defined(vm: &mut Vm, name: &str) -> JsResult<Option<Module>> {
    if vm.is_defined_module(name) {
        return Ok(registered(vm, name));
    }
    let Some(hooks) = vm.modules.hooks else { return Ok(None) };
    (hooks.built_in)(vm, name)?.map(|exports| define(vm, name, exports)).transpose()
}

pub(super) fn define(vm: &mut Vm, name: &str, exports: Object) -> JsResult<Module> {
    let module = add_record(vm, name.into(), Body::Defined, None, Some(exports.into()));
    for key in exports.enumerable_keys(vm)?.iter() {
        let value = exports.get(vm, key)?;
        if let Some(name) = key.as_atom() {
            let export = link::new_box(vm);
            link::fill_box(vm, export, value);
            module.data_mut(vm).exports.insert(name, export);
        }
    }
    Ok(module)
}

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

    /// Its text, unless it is JSON or the host has defined it.
    pub fn source(self, vm: &Vm) -> Option<Arc<Source>> {
        match &self.data(vm).body {
            Body::Source(code) => Some(Arc::clone(&code.body.source)),
            Body::Hosted(code) => Some(Arc::clone(&code.source)),
            Body::Json | Body::Defined => None,
        }
    }

    /// Whether evaluating it would reach a top-level `await`. This loads and links what it imports.
    pub fn would_await(self, vm: &mut Vm) -> JsResult<bool> {
        link::link(vm, self)?;
        let mut seen = FxHashSet::from_iter([Value::from(self)]);
        let mut open = vec![self];
        while let Some(module) = open.pop() {
            let record = module.data(vm);
            if record.status == Status::Evaluated {
                continue;
            }
            if matches!(&record.body, Body::Source(code) if code.body.flavor.is_async()) {
                return Ok(true);
            }
            open.extend(record.requested.iter().filter(|&&import| seen.insert(import.into())));
        }
        Ok(false)
    }

    /// A new namespace of a module that has been evaluated, with one more export.
    pub fn namespace_with(self, vm: &mut Vm, name: &str, value: Value) -> JsResult<Value> {
        link::namespace_with(vm, self, name, value)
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

    /// Whether [`Self::define_module`] has made a module called `name`.
    pub fn is_defined_module(&mut self, name: &str) -> bool {
        registered(self, name).is_some_and(|module| matches!(module.data(self).body, Body::Defined))
    }

    /// The module that the loader calls `name`. It is loaded if need be, but not evaluated.
    pub fn module_named(&mut self, name: &str) -> JsResult<Module> {
        load_named(self, name.into())
    }

    /// Like [`Self::run_module`], for the module that the loader calls `name`.
    pub fn run_module_named(&mut self, name: &str) -> JsResult<Promise> {
        let module = self.module_named(name)?;
        link_and_evaluate(self, module)
    }

    /// Has the module called `name` loaded again when it is next asked for. What has imported it keeps the old one.
    pub fn forget_module(&mut self, name: &str) {
        if let Some(module) = registry(self).data_mut(self).modules.remove(name) {
            self.keep_during_job(module.into());
        }
    }

    /// The namespace of the module called `name` or, if there is none, of the one that the host would import by it.
    pub fn namespace_for_host(&mut self, name: &str) -> JsResult<Value> {
        let module = match registered(self, name) {
            Some(module) => module,
            None if self.modules.loader.is_some() => load(self, name, "", ImportKind::Import)?,
            None => return Err(self.reference_error(format!("No module called '{name}' has been loaded"))),
        };
        // Asking a finished module to evaluate would be a change that a sealed engine has to undo.
        let record = module.data(self);
        if record.status == Status::Evaluated && !record.evaluation.has_failed() && record.value.is_none() {
            return link::namespace(self, module);
        }
        let unfinished = || format!("The module '{name}' is still at a top-level await");
        module.evaluate_now(self)?.ok_or_else(|| self.type_error(unfinished()))
    }

    /// The module that `specifier` means in the source called `referrer`. It is loaded if need be, but not evaluated.
    pub fn find_module(&mut self, specifier: &str, referrer: &str, kind: ImportKind) -> JsResult<Module> {
        load(self, specifier, referrer, kind)
    }
}
