//! Runs a property that is written in JavaScript on the fuzzer's text.

use std::cell::RefCell;
use std::time::Duration;

use fanjet::{Engine, Options};

/// Matching can take exponential time, which is no fault as long as it can be stopped.
const TIME_LIMIT: Duration = Duration::from_millis(200);

/// Panics if the function `property`, which is the same on every call, throws on `text`.
pub fn check(property: &str, text: &str) {
    thread_local!(static ENGINE: RefCell<Option<Engine>> = const { RefCell::new(None) });
    ENGINE.with_borrow_mut(|engine| {
        let engine = engine.get_or_insert_with(|| {
            let mut engine = Engine::new(&Options::default());
            engine.eval::<()>(&format!("var property = {property}")).expect("the property compiles");
            engine.set_time_limit(Some(TIME_LIMIT));
            engine
        });
        if let Err(error) = engine.call::<()>("property", (text,)) {
            assert!(error.termination().is_some(), "{error}");
        }
    });
}
