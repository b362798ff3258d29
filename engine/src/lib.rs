//! A JavaScript engine with a speculative optimizing compiler, made to run other people's scripts inside a service.
//!
//! ```
//! let mut engine = fanjet::Engine::default();
//! assert_eq!(engine.eval::<Vec<u32>>("[1, 2, 3].map(n => n * n)")?, [1, 4, 9]);
//! # Ok::<(), fanjet::Error>(())
//! ```
//!
//! - An [`Engine`] is one heap and one realm, within the limits of its [`Options`]. It can reach nothing but what it
//!   is given. Most of its methods are those of [`Scope`], which host functions get too.
//! - A [`Script`] is compiled once, for any number of engines.
//! - Data crosses through serde, or as [`Json`], [`Bytes`] or a [`Value`] handle.
//! - A [`Function`] or a [`Class`] makes Rust code callable.
//! - A [`SealedEngine`] forgets each request's changes, and keeps its native code. A [`SealedPool`] has several.
//! - Timers, encodings, CommonJS and a loader for files are in the `fanjet-host` crate, which uses only this API.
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
mod event_loop;
#[cfg(feature = "optimizer")]
pub mod explain;
mod given;
mod handlers;
mod host;
#[cfg(feature = "optimizer")]
mod inspect;
#[cfg(feature = "optimizer")]
pub mod jit;
mod jobs;
mod limits;
mod meter;
mod objects;
mod options;
mod program;
mod rejections;
mod scope;
mod script;
mod sealed;
mod slices;
mod state;
mod tasks;
mod timers;
mod value;

pub use cancel::CancelHandle;
pub use console::Level;
pub use convert::{
    AsIs, Bytes, Callable, Callee, Coerced, Export, FromJs, IntoArguments, IntoJs, Json, Kind, Latin1, Utf16,
};
pub use engine::Engine;
pub use error::{Error, Location, Report, Result};
pub use fanjet_bytecode::{
    Decorators, Goal, Jsx, Language, LineColumn, OriginalPlace, Source, SourceMap, SourceMapReader, SyntaxError,
    Translation,
};
pub use fanjet_runtime::{Entrance, Fault, HeapStats, ImportKind, LoadError, StackFrame, Termination};
pub use host::{
    AnyError, Argument, Borrowed, Callback, Class, Function, Handle, Handles, Instance, Invocation, Module,
    ModuleLoader, ModuleSource, NewInstance, Opaque, Owned, Parameter, Template,
};
#[cfg(feature = "optimizer")]
pub use inspect::{Inspector, Stage};
pub use options::Options;
pub use scope::Scope;
pub use script::{Script, compile, compile_translated};
pub use sealed::{AsyncSetUp, PooledEngine, RebuildReason, Request, SealedEngine, SealedPool, Usage};
pub use timers::TimerId;
pub use value::Value;

/// What a host's library needs that differs between systems.
pub mod system {
    pub use fanjet_platform::system::{ARCHITECTURE, NAME, OWN_OPEN_FLAGS, OsStrExt, parent_id, report_path};
}

/// Ends the process without waiting for compilations, and without flushing or destroying anything.
pub fn exit_now(status: u8) -> ! {
    fanjet_platform::system::exit_now(status)
}
