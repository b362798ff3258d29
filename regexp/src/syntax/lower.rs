//! From oxc's syntax tree to ours.

use oxc_regular_expression::ast::{self, BoundaryAssertionKind as Boundary, LookAroundAssertionKind as Look, Term};
use oxc_regular_expression::visit::{Visit, walk};

use super::class::{self, Class};
use super::{Assertion, GroupName, Node, Pattern, PatternError, Repeat, UNBOUNDED};
use crate::Flags;
use crate::char_set::CharSet;

/// Bounds the memory of a tree, in ranges and nodes: a few bytes of `\p{…}` stand for thousands of them.
const MAX_WEIGHT: usize = 1 << 21;

pub fn lower(pattern: &ast::Pattern, flags: Flags) -> Result<Pattern, PatternError> {
    let mut groups = Groups { count: 1, names: Vec::new() };
    groups.visit_pattern(pattern);
    let root = Lowering { groups: &groups, next_group: 1, weight: 0, class_work: 0, taken_names: Vec::new() }
        .disjunction(&pattern.body, flags)?;
    Ok(Pattern { root, group_count: groups.count, names: groups.names })
}

/// Numbers the groups ahead of lowering, since a reference may come before its group.
struct Groups {
    count: u32,
    names: Vec<GroupName>,
}

impl<'a> Visit<'a> for Groups {
    fn visit_capturing_group(&mut self, group: &ast::CapturingGroup<'a>) {
        if let Some(name) = group.name.as_deref().map(decode_name) {
            match self.names.iter_mut().find(|known| known.name == name) {
                Some(known) => known.groups.push(self.count),
                None => self.names.push(GroupName { name, groups: vec![self.count] }),
            }
        }
        self.count += 1;
        walk::walk_capturing_group(self, group);
    }
}

/// Decodes the `\u` escapes of a name that the parser has accepted.
fn decode_name(spelling: &str) -> String {
    let mut parts = spelling.split("\\u");
    let mut units: Vec<u16> = parts.next().unwrap_or_default().encode_utf16().collect();
    for part in parts {
        let braced = part.strip_prefix('{').and_then(|part| part.split_once('}'));
        let (digits, rest) = braced.or(part.split_at_checked(4)).unwrap_or_default();
        let value = u32::from_str_radix(digits, 16).unwrap_or_default();
        match char::from_u32(value) {
            Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            None => units.push(value as u16),
        }
        units.extend(rest.encode_utf16());
    }
    String::from_utf16_lossy(&units)
}

struct Lowering<'g> {
    groups: &'g Groups,
    next_group: u32,
    weight: usize,
    class_work: usize,
    /// The names of the groups so far that can take part in one match with the next.
    taken_names: Vec<String>,
}

