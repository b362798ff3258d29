//! When a function is hot, and what its compilation may cost.
//!
//! The interpreter's budgets are in instructions: a call spends the function's length, a loop turn the loop's. Native
//! code counts its work in nodes, as fuel.

use std::ops::RangeInclusive;
use std::time::Duration;

use fanjet_bytecode::FunctionCode;
use fanjet_runtime::{FeedbackCell, IDLE_BUDGET};

use super::code::Code;
use super::pool::{core_count, thread_count};
use super::tier::Tier;
use super::{Backend, JitMode, JitOptions};

/// About a third of a millisecond in the interpreter, which is what a small graph costs the same thread.
const HOT: i64 = 100_000;
/// A long function needs more runs before its feedback is complete. One run also takes less of it, so it runs once more
/// for every two instructions that it has, up to a bound.
const HOT_RUNS: i64 = 150;
const MAX_RUNS_FOR_LENGTH: i64 = 2_000;
const STRESS_RUNS: i64 = 5;
/// With no core to spare, the script waits for all that is compiled. So code must be this many times as hot.
const ONE_CORE_PATIENCE: i64 = 3;
/// How many calls, or turns of a loop, are sampled for feedback by calling context.
const SAMPLED_RUNS: u32 = 100;
const STRESS_SAMPLED_RUNS: u32 = 2;
/// How soon a function that is waiting for a compiler, or for its code, asks again.
const WAIT: i64 = 20_000;
/// A budget that this many calls have shared was not spent by one long loop.
pub(super) const MANY_CALLS: u32 = 4;

/// What any compilation costs besides its graph, in nodes.
const FIXED_COST: i64 = 300;
/// The work for each node of its cost after which lean code gets a full graph. At the most, that is about what the graph
/// takes. A small program has few hot functions, which nearly all stay hot, so the work grows with the live code.
const FULL_WORK: RangeInclusive<i64> = 1_500..=8_000;
const CODE_BYTES_PER_FULL_WORK: usize = 256;
/// The work before LLVM, which takes ten times as long for each node.
const TOP_WORK: i64 = 60_000;
const STRESS_WORK: i64 = 4;
/// Past this many bytes of code, stress mode gives the usual fuel, or a large program would wait many minutes for LLVM.
const STRESS_CODE: usize = 2_000_000;
/// How soon code that is waiting for a better tier asks again.
const WAITING_FUEL: i32 = 1_000_000;
/// Code whose full graph is under way asks sooner, since each visit takes that a slice further.
const HURRYING_FUEL: i32 = 100_000;
const INTERLEAVED_WAITING_FUEL: i32 = 200;
/// Code that has not asked for this long is no longer hot.
pub(super) const STILL_WAITING: Duration = Duration::from_millis(30);

/// Compilations that nothing has asked for in this long are dropped at a full collection.
pub(super) const ABANDONED_AFTER: Duration = Duration::from_secs(5);

/// How many lean graphs may wait for their threads. The other functions keep asking, so that the hottest go first.
const QUICK_BACKLOG: usize = 2;
/// How long the engine's thread works on graphs before the script goes on. That then runs for at least as long.
pub(super) const SLICE: Duration = Duration::from_millis(1);
/// How many instructions, inlined calls and the like the interleaving test mode takes at a time.
pub(super) const INTERLEAVED_STEPS: u32 = 24;
/// Each round of inlining looks at every call, and a function of this many instructions has hundreds.
const LARGE_FUNCTION: i64 = 1_500;

/// The steps of a regular expression, about a tenth of a millisecond in all.
pub(super) const HOT_PATTERN: u32 = 10_000;
/// A native frame is made before the stack is tested, so it must fit well within the reserve below the limit.
const MAX_REGISTERS: u16 = 2_048;
/// Over ten times what TypeScript's compiler needs. Most pieces of code take one page, whatever its size.
const MAX_CODE_PAGES: usize = 32 << 10;
/// A quarter of the process's region.
const MAX_CODE_BYTES: usize = 512 << 20;
/// The thresholds count code as if pages had this size, so that they mean the same on every machine.
pub(super) const USUAL_PAGE: usize = 4096;

/// After this many recent failures, code that never ran is compiled generic.
pub(super) const CAUTIOUS_AFTER: u32 = 12;
/// After this many, the function stays in the interpreter until the count has fallen.
pub(super) const MAX_FAILURES: u32 = 40;
pub(super) const FAILURE_HALF_LIFE: Duration = Duration::from_secs(10);
/// A compiler that has refused a function is asked again after about a minute.
pub(super) const FAILURES_OF_A_REFUSAL: u32 = 64 * MAX_FAILURES;
/// Code may take this many exits, which cost less than compiling again. By then the interpreter has feedback for most
/// of their places.
const HARMLESS_EXITS: i64 = 100;
/// It earns one more with this much work, which takes about a hundred times as long as the exit.
const WORK_PER_HARMLESS_EXIT: i64 = 500_000;
/// In a sealed engine, code that has served this many requests is kept when one costs it. So is code that has come back.
pub(super) const REQUESTS_TO_PROVE: u64 = 16;
/// Code that has come back may take only this many exits, besides those that it earns.
pub(super) const EXITS_ON_TRIAL: i64 = 16;
/// One exit in so many notes its request, which shows over how long a spell the last of them have come.
pub(super) const EXITS_PER_MARK: i64 = 8;
/// Code waits this many times as long as that spell before it comes back.
pub(super) const WAIT_PER_SPELL: u64 = 4;
/// How many pieces of code that have waited are looked at after each request.
pub(super) const REVIEWS_PER_REQUEST: usize = 4;
/// Misled functions start afresh after this many requests that were not odd.
pub(super) const QUIET_REQUESTS: u64 = 64;
/// If the trouble is back within so many times that patience, it is a part of the usual requests. The patience then grows.
pub(super) const PATIENCES_TO_RELAPSE: u64 = 256;
pub(super) const PATIENCE_PER_RELAPSE: u64 = 8;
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

