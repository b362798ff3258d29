//! The toy language: its values, objects and runtime functions.
//!
//! A tagged value is zero, an integer with the low bit set, or the address of an object.

use fanjet_graph::{
    Claim, Field, FieldFlags, Language, Layout, Operator, Region, Regions, Rep, SpeculationId, Storage, Traits,
    TypeBits, Vocabulary,
};

pub const INTEGER: TypeBits = TypeBits(1);
pub const EMPTY: TypeBits = TypeBits(2);
pub const RECORD: TypeBits = TypeBits(4);
pub const CLOSURE: TypeBits = TypeBits(8);
pub const OBJECT: TypeBits = RECORD.or(CLOSURE);

const IMMUTABLE: FieldFlags = FieldFlags::IMMUTABLE;
const HEADERS: Region = Region(0);
const LINKS: Region = Region(1);
const NUMBERS: Region = Region(2);
const ELEMENTS: Region = Region(3);
const BYTES: Region = Region(4);
const INTERNALS: Region = Region(5);

pub const SHAPE: Field = Field::new("shape", 0, Storage::Int32, HEADERS).with(FieldFlags::DESCRIBES_LAYOUT);
/// The object's type bit.
pub const KIND: Field = Field::new("kind", 4, Storage::Uint8, HEADERS).with(IMMUTABLE);

pub const LINK: Field = Field::new("link", 8, Storage::Tagged, LINKS);
pub const COUNT: Field = Field::new("count", 16, Storage::Int32, NUMBERS);
pub const BYTE: Field = Field::new("byte", 20, Storage::Int8, NUMBERS);
pub const HALF: Field = Field::new("half", 22, Storage::Uint16, NUMBERS);
pub const OTHER: Field = Field::new("other", 24, Storage::Tagged, LINKS);
pub const REAL: Field = Field::new("real", 32, Storage::Float64, NUMBERS);
pub const SINGLE: Field = Field::new("single", 40, Storage::Float32, NUMBERS);
/// It is only ever given a value that has been tested.
pub const SIZE: Field = Field::new("size", 44, Storage::Int32, NUMBERS).with(FieldFlags::COUNT);
pub const ONCE: Field = Field::new("once", 48, Storage::Tagged, LINKS).with(FieldFlags::WRITE_ONCE);
pub const EXTRA: Field = Field::new("extra", 56, Storage::Tagged, LINKS);

pub const LENGTH: Field = Field::new("length", 8, Storage::Int32, INTERNALS).with(IMMUTABLE).with(FieldFlags::COUNT);
pub const ELEMENT: Field = Field::new("element", 16, Storage::Tagged, ELEMENTS);
/// Points to eight bytes for each unit of the length.
pub const DATA: Field = Field::new("data", 16, Storage::Word, INTERNALS).with(FieldFlags::BORROWED);
/// The ways to see those bytes.
pub const VIEWS: [Field; 7] = [
    Field::new("int8", 0, Storage::Int8, BYTES),
    Field::new("uint8", 0, Storage::Uint8, BYTES),
    Field::new("int16", 0, Storage::Int16, BYTES),
    Field::new("uint16", 0, Storage::Uint16, BYTES),
    Field::new("int32", 0, Storage::Int32, BYTES),
    Field::new("float32", 0, Storage::Float32, BYTES),
    Field::new("float64", 0, Storage::Float64, BYTES),
];

pub const CONTEXT: Field = Field::new("context", 8, Storage::Tagged, INTERNALS).with(IMMUTABLE);
/// [`OUTER_CODE`] or [`INNER_CODE`].
pub const CODE: Field = Field::new("code", 16, Storage::Int32, INTERNALS).with(IMMUTABLE);
/// Of a context. It is another context only for a closure of [`INNER_CODE`].
pub const PARENT: Field = Field::new("parent", 8, Storage::Tagged, INTERNALS).with(IMMUTABLE);
pub const VARIABLE: Field = Field::new("variable", 16, Storage::Int32, NUMBERS);
pub const OUTER_CODE: i32 = 1;
pub const INNER_CODE: i32 = 2;

