//! Statements: branches, loops, exceptions, exits and calls.

use fanjet_graph::{BranchHint, Condition, IntOp, Label, NodeId, Op, Rep};
use fastrand::Rng;

use super::{Generator, Kind, LoopLabels, VARIABLES};
use crate::language::{self, LENGTH, Shape};

/// Three loops of up to nine turns keep a run short.
const MAX_LOOPS: usize = 3;
const MAX_NESTING: u32 = 5;

type Statement = fn(&mut Generator);

/// Each kind, with its usual weight.
pub(super) const STATEMENTS: [(u32, Statement); 22] = [
    (8, |generator| generator.compute()),
    (3, |generator| generator.set_flag()),
    (8, |generator| generator.branch()),
    (2, |generator| generator.switch()),
    (6, |generator| generator.counted_loop()),
    (2, |generator| generator.jump()),
    (3, |generator| generator.try_catch()),
    (2, |generator| generator.likely_guard()),
    (4, |generator| generator.call_function()),
    (2, |generator| generator.observe()),
    (3, |generator| generator.meddle()),
    (1, |generator| generator.bump()),
    (3, |generator| _ = generator.call(&language::COLLECT, &[])),
    (5, |generator| generator.allocate()),
    (2, |generator| generator.move_object()),
    (10, |generator| generator.access_record()),
    (2, |generator| generator.change_record()),
    (4, |generator| generator.access_array()),
    (5, |generator| generator.access_buffer()),
    (3, |generator| generator.access_closure()),
    (1, |generator| generator.inspect_value()),
    (2, |generator| generator.checked_arithmetic()),
];

impl Generator<'_, '_> {
    /// Each statement has a seed of its own, and may take that of the last simple one. The same tests then come up on
    /// several paths and again after them, as they do in real code.
    pub(super) fn statement(&mut self) {
        self.budget = self.budget.saturating_sub(1);
        let budget = self.budget;
        let repeats = self.percent(self.repetition);
        let seed = match self.last_simple_seed {
            Some(seed) if repeats => seed,
            _ => self.rng.u64(..),
        };
        self.statement_of(seed);
        if self.budget == budget {
            self.last_simple_seed = Some(seed);
        }
    }

    fn statement_of(&mut self, seed: u64) {
        let outer = std::mem::replace(&mut self.rng, Rng::with_seed(seed));
        self.any_statement();
        self.rng = outer;
    }

    fn any_statement(&mut self) {
        let mut left = self.rng.u32(..=self.weights.iter().sum::<u32>());
        for (&weight, (_, statement)) in self.weights.iter().zip(STATEMENTS) {
            if left < weight {
                return statement(self);
            }
            left -= weight;
        }
        self.compute();
    }

    pub(super) fn block(&mut self) {
        self.nesting += 1;
        for _ in 0..self.rng.u8(..5) {
            if self.budget > 0 && self.nesting <= MAX_NESTING {
                self.statement();
            }
        }
        self.nesting -= 1;
    }

    /// Goes on where `condition` holds. Elsewhere it exits, or goes to `otherwise`.
    pub(super) fn require(&mut self, condition: NodeId, otherwise: &mut Label) {
        if self.percent(self.boldness) {
            self.guard(condition);
        } else {
            let hint = self.hint();
            self.b.goto_unless(condition, hint, otherwise, &self.variables);
        }
    }

    /// Builds `then`, whose requirements skip the rest of it.
    pub(super) fn attempt(&mut self, then: impl FnOnce(&mut Self, &mut Label)) {
        let mut done = Label::default();
        then(self, &mut done);
        self.goto(&mut done);
        self.bind(done);
    }

    fn hint(&mut self) -> BranchHint {
        self.pick(&[BranchHint::None, BranchHint::None, BranchHint::Likely, BranchHint::Unlikely])
    }

    fn set_flag(&mut self) {
        let flag = self.b.boolean(self.rng.bool());
        self.assign(Kind::Bit, flag);
    }

    fn branch(&mut self) {
        let condition = self.expression(Kind::Bit, 1);
        // What both arms have done is redundant after them.
        if self.budget > 0 && self.percent(self.repetition) {
            self.budget -= 1;
            let seed = self.rng.u64(..);
            self.branch_on(condition, |generator| generator.statement_of(seed));
            self.statement_of(seed);
        } else {
            self.branch_on(condition, Self::block);
        }
    }

