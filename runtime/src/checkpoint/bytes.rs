//! Saved memory that goes back byte for byte: the contents of buffers, and the entries of large maps and sets.
//!
//! None of it moves while the checkpoint can be rewound. A piece of a buffer is saved once, through whichever view. A
//! field may be saved many times, so all goes back newest first.

use std::ops::Range;

use fanjet_heap::CellPtr;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{UNSAVED_BYTES, marks};
use crate::{Object, Value, Vm};

/// A buffer is saved in pieces of this size.
const PIECE: usize = 512;
/// A write that the journal hears of costs about as much as copying this many bytes twice.
const COST_OF_A_WRITE: usize = 128;
/// More room than this is not kept for the next request.
const MAX_IDLE_BYTES: usize = 64 << 10;

#[derive(Default)]
pub(super) struct SavedBytes {
    places: Vec<Range<usize>>,
    /// What those held, one after another.
    contents: Vec<u8>,
    /// The numbers of each buffer's saved pieces.
    pieces: FxHashMap<Object, FxHashSet<usize>>,
    /// How often each buffer or view has been written through. One that has died only makes another be saved sooner.
    write_counts: FxHashMap<Object, usize>,
    /// The kept buffers and views that have lost their mark.
    unmarked: Vec<CellPtr>,
}

impl SavedBytes {
    pub(super) fn buffer_count(&self) -> usize {
        self.pieces.len()
    }

    fn unmark(&mut self, owner: Object) {
        marks(owner.0).update(|marks| marks & !UNSAVED_BYTES);
        if Value::from(owner).outlasts_rewinds() {
            self.unmarked.push(owner.0);
        }
    }

    /// Saves `range` of `bytes`, which are all those of the kept `buffer`.
    fn save_pieces(&mut self, buffer: Object, bytes: *const [u8], range: Range<usize>) {
        let mut pieces = self.pieces.remove(&buffer).unwrap_or_default();
        for piece in (range.start / PIECE..range.end.div_ceil(PIECE)).filter(|&piece| pieces.insert(piece)) {
            let start = piece * PIECE;
            // SAFETY: the piece is cut to the bytes, and there is no rewind once the buffer is resized or detached.
            unsafe { self.save(bytes.cast::<u8>().add(start), PIECE.min(bytes.len() - start)) };
        }
        if pieces.len() * PIECE >= bytes.len() {
            self.unmark(buffer);
        }
        self.pieces.insert(buffer, pieces);
    }

    /// # Safety
    /// The memory can be read now, and written at the next rewind.
    unsafe fn save(&mut self, start: *const u8, length: usize) {
        let address = start.expose_provenance();
        self.places.push(address..address + length);
        // SAFETY: the caller's promise.
        self.contents.extend_from_slice(unsafe { std::slice::from_raw_parts(start, length) });
    }

    pub(super) fn undo(&mut self) {
        while let Some(place) = self.places.pop() {
            let from = self.contents.len() - place.len();
            let target = std::ptr::with_exposed_provenance_mut::<u8>(place.start);
            // SAFETY: as promised to `save`.
            unsafe { target.copy_from_nonoverlapping(self.contents[from..].as_ptr(), place.len()) };
            self.contents.truncate(from);
        }
        self.places.shrink_to(MAX_IDLE_BYTES / size_of::<Range<usize>>());
        self.contents.shrink_to(MAX_IDLE_BYTES);
        self.pieces = FxHashMap::default();
        self.write_counts = FxHashMap::default();
        for owner in std::mem::take(&mut self.unmarked) {
            marks(owner).update(|marks| marks | UNSAVED_BYTES);
        }
    }
}

impl Object {
    /// Must follow the making of this view of `buffer`.
    #[inline(always)]
    pub(crate) fn share_marks_of(self, buffer: Self) {
        marks(self.0).set(marks(buffer.0).get() & UNSAVED_BYTES);
    }
}

impl Vm {
    /// Must precede a write to `range` of `bytes`, which are all those of the buffer or view `owner`.
    #[inline(always)]
    pub(crate) fn will_write(&mut self, owner: Object, bytes: *const [u8], range: Range<usize>) {
        if marks(owner.0).get() & UNSAVED_BYTES != 0 {
            self.save_bytes(owner, bytes, range);
        }
    }

    #[cold]
    #[inline(never)]
    fn save_bytes(&mut self, owner: Object, bytes: *const [u8], range: Range<usize>) {
        let buffer = owner.viewed_buffer().or_else(|| Value::from(owner).as_array_buffer());
        let buffer = buffer.expect("what has kept bytes has its buffer");
        let all_bytes = buffer.raw_bytes(self);
        let saved = &mut self.journal().bytes;
        let count = saved.write_counts.entry(owner).or_default();
        *count += 1;
        let is_buffer_saved = marks(buffer.0).get() & UNSAVED_BYTES == 0;
        let saves_all = is_buffer_saved || *count * COST_OF_A_WRITE + range.len() >= bytes.len();
        let range = if saves_all { 0..bytes.len() } else { range.start..range.end.min(bytes.len()) };
        if !is_buffer_saved && !range.is_empty() {
            let offset = bytes.addr() - all_bytes.addr();
            saved.save_pieces(*buffer, all_bytes, offset + range.start..offset + range.end);
        }
        if saves_all {
            saved.write_counts.remove(&owner);
            saved.unmark(owner);
        }
    }

    /// How many pieces of memory the journal has.
    pub(crate) fn saved_piece_count(&mut self) -> usize {
        self.journal().bytes.places.len()
    }

    /// Has the next rewind put back what `field` holds now.
    ///
    /// # Safety
    /// It lies in a cell that the checkpoint keeps, has no padding, and is all in `Cell`s. The cell's first contents
    /// are valid again once all its fields that were saved are back.
    pub(crate) unsafe fn save_field<T>(&mut self, field: &T) {
        // SAFETY: the caller's promise.
        unsafe { self.journal().bytes.save(std::ptr::from_ref(field).cast(), size_of::<T>()) };
    }
}
