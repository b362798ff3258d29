//! Cuts a program down to what still fails. Every step works on the tree, so that most attempts are valid code.

use std::collections::HashSet;

use crate::grammar::{GRAMMAR, RuleId};
use crate::production::Element;
use crate::program::{Node, Part, Program};

/// Each attempt runs the program, so the steps that gain most come first.
#[derive(Clone, Copy)]
enum Step {
    /// Drops a statement, or another item of a list.
    Drop,
    /// Puts the items within an item in its place.
    Unwrap,
    /// Takes the rule's simplest production, or a smaller part of the same sort.
    Simplify,
}

impl Program {
    /// The smallest program found for which `still_fails` holds.
    pub fn shrink(mut self, mut still_fails: impl FnMut(&Self) -> bool) -> Self {
        let mut tried = HashSet::new();
        loop {
            let length = self.root.length();
            for step in [Step::Drop, Step::Unwrap, Step::Simplify] {
                let mut index = 0;
                while let Some(&node) = self.root.all().get(index) {
                    let smaller = replacements(node, step)
                        .into_iter()
                        .filter(|replacement| replacement.length() < node.length())
                        .map(|replacement| self.with(index, replacement))
                        .find(|program| tried.insert(program.root.to_string()) && still_fails(program));
                    match smaller {
                        Some(smaller) => self = smaller,
                        None => index += 1,
                    }
                }
            }
            if self.root.length() == length {
                return self;
            }
        }
    }

    /// A copy with `replacement` for the node that is `index` in reading order.
    fn with(&self, index: usize, replacement: Node) -> Self {
        let mut copy = self.clone();
        let node = nth(&mut copy.root, &mut { index }).expect("the index is that of a node");
        *node = Node { is_optional: node.is_optional, ..replacement };
        copy
    }
}

fn nth<'a>(node: &'a mut Node, index: &mut usize) -> Option<&'a mut Node> {
    if *index == 0 {
        return Some(node);
    }
    *index -= 1;
    node.parts.iter_mut().find_map(|part| match part {
        Part::Node(child) => nth(child, index),
        Part::Text(_) => None,
    })
}

fn replacements(node: &Node, step: Step) -> Vec<Node> {
    let made_of = |parts| Node { rule: node.rule, is_optional: false, parts };
    match step {
        Step::Drop if node.is_optional => vec![made_of(Vec::new())],
        Step::Unwrap if node.is_optional => {
            vec![made_of(nearest_of_its_sort(node, node.rule).into_iter().map(Part::Node).collect())]
        }
        Step::Simplify if !node.is_optional => {
            std::iter::once(simplest(node.rule)).chain(nearest_of_its_sort(node, node.rule)).collect()
        }
        _ => Vec::new(),
    }
}

/// The outermost nodes below `node`, and shorter than it, that could stand where one of `rule` does.
fn nearest_of_its_sort(node: &Node, rule: RuleId) -> Vec<Node> {
    let mut found = Vec::new();
    for child in node.children() {
        let fits = child.rule == rule || (GRAMMAR[child.rule].is_value && GRAMMAR[rule].is_value);
        if fits && child.length() < node.length() {
            found.push(child.clone());
        } else {
            found.extend(nearest_of_its_sort(child, rule));
        }
    }
    found
}

fn simplest(rule: RuleId) -> Node {
    let parts = GRAMMAR[rule].productions[0].elements.iter().filter_map(|element| match element {
        Element::Text(text) | Element::Name(text) => Some(Part::Text(text.clone())),
        Element::Hole(hole) if !hole.repeats => Some(Part::Node(simplest(hole.rule))),
        _ => None,
    });
    Node { rule, is_optional: false, parts: parts.collect() }
}

#[cfg(test)]
mod tests {
    use crate::generate;

    #[test]
    fn shrinking_keeps_little_but_what_fails() {
        let fails = |program: &crate::Program| program.root.to_string().contains("Math.imul(");
        let mut lengths = Vec::new();
        for program in (0..).map(generate).filter(fails).take(10) {
            let shrunk = program.clone().shrink(fails);
            assert!(fails(&shrunk));
            lengths.push((shrunk.root.length(), program.root.length()));
        }
        assert!(lengths.iter().all(|&(after, before)| after < 500 && 2 * after < before), "{lengths:?}");
    }
}
