//! One compilation: a context of its own, the IR, LLVM's passes, and then MCJIT or a file's bytes.

use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::Rc;
use std::sync::Once;

use fanjet_graph::{ExitDescription, ExitHandler, Graph, NativeCode, float_remainder, wrap_to_int32};
use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::support::LLVMString;
use inkwell::targets::{CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine};
use llvm_sys::LLVMDiagnosticSeverity;
use llvm_sys::core::{
    LLVMContextSetDiagnosticHandler, LLVMDisposeMessage, LLVMGetDiagInfoDescription, LLVMGetDiagInfoSeverity,
};
use llvm_sys::prelude::LLVMDiagnosticInfoRef;

use crate::exit::ExitTable;
use crate::memory::{Manager, Sections};
use crate::translate::{self, symbol};
use crate::{Error, stack_map, x86_64};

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
    const NAME: &str = "compiled";
    with_module(graph, NAME, options, false, |module, _, exits| {
        let mut exits = Box::new(ExitTable::new(handler, exits));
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
            (symbol::EXIT, x86_64::trampoline()),
            (symbol::WRAP_TO_INT32, wrap_to_int32 as *const () as usize),
            (symbol::REMAINDER, float_remainder as *const () as usize),
        ];
        for (name, address) in helpers {
            module.get_function(name).inspect(|function| engine.add_global_mapping(function, address));
        }
        module
            .get_global(symbol::EXIT_TABLE)
            .inspect(|table| engine.add_global_mapping(table, &raw const *exits as usize));
        let entry = engine.get_function_address(NAME).map_err(|error| Error::Llvm(error.to_string()))?;
        drop(engine);
        let sections = sections.take();
        if let section @ [_, ..] = &sections.stack_map()[..] {
            exits.locate(entry, stack_map::parse(section)?)?;
        }
        Ok(NativeCode::new(entry, sections.code_size, (sections.seal()?, exits)))
    })
}

/// Compiles `graph` to a function called `name`, for reading or for linking elsewhere.
pub fn emit(graph: &Graph, name: &str, options: Options, format: Format) -> Result<Vec<u8>, Error> {
    write(graph, name, options, format, false)
}

/// With `numbered`, each instruction has the index of its node, plus 1, as its line in the debug information.
pub(crate) fn write(
    graph: &Graph,
    name: &str,
    options: Options,
    format: Format,
    numbered: bool,
) -> Result<Vec<u8>, Error> {
    with_module(graph, name, options, numbered, |module, machine, _| {
        let file_type = match format {
            Format::Ir => return Ok(module.to_string().into_bytes()),
            Format::Assembly => FileType::Assembly,
            Format::Object => FileType::Object,
        };
        Ok(machine.write_to_memory_buffer(module, file_type)?.as_slice().to_vec())
    })
}

fn with_module<T>(
    graph: &Graph,
    name: &str,
    options: Options,
    numbered: bool,
    finish: impl FnOnce(&Module, &TargetMachine, Vec<ExitDescription>) -> Result<T, Error>,
) -> Result<T, Error> {
    let machine = target_machine(options)?;
    let failure = RefCell::new(None::<String>);
    let context = Context::create();
    // SAFETY: `failure` is declared first, so it outlives the context, and the handler runs only on this thread.
    unsafe {
        LLVMContextSetDiagnosticHandler(context.raw(), Some(note_failure), (&raw const failure).cast_mut().cast())
    };
    let module = context.create_module("fanjet");
    module.set_triple(&machine.get_triple());
    module.set_data_layout(&machine.get_target_data().get_data_layout());
    let exits = translate::function(&context, &module, &machine, graph, name, options.vectorize, numbered)?;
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
    failure.take().map_or(result, |message| Err(Error::Llvm(message)))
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

fn target_machine(options: Options) -> Result<TargetMachine, Error> {
    static INITIALIZE: Once = Once::new();
    INITIALIZE.call_once(|| Target::initialize_x86(&InitializationConfig::default()));
    let text = |string: LLVMString| string.to_string();
    let (name, features) = match options.cpu {
        Cpu::Host => (
            text(TargetMachine::get_host_cpu_name()),
            x86_64::usable_features(&text(TargetMachine::get_host_cpu_features()), options.vectorize),
        ),
        Cpu::Generic => Default::default(),
    };
    let triple = TargetMachine::get_default_triple();
    Target::from_triple(&triple)?
        .create_target_machine(&triple, &name, &features, OptimizationLevel::Less, RelocMode::PIC, CodeModel::Default)
        .ok_or_else(|| Error::Llvm(format!("no code generator for {triple}")))
}
