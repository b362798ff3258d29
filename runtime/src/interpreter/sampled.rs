//! The calls of a function that is being sampled, which run their callees with twins. See `function::call_tree`.

use super::deoptimize::Next;
use super::{Frame, dispatch, enter_large};
use crate::{Function, Intrinsic, JsResult, Throw, Value, ValueList, Vm};

/// How many of `call`, `apply` and bound functions one call is followed through.
const MAX_INDIRECTIONS: u8 = 4;

#[cold]
#[inline(never)]
pub(super) fn call(vm: &mut Vm, frame: &Frame, function: Function, this: Value, args: &[Value]) -> JsResult<Value> {
    call_through(vm, frame, function, this, args, MAX_INDIRECTIONS)
}

/// An optimizer sees through the built-ins that only pass a call on, so the twin is that of their target.
fn call_through(
    vm: &mut Vm,
    frame: &Frame,
    function: Function,
    this: Value,
    args: &[Value],
    indirections: u8,
) -> JsResult<Value> {
    if function.code().is_some() || indirections == 0 || function.cell().realm() != frame.cell().realm() {
        return enter(vm, frame, function, [this, Value::UNDEFINED], args);
    }
    if let Some((target, this, leading)) = function.bound_parts() {
        let mut all = ValueList::from_slice(vm, leading);
        all.extend(vm, args);
        return call_through(vm, frame, target, this, &all, indirections - 1);
    }
    match (function.intrinsic(), this.as_function(), args) {
        (Some(Intrinsic::FunctionCall), Some(target), &[this, ref rest @ ..]) => {
            call_through(vm, frame, target, this, rest, indirections - 1)
        }
        (Some(Intrinsic::FunctionApply), Some(target), &[this, list, ..]) if list.is_object() => {
            let all = list.to_argument_list(vm)?;
            call_through(vm, frame, target, this, &all, indirections - 1)
        }
        _ => function.call(vm, this, args),
    }
}

#[cold]
#[inline(never)]
pub(super) fn construct(
    vm: &mut Vm,
    frame: &Frame,
    function: Function,
    new_target: Value,
    args: &[Value],
) -> JsResult<Value> {
    let run = |vm: &mut Vm, this| enter(vm, frame, function, [this, new_target], args);
    function.construct_by(vm, new_target, run).map(Value::from)
}

fn enter(
    vm: &mut Vm,
    caller: &Frame,
    function: Function,
    [this, new_target]: [Value; 2],
    args: &[Value],
) -> JsResult<Value> {
    let Some(twin) = caller.cell().twin_for_call(vm, caller.pc(), function) else {
        return function.enter(vm, this, new_target, args);
    };
    let frame = Frame::new(vm, twin, args);
    frame.spend(frame.code().ops.len());
    frame.count_invocation();
    let result = enter_large(vm, frame, [function.into(), this, new_target, function.context()]);
    if result == Value::EXCEPTION { Err(Throw) } else { Ok(result) }
}

/// Goes on at `header` with the family's feedback, so that a twin's long loop can get to native code.
pub(super) fn leave_twin(vm: &mut Vm, frame: &Frame, header: u32) -> Next {
    let twin = frame.cell();
    twin.note_cut_short(vm);
    let own_record = std::mem::replace(&mut vm.top_frame, frame.caller());
    // SAFETY: the two cells have the same code, and `frame` waits until the other has ended.
    let heir = unsafe { Frame::new(vm, twin.family(), frame.arguments()).with_registers(frame.cursor().0) };
    heir.set_pc(header);
    let result = heir.linked_while(vm, |vm| dispatch::run(vm, &heir, header));
    vm.top_frame = own_record;
    Next::End(result)
}
