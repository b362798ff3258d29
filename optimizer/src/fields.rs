//! The runtime's memory, as fields and layouts of the graph.

use fanjet_graph::{Builder, Field, FieldFlags, IntOp, NodeId, Region, Regions, Storage};
use fanjet_runtime::abi::Memory;
use fanjet_runtime::layout::{self, SizeClass};
use fanjet_runtime::{Coroutine, ElementType, Generator};

use crate::claims::Proved;
use crate::types;

pub const SHAPES: Region = region(Memory::SHAPES);
pub const PROPERTIES: Region = region(Memory::PROPERTIES);
pub const STORAGES: Region = region(Memory::STORAGES);
pub const VARIABLES: Region = region(Memory::VARIABLES);
pub const LENGTHS: Region = region(Memory::LENGTHS);
pub const CAPACITIES: Region = region(Memory::CAPACITIES);
pub const ELEMENTS: Region = region(Memory::ELEMENTS);
pub const ELEMENT_KINDS: Region = region(Memory::ELEMENT_KINDS);
pub const BUFFERS: Region = region(Memory::BUFFERS);
const INTERNALS: Region = region(Memory::INTERNALS);
pub const ENGINE: Region = region(Memory::ENGINE);
const COLLECTIONS: Region = region(Memory::COLLECTIONS);
pub const DATES: Region = region(Memory::DATES);
pub const COROUTINES: Region = region(Memory::COROUTINES);

const fn region(memory: Memory) -> Region {
    Region(memory.index() as u8)
}

pub fn regions(memory: Memory) -> Regions {
    if memory.is_all() { Regions::ALL } else { memory.iter().map(region).fold(Regions::NONE, Regions::with) }
}

const IMMUTABLE: FieldFlags = FieldFlags::IMMUTABLE;
const COUNT: FieldFlags = FieldFlags::COUNT;

pub const fn internal(name: &'static str, offset: usize, storage: Storage) -> Field {
    Field::new(name, offset, storage, INTERNALS)
}

pub const fn engine(name: &'static str, offset: usize, storage: Storage) -> Field {
    Field::new(name, offset, storage, ENGINE)
}

pub const SHAPE: Field =
    Field::new("shape", layout::HEADER_SHAPE, Storage::Int32, SHAPES).with(FieldFlags::DESCRIBES_LAYOUT);
pub const KIND: Field =
    internal("kind", layout::HEADER_KIND, Storage::Uint8).with(IMMUTABLE).with(FieldFlags::DESCRIBES_LAYOUT);
pub const FLAGS: Field = Field::new("flags", layout::HEADER_FLAGS, Storage::Uint8, ELEMENT_KINDS);
pub const GC_STATE: Field = engine("gc", layout::HEADER_GC, Storage::Uint8);

pub const STORAGE: Field = Field::new("storage", layout::OBJECT_STORAGE, Storage::Tagged, STORAGES);
pub const STORAGE_SLOT: Field = Field::new("property", layout::STORAGE_SLOTS, Storage::Tagged, PROPERTIES);
/// Any word of an object or its storage, by an index that is known only at run time.
pub const ANY_SLOT: Field = Field::new("property", 0, Storage::Tagged, PROPERTIES).holding(types::VALUE);
pub const ACCESSOR_GETTER: Field =
    internal("getter", layout::ACCESSOR_GETTER, Storage::Tagged).with(IMMUTABLE).holding(types::VALUE);
pub const STORAGE_ELEMENTS: Field = Field::new("elements", layout::STORAGE_ELEMENTS, Storage::Tagged, CAPACITIES);
pub const STORAGE_CAPACITY: Field =
    Field::new("capacity", layout::STORAGE_CAPACITY, Storage::Int32, CAPACITIES).with(COUNT);
pub const STORAGE_LENGTH: Field = Field::new("length", layout::STORAGE_LENGTH, Storage::Int32, LENGTHS).with(COUNT);
pub const LEADING_HOLES: Field = engine("leading holes", layout::ELEMENTS_LEADING_HOLES, Storage::Int32);

pub const MARKS: Field = engine("marks", layout::HEADER_MARKS, Storage::Uint8);
pub const COLLECTION_ENTRIES: Field = Field::new("entries", layout::COLLECTION_ENTRIES, Storage::Tagged, COLLECTIONS);
pub const COLLECTION_SIZE: Field = Field::new("size", layout::COLLECTION_SIZE, Storage::Int32, COLLECTIONS).with(COUNT);
pub const COLLECTION_VERSION: Field = Field::new("version", layout::COLLECTION_VERSION, Storage::Int32, COLLECTIONS);
pub const ENTRIES_USED: Field = Field::new("used", layout::ENTRIES_USED, Storage::Int32, COLLECTIONS).with(COUNT);
/// The first entry's key, or a hole. It is indexed by words.
pub const ENTRY_KEY: Field = Field::new("key", layout::ENTRIES_KEY, Storage::Tagged, COLLECTIONS);
/// Only of an entry that has not been removed.
pub const ENTRY_VALUE: Field = Field { name: "value", ..ENTRY_KEY.at(1) }.holding(types::VALUE);

