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

bitflags::bitflags! {
    /// The kinds of 64-bit word that cannot hold an arbitrary-precision integer.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Misfits: u8 {
        /// A word with a sign.
        const SIGNED = 1;
        /// A word without one.
        const UNSIGNED = 1 << 1;
    }
}

/// The [`Misfits`] of an operation's left operand, right operand and result, in one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct OperandMisfits(u8);

impl OperandMisfits {
    /// Packs them.
    #[inline]
    pub const fn new(left: Misfits, right: Misfits, result: Misfits) -> Self {
        Self(left.bits() | right.bits() << 2 | result.bits() << 4)
    }

    /// Those of the left operand, the right one and the result.
    pub fn unpack(self) -> [Misfits; 3] {
        [0, 2, 4].map(|shift| Misfits::from_bits_truncate(self.0 >> shift))
    }
}

/// How often a conditional jump has gone each way. The counts wrap, so they are only good for hints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct JumpCounts {
    /// To the next instruction.
    pub not_taken: u32,
    /// To its target.
    pub taken: u32,
}

impl JumpCounts {
    /// Adds one execution.
    #[inline(always)]
    pub fn record(&mut self, is_taken: bool) {
        let count = if is_taken { &mut self.taken } else { &mut self.not_taken };
        *count = count.wrapping_add(1);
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
    /// How large its big integers were. This and the three sets can be updated as one 32-bit word.
    pub misfits: OperandMisfits,
    /// Which way it went, if it decides a jump.
    pub jumps: JumpCounts,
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
