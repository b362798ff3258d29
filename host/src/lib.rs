//! What scripts expect of their host, beyond the language: timers, encodings, CommonJS, and modules from files.
//!
//! A new engine has none of it. [`install`] gives it the [parts](Part) that you name, and none of those reaches outside
//! the engine, except for the clock. A [`FileLoader`] lets it read modules from files.
//!
//! ```
//! use fanjet_host::Part;
//!
//! let mut engine = fanjet::Engine::default();
//! fanjet_host::install(&mut engine, &[Part::Encoding])?;
//! assert_eq!(engine.eval::<String>("btoa('fan')")?, "ZmFu");
//! # Ok::<(), fanjet::Error>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod arguments;
mod base64;
mod common_js;
mod encoding;
pub mod files;
mod library;
mod loader;
mod node;
mod performance;
mod print;
pub mod source_maps;
mod structured_clone;
mod timers;

use fanjet::{Engine, Result};

use self::library::{Catalog, Library};
pub use self::loader::FileLoader;
pub use self::node::{Access, Exit, Node, Program};

/// Something that an engine can be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// `print`, which writes its arguments to the console as strings.
    Print,
    /// `TextEncoder`, `TextDecoder`, `atob` and `btoa`.
    Encoding,
    /// `structuredClone`
    StructuredClone,
    /// `setTimeout`, `setInterval`, their `clear` functions, and `queueMicrotask`.
    Timers,
    /// `performance`, whose clock is finer than that of `Date`.
    Performance,
    /// Running and importing CommonJS modules, whose `require` uses the engine's module loader.
    CommonJs,
}

impl Part {
    /// Every part. A later release may add to it.
    pub const ALL: &[Self] =
        &[Self::Print, Self::Encoding, Self::StructuredClone, Self::Timers, Self::Performance, Self::CommonJs];
}

/// Gives `engine` each of `parts`. Their globals are made when a script first uses them.
///
/// For a sealed engine, call this in the set-up. It fails if a script has made one of the names permanent.
pub fn install(engine: &mut Engine, parts: &[Part]) -> Result<()> {
    for part in parts {
        match part {
            Part::Print => print::install(engine)?,
            Part::Encoding => {
                encoding::install(engine)?;
                base64::install(engine)?;
            }
            Part::StructuredClone => structured_clone::install(engine)?,
            Part::Timers => timers::install(engine)?,
            Part::Performance => performance::install(engine)?,
            Part::CommonJs => {
                static CATALOGS: &[&Catalog] = &[&common_js::CATALOG, &node::INSPECTION];
                let library = Library::new(engine, CATALOGS, None)?;
                common_js::install(engine, &library);
            }
        }
    }
    Ok(())
}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Guide;
