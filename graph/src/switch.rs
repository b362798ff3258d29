//! The `Switch` operator: when it is worth making, how it is made, and how it folds.

use crate::{BlockId, BranchHint, Builder, Cfg, Edge, Graph, NodeId, Op, Rep};

/// Fewer tests are quicker than an indirect jump.
pub(crate) const MIN_CASES: usize = 5;
/// A table may have this many entries for each case.
const MAX_SPARSENESS: usize = 16;

/// Whether `count` cases from `low` to `high` are close enough together for a table.
pub(crate) fn is_dense(count: usize, low: i32, high: i32) -> bool {
    (high.abs_diff(low) as usize) < MAX_SPARSENESS * count
}

/// What keeps `cases` from being those of a `Switch`.
pub(crate) fn check_cases(cases: &[i32]) -> Result<(), &'static str> {
    let mut sorted = cases.to_vec();
    sorted.sort_unstable();
    let (Some(&low), Some(&high)) = (sorted.first(), sorted.last()) else { return Err("it has no case") };
    if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err("two of its cases are equal");
    }
    if !is_dense(cases.len(), low, high) {
        return Err("its cases are too far apart for a table");
    }
    Ok(())
}

impl Builder<'_> {
    /// Ends the current path with a choice by the 32-bit `key`. Gives the path of each of `cases`, and that of every
    /// other key. Of two equal cases the first wins.
    ///
    /// That is a `Switch` if a table is worth it, and else a row of branches. The passes learn nothing from the cases
    /// of a `Switch`, so a client that runs them does better with branches, and [`form_switches`] at the end.
    ///
    /// [`form_switches`]: crate::passes::form_switches
    pub fn switch(&mut self, key: NodeId, cases: &[i32]) -> (Vec<Edge>, Edge) {
        let is_worth_a_table =
            cases.len() >= MIN_CASES && check_cases(cases).is_ok() && self.graph.constant(key).is_none();
        if is_worth_a_table && let Some(end) = self.suspend().into_end() {
            let switch = self.graph.create(Op::Switch, Rep::None, &[key], self.origin);
            self.graph.link(end, switch);
            let mut arm = |op: Op| {
                let head = self.graph.create(op, Rep::None, &[], self.origin);
                self.graph.add_arm(switch, head);
                Edge::after(head)
            };
            let paths = cases.iter().map(|&value| arm(Op::Case(value))).collect();
            return (paths, arm(Op::Default));
        }
        let mut paths = Vec::new();
        for &value in cases {
            let is_case = self.is(key, value as u64);
            let (path, rest) = self.branch(is_case, BranchHint::None);
            paths.push(path);
            self.resume(rest);
        }
        (paths, self.suspend())
    }
}

impl Graph {
    /// The successors of `switch`: its cases, and then its default.
    pub(crate) fn arms(&self, switch: NodeId) -> &[NodeId] {
        self.arms.get(&switch).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn add_arm(&mut self, switch: NodeId, head: NodeId) {
        self.arms.entry(switch).or_default().push(head);
        self.set_previous(head, switch);
    }

    /// Replaces a `Switch` with the successor that it takes, if its key is constant.
    pub(crate) fn fold_switch(&mut self, switch: NodeId) {
        let Some(key) = self.int_constant(self.input(switch, 0)) else { return };
        let mut others = self.arms(switch).to_vec();
        let case = others.iter().position(|&arm| *self.op(arm) == Op::Case(key as i32));
        let taken = others.remove(case.unwrap_or(others.len() - 1));
        self.bypass(switch, taken);
        self.kill_paths(others);
    }
}

impl Cfg {
    /// For a block that ends with a `Switch`: the value and block of each case, and the block of the default.
    pub fn cases(&self, graph: &Graph, block: BlockId) -> (Vec<(i32, BlockId)>, BlockId) {
        let (&default, others) = self[block].successors.split_last().expect("a switch has a default");
        let case = |&target: &BlockId| match *graph.op(self[target].head) {
            Op::Case(value) => (value, target),
            op => unreachable!("{op:?} is no case"),
        };
        (others.iter().map(case).collect(), default)
    }
}
