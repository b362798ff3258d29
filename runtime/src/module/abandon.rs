//! Modules whose call was ended, by a limit or a cancellation, before they had run to their end.
//!
//! The specification has no such state. A module in it must not pass for evaluated, and nothing may wait for it, so the
//! next import of its name makes a new one from the same code.

use fanjet_bytecode::Compiled;

use super::{Body, Module, ModuleSource, Registry, Status, register};
use crate::{JsResult, Vm};

impl Module {
    /// A cycle is abandoned as a whole.
    pub(super) fn is_abandoned(self, vm: &Vm) -> bool {
        self.data(vm).is_abandoned || self.root(vm).data(vm).is_abandoned
    }
}

/// `module`, or a new one in its place if it was abandoned.
pub(super) fn renewed(vm: &mut Vm, module: Module) -> JsResult<Module> {
    let record = module.data(vm);
    match &record.body {
        Body::Source(code) if module.is_abandoned(vm) => {
            let name = record.name.clone();
            let source = ModuleSource::Code(Compiled::Module(code.clone()));
            register(vm, name, source)
        }
        _ => Ok(module),
    }
}

/// Abandons `modules`, and those of their imports that have not started, since these may be linked to them.
pub(super) fn with_unstarted_imports(vm: &mut Vm, mut modules: Vec<Module>) {
    while let Some(module) = modules.pop() {
        let record = module.plain_data_mut(vm);
        if !matches!(record.body, Body::Source(_)) {
            // A module that the host runs can run again as it is.
            if record.status == Status::Evaluating {
                record.status = Status::Linked;
            }
        } else if record.status != Status::Unlinked && !record.is_abandoned {
            record.is_abandoned = true;
            let imports = &module.data(vm).requested;
            modules.extend(imports.iter().filter(|import| import.data(vm).status == Status::Linked));
        }
    }
}

impl Vm {
    /// Abandons the modules that the current call has left at a top-level `await`, and those that wait for them.
    pub fn abandon_awaiting_modules(&mut self) {
        if self.fault().is_some() {
            return;
        }
        let Some(registry) = self.realm_state_if_made::<Registry>() else { return };
        let call = self.current_call();
        let registered = registry.data(self).modules.values().copied();
        let mut modules: Vec<_> = registered.filter(|module| module.data(self).evaluation.depends_on(call)).collect();
        while let Some(module) = modules.pop() {
            let record = module.plain_data_mut(self);
            if record.status != Status::Evaluated && !record.is_abandoned {
                record.is_abandoned = true;
                modules.extend(&record.evaluation.async_parents);
            }
        }
    }
}
