//! Saved memory that goes back byte for byte: the contents of buffers, and the entries of large maps and sets.
//!
//! None of it moves while the checkpoint can be rewound. Views overlap, so a piece may be saved more than once, and the
//! pieces go back newest first.

use std::ops::Range;

use fanjet_heap::CellPtr;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{UNSAVED_BYTES, marks};
use crate::{Object, Tracer, Vm};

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
    views: FxHashMap<CellPtr, Writes>,
}

/// What has been written through one buffer or view.
#[derive(Default)]
struct Writes {
    count: usize,
    saved_pieces: FxHashSet<usize>,
}

impl SavedBytes {
    /// A view that is newer than the checkpoint must not make way for another at its address.
    pub(super) fn trace(&self, tracer: &mut Tracer) {
        for &view in self.views.keys() {
            tracer.cell(view);
        }
    }

    pub(super) fn view_count(&self) -> usize {
        self.views.len()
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
        for view in std::mem::take(&mut self.views).into_keys() {
            marks(view).update(|marks| marks | UNSAVED_BYTES);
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
        self.tenure(owner);
        let saved = &mut self.journal().bytes;
        let mut writes = saved.views.remove(&owner.0).unwrap_or_default();
        writes.count += 1;
        let end = range.end.min(bytes.len());
        if writes.count * COST_OF_A_WRITE + range.len() >= bytes.len() {
            marks(owner.0).update(|marks| marks & !UNSAVED_BYTES);
            // SAFETY: the checkpoint keeps the buffer, and cannot be rewound once that is resized or detached.
            unsafe { saved.save(bytes.cast(), bytes.len()) };
        } else {
            for piece in range.start / PIECE..end.div_ceil(PIECE) {
                if writes.saved_pieces.insert(piece) {
                    let start = piece * PIECE;
                    // SAFETY: as above, and the piece is cut to the bytes.
                    unsafe { saved.save(bytes.cast::<u8>().add(start), PIECE.min(bytes.len() - start)) };
                }
            }
        }
        saved.views.insert(owner.0, writes);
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
