//! Expands the grammar into the program of a seed. It knows nothing of JavaScript but its brackets.

use fastrand::Rng;

use crate::grammar::{GRAMMAR, Grammar, RuleId};
use crate::production::{Condition, Element, Hole, Production};
use crate::program::{Node, Part, Program};
use crate::scope::{Access, Scope};

/// The chances that a program has a production at all. With few of them, the same features meet again and again, and
/// calls are not everywhere to hide what memory holds.
const VOCABULARIES: &[f32] = &[0.25, 0.35, 0.5, 0.8];
/// The chances that an expression repeats an earlier one, which makes checks redundant and branches correlated.
const ECHO_CHANCES: &[f32] = &[0.05, 0.2, 0.35];
const MAX_ECHO_LENGTH: usize = 60;
const MAX_REPEATS: usize = 8;

/// The program of one seed.
pub fn generate(seed: u64) -> Program {
    Program::new(Generator::new(&GRAMMAR, seed).program())
}

struct Generator<'g> {
    grammar: &'g Grammar,
    rng: Rng,
    /// This program's weight for each production of each rule.
    weights: Vec<Vec<f32>>,
    echo_chance: f32,
    scope: Scope<'g>,
    /// How many productions have made names.
    namings: u32,
}

impl<'g> Generator<'g> {
    fn new(grammar: &'g Grammar, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let vocabulary = VOCABULARIES[rng.usize(..VOCABULARIES.len())];
        let echo_chance = ECHO_CHANCES[rng.usize(..ECHO_CHANCES.len())];
        let mut weigh = |production: &Production| match production.weight as f32 {
            weight if production.is_staple => weight,
            weight if rng.f32() < vocabulary => weight / vocabulary,
            // Not zero, so that a rule that has lost all its productions still varies.
            weight => weight / 1000.0,
        };
        let weights = grammar.rules.iter().map(|rule| rule.productions.iter().map(&mut weigh).collect()).collect();
        Self { grammar, rng, weights, echo_chance, scope: Scope::default(), namings: 0 }
    }

    fn program(&mut self) -> Node {
        let root = self.grammar.find("program").expect("the grammar has a rule `program`");
        self.expand(root, 0)
    }

    fn expand(&mut self, id: RuleId, budget: u32) -> Node {
        let rule = &self.grammar[id];
        if rule.is_value
            && self.rng.f32() < self.echo_chance
            && let Some(echo) = self.scope.echo(id, &mut self.rng)
        {
            return echo;
        }
        let start = self.scope.start();
        let production = self.choose(id, budget);
        let node = Node { rule: id, is_optional: false, parts: self.write(production, budget) };
        if rule.is_value && node.length() <= MAX_ECHO_LENGTH {
            self.scope.remember(&node, start);
        }
        node
    }

    fn choose(&mut self, id: RuleId, budget: u32) -> &'g Production {
        let productions = &self.grammar[id].productions;
        let mut chosen = &productions[0];
        let mut total = 0.0;
        for (production, weight) in productions.iter().zip(&self.weights[id.0]) {
            let weight = weight * self.fitness(production, budget);
            total += weight;
            if self.rng.f32() * total < weight {
                chosen = production;
            }
        }
        chosen
    }

    /// Zero for a production that cannot stand here, and little for one that would waste the budget.
    fn fitness(&self, production: &Production, budget: u32) -> f32 {
        let size = self.grammar.size(production);
        if size > 2 * budget || !production.conditions.iter().all(|condition| self.holds(condition)) {
            0.0
        } else if 2 * size + 4 < budget {
            0.25
        } else {
            1.0
        }
    }

    fn holds(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Has(kind, access) => self.scope.has(kind, *access),
            Condition::Lacks(kind) => !self.scope.has(kind, Access::Read),
            Condition::Used(name) => self.scope.was_used(name),
        }
    }

    fn write(&mut self, production: &'g Production, budget: u32) -> Vec<Part> {
        for condition in &production.conditions {
            if let Condition::Has(kind, _) = condition {
                self.scope.rely_on(kind);
            }
        }
        if production.elements.iter().any(|element| matches!(element, Element::Name(_))) {
            self.namings += 1;
        }
        let suffix = self.namings;
        // A production that only names another rule is free. Any other costs one, so budgets run out.
        let budget = if production.elements.len() == 1 { budget } else { budget.saturating_sub(1) };
        let size = self.grammar.size(production).max(1);
        let mut parts = Vec::new();
        let mut last_hole = 0..0;
        for element in &production.elements {
            match element {
                Element::Text(text) => parts.push(Part::Text(text.clone())),
                Element::Name(name) => parts.push(Part::Text(format!("{name}{suffix}"))),
                Element::Hole(hole) => {
                    let share = (budget * self.grammar.share(hole) + self.rng.u32(..size)) / size;
                    let start = parts.len();
                    self.fill(hole, hole.budget.unwrap_or(share), &mut parts);
                    last_hole = start..parts.len();
                }
                Element::Again => parts.extend_from_within(last_hole.clone()),
                Element::Variable { kind, access } => {
                    parts.push(Part::Text(self.scope.variable(kind, *access, &mut self.rng).into()));
                }
                Element::Declare { binding, kind, name } => {
                    let name = name.strip_prefix('@').map_or_else(|| name.clone(), |name| format!("{name}{suffix}"));
                    self.scope.declare(*binding, kind, name);
                }
                Element::Function => self.scope.enter_function(),
                Element::Open => self.scope.open(),
                Element::Close => self.scope.close(),
            }
        }
        parts
    }

    fn fill(&mut self, hole: &Hole, mut budget: u32, parts: &mut Vec<Part>) {
        if !hole.repeats {
            return parts.push(Part::Node(self.expand(hole.rule, budget)));
        }
        let usual = self.grammar[hole.rule].size.max(1);
        for _ in 0..MAX_REPEATS {
            // Now and then an item takes much of what is left, which is how deep nests come about.
            let most = if self.rng.bool() { budget } else { budget.min(2 * usual) };
            let spent = self.rng.u32(usual..=most.max(usual));
            parts.push(Part::Node(Node { is_optional: true, ..self.expand(hole.rule, spent) }));
            budget = budget.saturating_sub(spent);
            if 2 * budget < usual {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_one_program() {
        assert_eq!(generate(7), generate(7));
        assert_ne!(generate(7), generate(8));
    }

    #[test]
    fn every_rule_is_used() {
        let mut unused: Vec<&str> = GRAMMAR.rules.iter().map(|rule| &*rule.name).collect();
        for seed in 0..1000 {
            for node in generate(seed).root.all() {
                unused.retain(|&name| name != GRAMMAR[node.rule].name);
            }
        }
        assert_eq!(unused, [""; 0]);
    }

    #[test]
    fn variables_are_used_only_within_their_brackets() {
        let rules = "== program\n(%[let int @in] @in $use) $use\n== use\n<0!> none\n$&int";
        let grammar = Grammar::parse(rules).unwrap();
        assert_eq!(Generator::new(&grammar, 0).program().to_string(), "(in1 in1) none");
    }
}
