//! Runs one program in the interpreter, in compiled modes and in Node, and compares what they print.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Program, generate};

/// The ways to compile. `SEED` becomes the program's seed.
const MODES: &[&[&str]] = &[
    &["--jit-stress"],
    &["--deopt-stress", "--backend", "cranelift"],
    &["--jit-stress", "--backend", "cranelift", "--inline-seed", "SEED"],
    &["--jit-stress", "--gc-stress"],
    &["--jit-stress", "--backend", "cranelift"],
    &["--jit-always"],
    &["--deopt-stress"],
    &["--jit-stress", "--backend", "llvm"],
];
/// Generated programs take milliseconds, so one that takes this long hangs.
const TIME_LIMIT: &str = "60";
/// Node would make a module of a file.
const NODE_AS_SCRIPT: &str = "require('vm').runInThisContext(require('fs').readFileSync(process.argv[1], 'utf8'))";

/// What to compare.
#[derive(Clone, Debug)]
pub struct Engines {
    /// The `fanjet` binary.
    pub fanjet: PathBuf,
    /// Node, to check the interpreter against.
    pub node: Option<PathBuf>,
    /// Whether each program runs in every compiled mode, rather than in the one that its seed picks.
    pub all_modes: bool,
}

/// How many programs did what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub programs: u32,
    pub reached_native_code: u32,
    pub inlined_a_closure: u32,
    pub deoptimized: u32,
    pub differences: u32,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.programs += other.programs;
        self.reached_native_code += other.reached_native_code;
        self.inlined_a_closure += other.inlined_a_closure;
        self.deoptimized += other.deoptimized;
        self.differences += other.differences;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [native, inlined, deoptimized] = [self.reached_native_code, self.inlined_a_closure, self.deoptimized]
            .map(|count| 100 * count / self.programs.max(1));
        let Self { programs, differences, .. } = self;
        write!(
            f,
            "{programs} programs, {differences} differences; {native}% reached native code, {inlined}% inlined a closure, {deoptimized}% deoptimized"
        )
    }
}

/// A program on which a command disagrees with the interpreter.
#[derive(Clone, Debug)]
pub struct Finding {
    pub seed: u64,
    /// The command, without the file.
    pub command: Vec<String>,
    pub program: Program,
}

struct Outcome {
    /// What it printed, if it ended well.
    output: Option<Vec<u8>>,
    stats: String,
}

impl Outcome {
    fn count(&self, label: &str) -> u32 {
        let number = self
            .stats
            .lines()
            .find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse::<u32>().ok());
        number.unwrap_or(0)
    }
}

impl Engines {
    /// Checks the program of `seed`, and counts it.
    pub fn check(&self, seed: u64, tally: &mut Tally) -> io::Result<Option<Finding>> {
        let program = generate(seed);
        let file = save(&program)?;
        let expected = run(&self.fanjet_with(&["--no-jit"], seed), file.path())?.output;
        let own_mode = seed as usize % MODES.len();
        let modes = MODES.iter().cycle().skip(own_mode).take(if self.all_modes { MODES.len() } else { 1 });
        let node = self.node.iter().map(|node| vec![node.display().to_string(), "-e".into(), NODE_AS_SCRIPT.into()]);
        tally.programs += 1;
        for (index, command) in modes.map(|mode| self.fanjet_with(mode, seed)).chain(node).enumerate() {
            let outcome = run(&command, file.path())?;
            if index == 0 {
                tally.reached_native_code += outcome.count("compilations:").min(1);
                tally.inlined_a_closure += outcome.count("inlined closures:").min(1);
                tally.deoptimized += outcome.count("deoptimizations:").min(1);
            }
            if expected.is_none() || outcome.output != expected {
                tally.differences += 1;
                return Ok(Some(Finding { seed, command, program }));
            }
        }
        Ok(None)
    }

    /// Cuts the finding's program down to what still shows a difference.
    pub fn shrink(&self, finding: Finding) -> Finding {
        let differs = |program: &Program| -> io::Result<bool> {
            let file = save(program)?;
            let expected = run(&self.fanjet_with(&["--no-jit"], finding.seed), file.path())?.output;
            Ok(expected.is_some() && run(&finding.command, file.path())?.output != expected)
        };
        Finding { program: finding.program.clone().shrink(|program| differs(program).unwrap_or(false)), ..finding }
    }

    fn fanjet_with(&self, flags: &[&str], seed: u64) -> Vec<String> {
        let flags = flags.iter().map(|flag| flag.replace("SEED", &seed.to_string()));
        [self.fanjet.display().to_string(), "run".into(), "--stats".into()].into_iter().chain(flags).collect()
    }
}

fn save(program: &Program) -> io::Result<tempfile::NamedTempFile> {
    let mut file = tempfile::NamedTempFile::with_suffix(".js")?;
    file.write_all(program.to_string().as_bytes())?;
    Ok(file)
}

fn run(command: &[String], file: &Path) -> io::Result<Outcome> {
    let done = Command::new("timeout").arg(TIME_LIMIT).args(command).arg(file).output()?;
    Ok(Outcome {
        output: done.status.success().then_some(done.stdout),
        stats: String::from_utf8_lossy(&done.stderr).into_owned(),
    })
}
