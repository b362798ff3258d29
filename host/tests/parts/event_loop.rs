//! Timers and host futures, in one loop.

use std::future::pending;
use std::time::Duration;

use fanjet::{Engine, Error, Result, Scope, Script, Termination, Value};
use futures_util::FutureExt;
use pollster::block_on;

use crate::{assert_throws, engine, sealed};

const SOON: Duration = Duration::from_millis(30);

fn run(engine: &mut Engine, source: &str) -> Result<String> {
    block_on(engine.call_async("run", (source,)))
}

fn seen(engine: &mut Engine) -> String {
    engine.eval("seen.splice(0).join(' ')").unwrap()
}

#[track_caller]
fn assert_ended<T>(result: Result<T>, reason: Termination) {
    assert_eq!(result.err().and_then(|error| error.termination()), Some(reason));
}

/// No timer and no future is left.
#[track_caller]
fn assert_idle(engine: &mut Engine) {
    assert!(!engine.run_turn().now_or_never().expect("nothing to wait for").unwrap());
}

#[test]
fn a_call_awaits_a_timer_with_no_runtime() {
    let source = "(async () => await new Promise(resolve => setTimeout(resolve, 5, 'late')))()";
    assert_eq!(run(&mut engine(), source).unwrap(), "late");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_call_awaits_timers_and_futures_together() {
    let mut engine = engine();
    let wait = || async {
        tokio::time::sleep(Duration::from_millis(2)).await;
        Ok(1)
    };
    engine.register_async("wait", wait).unwrap();
    let source = "(async () => await wait() + await new Promise(r => setTimeout(() => r(wait()), 2)))()";
    let task = tokio::spawn(async move { engine.call_async::<u8>("run", (source,)).await });
    assert_eq!(task.await.unwrap().unwrap(), 2);
}

#[test]
fn timers_and_futures_do_not_starve_each_other() {
    let mut engine = engine();
    engine.register_async("atOnce", || async { Ok(()) }).unwrap();
    engine.set_time_limit(Some(Duration::from_secs(60)));
    let busy_futures = "var done; setTimeout(() => done = 'timer');
        (async () => { while (!done) await atOnce(); return done })()";
    assert_eq!(run(&mut engine, busy_futures).unwrap(), "timer");
    let busy_timers = "var spin = () => { for (const end = performance.now() + 2; performance.now() < end; ); };
        var id = setInterval(spin);
        spin();
        atOnce().then(() => (clearInterval(id), 'future'))";
    assert_eq!(run(&mut engine, busy_timers).unwrap(), "future");
}

#[test]
fn timers_go_by_their_delays_however_slow_the_task() {
    let mut engine = engine();
    let first = "var note = text => seen.push(text);
        setTimeout(note, 3, 'c');
        for (const end = performance.now() + 10; performance.now() < end; );
        setTimeout(() => { note('a'); queueMicrotask(() => note('job')) }, 1)";
    engine.run(&Script::new("a.js", first).unwrap()).unwrap();
    engine.run(&Script::new("b.js", "setTimeout(note, 2, 'b')").unwrap()).unwrap();
    block_on(engine.run_until_idle()).unwrap();
    assert_eq!(seen(&mut engine), "a job b c");
}

#[test]
fn a_call_that_cannot_wait_says_so() {
    let mut engine = engine();
    assert!(matches!(engine.eval::<()>("new Promise(r => setTimeout(r))"), Err(Error::Unfinished)));
    assert!(matches!(sealed("setTimeout(() => {})"), Err(Error::Unfinished)));
    assert!(sealed("clearTimeout(setTimeout(() => {}))").is_ok());
}

#[test]
fn ending_a_call_drops_its_timers_and_no_others() {
    let forever = "new Promise(() => { setTimeout(() => {}, 1e7); setInterval(() => {}, 1e7) })";
    let mut engine = engine();
    engine.set_time_limit(Some(Duration::from_secs(600)));
    let kept: Value = engine.eval("new Promise(r => setTimeout(r, 100, 'kept'))").unwrap();

    assert!(engine.call_async::<()>("run", (forever,)).now_or_never().is_none());

    let cancel = engine.next_call_cancel_handle();
    let mut call = Box::pin(engine.call_async::<()>("run", (forever,)));
    assert!(call.as_mut().now_or_never().is_none());
    std::thread::spawn(move || cancel.cancel());
    assert_ended(block_on(call), Termination::Interrupted);

    engine.set_time_limit(Some(SOON));
    assert_ended(run(&mut engine, forever), Termination::TimeLimit);

    engine.set_time_limit(None);
    assert_eq!(block_on(engine.resolve::<String>(&kept)).unwrap(), "kept");
    assert_idle(&mut engine);
}

#[test]
fn a_timer_that_outlasts_its_call_stays_a_part_of_it() {
    let mut engine = engine();
    engine.register("secret", |scope: &mut Scope| scope.state::<u8>().copied()).unwrap();
    engine.eval::<()>("setTimeout(secret)").unwrap();
    engine.set_time_limit(Some(10 * SOON));
    engine.eval::<()>("setInterval(() => { for (;;); })").unwrap();
    engine.set_time_limit(None);
    engine.set_state(7_u8);
    assert_eq!(run(&mut engine, "new Promise(r => setTimeout(r, 5)).then(secret).then(String)").unwrap(), "7");
    let [hidden, ended] = engine.take_rejections().try_into().unwrap();
    assert_throws::<()>(Err(hidden), "Error", "has given no");
    assert_ended::<()>(Err(ended), Termination::TimeLimit);
    assert_idle(&mut engine);
}

#[test]
fn a_program_stops_at_its_first_failure_and_can_go_on() {
    let mut engine = engine();
    let source = "setTimeout(() => { queueMicrotask(() => seen.push('job')); throw new RangeError('thrown') }, 1);
        setTimeout(() => Promise.reject(new TypeError('rejected')), 2);
        await new Promise(r => setTimeout(r, 3));
        throw new URIError('awaited')";
    engine.run(&Script::module("m", source).unwrap()).unwrap();
    assert_throws(block_on(engine.run_until_idle()), "RangeError", "thrown");
    assert_throws(block_on(engine.run_until_idle()), "TypeError", "rejected");
    assert_throws(block_on(engine.run_until_idle()), "URIError", "awaited");
    assert_eq!(seen(&mut engine), "job");

    engine.ignore_rejections();
    engine.run(&Script::module("n", "Promise.reject(1); await new Promise(() => {})").unwrap()).unwrap();
    assert!(matches!(block_on(engine.run_until_idle()), Err(Error::Stalled)));
}

#[test]
fn ending_a_program_drops_all_its_work() {
    let mut engine = engine();
    engine.register_async("never", pending::<Result<()>>).unwrap();
    let start = |engine: &mut Engine| {
        engine.run(&Script::module("m", "seen.push('m'); await never()").unwrap()).unwrap();
        engine.eval::<()>("setInterval(() => {})").unwrap();
    };
    start(&mut engine);
    assert!(engine.run_until_idle().now_or_never().is_none());
    assert_idle(&mut engine);

    start(&mut engine);
    engine.set_time_limit(Some(SOON));
    assert_ended(block_on(engine.run_until_idle()), Termination::TimeLimit);
    engine.set_time_limit(None);
    assert_idle(&mut engine);
    assert_eq!(seen(&mut engine), "m m");
}

#[test]
fn each_request_starts_with_no_timers() {
    let mut sealed = sealed("").unwrap();
    for _ in 0..3 {
        let mut request = sealed.request().unwrap();
        assert_eq!(request.eval::<u8>("setTimeout(() => seen.push('own'), 2)").unwrap(), 1);
        block_on(request.run_until_idle()).unwrap();
        assert_eq!(request.eval::<String>("setTimeout(() => seen.push('left')); seen.join()").unwrap(), "own");
    }
    assert_eq!(sealed.rebuilds(), 0);
}

#[test]
fn a_request_does_not_change_the_order_of_events_in_the_next() {
    let mut sealed = fanjet::SealedEngine::new(&crate::stressed(), |engine| {
        crate::equip(engine)?;
        engine.register_async("ready", || async { Ok(()) })
    })
    .unwrap();
    let source = "new Promise(resolve => {
        ready().then(() => seen.push('future'));
        setTimeout(() => seen.push('timer'), 1);
        setTimeout(() => resolve(seen.join(' ')), 2);
        for (const end = performance.now() + 3; performance.now() < end; );
    })";
    for _ in 0..2 {
        assert_eq!(block_on(sealed.call_async::<String>("run", (source,))).unwrap(), "timer future");
    }
}

#[test]
fn the_clock_has_started_before_the_first_timer() {
    let source = "new Promise(resolve => setTimeout(() => resolve(String(performance.now() >= 20)), 20))";
    assert_eq!(run(&mut engine(), source).unwrap(), "true");
}
