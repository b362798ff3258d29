//! Linux.

pub(crate) mod code;
mod constructors;
mod machine;
pub(crate) mod pages;
mod thread;

pub use constructors::run_deferred_constructors;
pub use machine::report_path;
pub use thread::lower_thread_priority;
pub(crate) use thread::stack_of_thread;

/// What this system's object format calls the section with LLVM's stack maps.
pub const LLVM_STACK_MAP_SECTION: &str = ".llvm_stackmaps";

/// The flags of `open` that not every system has.
pub const OWN_OPEN_FLAGS: &[(&str, i32)] = &[("O_NOATIME", libc::O_NOATIME), ("O_DIRECT", libc::O_DIRECT)];
