//! What each instruction builds. It does what the interpreting machine does.

use fanjet_graph::{BranchHint, Condition, IntOp, Label, LoopHeader, NodeId};

use super::sets::Pairs;
use super::{Compiler, Entry, groups_within};
use crate::native::{EXTRA_REGISTERS, GAVE_UP};
use crate::program::{Instruction, Viable};
use crate::syntax::UNBOUNDED;

/// No subject is this long, so a larger count is no bound.
const MAX_COUNT: u32 = 1 << 30;
/// A run of exactly this many characters, or fewer, needs no loop.
const MAX_UNROLLED: u32 = 4;

/// A run's bounds are positions. They count characters of either length only if they are 0, 1 or no bound.
fn pairs_in_run(min: u32, max: u32) -> Pairs {
    if min <= 1 && !(2..MAX_COUNT).contains(&max) { Pairs::Decode } else { Pairs::GiveUp }
}

impl Compiler<'_> {
    pub(super) fn instruction(&mut self, pc: u32) -> Option<()> {
        let program = self.program;
        match program.instructions[pc as usize] {
            Instruction::Unit(unit) => self.literal(&[unit]),
            Instruction::Literal { start, length } => {
                self.literal(&program.literals[start as usize..][..length as usize])
            }
            Instruction::Set { set } => self.position = self.require_member(set, Pairs::Decode)?,
            Instruction::SetBackward { set } => {
                self.advance(-1);
                self.require_member(set, Pairs::GiveUp)?;
            }
            Instruction::Peek { set, negated } => {
                let mut found = Label::default();
                let mut missing = Label::default();
                self.test_next(set, Pairs::Decode, &mut missing)?;
                self.b.goto(&mut found, &[]);
                let (fails, passes) = if negated { (found, missing) } else { (missing, found) };
                self.b.bind(fails);
                self.b.goto(&mut self.failure, &[self.top]);
                self.b.bind(passes);
            }
            Instruction::Run { set, min, max, .. } if min == max && max <= MAX_UNROLLED => {
                for _ in 0..max {
                    self.position = self.require_member(set, Pairs::Decode)?;
                }
            }
            Instruction::Run { set, min, max, gives_back } => self.run(pc, set, min, max, gives_back)?,
            Instruction::LazyRun { set, max } => self.lazy_run(pc, set, max)?,
            Instruction::Assert(assertion) => {
                let holds = self.holds(assertion)?;
                self.require(holds);
            }
            Instruction::Backreference { group, folding, backward } => self.backreference(group, folding, backward),
            Instruction::Jump { to } => self.jump(pc, to),
            Instruction::Split { first, second, table } => {
                let viable = self.look_up_next(|bucket| program.splits[table as usize][bucket] as u8);
                let [only_first, only_second, both] =
                    [Viable::First, Viable::Second, Viable::Both].map(|case| self.b.is(viable, case as u64));
                self.jump_if(only_first, pc, first);
                self.jump_if(only_second, pc, second);
                self.require(both);
                self.push_choice(Entry::At(second), &[self.position]);
                self.jump(pc, first);
            }
            Instruction::Switch { table } => self.switch(pc, &program.switches[table as usize])?,
            Instruction::SavePosition { register } => self.write(register, self.position),
            Instruction::Clear { start, end } => {
                let unset = self.b.int32(-1);
                for register in start..end {
                    self.write(register, unset);
                }
            }
            Instruction::RequireProgress { register } => self.require_progress(register),
            Instruction::ResetCount { register } => {
                let zero = self.b.int32(0);
                self.write(register, zero);
            }
            Instruction::CheckCount { register, min, max } => {
                let Instruction::Split { first, second, .. } = program.instructions[pc as usize + 1] else {
                    return None;
                };
                let count = self.get(register);
                let is_short = self.b.compare_with(Condition::Below, count, min.into());
                let is_full = self.b.is(count, max.into());
                self.jump_if(is_short, pc, pc + 2);
                self.jump_if(is_full, pc, first.max(second));
            }
            Instruction::Count { register, min, head } => {
                let count = self.get(register);
                let mut counts = Label::default();
                let is_short = self.b.compare_with(Condition::Below, count, min.into());
                self.b.goto_if(is_short, BranchHint::None, &mut counts, &[]);
                self.require_progress(register + 1);
                self.b.goto(&mut counts, &[]);
                self.b.bind(counts);
                let next = self.b.int_with(IntOp::Add, count, 1);
                self.write(register, next);
                self.jump(pc, head);
            }
            // The end of a lookaround drops all frames since its start. So what restores its groups goes below that.
            Instruction::Look { negated, next, .. } => {
                for register in groups_within(program, pc..next, self.group_registers) {
                    let value = self.get(register);
                    self.write(register, value);
                }
                let saved = self.look_registers()?;
                self.open_looks += 1;
                self.set(saved, self.top);
                self.set(saved + 1, self.position);
                if negated {
                    self.push_choice(Entry::At(next), &[self.position]);
                }
            }
            Instruction::LookEnd { negated } => {
                self.open_looks -= 1;
                let saved = self.look_registers()?;
                self.top = self.get(saved);
                self.position = self.get(saved + 1);
                let passes = self.b.boolean(!negated);
                self.require(passes);
            }
            Instruction::Match => self.finish_here(),
        }
        Some(())
    }

    /// The first of the two registers for a lookaround at the current depth.
    fn look_registers(&self) -> Option<u32> {
        let first = 1 + 2 * self.open_looks;
        (first + 2 <= EXTRA_REGISTERS as u32).then_some(self.program.register_count + first)
    }

    fn advance(&mut self, units: i64) {
        self.position = self.b.int_with(IntOp::Add, self.position, units);
    }

    fn push_choice(&mut self, entry: Entry, values: &[NodeId]) {
        let number = self.number(entry);
        self.push(&[values, &[number]].concat());
    }

    fn require_progress(&mut self, register: u32) {
        let saved = self.get(register);
        let is_same = self.b.compare(Condition::Equal, saved, self.position);
        let has_moved = self.b.not(is_same);
        self.require(has_moved);
    }

    /// As [`Self::test_member`] at the position, which may be outside the subject.
    fn test_next(&mut self, set: u32, pairs: Pairs, missing: &mut Label) -> Option<NodeId> {
        let length = self.b.parameter(1);
        let is_inside = self.b.compare(Condition::Below, self.position, length);
        self.b.goto_unless(is_inside, BranchHint::None, missing, &[]);
        self.test_member(set, self.position, pairs, missing)
    }

    /// Gives where the member ends.
    fn require_member(&mut self, set: u32, pairs: Pairs) -> Option<NodeId> {
        let mut missing = Label::default();
        let end = self.test_next(set, pairs, &mut missing)?;
        let rest = self.b.suspend();
        self.b.bind(missing);
        self.b.goto(&mut self.failure, &[self.top]);
        self.b.resume(rest);
        Some(end)
    }

    fn literal(&mut self, units: &[u16]) {
        let last = self.b.int_with(IntOp::Add, self.position, units.len() as i64 - 1);
        let length = self.b.parameter(1);
        let fits = self.b.compare(Condition::Below, last, length);
        self.require(fits);
        for (&expected, offset) in units.iter().zip(0..) {
            let unit = self.unit(self.position, offset);
            let matches = self.b.is(unit, expected.into());
            self.require(matches);
        }
        self.advance(units.len() as i64);
    }

    fn switch(&mut self, pc: u32, table: &[u32]) -> Option<()> {
        let mut targets = table.to_vec();
        targets.sort_unstable();
        targets.dedup();
        u8::try_from(targets.len()).ok()?;
        let case = self.look_up_next(|bucket| targets.partition_point(|&target| target < table[bucket]) as u8);
        let (&last, others) = targets.split_last()?;
        let numbers: Vec<i32> = (0..others.len() as i32).collect();
        let (paths, rest) = self.b.switch(case, &numbers);
        for (path, &target) in paths.into_iter().zip(others) {
            self.b.resume(path);
            self.jump(pc, target);
        }
        self.b.resume(rest);
        self.jump(pc, last);
        Some(())
    }

    /// Where a run of at most `max` units from here has to stop.
    pub(super) fn limit(&mut self, max: u32) -> NodeId {
        let length = self.b.parameter(1);
        if max == UNBOUNDED {
            return length;
        }
        let end = self.b.int_with(IntOp::Add, self.position, max.min(MAX_COUNT).into());
        let is_inside = self.b.compare(Condition::Below, end, length);
        self.b.select(is_inside, end, length)
    }

    /// Charges the units from `start` to the position.
    fn charge_since(&mut self, start: NodeId) {
        let distance = self.b.int(IntOp::Sub, self.position, start);
        self.charge(distance);
    }

    /// The fuel is tested at once, so that it cannot wrap around.
    pub(super) fn charge(&mut self, units: NodeId) {
        let zero = self.b.int32(0);
        let fuel = self.spend(units);
        let is_spent = self.b.compare(Condition::Less, fuel, zero);
        self.finish_if(is_spent, BranchHint::Unlikely, GAVE_UP);
    }

    /// Joins the current path, which has `bound`, with the retry of the run at `pc`. Gives the bound of either.
    fn join_retry(&mut self, pc: u32, bound: NodeId, retry: impl FnOnce(&mut Self) -> Option<()>) -> Option<NodeId> {
        let mut joined = Label::default();
        self.b.goto(&mut joined, &[self.position, self.top, bound]);
        self.arrive(Entry::Retry(pc));
        let bound = self.pop();
        retry(self)?;
        self.b.goto(&mut joined, &[self.position, self.top, bound]);
        let [position, top, bound] = self.b.bind(joined)[..] else { return None };
        self.position = position;
        self.top = top;
        Some(bound)
    }

    /// Leaves a choice to try the run at `pc` again, if `condition` holds.
    fn push_retry_if(&mut self, condition: NodeId, pc: u32, bound: NodeId) {
        let mut done = Label::default();
        self.b.goto_unless(condition, BranchHint::None, &mut done, &[self.top]);
        self.push_choice(Entry::Retry(pc), &[bound, self.position]);
        self.b.goto(&mut done, &[self.top]);
        self.top = self.b.bind_value(done);
    }

    /// Goes to `viable`, with the position, if the program from `pc` on may match here.
    pub(super) fn leave_if_viable(&mut self, pc: u32, viable: &mut Label) {
        let ahead = &self.program.ahead[pc as usize];
        let entry = self.look_up_next(|bucket| ahead.contains(bucket).into());
        let is_viable = self.b.is_not(entry, 0);
        let mut hopeless = Label::default();
        self.b.goto_unless(is_viable, BranchHint::None, &mut hopeless, &[]);
        let splits_pair = self.splits_pair(self.position);
        self.b.goto_unless(splits_pair, BranchHint::Unlikely, viable, &[self.position]);
        self.b.goto(&mut hopeless, &[]);
        self.b.bind(hopeless);
    }

    /// Ends a loop that began at `start`, and goes round again while a member of `set` stands before `limit`.
    fn end_scan(&mut self, header: LoopHeader, set: u32, pairs: Pairs, start: NodeId, limit: NodeId) -> Option<()> {
        let mut stop = Label::default();
        let has_more = self.b.compare(Condition::Below, self.position, limit);
        self.b.goto_unless(has_more, BranchHint::None, &mut stop, &[]);
        let next = self.test_member(set, self.position, pairs, &mut stop)?;
        self.b.end_loop(header, &[next]);
        self.b.bind(stop);
        self.charge_since(start);
        Some(())
    }

    pub(super) fn run(&mut self, pc: u32, set: u32, min: u32, max: u32, gives_back: bool) -> Option<()> {
        let start = self.position;
        let limit = self.limit(max);
        let header = self.b.begin_loop(&[start]);
        self.position = header.phis[0];
        self.end_scan(header, set, pairs_in_run(min, max), start, limit)?;
        let shortest = self.b.int_with(IntOp::Add, start, min.min(MAX_COUNT).into());
        if min > 0 {
            let is_long_enough = self.b.compare(Condition::LessOrEqual, shortest, self.position);
            self.require(is_long_enough);
        }
        if gives_back { self.give_back(pc, shortest) } else { Some(()) }
    }

    fn give_back(&mut self, pc: u32, shortest: NodeId) -> Option<()> {
        let shorten = |this: &mut Self| {
            this.advance(-1);
            Some(())
        };
        let shortest = self.join_retry(pc, shortest, shorten)?;
        let mut viable = Label::default();
        let header = self.b.begin_loop(&[self.position]);
        self.position = header.phis[0];
        self.leave_if_viable(pc + 1, &mut viable);
        let can_shrink = self.b.compare(Condition::Less, shortest, self.position);
        self.require(can_shrink);
        self.advance(-1);
        self.b.end_loop(header, &[self.position]);
        self.position = self.b.bind_value(viable);
        let can_shrink = self.b.compare(Condition::Less, shortest, self.position);
        self.push_retry_if(can_shrink, pc, shortest);
        Some(())
    }

    fn lazy_run(&mut self, pc: u32, set: u32, max: u32) -> Option<()> {
        let pairs = pairs_in_run(0, max);
        let lengthen = |this: &mut Self| {
            this.position = this.require_member(set, pairs)?;
            Some(())
        };
        let limit = self.limit(max);
        let limit = self.join_retry(pc, limit, lengthen)?;
        let mut viable = Label::default();
        let start = self.position;
        let header = self.b.begin_loop(&[start]);
        self.position = header.phis[0];
        self.leave_if_viable(pc + 1, &mut viable);
        let has_more = self.b.compare(Condition::Below, self.position, limit);
        self.end_scan(header, set, pairs, start, limit)?;
        self.b.goto(&mut self.failure, &[self.top]);
        self.b.bind(viable);
        self.charge_since(start);
        self.push_retry_if(has_more, pc, limit);
        Some(())
    }
}
