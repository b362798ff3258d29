//! The one place that threads effects and control. Every node is reduced and numbered as it is added.

use smallvec::SmallVec;

use crate::graph::Inputs;
use crate::numbering::Digest;
use crate::reducer::reduce_node;
use crate::{
    BranchHint, Graph, Language, NodeId, Op, Operator, Origin, Reduction, Regions, Rep, SpeculationId, Traits, typer,
};

/// The open end of a path, or nothing if the path cannot run.
#[derive(Debug)]
#[must_use = "a path must be continued or ended"]
pub struct Edge(Option<NodeId>);

impl Edge {
    /// Whether the path can run.
    pub fn is_reachable(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn after(end: NodeId) -> Self {
        Self(Some(end))
    }

    pub(crate) fn into_end(self) -> Option<NodeId> {
        self.0
    }
}

/// A place that paths lead to, each with the same number of values.
#[derive(Debug, Default)]
pub struct Label {
    paths: Vec<(NodeId, Inputs)>,
}

impl Label {
    /// Whether any path leads here.
    pub fn is_reachable(&self) -> bool {
        !self.paths.is_empty()
    }
}

/// A loop whose back edge is still to come.
#[derive(Debug)]
#[must_use = "a loop must be ended"]
pub struct LoopHeader {
    node: Option<NodeId>,
    /// The loop's variables.
    pub phis: Vec<NodeId>,
}

/// Adds nodes at a cursor. Where the cursor cannot be reached, fixed nodes are dropped and give [`Graph::NOTHING`].
pub struct Builder<'a> {
    /// The graph being built.
    pub graph: &'a mut Graph,
    /// The client.
    pub language: &'a dyn Language,
    /// Given to each new node.
    pub origin: Origin,
    /// Where exceptions go. With none, they leave the function.
    pub handler: Option<Label>,
    cursor: Option<NodeId>,
    folds: bool,
}

impl<'a> Builder<'a> {
    /// A builder at the entry of an empty graph, or one for editing a finished graph.
    pub fn new(graph: &'a mut Graph, language: &'a dyn Language) -> Self {
        let cursor = graph.next(Graph::START).is_none().then_some(Graph::START);
        Self { graph, language, origin: Origin::default(), handler: None, cursor, folds: true }
    }

    /// A builder that leaves its nodes for [`reduce`](crate::reduce), so that the folds can be tested against them.
    pub fn verbatim(graph: &'a mut Graph, language: &'a dyn Language) -> Self {
        Self { folds: false, ..Self::new(graph, language) }
    }

    /// Whether the cursor can be reached.
    pub fn is_reachable(&self) -> bool {
        self.cursor.is_some()
    }

    /// The fixed node that the next one will follow.
    pub fn last_fixed(&self) -> Option<NodeId> {
        self.cursor
    }

    /// Adds a node, or finds one with the same value.
    pub fn add(&mut self, op: Op, rep: Rep, inputs: &[NodeId]) -> NodeId {
        self.add_speculative(op, rep, inputs, SpeculationId::default())
    }

    /// Adds a node that tests `speculation`. Its last input is the state that it exits to.
    pub fn add_speculative(&mut self, op: Op, rep: Rep, inputs: &[NodeId], speculation: SpeculationId) -> NodeId {
        let floats = op.floats();
        let digest = floats.then(|| Digest::of(&op, rep, inputs));
        if let Some(equal) = digest.and_then(|digest| self.graph.find_equal(digest, &op, rep, inputs)) {
            return equal;
        }
        if self.cursor.is_none() && (!floats || (!op.is(Traits::STATE) && inputs.contains(&Graph::NOTHING))) {
            return Graph::NOTHING;
        }
        let node = self.graph.create(op, rep, inputs, self.origin);
        self.graph.nodes[node.index()].speculation = speculation;
        typer::retype(self.graph, self.language, node);
        let reduction = if self.folds {
            reduce_node(self, node)
        } else {
            self.graph.touch(node);
            Reduction::Unchanged
        };
        match reduction {
            Reduction::Replace(value) => {
                self.graph.kill(node);
                return value;
            }
            Reduction::AlwaysExits => self.append_exit(node),
            Reduction::Unchanged => match digest {
                Some(digest) => self.graph.number(digest, node),
                None => self.append(node),
            },
        }
        if floats || self.cursor.is_some() { node } else { Graph::NOTHING }
    }

    fn append(&mut self, node: NodeId) {
        let Some(cursor) = self.cursor else { return self.graph.kill(node) };
        self.graph.insert_after(cursor, node);
        self.cursor = (!self.graph.has(node, Traits::ENDS_BLOCK)).then_some(node);
        if self.graph.has(node, Traits::THROWS) && self.handler.is_some() {
            let (threw, returned) = self.split(Op::Catch, &[]);
            self.resume(threw);
            self.throw();
            self.resume(returned);
        }
    }

