//! Character classes (ECMA-262, CompileToCharSet). Under `i`, every set made here is closed over case.

use std::collections::BTreeSet;

use oxc_regular_expression::ast::{
    CharacterClass, CharacterClassContents as Contents, CharacterClassContentsKind as Operator,
    CharacterClassEscapeKind as Escape, UnicodePropertyEscape,
};

use super::{Node, PatternError};
use crate::Flags;
use crate::char_set::CharSet;
use crate::unicode::{case::Folding, property};

/// Bounds the time that combining classes takes: a few bytes of `\p{…}` stand for thousands of ranges or strings.
const MAX_WORK: usize = 1 << 21;
const WEIGHT_OF_STRING: usize = 8;

/// Single characters, and under `v` strings of any other length.
#[derive(Default)]
pub struct Class {
    chars: CharSet,
    strings: BTreeSet<Vec<u32>>,
}

impl From<CharSet> for Class {
    fn from(chars: CharSet) -> Self {
        Self { chars, strings: BTreeSet::new() }
    }
}

pub fn folding(flags: Flags) -> Folding {
    match (flags.contains(Flags::IGNORE_CASE), flags.is_unicode()) {
        (false, _) => Folding::Exact,
        (true, false) => Folding::Legacy,
        (true, true) => Folding::Unicode,
    }
}

pub fn character(c: u32, flags: Flags) -> CharSet {
    folding(flags).close(CharSet::range(c, c))
}

pub fn escape(kind: Escape, flags: Flags) -> CharSet {
    let set = match kind {
        Escape::D | Escape::NegativeD => CharSet::digits(),
        Escape::S | Escape::NegativeS => CharSet::white_space(),
        Escape::W | Escape::NegativeW => folding(flags).close(CharSet::word_characters()),
    };
    if matches!(kind, Escape::D | Escape::S | Escape::W) { set } else { set.complement() }
}

impl Class {
    /// About how many steps it takes to make or combine.
    fn weight(&self) -> usize {
        self.chars.ranges().len() + self.strings.len() * WEIGHT_OF_STRING
    }

    /// Adds to `work`, which counts for the whole pattern.
    pub fn of_brackets(class: &CharacterClass, flags: Flags, work: &mut usize) -> Result<Self, PatternError> {
        let Some((first, others)) = class.body.split_first() else {
            return Ok(if class.negative { CharSet::default().complement().into() } else { Self::default() });
        };
        let mut result = Self::of_contents(first, flags, work)?;
        let mut added = Vec::new();
        for contents in others {
            let operand = Self::of_contents(contents, flags, work)?;
            *work += operand.weight() + if class.kind == Operator::Union { 0 } else { result.weight() };
            if *work > MAX_WORK {
                return Err(PatternError::TooLarge);
            }
            let Self { chars, strings } = operand;
            match class.kind {
                Operator::Union => {
                    added.extend_from_slice(chars.ranges());
                    result.strings.extend(strings);
                }
                Operator::Intersection => {
                    result.chars = result.chars.intersection(&chars);
                    result.strings.retain(|string| strings.contains(string));
                }
                Operator::Subtraction => {
                    result.chars = result.chars.difference(&chars);
                    result.strings.retain(|string| !strings.contains(string));
                }
            }
        }
        result.chars = result.chars.union(&CharSet::new(added));
        Ok(if class.negative { result.chars.complement().into() } else { result })
    }

    pub fn of_property(escape: &UnicodePropertyEscape, flags: Flags) -> Result<Self, PatternError> {
        if escape.strings {
            return Ok(Self::of_strings(property::strings(&escape.name), flags));
        }
        let set = property::code_points(&escape.name, escape.value.as_deref())
            .ok_or_else(|| PatternError::Syntax("Invalid property name".into()))?;
        let folding = folding(flags);
        // `u` complements before it ignores case, and `v` after.
        Ok(Self::from(match (escape.negative, flags.contains(Flags::UNICODE_SETS)) {
            (false, _) => folding.close(set),
            (true, false) => folding.close(set.complement()),
            (true, true) => folding.close(set).complement(),
        }))
    }

    fn of_contents(contents: &Contents, flags: Flags, work: &mut usize) -> Result<Self, PatternError> {
        Ok(match contents {
            Contents::Character(c) => character(c.value, flags).into(),
            Contents::CharacterClassRange(range) => {
                folding(flags).close(CharSet::range(range.min.value, range.max.value)).into()
            }
            Contents::CharacterClassEscape(class) => escape(class.kind, flags).into(),
            Contents::UnicodePropertyEscape(property) => Self::of_property(property, flags)?,
            Contents::NestedCharacterClass(class) => Self::of_brackets(class, flags, work)?,
            Contents::ClassStringDisjunction(strings) => {
                let strings = strings.body.iter().map(|string| string.body.iter().map(|c| c.value).collect());
                Self::of_strings(strings.collect(), flags)
            }
        })
    }

    fn of_strings(members: Vec<Vec<u32>>, flags: Flags) -> Self {
        let folding = folding(flags);
        let (singles, strings): (Vec<_>, Vec<_>) = members.into_iter().partition(|member| member.len() == 1);
        let fold = |string: Vec<u32>| string.into_iter().map(|c| folding.canonicalize(c)).collect();
        Self {
            chars: folding.close(singles.iter().map(|single| single[0]..=single[0]).collect()),
            strings: strings.into_iter().map(fold).collect(),
        }
    }

    /// Alternatives that try the longest members first.
    pub fn into_node(self, flags: Flags) -> Node {
        let mut strings: Vec<_> = self.strings.into_iter().collect();
        strings.sort_by_key(|string| std::cmp::Reverse(string.len()));
        let spell =
            |string: &Vec<u32>| Node::Sequence(string.iter().map(|&c| Node::Set(character(c, flags))).collect());
        let mut choices: Vec<_> = strings.iter().map(spell).collect();
        choices.insert(strings.partition_point(|string| !string.is_empty()), Node::Set(self.chars));
        Node::alternatives(choices)
    }
}
