//! Timers and `queueMicrotask` (HTML 8.6 and 8.7), on the engine's event loop.

use std::ops::RangeInclusive;
use std::time::Duration;

use fanjet::{Coerced, Engine, Invocation, Kind, Result, Scope, TimerId, Value};

use crate::arguments::{check_kind, define_function};

/// As in Node, a delay outside this range becomes the shortest.
const DELAYS_IN_MILLISECONDS: RangeInclusive<f64> = 1.0..=i32::MAX as f64;

type Schedule = fn(&mut Scope, Duration, &Value, &[Value]) -> Result<TimerId>;

pub fn install(engine: &mut Engine) -> Result<()> {
    define_function(engine, "setTimeout", 2, |call| set_timer(call, Scope::set_timeout))?;
    define_function(engine, "setInterval", 2, |call| set_timer(call, Scope::set_interval))?;
    define_function(engine, "clearTimeout", 1, clear_timer)?;
    define_function(engine, "clearInterval", 1, clear_timer)?;
    define_function(engine, "queueMicrotask", 1, queue_microtask)
}

fn set_timer(call: &mut Invocation<'_>, schedule: Schedule) -> Result<u64> {
    check_kind(call, 0, |kind| kind == Kind::Function, "a function")?;
    let callback = call.argument(0)?;
    let Coerced(mut delay) = call.argument::<Coerced<f64>>(1)?;
    if !DELAYS_IN_MILLISECONDS.contains(&delay) {
        delay = *DELAYS_IN_MILLISECONDS.start();
    }
    let arguments = (2..call.argument_count()).map(|index| call.argument(index)).collect::<Result<Vec<Value>>>()?;
    Ok(schedule(call, Duration::from_millis(delay as u64), &callback, &arguments)?.0)
}

fn clear_timer(call: &mut Invocation<'_>) -> Result<()> {
    if call.argument::<Kind>(0)? != Kind::Number {
        return Ok(());
    }
    let Coerced(id) = call.argument::<Coerced<f64>>(0)?;
    call.clear_timer(TimerId(id as u64))
}

fn queue_microtask(call: &mut Invocation<'_>) -> Result<()> {
    let callback = call.argument(0)?;
    call.queue_job(&callback)
}
