//! Replaces the bounds and overflow checks of a counted loop with tests of its first and last iteration.
//!
//! It applies where the checked value is the counter plus something that does not change: such a value moves one way,
//! so its two ends bound it. What is left has no exits, and the back end can vectorize it.
//!
//! ```text
//! for (i = a; i < n; i++) guard i + 1 below length
//!     =>    guard n <= a, or a + 1 and n are both below length; for (i = a; i < n; i++)
//! ```
//!
//! The counter's step is checked or exact, so it never wraps, and behind the loop's test it lies between its first
//! value and the limit. The ends are computed in 64 bits, where sums of a few 32-bit values cannot overflow. A loop
//! that breaks early may fail the new guard for nothing. That only exits to the checkpoint, before any turn has run.

use super::loop_scope::{LoopScope, defined_everywhere};
use crate::{
    BlockId, Builder, Cfg, Condition, Conversion, FieldFlags, Graph, IntOp, Loop, NodeId, Op, Rep, SpeculationId,
};

/// Sums deeper than this are left checked.
const MAX_DEPTH: u32 = 8;

/// Predicates every counted loop that has a checkpoint. Returns the `Loop` nodes that now run at most once for each
/// element of some array.
pub fn predicate_loops(builder: &mut Builder) -> Vec<NodeId> {
    let cfg = builder.graph.cfg();
    let mut bounded = Vec::new();
    for body in cfg.loops().iter().rev() {
        let Some(mut scope) = LoopScope::new(builder.graph, &cfg, body) else { continue };
        let Some(counter) = Counter::find(builder.graph, &cfg, body, &mut scope) else { continue };
        if matches!(builder.graph.op(counter.limit), Op::Load(field) if field.flags.contains(FieldFlags::COUNT))
            && counter.rises
            && builder.graph.ty(counter.first).min >= 0
        {
            bounded.push(cfg[body.header].head);
        }
        let mut predicator = Predicator { builder, scope, counter };
        // A check that some iterations skip may be skipped for the very values that would fail it.
        let back_edge = cfg[body.header].predecessors[1];
        let always_runs = |block: &&BlockId| cfg.dominates(counter.body, **block) && cfg.dominates(**block, back_edge);
        for &block in body.blocks.iter().filter(always_runs) {
            for node in cfg.fixed_nodes(predicator.builder.graph, block) {
                if predicator.predicate(node) == Some(Removed::BoundsCheck) {
                    bounded.push(cfg[body.header].head);
                }
            }
        }
    }
    super::clean_up(builder);
    bounded.dedup();
    bounded
}

/// A loop variable that goes from `first` by a constant step while it has not passed `limit`.
#[derive(Clone, Copy)]
struct Counter {
    phi: NodeId,
    first: NodeId,
    limit: NodeId,
    /// Added to `limit`, gives the last value that the body can see.
    slack: i64,
    rises: bool,
    /// The block that the loop's test leads into.
    body: BlockId,
}

impl Counter {
    fn find(graph: &Graph, cfg: &Cfg, body: &Loop, scope: &mut LoopScope) -> Option<Self> {
        let header = cfg[body.header].head;
        let back_edge = cfg[body.header].predecessors[1];
        let mut entered = body.blocks.iter().copied().filter(|&block| cfg.dominates(block, back_edge));
        entered.find_map(|block| {
            let head = cfg[block].head;
            let condition = *graph.operands(graph.previous(head)?).first()?;
            let (Op::Compare(kind @ (Condition::Less | Condition::LessOrEqual)), &[left, right]) =
                (*graph.op(condition), graph.inputs(condition))
            else {
                return None;
            };
            let holds = *graph.op(head) == Op::IfTrue;
            let (low, high) = if holds { (left, right) } else { (right, left) };
            let gap = i64::from((kind == Condition::Less) == holds);
            [(low, high, true, -gap), (high, low, false, gap)].into_iter().find_map(|(phi, limit, rises, slack)| {
                let step = step_of(graph, header, phi)?;
                ((step > 0) == rises && scope.is_invariant(graph, limit)).then(|| Self {
                    phi,
                    first: graph.input(phi, 1),
                    limit,
                    slack,
                    rises,
                    body: block,
                })
            })
        })
    }
}

fn step_of(graph: &Graph, header: NodeId, phi: NodeId) -> Option<i64> {
    let (Op::Phi, Rep::Int32, &[merge, _, next]) = (graph.op(phi), graph.rep(phi), graph.inputs(phi)) else {
        return None;
    };
    let sign = sign_of(graph.op(next))?;
    if merge != header || graph.input(next, 0) != phi {
        return None;
    }
    graph.int_constant(graph.input(next, 1)).filter(|&step| step != 0).map(|step| step * sign)
}

