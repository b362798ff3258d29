//! Finds a part of a pattern that is quick to search for, and lies a bounded way after the start of each match.
//!
//! `/(^|[^\\])"Date/` can start almost anywhere, but only at most one unit before a `"Date`.

use std::ops::RangeInclusive;

use super::Ahead;
use super::prefilter::{Window, extend_prefix};
use super::set::needs_decoding;
use crate::matcher::Unit;
use crate::syntax::Node;

/// Each start within this distance of a landmark is tried, so one that is further away rules out too little.
const MAX_DISTANCE: usize = 32;

/// Units that every match has.
#[derive(Debug)]
pub struct Landmark {
    window: Window,
    /// How many units a match has before them.
    distance: RangeInclusive<usize>,
}

impl Landmark {
    /// The first one of `root` that has a vector search. What opens the pattern does not count.
    pub fn new(root: &Node, unicode: bool) -> Option<Self> {
        let mut items = Vec::new();
        flatten(root, &mut items);
        let mut distance = 0..=0;
        // Assertions do not add to the distance, so their number needs a bound of its own.
        for (index, item) in items.iter().enumerate().take(MAX_DISTANCE) {
            distance = sum(distance, lengths(item, unicode)?)?;
            let mut prefix: Vec<Ahead> = Vec::new();
            for next in &items[index + 1..] {
                if !extend_prefix(next, unicode, &mut prefix) {
                    break;
                }
            }
            if *distance.end() > 0 && !prefix.is_empty() {
                let window = Window::new(&prefix);
                if window.has_vector_search() {
                    return Some(Self { window, distance });
                }
            }
        }
        None
    }

    /// By how much the distance varies.
    pub fn slack(&self) -> usize {
        self.distance.end() - self.distance.start()
    }

    /// The first start at or after `from` that is the right distance before a landmark.
    #[inline]
    pub fn next_start<U: Unit>(&self, text: &[U], from: usize) -> Option<usize> {
        let skipped = self.window.find(text.get(from + self.distance.start()..)?)?;
        Some(from + skipped.saturating_sub(self.slack()))
    }
}

/// Lists what `node` matches one after the other.
fn flatten<'a>(node: &'a Node, items: &mut Vec<&'a Node>) {
    match node {
        Node::Sequence(parts) => {
            for part in parts {
                flatten(part, items);
            }
        }
        Node::Group { body, .. } => flatten(body, items),
        _ => items.push(node),
    }
}

/// How many units `node` can consume, if that is at most [`MAX_DISTANCE`].
fn lengths(node: &Node, unicode: bool) -> Option<RangeInclusive<usize>> {
    match node {
        Node::Set(set) => Some(if needs_decoding(set, unicode) { 1..=2 } else { 1..=1 }),
        Node::Sequence(items) => items.iter().try_fold(0..=0, |total, item| sum(total, lengths(item, unicode)?)),
        Node::Alternatives(choices) => {
            let mut choices = choices.iter().map(|choice| lengths(choice, unicode));
            let first = choices.next()??;
            choices.try_fold(first, |all, choice| {
                let choice = choice?;
                Some(*all.start().min(choice.start())..=*all.end().max(choice.end()))
            })
        }
        Node::Group { body, .. } => lengths(body, unicode),
        Node::Repeat(repeat) => {
            let once = lengths(&repeat.body, unicode)?;
            let longest = once.end().checked_mul(repeat.max as usize)?;
            if longest <= MAX_DISTANCE { Some(once.start() * repeat.min as usize..=longest) } else { None }
        }
        Node::Assertion(_) | Node::Look { .. } => Some(0..=0),
        Node::Backreference { .. } => None,
    }
}

fn sum(first: RangeInclusive<usize>, second: RangeInclusive<usize>) -> Option<RangeInclusive<usize>> {
    let longest = first.end() + second.end();
    if longest <= MAX_DISTANCE { Some(first.start() + second.start()..=longest) } else { None }
}
