//! What typed arrays and data views share: a window on a buffer's bytes, which the buffer keeps up to date.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{ArrayBuffer, ElementType, Object, ObjectCell};
use crate::cell::object_handle;
use crate::{CellKind, ShapeId, Sweeper, Value, Vm};

#[repr(C)]
pub(crate) struct ViewCell {
    object: ObjectCell,
    /// The first element. Null while the view is out of bounds.
    pub(crate) data: Cell<*mut u8>,
    /// In elements, which for a data view are bytes. Zero while the view is out of bounds.
    pub(crate) length: Cell<usize>,
    /// A small typed array has its bytes after these fields, and no buffer until one is asked for. Until then this is
    /// the prototype that the buffer will have.
    pub(crate) buffer: Cell<Object>,
    pub(super) byte_offset: Cell<u32>,
    /// [`TRACKS_LENGTH`] if the view has as many elements as its buffer has room for.
    pub(crate) fixed_length: Cell<u32>,
}

const TRACKS_LENGTH: u32 = u32::MAX;

object_handle! {
    /// A typed array or a data view.
    pub(crate) View => ViewCell
}

impl View {
    /// A view of `buffer` from `byte_offset`, with `length` elements or, without one, as many as the buffer has.
    #[inline]
    pub(super) fn new(
        vm: &mut Vm,
        kind: CellKind,
        shape: ShapeId,
        buffer: ArrayBuffer,
        byte_offset: usize,
        length: Option<usize>,
    ) -> Self {
        // What is cut to this size is still out of bounds.
        let narrow = |size: usize| size.min(ArrayBuffer::MAX_BYTE_LENGTH + 1) as u32;
        let view = Self(vm.allocate_object(size_of::<ViewCell>(), kind, shape, 0));
        view.share_marks_of(*buffer);
        view.fields().buffer.set(*buffer);
        view.fields().byte_offset.set(narrow(byte_offset));
        view.fields().fixed_length.set(length.map_or(TRACKS_LENGTH, narrow));
        view.refresh(buffer.contents(vm));
        vm.views.add(view);
        view
    }

    /// Its buffer, unless that has yet to be made.
    #[inline]
    pub(super) fn made_buffer(self) -> Option<ArrayBuffer> {
        let object = self.fields().buffer.get();
        (object.kind() == CellKind::DataObject).then(|| ArrayBuffer::from_object(object))
    }

    #[inline]
    pub(super) fn fixed_length(self) -> Option<usize> {
        Some(self.fields().fixed_length.get()).filter(|&length| length != TRACKS_LENGTH).map(|length| length as usize)
    }

    /// Points the view into its buffer's contents, which are absent if it is detached.
    #[inline]
    fn refresh(self, contents: Option<*mut [u8]>) {
        let shift = ElementType::of_kind(self.kind()).map_or(0, |element| element.size().ilog2());
        let offset = self.fields().byte_offset.get() as usize;
        let window = contents.and_then(|contents| {
            let room = contents.len().checked_sub(offset)? >> shift;
            let length = self.fixed_length().unwrap_or(room);
            (length <= room).then(|| (contents.cast::<u8>().wrapping_add(offset), length))
        });
        let (data, length) = window.unwrap_or((std::ptr::null_mut(), 0));
        self.fields().data.set(data);
        self.fields().length.set(length);
    }
}

/// The views of each buffer, held weakly. Few buffers are ever detached or resized, so until one is, new views are only
/// listed.
#[derive(Default)]
pub(crate) struct Views {
    unsorted: Vec<View>,
    /// How many of those have survived a collection.
    old_count: usize,
    by_buffer: FxHashMap<Object, SmallVec<[View; 1]>>,
    /// The buffers that were given views since the last collection.
    changed: FxHashSet<Object>,
}

impl Views {
    #[inline]
    pub(super) fn add(&mut self, view: View) {
        self.unsorted.push(view);
    }

