//! Array buffers (25.1). A small one has its bytes in the heap, and so needs neither `malloc` nor a finalizer.

use std::alloc::{Layout, alloc_zeroed};
use std::ops::{Deref, Range};

use fanjet_heap::{Header, MAX_SMALL_SIZE};

use super::{Object, ViewCell};
use crate::checkpoint::Damage;
use crate::{Backup, CellKind, DataObject, Gc, JsResult, Protector, Trace, Tracer, Value, Vm};

/// A checkpoint hears of each write to the bytes, and of a change of size.
#[derive(Trace)]
#[trace(backup = Backup::needless)]
struct BufferData {
    /// What holds the bytes: a cell of them, a small typed array, or [`OutsideBytes`].
    owner: Value,
    /// Where they start, which is never zero.
    address: usize,
    length: usize,
    max_byte_length: Option<usize>,
    detached: bool,
    is_shared: bool,
}

/// The bytes of a buffer that is large or resizable, or was made from a vector.
struct OutsideBytes {
    bytes: Vec<u8>,
    /// Whether the bytes are poisoned when they are freed, as cells are when the collector is stressed.
    is_stressed: bool,
}

impl Drop for OutsideBytes {
    fn drop(&mut self) {
        const POISON: u8 = 0xDB;
        if self.is_stressed {
            self.bytes.fill(POISON);
            // A store just before memory is freed would otherwise be removed.
            std::hint::black_box(&self.bytes);
        }
    }
}

// SAFETY: it holds no handle.
unsafe impl Trace for OutsideBytes {
    fn trace(&self, _: &mut Tracer) {}

    fn external_size(&self) -> usize {
        self.bytes.capacity()
    }

    fn backup(&self) -> Backup<Self> {
        Backup::Needless
    }
}

/// An `ArrayBuffer` or a `SharedArrayBuffer`. It dereferences to [`Object`].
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

    /// The array buffer that this is, unless it is a `SharedArrayBuffer`.
    #[inline]
    pub fn as_unshared_buffer(self, vm: &Vm) -> Option<ArrayBuffer> {
        self.as_array_buffer().filter(|buffer| !buffer.is_shared(vm))
    }
}

impl ArrayBuffer {
    /// The most bytes in a buffer, so that every index into it is an int32.
    pub const MAX_BYTE_LENGTH: usize = i32::MAX as usize;

    /// The most bytes that a buffer or a typed array keeps in the heap.
    pub(super) const MAX_SMALL_LENGTH: usize = MAX_SMALL_SIZE - size_of::<ViewCell>();

    /// `object` must be a buffer.
    #[inline]
    pub(super) fn from_object(object: Object) -> Self {
        debug_assert!(Value::from(object).as_array_buffer().is_some());
        // SAFETY: both are transparent wrappers of the object.
        unsafe { std::mem::transmute::<Object, Self>(object) }
    }

    /// A buffer of `contents`, which `owner` holds and keeps in place.
    #[inline]
    pub(super) fn over(
        vm: &mut Vm,
        prototype: Object,
        owner: Value,
        contents: *mut [u8],
        max_byte_length: Option<usize>,
    ) -> Self {
        let address = contents.cast::<u8>() as usize;
        let data =
            BufferData { owner, address, length: contents.len(), max_byte_length, detached: false, is_shared: false };
        Self(vm.new_data_object(prototype, data))
    }

    #[inline]
    pub(crate) fn raw_bytes(self, vm: &Vm) -> *mut [u8] {
        let data = self.0.data(vm);
        std::ptr::slice_from_raw_parts_mut(data.address as *mut u8, data.length)
    }

    /// Its bytes, unless it is detached.
    #[inline]
    pub(super) fn contents(self, vm: &Vm) -> Option<*mut [u8]> {
        (!self.is_detached(vm)).then(|| self.raw_bytes(vm))
    }

    /// The contents. A detached buffer has none.
    #[inline]
    pub fn bytes(self, vm: &Vm) -> &[u8] {
        // SAFETY: the owner holds that many bytes, and nothing changes or frees them while the `Vm` is borrowed.
        unsafe { &*self.raw_bytes(vm) }
    }

    /// `range` of the contents, for changing.
    #[inline]
    pub fn bytes_mut(self, vm: &mut Vm, range: Range<usize>) -> &mut [u8] {
        vm.will_write(*self, self.raw_bytes(vm), range.clone());
        // SAFETY: as in `bytes`, and every other borrow of them would hold the `Vm` too.
        let bytes = unsafe { &mut *self.raw_bytes(vm) };
        &mut bytes[range]
    }

    /// Copies the bytes in `range` to offset `at` of `target`, which may be this buffer. Both must be in bounds.
    pub fn copy_to(self, vm: &mut Vm, range: Range<usize>, target: Self, at: usize) {
        vm.will_write(*target, target.raw_bytes(vm), at..at + range.len());
        // SAFETY: both are the contents of a buffer, and no slice of either exists while the `Vm` is borrowed.
        unsafe { copy_between(self.raw_bytes(vm), range, target.raw_bytes(vm), at) }
    }

