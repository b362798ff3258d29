//! `FinalizationRegistry` (26.2).

use std::collections::BTreeSet;

use fanjet_runtime::{Args, Function, Job, JsResult, Standard, Sweeper, Trace, Tracer, Value, Vm};

use super::weak_target;
use crate::support::{construct, receiver};

/// About what a registration takes in the list and the tree.
const REGISTRATION_BYTES: usize = 80;

struct Registration {
    serial: u64,
    /// Undefined once it is unregistered. The next sweep removes it.
    target: Value,
    held: Value,
    /// Undefined if there is none, or it has been collected.
    token: Value,
}

struct Registry {
    callback: Function,
    /// In the order of registration, which is that of the callbacks.
    registrations: Vec<Registration>,
    /// The bits of each token, with the serial number of each of its registrations. It is filled only by `unregister`,
    /// which many programs never call.
    tokens: BTreeSet<(u64, u64)>,
    /// The serial number from which on `tokens` has not been filled.
    first_unlisted: u64,
    next_serial: u64,
    /// All that the registrations before this index refer to has survived a collection, so a minor one skips them.
    first_recent: usize,
}

impl Trace for Registry {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.sweep_later();
        self.callback.trace(tracer);
        let first = if tracer.is_full() { 0 } else { self.first_recent };
        for registration in &self.registrations[first..] {
            registration.held.trace(tracer);
        }
    }

    fn sweep(&mut self, sweeper: &mut Sweeper) {
        let first = if sweeper.is_full() { 0 } else { self.first_recent };
        let ended = self.registrations.extract_if(first.., |Registration { serial, target, held, token }| {
            if target.is_undefined() {
                return true;
            }
            let survives = sweeper.is_live(*target);
            if !survives || !sweeper.is_live(*token) {
                self.tokens.remove(&(token.bits(), *serial));
                *token = Value::UNDEFINED;
            }
            if !survives {
                sweeper.enqueue_job(Job {
                    run: |vm, [callback, held, this]| callback.call(vm, this, &[held]).map(drop),
                    values: [self.callback.into(), *held, Value::UNDEFINED],
                });
            }
            !survives
        });
        ended.for_each(drop);
        self.first_recent = self.registrations.len();
    }

    fn external_size(&self) -> usize {
        self.registrations.len() * REGISTRATION_BYTES
    }
}

/// 26.2.1.1 FinalizationRegistry
pub fn new_registry(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let registry = Registry {
        callback: args.get(0).require_function(vm)?,
        registrations: Vec::new(),
        tokens: BTreeSet::new(),
        first_unlisted: 0,
        next_serial: 0,
        first_recent: 0,
    };
    Ok(construct(vm, args, Standard::FinalizationRegistryPrototype, registry)?.into())
}

/// 26.2.3.2 FinalizationRegistry.prototype.register
pub fn register(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let registry = receiver::<Registry>(vm, args)?;
    let target = weak_target(vm, args.get(0))?;
    let held = args.get(1);
    if target == held {
        return Err(vm.type_error("The held value must not be the target"));
    }
    let token = args.get(2).defined().map_or(Ok(Value::UNDEFINED), |token| weak_target(vm, token))?;
    vm.charge(REGISTRATION_BYTES)?;
    let registry = registry.data_mut(vm);
    let serial = registry.next_serial;
    registry.next_serial += 1;
    registry.registrations.push(Registration { serial, target, held, token });
    Ok(Value::UNDEFINED)
}

/// 26.2.3.3 FinalizationRegistry.prototype.unregister
pub fn unregister(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let registry = receiver::<Registry>(vm, args)?;
    let token = weak_target(vm, args.get(0))?.bits();
    let registry = registry.plain_data_mut(vm);
    let Registry { registrations, tokens, first_unlisted, next_serial, .. } = registry;
    let first = registrations.partition_point(|it| it.serial < *first_unlisted);
    let unlisted = registrations[first..].iter().filter(|it| !it.token.is_undefined());
    tokens.extend(unlisted.map(|it| (it.token.bits(), it.serial)));
    *first_unlisted = *next_serial;

    let mut found = false;
    for (_, serial) in tokens.extract_if((token, 0)..=(token, u64::MAX), |_| true) {
        let index = registrations.partition_point(|it| it.serial < serial);
        registrations[index] =
            Registration { serial, target: Value::UNDEFINED, held: Value::UNDEFINED, token: Value::UNDEFINED };
        found = true;
    }
    Ok(found.into())
}
