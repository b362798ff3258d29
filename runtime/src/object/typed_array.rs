//! Typed arrays (10.4.5).

use std::ops::Range;

use super::buffer::copy_between;
use super::view::View;
use super::{ArrayBuffer, ElementType, Object, PropertyDescriptor, ViewCell};
use crate::cell::object_handle;
use crate::{JsResult, PropertyKey, Protector, ShapeId, Standard, Value, Vm, ops};

object_handle! {
    /// A typed array.
    pub TypedArray => ViewCell
}

/// Whether `key` is an index, or starts as the text of a number could.
#[inline]
pub(super) fn may_be_numeric(key: PropertyKey) -> bool {
    let first = key.as_atom().and_then(|atom| u8::try_from(atom.flat_chars()?.get(0)?).ok());
    key.as_index().is_some() || matches!(first, Some(b'0'..=b'9' | b'-' | b'I' | b'N'))
}

impl TypedArray {
    /// What it holds.
    #[inline(always)]
    pub fn element_type(self) -> ElementType {
        ElementType::of_kind(self.kind()).expect("a typed array has such a kind")
    }

    /// The number of elements, which is zero while it is out of bounds.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.fields().length.get()
    }

    /// Whether it has no elements.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// IsTypedArrayOutOfBounds (10.4.5.14): the buffer is detached, or too short.
    #[inline]
    pub fn is_out_of_bounds(self) -> bool {
        self.fields().data.get().is_null()
    }

    /// Whether its length follows its buffer's.
    pub fn tracks_length(self) -> bool {
        View(self.0).fixed_length().is_none()
    }

    /// The buffer that it views, unless that has yet to be made. Then no other view has its bytes.
    #[inline]
    pub fn made_buffer(self) -> Option<ArrayBuffer> {
        View(self.0).made_buffer()
    }

    /// The buffer that it views.
    #[inline]
    pub fn buffer(self, vm: &mut Vm) -> ArrayBuffer {
        self.made_buffer().unwrap_or_else(|| self.make_buffer(vm))
    }

    /// The bytes stay where they are, so native code that has their address stays right.
    fn make_buffer(self, vm: &mut Vm) -> ArrayBuffer {
        let buffer = ArrayBuffer::over(vm, self.fields().buffer.get(), self.into(), self.raw_bytes(), None);
        self.fields().buffer.set(*buffer);
        vm.write_barrier(self.0.0);
        vm.views.add(View(self.0));
        buffer
    }

    /// Whether the two have the same buffer.
    pub fn shares_buffer_with(self, other: Self) -> bool {
        self == other || self.made_buffer().is_some_and(|buffer| other.made_buffer() == Some(buffer))
    }

    /// Where it starts in the buffer, also while it is out of bounds.
    pub fn byte_offset(self) -> usize {
        self.fields().byte_offset.get() as usize
    }

    /// The size of its elements together.
    #[inline]
    pub fn byte_length(self) -> usize {
        self.len() * self.element_type().size()
    }

    #[inline]
    fn raw_bytes(self) -> *mut [u8] {
        let start = if self.is_out_of_bounds() { std::ptr::dangling_mut() } else { self.fields().data.get() };
        std::ptr::slice_from_raw_parts_mut(start, self.byte_length())
    }

    /// The bytes of its elements.
    #[inline]
    pub fn bytes(self, _vm: &Vm) -> &[u8] {
        // SAFETY: `data` points at `length` elements, and nothing changes or frees them while the `Vm` is borrowed.
        unsafe { &*self.raw_bytes() }
    }

    /// The bytes of the elements in `range`, for changing.
    #[inline]
    pub fn bytes_mut(self, vm: &mut Vm, range: Range<usize>) -> &mut [u8] {
        let size = self.element_type().size();
        let range = range.start * size..range.end * size;
        vm.will_write(*self, self.raw_bytes(), range.clone());
        // SAFETY: as in `bytes`, and every other borrow of them would hold the `Vm` too.
        let bytes = unsafe { &mut *self.raw_bytes() };
        &mut bytes[range]
    }

    /// Copies the bytes of the elements in `range` to index `at` of `target`, whose elements have the same size. Both
    /// must be in bounds.
    #[inline]
    pub fn copy_to(self, vm: &mut Vm, range: Range<usize>, target: Self, at: usize) {
        let size = self.element_type().size();
        vm.will_write(*target, target.raw_bytes(), at * size..(at + range.len()) * size);
        // SAFETY: as in `bytes_mut`.
        unsafe { copy_between(self.raw_bytes(), range.start * size..range.end * size, target.raw_bytes(), at * size) }
    }

    /// Whether TypedArraySpeciesCreate (23.2.4.1) would just call this realm's constructor of its type.
    #[inline]
    fn has_plain_species(self, vm: &Vm) -> bool {
        vm.holds(Protector::TypedArraySpecies) && vm.has_standard_shape(self.0, self.element_type().prototype())
    }

    /// Whether iterating over it is known to read its elements in order, and do nothing else.
    #[inline]
    pub fn iterates_plainly(self, vm: &Vm) -> bool {
        let is_untouched = vm.holds(Protector::TypedArrayIteration) && vm.holds(Protector::ArrayIteration);
        is_untouched && !self.is_out_of_bounds() && vm.has_standard_shape(self.0, self.element_type().prototype())
    }

    /// As [`Vm::try_new_typed_array`], of its species, if no script can tell how that is found.
    #[inline]
    pub fn try_new_of_species(self, vm: &mut Vm, length: usize) -> Option<Self> {
        if !self.has_plain_species(vm) {
            return None;
        }
        Self::try_new(vm, self.element_type(), self.shape(), length)
    }

    /// A view of the elements in `range`, of its species, if they exist and no script can tell how that is found.
    #[inline]
    pub fn part_of_species(self, vm: &mut Vm, range: Range<usize>) -> Option<Self> {
        if self.is_out_of_bounds() || range.end > self.len() || !self.has_plain_species(vm) {
            return None;
        }
        let buffer = self.buffer(vm);
        let offset = self.byte_offset() + range.start * self.element_type().size();
        Some(Self(View::new(vm, self.kind(), self.shape(), buffer, offset, Some(range.len())).0))
    }

    #[inline]
    fn try_new(vm: &mut Vm, element_type: ElementType, shape: ShapeId, length: usize) -> Option<Self> {
        let byte_length = length.checked_mul(element_type.size())?;
        let buffer_prototype = vm.standard_if_made(Standard::ArrayBufferPrototype)?;
        if byte_length > ArrayBuffer::MAX_SMALL_LENGTH {
            let buffer = vm.try_new_array_buffer(buffer_prototype, byte_length)?;
            return Some(Self(View::new(vm, element_type.kind(), shape, buffer, 0, Some(length)).0));
        }
        let array = Self(vm.allocate_object(size_of::<ViewCell>() + byte_length, element_type.kind(), shape, 0));
        let fields = array.fields();
        fields.data.set((array.0.0.address() + size_of::<ViewCell>()) as *mut u8);
        fields.length.set(length);
        fields.fixed_length.set(length as u32);
        fields.buffer.set(buffer_prototype);
        Some(array)
    }

    /// The bytes of element `index`, in the low bytes of a word.
    #[inline(always)]
    pub fn raw_at(self, index: usize) -> Option<u64> {
        let data = self.fields().data.get();
        // SAFETY: the buffer keeps `data` pointing at `length` elements.
        (index < self.len()).then(|| unsafe {
            match self.element_type().size() {
                1 => data.add(index).read().into(),
                2 => data.cast::<u16>().add(index).read_unaligned().into(),
                4 => data.cast::<u32>().add(index).read_unaligned().into(),
                _ => data.cast::<u64>().add(index).read_unaligned(),
            }
        })
    }

    /// Stores the low bytes of `raw` in element `index`, if there is one.
    #[inline(always)]
    pub fn set_raw_at(self, vm: &mut Vm, index: usize, raw: u64) {
        let data = self.fields().data.get();
        if index < self.len() {
            let size = self.element_type().size();
            vm.will_write(*self, self.raw_bytes(), index * size..(index + 1) * size);
            // SAFETY: as in `raw_at`. No slice of the buffer exists, since the `Vm` is borrowed exclusively.
            unsafe {
                match size {
                    1 => data.add(index).write(raw as u8),
                    2 => data.cast::<u16>().add(index).write_unaligned(raw as u16),
                    4 => data.cast::<u32>().add(index).write_unaligned(raw as u32),
                    _ => data.cast::<u64>().add(index).write_unaligned(raw),
                }
            }
        }
    }

    /// TypedArrayGetElement (10.4.5.17)
    #[inline]
    pub fn element_at(self, vm: &mut Vm, index: usize) -> Option<Value> {
        self.raw_at(index).map(|raw| self.element_type().decode(vm, raw))
    }

    /// TypedArraySetElement (10.4.5.18)
    #[inline]
    pub fn set_at(self, vm: &mut Vm, index: usize, value: Value) -> JsResult<()> {
        self.element_type().encode(vm, value).map(|raw| self.set_raw_at(vm, index, raw))
    }

    /// \[\[DefineOwnProperty]] (10.4.5.3)
    pub(super) fn define_element(self, vm: &mut Vm, index: usize, descriptor: PropertyDescriptor) -> JsResult<bool> {
        let attributes = [descriptor.configurable, descriptor.enumerable, descriptor.writable];
        if index >= self.len() || descriptor.is_accessor() || attributes.contains(&Some(false)) {
            return Ok(false);
        }
        descriptor.value.map_or(Ok(()), |value| self.set_at(vm, index, value)).map(|()| true)
    }
}

