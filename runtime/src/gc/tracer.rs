//! What traced data sees of a collection.

use std::cell::Cell;

use fanjet_heap::{CellPtr, Collection, Marker};
use fanjet_typefeedback::{ShapeId, WeakVisitor, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::vm::JobQueue;
use crate::{Job, Realm, Trace, Value};

/// Keeps what it is shown alive.
pub struct Tracer {
    pub(super) marker: Marker,
    /// One flag per shape in a full collection. A minor one keeps every shape, and leaves this empty.
    pub(super) live_shapes: Vec<bool>,
    pub(super) pending_shapes: Vec<ShapeId>,
    /// The values that wait for each unmarked key.
    pub(super) ephemerons: FxHashMap<CellPtr, SmallVec<[Value; 1]>>,
    /// The cell whose Rust data is being traced.
    pub(super) current: Option<CellPtr>,
    pub(super) to_sweep: Vec<CellPtr>,
    /// The realms of the feedback cells that it has traced, but for the first.
    pub(crate) realms_of_functions: FxHashSet<Realm>,
    /// Whether it is checking a collection that is over.
    pub(super) is_verifying: bool,
    /// Present if it only lists what it is shown. The collector's walk of objects, arrays and strings never tests this.
    recording: Option<Box<Recording>>,
}

/// What some data has shown to a tracer, in order.
#[derive(Default)]
pub(crate) struct Recording {
    pub(crate) values: Vec<Value>,
    pub(crate) ephemerons: Vec<(Value, Value)>,
}

impl Recording {
    #[cold]
    #[inline(never)]
    fn push(&mut self, value: Value) {
        self.values.push(value);
    }
}

impl Tracer {
    pub(super) fn new(marker: Marker) -> Self {
        Self {
            marker,
            live_shapes: Vec::new(),
            pending_shapes: Vec::new(),
            ephemerons: FxHashMap::default(),
            current: None,
            to_sweep: Vec::new(),
            realms_of_functions: FxHashSet::default(),
            is_verifying: false,
            recording: None,
        }
    }

    /// One for another thread in the same collection. The shapes that it finds stay pending.
    pub(super) fn for_helper(&self) -> Self {
        Self { live_shapes: self.live_shapes.clone(), ..Self::new(Marker::new(self.marker.collection())) }
    }

    /// Lists what `trace` would show to a full collection, and marks nothing. It is for Rust data, not for cells.
    pub(crate) fn record(trace: impl FnOnce(&mut Self)) -> Recording {
        let mut tracer = Self { recording: Some(Box::default()), ..Self::new(Marker::new(Collection::Full)) };
        trace(&mut tracer);
        *tracer.recording.unwrap_or_default()
    }

    /// Keeps a value that Rust data holds.
    #[inline(always)]
    pub(super) fn value(&mut self, value: Value) {
        match &mut self.recording {
            None => {
                self.marker.count_rescan(size_of::<Value>());
                self.slot(value);
            }
            Some(recording) => recording.push(value),
        }
    }

    /// Keeps the values in a cell's own slots. `Cell` is not [`Trace`], because it takes a store without a barrier.
    #[inline(always)]
    pub(crate) fn slots(&mut self, slots: &[Cell<Value>]) {
        self.marker.count_rescan(size_of_val(slots));
        for slot in slots {
            self.slot(slot.get());
        }
    }

    #[inline(always)]
    fn slot(&mut self, value: Value) {
        if let Some(cell) = value.as_cell() {
            self.cell(cell);
        }
    }

    /// Keeps the cell of a handle that Rust data holds.
    #[inline]
    pub(crate) fn handle(&mut self, cell: CellPtr) {
        match &mut self.recording {
            None => self.cell(cell),
            Some(recording) => recording.push(Value::from_cell(cell)),
        }
    }

    /// Whether old cells can die in this collection.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.marker.collection() == Collection::Full
    }

    /// Whether data that knows which of its entries are recent must show the others too.
    #[inline]
    pub(crate) fn wants_old_entries(&self) -> bool {
        self.is_full() || self.is_verifying
    }

    #[inline(always)]
    pub(crate) fn cell(&mut self, cell: CellPtr) {
        self.marker.mark(cell);
    }

    /// Keeps `cell`, whose contents its owner traces.
    #[inline(always)]
    pub(crate) fn owned_cell(&mut self, cell: CellPtr) {
        self.marker.mark_only(cell);
    }

    /// Keeps a shape.
    #[inline]
    pub fn shape(&mut self, shape: ShapeId) {
        if let Some(live @ false) = self.live_shapes.get_mut(shape.0 as usize) {
            *live = true;
            self.pending_shapes.push(shape);
        }
    }

    /// Keeps `value` for as long as something else keeps `key`.
    pub fn ephemeron(&mut self, key: Value, value: Value) {
        if let Some(recording) = &mut self.recording {
            return recording.ephemerons.push((key, value));
        }
        match key.as_cell().filter(|key| !key.is_marked()) {
            Some(key) if value.as_cell().is_some() => self.ephemerons.entry(key).or_default().push(value),
            _ => value.trace(self),
        }
    }

    /// Keeps the values that have waited for `key`.
    #[inline(never)]
    pub(super) fn release_ephemerons_of(&mut self, key: CellPtr) {
        for value in self.ephemerons.remove(&key).unwrap_or_default() {
            self.slot(value);
        }
    }

    /// Likewise for every key that has been marked, which other threads do without looking here.
    pub(super) fn release_ephemerons_of_marked_keys(&mut self) {
        let keys: Vec<CellPtr> = self.ephemerons.keys().copied().filter(|key| key.is_marked()).collect();
        for key in keys {
            self.release_ephemerons_of(key);
        }
    }

    /// Asks for [`Trace::sweep`] on the data being traced, once marking is over.
    ///
    /// Only data in a cell can be swept. If this says no, the caller must show all that it holds.
    pub fn sweep_later(&mut self) -> bool {
        // A recording frees nothing, and must not list what is held weakly.
        let Some(cell) = self.current else { return self.recording.is_some() };
        if self.to_sweep.last() != Some(&cell) {
            self.to_sweep.push(cell);
        }
        true
    }

    /// Traces data that will not be swept.
    #[inline]
    pub(super) fn strongly(&mut self, data: &impl Trace) {
        let current = self.current.take();
        data.trace(self);
        self.current = current;
    }
}

/// Tells which weakly held things survive the collection.
pub struct Sweeper<'a> {
    pub(super) live_shapes: &'a [bool],
    pub(super) jobs: &'a mut JobQueue,
}

impl Sweeper<'_> {
    /// Whether old cells can die in this collection.
    #[inline]
    pub fn is_full(&self) -> bool {
        !self.live_shapes.is_empty()
    }

    /// Whether `value` survives.
    #[inline]
    pub fn is_live(&self, value: impl Into<Value>) -> bool {
        value.into().as_cell().is_none_or(CellPtr::is_marked)
    }

    /// Whether `shape` survives.
    #[inline]
    pub fn keeps_shape(&self, shape: ShapeId) -> bool {
        self.live_shapes.get(shape.0 as usize).is_none_or(|&live| live)
    }

    /// Queues a job, such as a finalization callback. Its values must be live.
    pub fn enqueue_job(&mut self, job: Job) {
        self.jobs.push_back(job);
    }
}

impl WeakVisitor for Sweeper<'_> {
    fn shape_is_live(&mut self, shape: ShapeId) -> bool {
        self.keeps_shape(shape)
    }

    fn word_is_live(&mut self, word: Word) -> bool {
        self.is_live(Value::from_word(word))
    }
}
