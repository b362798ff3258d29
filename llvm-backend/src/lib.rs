//! Turns a machine-level graph into native code with LLVM.
//!
//! The graph must hold no operator that its client has to lower: no allocation, barrier, type test, proof, call,
//! catch, unwind or custom operator. [`compile`] gives code to run in this process; [`emit`] gives text or an object
//! file.

#![warn(missing_docs)]

mod failure;
mod listing;
mod machines;
mod memory;
mod session;
pub mod stack_map;
mod target;
mod translate;

use fanjet_backend::{Backend, Form, Hints, NativeCode};
pub use fanjet_backend::{Error, Listing};
use fanjet_graph::{ExitHandler, Graph};
pub use listing::listing;
pub use session::{Cpu, Format, Options, compile, emit};
use translate::Purpose;

/// What the function is called where its client gives it no name.
const FUNCTION_NAME: &str = "compiled";

/// Up to about 3,000 nodes LLVM's time is linear. Code with many branches or loops then grows with the square, and by
/// this size takes four times as long for each node.
const MAX_NODES: usize = 10_000;

/// This back end.
#[derive(Clone, Copy, Debug)]
pub struct Llvm;

impl Backend for Llvm {
    fn name(&self) -> &'static str {
        "LLVM"
    }

    fn is_quick(&self) -> bool {
        false
    }

    fn max_nodes(&self) -> usize {
        MAX_NODES
    }

    fn has_exit_handlers(&self) -> bool {
        true
    }

    fn compile(&self, graph: &Graph, hints: Hints, handler: ExitHandler) -> Result<NativeCode, Error> {
        compile(graph, options(Cpu::Host, hints), handler)
    }

    fn text(&self, graph: &Graph, hints: Hints, form: Form) -> Result<String, Error> {
        let (cpu, format) = match form {
            Form::Ir => (Cpu::Generic, Format::Ir),
            Form::Assembly => (Cpu::Host, Format::Assembly),
        };
        let text = session::write(graph, FUNCTION_NAME, options(cpu, hints), format, Purpose::Running)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    fn listing(&self, graph: &Graph, hints: Hints) -> Result<Listing, Error> {
        listing(graph, options(Cpu::Host, hints))
    }
}

fn options(cpu: Cpu, hints: Hints) -> Options {
    Options { cpu, vectorize: hints.vectorize }
}
