//! A generated program, as the tree of the rules that made it.

use std::fmt;

use crate::grammar::RuleId;
use crate::modes::Setting;

/// What every program starts with.
const PRELUDE: &str = include_str!("prelude.js");

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Text(String),
    Node(Node),
}

/// The code that one rule gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub rule: RuleId,
    /// Whether it is one of a repeated hole's items. Each has a line of its own.
    pub is_optional: bool,
    pub parts: Vec<Part>,
}

impl Node {
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.parts.iter().filter_map(|part| match part {
            Part::Node(node) => Some(node),
            Part::Text(_) => None,
        })
    }

    /// This node and all below it, in reading order.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children().flat_map(Self::all)).collect()
    }

    /// The bytes of its text, without layout.
    pub fn length(&self) -> usize {
        let length = |part: &Part| match part {
            Part::Text(text) => text.len(),
            Part::Node(node) => node.length(),
        };
        self.parts.iter().map(length).sum()
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in &self.parts {
            match part {
                Part::Text(text) => f.write_str(text)?,
                Part::Node(node) if node.is_optional => write!(f, "\n{node}\n")?,
                Part::Node(node) => node.fmt(f)?,
            }
        }
        Ok(())
    }
}

/// A whole script. It prints one line for each phase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub(crate) root: Node,
    /// How many times each phase repeats its runs. Only the default thresholds need more than one.
    pub(crate) heat: u32,
    pub(crate) setting: Setting,
}

impl Program {
    pub(crate) fn new(root: Node) -> Self {
        Self { root, heat: 1, setting: Setting::Plain }
    }

    /// The program without the prelude that all share.
    pub fn body(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            let mut depth = 0_usize;
            for line in self.root.to_string().lines().map(str::trim).filter(|line| !line.is_empty()) {
                let indent = 2 * depth.saturating_sub(line.starts_with('}').into());
                writeln!(f, "{:indent$}{line}", "")?;
                depth = (depth + line.matches('{').count()).saturating_sub(line.matches('}').count());
            }
            match self.setting {
                Setting::Sealed => writeln!(f, "var request = (number) => serve(number, {});", self.heat),
                Setting::Plain | Setting::Explained => writeln!(f, "play({});", self.heat),
            }
        })
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PRELUDE}\n{}", self.body())
    }
}
