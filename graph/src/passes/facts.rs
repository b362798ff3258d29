//! What earlier branches and guards have established, at each point of a walk down the dominator tree.
//!
//! A side of a branch has that branch as its only predecessor, and a guard that fails leaves the code. So each block
//! that one of them dominates runs only with its outcome. Nothing is learned of the operands of a float comparison:
//! with NaN, `!(a < b)` does not give `b <= a`.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::{BlockId, Cfg, Condition, Graph, IntOp, NodeId, Op, Rep, TypeBits};

/// Only this many of the newest facts about an integer bound it, since a row of tests can add any number.
const MAX_BOUNDS: usize = 24;

/// A map whose entries hold in the rest of their block and in the blocks that it dominates. The walk never comes back
/// to those once it has left them, so a key needs only its newest entry.
pub(super) struct Scoped<K, V>(FxHashMap<K, (BlockId, V)>);

impl<K, V> Default for Scoped<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Hash + Eq, V: Copy> Scoped<K, V> {
    pub fn insert(&mut self, block: BlockId, key: K, value: V) {
        self.0.insert(key, (block, value));
    }

    pub fn get(&self, cfg: &Cfg, block: BlockId, key: &K) -> Option<V> {
        self.0.get(key).filter(|(home, _)| cfg.dominates(*home, block)).map(|&(_, value)| value)
    }

    /// The entry that holds in `block`. If there is none, `value` becomes that.
    pub fn get_or_insert(&mut self, cfg: &Cfg, block: BlockId, key: K, value: V) -> V {
        let entry = self.0.entry(key).or_insert((block, value));
        if !cfg.dominates(entry.0, block) {
            *entry = (block, value);
        }
        entry.1
    }
}

/// An integer is below `other` or above it, as signed numbers, or else equal to it unless `strict`.
#[derive(Clone, Copy)]
struct Bound {
    other: NodeId,
    is_upper: bool,
    strict: bool,
}

/// All that is known of one node, but for the bounds in its older records.
#[derive(Clone, Copy)]
struct Record {
    node: NodeId,
    /// Where it was learned.
    block: BlockId,
    /// The index of the node's record before this one.
    older: u32,
    outcome: Option<bool>,
    constant: Option<NodeId>,
    types: Option<TypeBits>,
    bound: Option<Bound>,
}

/// The index of the record that knows nothing.
const BLANK: u32 = 0;

/// The facts of one walk.
pub(super) struct Facts<'a> {
    cfg: &'a Cfg,
    block: BlockId,
    /// Those that hold in that block, oldest first.
    records: Vec<Record>,
    /// By node: the index of its newest record.
    newest: Vec<u32>,
}

impl<'a> Facts<'a> {
    pub fn new(graph: &Graph, cfg: &'a Cfg) -> Self {
        let block = BlockId::default();
        let blank = Record {
            node: Graph::NOTHING,
            block,
            older: BLANK,
            outcome: None,
            constant: None,
            types: None,
            bound: None,
        };
        Self { cfg, block, records: vec![blank], newest: vec![BLANK; graph.id_count()] }
    }

    /// The block that the walk is in.
    pub fn block(&self) -> BlockId {
        self.block
    }

    /// Goes on to the next block [in dominator order](Cfg::in_dominator_order), and forgets what does not hold there.
    pub fn enter(&mut self, block: BlockId) {
        self.block = block;
        while let Some(record) = self.records.pop_if(|record| !self.cfg.dominates(record.block, block)) {
            self.newest[record.node.index()] = record.older;
        }
    }

    #[inline]
    fn known(&self, node: NodeId) -> &Record {
        &self.records[self.newest.get(node.index()).copied().unwrap_or(BLANK) as usize]
    }

    /// A new record of `node`, to add a fact to.
    fn learn(&mut self, node: NodeId) -> &mut Record {
        if node.index() >= self.newest.len() {
            self.newest.resize(node.index() + 1, BLANK);
        }
        let index = self.records.len();
        let older = std::mem::replace(&mut self.newest[node.index()], index as u32);
        self.records.push(Record { node, block: self.block, older, bound: None, ..self.records[older as usize] });
        &mut self.records[index]
    }

