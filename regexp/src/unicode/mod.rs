//! The Unicode data that patterns need.

pub mod case;
pub mod property;

#[inline]
pub fn is_lead_surrogate(unit: u32) -> bool {
    unit & !0x3FF == 0xD800
}

#[inline]
pub fn is_trail_surrogate(unit: u32) -> bool {
    unit & !0x3FF == 0xDC00
}

#[inline]
pub fn combine_surrogates(lead: u32, trail: u32) -> u32 {
    0x1_0000 + ((lead & 0x3FF) << 10) + (trail & 0x3FF)
}