/// The length of the arrays that a graph allocates.
pub const ARRAY_LENGTH: u32 = 3;

/// Decides which fields an object has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Its objects keep it.
    Small = 1,
    Wide,
    /// A wide record with one more field. A graph can add that field, and a call can take it away.
    Grown,
    Array,
    Buffer,
    Closure,
    Context,
}

impl Shape {
    pub const ALL: [Self; 7] =
        [Self::Small, Self::Wide, Self::Grown, Self::Array, Self::Buffer, Self::Closure, Self::Context];

    /// Those after the header, and before any elements.
    pub fn fields(self) -> &'static [Field] {
        match self {
            Self::Small => &[LINK, COUNT, BYTE, HALF],
            Self::Wide => &[LINK, COUNT, BYTE, HALF, OTHER, REAL, SINGLE, SIZE, ONCE],
            Self::Grown => &[LINK, COUNT, BYTE, HALF, OTHER, REAL, SINGLE, SIZE, ONCE, EXTRA],
            Self::Array => &[LENGTH],
            Self::Buffer => &[LENGTH, DATA],
            Self::Closure => &[CONTEXT, CODE],
            Self::Context => &[PARENT, VARIABLE],
        }
    }

    pub fn types(self) -> TypeBits {
        if self == Self::Closure { CLOSURE } else { RECORD }
    }

    pub fn layout(self) -> Layout {
        let (name, own) = match self {
            Self::Small => ("small", self.fields()),
            Self::Wide | Self::Grown => ("wide", Self::Grown.fields()),
            Self::Array => ("array", self.fields()),
            Self::Buffer => ("buffer", self.fields()),
            Self::Closure => ("closure", self.fields()),
            Self::Context => ("context", self.fields()),
        };
        let mut fields = [&[SHAPE, KIND], own].concat();
        if self == Self::Array {
            fields.extend((0..ARRAY_LENGTH).map(|index| ELEMENT.at(index)));
        }
        let end = fields.iter().map(|field| field.offset + field.storage.size()).max().unwrap_or(0);
        Layout { name, size: end.next_multiple_of(8), fields, types: self.types() }
    }
}

pub static IS_OBJECT: Claim = Claim { name: "object", types: OBJECT, path: &[] };
pub static IS_CLOSURE: Claim = Claim { name: "closure", types: CLOSURE, path: &[] };
pub static HAS_SHAPE: Claim = Claim { name: "shape", types: OBJECT, path: &[SHAPE] };
pub static HAS_CODE: Claim = Claim { name: "code", types: CLOSURE, path: &[CODE] };

const COLLECTS: Traits = Traits::COLLECTS.union(Traits::FIXED);

pub static BOX: Operator = Operator::pure("Box", Rep::Tagged).giving(INTEGER);
pub static UNBOX: Operator = Operator::pure("Unbox", Rep::Int32);
/// `(object, proof, state)` Gives the kind.
pub static KIND_OF: Operator =
    Operator::fixed("KindOf", Rep::Int32, Traits::CHECK.union(Traits::DEREFERENCES), Regions::NONE);

/// `(values...)` Only needs its operands, for the tests that are written as text.
pub static USE: Operator = Operator::fixed("Use", Rep::None, Traits::FIXED, Regions::NONE);
/// `(object, key)` A lookup among the elements, for the same tests.
pub static FIND: Operator = Operator::fixed("Find", Rep::Tagged, Traits::FIXED, Regions::NONE).looking_in(ELEMENT);

