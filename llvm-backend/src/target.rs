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
    match options.cpu {
        Cpu::Generic => machine_for("", ""),
        Cpu::Host => {
            let features = usable_features(&TargetMachine::get_host_cpu_features().to_string(), options.vectorize);
            machine_for(&TargetMachine::get_host_cpu_name().to_string(), &features)
        }
    }
}

fn machine_for(name: &str, features: &str) -> Result<TargetMachine, Failure> {
    let triple = TargetMachine::get_default_triple();
    Target::from_triple(&triple)?
        .create_target_machine(&triple, name, features, OptimizationLevel::Less, RelocMode::PIC, CodeModel::Default)
        .ok_or_else(|| Failure::refused(format!("no code generator for {triple}")))
}

#[cfg(all(test, target_arch = "aarch64"))]
mod tests {
    use inkwell::context::Context;
    use inkwell::memory_buffer::MemoryBuffer;
    use inkwell::passes::PassBuilderOptions;

    use super::*;

    /// Only scalable vectors can divide integers.
    const DIVIDING_LOOP: &[u8] = b"define void @divide(ptr %list, i64 %length) {
        start:
          br label %body
        body:
          %index = phi i64 [0, %start], [%next, %body]
          %place = getelementptr i32, ptr %list, i64 %index
          %item = load i32, ptr %place
          %quotient = sdiv i32 1000, %item
          store i32 %quotient, ptr %place
          %next = add i64 %index, 1
          %is_done = icmp eq i64 %next, %length
          br i1 %is_done, label %end, label %body
        end:
          ret void
        }";

    fn gets_scalable_vectors(features: &str) -> bool {
        let machine = machine_for("neoverse-v1", features).ok().unwrap();
        let context = Context::create();
        let text = MemoryBuffer::create_from_memory_range_copy(DIVIDING_LOOP, "loop");
        let module = context.create_module_from_ir(text).unwrap();
        module.set_triple(&machine.get_triple());
        module.set_data_layout(&machine.get_target_data().get_data_layout());
        module.run_passes("loop-vectorize", &machine, PassBuilderOptions::create()).unwrap();
        module.to_string().contains("vscale")
    }

    #[test]
    fn scalable_vectors_stay_unused_on_a_processor_that_has_them() {
        assert!(machine(Options::default()).is_ok());
        let host = "+neon,+sve,+sve2";
        assert!(gets_scalable_vectors(host));
        assert!(!gets_scalable_vectors(&usable_features(host, true)));
    }
}
