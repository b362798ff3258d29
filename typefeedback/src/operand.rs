//! Feedback on the operands and result of arithmetic, comparisons and tests.

bitflags::bitflags! {
    /// A set of value types. It only grows, so a site cannot swing between states. Empty means "never ran".
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[repr(transparent)]
    pub struct OperandTypes: u8 {
        /// A number in the 32-bit integer encoding.
        const INT32 = 1;
        /// A number in the floating-point encoding.
        const DOUBLE = 1 << 1;
        /// `true` or `false`.
        const BOOLEAN = 1 << 2;
        /// `null` or `undefined`.
        const NULLISH = 1 << 3;
        /// A string.
        const STRING = 1 << 4;
        /// A symbol.
        const SYMBOL = 1 << 5;
        /// An arbitrary-precision integer.
        const BIGINT = 1 << 6;
        /// An object or function.
        const OBJECT = 1 << 7;
        /// Any number.
        const NUMBER = Self::INT32.bits() | Self::DOUBLE.bits();
    }
}

impl OperandTypes {
    /// Whether something was seen, and nothing outside `allowed`.
    #[inline]
    pub const fn only(self, allowed: Self) -> bool {
        !self.is_empty() && allowed.contains(self)
    }
}

/// The types that one operation has seen. A site with one operand leaves `right` empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct OperandSlot {
    /// The first operand's types.
    pub left: OperandTypes,
    /// The second operand's types.
    pub right: OperandTypes,
    /// The result's types. `DOUBLE` from two `INT32` operands means overflow, a fraction or negative zero.
    pub result: OperandTypes,
    /// Always empty. With no padding, a slot can be updated as one 32-bit word.
    pub spare: OperandTypes,
}

impl OperandSlot {
    /// Adds one execution.
    #[inline]
    pub fn record(&mut self, left: OperandTypes, right: OperandTypes, result: OperandTypes) {
        self.left |= left;
        self.right |= right;
        self.result |= result;
    }

    /// The types of both operands together.
    #[inline]
    pub fn operands(self) -> OperandTypes {
        self.left | self.right
    }
}