/// 1 for an addition and -1 for a subtraction, if it cannot wrap.
fn sign_of(op: &Op) -> Option<i64> {
    match op {
        Op::Checked(IntOp::Add) | Op::Int(IntOp::ExactAdd) => Some(1),
        Op::Checked(IntOp::Sub) | Op::Int(IntOp::ExactSub) => Some(-1),
        _ => None,
    }
}

#[derive(PartialEq, Eq)]
enum Removed {
    BoundsCheck,
    OverflowCheck,
}

struct Predicator<'a, 'g> {
    builder: &'a mut Builder<'g>,
    scope: LoopScope,
    counter: Counter,
}

impl Predicator<'_, '_> {
    fn predicate(&mut self, node: NodeId) -> Option<Removed> {
        let graph = &*self.builder.graph;
        match *graph.op(node) {
            Op::Checked(kind @ (IntOp::Add | IntOp::Sub)) => {
                let left = graph.input(node, 0);
                let right = graph.input(node, 1);
                let offset = self.offset(node, MAX_DEPTH)?;
                let speculation = self.builder.language.hoisted(self.builder.graph.speculation(node))?;
                // A sum fits 32 bits if, counted from the least integer, it is below 2^32.
                let offset = self.builder.int_with(IntOp::Sub, offset, i32::MIN.into());
                let span = self.builder.word(1 << 32);
                self.require_below(offset, span, speculation);
                let exact = self.builder.int(kind.exact(), left, right);
                self.builder.graph.replace(node, exact);
                Some(Removed::OverflowCheck)
            }
            Op::Guard if *graph.op(graph.input(node, 0)) == Op::Compare(Condition::Below) => {
                let &[index, length] = graph.inputs(graph.input(node, 0)) else { return None };
                if graph.ty(length).min < 0 || !self.scope.is_invariant(graph, length) {
                    return None;
                }
                let offset = self.offset(index, MAX_DEPTH)?;
                let speculation = self.builder.language.hoisted(self.builder.graph.speculation(node))?;
                let length = self.widen(length);
                self.require_below(offset, length, speculation);
                self.builder.graph.remove(node);
                Some(Removed::BoundsCheck)
            }
            _ => None,
        }
    }

    /// How far `value` is from the counter, in 64 bits, if that does not change in the loop.
    fn offset(&mut self, value: NodeId, depth: u32) -> Option<NodeId> {
        let graph = &*self.builder.graph;
        if value == self.counter.phi {
            return Some(self.builder.word(0));
        }
        let depth = depth.checked_sub(1)?;
        if *graph.op(value) == Op::Convert(Conversion::SignExtend) {
            return self.offset(graph.input(value, 0), depth);
        }
        let sign = sign_of(graph.op(value))?;
        let left = graph.input(value, 0);
        let right = graph.input(value, 1);
        let (moving, fixed) =
            if sign > 0 && self.scope.is_invariant(graph, left) { (right, left) } else { (left, right) };
        if !self.scope.is_invariant(graph, fixed) {
            return None;
        }
        let offset = self.offset(moving, depth)?;
        let fixed = self.widen(fixed);
        Some(self.builder.int(if sign > 0 { IntOp::Add } else { IntOp::Sub }, offset, fixed))
    }

    fn widen(&mut self, value: NodeId) -> NodeId {
        match self.builder.graph.rep(value) {
            Rep::Word => value,
            _ => self.builder.convert(Conversion::SignExtend, Rep::Word, value),
        }
    }

    /// Guards, before the loop, that the counter plus `offset` stays in `0..bound`, unless the body never runs.
    fn require_below(&mut self, offset: NodeId, bound: NodeId, speculation: SpeculationId) {
        let Counter { first, limit, slack, rises, .. } = self.counter;
        let first = self.widen(first);
        let limit = self.widen(limit);
        let checkpoint = self.scope.checkpoint;
        self.builder.before(checkpoint, |builder| {
            let last = builder.int_with(IntOp::Add, limit, slack);
            let (low, high) = if rises { (first, last) } else { (last, first) };
            let is_empty = builder.compare(Condition::Less, high, low);
            let [low_fits, high_fits] = [low, high].map(|end| {
                let value = builder.int(IntOp::Add, end, offset);
                builder.compare(Condition::Below, value, bound)
            });
            let fits = builder.int(IntOp::And, low_fits, high_fits);
            let is_safe = builder.int(IntOp::Or, fits, is_empty);
            let is_safe = defined_everywhere(builder, is_safe);
            builder.guard(is_safe, builder.graph.state(checkpoint), speculation);
        });
    }
}
