//! Every offset, size and flag that native code needs. Tags are constants of [`Value`](crate::Value).

use std::mem::offset_of;

use fanjet_heap::{Header, Run};
pub use fanjet_heap::{MAX_SMALL_SIZE, NEEDS_BARRIER, SizeClass};
use fanjet_typefeedback::ShapeId;

use crate::bigint::BigIntCell;
pub use crate::checkpoint::{UNSAVED, UNSAVED_BYTES};
use crate::collection::{EntriesCell, Entry};
pub use crate::function::{BASE_CONSTRUCTOR, CONSTRUCTOR};
use crate::function::{CellFields, ContextCell, FunctionCell};
use crate::gc::DataCell;
use crate::ic::{Caches, Line, StubCache};
pub use crate::object::{ABANDONED, HOLEY, MAY_HOLD_DOUBLES, MAY_HOLD_NON_NUMBERS, SLOW_ELEMENTS};
use crate::object::{AccessorCell, ArrayCell, ObjectCell, StorageCell, ViewCell};
use crate::shape::Shapes;
pub use crate::string::{ATOM, INDEX_ATOM, KNOWS_ATOM, LINKED, MAX_COMPARED_ATOM, MIN_LINKED_LENGTH, TWO_BYTE};
use crate::string::{Links, StringCell};
use crate::vm::Interrupts;
use crate::{CellKind, FrameRecord, KeyedCollection, Shape, Table, Vm};

macro_rules! offsets {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: usize = $value;)*
    };
}

