//! The ids by which an optimizer knows built-in functions.

/// A built-in function that compiled code may replace with its own operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Intrinsic {
    MathAbs,
    MathAcos,
    MathAsin,
    MathAtan,
    MathAtan2,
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
    MathSign,
    MathSin,
    MathSqrt,
    MathTan,
    MathTrunc,

    GlobalIsNaN,
    GlobalIsFinite,
    ParseInt,
    NumberConstructor,
    NumberIsNaN,
    NumberIsFinite,
    NumberIsInteger,
    NumberIsSafeInteger,
    BooleanConstructor,

    ObjectConstructor,
    ObjectIs,
    ObjectCreate,
    ObjectGetPrototypeOf,
    ObjectHasOwn,
    ObjectHasOwnProperty,

    FunctionCall,
    FunctionApply,
    FunctionBind,
    FunctionHasInstance,
    ReflectApply,

    ArrayConstructor,
    ArrayIsArray,
    ArrayPush,
    ArrayPop,
    ArrayAt,

    StringConstructor,
    StringCharAt,
    StringCharCodeAt,
    StringCodePointAt,
    StringFromCharCode,

    MapGet,
    MapSet,
    MapHas,
    MapSize,
    SetAdd,
    SetHas,
    SetSize,

    /// The `length` getter of typed arrays.
    TypedArrayLength,

    /// `$toLength(value)`: ToLength.
    ToLength,
    /// `$arraySpeciesCreate(original, length)`: ArraySpeciesCreate. It makes a plain array of `length` holes if
    /// `original` has the realm's array shape and [`Protector::ArraySpecies`](crate::Protector) holds.
    ArraySpeciesCreate,
    /// `$iteratedLength(object)`: a typed array's length, or a TypeError if it is out of bounds; else LengthOfArrayLike.
    IteratedLength,
}
