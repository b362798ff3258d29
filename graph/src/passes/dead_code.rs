//! Removes the nodes that no effect, exit or result needs. A guard is never dead: a fold may have relied on it.
//!
//! The *roots* are the fixed nodes that are not `REMOVABLE`. A frame state is an input like any other, which keeps all
//! that an exit will need.
//!
//! It looks only at what can have died since it last ran: new nodes, nodes that have lost their last use, and cycles.
//! Each cycle passes through a loop's phi, or through a phi that is its own input, so it asks of just those whether
//! their uses still lead to a root. The verifier checks that this leaves nothing behind.

use fixedbitset::FixedBitSet;

use crate::{Graph, NodeId, Op, Traits};

/// What dead code removal remembers of a graph.
#[derive(Clone, Debug, Default)]
pub(crate) struct Swept {
    /// The nodes below this id have been looked at.
    count: usize,
    /// Those of them through which a cycle can pass.
    cyclic_phis: Vec<NodeId>,
    /// Whether any node has been edited since.
    pub is_stale: bool,
}

/// Removes unneeded nodes, after which use lists are exact.
pub fn remove_dead_code(graph: &mut Graph) {
    if graph.is_swept() {
        return;
    }
    for index in graph.swept.count..graph.id_count() {
        let node = NodeId(index as u32);
        if graph.uses(node).is_empty() && !graph.is_root(node) {
            graph.edges.unused.push(node);
        }
        if graph.is_phi(node) && can_be_in_cycle(graph, node) {
            graph.swept.cyclic_phis.push(node);
        }
    }
    let mut allocations = Vec::new();
    remove_unused(graph, &mut allocations);
    for node in dead_cycles(graph) {
        remove(graph, node, &mut allocations);
    }
    remove_unused(graph, &mut allocations);

    allocations.sort_unstable();
    for (node, name) in allocations {
        graph.unused_allocations.push((name, graph.origin(node)));
    }
    graph.swept.count = graph.id_count();
    graph.swept.is_stale = false;
}

impl Graph {
    /// Whether nothing has changed since dead code was removed.
    pub(crate) fn is_swept(&self) -> bool {
        !self.swept.is_stale && self.swept.count == self.id_count()
    }

    #[inline]
    pub(crate) fn is_root(&self, node: NodeId) -> bool {
        let traits = self.traits(node);
        traits.contains(Traits::FIXED)
            && !traits.contains(Traits::REMOVABLE)
            && (traits.contains(Traits::STARTS_BLOCK) || self.previous(node).is_some())
    }
}

fn can_be_in_cycle(graph: &Graph, phi: NodeId) -> bool {
    let inputs = graph.inputs(phi);
    inputs.first().is_some_and(|&merge| matches!(graph.op(merge), Op::Loop)) || inputs.contains(&phi)
}

fn remove_unused(graph: &mut Graph, allocations: &mut Vec<(NodeId, &'static str)>) {
    while let Some(node) = graph.edges.unused.pop() {
        if graph.uses(node).is_empty() && !graph.is_dead(node) && !graph.is_everywhere(node) && !graph.is_root(node) {
            remove(graph, node, allocations);
        }
    }
}

fn remove(graph: &mut Graph, node: NodeId, allocations: &mut Vec<(NodeId, &'static str)>) {
    if graph.has(node, Traits::FIXED) {
        if let Some(layout) = graph.op(node).allocates() {
            allocations.push((node, graph.layout(layout).name));
        }
        graph.unlink(node);
    }
    graph.kill(node);
}

/// The cyclic phis whose uses lead to no root, and all that those uses lead to.
fn dead_cycles(graph: &mut Graph) -> Vec<NodeId> {
    let mut phis = std::mem::take(&mut graph.swept.cyclic_phis);
    phis.retain(|&phi| !graph.is_dead(phi));
    let mut dead = Vec::new();
    if !phis.is_empty() {
        let mut search = Search::new(graph);
        for &phi in &phis {
            search.from(phi);
        }
        dead = search.visited;
        dead.retain(|node| !search.needed.contains(node.index()));
    }
    graph.swept.cyclic_phis = phis;
    dead
}

/// Follows uses to a root. Between searches, each visited node is either needed or known to be dead.
struct Search<'a> {
    graph: &'a Graph,
    visited: Vec<NodeId>,
    is_visited: FixedBitSet,
    needed: FixedBitSet,
    /// The way so far, with how many uses of each node have been tried.
    path: Vec<(NodeId, usize)>,
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph) -> Self {
        let none = FixedBitSet::with_capacity(graph.id_count());
        Self { graph, visited: Vec::new(), is_visited: none.clone(), needed: none, path: Vec::new() }
    }

    fn from(&mut self, phi: NodeId) {
        let first = self.visited.len();
        self.enter(phi);
        while let Some((node, tried)) = self.path.last_mut() {
            let Some(&user) = self.graph.uses(*node).get(*tried) else {
                self.path.pop();
                continue;
            };
            *tried += 1;
            if self.graph.is_root(user) || self.needed.contains(user.index()) {
                return self.need_path(self.visited.len() - first);
            }
            self.enter(user);
        }
    }

    fn enter(&mut self, node: NodeId) {
        if !self.is_visited.put(node.index()) {
            self.visited.push(node);
            self.path.push((node, 0));
        }
    }

    /// The path has reached a root. The search has visited `count` nodes, and those that it has left again are needed
    /// only if they lead back to the path.
    fn need_path(&mut self, count: usize) {
        self.needed.extend(self.path.iter().map(|(node, _)| node.index()));
        if count == self.path.len() {
            return self.path.clear();
        }
        while let Some((node, _)) = self.path.pop() {
            for &input in self.graph.inputs(node) {
                if self.is_visited.contains(input.index()) && !self.needed.put(input.index()) {
                    self.path.push((input, 0));
                }
            }
        }
    }
}
