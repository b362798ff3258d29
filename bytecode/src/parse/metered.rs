//! Runs oxc's parser within bounds on its stack, time and memory. It has none of its own.
//!
//! The parser is generic over a configuration, which gives the lexer its function for each byte that starts a token.
//! Ours gives [`next_token`], which calls oxc's own function and keeps a meter. The parser can neither recurse nor
//! backtrack without asking for tokens, so the meter sees both. Once a bound is passed, every token is the end of the
//! file, and the parser returns as it does from any unfinished source.

use std::cell::Cell;
use std::ops::Index;

use oxc_allocator::Allocator;
use oxc_parser::config::{LexerConfig, NoTokensLexerConfig, ParserConfig};
use oxc_parser::lexer::Lexer;
use oxc_parser::{Kind, Parser, ParserReturn};
use oxc_span::SourceType;

use super::Allowance;
use super::stack::Floor;

/// What may be an arrow function's parameters or a call's type arguments is read again if it is not, so nesting those
/// multiplies the work. Each byte may be read this many times on average, after an allowance for small sources.
const AVERAGE_READINGS: usize = 32;
const READING_ALLOWANCE: usize = 4 << 20;
/// The arena keeps what the parser has taken back. Minified code needs about 20 bytes of it for each of its own.
const ARENA_PER_BYTE: usize = 160;
const ARENA_ALLOWANCE: usize = 16 << 20;
/// TypeScript tries each `<` of `[a < b, c < d, …]` as type arguments up to the end of the list, so ordinary code needs
/// more. Only the host can compile it, and `eval` cannot.
const TYPESCRIPT_ALLOWANCES: usize = 4;
/// The arena and the lexer's errors are looked at whenever this many bytes have been read.
const BYTES_BETWEEN_AUDITS: usize = 4 << 10;
/// The parser copies the lexer's errors each time that it may have to go back.
const MAX_LEXER_ERRORS: usize = 100;
/// The parser would turn a longer `0x…n` into decimal digits, which is slow and of no use.
const MAX_CONVERTED_BIGINT: usize = 1 << 10;

/// A bound that the parser passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Stack,
    Backtracking,
}

/// Where the parser was stopped, and why.
#[derive(Clone, Copy)]
pub(super) struct Stopped {
    pub bound: Bound,
    pub offset: u32,
}

/// Parses `text`, and stops if the stack passes `floor`.
pub(super) fn parse<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    source_type: SourceType,
    floor: Floor,
    allowance: Allowance,
) -> Result<ParserReturn<'a>, Stopped> {
    let allowances = match allowance {
        Allowance::None => 0,
        Allowance::Full if source_type.is_typescript() => TYPESCRIPT_ALLOWANCES,
        Allowance::Full => 1,
    };
    METER.with(|meter| meter.start(allocator, text.len(), allowances, floor));
    let parsed = Parser::new(allocator, text, source_type).with_config(Metered).parse();
    match METER.with(|meter| meter.stopped.get()) {
        Some((bound, rest)) => Err(Stopped { bound, offset: (text.len() - rest) as u32 }),
        None => Ok(parsed),
    }
}

thread_local! {
    /// The configuration cannot hold the meter, since it must be as empty as oxc's own.
    static METER: Meter = const { Meter::new() };
}

struct Meter {
    floor: Cell<Floor>,
    allocator: Cell<*const Allocator>,
    max_arena: Cell<usize>,
    bytes_read: Cell<usize>,
    max_bytes_read: Cell<usize>,
    /// Zero once the parser is stopped.
    next_audit: Cell<usize>,
    /// How much of the source followed the latest token.
    rest: Cell<usize>,
    /// Whether that token was `/` or `}`, which the lexer may go on with as a pattern or a template.
    may_continue: Cell<bool>,
    /// How many tokens the lexer has finished since that one was begun.
    finished: Cell<u32>,
    /// The bound, and how much of the source was left.
    stopped: Cell<Option<(Bound, usize)>>,
}

impl Meter {
    const fn new() -> Self {
        Self {
            floor: Cell::new(Floor::NONE),
            allocator: Cell::new(std::ptr::null()),
            max_arena: Cell::new(0),
            bytes_read: Cell::new(0),
            max_bytes_read: Cell::new(0),
            next_audit: Cell::new(0),
            rest: Cell::new(0),
            may_continue: Cell::new(false),
            finished: Cell::new(0),
            stopped: Cell::new(None),
        }
    }

    fn start(&self, allocator: &Allocator, length: usize, allowances: usize, floor: Floor) {
        self.floor.set(floor);
        self.allocator.set(allocator);
        self.max_arena.set(allocator.used_bytes() + allowances * ARENA_ALLOWANCE + length * ARENA_PER_BYTE);
        self.bytes_read.set(0);
        self.max_bytes_read.set(allowances * READING_ALLOWANCE + length * AVERAGE_READINGS);
        self.next_audit.set(BYTES_BETWEEN_AUDITS);
        self.rest.set(length);
        self.may_continue.set(false);
        self.stopped.set(None);
    }

