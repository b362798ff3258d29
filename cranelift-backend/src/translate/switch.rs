//! A row of equality tests of one integer, as a jump table.

use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{InstBuilder, JumpTableData};
use fanjet_graph::{BlockId, Condition, NodeId, Op, Rep};

use super::Translator;

/// Fewer tests are quicker than an indirect jump.
const MIN_CASES: usize = 5;
/// A table may have this many entries for each case.
const MAX_SPARSENESS: i64 = 16;

impl Translator<'_> {
    /// The integer that `block` ends by testing, and the constant that it is compared with.
    fn test(&self, block: BlockId) -> Option<(NodeId, i64)> {
        let graph = self.graph;
        let end = self.schedule.cfg[block].end;
        let test = matches!(graph.op(end), Op::Branch(_)).then(|| graph.input(end, 0))?;
        let (Op::Compare(Condition::Equal), &[key, case]) = (graph.op(test), graph.inputs(test)) else { return None };
        graph.int_constant(case).filter(|_| graph.rep(key) == Rep::Int32).map(|case| (key, case))
    }

    /// Whether `block` only tests, and nothing else wants the outcome.
    fn is_bare(&self, block: BlockId) -> bool {
        match *self.schedule.nodes(block) {
            [_, _] => true,
            [_, test, end] => self.graph.uses(test) == [end],
            _ => false,
        }
    }

    /// Ends `block` with a jump table, if a row starts there that is worth one.
    pub(super) fn switch(&mut self, block: BlockId) -> bool {
        let (cfg, Some((key, _))) = (&self.schedule.cfg, self.test(block)) else { return false };
        let next = |&from: &BlockId| {
            Some(cfg[from].successors[1])
                .filter(|&next| self.test(next).is_some_and(|(same, _)| same == key) && self.is_bare(next))
        };
        let row: Vec<(BlockId, i64)> =
            std::iter::successors(Some(block), next).filter_map(|block| Some((block, self.test(block)?.1))).collect();
        let (low, high) =
            row.iter().fold((i64::MAX, i64::MIN), |(low, high), &(_, case)| (low.min(case), high.max(case)));
        if row.len() < MIN_CASES || high - low >= MAX_SPARSENESS * row.len() as i64 {
            return false;
        }
        let mut targets = vec![None; (high - low + 1) as usize];
        // A repeated case would leave its block without an edge.
        if row.iter().any(|&(test, case)| targets[(case - low) as usize].replace(cfg[test].successors[0]).is_some()) {
            return false;
        }
        row[1..].iter().for_each(|(test, _)| self.absorbed[test.index()] = true);
        let default = cfg[row[row.len() - 1].0].successors[1];
        let mut edge = |target: BlockId| self.ir.func.dfg.block_call(self.starts[target.index()], &[]);
        let edges: Vec<_> = targets.into_iter().map(|target| edge(target.unwrap_or(default))).collect();
        let table = JumpTableData::new(edge(default), &edges);
        let table = self.ir.func.create_jump_table(table);
        let key = self.value(key);
        let low = self.constant(I32, low as u64);
        let index = self.ir.ins().isub(key, low);
        self.ir.ins().br_table(index, table);
        true
    }
}
