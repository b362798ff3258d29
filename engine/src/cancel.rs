//! Cancels calls from other threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;

use fanjet_runtime::{InterruptHandle, Termination};
use futures_util::task::AtomicWaker;

/// Ends whatever one engine is running or waiting for.
#[derive(Clone, Debug)]
pub(crate) struct Interrupter {
    interrupt: InterruptHandle,
    /// Wakes a call that is waiting for timers or async host functions.
    waker: Arc<AtomicWaker>,
}

impl Interrupter {
    pub fn terminate(&self, reason: Termination) {
        self.terminate_unwoken(reason);
        self.wake();
    }

    /// [`Self::wake`] must follow.
    pub fn terminate_unwoken(&self, reason: Termination) {
        self.interrupt.terminate(reason);
    }

    /// Has the running script call [`crate::meter::attend`].
    pub fn ask_for_attention(&self) {
        self.interrupt.request_attention();
    }

    pub fn wake(&self) {
        self.waker.wake();
    }

    pub fn wake_on_interrupt(&self, waker: &Waker) {
        self.waker.register(waker);
    }
}

/// Cancels calls from any thread. It is cheap to clone, and may outlive what it was made for.
///
/// | Made by | It ends |
/// |---|---|
/// | [`Request::cancel_handle`](crate::Request::cancel_handle) | that request's call in progress, and all its later ones |
/// | [`Engine::next_call_cancel_handle`](crate::Engine::next_call_cancel_handle) | that one call, even before it starts |
/// | [`Engine::cancel_handle`](crate::Engine::cancel_handle) | whichever call is in progress, if one is |
#[derive(Clone, Debug)]
pub struct CancelHandle(Arc<Switch>);

#[derive(Debug, Default)]
struct Switch {
    is_cancelled: AtomicBool,
    /// The engine, while it is running what the handle is for.
    target: Mutex<Option<Interrupter>>,
}

impl Switch {
    fn target(&self) -> MutexGuard<'_, Option<Interrupter>> {
        self.target.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl CancelHandle {
    /// Ends what the handle is for with [`Termination::Interrupted`].
    pub fn cancel(&self) {
        // The lock is held while the engine is told, so that nothing reaches it once the link is dropped.
        let target = self.0.target();
        self.0.is_cancelled.store(true, Ordering::SeqCst);
        let Some(Interrupter { interrupt, waker }) = &*target else { return };
        interrupt.terminate(Termination::Interrupted);
        let waker = Arc::clone(waker);
        drop(target);
        waker.wake();
    }
}

/// The engine's end of a handle. Once it is dropped, the handle does nothing.
#[derive(Default)]
struct Link(Arc<Switch>);

impl Link {
    fn to(interrupter: &Interrupter) -> Self {
        let link = Self::default();
        link.connect(interrupter);
        link
    }

    fn connect(&self, interrupter: &Interrupter) {
        *self.0.target() = Some(interrupter.clone());
    }

    fn disconnect(&self) {
        *self.0.target() = None;
    }

    fn handle(&self) -> CancelHandle {
        CancelHandle(Arc::clone(&self.0))
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.disconnect();
    }
}

/// The handles that one engine has given out.
pub(crate) struct Cancellation {
    pub interrupter: Interrupter,
    engine: Option<Link>,
    request: Option<Link>,
    call: Option<Link>,
    next_call: Option<Link>,
}

impl Cancellation {
    pub fn new(interrupt: InterruptHandle) -> Self {
        let interrupter = Interrupter { interrupt, waker: Arc::default() };
        Self { interrupter, engine: None, request: None, call: None, next_call: None }
    }

    pub fn engine_handle(&mut self) -> CancelHandle {
        self.engine.get_or_insert_with(|| Link::to(&self.interrupter)).handle()
    }

    pub fn request_handle(&mut self) -> CancelHandle {
        self.request.get_or_insert_with(|| Link::to(&self.interrupter)).handle()
    }

    pub fn next_call_handle(&mut self) -> CancelHandle {
        self.next_call.get_or_insert_default().handle()
    }

    #[inline]
    pub fn begin_run(&mut self) {
        self.call = self.next_call.take();
        if let Some(link) = &self.call {
            link.connect(&self.interrupter);
        }
    }

    #[inline]
    pub fn begin_call(&mut self) {
        if let Some(link) = &self.engine {
            link.0.is_cancelled.store(false, Ordering::Relaxed);
        }
        self.renew();
    }

    /// Ends the current call if it has been cancelled. The engine itself forgets that with each termination.
    #[inline]
    fn renew(&self) {
        let is_cancelled =
            |link: &Option<Link>| link.as_ref().is_some_and(|it| it.0.is_cancelled.load(Ordering::SeqCst));
        if is_cancelled(&self.engine) || is_cancelled(&self.request) || is_cancelled(&self.call) {
            self.interrupter.terminate(Termination::Interrupted);
        }
    }

    /// Keeps the call's own handle from the engine, while that runs another call's work.
    pub fn suspend_call(&self) {
        if let Some(link) = &self.call {
            link.disconnect();
        }
    }

    /// Undoes [`Self::suspend_call`], and delivers a cancellation that came meanwhile.
    pub fn resume_call(&self) {
        if let Some(link) = &self.call {
            link.connect(&self.interrupter);
        }
        self.renew();
    }

    #[inline]
    pub fn end_call(&mut self) {
        self.call = None;
    }

    pub fn end_request(&mut self) {
        self.request = None;
        self.call = None;
        self.next_call = None;
    }
}
