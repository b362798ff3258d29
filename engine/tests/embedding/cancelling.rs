//! Each cancel handle ends what it was made for, and nothing else.

use std::sync::{Arc, Mutex};

use fanjet::{CancelHandle, Engine, Result, Scope, SealedEngine, Termination};

/// `cancel()` uses the handle that is the call's state, so it is cancelled in mid-call with no timing involved.
fn set_up(engine: &mut Engine) -> Result<()> {
    engine.register("cancel", |scope: &mut Scope| scope.state::<CancelHandle>().map(|handle| handle.cancel()))?;
    engine.register_async("never", std::future::pending::<Result<()>>)?;
    engine.eval("function work() { cancel(); for (let i = 0; i < 10; i++); return 1 } function one() { return 1 }")
}

#[track_caller]
fn assert_cancelled(result: Result<u8>) {
    assert_eq!(result.map_err(|error| error.termination()), Err(Some(Termination::Interrupted)));
}

#[test]
fn a_handle_dies_with_its_request() {
    let mut sealed = SealedEngine::new(&crate::verified(), set_up).unwrap();
    let stale = sealed.request().unwrap().cancel_handle();
    let mut request = sealed.request().unwrap();
    request.set_state(stale);
    assert_eq!(request.call::<u8>("work", ()).unwrap(), 1);
    let own = request.cancel_handle();
    request.set_state(own);
    assert_cancelled(request.call("work", ()));
}

#[test]
fn a_cancelled_request_stays_cancelled() {
    let mut sealed = SealedEngine::new(&crate::verified(), set_up).unwrap();
    let mut request = sealed.request().unwrap();
    request.cancel_handle().cancel();
    assert_cancelled(request.call("one", ()));
    assert_cancelled(request.eval("1"));
    drop(request);
    sealed.request().unwrap().cancel_handle().cancel();
    assert_eq!(sealed.call::<u8>("one", ()).unwrap(), 1);
    assert_eq!(sealed.rebuilds(), 0);
}

#[tokio::test]
async fn a_waiting_request_is_woken() {
    let mut sealed = SealedEngine::new(&crate::verified(), set_up).unwrap();
    let mut request = sealed.request().unwrap();
    let handle = request.cancel_handle();
    let cancel = async {
        tokio::task::yield_now().await;
        handle.cancel();
    };
    assert_cancelled(tokio::join!(request.call_async("never", ()), cancel).0);
}

#[test]
fn a_handle_for_the_next_call_ends_that_call_alone() {
    let mut engine = Engine::default();
    set_up(&mut engine).unwrap();
    let ran = Arc::new(Mutex::new(false));
    let flag = Arc::clone(&ran);
    let early = engine.next_call_cancel_handle();
    early.cancel();
    let mark = move || {
        *flag.lock().unwrap() = true;
        Ok(1)
    };
    engine.register("mark", mark).unwrap();
    assert_cancelled(engine.call("mark", ()));
    assert!(!*ran.lock().unwrap());

    engine.set_state(early);
    assert_eq!(engine.call::<u8>("work", ()).unwrap(), 1);
    let own = engine.next_call_cancel_handle();
    engine.set_state(own);
    assert_cancelled(engine.call("work", ()));
    assert_eq!(engine.call::<u8>("work", ()).unwrap(), 1);
}

#[tokio::test]
async fn cancelling_a_waiting_call_spares_the_work_of_an_earlier_one() {
    let mut engine = Engine::default();
    set_up(&mut engine).unwrap();
    engine.register_async("atOnce", || async { Ok(()) }).unwrap();
    let slot = Arc::<Mutex<Option<CancelHandle>>>::default();
    let handle = Arc::clone(&slot);
    let cancel_later_call = move || {
        handle.lock().unwrap().take().unwrap().cancel();
        Ok(())
    };
    engine.register("cancelLaterCall", cancel_later_call).unwrap();
    let source = "var cache = (async () => {
            await atOnce(); cancelLaterCall(); for (let i = 0; i < 10; i++); await atOnce(); return 5
        })();
        function read() { return cache }
        void 0";
    engine.eval::<()>(source).unwrap();
    *slot.lock().unwrap() = Some(engine.next_call_cancel_handle());
    assert_cancelled(engine.call_async("read", ()).await);
    assert_eq!(engine.call_async::<u8>("read", ()).await.unwrap(), 5);
}
