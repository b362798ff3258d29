//! Makes a tree of a long list of alternatives, so that a search does not try each in turn.
//!
//! `ab|c|ad` becomes `a(?:b|d)|c`. Alternatives that begin with different characters cannot both match at one place,
//! so their order does not matter. Those that begin with the same character keep theirs. Neighbours that begin with the
//! same assertion share it first: `\bab|\bad` becomes `\b(?:ab|ad)`.

use hashbrown::HashMap;

use super::{Assertion, Node};
use crate::char_set::CharSet;

/// A shorter list is quick enough as it is.
const MIN_ALTERNATIVES: usize = 24;
/// How many leading characters are shared. Later passes recurse for each.
const MAX_SHARED: usize = 12;
/// The most cases that one letter has.
const MAX_CASES: usize = 4;

/// Shares the beginnings in each outermost long list that is read forwards.
pub fn share_beginnings(node: &mut Node) {
    match node {
        Node::Alternatives(choices) if choices.len() >= MIN_ALTERNATIVES => *node = tree(std::mem::take(choices), 0),
        Node::Alternatives(items) | Node::Sequence(items) => {
            for item in items {
                share_beginnings(item);
            }
        }
        Node::Group { body, .. } | Node::Look { behind: false, body, .. } => share_beginnings(body),
        Node::Repeat(repeat) => share_beginnings(&mut repeat.body),
        Node::Set(_) | Node::Assertion(_) | Node::Look { .. } | Node::Backreference { .. } => {}
    }
}

fn tree(choices: Vec<Node>, depth: usize) -> Node {
    if choices.len() < MIN_ALTERNATIVES || depth == MAX_SHARED {
        return Node::alternatives(choices);
    }
    let mut result = Vec::new();
    let mut branches = Branches::default();
    for choice in share_assertions(choices, depth) {
        match split_first_letter(choice) {
            Ok((letter, rest)) => {
                if branches.overlaps_another(&letter) {
                    result.extend(std::mem::take(&mut branches).into_nodes(depth));
                }
                branches.add(letter, rest);
            }
            // It may match where any other does, so none may be moved across it.
            Err(other) => {
                result.extend(std::mem::take(&mut branches).into_nodes(depth));
                result.push(other);
            }
        }
    }
    result.extend(branches.into_nodes(depth));
    Node::alternatives(result)
}

/// Joins each long run of choices that begin with the same assertion.
fn share_assertions(choices: Vec<Node>, depth: usize) -> Vec<Node> {
    let mut result = Vec::new();
    let mut choices = choices.into_iter().peekable();
    while let Some(choice) = choices.next() {
        let Some(assertion) = first_assertion(&choice) else {
            result.push(choice);
            continue;
        };
        let mut run = vec![choice];
        while let Some(next) = choices.next_if(|next| first_assertion(next) == Some(assertion)) {
            run.push(next);
        }
        if run.len() < MIN_ALTERNATIVES {
            result.append(&mut run);
        } else {
            let rests = run.into_iter().map(without_first).collect();
            result.push(Node::Sequence(vec![Node::Assertion(assertion), tree(rests, depth + 1)]));
        }
    }
    result
}

fn first_assertion(choice: &Node) -> Option<Assertion> {
    match choice {
        Node::Sequence(items) if let Some(Node::Assertion(assertion)) = items.first() => Some(*assertion),
        _ => None,
    }
}

fn without_first(choice: Node) -> Node {
    let Node::Sequence(mut items) = choice else { return Node::Sequence(Vec::new()) };
    items.remove(0);
    Node::sequence(items)
}

fn members(set: &CharSet) -> impl Iterator<Item = u32> {
    set.ranges().iter().flat_map(|&(first, last)| first..=last)
}

/// The first character of a choice, in all its cases, and the rest. Gives the choice back if it begins otherwise.
fn split_first_letter(choice: Node) -> Result<(CharSet, Node), Node> {
    let mut items = match choice {
        Node::Sequence(items) => items,
        single => vec![single],
    };
    match items.first_mut() {
        Some(Node::Set(set)) if members(set).nth(MAX_CASES).is_none() => {
            let letter = std::mem::take(set);
            items.remove(0);
            Ok((letter, Node::sequence(items)))
        }
        _ => Err(Node::sequence(items)),
    }
}

/// Neighbouring choices, by their first letters, of which no two overlap.
#[derive(Default)]
struct Branches {
    all: Vec<(CharSet, Vec<Node>)>,
    by_member: HashMap<u32, usize>,
}

impl Branches {
    fn find(&self, letter: &CharSet) -> Option<usize> {
        members(letter).find_map(|member| self.by_member.get(&member).copied())
    }

    fn overlaps_another(&self, letter: &CharSet) -> bool {
        self.find(letter).is_some_and(|index| self.all[index].0 != *letter)
    }

    fn add(&mut self, letter: CharSet, rest: Node) {
        if let Some(index) = self.find(&letter) {
            return self.all[index].1.push(rest);
        }
        self.by_member.extend(members(&letter).map(|member| (member, self.all.len())));
        self.all.push((letter, vec![rest]));
    }

    fn into_nodes(self, depth: usize) -> impl Iterator<Item = Node> {
        self.all.into_iter().map(move |(letter, rests)| {
            let mut items = vec![Node::Set(letter)];
            match tree(rests, depth + 1) {
                Node::Sequence(rest) => items.extend(rest),
                rest => items.push(rest),
            }
            Node::sequence(items)
        })
    }
}
