//! What traced data sees of a collection.

use std::collections::VecDeque;

use fanjet_heap::{CellPtr, Collection, Marker};
use fanjet_typefeedback::{ShapeId, WeakVisitor, Word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Job, Value};

/// Rust data that the collector can own or root.
pub trait Trace {
    /// Shows every strongly held value to `tracer`.
    fn trace(&self, tracer: &mut Tracer);

    /// Forgets weakly held values that are dead. Runs only if `trace` called [`Tracer::sweep_later`].
    fn sweep(&mut self, _sweeper: &mut Sweeper<'_>) {}

    /// The bytes that the data owns outside the heap. They are charged when it is moved into a cell.
    fn external_size(&self) -> usize {
        0
    }

    /// What [`Vm::rewind`](crate::Vm::rewind) needs to undo the changes that are about to be made.
    fn backup(&self) -> crate::Backup<Self>
    where
        Self: Sized,
    {
        crate::Backup::Impossible
    }
}

/// Keeps what it is shown alive.
pub struct Tracer {
    pub(super) marker: Marker,
    /// One flag per shape in a full collection. A minor one keeps every shape, and leaves this empty.
    pub(super) live_shapes: Vec<bool>,
    pub(super) pending_shapes: Vec<ShapeId>,
    /// The values that wait for each unmarked key.
    pub(super) ephemerons: FxHashMap<CellPtr, SmallVec<[Value; 1]>>,
    pub(super) current: Option<CellPtr>,
    pub(super) to_sweep: Vec<CellPtr>,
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
            recording: None,
        }
    }

    /// Lists what `trace` would show to a full collection, and marks nothing. It is for Rust data, not for cells.
    pub(crate) fn record(trace: impl FnOnce(&mut Self)) -> Recording {
        let mut tracer = Self { recording: Some(Box::default()), ..Self::new(Marker::new(Collection::Full)) };
        trace(&mut tracer);
        *tracer.recording.unwrap_or_default()
    }

    /// Keeps a value that Rust data holds.
    #[inline(always)]
    fn value(&mut self, value: Value) {
        match &mut self.recording {
            None => self.slot(value),
            Some(recording) => recording.push(value),
        }
    }

    /// Keeps the values in a cell's own slots.
    #[inline]
    pub(crate) fn slots(&mut self, slots: &[std::cell::Cell<Value>]) {
        for slot in slots {
            self.slot(slot.get());
        }
    }

    #[inline(always)]
    fn slot(&mut self, value: Value) {
        self.marker.count_rescan(size_of::<Value>());
        if let Some(cell) = value.as_cell() {
            self.cell(cell);
        }
    }

    /// Keeps the cell of a handle that Rust data holds.
    #[inline]
    pub(crate) fn handle(&mut self, cell: CellPtr) {
        match &mut self.recording {
            None => self.cell(cell),
            Some(recording) => recording.push(cell.into()),
        }
    }

    /// Whether old cells can die in this collection.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.marker.collection() == Collection::Full
    }

    #[inline]
    pub(crate) fn cell(&mut self, cell: CellPtr) {
        self.marker.mark(cell);
    }

    /// Keeps `cell`, whose contents its owner traces.
    #[inline]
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

    /// Asks for [`Trace::sweep`] on the data being traced, once marking is over.
    pub fn sweep_later(&mut self) {
        self.to_sweep.extend(self.current.take());
    }
}

/// Tells which weakly held things survive the collection.
pub struct Sweeper<'a> {
    pub(super) live_shapes: &'a [bool],
    pub(super) jobs: &'a mut VecDeque<Job>,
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
        self.is_live(word)
    }
}

impl Trace for Value {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.value(*self);
    }
}

impl Trace for ShapeId {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.shape(*self);
    }
}

impl<T: Trace + Copy> Trace for std::cell::Cell<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        self.get().trace(tracer);
    }
}

impl<A: Trace, B: Trace> Trace for (A, B) {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
        self.1.trace(tracer);
    }
}

macro_rules! trace_items {
    ($($type:ty $(, const $length:ident)?;)*) => {$(
        impl<T: Trace $(, const $length: usize)?> Trace for $type {
            #[inline]
            fn trace(&self, tracer: &mut Tracer) {
                self.iter().for_each(|item| item.trace(tracer));
            }
        }
    )*};
}

trace_items! {
    Option<T>;
    [T];
    Box<[T]>;
    [T; N], const N;
    Vec<T>;
    VecDeque<T>;
}

/// Implements [`Trace`] for a struct by tracing the listed fields: `trace_fields!(Pair: left, right);`
///
/// `=> copy` or `=> needless` at the end gives its [`Backup`](crate::Backup).
#[macro_export]
macro_rules! trace_fields {
    ($type:ty $(: $($field:tt),+)? $(=> $backup:ident)?) => {
        impl $crate::Trace for $type {
            fn trace(&self, _tracer: &mut $crate::Tracer) {
                $($($crate::Trace::trace(&self.$field, _tracer);)+)?
            }

            $(fn backup(&self) -> $crate::Backup<Self> {
                $crate::Backup::$backup(self)
            })?
        }
    };
}