pub const ARRAY_ELEMENTS: Field = Field::new("elements", layout::ARRAY_ELEMENTS, Storage::Tagged, CAPACITIES);
/// Only of an array with fast elements.
pub const ARRAY_LENGTH: Field = Field::new("length", layout::ARRAY_LENGTH, Storage::Int32, LENGTHS).with(COUNT);
/// Of any array. A sparse one's need not fit an int32.
pub const UNSIGNED_ARRAY_LENGTH: Field = Field::new("length", layout::ARRAY_LENGTH, Storage::Int32, LENGTHS);
pub const ARRAY_CAPACITY: Field =
    Field::new("capacity", layout::ARRAY_CAPACITY, Storage::Int32, CAPACITIES).with(COUNT);
pub const ELEMENT: Field = Field::new("element", layout::ELEMENTS_VALUES, Storage::Tagged, ELEMENTS);
pub const LIST_LENGTH: Field = internal("list length", layout::LIST_LENGTH, Storage::Word);
pub const ARGUMENTS_MAP: Field = internal("parameter map", layout::ARGUMENTS_MAP, Storage::Tagged);

/// A closure can get a cell of its own later, but the old one stays right for it.
pub const FUNCTION_CELL: Field =
    internal("cell", layout::FUNCTION_CELL, Storage::Tagged).with(IMMUTABLE).holding(types::INTERNAL);
pub const FUNCTION_CONTEXT: Field =
    internal("context", layout::FUNCTION_CONTEXT, Storage::Tagged).with(IMMUTABLE).holding(types::VALUE);
pub const CELL_ENTRY: Field = internal("entry", layout::CELL_ENTRY, Storage::Word);
pub const CELL_BUDGET: Field = engine("budget", layout::CELL_BUDGET, Storage::Int32);
pub const CELL_FAMILY: Field =
    internal("family", layout::CELL_FAMILY, Storage::Tagged).with(IMMUTABLE).holding(types::INTERNAL);
pub const CONTEXT_SLOT: Field = Field::new("slot", layout::CONTEXT_SLOTS, Storage::Tagged, VARIABLES);
pub const CONTEXT_PARENT: Field = Field { name: "parent", ..CONTEXT_SLOT }.with(IMMUTABLE).holding(types::VALUE);

pub const STRING_LENGTH: Field =
    internal("string length", layout::STRING_LENGTH, Storage::Int32).with(IMMUTABLE).with(COUNT);
pub const STRING_DATA: Field = internal("characters", layout::STRING_DATA, Storage::Word).with(FieldFlags::BORROWED);
pub const STRING_FLAGS: Field = internal("string flags", layout::HEADER_FLAGS, Storage::Uint8);
pub const LATIN1_UNIT: Field = internal("latin1", 0, Storage::Uint8);
pub const UTF16_UNIT: Field = internal("utf16", 0, Storage::Uint16);

pub const BIGINT_SIZE: Field = internal("bigint size", layout::BIGINT_SIZE, Storage::Word);
pub const BIGINT_LIMB: Field = internal("limb", layout::BIGINT_LIMBS, Storage::Word);

pub const TYPED_DATA: Field = internal("data", layout::TYPED_ARRAY_DATA, Storage::Word).with(FieldFlags::BORROWED);
/// The low half of the length, which is all of it.
pub const TYPED_LENGTH: Field = internal("typed length", layout::TYPED_ARRAY_LENGTH, Storage::Int32).with(COUNT);

pub const TYPED_FIXED_LENGTH: Field = internal("fixed length", layout::TYPED_ARRAY_FIXED_LENGTH, Storage::Int32);
pub const TYPED_BUFFER: Field = internal("buffer", layout::TYPED_ARRAY_BUFFER, Storage::Tagged);

pub const RESUME_MODE: Field =
    Field::new("resume mode", Coroutine::MODE_OFFSET, Storage::Tagged, COROUTINES).holding(types::INT32);
pub const RESUME_VALUE: Field =
    Field::new("resume value", Coroutine::VALUE_OFFSET, Storage::Tagged, COROUTINES).holding(types::VALUE);
