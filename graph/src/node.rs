//! What every node has besides its operator and edges.

use std::fmt;

/// A node of one graph. Ids are dense and grow in the order of creation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The id as an array index.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "n{}", self.0)
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// How a node's value is held in the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rep {
    /// The node has no run-time value.
    None,
    /// One bit.
    Bool,
    /// A 32-bit integer.
    Int32,
    /// A 64-bit integer or raw address.
    Word,
    /// A 64-bit float.
    Float64,
    /// A value of the client's language, in 64 bits.
    Tagged,
}

/// Where in the program a node comes from. Both numbers are the client's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The inlined function instance, which implies the inlining path. The function being compiled is 0.
    pub inlining: u32,
    /// The place within that function.
    pub position: u32,
}

/// The client's name for the guess that a guard tests. A failed guard reports it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SpeculationId(pub u32);
