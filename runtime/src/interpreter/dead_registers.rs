//! Keeps long-lived interpreter frames from holding on to what they no longer use. See `gc::stale`.

use fanjet_bytecode::{Liveness, Op, Reg};

use super::Frame;
use crate::{FrameRecord, Value, Vm};

/// Only the outermost frames live for long.
const MAX_FRAMES: usize = 16;
/// Bounds the analysis of one function, in instructions times registers.
const MAX_ANALYSIS: usize = 1 << 20;

impl Vm {
    /// Clears the dead registers of frames that are in a call. Those in a loop are also made to pause at its next turn.
    pub(crate) fn tidy_frames(&mut self) {
        // SAFETY: a record is unlinked before its activation ends.
        let record = |pointer: *const FrameRecord| unsafe { pointer.as_ref() };
        let mut interpreted = Vec::new();
        let mut next = self.top_frame;
        while let Some(record) = record(next) {
            if record.code & FrameRecord::NATIVE_TAG == 0 {
                interpreted.push(next);
            }
            next = record.previous;
        }
        for pointer in interpreted.into_iter().rev().take(MAX_FRAMES) {
            // SAFETY: a record that is not native code's is the start of a `Frame`.
            let frame = unsafe { &*pointer.cast::<Frame>() };
            frame.withhold_budget();
            // The top frame may be past the place that it last saved.
            if pointer != self.top_frame {
                frame.clear_dead_registers();
            }
        }
    }
}

impl Frame {
    fn withhold_budget(&self) {
        let is_around = |op: &Op| matches!(*op, Op::LoopHeader { end } if self.pc() < end);
        if self.cell().budget() > 0 && self.code().ops[..=self.pc() as usize].iter().any(is_around) {
            self.withheld_budget.update(|withheld| withheld.saturating_add(self.cell().budget()));
            self.cell().set_budget(0);
        }
    }

    /// For a frame that has paused at a loop's header.
    pub(super) fn finish_tidying(&self) {
        if let withheld @ 1.. = self.withheld_budget.take() {
            self.cell().set_budget(self.cell().budget().saturating_add(withheld));
            self.clear_dead_registers();
        }
    }

    fn clear_dead_registers(&self) {
        let code = self.code();
        let pc = self.pc();
        if code.ops.len() * usize::from(code.register_count) > MAX_ANALYSIS {
            return;
        }
        let liveness = Liveness::new(code);
        for reg in (Reg::FIRST_PARAMETER.0..code.register_count).map(Reg) {
            if !liveness.is_live_before(pc, reg) && !liveness.is_live_after(pc, reg) {
                self.cursor().set(reg, Value::UNDEFINED);
            }
        }
    }
}
