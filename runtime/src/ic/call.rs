//! The feedback of calls, constructions and `instanceof`.

use fanjet_typefeedback::{CallSlot, Word};

use super::SlotPtr;
use crate::{CellKind, FeedbackCell, Function, JsResult, Value, Vm};

/// Counts a use of `target` at a site.
#[inline(always)]
pub(crate) fn record_target(vm: &mut Vm, mut slot: SlotPtr<CallSlot>, target: Function) {
    // Bound functions and proxies share a cell, but not what they do.
    let shares_code = matches!(target.kind(), CellKind::Closure | CellKind::Native);
    let family = || if shares_code { Value::from(target.cell().family()).into() } else { Word::NONE };
    if slot.record(Value::from(target).into(), family) {
        vm.tenure(target);
    }
}

/// Counts a call of `callee` at a site of `caller`, and gives the function to enter: for a self-hosted built-in, the
/// site's own copy, so that its feedback is not mixed with other callers'.
#[inline(always)]
pub(crate) fn record_call(vm: &mut Vm, caller: FeedbackCell, slot: SlotPtr<CallSlot>, callee: Function) -> Function {
    record_target(vm, slot, callee);
    if callee.is_self_hosted() { companion(vm, caller, slot, callee) } else { callee }
}

#[inline(never)]
fn companion(vm: &mut Vm, caller: FeedbackCell, mut slot: SlotPtr<CallSlot>, callee: Function) -> Function {
    let code = |function: Function| function.code().map(std::sync::Arc::as_ptr);
    match Value::from_word(slot.companion).as_function() {
        Some(copy) if code(copy) == code(callee) && copy.context() == callee.context() => copy,
        // Copies that made copies would never stop in a recursion.
        None if caller.builtin().is_none() => {
            let copy = vm.clone_builtin(callee);
            slot.companion = Value::from(copy).into();
            caller.write_barrier(vm);
            copy
        }
        _ => callee,
    }
}

/// Counts a use of `target`, which is expected to be a function.
#[inline]
pub(crate) fn record_value(vm: &mut Vm, mut slot: SlotPtr<CallSlot>, target: Value) {
    match target.as_function() {
        Some(function) => record_target(vm, slot, function),
        None => slot.record_unknown(),
    }
}

/// `value instanceof constructor`
#[inline]
pub(crate) fn instance_of(vm: &mut Vm, slot: SlotPtr<CallSlot>, value: Value, constructor: Value) -> JsResult<bool> {
    record_value(vm, slot, constructor);
    value.instance_of(vm, constructor)
}
