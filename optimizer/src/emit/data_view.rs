//! The methods of `DataView`, as loads and stores.
//!
//! A view has the data pointer and the length of a typed array of bytes. That length is zero while its buffer is
//! detached or too short, so the bounds check leaves those cases to the interpreter too.

use fanjet_graph::{Condition, Conversion, Field, FieldFlags, IntOp, NodeId, Op, Rep, Storage, TypeBits};
use fanjet_runtime::{CellKind, ElementType, Intrinsic};

use super::Site;
use crate::claims::{self, Proved};
use crate::natives::{self, Native};
use crate::speculation::Guess;
use crate::types::{INT32, NUMBER};
use crate::values::JsValues;
use crate::{fields, types};

/// The bytes of an element, as an integer. One of two bytes has no sign, so that they can be swapped.
fn bits_field(element: ElementType) -> Field {
    let storage = match element.size() {
        1 if element == ElementType::Int8 => Storage::Int8,
        1 => Storage::Uint8,
        2 => Storage::Uint16,
        4 => Storage::Int32,
        _ => Storage::Word,
    };
    Field::new("bytes", 0, storage, fields::BUFFERS).with(FieldFlags::BYTE_INDEXED)
}

impl Site<'_, '_, '_> {
    /// GetViewValue (25.3.1.5)
    pub(super) fn get_view_value(
        &mut self,
        element: ElementType,
        view: NodeId,
        [index, little_endian]: [NodeId; 2],
    ) -> Option<NodeId> {
        let numbers = self.guess_numbers(Intrinsic::DataViewGet(element))?;
        let (data, index) = self.locate_in_view(element, view, index, numbers);
        let stored = self.b.load_element(bits_field(element), data, index);
        let bits = self.in_byte_order(element, stored, little_endian);
        let raw = match element {
            ElementType::Int16 => self.b.as_stored(Storage::Int16, bits),
            ElementType::Float16 => natives::FROM_FLOAT16_BITS.call_plain(self.cx, self.b, &[bits]),
            ElementType::Float32 => self.b.convert(Conversion::FromFloat32Bits, Rep::Float64, bits),
            ElementType::Float64 => self.b.convert(Conversion::Reinterpret, Rep::Float64, bits),
            _ => bits,
        };
        Some(self.decode_element(element, raw))
    }

    /// SetViewValue (25.3.1.6)
    pub(super) fn set_view_value(
        &mut self,
        element: ElementType,
        view: NodeId,
        [index, value, little_endian]: [NodeId; 3],
    ) -> Option<NodeId> {
        use ElementType::{Float16, Float32, Float64, Uint32};
        let numbers = self.guess_numbers(Intrinsic::DataViewSet(element))?;
        let expected = if matches!(element, Float16 | Float32 | Float64 | Uint32) { NUMBER } else { numbers };
        let raw = self.encode_element(element, value, expected);
        let (data, index) = self.locate_in_view(element, view, index, numbers);
        let bits = match element {
            Float16 => natives::TO_FLOAT16_BITS.call_plain(self.cx, self.b, &[raw]),
            Float32 => self.b.convert(Conversion::ToFloat32Bits, Rep::Int32, raw),
            Float64 => self.b.convert(Conversion::Reinterpret, Rep::Word, raw),
            _ => raw,
        };
        let stored = self.in_byte_order(element, bits, little_endian);
        self.b.store_element(bits_field(element), data, index, stored);
        Some(self.b.undefined())
    }

    pub(super) fn view_byte_length(&mut self, view: NodeId) -> Option<NodeId> {
        if !self.attempt(Intrinsic::DataViewByteLength) {
            return None;
        }
        let view = self.require_data_view(view);
        let data = self.typed_data(view);
        let is_in_bounds = self.b.is_not(data, 0);
        self.guard(is_in_bounds, Guess::InBounds);
        Some(self.typed_length(view))
    }

    /// A call has no feedback on its arguments, so the encoding of its integers is guessed.
    fn guess_numbers(&mut self, intrinsic: Intrinsic) -> Option<TypeBits> {
        [INT32, NUMBER].into_iter().find(|&numbers| self.attempt((intrinsic, numbers)))
    }

    fn require_data_view(&mut self, value: NodeId) -> Proved {
        self.require_type(value, types::CELL);
        let kind = self.proved(&claims::CELL, value).load(self.b, fields::KIND);
        let wanted = self.b.int32(CellKind::DataView as i32);
        let is_view = self.b.compare(Condition::Equal, kind, wanted);
        self.guard(is_view, Guess::Shape);
        let speculation = self.speculation(Guess::Shape);
        Proved::new(self.b, &claims::KIND, value, &[wanted], speculation)
    }

    /// The view's bytes, and an index into them at which a whole element fits.
    fn locate_in_view(
        &mut self,
        element: ElementType,
        view: NodeId,
        index: NodeId,
        numbers: TypeBits,
    ) -> (NodeId, NodeId) {
        let view = self.require_data_view(view);
        let index = if numbers == INT32 {
            self.require_int32(index)
        } else {
            let number = self.require_number(index, NUMBER);
            self.as_expected(number, INT32)
        };
        let length = self.typed_length(view);
        let b = &mut *self.b;
        let spare = b.int_with(IntOp::Sub, length, element.size() as i64 - 1);
        let is_too_short = b.compare_with(Condition::Less, spare, 0);
        let zero = b.int32(0);
        let limit = b.select(is_too_short, zero, spare);
        // The mask tells the typer that the limit has no sign.
        let limit = b.int_with(IntOp::And, limit, i32::MAX.into());
        self.require_below(index, limit);
        (self.typed_data(view), index)
    }

    /// Swaps the low bytes that an element has, unless `little_endian` is truthy.
    fn in_byte_order(&mut self, element: ElementType, bits: NodeId, little_endian: NodeId) -> NodeId {
        if element.size() == 1 {
            return bits;
        }
        let b = &mut *self.b;
        let swapped = b.add(Op::SwapBytes, b.graph.rep(bits), &[bits]);
        let swapped = if element.size() == 2 { b.int_with(IntOp::ShiftRightUnsigned, swapped, 16) } else { swapped };
        let is_little = b.truthy(little_endian);
        b.select(is_little, bits, swapped)
    }
}
