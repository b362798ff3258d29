//! The engine's queues, its clock, and the context that follows asynchronous work.

use std::time::{Duration, SystemTime};

use fanjet::{AsIs, Function, Invocation, Kind, Result, Scope, TimerId, Value};

use crate::library::Exports;

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    let library = exports.library().clone();
    let check_callback = move |call: &mut Invocation<'_>| {
        if call.argument::<Kind>(0)? != Kind::Function {
            let callback = call.borrow_argument(0);
            library.call(call, "internal/validators", "validateFunction", (callback, "callback"))?;
        }
        Ok::<(), fanjet::Error>(())
    };
    let check = check_callback.clone();
    let next_tick = Function::variadic("nextTick", move |call| {
        check(call)?;
        let callback = call.borrow_argument(0);
        let arguments = (1..call.argument_count()).map(|index| call.borrow_argument(index)).collect();
        call.queue_tick(callback, arguments)
    });
    let queue_microtask = Function::variadic("queueMicrotask", move |call| {
        check_callback(call)?;
        let callback = call.borrow_argument(0);
        call.queue_job(callback)
    });
    exports.value("nextTick", next_tick.with_length(1))?;
    exports.value("queueMicrotask", queue_microtask.with_length(1))?;

    exports.variadic("setTimer", set_timer)?;
    exports.function("clearTimer", |scope: &mut Scope, id: u64| scope.clear_timer(TimerId(id)))?;
    exports
        .function("waitForTimer", |scope: &mut Scope, id: u64, waits: bool| scope.wait_for_timer(TimerId(id), waits))?;

    exports.function("asyncContext", |scope: &mut Scope| scope.async_context())?;
    exports.function("setAsyncContext", |scope: &mut Scope, AsIs(context): AsIs| scope.set_async_context(context))?;
    exports.function("handleUncaught", |scope: &mut Scope, handler: Value| scope.handle_uncaught(handler))?;

    let origin = exports.node().origin;
    let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(origin.elapsed());
    exports.value("timeOrigin", since_epoch.as_secs_f64() * 1000.0)?;
    exports.function("now", move || Ok(origin.elapsed().as_secs_f64() * 1000.0))
}

/// `setTimer(milliseconds, callback, argument)` gives the timer's id. With no delay, it runs in the loop's next turn.
fn set_timer(call: &mut Invocation<'_>) -> Result<u64> {
    let delay = Duration::from_millis(call.argument(0)?);
    let callback = call.borrow_argument(1);
    let argument = call.borrow_argument(2);
    call.set_timeout(delay, callback, vec![argument]).map(|TimerId(id)| id)
}
