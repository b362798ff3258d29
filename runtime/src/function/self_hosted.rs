//! The bytecode of the built-ins that are written in JavaScript, which all engines of a process share.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use fanjet_bytecode::{FunctionCode, ScriptFunction, compile_self_hosted};
use fanjet_platform::fork;

/// By the address of the function's text, and the name that it has been given.
struct Compiled(BTreeMap<(usize, &'static str), Arc<FunctionCode>>);

static COMPILED: Mutex<Compiled> = Mutex::new(Compiled(BTreeMap::new()));

impl fork::Shared for Compiled {
    fn hold_still() -> MutexGuard<'static, Self> {
        COMPILED.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn forget_threads(&mut self) {}
}

pub(super) fn bytecode(name: &'static str, function: &'static ScriptFunction) -> Arc<FunctionCode> {
    static PROTECTED: Once = Once::new();
    PROTECTED.call_once(fork::protect::<Compiled>);
    let compiled = || <Compiled as fork::Shared>::hold_still();
    let key = (std::ptr::from_ref(function).addr(), name);
    if let Some(code) = compiled().0.get(&key) {
        return Arc::clone(code);
    }
    let code = compile_self_hosted(name, function).unwrap_or_else(|error| panic!("{error}, in the built-in {name}"));
    Arc::clone(compiled().0.entry(key).or_insert(code))
}
