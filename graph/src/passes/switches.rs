//! Turns each row of tests of one integer into a `Switch`, if a table is worth it. It is meant to run last.
//!
//! ```text
//! b0: Branch key == 1 -> one, b1            b0: Switch key -> one, two, ..., rest
//! b1: Branch key == 2 -> two, b2     =>
//! ...
//! ```
//!
//! Until then a switch is better off as branches. Every pass folds those, learns from them and copies tails through
//! them, with no second kind of test to know. Some rows also appear only once their cases have folded to constants.
//!
//! It is sound because the blocks between the tests do nothing else, and at most one of the tests can hold.

use rustc_hash::FxHashSet;

use super::remove_dead_code;
use crate::switch::{MIN_CASES, is_dense};
use crate::{BlockId, Builder, Condition, Graph, NodeId, Op, Rep, Schedule, Traits};

/// A branch on whether a 32-bit integer is a constant.
#[derive(Clone, Copy)]
struct Test {
    branch: NodeId,
    key: NodeId,
    case: i32,
}

impl Test {
    fn of(graph: &Graph, branch: NodeId) -> Option<Self> {
        let Op::Branch(_) = graph.op(branch) else { return None };
        let condition = graph.input(branch, 0);
        let (Op::Compare(Condition::Equal), &[key, case]) = (graph.op(condition), graph.inputs(condition)) else {
            return None;
        };
        if graph.rep(key) != Rep::Int32 {
            return None;
        }
        Some(Self { branch, key, case: graph.int_constant(case)? as i32 })
    }

    /// The `IfTrue` and the `IfFalse`.
    fn sides(self, graph: &Graph) -> [NodeId; 2] {
        graph.sides(self.branch).map(|side| side.expect("a branch has two successors"))
    }

    /// The test of the same key that directly follows if this one fails.
    fn next(self, graph: &Graph) -> Option<Self> {
        let [_, if_false] = self.sides(graph);
        Self::of(graph, graph.next(if_false)?).filter(|next| next.key == self.key)
    }

    /// This test, and all that follow it in that way.
    fn chain(self, graph: &Graph) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |test| test.next(graph))
    }
}

/// Returns whether it made any.
pub fn form_switches(builder: &mut Builder) -> bool {
    let graph = &mut *builder.graph;
    // Most graphs have no row, and need no schedule.
    let starts_a_row = |node| Test::of(graph, node).is_some_and(|test| test.chain(graph).nth(MIN_CASES - 1).is_some());
    if !graph.nodes().filter(|&node| graph.has(node, Traits::ENDS_BLOCK)).any(starts_a_row) {
        return false;
    }
    let rows = find_rows(graph);
    for row in &rows {
        replace(graph, row);
    }
    if !rows.is_empty() {
        remove_dead_code(graph);
    }
    !rows.is_empty()
}

fn find_rows(graph: &Graph) -> Vec<Vec<Test>> {
    let schedule = Schedule::new(graph);
    let cfg = &schedule.cfg;
    let mut is_in_a_row = vec![false; cfg.ids().len()];
    let mut rows = Vec::new();
    for block in cfg.ids() {
        if !is_in_a_row[block.index()]
            && let Some(first) = Test::of(graph, cfg[block].end)
        {
            let mut row = vec![first];
            for test in first.chain(graph).skip(1) {
                let own = cfg.block_of(test.branch).expect("a branch is in a block");
                if !only_tests(graph, &schedule, own) {
                    break;
                }
                is_in_a_row[own.index()] = true;
                row.push(test);
            }
            if let Some(start) = table_start(&row) {
                rows.push(row.split_off(start));
            }
        }
    }
    rows
}

/// Whether `block` computes nothing but its own condition. Any other value would have to move above the switch, where
/// all cases pay for it.
fn only_tests(graph: &Graph, schedule: &Schedule, block: BlockId) -> bool {
    match *schedule.nodes(block) {
        [_, _] => true,
        [_, condition, branch] => graph.uses(condition) == [branch],
        _ => false,
    }
}

/// The first test from which the rest of `row` is worth a table.
fn table_start(row: &[Test]) -> Option<usize> {
    let mut cases = FxHashSet::default();
    let mut low = i32::MAX;
    let mut high = i32::MIN;
    let mut start = None;
    for (index, test) in row.iter().enumerate().rev() {
        if !cases.insert(test.case) {
            break;
        }
        low = low.min(test.case);
        high = high.max(test.case);
        if cases.len() >= MIN_CASES && is_dense(cases.len(), low, high) {
            start = Some(index);
        }
    }
    start
}

/// The first branch becomes the switch, each `IfTrue` a case, and the last `IfFalse` the default.
fn replace(graph: &mut Graph, row: &[Test]) {
    let switch = row[0].branch;
    for (index, test) in row.iter().enumerate() {
        let [if_true, if_false] = test.sides(graph);
        graph.set_op(if_true, Op::Case(test.case));
        graph.add_arm(switch, if_true);
        if index == row.len() - 1 {
            graph.set_op(if_false, Op::Default);
            graph.add_arm(switch, if_false);
        } else {
            graph.kill(if_false);
        }
        if test.branch != switch {
            graph.kill(test.branch);
        }
    }
    graph.set_op(switch, Op::Switch);
    graph.set_sides(switch, [None; 2]);
    graph.set_input(switch, 0, row[0].key);
}