    /// Counts a token that took the rest of the source from `before` bytes to `after`, and what preceded it unseen.
    #[inline(always)]
    fn count(&self, first_byte: u8, before: usize, after: usize) {
        // A pattern or template that ran to the end of the source shows only as three tokens: its first byte, itself
        // and that end. The parser has gone back since.
        let ran_to_end = self.may_continue.get() && self.finished.get() >= 3 && before > self.rest.get();
        let unseen = if ran_to_end { self.rest.get() } else { self.rest.get().saturating_sub(before) };
        self.bytes_read.set(self.bytes_read.get() + unseen + before - after);
        self.rest.set(after);
        self.may_continue.set(matches!(first_byte, b'/' | b'}'));
        self.finished.set(0);
    }

    /// Whether the parser may go on.
    #[cold]
    #[inline(never)]
    fn audit(&self, lexer: &mut Lexer<'_, Metered>) -> bool {
        if self.stopped.get().is_none() {
            // SAFETY: tokens are read only inside `parse`, which borrows the allocator that it stored.
            let arena = unsafe { &*self.allocator.get() }.used_bytes();
            let rest = lexer.remaining().len();
            if self.floor.get().is_passed() {
                self.stopped.set(Some((Bound::Stack, rest)));
            } else if self.bytes_read.get() > self.max_bytes_read.get() || arena > self.max_arena.get() {
                self.stopped.set(Some((Bound::Backtracking, rest)));
            }
        }
        let goes_on = self.stopped.get().is_none() && lexer.errors().len() <= MAX_LEXER_ERRORS;
        self.next_audit.set(if goes_on { self.bytes_read.get() + BYTES_BETWEEN_AUDITS } else { 0 });
        goes_on
    }
}

/// Reads a token, a comment or white space.
///
/// # Safety
///
/// The lexer must not be at the end of the source.
#[inline(always)]
unsafe fn next_token(lexer: &mut Lexer<'_, Metered>) -> Kind {
    let is_due = METER.with(|meter| meter.bytes_read.get() >= meter.next_audit.get() || meter.floor.get().is_passed());
    if is_due && !METER.with(|meter| meter.audit(lexer)) {
        lexer.advance_to_end();
        return Kind::Eof;
    }
    let before = lexer.remaining();
    let first_byte = before.as_bytes()[0];
    // SAFETY: this is oxc's function for the byte that the lexer is at. It is compiled for a lexer that differs from
    // ours only in the name of an empty field's type, and rustc lays out a struct by its fields' layouts alone.
    let kind = unsafe {
        let plain = &mut *std::ptr::from_mut(lexer).cast::<Lexer<'_, NoTokensLexerConfig>>();
        NoTokensLexerConfig.byte_handlers()[usize::from(first_byte)](plain)
    };
    let after = lexer.remaining().len();
    METER.with(|meter| meter.count(first_byte, before.len(), after));
    let is_long_bigint = before.len() - after > MAX_CONVERTED_BIGINT
        && matches!(kind, Kind::HexBigInt | Kind::OctalBigInt | Kind::BinaryBigInt);
    // The parser takes a decimal literal's text as it is.
    if is_long_bigint { Kind::DecimalBigInt } else { kind }
}

const _: () = {
    assert!(size_of::<Metered>() == 0 && size_of::<NoTokensLexerConfig>() == 0);
    assert!(size_of::<Lexer<'_, Metered>>() == size_of::<Lexer<'_, NoTokensLexerConfig>>());
};

/// The configuration of the parser and of its lexer, and the lexer's table of functions.
#[derive(Default)]
struct Metered;

impl ParserConfig for Metered {
    type LexerConfig = Self;

    fn lexer_config(&self) -> Self {
        Self
    }
}

impl LexerConfig for Metered {
    type ByteHandlers = Self;

    const TOKENS_METHOD_IS_STATIC: bool = true;

    /// The lexer asks whether to keep each token that it finishes.
    #[inline(always)]
    fn tokens(&self) -> bool {
        METER.with(|meter| meter.finished.set(meter.finished.get().saturating_add(1)));
        false
    }

    #[inline(always)]
    fn byte_handlers(&self) -> &Self {
        self
    }
}

type ByteHandler = unsafe fn(&mut Lexer<'_, Metered>) -> Kind;

impl Index<usize> for Metered {
    type Output = ByteHandler;

    #[inline(always)]
    fn index(&self, _: usize) -> &ByteHandler {
        &(next_token as ByteHandler)
    }
}
