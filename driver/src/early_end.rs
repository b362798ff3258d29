//! Has an exit call, Ctrl-C and `--timeout` end only the script, so that the command can still report on it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use fanjet::{CancelHandle, Engine, Error, Function, Termination, Value};
use signal_hook::consts::SIGINT;

use crate::limits::Limits;
use crate::run::{Failure, FailureWithCode};

/// What a shell reports for a process that Ctrl-C has ended.
const INTERRUPTED_CODE: u8 = 130;
const LOOK_EVERY: Duration = Duration::from_millis(10);
/// A script that has not ended by then is blocked in the host, as when it reads its input.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
enum Cause {
    Exit(u8),
    Interrupt,
    Timeout,
}

impl Cause {
    fn outcome(self, limits: Limits) -> Result<u8, Failure> {
        match self {
            Self::Exit(code) => Ok(code),
            Self::Interrupt => Err(Box::new(FailureWithCode {
                failure: Error::Terminated(Termination::Interrupted).into(),
                code: INTERRUPTED_CODE,
            })),
            Self::Timeout => Err(limits.explain(Error::Terminated(Termination::TimeLimit).into())),
        }
    }
}

pub struct EarlyEnd {
    cause: Arc<OnceLock<Cause>>,
    limits: Limits,
    /// The thread ends when this is dropped.
    is_running: Sender<()>,
    thread: JoinHandle<()>,
}

impl EarlyEnd {
    pub fn watch(engine: &mut Engine, limits: Limits) -> Result<Self, Failure> {
        let cause = Arc::new(OnceLock::new());
        let of_exit = Arc::clone(&cause);
        let exit = move |code: Option<u8>| {
            _ = of_exit.set(Cause::Exit(code.unwrap_or(0)));
            Err::<(), _>(Error::Terminated(Termination::Interrupted))
        };
        let object: Value = engine.global("Fanjet")?;
        engine.set(&object, "exit", Function::new("exit", exit))?;

        let is_interrupted = Arc::new(AtomicBool::new(false));
        // A second Ctrl-C does not wait for the report.
        signal_hook::flag::register_conditional_shutdown(SIGINT, INTERRUPTED_CODE.into(), Arc::clone(&is_interrupted))?;
        signal_hook::flag::register(SIGINT, Arc::clone(&is_interrupted))?;
        let (is_running, receiver) = channel();
        let watcher = Watcher { cause: Arc::clone(&cause), limits, is_interrupted, script: engine.cancel_handle() };
        let thread = std::thread::Builder::new().spawn(move || watcher.run(&receiver))?;
        Ok(Self { cause, limits, is_running, thread })
    }

    /// Stops watching, and gives the script's `outcome` unless it was ended.
    pub fn settle(self, outcome: Result<u8, Failure>) -> Result<u8, Failure> {
        drop(self.is_running);
        _ = self.thread.join();
        self.cause.get().map_or(outcome, |cause| cause.outcome(self.limits))
    }
}

struct Watcher {
    cause: Arc<OnceLock<Cause>>,
    limits: Limits,
    is_interrupted: Arc<AtomicBool>,
    script: CancelHandle,
}

impl Watcher {
    fn run(&self, is_running: &Receiver<()>) {
        let start = Instant::now();
        let mut ending_since = None;
        while is_running.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
            if self.is_interrupted.load(Ordering::SeqCst) {
                _ = self.cause.set(Cause::Interrupt);
            } else if self.limits.timeout.is_some_and(|timeout| start.elapsed() >= timeout) {
                _ = self.cause.set(Cause::Timeout);
            }
            let Some(cause) = self.cause.get() else { continue };
            // Between two calls of the engine, this is lost. So it is done until the script has ended.
            self.script.cancel();
            if ending_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                eprintln!("There is no report, because the script is blocked in a call of the host's");
                crate::exit_with(cause.outcome(self.limits));
            }
        }
    }
}
