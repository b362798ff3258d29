//! The meaning of a pattern, free of its spelling.

use std::ops::Range;

use crate::char_set::CharSet;
use crate::unicode::case::Folding;

/// The `max` of a loop with no upper bound. No subject is this long.
pub const UNBOUNDED: u32 = u32::MAX;

#[derive(Debug)]
pub struct Pattern {
    pub root: Node,
    /// Counts the whole match as group 0.
    pub group_count: u32,
    pub names: Vec<GroupName>,
}

/// A group name, and the groups that bear it. At most one of them takes part in any match.
#[derive(Debug, PartialEq, Eq)]
pub struct GroupName {
    /// The name, with escapes decoded.
    pub name: String,
    /// The groups' numbers.
    pub groups: Vec<u32>,
}

#[derive(Debug)]
pub enum Node {
    /// One character. The set already holds the other cases of its members.
    Set(CharSet),
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Group {
        index: u32,
        body: Box<Node>,
    },
    Repeat(Box<Repeat>),
    Assertion(Assertion),
    Look {
        behind: bool,
        negated: bool,
        body: Box<Node>,
    },
    Backreference {
        group: u32,
        folding: Folding,
    },
}

#[derive(Debug)]
pub struct Repeat {
    pub body: Node,
    pub min: u32,
    pub max: u32,
    pub greedy: bool,
    /// The groups inside `body`, which each iteration forgets.
    pub groups: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assertion {
    Start,
    End,
    LineStart,
    LineEnd,
    WordBoundary { negated: bool, folding: Folding },
}

impl Node {
    pub fn sequence(mut items: Vec<Self>) -> Self {
        if items.len() == 1 { items.remove(0) } else { Self::Sequence(items) }
    }

    /// Merges neighbours that are each one character, since the order among those cannot be observed.
    pub fn alternatives(mut choices: Vec<Self>) -> Self {
        let set_of = |node: &Self| if let Self::Set(set) = node { Some(set.ranges().to_vec()) } else { None };
        let mut merged = Vec::with_capacity(choices.len());
        let mut rest = choices.drain(..).peekable();
        while let Some(choice) = rest.next() {
            let Some(mut ranges) = set_of(&choice) else {
                merged.push(choice);
                continue;
            };
            while let Some(more) = rest.peek().and_then(set_of) {
                ranges.extend(more);
                rest.next();
            }
            merged.push(Self::Set(CharSet::new(ranges)));
        }
        if merged.len() == 1 { merged.remove(0) } else { Self::Alternatives(merged) }
    }

    pub fn may_be_empty(&self) -> bool {
        match self {
            Self::Set(_) => false,
            Self::Sequence(items) => items.iter().all(Self::may_be_empty),
            Self::Alternatives(choices) => choices.iter().any(Self::may_be_empty),
            Self::Group { body, .. } => body.may_be_empty(),
            Self::Repeat(repeat) => repeat.min == 0 || repeat.body.may_be_empty(),
            Self::Assertion(_) | Self::Look { .. } | Self::Backreference { .. } => true,
        }
    }

    /// Whether it can match only at the start of the subject.
    pub fn is_anchored(&self) -> bool {
        match self {
            Self::Assertion(assertion) => *assertion == Assertion::Start,
            Self::Sequence(items) => items.first().is_some_and(Self::is_anchored),
            Self::Alternatives(choices) => choices.iter().all(Self::is_anchored),
            Self::Group { body, .. } => body.is_anchored(),
            Self::Repeat(repeat) => repeat.min > 0 && repeat.body.is_anchored(),
            Self::Set(_) | Self::Look { .. } | Self::Backreference { .. } => false,
        }
    }
}
