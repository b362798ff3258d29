//! The tokens of JSON (ECMA-404), in Latin-1 or UTF-16 text.

use std::ops::Range;

/// Integers of up to this many digits are exact in a double.
const EXACT_DIGITS: usize = 15;

/// The text is not JSON, from `position` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unexpected {
    pub position: usize,
}

/// Where a string's contents are.
#[derive(Debug, PartialEq, Eq)]
pub enum Contents {
    /// In the text: there were no escapes.
    Plain(Range<usize>),
    /// In the buffer that was passed in.
    Unescaped,
}

/// A position in JSON text.
pub struct Scanner<'a, U> {
    text: &'a [U],
    pub position: usize,
}

impl<'a, U: Copy + Into<u16>> Scanner<'a, U> {
    pub fn new(text: &'a [U]) -> Self {
        Self { text, position: 0 }
    }

    pub fn unexpected(&self) -> Unexpected {
        Unexpected { position: self.position }
    }

    /// The next unit. Those beyond Latin-1, which only strings may hold, read as 0xFF.
    #[inline]
    fn peek(&self) -> Option<u8> {
        self.text.get(self.position).map(|&unit| unit.into().min(0xFF) as u8)
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.position += usize::from(found);
        found
    }

    /// Skips white space, and returns the first unit of the next token.
    #[inline]
    pub fn next_token(&mut self) -> Option<u8> {
        while let Some(b' ' | b'\n' | b'\r' | b'\t') = self.peek() {
            self.position += 1;
        }
        self.peek()
    }

    /// Consumes a one-character token, if it comes next.
    #[inline]
    pub fn eat_token(&mut self, byte: u8) -> bool {
        self.next_token();
        self.eat(byte)
    }

    #[inline]
    pub fn expect_token(&mut self, byte: u8) -> Result<(), Unexpected> {
        if self.eat_token(byte) { Ok(()) } else { Err(self.unexpected()) }
    }

    pub fn expect_end(&mut self) -> Result<(), Unexpected> {
        if self.next_token().is_some() { Err(self.unexpected()) } else { Ok(()) }
    }

    #[inline]
    pub fn keyword(&mut self, word: &str) -> Result<(), Unexpected> {
        if word.bytes().all(|byte| self.eat(byte)) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Consumes one digit or more. The value is right if they are few.
    #[inline]
    fn digits(&mut self) -> Result<u64, Unexpected> {
        let start = self.position;
        let mut value = 0_u64;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            self.position += 1;
        }
        if self.position > start { Ok(value) } else { Err(self.unexpected()) }
    }

    #[inline]
    pub fn number(&mut self) -> Result<f64, Unexpected> {
        let start = self.position;
        let negative = self.eat(b'-');
        let integer = if self.eat(b'0') { 0 } else { self.digits()? };
        let integer_end = self.position;
        if self.eat(b'.') {
            self.digits()?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            _ = self.eat(b'+') || self.eat(b'-');
            self.digits()?;
        }
        if self.position == integer_end && integer_end - start <= EXACT_DIGITS {
            return Ok(if negative { -(integer as f64) } else { integer as f64 });
        }
        let spelling: smallvec::SmallVec<[u8; 32]> =
            self.text[start..self.position].iter().map(|&unit| unit.into() as u8).collect();
        str::from_utf8(&spelling).ok().and_then(|spelling| spelling.parse().ok()).ok_or(Unexpected { position: start })
    }

    /// Consumes a string, quotes included.
    #[inline]
    pub fn string(&mut self, buffer: &mut Vec<u16>) -> Result<Contents, Unexpected> {
        self.expect_token(b'"')?;
        let mut plain = self.plain_run();
        if self.eat(b'"') {
            return Ok(Contents::Plain(plain));
        }
        buffer.clear();
        loop {
            buffer.extend(self.text[plain].iter().map(|&unit| unit.into()));
            if self.eat(b'"') {
                return Ok(Contents::Unescaped);
            }
            buffer.push(self.escape()?);
            plain = self.plain_run();
        }
    }

    #[inline]
    fn plain_run(&mut self) -> Range<usize> {
        let start = self.position;
        self.position += plain_length(&self.text[start..], |_| false);
        start..self.position
    }

    fn escape(&mut self) -> Result<u16, Unexpected> {
        self.keyword("\\")?;
        if self.eat(b'u') {
            return (0..4).try_fold(0, |unit, _| {
                let digit = self.peek().and_then(|digit| char::from(digit).to_digit(16)).ok_or(self.unexpected())?;
                self.position += 1;
                Ok(unit << 4 | digit as u16)
            });
        }
        let unit = match self.peek() {
            Some(byte @ (b'"' | b'\\' | b'/')) => byte,
            Some(b'b') => 8,
            Some(b'f') => 12,
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            _ => return Err(self.unexpected()),
        };
        self.position += 1;
        Ok(unit.into())
    }
}

/// How many leading units can stand between quotes as they are, and are not `also_special`.
#[inline]
pub fn plain_length<U: Copy + Into<u16>>(text: &[U], also_special: impl Fn(u16) -> bool) -> usize {
    // Without short-circuits, so that a block is tested in a few vector instructions.
    let is_special = |&unit: &U| {
        let unit = unit.into();
        (unit < 0x20) | (unit == u16::from(b'"')) | (unit == u16::from(b'\\')) | also_special(unit)
    };
    let blocks = text.as_chunks::<16>().0.iter();
    let skipped = 16 * blocks.take_while(|block| !block.iter().fold(false, |any, unit| any | is_special(unit))).count();
    text[skipped..].iter().position(is_special).map_or(text.len(), |offset| skipped + offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers() {
        let read = |text: &str| Scanner::new(text.as_bytes()).number().map(f64::to_bits);
        for text in ["0", "-0", "123456789012345", "12345678901234567890123", "-1.5e-3", "1E400"] {
            assert_eq!(read(text), Ok(text.parse::<f64>().unwrap().to_bits()), "{text}");
        }
        for (text, position) in [("-", 1), ("1.", 2), ("1e+", 3), (".5", 0)] {
            assert_eq!(read(text), Err(Unexpected { position }), "{text}");
        }
    }

    #[test]
    fn strings() {
        let mut buffer = Vec::new();
        let mut read = |text: &str| Scanner::new(text.as_bytes()).string(&mut buffer);
        assert_eq!(read(r#" "more than sixteen units" "#), Ok(Contents::Plain(2..25)));
        assert_eq!(read("\"a\nb\""), Err(Unexpected { position: 2 }));
        assert_eq!(read(r#""\u12g4""#), Err(Unexpected { position: 5 }));
        assert_eq!(read(r#""open"#), Err(Unexpected { position: 5 }));
        assert_eq!(read(r#""a\n\ud800b""#), Ok(Contents::Unescaped));
        assert_eq!(buffer, [0x61, 0x0A, 0xD800, 0x62]);
    }
}
