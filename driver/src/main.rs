//! The `fanjet` command.
#![forbid(unsafe_code)]

#[cfg(feature = "jit")]
mod dump;
#[cfg(feature = "jit")]
mod explain;
mod files;
mod host;
mod loader;
mod run;
mod stats;
#[cfg(feature = "jit")]
mod tuning;

use clap::Parser;

/// The stack of the thread that runs scripts. Pages that are never touched cost nothing.
const THREAD_STACK: usize = 64 << 20;

/// A JavaScript engine with a speculative optimizing compiler.
#[derive(Parser)]
#[command(name = "fanjet", version)]
enum Command {
    /// Runs scripts and modules, in order, in one realm.
    Run(run::RunArgs),
    /// Runs files, then says where the time went, what the compiler decided, and what to change.
    #[cfg(feature = "jit")]
    Explain(explain::ExplainArgs),
    /// Runs files, then prints one function at a stage of the compiler.
    #[cfg(feature = "jit")]
    Dump(dump::DumpArgs),
}

fn main() {
    let command = Command::parse();
    env_logger::Builder::from_default_env().format_timestamp(None).init();
    let work = move || match command {
        Command::Run(args) => run::run(&args),
        #[cfg(feature = "jit")]
        Command::Explain(args) => explain::explain(&args),
        #[cfg(feature = "jit")]
        Command::Dump(args) => dump::dump(&args),
    };
    let finished = std::thread::Builder::new().stack_size(THREAD_STACK).spawn(work).map(|thread| thread.join());
    let failure = match finished {
        // Output is written line by line, so there is nothing to flush, and no reason to wait for the compiler.
        Ok(Ok(Ok(()))) => fanjet::exit_now(0),
        Ok(Ok(Err(failure))) => failure.to_string(),
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => format!("Cannot start a thread: {error}"),
    };
    eprintln!("{failure}");
    fanjet::exit_now(1)
}