    /// Builds `arm` for each outcome. Each arm may leave the outcome in a flag, for a later branch.
    fn branch_on(&mut self, condition: NodeId, arm: impl Fn(&mut Self)) {
        let hint = self.hint();
        let (if_true, if_false) = self.b.branch(condition, hint);
        let before = self.variables;
        let flag = VARIABLES.iter().position(|&kind| kind == Kind::Bit).filter(|&index| self.assignable[index]);
        let sets_flag = self.percent(30);
        let mut done = Label::default();
        for (edge, outcome) in [(if_true, true), (if_false, false)] {
            self.b.resume(edge);
            self.variables = before;
            arm(self);
            if sets_flag && let Some(flag) = flag {
                self.variables[flag] = self.b.boolean(outcome);
            }
            self.goto(&mut done);
        }
        self.bind(done);
    }

    /// A choice by one integer: a `Switch`, or a row of tests that may become one.
    fn switch(&mut self) {
        let key = self.switch_key();
        let cases = self.switch_cases();
        let mut paths = Vec::new();
        let rest = if self.rng.bool() {
            let (taken, rest) = self.b.switch(key, &cases);
            paths = taken;
            rest
        } else {
            for &case in &cases {
                let is_case = self.b.is(key, case as u64);
                let (taken, next) = self.b.branch(is_case, BranchHint::None);
                paths.push(taken);
                self.b.resume(next);
            }
            self.b.suspend()
        };
        let before = self.variables;
        let mut done = Label::default();
        for path in paths {
            self.b.resume(path);
            if self.percent(30) {
                self.block()
            } else {
                self.compute()
            }
            self.goto(&mut done);
            self.variables = before;
        }
        self.b.resume(rest);
        self.goto(&mut done);
        self.bind(done);
    }

    /// Often cut down to the range of the cases, so that runs reach them.
    fn switch_key(&mut self) -> NodeId {
        let key = self.expression(Kind::Int, 1);
        if self.rng.bool() {
            return key;
        }
        let low_bits = self.b.int_with(IntOp::And, key, 15);
        self.b.int_with(IntOp::Sub, low_bits, 4)
    }

    /// Mostly different and close together, but at times with one repeated or far away.
    fn switch_cases(&mut self) -> Vec<i32> {
        let mut cases: Vec<i32> = (-3..12).collect();
        self.rng.shuffle(&mut cases);
        cases.truncate(self.rng.usize(2..9));
        if self.percent(25) {
            let stray = [cases[0], i32::MIN, i32::MAX][self.rng.usize(..3)];
            cases.insert(self.rng.usize(..=cases.len()), stray);
        }
        cases
    }

    fn counted_loop(&mut self) {
        if self.loops.len() >= MAX_LOOPS {
            return;
        }
        let (low, high) = self.loop_range();
        let rises = self.percent(75);
        let (first, limit) = if rises { (low, high) } else { (high, low) };
        let outer_assignable = self.assignable;
        for (index, kind) in VARIABLES.into_iter().enumerate() {
            self.assignable[index] &= self.percent(if kind == Kind::Int { 75 } else { 40 });
        }
        let changing: Vec<usize> = (0..VARIABLES.len()).filter(|&index| self.assignable[index]).collect();
        if self.percent(90) {
            let state = self.state();
            self.b.add(Op::Checkpoint, Rep::None, &[state]);
        }
        let carried = |generator: &Self, counter: NodeId| -> Vec<NodeId> {
            changing.iter().map(|&index| generator.variables[index]).chain([counter]).collect()
        };
        let header = self.b.begin_loop(&carried(self, first));
        for (&index, &phi) in changing.iter().zip(&header.phis) {
            self.variables[index] = phi;
        }
        let counter = header.phis[changing.len()];

        let mut labels = LoopLabels::default();
        let goes_on = self.loop_test(if rises { [counter, limit] } else { [limit, counter] });
        self.b.goto_unless(goes_on, BranchHint::None, &mut labels.after, &self.variables);
        self.assign(Kind::Int, counter);
        self.loops.push(labels);
        self.block();
        self.block();
        let LoopLabels { after, mut next_turn } = self.loops.pop().expect("it was pushed above");
        self.goto(&mut next_turn);
        self.bind(next_turn);

        let size = self.pick(&[1, 1, 1, 2]);
        let op = self.pick(&[IntOp::Add, IntOp::Sub]);
        let step = self.b.int32(if rises == (op == IntOp::Add) { size } else { -size });
        let next = self.checked(op, counter, step);
        self.b.end_loop(header, &carried(self, next));
        self.bind(after);
        self.assignable = outer_assignable;
    }

