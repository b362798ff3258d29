//! New typed arrays, and the values of their elements.

use fanjet_graph::{Condition, Conversion, FloatUnary, IntOp, Layout, NodeId, Op, Rep, TypeBits};
use fanjet_runtime::{ElementType, Function, Intrinsic, Standard, Value, layout};

use super::Site;
use crate::bigints::{Reading, box_bigint};
use crate::values::{BOX_NUMBER, JsGraph, JsValues};
use crate::{fields, types};

/// A larger array costs more to fill than to make, so the runtime makes it.
const MAX_INLINE_BYTES: usize = 512;

impl Site<'_, '_, '_> {
    /// `new Float64Array(4)` and its like, with the elements in the array's own cell.
    pub(super) fn new_small_typed_array(
        &mut self,
        function: Function,
        callee: NodeId,
        arguments: &[NodeId],
    ) -> Option<NodeId> {
        let (Intrinsic::TypedArrayConstructor(element), &[length]) = (function.intrinsic()?, arguments) else {
            return None;
        };
        let length = self.b.graph.known_value(length)?.as_int()?;
        let byte_length = usize::try_from(length).ok()? * element.size();
        let prototype = self.cx.vm().standard_if_made(element.prototype())?;
        let buffer_prototype = self.cx.vm().standard_if_made(Standard::ArrayBufferPrototype)?;
        if byte_length > MAX_INLINE_BYTES || !self.attempt(Value::from(function)) {
            return None;
        }
        self.require_function(callee, function);
        let shape = self.cx.vm().typed_array_shape(prototype, element);
        self.cx.keep_shape(shape);
        let b = &mut *self.b;
        let contents = [
            (fields::SHAPE, b.int32(shape.0 as i32)),
            (fields::KIND, b.int32(element.kind() as i32)),
            (fields::TYPED_LENGTH, b.int32(length)),
            (fields::TYPED_FIXED_LENGTH, b.int32(length)),
            (fields::TYPED_BUFFER, b.value(buffer_prototype)),
        ];
        let id = b.graph.add_layout(Layout {
            name: "typed array",
            size: (layout::TYPED_ARRAY_ELEMENTS + byte_length) as u32,
            fields: contents.map(|(field, _)| field).into(),
            types: types::UNCALLABLE,
        });
        let array = b.add(Op::Allocate(id), Rep::Tagged, &contents.map(|(_, value)| value));
        // Taking its address keeps the array real.
        let address = b.convert(Conversion::Reinterpret, Rep::Word, array);
        let data = b.int_with(IntOp::Add, address, layout::TYPED_ARRAY_ELEMENTS as i64);
        b.store(fields::TYPED_DATA, array, data);
        Some(array)
    }

    /// The value of an element that was loaded as `raw`.
    pub(super) fn decode_element(&mut self, element: ElementType, raw: NodeId) -> NodeId {
        match element {
            ElementType::BigInt64 => box_bigint(self.b, Reading::Signed, raw),
            ElementType::BigUint64 => box_bigint(self.b, Reading::Unsigned, raw),
            ElementType::Uint32 => {
                let number = self.b.convert(Conversion::UnsignedToFloat, Rep::Float64, raw);
                self.b.custom(&BOX_NUMBER, 0, &[number])
            }
            _ => self.b.boxed(raw),
        }
    }

    /// What to store for `value`, which is a big integer if the elements are, and else has one of the `expected` types.
    pub(super) fn encode_element(&mut self, element: ElementType, value: NodeId, expected: TypeBits) -> NodeId {
        if element.is_bigint() {
            return self.require_word(value, Reading::Wrapped);
        }
        let number = self.require_number(value, expected);
        match element {
            ElementType::Float16 | ElementType::Float32 | ElementType::Float64 => number,
            ElementType::Uint8Clamped => self.clamp(number),
            _ => self.b.convert(Conversion::WrapFloat, Rep::Int32, number),
        }
    }

    /// ToUint8Clamp (7.1.12)
    fn clamp(&mut self, number: NodeId) -> NodeId {
        let b = &mut *self.b;
        let low = b.float64(0.0);
        let high = b.float64(255.0);
        let is_positive = b.compare(Condition::Less, low, number);
        let is_small = b.compare(Condition::Less, number, high);
        let rounded = b.float_unary(FloatUnary::RoundEven, number);
        let [low, high, rounded] =
            [low, high, rounded].map(|float| b.convert(Conversion::FloatToSigned, Rep::Int32, float));
        let capped = b.select(is_small, rounded, high);
        b.select(is_positive, capped, low)
    }
}
