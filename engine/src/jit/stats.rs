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
    /// The size of all code that was installed.
    pub code_bytes: usize,
    /// The memory of the code that has not been freed, in whole pages.
    pub live_code_bytes: usize,
    /// Pieces of code that were retired to keep within [`JitOptions::max_code_bytes`](super::JitOptions).
    pub evictions: u32,
    /// Returns from native code to the interpreter, for any reason.
    pub exits: u64,
    /// Code thrown away because a guess failed or an assumption broke.
    pub deoptimizations: u32,
    /// Code that a sealed engine has put to use again, after a request had cost it.
    pub revivals: u32,
    /// How often a sealed engine has cleared the feedback of functions that odd requests may have misled.
    pub fresh_starts: u32,
    /// Spent building graphs and installing code, on the engine's thread.
    pub graph_time: Duration,
    /// The longest that this has held up a script at once.
    pub longest_pause: Duration,
    /// Spent optimizing graphs on other threads.
    pub pass_time: Duration,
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

    pub(super) fn count(&mut self, code: &Code) {
        self.compilations += 1;
        self.osr_compilations += u32::from(code.entry != EntryPoint::Call);
        match code.backend {
            #[cfg(feature = "cranelift")]
            Backend::Cranelift => {}
            #[cfg(feature = "llvm")]
            Backend::Llvm => self.llvm_compilations += 1,
        }
        self.inlined_calls += code.summary.inlined_calls;
        self.inlined_closures += code.summary.inlined_closures;
        self.removed_allocations += code.summary.removed_allocations;
        self.code_bytes += code.native.size();
        self.live_code_bytes += code.bytes();
    }
}
