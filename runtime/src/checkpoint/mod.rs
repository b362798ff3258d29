//! Takes an engine back to an earlier state, and leaves its feedback and native code in use.
//!
//! A checkpoint keeps every cell that was alive when it was taken, and marks it in its header. Changes are found in
//! two ways. Native code stores into objects, contexts and buffers unseen, so those are compared with a copy. Traced
//! Rust data, lists and unique shapes are changed only by the runtime, which reports a write to a marked cell first.
//!
//! Built-ins that are made on first use join the checkpoint before a script can see them. Whatever cannot be undone
//! makes [`Vm::rewind`] fail, and the engine must then be dropped.

mod census;
mod object;

use fanjet_heap::CellPtr;
use rustc_hash::FxHashMap;

pub(crate) use self::census::Census;
pub use self::census::PlainState;
use self::object::{SavedObject, SavedProperty};
use crate::cell::trailing_values;
use crate::gc::{DataCopy, back_up};
use crate::{Accessor, ArrayBuffer, CellKind, Context, FeedbackCell, Object, Trace, Tracer, Value, Vm};

/// The header's mark on a cell that belongs to the checkpoint.
const KEPT: u8 = 1;
/// Its traced data has been backed up since the last rewind.
const BACKED_UP: u8 = 2;
/// Its unique shape has changed since the last rewind.
const RESHAPED: u8 = 4;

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

/// Says that a script changed something for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Irreversible;

#[derive(Default)]
pub(crate) struct Checkpoint {
    /// All that the saved state refers to, which therefore needs no tracing of its own.
    kept: Vec<CellPtr>,
    objects: Vec<SavedObject>,
    contexts: Vec<(Context, Box<[Value]>)>,
    buffers: Vec<(ArrayBuffer, Box<[u8]>)>,
    backups: Vec<(CellPtr, Box<dyn DataCopy>)>,
    /// The first properties of functions that had none when they were saved.
    materialized: FxHashMap<Object, Box<[SavedProperty]>>,
    /// The template objects made since the last rewind, by their places among the constants.
    templates: Vec<(FeedbackCell, usize)>,
    is_spoiled: bool,
}

// SAFETY: all that the saved state refers to is old, and is in `kept`.
unsafe impl Trace for Checkpoint {
    fn trace(&self, tracer: &mut Tracer) {
        for (cell, _) in &self.templates {
            cell.trace(tracer);
        }
        if tracer.is_full() {
            for &cell in &self.kept {
                tracer.cell(cell);
            }
            self.objects.trace(tracer);
        }
    }
}

#[inline]
fn marks<'a>(cell: CellPtr) -> &'a std::cell::Cell<u8> {
    // SAFETY: the checkpoint keeps the cell, or the caller holds it.
    unsafe { &*std::ptr::from_ref(&cell.header().marks) }
}

fn slots<'a>(context: Context) -> &'a [std::cell::Cell<Value>] {
    trailing_values(context.0, size_of::<fanjet_heap::Header>())
}

impl Object {
    /// Must accompany each change in place to this object's unique shape.
    pub(crate) fn note_reshaping(self) {
        if marks(self.0).get() != 0 {
            marks(self.0).update(|marks| marks | RESHAPED);
        }
    }
}

impl Vm {
    /// Saves the state for [`Self::rewind`]. An engine takes one checkpoint, inside [`Self::enter`] with no script
    /// running.
    ///
    /// From then on, no `FinalizationRegistry` calls back: its callback might outlive a rewind.
    pub fn take_checkpoint(&mut self) {
        assert!(self.checkpoint.is_none() && self.stack_base != 0 && self.top_frame.is_null());
        self.checkpoint = Some(Box::default());
        self.realms.make_permanent();
        self.forget_work();
        // A checkpoint saves bytes by their buffer.
        self.collect_with_all_buffers_made();
        self.drop_all_stand_ins();
        let has_owner = |cell| matches!(CellKind::of(cell), CellKind::Storage | CellKind::Elements);
        let live: Vec<_> = self.heap.marked_cells().filter(|&cell| !has_owner(cell)).collect();
        for cell in live {
            self.save(cell);
        }
    }

    /// Follows a full collection, and leaves the heap as after one. What a generator inherits must not depend on whether
    /// its function has made its properties, since a rewind does not unmake them.
    fn drop_all_stand_ins(&mut self) {
        let objects = self.heap.marked_cells().filter_map(|cell| Value::from_cell(cell).as_object());
        let generators: Vec<_> = objects.filter_map(Object::as_generator_with_stand_in).collect();
        if generators.is_empty() {
            return;
        }
        self.without_collection(|vm| {
            for generator in generators {
                generator.drop_stand_in(vm);
            }
        });
        self.collect_with_all_buffers_made();
    }

    fn checkpoint(&mut self) -> &mut Checkpoint {
        self.checkpoint.as_mut().expect("a checkpoint has been taken")
    }

    fn save(&mut self, cell: CellPtr) {
        let value = Value::from_cell(cell);
        marks(cell).set(KEPT);
        self.checkpoint().kept.push(cell);
        if let Some(context) = Context::from_value(value) {
            self.checkpoint().contexts.push((context, slots(context).iter().map(std::cell::Cell::get).collect()));
        }
        if let Some(object) = value.as_object() {
            let saved = SavedObject::of(self, object);
            self.checkpoint().objects.push(saved);
        }
        if let Some(buffer) = value.as_array_buffer() {
            let bytes = buffer.bytes(self).into();
            self.checkpoint().buffers.push((buffer, bytes));
        }
    }

