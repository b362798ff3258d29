//! When a function is hot. Budgets are in instructions: a call spends the function's length, a loop turn the loop's.

use std::time::Duration;

use fanjet_bytecode::FunctionCode;
use fanjet_runtime::{FeedbackCell, IDLE_BUDGET};

use super::code::Code;
use super::tier::Tier;
use super::{Backend, Budgets, JitMode, JitOptions};

macro_rules! knob {
    ($n:literal, $d:expr) => {{
        static K: std::sync::LazyLock<i64> =
            std::sync::LazyLock::new(|| std::env::var($n).ok().and_then(|v| v.parse().ok()).unwrap_or($d as i64));
        *K
    }};
}

/// About a third of a millisecond in the interpreter, which is what a small graph costs the same thread.
const HOT: i64 = 100_000;
/// A long function needs more runs before its feedback is complete. Its graph also costs more for each instruction, so
/// it runs once more for every two that it has.
const HOT_RUNS: i64 = 150;
const STRESS_RUNS: i64 = 5;
/// How many calls, or turns of a loop, are sampled for feedback by calling context.
const SAMPLED_RUNS: u32 = 100;
const STRESS_SAMPLED_RUNS: u32 = 2;
/// How soon a function that is waiting for a compiler, or for its code, asks again.
const WAIT: i64 = 20_000;
/// A budget that this many calls have shared was not spent by one long loop.
pub(super) const MANY_CALLS: u32 = 4;

const STRESS_FUEL_PER_NODE: i64 = 4;
/// Past this many bytes of code, stress mode gives the usual fuel, or a large program would wait many minutes for LLVM.
const STRESS_CODE: usize = 2_000_000;
/// How soon code that is waiting for a better tier asks again.
const WAITING_FUEL: i32 = 1_000_000;
const INTERLEAVED_WAITING_FUEL: i32 = 200;
/// Code that has not asked for this long is no longer hot.
pub(super) const STILL_WAITING: Duration = Duration::from_millis(30);
/// How many graphs may wait for a quick back end, where they do not go stale.
const QUICK_BACKLOG: usize = 16;
/// Each round of inlining looks at every call, and a function of this many instructions has hundreds.
const LARGE_FUNCTION: i64 = 1_500;
/// How long the engine's thread works on graphs before the script goes on.
pub(super) const SLICE: Duration = Duration::from_millis(1);
/// How many instructions, inlined calls and the like the interleaving test mode takes at a time.
pub(super) const INTERLEAVED_STEPS: u32 = 24;
/// About ten times the code of the largest program that was measured.
pub(super) const MAX_CODE_BYTES: usize = 128 << 20;
pub(super) const FAILURE_HALF_LIFE: Duration = Duration::from_secs(10);
/// A compiler that has refused a function is asked again after about a minute.
pub(super) const FAILURES_OF_A_REFUSAL: u32 = 64 * MAX_FAILURES;
/// The steps of a regular expression, about a tenth of a millisecond in all.
pub(super) const HOT_PATTERN: u32 = 10_000;
/// A native frame is made before the stack is tested, so it must fit well within the reserve below the limit.
const MAX_REGISTERS: u16 = 2_048;
/// After this many failures, code that never ran is compiled generic.
pub(super) const CAUTIOUS_AFTER: u32 = 12;
/// After this many, the function stays in the interpreter.
pub(super) const MAX_FAILURES: u32 = 40;
/// Code may run into code that never ran this often, which costs less than compiling again. By then the interpreter
/// has feedback for most such places.
pub(super) const MAX_HARMLESS_EXITS: u32 = 100;
/// How many closures of one function may get code of their own.
pub(super) const MAX_SPECIALIZED_CLOSURES: u32 = 8;

/// Whether the function stays in the interpreter for the size of its frame.
pub(crate) fn has_too_many_registers(code: &FunctionCode) -> bool {
    code.register_count > MAX_REGISTERS
}

fn length(cell: FeedbackCell) -> i64 {
    cell.code().map_or(1, |code| code.ops.len() as i64)
}

fn budget(instructions: i64) -> i32 {
    instructions.min(i32::MAX.into()) as i32
}

/// The budget before a compilation. Each failure lengthens it, so that more feedback comes in.
pub(super) fn warm_up(mode: JitMode, cell: FeedbackCell, failures: u32) -> i32 {
    match mode {
        JitMode::Off => IDLE_BUDGET,
        JitMode::Normal => budget(
            (knob!("HOT", HOT)
                + (knob!("RUNS", HOT_RUNS) + (length(cell) / 2).min(knob!("MORE", 2000))) * length(cell))
                * (1 + i64::from(failures / 2)),
        ),
        JitMode::Stress => budget(STRESS_RUNS * length(cell)),
        JitMode::Always => 0,
    }
}