    /// Two integers, of which the second is at most eight more than the first.
    fn loop_range(&mut self) -> (NodeId, NodeId) {
        let zero = self.b.int32(0);
        if self.percent(30) {
            let mut done = Label::default();
            let shape = self.pick(&[Shape::Array, Shape::Buffer]);
            let object = self.variable(Kind::Object(shape));
            let boldness = std::mem::replace(&mut self.boldness, 100);
            let proof = self.require_shape(object, &[shape], &mut done);
            self.boldness = boldness;
            return (zero, self.b.load_proved(LENGTH, object, proof));
        }
        let base = self.pick(&[0, 0, 0, 0, -2, i32::MAX - 7, i32::MIN]);
        [1, 7]
            .map(|mask| {
                let integer = if self.rng.bool() { self.variable(Kind::Int) } else { self.b.int32(self.rng.i32(..)) };
                let offset = self.b.int_with(IntOp::And, integer, mask);
                self.b.int_with(IntOp::Add, offset, base.into())
            })
            .into()
    }

    /// `low < high` or `low <= high`, in either of the ways to say it.
    fn loop_test(&mut self, [low, high]: [NodeId; 2]) -> NodeId {
        let condition = self.pick(&[Condition::Less, Condition::Less, Condition::LessOrEqual]);
        if self.percent(70) {
            return self.b.compare(condition, low, high);
        }
        let opposite = if condition == Condition::Less { Condition::LessOrEqual } else { Condition::Less };
        let has_ended = self.b.compare(opposite, high, low);
        self.b.not(has_ended)
    }

    /// Ends the path, nearly always under a condition. A callee that does so at once is one that never ran.
    fn jump(&mut self) {
        let always = self.percent(if self.site == 0 && self.nesting == 0 { 0 } else { 40 });
        let condition = if always { self.b.boolean(true) } else { self.expression(Kind::Bit, 1) };
        let (taken, rest) = self.b.branch(condition, BranchHint::None);
        self.b.resume(taken);
        let variables = self.variables;
        let target = self.rng.usize(..self.loops.len().max(1));
        match (self.rng.u8(..8), self.loops.get_mut(target)) {
            (0..3, Some(labels)) => self.b.goto(&mut labels.after, &variables),
            (3..5, Some(labels)) => self.b.goto(&mut labels.next_turn, &variables),
            (0 | 5, _) => self.finish(),
            (1 | 6, _) => self.b.throw(),
            _ => {
                let state = self.state();
                let speculation = self.speculation();
                self.b.exit(state, speculation);
            }
        }
        self.b.resume(rest);
    }

    fn try_catch(&mut self) {
        let before = self.variables;
        let outer = self.b.handler.replace(Label::default());
        for _ in 0..self.rng.u8(1..4) {
            match self.rng.u8(..3) {
                0 => self.call_function(),
                1 => self.meddle(),
                _ => self.block(),
            }
        }
        let thrown = std::mem::replace(&mut self.b.handler, outer).unwrap_or_default();
        let mut done = Label::default();
        self.goto(&mut done);
        self.b.bind(thrown);
        self.variables = before;
        self.block();
        self.goto(&mut done);
        self.bind(done);
    }

    fn likely_guard(&mut self) {
        let mut condition = self.expression(Kind::Bit, 1);
        for _ in 0..self.rng.u8(..3) {
            let alternative = self.expression(Kind::Bit, 1);
            condition = self.b.int(IntOp::Or, condition, alternative);
        }
        self.guard(condition);
    }

    fn observe(&mut self) {
        let arguments = [self.any_value(), self.variable(Kind::Int), self.expression(Kind::Bit, 1)];
        self.call(&language::OBSERVE, &arguments);
    }

    fn meddle(&mut self) {
        let arguments = [self.any_value(), self.variable(Kind::Int), self.state()];
        let result = self.call(&language::MEDDLE, &arguments);
        self.assign_value(result);
    }

    fn bump(&mut self) {
        let value = self.any_value();
        self.call(&language::BUMP, &[value]);
    }
}
