//! Reading the subject, at either width.

use std::ops::Range;

use crate::program::{END, Set, Stops, bucket};
use crate::syntax::Assertion;
use crate::unicode::case::Folding;
use crate::unicode::{combine_surrogates, is_lead_surrogate, is_trail_surrogate};

/// Most runs end within this many units, before a vector search would pay for itself.
const SHORT_RUN: usize = 16;

/// A code unit of the subject.
pub trait Unit: Copy + Eq + From<u8> + Into<u32> {
    /// Whether it can be a surrogate.
    const WIDE: bool;

    fn as_latin1(text: &[Self]) -> Option<&[u8]>;
}

impl Unit for u8 {
    const WIDE: bool = false;

    #[inline(always)]
    fn as_latin1(text: &[u8]) -> Option<&[u8]> {
        Some(text)
    }
}

impl Unit for u16 {
    const WIDE: bool = true;

    #[inline(always)]
    fn as_latin1(_: &[u16]) -> Option<&[u8]> {
        None
    }
}

/// The subject. Methods that consume something return the new position.
#[derive(Clone, Copy)]
pub struct Text<'a, U>(pub &'a [U]);

impl<U: Unit> Text<'_, U> {
    #[inline(always)]
    pub fn unit(self, position: usize) -> Option<u32> {
        self.0.get(position).map(|&unit| unit.into())
    }

    #[inline(always)]
    fn unit_before(self, position: usize) -> Option<u32> {
        self.unit(position.wrapping_sub(1))
    }

    #[inline(always)]
    pub fn bucket(self, position: usize) -> usize {
        self.unit(position).map_or(END, bucket)
    }

    #[inline(always)]
    pub fn splits_pair(self, position: usize) -> bool {
        U::WIDE
            && self.unit(position).is_some_and(is_trail_surrogate)
            && self.unit_before(position).is_some_and(is_lead_surrogate)
    }

    /// The character that begins at `position`, and where it ends.
    #[inline(always)]
    fn after(self, position: usize, decode: bool) -> Option<(u32, usize)> {
        let unit = self.unit(position)?;
        if U::WIDE && decode && self.splits_pair(position + 1) {
            return Some((combine_surrogates(unit, self.unit(position + 1)?), position + 2));
        }
        Some((unit, position + 1))
    }

    /// The character that ends at `position`, and where it begins.
    #[inline(always)]
    pub fn before(self, position: usize, decode: bool) -> Option<(u32, usize)> {
        let unit = self.unit_before(position)?;
        if U::WIDE && decode && self.splits_pair(position - 1) {
            return Some((combine_surrogates(self.unit(position - 2)?, unit), position - 2));
        }
        Some((unit, position - 1))
    }

    #[inline(always)]
    pub fn member(self, set: &Set, position: usize) -> Option<usize> {
        self.after(position, set.decodes).filter(|&(c, _)| set.contains(c)).map(|(_, end)| end)
    }

    #[inline(always)]
    pub fn literal(self, literal: &[u16], position: usize) -> Option<usize> {
        let end = position + literal.len();
        self.0.get(position..end)?.iter().zip(literal).all(|(&a, &b)| a.into() == u32::from(b)).then_some(end)
    }

    /// Consumes from `min` to `max` members. Returns the positions after `min` of them and after the last.
    #[inline(always)]
    pub fn run(self, set: &Set, position: usize, min: u32, max: u32) -> Option<(usize, usize)> {
        if U::WIDE && set.decodes {
            let shortest = (0..min).try_fold(position, |position, _| self.member(set, position))?;
            let ends = std::iter::successors(Some(shortest), |&position| self.member(set, position));
            return Some((shortest, ends.take((max - min) as usize + 1).last()?));
        }
        let rest = self.0.get(position..)?;
        let length = run_length(set, &rest[..rest.len().min(max as usize)]);
        (length >= min as usize).then_some((position + min as usize, position + length))
    }

    #[inline(always)]
    pub fn holds(self, assertion: Assertion, position: usize) -> bool {
        let ends_line = |unit| matches!(unit, 0x0A | 0x0D | 0x2028 | 0x2029);
        match assertion {
            Assertion::Start => position == 0,
            Assertion::End => position == self.0.len(),
            Assertion::LineStart => self.unit_before(position).is_none_or(ends_line),
            Assertion::LineEnd => self.unit(position).is_none_or(ends_line),
            Assertion::WordBoundary { negated, folding } => {
                let is_word = |unit| match u8::try_from(unit) {
                    Ok(byte) => byte.is_ascii_alphanumeric() || byte == b'_',
                    // The long s and the Kelvin sign fold to ASCII letters.
                    Err(_) => folding == Folding::Unicode && matches!(unit, 0x17F | 0x212A),
                };
                (self.unit_before(position).is_some_and(is_word) != self.unit(position).is_some_and(is_word)) != negated
            }
        }
    }

    /// Consumes another copy of the text at `original`.
    pub fn copy(
        self,
        original: Range<usize>,
        position: usize,
        folding: Folding,
        backward: bool,
        unicode: bool,
    ) -> Option<usize> {
        // Case folding never changes how many units a character takes.
        let start = if backward { position.checked_sub(original.len())? } else { position };
        let end = start + original.len();
        let expected = Text(self.0.get(original)?);
        let found = Text(self.0.get(start..end)?);
        let same =
            expected.0 == found.0 || folding != Folding::Exact && expected.folded(folding).eq(found.folded(folding));
        let far_end = if backward { start } else { end };
        (same && !(unicode && self.splits_pair(far_end))).then_some(far_end)
    }

    fn folded(self, folding: Folding) -> impl Iterator<Item = u32> {
        let decode = folding == Folding::Unicode;
        std::iter::successors(self.after(0, decode), move |&(_, next)| self.after(next, decode))
            .map(move |(c, _)| folding.canonicalize(c))
    }
}

#[inline(always)]
fn run_length<U: Unit>(set: &Set, text: &[U]) -> usize {
    let stop_in = |text: &[U]| text.iter().position(|&unit| !set.contains(unit.into()));
    let stop = match (U::as_latin1(text), set.stops) {
        (Some(_), Stops::None) => None,
        (Some(latin1), Stops::Few([a, b, c])) if text.len() > SHORT_RUN => stop_in(&text[..SHORT_RUN])
            .or_else(|| memchr::memchr3(a, b, c, &latin1[SHORT_RUN..]).map(|offset| SHORT_RUN + offset)),
        _ => stop_in(text),
    };
    stop.unwrap_or(text.len())
}
