//! How compilations share an engine with its scripts, and how an engine's code stays within bounds.

use fanjet::jit::{Backend, JitMode, JitOptions};
use fanjet::{Engine, Options};

fn engine_with(jit: JitOptions) -> Engine {
    Engine::new(&Options { jit, ..Options::default() })
}

fn quick_stress() -> JitOptions {
    JitOptions { backend: Some(Backend::ALL[0]), ..JitOptions::new(JitMode::Stress) }
}

/// A function that takes many steps to build. It adds `step` to its argument 300 times.
const MANY_STEPS: &str = "const add = Function('x', 'x = x + holder.step | 0;'.repeat(300) + 'return x');";

#[test]
fn a_compilation_is_dropped_when_its_assumption_breaks_between_two_steps() {
    let mut engine = engine_with(JitOptions { interleaves: true, ..quick_stress() });
    let script = format!("var holder = Object.create({{ step: 1 }}); {MANY_STEPS}");
    engine.eval::<()>(&script).unwrap();
    while engine.jit_stats().graph_time.is_zero() {
        assert_eq!(engine.eval::<i32>("add(0)").unwrap(), 300);
    }
    assert_eq!(engine.eval::<i32>("Object.getPrototypeOf(holder).step = 2; add(0)").unwrap(), 600);
    while engine.jit_stats().compilations == 0 {
        assert_eq!(engine.eval::<i32>("add(0)").unwrap(), 600);
    }
    assert_eq!(engine.eval::<i32>("add(0)").unwrap(), 600);
    let stats = engine.jit_stats();
    assert_eq!((stats.discarded, stats.deoptimizations), (1, 0));
}

#[test]
fn what_only_a_compilation_has_seen_lives_until_it_ends() {
    let jit = JitOptions { interleaves: true, ..quick_stress() };
    let mut engine = Engine::new(&Options { jit, gc_stress: true, ..Options::default() });
    // The snapshot of the feedback names the first callee and its shape, which are garbage long before their sites are built.
    let script = "const run = Function('f', 'o', 'let x = 0;' + 'x = x + 1 | 0;'.repeat(300) + 'return f(x) + o.p');
        let sum = 0;
        for (let round = 0; round < 40; round++) {
            const f = Function('x', `return x + ${round}`), o = { [`k${round}`]: 0, p: 1 };
            for (let i = 0; i < 8; i++) sum += run(f, o) + [i].length;
        }
        sum";
    assert_eq!(engine.eval::<i32>(script).unwrap(), 8 * (40 * 302 + 780));
    assert!(engine.jit_stats().compilations > 0);
}

#[test]
fn an_engine_can_end_while_its_passes_run_on_another_thread() {
    for _ in 0..20 {
        let mut engine = engine_with(JitOptions::default());
        engine.eval::<()>(&format!("var holder = {{ step: 1 }}; {MANY_STEPS}")).unwrap();
        while engine.jit_stats().graph_time.is_zero() {
            assert_eq!(engine.eval::<i32>("add(0)").unwrap(), 300);
        }
    }
    let mut engine = engine_with(JitOptions::default());
    engine.eval::<()>(&format!("var holder = {{ step: 2 }}; {MANY_STEPS}")).unwrap();
    while engine.jit_stats().compilations == 0 {
        assert_eq!(engine.eval::<i32>("add(0)").unwrap(), 600);
    }
    assert!(!engine.jit_stats().pass_time.is_zero());
}

#[test]
fn a_very_long_function_is_compiled() {
    let mut jit = quick_stress();
    jit.optimizer.verify = false;
    let mut engine = engine_with(jit);
    let script = "const f = Function('x', 'x = (x * 3 + 1) % 1009;'.repeat(10000) + 'return x');
        const results = new Set();
        for (let i = 0; i < 10; i++) results.add(f(5));
        [...results]";
    let expected = (0..10_000).fold(5, |x, _| (x * 3 + 1) % 1009);
    assert_eq!(engine.eval::<Vec<i32>>(script).unwrap(), [expected]);
    assert!(engine.jit_stats().code_bytes > 100_000, "{:?}", engine.jit_stats());
}

#[test]
fn code_keeps_to_its_limit_and_what_is_hot_comes_back() {
    let limit = 16 * fanjet_platform::system::page_size();
    let mut engine = engine_with(JitOptions { max_code_bytes: limit, ..quick_stress() });
    let script = "const all = Array.from({ length: 100 }, (_, k) => Function('x', `return x + ${k}`));
        function warm(k) { with ({}) return [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].reduce(all[k], 0) }";
    engine.eval::<()>(script).unwrap();
    for k in 0..100 {
        assert_eq!(engine.call::<i32>("warm", (k,)).unwrap(), 10 * k);
        assert!(engine.jit_stats().live_code_bytes <= limit, "{:?}", engine.jit_stats());
    }
    let before = engine.jit_stats();
    assert!(before.evictions > 50, "{before:?}");
    assert_eq!(engine.call::<i32>("warm", (1,)).unwrap(), 10);
    assert!(engine.jit_stats().compilations > before.compilations);
}

#[test]
fn running_code_outlasts_its_eviction() {
    let jit = JitOptions { max_code_bytes: 0, ..quick_stress() };
    let mut engine = Engine::new(&Options { jit, gc_stress: true, ..Options::default() });
    let script = "function* pairs(n) { for (let i = 0; i < n; i++) yield [i, { i }] }
        async function total(n) { let sum = 0; for (const [a, b] of pairs(n)) sum += a + await b.i; return sum }
        total(200)";
    assert_eq!(engine.eval::<i32>(script).unwrap(), 39_800);
    assert!(engine.jit_stats().evictions > 10, "{:?}", engine.jit_stats());
}

#[cfg(feature = "jit")]
#[test]
fn the_script_runs_on_though_one_call_takes_more_fuel_than_waiting_code_gets() {
    let mut engine = engine_with(JitOptions { interleaves: true, ..JitOptions::new(JitMode::Stress) });
    let script = "const heavy = Function('g', 'let n = 0;' + 'n += g();'.repeat(50) + 'return n');
        const callees = [1, 2, 3, 4, 5, 6].map((n) => Function(`return ${n}`));
        function work(i) { with ({}) return heavy(callees[i % 6]) }";
    engine.eval::<()>(script).unwrap();
    let mut calls_with_a_slice = 0;
    for i in 0..200 {
        let before = engine.jit_stats();
        assert_eq!(engine.call::<i32>("work", (i,)).unwrap(), 50 * (i % 6 + 1));
        let has_lean_code = before.code_bytes > 5_000;
        calls_with_a_slice += u32::from(has_lean_code && engine.jit_stats().graph_time > before.graph_time);
    }
    assert!(calls_with_a_slice > 15, "{calls_with_a_slice}");
}

#[cfg(feature = "jit")]
#[test]
fn a_function_that_stays_hot_is_inlined_into_and_reaches_the_top_tier() {
    let mut engine = engine_with(JitOptions::default());
    let script = "const large = Function('x', 'x = x * 3 + 1 & 1023;'.repeat(20) + 'return x');
        const outer = (x) => large(x) + 1;
        function work() { with ({}) return Array.from({ length: 2000 }, () => 7).map(outer)[0] }";
    engine.eval::<()>(script).unwrap();
    let expected = (0..20).fold(7, |x, _| (x * 3 + 1) & 1023) + 1;
    // Lean budgets have no room for `large`.
    while engine.jit_stats().llvm_compilations == 0 || engine.jit_stats().inlined_calls < 2 {
        assert_eq!(engine.call::<i32>("work", ()).unwrap(), expected);
    }
}
