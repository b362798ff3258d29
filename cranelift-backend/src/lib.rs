//! Turns a machine-level graph into native code with Cranelift.
//!
//! It takes the graphs that the LLVM back end takes. It compiles them several times faster, to somewhat slower code.
#![warn(missing_docs)]

mod translate;

use std::cell::Cell;
use std::sync::LazyLock;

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
    // Its single-pass register allocator is quicker, but reuses no stack slot, so frames would grow with the code.
    for (name, value) in [("opt_level", "none"), ("enable_verifier", verify), ("unwind_info", "false")] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    cranelift_native::builder()?.finish(Flags::new(flags)).map_err(|error| error.to_string())
});

/// A thread keeps the buffers of a function with up to this many instructions for the next one.
const MAX_KEPT_INSTRUCTIONS: usize = 5_000;

thread_local! {
    static SPARE_CONTEXT: Cell<Option<Box<Context>>> = const { Cell::new(None) };
}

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
        let mut context = Context::new();
        translate(graph, &mut ExitTable::unused(), &mut context)?;
        if form == Form::Ir {
            return Ok(context.func.to_string());
        }
        context.set_disasm(true);
        Ok(generate(&mut context)?.vcode.clone().unwrap_or_default())
    }
}

/// Compiles `graph` for this process. A failed guard calls `handler`.
pub fn compile(graph: &Graph, handler: ExitHandler) -> Result<NativeCode, Error> {
    let mut exits = ExitTable::new(handler);
    let mut context = SPARE_CONTEXT.take().unwrap_or_else(|| Box::new(Context::new()));
    translate(graph, &mut exits, &mut context)?;
    log::trace!(target: "cranelift", "{}", context.func);
    let bytes = generate(&mut context)?.code_buffer();
    let mut pages = WritablePages::staggered(bytes.len())?;
    let entry = pages.start() as usize;
    pages.write(|room| room[..bytes.len()].copy_from_slice(bytes));
    let code = NativeCode::new(entry, bytes.len(), vec![pages.seal()?], exits);
    if context.func.dfg.num_insts() <= MAX_KEPT_INSTRUCTIONS {
        context.clear();
        SPARE_CONTEXT.set(Some(context));
    }
    Ok(code)
}

fn translate(graph: &Graph, exits: &mut ExitTable, context: &mut Context) -> Result<(), Error> {
    translate::function(graph, host()?.default_call_conv(), exits, &mut context.func)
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
