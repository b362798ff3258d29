//! The process: its forks, its end, and where profilers look for it.

pub use std::os::unix::process::parent_id;
use std::path::PathBuf;

/// Has each later `fork` call these. Those for before it run newest first, and the others oldest first.
pub(crate) fn at_fork(before: extern "C" fn(), in_parent: extern "C" fn(), in_child: extern "C" fn()) {
    // SAFETY: the handlers are safe functions that cannot unwind.
    unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
}

/// Has the process call `handler` when it exits. Handlers and the destructors of C++ globals run newest first.
pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the handler is a safe function that cannot unwind.
    unsafe { libc::atexit(handler) };
}

/// Ends the process without running handlers, and without flushing anything.
pub fn exit_now(status: u8) -> ! {
    // SAFETY: it has no preconditions.
    unsafe { libc::_exit(status.into()) }
}

/// Where `perf` looks for the names of this process's generated code.
pub fn perf_map_path() -> PathBuf {
    format!("/tmp/perf-{}.map", std::process::id()).into()
}
