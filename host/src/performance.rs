//! `performance`. Its time starts when it is installed, as Node's does with the process. A start at its first use
//! would make a timer seem to go off early.

use std::time::{Duration, Instant, SystemTime};

use fanjet::{Engine, Function, Result, Template};

pub fn install(engine: &mut Engine) -> Result<()> {
    let origin = Instant::now();
    let time_origin = milliseconds(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
    let now = Function::new("now", move || Ok(milliseconds(origin.elapsed())));
    engine.define_global("performance", Template::object([("now", now.into()), ("timeOrigin", time_origin.into())]))
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}
