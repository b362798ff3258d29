//! What code at one place may refer to: variables, labels and marks, and expressions that it may repeat.

use std::collections::HashSet;

use fastrand::Rng;

use crate::grammar::RuleId;
use crate::program::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    Let,
    Const,
    /// Hidden from inner functions, as labels are.
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
}

struct Entry<'g> {
    binding: Binding,
    kind: &'g str,
    name: String,
}

/// An expression that is valid for as long as the first `needs` entries are.
struct Echo {
    node: Node,
    needs: usize,
    function: usize,
}

/// The kind of the entry that starts a function.
const FUNCTION: &str = "function";
/// A variable counts as just used for this many uses of others.
const RECENT_USES: usize = 12;

#[derive(Default)]
pub(crate) struct Scope<'g> {
    entries: Vec<Entry<'g>>,
    /// How many entries there were at each open bracket.
    brackets: Vec<usize>,
    /// The place of each entry that code has referred to, in order.
    uses: Vec<usize>,
    used_names: HashSet<String>,
    echoes: Vec<Echo>,
}

/// The state of the scope before an expression.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    entries: usize,
    uses: usize,
}

impl<'g> Scope<'g> {
    pub fn open(&mut self) {
        self.brackets.push(self.entries.len());
    }

    pub fn close(&mut self) {
        let kept = self.brackets.pop().expect("productions have balanced brackets");
        self.entries.truncate(kept);
        self.echoes.retain(|echo| echo.needs <= kept);
    }

    pub fn declare(&mut self, binding: Binding, kind: &'g str, name: String) {
        self.entries.push(Entry { binding, kind, name });
    }

    pub fn enter_function(&mut self) {
        self.declare(Binding::Local, FUNCTION, String::new());
    }

    /// How many entries there are up to the start of the innermost function.
    fn function(&self) -> usize {
        self.entries.iter().rposition(|entry| entry.kind == FUNCTION).map_or(0, |place| place + 1)
    }

    /// The places of the entries of `kind` that can be used here, innermost first.
    fn visible(&self, kind: &str, access: Access) -> impl Iterator<Item = usize> {
        let function = self.function();
        (0..self.entries.len()).rev().filter(move |&place| {
            let entry = &self.entries[place];
            entry.kind == kind
                && match entry.binding {
                    Binding::Let => true,
                    Binding::Const => access == Access::Read,
                    Binding::Local => access == Access::Read && place >= function,
                }
        })
    }

    pub fn has(&self, kind: &str, access: Access) -> bool {
        self.visible(kind, access).next().is_some()
    }

    pub fn was_used(&self, name: &str) -> bool {
        self.used_names.contains(name)
    }

    /// Notes that the code being written is valid only under a mark of `kind`, if there is one.
    pub fn rely_on(&mut self, kind: &str) {
        let mark = self.visible(kind, Access::Read).find(|&place| self.entries[place].name.is_empty());
        self.uses.extend(mark);
    }

    /// Inner variables are likelier, so that few are dead. So is the last one used, since optimizations need several
    /// uses of one value.
    pub fn variable(&mut self, kind: &str, access: Access, rng: &mut Rng) -> &str {
        let places: Vec<usize> = self.visible(kind, access).collect();
        let innermost = *places.first().unwrap_or_else(|| panic!("no `{kind}` is in scope"));
        let last_used = self.uses.iter().rev().take(RECENT_USES).find(|place| places.contains(place));
        let place = match last_used {
            _ if !self.was_used(&self.entries[innermost].name) && rng.bool() => innermost,
            Some(&place) if rng.u32(..3) == 0 => place,
            _ => places.iter().copied().find(|_| rng.bool()).unwrap_or(innermost),
        };
        self.uses.push(place);
        self.used_names.insert(self.entries[place].name.clone());
        &self.entries[place].name
    }

    pub fn start(&self) -> Start {
        Start { entries: self.entries.len(), uses: self.uses.len() }
    }

    pub fn remember(&mut self, node: &Node, start: Start) {
        let outer_uses = self.uses[start.uses..].iter().filter(|&&place| place < start.entries);
        let function = self.function();
        let needs = outer_uses.map(|place| place + 1).max().unwrap_or(0).max(function);
        self.echoes.push(Echo { node: node.clone(), needs, function });
    }

    /// An expression of `rule` that this function has had before.
    pub fn echo(&mut self, rule: RuleId, rng: &mut Rng) -> Option<Node> {
        let function = self.function();
        let fitting = self.echoes.iter().filter(|echo| echo.node.rule == rule && echo.function == function);
        let echo = rng.choice(fitting.collect::<Vec<_>>())?;
        self.uses.extend(echo.needs.checked_sub(1));
        Some(echo.node.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inner_functions_see_variables_but_no_labels() {
        let mut scope = Scope::default();
        scope.declare(Binding::Const, "int", "n".into());
        scope.declare(Binding::Local, "label", "outer".into());
        scope.open();
        scope.enter_function();
        assert!(scope.has("int", Access::Read));
        assert!(!scope.has("int", Access::Write));
        assert!(!scope.has("label", Access::Read));
        scope.close();
        assert!(scope.has("label", Access::Read));
    }

    #[test]
    fn an_expression_is_repeated_only_while_its_variables_live() {
        let mut rng = Rng::with_seed(0);
        let node = Node { rule: RuleId(0), is_optional: false, parts: Vec::new() };
        let mut scope = Scope::default();
        scope.open();
        scope.declare(Binding::Let, "int", "n".into());
        scope.open();
        let start = scope.start();
        scope.variable("int", Access::Read, &mut rng);
        scope.remember(&node, start);
        scope.close();
        assert!(scope.echo(node.rule, &mut rng).is_some());
        scope.close();
        assert!(scope.echo(node.rule, &mut rng).is_none());
    }
}
