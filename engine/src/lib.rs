//! A JavaScript engine with a speculative optimizing compiler.
//!
//! ```
//! use fanjet::{Engine, Options};
//!
//! let mut engine = Engine::new(&Options::default());
//! assert_eq!(engine.evaluate("sum.js", "[1, 2, 3].length * 14").unwrap(), "42");
//! ```

mod engine;
mod error;
#[cfg(feature = "jit")]
pub mod explain;
#[cfg(feature = "jit")]
mod inspect;
#[cfg(feature = "jit")]
pub mod jit;

pub use engine::{Engine, Options};
pub use error::{Error, Location, Report};
pub use fanjet_bytecode::{Compiled, Goal, Language, Source, SyntaxError, compile};
pub use fanjet_runtime::{
    HeapStats, ImportKind, Library, LoadError, ModuleLoader, ModuleSource, StackFrame, Termination,
};
#[cfg(feature = "jit")]
pub use inspect::{Inspector, Stage};

/// Ends the process without waiting for compilations, and without flushing or destroying anything.
pub fn exit_now(status: u8) -> ! {
    // SAFETY: it has no preconditions.
    unsafe { libc::_exit(status.into()) }
}
