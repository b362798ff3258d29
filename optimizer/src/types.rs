//! JavaScript's types, as the bits of the graph's typer.

use fanjet_graph::TypeBits;
use fanjet_runtime::abi::Types;
use fanjet_runtime::{CellKind, Chars, Value};
use fanjet_typefeedback::OperandTypes;

pub const fn bits(types: Types) -> TypeBits {
    TypeBits(types.bits() as _)
}

pub const INT32: TypeBits = bits(Types::INT32);
pub const DOUBLE: TypeBits = bits(Types::DOUBLE);
pub const BOOLEAN: TypeBits = bits(Types::BOOLEAN);
pub const UNDEFINED: TypeBits = bits(Types::UNDEFINED);
pub const NULL: TypeBits = bits(Types::NULL);
pub const STRING: TypeBits = bits(Types::STRING);
pub const SYMBOL: TypeBits = bits(Types::SYMBOL);
pub const BIGINT: TypeBits = bits(Types::BIGINT);
pub const INTERNAL: TypeBits = bits(Types::INTERNAL);
pub const UNCALLABLE: TypeBits = bits(Types::UNCALLABLE);
pub const CALLABLE: TypeBits = bits(Types::CALLABLE);
pub const HOLE: TypeBits = bits(Types::HOLE);

pub const NUMBER: TypeBits = INT32.or(DOUBLE);
pub const NULLISH: TypeBits = UNDEFINED.or(NULL);
pub const ODDBALL: TypeBits = BOOLEAN.or(NULLISH);
pub const OBJECT: TypeBits = bits(Types::OBJECT);
pub const CELL: TypeBits = bits(Types::CELL);
/// The types whose values are equal only if their bits are.
pub const IDENTITY: TypeBits = ODDBALL.or(SYMBOL).or(OBJECT);
/// Anything but the hole.
pub const VALUE: TypeBits = bits(Types::VALUE);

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
    bits(Types::of(value))
}

/// The type of the cells of one kind.
pub fn of_kind(kind: CellKind) -> TypeBits {
    bits(Types::of_kind(kind))
}

/// The types of the values whose `typeof` is `name`.
pub fn named(name: Chars) -> Option<TypeBits> {
    const BY_NAME: [(&str, TypeBits); 8] = [
        ("bigint", BIGINT),
        ("boolean", BOOLEAN),
        ("function", CALLABLE),
        ("number", NUMBER),
        ("object", UNCALLABLE.or(NULL)),
        ("string", STRING),
        ("symbol", SYMBOL),
        ("undefined", UNDEFINED),
    ];
    BY_NAME.into_iter().find(|(text, _)| name == *text).map(|(_, types)| types)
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
