//! Timers and `queueMicrotask` (HTML 8.6 and 8.7), on the engine's event loop.

use std::ops::RangeInclusive;
use std::time::Duration;

use fanjet::{Coerced, Engine, Invocation, Kind, Result, TimerId};

use crate::arguments::{define_function, mismatch};

/// As in Node, a delay outside this range becomes the shortest.
const DELAYS_IN_MILLISECONDS: RangeInclusive<f64> = 1.0..=i32::MAX as f64;

#[derive(Clone, Copy)]
enum Repeat {
    Once,
    UntilCleared,
}

pub fn install(engine: &mut Engine) -> Result<()> {
    define_function(engine, "setTimeout", 2, |call| set_timer(call, Repeat::Once))?;
    define_function(engine, "setInterval", 2, |call| set_timer(call, Repeat::UntilCleared))?;
    define_function(engine, "clearTimeout", 1, clear_timer)?;
    define_function(engine, "clearInterval", 1, clear_timer)?;
    define_function(engine, "queueMicrotask", 1, queue_microtask)
}

fn set_timer(call: &mut Invocation<'_>, repeat: Repeat) -> Result<u64> {
    if call.argument::<Kind>(0)? != Kind::Function {
        return Err(mismatch(call, 0, "a function"));
    }
    let callback = call.borrow_argument(0);
    let Coerced(mut delay) = call.argument::<Coerced<f64>>(1)?;
    if !DELAYS_IN_MILLISECONDS.contains(&delay) {
        delay = *DELAYS_IN_MILLISECONDS.start();
    }
    let delay = Duration::from_millis(delay as u64);
    let arguments = (2..call.argument_count()).map(|index| call.borrow_argument(index)).collect();
    let TimerId(id) = match repeat {
        Repeat::Once => call.set_timeout(delay, callback, arguments)?,
        Repeat::UntilCleared => call.set_interval(delay, callback, arguments)?,
    };
    Ok(id)
}

fn clear_timer(call: &mut Invocation<'_>) -> Result<()> {
    if call.argument::<Kind>(0)? != Kind::Number {
        return Ok(());
    }
    let Coerced(id) = call.argument::<Coerced<f64>>(0)?;
    call.clear_timer(TimerId(id as u64))
}

fn queue_microtask(call: &mut Invocation<'_>) -> Result<()> {
    let callback = call.borrow_argument(0);
    call.queue_job(callback)
}
