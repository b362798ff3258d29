//! Work belongs to the call that started it.

use std::time::Duration;

use fanjet::{Engine, Error, Options, Result, Scope, Script, SealedEngine, Termination, Value};
use tokio::time::{sleep, timeout};

use crate::{assert_throws, capture_console, stressed};

type Notes = Vec<String>;

const SOON: Duration = Duration::from_millis(30);

fn set_up(engine: &mut Engine) -> Result<()> {
    engine.register("note", |scope: &mut Scope, text: String| scope.state::<Notes>().map(|notes| notes.push(text)))?;
    engine.register_async("wait", |milliseconds: u64| async move {
        sleep(Duration::from_millis(milliseconds)).await;
        Ok(milliseconds)
    })?;
    engine.register_async("atOnce", || async { Ok(()) })?;
    engine.eval("var run = source => (0, eval)(source)")
}

fn engine() -> Engine {
    let mut engine = stressed();
    set_up(&mut engine).unwrap();
    engine
}

#[test]
fn jobs_run_in_their_own_call_however_it_ends() {
    let mut engine = engine();
    engine.eval::<()>("var later = () => { Promise.resolve().then(() => note('A')) }").unwrap();
    let object: Value = engine.eval("({ get a() { later(); return 1 }, set a(_) { later() } })").unwrap();
    let calls: [&dyn Fn(&mut Scope) -> bool; 6] = [
        &|scope| scope.eval::<()>("later(); throw 1").is_err(),
        &|scope| scope.eval::<()>("throw { get name() { later() } }").is_err(),
        &|scope| scope.eval::<u8>("later(); 'no number'").is_err(),
        &|scope| scope.eval::<serde_json::Value>("({ get a() { later(); return 1 } })").is_ok(),
        &|scope| scope.get::<u8>(&object, "a").is_ok(),
        &|scope| scope.set(&object, "a", 1).is_ok(),
    ];
    for (index, call) in calls.into_iter().enumerate() {
        let mut first = Notes::new();
        let mut second = Notes::new();
        assert!(engine.lend(&mut first, call), "{index}");
        engine.lend(&mut second, |scope| scope.eval::<()>("0")).unwrap();
        assert_eq!((first, second), (vec!["A".into()], vec![]), "{index}");
    }
}

#[tokio::test]
async fn a_continuation_sees_no_state_or_console_of_a_later_call() {
    let mut engine = engine();
    engine.set_state(Notes::new());
    let first = "wait(1).then(() => { console.log('A'); globalThis.ran = true; note('A') }); 1";
    engine.call_async::<u8>("run", (first,)).await.unwrap();

    engine.set_state(Notes::new());
    let console = capture_console(&mut engine);
    engine.call_async::<()>("run", ("wait(20).then(() => { console.log('B'); note('B') })",)).await.unwrap();
    assert_eq!(engine.take_state::<Notes>().unwrap(), ["B"]);
    assert_eq!(*console.lock().unwrap(), ["B"]);
    assert!(engine.global::<bool>("ran").unwrap());
    engine.check_rejections().unwrap();
    assert_throws::<()>(Err(engine.take_rejections().remove(0)), "Error", "has given no");
}

#[tokio::test]
async fn calls_that_share_a_promise_each_keep_their_state() {
    let mut engine = engine();
    engine.set_state(7_u8);
    engine.register("seven", |scope: &mut Scope| scope.state::<u8>().copied()).unwrap();
    let first = "var config = wait(1).then(seven); config.then(() => note('A')).catch(() => {}); 0";
    engine.eval::<()>(first).unwrap();
    engine.set_state(Notes::new());
    let second = "config.then(() => note('B1')); config.then(n => (note('B2'), n))";
    assert_eq!(engine.call_async::<u8>("run", (second,)).await.unwrap(), 7);
    assert_eq!(engine.take_state::<Notes>().unwrap(), ["B1", "B2"]);
}

