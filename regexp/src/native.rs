//! What a pattern keeps for a host that compiles it: how much it has run, and its code.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::{Regex, Subject};

/// The result if no match starts before the position in register 0. Any other, but [`GAVE_UP`], is the match's end.
pub(crate) const FAILED: u32 = u32::MAX;
/// The attempt at that position ran out of fuel or stack, or met a rare case. The interpreter starts it again.
pub(crate) const GAVE_UP: u32 = u32::MAX - 1;
/// The work after which compiled code gives an attempt up: a few milliseconds.
pub(crate) const FUEL: u32 = 1 << 20;
/// The words of stack that compiled code is given.
pub(crate) const STACK_WORDS: usize = 1 << 13;
/// Compiled code has this many registers after the program's: its fuel, and two for each level of lookaround.
pub(crate) const EXTRA_REGISTERS: usize = 9;

/// The size of a subject's code units. Each has its own code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    /// One byte.
    Latin1,
    /// Two bytes.
    Utf16,
}

impl Subject<'_> {
    /// The size of its code units.
    #[inline]
    pub fn width(self) -> Width {
        if matches!(self, Self::Latin1(_)) { Width::Latin1 } else { Width::Utf16 }
    }
}

/// The arguments of one attempt to match. Only the matcher makes one, with all the room that the code needs.
pub struct Attempt<'a> {
    pub(crate) text: *const u8,
    pub(crate) length: usize,
    pub(crate) position: usize,
    pub(crate) registers: &'a mut [u32],
    pub(crate) stack: &'a mut [u32],
}

impl Attempt<'_> {
    /// The arguments of the compiled function.
    #[inline]
    pub fn arguments(self) -> (*const u8, u32, u32, *mut u32, *mut u32) {
        (self.text, self.length as u32, self.position as u32, self.registers.as_mut_ptr(), self.stack.as_mut_ptr())
    }
}

/// Calls the code of one pattern and width, and gives the low half of its result.
pub type NativeAttempt = Box<dyn Fn(Attempt) -> u32 + Send + Sync>;

#[derive(Default)]
pub(crate) struct Tier {
    work: AtomicU32,
    report_at: AtomicU32,
    pub code: OnceLock<NativeAttempt>,
}

impl Tier {
    /// A lost update only delays compiling, so this need not lock the bus.
    #[inline]
    pub fn add_work(&self, work: u32) {
        self.work.store(self.work.load(Relaxed).saturating_add(work), Relaxed);
    }
}

impl fmt::Debug for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "work {:?}, compiled: {}", self.work, self.code.get().is_some())
    }
}

impl Regex {
    /// Calls `report` with the steps that interpreting has taken, if those have passed what it last answered.
    #[inline]
    pub fn report_work(&self, width: Width, report: impl FnOnce(u32) -> u32) {
        let tier = &self.tiers[width as usize];
        let work = tier.work.load(Relaxed);
        if work > tier.report_at.load(Relaxed) {
            tier.report_at.store(report(work), Relaxed);
        }
    }

    /// From now on, searches of this width run `code`.
    pub fn install(&self, width: Width, code: NativeAttempt) {
        _ = self.tiers[width as usize].code.set(code);
    }
}
