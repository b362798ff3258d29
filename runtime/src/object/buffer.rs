//! Array buffers (25.1). Each keeps its typed arrays' data pointers and lengths up to date.

use std::alloc::{Layout, alloc_zeroed};
use std::ops::Deref;

use smallvec::SmallVec;

use super::{Object, TypedArray};
use crate::{Backup, DataObject, JsResult, Protector, Sweeper, Trace, Tracer, Value, Vm};

struct BufferData {
    bytes: Vec<u8>,
    max_byte_length: Option<usize>,
    detached: bool,
    /// Held weakly.
    views: SmallVec<[TypedArray; 1]>,
    /// Whether the bytes are poisoned when they are freed, as cells are when the collector is stressed.
    is_stressed: bool,
}

impl Drop for BufferData {
    fn drop(&mut self) {
        const POISON: u8 = 0xDB;
        if self.is_stressed {
            self.bytes.fill(POISON);
            // A store just before memory is freed would otherwise be removed.
            std::hint::black_box(&self.bytes);
        }
    }
}

// SAFETY: the views are its only handles, and are swept: the data is in a cell before it has any.
unsafe impl Trace for BufferData {
    fn trace(&self, tracer: &mut Tracer) {
        // A new field must be named here.
        let Self { bytes: _, max_byte_length: _, detached: _, views: _, is_stressed: _ } = self;
        tracer.sweep_later();
    }

    fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
        self.views.retain(|view| sweeper.is_live(*view));
    }

    fn external_size(&self) -> usize {
        self.bytes.capacity()
    }

    fn backup(&self) -> Backup<Self> {
        // A checkpoint compares the bytes itself, and hears of a change of size.
        Backup::Needless
    }
}

/// An `ArrayBuffer`. It dereferences to [`Object`].
#[derive(Clone, Copy, PartialEq, Eq, Trace)]
#[repr(transparent)]
pub struct ArrayBuffer(DataObject<BufferData>);

impl Deref for ArrayBuffer {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}

impl From<ArrayBuffer> for Value {
    fn from(buffer: ArrayBuffer) -> Self {
        buffer.0.into()
    }
}

impl Value {
    /// The array buffer that this is.
    #[inline]
    pub fn as_array_buffer(self) -> Option<ArrayBuffer> {
        self.as_data_object().map(ArrayBuffer)
    }
}

impl ArrayBuffer {
    /// The most bytes in a buffer, so that every index into it is an int32.
    pub const MAX_BYTE_LENGTH: usize = i32::MAX as usize;

    /// The contents. A detached buffer has none.
    #[inline]
    pub fn bytes(self, vm: &Vm) -> &[u8] {
        &self.0.data(vm).bytes
    }

    /// The contents, for changing.
    #[inline]
    pub fn bytes_mut(self, vm: &mut Vm) -> &mut [u8] {
        &mut self.0.plain_data_mut(vm).bytes
    }

    /// Copies the bytes in `range` to offset `at` of `target`, which may be this buffer. Both must be in bounds.
    pub fn copy_to(self, vm: &mut Vm, range: std::ops::Range<usize>, target: Self, at: usize) {
        if self == target {
            return self.bytes_mut(vm).copy_within(range, at);
        }
        // A panic while the vector is out would free the contents under the views.
        assert!(range.start <= range.end && range.end <= self.byte_length(vm));
        assert!(target.bytes(vm)[at..].len() >= range.len());
        // Moving the vector leaves its contents, which the views point at, where they are.
        let bytes = std::mem::take(&mut self.0.plain_data_mut(vm).bytes);
        target.bytes_mut(vm)[at..at + range.len()].copy_from_slice(&bytes[range]);
        self.0.plain_data_mut(vm).bytes = bytes;
    }

    /// The current size.
    #[inline]
    pub fn byte_length(self, vm: &Vm) -> usize {
        self.bytes(vm).len()
    }

    /// The size that it may grow to, if it is resizable.
    #[inline]
    pub fn max_byte_length(self, vm: &Vm) -> Option<usize> {
        self.0.data(vm).max_byte_length
    }

    /// IsDetachedBuffer (25.1.3.4)
    #[inline]
    pub fn is_detached(self, vm: &Vm) -> bool {
        self.0.data(vm).detached
    }

    /// DetachArrayBuffer (25.1.3.5). Gives the contents that it had.
    pub fn detach(self, vm: &mut Vm) -> Vec<u8> {
        let data = self.0.plain_data_mut(vm);
        data.detached = true;
        let bytes = std::mem::take(&mut data.bytes);
        self.refresh_views(vm);
        bytes
    }

    /// Changes the size, adding zeros. The caller has checked that the buffer allows it.
    pub fn resize(self, vm: &mut Vm, byte_length: usize) -> JsResult<()> {
        let growth = byte_length.saturating_sub(self.byte_length(vm));
        vm.charge(growth)?;
        let bytes = &mut self.0.plain_data_mut(vm).bytes;
        if bytes.try_reserve(growth).is_err() {
            return Err(vm.range_error("Array buffer allocation failed"));
        }
        bytes.resize(byte_length, 0);
        self.refresh_views(vm);
        Ok(())
    }

    fn refresh_views(self, vm: &mut Vm) {
        vm.break_protector(Protector::FixedBuffers);
        vm.note_irreversible(*self);
        let data = self.0.plain_data_mut(vm);
        for view in data.views.iter() {
            view.refresh((!data.detached).then_some(&mut data.bytes));
        }
    }

    pub(super) fn add_view(self, vm: &mut Vm, view: TypedArray) {
        let data = self.0.data_mut(vm);
        data.views.push(view);
        view.refresh((!data.detached).then_some(&mut data.bytes));
    }
}

/// `length` zeros, whose pages cost nothing until they are touched.
fn try_zeroed(length: usize) -> Option<Vec<u8>> {
    if length == 0 {
        return Some(Vec::new());
    }
    // SAFETY: the layout is not empty, and is the one that a `Vec<u8>` of this capacity has.
    unsafe {
        let start = alloc_zeroed(Layout::array::<u8>(length).ok()?);
        (!start.is_null()).then(|| Vec::from_raw_parts(start, length, length))
    }
}

impl Vm {
    /// AllocateArrayBuffer (25.1.3.1): `byte_length` zeros. With a maximum, the buffer is resizable.
    pub fn new_array_buffer(
        &mut self,
        prototype: Object,
        byte_length: usize,
        max_byte_length: Option<usize>,
    ) -> JsResult<ArrayBuffer> {
        let allowed = byte_length.max(max_byte_length.unwrap_or(0)) <= ArrayBuffer::MAX_BYTE_LENGTH;
        if allowed {
            self.ensure_room(byte_length)?;
        }
        match allowed.then(|| try_zeroed(byte_length)).flatten() {
            Some(bytes) => Ok(self.array_buffer_from(prototype, bytes, max_byte_length)),
            None => Err(self.range_error("Array buffer allocation failed")),
        }
    }

    /// A buffer that takes over `bytes`, of which there are at most [`ArrayBuffer::MAX_BYTE_LENGTH`].
    pub fn array_buffer_from(
        &mut self,
        prototype: Object,
        bytes: Vec<u8>,
        max_byte_length: Option<usize>,
    ) -> ArrayBuffer {
        assert!(bytes.len() <= ArrayBuffer::MAX_BYTE_LENGTH);
        let is_stressed = self.heap.is_stressed();
        let data = BufferData { bytes, max_byte_length, detached: false, views: SmallVec::new(), is_stressed };
        ArrayBuffer(self.new_data_object(prototype, data))
    }
}
