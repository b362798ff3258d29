//! What the measurements share.

use std::path::Path;
use std::time::Instant;

use fanjet::{Engine, Script};
use fanjet_host::Part;

/// The process's resident memory.
pub fn resident_kb() -> usize {
    memory_stats::memory_stats().expect("the system tells").physical_mem >> 10
}

/// The median time of `count` runs, in microseconds.
pub fn median_of(count: usize, mut run: impl FnMut()) -> f64 {
    let time_one = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64() * 1e6
    };
    median((0..count).map(time_one).collect())
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// The name and the script of the bundle at `path`.
pub fn bundle(path: &str) -> (String, Script) {
    let name = Path::new(path).file_stem().expect("a bundle is a file").to_string_lossy();
    let text = std::fs::read_to_string(path).expect("the bundle can be read");
    (name.to_string(), Script::new(&name, text).expect("the bundle compiles"))
}

/// Runs a bundle, with the globals that libraries expect.
pub fn load_bundle(engine: &mut Engine, script: &Script) -> fanjet::Result<()> {
    fanjet_host::install(engine, &[Part::Timers, Part::Encoding, Part::Performance, Part::StructuredClone])?;
    engine.load(script)
}
