//! The opaque names that feedback is keyed by and made of.

use std::fmt;

/// Names one feedback site: a syntax node, and which of that node's sites is meant.
///
/// Source positions cannot do this: the two additions of `a + b + c` start at the same place, and `o.x += 1` is one
/// node with a load, an addition and a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AstId {
    /// The front end's number for the syntax node.
    pub node: u32,
    /// Tells the sites of one node apart.
    pub role: u32,
}

impl AstId {
    /// The site numbered `role` of syntax node `node`.
    pub const fn new(node: u32, role: u32) -> Self {
        Self { node, role }
    }
}

impl fmt::Display for AstId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}.{}", self.node, self.role)
    }
}

/// The runtime's name for an object layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct ShapeId(pub u32);

impl ShapeId {
    /// Marks an empty cache entry. No value may have this shape.
    pub const NONE: Self = Self(u32::MAX);
}

impl fmt::Display for ShapeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shape{}", self.0)
    }
}

/// Something of the runtime's, such as a function or a key. Zero means nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Word(pub u64);

impl Word {
    /// The empty word.
    pub const NONE: Self = Self(0);

    /// Whether this is the empty word.
    #[inline]
    pub const fn is_none(self) -> bool {
        self.0 == 0
    }
}
