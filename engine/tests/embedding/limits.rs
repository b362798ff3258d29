//! Time, heap and stack limits, and cancellation.

use std::time::{Duration, Instant};

use fanjet::{Engine, Options, Scope, Termination, Value};

use crate::assert_throws;

/// Generous, for a busy machine. None of the scripts would end by itself.
const PATIENCE: Duration = Duration::from_secs(5);

#[track_caller]
fn assert_ends(engine: &mut Engine, source: &str, reason: Termination) {
    let guarded = format!("(() => {{ try {{ {source} }} catch {{ caught = true }} finally {{ caught = true }} }})()");
    assert_eq!(engine.eval::<()>(&guarded).map_err(|error| error.termination()), Err(Some(reason)), "{source}");
    engine.set_time_limit(None);
    let afterwards = engine.eval::<String>("typeof caught + new Array(1e5).fill(0).length");
    assert_eq!(afterwards.ok().as_deref(), Some("undefined100000"), "{source}");
}

#[test]
fn time_runs_out_everywhere() {
    let mut engine = Engine::default();
    engine.register("swallow", |scope: &mut Scope, f: Value| Ok(scope.call::<()>(&f, ()).is_ok())).unwrap();
    for source in [
        "for (;;);",
        "(function f(n) { return n && f(n - 1) + f(n - 1) })(99)",
        "/(a+)+$/.test('a'.repeat(50) + '!')",
        "new Array(2 ** 32 - 1).indexOf(0)",
        "Array.prototype.reverse.call({ length: 2 ** 53 - 1 })",
        "Array.prototype.join.call({ length: 2 ** 53 - 1 }, '')",
        "new Array(2 ** 32 - 1).sort()",
        "for (;;) swallow(() => { for (;;); })",
        "Iterator.from({ next: Object }).forEach(Object)",
    ] {
        let start = Instant::now();
        engine.set_time_limit(Some(Duration::from_millis(100)));
        assert_ends(&mut engine, source, Termination::TimeLimit);
        assert!(start.elapsed() < PATIENCE, "{source}");
    }
    engine.set_time_limit(Some(Duration::from_millis(50)));
    let error = engine.eval::<()>("(async () => { for (;;) await 0 })()").unwrap_err();
    assert_eq!(error.termination(), Some(Termination::TimeLimit));
}

#[test]
fn the_heap_fills_in_every_way() {
    let mut engine = Engine::new(&Options { heap_limit: 8 << 20, ..Options::default() });
    for source in [
        "const a = []; for (;;) a.push(1)",
        "let list; for (;;) list = { list }",
        "let s = ''; for (;;) s += 'x'",
        "let s = 'x'; for (;;) s += s",
        "const m = new Map; for (let i = 0;; i++) m.set(i, i)",
        "const o = {}; for (let i = 0;; i++) o['k' + i] = i",
        "const a = []; for (;;) a.push(new Uint8Array(1e5))",
        "const a = []; for (let n = 1n << 100000n;; n++) a.push(n)",
        "new ArrayBuffer(2 ** 30)",
        "Function(...Array(1e4).fill('x'.repeat(1e6)))",
        "console.log(...Array(1e4).fill('x'.repeat(1e6)))",
        "console.table(Array(100).fill({ ['x'.repeat(1e6)]: 1 }))",
        "let a = []; for (let i = 0; i < 60; i++) a = [a, a]; console.dir(a, { depth: null })",
    ] {
        assert_ends(&mut engine, source, Termination::HeapLimit);
    }
}

#[test]
fn another_thread_cancels() {
    let mut engine = Engine::default();
    let cancel = engine.cancel_handle();
    cancel.cancel();
    assert_eq!(engine.eval::<u8>("1").unwrap(), 1);
    let handle = cancel.clone();
    let cancel_soon = move || {
        let handle = handle.clone();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(200));
            handle.cancel();
        });
        Ok(())
    };
    engine.register("cancelSoon", cancel_soon).unwrap();
    assert_ends(&mut engine, "cancelSoon(); for (;;);", Termination::Interrupted);
    drop(engine);
    cancel.cancel();
}

#[test]
fn a_small_stack_overflows_safely() {
    let run = || {
        let mut engine = Engine::default();
        assert!(engine.eval::<bool>("try { (function f() { f() })() } catch (e) { e instanceof RangeError }").unwrap());
        for (open, middle, close) in [("[", "", "]"), ("function f(){", "", "}"), ("(a=", "1", ")")] {
            let source = open.repeat(100_000) + middle + &close.repeat(100_000);
            assert_throws(engine.eval::<()>(&source), "SyntaxError", "");
        }
        assert_throws(engine.eval::<()>("JSON.parse('['.repeat(1e5))"), "RangeError", "");
        assert_throws(engine.eval::<()>("RegExp('('.repeat(1e5))"), "SyntaxError", "");
        let at_the_brink =
            "(function f() { try { f() } catch { RegExp('('.repeat(199) + ')'.repeat(199)); eval('[[[[1]]]]') } })()";
        engine.eval::<()>(at_the_brink).unwrap();
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

#[cfg(feature = "optimizer")]
#[test]
fn no_page_is_writable_and_executable() {
    let jit = fanjet::jit::JitOptions::new(fanjet::jit::JitMode::Stress);
    let mut engine = Engine::new(&Options { jit, ..Options::default() });
    engine.eval::<()>("for (let i = 0; i < 1000; i++);").unwrap();
    assert!(engine.jit_stats().compilations > 0);
    assert!(!std::fs::read_to_string("/proc/self/maps").unwrap().contains(" rwx"));
}
