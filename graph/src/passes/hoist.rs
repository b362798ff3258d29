//! Moves loads and checks that do not change in a loop to just before it.
//!
//! A check that moves exits to the loop's checkpoint, and may fail where the original would never have run; the client
//! then withdraws its consent. A load is safe only after the tests of its object, so it never passes a test of an
//! unchanging object that stays in the loop. Element loads, which also need their bounds check, never move.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::known_memory::{Place, Writes};
use crate::{BlockId, Builder, Cfg, Condition, FieldFlags, Graph, Loop, NodeId, Op, Traits};

/// Hoists invariant loads and checks out of every loop that has a checkpoint, inner loops first.
pub fn hoist_invariants(builder: &mut Builder) {
    let cfg = Cfg::new(builder.graph);
    for body in cfg.loops().iter().rev() {
        if let Some(mut scope) = LoopScope::new(builder.graph, &cfg, body) {
            hoist(builder, &cfg, body, &mut scope);
        }
    }
    super::clean_up(builder);
}

/// Tells which values change in one loop.
pub(super) struct LoopScope {
    /// The `Checkpoint` just before the loop. What leaves the loop goes before it.
    pub checkpoint: NodeId,
    inside: FixedBitSet,
    invariant: FxHashMap<NodeId, bool>,
}

impl LoopScope {
    pub fn new(graph: &Graph, cfg: &Cfg, body: &Loop) -> Option<Self> {
        let entry = graph.input(cfg[body.header].head, 0);
        let checkpoint = graph.previous(entry).filter(|&node| *graph.op(node) == Op::Checkpoint)?;
        let mut inside = FixedBitSet::with_capacity(graph.id_count());
        inside.extend(body.blocks.iter().flat_map(|&block| cfg.fixed_nodes(graph, block)).map(NodeId::index));
        Some(Self { checkpoint, inside, invariant: FxHashMap::default() })
    }

    /// Ask only about values whose fixed inputs have already been moved, or have stayed for good.
    pub fn is_invariant(&mut self, graph: &Graph, node: NodeId) -> bool {
        let mut order = Vec::new();
        let is_new =
            |known: &FxHashMap<NodeId, bool>, node: NodeId| graph.op(node).floats() && !known.contains_key(&node);
        if is_new(&self.invariant, node) {
            crate::schedule::after_inputs(graph, node, &mut order, |input| {
                is_new(&self.invariant, input) && self.invariant.insert(input, false).is_none()
            });
        }
        for floating in order {
            let is_invariant = graph.inputs(floating).iter().all(|&input| self.is_known_invariant(graph, input));
            self.invariant.insert(floating, is_invariant);
        }
        self.is_known_invariant(graph, node)
    }

    fn is_known_invariant(&self, graph: &Graph, node: NodeId) -> bool {
        match graph.op(node) {
            Op::Phi => !self.inside.contains(graph.input(node, 0).index()),
            op if op.floats() => self.invariant[&node],
            _ => !self.inside.contains(node.index()),
        }
    }
}

/// What may still leave a block and those that it dominates.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Movable {
    Nothing,
    ChecksOnly,
    Everything,
}

fn hoist(builder: &mut Builder, cfg: &Cfg, body: &Loop, scope: &mut LoopScope) {
    let graph = &*builder.graph;
    let writes = Writes::of(graph, body.blocks.iter().flat_map(|&block| cfg.fixed_nodes(graph, block)));
    let mut movable_after: FxHashMap<BlockId, Movable> = FxHashMap::default();
    for &block in &body.blocks {
        let graph = &*builder.graph;
        let mut movable = movable_after.get(&cfg[block].dominator).copied().unwrap_or(Movable::Everything);
        // The arms of an unchanging branch often contradict each other.
        if let Some(branch) = graph.previous(cfg[block].head)
            && graph.operands(branch).first().is_none_or(|&condition| scope.is_invariant(graph, condition))
        {
            movable = Movable::Nothing;
        }
        for node in cfg.fixed_nodes(graph, block).into_iter().skip(1) {
            let graph = &*builder.graph;
            let is_invariant = graph.operands(node).iter().all(|&input| scope.is_invariant(graph, input));
            let may_move = is_invariant && cfg[block].loop_header == Some(body.header);
            if !(may_move && try_move(builder, scope, &writes, node, movable))
                && tests_layout(builder.graph, scope, node)
            {
                movable = movable.min(Movable::ChecksOnly);
            }
        }
        movable_after.insert(block, movable);
    }
}

fn try_move(builder: &mut Builder, scope: &mut LoopScope, writes: &Writes, node: NodeId, movable: Movable) -> bool {
    let graph = &mut *builder.graph;
    match (*graph.op(node), Place::of(graph, node)) {
        (Op::Load(field), Some(place)) if movable == Movable::Everything => {
            let is_constant = field.flags.contains(FieldFlags::IMMUTABLE) && !writes.stores_to(graph, &place);
            if field.flags.contains(FieldFlags::VOLATILE) || (!is_constant && writes.can_change(graph, &place)) {
                return false;
            }
        }
        (op, _) if op.is(Traits::DEREFERENCES) && movable != Movable::Everything => return false,
        (op, _) if op.is(Traits::CHECK) && movable >= Movable::ChecksOnly => {
            let Some(speculation) = builder.language.hoisted(graph.speculation(node)) else { return false };
            graph.nodes[node.index()].speculation = speculation;
            graph.set_input(node, graph.inputs(node).len() - 1, graph.state(scope.checkpoint));
        }
        _ => return false,
    }
    graph.unlink(node);
    graph.insert_before(scope.checkpoint, node);
    scope.inside.remove(node.index());
    true
}

/// Whether `node` may be what makes a later load from an unchanging object safe.
fn tests_layout(graph: &Graph, scope: &mut LoopScope, node: NodeId) -> bool {
    match graph.op(node) {
        Op::Load(field) | Op::Store(field) => {
            field.flags.contains(FieldFlags::DESCRIBES_LAYOUT) && scope.is_invariant(graph, graph.input(node, 0))
        }
        Op::Guard | Op::Branch(_) => is_layout_test(graph, scope, graph.input(node, 0)),
        _ => false,
    }
}

/// Any unchanging test counts, but for an ordering of plain numbers.
fn is_layout_test(graph: &Graph, scope: &mut LoopScope, condition: NodeId) -> bool {
    let inputs = graph.inputs(condition);
    match graph.op(condition) {
        Op::Compare(Condition::Less | Condition::LessOrEqual) => false,
        Op::Not | Op::Int(_) => inputs.iter().any(|&input| is_layout_test(graph, scope, input)),
        _ => scope.is_invariant(graph, condition),
    }
}
