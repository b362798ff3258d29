//! NaN-boxed JavaScript values.

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;

use fanjet_bytecode::Literal;
use fanjet_heap::CellPtr;
use fanjet_typefeedback::{OperandTypes, Word};

use crate::{Array, BigInt, CellKind, Function, JsString, Object, Symbol};

/// A JavaScript value, or an internal cell or marker, in one word.
///
/// `==` compares bits. Use [`Value::strictly_equals`] and its relatives for the language's comparisons.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(u64, NotSync);

/// `#[trace(skip)]` asks for `Sync`, so this keeps it off any field that holds a value.
type NotSync = PhantomData<Cell<()>>;

impl Value {
    /// All of these bits are set in an int32, some in a double, and none in anything else.
    pub const NUMBER_TAG: u64 = 0xFFFE << 48;
    /// What is added to a double's bits to box it.
    pub const DOUBLE_OFFSET: u64 = 1 << 49;
    /// None of these bits is set in a cell's address.
    pub const NOT_CELL_MASK: u64 = Self::NUMBER_TAG | 2;

    /// A missing array element, or a binding that is not initialized yet.
    pub const HOLE: Self = Self::new(0);
    /// `null`
    pub const NULL: Self = Self::new(0x2);
    /// `undefined`
    pub const UNDEFINED: Self = Self::new(0xA);
    /// `false`
    pub const FALSE: Self = Self::new(0x6);
    /// `true`
    pub const TRUE: Self = Self::new(0x7);
    /// What a function's entry returns when it threw.
    pub const EXCEPTION: Self = Self::new(0x12);
    /// What native code that was entered in mid-function returns when it hands the activation back.
    pub(crate) const OSR_EXIT: Self = Self::new(0x22);
    /// What the dispatch function returns when a loop has to take its slow path.
    pub(crate) const LOOP_PAUSED: Self = Self::new(0x42);
    /// `NaN`
    pub const NAN: Self = Self::double(f64::NAN);

    #[inline(always)]
    const fn new(bits: u64) -> Self {
        Self(bits, PhantomData)
    }

    /// The value whose word is `bits`.
    ///
    /// # Safety
    /// If the word has a cell's tag, it is the address of a live cell.
    #[inline(always)]
    pub const unsafe fn from_bits(bits: u64) -> Self {
        Self::new(bits)
    }

    /// The value that feedback holds as `word`.
    #[inline(always)]
    pub(crate) const fn from_word(word: Word) -> Self {
        Self::new(word.0)
    }

    #[inline(always)]
    pub(crate) fn from_cell(cell: CellPtr) -> Self {
        Self::new(cell.address() as u64)
    }

    /// The value's word.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// An integer.
    #[inline(always)]
    pub const fn int(value: i32) -> Self {
        Self::new(Self::NUMBER_TAG | value as u32 as u64)
    }

    /// A number in the floating-point encoding. A NaN must come from arithmetic: another's payload can pass for a cell.
    #[inline(always)]
    pub(crate) const fn double(value: f64) -> Self {
        Self::new(value.to_bits().wrapping_add(Self::DOUBLE_OFFSET))
    }

    /// Any number, in the floating-point encoding.
    #[inline]
    pub fn float(value: f64) -> Self {
        if value.is_nan() { Self::NAN } else { Self::double(value) }
    }

    /// Any number, as an int32 if it is one.
    #[inline]
    pub fn number(value: f64) -> Self {
        let int = value as i32;
        if f64::from(int).to_bits() == value.to_bits() {
            Self::int(int)
        } else if value.is_nan() {
            Self::NAN
        } else {
            Self::double(value)
        }
    }

    /// `true` or `false`.
    #[inline(always)]
    pub const fn boolean(value: bool) -> Self {
        Self::new(Self::FALSE.0 | value as u64)
    }

    /// Whether this is [`Self::HOLE`].
    #[inline(always)]
    pub fn is_hole(self) -> bool {
        self == Self::HOLE
    }

    /// This value, or `undefined` for a hole.
    #[inline(always)]
    pub fn or_undefined(self) -> Self {
        if self.is_hole() { Self::UNDEFINED } else { self }
    }

    /// Whether this is `undefined`.
    #[inline(always)]
    pub fn is_undefined(self) -> bool {
        self == Self::UNDEFINED
    }

    /// This value, unless it is `undefined`.
    #[inline(always)]
    pub fn defined(self) -> Option<Self> {
        (!self.is_undefined()).then_some(self)
    }

    /// Whether this is `null`.
    #[inline(always)]
    pub fn is_null(self) -> bool {
        self == Self::NULL
    }

    /// Whether this is `null` or `undefined`.
    #[inline(always)]
    pub fn is_nullish(self) -> bool {
        self.0 & !8 == Self::NULL.0
    }

    /// Whether this is `true` or `false`.
    #[inline(always)]
    pub fn is_boolean(self) -> bool {
        self.0 & !1 == Self::FALSE.0
    }

    /// The boolean that this is.
    #[inline(always)]
    pub fn as_boolean(self) -> Option<bool> {
        self.is_boolean().then_some(self == Self::TRUE)
    }

    /// Whether this is a number in the integer encoding.
    #[inline(always)]
    pub fn is_int(self) -> bool {
        self.0 >= Self::NUMBER_TAG
    }

    /// The integer, if this is a number in the integer encoding.
    #[inline(always)]
    pub fn as_int(self) -> Option<i32> {
        self.is_int().then_some(self.0 as i32)
    }

