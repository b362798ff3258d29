//! The hooks by which the runtime reaches the optimizing tier.

use std::rc::Rc;
use std::sync::Arc;

use fanjet_optimizer::EntryPoint;
use fanjet_platform::processor::return_address_in;
use fanjet_regexp::{Regex, Width};
use fanjet_runtime::interpreter::{Frame, OsrEntry, Resumption};
use fanjet_runtime::{FeedbackCell, FrameRecord, Function, Sweeper, Tiering, Tracer, Vm, Watchpoint};

use super::Jit;

pub(super) struct Hooks(pub Rc<Jit>);

// SAFETY: every clone of the `Rc` belongs to one engine, which moves between threads as a whole.
unsafe impl Send for Hooks {}

impl Hooks {
    fn entry_for(&self, vm: &mut Vm, frame: &Frame) -> Option<OsrEntry> {
        let address = self.0.code_for(vm, frame.cell(), EntryPoint::Middle(frame.pc()))?;
        // SAFETY: code for the middle of a function is compiled with this signature.
        Some(unsafe { std::mem::transmute::<usize, OsrEntry>(address) })
    }
}

// SAFETY: the code is the optimizer's, and each compilation's tables list the cells and shapes that it uses.
unsafe impl Tiering for Hooks {
    fn function_is_hot(&self, vm: &mut Vm, function: Function) {
        self.0.code_for(vm, function.cell(), EntryPoint::Call);
    }

    fn loop_is_hot(&self, vm: &mut Vm, frame: &Frame) -> Option<OsrEntry> {
        self.entry_for(vm, frame)
    }

    fn resume_entry(&self, vm: &mut Vm, frame: &Frame) -> Option<OsrEntry> {
        let entry = self.entry_for(vm, frame)?;
        let pc = frame.pc();
        let state = self.0.state.borrow();
        let code = state.code(frame.cell(), EntryPoint::Middle(pc))?;
        let resumption =
            Resumption { pc, entry, stack_bytes: code.tables.stack_bytes, fuel: &raw const code.status.fuel };
        // SAFETY: the code is for this place, and retiring it takes the offer back.
        unsafe { frame.cell().offer_resumption(resumption) };
        Some(entry)
    }

    fn pattern_has_run(&self, regex: &Arc<Regex>, width: Width, work: u32) -> u32 {
        self.0.pattern_has_run(regex, width, work)
    }

    fn invalidate(&self, vm: &mut Vm, watchpoint: Watchpoint) {
        self.0.invalidate(vm, watchpoint);
    }

    fn service(&self, vm: &mut Vm) {
        // A poll can come from inside the tier or its observer, which then cannot walk the stack.
        if self.0.state.try_borrow_mut().is_ok() && self.0.observer.try_borrow_mut().is_ok() {
            self.0.observe(|observer| observer.service(vm));
        }
    }

    fn trace_stack(&self, stack: &[usize], tracer: &mut Tracer) {
        let mut state = self.0.state.borrow_mut();
        state.is_full_collection = tracer.is_full();
        for code in &state.retired {
            code.is_running.set(false);
        }
        let Some((&lowest, _)) = state.by_address.first_key_value() else { return };
        for word in stack.iter().copied().map(return_address_in).filter(|&word| word >= lowest) {
            let inside = |(start, code): &(&usize, &Rc<super::Code>)| word <= *start + code.native.size();
            if let Some((_, code)) = state.by_address.range(..=word).next_back().filter(inside) {
                code.is_running.set(true);
                code.trace(tracer);
                code.cell.clean_stack_for_next_call();
            }
        }
    }

    fn trace_roots(&self, tracer: &mut Tracer) {
        for pending in &self.0.state.borrow().pending {
            pending.compilation.trace(tracer);
        }
    }

    fn trace_code(&self, tier_data: u32, tracer: &mut Tracer) {
        if let Some(function) = self.0.state.borrow().functions.get(&tier_data) {
            for code in function.all_codes() {
                code.trace(tracer);
            }
        }
    }

    fn sweep(&self, sweeper: &mut Sweeper<'_>) {
        let mut state = self.0.state.borrow_mut();
        state.sweep(|cell| sweeper.is_live(cell));
        if sweeper.is_full() {
            state.drop_abandoned_compilations();
            for code in state.by_address.values() {
                code.service.borrow_mut().sweep(sweeper);
            }
        }
    }

    fn expand_frame(&self, code: usize, site: u32) -> Vec<(FeedbackCell, u32)> {
        let state = self.0.state.borrow();
        let code = state.by_status.get(&(code & !FrameRecord::NATIVE_TAG));
        code.and_then(|code| Some(code.frames_at(*code.tables.call_sites.get(site as usize)?).collect()))
            .unwrap_or_default()
    }
}
