//! Takes an engine back to an earlier state, and leaves its feedback and native code in use.
//!
//! A checkpoint keeps every cell that was alive when it was taken, and marks it in its header. It copies nothing.
//! Whatever is about to change a marked cell says so first, in the runtime and in native code, and the [`journal`] then
//! saves what a rewind needs. So both cost as much as was changed, however much is kept.
//!
//! Built-ins that are made on first use join the checkpoint before a script can see them. Whatever cannot be undone
//! makes [`Vm::rewind`] fail, and the engine must then be dropped.

mod bytes;
mod census;
mod habits;
mod irreversible;
mod journal;
mod object;
mod patches;
mod premise;

use fanjet_heap::{CellPtr, Collection};
use rustc_hash::FxHashMap;

pub(crate) use self::census::Census;
pub use self::census::PlainState;
pub(crate) use self::habits::Change;
use self::habits::Habits;
pub(crate) use self::irreversible::Damage;
pub use self::irreversible::Irreversible;
use self::journal::Journal;
use self::object::SavedProperty;
pub(crate) use self::premise::Finding;
pub use self::premise::Premise;
use crate::{Accessor, CellKind, Object, Trace, Tracer, Value, Vm};

/// The header's mark on a cell that belongs to the checkpoint.
const KEPT: u8 = 1;
/// Its traced data has been backed up since the last rewind.
const BACKED_UP: u8 = 2;
/// It is a kept object or context, of which the journal has no whole copy.
pub const UNSAVED: u8 = 4;
/// It is a buffer or a view whose bytes are kept, and of which the journal has no whole copy. A view that is newer than
/// the checkpoint has this mark alone.
pub const UNSAVED_BYTES: u8 = 8;

/// What [`Vm::rewind`] needs in order to undo a change to traced data.
pub enum Backup<T> {
    /// Nothing: no script can tell that it changed.
    Needless,
    /// This value in its place.
    Copy(T),
    /// The change cannot be undone.
    Impossible,
}

impl<T> Backup<T> {
    /// The backup of a cache.
    pub fn needless(_: &T) -> Self {
        Self::Needless
    }

    /// A clone of `data`.
    pub fn copy(data: &T) -> Self
    where
        T: Clone,
    {
        Self::Copy(data.clone())
    }
}

#[derive(Default)]
pub(crate) struct Checkpoint {
    /// All that the journal can come to refer to, which therefore needs no tracing of its own.
    kept: Vec<CellPtr>,
    journal: Journal,
    /// The first properties of functions that had none when they were saved.
    materialized: FxHashMap<Object, Box<[SavedProperty]>>,
    habits: Habits,
    /// The first change that cannot be undone.
    damage: Option<(CellPtr, Damage)>,
}

// SAFETY: all that the saved state refers to is old, and is in `kept`.
unsafe impl Trace for Checkpoint {
    fn trace(&self, tracer: &mut Tracer) {
        self.journal.trace(tracer);
        if tracer.is_full() {
            for &cell in &self.kept {
                tracer.cell(cell);
            }
            self.habits.trace(tracer);
        }
    }
}

#[inline(always)]
fn marks<'a>(cell: CellPtr) -> &'a std::cell::Cell<u8> {
    // SAFETY: the checkpoint keeps the cell, or the caller holds it.
    unsafe { &*std::ptr::from_ref(&cell.header().marks) }
}

impl Value {
    /// Whether a rewind can bring this value back: it is no cell, or a checkpoint keeps it.
    pub(crate) fn outlasts_rewinds(self) -> bool {
        self.as_cell().is_none_or(|cell| marks(cell).get() & KEPT != 0)
    }
}

impl Vm {
    /// Says that the engine will take a checkpoint. Native code must know that from the first compilation on.
    pub fn expect_checkpoint(&mut self) {
        self.expects_checkpoint = true;
    }

    /// Whether native code has to announce its stores into cells that are [`UNSAVED`] or have [`UNSAVED_BYTES`].
    pub fn expects_checkpoint(&self) -> bool {
        self.expects_checkpoint
    }

    /// Marks the state for [`Self::rewind`]. An engine takes one checkpoint, which it [expects](Self::expect_checkpoint),
    /// inside [`Self::enter`] with no script running.
    ///
    /// From then on, no `FinalizationRegistry` calls back: its callback might outlive a rewind.
    pub fn take_checkpoint(&mut self) {
        assert!(self.expects_checkpoint && self.checkpoint.is_none());
        assert!(self.stack_base != 0 && self.top_frame.is_null());
        self.checkpoint = Some(Box::default());
        self.realms.make_permanent();
        self.forget_work();
        self.collect(Collection::Full);
        self.make_what_is_put_off();
        let has_owner = |cell| matches!(CellKind::of(cell), CellKind::Storage | CellKind::Elements);
        let mut live: Vec<_> = self.heap.marked_cells().filter(|&cell| !has_owner(cell)).collect();
        live.shrink_to_fit();
        for &cell in &live {
            marks(cell).set(marks_of_kept(cell));
        }
        let habits = Habits::new(self.watchpoints.broken_protectors());
        *self.checkpoint() = Checkpoint { kept: live, habits, ..Checkpoint::default() };
    }

