//! The long run: many seeds on several threads, with each finding shrunk and saved.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::{fs, io, thread};

use clap::Parser;
use fanjet_difftest::{Engines, Tally};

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

fn main() -> io::Result<ExitCode> {
    let arguments = Arguments::parse();
    let first = arguments.seed.unwrap_or_else(|| fastrand::u32(..).into());
    println!("seeds {first}..{}", first + arguments.count);
    let engines =
        Engines { fanjet: arguments.fanjet.clone(), node: arguments.node.clone(), all_modes: arguments.all_modes };
    let shared = Mutex::new((first..first + arguments.count, Tally::default()));
    let work = || -> io::Result<()> {
        let mut done = Tally::default();
        loop {
            let next = {
                let (seeds, tally) = &mut *shared.lock().expect("no worker panics");
                *tally += std::mem::take(&mut done);
                seeds.next().filter(|_| tally.differences < arguments.max_findings)
            };
            let Some(seed) = next else { return Ok(()) };
            if let Some(finding) = engines
                .check(seed, &mut done)?
                .map(|finding| if arguments.no_shrink { finding } else { engines.shrink(finding) })
            {
                let path = arguments.out.join(format!("{seed}.js"));
                fs::create_dir_all(&arguments.out)?;
                fs::write(&path, finding.program.to_string())?;
                println!("differs: {} {}\n{}", finding.command.join(" "), path.display(), finding.program.body());
            }
        }
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..arguments.jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
    })?;
    let (_, tally) = shared.into_inner().expect("no worker panics");
    println!("{tally}");
    Ok(if tally.differences == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
