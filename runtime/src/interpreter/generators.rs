//! The instructions that make, resume and suspend generators.

use fanjet_bytecode::{GeneratorLayout, Reg, Regs};
use fanjet_typefeedback::Slot;

use super::Frame;
use super::operations::closure;
use crate::{Generator, GeneratorState, Value, Vm};

/// Only `GeneratorBody` gives a body away, and its caller passes it the generator.
#[inline(always)]
pub(super) fn generator(value: Value) -> Generator {
    value.as_generator().expect("a body is called on its generator")
}

fn layout(frame: &Frame) -> &GeneratorLayout {
    frame.code().generator.as_deref().expect("only a body resumes and yields")
}

#[inline(never)]
pub(super) fn create(vm: &mut Vm, frame: &Frame, callee: Reg, values: Regs, slot: Slot) -> Generator {
    let body = frame.cell().generator_body(vm, slot);
    Generator::new(vm, closure(frame.cursor().get(callee)), body, frame.cursor().slice(values))
}

/// Gives the instruction to go on at, if the generator is at a resume point.
#[inline(never)]
pub(super) fn resume(vm: &mut Vm, frame: &Frame) -> Option<u32> {
    let r = frame.cursor();
    let generator = generator(r.get(Reg::THIS));
    vm.will_change(generator.0.0);
    let layout = layout(frame);
    let point = layout.points.get((generator.state().0 & GeneratorState::COMPARED) as usize)?;
    let value = r.get(Reg::FIRST_PARAMETER);
    let mode = r.get(Reg(Reg::FIRST_PARAMETER.0 + 1));
    let slots = generator.slots();
    for saved in &layout.fixed {
        r.set(saved.reg, slots[saved.slot as usize].get());
    }
    for saved in &*point.saved {
        r.set(saved.reg, slots[saved.slot as usize].replace(Value::UNDEFINED));
    }
    r.set(point.received, value);
    r.set(point.mode(), mode);
    generator.set_state(GeneratorState::RUNNING);
    Some(point.pc)
}

#[inline(never)]
pub(super) fn suspend(vm: &mut Vm, frame: &Frame, generator: Generator, index: u32) {
    let point = &layout(frame).points[index as usize];
    let slots = generator.slots();
    for saved in &*point.saved {
        slots[saved.slot as usize].set(frame.cursor().get(saved.reg));
    }
    vm.write_barrier(generator.0.0);
    generator.suspend_at(index, point.delegate_slot);
}

#[inline]
pub(super) fn finish(generator: Generator) {
    generator.set_state(GeneratorState(GeneratorLayout::FINISHED));
}
