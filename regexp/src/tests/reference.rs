//! The specification's matcher, with continuations and no optimization, as the judge of the real one.

use std::cell::Cell;
use std::ops::Range;

use crate::syntax::{Assertion, Node, Pattern, Repeat, UNBOUNDED};
use crate::unicode::case::Folding;

pub type Groups = Vec<Option<Range<usize>>>;
type Continuation<'a> = &'a dyn Fn(usize, &Groups) -> Option<Groups>;

/// Matches over whole characters, so positions count those.
pub struct Reference<'a> {
    pub input: &'a [u32],
    /// Steps left. At zero everything fails, and the answer means nothing.
    pub fuel: Cell<u32>,
}

impl Reference<'_> {
    pub fn find(&self, pattern: &Pattern) -> Option<Groups> {
        (0..=self.input.len()).find_map(|start| {
            let finish = |end, groups: &Groups| Some([&[Some(start..end)], &groups[1..]].concat());
            self.node(&pattern.root, false, start, &vec![None; pattern.group_count as usize], &finish)
        })
    }

    fn node(&self, node: &Node, back: bool, at: usize, groups: &Groups, next: Continuation) -> Option<Groups> {
        self.fuel.set(self.fuel.get().checked_sub(1)?);
        let span = |length: usize| if back { Some(at.checked_sub(length)?..at) } else { Some(at..at + length) };
        let past = |span: Range<usize>| next(if back { span.start } else { span.end }, groups);
        match node {
            Node::Set(set) => past(span(1).filter(|s| self.input.get(s.start).is_some_and(|&c| set.contains(c)))?),
            Node::Sequence(items) => self.sequence(items, back, at, groups, next),
            Node::Alternatives(choices) => choices.iter().find_map(|choice| self.node(choice, back, at, groups, next)),
            Node::Group { index, body } => self.node(body, back, at, groups, &|end, groups| {
                let mut groups = groups.clone();
                groups[*index as usize] = Some(at.min(end)..at.max(end));
                next(end, &groups)
            }),
            Node::Repeat(repeat) => self.repeat(repeat, 0, back, at, groups, next),
            Node::Assertion(assertion) if self.holds(*assertion, at) => next(at, groups),
            Node::Assertion(_) => None,
            Node::Look { behind, negated, body } => {
                match (self.node(body, *behind, at, groups, &|_, groups| Some(groups.clone())), negated) {
                    (Some(groups), false) => next(at, &groups),
                    (None, true) => next(at, groups),
                    _ => None,
                }
            }
            Node::Backreference { group, folding } => {
                let original = &self.input[groups[*group as usize].clone().unwrap_or(0..0)];
                let span = span(original.len())?;
                let same = |(&a, &b)| folding.canonicalize(a) == folding.canonicalize(b);
                let is_repeated = self.input.get(span.clone())?.iter().zip(original).all(same);
                if is_repeated { past(span) } else { None }
            }
        }
    }

    fn sequence(&self, items: &[Node], back: bool, at: usize, groups: &Groups, next: Continuation) -> Option<Groups> {
        let Some((item, rest)) = (if back { items.split_last() } else { items.split_first() }) else {
            return next(at, groups);
        };
        self.node(item, back, at, groups, &|at, groups| self.sequence(rest, back, at, groups, next))
    }

    fn repeat(
        &self,
        repeat: &Repeat,
        done: u32,
        back: bool,
        at: usize,
        groups: &Groups,
        next: Continuation,
    ) -> Option<Groups> {
        if done == repeat.max && repeat.max != UNBOUNDED {
            return next(at, groups);
        }
        let iterate = || {
            let mut cleared = groups.clone();
            cleared[repeat.groups.start as usize..repeat.groups.end as usize].fill(None);
            self.node(&repeat.body, back, at, &cleared, &|end, groups| {
                if done < repeat.min || end != at {
                    self.repeat(repeat, done + 1, back, end, groups, next)
                } else {
                    None
                }
            })
        };
        match (done < repeat.min, repeat.greedy) {
            (true, _) => iterate(),
            (false, true) => iterate().or_else(|| next(at, groups)),
            (false, false) => next(at, groups).or_else(iterate),
        }
    }

    fn holds(&self, assertion: Assertion, at: usize) -> bool {
        let before = self.input.get(at.wrapping_sub(1));
        let after = self.input.get(at);
        match assertion {
            Assertion::Start => before.is_none(),
            Assertion::End => after.is_none(),
            Assertion::LineStart => before.is_none_or(|&c| c == 0x0A),
            Assertion::LineEnd => after.is_none_or(|&c| c == 0x0A),
            Assertion::WordBoundary { negated, folding } => {
                let words = Folding::close(folding, crate::char_set::CharSet::word_characters());
                let is_word = |c: Option<&u32>| c.is_some_and(|&c| words.contains(c));
                (is_word(before) != is_word(after)) != negated
            }
        }
    }
}
