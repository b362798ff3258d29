//! A JavaScript engine with a speculative optimizing compiler, made to run other people's scripts inside a service.
//!
//! ```
//! use fanjet::{Engine, Options};
//!
//! let mut engine = Engine::new(&Options::default());
//! engine.register("tax", |price: f64| Ok(price * 0.25))?;
//! engine.eval::<()>("function total(prices) { return prices.reduce((sum, p) => sum + p + tax(p), 0) }")?;
//! let total: f64 = engine.call("total", (vec![8.0, 12.0],))?;
//! assert_eq!(total, 25.0);
//! # Ok::<(), fanjet::Error>(())
//! ```
//!
//! - An [`Engine`] is one heap and one realm, within the limits of its [`Options`]. It can reach nothing but what it
//!   is given. Most of its methods are those of [`Scope`], which host functions get too.
//! - A [`Script`] is compiled once, for any number of engines.
//! - Data crosses through serde, or as [`Json`], [`Bytes`] or a [`Value`] handle.
//! - A [`Function`] or a [`Class`] makes Rust code callable.
//! - A [`SealedEngine`] forgets each request's changes, and keeps its native code.
#![warn(missing_docs)]

#[cfg(all(feature = "optimizer", not(any(feature = "cranelift", feature = "llvm"))))]
compile_error!("the feature `optimizer` needs a back end: choose `cranelift`, `llvm` or `jit`");

mod awaiting;
mod call;
mod cancel;
mod clock;
mod console;
mod convert;
mod engine;
mod error;
#[cfg(feature = "optimizer")]
pub mod explain;
mod given;
mod host;
#[cfg(feature = "optimizer")]
mod inspect;
#[cfg(feature = "optimizer")]
pub mod jit;
mod limits;
mod options;
mod rejections;
mod scope;
mod script;
mod sealed;
mod state;
mod tasks;
mod value;

pub use cancel::CancelHandle;
pub use console::Level;
#[doc(hidden)]
pub use console::write_line as write_to_console;
pub use convert::{Bytes, Callee, FromJs, IntoArguments, IntoJs, Json};
pub use engine::Engine;
pub use error::{Error, Location, Report, Result};
pub use fanjet_bytecode::{Goal, Language, Source, SyntaxError};
#[doc(hidden)]
pub use fanjet_runtime::Library;
pub use fanjet_runtime::{Fault, HeapStats, ImportKind, LoadError, StackFrame, Termination};
pub use host::{Callback, Class, Function, Instance, ModuleLoader, ModuleSource};
#[cfg(feature = "optimizer")]
pub use inspect::{Inspector, Stage};
pub use options::Options;
pub use scope::Scope;
pub use script::{Script, compile};
pub use sealed::{Request, SealedEngine};
pub use value::Value;

/// Ends the process without waiting for compilations, and without flushing or destroying anything.
pub fn exit_now(status: u8) -> ! {
    fanjet_platform::system::exit_now(status)
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Guide;
