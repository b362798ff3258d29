//! The stack limit, and requests from other threads.
//!
//! One word serves both: a request raises the limit above any stack pointer, so the next check takes the slow path.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};

use fanjet_platform::stack::{self, Room};

use crate::{JsResult, Throw, Value, Vm};

/// Room for about ten thousand interpreted calls, which programs written for other engines expect.
pub(super) const DEFAULT_MAX_STACK: usize = 6 << 20;
/// What is left below the limit for the runtime's own calls, such as making the RangeError or collecting.
const STACK_RESERVE: usize = 128 << 10;
/// A limit that no stack pointer is within, and that is not the sign of a request.
const NO_STACK: usize = usize::MAX - 1;
const SERVICE_REQUEST: u8 = 1 << 7;
const ATTENTION_REQUEST: u8 = 1 << 6;
/// Added to the count of pins while a request for attention waits for that to reach zero.
const ATTENTION_PUT_OFF: u32 = 1 << 31;

/// Why a script was ended. No `catch` or `finally` sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// The host cancelled it.
    Interrupted = 1,
    /// Its time ran out.
    TimeLimit = 2,
    /// Its heap is full.
    HeapLimit = 4,
}

/// The part of an engine that other threads may write.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Interrupts {
    pub(crate) stack_limit: AtomicUsize,
    requests: AtomicU8,
    real_limit: usize,
    /// While an audit wants to know, how many functions have started.
    counted_frames: Option<u64>,
    /// The address of this struct, once a handle exists and until the engine is dropped.
    shared: Arc<Mutex<usize>>,
}

impl Interrupts {
    fn request(&self, bits: u8) {
        self.requests.fetch_or(bits, SeqCst);
        self.stack_limit.store(usize::MAX, SeqCst);
    }

    pub(super) fn drop_service_request(&mut self) {
        self.requests.fetch_and(!SERVICE_REQUEST, SeqCst);
        self.set_limit(self.real_limit);
    }

    /// Replaces the count of started functions. While there is one, every check of the stack takes its slow path, so
    /// counting costs nothing at other times. Native code leaves a call that fails the check to the interpreter.
    pub(crate) fn count_frames(&mut self, count: Option<u64>) -> Option<u64> {
        let old = std::mem::replace(&mut self.counted_frames, count);
        self.set_limit(self.real_limit);
        old
    }

    fn set_limit(&mut self, limit: usize) {
        self.real_limit = limit;
        self.stack_limit.store(if self.counted_frames.is_some() { NO_STACK } else { limit }, SeqCst);
        if self.requests.load(SeqCst) != 0 {
            self.stack_limit.store(usize::MAX, SeqCst);
        }
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        *self.shared.lock().unwrap_or_else(PoisonError::into_inner) = 0;
    }
}

/// Reaches a running engine from any thread. It does nothing once the engine is dropped.
#[derive(Clone, Debug)]
pub struct InterruptHandle(Arc<Mutex<usize>>);

impl InterruptHandle {
    /// Ends the running script, or the next one, at its next poll.
    pub fn terminate(&self, reason: Termination) {
        self.request(reason as u8);
    }

    /// Has [`Tiering::service`](crate::Tiering::service) called at the next poll.
    pub fn request_service(&self) {
        self.request(SERVICE_REQUEST);
    }

    /// Has the hook of [`Vm::set_attention_hook`] called at the next poll.
    pub fn request_attention(&self) {
        self.request(ATTENTION_REQUEST);
    }

    fn request(&self, bits: u8) {
        let address = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the engine does not move, and clears the address under this lock before it is freed.
        if let Some(interrupts) = unsafe { (*address as *const Interrupts).as_ref() } {
            interrupts.request(bits);
        }
    }
}

#[inline(always)]
fn stack_pointer() -> usize {
    let marker = 0_u8;
    (&raw const marker) as usize
}

