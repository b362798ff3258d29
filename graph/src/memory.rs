//! How nodes describe memory: fields, alias regions and the layouts of allocations.

use std::fmt;

use crate::{Rep, TypeBits};

/// One of up to 32 parts of memory that never overlap, numbered by the client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region(pub u8);

/// A set of [`Region`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Regions(u32);

impl Regions {
    /// No memory.
    pub const NONE: Self = Self(0);
    /// All memory.
    pub const ALL: Self = Self(u32::MAX);

    /// This set and `region`.
    pub const fn with(self, region: Region) -> Self {
        Self(self.0 | 1 << region.0)
    }

    /// Both sets.
    #[inline]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether `region` is in the set.
    #[inline]
    pub const fn contains(self, region: Region) -> bool {
        self.0 & 1 << region.0 != 0
    }
}

/// How a value is stored. Narrow integers and `Float32` widen when loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are the description")]
pub enum Storage {
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Word,
    Float32,
    Float64,
    Tagged,
}

impl Storage {
    /// The size in bytes.
    #[inline]
    pub const fn size(self) -> u32 {
        match self {
            Self::Int8 | Self::Uint8 => 1,
            Self::Int16 | Self::Uint16 => 2,
            Self::Int32 | Self::Float32 => 4,
            Self::Word | Self::Float64 | Self::Tagged => 8,
        }
    }

    /// The representation of a loaded value.
    #[inline]
    pub const fn rep(self) -> Rep {
        match self {
            Self::Int8 | Self::Uint8 | Self::Int16 | Self::Uint16 | Self::Int32 => Rep::Int32,
            Self::Word => Rep::Word,
            Self::Float32 | Self::Float64 => Rep::Float64,
            Self::Tagged => Rep::Tagged,
        }
    }

    /// Whether a load gives back exactly the node that was stored.
    pub const fn is_lossless(self) -> bool {
        self.size() == 8 || matches!(self, Self::Int32)
    }
}

bitflags::bitflags! {
    /// What passes may assume of a [`Field`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct FieldFlags: u8 {
        /// Written at most once, from zero to its value.
        const WRITE_ONCE = 1;
        /// Write-once, and this access comes after the write.
        const IMMUTABLE = 1 | 1 << 1;
        /// It decides which other fields exist, as a shape does. The client is asked whether its value is final.
        const DESCRIBES_LAYOUT = 1 << 2;
        /// The integer counts things that are in memory, so it is never negative.
        const COUNT = 1 << 3;
        /// The pointer is valid only while the object that holds it is alive. See [`KeepAlive`](crate::KeepAlive).
        const BORROWED = 1 << 4;
        /// Another thread writes it, so every load must happen.
        const VOLATILE = 1 << 5;
        /// An element's index counts bytes, so the element need not be aligned.
        const BYTE_INDEXED = 1 << 6;
    }
}

/// A place at an offset from an object. For element access, the place of element 0.
///
/// Two fields overlap only if their regions and offsets are equal, and their keys match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// For printing.
    pub name: &'static str,
    /// The distance in bytes from the object's address.
    pub offset: u32,
    /// How the value is stored.
    pub storage: Storage,
    /// The part of memory it is in.
    pub region: Region,
    /// Divides the region further, for instance by property name. Zero matches every key.
    pub key: u32,
    /// What passes may assume.
    pub flags: FieldFlags,
    /// The types that a tagged value here can have.
    pub types: TypeBits,
}

impl Field {
    /// A mutable field that can hold anything.
    pub const fn new(name: &'static str, offset: usize, storage: Storage, region: Region) -> Self {
        Self { name, offset: offset as u32, storage, region, key: 0, flags: FieldFlags::empty(), types: TypeBits::ANY }
    }

    /// This field with `flags` added.
    pub const fn with(self, flags: FieldFlags) -> Self {
        Self { flags: self.flags.union(flags), ..self }
    }

    /// This field, holding only `types`.
    pub const fn holding(self, types: TypeBits) -> Self {
        Self { types, ..self }
    }

    /// The bytes from one index to the next.
    #[inline]
    pub const fn stride(&self) -> u32 {
        if self.flags.contains(FieldFlags::BYTE_INDEXED) { 1 } else { self.storage.size() }
    }

    /// The field `index` places further on.
    pub const fn at(self, index: u32) -> Self {
        Self { offset: self.offset + index * self.stride(), ..self }
    }

    /// Whether both can name the same place of an object.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.region, self.offset) == (other.region, other.offset)
            && (self.key == other.key || self.key.min(other.key) == 0)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.name, self.offset)
    }
}

/// A [`Layout`] of one graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayoutId(pub(crate) u32);

/// The memory that an allocation makes. The node has one input for each field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// For printing.
    pub name: &'static str,
    /// The size in bytes.
    pub size: u32,
    /// The fields, which cover every byte that needs a value.
    pub fields: Vec<Field>,
    /// The type of the new object.
    pub types: TypeBits,
}

impl Layout {
    /// Which of the fields an access of `field` reads or writes whole.
    pub fn position(&self, field: &Field) -> Option<usize> {
        self.fields.iter().position(|own| own.offset == field.offset && own.storage == field.storage)
    }
}