// Each runtime function takes the world first.
/// `(value, integer, bit)` Keeps the value, and notes the whole heap.
pub static OBSERVE: Operator = Operator::fixed("observe", Rep::None, COLLECTS, Regions::NONE);
/// `(value, integer, state)` Likewise, then changes some of what it has kept, and gives one of those values or throws.
pub static MEDDLE: Operator = Operator::fixed("meddle", Rep::Tagged, Traits::CALL, Regions::ALL);
/// `(value)` Adds one to the count of a record.
pub static BUMP: Operator = Operator::fixed("bump", Rep::None, Traits::FIXED, Regions::NONE.with(NUMBERS));
/// Frees what cannot be reached.
pub static COLLECT: Operator = Operator::fixed("collect", Rep::None, COLLECTS, Regions::NONE);
/// `(data)` Collects, and then gives the first of the bytes.
pub static PEEK: Operator = Operator::fixed("peek", Rep::Int32, COLLECTS, Regions::NONE);
/// `(length)`
pub static NEW_BUFFER: Operator =
    Operator::fixed("new buffer", Rep::Tagged, COLLECTS.union(Traits::REMOVABLE), Regions::NONE).giving(RECORD);
/// `(integer, integer)` Its result depends on those alone.
pub static MIX: Operator =
    Operator::fixed("mix", Rep::Int32, Traits::REMOVABLE.union(Traits::REPEATABLE), Regions::NONE).taking(&[
        Rep::Word,
        Rep::Int32,
        Rep::Int32,
    ]);

/// The bit of a speculation that says that it is tested before its loop.
const HOISTED: u32 = 1 << 31;
/// The bit of a speculation that keeps it in its loop.
pub const NEVER_HOISTED: u32 = 1 << 30;

pub fn is_hoisted(speculation: SpeculationId) -> bool {
    speculation.0 & HOISTED != 0
}

pub fn tag(integer: i32) -> u64 {
    u64::from(integer as u32) << 1 | 1
}

pub fn untag(bits: u64) -> i32 {
    (bits >> 1) as i32
}

/// What the passes are told.
#[derive(Clone, Copy, Debug)]
pub struct Toy {
    /// A small record that is the same in every run.
    pub small_constant: u64,
    /// Likewise, a wide one.
    pub wide_constant: u64,
}

impl Language for Toy {
    fn constant_type(&self, bits: u64) -> TypeBits {
        match bits {
            0 => EMPTY,
            _ if bits & 1 == 1 => INTEGER,
            _ => RECORD,
        }
    }

    fn constant_field(&self, object: u64, field: &Field) -> Option<u64> {
        (object == self.small_constant && *field == SHAPE).then_some(Shape::Small as u64)
    }

    fn is_final_value(&self, field: &Field, bits: u64) -> bool {
        *field == SHAPE && bits != Shape::Wide as u64 && bits != Shape::Grown as u64
    }

    fn primitive_types(&self) -> TypeBits {
        INTEGER | EMPTY
    }

    fn placeholder(&self, types: TypeBits) -> u64 {
        if types == INTEGER { tag(0) } else { 0 }
    }

    fn hoisted(&self, speculation: SpeculationId) -> Option<SpeculationId> {
        (speculation.0 & NEVER_HOISTED == 0).then_some(SpeculationId(speculation.0 | HOISTED))
    }
}

/// Gives `read` the names of all of the above.
pub fn with_vocabulary<T>(read: impl FnOnce(&Vocabulary) -> T) -> T {
    let own = Shape::ALL.iter().flat_map(|shape| shape.fields()).copied();
    let volatile = Field { name: "volatile", ..COUNT }.with(FieldFlags::VOLATILE);
    let fields: Vec<Field> = own.chain([SHAPE, KIND, ELEMENT, volatile]).chain(VIEWS).collect();
    read(&Vocabulary {
        fields: &fields,
        layouts: &Shape::ALL.map(Shape::layout),
        operators: &[&BOX, &UNBOX, &KIND_OF, &USE, &FIND, &OBSERVE, &MEDDLE, &BUMP, &COLLECT, &PEEK, &NEW_BUFFER, &MIX],
        claims: &[&IS_OBJECT, &IS_CLOSURE, &HAS_SHAPE, &HAS_CODE],
    })
}
