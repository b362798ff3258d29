//! Runs one program in the interpreter, in compiled modes and in Node, and compares what they print.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::modes::{MODES, Mode, Setting};
use crate::{Program, generate};

/// A value can double at each turn of a loop. The few programs that pass these limits in the interpreter are left out.
const INTERPRETER: &[&str] = &["--no-jit", "--timeout", "2", "--max-heap", "64"];
/// A few more than reach the last odd request of `prelude.js`.
const REQUESTS: &str = "--requests=96";
/// Generated programs take milliseconds, so one that takes this many seconds hangs.
const TIME_LIMIT: &str = "60";
/// What `timeout` exits with.
const TIMED_OUT: i32 = 124;
/// Node would make a module of a file. The script gets a realm of its own, because it patches built-ins that Node's
/// event loop calls.
const NODE_AS_SCRIPT: &str = "const realm = vm.createContext(vm.constants.DONT_CONTEXTIFY); realm.console = console; \
                              vm.runInContext(fs.readFileSync(process.argv[1], 'utf8'), realm)";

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
    /// Those that ran in a sealed engine. The next two count among these.
    pub sealed: u32,
    pub revived_code: u32,
    pub started_afresh: u32,
    /// Not compared, because they took the interpreter too long or too much memory.
    pub too_heavy: u32,
    pub differences: u32,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.programs += other.programs;
        self.reached_native_code += other.reached_native_code;
        self.inlined_a_closure += other.inlined_a_closure;
        self.deoptimized += other.deoptimized;
        self.sealed += other.sealed;
        self.revived_code += other.revived_code;
        self.started_afresh += other.started_afresh;
        self.too_heavy += other.too_heavy;
        self.differences += other.differences;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |count: u32| 100 * count / self.programs.max(1);
        write!(f, "{} programs, {} differences, {} too heavy; ", self.programs, self.differences, self.too_heavy)?;
        write!(f, "{}% reached native code, ", percent(self.reached_native_code))?;
        write!(
            f,
            "{}% inlined a closure, {}% deoptimized; ",
            percent(self.inlined_a_closure),
            percent(self.deoptimized)
        )?;
        write!(
            f,
            "of {} sealed, {} revived code and {} started afresh",
            self.sealed, self.revived_code, self.started_afresh
        )
    }
}

/// How a run went wrong. Shrinking keeps it, so that one fault does not turn into another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symptom {
    WrongOutput,
    Hang,
    /// The message, without its numbers.
    Panic(String),
    /// It ended with an error or a signal.
    Failure(String),
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongOutput => f.write_str("wrong output"),
            Self::Hang => f.write_str("no end"),
            Self::Panic(message) => write!(f, "panic: {message}"),
            Self::Failure(status) => f.write_str(status),
        }
    }
}

/// A program that a command fails on, or on which it disagrees with the interpreter.
#[derive(Clone, Debug)]
pub struct Finding {
    pub seed: u64,
    /// The command, without the file.
    pub command: Vec<String>,
    pub symptom: Symptom,
    pub program: Program,
}

struct Outcome {
    done: Output,
    stderr: String,
}

impl Outcome {
    fn of(command: &[String], file: &Path) -> io::Result<Self> {
        let done = Command::new("timeout").arg(TIME_LIMIT).args(command).arg(file).output()?;
        Ok(Self { stderr: String::from_utf8_lossy(&done.stderr).into_owned(), done })
    }

    /// 1 if a line of `--stats` that has `label` counts any.
    fn has_any(&self, label: &str) -> u32 {
        let mut counts = self.stderr.lines().filter_map(|line| line.strip_prefix(label)?.split_whitespace().next());
        counts.any(|count| count != "0").into()
    }

    fn passed_a_limit(&self) -> bool {
        self.done.status.code() == Some(1) && ["--timeout", "--max-heap"].iter().any(|flag| self.stderr.contains(flag))
    }

    /// A panic counts even if the engine went on after it.
    fn failure(&self) -> Option<Symptom> {
        if let Some((_, rest)) = self.stderr.split_once("panicked at ") {
            let message = rest.lines().nth(1).unwrap_or_default();
            return Some(Symptom::Panic(message.replace(|c: char| c.is_ascii_digit(), "")));
        }
        match self.done.status.code() {
            Some(0) => None,
            Some(TIMED_OUT) => Some(Symptom::Hang),
            _ => Some(Symptom::Failure(self.done.status.to_string())),
        }
    }

    fn difference_from(&self, expected: &Self, setting: Setting) -> Option<Symptom> {
        let is_same = match setting {
            Setting::Explained => self.done.stdout.starts_with(&expected.done.stdout),
            Setting::Plain | Setting::Sealed => self.done.stdout == expected.done.stdout,
        };
        self.failure().or((!is_same).then_some(Symptom::WrongOutput))
    }
}