    fn append_exit(&mut self, node: NodeId) {
        self.append(node);
        if self.graph.next(node).is_some() {
            // In the middle of a block, the caller still holds nodes that the exit would remove.
            self.graph.touch(node);
        } else if self.cursor.take().is_some() {
            self.graph.always_exit(node);
        }
    }

    /// Leaves the current path open, to go on with later.
    pub fn suspend(&mut self) -> Edge {
        Edge(self.cursor.take())
    }

    /// Goes on with `edge`. The current path must have ended.
    pub fn resume(&mut self, edge: Edge) {
        debug_assert!(self.cursor.is_none(), "a path was left open");
        self.cursor = edge.0;
    }

    /// Ends the current path with a branch, and gives its true and false paths.
    pub fn branch(&mut self, condition: NodeId, hint: BranchHint) -> (Edge, Edge) {
        match *self.graph.op(condition) {
            Op::Constant(0) => (Edge(None), self.suspend()),
            Op::Constant(_) => (self.suspend(), Edge(None)),
            Op::Not => {
                let (if_true, if_false) = self.branch(self.graph.input(condition, 0), hint.reversed());
                (if_false, if_true)
            }
            _ => self.split(Op::Branch(hint), &[condition]),
        }
    }

    fn split(&mut self, op: Op, inputs: &[NodeId]) -> (Edge, Edge) {
        let Some(cursor) = self.cursor.take() else { return (Edge(None), Edge(None)) };
        let split = self.graph.create(op, Rep::None, inputs, self.origin);
        self.graph.link(cursor, split);
        let successors = [Op::IfTrue, Op::IfFalse].map(|op| {
            let successor = self.graph.create(op, Rep::None, &[], self.origin);
            self.graph.set_previous(successor, split);
            Some(successor)
        });
        self.graph.set_sides(split, successors);
        (Edge(successors[0]), Edge(successors[1]))
    }

    /// Ends the current path at `label`.
    pub fn goto(&mut self, label: &mut Label, values: &[NodeId]) {
        if let Some(cursor) = self.cursor.take() {
            label.paths.push((cursor, Inputs::from_slice(values)));
        }
    }

    /// Goes to `label` if `condition` holds, and otherwise goes on.
    pub fn goto_if(&mut self, condition: NodeId, hint: BranchHint, label: &mut Label, values: &[NodeId]) {
        let (if_true, if_false) = self.branch(condition, hint);
        self.resume(if_true);
        self.goto(label, values);
        self.resume(if_false);
    }

    /// Goes on if `condition` holds, and otherwise goes to `label`. The hint is for `condition`.
    pub fn goto_unless(&mut self, condition: NodeId, hint: BranchHint, label: &mut Label, values: &[NodeId]) {
        let negated = self.not(condition);
        self.goto_if(negated, hint.reversed(), label, values);
    }

    /// Goes on at `label`, and gives the merged values: none if no path leads there. A value that is
    /// [`Graph::NOTHING`] on one path is nothing after the merge. The current path must have ended.
    pub fn bind(&mut self, mut label: Label) -> SmallVec<[NodeId; 4]> {
        if label.paths.len() <= 1 {
            let (cursor, values) = label.paths.pop().unzip();
            self.resume(Edge(cursor));
            return values.unwrap_or_default();
        }
        let merge = self.graph.create(Op::Merge, Rep::None, &[], self.origin);
        for &(end, _) in &label.paths {
            self.lead_into(end, merge);
        }
        self.resume(Edge(Some(merge)));
        let (_, mut merged) = label.paths[0].clone();
        let mut column = Inputs::from_elem(Graph::NOTHING, label.paths.len());
        for (index, value) in merged.iter_mut().enumerate() {
            for (entry, (_, values)) in column.iter_mut().zip(&label.paths) {
                *entry = values[index];
            }
            *value = self.phi(merge, &column);
        }
        merged
    }

    /// Like [`bind`](Self::bind), for a label with one value.
    pub fn bind_value(&mut self, label: Label) -> NodeId {
        self.bind(label).first().copied().unwrap_or(Graph::NOTHING)
    }

    /// The value that is `values[i]` when `merge` is reached through its predecessor `i`.
    pub fn phi(&mut self, merge: NodeId, values: &[NodeId]) -> NodeId {
        if values.contains(&Graph::NOTHING) {
            return Graph::NOTHING;
        }
        if values.iter().all(|&value| value == values[0]) {
            return values[0];
        }
        let mut inputs = Inputs::from_elem(merge, values.len() + 1);
        inputs[1..].copy_from_slice(values);
        let phi = self.graph.create(Op::Phi, self.graph.rep(values[0]), &inputs, self.graph.origin(merge));
        typer::retype(self.graph, self.language, phi);
        phi
    }

