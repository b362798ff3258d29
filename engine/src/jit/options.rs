//! When and how an engine compiles.

pub use fanjet_optimizer::{Budgets, InliningMode, Options as OptimizerOptions};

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

/// What turns an optimized graph into native code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Compiles quickly.
    Cranelift,
    /// Makes the faster code.
    Llvm,
}

impl std::fmt::Display for Backend {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::Llvm { "LLVM" } else { "Cranelift" })
    }
}

/// The settings of the optimizing tier.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JitOptions {
    /// When to compile.
    pub mode: JitMode,
    /// The only back end to use. With none, code is made by Cranelift, and again by LLVM if it stays hot.
    pub backend: Option<Backend>,
    /// What the optimizer may do.
    pub optimizer: OptimizerOptions,
    /// Whether to name native code in `/tmp/perf-PID.map`, where `perf` looks. Named code is never freed.
    pub perf_map: bool,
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
        Self { mode, backend: None, optimizer, perf_map: false }
    }
}
