//! A panic in the engine, and memory that the system refuses.
//!
//! The panics come from built-ins that only these tests' engines have.

use std::sync::Arc;

use fanjet::{Engine, Error, Fault, Options, Result, Scope, SealedEngine, Value};
use fanjet_runtime::{Builtin, JsResult, Standard, Trace, Tracer, Vm};

use crate::in_own_process;

/// Makes the next collection panic.
struct Mine;

// SAFETY: it holds nothing.
unsafe impl Trace for Mine {
    fn trace(&self, _: &mut Tracer) {
        panic!("planted");
    }
}

static PANIC: Builtin = Builtin::new("panic", 0, |_, _| panic!("planted"));
static NEW_MINE: Builtin = Builtin::new("newMine", 0, |vm, _| {
    let prototype = vm.standard(Standard::ObjectPrototype);
    Ok(vm.new_data_object(prototype, Mine).into())
});

fn plant_faults(vm: &mut Vm) -> JsResult<()> {
    vm.define_lazy_global("panic", Arc::new(|vm| vm.new_builtin(&PANIC).into()))?;
    vm.define_lazy_global("newMine", Arc::new(|vm| vm.new_builtin(&NEW_MINE).into()))?;
    vm.define_lazy_global("panicsWhenRead", Arc::new(|_| panic!("planted")))?;
    Ok(())
}

fn plant(engine: &mut Engine) -> Result<()> {
    // SAFETY: it only defines globals, and keeps no value.
    unsafe { engine.with_runtime(plant_faults) }
}

fn faulty(options: &Options) -> Engine {
    let mut engine = Engine::new(options);
    plant(&mut engine).unwrap();
    engine
}

/// The interpreter alone, and each back end, which compiles at once.
fn tiers() -> Vec<Options> {
    let options = Options { heap_limit: usize::MAX, ..crate::verified() };
    let mut tiers = vec![options.clone().without_jit()];
    #[cfg(feature = "optimizer")]
    for &backend in fanjet::jit::Backend::ALL {
        let mut jit = fanjet::jit::JitOptions::new(fanjet::jit::JitMode::Stress);
        jit.backend = Some(backend);
        tiers.push(Options { jit, ..options.clone() });
    }
    tiers
}

#[track_caller]
fn assert_fault<T>(result: Result<T>, expected: &Fault) {
    match result {
        Err(Error::Fault(fault)) => assert_eq!(&fault, expected),
        other => panic!("{:?}", other.err()),
    }
}

fn planted() -> Fault {
    Fault::Panic("planted".into())
}

/// Each is hot by the time that `late` is set.
const PANICS: [&str; 5] = [
    // In a built-in.
    "(late ? panic : Math.abs)(1)",
    "[1].map(late ? panic : Math.abs)",
    // In the interpreter, or the helper that native code has for a load.
    "globalThis[late ? 'panicsWhenRead' : 'k' + i]",
    // After an exit from native code.
    "if (late) panicsWhenRead",
    // In the collector, under the helper that allocates, which has no way to fail.
    "kept = (late ? newMine : Object)(); for (let n = late ? 1e8 : 9; n--;) garbage = { n }",
];

#[test]
fn a_panic_ends_the_call_and_breaks_the_engine() {
    for options in tiers() {
        for statement in PANICS {
            let mut engine = faulty(&options);
            let handled = Arc::new(());
            let witness = Arc::clone(&handled);
            let note = move || {
                std::mem::forget(Arc::clone(&witness));
                Ok(())
            };
            engine.register("note", note).unwrap();
            let source = format!(
                "var kept, garbage;
                 function f(i, late) {{ try {{ {statement} }} catch {{ note() }} finally {{ if (late) note() }} }}
                 for (let i = 0; i < 300; i++) f(i, false)"
            );
            engine.eval::<()>(&source).unwrap();
            assert_fault(engine.call::<()>("f", (0, true)), &planted());
            assert_fault(engine.eval::<u8>("1"), &planted());
            assert_fault(engine.object(), &planted());
            engine.collect_garbage();
            drop(engine);
            assert_eq!(Arc::strong_count(&handled), 1, "{statement}");
        }
    }
}

