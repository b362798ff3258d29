//! Families of instructions seen as one: the interpreter wants an opcode per operator, compilers do not.

use fanjet_typefeedback::Slot;

use crate::{BinaryOp, CompareOp, Label, Op, Reg, UnaryOp};

/// A right operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegOrInt {
    Reg(Reg),
    Int(i32),
}

/// Any arithmetic or bitwise instruction with two operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binary {
    pub op: BinaryOp,
    pub dst: Reg,
    pub left: Reg,
    pub right: RegOrInt,
    pub slot: Slot,
}

/// Any numeric instruction with one operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unary {
    pub op: UnaryOp,
    pub dst: Reg,
    pub src: Reg,
    pub slot: Slot,
}

/// Any instruction that jumps if `(left op right) == when`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CompareJump {
    pub op: CompareOp,
    pub when: bool,
    pub left: Reg,
    pub right: RegOrInt,
    pub target: Label,
    pub slot: Slot,
}

macro_rules! family {
    ($view:ident, $kind:ident, $as_view:ident, $fields:tt, $($op:ident: $on_reg:ident $($on_int:ident)?),*) => {
        impl Op {
            #[doc = concat!("The instruction as a [`", stringify!($view), "`], if it is one.")]
            pub fn $as_view(self) -> Option<$view> {
                $(
                    family!(@view self, $view, $kind::$op, $on_reg, Reg, $fields);
                    $(family!(@view self, $view, $kind::$op, $on_int, Int, $fields);)?
                )*
                None
            }
        }

        impl $view {
            /// The instruction that does this, if the operator has a form for the right operand.
            pub fn to_op(self) -> Option<Op> {
                $(
                    family!(@op self, $kind::$op, $on_reg, Reg, $fields);
                    $(family!(@op self, $kind::$op, $on_int, Int, $fields);)?
                )*
                None
            }
        }
    };
    (@view $this:ident, $view:ident, $op:path, $name:ident, $operand:ident, [$($field:ident),*]) => {
        if let Op::$name { right, $($field),* } = $this {
            return Some($view { op: $op, right: RegOrInt::$operand(right), $($field),* });
        }
    };
    (@op $this:ident, $op:path, $name:ident, $operand:ident, [$($field:ident),*]) => {
        if let Self { op: $op, right: RegOrInt::$operand(right), $($field),* } = $this {
            return Some(Op::$name { right, $($field),* });
        }
    };
}

family! {
    Binary, BinaryOp, as_binary, [dst, left, slot],
    Add: Add AddInt, Sub: Sub SubInt, Mul: Mul MulInt, Div: Div DivInt, Mod: Mod ModInt, Exp: Exp,
    BitAnd: BitAnd BitAndInt, BitOr: BitOr BitOrInt, BitXor: BitXor BitXorInt,
    Shl: Shl ShlInt, Sar: Sar SarInt, Shr: Shr ShrInt
}

family! {
    CompareJump, CompareOp, as_compare_jump, [when, left, target, slot],
    Equal: JumpEqual JumpEqualInt, StrictEqual: JumpStrictEqual JumpStrictEqualInt,
    Less: JumpLess JumpLessInt, LessEqual: JumpLessEqual JumpLessEqualInt,
    Greater: JumpGreater JumpGreaterInt, GreaterEqual: JumpGreaterEqual JumpGreaterEqualInt
}

macro_rules! unary_family {
    ($($op:ident),*) => {
        impl Op {
            /// The instruction as a [`Unary`], if it is one.
            pub fn as_unary(self) -> Option<Unary> {
                match self {
                    $(Op::$op { dst, src, slot } => Some(Unary { op: UnaryOp::$op, dst, src, slot }),)*
                    _ => None,
                }
            }
        }

        impl Unary {
            /// The instruction that does this.
            pub fn to_op(self) -> Op {
                let Self { op, dst, src, slot } = self;
                match op {
                    $(UnaryOp::$op => Op::$op { dst, src, slot },)*
                }
            }
        }
    };
}

unary_family!(Increment, Decrement, Negate, BitNot, ToNumber, ToNumeric);
