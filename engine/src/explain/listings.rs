//! Keeps a compilation's graphs during the run, and adds the IR and assembly of its back end afterwards.

use fanjet_backend::{Hints, Listing};
use fanjet_explain::{Block, ListedLine, Listings, Pass};
use fanjet_graph::{Graph, Origin, Printer};
use fanjet_optimizer::Optimized;
use rustc_hash::FxHashMap;

use super::catalog::Catalog;
use super::decisions::Bodies;
use crate::jit::Backend;

/// The stages of one compilation.
#[derive(Default)]
pub struct Stages {
    passes: Vec<Pass>,
    origins: Vec<Origin>,
    indices: FxHashMap<Origin, u32>,
    /// The graph that an ordinary run would have given the back end.
    finished: Option<(Graph, Hints, Backend)>,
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

    pub fn add_result(&mut self, optimized: &Optimized, backend: Backend) {
        self.finished = Some((optimized.graph.clone(), Hints { vectorize: optimized.has_vector_loop }, backend));
    }

    pub fn into_listings(mut self, catalog: &Catalog, bodies: &Bodies) -> Listings {
        let finished = self.finished.take();
        let is_llvm =
            finished.as_ref().is_some_and(|&(.., backend)| "llvm".parse::<Backend>().is_ok_and(|llvm| llvm == backend));
        let code = finished.map(|(graph, hints, backend)| code_listing(&graph, hints, backend)).unwrap_or_default();
        let ir = code.ir.into_iter().map(|(text, origin)| self.line(text, origin)).collect();
        let (llvm, cranelift) = if is_llvm { (ir, Vec::new()) } else { (Vec::new(), ir) };
        let assembly = code.assembly.into_iter().map(|(text, origin)| self.line(text, origin)).collect();
        let places = self.origins.iter().map(|&origin| bodies.place(catalog, origin)).collect();
        Listings { places, passes: self.passes, llvm, cranelift, assembly }
    }
}

/// If there is no IR to show, the reason takes its place.
fn code_listing(graph: &Graph, hints: Hints, backend: Backend) -> Listing {
    let failure = |error: fanjet_backend::Error| Listing { ir: vec![(error.to_string(), None)], assembly: Vec::new() };
    backend.generator().listing(graph, hints).unwrap_or_else(failure)
}
