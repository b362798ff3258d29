//! A set of characters in the form that is quickest to test.

use crate::char_set::{CharSet, MAX_CODE_POINT};

#[derive(Debug)]
pub struct Set {
    pub latin1: [bool; 256],
    pub members: CharSet,
    /// Whether surrogate pairs must be decoded to test it.
    pub decodes: bool,
    pub stops: Stops,
}

/// The Latin-1 characters that end a run of a set's members.
#[derive(Clone, Copy, Debug)]
pub enum Stops {
    None,
    /// Few enough for `memchr`. A shorter list repeats its last member.
    Few([u8; 3]),
    Many,
}

/// Whether a member of `set` might be spelled with surrogates.
pub fn needs_decoding(set: &CharSet, unicode: bool) -> bool {
    unicode && (set.overlaps(0xD800, 0xDFFF) || set.overlaps(0x1_0000, MAX_CODE_POINT))
}

/// Pads one to three bytes to three.
pub fn few_bytes(mut bytes: impl Iterator<Item = u8>) -> Option<[u8; 3]> {
    let first = bytes.next()?;
    let second = bytes.next().unwrap_or(first);
    let third = bytes.next().unwrap_or(second);
    bytes.next().is_none().then_some([first, second, third])
}

impl Set {
    pub fn new(members: CharSet, unicode: bool) -> Self {
        let mut latin1 = [false; 256];
        for &(first, last) in members.ranges().iter().take_while(|range| range.0 < 256) {
            latin1[first as usize..=last.min(255) as usize].fill(true);
        }
        let stops = if latin1.contains(&false) {
            few_bytes((0..=255).filter(|&byte| !latin1[usize::from(byte)])).map_or(Stops::Many, Stops::Few)
        } else {
            Stops::None
        };
        Self { latin1, decodes: needs_decoding(&members, unicode), members, stops }
    }

    #[inline(always)]
    pub fn contains(&self, c: u32) -> bool {
        match self.latin1.get(c as usize) {
            Some(&member) => member,
            None => self.members.contains(c),
        }
    }
}
