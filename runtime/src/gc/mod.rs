//! The runtime's side of garbage collection: allocating, tracing each kind of cell, and weak tables.

mod barrier;
mod collect;
mod data;
mod mark;
mod pause;
mod rooted;
mod roots;
mod stale;
mod trace;
mod tracer;

use fanjet_heap::{CellPtr, Collection, HeapStats, SizeClass};

pub(crate) use self::collect::Finalizers;
pub(crate) use self::data::{DataCell, DataCopy, back_up};
pub use self::data::{DataObject, Gc};
pub use self::pause::NoCollection;
pub use self::rooted::{Rooted, RootedVec, keep_alive};
pub(crate) use self::roots::Roots;
pub use self::roots::{FindOwnedRoots, Root, RootId};
pub use self::trace::Trace;
pub use self::tracer::{Sweeper, Tracer};
use crate::{CellKind, Fault, JsResult, Termination, Value, Vm};

#[cfg(doctest)]
#[doc = include_str!("forbidden.md")]
struct Forbidden;

impl Vm {
    /// A zeroed cell. Passing the heap limit ends the script at its next poll, and a refusal by the system is a
    /// [`Fault`].
    #[inline(always)]
    pub(crate) fn allocate(&mut self, size: usize, kind: CellKind, flags: u8) -> CellPtr {
        let quick = SizeClass::of(size).and_then(|class| self.heap.try_allocate(class));
        let cell = quick.unwrap_or_else(|| self.allocate_blank(size));
        cell.header().kind.set(kind as u8);
        cell.header().flags.set(flags);
        cell
    }

    /// The slow path of allocation: a cell of at least `size` zero bytes, whose header the caller writes.
    #[inline(never)]
    pub(crate) fn allocate_blank(&mut self, size: usize) -> CellPtr {
        self.collect_if_due();
        let cell = match SizeClass::of(size) {
            Some(class) => self.heap.allocate(class),
            None => self.heap.allocate_large(size).or_else(|| self.collect_and_allocate_large(size)),
        };
        let Some(cell) = cell else { self.abandon(Fault::OutOfMemory) };
        self.note_allocation();
        self.note_sampled_cell(cell);
        cell
    }

    /// The address of at least `size` zero bytes, for a cell that native code would have made itself.
    ///
    /// # Safety
    /// Before the next collection, the caller makes them a valid cell.
    pub unsafe fn allocate_raw(&mut self, size: usize) -> usize {
        self.allocate_blank(size).address()
    }

    /// Dead large cells may be all that is in the way. A refused chunk gets no second try, since the little that is
    /// left then may not hold the collector's own lists.
    #[cold]
    fn collect_and_allocate_large(&mut self, size: usize) -> Option<CellPtr> {
        self.collect(Collection::Full);
        self.heap.allocate_large(size)
    }

    #[inline]
    fn collect_if_due(&mut self) {
        if let Some(collection) = self.heap.collection_due()
            && !self.collection_paused
        {
            self.on_clean_stack(|vm| vm.collect(collection));
            if !self.make_room(0) {
                self.request_termination(Termination::HeapLimit);
            }
        }
    }

    #[inline]
    fn make_room(&mut self, bytes: usize) -> bool {
        self.heap.has_room_for(bytes) || {
            self.collect(Collection::Full);
            self.heap.has_room_for(bytes)
        }
    }

    /// Ends the script unless `bytes` more fit within the heap limit. May collect.
    #[inline]
    pub fn ensure_room(&mut self, bytes: usize) -> JsResult<()> {
        if self.make_room(bytes) { Ok(()) } else { Err(self.terminate(Termination::HeapLimit)) }
    }

    /// Accounts for `bytes` by which traced data is about to grow outside the heap; it must report them in its
    /// [`Trace::external_size`]. May collect, and ends the script if they do not fit.
    pub fn charge(&mut self, bytes: usize) -> JsResult<()> {
        self.collect_if_due();
        self.ensure_room(bytes)?;
        self.heap.charge(bytes);
        self.note_allocation();
        Ok(())
    }

    /// Keeps `value` until the next full collection. Feedback and shapes are swept only then, so what they name
    /// must be tenured.
    #[inline]
    pub fn tenure(&mut self, value: impl Into<Value>) {
        if let Some(cell) = value.into().as_cell() {
            self.heap.tenure(cell);
        }
    }

    /// Sets the most bytes that the heap, with the memory that its cells own, may take.
    pub fn set_heap_limit(&mut self, bytes: usize) {
        self.heap.set_limit(bytes);
    }

    /// The collection to make, if the host wants one after every `bytes` of allocation.
    pub fn collection_due_after(&self, bytes: usize) -> Option<Collection> {
        self.heap.collection_due_after(bytes)
    }

    /// The most bytes that the heap may take.
    pub fn heap_limit(&self) -> usize {
        self.heap.limit()
    }

    /// Collects very often, poisons freed cells and verifies the heap each time.
    pub fn set_gc_stress(&mut self, stress: bool) {
        self.heap.set_stress(stress);
    }

    /// What the heap has done so far.
    pub fn heap_stats(&self) -> HeapStats {
        self.heap.stats()
    }
}
