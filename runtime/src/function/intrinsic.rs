//! The ids by which an optimizer knows built-in functions.

use super::list_intrinsics::ArrayMethod;

/// A built-in function that compiled code may replace with its own operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Intrinsic {
    MathAbs,
    MathAcos,
    MathAsin,
    MathAtan,
    MathCeil,
    MathClz32,
    MathCos,
    MathExp,
    MathFloor,
    MathFround,
    MathImul,
    MathLog,
    MathLog2,
    MathLog10,
    MathMax,
    MathMin,
    MathPow,
    MathRandom,
    MathRound,
    MathSin,
    MathSqrt,
    MathTan,
    MathTrunc,

    GlobalIsNaN,
    GlobalIsFinite,
    NumberConstructor,
    NumberIsNaN,
    NumberIsFinite,
    NumberIsInteger,
    BooleanConstructor,

    FunctionCall,
    FunctionApply,
    FunctionBind,
    FunctionHasInstance,

    ArrayConstructor,
    Array(ArrayMethod),

    StringConstructor,
    StringCharAt,
    StringCharCodeAt,
    StringCodePointAt,
    StringFromCharCode,

    /// The `length` getter of typed arrays.
    TypedArrayLength,

    /// `$toLength(value)`: ToLength.
    ToLength,
    /// `$iteratedLength(object)`: a typed array's length, or a TypeError if it is out of bounds; else
    /// LengthOfArrayLike.
    IteratedLength,
}
