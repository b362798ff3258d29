//! One script cannot take what belongs to others: a thread, processor time, or the host's memory.

use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use fanjet::{Callable, Engine, Error, Options, Scope, SealedEngine, Termination};

use crate::{assert_throws, capture_console, verified};

const LIMIT: Duration = Duration::from_millis(40);

fn limited() -> Options {
    Options { processor_time_limit: Some(LIMIT), ..verified() }
}

fn is_out_of_time<T>(result: fanjet::Result<T>) -> bool {
    matches!(result, Err(Error::Terminated(Termination::TimeLimit)))
}

const SPINS: [&str; 6] = [
    "for (;;);",
    "(function f() { try { f() } finally { f() } })()",
    "(async () => { for (;;) await 0 })()",
    "/(a+)+b/.test('a'.repeat(60))",
    "for (;;) new Array(1e5).fill(1).sort()",
    "return { toJSON() { for (;;); } }",
];

#[test]
fn the_limit_on_processor_time_ends_any_spin() {
    let mut engine = Engine::new(&limited());
    for spin in SPINS {
        assert!(is_out_of_time(engine.eval::<fanjet::Json>(&format!("(() => {{ {spin} }})()"))), "{spin}");
        assert!(engine.processor_time().unwrap() >= LIMIT.mul_f64(0.9), "{spin}");
        assert_eq!(engine.eval::<u8>("1").unwrap(), 1);
    }
}

#[tokio::test]
async fn waiting_uses_no_processor_time() {
    let mut engine = Engine::new(&limited());
    let block = || {
        std::thread::sleep(3 * LIMIT);
        Ok(())
    };
    engine.register("block", block).unwrap();
    let wait = || async {
        tokio::time::sleep(3 * LIMIT).await;
        Ok(())
    };
    engine.register_async("wait", wait).unwrap();
    engine.register_async("soon", || async { Ok(()) }).unwrap();
    engine.eval::<()>("const idle = async () => { block(); await wait(); for (let i = 0; i < 99; i++); }").unwrap();
    engine.call_async::<()>("idle", ()).await.unwrap();
    assert!(engine.processor_time().unwrap() < LIMIT);

    engine.eval::<()>("const nibble = async () => { for (;;) await soon() }").unwrap();
    assert!(is_out_of_time(engine.call_async::<()>("nibble", ()).await));
}

#[test]
fn a_shorter_limit_by_the_clock_does_not_swallow_it() {
    let mut engine = Engine::new(&limited());
    let patiently = |scope: &mut Scope, f: Callable| scope.within(100 * LIMIT, |scope| scope.call::<()>(&f, ()));
    engine.register("patiently", patiently).unwrap();
    assert!(is_out_of_time(engine.eval::<()>("patiently(() => { for (;;); }); 1")));
}

#[test]
fn a_plain_call_is_measured_only_on_request() {
    let mut engine = Engine::default();
    engine.eval::<()>("1").unwrap();
    assert_eq!(engine.processor_time(), None);
    engine.set_processor_time_limit(Some(Duration::MAX));
    engine.eval::<()>("for (let i = 0; i < 1e5; i++);").unwrap();
    assert!(engine.processor_time().unwrap() > Duration::ZERO);
}

/// The executor has one thread, so the other task runs only if the script gives that up.
#[tokio::test]
async fn a_spinning_script_lets_other_tasks_run() {
    let mut engine = Engine::default();
    engine.register_async("soon", || async { Ok(()) }).unwrap();
    for spin in SPINS {
        for is_whole_program in [false, true] {
            let body = if is_whole_program { format!("soon().then(() => {{ {spin} }})") } else { spin.into() };
            if is_whole_program && spin.contains("toJSON") {
                continue;
            }
            engine.eval::<()>(&format!("var spin = () => {{ {body} }}")).unwrap();
            if is_whole_program {
                engine.call::<()>("spin", ()).unwrap();
            }
            let handle = engine.next_call_cancel_handle();
            tokio::spawn(async move {
                tokio::time::sleep(Duration::from_millis(10)).await;
                handle.cancel();
            });
            let result = match is_whole_program {
                true => engine.run_until_idle().await,
                false => engine.call_async::<fanjet::Json>("spin", ()).await.map(drop),
            };
            assert!(matches!(result, Err(Error::Terminated(Termination::Interrupted))), "{spin}: {result:?}");
        }
    }
}

