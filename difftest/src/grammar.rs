//! The rules that programs are made from, read from the files in `grammar/`.

use std::sync::LazyLock;

use crate::production::{Hole, Production};

const FILES: &[&str] = &[
    include_str!("../grammar/program.rules"),
    include_str!("../grammar/core.rules"),
    include_str!("../grammar/changes.rules"),
    include_str!("../grammar/statements.rules"),
    include_str!("../grammar/functions.rules"),
    include_str!("../grammar/classes.rules"),
    include_str!("../grammar/numbers.rules"),
    include_str!("../grammar/primitives.rules"),
    include_str!("../grammar/objects.rules"),
    include_str!("../grammar/collections.rules"),
];

/// A repeated hole expects this many items.
const USUAL_REPEATS: u32 = 2;

pub(crate) static GRAMMAR: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::parse(&FILES.join("\n")).unwrap_or_else(|error| panic!("in the grammar: {error}")));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RuleId(pub usize);

#[derive(Debug)]
pub(crate) struct Rule {
    pub name: String,
    /// The budget that it usually needs. Holes share their production's budget in proportion to this.
    pub size: u32,
    /// Whether it is an expression, which may be repeated later, or be shrunk to any expression within it.
    pub is_value: bool,
    /// The first is the simplest: it is used when nothing else fits, and by the shrinker.
    pub productions: Vec<Production>,
}

#[derive(Debug)]
pub(crate) struct Grammar {
    pub rules: Vec<Rule>,
}

impl Grammar {
    pub fn parse(text: &str) -> Result<Self, String> {
        let entries = entries(text);
        let headers = entries.iter().filter_map(|entry| entry.strip_prefix("== "));
        let mut grammar = Self { rules: headers.map(parse_header).collect::<Result<_, _>>()? };
        let mut current = None;
        for entry in &entries {
            if entry.starts_with("== ") {
                current = Some(current.map_or(0, |index| index + 1));
                continue;
            }
            let index: usize = current.ok_or("a production comes before any rule")?;
            for variant in variants(entry) {
                let production = Production::parse(&variant, &|name| grammar.find(name));
                grammar.rules[index].productions.push(production.map_err(|error| format!("{error}: {entry}"))?);
            }
        }
        for (index, rule) in grammar.rules.iter().enumerate() {
            if grammar.find(&rule.name) != Some(RuleId(index)) {
                return Err(format!("there are two rules `{}`", rule.name));
            }
            grammar.check_simplest(rule, 0)?;
        }
        Ok(grammar)
    }

    pub fn find(&self, name: &str) -> Option<RuleId> {
        self.rules.iter().position(|rule| rule.name == name).map(RuleId)
    }

    /// The hole's claim on its production's budget.
    pub fn share(&self, hole: &Hole) -> u32 {
        match hole {
            Hole { budget: Some(_), .. } => 0,
            Hole { repeats: true, .. } => USUAL_REPEATS * self[hole.rule].size,
            Hole { .. } => self[hole.rule].size,
        }
    }

    pub fn size(&self, production: &Production) -> u32 {
        production.holes().map(|hole| self.share(hole)).sum()
    }

    /// Generation ends because first productions fit anywhere and lead to no cycle.
    fn check_simplest(&self, rule: &Rule, depth: usize) -> Result<(), String> {
        let first = rule.productions.first().ok_or_else(|| format!("`{}` has no production", rule.name))?;
        if !first.conditions.is_empty() {
            return Err(format!("the first production of `{}` has a condition", rule.name));
        }
        if depth > self.rules.len() {
            return Err(format!("the first production of `{}` never ends", rule.name));
        }
        for hole in first.holes() {
            self.check_simplest(&self[hole.rule], depth + 1)?;
        }
        Ok(())
    }
}

impl std::ops::Index<RuleId> for Grammar {
    type Output = Rule;

    fn index(&self, id: RuleId) -> &Rule {
        &self.rules[id.0]
    }
}

/// Headers and productions, each with its continuation lines.
fn entries(text: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for line in text.lines() {
        let content = line.trim();
        if content.is_empty() || content.starts_with("//") {
            continue;
        }
        match entries.last_mut() {
            Some(entry) if line.starts_with(' ') => *entry += &format!("\n{content}"),
            _ => entries.push(content.into()),
        }
    }
    entries
}

fn parse_header(header: &str) -> Result<Rule, String> {
    let mut words = header.split_whitespace();
    let name = words.next().unwrap_or_default().into();
    let mut rule = Rule { name, size: 0, is_value: false, productions: Vec::new() };
    for word in words {
        match word.strip_prefix("size=").map(str::parse) {
            Some(Ok(size)) => rule.size = size,
            None if word == "value" => rule.is_value = true,
            _ => return Err(format!("`{word}` means nothing in `{header}`")),
        }
    }
    Ok(rule)
}

/// `%[each a b]` makes one production for each word, which takes the place of `KIND`.
fn variants(entry: &str) -> Vec<String> {
    if let Some((before, rest)) = entry.split_once("%[each ")
        && let Some((kinds, after)) = rest.split_once(']')
    {
        let template = format!("{before}{}", after.trim_start());
        return kinds.split_whitespace().map(|kind| template.replace("KIND", kind)).collect();
    }
    vec![entry.into()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mistakes_are_named() {
        for (text, expected) in [
            ("== a\n$b", "there is no rule `b`"),
            ("== a\n(1", "a bracket is not closed"),
            ("== a\n1)", "a bracket was not opened"),
            ("== a\n-$a", "never ends"),
            ("== a\n$&int", "has a condition"),
            ("== a\n1\n== a\n2", "two rules"),
            ("== a", "has no production"),
            ("== a big\n1", "`big` means nothing"),
            ("== a\n%[var int x] 1", "no directive `var`"),
        ] {
            let error = Grammar::parse(text).unwrap_err();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
