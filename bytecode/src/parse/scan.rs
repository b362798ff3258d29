//! Guesses where the bodies of functions are, without parsing, and chooses those to leave out of the first parse.
//!
//! It matches brackets, and tells a pattern from a division by the token before it. Nothing trusts the result: a
//! guess stands only if the parser finds a function's body at just that place.

use memchr::memmem::Finder;

use crate::{Deferral, Span};

/// A shorter function is generated in less time than a parse of its own takes.
const MIN_SIZE: usize = 64;
/// A longer function is generated at load. A shorter one cannot run out of registers, so no error waits for a call.
pub(super) const MAX_SIZE: usize = 32 << 10;
/// A function that is mostly other functions is generated at load, if they have more bytes than this, so that each of
/// them can wait for its own call.
const MAX_INNER_SIZE: usize = 1 << 10;

/// The part of a function that the first parse leaves out.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    /// Its braces are included.
    pub body: Span,
    /// Where the parameters start, if they are left out too. Those of a method or an arrow are not, since the rules
    /// for them depend on the code around.
    pub parameters: Option<u32>,
}

/// The cuts are in order, and none is inside another.
pub(crate) fn find_cuts(text: &str, deferral: Deferral) -> Vec<Cut> {
    if deferral == Deferral::Never || u32::try_from(text.len()).is_err() {
        return Vec::new();
    }
    let mut scanner = Scanner {
        text: text.as_bytes(),
        at: 0,
        comment_end: Finder::new("*/"),
        deferral,
        previous: Token::Operator,
        open: Vec::new(),
        heritage_depth: None,
        function_bytes: 0,
        evals: 0,
        cuts: Vec::new(),
    };
    match scanner.scan() {
        Some(()) => scanner.cuts,
        None => Vec::new(),
    }
}

/// What had been found when a function's parameters began.
#[derive(Clone, Copy)]
struct Head {
    start: usize,
    follows_name: bool,
    cuts: usize,
    function_bytes: usize,
    evals: usize,
}

/// As much of a token as bears on the next.
#[derive(Clone, Copy)]
enum Token {
    /// An operand may follow.
    Operator,
    /// It ends an operand.
    Operand,
    /// A name or number, which starts here.
    Word(usize),
    /// The keyword `function`.
    Function,
    /// The word after that.
    FunctionName,
    /// The next word is no keyword.
    Dot,
    /// A keyword such as `if`, whose parentheses hold no parameters.
    Control,
    /// A `)` that may end parameters.
    Parameters(Head),
    Arrow(Head),
}

enum Bracket {
    Parameters(Head),
    Condition,
    Body(Head, usize),
    /// The `${` of a template.
    Substitution,
    Other,
}

struct Scanner<'t> {
    text: &'t [u8],
    at: usize,
    comment_end: Finder<'static>,
    deferral: Deferral,
    previous: Token,
    open: Vec<Bracket>,
    /// How many brackets were open at an `extends` whose class has not begun its body.
    heritage_depth: Option<usize>,
    /// How many of the bytes so far are in functions that have ended.
    function_bytes: usize,
    /// How many of the words so far may be `eval`.
    evals: usize,
    cuts: Vec<Cut>,
}

