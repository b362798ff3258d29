//! Promises and async host functions, on a runtime with several threads.

use std::sync::Arc;
use std::time::Duration;

use fanjet::{Engine, Error, Options, Result, Script, SealedEngine, Termination, Value};
use tokio::time::{sleep, timeout};

use crate::{assert_throws, stressed};

const SOON: Duration = Duration::from_millis(30);

fn set_up(engine: &mut Engine) -> Result<()> {
    engine.register_async("after", |milliseconds: u64, value: i32| async move {
        sleep(Duration::from_millis(milliseconds)).await;
        if value < 0 { Err(Error::new("negative")) } else { Ok(value) }
    })?;
    engine.register_async("atOnce", || async { Ok(()) })?;
    engine.eval(
        "var steps = 0;
         async function sum(n) { steps++; return (await Promise.all([after(2, n), after(1, 1)])).reduce((a, b) => a + b) }
         async function wait() { try { await after(1e7, 0) } finally { steps = -1 } }
         async function spin() { for (;;) await atOnce() }",
    )
}

#[tokio::test(flavor = "multi_thread", worker_threads = 3)]
async fn engines_move_between_threads() {
    let task = |n| async move {
        let mut sealed = SealedEngine::new(&Options { gc_stress: true, ..Options::default() }, set_up).unwrap();
        for _ in 0..5 {
            assert_eq!(sealed.call_async::<i32>("sum", (n,)).await.unwrap(), n + 1);
        }
        assert_throws(sealed.call_async::<i32>("sum", (-1,)).await, "Error", "negative");
        assert_eq!(sealed.request().unwrap().global::<i32>("steps").unwrap(), 0);
        assert_eq!(sealed.rebuilds(), 0);
    };
    for task in Vec::from_iter((0..6).map(|n| tokio::spawn(task(n)))) {
        task.await.unwrap();
    }
}

#[tokio::test]
async fn dropping_the_future_cancels_the_call() {
    let mut engine = Engine::default();
    let held = Arc::new(());
    set_up(&mut engine).unwrap();
    let weak = Arc::downgrade(&held);
    let hold = move || {
        let held = weak.upgrade();
        async move { std::future::pending::<Result<()>>().await.inspect(|()| drop(held)) }
    };
    engine.register_async("hold", hold).unwrap();
    for function in ["wait", "spin", "hold"] {
        assert!(timeout(SOON, engine.call_async::<()>(function, ())).await.is_err());
    }
    assert_eq!(Arc::strong_count(&held), 1);
    assert_eq!(engine.call_async::<i32>("sum", (1,)).await.unwrap(), 2);
    assert_eq!(engine.global::<i32>("steps").unwrap(), 1);
}

#[tokio::test]
async fn limits_end_a_call_that_is_waiting() {
    let mut engine = Engine::default();
    set_up(&mut engine).unwrap();
    let cancel = engine.cancel_handle();
    let cancel_soon = async {
        sleep(SOON).await;
        cancel.cancel();
    };
    let (result, ()) = tokio::join!(engine.call_async::<()>("wait", ()), cancel_soon);
    assert_eq!(result.unwrap_err().termination(), Some(Termination::Interrupted));
    engine.set_time_limit(Some(SOON));
    assert_eq!(engine.call_async::<()>("wait", ()).await.unwrap_err().termination(), Some(Termination::TimeLimit));
}

#[tokio::test]
async fn a_top_level_await_is_resolved() {
    let mut engine = stressed();
    set_up(&mut engine).unwrap();
    let pending: Value = engine.load(&Script::module("m", "export const n = await after(1, 5)").unwrap()).unwrap();
    let module: Value = engine.resolve(&pending).await.unwrap();
    assert_eq!(engine.get::<i32>(&module, "n").unwrap(), 5);
}

#[tokio::test]
async fn a_stall_and_a_panic_are_errors() {
    let mut engine = stressed();
    let never: Value = engine.eval("new Promise(() => {})").unwrap();
    assert!(matches!(engine.resolve::<()>(&never).await, Err(Error::Stalled)));
    engine.register_async("fail", |fails: bool| async move { if fails { panic!("late") } else { Ok(()) } }).unwrap();
    assert!(matches!(engine.call_async::<()>("fail", (true,)).await, Err(Error::Panic(message)) if message == "late"));
    engine.call_async::<()>("fail", (false,)).await.unwrap();
}