#[tokio::test]
async fn a_continuation_that_fails_ends_only_its_own_call() {
    let mut engine = Engine::new(&Options { time_limit: Some(Duration::from_millis(300)), ..Options::default() });
    set_up(&mut engine).unwrap();
    engine.register("fail", || -> Result<()> { panic!("late") }).unwrap();
    for (leftover, expected) in [
        ("wait(1).then(() => { for (;;); })", "time limit"),
        ("(async () => { for (;;) { await atOnce(); for (let i = 0; i < 1e6; i++); } })()", "time limit"),
        ("wait(1).then(fail)", "late"),
    ] {
        let first = format!("{leftover}; wait(1e7); 0");
        engine.set_time_limit(Some(Duration::from_millis(300)));
        engine.eval::<()>(&first).unwrap();
        engine.set_time_limit(None);
        assert_eq!(engine.call_async::<u8>("wait", (20,)).await.unwrap(), 20);
        // This is a stall only once the first call's long wait has been dropped.
        let stalled = engine.call_async::<()>("run", ("new Promise(() => {})",)).await;
        assert!(matches!(stalled, Err(Error::Stalled)), "{leftover}");
        assert!(engine.take_rejections()[0].to_string().contains(expected), "{leftover}");
    }
    engine.set_time_limit(Some(Duration::from_millis(300)));
    engine.eval::<()>("wait(1).then(() => { for (;;); }); 0").unwrap();
    assert_eq!(engine.call_async::<u8>("run", ("wait(20).then(() => wait(5))",)).await.unwrap(), 5);
}

#[tokio::test]
async fn a_failing_call_leaves_the_work_of_others_alone() {
    let mut engine = engine();
    let promise: Value = engine.eval("wait(200).then(n => (note('A'), n))").unwrap();
    assert_throws(engine.call_async::<()>("tpyo", ()).await, "ReferenceError", "tpyo");
    assert_throws(engine.eval::<()>("throw new Error('no')"), "Error", "no");
    engine.next_call_cancel_handle().cancel();
    assert_eq!(engine.eval::<()>("1").unwrap_err().termination(), Some(Termination::Interrupted));
    assert!(timeout(Duration::ZERO, engine.call_async::<()>("wait", (1e7,))).await.is_err());
    engine.set_state(Notes::new());
    assert_eq!(engine.resolve::<u8>(&promise).await.unwrap(), 200);
    assert_eq!(engine.take_state::<Notes>().unwrap(), ["A"]);
}

#[tokio::test]
async fn dropping_resolve_cancels_the_call_that_it_took_up() {
    let mut engine = engine();
    let promise: Value = engine.eval("wait(1e7)").unwrap();
    assert!(timeout(SOON, engine.resolve::<()>(&promise)).await.is_err());
    assert!(matches!(engine.resolve::<()>(&promise).await, Err(Error::Stalled)));
}

#[test]
fn unfinished_work_is_not_taken_for_finished() {
    let mut engine = engine();
    engine.eval::<()>("var gate = new Promise(() => {}); async function save() { await wait(1) } gate").unwrap();
    assert!(matches!(engine.load::<()>(&Script::module("a", "await gate").unwrap()), Err(Error::Stalled)));
    assert!(matches!(engine.call::<()>("save", ()), Err(Error::Unfinished)));
    assert!(matches!(engine.eval::<()>("save()"), Err(Error::Unfinished)));
    assert!(matches!(engine.load::<()>(&Script::module("b", "await save()").unwrap()), Err(Error::Unfinished)));
}

#[test]
fn a_set_up_that_awaits_the_host_is_refused() {
    let module = Script::module("m", "const c = await wait(1); globalThis.f = () => c").unwrap();
    for script in [module, Script::new("s", "wait(1).then(c => globalThis.f = () => c); 0").unwrap()] {
        let sealed = SealedEngine::new(&crate::verified(), move |engine| {
            set_up(engine)?;
            engine.load::<Value>(&script).map(drop)
        });
        assert!(matches!(sealed, Err(Error::Unfinished)));
    }
}