impl Scanner<'_> {
    /// Gives `None` if it loses its way.
    fn scan(&mut self) -> Option<()> {
        if self.text.starts_with(b"#!") {
            self.skip_line();
        }
        while let Some(&byte) = self.text.get(self.at) {
            let start = self.at;
            self.at += 1;
            self.previous = match byte {
                ..=b' ' => continue,
                _ if is_in_word(byte) => self.word(start),
                b'/' if self.eat(b"/") => {
                    self.skip_line();
                    continue;
                }
                b'/' if self.eat(b"*") => {
                    self.at += self.comment_end.find(&self.text[self.at..])? + 2;
                    continue;
                }
                b'/' if matches!(self.previous, Token::Operator | Token::Arrow(_)) => self.pattern()?,
                b'"' | b'\'' => self.string(byte)?,
                b'`' => self.template()?,
                b'(' => self.open_parenthesis(start),
                b'{' => self.open_brace(start),
                b'[' => self.push(Bracket::Other),
                b')' | b'}' | b']' => self.close(byte)?,
                b'=' if self.eat(b">") => self.arrow(),
                b'.' if !self.eat(b"..") => Token::Dot,
                // An operand follows these just if one could have stood in their place.
                b'+' | b'-' if self.eat(&[byte]) => continue,
                _ => Token::Operator,
            };
        }
        self.open.is_empty().then_some(())
    }

    #[inline]
    fn eat(&mut self, bytes: &[u8]) -> bool {
        let is_next = self.text[self.at..].starts_with(bytes);
        if is_next {
            self.at += bytes.len();
        }
        is_next
    }

    fn next_byte(&mut self) -> Option<u8> {
        let byte = *self.text.get(self.at)?;
        self.at += 1;
        Some(byte)
    }

    fn skip_line(&mut self) {
        let rest = &self.text[self.at..];
        self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    fn word(&mut self, start: usize) -> Token {
        while self.text.get(self.at).is_some_and(|&byte| is_in_word(byte)) {
            self.at += 1;
        }
        if matches!(self.previous, Token::Dot) {
            return Token::Operand;
        }
        match &self.text[start..self.at] {
            b"if" | b"for" | b"while" | b"switch" | b"catch" | b"with" => Token::Control,
            b"await" if matches!(self.previous, Token::Control) => Token::Control,
            b"return" | b"typeof" | b"instanceof" | b"in" | b"new" | b"delete" | b"void" | b"throw" | b"case"
            | b"do" | b"else" | b"yield" | b"await" | b"default" => Token::Operator,
            b"function" => Token::Function,
            b"extends" => {
                self.heritage_depth = Some(self.open.len());
                Token::Operator
            }
            // A word with an escape is cut in two at its backslash.
            word if word == b"eval"
                || self.text.get(self.at) == Some(&b'\\')
                || self.text[..start].ends_with(b"\\") =>
            {
                self.evals += 1;
                Token::Word(start)
            }
            _ if matches!(self.previous, Token::Function) => Token::FunctionName,
            _ => Token::Word(start),
        }
    }

    fn string(&mut self, quote: u8) -> Option<Token> {
        loop {
            self.at += memchr::memchr2(quote, b'\\', &self.text[self.at..])?;
            if self.next_byte()? == quote {
                return Some(Token::Operand);
            }
            self.next_byte()?;
        }
    }

    /// Goes on to the template's end, or into its next substitution.
    fn template(&mut self) -> Option<Token> {
        loop {
            match self.next_byte()? {
                b'`' => return Some(Token::Operand),
                b'$' if self.eat(b"{") => return Some(self.push(Bracket::Substitution)),
                b'\\' => _ = self.next_byte()?,
                _ => {}
            }
        }
    }

    fn pattern(&mut self) -> Option<Token> {
        let mut in_class = false;
        loop {
            match self.next_byte()? {
                b'/' if !in_class => return Some(Token::Operand),
                b'[' => in_class = true,
                b']' => in_class = false,
                b'\\' => _ = self.next_byte()?,
                b'\n' => return None,
                _ => {}
            }
        }
    }

    fn head(&self, start: usize) -> Head {
        let follows_name = matches!(self.previous, Token::FunctionName);
        Head { start, follows_name, cuts: self.cuts.len(), function_bytes: self.function_bytes, evals: self.evals }
    }

    fn push(&mut self, bracket: Bracket) -> Token {
        self.open.push(bracket);
        Token::Operator
    }

    fn arrow(&self) -> Token {
        match self.previous {
            Token::Parameters(head) => Token::Arrow(head),
            Token::Word(start) => Token::Arrow(self.head(start)),
            _ => Token::Operator,
        }
    }

    fn open_parenthesis(&mut self, start: usize) -> Token {
        match self.previous {
            Token::Control => self.push(Bracket::Condition),
            _ => self.push(Bracket::Parameters(self.head(start))),
        }
    }

    fn open_brace(&mut self, start: usize) -> Token {
        let is_class_body = self.heritage_depth.take_if(|depth| *depth == self.open.len()).is_some();
        match self.previous {
            Token::Parameters(head) | Token::Arrow(head) if !is_class_body => self.push(Bracket::Body(head, start)),
            _ => self.push(Bracket::Other),
        }
    }

    fn close(&mut self, byte: u8) -> Option<Token> {
        self.heritage_depth.take_if(|depth| *depth == self.open.len());
        Some(match self.open.pop()? {
            Bracket::Parameters(head) => Token::Parameters(head),
            Bracket::Substitution => self.template()?,
            Bracket::Body(head, start) => {
                self.end_function(head, start);
                Token::Operator
            }
            Bracket::Other if byte == b']' => Token::Operand,
            // A statement that starts with a pattern is more likely than an object that is divided.
            Bracket::Condition | Bracket::Other => Token::Operator,
        })
    }

    fn end_function(&mut self, head: Head, body_start: usize) {
        let size = self.at - head.start;
        let inner_size = self.function_bytes - head.function_bytes;
        self.function_bytes = head.function_bytes + size;
        // A direct `eval` changes how the scopes around it are compiled.
        let can_wait = size <= MAX_SIZE && self.evals == head.evals;
        let is_container = inner_size > MAX_INNER_SIZE.max(size / 2);
        let is_worthwhile = size >= MIN_SIZE && !is_container && !self.is_called_at_once();
        if can_wait && (is_worthwhile || self.deferral == Deferral::Always) {
            self.cuts.truncate(head.cuts);
            let body = Span { start: body_start as u32, end: self.at as u32 };
            self.cuts.push(Cut { body, parameters: head.follows_name.then_some(head.start as u32) });
        }
    }

    fn is_called_at_once(&self) -> bool {
        let rest = &self.text[self.at..];
        let rest = rest.strip_prefix(b")").unwrap_or(rest);
        rest.starts_with(b"(") || rest.starts_with(b".call(") || rest.starts_with(b".apply(")
    }
}

#[inline]
fn is_in_word(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0_u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'#');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
