//! The `fanjet` command.
#![forbid(unsafe_code)]

mod files;
mod host;
mod loader;
mod run;

use std::process::ExitCode;

use clap::Parser;

/// The stack of the thread that runs scripts. Pages that are never touched cost nothing.
const THREAD_STACK: usize = 64 << 20;

/// A JavaScript engine with a speculative optimizing compiler.
#[derive(Parser)]
#[command(name = "fanjet", version)]
enum Command {
    /// Runs scripts and modules, in order, in one realm.
    Run(run::RunArgs),
}

fn main() -> ExitCode {
    let command = Command::parse();
    let work = move || match command {
        Command::Run(args) => run::run(&args),
    };
    let finished = std::thread::Builder::new().stack_size(THREAD_STACK).spawn(work).map(|thread| thread.join());
    let failure = match finished {
        Ok(Ok(Ok(()))) => return ExitCode::SUCCESS,
        Ok(Ok(Err(failure))) => failure.to_string(),
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => format!("Cannot start a thread: {error}"),
    };
    eprintln!("{failure}");
    ExitCode::FAILURE
}