impl Engines {
    /// Checks the program of `seed`, and counts it.
    pub fn check(&self, seed: u64, tally: &mut Tally) -> io::Result<Option<Finding>> {
        let mut finding = self.check_mode(seed, Mode::of_seed(seed), self.node.as_deref(), tally)?;
        for mode in if self.all_modes { MODES } else { &[] } {
            if finding.is_none() {
                finding = self.check_mode(seed, mode, None, &mut Tally::default())?;
            }
        }
        tally.programs += 1;
        tally.differences += u32::from(finding.is_some());
        Ok(finding)
    }

    fn check_mode(
        &self,
        seed: u64,
        mode: &Mode,
        node: Option<&Path>,
        tally: &mut Tally,
    ) -> io::Result<Option<Finding>> {
        let setting = mode.setting;
        let program = Program { heat: mode.heat, setting, ..generate(seed) };
        let file = save(&program)?;
        let found = |command, symptom| Ok(Some(Finding { seed, command, symptom, program }));

        let expected = Outcome::of(&self.interpreter(setting), file.path())?;
        if expected.passed_a_limit() {
            tally.too_heavy += 1;
            return Ok(None);
        }
        if let Some(symptom) = expected.failure() {
            return found(self.interpreter(setting), symptom);
        }

        let command = self.fanjet_with(setting, mode.flags(seed).into_iter().chain(["--stats".into()]));
        let compiled = Outcome::of(&command, file.path())?;
        tally.reached_native_code += compiled.has_any("compilations:");
        tally.inlined_a_closure += compiled.has_any("inlined closures:");
        tally.deoptimized += compiled.has_any("deoptimizations:");
        tally.sealed += u32::from(setting == Setting::Sealed);
        tally.revived_code += compiled.has_any("revivals:");
        tally.started_afresh += compiled.has_any("fresh starts:");
        if let Some(symptom) = compiled.difference_from(&expected, setting) {
            return found(command, symptom);
        }

        if let Some(node) = node
            && setting != Setting::Sealed
        {
            let command = node_command(node);
            if let Some(symptom) = Outcome::of(&command, file.path())?.difference_from(&expected, Setting::Plain) {
                return found(command, symptom);
            }
        }
        Ok(None)
    }

    /// Cuts the finding's program down to what still shows its symptom.
    pub fn shrink(&self, finding: Finding) -> Finding {
        let program = finding.program.clone().shrink(|program| self.shows(&finding, program).unwrap_or(false));
        Finding { program, ..finding }
    }

    fn shows(&self, finding: &Finding, program: &Program) -> io::Result<bool> {
        let file = save(program)?;
        let setting = program.setting;
        let expected = Outcome::of(&self.interpreter(setting), file.path())?;
        let symptom = if finding.command == self.interpreter(setting) && !expected.passed_a_limit() {
            expected.failure()
        } else if expected.failure().is_none() {
            Outcome::of(&finding.command, file.path())?.difference_from(&expected, setting)
        } else {
            None
        };
        Ok(symptom.as_ref() == Some(&finding.symptom))
    }

    fn interpreter(&self, setting: Setting) -> Vec<String> {
        let setting = if setting == Setting::Explained { Setting::Plain } else { setting };
        self.fanjet_with(setting, INTERPRETER.iter().map(|&flag| flag.into()))
    }

    fn fanjet_with(&self, setting: Setting, flags: impl Iterator<Item = String>) -> Vec<String> {
        let command: &[&str] = match setting {
            Setting::Plain => &["run"],
            Setting::Sealed => &["run", REQUESTS],
            Setting::Explained => &["explain"],
        };
        let command = command.iter().map(|&word| word.into());
        std::iter::once(self.fanjet.display().to_string()).chain(command).chain(flags).collect()
    }
}

fn node_command(node: &Path) -> Vec<String> {
    vec![node.display().to_string(), "-e".into(), NODE_AS_SCRIPT.into()]
}

fn save(program: &Program) -> io::Result<tempfile::NamedTempFile> {
    let mut file = tempfile::NamedTempFile::with_suffix(".js")?;
    file.write_all(program.to_string().as_bytes())?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn node_does_not_call_what_a_program_patches() {
        if Command::new("node").arg("--version").output().is_err() {
            eprintln!("skipped: node is not on the PATH");
            return;
        }
        let file = tempfile::NamedTempFile::with_suffix(".js").unwrap();
        let script = "var declared = 'global';
            Array.prototype.push = Array.prototype.pop = Function.prototype.call = () => { throw 'patched'; };
            console.log(globalThis.declared);";
        std::fs::write(&file, script).unwrap();
        let outcome = Outcome::of(&node_command(Path::new("node")), file.path()).unwrap();
        assert_eq!(outcome.failure(), None, "{}", outcome.stderr);
        assert_eq!(outcome.done.stdout, b"global\n");
    }
}