    /// Follows a full collection, and leaves the heap as after one. A rewind does not unmake a small typed array's
    /// buffer, or the prototype that a generator's stand-in is for, so both have to be kept.
    fn make_what_is_put_off(&mut self) {
        let is_put_off = |object: &Object| {
            object.as_generator_with_stand_in().is_some()
                || object.as_typed_array().is_some_and(|array| array.made_buffer().is_none())
        };
        let objects = self.heap.marked_cells().filter_map(|cell| Value::from_cell(cell).as_object());
        let unfinished: Vec<Object> = objects.filter(is_put_off).collect();
        if unfinished.is_empty() {
            return;
        }
        self.without_collection(|vm| {
            for object in unfinished {
                object.drop_stand_in(vm);
                if let Some(array) = object.as_typed_array() {
                    array.buffer(vm);
                }
            }
        });
        self.collect(Collection::Full);
    }

    fn checkpoint(&mut self) -> &mut Checkpoint {
        self.checkpoint.as_mut().expect("a checkpoint has been taken")
    }

    /// Adds a lasting value that the runtime has just made, and no script has seen, to the checkpoint if there is one.
    pub(crate) fn adopt(&mut self, value: Value) {
        // A realm that a request has made goes with that request.
        if self.realms.is_permanent(self.realm) {
            self.keep_new(value);
            self.add_to_census(value);
        }
    }

    fn keep_new(&mut self, value: Value) {
        let Some(cell) = value.as_cell().filter(|_| self.checkpoint.is_some() && !value.outlasts_rewinds()) else {
            return;
        };
        self.heap.tenure(cell);
        marks(cell).set(marks_of_kept(cell));
        self.checkpoint().kept.push(cell);
        if let Some(accessor) = Accessor::from_value(value) {
            self.keep_new(accessor.getter());
            self.keep_new(accessor.setter());
        }
        if let Some(array) = value.as_typed_array() {
            let buffer = array.buffer(self);
            self.keep_new(buffer.into());
        }
        if let Some(object) = value.as_object() {
            self.adopt_properties(object);
            self.adopt_elements(object);
            if let Some(entries) = object.collection_table(self).and_then(|table| table.entries) {
                self.keep_new(entries.into());
            }
        }
    }

    fn adopt_elements(&mut self, object: Object) {
        let elements: Vec<Value> = object.stored_elements(self).map(|(_, element)| element.value).collect();
        for element in elements {
            self.keep_new(element);
        }
        // Sparse elements are traced data, whose changes are seen only if it is marked.
        let table = object.indexed().and_then(|indexed| indexed.elements.get());
        if let Some(table) = table.filter(|&table| CellKind::of(table) == CellKind::Data) {
            self.keep_new(Value::from_cell(table));
        }
    }

    fn adopt_properties(&mut self, object: Object) -> Box<[SavedProperty]> {
        let properties: Box<[_]> = SavedProperty::all(self, object).collect();
        for property in &properties {
            self.keep_new(property.key.0);
            self.keep_new(property.value);
        }
        properties
    }

    /// Must follow the making of a function's `length`, `name` and `prototype`.
    pub(crate) fn note_materialized(&mut self, function: Object) {
        self.add_properties_to_census(function);
        if Value::from(function).outlasts_rewinds() {
            let properties = self.adopt_properties(function);
            self.checkpoint().materialized.insert(function, properties);
        }
    }

    fn forget_work(&mut self) {
        self.clear_jobs();
        self.roots.kept_for_job.clear();
        self.promises.rejected.clear();
        self.interpreter.forget_failures();
    }

    /// Undoes all that scripts have done since the checkpoint, inside [`Self::enter`] with no script running. Gives the
    /// number of objects, scopes and buffers that they have changed.
    pub fn rewind(&mut self) -> Result<usize, Irreversible> {
        self.forget_work();
        self.restart_random();
        // Nothing is collected meanwhile, since parts of the journal are out of the collector's sight.
        self.without_collection(|vm| {
            let changed = match vm.checkpoint().damage {
                None => vm.undo_journal(),
                Some(damage) => Err(damage),
            };
            let changed = changed.map_err(|(cell, damage)| Irreversible::new(vm, cell, damage))?;
            vm.settle_habits();
            Ok(changed)
        })
    }
}

fn marks_of_kept(cell: CellPtr) -> u8 {
    let kind = CellKind::of(cell);
    let has_slots = kind == CellKind::Context || kind >= CellKind::FIRST_OBJECT;
    let has_bytes = kind.is_view() || Value::from_cell(cell).as_array_buffer().is_some();
    KEPT | if has_slots { UNSAVED } else { 0 } | if has_bytes { UNSAVED_BYTES } else { 0 }
}
