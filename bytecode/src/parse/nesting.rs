//! Bounds how deeply a source nests before the parser, which has no such guard, recurses into it.
//!
//! A light scan splits the text into tokens. The depth of the tree at a token is at most the number of tokens in the
//! statements and expressions that are still open there.

use crate::Span;
use crate::error::Problem;
use crate::source::is_line_terminator;

/// How deeply brackets of all kinds may nest. Generated code stays within a few hundred.
pub const MAX_BRACKET_DEPTH: usize = 1_000;
/// How many tokens the open statements and expressions may have, as in `a + b + ...` or a chain of `else if`.
pub const MAX_CHAIN_LENGTH: usize = 60_000;

/// How many parameters a function may have. The parser's checks take time that grows with the square of their number.
pub const MAX_PARAMETERS: usize = 10_000;

/// The most stack that any pass needs for one token of a chain.
const STACK_PER_TOKEN: usize = 4 << 10;
/// The stack that compiling a flat program needs.
const BASE_STACK: usize = 256 << 10;
/// The parser reads a parenthesis that might start an arrow function twice, so nested ones cost quadratic time and
/// memory. Tokens may be inside this many on average, after an allowance for small sources.
const AVERAGE_GROUPS: usize = 32;
const GROUP_ALLOWANCE: usize = 2_000_000;

/// Runs `compile` on a stack that is large enough for `text`, or refuses the text.
pub(crate) fn with_enough_stack<T>(text: &str, compile: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    if u32::try_from(text.len()).is_err() {
        return Err(Problem::new("The source is larger than 4 GB", Span::default()));
    }
    let stack = BASE_STACK + Scanner::new(text).deepest()? * STACK_PER_TOKEN;
    stacker::maybe_grow(stack, stack, compile)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bracket {
    /// The parenthesis after `if`, `while`, `for` or `with`.
    Header,
    /// A parenthesis that starts an expression.
    Group,
    Substitution,
    Other,
}

/// What the last token says about the next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Operator,
    Operand,
    Dot,
    HeaderKeyword,
    Semicolon,
    Brace,
    /// `yield`, `await` or `of`, which may or may not end an operand.
    Either,
}

