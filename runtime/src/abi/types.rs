//! The sets of types in which declarations speak of values.

use crate::{CellKind, Value};

bitflags::bitflags! {
    /// Each value has exactly one of these.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Types: u16 {
        /// A number in the integer encoding. An integer can also be a `DOUBLE`.
        const INT32 = 1;
        /// A number in the floating-point encoding.
        const DOUBLE = 1 << 1;
        /// `true` or `false`
        const BOOLEAN = 1 << 2;
        /// `undefined`
        const UNDEFINED = 1 << 3;
        /// `null`
        const NULL = 1 << 4;
        /// A string.
        const STRING = 1 << 5;
        /// A symbol.
        const SYMBOL = 1 << 6;
        /// A big integer.
        const BIGINT = 1 << 7;
        /// A cell that programs never see, such as a context.
        const INTERNAL = 1 << 8;
        /// An object that is no function.
        const UNCALLABLE = 1 << 9;
        /// A function.
        const CALLABLE = 1 << 10;
        /// The hole, or another marker.
        const HOLE = 1 << 11;
    }
}

impl Types {
    /// Any object.
    pub const OBJECT: Self = Self::UNCALLABLE.union(Self::CALLABLE);
    /// Whatever lives in the heap.
    pub const CELL: Self =
        Self::STRING.union(Self::SYMBOL).union(Self::BIGINT).union(Self::INTERNAL).union(Self::OBJECT);
    /// Anything but the hole.
    pub const VALUE: Self = Self::all().difference(Self::HOLE);

    /// The type of one value.
    pub fn of(value: Value) -> Self {
        match value.cell_kind() {
            Some(kind) => Self::of_kind(kind),
            None if value.is_int() => Self::INT32,
            None if value.is_number() => Self::DOUBLE,
            None if value.is_boolean() => Self::BOOLEAN,
            None if value.is_null() => Self::NULL,
            None if value.is_undefined() => Self::UNDEFINED,
            None => Self::HOLE,
        }
    }

    /// The type of the cells of one kind.
    pub fn of_kind(kind: CellKind) -> Self {
        match kind {
            CellKind::String => Self::STRING,
            CellKind::Symbol => Self::SYMBOL,
            CellKind::BigInt => Self::BIGINT,
            _ if kind >= CellKind::FIRST_CALLABLE => Self::CALLABLE,
            _ if kind >= CellKind::FIRST_OBJECT => Self::UNCALLABLE,
            _ => Self::INTERNAL,
        }
    }
}
