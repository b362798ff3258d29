//! Keeps a compilation's graphs during the run, and adds its LLVM IR and assembly afterwards.

use fanjet_explain::{Block, ListedLine, Listings, Pass};
use fanjet_graph::{Graph, Origin, Printer};
use fanjet_llvm_backend::{Options, listing};
use fanjet_optimizer::Optimized;
use rustc_hash::FxHashMap;

use super::catalog::Catalog;
use super::decisions::Bodies;

/// The stages of one compilation.
#[derive(Default)]
pub struct Stages {
    passes: Vec<Pass>,
    origins: Vec<Origin>,
    indices: FxHashMap<Origin, u32>,
    /// The graph that an ordinary run would have given the back end.
    finished: Option<(Graph, Options)>,
}

impl Stages {
    fn line(&mut self, text: String, origin: Option<Origin>) -> ListedLine {
        let index = |origin| {
            *self.indices.entry(origin).or_insert_with(|| {
                self.origins.push(origin);
                self.origins.len() as u32 - 1
            })
        };
        ListedLine(text, origin.map(index))
    }

    /// Returns how many lines that took.
    pub fn add_pass(&mut self, name: &str, printer: &Printer) -> usize {
        let schedule = printer.schedule();
        let block = |id| Block {
            heading: printer.heading(id),
            loop_depth: schedule.cfg[id].loop_depth,
            successors: schedule.cfg[id].successors.iter().map(|next| next.index()).collect(),
            nodes: schedule.nodes(id)[1..]
                .iter()
                .map(|&node| self.line(printer.line(node), Some(printer.graph().origin(node))))
                .collect(),
        };
        let blocks: Vec<Block> = schedule.cfg.ids().map(block).collect();
        let lines = blocks.iter().map(|block| block.nodes.len()).sum();
        self.passes.push(Pass { name: name.into(), blocks });
        lines
    }

    pub fn add_result(&mut self, optimized: &Optimized) {
        let options = Options { vectorize: optimized.has_vector_loop, ..Options::default() };
        self.finished = Some((optimized.graph.clone(), options));
    }

    pub fn into_listings(mut self, catalog: &Catalog, bodies: &Bodies) -> Listings {
        let code = self.finished.take().map(|(graph, options)| listing(&graph, options));
        let [llvm, assembly] = match code {
            Some(Ok(code)) => [code.ir, code.assembly],
            Some(Err(error)) => [vec![(error.to_string(), None)], Vec::new()],
            None => Default::default(),
        }
        .map(|lines| lines.into_iter().map(|(text, origin)| self.line(text, origin)).collect());
        let places = self.origins.iter().map(|&origin| bodies.place(catalog, origin)).collect();
        Listings { places, passes: self.passes, llvm, assembly }
    }
}