#[tokio::test]
async fn dropping_a_call_that_has_stopped_halfway_ends_it() {
    let set_up = "var log = []; const spin = () => { log.push(1); try { for (;;); } finally { log.push(2) } }";
    let mut sealed = SealedEngine::new(&verified(), |engine| engine.eval(set_up)).unwrap();
    let mut request = sealed.request().unwrap();
    assert!(tokio::time::timeout(LIMIT, request.call_async::<()>("spin", ())).await.is_err());
    assert_eq!(request.eval::<Vec<u8>>("log").unwrap(), [1]);
    drop(request);
    assert!(tokio::time::timeout(LIMIT, sealed.call_async::<()>("spin", ())).await.is_err());
    assert_eq!(sealed.request().unwrap().eval::<Vec<u8>>("log").unwrap(), [0; 0]);
    assert_eq!(sealed.rebuilds(), 0);
}

#[test]
fn a_script_goes_on_on_any_thread_but_a_host_function_stays() {
    let mut engine = Engine::new(&Options { time_slice: Some(Duration::from_micros(200)), ..Options::default() });
    let stays = |scope: &mut Scope, f: Callable| {
        let thread = std::thread::current().id();
        scope.call::<()>(&f, ())?;
        Ok(thread == std::thread::current().id())
    };
    engine.register("stays", stays).unwrap();
    let source = "const tree = depth => depth ? [tree(depth - 1), eval('tree')(depth - 1)] : [String(depth)];
        const size = node => node.length == 1 ? 1 : size(node[0]) + size(node[1]);
        const work = () => Array.from({ length: 9 }, () => size(tree(13))).reduce((a, b) => a + b);
        const all = () => [work(), stays(work)]";
    engine.eval::<()>(source).unwrap();
    let mut call = pin!(engine.call_async::<(u32, bool)>("all", ()));
    let mut threads = 0;
    let result = loop {
        threads += 1;
        let poll = || call.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        if let Poll::Ready(result) = std::thread::scope(|scope| scope.spawn(poll).join().unwrap()) {
            break result;
        }
    };
    assert_eq!(result.unwrap(), (9 << 13, true));
    assert!(threads > 2);
}

#[tokio::test]
async fn pending_host_calls_have_a_cap_and_a_weight() {
    let started = Arc::new(AtomicUsize::new(0));
    let mut engine = Engine::new(&Options { heap_limit: 8 << 20, max_pending_calls: 3, ..Options::default() });
    let count = Arc::clone(&started);
    let look_up = move |key: String| {
        count.fetch_add(1, Ordering::Relaxed);
        async move { Ok(key.len()) }
    };
    engine.register_async("lookUp", look_up).unwrap();
    engine.eval::<()>("const fan = n => Promise.all(Array.from({ length: n }, () => lookUp('')))").unwrap();
    engine.call_async::<()>("fan", (3,)).await.unwrap();
    assert_throws(engine.call_async::<()>("fan", (4,)).await, "RangeError", "Cannot call lookUp: 3 calls");
    assert_eq!(started.swap(0, Ordering::Relaxed), 6);

    engine.set_max_pending_calls(usize::MAX);
    for (length, most) in [(0, 30_000), (1 << 20, 8)] {
        let flood = engine.eval::<()>(&format!("for (const key = 'k'.repeat({length}); ; ) lookUp(key)"));
        assert!(matches!(flood, Err(Error::Terminated(Termination::HeapLimit))));
        assert!(started.swap(0, Ordering::Relaxed) <= most);
    }
    // Calls that have ended weigh nothing.
    engine
        .eval::<()>("const each = async () => { for (let i = 0; i < 40; i++) await lookUp('k'.repeat(1 << 20)) }")
        .unwrap();
    engine.call_async::<()>("each", ()).await.unwrap();
}

