//! Pages for code. Each has its own access, which is the same for all threads.

use std::ffi::c_int;
use std::io;
use std::ops::Range;

use crate::processor;
use crate::system::posix::pages::{PRIVATE, READ_WRITE, map_anywhere, map_over, protect};

const RESERVED: c_int = PRIVATE | libc::MAP_NORESERVE;

/// Addresses for code, with no access and no memory yet.
pub(crate) fn reserve(size: usize) -> io::Result<usize> {
    map_anywhere(size, libc::PROT_NONE, RESERVED)
}

/// Makes reserved pages ready to be written.
///
/// # Safety
/// The caller owns the pages, and no thread is running them.
pub(crate) unsafe fn begin_writing(pages: Range<usize>) -> io::Result<()> {
    // SAFETY: the caller's promise.
    unsafe { protect(pages, READ_WRITE) }
}

/// Runs `write`, which may write to the pages that are ready for that.
pub(crate) fn while_writing<T>(write: impl FnOnce() -> T) -> T {
    write()
}

/// Makes the pages read-only, and lets any thread run what they hold now.
///
/// # Safety
/// The caller owns the pages, and nothing writes them any more.
pub(crate) unsafe fn finish_writing(pages: Range<usize>) -> io::Result<()> {
    // SAFETY: the caller's promise. The pages stay readable.
    unsafe {
        protect(pages.clone(), libc::PROT_READ | libc::PROT_EXEC)?;
        processor::flush_instruction_cache(pages);
    }
    if processor::SEES_NEW_CODE { Ok(()) } else { restart_pipelines() }
}

/// Has each core that runs this process drop the instructions that it has fetched ahead. They may be those of freed code
/// at the same address, and a flush of the cache does not reach them.
fn restart_pipelines() -> io::Result<()> {
    // The quick command needs Linux 4.16, and fails until the process has registered. The last waits for every core
    // to enter the kernel by itself.
    barrier(libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE)
        .or_else(|_| {
            barrier(libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE)?;
            barrier(libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE)
        })
        .or_else(|_| barrier(libc::MEMBARRIER_CMD_GLOBAL))
        .map_err(|error| io::Error::new(error.kind(), format!("the system call membarrier fails: {error}")))
}

fn barrier(command: c_int) -> io::Result<()> {
    // SAFETY: it takes no pointer.
    let status = unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Registering is instant in a process with one thread. Later it waits for every core, and so would the first code.
#[cfg(target_arch = "aarch64")]
#[used]
#[unsafe(link_section = ".init_array")]
static REGISTER_EARLY: extern "C" fn() = {
    extern "C" fn register() {
        _ = barrier(libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE);
    }
    register
};

/// Makes the pages merely reserved again. One call both frees their memory and makes a stale jump fault.
///
/// # Safety
/// The caller owns the pages, and nothing uses them any more.
pub(crate) unsafe fn discard(pages: Range<usize>) -> io::Result<()> {
    // SAFETY: the caller's promise.
    unsafe { map_over(pages, libc::PROT_NONE, RESERVED) }
}