impl Object {
    /// The typed array that this is.
    #[inline(always)]
    pub fn as_typed_array(self) -> Option<TypedArray> {
        self.kind().is_typed_array().then_some(TypedArray(self))
    }

    /// This typed array and an index, if `key` is numeric (7.1.21). A number that is no index is out of bounds.
    #[inline]
    pub(super) fn typed_element(self, vm: &mut Vm, key: PropertyKey) -> Option<(TypedArray, usize)> {
        let view = self.as_typed_array()?;
        if !may_be_numeric(key) {
            return None;
        }
        let Some(name) = key.as_atom() else { return Some((view, key.as_index()? as usize)) };
        let text = name.chars(vm);
        (text == "-0" || vm.number_to_string(ops::string_to_number(text)).equals(vm, name))
            .then_some((view, usize::MAX))
    }
}

impl Value {
    /// The typed array that this is.
    #[inline]
    pub fn as_typed_array(self) -> Option<TypedArray> {
        self.as_object()?.as_typed_array()
    }
}

impl Vm {
    /// A view of `buffer` from `byte_offset`, with `length` elements or, without one, as many as the buffer has.
    pub fn new_typed_array(
        &mut self,
        prototype: Object,
        element_type: ElementType,
        buffer: ArrayBuffer,
        byte_offset: usize,
        length: Option<usize>,
    ) -> TypedArray {
        let shape = self.typed_array_shape(prototype, element_type);
        TypedArray(View::new(self, element_type.kind(), shape, buffer, byte_offset, length).0)
    }

    /// `length` zeros, in the array's own cell if they are few. Nothing where [`Self::try_new_array_buffer`] gives
    /// nothing, or if the realm has yet to make `ArrayBuffer.prototype`.
    #[inline]
    pub fn try_new_typed_array(
        &mut self,
        prototype: Object,
        element_type: ElementType,
        length: usize,
    ) -> Option<TypedArray> {
        let shape = self.typed_array_shape(prototype, element_type);
        TypedArray::try_new(self, element_type, shape, length)
    }

    /// The shape of a new typed array.
    #[inline]
    pub fn typed_array_shape(&mut self, prototype: Object, element_type: ElementType) -> ShapeId {
        let root = |vm: &mut Self, prototype| vm.root_shape(Some(prototype), element_type.kind(), 0);
        let standard = element_type.prototype();
        if self.is_standard(prototype, standard) { self.standard_shape(standard, root) } else { root(self, prototype) }
    }
}
