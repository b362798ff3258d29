//! Turns a machine-level graph into native code with Cranelift.
//!
//! It takes the graphs that the LLVM back end takes. It compiles them several times faster, to somewhat slower code.
#![warn(missing_docs)]

mod translate;

use std::sync::LazyLock;

use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable, Flags};
use cranelift_codegen::{CompiledCode, Context};
pub use fanjet_backend::Error;
use fanjet_backend::{Backend, ExitTable, Form, Hints, NativeCode};
use fanjet_graph::{ExitHandler, Graph};
use fanjet_platform::code::WritablePages;

static HOST: LazyLock<Result<OwnedTargetIsa, String>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    // The graph is already optimized. Without Cranelift's own rewriting, no pointer leaves its object either.
    for (name, value) in [("opt_level", "none"), ("enable_verifier", verify), ("unwind_info", "false")] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    cranelift_native::builder()?.finish(Flags::new(flags)).map_err(|error| error.to_string())
});

/// This back end. It takes no hints.
#[derive(Clone, Copy, Debug)]
pub struct Cranelift;

impl Backend for Cranelift {
    fn name(&self) -> &'static str {
        "Cranelift"
    }

    fn is_quick(&self) -> bool {
        true
    }

    fn has_exit_handlers(&self) -> bool {
        false
    }

    fn compile(&self, graph: &Graph, _: Hints, handler: ExitHandler) -> Result<NativeCode, Error> {
        compile(graph, handler)
    }

    fn text(&self, graph: &Graph, _: Hints, form: Form) -> Result<String, Error> {
        let function = translate(graph, &mut ExitTable::unused())?;
        if form == Form::Ir {
            return Ok(function.to_string());
        }
        let mut context = Context::for_function(function);
        context.set_disasm(true);
        Ok(generate(&mut context)?.vcode.clone().unwrap_or_default())
    }
}

/// Compiles `graph` for this process. A failed guard calls `handler`.
pub fn compile(graph: &Graph, handler: ExitHandler) -> Result<NativeCode, Error> {
    let mut exits = ExitTable::new(handler);
    let mut context = Context::for_function(translate(graph, &mut exits)?);
    log::trace!(target: "cranelift", "{}", context.func);
    let bytes = generate(&mut context)?.code_buffer();
    let mut pages = WritablePages::staggered(bytes.len())?;
    let entry = pages.start() as usize;
    pages.bytes()[..bytes.len()].copy_from_slice(bytes);
    let pages = pages.seal()?;
    Ok(NativeCode::new(entry, bytes.len(), vec![pages], exits))
}

fn translate(graph: &Graph, exits: &mut ExitTable) -> Result<Function, Error> {
    translate::function(graph, host()?.default_call_conv(), exits)
}

fn generate(context: &mut Context) -> Result<&CompiledCode, Error> {
    let compiled = context.compile(host()?, &mut Default::default());
    let compiled = compiled.map_err(|error| refused(format!("{:?}", error.inner)))?;
    if !compiled.buffer.relocs().is_empty() {
        return Err(refused("this processor lacks an instruction that the code needs".into()));
    }
    Ok(compiled)
}

fn host() -> Result<&'static dyn TargetIsa, Error> {
    HOST.as_deref().map_err(|message| refused(message.clone()))
}

fn refused(message: String) -> Error {
    Error::Refused { backend: Cranelift.name(), message }
}
