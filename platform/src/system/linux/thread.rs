//! The calling thread: its stack and priority.

use std::ops::Range;

/// Against a thread of normal priority on the same core, this gets about a seventh of the time.
const NICENESS: i32 = 8;

/// The addresses of the stack that this thread started on, if the system tells.
pub(crate) fn stack_of_thread() -> Option<Range<usize>> {
    let mut attributes = std::mem::MaybeUninit::uninit();
    let mut start = std::ptr::null_mut();
    let mut size = 0;
    // SAFETY: the pointers are to local variables, and the attributes are used only once they have been filled.
    let status = unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0 {
            return None;
        }
        let status = libc::pthread_attr_getstack(attributes.as_ptr(), &raw mut start, &raw mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        status
    };
    if status == 0 { Some(start as usize..start as usize + size) } else { None }
}

/// Makes this thread, and no other, give way where cores are short.
pub fn lower_thread_priority() {
    // SAFETY: it takes no pointer.
    unsafe { libc::nice(NICENESS) };
}