    fn bounds(&self, value: NodeId) -> impl Iterator<Item = Bound> + '_ {
        let older = |record: &&Record| (record.older != BLANK).then(|| &self.records[record.older as usize]);
        std::iter::successors(Some(self.known(value)), older).take(MAX_BOUNDS).filter_map(|record| record.bound)
    }

    /// Notes that `condition` is `outcome` from here on.
    pub fn assume(&mut self, graph: &Graph, condition: NodeId, outcome: bool) {
        let mut pending: SmallVec<[(NodeId, bool); 4]> = smallvec![(condition, outcome)];
        while let Some((condition, outcome)) = pending.pop() {
            if self.known(condition).outcome.is_some() {
                continue;
            }
            self.learn(condition).outcome = Some(outcome);
            match (graph.op(condition), graph.inputs(condition), outcome) {
                (Op::Not, &[inner], _) => pending.push((inner, !outcome)),
                (Op::Int(IntOp::And), &[a, b], true) | (Op::Int(IntOp::Or), &[a, b], false) => {
                    pending.extend([(a, outcome), (b, outcome)]);
                }
                _ => self.assume_test(graph, condition, outcome),
            }
        }
    }

    fn assume_test(&mut self, graph: &Graph, condition: NodeId, outcome: bool) {
        match (*graph.op(condition), graph.inputs(condition), outcome) {
            (Op::HasType(types), &[value], _) => {
                self.narrow(graph, value, if outcome { types } else { TypeBits::ANY.without(types) })
            }
            (Op::Compare(_), &[left, _], _) if graph.rep(left) == Rep::Float64 => {}
            (Op::Compare(Condition::Equal), &[left, right], true) if graph.constant(right).is_some() => {
                self.learn(left).constant = Some(right);
                self.narrow(graph, left, graph.ty(right).bits);
            }
            (Op::Compare(kind @ (Condition::Less | Condition::LessOrEqual)), &[left, right], _) => {
                let (low, high) = if outcome { (left, right) } else { (right, left) };
                self.order(low, high, (kind == Condition::Less) == outcome);
            }
            // Without a sign, only a number that is not negative lies below one that is not.
            (Op::Compare(Condition::Below), &[left, right], true) if graph.ty(right).min >= 0 => {
                self.order(left, right, true)
            }
            _ => {}
        }
    }

    fn narrow(&mut self, graph: &Graph, value: NodeId, types: TypeBits) {
        if graph.rep(value) == Rep::Tagged {
            self.learn(value).types = Some(self.types_of(graph, value) & types);
        }
    }

    fn order(&mut self, low: NodeId, high: NodeId, strict: bool) {
        self.learn(low).bound = Some(Bound { other: high, is_upper: true, strict });
        self.learn(high).bound = Some(Bound { other: low, is_upper: false, strict });
    }

    fn types_of(&self, graph: &Graph, value: NodeId) -> TypeBits {
        self.known(value).types.unwrap_or(graph.ty(value).bits)
    }

    /// The constant that `value` equals here, or else `value`.
    pub fn refine(&self, value: NodeId) -> NodeId {
        self.known(value).constant.unwrap_or(value)
    }

    /// The range of an integer here.
    pub fn range(&self, graph: &Graph, value: NodeId) -> crate::Type {
        let mut range = graph.ty(value);
        for Bound { other, is_upper, strict } in self.bounds(value) {
            if is_upper {
                range.max = range.max.min(graph.ty(other).max.saturating_sub(strict.into()));
            } else {
                range.min = range.min.max(graph.ty(other).min.saturating_add(strict.into()));
            }
        }
        range
    }

    /// The outcome of `condition` here, if it is known.
    pub fn decide(&self, graph: &Graph, condition: NodeId) -> Option<bool> {
        if let Some(outcome) = self.known(condition).outcome {
            return Some(outcome);
        }
        match (*graph.op(condition), graph.inputs(condition)) {
            (Op::Constant(bits), _) => Some(bits != 0),
            (Op::Not, &[inner]) => self.decide(graph, inner).map(|outcome| !outcome),
            (Op::HasType(types), &[value]) => {
                let known = self.types_of(graph, value);
                (known.is_within(types) || !known.overlaps(types)).then(|| known.overlaps(types))
            }
            (Op::Compare(_), &[left, _]) if graph.rep(left) == Rep::Float64 => None,
            (Op::Compare(Condition::Equal), &[left, right]) => {
                match (graph.constant(self.refine(left)), graph.constant(self.refine(right))) {
                    (Some(a), Some(b)) => Some(a == b),
                    _ => (!self.types_of(graph, left).overlaps(self.types_of(graph, right))).then_some(false),
                }
            }
            (Op::Compare(kind), &[left, right]) => self.is_ordered(graph, kind, left, right).then_some(true),
            _ => None,
        }
    }

    fn is_ordered(&self, graph: &Graph, kind: Condition, left: NodeId, right: NodeId) -> bool {
        let low = self.range(graph, left);
        let high = self.range(graph, right);
        let strict = kind != Condition::LessOrEqual;
        let is_bound = |bound: Bound| bound.is_upper && bound.other == right && (bound.strict || !strict);
        (kind != Condition::Below || low.min >= 0)
            && (low.max < high.min || (!strict && low.max == high.min) || self.bounds(left).any(is_bound))
    }
}
