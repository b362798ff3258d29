//! The ids by which an optimizer knows built-in functions.

use super::list_intrinsics::{ArrayMethod, CollectionMethod};
use crate::{CollectionKind, DatePart, ElementType, PropertyKey};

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
    MathSign,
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
    NumberIsSafeInteger,
    BooleanConstructor,
    BigIntConstructor,
    BigIntAsIntN,
    BigIntAsUintN,

    PromiseResolve,
    PromiseThen,

    GeneratorNext,
    /// The `return` and `throw` of generators, and the `next` and `return` of iterator helpers.
    OtherResumption,
    /// `$newHelper(steps, resume, source)`: [`Vm::new_iterator_helper`](crate::Vm::new_iterator_helper).
    NewIteratorHelper,

    ObjectGetPrototypeOf,
    ObjectHasOwn,
    ObjectHasOwnProperty,
    ObjectIsPrototypeOf,
    OwnKeys(OwnKeys),
    ObjectIs,
    ObjectToString,

    /// A method that gives its receiver, as an iterator's `Symbol.iterator` does.
    Receiver,

    FunctionCall,
    FunctionApply,
    FunctionBind,
    FunctionHasInstance,
    ReflectApply,
    ReflectConstruct,
    ReflectGet,

    ArrayConstructor,
    Array(ArrayMethod),
    Collection(CollectionKind, CollectionMethod),

    String(StringIntrinsic),

    RegExpExec,
    RegExpTest,

    /// The `length` getter of typed arrays.
    TypedArrayLength,
    TypedArrayConstructor(ElementType),
    DataViewGet(ElementType),
    DataViewSet(ElementType),
    DataViewByteLength,
    /// `getTime` and `valueOf`.
    DateTime,
    DateLocalPart(DatePart),

    /// `$toLength(value)`: ToLength.
    ToLength,
    /// `$iteratedLength(object)`: a typed array's length, or a TypeError if it is out of bounds; else
    /// LengthOfArrayLike.
    IteratedLength,
}

impl Intrinsic {
    /// Whether the built-in only passes its call on to a generator's body.
    pub fn resumes(self) -> bool {
        matches!(self, Self::GeneratorNext | Self::OtherResumption)
    }
}

/// Which of an object's own keys a built-in lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OwnKeys {
    /// `Reflect.ownKeys`
    All,
    /// `Object.getOwnPropertyNames`
    Strings,
    /// `Object.getOwnPropertySymbols`
    Symbols,
}

impl OwnKeys {
    /// Whether `key` is one of them.
    pub fn includes(self, key: PropertyKey) -> bool {
        self == Self::All || key.is_symbol() == (self == Self::Symbols)
    }
}

/// A function of `String` or of its prototype that compiled code may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum StringIntrinsic {
    Constructor,
    FromCharCode,
    FromCodePoint,
    At,
    CharAt,
    CharCodeAt,
    CodePointAt,
    Concat,
    EndsWith,
    Iterator,
    Match,
    Slice,
    StartsWith,
    Substr,
    Substring,
    /// `toString` and `valueOf`
    ValueOf,
    /// `$characterAt(string, index)`: the string of the code point at an index that is in bounds.
    CharacterAt,
}