    /// Points the views of `buffer` into its new contents.
    pub(super) fn refresh(&mut self, buffer: ArrayBuffer, contents: Option<*mut [u8]>) {
        for view in self.unsorted.drain(..) {
            let buffer = view.fields().buffer.get();
            self.by_buffer.entry(buffer).or_default().push(view);
            self.changed.insert(buffer);
        }
        self.old_count = 0;
        for view in self.by_buffer.get(&*buffer).into_iter().flatten() {
            view.refresh(contents);
        }
    }

    pub(crate) fn sweep(&mut self, sweeper: &Sweeper<'_>) {
        let first = if sweeper.is_full() { 0 } else { self.old_count };
        self.unsorted.extract_if(first.., |view| !sweeper.is_live(*view)).for_each(drop);
        self.old_count = self.unsorted.len();

        // A view keeps its buffer, so a dead buffer is left with none.
        let keeps_any = |views: &mut SmallVec<[View; 1]>| {
            views.retain(|view| sweeper.is_live(*view));
            !views.is_empty()
        };
        for buffer in std::mem::take(&mut self.changed) {
            if !self.by_buffer.get_mut(&buffer).is_some_and(keeps_any) {
                self.by_buffer.remove(&buffer);
            }
        }
        if sweeper.is_full() {
            self.by_buffer.retain(|_, views| keeps_any(views));
        }
    }
}

object_handle! {
    /// A `DataView` (25.3).
    pub DataView => ViewCell
}

impl DataView {
    /// The buffer that it views.
    #[inline]
    pub fn buffer(self) -> ArrayBuffer {
        ArrayBuffer::from_object(self.fields().buffer.get())
    }

    /// The bytes of its buffer that it covers, unless the buffer is detached or too short.
    #[inline]
    pub fn range(self) -> Option<Range<usize>> {
        let start = self.fields().byte_offset.get() as usize;
        (!self.fields().data.get().is_null()).then(|| start..start + self.fields().length.get())
    }

    /// Its length, unless it reaches to the end of its buffer, however long that is.
    pub fn fixed_length(self) -> Option<usize> {
        View(self.0).fixed_length()
    }
}

impl Object {
    /// The buffer of the typed array or data view that this is, unless that has yet to be made.
    pub(crate) fn viewed_buffer(self) -> Option<ArrayBuffer> {
        self.kind().is_view().then(|| View(self).made_buffer())?
    }
}

impl Value {
    /// The address of the first element and the length, if this is a typed array or a data view. They stay the same
    /// while [`Protector::FixedBuffers`](crate::Protector) holds.
    pub fn view_window(self) -> Option<(usize, usize)> {
        let view = self.as_object().filter(|object| object.kind().is_view()).map(View)?;
        Some((view.fields().data.get() as usize, view.fields().length.get()))
    }

    /// All the bytes of the typed array or data view that this is.
    pub(crate) fn view_bytes(self) -> Option<*const [u8]> {
        let (start, length) = self.view_window()?;
        let size = ElementType::of_kind(self.cell_kind()?).map_or(1, ElementType::size);
        Some(std::ptr::slice_from_raw_parts(start as *const u8, length * size))
    }

    /// The data view that this is.
    #[inline]
    pub fn as_data_view(self) -> Option<DataView> {
        self.cell_of_kind(CellKind::DataView).map(|cell| DataView(Object(cell)))
    }
}

impl Vm {
    /// A view of `buffer` from `byte_offset`, with `length` bytes or, without one, as many as the buffer has.
    pub fn new_data_view(
        &mut self,
        prototype: Object,
        buffer: ArrayBuffer,
        byte_offset: usize,
        length: Option<usize>,
    ) -> DataView {
        let shape = self.root_shape(Some(prototype), CellKind::DataView, 0);
        DataView(View::new(self, CellKind::DataView, shape, buffer, byte_offset, length).0)
    }
}
