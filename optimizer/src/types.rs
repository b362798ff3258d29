//! JavaScript's types, as the bits of the graph's typer.

use fanjet_graph::TypeBits;
use fanjet_runtime::{CellKind, Value};
use fanjet_typefeedback::OperandTypes;

/// A number in the integer encoding. An integer can also be a `DOUBLE`.
pub const INT32: TypeBits = TypeBits(1);
pub const DOUBLE: TypeBits = TypeBits(1 << 1);
pub const BOOLEAN: TypeBits = TypeBits(1 << 2);
pub const UNDEFINED: TypeBits = TypeBits(1 << 3);
pub const NULL: TypeBits = TypeBits(1 << 4);
pub const STRING: TypeBits = TypeBits(1 << 5);
pub const SYMBOL: TypeBits = TypeBits(1 << 6);
pub const BIGINT: TypeBits = TypeBits(1 << 7);
/// A cell that programs never see, such as a context.
pub const INTERNAL: TypeBits = TypeBits(1 << 8);
pub const UNCALLABLE: TypeBits = TypeBits(1 << 9);
pub const CALLABLE: TypeBits = TypeBits(1 << 10);
pub const HOLE: TypeBits = TypeBits(1 << 11);

pub const NUMBER: TypeBits = INT32.or(DOUBLE);
pub const NULLISH: TypeBits = UNDEFINED.or(NULL);
pub const ODDBALL: TypeBits = BOOLEAN.or(NULLISH);
pub const OBJECT: TypeBits = UNCALLABLE.or(CALLABLE);
pub const CELL: TypeBits = STRING.or(SYMBOL).or(BIGINT).or(INTERNAL).or(OBJECT);
/// The types whose values are equal only if their bits are.
pub const IDENTITY: TypeBits = ODDBALL.or(SYMBOL).or(OBJECT);
/// Anything but the hole.
pub const VALUE: TypeBits = NUMBER.or(ODDBALL).or(CELL);

const NAMES: [&str; 12] = [
    "int32",
    "double",
    "boolean",
    "undefined",
    "null",
    "string",
    "symbol",
    "bigint",
    "internal",
    "object",
    "function",
    "hole",
];

/// The type of one value.
pub fn of(value: Value) -> TypeBits {
    match value.cell_kind() {
        Some(kind) => of_kind(kind),
        None if value.is_int() => INT32,
        None if value.is_number() => DOUBLE,
        None if value.is_boolean() => BOOLEAN,
        None if value.is_null() => NULL,
        None if value.is_undefined() => UNDEFINED,
        None => HOLE,
    }
}

/// The type of the cells of one kind.
pub fn of_kind(kind: CellKind) -> TypeBits {
    match kind {
        CellKind::String => STRING,
        CellKind::Symbol => SYMBOL,
        CellKind::BigInt => BIGINT,
        _ if kind >= CellKind::FIRST_CALLABLE => CALLABLE,
        _ if kind >= CellKind::FIRST_OBJECT => UNCALLABLE,
        _ => INTERNAL,
    }
}

/// The types that feedback has seen.
pub fn seen(feedback: OperandTypes) -> TypeBits {
    let pairs = [
        (OperandTypes::INT32, INT32),
        (OperandTypes::DOUBLE, DOUBLE),
        (OperandTypes::BOOLEAN, BOOLEAN),
        (OperandTypes::NULLISH, NULLISH),
        (OperandTypes::STRING, STRING),
        (OperandTypes::SYMBOL, SYMBOL),
        (OperandTypes::BIGINT, BIGINT),
        (OperandTypes::OBJECT, OBJECT),
    ];
    pairs.into_iter().filter(|&(operand, _)| feedback.contains(operand)).fold(TypeBits(0), |all, (_, bits)| all | bits)
}

/// A set of types in words.
pub fn describe(types: TypeBits) -> String {
    let mut left = types;
    let groups = [("cell", CELL), ("number", NUMBER), ("any object", OBJECT)];
    let singles = NAMES.iter().enumerate().map(|(bit, &name)| (name, TypeBits(1 << bit)));
    let take = |(name, bits): (&'static str, TypeBits)| {
        let is_there = bits.is_within(left);
        left = if is_there { left.without(bits) } else { left };
        is_there.then_some(name)
    };
    groups.into_iter().chain(singles).filter_map(take).collect::<Vec<_>>().join(" or ")
}