offsets! {
    /// A cell's shape id (u32). It is 0 in all but objects.
    HEADER_SHAPE = offset_of!(Header, shape);
    /// A cell's [`CellKind`] (u8).
    HEADER_KIND = offset_of!(Header, kind);
    /// A cell's flags (u8).
    HEADER_FLAGS = offset_of!(Header, flags);
    /// A cell's barrier state (u8); see [`NEEDS_BARRIER`].
    HEADER_GC = offset_of!(Header, gc);
    /// A cell's marks (u8), which are 0 unless a checkpoint keeps it or its bytes; see [`UNSAVED`].
    HEADER_MARKS = offset_of!(Header, marks);

    /// An object's pointer to its out-of-line slots, or null.
    OBJECT_STORAGE = offset_of!(ObjectCell, storage);
    /// An ordinary object's first inline slot.
    OBJECT_SLOTS = size_of::<ObjectCell>();
    /// The first out-of-line slot. The words between it and the header are zero in new storage.
    STORAGE_SLOTS = size_of::<StorageCell>();
    /// The elements pointer of an object that is not laid out as an array.
    STORAGE_ELEMENTS = offset_of!(StorageCell, indexed.elements);
    /// The capacity of those elements (u32).
    STORAGE_CAPACITY = offset_of!(StorageCell, indexed.capacity);
    /// No element of those lies at or past this index (u32).
    STORAGE_LENGTH = offset_of!(StorageCell, indexed.length);
    /// How many slots at the start of those are known to be holes (u32), in the header of their buffer.
    ELEMENTS_LEADING_HOLES = HEADER_SHAPE;

    /// The pointer from a `Map` or a `Set` to its cell of entries, or null.
    COLLECTION_ENTRIES = DataCell::<KeyedCollection<true>>::DATA_OFFSET + offset_of!(Table, entries);
    /// Its size (u32).
    COLLECTION_SIZE = DataCell::<KeyedCollection<true>>::DATA_OFFSET + offset_of!(Table, len);
    /// A number (u32) that changes whenever one of its keys comes, goes or moves.
    COLLECTION_VERSION = DataCell::<KeyedCollection<true>>::DATA_OFFSET + offset_of!(Table, version);
    /// How many entries have been added to a cell of them (u32).
    ENTRIES_USED = offset_of!(EntriesCell, used);
    /// The first entry's key, or a hole if it was removed. Its value follows.
    ENTRIES_KEY = offset_of!(EntriesCell, entries);
    /// The size of an entry.
    ENTRY_SIZE = size_of::<Entry>();

    /// An array's pointer to its elements, which may be null if the capacity is 0.
    ARRAY_ELEMENTS = offset_of!(ArrayCell, indexed.elements);
    /// An array's length (u32).
    ARRAY_LENGTH = offset_of!(ArrayCell, indexed.length);
    /// How many elements an array has room for (u32).
    ARRAY_CAPACITY = offset_of!(ArrayCell, indexed.capacity);
    /// The size of an array.
    ARRAY_SIZE = size_of::<ArrayCell>();
    /// The first value in a cell of elements.
    ELEMENTS_VALUES = size_of::<Header>();
    /// The size of an `arguments` object: an array, then `length`, `callee`, `Symbol.iterator` and a zero word.
    ARGUMENTS_SIZE = ARRAY_SIZE + 4 * size_of::<u64>();

    /// The word of an `arguments` object that says which parameters it aliases.
    ARGUMENTS_MAP = ARGUMENTS_SIZE - size_of::<u64>();

    /// A callable object's feedback cell.
    FUNCTION_CELL = offset_of!(FunctionCell, cell);
    /// A closure's context.
    FUNCTION_CONTEXT = offset_of!(FunctionCell, context);
    /// The size of a closure.
    FUNCTION_SIZE = size_of::<FunctionCell>();
    /// A feedback cell's [`Entry`](crate::Entry).
    CELL_ENTRY = offset_of!(CellFields, entry);
    /// A feedback cell's family.
    CELL_FAMILY = offset_of!(CellFields, family);
    /// A feedback cell's budget (i32).
    CELL_BUDGET = offset_of!(CellFields, budget);
    /// A feedback cell's word for the optimizing tier (u32).
    CELL_TIER_DATA = offset_of!(CellFields, tier_data);
    /// A feedback cell's realm (u32).
    CELL_REALM = offset_of!(CellFields, realm);
    /// A context's slot 0.
    CONTEXT_SLOTS = offset_of!(ContextCell, parent);

    /// How many values a [`List`](crate::List) has (usize).
    LIST_LENGTH = offset_of!(crate::list::ListCell, length);
    /// The first value of a [`List`](crate::List).
    LIST_VALUES = offset_of!(crate::list::ListCell, values);

    /// A string's length (u32).
    STRING_LENGTH = offset_of!(StringCell, length);
    /// A string's hash (u32), or 0.
    STRING_HASH = offset_of!(StringCell, hash);
    /// The address of a string's code units, or null in a rope.
    STRING_DATA = offset_of!(StringCell, data);
    /// What follows a string's fields: the code units of an atom, or the two halves of a rope.
    STRING_TAIL = size_of::<StringCell>();
    /// The size of a rope.
    ROPE_SIZE = STRING_TAIL + size_of::<Links>();

    /// How many limbs a big integer has (i64), negated if it is negative.
    BIGINT_SIZE = offset_of!(BigIntCell, size);
    /// The lowest limb of a big integer's magnitude (u64). Zero has one too, which its size does not count.
    BIGINT_LIMBS = offset_of!(BigIntCell, limbs);

    /// The address of the first element of a typed array or a data view.
    TYPED_ARRAY_DATA = offset_of!(ViewCell, data);
    /// Its length (u64), which fits an int32.
    TYPED_ARRAY_LENGTH = offset_of!(ViewCell, length);
    /// Its buffer. A typed array that holds its own elements starts with `ArrayBuffer.prototype` here.
    TYPED_ARRAY_BUFFER = offset_of!(ViewCell, buffer);
    /// The length that it was made with (u32).
    TYPED_ARRAY_FIXED_LENGTH = offset_of!(ViewCell, fixed_length);
    /// The first element of a typed array that holds its own.
    TYPED_ARRAY_ELEMENTS = size_of::<ViewCell>();

    /// The lowest allowed stack pointer, or all ones when an interrupt waits.
    VM_STACK_LIMIT = offset_of!(Vm, interrupts) + offset_of!(Interrupts, stack_limit);
    /// The [`TallySite`](crate::profile::TallySite) that profiled code is calling out from.
    VM_TALLY_SITE = offset_of!(Vm, tally_site);
    /// The innermost [`FrameRecord`].
    VM_TOP_FRAME = offset_of!(Vm, top_frame);
    /// The pending exception.
    VM_EXCEPTION = offset_of!(Vm, exception);
    /// The current realm (u32).
    VM_REALM = offset_of!(Vm, realm);
    /// The function whose call is about to be awaited.
    VM_ANNOUNCED_CALLEE = offset_of!(Vm, run_ahead.announced);
    /// How many `await`s the running job has skipped (i32).
    VM_SKIPPED_AWAITS = offset_of!(Vm, run_ahead.skipped);
    /// How many it may skip in all (i32).
    VM_SKIP_LIMIT = offset_of!(Vm, run_ahead.limit);
    /// The [`TypeNames`](crate::TypeNames).
    VM_TYPE_NAMES = offset_of!(Vm, type_names);
    /// The atoms of the 256 Latin-1 characters.
    VM_SINGLE_CHARACTERS = offset_of!(Vm, single_characters);

    /// The address of the first [`Shape`]. They lie in the order of their ids, and move when one is added.
    VM_SHAPES = offset_of!(Vm, shapes) + offset_of!(Shapes, first);
    /// The size of a shape.
    SHAPE_SIZE = size_of::<Shape>();
    /// A shape's prototype, or null.
    SHAPE_PROTOTYPE = offset_of!(Shape, prototype);
    /// An accessor's getter.
    ACCESSOR_GETTER = offset_of!(AccessorCell, getter);

    /// The epoch (u32) in which cache entries hold.
    VM_CACHE_EPOCH = offset_of!(Vm, caches) + offset_of!(Caches, epoch);
    /// The stub cache of loads.
    VM_LOAD_CACHE = offset_of!(Vm, caches) + offset_of!(Caches, loads);
    /// The stub cache of assignments.
    VM_STORE_CACHE = offset_of!(Vm, caches) + offset_of!(Caches, stores);
    /// The stub cache of definitions.
    VM_DEFINITION_CACHE = offset_of!(Vm, caches) + offset_of!(Caches, definitions);
    /// The address of a stub cache's first line. They move when it grows.
    CACHE_LINES = offset_of!(StubCache, first);
    /// One less than the number of those lines (u32).
    CACHE_MASK = offset_of!(StubCache, mask);
    /// The size of a line.
    LINE_SIZE = size_of::<Line>();
    /// A line's key.
    LINE_KEY = offset_of!(Line, key);
    /// A line's shape id (u32).
    LINE_SHAPE = offset_of!(Line, entry.shape);
    /// A line's [`Action`](crate::ic::Action) (u32).
    LINE_ACTION = offset_of!(Line, entry.action);
    /// A line's epoch (u32).
    LINE_EPOCH = offset_of!(Line, entry.data);
    /// The shape id (u32) that a line's store leads to.
    LINE_TARGET = offset_of!(Line, entry.target);
    /// The prototype that holds a line's property.
    LINE_HOLDER = offset_of!(Line, entry.referent);

    /// A frame record's link to its caller's.
    FRAME_PREVIOUS = offset_of!(FrameRecord, previous);
    /// A frame record's code word.
    FRAME_CODE = offset_of!(FrameRecord, code);
    /// A frame record's site (u32).
    FRAME_SITE = offset_of!(FrameRecord, site);
}

