//! Compiles hot regular expressions. Their graphs need no heap, so they are built on the compiler's thread too.

use std::sync::{Arc, Mutex};

use fanjet_backend::Hints;
use fanjet_regexp::{PatternGraph, Regex, Width};

use super::pool::{self, Job};
use super::{Backend, Jit, JitMode, policy};

type Attempt = unsafe extern "C" fn(*const u8, u32, u32, *mut u32, *mut u32) -> u64;

impl Jit {
    /// Gives the work at which to be told of `regex` again.
    pub(super) fn pattern_has_run(&self, regex: &Arc<Regex>, width: Width, work: u32) -> u32 {
        // A pattern's graph has no redundancy for the top tier to find, and it has better things to do.
        let backend = self.options.first_backend();
        let perf_name = if self.options.perf_map { Some("regular expression".into()) } else { None };
        match self.options.mode {
            JitMode::Off => return u32::MAX,
            JitMode::Normal if work < policy::HOT_PATTERN => return policy::HOT_PATTERN,
            JitMode::Normal => {
                let regex = Arc::downgrade(regex);
                pool::spawn(backend, move || {
                    if let Some(regex) = regex.upgrade()
                        && let Err(error) = compile(&regex, width, backend, perf_name)
                    {
                        log::error!(target: "tier", "a pattern cannot be compiled: {error}");
                    }
                });
            }
            JitMode::Stress | JitMode::Always => {
                if let Err(error) = compile(regex, width, backend, perf_name) {
                    panic!("a pattern cannot be compiled: {error}");
                }
            }
        }
        self.state.borrow_mut().stats.hot_patterns += 1;
        u32::MAX
    }
}

fn compile(regex: &Regex, width: Width, backend: Backend, perf_name: Option<String>) -> Result<(), String> {
    // Some patterns stay with the matcher.
    let Some(PatternGraph { graph, tables }) = pool::contain(|| Ok(regex.graph(width)))? else { return Ok(()) };
    let handler = Box::new(|_: &fanjet_graph::Exit| unreachable!("a pattern's graph has no guards"));
    let finished = Job { graph, backend, hints: Hints::default(), handler, perf_name }.run();
    let code = finished.code?;
    log::debug!(target: "tier", "a pattern is compiled: {} bytes in {:?}", code.size(), finished.time);
    // SAFETY: these are the graph's parameters.
    let entry = unsafe { std::mem::transmute::<usize, Attempt>(code.entry()) };
    let owned = Mutex::new((code, tables));
    regex.install(
        width,
        Box::new(move |attempt| {
            let _alive = &owned;
            let (text, length, position, registers, stack) = attempt.arguments();
            // SAFETY: the matcher makes attempts for this pattern and width, and the closure owns the code.
            unsafe { entry(text, length, position, registers, stack) as u32 }
        }),
    );
    Ok(())
}
