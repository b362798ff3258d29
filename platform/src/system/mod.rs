//! What differs between operating systems.

mod posix;

pub use posix::OsStrExt;
pub use posix::pages::page_size;
pub(crate) use posix::process::at_fork;
pub use posix::process::{at_exit, exit_now, parent_id, perf_map_path};
pub use posix::thread::thread_processor_time;

cfg_select! {
    target_os = "linux" => {
        mod linux;
        pub use linux::*;
    }
    all(target_os = "macos", target_arch = "aarch64") => {
        mod macos;
        pub use macos::*;
    }
    _ => {
        compile_error!("Fanjet is written only for Linux, and for macOS on Apple silicon");
    }
}

/// The system's name, as Rust's targets spell it.
pub const NAME: &str = std::env::consts::OS;
/// The processor's name, likewise.
pub const ARCHITECTURE: &str = std::env::consts::ARCH;
