//! Continues generators and async functions. With native code for the place, that takes no interpreter frame.

use std::cell::Cell;

use super::{Frame, OsrEntry, Stack, deoptimize, dispatch, with_frame};
use crate::{FeedbackCell, JsResult, List, Throw, Value, Vm};

/// Native code for one place at which a function goes on.
#[derive(Clone, Copy)]
pub struct Resumption {
    /// The index of the instruction after a `Suspend`.
    pub pc: u32,
    /// The code.
    pub entry: OsrEntry,
    /// The stack that it needs, with the frames of its exits.
    pub stack_bytes: usize,
    /// Once this is negative, the tiering hooks want to be asked again.
    pub fuel: *const Cell<i32>,
}

#[inline(always)]
fn checked(result: Value) -> JsResult<Value> {
    if result == Value::EXCEPTION { Err(Throw) } else { Ok(result) }
}

/// Runs native code on the saved `registers` themselves, if there is some. It takes and clears the live ones.
#[inline(always)]
pub(crate) fn resume_natively(vm: &mut Vm, cell: FeedbackCell, pc: u32, registers: List) -> Option<JsResult<Value>> {
    let resumption = cell.resumption(pc)?;
    // SAFETY: a resumption is forgotten before its code, which owns the fuel, is freed.
    if unsafe { &*resumption.fuel }.get() < 0 || !vm.can_enter_quickly(resumption.stack_bytes) {
        return None;
    }
    vm.note_write(registers.0);
    // SAFETY: the tiering hooks made this entry for this function and place, and the list has its registers.
    let result =
        vm.in_realm(cell.realm(), |vm| unsafe { (resumption.entry)(vm, registers.as_ptr().cast_mut().cast()) });
    Some(checked(if result == Value::OSR_EXIT { finish_after_exit(vm, cell) } else { result }))
}

#[cold]
#[inline(never)]
fn finish_after_exit(vm: &mut Vm, cell: FeedbackCell) -> Value {
    let frame = Frame::new(vm, cell, &[]);
    with_frame(vm, frame, &[], Stack::Granted, &mut |vm, frame| {
        frame.linked_while(vm, |vm| deoptimize::take_back(vm, frame, Value::OSR_EXIT).finish(vm, frame))
    })
}

/// Continues at `pc` in a frame with a copy of the saved `registers`.
#[inline(never)]
pub(crate) fn resume(vm: &mut Vm, cell: FeedbackCell, pc: u32, registers: List) -> JsResult<Value> {
    let frame = Frame::new(vm, cell, &[]);
    checked(with_frame(vm, frame, registers.as_ptr(), Stack::Check, &mut |vm, frame| {
        // The list outlasts this run, and native code will overwrite only the registers that are live when it suspends.
        registers.clear(vm);
        frame.set_pc(pc);
        frame.linked_while(vm, |vm| {
            let is_hot = frame.spend(frame.code().ops.len());
            let native =
                if is_hot || cell.tier_data() != 0 { vm.tiering.clone().resume_entry(vm, frame) } else { None };
            match native.map(|native| deoptimize::enter_native(vm, frame, native)) {
                None => dispatch::run(vm, frame, pc),
                Some(next) => next.finish(vm, frame),
            }
        })
    }))
}
