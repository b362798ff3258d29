//! When a function is hot. Budgets are in instructions: a call spends the function's length, a loop turn the loop's.

use fanjet_bytecode::FunctionCode;
use fanjet_runtime::{FeedbackCell, IDLE_BUDGET};

use super::{Backend, JitMode};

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

/// Cranelift's code does this much work for each of its nodes before LLVM is asked. That takes about a twentieth of
/// what LLVM then does, on a core that has nothing better to do.
const FUEL_PER_NODE: i64 = 4_000;
const STRESS_FUEL_PER_NODE: i64 = 4;
/// Past this many bytes of code, stress mode gives the usual fuel, or a large program would wait many minutes for LLVM.
const STRESS_CODE: usize = 1_000_000;
/// How soon code that is waiting for LLVM asks again.
pub(super) const WAITING_FUEL: i32 = 1_000_000;
/// How many graphs may wait for a quick back end, where they do not go stale.
const QUICK_BACKLOG: usize = 16;
/// With this many bytes of code, a program has more warm functions than the compiler can keep up with.
const LARGE_PROGRAM: usize = 400_000;
/// Each round of inlining looks at every call, and a function of this many instructions has hundreds.
const LARGE_FUNCTION: i64 = 1_500;
/// The steps of a regular expression, about a tenth of a millisecond in all.
pub(super) const HOT_PATTERN: u32 = 10_000;
/// Longer functions stay in the interpreter: their graphs would stall the script's own thread.
const MAX_INSTRUCTIONS: usize = 12_000;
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

/// Whether the function stays in the interpreter for its size.
pub(crate) fn is_too_large(code: &FunctionCode) -> bool {
    code.ops.len() > MAX_INSTRUCTIONS || code.register_count > MAX_REGISTERS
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
        JitMode::Normal => budget((HOT + (HOT_RUNS + length(cell) / 2) * length(cell)) * (1 + i64::from(failures / 2))),
        JitMode::Stress => budget(STRESS_RUNS * length(cell)),
        JitMode::Always => 0,
    }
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

/// The work that Cranelift's code for a graph of `nodes` does before it asks for LLVM.
pub(super) fn fuel(mode: JitMode, nodes: usize, code_bytes: usize) -> i32 {
    let is_stressed = mode == JitMode::Stress && code_bytes < STRESS_CODE;
    let per_node = if is_stressed { STRESS_FUEL_PER_NODE } else { FUEL_PER_NODE };
    budget(nodes as i64 * per_node)
}

/// How many graphs of one engine may be with `backend`. For a slow one it is one more than the threads, so that none
/// idles while the next graph is built.
pub(super) fn max_pending(backend: Backend) -> usize {
    super::pool::thread_count() + if backend.generator().is_quick() { QUICK_BACKLOG } else { 1 }
}

/// Whether code that the top tier can replace gets lean budgets, in an engine that has compiled `code_bytes`.
pub(super) fn is_lean(cell: FeedbackCell, code_bytes: usize) -> bool {
    code_bytes > LARGE_PROGRAM || length(cell) > LARGE_FUNCTION
}
