//! LLVM's code generator for this processor.
//!
//! This is the one file outside `fanjet-platform` that names a processor, since that crate must not link LLVM.

use std::sync::Once;

use fanjet_platform::processor::llvm::usable_features;
use fanjet_platform::system::run_deferred_constructors;
use inkwell::OptimizationLevel;
use inkwell::targets::{CodeModel, InitializationConfig, RelocMode, Target, TargetMachine};

use crate::failure::Failure;
use crate::{Cpu, Options};

fn initialize() {
    run_deferred_constructors();
    // LLVM's call for "the native target" shares an object file with the one for all targets, and would link them all.
    let parts = InitializationConfig::default();
    cfg_select! {
        target_arch = "x86_64" => { Target::initialize_x86(&parts) }
        target_arch = "aarch64" => { Target::initialize_aarch64(&parts) }
    }
}

/// Each use of LLVM must begin with this, since its globals may not be constructed yet.
pub(crate) fn machine(options: Options) -> Result<TargetMachine, Failure> {
    static INITIALIZE: Once = Once::new();
    INITIALIZE.call_once(initialize);
    let mut name = String::new();
    let mut features = String::new();
    if options.cpu == Cpu::Host {
        name = TargetMachine::get_host_cpu_name().to_string();
        features = usable_features(&TargetMachine::get_host_cpu_features().to_string(), options.vectorize);
    }
    let triple = TargetMachine::get_default_triple();
    Target::from_triple(&triple)?
        .create_target_machine(&triple, &name, &features, OptimizationLevel::Less, RelocMode::PIC, CodeModel::Default)
        .ok_or_else(|| Failure::refused(format!("no code generator for {triple}")))
}
