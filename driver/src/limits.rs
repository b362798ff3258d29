//! The flags that limit a run.

use std::time::Duration;

use fanjet::Termination;

use crate::run::Failure;

const MB: usize = 1 << 20;

#[derive(Clone, Copy, clap::Args)]
#[group(skip)]
pub struct Limits {
    /// Fail after this many seconds, such as 5 or 0.2
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Fail if the heap, with its strings, buffers and big integers, passes this many megabytes
    #[arg(long, value_name = "MB", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..))]
    max_heap: u32,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds")
}

impl Limits {
    /// For a command that keeps the time itself.
    #[cfg(feature = "optimizer")]
    pub fn without_timeout(self) -> Self {
        Self { timeout: None, ..self }
    }

    pub fn heap_bytes(self) -> usize {
        self.max_heap as usize * MB
    }

    /// `failure`, with the flag that set the limit if it is about one.
    pub fn explain(self, failure: Failure) -> Failure {
        match (failure.downcast_ref().and_then(fanjet::Error::termination), self.timeout) {
            (Some(Termination::HeapLimit), _) => format!("{failure} (--max-heap {})", self.max_heap).into(),
            (Some(Termination::TimeLimit), Some(limit)) => {
                format!("{failure} (--timeout {})", limit.as_secs_f64()).into()
            }
            _ => failure,
        }
    }
}