impl Vm {
    /// Runs `run` with the stack known to the collector and its limit set. All work on values belongs inside.
    ///
    /// Only the local variables of `run` and its callees are roots. Use [`Self::root`] for what outlives the call.
    #[inline(never)]
    pub fn enter<R>(&mut self, run: impl FnOnce(&mut Self) -> R) -> R {
        /// Keeps the locals of `run` in a frame below the base.
        #[inline(never)]
        fn below<R>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> R) -> R {
            run(vm)
        }
        struct Entered<'a>(&'a mut Vm);
        impl Drop for Entered<'_> {
            fn drop(&mut self) {
                self.0.stack_base = 0;
                self.0.top_frame = std::ptr::null();
            }
        }
        if self.stack_base != 0 {
            return run(self);
        }
        self.stack_base = stack_pointer() & !(size_of::<usize>() - 1);
        self.interrupts.set_limit(match stack::room() {
            Room::Bytes(left) => self.stack_base.saturating_sub(left.saturating_sub(STACK_RESERVE).min(self.max_stack)),
            Room::Untold => self.stack_base.saturating_sub(self.max_stack),
            Room::Foreign => NO_STACK,
        });
        below(Entered(self).0, run)
    }

    /// Sets the most stack that scripts may use. They get less if the thread has less.
    pub fn set_stack_limit(&mut self, bytes: usize) {
        self.max_stack = bytes;
    }

    /// The most stack that scripts may use.
    pub fn stack_limit(&self) -> usize {
        self.max_stack
    }

    /// Sets what a poll calls after [`InterruptHandle::request_attention`]. It may end the script, but must not allocate
    /// a cell or run a script.
    pub fn set_attention_hook(&mut self, hook: fn(&mut Self) -> JsResult<()>) {
        self.attention_hook = hook;
    }

    /// Runs `run`, whose frames may hold what belongs to this thread. A panic leaves the engine pinned.
    #[inline(always)]
    pub fn pinned<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.pins += 1;
        let result = run(self);
        self.pins -= 1;
        if self.pins == ATTENTION_PUT_OFF {
            self.request_put_off_attention();
        }
        result
    }

    /// Whether this is inside [`Self::pinned`].
    pub fn is_pinned(&self) -> bool {
        self.pins != 0
    }

    /// If the engine is [pinned](Self::pinned), has attention requested as soon as it no longer is.
    pub fn attend_once_unpinned(&mut self) {
        if self.is_pinned() {
            self.pins |= ATTENTION_PUT_OFF;
        }
    }

    #[cold]
    fn request_put_off_attention(&mut self) {
        self.pins = 0;
        self.interrupts.request(ATTENTION_REQUEST);
    }

    /// Whether the running script could stop here and go on on another thread: only the runtime's frames and native
    /// code lie between here and [`Self::enter`].
    pub fn can_change_threads(&self) -> bool {
        self.pins == 0 && !self.collection_paused && self.is_on_own_stack()
    }

    /// A handle for other threads.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        let shared = &self.interrupts.shared;
        *shared.lock().unwrap_or_else(PoisonError::into_inner) = &raw const self.interrupts as usize;
        InterruptHandle(Arc::clone(shared))
    }

    /// Requests service whenever the slow path of allocation finds that `bytes` have been allocated in all.
    pub fn request_service_at(&mut self, bytes: Option<u64>) {
        self.heap.stop_at(bytes);
    }

    #[inline]
    pub(crate) fn note_allocation(&self) {
        if self.heap.has_reached_stop() {
            self.interrupts.request(SERVICE_REQUEST);
        }
    }

    /// Throws a RangeError if the stack is nearly full, and serves interrupts. Every recursion calls this.
    #[inline(always)]
    pub fn check_stack(&mut self) -> JsResult<()> {
        self.check_stack_for(0)
    }

    /// [`Self::check_stack`], for a function that is about to take `bytes` more.
    #[inline(always)]
    pub fn check_stack_for(&mut self, bytes: usize) -> JsResult<()> {
        let fits = stack_pointer() - bytes >= self.interrupts.stack_limit.load(Relaxed);
        if fits { Ok(()) } else { self.stack_check_failed(bytes) }
    }

    /// [`Self::check_stack_for`], at the start of an interpreted function.
    #[inline(always)]
    pub(crate) fn check_stack_for_frame(&mut self, bytes: usize) -> JsResult<()> {
        let fits = stack_pointer() - bytes >= self.interrupts.stack_limit.load(Relaxed);
        if fits { Ok(()) } else { self.frame_check_failed(bytes) }
    }

    #[cold]
    #[inline(never)]
    fn frame_check_failed(&mut self, bytes: usize) -> JsResult<()> {
        if let Some(count) = &mut self.interrupts.counted_frames {
            *count += 1;
        }
        self.stack_check_failed(bytes)
    }

    /// Whether `bytes` more fit on the stack, and no interrupt waits.
    #[inline(always)]
    pub(crate) fn can_enter_quickly(&self, bytes: usize) -> bool {
        stack_pointer().saturating_sub(bytes) >= self.interrupts.stack_limit.load(Relaxed)
    }

    /// Whether `bytes` more fit on the stack.
    pub fn has_stack_for(&self, bytes: usize) -> bool {
        stack_pointer().saturating_sub(bytes) >= self.interrupts.real_limit
    }

    /// Serves interrupts. Every loop that a script can make long calls this.
    #[inline(always)]
    pub fn poll(&mut self) -> JsResult<()> {
        if self.is_interrupted() { self.serve_interrupts() } else { Ok(()) }
    }

    /// Whether [`Self::poll`] has something to do.
    #[inline(always)]
    pub fn is_interrupted(&self) -> bool {
        self.interrupts.stack_limit.load(Relaxed) == usize::MAX
    }

    #[cold]
    #[inline(never)]
    fn stack_check_failed(&mut self, bytes: usize) -> JsResult<()> {
        self.poll()?;
        if stack_pointer() - bytes < self.interrupts.real_limit { Err(self.stack_overflow()) } else { Ok(()) }
    }

    /// Serves a request for service, and leaves any other to the next poll.
    #[inline]
    pub(crate) fn serve_sampler(&mut self) {
        if self.is_interrupted() && self.interrupts.requests.load(SeqCst) & SERVICE_REQUEST != 0 {
            self.interrupts.drop_service_request();
            self.tiering.clone().service(self);
        }
    }

    /// Throws the RangeError for a full stack.
    pub fn stack_overflow(&mut self) -> Throw {
        self.range_error("Maximum call stack size exceeded")
    }

    #[cold]
    fn serve_interrupts(&mut self) -> JsResult<()> {
        let requests = self.interrupts.requests.swap(0, SeqCst);
        self.interrupts.set_limit(self.interrupts.real_limit);
        if requests & SERVICE_REQUEST != 0 {
            self.tiering.clone().service(self);
        }
        let reasons = [Termination::HeapLimit, Termination::TimeLimit, Termination::Interrupted];
        match reasons.into_iter().find(|&reason| requests & reason as u8 != 0) {
            Some(reason) => {
                // The script may be let go on, and its host must hear of that.
                self.interrupts.request(requests & ATTENTION_REQUEST);
                Err(self.terminate(reason))
            }
            None if requests & ATTENTION_REQUEST != 0 => (self.attention_hook)(self),
            None => Ok(()),
        }
    }

    pub(crate) fn request_termination(&mut self, reason: Termination) {
        self.interrupts.request(reason as u8);
    }

    /// Ends the script now. Every poll fails until [`Self::take_termination`].
    pub fn terminate(&mut self, reason: Termination) -> Throw {
        self.termination.get_or_insert(reason);
        self.request_termination(reason);
        self.throw(Value::UNDEFINED)
    }

    /// Whether the pending exception is a termination, which handlers must not see.
    #[inline]
    pub fn is_terminating(&self) -> bool {
        self.termination.is_some()
    }

    /// Why the script is being ended, if it is.
    pub fn termination(&self) -> Option<Termination> {
        self.termination
    }

    /// Whether this is inside [`Self::enter`].
    #[inline]
    pub fn is_entered(&self) -> bool {
        self.stack_base != 0
    }

    /// Whether this is on the stack that [`Self::enter`] was called on, in the part that the engine may use. The host's
    /// code may have switched to another, where neither the limit nor the collector's scan would hold. No part of a
    /// stack of unknown size may be used.
    #[inline]
    pub fn is_on_own_stack(&self) -> bool {
        (self.interrupts.real_limit.saturating_sub(STACK_RESERVE)..self.stack_base).contains(&stack_pointer())
    }

    /// Lets the script go on if its time has run out. Any other reason to end it stays.
    pub fn withdraw_time_limit(&mut self) {
        self.interrupts.requests.fetch_and(!(Termination::TimeLimit as u8), SeqCst);
        if self.termination == Some(Termination::TimeLimit) {
            self.termination = None;
        }
    }

    /// Why the script was ended, if it was. Drops requests to end it, so the engine can run again.
    pub fn take_termination(&mut self) -> Option<Termination> {
        self.interrupts.requests.fetch_and(SERVICE_REQUEST | ATTENTION_REQUEST, SeqCst);
        self.termination.take()
    }
}
