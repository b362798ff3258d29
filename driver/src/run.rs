//! `fanjet run`: runs the files, and then the event loop.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use fanjet::{Engine, Fault, Goal, Language, LoadError, Options, Script};
use fanjet_host::{Access, Exit, FileLoader, Node, Part, Program, files};

use crate::limits::Limits;
use crate::stats::{self, Times};
use crate::{output, process, requests, test262};

/// How much of the thread's stack scripts may use: enough for over 20,000 interpreted calls.
const SCRIPT_STACK: usize = 16 << 20;

/// The heading of the flags that only find faults in the engine.
pub const TESTING: &str = "For testing Fanjet itself";

const COMMON_JS_NAMES: [&str; 5] = ["require", "module", "exports", "__filename", "__dirname"];

/// Why the command failed, as it is printed.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A failure after which the exit code is not 1.
#[derive(Debug, thiserror::Error)]
#[error("{failure}")]
pub struct FailureWithCode {
    pub failure: Failure,
    pub code: u8,
}

/// What broke the engine, if that is the failure.
pub fn fault_of(failure: &Failure) -> Option<&Fault> {
    match failure.downcast_ref() {
        Some(fanjet::Error::Fault(fault)) => Some(fault),
        _ => None,
    }
}

#[derive(clap::Args)]
pub struct RunArgs {
    /// JavaScript or TypeScript files, or - for standard input. One is a classic script, unless its extension, its
    /// package or its code needs a module
    #[arg(required_unless_present = "eval", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Run this code, after any files
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Option<String>,
    /// Run the last file, or the code, as a module
    #[arg(long)]
    module: bool,
    /// Run the last file, or the code, as CommonJS
    #[arg(long = "commonjs", conflicts_with = "module")]
    common_js: bool,
    /// At the end, print counts of compilations, exits and collections, and the time by phase
    #[arg(long)]
    pub stats: bool,
    /// What the script finds in Fanjet.args, and at the end of process.argv
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
    #[command(flatten)]
    pub engine: EngineArgs,
}

/// The flags of every command that runs scripts.
#[derive(clap::Args)]
#[group(skip)]
pub struct EngineArgs {
    #[command(flatten)]
    pub limits: Limits,
    /// Only interpret
    #[arg(long, help_heading = "Compiler")]
    no_jit: bool,
    #[cfg(feature = "optimizer")]
    #[command(flatten, next_help_heading = "Compiler")]
    tuning: crate::tuning::Tuning,
    /// Collect garbage very often and verify the heap
    #[arg(long, help_heading = TESTING, hide_short_help = true)]
    gc_stress: bool,
    /// Be a host for test262: add $262, take no file for a module by its content, and leave rejections alone
    #[arg(long, help_heading = TESTING, hide_short_help = true)]
    test_host: bool,
}

impl EngineArgs {
    pub fn options(&self) -> Options {
        Options {
            heap_limit: self.limits.heap_bytes(),
            time_limit: None,
            processor_time_limit: None,
            // The program has its thread to itself.
            time_slice: None,
            max_pending_calls: usize::MAX,
            gc_stress: self.gc_stress,
            verify_rewinds: false,
            stack_limit: Some(SCRIPT_STACK),
            #[cfg(feature = "optimizer")]
            jit: self.tuning.options(self.no_jit),
        }
    }

    /// The process ends after this engine's one run, which frees its heap faster than it could.
    pub fn engine(
        &self,
        options: &Options,
        node: &Node,
        arguments: &[String],
    ) -> Result<(ManuallyDrop<Engine>, Program), Failure> {
        let mut engine = Engine::new(options);
        let default_goal = if self.test_host { Goal::Module } else { Goal::CommonJsOrModule };
        engine.set_module_loader(FileLoader::new(default_goal).for_node());
        engine.set_console(output::write_line);
        fanjet_host::install(&mut engine, &[Part::Print])?;
        let program = node.install(&mut engine)?;
        if self.test_host {
            test262::install(&mut engine)?;
            engine.ignore_rejections();
        }
        process::install(&mut engine, arguments)?;
        Ok((ManuallyDrop::new(engine), program))
    }
}

/// Node's library, with access to everything.
pub fn node(file: Option<&Path>, arguments: &[String]) -> Node {
    let command = std::env::current_exe().unwrap_or_else(|_| "fanjet".into());
    let file = file.map(|file| std::path::absolute(file).ok().filter(|_| file != "-").unwrap_or_else(|| file.into()));
    let paths = std::iter::once(command).chain(file).map(|path| path.to_string_lossy().into_owned());
    let node = Node::default().allow(Access::Files).allow(Access::Environment).allow(Access::Process);
    node.argv(paths.chain(arguments.iter().cloned()))
}

