//! Guesses at values that pass through memory, made without regard to aliasing.
//!
//! A guess is only good for choosing what to speculate on. It breaks a circle: a call hides what a field holds until
//! it is inlined, and it cannot be inlined until the field gives up its target.

use rustc_hash::FxHashSet;

use crate::{Field, Graph, NodeId, Op, Regions, Traits};

/// Bounds the loads that one guess looks through.
const MAX_LOADS: u32 = 96;

/// Beyond the end of any allocation that has its elements as inputs.
const MAX_INDEX: u64 = 256;

/// Bounds the fixed nodes that one guess walks back over.
const MAX_STEPS: usize = 400;

/// Bounds the uses of an object that one guess looks through for its stores. Most are states.
const MAX_USES: usize = 2_000;

/// The node that `node` probably equals: itself, unless it is loaded from an object that this graph allocates.
pub fn likely_value(graph: &Graph, node: NodeId) -> NodeId {
    let mut budget = MAX_LOADS;
    follow(graph, node, &mut budget)
}

/// What `field` of `object` probably holds: the last value that this graph stores there.
pub fn likely_field(graph: &Graph, object: NodeId, field: &Field) -> Option<NodeId> {
    let object = likely_value(graph, object);
    graph.op(object).allocates()?;
    let value = stores(graph, object, field)?.max().map(|store| graph.input(store, 1));
    value.or_else(|| graph.initial_value(object, field))
}

/// What a field was last given, on one way to some place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldAt {
    /// The value that was stored, or that the object was made with.
    pub value: NodeId,
    /// Whether the object has been passed to a call since.
    pub was_passed_on: bool,
}

/// What `field` of `object`, which this graph allocates, probably holds after the fixed node `place`.
pub fn likely_field_at(graph: &Graph, object: NodeId, field: &Field, place: NodeId) -> Option<FieldAt> {
    let object = likely_value(graph, object);
    let initial = graph.initial_value(object, field)?;
    let earlier = |&node: &NodeId| match graph.op(node) {
        Op::Merge | Op::Loop => graph.inputs(node).first().copied(),
        _ => graph.previous(node),
    };
    let mut was_passed_on = false;
    std::iter::successors(Some(place), earlier).take(MAX_STEPS).find_map(|node| {
        let value = match graph.op(node) {
            _ if node == object => initial,
            Op::Store(other) if other.offset == field.offset && graph.input(node, 0) == object => graph.input(node, 1),
            op => {
                was_passed_on |= op.clobbers() != Regions::NONE && graph.inputs(node).contains(&object);
                return None;
            }
        };
        Some(FieldAt { value, was_passed_on })
    })
}

/// What a field was last given, on every way to some place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AgreedField {
    /// The value that was stored, or that the object was made with. It is defined on all those ways.
    pub value: NodeId,
    /// Whether any call has run since.
    pub follows_call: bool,
    /// Whether the object has been passed to such a call.
    pub was_passed_on: bool,
}

/// What `field` of the allocation `object` probably holds after the fixed node `place`, if all ways there agree.
///
/// There is no answer inside a loop that is still being built, since the rest of its body may store to the field.
pub fn agreed_field_at(graph: &Graph, object: NodeId, field: &Field, place: NodeId) -> Option<AgreedField> {
    let initial = graph.initial_value(object, field)?;
    let mut agreed = AgreedField { value: Graph::NOTHING, follows_call: false, was_passed_on: false };
    let mut joins = FxHashSet::default();
    let mut ways = vec![place];
    for _ in 0..MAX_STEPS {
        let Some(node) = ways.pop() else { return Some(agreed) };
        let value = match graph.op(node) {
            _ if node == object => initial,
            Op::Store(other) if other.overlaps(field) && likely_value(graph, graph.input(node, 0)) == object => {
                graph.input(node, 1)
            }
            Op::Loop if graph.inputs(node).len() < 2 => return None,
            Op::Merge | Op::Loop => {
                if joins.insert(node) {
                    ways.extend(graph.inputs(node));
                }
                continue;
            }
            op => {
                if op.clobbers().contains(field.region) {
                    agreed.follows_call = true;
                    agreed.was_passed_on |= graph.inputs(node).contains(&object);
                }
                ways.push(graph.previous(node)?);
                continue;
            }
        };
        if agreed.value != Graph::NOTHING && agreed.value != value {
            return None;
        }
        agreed.value = value;
    }
    None
}

fn follow(graph: &Graph, node: NodeId, budget: &mut u32) -> NodeId {
    let index = graph.inputs(node).get(1).and_then(|&index| graph.constant(index));
    let field = &match (graph.op(node), index) {
        _ if *budget == 0 => return node,
        (Op::Load(field), _) => *field,
        (Op::LoadElement(field), Some(index @ 0..MAX_INDEX)) => field.at(index as u32),
        _ => return node,
    };
    *budget -= 1;
    let object = follow(graph, graph.input(node, 0), budget);
    let Some(initial) = graph.initial_value(object, field) else { return node };
    let Some(stores) = stores(graph, object, field) else { return node };
    let mut stored = stores.map(|store| graph.input(store, 1));
    match (stored.next(), stored.next()) {
        (None, _) => follow(graph, initial, budget),
        (Some(value), None) if graph.constant(initial).is_some() => follow(graph, value, budget),
        _ => node,
    }
}

/// None if `object` has too many uses to look through.
fn stores<'g>(graph: &'g Graph, object: NodeId, field: &'g Field) -> Option<impl Iterator<Item = NodeId> + 'g> {
    let is_store = move |&user: &NodeId| {
        graph.traits(user) == Traits::FIXED
            && matches!(graph.op(user), Op::Store(other) if other.offset == field.offset)
            && graph.input(user, 0) == object
    };
    let uses = graph.uses(object);
    (uses.len() <= MAX_USES).then(|| uses.iter().copied().filter(is_store))
}
