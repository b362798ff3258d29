//! The calling thread: its stack and priority.

use std::ops::Range;

/// The addresses of the stack that this thread started on, if the system tells.
pub(crate) fn stack_of_thread() -> Option<Range<usize>> {
    // SAFETY: the thread is the running one.
    let (end, size) = unsafe {
        let thread = libc::pthread_self();
        (libc::pthread_get_stackaddr_np(thread) as usize, libc::pthread_get_stacksize_np(thread))
    };
    Some(end.checked_sub(size)?..end)
}

/// Makes this thread, and no other, give way where cores are short. `nice` would slow the whole process here.
pub fn lower_thread_priority() {
    // SAFETY: it takes no pointer.
    unsafe { libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0) };
}
