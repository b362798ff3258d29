//! The kinds of cell, and the macros that declare typed handles to them.

use std::cell::Cell;

use fanjet_heap::CellPtr;

use crate::Value;

/// What a cell is. Objects come after all other cells, and callable objects last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum CellKind {
    /// Zeroed memory that is about to become a cell.
    Blank,
    String,
    Symbol,
    BigInt,
    /// A getter and a setter.
    Accessor,
    Context,
    /// An object's out-of-line slots.
    Storage,
    /// An object's dense indexed properties.
    Elements,
    List,
    /// The entries of a `Map` or a `Set`.
    Entries,
    FeedbackCell,
    /// The contents of a small array buffer.
    Bytes,
    /// Traced Rust data that is not an object.
    Data,
    /// An ordinary object.
    Object,
    Error,
    /// An object that carries traced Rust data.
    DataObject,
    Generator,
    /// A Boolean, Number, Symbol or BigInt object.
    Wrapper,
    Array,
    Arguments,
    MappedArguments,
    StringWrapper,
    Namespace,
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float16Array,
    Float32Array,
    Float64Array,
    BigInt64Array,
    BigUint64Array,
    DataView,
    Proxy,
    CallableProxy,
    /// A function with bytecode.
    Closure,
    /// A function written in Rust.
    Native,
    Bound,
}

impl CellKind {
    /// The lowest kind of object.
    pub const FIRST_OBJECT: Self = Self::Object;
    /// The lowest kind of callable object.
    pub const FIRST_CALLABLE: Self = Self::CallableProxy;
    pub(crate) const LAST: Self = Self::Bound;

    /// The kind of `cell`.
    #[inline(always)]
    pub(crate) fn of(cell: CellPtr) -> Self {
        let kind = cell.header().kind.get();
        debug_assert!(kind <= Self::LAST as u8, "use of a freed cell");
        // SAFETY: a live cell's header holds a kind.
        unsafe { std::mem::transmute::<u8, Self>(kind) }
    }

    /// Whether this is a proxy, callable or not.
    #[inline(always)]
    pub fn is_proxy(self) -> bool {
        matches!(self, Self::Proxy | Self::CallableProxy)
    }

    /// Whether this is a typed array.
    #[inline(always)]
    pub fn is_typed_array(self) -> bool {
        (Self::Int8Array..=Self::BigUint64Array).contains(&self)
    }

    /// Whether this is a typed array or a data view.
    #[inline(always)]
    pub fn is_view(self) -> bool {
        (Self::Int8Array..=Self::DataView).contains(&self)
    }

    /// Whether the object itself holds the pointer to its elements.
    #[inline(always)]
    pub fn has_array_layout(self) -> bool {
        (Self::Array..=Self::MappedArguments).contains(&self)
    }
}

/// The values that fill `cell` from byte `offset` to its end.
#[inline]
pub(crate) fn trailing_values<'a>(cell: CellPtr, offset: usize) -> &'a [Cell<Value>] {
    let count = (cell.size() - offset) / size_of::<Value>();
    // SAFETY: the range is inside the cell, and its words are values or zero, which is a hole.
    unsafe { std::slice::from_raw_parts((cell.address() + offset) as *const _, count) }
}

/// The members that every handle has.
macro_rules! handle_members {
    ($name:ident, $layout:ty, |$this:ident| $cell:expr) => {
        impl $name {
            #[inline(always)]
            pub(crate) fn fields<'a>(self) -> &'a $layout {
                let $this = self;
                // SAFETY: a handle is only made for a cell with this layout, whose mutable fields are `Cell`s.
                unsafe { &*($cell.address() as *const $layout) }
            }
        }

        impl From<$name> for $crate::Value {
            #[inline(always)]
            fn from($this: $name) -> Self {
                Self::from_cell($cell)
            }
        }

        // SAFETY: it shows its one cell.
        unsafe impl $crate::Trace for $name {
            #[inline]
            fn trace(&self, tracer: &mut $crate::Tracer) {
                let $this = *self;
                tracer.handle($cell);
            }
        }
    };
}

/// Declares a copyable pointer to a cell with the given layout.
macro_rules! handle {
    ($(#[$doc:meta])* $visibility:vis $name:ident => $layout:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        $visibility struct $name(pub(crate) fanjet_heap::CellPtr);

        $crate::cell::handle_members!($name, $layout, |this| this.0);
    };
}

/// Declares a handle to one kind of object. It dereferences to [`Object`](crate::Object).
macro_rules! object_handle {
    ($(#[$doc:meta])* $visibility:vis $name:ident => $layout:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        $visibility struct $name(pub(crate) $crate::Object);

        $crate::cell::handle_members!($name, $layout, |this| this.0.0);

        impl std::ops::Deref for $name {
            type Target = $crate::Object;

            #[inline(always)]
            fn deref(&self) -> &$crate::Object {
                &self.0
            }
        }

        impl From<$name> for $crate::Object {
            #[inline(always)]
            fn from(handle: $name) -> Self {
                handle.0
            }
        }
    };
}

pub(crate) use {handle, handle_members, object_handle};
