//! When and how an engine compiles.

pub use fanjet_optimizer::{Budgets, InliningMode, Options as OptimizerOptions};

use super::{Backend, policy};

/// When functions are compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum JitMode {
    /// Never.
    Off,
    /// When they are hot, in the background.
    #[default]
    Normal,
    /// For testing: after a few runs, and the script waits for it.
    Stress,
    /// For testing: at their first call, with generic code where there is no feedback.
    Always,
}

/// The settings of the optimizing tier.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JitOptions {
    /// When to compile.
    pub mode: JitMode,
    /// The only back end to use. With none, a build that has both uses Cranelift, and then LLVM for what stays hot.
    pub backend: Option<Backend>,
    /// What the optimizer may do.
    pub optimizer: OptimizerOptions,
    /// Whether to name native code in `/tmp/perf-PID.map`, where `perf` looks. Named code is never freed.
    pub perf_map: bool,
    /// Past this much native code, the older half is freed. Any of that which is still hot is compiled again.
    pub max_code_bytes: usize,
    /// For testing, with [`JitMode::Stress`]: the script runs on between the steps of a compilation, at places that
    /// are the same in every run.
    pub interleaves: bool,
}

impl Default for JitOptions {
    fn default() -> Self {
        Self::new(JitMode::default())
    }
}

impl JitOptions {
    /// The usual settings for `mode`.
    pub fn new(mode: JitMode) -> Self {
        let mut optimizer = OptimizerOptions::default();
        match mode {
            JitMode::Stress => optimizer.inlining = InliningMode::Stress,
            JitMode::Always => optimizer.exit_where_never_ran = false,
            JitMode::Off | JitMode::Normal => {}
        }
        optimizer.verify |= matches!(mode, JitMode::Stress | JitMode::Always);
        Self {
            mode,
            backend: None,
            optimizer,
            perf_map: false,
            max_code_bytes: policy::max_code_bytes(),
            interleaves: false,
        }
    }

    pub(crate) fn uses_calling_contexts(&self) -> bool {
        let OptimizerOptions { calling_contexts, inlining, budgets, .. } = self.optimizer;
        calling_contexts && inlining != InliningMode::Off && budgets != Budgets::V8 && self.mode != JitMode::Always
    }

    pub(super) fn has_one_tier(&self) -> bool {
        self.first_backend() == self.last_backend()
    }

    /// The back end that makes a function's first code.
    pub(super) fn first_backend(&self) -> Backend {
        self.backend.unwrap_or(Backend::FIRST_TIER)
    }

    /// The back end whose code is not replaced.
    pub(super) fn last_backend(&self) -> Backend {
        self.backend.unwrap_or(Backend::TOP_TIER)
    }
}
