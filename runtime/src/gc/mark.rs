//! Tracing each kind of cell, alone or with helper threads.
//!
//! Helpers trace only *plain* cells, which hold nothing but values. Rust data, code and shapes are not safe to share, so
//! helpers leave those to the script's thread.

use fanjet_heap::{CellPtr, Marker, Worker};

use super::collect::contents;
use crate::cell::trailing_values;
use crate::collection::Entries;
use crate::{CellKind, FeedbackCell, JsString, List, Object, Symbol, Trace, Tracer, Vm, object};

/// The script's thread.
struct Owner<'a> {
    vm: &'a Vm,
    tracer: &'a mut Tracer,
}

impl Worker for Owner<'_> {
    #[inline(always)]
    fn marker(&mut self) -> &mut Marker {
        &mut self.tracer.marker
    }

    #[inline(always)]
    fn trace(&mut self, cell: CellPtr) {
        self.vm.trace_cell(cell, self.tracer);
    }
}

struct Helper {
    tracer: Tracer,
    /// The cells that it has taken, and that are not plain.
    left_over: Vec<CellPtr>,
}

impl Worker for Helper {
    #[inline(always)]
    fn marker(&mut self) -> &mut Marker {
        &mut self.tracer.marker
    }

    #[inline(always)]
    fn trace(&mut self, cell: CellPtr) {
        if !trace_plain(cell, &mut self.tracer) {
            self.left_over.push(cell);
        }
    }
}

impl Vm {
    /// Marks all that the tracer's pending cells and shapes lead to.
    pub(crate) fn trace_to_fixpoint(&mut self, tracer: &mut Tracer) {
        let cells_alone = self.heap.cells_to_trace_alone(&tracer.marker);
        // Each waiting ephemeron is looked at after helpers have run, so as much other work must come between.
        while !self.trace_some(tracer, cells_alone + tracer.ephemerons.len()) {
            match self.heap.helper_count(&tracer.marker) {
                0 => _ = self.trace_some(tracer, usize::MAX),
                count => self.trace_with_helpers(tracer, count),
            }
        }
    }

    /// Traces at least `count` cells, and then until it has work to share. Says whether there was no more.
    #[inline(never)]
    fn trace_some(&self, tracer: &mut Tracer, mut count: usize) -> bool {
        loop {
            while let Some(cell) = tracer.marker.pop() {
                self.trace_cell(cell, tracer);
                count = count.saturating_sub(1);
                if count == 0 && tracer.marker.has_work_to_share() {
                    return false;
                }
            }
            let Some(shape) = tracer.pending_shapes.pop() else { return true };
            self.shapes[shape].trace(tracer);
        }
    }

    #[inline(never)]
    fn trace_with_helpers(&mut self, tracer: &mut Tracer, count: usize) {
        let helpers = (0..count).map(|_| Helper { tracer: tracer.for_helper(), left_over: Vec::new() }).collect();
        let (helpers, report) = fanjet_heap::mark_together(&mut Owner { vm: self, tracer }, helpers);
        self.heap.judge_help(report);
        for helper in helpers {
            for shape in helper.tracer.pending_shapes {
                tracer.shape(shape);
            }
            for cell in helper.left_over {
                tracer.marker.put_back(cell);
            }
        }
        tracer.release_ephemerons_of_marked_keys();
    }

    #[inline(always)]
    pub(super) fn trace_cell(&self, cell: CellPtr, tracer: &mut Tracer) {
        if !trace_plain(cell, tracer) {
            self.trace_with_data(cell, tracer);
        }
        if !tracer.ephemerons.is_empty() {
            tracer.release_ephemerons_of(cell);
        }
    }

    #[inline(never)]
    fn trace_with_data(&self, cell: CellPtr, tracer: &mut Tracer) {
        match CellKind::of(cell) {
            CellKind::FeedbackCell => FeedbackCell(cell).trace_contents(self, tracer),
            CellKind::DataObject => Object(cell).trace_contents(tracer),
            _ => {}
        }
        tracer.current = Some(cell);
        // SAFETY: nothing borrows the data mutably during a collection.
        unsafe { &*contents(cell) }.trace(tracer);
        tracer.current = None;
    }
}

/// Traces `cell` if it is plain, and says whether it is.
#[inline(always)]
fn trace_plain(cell: CellPtr, tracer: &mut Tracer) -> bool {
    assert!(cell.header().kind.get() <= CellKind::LAST as u8, "a live cell refers to a freed one");
    match CellKind::of(cell) {
        CellKind::Data | CellKind::DataObject | CellKind::FeedbackCell => return false,
        CellKind::Blank | CellKind::BigInt | CellKind::Bytes => {}
        CellKind::String => JsString(cell).trace_contents(tracer),
        CellKind::Symbol => Symbol(cell).description().trace(tracer),
        CellKind::Accessor | CellKind::Context => tracer.slots(trailing_values(cell, size_of::<u64>())),
        CellKind::Storage | CellKind::Elements => object::trace_unowned_buffer(cell, tracer),
        CellKind::List => tracer.slots(List(cell).slots()),
        CellKind::Entries => Entries(cell).trace_contents(tracer),
        _ => Object(cell).trace_contents(tracer),
    }
    true
}
