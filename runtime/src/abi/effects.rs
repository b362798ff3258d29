//! What a runtime call or a built-in can do, as far as native code has to know.

bitflags::bitflags! {
    /// Each flag takes a freedom from the optimizer, so a needless one is always safe.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Can: u8 {
        /// Allocate, and so start a collection.
        const COLLECT = 1;
        /// Throw, look at the stack, or break an assumption of native code. Its caller tests for both afterwards.
        const THROW = 1 << 1;
        /// Run a script's functions.
        const RUN_SCRIPTS = 1 << 2;
        /// Matter even if its result is not used.
        const ACT = 1 << 3;
        /// Give another result for the same operands.
        const VARY = 1 << 4;
    }
}

bitflags::bitflags! {
    /// The kinds of memory that native code reads. A write to one leaves what is known of the others.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Memory: u16 {
        /// Objects' shape ids.
        const SHAPES = 1;
        /// The values of named properties.
        const PROPERTIES = 1 << 1;
        /// The pointers to out-of-line slots.
        const STORAGES = 1 << 2;
        /// The slots of contexts.
        const VARIABLES = 1 << 3;
        /// Arrays' lengths.
        const LENGTHS = 1 << 4;
        /// The pointers to elements, and their capacities.
        const CAPACITIES = 1 << 5;
        /// The values of indexed properties.
        const ELEMENTS = 1 << 6;
        /// The flags in objects' headers.
        const ELEMENT_KINDS = 1 << 7;
        /// The bytes of typed arrays.
        const BUFFERS = 1 << 8;
        /// What only unknown code can change.
        const INTERNALS = 1 << 9;
        /// The engine's own state.
        const ENGINE = 1 << 10;
        /// The state of generators, async calls and promises.
        const COROUTINES = 1 << 11;
        /// The tables of maps and sets.
        const COLLECTIONS = 1 << 12;
        /// The times of dates.
        const DATES = 1 << 13;
    }
}

impl Memory {
    /// All that adding and removing an array's dense elements can change.
    pub const ARRAYS: Self = Self::LENGTHS.union(Self::CAPACITIES).union(Self::ELEMENTS).union(Self::ELEMENT_KINDS);

    /// The number of one kind.
    pub const fn index(self) -> usize {
        self.bits().trailing_zeros() as usize
    }
}

/// The most that a function does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    can: Can,
    writes: Memory,
}

impl Effects {
    /// Right for any function that can throw.
    pub const ANYTHING: Self = Self { can: Can::all(), writes: Memory::all() };
    /// Can throw, but runs no script and changes nothing that native code reads.
    pub const QUIET: Self = Self::of(Can::all().difference(Can::RUN_SCRIPTS));
    /// Does something that native code does not see, and cannot fail.
    pub const ACTS: Self = Self::of(Can::COLLECT.union(Can::ACT).union(Can::VARY));
    /// Likewise, and allocates nothing.
    pub const BOOKKEEPING: Self = Self::of(Can::ACT.union(Can::VARY));
    /// Makes something new, and changes nothing old.
    pub const ALLOCATES: Self = Self::of(Can::COLLECT.union(Can::VARY));
    /// Answers a question about what can change.
    pub const READS: Self = Self::of(Can::VARY);
    /// Its answer depends on its operands alone, though it may allocate.
    pub const COMPUTES: Self = Self::of(Can::COLLECT);
    /// Its answer depends on its operands alone.
    pub const PURE: Self = Self::of(Can::empty());

    const fn of(can: Can) -> Self {
        Self { can, writes: Memory::empty() }
    }

    /// These effects, and writes to `memory`.
    pub const fn writing(self, memory: Memory) -> Self {
        Self { can: self.can.union(Can::ACT), writes: self.writes.union(memory) }
    }

    /// Whether the function can do all of `what`.
    pub const fn can(self, what: Can) -> bool {
        self.can.contains(what)
    }

    /// What it can change of the cells that existed before.
    pub const fn writes(self) -> Memory {
        self.writes
    }
}