fn patience() -> i64 {
    if core_count() == 1 { ONE_CORE_PATIENCE } else { 1 }
}

/// The budget before a compilation. Each failure lengthens it, so that more feedback comes in.
pub(super) fn warm_up(mode: JitMode, cell: FeedbackCell, failures: u32) -> i32 {
    match mode {
        JitMode::Off => IDLE_BUDGET,
        JitMode::Normal => {
            let runs = HOT_RUNS + (length(cell) / 2).min(MAX_RUNS_FOR_LENGTH);
            budget((HOT + runs * length(cell)) * (1 + i64::from(failures / 2)))
        }
        JitMode::Stress => budget(STRESS_RUNS * length(cell)),
        JitMode::Always => 0,
    }
}

/// How many more instructions a hot function runs before an entry is compiled. Each entry's code holds all that follows
/// it, so a function that `has_code` earns a further one as it did the first.
pub(super) fn further_wait(cell: FeedbackCell, has_code: bool) -> i64 {
    let for_entry = if has_code { warm_up(JitMode::Normal, cell, 0).into() } else { 0 };
    for_entry + HOT * (patience() - 1)
}

/// Whether a function's first code is lean. The test modes that compile at once go for the passes that do most.
pub(super) fn starts_lean(options: &JitOptions, cell: FeedbackCell) -> bool {
    options.mode == JitMode::Normal || options.interleaves || length(cell) > LARGE_FUNCTION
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

/// LLVM gets only graphs whose guesses have held for a while, and whose size is known.
pub(super) fn next_tier(code: &Code) -> Tier {
    if code.summary.is_provisional { Tier::Full } else { Tier::Top }
}

fn cost(code: &Code) -> i64 {
    code.summary.nodes as i64 + FIXED_COST
}

/// The work that new code does before it asks for the next tier, in an engine whose live code has `code_bytes` in
/// [`USUAL_PAGE`]s.
pub(super) fn fuel(mode: JitMode, code: &Code, code_bytes: usize) -> i32 {
    if mode == JitMode::Stress && code_bytes < STRESS_CODE {
        return budget(code.summary.nodes as i64 * STRESS_WORK);
    }
    let work = match next_tier(code) {
        Tier::Full => ((code_bytes / CODE_BYTES_PER_FULL_WORK) as i64).clamp(*FULL_WORK.start(), *FULL_WORK.end()),
        _ => TOP_WORK,
    };
    budget(cost(code) * work * patience())
}

pub(super) fn max_code_bytes() -> usize {
    MAX_CODE_BYTES.min(MAX_CODE_PAGES * fanjet_platform::system::page_size())
}

pub(super) fn waiting_fuel(options: &JitOptions, code: &Code) -> i32 {
    match code.promotion.get() {
        _ if options.interleaves => INTERLEAVED_WAITING_FUEL,
        Some(Tier::Full) => HURRYING_FUEL,
        _ => WAITING_FUEL,
    }
}

/// Whether `rival` wants the same tier as `code`, and has done half as much work again for its cost. Where two are
/// closer, the first to ask goes first, and no compiler idles until the other comes by.
pub(super) fn goes_before(rival: &Code, code: &Code) -> bool {
    next_tier(rival) == next_tier(code) && 2 * (rival.work() / cost(rival)) > 3 * (code.work() / cost(code))
}

/// How many exits `code` may have taken by now, and still be kept.
pub(super) fn harmless_exits(code: &Code) -> i64 {
    HARMLESS_EXITS + code.work() / WORK_PER_HARMLESS_EXIT
}

/// The part of the machine that compiling for `tier` may take, and the processor time that it can save up for a burst.
/// Together that is half.
pub(super) fn share(tier: Tier) -> (f64, Duration) {
    match tier {
        Tier::Lean => (0.2, Duration::from_millis(300)),
        Tier::Full => (0.175, Duration::from_millis(150)),
        Tier::Top => (0.125, Duration::from_millis(200)),
    }
}

/// How many compilations of one engine may be under way for `tier`. One more than the threads lets none idle while the
/// next graph is built.
pub(super) fn max_pending(tier: Tier, backend: Backend) -> usize {
    let has_backlog = backend.generator().is_quick() && tier != Tier::Full;
    thread_count() + if has_backlog { QUICK_BACKLOG } else { 1 }
}
