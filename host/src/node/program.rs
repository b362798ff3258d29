//! The start and the end of a program.

use std::path::Path;

use fanjet::{Engine, Error, ImportKind, Result, Script, Value};

use super::system::leave_raw_mode;
use crate::common_js::LOADER;
use crate::library::Library;

/// Runs a program as Node does, in the engine that the library was [installed](super::Node::install) in.
///
/// ```
/// let mut engine = fanjet::Engine::default();
/// let program = fanjet_host::Node::default().install(&mut engine)?;
/// let started = engine.run(&fanjet::Script::new("a.js", "setTimeout(() => process.exit(3))")?);
/// assert_eq!(pollster::block_on(program.finish(&mut engine, started)).code, 3);
/// # Ok::<(), fanjet::Error>(())
/// ```
#[derive(Clone)]
pub struct Program {
    pub(super) library: Library,
}

/// How a program ended.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exit {
    /// What the process should exit with.
    pub code: u8,
    /// What nothing caught.
    pub error: Option<Error>,
}

impl Program {
    /// Runs the file at `path` as the main module, through the engine's loader. As in Node, the path may lack its
    /// extension, or name a package's folder.
    pub fn start_file(&self, engine: &mut Engine, path: &Path) -> Result<()> {
        let path = std::path::absolute(path).map_err(Error::new)?;
        let name = match path.canonicalize() {
            Ok(file) if file.is_file() => file.to_string_lossy().into(),
            _ => engine.resolve_module(&path.to_string_lossy(), "", ImportKind::Require)?,
        };
        self.library.set_main(engine, &name)?;
        engine.run_module(&name)
    }

    /// Runs `script`. If it is a module, it is the main one.
    pub fn start(&self, engine: &mut Engine, script: &Script) -> Result<()> {
        if script.is_module() {
            self.library.set_main(engine, script.name())?;
        }
        engine.run(script)
    }

    /// Gives classic scripts the globals `require`, `module` and `exports`, and each built-in module under its name,
    /// as Node's REPL does. They look for modules as a file called `name` in the current folder would.
    pub fn add_module_globals(&self, engine: &mut Engine, name: &str) -> Result<()> {
        let filename = std::path::absolute(name).unwrap_or_else(|_| name.into()).to_string_lossy().into_owned();
        for global in ["require", "module", "exports"] {
            let library = self.library.clone();
            let filename = filename.clone();
            engine.define_computed_global(global, move |scope| {
                let globals = library.call(scope, LOADER, "globalsAt", (&filename,))?;
                scope.get(&globals, global)
            })?;
        }
        let is_free =
            |name: &&str| !name.contains('/') && !matches!(*name, "console" | "crypto" | "module" | "process" | "test");
        for name in self.library.public_names().filter(is_free) {
            let library = self.library.clone();
            engine.define_computed_global(name, move |scope| library.require(scope, name))?;
        }
        Ok(())
    }

    /// The code that a script has given `process.exit`, which ends the running call as a cancellation does.
    pub fn exit_code(&self, engine: &mut Engine) -> Option<u8> {
        self.library.exit_code(engine).ok()?
    }

    /// Runs the rest of the program, unless it has not `started` well, and then the listeners of its end.
    pub async fn finish(&self, engine: &mut Engine, started: Result<()>) -> Exit {
        let ran = match started {
            Ok(()) => self.run_until_idle(engine).await,
            failed => failed,
        };
        let exit = self.end(engine, ran);
        // The terminal may be gone.
        _ = leave_raw_mode();
        exit
    }

    async fn run_until_idle(&self, engine: &mut Engine) -> Result<()> {
        loop {
            let idle = engine.run_until_idle().await;
            if !matches!(idle, Ok(()) | Err(Error::Stalled)) || !self.tell(engine, "beforeExit", ())? {
                return idle;
            }
            if !engine.has_work() {
                return engine.run_until_idle().await;
            }
        }
    }

    /// Runs the listeners of `exit`, after which no job runs.
    pub fn end(&self, engine: &mut Engine, ran: Result<()>) -> Exit {
        let mut error = ran.err();
        let usual_code = match error {
            None => 0,
            Some(Error::Stalled) => STALLED_CODE,
            Some(_) => 1,
        };
        if let None | Some(Error::Exception(_) | Error::Stalled) = error {
            let is_failure = matches!(error, Some(Error::Exception(_)));
            if let Err(later @ Error::Exception(_)) = self.tell(engine, "end", (usual_code, is_failure)) {
                error.get_or_insert(later);
                return Exit { code: 1, error };
            }
        }
        match self.exit_code(engine) {
            Some(code) => Exit { code, error: error.filter(|error| error.termination().is_none()) },
            None => Exit { code: usual_code, error },
        }
    }

    /// Calls a function of `internal/exit`. A program that has never used `process` has no listeners.
    fn tell(&self, engine: &mut Engine, function: &str, arguments: impl fanjet::IntoArguments) -> Result<bool> {
        if !self.library.has_started(engine, "process")? {
            return Ok(false);
        }
        let exports = self.library.require(engine, "internal/exit")?;
        let function: Value = engine.get(&exports, function)?;
        engine.run_function(&function, arguments).map(|()| true)
    }
}

/// Node's code for a top-level `await` that nothing can settle.
const STALLED_CODE: u8 = 13;
