//! Records in an error which functions were running, and which were awaiting them.

mod frame;

use std::sync::Arc;

pub use self::frame::{Entrance, StackFrame};
use crate::{FeedbackCell, List, Object, PropertyFlags, Standard, Value, Vm};
use fanjet_bytecode::SourceMapReader;

/// What an engine needs to show stacks.
#[derive(Default)]
pub struct StackTraces {
    /// With none, frames show the places of the code that ran.
    pub source_map_reader: Option<SourceMapReader>,
    /// Whether `Error.prepareStackTrace` is running. It is not asked about the errors that it makes itself.
    pub is_preparing: bool,
}

impl Vm {
    /// How many frames an error records, unless `Error.stackTraceLimit` says otherwise.
    pub const DEFAULT_STACK_TRACE_LIMIT: usize = 10;

    /// Records the current stack in `object`, from the caller of `below` if that is running.
    ///
    /// The record is a list: the count of running frames, and then a cell and an instruction for each frame.
    pub fn capture_stack(&mut self, object: Object, below: Option<FeedbackCell>) {
        let limit = self.standard_if_made(Standard::Error).and_then(|error| error.peek(self, "stackTraceLimit"));
        let limit = limit.map_or(Self::DEFAULT_STACK_TRACE_LIMIT, |limit| limit.as_number().unwrap_or(0.0) as usize);
        let below = below.and_then(|below| {
            self.frames().position(|(cell, _)| cell.family() == below.family() || cell.is_body_of(below))
        });
        let callers = self.frames().skip(below.map_or(0, |index| index + 1));
        let is_visible = |(cell, _): &(FeedbackCell, u32)| cell.is_user_code();
        let as_values = |(cell, pc): (FeedbackCell, u32)| [Value::from(cell), pc.into()];

        let mut record = vec![Value::UNDEFINED];
        record.extend(callers.filter(is_visible).take(limit).flat_map(as_values));
        let running = record.len() / 2;
        record[0] = (running as u32).into();
        record.extend(self.awaiting_frames().filter(is_visible).take(limit - running).flat_map(as_values));
        let record = self.with_root(&record, |vm| vm.new_list(&record));
        object.insert(self, self.symbols.stack_frames, record, PropertyFlags::HIDDEN);
    }

    /// The stack that was recorded in `object`, innermost frame first.
    pub fn recorded_stack(&mut self, object: Object) -> Option<Vec<StackFrame>> {
        let record = List::from_value(object.named_property(self, self.symbols.stack_frames)?.value)?;
        let (running, pairs) = record.values().split_first()?;
        let running = running.as_int()? as usize;
        let frame = |pair: &[Value]| self.stack_frame(FeedbackCell::from_value(pair[0])?, pair[1].as_int()? as u32);
        let mut frames: Vec<StackFrame> = pairs.chunks_exact(2).map(frame).collect::<Option<_>>()?;
        for index in 1..running {
            if frames[index].constructs(&frames[index - 1].code) {
                frames[index - 1].entrance = Entrance::Construct;
            }
        }
        for frame in &mut frames[running..] {
            frame.entrance = Entrance::Await;
        }
        Some(frames)
    }

    pub(crate) fn stack_frame(&self, cell: FeedbackCell, pc: u32) -> Option<StackFrame> {
        Some(StackFrame::new(Arc::clone(cell.code()?), pc, self.stack_traces.source_map_reader))
    }
}
