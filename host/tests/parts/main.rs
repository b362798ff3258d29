//! The parts, as an embedder meets them.

mod common_js;
mod event_loop;
mod globals;
mod node;

use fanjet::{Engine, Options, Result, SealedEngine};
use fanjet_host::Part;

/// It collects all the time, so that a value which is not kept alive shows.
fn stressed() -> Options {
    Options { gc_stress: true, ..Options::default() }
}

/// Gives `engine` every part, and `run`, through which `call_async` can take source text.
fn equip(engine: &mut Engine) -> Result<()> {
    fanjet_host::install(engine, Part::ALL)?;
    engine.eval("var seen = [], run = source => (0, eval)(source)")
}

fn engine_with(options: &Options) -> Engine {
    let mut engine = Engine::new(options);
    equip(&mut engine).unwrap();
    engine
}

fn engine() -> Engine {
    engine_with(&stressed())
}

fn sealed(source: &'static str) -> Result<SealedEngine> {
    SealedEngine::new(&stressed(), move |engine| {
        equip(engine)?;
        engine.eval(source)
    })
}

#[track_caller]
fn assert_throws<T>(result: Result<T>, name: &str, message: &str) {
    let error = result.err().expect("an error");
    let report = error.report().unwrap_or_else(|| panic!("{error} is no exception"));
    assert!(report.name == name && report.message.contains(message), "{report}");
}
