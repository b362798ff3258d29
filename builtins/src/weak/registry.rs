//! `FinalizationRegistry` (26.2).

use fanjet_runtime::{Args, JsResult, Registrations, Standard, Value, Vm};

use super::weak_target;
use crate::support::{construct, receiver};

/// 26.2.1.1 FinalizationRegistry
pub fn new_registry(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let registry = Registrations::new(args.get(0).require_function(vm)?);
    Ok(construct(vm, args, Standard::FinalizationRegistryPrototype, registry)?.into())
}

/// 26.2.3.2 FinalizationRegistry.prototype.register
pub fn register(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let registry = receiver::<Registrations>(vm, args)?;
    let target = weak_target(vm, args.get(0))?;
    let held = args.get(1);
    if target == held {
        return Err(vm.type_error("The held value must not be the target"));
    }
    let token = args.get(2).defined().map_or(Ok(Value::UNDEFINED), |token| weak_target(vm, token))?;
    Registrations::register(vm, registry, target, held, token)?;
    Ok(Value::UNDEFINED)
}

/// 26.2.3.3 FinalizationRegistry.prototype.unregister
pub fn unregister(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let registry = receiver::<Registrations>(vm, args)?;
    let token = weak_target(vm, args.get(0))?;
    let found = Registrations::unregister(vm, registry, token);
    Ok(found.into())
}
