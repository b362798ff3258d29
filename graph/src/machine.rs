//! Machine operations, and their results on constants.

/// An operation on two integers of one representation. Results wrap; shift counts are taken modulo the width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are the description")]
pub enum IntOp {
    Add,
    /// An addition that is known not to overflow wherever its result is used.
    ExactAdd,
    Sub,
    /// A subtraction that is known not to overflow wherever its result is used.
    ExactSub,
    Mul,
    /// The high half of the product, which is twice as wide as its operands.
    MulHigh,
    MulHighUnsigned,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    /// The four divisions are fixed nodes: the client first rules out a zero divisor and overflow.
    Div,
    Rem,
    DivUnsigned,
    RemUnsigned,
}

impl IntOp {
    /// Every one of them.
    pub const ALL: [Self; 17] = [
        Self::Add,
        Self::ExactAdd,
        Self::Sub,
        Self::ExactSub,
        Self::Mul,
        Self::MulHigh,
        Self::MulHighUnsigned,
        Self::And,
        Self::Or,
        Self::Xor,
        Self::ShiftLeft,
        Self::ShiftRight,
        Self::ShiftRightUnsigned,
        Self::Div,
        Self::Rem,
        Self::DivUnsigned,
        Self::RemUnsigned,
    ];

    /// Whether the operands can be swapped.
    pub const fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::ExactAdd | Self::Mul | Self::And | Self::Or | Self::Xor)
    }

    /// The operation for operands that are known not to overflow it.
    pub const fn exact(self) -> Self {
        match self {
            Self::Add => Self::ExactAdd,
            Self::Sub => Self::ExactSub,
            other => other,
        }
    }

    /// The operation that wraps where this one must not overflow.
    pub const fn wrapping(self) -> Self {
        match self {
            Self::ExactAdd => Self::Add,
            Self::ExactSub => Self::Sub,
            other => other,
        }
    }

    /// Whether the processor traps on some operands.
    pub const fn is_division(self) -> bool {
        matches!(self, Self::Div | Self::Rem | Self::DivUnsigned | Self::RemUnsigned)
    }

    /// The result on sign-extended operands of `width` bits, before it is narrowed. None if it would trap.
    pub(crate) fn evaluate(self, a: i64, b: i64, width: u32) -> Option<i64> {
        let unsigned = |value: i64| value as u64 & u64::MAX >> (64 - width);
        let count = b as u32 % width;
        Some(match self {
            Self::Add | Self::ExactAdd => a.wrapping_add(b),
            Self::Sub | Self::ExactSub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::MulHigh => ((i128::from(a) * i128::from(b)) >> width) as i64,
            Self::MulHighUnsigned => ((u128::from(unsigned(a)) * u128::from(unsigned(b))) >> width) as i64,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a << count,
            Self::ShiftRight => a >> count,
            Self::ShiftRightUnsigned => (unsigned(a) >> count) as i64,
            Self::Div => a.checked_div(b)?,
            Self::Rem => a.checked_rem(b)?,
            Self::DivUnsigned => unsigned(a).checked_div(unsigned(b))? as i64,
            Self::RemUnsigned => unsigned(a).checked_rem(unsigned(b))? as i64,
        })
    }
}

/// A comparison. On floats it is false if either operand is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// The same bits, or for floats the same number.
    Equal,
    /// Signed `<`.
    Less,
    /// Signed `<=`.
    LessOrEqual,
    /// Unsigned `<`. On floats it is `Less`.
    Below,
}

impl Condition {
    /// Every one of them.
    pub const ALL: [Self; 4] = [Self::Equal, Self::Less, Self::LessOrEqual, Self::Below];
}

/// An IEEE 754 operation on two floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are the description")]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    /// The remainder of the division rounded toward zero, with the dividend's sign.
    Rem,
    /// NaN if either operand is; -0 is below 0.
    Min,
    /// NaN if either operand is; 0 is above -0.
    Max,
}

impl FloatOp {
    /// Every one of them.
    pub const ALL: [Self; 7] = [Self::Add, Self::Sub, Self::Mul, Self::Div, Self::Rem, Self::Min, Self::Max];

    pub(crate) fn evaluate(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Rem => a % b,
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Min => std::cmp::min_by(a, b, f64::total_cmp),
            Self::Max => std::cmp::max_by(a, b, f64::total_cmp),
        }
    }
}

/// An IEEE 754 operation on one float.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are the description")]
pub enum FloatUnary {
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    /// The nearest integer; ties go to the even one.
    RoundEven,
    /// The nearest 32-bit float.
    RoundToFloat32,
}

impl FloatUnary {
    /// Every one of them.
    pub const ALL: [Self; 8] = [
        Self::Negate,
        Self::Abs,
        Self::Sqrt,
        Self::Floor,
        Self::Ceil,
        Self::Trunc,
        Self::RoundEven,
        Self::RoundToFloat32,
    ];

    pub(crate) fn evaluate(self, a: f64) -> f64 {
        match self {
            Self::Negate => -a,
            Self::Abs => a.abs(),
            Self::Sqrt => a.sqrt(),
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Trunc => a.trunc(),
            Self::RoundEven => a.round_ties_even(),
            Self::RoundToFloat32 => f64::from(a as f32),
        }
    }
}

/// A change of representation. The node's own representation is the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    /// Widens an integer, keeping its sign.
    SignExtend,
    /// Widens an integer or a bit with zeros.
    ZeroExtend,
    /// Keeps an integer's low bits.
    Truncate,
    /// The same 64 bits as a word, float or tagged value.
    Reinterpret,
    /// A signed integer as a float.
    SignedToFloat,
    /// An unsigned integer as a float.
    UnsignedToFloat,
    /// A float rounded toward zero. If that does not fit, the result is some integer.
    FloatToSigned,
    /// A float as [`wrap_to_int32`] converts it.
    WrapFloat,
    /// The 32-bit float that has an integer's bits, widened.
    FromFloat32Bits,
    /// The bits of the nearest 32-bit float.
    ToFloat32Bits,
}

impl Conversion {
    /// Every one of them.
    pub const ALL: [Self; 10] = [
        Self::SignExtend,
        Self::ZeroExtend,
        Self::Truncate,
        Self::Reinterpret,
        Self::SignedToFloat,
        Self::UnsignedToFloat,
        Self::FloatToSigned,
        Self::WrapFloat,
        Self::FromFloat32Bits,
        Self::ToFloat32Bits,
    ];
}

/// `value` rounded toward zero, modulo 2^32. NaN and the infinities give 0.
pub extern "C" fn wrap_to_int32(value: f64) -> i32 {
    (value % 4_294_967_296.0) as i64 as i32
}

/// [`FloatOp::Rem`], for which processors have no instruction.
pub extern "C" fn float_remainder(dividend: f64, divisor: f64) -> f64 {
    dividend % divisor
}