const MINED_LOOP: &str = "var kept, garbage;
    function fill(n) { while (n--) garbage = { n } }
    for (let i = 0; i < 50; i++) fill(9);
    function explode() { kept = newMine(); fill(1e8) }";

#[test]
fn the_hosts_frames_are_left_in_order() {
    for options in tiers() {
        let mut engine = faulty(&options);
        engine.eval::<()>(MINED_LOOP).unwrap();
        let relay = |scope: &mut Scope, f: Value| {
            let result = scope.call::<()>(&f, ());
            *scope.state::<Option<Result<()>>>()? = Some(result);
            Ok(())
        };
        engine.register("relay", relay).unwrap();
        let mut seen = None::<Result<()>>;
        assert_fault(engine.lend(&mut seen, |scope| scope.eval::<()>("relay(explode); for (;;);")), &planted());
        assert_fault(seen.unwrap(), &planted());

        let mut engine = faulty(&options);
        engine.eval::<()>(MINED_LOOP).unwrap();
        assert_fault(engine.eval::<serde_json::Value>("[{ get a() { explode() } }]"), &planted());
    }
}

#[tokio::test]
async fn a_panic_in_a_job_or_a_collection_is_an_error() {
    let options = &tiers()[0];
    let mut engine = faulty(options);
    engine.register_async("atOnce", || async { Ok(()) }).unwrap();
    let promise: Value = engine.eval("atOnce().then(panic).catch(() => {})").unwrap();
    assert_fault(engine.resolve::<()>(&promise).await, &planted());

    let mut engine = faulty(options);
    engine.eval::<()>("var kept = newMine()").unwrap();
    engine.collect_garbage();
    assert_fault(engine.eval::<u8>("1"), &planted());
}

#[test]
fn a_sealed_engine_is_built_again() {
    let set_up = |engine: &mut Engine| {
        plant(engine)?;
        engine.eval("var one = () => 1")
    };
    let mut sealed = SealedEngine::new(&tiers()[0], set_up).unwrap();
    assert_fault(sealed.call::<()>("panic", ()), &planted());
    assert_eq!(sealed.call::<u8>("one", ()).unwrap(), 1);
    assert_eq!(sealed.rebuilds(), 1);
}

/// Lets the process map only `bytes` more than it has, or any amount.
#[cfg(target_os = "linux")]
fn limit_address_space(bytes: Option<u64>) {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let size = status.lines().find_map(|line| line.strip_prefix("VmSize:")?.strip_suffix("kB")).unwrap();
    let size = size.trim().parse::<u64>().unwrap() << 10;
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointers are to a local variable.
    unsafe {
        assert_eq!(libc::getrlimit(libc::RLIMIT_AS, &raw mut limit), 0);
        limit.rlim_cur = bytes.map_or(limit.rlim_max, |bytes| size + bytes);
        assert_eq!(libc::setrlimit(libc::RLIMIT_AS, &raw const limit), 0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn refused_memory_ends_the_call() {
    in_own_process(|| {
        let source = "function chain(n) { let list; while (n--) list = { list }; return list }
            function grow(n) { const a = []; while (n--) a.push(n); return a }
            function flatten(n) { let s = 'x'; for (let i = Math.min(n, 28); i--;) s += s; return s.charCodeAt(n & 7) }
            for (let i = 0; i < 50; i++) chain(9), grow(9), flatten(9)";
        for options in tiers() {
            let mut sealed = SealedEngine::new(&options, move |engine| engine.eval(source)).unwrap();
            for function in ["chain", "grow", "flatten"] {
                sealed.call::<()>(function, (9,)).unwrap();
                limit_address_space(Some(40 << 20));
                assert_fault(sealed.call::<()>(function, (1e9,)), &Fault::OutOfMemory);
                limit_address_space(None);
            }
        }
        // This one takes any memory that a dropped engine has left for the next.
        let mut other = Engine::default();
        other.object().unwrap();
        limit_address_space(Some(1 << 20));
        let result = Engine::default().object();
        limit_address_space(None);
        assert_fault(result, &Fault::OutOfMemory);
    });
}
