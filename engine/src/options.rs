//! An engine's limits and settings.

use std::time::Duration;

#[cfg(feature = "optimizer")]
use crate::jit::{JitMode, JitOptions};

/// Room for large libraries and their data, yet a few runaway scripts at once do not exhaust a small server.
const DEFAULT_HEAP_LIMIT: usize = 256 << 20;

/// More than any fan-out needs. Their memory counts towards the heap limit, but what they ask of other services does not.
const DEFAULT_MAX_PENDING_CALLS: usize = 100_000;
/// Short beside a request over a network, and long enough that stopping costs a script a few percent.
const DEFAULT_TIME_SLICE: Duration = Duration::from_millis(2);

/// How to set an engine up. Name the fields that matter, and end with `..Options::default()`.
#[derive(Clone)]
pub struct Options {
    /// The most bytes that a script's objects, strings, buffers and big integers may take. The default is 256 MiB.
    pub heap_limit: usize,
    /// The most stack that scripts may use, in bytes; 6 MiB if none is given. They get less if the thread has less.
    pub stack_limit: Option<usize>,
    /// How long each call into the engine may take by the clock. The default is no limit.
    pub time_limit: Option<Duration>,
    /// How much processor time each call may use, with that of its host functions. Waiting does not count, and neither
    /// do other threads and tasks. The default is no limit.
    pub processor_time_limit: Option<Duration>,
    /// How long an async call runs before it lets the executor run other tasks. The default is 2 ms. With none, a script
    /// keeps its thread until it awaits the host.
    pub time_slice: Option<Duration>,
    /// How many calls of async host functions may be unfinished. One more is rejected with a `RangeError`. The default
    /// is 100,000.
    pub max_pending_calls: usize,
    /// When and how to compile to native code.
    #[cfg(feature = "optimizer")]
    pub jit: JitOptions,
    /// Collects very often and verifies the heap, to find faults in the engine. It includes `verify_rewinds`.
    pub gc_stress: bool,
    /// Checks after each request that a [`SealedEngine`](crate::SealedEngine) is as its set-up left it, which takes a
    /// walk of its heap. A difference is an [`Error::Fault`](crate::Error::Fault).
    pub verify_rewinds: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            heap_limit: DEFAULT_HEAP_LIMIT,
            stack_limit: None,
            time_limit: None,
            processor_time_limit: None,
            time_slice: Some(DEFAULT_TIME_SLICE),
            max_pending_calls: DEFAULT_MAX_PENDING_CALLS,
            #[cfg(feature = "optimizer")]
            jit: JitOptions::default(),
            gc_stress: false,
            verify_rewinds: false,
        }
    }
}

impl Options {
    /// The same options for an engine that only interprets.
    #[must_use]
    pub fn without_jit(self) -> Self {
        Self {
            #[cfg(feature = "optimizer")]
            jit: JitOptions::new(JitMode::Off),
            ..self
        }
    }
}
