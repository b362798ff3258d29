//! Running a compiled pattern over a subject.

mod machine;
mod text;

use std::ops::{ControlFlow, Range, RangeInclusive};

pub use text::Unit;

use crate::Regex;
use crate::native::{Attempt, EXTRA_REGISTERS, FAILED, GAVE_UP};
use crate::program::Prefilter;
use machine::{Frame, Machine};
use text::Text;

/// What a register holds until it is first written.
const UNSET: u32 = u32::MAX;

/// The most backtracking frames that a matcher keeps room for between searches (64 KB).
const RETAINED_FRAMES: usize = 1 << 12;

/// The largest holds a choice and a group for each of five million characters.
const STACK_LIMITS: RangeInclusive<usize> = 64 << 20..=256 << 20;

/// The text to search, which must be shorter than 2³² - 1 units.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// One byte for each code unit.
    Latin1(&'a [u8]),
    /// UTF-16 code units, not always in well-formed pairs.
    Utf16(&'a [u16]),
}

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MatchError {
    /// The caller's poll asked it to stop.
    #[error("the search was interrupted")]
    Interrupted,
    /// The backtracking stack reached its bound.
    #[error("the regular expression needs too much backtracking")]
    StackExhausted,
}

/// The bounds of each group of a match.
#[derive(Clone, Copy, Debug)]
pub struct Captures<'a>(&'a [u32]);

impl<'a> Captures<'a> {
    /// Views bounds that were copied from [`Captures::bounds`].
    #[inline]
    pub fn from_bounds(bounds: &'a [u32]) -> Self {
        Self(bounds)
    }

    /// The start and end of each group in turn, for keeping a match while the matcher is used again.
    #[inline]
    pub fn bounds(self) -> &'a [u32] {
        self.0
    }

    /// The number of groups, counting the whole match.
    #[inline]
    pub fn group_count(self) -> usize {
        self.0.len() / 2
    }

    /// The whole match.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.0[0] as usize..self.0[1] as usize
    }

    /// What a group matched, if it exists and took part.
    #[inline]
    pub fn group(self, index: usize) -> Option<Range<usize>> {
        match *self.0.get(2 * index..2 * index + 2)? {
            [start, end] if start != UNSET && end != UNSET => Some(start as usize..end as usize),
            _ => None,
        }
    }
}

/// The working memory of searches. Keep one and reuse it, for any patterns.
#[derive(Debug)]
pub struct Matcher {
    registers: Vec<u32>,
    stack: Vec<Frame>,
    max_frames: usize,
    native_stack: Vec<u32>,
}

impl Default for Matcher {
    #[inline]
    fn default() -> Self {
        let max_frames = STACK_LIMITS.end() / size_of::<Frame>();
        Self { registers: Vec::new(), stack: Vec::new(), max_frames, native_stack: Vec::new() }
    }
}

impl Matcher {
    /// One whose backtracking stack takes at most `bytes`, which is brought within 64 to 256 MB.
    pub fn with_stack_limit(bytes: usize) -> Self {
        let mut matcher = Self::default();
        matcher.set_stack_limit(bytes);
        matcher
    }

    /// Changes the limit of [`Self::with_stack_limit`].
    #[inline]
    pub fn set_stack_limit(&mut self, bytes: usize) {
        self.max_frames = bytes.clamp(*STACK_LIMITS.start(), *STACK_LIMITS.end()) / size_of::<Frame>();
    }

    /// Finds the first match that begins at or after `start`, or exactly there if the pattern is sticky.
    ///
    /// A long search calls `interrupted` every so often, and stops if it returns true.
    #[inline]
    pub fn find(
        &mut self,
        regex: &Regex,
        subject: Subject,
        start: usize,
        interrupted: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Captures<'_>>, MatchError> {
        let is_found = self.search(regex, subject, start, interrupted)?;
        if is_found { Ok(Some(Captures(&self.registers[..2 * regex.group_count]))) } else { Ok(None) }
    }

    /// Hands over the match that was just found, without copying it: `buffer` then starts with its
    /// [bounds](Captures::bounds). The matcher keeps the buffer's old memory in return.
    #[inline(always)]
    pub fn take_bounds(&mut self, buffer: &mut Vec<u32>) {
        std::mem::swap(&mut self.registers, buffer);
    }

    /// A quicker start for [`Self::find`]. It runs the pattern's code once, if there is any, and that mostly tells
    /// whether there is a match to [take](Self::take_bounds). Otherwise it gives the `start` from which to go on.
    #[inline(always)]
    pub fn try_compiled(&mut self, regex: &Regex, subject: Subject, start: usize) -> ControlFlow<bool, usize> {
        match subject {
            Subject::Latin1(text) => self.run_code(regex, text, start),
            Subject::Utf16(text) => self.run_code(regex, text, start),
        }
    }

    #[inline(always)]
    fn run_code<U: Unit>(&mut self, regex: &Regex, text: &[U], start: usize) -> ControlFlow<bool, usize> {
        let program = &regex.program;
        if start > text.len() || Text(text).splits_pair(start) {
            return ControlFlow::Continue(start);
        }
        let candidate = if program.starts_often { Some(start) } else { program.prefilter.next(text, start, start) };
        let Some(position) = candidate else { return ControlFlow::Break(false) };
        let has_room =
            self.registers.len() >= program.register_count as usize + EXTRA_REGISTERS && !self.native_stack.is_empty();
        let (Some(code), true) = (regex.tiers[usize::from(U::WIDE)].code.get(), has_room) else {
            return ControlFlow::Continue(position);
        };
        let end = code(Attempt {
            text: text.as_ptr().cast(),
            length: text.len(),
            position,
            registers: &mut self.registers,
            stack: &mut self.native_stack,
        });
        let reached = self.registers[0] as usize;
        match end {
            FAILED if reached > text.len() || matches!(program.prefilter, Prefilter::Sticky | Prefilter::Anchored) => {
                ControlFlow::Break(false)
            }
            // A search that starts inside a pair steps back, to a position that has then failed already.
            FAILED | GAVE_UP => ControlFlow::Continue(reached),
            _ => {
                self.registers[1] = end;
                ControlFlow::Break(true)
            }
        }
    }

    /// This keeps the machine's code in this crate, compiled once.
    #[inline(never)]
    fn search(
        &mut self,
        regex: &Regex,
        subject: Subject,
        start: usize,
        interrupted: &mut dyn FnMut() -> bool,
    ) -> Result<bool, MatchError> {
        let found = match subject {
            Subject::Latin1(text) => Machine::new(self, regex, text, interrupted).search(start),
            Subject::Utf16(text) => Machine::new(self, regex, text, interrupted).search(start),
        };
        if self.stack.capacity() > RETAINED_FRAMES {
            self.stack = Vec::new();
        }
        found
    }
}