    /// The current size.
    #[inline]
    pub fn byte_length(self, vm: &Vm) -> usize {
        self.0.data(vm).length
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

    /// IsSharedArrayBuffer (25.2.2.2). No other thread has its bytes even so.
    #[inline]
    pub fn is_shared(self, vm: &Vm) -> bool {
        self.0.data(vm).is_shared
    }

    /// Makes a `SharedArrayBuffer` of a buffer that no script has seen yet.
    pub fn mark_shared(self, vm: &mut Vm) {
        self.0.plain_data_mut(vm).is_shared = true;
    }

    /// DetachArrayBuffer (25.1.3.5), for one that is not shared. Gives the contents that it had.
    pub fn detach(self, vm: &mut Vm) -> Vec<u8> {
        let bytes = match self.outside_bytes(vm) {
            Some(outside) => std::mem::take(&mut outside.plain_data_mut(vm).bytes),
            None => self.bytes(vm).to_vec(),
        };
        self.0.plain_data_mut(vm).detached = true;
        self.move_to(vm, &mut []);
        bytes
    }

    /// Changes the size, adding zeros. The caller has checked that the buffer allows it.
    pub fn resize(self, vm: &mut Vm, byte_length: usize) -> JsResult<()> {
        let growth = byte_length.saturating_sub(self.byte_length(vm));
        vm.charge(growth)?;
        let bytes = &mut self.outside_bytes(vm).expect("a resizable buffer has a vector").plain_data_mut(vm).bytes;
        if bytes.try_reserve(growth).is_err() {
            return Err(vm.range_error("Array buffer allocation failed"));
        }
        bytes.resize(byte_length, 0);
        let contents = std::ptr::from_mut(bytes.as_mut_slice());
        self.move_to(vm, contents);
        Ok(())
    }

    fn outside_bytes(self, vm: &Vm) -> Option<Gc<OutsideBytes>> {
        Gc::from_value(self.0.data(vm).owner)
    }

    fn move_to(self, vm: &mut Vm, contents: *mut [u8]) {
        let data = self.0.plain_data_mut(vm);
        data.address = contents.cast::<u8>() as usize;
        data.length = contents.len();
        let contents = self.contents(vm);
        vm.views.refresh(self, contents);
        vm.break_protector(Protector::FixedBuffers);
        vm.note_irreversible(*self, Damage::Resized);
    }
}

/// Copies `range` of `source` to offset `at` of `target`, which may overlap it. It panics if either is out of bounds.
///
/// # Safety
/// Both are valid, and not borrowed.
#[inline]
pub(super) unsafe fn copy_between(source: *mut [u8], range: Range<usize>, target: *mut [u8], at: usize) {
    assert!(range.start <= range.end && range.end <= source.len());
    assert!(at <= target.len() && range.len() <= target.len() - at);
    // SAFETY: the caller's promise, and both ranges are in bounds.
    unsafe { std::ptr::copy(source.cast::<u8>().add(range.start), target.cast::<u8>().add(at), range.len()) }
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
        let buffer = if allowed { self.zeroed_buffer(prototype, byte_length, max_byte_length) } else { None };
        buffer.ok_or_else(|| self.range_error("Array buffer allocation failed"))
    }

    /// A buffer of a fixed length. Nothing if making it could fail, or would first need a collection to make room.
    pub fn try_new_array_buffer(&mut self, prototype: Object, byte_length: usize) -> Option<ArrayBuffer> {
        let fits = byte_length <= ArrayBuffer::MAX_BYTE_LENGTH && self.heap.has_room_for(byte_length);
        if fits { self.zeroed_buffer(prototype, byte_length, None) } else { None }
    }

    fn zeroed_buffer(&mut self, prototype: Object, length: usize, max_length: Option<usize>) -> Option<ArrayBuffer> {
        if max_length.is_some() || length > ArrayBuffer::MAX_SMALL_LENGTH {
            return Some(self.array_buffer_from(prototype, try_zeroed(length)?, max_length));
        }
        let cell = self.allocate(size_of::<Header>() + length, CellKind::Bytes, 0);
        let contents = std::ptr::slice_from_raw_parts_mut((cell.address() + size_of::<Header>()) as *mut u8, length);
        Some(ArrayBuffer::over(self, prototype, Value::from_cell(cell), contents, None))
    }

    /// A buffer that takes over `bytes`, of which there are at most [`ArrayBuffer::MAX_BYTE_LENGTH`].
    pub fn array_buffer_from(
        &mut self,
        prototype: Object,
        mut bytes: Vec<u8>,
        max_byte_length: Option<usize>,
    ) -> ArrayBuffer {
        assert!(bytes.len() <= ArrayBuffer::MAX_BYTE_LENGTH);
        let contents = std::ptr::from_mut(bytes.as_mut_slice());
        let owner = self.new_gc(OutsideBytes { bytes, is_stressed: self.heap.is_stressed() });
        ArrayBuffer::over(self, prototype, owner.into(), contents, max_byte_length)
    }
}
