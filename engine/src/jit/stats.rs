//! Counts and times of the optimizing tier.

use std::time::Duration;

use fanjet_optimizer::EntryPoint;

use super::Backend;
use super::code::Code;

/// What the optimizing tier has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JitStats {
    /// Pieces of native code that were installed.
    pub compilations: u32,
    /// Those of them that are entered in the middle of a function.
    pub osr_compilations: u32,
    /// Those of them that LLVM made. Cranelift made the others.
    pub llvm_compilations: u32,
    /// Compilations that were out of date when they were done, or that the back end refused.
    pub discarded: u32,
    /// Regular expressions that were handed to a back end, once for each width of subject.
    pub hot_patterns: u32,
    /// Calls inlined into installed code.
    pub inlined_calls: u32,
    /// Those of them whose target was a closure, rather than one constant function.
    pub inlined_closures: u32,
    /// Allocations removed from installed code.
    pub removed_allocations: u32,
    /// The size of the installed code.
    pub code_bytes: usize,
    /// Returns from native code to the interpreter, for any reason.
    pub exits: u64,
    /// Code thrown away because a guess failed or an assumption broke.
    pub deoptimizations: u32,
    /// Spent building and optimizing graphs, on the engine's thread.
    pub graph_time: Duration,
    /// Spent in Cranelift, normally on another thread.
    pub cranelift_time: Duration,
    /// Likewise, in LLVM.
    pub llvm_time: Duration,
}

impl JitStats {
    pub(super) fn time_in(&mut self, backend: Backend) -> &mut Duration {
        match backend {
            #[cfg(feature = "cranelift")]
            Backend::Cranelift => &mut self.cranelift_time,
            #[cfg(feature = "llvm")]
            Backend::Llvm => &mut self.llvm_time,
        }
    }

    pub(super) fn count(&mut self, code: &Code, size: usize) {
        self.compilations += 1;
        self.osr_compilations += u32::from(code.entry != EntryPoint::Call);
        #[cfg(feature = "llvm")]
        if code.backend == Backend::Llvm {
            self.llvm_compilations += 1;
        }
        self.inlined_calls += code.inlined_calls;
        self.inlined_closures += code.inlined_closures;
        self.removed_allocations += code.removed_allocations;
        self.code_bytes += size;
    }
}