    /// Adds a lasting value that the runtime has just made, and no script has seen, to the checkpoint if there is one.
    pub(crate) fn adopt(&mut self, value: Value) {
        // A realm that a request has made goes with that request.
        if self.realms.is_permanent(self.realm) {
            self.add_to_census(value);
            self.save_new(value);
        }
    }

    fn save_new(&mut self, value: Value) {
        let Some(cell) = value.as_cell().filter(|&cell| self.checkpoint.is_some() && marks(cell).get() == 0) else {
            return;
        };
        self.heap.tenure(cell);
        self.save(cell);
        if let Some(accessor) = Accessor::from_value(value) {
            self.save_new(accessor.getter());
            self.save_new(accessor.setter());
        }
        if let Some(object) = value.as_object() {
            self.adopt_properties(object);
            self.adopt_elements(object);
            if let Some(entries) = object.collection_table(self).and_then(|table| table.entries) {
                self.save_new(entries.into());
            }
        }
    }

    fn adopt_elements(&mut self, object: Object) {
        let elements: Vec<Value> = object.stored_elements(self).map(|(_, element)| element.value).collect();
        for element in elements {
            self.save_new(element);
        }
        // Sparse elements are traced data, whose changes are seen only if it is marked.
        let table = object.indexed().and_then(|indexed| indexed.elements.get());
        if let Some(table) = table.filter(|&table| CellKind::of(table) == CellKind::Data) {
            self.save_new(Value::from_cell(table));
        }
    }

    fn adopt_properties(&mut self, object: Object) -> Box<[SavedProperty]> {
        let properties: Box<[_]> = SavedProperty::all(self, object).collect();
        for property in &properties {
            self.save_new(property.key.0);
            self.save_new(property.value);
        }
        properties
    }

    /// Must follow the making of a function's `length`, `name` and `prototype`.
    pub(crate) fn note_materialized(&mut self, function: Object) {
        self.add_properties_to_census(function);
        if marks(function.0).get() != 0 {
            let properties = self.adopt_properties(function);
            self.checkpoint().materialized.insert(function, properties);
        }
    }

    /// Must accompany the making of the template object that is constant number `index` of `cell`.
    pub(crate) fn note_template(&mut self, cell: FeedbackCell, index: usize) {
        if let Some(checkpoint) = &mut self.checkpoint {
            checkpoint.templates.push((cell, index));
        }
    }

    /// Must precede each change to the traced data or the list in `cell`.
    #[inline]
    pub(crate) fn note_write(&mut self, cell: CellPtr) {
        if marks(cell).get() != 0 {
            self.back_up(cell);
        }
    }

    #[cold]
    fn back_up(&mut self, cell: CellPtr) {
        if marks(cell).get() & BACKED_UP != 0 {
            return;
        }
        match if CellKind::of(cell) == CellKind::List { Backup::Impossible } else { back_up(cell) } {
            Backup::Needless => {}
            Backup::Copy(copy) => self.checkpoint().backups.push((cell, copy)),
            Backup::Impossible => self.checkpoint().is_spoiled = true,
        }
        marks(cell).update(|marks| marks | BACKED_UP);
    }

    /// Must accompany a change to `object` that nothing can undo.
    pub(crate) fn note_irreversible(&mut self, object: Object) {
        if marks(object.0).get() != 0 {
            self.checkpoint().is_spoiled = true;
        }
    }

    fn forget_work(&mut self) {
        self.clear_jobs();
        self.roots.kept_for_job.clear();
        self.promises.rejected.clear();
        self.interpreter.forget_failures();
    }

    /// Undoes all that scripts have done since the checkpoint, inside [`Self::enter`] with no script running.
    pub fn rewind(&mut self) -> Result<(), Irreversible> {
        self.forget_work();
        self.restart_random();
        // Nothing is collected meanwhile, since parts of the checkpoint are out of the collector's sight.
        self.without_collection(|vm| {
            if vm.checkpoint().is_spoiled {
                return Err(Irreversible);
            }
            vm.rewind_data();
            vm.rewind_contexts()?;
            vm.rewind_objects()
        })
    }

    fn rewind_data(&mut self) {
        while let Some((cell, copy)) = self.checkpoint().backups.pop() {
            copy.put_back(cell);
            marks(cell).update(|marks| marks & !BACKED_UP);
            self.write_barrier(cell);
        }
        while let Some((cell, index)) = self.checkpoint().templates.pop() {
            cell.linked_mut(self).constants[index] = Value::HOLE;
        }
        let buffers = std::mem::take(&mut self.checkpoint().buffers);
        for (buffer, bytes) in &buffers {
            if buffer.bytes(self) != &bytes[..] {
                buffer.bytes_mut(self).copy_from_slice(bytes);
            }
        }
        self.checkpoint().buffers = buffers;
    }

    /// The values that go back are all old, so they need no write barrier.
    fn rewind_contexts(&mut self) -> Result<(), Irreversible> {
        for (context, values) in &self.checkpoint().contexts {
            for (slot, &value) in slots(*context).iter().zip(values).filter(|(slot, value)| slot.get() != **value) {
                // Native code takes a variable that has had its one assignment for a constant.
                if value.is_hole() {
                    return Err(Irreversible);
                }
                slot.set(value);
            }
        }
        Ok(())
    }

    fn rewind_objects(&mut self) -> Result<(), Irreversible> {
        let mut objects = std::mem::take(&mut self.checkpoint().objects);
        let mut changed = objects.iter_mut().filter(|saved| saved.has_changed());
        let result = changed.try_for_each(|saved| saved.restore(self));
        objects.append(&mut self.checkpoint().objects);
        self.checkpoint().objects = objects;
        result
    }
}
