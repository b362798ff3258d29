//! `WeakRef` (26.1) and `FinalizationRegistry` (26.2).

use fanjet_runtime::{Args, Function, Job, JsResult, Standard, Sweeper, Trace, Tracer, Value, Vm};

use super::weak_target;
use crate::support::{construct, receiver};

/// The internal slot of a `WeakRef`: its target, or undefined once that has been collected.
struct WeakRef(Value);

impl Trace for WeakRef {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.sweep_later();
    }

    fn sweep(&mut self, sweeper: &mut Sweeper) {
        if !sweeper.is_live(self.0) {
            self.0 = Value::UNDEFINED;
        }
    }
}

/// 26.1.1.1 WeakRef
pub fn new_weak_ref(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let target = weak_target(vm, args.get(0))?;
    vm.keep_during_job(target);
    Ok(construct(vm, args, Standard::WeakRefPrototype, WeakRef(target))?.into())
}

/// 26.1.3.2 WeakRef.prototype.deref
pub fn deref(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let target = receiver::<WeakRef>(vm, args)?.data(vm).0;
    vm.keep_during_job(target);
    Ok(target)
}

struct Registration {
    target: Value,
    held: Value,
    /// Undefined if there is none, or it has been collected.
    token: Value,
}

struct Registry {
    callback: Function,
    registrations: Vec<Registration>,
}

impl Trace for Registry {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.sweep_later();
        self.callback.trace(tracer);
        self.registrations.iter().for_each(|registration| registration.held.trace(tracer));
    }

    fn sweep(&mut self, sweeper: &mut Sweeper) {
        self.registrations.retain_mut(|Registration { target, held, token }| {
            if !sweeper.is_live(*token) {
                *token = Value::UNDEFINED;
            }
            let survives = sweeper.is_live(*target);
            if !survives {
                sweeper.enqueue_job(Job {
                    run: |vm, [callback, held, this]| callback.call(vm, this, &[held]).map(drop),
                    values: [self.callback.into(), *held, Value::UNDEFINED],
                });
            }
            survives
        });
    }

    fn external_size(&self) -> usize {
        size_of_val(&self.registrations[..])
    }
}

/// 26.2.1.1 FinalizationRegistry
pub fn new_registry(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let registry = Registry { callback: args.get(0).require_function(vm)?, registrations: Vec::new() };
    Ok(construct(vm, args, Standard::FinalizationRegistryPrototype, registry)?.into())
}

/// 26.2.3.2 FinalizationRegistry.prototype.register
pub fn register(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (registry, target, held) = (receiver::<Registry>(vm, args)?, weak_target(vm, args.get(0))?, args.get(1));
    if target == held {
        return Err(vm.type_error("The held value must not be the target"));
    }
    let token = args.get(2).defined().map_or(Ok(Value::UNDEFINED), |token| weak_target(vm, token))?;
    vm.charge(size_of::<Registration>())?;
    registry.data_mut(vm).registrations.push(Registration { target, held, token });
    Ok(Value::UNDEFINED)
}

/// 26.2.3.3 FinalizationRegistry.prototype.unregister
pub fn unregister(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let (registry, token) = (receiver::<Registry>(vm, args)?, weak_target(vm, args.get(0))?);
    let removed = registry.plain_data_mut(vm).registrations.extract_if(.., |registration| registration.token == token);
    Ok((removed.count() > 0).into())
}