#[test]
fn limits_and_a_console_end_with_their_request() {
    let usual = Arc::new(Mutex::new(None));
    let found = Arc::clone(&usual);
    let mut sealed = SealedEngine::new(&verified(), move |engine| {
        *found.lock().unwrap() = Some(capture_console(engine));
        engine.eval("const spin = () => { for (;;); }, hog = () => new Array(1e6).fill(0).length")
    })
    .unwrap();

    let own = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&own);
    let mut request = sealed.request().unwrap();
    request.set_console(move |_, line| sink.lock().unwrap().push(line.to_owned()));
    request.set_heap_limit(4 << 20);
    request.eval::<()>("console.log('first')").unwrap();
    assert!(matches!(request.call::<u32>("hog", ()), Err(Error::Terminated(Termination::HeapLimit))));
    request.set_time_limit(Some(Duration::from_millis(1)));
    assert!(is_out_of_time(request.call::<()>("spin", ())));
    request.set_time_limit(None);
    request.set_processor_time_limit(Some(LIMIT));
    assert!(is_out_of_time(request.call::<()>("spin", ())));
    let used = request.processor_time();
    request.set_time_limit(Some(Duration::ZERO));
    drop(request);
    assert!(used >= LIMIT.mul_f64(0.9) && sealed.usage().processor_time == used);

    sealed.request().unwrap().eval::<()>("console.log('second'); for (let i = 0; i < 9; i++) hog()").unwrap();
    assert_eq!(*own.lock().unwrap(), ["first"]);
    assert_eq!(*usual.lock().unwrap().take().unwrap().lock().unwrap(), ["second"]);
}

#[test]
fn a_slice_that_ends_in_a_host_function_stops_after_it() {
    let mut engine = Engine::new(&Options { time_slice: Some(Duration::from_micros(200)), ..Options::default() });
    let calls = Arc::new(AtomicUsize::new(0));
    let count = Arc::clone(&calls);
    let rows = move || {
        count.fetch_add(1, Ordering::Relaxed);
        std::thread::sleep(Duration::from_millis(20));
        Ok(vec![1])
    };
    engine.register("rows", rows).unwrap();
    engine.eval::<()>("const poll = () => { for (let i = 0; i < 50; i++) rows() }").unwrap();
    let call = pin!(engine.call_async::<()>("poll", ()));
    assert!(call.poll(&mut Context::from_waker(Waker::noop())).is_pending());
    assert!(calls.load(Ordering::Relaxed) < 50);
}

#[tokio::test]
async fn dropping_a_call_ends_even_the_endless_work_of_an_earlier_one() {
    let mut engine = Engine::default();
    let console = capture_console(&mut engine);
    engine.register_async("soon", || async { Ok(()) }).unwrap();
    engine.register_async("never", std::future::pending::<fanjet::Result<()>>).unwrap();
    engine.eval::<()>("void soon().then(() => { for (;;); })").unwrap();
    assert!(tokio::time::timeout(LIMIT, engine.call_async::<()>("never", ())).await.is_err());
    assert!(console.lock().unwrap().concat().contains("time limit"));
    assert_eq!(engine.eval::<u8>("1").unwrap(), 1);
}

#[tokio::test]
async fn callers_who_give_up_still_leave_their_pool_an_engine() {
    let (gate, set_ups) = (Arc::new(Mutex::new(())), Arc::new(AtomicUsize::new(0)));
    let (passage, count) = (Arc::clone(&gate), Arc::clone(&set_ups));
    let set_up = move |_: &mut Engine| {
        count.fetch_add(1, Ordering::Relaxed);
        drop(passage.lock());
        Ok(())
    };
    let pool = fanjet::SealedPool::new(2, &Options::default(), set_up).unwrap();
    let _busy = pool.engine().await.unwrap();
    {
        let _closed = gate.lock().unwrap();
        for _ in 0..5 {
            assert!(pin!(pool.engine()).poll(&mut Context::from_waker(Waker::noop())).is_pending());
        }
    }
    pool.engine().await.unwrap();
    assert_eq!(set_ups.load(Ordering::Relaxed), 2);
}
