//! What has been changed since the last rewind, and what it was before.
//!
//! | Before a change to | The call is | The journal saves |
//! |---|---|---|
//! | One slot or dense element, or the length with it | [`Vm::will_store`] | The whole object, or a patch if that is large |
//! | The end of an object's properties | [`Vm::will_add`] | The same |
//! | Anything else in an object, or a context | [`Vm::will_change`] | All of it |
//! | The bytes of a buffer | [`Vm::will_write`] | The pieces around them |
//! | Traced Rust data, or a list | [`Vm::note_write`] | Its [`Backup`] |
//!
//! None of them allocates a cell or changes what it is told of. A change that no script can see, such as a larger
//! buffer for the same elements, needs no call.

use std::cell::Cell;

use fanjet_heap::{CellPtr, Header};
use rustc_hash::FxHashMap;

use super::bytes::SavedBytes;
use super::object::SavedObject;
use super::patches::Patches;
use super::{BACKED_UP, Backup, Damage, KEPT, UNSAVED, marks};
use crate::cell::trailing_values;
use crate::gc::{DataCopy, back_up};
use crate::{CellKind, FeedbackCell, Object, Trace, Tracer, Value, Vm};

#[derive(Default)]
pub(super) struct Journal {
    objects: Vec<SavedObject>,
    /// Large objects that are still [`UNSAVED`].
    patched: FxHashMap<Object, Patches>,
    contexts: Vec<CellPtr>,
    /// The slots of those, one after another.
    variables: Vec<Value>,
    pub(super) bytes: SavedBytes,
    backups: Vec<(CellPtr, Box<dyn DataCopy>)>,
    /// The template objects that have been made, by their places among the constants.
    templates: Vec<(FeedbackCell, usize)>,
}

impl Journal {
    pub(super) fn trace(&self, tracer: &mut Tracer) {
        for (cell, _) in &self.templates {
            cell.trace(tracer);
        }
        if tracer.is_full() {
            self.objects.trace(tracer);
        }
    }
}

fn variables<'a>(context: CellPtr) -> &'a [Cell<Value>] {
    trailing_values(context, size_of::<Header>())
}

#[inline(always)]
fn is_unsaved(cell: CellPtr) -> bool {
    marks(cell).get() & UNSAVED != 0
}

impl Vm {
    pub(super) fn journal(&mut self) -> &mut Journal {
        &mut self.checkpoint().journal
    }

    /// Must precede any change to an object or a context that no other call covers.
    #[inline(always)]
    pub(crate) fn will_change(&mut self, cell: CellPtr) {
        if is_unsaved(cell) {
            self.save_whole(cell);
        }
    }

    /// Must precede a store into `slot`, of `object` or of its storage or dense elements. It also covers the change that
    /// the store makes to the object's length and element kind.
    #[inline(always)]
    pub(crate) fn will_store(&mut self, object: Object, slot: &Cell<Value>) {
        if is_unsaved(object.0) {
            self.save_for_store(object.0, slot.as_ptr().addr());
        }
    }

    /// Must precede the addition of a named property to an object's shape.
    #[inline(always)]
    pub(crate) fn will_add(&mut self, object: Object) {
        if is_unsaved(object.0) {
            self.patch_or_save(object, |vm, patches| patches.add_property(vm, object));
        }
    }

    /// The slow path of [`Self::will_store`], for any field of a cell.
    #[cold]
    #[inline(never)]
    pub(crate) fn save_for_store(&mut self, cell: CellPtr, address: usize) {
        // Native code may go by marks that it has read before an earlier store.
        if !is_unsaved(cell) {
            return;
        }
        match Value::from_cell(cell).as_object() {
            Some(object) => self.patch_or_save(object, |vm, patches| patches.add_store(vm, object, address)),
            None => self.save_whole(cell),
        }
    }

