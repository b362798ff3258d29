//! What earlier branches and guards have established, at each point of a walk over the blocks in order.
//!
//! A side of a branch has that branch as its only predecessor, and a guard that fails leaves the code. So each block
//! that one of them dominates runs only with its outcome. Nothing is learned of the operands of a float comparison:
//! with NaN, `!(a < b)` does not give `b <= a`.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::{BlockId, Cfg, Condition, Graph, IntOp, NodeId, Op, Rep, TypeBits};

/// A map whose entries hold in the rest of their block and in the blocks that it dominates.
pub(super) struct Scoped<K, V>(FxHashMap<K, SmallVec<[(BlockId, V); 1]>>);

impl<K, V> Default for Scoped<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Hash + Eq, V: Copy> Scoped<K, V> {
    pub fn insert(&mut self, block: BlockId, key: K, value: V) {
        self.0.entry(key).or_default().push((block, value));
    }

    /// The entries that hold in `block`, newest first.
    pub fn all<'a>(&'a self, cfg: &'a Cfg, block: BlockId, key: &K) -> impl Iterator<Item = V> + use<'a, K, V> {
        let entries = self.0.get(key).into_iter().flatten().rev();
        entries.filter(move |(home, _)| cfg.dominates(*home, block)).map(|&(_, value)| value)
    }

    pub fn get(&self, cfg: &Cfg, block: BlockId, key: &K) -> Option<V> {
        self.all(cfg, block, key).next()
    }
}

/// `left < right`, or `left <= right`, as signed integers.
#[derive(Clone, Copy)]
struct Order {
    other: NodeId,
    strict: bool,
}

/// The facts of one walk.
pub(super) struct Facts<'a> {
    cfg: &'a Cfg,
    /// The block that the walk is in.
    pub block: BlockId,
    outcomes: Scoped<NodeId, bool>,
    constants: Scoped<NodeId, NodeId>,
    types: Scoped<NodeId, TypeBits>,
    upper_bounds: Scoped<NodeId, Order>,
    lower_bounds: Scoped<NodeId, Order>,
}

impl<'a> Facts<'a> {
    pub fn new(cfg: &'a Cfg) -> Self {
        let (outcomes, constants, types, upper_bounds, lower_bounds) = Default::default();
        Self { cfg, block: BlockId::default(), outcomes, constants, types, upper_bounds, lower_bounds }
    }

    /// Notes that `condition` is `outcome` from here on.
    pub fn assume(&mut self, graph: &Graph, condition: NodeId, outcome: bool) {
        let mut pending: SmallVec<[(NodeId, bool); 4]> = smallvec![(condition, outcome)];
        while let Some((condition, outcome)) = pending.pop() {
            if self.outcomes.get(self.cfg, self.block, &condition).is_some() {
                continue;
            }
            self.outcomes.insert(self.block, condition, outcome);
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
                self.constants.insert(self.block, left, right);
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
            self.types.insert(self.block, value, self.types_of(graph, value) & types);
        }
    }

    fn order(&mut self, low: NodeId, high: NodeId, strict: bool) {
        self.upper_bounds.insert(self.block, low, Order { other: high, strict });
        self.lower_bounds.insert(self.block, high, Order { other: low, strict });
    }

    fn types_of(&self, graph: &Graph, value: NodeId) -> TypeBits {
        self.types.get(self.cfg, self.block, &value).unwrap_or(graph.ty(value).bits)
    }

    /// The constant that `value` equals here, or else `value`.
    pub fn refine(&self, value: NodeId) -> NodeId {
        self.constants.get(self.cfg, self.block, &value).unwrap_or(value)
    }

    /// The range of an integer here.
    pub fn range(&self, graph: &Graph, value: NodeId) -> crate::Type {
        let mut range = graph.ty(value);
        for Order { other, strict } in self.upper_bounds.all(self.cfg, self.block, &value) {
            range.max = range.max.min(graph.ty(other).max.saturating_sub(strict.into()));
        }
        for Order { other, strict } in self.lower_bounds.all(self.cfg, self.block, &value) {
            range.min = range.min.max(graph.ty(other).min.saturating_add(strict.into()));
        }
        range
    }

    /// The outcome of `condition` here, if it is known.
    pub fn decide(&self, graph: &Graph, condition: NodeId) -> Option<bool> {
        if let Some(outcome) = self.outcomes.get(self.cfg, self.block, &condition) {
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
        let is_bound = |order: Order| order.other == right && (order.strict || !strict);
        (kind != Condition::Below || low.min >= 0)
            && (low.max < high.min
                || (!strict && low.max == high.min)
                || self.upper_bounds.all(self.cfg, self.block, &left).any(is_bound))
    }
}