impl Lowering<'_> {
    fn disjunction(&mut self, disjunction: &ast::Disjunction, flags: Flags) -> Result<Node, PatternError> {
        let mut choices = Vec::with_capacity(disjunction.body.len());
        let outer_names = self.taken_names.len();
        let mut inner_names = Vec::new();
        for alternative in &disjunction.body {
            let mut items = Vec::with_capacity(alternative.body.len());
            for term in &alternative.body {
                match self.term(term, flags)? {
                    Node::Sequence(nested) => items.extend(nested),
                    node => items.push(node),
                }
            }
            choices.push(Node::sequence(items));
            inner_names.extend(self.taken_names.drain(outer_names..));
        }
        self.taken_names.append(&mut inner_names);
        Ok(Node::alternatives(choices))
    }

    fn term(&mut self, term: &Term, flags: Flags) -> Result<Node, PatternError> {
        Ok(match term {
            Term::Character(c) => Node::Set(class::character(c.value, flags)),
            Term::Dot(_) if flags.contains(Flags::DOT_ALL) => Node::Set(CharSet::default().complement()),
            Term::Dot(_) => Node::Set(CharSet::line_terminators().complement()),
            Term::CharacterClassEscape(escape) => Node::Set(class::escape(escape.kind, flags)),
            Term::UnicodePropertyEscape(escape) => self.class(Class::of_property(escape, flags)?, flags)?,
            Term::CharacterClass(class) => {
                let class = Class::of_brackets(class, flags, &mut self.class_work)?;
                self.class(class, flags)?
            }
            Term::BoundaryAssertion(boundary) => Node::Assertion(assertion(boundary.kind, flags)),
            Term::LookAroundAssertion(look) => Node::Look {
                behind: matches!(look.kind, Look::Lookbehind | Look::NegativeLookbehind),
                negated: matches!(look.kind, Look::NegativeLookahead | Look::NegativeLookbehind),
                body: Box::new(self.disjunction(&look.body, flags)?),
            },
            Term::Quantifier(quantifier) => self.quantifier(quantifier, flags)?,
            Term::CapturingGroup(group) => {
                self.take_name(group.name.as_deref())?;
                let index = self.next_group;
                self.next_group += 1;
                Node::Group { index, body: Box::new(self.disjunction(&group.body, flags)?) }
            }
            Term::IgnoreGroup(group) => {
                let modified = |m: &ast::Modifiers| (flags | modifier_flags(m.enabling)) - modifier_flags(m.disabling);
                self.disjunction(&group.body, group.modifiers.as_ref().map_or(flags, modified))?
            }
            Term::IndexedReference(reference) => self.indexed_reference(reference.index, flags)?,
            Term::NamedReference(reference) => self.named_reference(&reference.name, flags)?,
        })
    }

    /// oxc lets some duplicates through.
    fn take_name(&mut self, spelling: Option<&str>) -> Result<(), PatternError> {
        let name = spelling.map(decode_name);
        if name.as_ref().is_some_and(|name| self.taken_names.contains(name)) {
            return Err(PatternError::Syntax("Duplicate capture group name".into()));
        }
        self.taken_names.extend(name);
        Ok(())
    }

    fn class(&mut self, class: Class, flags: Flags) -> Result<Node, PatternError> {
        let node = class.into_node(flags);
        self.weight += match &node {
            Node::Set(set) => set.ranges().len(),
            Node::Alternatives(strings) => strings.len() * size_of::<Node>(),
            _ => 1,
        };
        if self.weight > MAX_WEIGHT { Err(PatternError::TooLarge) } else { Ok(node) }
    }

    fn quantifier(&mut self, quantifier: &ast::Quantifier, flags: Flags) -> Result<Node, PatternError> {
        let clamp = |count: u64| u32::try_from(count).unwrap_or(UNBOUNDED);
        let first_group = self.next_group;
        let body = self.term(&quantifier.body, flags)?;
        let min = clamp(quantifier.min);
        let max = quantifier.max.map_or(UNBOUNDED, clamp);
        Ok(match (min, max) {
            (_, 0) => Node::Sequence(Vec::new()),
            (1, 1) => body,
            _ => {
                let groups = first_group..self.next_group;
                Node::Repeat(Box::new(Repeat { body, min, max, greedy: quantifier.greedy, groups }))
            }
        })
    }

    fn indexed_reference(&self, group: u32, flags: Flags) -> Result<Node, PatternError> {
        if group < self.groups.count {
            return Ok(Node::Backreference { group, folding: class::folding(flags) });
        }
        // oxc counts `(?i:…)` as a capturing group, so it takes some of Annex B's character escapes for references.
        match group {
            1..=7 if !flags.is_unicode() => Ok(Node::Set(CharSet::range(group, group))),
            8 | 9 if !flags.is_unicode() => Ok(Node::Set(CharSet::range(0x30 + group, 0x30 + group))),
            _ => Err(PatternError::Syntax("Invalid escape".into())),
        }
    }

    /// A reference to each group of that name in turn: those that took no part match the empty string.
    fn named_reference(&self, spelling: &str, flags: Flags) -> Result<Node, PatternError> {
        let name = decode_name(spelling);
        let known = self.groups.names.iter().find(|known| known.name == name);
        let known = known.ok_or_else(|| PatternError::Syntax("Invalid named capture referenced".into()))?;
        let folding = class::folding(flags);
        Ok(Node::sequence(known.groups.iter().map(|&group| Node::Backreference { group, folding }).collect()))
    }
}

fn assertion(kind: Boundary, flags: Flags) -> Assertion {
    match (kind, flags.contains(Flags::MULTILINE)) {
        (Boundary::Start, false) => Assertion::Start,
        (Boundary::Start, true) => Assertion::LineStart,
        (Boundary::End, false) => Assertion::End,
        (Boundary::End, true) => Assertion::LineEnd,
        _ => Assertion::WordBoundary { negated: kind == Boundary::NegativeBoundary, folding: class::folding(flags) },
    }
}

fn modifier_flags(modifier: ast::Modifier) -> Flags {
    let mut flags = Flags::empty();
    flags.set(Flags::IGNORE_CASE, modifier.contains(ast::Modifier::I));
    flags.set(Flags::MULTILINE, modifier.contains(ast::Modifier::M));
    flags.set(Flags::DOT_ALL, modifier.contains(ast::Modifier::S));
    flags
}
