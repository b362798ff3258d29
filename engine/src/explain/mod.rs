//! Records where an engine's time goes and what its optimizing tier decides.
//!
//! ```
//! use fanjet::explain::{Explainer, ListingsOf};
//! use fanjet::{Engine, Options};
//!
//! let mut engine = Engine::new(&Options::default());
//! let explainer = Explainer::start(&mut engine, ListingsOf::Nothing).unwrap();
//! engine.eval::<()>("let sum = 0; for (let i = 0; i < 1e6; i++) sum += i").unwrap();
//! let record = explainer.finish(&mut engine);
//! assert_eq!(record.compilations[0].function, "<top level>");
//! ```

mod calls;
mod catalog;
mod decisions;
mod deopts;
mod frames;
mod listings;
mod profile;
mod recorder;
mod sample_points;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub use fanjet_explain::*;
use recorder::{Recorder, SharedRecorder};

pub(crate) use self::calls::feedback_note;
use crate::Engine;
use crate::call::bare_call;
use crate::jit::{Budgets, InliningMode, JitMode, JitObserver, JitOptions};
use crate::value::Owner;

/// The time between samples: a run of a second gets shares to within a few percent.
const SAMPLE_PERIOD: Duration = Duration::from_millis(1);

/// Which compilations keep their [`Listings`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ListingsOf {
    /// None.
    Nothing,
    /// Those of the hottest functions, among the first that are compiled. That is all of a small program.
    Hottest,
    /// Those of the functions with this name.
    Function(String),
}

/// Records one engine. It takes the place of the engine's [`JitObserver`].
pub struct Explainer {
    recorder: SharedRecorder,
    engine: Arc<Owner>,
}

impl Explainer {
    /// Starts recording, and a thread that asks for samples. Code that is compiled already gets no decisions.
    pub fn start(engine: &mut Engine, listings: ListingsOf) -> std::io::Result<Self> {
        let is_due = Arc::new(AtomicBool::new(false));
        let due = Arc::downgrade(&is_due);
        let (recorder, interrupts) =
            bare_call(&mut engine.vm, |vm| Ok((Recorder::new(vm, is_due, listings), vm.interrupt_handle())))
                .map_err(|error| std::io::Error::other(error.to_string()))?;
        std::thread::Builder::new().name("fanjet sampler".into()).spawn(move || {
            while let Some(is_due) = due.upgrade() {
                is_due.store(true, Relaxed);
                interrupts.request_service();
                std::thread::sleep(SAMPLE_PERIOD);
            }
        })?;
        let recorder = SharedRecorder::new(recorder);
        engine.set_jit_observer(recorder.clone());
        Ok(Self { recorder, engine: engine.owner() })
    }

    /// Stops recording `engine`, and gives the record.
    ///
    /// # Panics
    /// If that is not the engine that it was started with.
    pub fn finish(self, engine: &mut Engine) -> Record {
        assert!(Arc::ptr_eq(&self.engine, &engine.owner()), "the explainer records another engine");
        struct Nobody;
        impl JitObserver for Nobody {}
        engine.set_jit_observer(Nobody);
        let stop = |vm: &mut fanjet_runtime::Vm| {
            self.recorder.lock().stop(vm);
            Ok(())
        };
        _ = bare_call(&mut engine.vm, stop);
        self.recorder.lock().finish(policy(engine.jit.options()))
    }
}

fn policy(options: &JitOptions) -> String {
    match options.optimizer.inlining {
        _ if options.mode == JitMode::Off => "the interpreter only",
        InliningMode::Off => "no inlining",
        InliningMode::General if options.optimizer.budgets == Budgets::V8 => {
            "V8's plain budgets in Fanjet's compiler, an approximation of what Node does"
        }
        InliningMode::General => "fanjet",
        InliningMode::SourceOrder => "source order",
        InliningMode::Stress | InliningMode::Random(_) => "a testing mode",
    }
    .into()
}
