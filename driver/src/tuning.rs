//! The flags that steer the optimizing tier.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use fanjet::jit::{Backend, Budgets, InliningMode, JitMode, JitOptions};

use crate::run::TESTING;

/// A prime, so that it does not fall in step with a loop.
const NEEDLESS_EXIT_PERIOD: u32 = 37;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Policy {
    /// By frequency, with more room for calls that let a closure or object go
    #[default]
    Fanjet,
    /// By frequency, within V8's plain budgets. An approximation of what Node does
    V8,
    /// Fanjet's budgets, spent in source order
    SourceOrder,
}

/// Takes the name of either back end, so that one which this build lacks gets an error that says so.
fn backend_parser() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(["cranelift", "llvm"]).try_map(|name| name.parse::<Backend>())
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Tuning {
    /// Inline nothing
    #[arg(long)]
    no_inline: bool,
    /// Inline no function that has more than one closure
    #[arg(long)]
    no_closure_inlining: bool,
    /// Give an inlined function the feedback of all its callers, not that of its own path of calls
    #[arg(long)]
    no_calling_contexts: bool,
    /// Remove no allocations
    #[arg(long)]
    no_escape_analysis: bool,
    /// How to choose the calls to inline
    #[arg(long, value_enum, default_value_t)]
    policy: Policy,
    /// Use only this back end [default: Cranelift, then LLVM for what stays hot]
    #[arg(long, value_parser = backend_parser())]
    backend: Option<Backend>,
    /// Name native code in /tmp/perf-PID.map, for perf
    #[arg(long)]
    perf_map: bool,
    /// Compile after a few runs, wait for the compiler, and inline all that can be
    #[arg(long, help_heading = TESTING, hide_short_help = true, conflicts_with = "no_jit")]
    jit_stress: bool,
    /// Compile every function at its first call
    #[arg(long, help_heading = TESTING, hide_short_help = true, conflicts_with_all = ["no_jit", "jit_stress"])]
    jit_always: bool,
    /// Take exits that need not be taken. Implies --jit-stress
    #[arg(long, help_heading = TESTING, hide_short_help = true, conflicts_with = "no_jit")]
    deopt_stress: bool,
    /// Let the script run between the steps of each compilation. Implies --jit-stress
    #[arg(long, help_heading = TESTING, hide_short_help = true, conflicts_with_all = ["no_jit", "jit_always"])]
    slice_stress: bool,
    /// With --jit-stress, do not verify graphs or audit calls, so that the compiler can be timed
    #[arg(long, help_heading = TESTING, hide_short_help = true, requires = "jit_stress")]
    no_verify: bool,
    /// Choose the calls to inline at random, from this seed
    #[arg(long, help_heading = TESTING, hide_short_help = true, value_name = "SEED", conflicts_with = "no_inline")]
    inline_seed: Option<u64>,
}

impl Tuning {
    pub fn options(&self, no_jit: bool) -> JitOptions {
        let mode = if no_jit {
            JitMode::Off
        } else if self.jit_always {
            JitMode::Always
        } else if self.jit_stress || self.deopt_stress || self.slice_stress {
            JitMode::Stress
        } else {
            JitMode::Normal
        };
        let mut options = JitOptions::new(mode);
        options.perf_map = self.perf_map;
        options.interleaves = self.slice_stress;
        options.backend = self.backend;
        let optimizer = &mut options.optimizer;
        match self.policy {
            Policy::Fanjet => {}
            Policy::V8 => optimizer.budgets = Budgets::V8,
            Policy::SourceOrder => optimizer.inlining = InliningMode::SourceOrder,
        }
        optimizer.inlining = if self.no_inline {
            InliningMode::Off
        } else {
            self.inline_seed.map_or(optimizer.inlining, InliningMode::Random)
        };
        optimizer.verify &= !self.no_verify;
        optimizer.calling_contexts = !self.no_calling_contexts;
        optimizer.inline_closures = !self.no_closure_inlining;
        optimizer.escape_analysis = !self.no_escape_analysis;
        optimizer.needless_exit_period = self.deopt_stress.then_some(NEEDLESS_EXIT_PERIOD);
        options
    }
}
