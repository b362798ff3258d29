//! The process's allocator.

use std::ffi::{c_int, c_long};

/// The compilers make many small allocations on three threads, and spend a fifth of their time in the system's
/// allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// `mi_option_purge_delay`, which the crate does not name.
const PURGE_DELAY: c_int = 15;
/// How long free pages stay resident. In mimalloc's own second, compilers touch twice as many as they ever hold.
const PURGE_DELAY_MS: c_long = 10;

// SAFETY: these are the signatures in mimalloc.h. An option that does not exist is ignored.
#[allow(unsafe_code, reason = "mimalloc's options have no safe wrapper")]
unsafe extern "C" {
    safe fn mi_option_get(option: c_int) -> c_long;
    safe fn mi_option_set(option: c_int, value: c_long);
    safe fn mi_collect(force: bool);
}

/// What mimalloc starts with, unless `MIMALLOC_PURGE_DELAY` is set.
const DEFAULT_PURGE_DELAY_MS: c_long = 1000;

/// Has free pages go back to the system soon. Call it before any other thread starts.
pub fn configure() {
    if mi_option_get(PURGE_DELAY) == DEFAULT_PURGE_DELAY_MS {
        mi_option_set(PURGE_DELAY, PURGE_DELAY_MS);
        // A page that was freed before `main` has set the time of the next purge by the old delay.
        mi_collect(true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No other option has that default, so this fails if a new mimalloc numbers them differently.
    #[test]
    fn the_purge_delay_is_shortened() {
        configure();
        assert_eq!(mi_option_get(PURGE_DELAY), PURGE_DELAY_MS);
    }
}
