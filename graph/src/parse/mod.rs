//! Reads a graph from the text that [`Printer`](crate::Printer) writes when its client names nothing.
//!
//! ```text
//! b0:
//!   n: Int32 = Parameter[0]    // any word can name a value
//!   small: Bool = Less n, 10
//!   Branch small -> b1, b2
//! b1:
//!   Return #0x1
//! b2:
//!   Return #0x3
//! ```
//!
//! A constant shows its representation: `true`, `10`, `0x10` for a word, `#0x10` for a tagged value, and `10.0`.
//! Nothing is folded, and the graph need not pass the verifier. The text has no origins, speculations or branch hints.

mod line;
mod operator;

use rustc_hash::FxHashMap;

use self::line::{Heading, Instruction, Line};
use crate::{
    Builder, Claim, Field, Graph, Language, Layout, NodeId, Op, Operator, Origin, Rep, Schedule, Traits, typer, verify,
};

/// What the client's names in a printed graph stand for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vocabulary<'a> {
    /// The text gives a field's offset. All else is taken from the one here that has its name.
    pub fields: &'a [Field],
    /// Of allocations.
    pub layouts: &'a [Layout],
    /// Custom operators and native functions.
    pub operators: &'a [&'static Operator],
    /// Of proofs.
    pub claims: &'a [&'static Claim],
}

/// Text that is not a graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct ParseError {
    /// Counting from 1.
    pub line: usize,
    /// What is wrong there.
    pub problem: String,
}

/// Makes the graph that `text` shows. A parameter that it does not mention is a word.
pub fn parse(text: &str, vocabulary: &Vocabulary, language: &dyn Language) -> Result<Graph, ParseError> {
    let mut parser = Parser {
        graph: Graph::new(&[]),
        vocabulary,
        language,
        values: FxHashMap::default(),
        blocks: FxHashMap::default(),
        current: None,
    };
    // A line can name what comes later, so all nodes are made before any edge.
    let mut lines = Vec::new();
    for (text, number) in text.lines().zip(1..) {
        let at_line = |problem| ParseError { line: number, problem };
        if let Some(line) = line::read(text).map_err(at_line)? {
            let node = parser.declare(&line).map_err(at_line)?;
            lines.push((number, line, node));
        }
    }
    for (number, line, node) in &lines {
        parser.connect(line, *node).map_err(|problem| ParseError { line: *number, problem })?;
    }
    Ok(parser.finish())
}

/// The first and, so far, the last fixed node of a block.
#[derive(Clone, Copy)]
struct Block {
    head: NodeId,
    end: NodeId,
}

struct Parser<'a> {
    graph: Graph,
    vocabulary: &'a Vocabulary<'a>,
    language: &'a dyn Language,
    values: FxHashMap<&'a str, NodeId>,
    blocks: FxHashMap<&'a str, Block>,
    current: Option<&'a str>,
}

impl<'a> Parser<'a> {
    fn declare(&mut self, line: &Line<'a>) -> Result<NodeId, String> {
        match line {
            Line::Heading(heading) => self.declare_block(heading),
            Line::Instruction(instruction) => self.declare_node(instruction),
        }
    }

    fn declare_block(&mut self, heading: &Heading<'a>) -> Result<NodeId, String> {
        // Which side of its branch a plain block is becomes known with the edges.
        let head = match self.current {
            None => Graph::START,
            Some(_) => self.graph.create(heading.head.unwrap_or(Op::IfTrue), Rep::None, &[], Origin::default()),
        };
        if self.blocks.insert(heading.name, Block { head, end: head }).is_some() {
            return Err(format!("there are two blocks named {}", heading.name));
        }
        self.current = Some(heading.name);
        Ok(head)
    }

    fn declare_node(&mut self, instruction: &Instruction<'a>) -> Result<NodeId, String> {
        let block = self.current.and_then(|name| self.blocks.get_mut(name)).ok_or("a block must be started first")?;
        let op = operator::read(instruction, self.vocabulary, &mut self.graph)?;
        let has_value = instruction.name.is_some() && !op.is(Traits::STATE);
        let rep = instruction.rep.unwrap_or(if has_value { Rep::Tagged } else { Rep::None });
        let node = self.graph.create(op, rep, &[], Origin::default());
        match op {
            Op::Phi => self.graph.push_input(node, block.head),
            Op::Parameter(index) => self.graph.declare_parameter(index as usize, rep),
            _ if op.is(Traits::FIXED) => {
                self.graph.link(block.end, node);
                block.end = node;
            }
            _ => {}
        }
        match instruction.name {
            Some(name) if self.values.insert(name, node).is_some() => Err(format!("there are two values named {name}")),
            _ => Ok(node),
        }
    }

    fn connect(&mut self, line: &Line, node: NodeId) -> Result<(), String> {
        match line {
            Line::Heading(heading) => {
                for name in &heading.predecessors {
                    self.graph.push_input(node, self.block(name)?.end);
                }
            }
            Line::Instruction(instruction) => {
                for operand in &instruction.operands {
                    let input = self.value(operand)?;
                    self.graph.push_input(node, input);
                }
                for (side, name) in instruction.targets.iter().enumerate() {
                    self.lead(node, side, self.block(name)?.head)?;
                }
            }
        }
        Ok(())
    }

    fn lead(&mut self, end: NodeId, side: usize, head: NodeId) -> Result<(), String> {
        if *self.graph.op(end) == Op::Switch {
            self.graph.add_arm(end, head);
            return Ok(());
        }
        let mut sides = self.graph.sides(end);
        *sides.get_mut(side).ok_or("only a switch has more than two successors")? = Some(head);
        self.graph.set_sides(end, sides);
        if matches!(self.graph.op(head), Op::IfTrue | Op::IfFalse) {
            self.graph.set_op(head, [Op::IfTrue, Op::IfFalse][side]);
            self.graph.set_previous(head, end);
        }
        Ok(())
    }

    fn block(&self, name: &str) -> Result<Block, String> {
        self.blocks.get(name).copied().ok_or_else(|| format!("there is no block {name}"))
    }

    fn value(&mut self, operand: &str) -> Result<NodeId, String> {
        if operand == "_" {
            return Ok(Graph::NOTHING);
        }
        if let Some(&node) = self.values.get(operand) {
            return Ok(node);
        }
        let (rep, bits) = line::constant(operand).ok_or_else(|| format!("there is no value {operand}"))?;
        Ok(Builder::new(&mut self.graph, self.language).constant(rep, bits))
    }

    /// Numbers and types the nodes, as a builder would have.
    fn finish(mut self) -> Graph {
        let graph = &mut self.graph;
        // The scheduler and the typer count on a graph that is well formed.
        if verify(graph).is_ok() {
            let schedule = Schedule::new(graph);
            for &node in schedule.cfg.ids().flat_map(|block| schedule.nodes(block)) {
                typer::retype(graph, self.language, node);
                if graph.floats(node) {
                    graph.number(graph.digest(node), node);
                }
            }
        }
        self.graph
    }
}