pub(super) fn further_entry(cell: FeedbackCell) -> i64 {
    i64::from(warm_up(JitMode::Normal, cell, 0)) * knob!("FURTHER", 100) / 100
}
pub(super) fn returns() -> bool {
    knob!("RETURNS", 1) == 1
}

pub(super) fn sampled_runs(mode: JitMode) -> u32 {
    if mode == JitMode::Stress { STRESS_SAMPLED_RUNS } else { SAMPLED_RUNS }
}

/// The budget of a sample of `runs`.
pub(super) fn sample(cell: FeedbackCell, runs: u32) -> i32 {
    budget(i64::from(runs) * length(cell))
}

/// Functions that are waiting come back at the rate at which they run, so the hottest gets the next free compiler.
pub(super) fn wait(cell: FeedbackCell) -> i32 {
    budget(WAIT + length(cell))
}

fn cost(code: &Code) -> i64 {
    code.summary.nodes as i64 + knob!("BASE", 300)
}

fn work_per_node(tier: Tier) -> i64 {
    if tier == Tier::Top { knob!("TOP", 20_000) } else { knob!("FULL", 5_000) }
}

fn can_gain(code: &Code, tier: Tier) -> bool {
    // LLVM gets only graphs whose guesses have held for a while, and whose size is known.
    tier == if code.summary.is_provisional { Tier::Full } else { Tier::Top }
}

/// Whether `code` has done enough work for `tier` to be likely to repay its cost.
pub(super) fn deserves(code: &Code, tier: Tier) -> bool {
    can_gain(code, tier) && code.work() >= cost(code) * work_per_node(tier)
}

pub(super) fn is_much_hotter(rival: &Code, code: &Code) -> bool {
    rival.work() / cost(rival) > code.work() / cost(code) * knob!("HOTTER", 150) / 100
}

/// The work that new code does before it asks for a better tier.
pub(super) fn fuel(mode: JitMode, code: &Code, code_bytes: usize) -> i32 {
    if mode == JitMode::Stress && code_bytes < STRESS_CODE {
        return budget(code.summary.nodes as i64 * STRESS_FUEL_PER_NODE);
    }
    let per_node = if can_gain(code, Tier::Full) {
        work_per_node(Tier::Full).min(work_per_node(Tier::Top))
    } else {
        work_per_node(Tier::Top)
    };
    budget(cost(code) * per_node)
}

pub(super) fn waiting_fuel(options: &JitOptions) -> i32 {
    if options.interleaves { INTERLEAVED_WAITING_FUEL } else { knob!("WFUEL", WAITING_FUEL) as i32 }
}

/// The part of each core that compiling for `tier` may take, and how much time it can save up.
pub(super) fn share(tier: Tier) -> (f64, Duration) {
    let (percent, savings) = match tier {
        Tier::Lean => (knob!("LS", 40), knob!("LB", 200)),
        Tier::Full => (knob!("FS", 15), knob!("FB", 60)),
        Tier::Top => (knob!("TS", 25), knob!("TB", 100)),
    };
    (percent as f64 / 100.0, Duration::from_millis(savings as u64))
}

/// How long the script runs after its thread has spent `pause` on compiling.
pub(super) fn rest_after(pause: Duration) -> Duration {
    pause * knob!("REST", 1) as u32
}

/// How many compilations of one engine may be under way for `tier`. For a slow back end it is one more than the threads,
/// so that none idles while the next graph is built.
pub(super) fn max_pending(tier: Tier, backend: Backend) -> usize {
    let has_backlog = backend.generator().is_quick() && tier != Tier::Full;
    super::pool::thread_count() + if has_backlog { knob!("BACKLOG", 3) as usize } else { 1 }
}

pub(super) fn lean(budgets: Budgets) -> Budgets {
    let mut lean = budgets.lean();
    lean.absolute = knob!("LABS", 300) as u32;
    lean.plain.max_callee = knob!("LCALLEE", 100) as u32;
    lean.plain.cumulative = knob!("LCUM", 200) as u32;
    lean
}

/// Whether a function's first code is lean. The test modes that compile at once go for the passes that do most.
pub(super) fn starts_lean(options: &JitOptions, cell: FeedbackCell) -> bool {
    options.mode == JitMode::Normal || options.interleaves || length(cell) > LARGE_FUNCTION
}
