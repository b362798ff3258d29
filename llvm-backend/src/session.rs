//! One compilation: a context of its own, the IR, LLVM's passes, and then MCJIT or a file's bytes.

use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::Rc;

use fanjet_backend::{Error, ExitTable, Location, NativeCode};
use fanjet_graph::{ExitHandler, Graph, float_remainder, wrap_to_int32};
use fanjet_platform::code::while_writing;
use fanjet_platform::processor::llvm::PATCH_POINT_BYTES;
use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{CodeModel, FileType, TargetMachine};
use llvm_sys::LLVMDiagnosticSeverity;
use llvm_sys::core::{
    LLVMContextSetDiagnosticHandler, LLVMDisposeMessage, LLVMGetDiagInfoDescription, LLVMGetDiagInfoSeverity,
};
use llvm_sys::prelude::LLVMDiagnosticInfoRef;

use crate::failure::Failure;
use crate::machines::Machine;
use crate::memory::{Manager, Sections};
use crate::translate::{self, Purpose, symbol};
use crate::{FUNCTION_NAME, stack_map};

/// The graph is already optimized, and LLVM's longer lists cost far more time than they gain.
const PLAIN_PASSES: &str = "function(early-cse,simplifycfg)";
const VECTOR_PASSES: &str = "function(early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm),\
                             loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg)";

/// The processor to make code for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cpu {
    /// This one, with all its features.
    #[default]
    Host,
    /// Any of its family, so that the output is the same everywhere.
    Generic,
}

/// How to compile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The processor.
    pub cpu: Cpu,
    /// Whether to run the loop vectorizer, which is worth its time only for loops without exits.
    pub vectorize: bool,
}

/// What [`emit`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// LLVM IR as text, after LLVM's passes.
    Ir,
    /// Assembly text.
    Assembly,
    /// An object file. If the graph has exits, it refers to `fanjet_exit` and `fanjet_exit_table`.
    Object,
}

/// Compiles `graph` for this process. A failed guard calls `handler`.
pub fn compile(graph: &Graph, options: Options, handler: ExitHandler) -> Result<NativeCode, Error> {
    let exits = ExitTable::new(handler);
    let code = with_module(graph, FUNCTION_NAME, options, Purpose::Running, exits, |module, _, mut exits| {
        let sections = Rc::new(RefCell::new(Sections::default()));
        let manager = Manager(Rc::clone(&sections));
        let engine = module.create_mcjit_execution_engine_with_memory_manager(
            manager,
            OptimizationLevel::Less,
            CodeModel::JITDefault,
            false,
            false,
        )?;
        let helpers = [
            (symbol::EXIT, ExitTable::saving_entry()),
            (symbol::WRAP_TO_INT32, wrap_to_int32 as *const () as usize),
            (symbol::REMAINDER, float_remainder as *const () as usize),
        ];
        for (name, address) in helpers {
            if let Some(function) = module.get_function(name) {
                engine.add_global_mapping(&function, address);
            }
        }
        if let Some(table) = module.get_global(symbol::EXIT_TABLE) {
            engine.add_global_mapping(&table, exits.address());
        }
        let entry = while_writing(|| engine.get_function_address(FUNCTION_NAME)).map_err(Failure::refused)?;
        drop(engine);
        let sections = sections.take();
        exits.locate(exit_places(entry, &sections.stack_map())?);
        Ok(NativeCode::new(entry, sections.code_size, sections.seal()?, exits))
    });
    Ok(code?)
}

/// The return address of each patch point of the function at `entry`, and where its live values are.
fn exit_places(entry: usize, stack_map: &[u8]) -> Result<Vec<(usize, Vec<Location>)>, Failure> {
    let mut places = Vec::new();
    if stack_map.is_empty() {
        return Ok(places);
    }
    for record in stack_map::parse(stack_map).map_err(Failure::refused)? {
        if !record.locations.iter().all(|location| location.is_saved()) {
            return Err(Failure::refused("a value is in a register that exits do not save"));
        }
        places.push((entry + (record.offset + PATCH_POINT_BYTES) as usize, record.locations));
    }
    Ok(places)
}

/// Compiles `graph` to a function called `name`, for reading or for linking elsewhere.
pub fn emit(graph: &Graph, name: &str, options: Options, format: Format) -> Result<Vec<u8>, Error> {
    write(graph, name, options, format, Purpose::Linking)
}

pub(crate) fn write(
    graph: &Graph,
    name: &str,
    options: Options,
    format: Format,
    purpose: Purpose,
) -> Result<Vec<u8>, Error> {
    let bytes = with_module(graph, name, options, purpose, ExitTable::unused(), |module, machine, _| {
        let file_type = match format {
            Format::Ir => return Ok(module.to_string().into_bytes()),
            Format::Assembly => FileType::Assembly,
            Format::Object => FileType::Object,
        };
        Ok(machine.write_to_memory_buffer(module, file_type)?.as_slice().to_vec())
    });
    Ok(bytes?)
}

fn with_module<T>(
    graph: &Graph,
    name: &str,
    options: Options,
    purpose: Purpose,
    mut exits: Box<ExitTable>,
    finish: impl FnOnce(&Module, &TargetMachine, Box<ExitTable>) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let machine = Machine::take(options)?;
    let failure = RefCell::new(None::<String>);
    let context = Context::create();
    // SAFETY: `failure` is declared first, so it outlives the context, and the handler runs only on this thread.
    unsafe {
        LLVMContextSetDiagnosticHandler(context.raw(), Some(note_failure), (&raw const failure).cast_mut().cast())
    };
    let module = context.create_module("fanjet");
    module.set_triple(&machine.get_triple());
    module.set_data_layout(&machine.get_target_data().get_data_layout());
    let function = translate::declare(&context, &module, &machine, graph, name);
    translate::define(&context, &module, function, graph, &mut exits, options.vectorize, purpose)?;
    if cfg!(debug_assertions) {
        module.verify()?;
    }
    module.run_passes(
        if options.vectorize { VECTOR_PASSES } else { PLAIN_PASSES },
        &machine,
        PassBuilderOptions::create(),
    )?;
    log::trace!(target: "llvm", "{}", module.to_string());
    let result = finish(&module, &machine, exits);
    match failure.take() {
        Some(message) => Err(Failure::refused(message)),
        None => result,
    }
}

/// Without a handler, LLVM ends the process on an error.
extern "C" fn note_failure(diagnostic: LLVMDiagnosticInfoRef, failure: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic and the pointer that `with_module` registered; the message is freed once.
    unsafe {
        if LLVMGetDiagInfoSeverity(diagnostic) == LLVMDiagnosticSeverity::LLVMDSError {
            let message = LLVMGetDiagInfoDescription(diagnostic);
            let text = std::ffi::CStr::from_ptr(message).to_string_lossy().into_owned();
            (*failure.cast::<RefCell<Option<String>>>()).replace(Some(text));
            LLVMDisposeMessage(message);
        }
    }
}
