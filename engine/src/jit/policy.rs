//! When a function is hot. Budgets are in instructions: a call spends the function's length, a loop turn the loop's.

use fanjet_runtime::FeedbackCell;

use super::JitMode;

/// About a third of a millisecond in the interpreter, which is what a small graph costs the same thread.
const HOT: i64 = 100_000;
/// A long function costs more to compile, and needs more runs before its feedback is complete.
const HOT_RUNS: i64 = 150;
const STRESS_RUNS: i64 = 5;
/// How soon a function that is waiting for a compiler, or for its code, asks again.
const WAIT: i64 = 20_000;

/// Longer functions stay in the interpreter: their graphs would stall the script's own thread.
pub(crate) const MAX_INSTRUCTIONS: usize = 12_000;
/// After this many failures, code that never ran is compiled generic.
pub(super) const CAUTIOUS_AFTER: u32 = 12;
/// After this many, the function stays in the interpreter.
pub(super) const MAX_FAILURES: u32 = 40;
/// A loop's code may run into code that never ran this often. After that the interpreter has feedback for it.
pub(super) const MAX_HARMLESS_EXITS: u32 = 100;
/// How many closures of one function may get code of their own.
pub(super) const MAX_SPECIALIZED_CLOSURES: u32 = 8;

fn length(cell: FeedbackCell) -> i64 {
    cell.code().map_or(1, |code| code.ops.len() as i64)
}

fn budget(instructions: i64) -> i32 {
    instructions.min(i32::MAX.into()) as i32
}

/// The budget before a compilation. Each failure lengthens it, so that more feedback comes in.
pub(super) fn warm_up(mode: JitMode, cell: FeedbackCell, failures: u32) -> i32 {
    match mode {
        JitMode::Off => i32::MAX,
        JitMode::Normal => budget((HOT + HOT_RUNS * length(cell)) * (1 + i64::from(failures / 2))),
        JitMode::Stress => budget(STRESS_RUNS * length(cell)),
        JitMode::Always => 0,
    }
}

/// Functions that are waiting come back at the rate at which they run, so the hottest gets the next free compiler.
pub(super) fn wait(cell: FeedbackCell) -> i32 {
    budget(WAIT + length(cell))
}
