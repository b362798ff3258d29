//! A generated program as a tree of lines, and how it shrinks.

use std::fmt;

/// What every program starts with. Its `with` keeps the observer in the interpreter, so time goes to the code under test.
const PRELUDE: &str = include_str!("prelude.js");

/// A statement, or a block of them between two lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub open: String,
    pub children: Vec<Piece>,
    pub close: String,
}

impl Piece {
    pub fn line(text: impl Into<String>) -> Self {
        Self::block(text, Vec::new(), "")
    }

    pub fn block(open: impl Into<String>, children: Vec<Self>, close: impl Into<String>) -> Self {
        Self { open: open.into(), children, close: close.into() }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        writeln!(f, "{:indent$}{}", "", self.open)?;
        self.children.iter().try_for_each(|child| child.write(f, indent + 2))?;
        if self.close.is_empty() { Ok(()) } else { writeln!(f, "{:indent$}{}", "", self.close) }
    }
}

/// A whole script. It prints one line for each phase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program(pub(crate) Vec<Piece>);

impl Program {
    /// The program without the prelude that all share.
    pub fn body(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.0.iter().try_for_each(|piece| piece.write(f, 0)))
    }

    /// Drops statements and unwraps blocks for as long as `still_fails` holds.
    pub fn shrink(mut self, mut still_fails: impl FnMut(&Self) -> bool) -> Self {
        loop {
            let before = self.clone();
            for keep_children in [false, true] {
                let mut index = 0;
                while let Some(smaller) = self.without(index, keep_children) {
                    if still_fails(&smaller) {
                        self = smaller;
                    } else {
                        index += 1;
                    }
                }
            }
            if self == before {
                return self;
            }
        }
    }

    /// A copy without the piece that is `index` in reading order.
    fn without(&self, mut index: usize, keep_children: bool) -> Option<Self> {
        fn remove(pieces: &mut Vec<Piece>, index: &mut usize, keep_children: bool) -> bool {
            (0..pieces.len()).any(|at| {
                if keep_children && pieces[at].children.is_empty() {
                    return false;
                }
                let Some(later) = index.checked_sub(1) else {
                    let children = if keep_children { std::mem::take(&mut pieces[at].children) } else { Vec::new() };
                    pieces.splice(at..=at, children);
                    return true;
                };
                *index = later;
                remove(&mut pieces[at].children, index, keep_children)
            })
        }
        let mut smaller = self.clone();
        remove(&mut smaller.0, &mut index, keep_children).then_some(smaller)
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PRELUDE}{}", self.body())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_keeps_only_what_fails() {
        let inner = Piece::block("if (x) {", vec![Piece::line("noise();"), Piece::line("fault();")], "}");
        let program = Program(vec![Piece::line("before();"), Piece::block("for (;;) {", vec![inner], "}")]);
        let shrunk = program.shrink(|program| program.body().to_string().contains("fault"));
        assert_eq!(shrunk.body().to_string(), "fault();\n");
    }
}
