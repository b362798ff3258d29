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

pub use engine::{Engine, Options};
pub use error::{Error, Location, Report};
pub use fanjet_bytecode::{Compiled, Goal, Language, Source, SyntaxError, compile};
pub use fanjet_runtime::{ImportKind, Library, LoadError, ModuleLoader, ModuleSource, StackFrame, Termination};
