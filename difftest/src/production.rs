//! One way to write a rule, and how its text is parsed. `grammar/README.md` describes the notation.

use crate::grammar::RuleId;
use crate::scope::{Access, Binding};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Element {
    Text(String),
    /// `@name`: a name that is new at each use of the production.
    Name(String),
    Hole(Hole),
    /// `$^`: the code of the hole before it, once more.
    Again,
    /// `$&kind` or `$=kind`
    Variable {
        kind: String,
        access: Access,
    },
    /// `%[let kind name]`. A mark has no name.
    Declare {
        binding: Binding,
        kind: String,
        name: String,
    },
    /// `%[function]`
    Function,
    /// A bracket has opened, and with it a scope.
    Open,
    Close,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Hole {
    pub rule: RuleId,
    /// `$rule*`
    pub repeats: bool,
    /// `$rule:30`: its own budget, in place of a share of the production's.
    pub budget: Option<u32>,
}

/// What must hold where a production is used.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    /// Something of this kind is in scope.
    Has(String, Access),
    Lacks(String),
    /// Earlier code has referred to a variable of this name.
    Used(String),
}

#[derive(Debug, Default)]
pub(crate) struct Production {
    pub weight: u32,
    /// Whether every program may use it, at its full weight.
    pub is_staple: bool,
    pub conditions: Vec<Condition>,
    pub elements: Vec<Element>,
}

impl Production {
    pub fn parse(text: &str, find_rule: &dyn Fn(&str) -> Option<RuleId>) -> Result<Self, String> {
        let mut parser = Parser { rest: text, production: Self { weight: 1, ..Self::default() }, depth: 0 };
        parser.weight()?;
        while !parser.rest.is_empty() {
            parser.element(find_rule)?;
        }
        if parser.depth > 0 {
            return Err("a bracket is not closed".into());
        }
        Ok(parser.production)
    }

    pub fn holes(&self) -> impl Iterator<Item = &Hole> {
        self.elements.iter().filter_map(|element| match element {
            Element::Hole(hole) => Some(hole),
            _ => None,
        })
    }
}

struct Parser<'a> {
    rest: &'a str,
    production: Production,
    depth: u32,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest.starts_with(prefix);
        if found {
            self.rest = &self.rest[prefix.len()..];
        }
        found
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|c| c.is_ascii_alphabetic() || c == '_')
    }

    fn number(&mut self) -> Option<u32> {
        self.take_while(|c| c.is_ascii_digit()).parse().ok()
    }

    fn weight(&mut self) -> Result<(), String> {
        if self.eat("<") {
            self.production.weight = self.number().ok_or("a weight is a number")?;
            self.production.is_staple = self.eat("!");
            if !self.eat("> ") {
                return Err("a weight ends with `> `".into());
            }
        }
        Ok(())
    }

    fn element(&mut self, find_rule: &dyn Fn(&str) -> Option<RuleId>) -> Result<(), String> {
        if self.eat("%[") {
            let directive = self.take_while(|c| c != ']');
            self.eat("]");
            self.take_while(char::is_whitespace);
            return self.directive(directive);
        }
        if self.eat("$&") {
            self.variable(Access::Read);
        } else if self.eat("$=") {
            self.variable(Access::Write);
        } else if self.eat("$^") {
            self.production.holes().next().ok_or("`$^` has no hole before it")?;
            self.production.elements.push(Element::Again);
        } else if self.eat("${") {
            self.character('$')?;
            self.character('{')?;
        } else if self.eat("$$") {
            self.character('$')?;
        } else if self.eat("$") {
            self.hole(find_rule)?;
        } else if self.eat("@") {
            let name = self.word();
            self.production.elements.push(Element::Name(name.into()));
        } else if let Some(character) = self.rest.chars().next() {
            self.rest = &self.rest[character.len_utf8()..];
            self.character(character)?;
        }
        Ok(())
    }

    fn character(&mut self, character: char) -> Result<(), String> {
        let elements = &mut self.production.elements;
        match elements.last_mut() {
            Some(Element::Text(text)) => text.push(character),
            _ => elements.push(Element::Text(character.into())),
        }
        if "([{".contains(character) {
            self.depth += 1;
            elements.push(Element::Open);
        } else if ")]}".contains(character) {
            self.depth = self.depth.checked_sub(1).ok_or("a bracket was not opened")?;
            elements.push(Element::Close);
        }
        Ok(())
    }

    fn hole(&mut self, find_rule: &dyn Fn(&str) -> Option<RuleId>) -> Result<(), String> {
        let name = self.word();
        let rule = find_rule(name).ok_or_else(|| format!("there is no rule `{name}`"))?;
        let repeats = self.eat("*");
        let has_budget = self.rest.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let budget = if has_budget && self.eat(":") { self.number() } else { None };
        self.production.elements.push(Element::Hole(Hole { rule, repeats, budget }));
        Ok(())
    }

    fn variable(&mut self, access: Access) {
        let kind = self.word();
        let declares = |element: &Element| matches!(element, Element::Declare { kind: own, .. } if own == kind);
        if !self.production.elements.iter().any(declares) {
            self.production.conditions.push(Condition::Has(kind.into(), access));
        }
        self.production.elements.push(Element::Variable { kind: kind.into(), access });
    }

    fn directive(&mut self, directive: &str) -> Result<(), String> {
        let words: Vec<&str> = directive.split_whitespace().collect();
        match words[..] {
            ["function"] => self.production.elements.push(Element::Function),
            ["if", kind] => self.production.conditions.push(Condition::Has(kind.into(), Access::Read)),
            ["unless", kind] => self.production.conditions.push(Condition::Lacks(kind.into())),
            ["used", name] => self.production.conditions.push(Condition::Used(name.into())),
            [keyword, kind, ref names @ ..] => {
                let binding = match keyword {
                    "let" => Binding::Let,
                    "const" => Binding::Const,
                    "local" => Binding::Local,
                    _ => return Err(format!("there is no directive `{keyword}`")),
                };
                for &name in if names.is_empty() { &[""] } else { names } {
                    self.production.elements.push(Element::Declare { binding, kind: kind.into(), name: name.into() });
                }
            }
            _ => return Err(format!("`{directive}` is no directive")),
        }
        Ok(())
    }
}
