//! One collection, from the roots to the finalizers.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fanjet_heap::{CellPtr, Collection};
use fanjet_platform::stack::with_native_stack;
use fanjet_typefeedback::ShapeId;

use super::data::erased_data;
use crate::{CellKind, Fault, FeedbackCell, Object, Sweeper, Trace, Tracer, Value, Vm};

/// The cells that own Rust data with a destructor.
#[derive(Default)]
pub(crate) struct Finalizers {
    young: Vec<CellPtr>,
    old: Vec<CellPtr>,
}

/// The Rust data in `cell`.
pub(super) fn contents(cell: CellPtr) -> *mut dyn Trace {
    match CellKind::of(cell) {
        CellKind::FeedbackCell => FeedbackCell(cell).owned_data(),
        _ => erased_data(cell),
    }
}

impl Finalizers {
    #[inline]
    pub(crate) fn add(&mut self, cell: CellPtr) {
        self.young.push(cell);
    }

    /// Drops the data of dead cells. Returns the external size of the dead ones and of the survivors that it saw.
    fn run(&mut self, collection: Collection) -> (usize, usize) {
        if collection == Collection::Full {
            self.young.append(&mut self.old);
        }
        let mut freed = 0;
        let mut kept = 0;
        for cell in self.young.drain(..) {
            let data = contents(cell);
            // SAFETY: the data is initialized, and nothing borrows it mutably during a collection.
            let size = unsafe { &*data }.external_size();
            if cell.is_marked() {
                kept += size;
                self.old.push(cell);
            } else {
                freed += size;
                // SAFETY: the cell is dead, and is listed only once.
                unsafe { data.drop_in_place() };
            }
        }
        (freed, kept)
    }
}

impl Drop for Finalizers {
    fn drop(&mut self) {
        for &cell in self.young.iter().chain(&self.old) {
            // SAFETY: the engine is going away, and its heap is dropped after this.
            unsafe { contents(cell).drop_in_place() };
        }
    }
}

