//! What a `FinalizationRegistry` holds.

use std::collections::BTreeSet;

use crate::{DataObject, Function, Job, JsResult, Sweeper, Trace, Tracer, Value, Vm};

/// About what a registration takes in the list and the tree.
const REGISTRATION_BYTES: usize = 80;

#[derive(Trace)]
struct Registration {
    serial: u64,
    /// Undefined once it is unregistered. The next sweep removes it.
    target: Value,
    held: Value,
    /// Undefined if there is none, or it has been collected.
    token: Value,
}

/// The targets that a `FinalizationRegistry` watches, and its callback.
pub struct Registrations {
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

// SAFETY: held values are traced, and each target or token that may have died is swept.
unsafe impl Trace for Registrations {
    fn trace(&self, tracer: &mut Tracer) {
        let Self { callback, registrations, first_recent, tokens: _, first_unlisted: _, next_serial: _ } = self;
        callback.trace(tracer);
        if !tracer.sweep_later() {
            return registrations.trace(tracer);
        }
        let first = if tracer.wants_old_entries() { 0 } else { *first_recent };
        for registration in &registrations[first..] {
            registration.held.trace(tracer);
        }
    }

    fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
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
                    run: |vm, callback, held, this| callback.call(vm, this, &[held]).map(drop),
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

impl Registrations {
    /// None yet.
    pub fn new(callback: Function) -> Self {
        Self {
            callback,
            registrations: Vec::new(),
            tokens: BTreeSet::new(),
            first_unlisted: 0,
            next_serial: 0,
            first_recent: 0,
        }
    }

    /// Has the callback called with `held` once `target` has died. `token` is `undefined` if there is none.
    pub fn register(vm: &mut Vm, registry: DataObject<Self>, target: Value, held: Value, token: Value) -> JsResult<()> {
        vm.charge(REGISTRATION_BYTES)?;
        let registry = registry.data_mut(vm);
        let serial = registry.next_serial;
        registry.next_serial += 1;
        registry.registrations.push(Registration { serial, target, held, token });
        Ok(())
    }

    /// Ends the registrations that were made with `token`, and tells whether there were any.
    pub fn unregister(vm: &mut Vm, registry: DataObject<Self>, token: Value) -> bool {
        let token = token.bits();
        let registry = registry.plain_data_mut(vm);
        let Self { registrations, tokens, first_unlisted, next_serial, .. } = registry;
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
        found
    }
}
