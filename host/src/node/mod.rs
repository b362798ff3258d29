//! Node's library, and the choice of what it may reach.

mod compute;
mod inspect;
mod program;
mod system;
mod web_functions;

use std::sync::Arc;
use std::time::Instant;

use fanjet::{Engine, Result, Template};

pub(crate) use self::inspect::CATALOG as INSPECTION;
pub use self::program::{Exit, Program};
use crate::library::{Catalog, Global, Library};
use crate::{common_js, encoding, source_maps};

static CATALOGS: &[&Catalog] =
    &[&common_js::CATALOG, &compute::CATALOG, &INSPECTION, &system::CATALOG, &system::ABSENT];

/// Something outside the engine that scripts may reach. Without it, a call throws an error whose `code` is
/// `ERR_ACCESS_DENIED`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// Reading and changing every file that the process can, through `fs`.
    Files,
    /// The environment's variables, the current folder, and what `os` tells of the machine and its user. Without it,
    /// `process.env` starts empty and `process.cwd()` is `/`.
    Environment,
    /// The standard streams, signals, and changing the folder. Without it, `process.stdout` and
    /// `process.stderr` write to the engine's console, and `process.stdin` is empty.
    Process,
}

/// Node's built-in modules and globals, each made when a script first uses it. By default they only compute.
///
/// ```
/// use fanjet_host::{Access, Node};
///
/// let mut engine = fanjet::Engine::default();
/// Node::default().allow(Access::Environment).install(&mut engine)?;
/// assert_eq!(engine.eval::<String>("Buffer.from('fan').toString('hex')")?, "66616e");
/// # Ok::<(), fanjet::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Node {
    allowed: Vec<Access>,
    argv: Vec<String>,
    writes_output_to_stderr: bool,
    /// When `performance` and `process.uptime` start.
    origin: Instant,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            allowed: Vec::new(),
            argv: vec!["fanjet".into()],
            writes_output_to_stderr: false,
            origin: Instant::now(),
        }
    }
}

impl Node {
    /// Lets scripts have `access`.
    #[must_use]
    pub fn allow(mut self, access: Access) -> Self {
        self.allowed.push(access);
        self
    }

    /// Gives `process.argv`: the command, the program's file, and its arguments.
    #[must_use]
    pub fn argv(self, argv: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { argv: argv.into_iter().map(Into::into).collect(), ..self }
    }

    /// Has `process.stdout` write to standard error, which leaves standard output to the host.
    #[must_use]
    pub fn output_to_stderr(self) -> Self {
        Self { writes_output_to_stderr: true, ..self }
    }

    pub(crate) fn allows(&self, access: Access) -> bool {
        self.allowed.contains(&access)
    }

    /// Gives the library to `engine`, with CommonJS, encodings and `structuredClone`. For a sealed engine, call this in
    /// the set-up. Modules other than the built-in ones still need a loader.
    pub fn install(&self, engine: &mut Engine) -> Result<Program> {
        encoding::install(engine)?;
        let library = Library::new(engine, CATALOGS, Some(Arc::new(self.clone())))?;
        web_functions::install(engine, &library)?;
        common_js::install(engine, &library);
        let may_read_files = self.allows(Access::Files);
        engine.set_source_map_reader(if may_read_files { source_maps::inline_or_file } else { source_maps::inline });
        engine.define_global("global", Template::global_object())?;
        for &Global { name, module, export } in library.globals() {
            let library = library.clone();
            engine.define_computed_global(name, move |scope| {
                let exports = library.require(scope, module)?;
                match export {
                    Some(export) => scope.get(&exports, export),
                    None => Ok(exports),
                }
            })?;
        }
        let built_ins = library.clone();
        engine.set_built_in_modules(move |scope, specifier| common_js::built_in(scope, &built_ins, specifier));
        Ok(Program { library })
    }
}
