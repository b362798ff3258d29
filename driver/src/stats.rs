//! What `--stats` prints.

use std::time::{Duration, Instant};

use fanjet::{Engine, SealedEngine};

use crate::run::{Failure, FailureWithCode, fault_of};

/// The phases that the command itself times.
pub struct Times {
    start: Instant,
    parsing: Duration,
}

impl Times {
    pub fn start() -> Self {
        Self { start: Instant::now(), parsing: Duration::ZERO }
    }

    pub fn parsing<T>(&mut self, parse: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let parsed = parse();
        self.parsing += start.elapsed();
        parsed
    }
}

fn time(phase: &str, spent: Duration) -> String {
    format!("time {phase}: {:.1} ms", spent.as_secs_f64() * 1000.0)
}

/// Prints the report, or adds it to the failure.
pub fn with_report(engine: &Engine, times: &Times, result: Result<u8, Failure>) -> Result<u8, Failure> {
    let report = report(engine, times);
    match result {
        Ok(_) => eprintln!("{report}"),
        // An error's name stays on the first line.
        Err(failure) if fault_of(&failure).is_none() => {
            let code = failure.downcast_ref::<FailureWithCode>().map_or(1, |failure| failure.code);
            return Err(Box::new(FailureWithCode { failure: format!("{failure}\n{report}").into(), code }));
        }
        Err(_) => {}
    }
    result
}

fn report(engine: &Engine, times: &Times) -> String {
    let heap = engine.heap_stats();
    #[cfg_attr(not(feature = "optimizer"), expect(unused_mut))]
    let mut lines = vec![
        format!("collections: {} young, {} full", heap.minor_collections, heap.full_collections),
        format!("bytes allocated: {}", heap.bytes_allocated),
        time("in all", times.start.elapsed()),
        time("parsing", times.parsing),
        time("collecting", heap.collection_time),
    ];
    #[cfg(feature = "optimizer")]
    lines.extend(compiler_lines(engine.jit_stats()));
    lines.join("\n")
}

/// The report of the engine that `sealed` has now.
pub fn of_sealed(sealed: &SealedEngine) -> String {
    #[cfg_attr(not(feature = "optimizer"), expect(unused_mut))]
    let mut lines = vec![format!("rebuilds: {}", sealed.rebuilds())];
    #[cfg(feature = "optimizer")]
    {
        let jit = sealed.jit_stats();
        lines.extend(compiler_lines(jit));
        lines.push(format!("revivals: {}", jit.revivals));
        lines.push(format!("fresh starts: {}", jit.fresh_starts));
    }
    lines.join("\n")
}

#[cfg(feature = "optimizer")]
fn compiler_lines(jit: fanjet::jit::JitStats) -> Vec<String> {
    vec![
        time("optimizing", jit.graph_time),
        time("of the longest pause for that", jit.longest_pause),
        time("optimizing on other threads", jit.pass_time),
        time("in Cranelift", jit.cranelift_time),
        time("in LLVM", jit.llvm_time),
        format!(
            "compilations: {} ({} by LLVM, {} entered at a loop, {} more discarded)",
            jit.compilations, jit.llvm_compilations, jit.osr_compilations, jit.discarded
        ),
        format!("hot patterns: {}", jit.hot_patterns),
        format!("code bytes: {}", jit.code_bytes),
        format!("live code bytes: {} ({} pieces evicted)", jit.live_code_bytes, jit.evictions),
        format!("inlined calls: {}", jit.inlined_calls),
        format!("inlined closures: {}", jit.inlined_closures),
        format!("removed allocations: {}", jit.removed_allocations),
        format!("exits: {}", jit.exits),
        format!("deoptimizations: {}", jit.deoptimizations),
    ]
}
