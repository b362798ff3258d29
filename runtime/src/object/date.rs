//! The internal slots of a `Date` (21.4.5), which native code reads. The calendar and the zone belong to the library.

use std::mem::offset_of;

use crate::gc::DataCell;
use crate::shape::{ShapeFlags, Transition};
use crate::{Backup, CellKind, DataObject, Object, Protector, ShapeId, Standard, Trace, Value, Vm};

/// A part of what the wall clock shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are the description")]
pub enum DatePart {
    Year,
    /// From 0.
    Month,
    /// From 1.
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
    /// From 0, which is Sunday.
    Weekday,
}

impl DatePart {
    /// Where each part starts in a word, with a 64 for the end of the highest one.
    const BOUNDS: [u32; 9] = [64, 39, 35, 30, 25, 19, 13, 3, 0];

    /// Its lowest bit in [`Date::local_parts`].
    pub const fn shift(self) -> u32 {
        Self::BOUNDS[self as usize + 1]
    }

    /// What is left of that word after an arithmetic shift, and belongs to this part. The year keeps its sign.
    pub const fn mask(self) -> i32 {
        if matches!(self, Self::Year) { -1 } else { (1 << (Self::BOUNDS[self as usize] - self.shift())) - 1 }
    }

    /// This part of `packed`.
    #[inline(always)]
    pub const fn unpack(self, packed: i64) -> i32 {
        (packed >> self.shift()) as i32 & self.mask()
    }

    /// All parts, in the order of their declaration, as one word that is not zero.
    #[inline]
    pub fn pack(parts: [i64; 8]) -> i64 {
        parts.iter().zip(&Self::BOUNDS[1..]).fold(0, |packed, (part, shift)| packed | part << shift)
    }
}

/// The time value of a `Date`, and what has been worked out from it.
#[derive(Clone, Copy, Trace)]
#[trace(backup = Backup::copy)]
pub struct Date {
    /// Whole milliseconds since 1970, or NaN.
    pub time: f64,
    /// Each [`DatePart`] at that time, or zero until one is asked for.
    pub local_parts: i64,
    /// How far the wall clock is ahead at that time, in milliseconds, once that is known.
    pub offset: Option<i32>,
}

impl Date {
    /// The largest time value.
    pub const MAX_TIME: f64 = 8.64e15;
    /// Where native code finds [`Self::time`] in the object.
    pub const TIME_OFFSET: usize = DataCell::<Self>::DATA_OFFSET + offset_of!(Self, time);
    /// Where it finds [`Self::local_parts`].
    pub const LOCAL_PARTS_OFFSET: usize = DataCell::<Self>::DATA_OFFSET + offset_of!(Self, local_parts);

    /// TimeClip (21.4.1.31)
    #[inline]
    pub fn new(time: f64) -> Self {
        let time = if time.abs() <= Self::MAX_TIME { time as i64 as f64 } else { f64::NAN };
        Self { time, local_parts: 0, offset: None }
    }

    /// The time value, unless the date is invalid.
    #[inline]
    pub fn valid_time(self) -> Option<i64> {
        (!self.time.is_nan()).then_some(self.time as i64)
    }

    /// The shape of a new, ordinary date in the current realm. Nothing else has it.
    #[inline]
    pub fn shape(vm: &mut Vm) -> ShapeId {
        vm.standard_shape(Standard::DatePrototype, |vm, prototype| {
            let root = vm.root_shape(Some(prototype), CellKind::DataObject, 0);
            vm.transition(root, Transition::Set(ShapeFlags::DATE))
        })
    }

    /// An ordinary `Date` object with these slots.
    #[inline]
    pub fn to_object(self, vm: &mut Vm) -> Object {
        let shape = Self::shape(vm);
        let object = Object(vm.allocate_data(CellKind::DataObject, self));
        object.set_shape(shape);
        object
    }
}

impl Object {
    /// ToPrimitive with a hint of number, if this is a date whose conversion no script can see.
    #[inline]
    pub(crate) fn plain_time_value(self, vm: &Vm) -> Option<Value> {
        if !vm.has_standard_shape(self, Standard::DatePrototype) || !vm.holds(Protector::DateConversion) {
            return None;
        }
        let date: DataObject<Date> = self.as_data_object()?;
        Some(Value::number(date.data(vm).time))
    }
}
