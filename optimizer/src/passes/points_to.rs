//! Guesses which values reach each field of the objects that a graph allocates.
//!
//! It ignores the order of things, and all that calls do. So its answers serve only to choose among things that are
//! all correct.

use fanjet_graph::{Field, Graph, NodeId, Op, Rep, Traits};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::emit::VACANT;
use crate::values::JsGraph;

/// Further sources of one value are left out.
const MAX_SOURCES: usize = 6;
/// Each round follows values through at least one more level of objects.
const MAX_ROUNDS: usize = 24;

/// The nodes that a value may come from. None is a phi, or a load from an object of this graph.
pub type Sources = SmallVec<[NodeId; 2]>;

/// An allocation, and the index of a field in its layout.
pub type Place = (NodeId, usize);

#[derive(Default)]
pub struct PointsTo {
    merged: FxHashMap<NodeId, Sources>,
    contents: FxHashMap<Place, Sources>,
    /// The loads and stores of each place.
    accesses: FxHashMap<Place, Vec<NodeId>>,
    /// The allocations that are given to a call, or stored in an object from elsewhere.
    passed_on: FxHashSet<NodeId>,
}

/// Adds `more` to `sources`, and returns whether any was new.
fn extend(sources: &mut Sources, more: &[NodeId]) -> bool {
    let known = sources.len();
    for &source in more {
        if sources.len() < MAX_SOURCES && !sources.contains(&source) {
            sources.push(source);
        }
    }
    sources.len() > known
}

impl PointsTo {
    pub fn new(graph: &Graph) -> Self {
        let mut found = Self::default();
        let nodes: Vec<NodeId> = graph.nodes().filter(|&node| !graph.floats(node)).collect();
        for _ in 0..MAX_ROUNDS {
            let mut changed = false;
            for &node in &nodes {
                changed |= found.visit(graph, node);
            }
            if !changed {
                break;
            }
        }
        for node in nodes {
            found.note_uses(graph, node);
        }
        found
    }

    pub fn sources(&self, graph: &Graph, value: NodeId) -> Sources {
        match graph.op(value) {
            Op::Phi | Op::Load(_) => self.merged.get(&value).cloned().unwrap_or_default(),
            _ if graph.is_op(value, &VACANT) => Sources::new(),
            _ => smallvec![value],
        }
    }

    pub fn contents(&self, place: Place) -> &[NodeId] {
        self.contents.get(&place).map_or(&[], |sources| sources)
    }

    pub fn accesses(&self, place: Place) -> &[NodeId] {
        self.accesses.get(&place).map_or(&[], Vec::as_slice)
    }

    pub fn is_passed_on(&self, allocation: NodeId) -> bool {
        self.passed_on.contains(&allocation)
    }

    /// The places that an access of `field` of `object` may reach.
    pub fn places(&self, graph: &Graph, object: NodeId, field: &Field) -> SmallVec<[Place; 2]> {
        let place = |allocation: NodeId| {
            let layout = graph.layout(graph.op(allocation).allocates()?);
            let position = layout.position(field)?;
            layout.fields[position].overlaps(field).then_some((allocation, position))
        };
        self.sources(graph, object).into_iter().filter_map(place).collect()
    }

    fn may_be_from_elsewhere(&self, graph: &Graph, object: NodeId) -> bool {
        let is_unknown = |&source: &NodeId| graph.op(source).allocates().is_none();
        self.sources(graph, object).iter().any(is_unknown)
    }

    /// Returns whether it found anything new.
    fn visit(&mut self, graph: &Graph, node: NodeId) -> bool {
        let inputs = graph.inputs(node);
        let mut changed = false;
        match graph.op(node) {
            _ if !matches!(graph.rep(node), Rep::Tagged | Rep::None) => {}
            Op::Phi => {
                for &input in &inputs[1..] {
                    let more = self.sources(graph, input);
                    changed |= extend(self.merged.entry(node).or_default(), &more);
                }
            }
            Op::Load(field) => {
                let mut more = Sources::new();
                for place in self.places(graph, inputs[0], field) {
                    extend(&mut more, self.contents(place));
                }
                if self.may_be_from_elsewhere(graph, inputs[0]) {
                    more.push(node);
                }
                changed = extend(self.merged.entry(node).or_default(), &more);
            }
            Op::Store(field) => {
                let more = self.sources(graph, inputs[1]);
                for place in self.places(graph, inputs[0], field) {
                    changed |= extend(self.contents.entry(place).or_default(), &more);
                }
            }
            op if op.allocates().is_some() => {
                for (position, &input) in inputs.iter().enumerate() {
                    let more = self.sources(graph, input);
                    changed |= extend(self.contents.entry((node, position)).or_default(), &more);
                }
            }
            _ => {}
        }
        changed
    }

    fn note_uses(&mut self, graph: &Graph, node: NodeId) {
        let operands = graph.operands(node);
        if let Op::Load(field) | Op::Store(field) = graph.op(node) {
            for place in self.places(graph, operands[0], field) {
                self.accesses.entry(place).or_default().push(node);
            }
        }
        let given = match graph.op(node) {
            Op::Store(_) if self.may_be_from_elsewhere(graph, operands[0]) => &operands[1..],
            Op::StoreElement(_) => &operands[2..],
            op if op.is(Traits::THROWS) => operands,
            _ => &[],
        };
        for &value in given {
            self.passed_on.extend(self.sources(graph, value));
        }
    }
}
