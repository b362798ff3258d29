//! macOS on Apple silicon. This follows Apple's documentation and type-checks, but it has never been run.

pub(crate) mod code;
pub(crate) mod pages;
mod thread;

pub use thread::lower_thread_priority;
pub(crate) use thread::stack_of_thread;

/// What this system's object format calls the section with LLVM's stack maps.
pub const LLVM_STACK_MAP_SECTION: &str = "__llvm_stackmaps";

/// The flags of `open` that not every system has.
pub const OWN_OPEN_FLAGS: &[(&str, i32)] = &[("O_SYMLINK", libc::O_SYMLINK)];

/// Apple's linker takes no script that could set constructors aside, so all have run.
pub fn run_deferred_constructors() {}

/// The file of text in which the system reports on `subject`, if it has one. This one has none.
pub fn report_path(_subject: &str) -> Option<&'static str> {
    None
}