/// The exit code, or the failure.
pub fn outcome_of(exit: Exit) -> Result<u8, Failure> {
    let failure = match exit.error {
        None => return Ok(exit.code),
        Some(fanjet::Error::Stalled) => {
            "Error: A top-level await is waiting for a promise that nothing can settle".into()
        }
        Some(error) => error.into(),
    };
    Err(if exit.code == 1 { failure } else { Box::new(FailureWithCode { failure, code: exit.code }) })
}

pub fn failure_to_load(error: LoadError) -> Failure {
    match error {
        LoadError::Syntax(error) => fanjet::Error::from(error).into(),
        LoadError::Message(message) | LoadError::Coded { message, .. } => message.into(),
    }
}

impl RunArgs {
    pub fn node(&self) -> Node {
        node(self.files.last().map(PathBuf::as_path), &self.arguments)
    }

    pub fn start(&self, options: &Options, node: &Node) -> Result<(ManuallyDrop<Engine>, Program), Failure> {
        self.engine.engine(options, node, &self.arguments)
    }

    /// Runs the files, and then the event loop.
    pub fn run_to_end(&self, engine: &mut Engine, program: &Program, times: &mut Times) -> Result<u8, Failure> {
        let count = self.files.len() + self.eval.iter().len();
        let mut started = Ok(());
        for index in 0..count {
            let is_last = index + 1 == count;
            let goal = self.goal_of_last().filter(|_| is_last);
            let script = match self.files.get(index) {
                Some(path) if path != "-" => {
                    times.parsing(|| self.compile_file(path, goal, count == 1)).map_err(failure_to_load)?
                }
                stdin => {
                    let (name, text) = match stdin {
                        Some(_) => ("[stdin]", process::read_stdin()?),
                        None => ("[eval]", self.eval.clone().unwrap_or_default()),
                    };
                    program.add_module_globals(engine, name)?;
                    times.parsing(|| {
                        Script::compile(name, text, goal.unwrap_or(self.usual_goal()), Language::JavaScript)
                    })?
                }
            };
            started = if is_last { program.start(engine, &script) } else { engine.run(&script) };
            if started.is_err() {
                break;
            }
        }
        let mut exit = pollster::block_on(program.finish(engine, started));
        if matches!(exit.error, Some(fanjet::Error::Stalled)) {
            exit.code = 1;
        }
        outcome_of(exit)
    }

    fn goal_of_last(&self) -> Option<Goal> {
        self.module.then_some(Goal::Module).or(self.common_js.then_some(Goal::CommonJs))
    }

    fn usual_goal(&self) -> Goal {
        if self.engine.test_host { Goal::Script } else { Goal::ScriptOrModule }
    }

    /// A script keeps the name that it was given. A module takes its real path, by which imports know it.
    fn compile_file(&self, path: &Path, chosen: Option<Goal>, is_alone: bool) -> Result<Script, LoadError> {
        let mut loader = FileLoader::default();
        // A pipe has no real path.
        let real_path = path.canonicalize().or_else(|_| std::path::absolute(path));
        let real_path = real_path.map_err(|error| files::unreadable(path, &error))?;
        let stated = match chosen {
            Some(goal) => Some(goal),
            None if self.engine.test_host => files::fixed_goal(path),
            // JSX imports its functions.
            None if files::language(path).has_jsx() => loader.goal_of(&real_path)?.or(Some(Goal::CommonJsOrModule)),
            None => files::fixed_goal(path).or(loader.goal_of(&real_path)?),
        };
        let as_module = |goal| loader.compile(path, &real_path.to_string_lossy(), goal);
        if let Some(goal) = stated {
            return as_module(goal);
        }
        let script = loader.compile(path, &path.to_string_lossy(), self.usual_goal())?;
        if script.is_module() {
            return as_module(Goal::Module);
        }
        // As a script it could only fail, unless an earlier one has defined these.
        let needs_common_js = is_alone && COMMON_JS_NAMES.iter().any(|name| script.relies_on_global(name));
        if needs_common_js { as_module(Goal::CommonJs) } else { Ok(script) }
    }
}

#[derive(clap::Args)]
pub struct RunCommand {
    #[command(flatten)]
    pub run: RunArgs,
    /// Seal the engine after the files, and then call their function `request` with each number below N
    #[arg(long, help_heading = TESTING, hide_short_help = true, value_name = "N")]
    #[arg(conflicts_with_all = ["eval", "module", "common_js", "test_host"])]
    requests: Option<u32>,
}

pub fn run(RunCommand { run: args, requests }: &RunCommand) -> Result<u8, Failure> {
    if let Some(count) = *requests {
        return requests::serve(args, count);
    }
    let mut times = Times::start();
    let (mut engine, program) = args.start(&args.engine.options(), &args.node())?;
    let result =
        args.run_to_end(&mut engine, &program, &mut times).map_err(|failure| args.engine.limits.explain(failure));
    if args.stats { stats::with_report(&engine, &times, result) } else { result }
}
