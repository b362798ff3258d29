//! Turns a machine-level graph into native code with Cranelift.
//!
//! It takes the graphs that the LLVM back end takes. It compiles them several times faster, to somewhat slower code.
#![warn(missing_docs)]

mod exit;
mod translate;

use std::sync::LazyLock;

use cranelift_codegen::Context;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable, Flags};
use fanjet_graph::{ExitHandler, Graph, NativeCode};
use memmap2::MmapMut;

use crate::exit::ExitTable;

/// Why there is no code.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The graph has an operator that only its client can lower.
    #[error("the operator {0} is not a machine operator")]
    NotLowered(String),
    /// Cranelift refused.
    #[error("Cranelift: {0}")]
    Cranelift(String),
    /// The system gave no memory for the code.
    #[error("no memory for code: {0}")]
    Memory(#[from] std::io::Error),
}

static HOST: LazyLock<Result<OwnedTargetIsa, String>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    // The graph is already optimized. Without Cranelift's own rewriting, no pointer leaves its object either.
    for (name, value) in [("opt_level", "none"), ("enable_verifier", verify), ("unwind_info", "false")] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    cranelift_native::builder()?.finish(Flags::new(flags)).map_err(|error| error.to_string())
});

/// Compiles `graph` for this process. A failed guard calls `handler`.
pub fn compile(graph: &Graph, handler: ExitHandler) -> Result<NativeCode, Error> {
    let isa = HOST.as_deref().map_err(|message| Error::Cranelift(message.clone()))?;
    let mut table = Box::new(ExitTable { handler, descriptions: Vec::new(), ways: Vec::new() });
    let mut context = Context::for_function(translate::function(graph, isa.default_call_conv(), &mut table)?);
    log::trace!(target: "cranelift", "{}", context.func);
    let compiled = context
        .compile(isa, &mut Default::default())
        .map_err(|error| Error::Cranelift(format!("{:?}", error.inner)))?;
    if !compiled.buffer.relocs().is_empty() {
        return Err(Error::Cranelift("this processor lacks an instruction that the code needs".into()));
    }
    let bytes = compiled.code_buffer();
    let mut pages = MmapMut::map_anon(bytes.len())?;
    pages.copy_from_slice(bytes);
    let pages = pages.make_exec()?;
    Ok(NativeCode::new(pages.as_ptr() as usize, bytes.len(), (pages, table)))
}