/// The offset in the [`Vm`] of the next free cell of `class`. Free cells are already zero.
pub const fn vm_cursor(class: SizeClass) -> usize {
    offset_of!(Vm, heap) + class.index() * size_of::<Run>() + offset_of!(Run, cursor)
}

/// The offset in the [`Vm`] of the end of the free cells of `class`.
pub const fn vm_limit(class: SizeClass) -> usize {
    vm_cursor(class) - offset_of!(Run, cursor) + offset_of!(Run, limit)
}

/// Up to this odd capacity, elements fill their cell, and their [`vm_cursor`] lies `capacity - 1` words after that of
/// the smallest size class. So native code can pick the class at run time.
pub const MAX_INDEXED_CAPACITY: usize = 31;

/// The length of a mirroring `arguments` object's list while no element has been released from its parameter.
pub const MIRROR_LENGTH: usize = 3;

/// The element kinds that `arguments` and rest arrays start with, so that native code need not look at their values.
pub const ARGUMENT_KINDS: u8 = MAY_HOLD_DOUBLES | MAY_HOLD_NON_NUMBERS;

/// The first word of a new cell.
pub const fn header_word(shape: ShapeId, kind: CellKind, flags: u8) -> u64 {
    (shape.0 as u64) << (8 * HEADER_SHAPE) | (kind as u64) << (8 * HEADER_KIND) | (flags as u64) << (8 * HEADER_FLAGS)
}

#[test]
fn small_elements_index_their_size_class() {
    let size = |capacity: usize| ELEMENTS_VALUES + capacity * size_of::<u64>();
    let smallest = SizeClass::of(size(1)).unwrap();
    for capacity in (1..=MAX_INDEXED_CAPACITY).step_by(2) {
        let class = SizeClass::of(size(capacity)).unwrap();
        assert_eq!(class.size(), size(capacity));
        assert_eq!(vm_cursor(class), vm_cursor(smallest) + (capacity - 1) * size_of::<u64>());
    }
}
