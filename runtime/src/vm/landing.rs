//! A way back past frames of native code, which no unwinder can read.

/// A place on the stack that [`with_landing`] has made.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Landing(std::num::NonZeroUsize);

/// Runs `run`, which must not unwind. There is no result if it jumped to its landing.
#[inline]
pub(super) fn with_landing<T, F: FnOnce(Option<Landing>) -> T>(run: F) -> Option<T> {
    struct Call<T, F> {
        run: Option<F>,
        result: Option<T>,
    }
    unsafe extern "C" fn start<T, F: FnOnce(Option<Landing>) -> T>(call: *mut (), landing: Option<Landing>) {
        // SAFETY: this is the `Call` below, which nothing else uses meanwhile.
        let call = unsafe { &mut *call.cast::<Call<T, F>>() };
        call.result = call.run.take().map(|run| run(landing));
    }
    let mut call = Call { run: Some(run), result: None };
    // SAFETY: `start` gets the type of `Call` that it expects.
    unsafe { call_with_landing((&raw mut call).cast(), start::<T, F>) };
    call.result
}

type Start = unsafe extern "C" fn(*mut (), Option<Landing>);

/// Saves the registers that a callee must preserve, and calls `start` with `data` and the place where they are.
#[cfg(target_arch = "x86_64")]
#[unsafe(naked)]
unsafe extern "C" fn call_with_landing(data: *mut (), start: Start) {
    // The directives let a backtrace get past this frame.
    std::arch::naked_asm!(
        ".cfi_startproc",
        ".irp name, rbp,rbx,r12,r13,r14,r15",
        "push \\name",
        ".cfi_adjust_cfa_offset 8",
        ".cfi_rel_offset \\name, 0",
        ".endr",
        "push 0",
        ".cfi_adjust_cfa_offset 8",
        "mov rax, rsi",
        "mov rsi, rsp",
        "call rax",
        "add rsp, 56",
        ".cfi_adjust_cfa_offset -56",
        "ret",
        ".cfi_endproc",
    )
}

#[cfg(target_arch = "x86_64")]
impl Landing {
    /// Returns from the [`with_landing`] that made this, and runs no destructor on the way.
    ///
    /// # Safety
    /// That call is still running, on this stack, and nothing relies on the frames above it being left in order.
    #[unsafe(naked)]
    pub(super) unsafe extern "C" fn jump(self) -> ! {
        std::arch::naked_asm!("lea rsp, [rdi + 8]", ".irp name, r15,r14,r13,r12,rbx,rbp", "pop \\name", ".endr", "ret")
    }
}

/// Other processors have no native code, and so need no landing.
#[cfg(not(target_arch = "x86_64"))]
unsafe fn call_with_landing(data: *mut (), start: Start) {
    // SAFETY: the caller's promise.
    unsafe { start(data, None) }
}

#[cfg(not(target_arch = "x86_64"))]
impl Landing {
    pub(super) unsafe fn jump(self) -> ! {
        unreachable!("no landing is made on this processor")
    }
}
