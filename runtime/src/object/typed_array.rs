//! Typed arrays (10.4.5).

use std::cell::Cell;

use super::{ArrayBuffer, ElementType, Object, ObjectCell, PropertyDescriptor};
use crate::cell::object_handle;
use crate::{JsResult, PropertyKey, Value, Vm, ops};

#[repr(C)]
pub(crate) struct TypedArrayCell {
    object: ObjectCell,
    /// The first element. Null while the array is out of bounds.
    pub(crate) data: Cell<*mut u8>,
    /// In elements. Zero while the array is out of bounds.
    pub(crate) length: Cell<usize>,
    buffer: Cell<ArrayBuffer>,
    byte_offset: Cell<u32>,
    /// Absent if the array tracks its buffer's length.
    fixed_length: Cell<Option<u32>>,
}

object_handle! {
    /// A typed array.
    pub TypedArray => TypedArrayCell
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
        self.fields().fixed_length.get().is_none()
    }

    /// The buffer that it views.
    #[inline]
    pub fn buffer(self) -> ArrayBuffer {
        self.fields().buffer.get()
    }

    /// Where it starts in the buffer, also while it is out of bounds.
    pub fn byte_offset(self) -> usize {
        self.fields().byte_offset.get() as usize
    }

    /// The address of the first element. It stays the same while [`Protector::FixedBuffers`](crate::Protector) holds.
    pub fn data_address(self) -> usize {
        self.fields().data.get() as usize
    }

    fn byte_range(self) -> std::ops::Range<usize> {
        let start = if self.is_out_of_bounds() { 0 } else { self.byte_offset() };
        start..start + self.len() * self.element_type().size()
    }

    /// The bytes of its elements.
    pub fn bytes(self, vm: &Vm) -> &[u8] {
        &self.buffer().bytes(vm)[self.byte_range()]
    }

    /// The bytes of its elements, for changing.
    pub fn bytes_mut(self, vm: &mut Vm) -> &mut [u8] {
        &mut self.buffer().bytes_mut(vm)[self.byte_range()]
    }

    /// Points the array into its buffer's contents, which are absent if it is detached.
    pub(super) fn refresh(self, contents: Option<&mut Vec<u8>>) {
        let size = self.element_type().size();
        let window = contents.and_then(|contents| {
            let rest = contents.get_mut(self.byte_offset()..)?;
            let length = self.fields().fixed_length.get().map_or(rest.len() / size, |length| length as usize);
            (length * size <= rest.len()).then_some((rest.as_mut_ptr(), length))
        });
        let (data, length) = window.unwrap_or((std::ptr::null_mut(), 0));
        self.fields().data.set(data);
        self.fields().length.set(length);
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
    pub fn set_raw_at(self, _vm: &mut Vm, index: usize, raw: u64) {
        let data = self.fields().data.get();
        if index < self.len() {
            // SAFETY: as in `raw_at`. No slice of the buffer exists, since the `Vm` is borrowed exclusively.
            unsafe {
                match self.element_type().size() {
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
        let kind = element_type.kind();
        let narrow = |size: usize| u32::try_from(size).unwrap_or(u32::MAX);
        let shape = self.root_shape(Some(prototype), kind, 0);
        let view = TypedArray(self.allocate_object(size_of::<TypedArrayCell>(), kind, shape, 0));
        view.fields().buffer.set(buffer);
        view.fields().byte_offset.set(narrow(byte_offset));
        view.fields().fixed_length.set(length.map(narrow));
        buffer.add_view(self, view);
        view
    }
}
