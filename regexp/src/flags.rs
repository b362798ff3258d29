//! The flags of a regular expression, and their letters.

use std::fmt::{self, Write};

bitflags::bitflags! {
    /// The flags of a regular expression. Bits are in the order in which their letters print.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        /// `d`
        const HAS_INDICES = 1;
        /// `g`
        const GLOBAL = 1 << 1;
        /// `i`
        const IGNORE_CASE = 1 << 2;
        /// `m`
        const MULTILINE = 1 << 3;
        /// `s`
        const DOT_ALL = 1 << 4;
        /// `u`
        const UNICODE = 1 << 5;
        /// `v`
        const UNICODE_SETS = 1 << 6;
        /// `y`
        const STICKY = 1 << 7;
    }
}

const LETTERS: &[u8; 8] = b"dgimsuvy";

impl Flags {
    /// Reads flag letters. Gives `None` for an unknown or repeated letter, or for `u` together with `v`.
    pub fn parse(letters: impl IntoIterator<Item = u16>) -> Option<Self> {
        let mut flags = Self::empty();
        for letter in letters {
            let flag = Self::from_bits_retain(1 << LETTERS.iter().position(|&known| u16::from(known) == letter)?);
            if flags.contains(flag) {
                return None;
            }
            flags |= flag;
        }
        (!flags.contains(Self::UNICODE | Self::UNICODE_SETS)).then_some(flags)
    }

    /// Whether the pattern matches code points (`u` or `v`) instead of code units.
    #[inline]
    pub fn is_unicode(self) -> bool {
        self.intersects(Self::UNICODE | Self::UNICODE_SETS)
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for flag in self.iter() {
            f.write_char(LETTERS[flag.bits().trailing_zeros() as usize].into())?;
        }
        Ok(())
    }
}
