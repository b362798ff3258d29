//! The long run: many seeds on several threads, with each finding shrunk and saved.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::{fs, io, thread};

use clap::Parser;
use fanjet_difftest::{Engines, Finding, Tally, generate};

/// Compares Fanjet's interpreter with its compiled code, and with Node, on generated programs.
#[derive(Parser)]
struct Arguments {
    /// The fanjet binary
    fanjet: PathBuf,
    /// Also compare with this Node binary
    #[arg(long)]
    node: Option<PathBuf>,
    /// The first seed [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// How many programs
    #[arg(long, default_value_t = 5000)]
    count: u64,
    /// Run each program in every compiled mode, not only in the one that its seed picks
    #[arg(long)]
    all_modes: bool,
    /// Save findings as they are
    #[arg(long)]
    no_shrink: bool,
    /// Print the programs, and run none
    #[arg(long)]
    print: bool,
    /// Stop after this many findings
    #[arg(long, default_value_t = 5)]
    max_findings: u32,
    /// How many programs run at once
    #[arg(long, default_value_t = 2)]
    jobs: usize,
    /// Where findings are saved
    #[arg(long, default_value = "target/findings")]
    out: PathBuf,
}

/// The seeds that no thread has taken, and the results so far.
struct Progress {
    seeds: Range<u64>,
    tally: Tally,
}

fn main() -> io::Result<ExitCode> {
    let arguments = Arguments::parse();
    let first = arguments.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let seeds = first..first + arguments.count;
    if arguments.print {
        for seed in seeds {
            writeln!(io::stdout(), "// Seed {seed}\n{}", generate(seed).body())?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    println!("seeds {seeds:?}");
    let progress = Mutex::new(Progress { seeds, tally: Tally::default() });
    thread::scope(|scope| {
        let workers: Vec<_> = (0..arguments.jobs).map(|_| scope.spawn(|| work(&arguments, &progress))).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
    })?;
    let tally = progress.into_inner().expect("no worker panics").tally;
    println!("{tally}");
    Ok(if tally.differences == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn work(arguments: &Arguments, progress: &Mutex<Progress>) -> io::Result<()> {
    let engines =
        Engines { fanjet: arguments.fanjet.clone(), node: arguments.node.clone(), all_modes: arguments.all_modes };
    let next_seed = || {
        let mut progress = progress.lock().expect("no worker panics");
        if progress.tally.differences < arguments.max_findings { progress.seeds.next() } else { None }
    };
    while let Some(seed) = next_seed() {
        let mut tally = Tally::default();
        let finding = engines.check(seed, &mut tally)?;
        progress.lock().expect("no worker panics").tally += tally;
        if let Some(finding) = finding {
            let path = arguments.out.join(format!("{seed}.js"));
            save(&finding, &path)?;
            println!("{}: {} {}", finding.symptom, finding.command.join(" "), path.display());
            if !arguments.no_shrink {
                let finding = engines.shrink(finding);
                save(&finding, &path)?;
                println!("{}", finding.program.body());
            }
        }
    }
    Ok(())
}

fn save(finding: &Finding, path: &Path) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(path, format!("// {}\n// {}\n{}", finding.symptom, finding.command.join(" "), finding.program))
}
