//! The two counts that an element buffer keeps in headers, where an object has its shape.
//!
//! Only an array drops slots, and only another object counts leading holes, so no buffer has both.

use fanjet_heap::CellPtr;

use crate::{CellKind, Value};

/// How many slots `shift` has dropped from the start of an array's buffer. The last of them holds this count, and
/// stands in for the header.
pub(super) struct DroppedSlots(pub(super) usize);

impl DroppedSlots {
    /// The count of the buffer whose header, or stand-in, is at `start`.
    #[inline]
    pub(super) fn before(start: CellPtr) -> Self {
        // An integer, read as a header, has the blank kind, and its value in the place of the shape.
        Self(if CellKind::of(start) == CellKind::Blank { start.header().shape.get() as usize } else { 0 })
    }

    /// What the last dropped slot must hold.
    pub(super) fn stand_in(self) -> Value {
        Value::int(self.0 as i32)
    }
}

/// How many slots at the start of a buffer are known to be holes. Arrays keep no count, because their holes are filled
/// in many places, such as native code.
#[derive(Clone, Copy)]
pub(super) struct LeadingHoles(CellPtr);

impl LeadingHoles {
    /// The count in the header of `buffer`, which is not an array's.
    pub(super) fn of(buffer: CellPtr) -> Self {
        Self(buffer)
    }

    pub(super) fn get(self) -> u32 {
        self.0.header().shape.get()
    }

    pub(super) fn set(self, count: u32) {
        self.0.header().shape.set(count);
    }
}
