//! `fanjet run`: runs the files, and then the event loop.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use fanjet::{Compiled, Engine, Goal, Options, Source, compile};

use crate::loader::FileLoader;
use crate::stats::{self, Times};
use crate::{files, host};

/// How much of the thread's stack scripts may use: enough for over 20,000 interpreted calls.
const SCRIPT_STACK: usize = 16 << 20;

/// Why the command failed, as it is printed.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

#[derive(clap::Args)]
pub struct RunArgs {
    /// JavaScript or TypeScript files. One is a module if it ends in .mjs or .mts, or has import or export statements
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run the last file as a module
    #[arg(long)]
    module: bool,
    /// Collect garbage very often and verify the heap, to find faults in the engine
    #[arg(long)]
    gc_stress: bool,
    /// Be a host for test262: add $262, take no file for a module by its content, and leave rejections alone
    #[arg(long)]
    test_host: bool,
    /// At the end, print counts of compilations, exits and collections, and the time by phase
    #[arg(long)]
    stats: bool,
    /// Only interpret
    #[arg(long, help_heading = "Compiler")]
    no_jit: bool,
    #[cfg(feature = "jit")]
    #[command(flatten, next_help_heading = "Compiler")]
    tuning: crate::tuning::Tuning,
}

impl RunArgs {
    pub fn options(&self) -> Options {
        Options {
            library: host::library(self.test_host),
            gc_stress: self.gc_stress,
            stack_limit: Some(SCRIPT_STACK),
            #[cfg(feature = "jit")]
            jit: self.tuning.options(self.no_jit),
        }
    }

    /// The process ends after this engine's one run, which frees its heap faster than it could.
    pub fn engine(&self, options: &Options) -> ManuallyDrop<Engine> {
        let mut engine = Engine::new(options);
        engine.set_module_loader(FileLoader::new(if self.test_host { Goal::Module } else { Goal::CommonJsOrModule }));
        ManuallyDrop::new(engine)
    }
}

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    let mut times = Times::start();
    let mut engine = args.engine(&args.options());
    let result = run_to_end(&mut engine, args, &mut times);
    match (result, args.stats.then(|| stats::report(&engine, &times))) {
        // An error's name stays on the first line.
        (Err(failure), Some(stats)) => Err(format!("{failure}\n{stats}").into()),
        (result, stats) => result.inspect(|()| stats.iter().for_each(|stats| eprintln!("{stats}"))),
    }
}

pub fn run_to_end(engine: &mut Engine, args: &RunArgs, times: &mut Times) -> Result<(), Failure> {
    let check_rejections = |engine: &mut Engine| if args.test_host { Ok(()) } else { engine.check_rejections() };
    for (index, path) in args.files.iter().enumerate() {
        let goal = match files::fixed_goal(path) {
            _ if args.module && index + 1 == args.files.len() => Goal::Module,
            Some(goal) => goal,
            None if args.test_host => Goal::Script,
            None => Goal::ScriptOrModule,
        };
        engine.run(&times.parsing(|| compile_file(path, goal))?)?;
        check_rejections(engine)?;
    }
    while engine.with_vm(host::run_next_timer)? {
        engine.run_jobs()?;
        check_rejections(engine)?;
    }
    if engine.is_awaiting() {
        return Err("Error: A top-level await is waiting for a promise that nothing can settle".into());
    }
    Ok(())
}

/// A script keeps the name that it was given. A module takes its real path, by which imports know it.
pub fn compile_file(path: &Path, goal: Goal) -> Result<Compiled, Failure> {
    let text = files::read_text(path)?;
    let is_module = matches!(goal, Goal::Module | Goal::CommonJs);
    let name = if is_module { path.canonicalize()? } else { path.into() };
    let source = Source::new(name.to_string_lossy(), text);
    match compile(&source, goal, files::language(path)).map_err(fanjet::Error::from)? {
        Compiled::Module(_) if !is_module => compile_file(path, Goal::Module),
        compiled => Ok(compiled),
    }
}
