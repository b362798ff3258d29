//! The values of typed arrays' elements.

use fanjet_graph::{Condition, Conversion, FloatUnary, NodeId, Rep, TypeBits};
use fanjet_runtime::ElementType;

use super::Site;
use crate::bigints::{Reading, box_bigint};
use crate::values::{BOX_NUMBER, JsValues};

impl Site<'_, '_, '_> {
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
