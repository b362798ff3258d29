//! The library, as a host meets it.

mod awaiting;
mod cancelling;
#[cfg(feature = "optimizer")]
mod compiling;
mod fairness;
mod faults;
mod forking;
mod host;
mod limits;
mod modules;
#[cfg(feature = "optimizer")]
mod odd_requests;
mod original_globals;
mod ownership;
mod plugins;
mod rejections;
mod rewinds;
mod sealed;
mod serde_forms;
mod services;
mod stacks;
#[cfg(feature = "optimizer")]
mod tiering;
mod values;
mod writes;

use std::sync::{Arc, Mutex};

use fanjet::{Engine, Options};

/// An engine that collects all the time, so that a value which a conversion fails to keep alive shows.
fn stressed() -> Engine {
    Engine::new(&Options { gc_stress: true, ..Options::default() })
}

/// Options for a sealed engine that checks each rewind.
fn verified() -> Options {
    Options { verify_rewinds: true, ..Options::default() }
}

#[track_caller]
fn assert_throws<T>(result: fanjet::Result<T>, name: &str, message: &str) {
    let error = result.err().expect("an error");
    let report = error.report().unwrap_or_else(|| panic!("{error} is no exception"));
    assert!(report.name == name && report.message.contains(message), "{report}");
}

/// Runs the current test again in a process of its own, where it calls `test`. That is for what affects a whole process.
fn in_own_process(test: impl FnOnce()) {
    const MARK: &str = "FANJET_TEST_IS_ALONE";
    if std::env::var_os(MARK).is_some() {
        return test();
    }
    let thread = std::thread::current();
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    let output = command.args(["--exact", thread.name().unwrap(), "--nocapture"]).env(MARK, "1").output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && stdout.contains("1 passed"), "{}\n{stdout}\n{stderr}", output.status);
}

/// Gives `engine` a console, and gives what is written to it.
fn capture_console(engine: &mut Engine) -> Arc<Mutex<Vec<String>>> {
    let lines = Arc::<Mutex<Vec<String>>>::default();
    let sink = Arc::clone(&lines);
    engine.set_console(move |_, line| sink.lock().unwrap().push(line.into()));
    lines
}

#[test]
fn types_cross_threads() {
    fn send<T: Send>() {}
    fn share<T: Send + Sync>() {}
    send::<(Engine, fanjet::SealedEngine, fanjet::Request<'_>)>();
    share::<(
        fanjet::SealedPool,
        fanjet::Script,
        fanjet::Value,
        fanjet::Error,
        fanjet::CancelHandle,
        fanjet::Class<u8>,
        Options,
    )>();
}