impl Vm {
    /// Collects garbage now. It does nothing where the stack's extent is unknown, as outside [`Self::enter`], or in a
    /// broken engine.
    #[inline(never)]
    pub fn collect(&mut self, collection: Collection) {
        if !self.is_on_own_stack() || self.collection_paused || self.fault.is_some() {
            return;
        }
        // Whoever catches the panic further out must not go on with a heap that is half marked.
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| self.mark_and_sweep(collection))) {
            self.abandon(Fault::of_panic(&*payload));
        }
    }

    #[inline(always)]
    fn mark_and_sweep(&mut self, collection: Collection) {
        let start = std::time::Instant::now();
        let mut owned_roots = Vec::new();
        if collection == Collection::Full {
            self.tidy_frames();
            owned_roots = self.find_owned_roots();
        }
        // SAFETY: `enter` is one of the callers, on this stack, and `stack_base` is in its frame.
        let mut tracer = unsafe {
            with_native_stack(self.stack_base, |registers, stack| {
                let mut tracer = self.begin_tracing(collection, registers.iter().chain(stack).copied());
                self.tiering.trace_stack(stack, &mut tracer);
                tracer
            })
        };
        let owned_values = self.hand_roots_to_owners(&owned_roots, &mut tracer);
        self.trace_roots(&mut tracer);
        self.trace_to_fixpoint(&mut tracer);
        if collection == Collection::Full {
            self.trace_used_realms(&mut tracer);
        }
        self.refill_owned_roots(owned_values);
        let job_count = self.jobs.len();
        self.sweep_weak(&tracer);
        if self.checkpoint.is_some() {
            self.jobs.truncate(job_count);
        }
        if self.heap.is_stressed() {
            self.verify(&mut tracer);
        }
        let (freed, kept) = self.finalizers.run(collection);
        let external = match collection {
            Collection::Minor => self.heap.recently_charged().saturating_sub(freed),
            Collection::Full => kept + self.shapes.external_size() + self.size_of_job_queues(),
        };
        self.heap.finish_collection(tracer.marker, external);
        self.heap.count_time(start.elapsed());
    }

    fn begin_tracing(&mut self, collection: Collection, stack: impl Iterator<Item = usize> + Clone) -> Tracer {
        // An ordinary object's slots are reached from its start, and it is what lists are linked from.
        let is_walked = |cell: CellPtr| cell.header().kind.get() != CellKind::Object as u8;
        let mut marker = self.heap.begin_collection(collection, stack.clone(), is_walked);
        marker.count_rescan(stack.clone().count() * size_of::<usize>());
        let mut tracer = Tracer::new(marker);
        for words in tracer.marker.take_remembered_words() {
            let start = std::ptr::with_exposed_provenance::<Cell<Value>>(words.start);
            // SAFETY: these were slots of a cell after the last collection, so nothing has been freed since. What was
            // stored in them since then was alive at the time.
            tracer.slots(unsafe { std::slice::from_raw_parts(start, words.len() / size_of::<Value>()) });
        }
        if collection == Collection::Full {
            tracer.live_shapes = vec![false; self.shapes.len()];
            // A shape id in a local variable is a root like any handle.
            let halves = stack.flat_map(|word| [word as u32, (word >> 32) as u32]).map(ShapeId);
            for shape in halves.filter(|&shape| self.shapes.is_in_use(shape)) {
                tracer.shape(shape);
            }
        }
        tracer
    }

    /// Traces the Rust data in `value`, if it has any.
    pub(crate) fn trace_data_in(&self, value: Value, tracer: &mut Tracer) {
        if let Some(cell) = value.cell_of_kind(CellKind::DataObject).or_else(|| value.cell_of_kind(CellKind::Data)) {
            // SAFETY: a mutable borrow of the data would hold the `Vm` exclusively.
            unsafe { &*erased_data(cell) }.trace(tracer);
        }
    }

    fn sweep_weak(&mut self, tracer: &Tracer) {
        let sweeper = &mut Sweeper { live_shapes: &tracer.live_shapes, jobs: &mut self.jobs };
        for &cell in &tracer.to_sweep {
            // SAFETY: nothing else borrows the data during a collection.
            unsafe { &mut *contents(cell) }.sweep(sweeper);
        }
        self.atoms.sweep(tracer.marker.collection());
        self.views.sweep(sweeper);
        if let Some(profile) = &mut self.profile {
            profile.sweep();
        }
        self.tiering.sweep(sweeper);
        if tracer.is_full() {
            self.symbol_registry.retain(|_, symbol| sweeper.is_live(*symbol));
            self.watchpoints.sweep(sweeper);
            self.caches.sweep(sweeper);
            self.shapes.sweep(sweeper);
        }
    }

    /// Traces every survivor again. A cell that only this finds was stored without a write barrier, or was lost
    /// between threads.
    fn verify(&self, tracer: &mut Tracer) {
        tracer.is_verifying = true;
        for cell in self.heap.marked_cells() {
            let marked = tracer.marker.marked_bytes();
            let kind = CellKind::of(cell);
            let is_mistyped = kind == CellKind::Object && !Object(cell).keeps_to_slot_types(self);
            assert!(!is_mistyped, "a store has not kept to its slot's type");
            self.trace_cell(cell, tracer);
            assert!(
                tracer.marker.marked_bytes() == marked,
                "missing write barrier or root: an old {kind:?} refers to an unmarked cell of kind {:?}",
                tracer.marker.pop().map(|lost| lost.header().kind.get())
            );
            assert!(tracer.pending_shapes.is_empty(), "a live {kind:?} has a dead shape");
        }
    }
}

impl Vm {
    /// Every cell of the heap. This collects garbage first, since only marked cells can be listed.
    pub(crate) fn all_cells(&mut self) -> impl Iterator<Item = Value> {
        self.collect(Collection::Minor);
        self.heap.marked_cells().map(Value::from_cell)
    }

    /// The cells of all functions that have run. This collects garbage, and takes time for each cell of the heap.
    pub fn cells_with_feedback(&mut self) -> Vec<FeedbackCell> {
        self.all_cells().filter_map(FeedbackCell::from_value).filter(|cell| cell.is_linked()).collect()
    }
}