struct Level {
    bracket: Bracket,
    statement: usize,
    expression: usize,
    chain: usize,
    commas: usize,
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    levels: Vec<Level>,
    /// How many tokens are open now, at the start of the innermost statement, and of the innermost list item.
    chain: usize,
    statement: usize,
    expression: usize,
    groups: usize,
    after: After,
    on_new_line: bool,
    /// Whether a slash could have been either a division or a regular expression.
    guessed: bool,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str) -> Self {
        let (after, levels) = (After::Semicolon, Vec::new());
        Self {
            text,
            at: 0,
            levels,
            chain: 0,
            statement: 0,
            expression: 0,
            groups: 0,
            after,
            on_new_line: true,
            guessed: false,
        }
    }

    fn deepest(mut self) -> Result<usize, Problem> {
        let (mut deepest, mut allowance) = (0, GROUP_ALLOWANCE);
        if self.text.starts_with("#!") {
            self.skip_line();
        }
        while self.skip_space() {
            let start = self.at as u32;
            let ends_long_list = self.peek(0) == b')'
                && self
                    .levels
                    .last()
                    .is_some_and(|level| level.bracket != Bracket::Header && level.commas >= MAX_PARAMETERS);
            self.token();
            if ends_long_list && self.skip_space() && ["{", "=>", ":"].iter().any(|next| self.rest().starts_with(next))
            {
                return Err(Problem::new("The function has too many parameters", Span { start, end: start + 1 }));
            }
            deepest = deepest.max(self.chain);
            allowance = (allowance + AVERAGE_GROUPS).saturating_sub(self.groups);
            if self.levels.len() > MAX_BRACKET_DEPTH || self.chain > MAX_CHAIN_LENGTH || allowance == 0 {
                return Err(Problem::new("The source is nested too deeply", Span { start, end: start + 1 }));
            }
        }
        Ok(if self.guessed { self.text.len().min(MAX_CHAIN_LENGTH) } else { deepest })
    }

    fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn skip_line(&mut self) {
        self.at += self.rest().find(is_line_terminator).unwrap_or(self.rest().len());
    }

    /// Skips white space and comments. Returns whether a token follows.
    fn skip_space(&mut self) -> bool {
        while self.at < self.text.len() {
            match (self.peek(0), self.peek(1)) {
                (b' ' | b'\t' | 0x0B | 0x0C, _) => self.at += 1,
                (b'\n' | b'\r', _) => (self.at, self.on_new_line) = (self.at + 1, true),
                (b'/', b'/') => self.skip_line(),
                (b'/', b'*') => self.at += self.rest()[2..].find("*/").map_or(self.rest().len(), |end| end + 4),
                (b'<', b'!') if self.rest().starts_with("<!--") => self.skip_html_comment(),
                (b'-', b'-') if self.on_new_line && self.peek(2) == b'>' => self.skip_html_comment(),
                (0x80.., _) => match self.rest().chars().next().filter(|&c| is_space(c)) {
                    Some(space) => self.at += space.len_utf8(),
                    None => return true,
                },
                _ => return true,
            }
        }
        false
    }

    /// These are comments in a script only, so what they hide may be code.
    fn skip_html_comment(&mut self) {
        self.guessed = true;
        self.skip_line();
    }

    fn token(&mut self) {
        let byte = self.peek(0);
        self.after = if is_word_byte(byte) { self.word() } else { self.punctuation(byte) };
        self.on_new_line = false;
    }

    fn word(&mut self) -> After {
        let rest = self.rest();
        let mut length = rest.bytes().position(|byte| !is_word_byte(byte)).unwrap_or(rest.len());
        if !rest[..length].is_ascii() {
            length = rest[..length].find(is_space).unwrap_or(length);
        }
        let word = &rest[..length];
        self.at += length;
        let may_start_statement =
            matches!(self.after, After::Semicolon | After::Brace) || (self.after == After::Operand && self.on_new_line);
        let continues = matches!(word, "else" | "while" | "catch" | "finally" | "in" | "instanceof");
        if (may_start_statement && !continues) || (word == "case" && self.after != After::Dot) {
            self.end_statement();
        }
        self.chain += 1;
        match word {
            _ if self.after == After::Dot => After::Operand,
            "if" | "while" | "for" | "with" => After::HeaderKeyword,
            "await" if self.after == After::HeaderKeyword => After::HeaderKeyword,
            "else" | "do" => {
                self.expression = self.chain;
                After::Operator
            }
            "return" | "typeof" | "case" | "in" | "instanceof" | "new" | "delete" | "void" | "throw" | "extends"
            | "default" => After::Operator,
            "yield" | "await" | "of" => After::Either,
            _ => After::Operand,
        }
    }

    fn end_statement(&mut self) {
        (self.chain, self.expression) = (self.statement, self.statement);
    }

    fn punctuation(&mut self, byte: u8) -> After {
        if self.after == After::Semicolon || (self.after == After::Brace && byte == b'{') {
            self.end_statement();
        }
        self.at += 1;
        self.chain += 1;
        match byte {
            b'(' => self.open(match self.after {
                After::HeaderKeyword => Bracket::Header,
                After::Operand => Bracket::Other,
                _ => Bracket::Group,
            }),
            b'[' | b'{' => self.open(Bracket::Other),
            b')' | b']' | b'}' => match self.close() {
                Some(Bracket::Header) => {
                    self.expression = self.chain;
                    After::Operator
                }
                Some(Bracket::Substitution) => self.template(),
                _ if byte == b'}' => After::Brace,
                _ => After::Operand,
            },
            b';' => After::Semicolon,
            b',' => {
                self.chain = self.expression;
                self.levels.last_mut().into_iter().for_each(|level| level.commas += 1);
                After::Operator
            }
            b'.' if self.rest().starts_with("..") => {
                self.at += 2;
                After::Operator
            }
            b'.' => After::Dot,
            b'+' | b'-' if self.peek(0) == byte => {
                self.at += 1;
                let is_postfix = !self.on_new_line && matches!(self.after, After::Operand | After::Either);
                if is_postfix { After::Operand } else { After::Operator }
            }
            b'"' | b'\'' => self.quoted(byte),
            b'`' => self.template(),
            b'/' => self.slash(),
            _ => After::Operator,
        }
    }

    fn open(&mut self, bracket: Bracket) -> After {
        self.levels.push(Level {
            bracket,
            statement: self.statement,
            expression: self.expression,
            chain: self.chain,
            commas: 0,
        });
        self.groups += usize::from(bracket == Bracket::Group);
        self.chain += 1;
        (self.statement, self.expression) = (self.chain, self.chain);
        After::Operator
    }

    fn close(&mut self) -> Option<Bracket> {
        let level = self.levels.pop()?;
        (self.statement, self.expression, self.chain) = (level.statement, level.expression, level.chain);
        self.groups -= usize::from(level.bracket == Bracket::Group);
        Some(level.bracket)
    }

    /// Takes the next byte of a literal, and what it escapes.
    fn literal_byte(&mut self) -> Option<u8> {
        let byte = *self.text.as_bytes().get(self.at)?;
        self.at += if byte == b'\\' { 2 } else { 1 };
        Some(byte)
    }

    fn quoted(&mut self, quote: u8) -> After {
        while self.literal_byte().is_some_and(|byte| byte != quote) {}
        After::Operand
    }

    fn template(&mut self) -> After {
        while let Some(byte) = self.literal_byte().filter(|&byte| byte != b'`') {
            if byte == b'$' && self.peek(0) == b'{' {
                self.at += 1;
                return self.open(Bracket::Substitution);
            }
        }
        After::Operand
    }

    fn slash(&mut self) -> After {
        if matches!(self.after, After::Operand | After::Dot) {
            return After::Operator;
        }
        let (start, mut in_class) = (self.at, false);
        while let Some(byte) = self.literal_byte().filter(|&byte| byte != b'\n') {
            match byte {
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => return self.regular_expression(start),
                _ => {}
            }
        }
        self.at = start;
        After::Operator
    }

    /// The pattern's parser recurses into groups and classes. If the slash may be a division, the text may be code.
    fn regular_expression(&mut self, start: usize) -> After {
        self.guessed |= matches!(self.after, After::Brace | After::Either);
        let openings = self.text.as_bytes()[start..self.at].iter().filter(|byte| matches!(byte, b'(' | b'[' | b'{'));
        self.chain += openings.count();
        After::Operand
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'#' | b'\\' | 0x80..)
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{FEFF}'
}