    /// `patch` says whether it has saved enough.
    #[cold]
    fn patch_or_save(&mut self, object: Object, patch: impl FnOnce(&Self, &mut Patches) -> bool) {
        if Patches::suit(self, object) {
            let mut patches = self.journal().patched.remove(&object).unwrap_or_else(|| Patches::new(self, object));
            let is_enough = patch(self, &mut patches);
            self.journal().patched.insert(object, patches);
            if is_enough {
                return;
            }
        }
        self.save_whole(object.0);
    }

    #[cold]
    #[inline(never)]
    fn save_whole(&mut self, cell: CellPtr) {
        marks(cell).update(|marks| marks & !UNSAVED);
        let journal = self.journal();
        let Some(object) = Value::from_cell(cell).as_object() else {
            journal.contexts.push(cell);
            return journal.variables.extend(variables(cell).iter().map(Cell::get));
        };
        let patches = journal.patched.remove(&object).unwrap_or_else(|| Patches::new(self, object));
        let saved = SavedObject::of(self, object, &patches);
        self.journal().objects.push(saved);
    }

    /// Must accompany the making of the template object that is constant number `index` of `cell`.
    pub(crate) fn note_template(&mut self, cell: FeedbackCell, index: usize) {
        if let Some(checkpoint) = &mut self.checkpoint {
            checkpoint.journal.templates.push((cell, index));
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
        if marks(cell).get() & (KEPT | BACKED_UP) != KEPT {
            return;
        }
        match if CellKind::of(cell) == CellKind::List { Backup::Impossible } else { back_up(cell) } {
            Backup::Needless => {}
            Backup::Copy(copy) => self.journal().backups.push((cell, copy)),
            Backup::Impossible => self.note_damage(cell, Damage::InnerState),
        }
        marks(cell).update(|marks| marks | BACKED_UP);
    }

    /// Puts back all that the journal has saved, and says for how many cells.
    pub(super) fn undo_journal(&mut self) -> Result<usize, (CellPtr, Damage)> {
        let journal = self.journal();
        let mut count = journal.backups.len() + journal.contexts.len() + journal.bytes.buffer_count();
        journal.bytes.undo();
        self.undo_data();
        self.undo_contexts()?;
        let patched = std::mem::take(&mut self.journal().patched);
        count += patched.len() + self.journal().objects.len();
        // Their own undoing must not come back to the journal.
        for object in patched.keys() {
            marks(object.0).update(|marks| marks & !UNSAVED);
        }
        for (object, patches) in patched {
            patches.undo(self, object).map_err(|damage| (object.0, damage))?;
            marks(object.0).update(|marks| marks | UNSAVED);
        }
        // Restoring one object can make a function's first properties, which adds that function to the list.
        while let Some(saved) = self.journal().objects.pop() {
            let object = saved.object;
            saved.restore(self).map_err(|damage| (object.0, damage))?;
            marks(object.0).update(|marks| marks | UNSAVED);
        }
        Ok(count)
    }

    fn undo_data(&mut self) {
        while let Some((cell, copy)) = self.journal().backups.pop() {
            copy.put_back(cell);
            marks(cell).update(|marks| marks & !BACKED_UP);
            self.write_barrier(cell);
        }
        while let Some((cell, index)) = self.journal().templates.pop() {
            cell.linked_mut(self).constants[index] = Value::HOLE;
        }
    }

    /// The values that go back are all old, so they need no write barrier.
    fn undo_contexts(&mut self) -> Result<(), (CellPtr, Damage)> {
        let journal = self.journal();
        let mut values = journal.variables.drain(..);
        for context in journal.contexts.drain(..) {
            for (slot, value) in variables(context).iter().zip(&mut values) {
                // Native code takes a variable that has had its one assignment for a constant.
                if slot.replace(value) != value && value.is_hole() {
                    return Err((context, Damage::Initialized));
                }
            }
            marks(context).update(|marks| marks | UNSAVED);
        }
        Ok(())
    }
}