pub const RESUME_PC: Field = Field::new("resume pc", Coroutine::PC_OFFSET, Storage::Int32, COROUTINES);
pub const SAVED_REGISTERS: Field = Field::new("registers", Coroutine::REGISTERS_OFFSET, Storage::Tagged, COROUTINES);
pub const SAVED_REGISTER: Field =
    Field { key: 1, ..Field::new("register", layout::LIST_VALUES, Storage::Tagged, COROUTINES) };

pub const GENERATOR_STATE: Field = Field::new("state", Generator::STATE_OFFSET, Storage::Int32, COROUTINES);
pub const GENERATOR_HAS_STAND_IN: Field = internal("has stand-in", Generator::STAND_IN_OFFSET, Storage::Uint8);
pub const GENERATOR_DELEGATE_SLOT: Field =
    Field::new("delegate slot", Generator::DELEGATE_SLOT_OFFSET, Storage::Uint8, COROUTINES);
pub const GENERATOR_BODY: Field =
    internal("body", Generator::BODY_OFFSET, Storage::Tagged).with(IMMUTABLE).holding(types::CALLABLE);
pub const GENERATOR_FUNCTION: Field = internal("function", Generator::FUNCTION_OFFSET, Storage::Tagged).with(IMMUTABLE);
pub const GENERATOR_SLOT: Field = Field::new("saved", Generator::SLOTS_OFFSET, Storage::Tagged, COROUTINES);

pub const STACK_LIMIT: Field = engine("stack limit", layout::VM_STACK_LIMIT, Storage::Word).with(FieldFlags::VOLATILE);
pub const TOP_FRAME: Field = engine("top frame", layout::VM_TOP_FRAME, Storage::Word);
pub const CURRENT_REALM: Field = engine("realm", layout::VM_REALM, Storage::Int32);
pub const SINGLE_CHARACTERS: Field =
    internal("character", layout::VM_SINGLE_CHARACTERS, Storage::Tagged).holding(types::STRING);
pub const TYPE_NAMES: Field = internal("type name", layout::VM_TYPE_NAMES, Storage::Tagged).holding(types::STRING);
pub const RECORD_PREVIOUS: Field = engine("previous", layout::FRAME_PREVIOUS, Storage::Word);
pub const RECORD_CODE: Field = engine("code", layout::FRAME_CODE, Storage::Word);
pub const RECORD_SITE: Field = engine("site", layout::FRAME_SITE, Storage::Int32);
/// Arguments, and the registers of an interpreter frame.
pub const STACK_VALUES: Field = engine("value", 0, Storage::Tagged);
/// The fields of a [`CodeStatus`](crate::CodeStatus).
pub const INVALIDATED: Field =
    engine("invalidated", std::mem::offset_of!(crate::CodeStatus, invalidated), Storage::Uint8);
pub const FUEL: Field = engine("fuel", std::mem::offset_of!(crate::CodeStatus, fuel), Storage::Int32);
pub const EXIT_COUNTER: Field =
    engine("exit counter", std::mem::offset_of!(crate::CodeStatus, exit_counter), Storage::Int32);

/// Element 0 of a typed array, unless compiled code leaves its type to the runtime.
pub fn typed_element(element: ElementType) -> Option<Field> {
    let storage = match element {
        ElementType::Int8 => Storage::Int8,
        ElementType::Uint8 | ElementType::Uint8Clamped => Storage::Uint8,
        ElementType::Int16 => Storage::Int16,
        ElementType::Uint16 => Storage::Uint16,
        ElementType::Int32 | ElementType::Uint32 => Storage::Int32,
        ElementType::Float32 => Storage::Float32,
        ElementType::Float64 => Storage::Float64,
        ElementType::BigInt64 | ElementType::BigUint64 => Storage::Word,
        ElementType::Float16 => return None,
    };
    Some(Field::new(element.name(), 0, storage, BUFFERS))
}

/// The free run of one size class.
pub struct Allocator {
    pub cursor: Field,
    pub limit: Field,
    pub step: i64,
}

pub fn allocator(size: u32) -> Option<Allocator> {
    SizeClass::of(size as usize).map(|class| Allocator {
        cursor: engine("cursor", layout::vm_cursor(class), Storage::Word),
        limit: engine("limit", layout::vm_limit(class), Storage::Word),
        step: class.size() as i64,
    })
}

/// Whether any of `mask` is set in the flags `field` of `cell`.
pub fn has_flag(b: &mut Builder, field: Field, cell: Proved, mask: u8) -> NodeId {
    let flags = cell.load(b, field);
    let set = b.int_with(IntOp::And, flags, mask.into());
    b.is_not(set, 0)
}
