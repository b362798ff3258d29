//! `FinalizationRegistry` (26.2).

use std::collections::{BTreeMap, BTreeSet};

use fanjet_runtime::{Args, Function, Job, JsResult, Standard, Sweeper, Trace, Tracer, Value, Vm};

use super::weak_target;
use crate::support::{construct, receiver};

/// About what a registration takes in the two trees.
const REGISTRATION_BYTES: usize = 80;

struct Registration {
    target: Value,
    held: Value,
    /// Undefined if there is none, or it has been collected.
    token: Value,
}

struct Registry {
    callback: Function,
    /// By serial number, so that callbacks come in the order of registration.
    registrations: BTreeMap<u64, Registration>,
    /// The bits of each token, with the serial number of each of its registrations.
    tokens: BTreeSet<(u64, u64)>,
    next_serial: u64,
    /// All that the registrations before this one refer to has survived a collection, so a minor one skips them.
    first_recent: u64,
}

impl Trace for Registry {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.sweep_later();
        self.callback.trace(tracer);
        let first = if tracer.is_full() { 0 } else { self.first_recent };
        for (_, registration) in self.registrations.range(first..) {
            registration.held.trace(tracer);
        }
    }

    fn sweep(&mut self, sweeper: &mut Sweeper) {
        let first = if sweeper.is_full() { 0 } else { self.first_recent };
        self.first_recent = self.next_serial;
        let mut ended = Vec::new();
        for (&serial, Registration { target, held, token }) in self.registrations.range_mut(first..) {
            let survives = sweeper.is_live(*target);
            if !survives || !sweeper.is_live(*token) {
                self.tokens.remove(&(token.bits(), serial));
                *token = Value::UNDEFINED;
            }
            if !survives {
                ended.push(serial);
                sweeper.enqueue_job(Job {
                    run: |vm, [callback, held, this]| callback.call(vm, this, &[held]).map(drop),
                    values: [self.callback.into(), *held, Value::UNDEFINED],
                });
            }
        }
        for serial in ended {
            self.registrations.remove(&serial);
        }
    }

    fn external_size(&self) -> usize {
        self.registrations.len() * REGISTRATION_BYTES
    }
}

/// 26.2.1.1 FinalizationRegistry
pub fn new_registry(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let registry = Registry {
        callback: args.get(0).require_function(vm)?,
        registrations: BTreeMap::new(),
        tokens: BTreeSet::new(),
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
    registry.registrations.insert(serial, Registration { target, held, token });
    if !token.is_undefined() {
        registry.tokens.insert((token.bits(), serial));
    }
    Ok(Value::UNDEFINED)
}

/// 26.2.3.3 FinalizationRegistry.prototype.unregister
pub fn unregister(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let registry = receiver::<Registry>(vm, args)?;
    let token = weak_target(vm, args.get(0))?.bits();
    let registry = registry.plain_data_mut(vm);
    let count = registry.registrations.len();
    for (_, serial) in registry.tokens.extract_if((token, 0)..=(token, u64::MAX), |_| true) {
        registry.registrations.remove(&serial);
    }
    Ok((registry.registrations.len() < count).into())
}