    /// Whether this is a number.
    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.0 & Self::NUMBER_TAG != 0
    }

    /// The number that this is, in either encoding.
    #[inline(always)]
    pub fn as_number(self) -> Option<f64> {
        match self.as_int() {
            Some(int) => Some(f64::from(int)),
            None => self.is_number().then(|| f64::from_bits(self.0.wrapping_sub(Self::DOUBLE_OFFSET))),
        }
    }

    /// Whether this points into the heap.
    #[inline(always)]
    pub fn is_cell(self) -> bool {
        self.0 & Self::NOT_CELL_MASK == 0 && !self.is_hole()
    }

    /// The cell that this points to.
    #[inline(always)]
    pub(crate) fn as_cell(self) -> Option<CellPtr> {
        // SAFETY: a value with no tag bits is a cell's address.
        self.is_cell().then(|| unsafe { CellPtr::from_address(self.0 as usize) })
    }

    /// The kind of cell that this points to.
    #[inline(always)]
    pub fn cell_kind(self) -> Option<CellKind> {
        self.as_cell().map(CellKind::of)
    }

    #[inline(always)]
    pub(crate) fn cell_of_kind(self, kind: CellKind) -> Option<CellPtr> {
        self.as_cell().filter(|&cell| CellKind::of(cell) == kind)
    }

    /// The string that this is.
    #[inline(always)]
    pub fn as_string(self) -> Option<JsString> {
        self.cell_of_kind(CellKind::String).map(JsString)
    }

    /// The symbol that this is.
    #[inline(always)]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.cell_of_kind(CellKind::Symbol).map(Symbol)
    }

    /// The big integer that this is.
    #[inline(always)]
    pub fn as_bigint(self) -> Option<BigInt> {
        self.cell_of_kind(CellKind::BigInt).map(BigInt)
    }

    /// The object that this is.
    #[inline(always)]
    pub fn as_object(self) -> Option<Object> {
        self.as_cell().filter(|&cell| CellKind::of(cell) >= CellKind::FIRST_OBJECT).map(Object)
    }

    /// The array that this is. A proxy of one does not count.
    #[inline(always)]
    pub fn as_array(self) -> Option<Array> {
        self.cell_of_kind(CellKind::Array).map(|cell| Array(Object(cell)))
    }

    /// The callable object that this is.
    #[inline(always)]
    pub fn as_function(self) -> Option<Function> {
        self.as_cell().filter(|&cell| CellKind::of(cell) >= CellKind::FIRST_CALLABLE).map(|cell| Function(Object(cell)))
    }

    /// The constructor that this is.
    #[inline]
    pub fn as_constructor(self) -> Option<Function> {
        self.as_function().filter(|function| function.is_constructor())
    }

    /// Whether this is a string.
    #[inline(always)]
    pub fn is_string(self) -> bool {
        self.as_string().is_some()
    }

    /// Whether this is a symbol.
    #[inline(always)]
    pub fn is_symbol(self) -> bool {
        self.as_symbol().is_some()
    }

    /// Whether this is a big integer.
    #[inline(always)]
    pub fn is_bigint(self) -> bool {
        self.as_bigint().is_some()
    }

    /// Whether this is an object.
    #[inline(always)]
    pub fn is_object(self) -> bool {
        self.as_object().is_some()
    }

    /// IsCallable (7.2.3)
    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self.as_function().is_some()
    }

    /// The value's type, as feedback records it.
    #[inline]
    pub fn operand_type(self) -> OperandTypes {
        match self.cell_kind() {
            None if self.is_int() => OperandTypes::INT32,
            None if self.is_number() => OperandTypes::DOUBLE,
            None if self.is_boolean() => OperandTypes::BOOLEAN,
            None => OperandTypes::NULLISH,
            Some(CellKind::String) => OperandTypes::STRING,
            Some(CellKind::Symbol) => OperandTypes::SYMBOL,
            Some(CellKind::BigInt) => OperandTypes::BIGINT,
            Some(_) => OperandTypes::OBJECT,
        }
    }
}

impl Default for Value {
    #[inline]
    fn default() -> Self {
        Self::UNDEFINED
    }
}

macro_rules! value_from {
    ($($type:ty: |$input:ident| $value:expr;)*) => {$(
        impl From<$type> for Value {
            #[inline(always)]
            fn from($input: $type) -> Self {
                $value
            }
        }
    )*};
}

value_from! {
    bool: |value| Self::boolean(value);
    i32: |value| Self::int(value);
    u32: |value| i64::from(value).into();
    i64: |value| i32::try_from(value).map_or_else(|_| Self::double(value as f64), Self::int);
    u64: |value| i32::try_from(value).map_or_else(|_| Self::double(value as f64), Self::int);
    usize: |value| (value as u64).into();
    f64: |value| Self::number(value);
}

impl From<Literal> for Value {
    #[inline(always)]
    fn from(literal: Literal) -> Self {
        match literal {
            Literal::Undefined => Self::UNDEFINED,
            Literal::Null => Self::NULL,
            Literal::True => Self::TRUE,
            Literal::False => Self::FALSE,
            Literal::Hole => Self::HOLE,
        }
    }
}

impl From<Value> for Word {
    #[inline(always)]
    fn from(value: Value) -> Self {
        Self(value.0)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::HOLE => f.write_str("hole"),
            Self::NULL => f.write_str("null"),
            Self::UNDEFINED => f.write_str("undefined"),
            Self::FALSE => f.write_str("false"),
            Self::TRUE => f.write_str("true"),
            _ => match (self.as_number(), self.as_string(), self.cell_kind()) {
                (Some(number), ..) => f.write_str(ryu_js::Buffer::new().format(number)),
                (_, Some(string), _) => write!(f, "{:?}", string.to_string()),
                (.., Some(kind)) => write!(f, "<{kind:?}>"),
                _ => write!(f, "<marker {:#x}>", self.0),
            },
        }
    }
}
