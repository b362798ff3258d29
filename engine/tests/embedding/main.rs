//! The library, as a host meets it.

mod awaiting;
mod host;
mod limits;
mod sealed;
mod values;

use fanjet::{Engine, Options};

/// An engine that collects all the time, so that a value which a conversion fails to keep alive shows.
fn stressed() -> Engine {
    Engine::new(&Options { gc_stress: true, ..Options::default() })
}

#[track_caller]
fn assert_throws<T>(result: fanjet::Result<T>, name: &str, message: &str) {
    let error = result.err().expect("an error");
    let report = error.report().unwrap_or_else(|| panic!("{error} is no exception"));
    assert!(report.name == name && report.message.contains(message), "{report}");
}

#[test]
fn types_cross_threads() {
    fn send<T: Send>() {}
    fn share<T: Send + Sync>() {}
    send::<(Engine, fanjet::SealedEngine, fanjet::Request<'_>)>();
    share::<(fanjet::Script, fanjet::Value, fanjet::Error, fanjet::CancelHandle, fanjet::Class<u8>, Options)>();
}
