//! Linux.

mod constructors;
mod machine;
pub(crate) mod pages;
mod process;
mod thread;

/// A path is any bytes here.
pub use std::os::unix::ffi::OsStrExt;
pub use std::os::unix::process::parent_id;

pub use constructors::run_deferred_constructors;
pub use machine::{ARCHITECTURE, report_path};
pub use pages::page_size;
pub(crate) use process::at_fork;
pub use process::{at_exit, exit_now, perf_map_path};
pub(crate) use thread::stack_of_thread;
pub use thread::{lower_thread_priority, thread_processor_time};

/// What this system's object format calls the section with LLVM's stack maps.
pub const LLVM_STACK_MAP_SECTION: &str = ".llvm_stackmaps";
