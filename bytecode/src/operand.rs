//! The kinds of operand that instructions have.

use std::fmt;
use std::ops::Range;

use fanjet_typefeedback::Slot;

/// A register of a frame.
///
/// On entry the first four hold what their constants say, the parameters follow (`undefined` where an argument is
/// missing), and every other register holds `undefined`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(pub u16);

impl Reg {
    /// The running function. Never written.
    pub const CALLEE: Self = Self(0);
    /// The receiver; the hole in a derived constructor until `super()` returns.
    pub const THIS: Self = Self(1);
    /// `new.target`. Never written.
    pub const NEW_TARGET: Self = Self(2);
    /// The context that the running function closed over. Never written.
    pub const CONTEXT: Self = Self(3);
    /// The first parameter.
    pub const FIRST_PARAMETER: Self = Self(4);

    /// The register's place in its frame.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::CALLEE => f.write_str("callee"),
            Self::THIS => f.write_str("this"),
            Self::NEW_TARGET => f.write_str("new.target"),
            Self::CONTEXT => f.write_str("context"),
            Self(index) => write!(f, "r{index}"),
        }
    }
}

/// Consecutive registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Regs {
    /// The first of them.
    pub first: Reg,
    /// How many there are.
    pub count: u16,
}

impl Regs {
    /// No registers.
    pub const NONE: Self = Self { first: Reg(0), count: 0 };

    /// Their places in the frame.
    #[inline]
    pub const fn range(self) -> Range<usize> {
        self.first.index()..self.first.index() + self.count as usize
    }

    /// The registers, in order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Reg> + ExactSizeIterator {
        self.range().map(|index| Reg(index as u16))
    }

    /// The register at `index`.
    pub const fn at(self, index: usize) -> Reg {
        Reg(self.first.0 + index as u16)
    }
}

impl From<Reg> for Regs {
    fn from(first: Reg) -> Self {
        Self { first, count: 1 }
    }
}

macro_rules! indices {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The index as a `usize`.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

indices! {
    /// The index of an instruction.
    Label,
    /// An index into [`FunctionCode::names`](crate::FunctionCode::names).
    NameId,
    /// An index into [`FunctionCode::constants`](crate::FunctionCode::constants).
    ConstantId,
    /// An index into [`FunctionCode::children`](crate::FunctionCode::children).
    ChildId,
    /// An index into [`FunctionCode::layouts`](crate::FunctionCode::layouts).
    LayoutId,
    /// An index into [`FunctionCode::jump_tables`](crate::FunctionCode::jump_tables).
    TableId,
}

/// A value that needs no entry in the constant table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Undefined,
    Null,
    True,
    False,
    /// A binding that is not initialized yet, or a missing array element.
    Hole,
}

/// How often a context slot is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mutability {
    /// Any number of times.
    Mutable,
    /// At most once per context, from the hole to its value.
    Immutable,
    /// As `Immutable`, and a load gives `undefined` while the slot holds the hole.
    ImmutableVar,
    /// As `Immutable`, unless a store to a [mirroring](ArgumentsKind::Mirroring) `arguments` object changes it.
    Mirrored,
}

/// How an `arguments` object relates to its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum ArgumentsKind {
    /// Its `callee` throws.
    Strict,
    /// Its `callee` is the running function.
    Sloppy,
    /// Likewise, and it is mapped to parameters that only the function itself assigns, with a store to the element each
    /// time. So its elements always equal them, and a read need not know of the mapping.
    Mirroring,
}

/// A question about one value that never throws or calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    /// ToBoolean.
    Truthy,
    Undefined,
    Null,
    /// `undefined` or `null`.
    Nullish,
    Hole,
    /// Any object, callable or not.
    Object,
    /// `typeof` gives `"function"`.
    Callable,
    /// `typeof` gives `"object"`: `null`, or an object that is not callable.
    TypeofObject,
    Number,
    String,
    Boolean,
    Symbol,
    BigInt,
}

/// An arithmetic or bitwise operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Exp,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    /// `>>`
    Sar,
    /// `>>>`
    Shr,
}

/// A numeric operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum UnaryOp {
    /// ToNumeric, then plus one.
    Increment,
    /// ToNumeric, then minus one.
    Decrement,
    Negate,
    BitNot,
    /// Unary `+`.
    ToNumber,
    ToNumeric,
}

/// A comparison. `!=` and `!==` are the equalities with `when: false`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum CompareOp {
    Equal,
    StrictEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// The errors that [`Op::ThrowError`](crate::Op::ThrowError) makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum ErrorKind {
    Type,
    Reference,
    Range,
}

/// An operand of any kind, as the generic views of an instruction see it.
#[derive(Clone, Copy)]
pub(crate) enum Operand<'a> {
    Write(Reg),
    Read(Reg),
    ReadAll(Regs),
    Label(Label),
    Slot(Slot),
    Name(NameId),
    Constant(ConstantId),
    Child(ChildId),
    Layout(LayoutId),
    Table(TableId),
    Plain(&'a dyn fmt::Debug),
}

pub(crate) trait AsOperand {
    fn as_operand(&self) -> Operand<'_>;

    fn as_label_mut(&mut self) -> Option<&mut Label> {
        None
    }
}

impl AsOperand for Label {
    fn as_operand(&self) -> Operand<'_> {
        Operand::Label(*self)
    }

    fn as_label_mut(&mut self) -> Option<&mut Label> {
        Some(self)
    }
}

macro_rules! operands {
    ($($type:ty => $variant:ident),*; $($plain:ty),*) => {
        $(impl AsOperand for $type {
            #[inline]
            fn as_operand(&self) -> Operand<'_> {
                Operand::$variant(*self)
            }
        })*
        $(impl AsOperand for $plain {
            #[inline]
            fn as_operand(&self) -> Operand<'_> {
                Operand::Plain(self)
            }
        })*
    };
}

operands! {
    Reg => Read, Regs => ReadAll, Slot => Slot, NameId => Name, ConstantId => Constant, ChildId => Child,
    LayoutId => Layout, TableId => Table;
    bool, u16, u32, i32, Literal, Mutability, ArgumentsKind, Test, CompareOp, ErrorKind, crate::RuntimeFn
}
