//! `fanjet run`: runs the files, and then the event loop.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use fanjet::{Engine, Fault, Goal, Language, Options, Script};
use fanjet_host::{FileLoader, Part, files};

use crate::limits::Limits;
use crate::stats::{self, Times};
use crate::{output, process, test262};

/// How much of the thread's stack scripts may use: enough for over 20,000 interpreted calls.
const SCRIPT_STACK: usize = 16 << 20;

/// Why the command failed, as it is printed.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// What broke the engine, if that is the failure.
pub fn fault_of(failure: &Failure) -> Option<&Fault> {
    match failure.downcast_ref() {
        Some(fanjet::Error::Fault(fault)) => Some(fault),
        _ => None,
    }
}

#[derive(clap::Args)]
pub struct RunArgs {
    /// JavaScript or TypeScript files, or - for standard input. One is a module if it ends in .mjs or .mts, or has
    /// import or export statements
    #[arg(required_unless_present = "eval", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run this code, after any files
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Option<String>,
    /// Run the last file, or the code, as a module
    #[arg(long)]
    module: bool,
    /// At the end, print counts of compilations, exits and collections, and the time by phase
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    pub engine: EngineArgs,
}

/// The flags of every command that runs scripts.
#[derive(clap::Args)]
#[group(skip)]
pub struct EngineArgs {
    /// What the script finds in Fanjet.args
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
    #[command(flatten)]
    pub limits: Limits,
    /// Collect garbage very often and verify the heap, to find faults in the engine
    #[arg(long)]
    gc_stress: bool,
    /// Be a host for test262: add $262, take no file for a module by its content, and leave rejections alone
    #[arg(long)]
    test_host: bool,
    /// Only interpret
    #[arg(long, help_heading = "Compiler")]
    no_jit: bool,
    #[cfg(feature = "optimizer")]
    #[command(flatten, next_help_heading = "Compiler")]
    tuning: crate::tuning::Tuning,
}

impl EngineArgs {
    pub fn options(&self) -> Options {
        Options {
            heap_limit: self.limits.heap_bytes(),
            time_limit: None,
            gc_stress: self.gc_stress,
            verify_rewinds: false,
            stack_limit: Some(SCRIPT_STACK),
            #[cfg(feature = "optimizer")]
            jit: self.tuning.options(self.no_jit),
        }
    }

    /// The process ends after this engine's one run, which frees its heap faster than it could.
    pub fn engine(&self, options: &Options) -> Result<ManuallyDrop<Engine>, Failure> {
        let mut engine = Engine::new(options);
        engine.set_module_loader(FileLoader::new(if self.test_host { Goal::Module } else { Goal::CommonJsOrModule }));
        engine.set_console(output::write_line);
        fanjet_host::install(&mut engine, &[Part::Print])?;
        fanjet_host::Node::default().install(&mut engine)?;
        if self.test_host {
            test262::install(&mut engine)?;
        }
        process::install(&mut engine, &self.arguments)?;
        Ok(ManuallyDrop::new(engine))
    }
}

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    let mut times = Times::start();
    let mut engine = args.engine.engine(&args.engine.options())?;
    let result = run_to_end(&mut engine, args, &mut times).map_err(|failure| args.engine.limits.explain(failure));
    if !args.stats {
        return result;
    }
    let stats = stats::report(&engine, &times);
    match result {
        Ok(()) => eprintln!("{stats}"),
        Err(failure) if fault_of(&failure).is_some() => return Err(failure),
        // An error's name stays on the first line.
        Err(failure) => return Err(format!("{failure}\n{stats}").into()),
    }
    Ok(())
}

pub fn run_to_end(engine: &mut Engine, args: &RunArgs, times: &mut Times) -> Result<(), Failure> {
    let is_test_host = args.engine.test_host;
    if is_test_host {
        engine.ignore_rejections();
    }
    let count = args.files.len() + args.eval.iter().len();
    for index in 0..count {
        let path = args.files.get(index);
        let goal = match path.and_then(|path| files::fixed_goal(path)) {
            _ if args.module && index + 1 == count => Goal::Module,
            Some(goal) => goal,
            None if is_test_host => Goal::Script,
            None => Goal::ScriptOrModule,
        };
        let code = times.parsing(|| match path {
            Some(path) if path == "-" => compile_text("[stdin]", process::read_stdin()?, goal),
            Some(path) => compile_file(path, goal),
            None => compile_text("[eval]", args.eval.clone().unwrap_or_default(), goal),
        });
        engine.run(&code?)?;
    }
    match pollster::block_on(engine.run_until_idle()) {
        Err(fanjet::Error::Stalled) => {
            Err("Error: A top-level await is waiting for a promise that nothing can settle".into())
        }
        result => Ok(result?),
    }
}

fn compile_text(name: &str, text: String, goal: Goal) -> Result<Script, Failure> {
    Ok(Script::compile(name, text, goal, Language::JavaScript)?)
}

/// A script keeps the name that it was given. A module takes its real path, by which imports know it.
pub fn compile_file(path: &Path, goal: Goal) -> Result<Script, Failure> {
    let text = files::read_text(path)?;
    let is_module = matches!(goal, Goal::Module | Goal::CommonJs);
    let name = if is_module { path.canonicalize()? } else { path.into() };
    let script = Script::compile(&name.to_string_lossy(), text, goal, files::language(path))?;
    if script.is_module() && !is_module { compile_file(path, Goal::Module) } else { Ok(script) }
}