    /// A phi of `merge` whose values are itself until they are set, so that they can depend on it.
    pub fn open_phi(&mut self, merge: NodeId, rep: Rep) -> NodeId {
        let phi = self.graph.create(Op::Phi, rep, &[merge], self.graph.origin(merge));
        for _ in 0..self.graph.inputs(merge).len() {
            self.graph.push_input(phi, phi);
        }
        phi
    }

    fn lead_into(&mut self, end: NodeId, merge: NodeId) {
        let goto = self.graph.create(Op::Goto, Rep::None, &[], self.origin);
        self.graph.link(end, goto);
        self.graph.set_sides(goto, [Some(merge), None]);
        self.graph.push_input(merge, goto);
    }

    /// Starts a loop whose variables begin as `values`.
    pub fn begin_loop(&mut self, values: &[NodeId]) -> LoopHeader {
        let Some(cursor) = self.cursor else { return LoopHeader { node: None, phis: values.to_vec() } };
        let node = self.graph.create(Op::Loop, Rep::None, &[], self.origin);
        self.lead_into(cursor, node);
        self.cursor = Some(node);
        let mut phi = |value: NodeId| self.graph.create(Op::Phi, self.graph.rep(value), &[node, value], self.origin);
        LoopHeader { node: Some(node), phis: values.iter().map(|&value| phi(value)).collect() }
    }

    /// Ends the current path with the loop's back edge. If there is none, the reducers remove the loop.
    pub fn end_loop(&mut self, header: LoopHeader, values: &[NodeId]) {
        if let (Some(node), Some(cursor)) = (header.node, self.cursor.take()) {
            self.lead_into(cursor, node);
            for (&phi, &value) in header.phis.iter().zip(values) {
                self.graph.push_input(phi, value);
            }
        }
    }

    /// Ends the current path by passing the pending exception on.
    pub fn throw(&mut self) {
        match self.handler.take() {
            Some(mut handler) => {
                self.goto(&mut handler, &[]);
                self.handler = Some(handler);
            }
            None => {
                self.add(Op::Unwind, Rep::None, &[]);
            }
        }
    }

    /// Runs `build` with the cursor just before the fixed `node`. It may add no control flow.
    pub fn before<T>(&mut self, node: NodeId, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer_cursor = self.cursor;
        let outer_origin = self.origin;
        let outer_handler = self.handler.take();
        self.cursor = self.graph.previous(node);
        self.origin = self.graph.origin(node);
        let result = build(self);
        self.cursor = outer_cursor;
        self.origin = outer_origin;
        self.handler = outer_handler;
        result
    }

    /// Builds control flow just before the fixed `node`.
    pub fn insert(&mut self, node: NodeId, build: impl FnOnce(&mut Self)) {
        /// Holds a place in the chain for what is spliced in.
        static PLACE: Operator = Operator::fixed("Place", Rep::Bool, Traits::FIXED, Regions::NONE);
        let place = self.before(node, |builder| builder.custom(&PLACE, 0, &[]));
        self.splice(place, |builder| {
            build(builder);
            Graph::NOTHING
        });
    }

    /// Replaces the fixed `node` with whatever `build` adds, and its value with the one that `build` gives.
    /// Exceptions go where those of `node` went.
    pub fn splice(&mut self, node: NodeId, build: impl FnOnce(&mut Self) -> NodeId) {
        let (after_throw, after_return) = match self.graph.catch_of(node) {
            Some(catch) => {
                let rest = self.graph.sides(catch).map(|successor| {
                    let rest = self.graph.cut_after(successor?);
                    self.graph.kill(successor?);
                    rest
                });
                self.graph.kill(catch);
                rest.into()
            }
            None => (None, self.graph.cut_after(node)),
        };
        self.cursor = self.graph.previous(node);
        self.graph.cut_after(self.cursor.expect("a fixed node has a predecessor"));
        self.origin = self.graph.origin(node);
        self.handler = if after_throw.is_some() { Some(Label::default()) } else { None };

        let value = build(self);

        let returned = self.cursor.take();
        let handler = self.handler.take().unwrap_or_default();
        self.bind(handler);
        let ends = [(returned, after_return), (self.cursor.take(), after_throw)];
        if returned.is_some() {
            self.graph.replace_uses(node, value);
        }
        self.graph.kill(node);
        let mut cut_off = Vec::new();
        for path in ends {
            match path {
                (Some(end), Some(rest)) => self.graph.link(end, rest),
                (None, Some(rest)) => cut_off.push(rest),
                (_, None) => {}
            }
        }
        self.graph.kill_paths(cut_off);
    }

    /// Moves the cursor to the open end `node`.
    pub(crate) fn resume_after(&mut self, node: NodeId) {
        self.resume(Edge(Some(node)));
    }
}

impl BranchHint {
    /// The hint for the negated condition.
    pub fn reversed(self) -> Self {
        match self {
            Self::None => Self::None,
            Self::Likely => Self::Unlikely,
            Self::Unlikely => Self::Likely,
        }
    }
}
