//! The `fanjet` command.
#![deny(unsafe_code)]

mod allocator;
#[cfg(feature = "optimizer")]
mod dump;
#[cfg(feature = "optimizer")]
mod early_end;
#[cfg(feature = "optimizer")]
mod explain;
mod limits;
mod output;
mod process;
mod program;
mod repl;
#[cfg(feature = "optimizer")]
mod report;
mod requests;
mod run;
mod stats;
mod test262;
#[cfg(feature = "optimizer")]
mod tuning;

use std::io::Write;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use clap::Parser;
use fanjet::{Fault, Termination};

/// The stack of the thread that runs scripts. Pages that are never touched cost nothing.
const THREAD_STACK: usize = 64 << 20;

/// What any Rust program exits with when it panics.
const PANIC_STATUS: u8 = 101;

const USAGE: &str = "fanjet [OPTIONS] FILE [ARG]...\n       fanjet <COMMAND>";

const EXAMPLES: &str = "\
Examples:
  fanjet app.js input.txt                     Run a program as Node does
  fanjet --timeout 5 --max-heap 64 app.ts     Run it within limits
  fanjet run lib.js app.js -- input.txt       Run classic scripts, with arguments
  fanjet -e 'console.log(6 * 7)'              Run code
  fanjet - < app.js                           Run standard input
  fanjet                                      Start the REPL";

/// A JavaScript engine with a speculative optimizing compiler.
#[derive(Parser)]
#[command(name = "fanjet", version, override_usage = USAGE, after_help = EXAMPLES)]
enum Command {
    #[command(skip)]
    Program(program::ProgramArgs),
    /// Runs scripts and modules, in order, in one realm.
    Run(run::RunCommand),
    /// Reads statements, runs them and prints their values. --timeout applies to each.
    Repl(repl::ReplArgs),
    /// Runs files, then says where the time went, what the compiler decided, and what to change.
    #[cfg(feature = "optimizer")]
    Explain(explain::ExplainArgs),
    /// Shows a saved record of explain, or compares it with an earlier one.
    #[cfg(feature = "optimizer")]
    Report(report::ReportArgs),
    /// Runs files, then prints one function at a stage of the compiler.
    #[cfg(feature = "optimizer")]
    Dump(dump::DumpArgs),
}

fn is_command(word: &str) -> bool {
    matches!(word, "help" | "-h" | "--help" | "-V" | "--version") || <Command as clap::Subcommand>::has_subcommand(word)
}

impl Command {
    /// With no arguments the command is `repl`, and `-e` or `-` in the place of a file implies `run`. Anything else starts
    /// a program.
    fn from_arguments() -> Self {
        let mut arguments: Vec<_> = std::env::args_os().collect();
        let has_code = arguments.iter().any(|word| word == "-e" || word == "--eval" || word == "-");
        match arguments.get(1) {
            None => arguments.push("repl".into()),
            Some(first) if first.to_str().is_some_and(is_command) => {}
            Some(_) => match program::ProgramArgs::try_parse_from(&arguments) {
                Ok(args) if args.has_file() => return Self::Program(args),
                Err(error) if !has_code => error.exit(),
                _ => arguments.insert(1, "run".into()),
            },
        }
        Self::parse_from(arguments)
    }

    /// The limits on the whole process.
    fn limits(&self) -> Option<limits::Limits> {
        match self {
            Self::Program(args) => Some(args.engine.limits),
            Self::Run(args) => Some(args.run.engine.limits),
            Self::Repl(_) => None,
            #[cfg(feature = "optimizer")]
            Self::Explain(args) => Some(args.run.engine.limits.without_timeout()),
            #[cfg(feature = "optimizer")]
            Self::Report(_) => None,
            #[cfg(feature = "optimizer")]
            Self::Dump(args) => Some(args.run.engine.limits),
        }
    }

    /// Gives the exit code.
    fn execute(&self) -> Result<u8, run::Failure> {
        match self {
            Self::Program(args) => program::run(args),
            Self::Run(args) => run::run(args),
            Self::Repl(args) => repl::repl(args),
            #[cfg(feature = "optimizer")]
            Self::Explain(args) => explain::explain(args),
            #[cfg(feature = "optimizer")]
            Self::Report(args) => report::report(args),
            #[cfg(feature = "optimizer")]
            Self::Dump(args) => dump::dump(args),
        }
    }
}

/// This thread keeps the time, so that `--timeout` also covers waiting for a timer or for input.
fn main() {
    allocator::configure();
    let command = Command::from_arguments();
    env_logger::Builder::from_default_env().format_timestamp(None).init();
    let limits = command.limits();
    let (sender, receiver) = channel();
    let thread = std::thread::Builder::new().stack_size(THREAD_STACK).spawn(move || _ = sender.send(command.execute()));
    let timeout = limits.and_then(|limits| limits.timeout).unwrap_or(Duration::MAX);
    let outcome = match thread.map(|_| receiver.recv_timeout(timeout)) {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(RecvTimeoutError::Timeout)) => Err(fanjet::Error::Terminated(Termination::TimeLimit).into()),
        Ok(Err(RecvTimeoutError::Disconnected)) => Ok(PANIC_STATUS),
        Err(error) => Err(format!("Cannot start a thread: {error}").into()),
    };
    exit_with(match limits {
        Some(limits) => outcome.map_err(|failure| limits.explain(failure)),
        None => outcome,
    })
}

/// Output is written line by line, so there is nothing to flush, and no reason to wait for the compiler.
fn exit_with(outcome: Result<u8, run::Failure>) -> ! {
    let failure = match outcome {
        Ok(code) => fanjet::exit_now(code),
        Err(failure) => failure,
    };
    _ = writeln!(std::io::stderr(), "{failure}");
    let is_panic = matches!(run::fault_of(&failure), Some(Fault::Panic(_)));
    let chosen = failure.downcast_ref::<run::FailureWithCode>().map(|failure| failure.code);
    fanjet::exit_now(if is_panic { PANIC_STATUS } else { chosen.unwrap_or(1) })
}
