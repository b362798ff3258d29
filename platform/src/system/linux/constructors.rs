//! Constructors of globals that the linker has set aside, so that the process starts without them.
//!
//! A program opts in with a linker script that moves entries of `.init_array` into this file's section, as
//! `driver/link/constructors.ld` does. Without one, the section holds only its placeholder.

use std::sync::Once;

type Constructor = unsafe extern "C" fn();

extern "C" fn construct_nothing() {}

/// Linkers define the bounds only of a section that exists.
#[used]
#[unsafe(link_section = "fanjet_deferred_constructors")]
static PLACEHOLDER: Constructor = construct_nothing;

unsafe extern "C" {
    #[link_name = "__start_fanjet_deferred_constructors"]
    static START: [Constructor; 0];
    #[link_name = "__stop_fanjet_deferred_constructors"]
    static END: [Constructor; 0];
}

/// Runs the constructors that were set aside, unless they have run. It must come before any use of their library.
pub fn run_deferred_constructors() {
    static RUN: Once = Once::new();
    RUN.call_once(|| {
        // Some linkers drop a section that is named only by its bounds.
        std::hint::black_box(&PLACEHOLDER);
        for address in ((&raw const START).expose_provenance()..(&raw const END).addr()).step_by(size_of::<usize>()) {
            // SAFETY: the section holds only constructors, in the order in which the loader would have run them once.
            unsafe { (*std::ptr::with_exposed_provenance::<Constructor>(address))() };
        }
    });
}
