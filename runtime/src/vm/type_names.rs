//! The table from which `typeof` takes its answer.

use super::Names;
use crate::{CellKind, Value};

/// By a cell's kind, then for numbers, then by the low bits of the other values. Its atoms are among the [`Names`].
#[repr(transparent)]
pub struct TypeNames([Value; Self::ODDBALLS + Self::ODDBALL_BITS + 1]);

impl TypeNames {
    /// The index for a number.
    pub const NUMBER: usize = CellKind::LAST as usize + 1;
    /// The first index for a value that is neither a cell nor a number.
    pub const ODDBALLS: usize = Self::NUMBER + 1;
    /// The bits that tell those values apart.
    pub const ODDBALL_BITS: usize = 0xF;

    pub(super) const UNSET: Self = Self([Value::HOLE; _]);

    pub(super) fn new(names: &Names) -> Self {
        let mut table = [names.object.0; _];
        table[CellKind::String as usize] = names.string.0;
        table[CellKind::Symbol as usize] = names.symbol.0;
        table[CellKind::BigInt as usize] = names.bigint.0;
        table[CellKind::FIRST_CALLABLE as usize..Self::NUMBER].fill(names.function.0);
        table[Self::NUMBER] = names.number.0;
        table[Self::index(Value::UNDEFINED)] = names.undefined.0;
        table[Self::index(Value::FALSE)] = names.boolean.0;
        table[Self::index(Value::TRUE)] = names.boolean.0;
        Self(table)
    }

    #[inline]
    fn index(value: Value) -> usize {
        match value.cell_kind() {
            Some(kind) => kind as usize,
            None if value.is_number() => Self::NUMBER,
            None => Self::ODDBALLS + (value.bits() as usize & Self::ODDBALL_BITS),
        }
    }

    #[inline]
    pub(crate) fn of(&self, value: Value) -> Value {
        self.0[Self::index(value)]
    }
}
