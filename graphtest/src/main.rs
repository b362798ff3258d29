//! Checks random graphs until one goes wrong.

use std::process::ExitCode;

use clap::Parser;
use fanjet_graphtest::{Tally, World, check};

/// Holds the passes and both back ends to the graph interpreter, on random graphs
#[derive(Parser)]
struct Arguments {
    /// The first seed [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// How many graphs to check
    #[arg(long, default_value_t = 20_000)]
    count: u64,
    /// Check the passes only, which is several times quicker
    #[arg(long)]
    no_native: bool,
    /// Print each seed before it is checked, to find one whose native code crashes
    #[arg(long)]
    verbose: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let first = arguments.seed.unwrap_or_else(|| fastrand::u64(..1 << 48));
    let native = cfg!(feature = "native") && !arguments.no_native;
    println!("{} graphs from seed {first}", arguments.count);
    let mut world = World::default();
    let mut tally = Tally::default();
    for seed in (first..).take(arguments.count as usize) {
        if arguments.verbose {
            println!("seed {seed}");
        }
        if let Err(finding) = check(seed, native, &mut world, &mut tally) {
            println!("{finding}");
            return ExitCode::FAILURE;
        }
    }
    print!("{tally}");
    ExitCode::SUCCESS
}
