//! Prints a graph as scheduled text or as DOT. Nodes are renumbered in order, so the text is the same on every run.
//! [`parse`](crate::parse) reads it back.

use std::fmt::Write;

use petgraph::dot::{Config, Dot};
use petgraph::graph::DiGraph;

use crate::{BlockId, Graph, NodeId, Op, Rep, Schedule, Traits};

/// Prints one graph.
pub struct Printer<'a> {
    graph: &'a Graph,
    schedule: Schedule,
    numbers: Vec<Option<usize>>,
    name: &'a dyn Fn(NodeId) -> Option<String>,
}

impl<'a> Printer<'a> {
    /// `name` may give a constant a stable name, or describe the parameters of another node.
    pub fn new(graph: &'a Graph, name: &'a dyn Fn(NodeId) -> Option<String>) -> Self {
        let schedule = Schedule::new(graph);
        let mut numbers = vec![None; graph.id_count()];
        let nodes = schedule.cfg.ids().flat_map(|block| schedule.nodes(block));
        let values = nodes.filter(|&&node| graph.rep(node) != Rep::None || graph.has(node, Traits::STATE));
        for (number, node) in values.enumerate() {
            numbers[node.index()] = Some(number);
        }
        Self { graph, schedule, numbers, name }
    }

    /// The graph that is printed.
    pub fn graph(&self) -> &Graph {
        self.graph
    }

    /// The schedule that is printed.
    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// The whole graph, block by block.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for block in self.schedule.cfg.ids() {
            _ = writeln!(text, "{}", self.heading(block));
            for &node in &self.schedule.nodes(block)[1..] {
                _ = writeln!(text, "  {}", self.line(node));
            }
        }
        text
    }

    /// The graph for Graphviz: control edges are bold, edges to states are dotted.
    pub fn dot(&self) -> String {
        let mut drawing = DiGraph::new();
        let mut drawn = vec![None; self.graph.id_count()];
        let nodes: Vec<NodeId> =
            self.schedule.cfg.ids().flat_map(|block| self.schedule.nodes(block)).copied().collect();
        for &node in &nodes {
            drawn[node.index()] = Some(drawing.add_node(self.line(node)));
        }
        for &node in &nodes {
            let values = self.graph.inputs(node).iter().map(|&input| match self.graph.op(input) {
                Op::Goto => (input, "style=bold"),
                op if op.is(Traits::STATE) => (input, "style=dotted"),
                _ => (input, ""),
            });
            for (source, style) in values.chain(self.graph.previous(node).map(|previous| (previous, "style=bold"))) {
                if let (Some(from), Some(to)) = (drawn[source.index()], drawn[node.index()]) {
                    drawing.add_edge(from, to, style);
                }
            }
        }
        let edge = |_, edge: petgraph::graph::EdgeReference<&str>| edge.weight().to_string();
        Dot::with_attr_getters(&drawing, &[Config::EdgeNoLabel], &edge, &|_, _| "shape=box".into()).to_string()
    }

    /// The first line of a block.
    pub fn heading(&self, id: BlockId) -> String {
        let block = &self.schedule.cfg[id];
        let sources = block.predecessors.iter().map(BlockId::to_string).collect::<Vec<_>>().join(", ");
        match self.graph.op(block.head) {
            Op::Loop => format!("{id}: loop from {sources}"),
            Op::Merge => format!("{id}: merge from {sources}"),
            Op::Case(value) => format!("{id}: case {value}"),
            Op::Default => format!("{id}: default"),
            _ => format!("{id}:"),
        }
    }

    /// One node with its inputs.
    pub fn line(&self, node: NodeId) -> String {
        let graph = self.graph;
        let mut line = match (self.numbers[node.index()], graph.rep(node)) {
            (None, _) => String::new(),
            (_, Rep::None | Rep::Tagged) => format!("{} = ", self.reference(node)),
            (_, rep) => format!("{}: {rep:?} = ", self.reference(node)),
        };
        let (mnemonic, parameters) = self.mnemonic(node);
        line += &mnemonic;
        if let Some(parameters) = (self.name)(node).or(parameters) {
            _ = write!(line, "[{parameters}]");
        }
        let inputs =
            graph.inputs(node).iter().filter(|&&input| !matches!(graph.op(input), Op::Merge | Op::Loop | Op::Goto));
        for (index, &input) in inputs.enumerate() {
            _ = write!(line, "{} {}", if index == 0 { "" } else { "," }, self.reference(input));
        }
        if graph.has(node, Traits::ENDS_BLOCK) {
            let targets = graph.successors(node).filter_map(|next| self.schedule.cfg.block_of(next));
            for (index, block) in targets.enumerate() {
                _ = write!(line, "{} {block}", if index == 0 { " ->" } else { "," });
            }
        }
        line
    }

    fn reference(&self, node: NodeId) -> String {
        match (self.graph.op(node), self.numbers[node.index()]) {
            (Op::Constant(bits), _) => (self.name)(node).unwrap_or_else(|| match self.graph.rep(node) {
                Rep::Bool => (*bits != 0).to_string(),
                Rep::Int32 => (*bits as i32).to_string(),
                Rep::Float64 => format!("{:?}", f64::from_bits(*bits)),
                Rep::Tagged => format!("#{bits:#x}"),
                Rep::Word | Rep::None => format!("{bits:#x}"),
            }),
            (Op::Nothing, _) => "_".into(),
            (op, Some(number)) => format!("{}{number}", if op.is(Traits::STATE) { 's' } else { 'v' }),
            (_, None) => node.to_string(),
        }
    }

    fn mnemonic(&self, node: NodeId) -> (String, Option<String>) {
        let op = self.graph.op(node);
        let spelled = format!("{op:?}");
        let variant = spelled.split('(').next().unwrap_or_default().to_owned();
        let parameters = match op {
            Op::Int(op) => return (format!("{op:?}"), None),
            Op::Float(op) => return (format!("{op:?}"), None),
            Op::FloatUnary(op) => return (format!("{op:?}"), None),
            Op::Compare(condition) => return (format!("{condition:?}"), None),
            Op::Convert(conversion) => return (format!("{conversion:?}"), None),
            Op::Checked(op) => return (format!("Checked{op:?}"), None),
            Op::Custom(operator, parameter) => {
                return (operator.name.into(), (*parameter != 0).then(|| parameter.to_string()));
            }
            Op::CallNative(function) => function.name.into(),
            Op::Proof(claim) => claim.name.into(),
            Op::Parameter(number) | Op::VirtualObject(number) | Op::StackSlot(number, 0) => number.to_string(),
            Op::StackSlot(size, number) => format!("{size}/{number}"),
            Op::HasType(types) => format!("{:#x}", types.0),
            Op::Load(field) | Op::Read(field) | Op::Store(field) | Op::LoadElement(field) | Op::StoreElement(field) => {
                field.to_string()
            }
            Op::Allocate(layout) | Op::ObjectState(layout) => self.graph.layout(*layout).name.into(),
            Op::CreateClosure(layout, cell) => format!("{}/{}", self.graph.layout(*layout).name, cell.0),
            Op::Call(info) | Op::Construct(info) => format!("frequency {}", info.frequency),
            Op::FrameState(info) if info.resume == 0 => format!("{}@{}", info.inlining, info.position),
            Op::FrameState(info) => format!("{}@{}/{}", info.inlining, info.position, info.resume),
            _ => return (variant, None),
        };
        (variant, Some(parameters))
    }
}
