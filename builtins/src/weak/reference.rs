//! `WeakRef` (26.1).

use fanjet_runtime::{Args, JsResult, Standard, Trace, Value, Vm, WeakValue};

use super::weak_target;
use crate::support::{construct, receiver};

/// The internal slot of a `WeakRef`: its target, or undefined once that has been collected.
#[derive(Trace)]
struct WeakRef(WeakValue);

/// 26.1.1.1 WeakRef
pub fn new_weak_ref(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let target = weak_target(vm, args.get(0))?;
    vm.keep_during_job(target);
    Ok(construct(vm, args, Standard::WeakRefPrototype, WeakRef(WeakValue::new(target)))?.into())
}

/// 26.1.3.2 WeakRef.prototype.deref
pub fn deref(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let target = receiver::<WeakRef>(vm, args)?.data(vm).0.get();
    vm.keep_during_job(target);
    Ok(target)
}
