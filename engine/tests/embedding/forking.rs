//! Engines in the child of a `fork`.

use std::io::{Read, Write};
use std::time::Duration;

use fanjet::{Engine, Options, SealedEngine, Termination};

use crate::in_own_process;

/// A child that hangs is ended after this many seconds.
const PATIENCE: u32 = 60;

/// What `run` gives in a child, which then leaves through the exit handlers.
fn in_child(run: impl FnOnce() -> String) -> String {
    let (mut reader, mut writer) = std::io::pipe().unwrap();
    // SAFETY: the only other threads are the engine's, and the harness's, which is waiting.
    let child = unsafe { libc::fork() };
    assert!(child >= 0);
    if child == 0 {
        // SAFETY: it has no preconditions.
        unsafe { libc::alarm(PATIENCE) };
        let answer = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
        writer.write_all(answer.as_deref().unwrap_or("panicked").as_bytes()).unwrap();
        std::process::exit(0);
    }
    drop(writer);
    let mut answer = String::new();
    reader.read_to_string(&mut answer).unwrap();
    let mut status = 0;
    // SAFETY: the pointer is to a local variable.
    assert_eq!(unsafe { libc::waitpid(child, &raw mut status, 0) }, child);
    assert_eq!(status, 0);
    answer
}

#[test]
fn time_limits_fire() {
    in_own_process(|| {
        let options = Options { time_limit: Some(Duration::from_millis(50)), ..Options::default() };
        let spin = |engine: &mut Engine| format!("{:?}", engine.eval::<()>("for (;;);").unwrap_err().termination());
        let mut inherited = Engine::new(&options);
        let expected = format!("{:?}", Some(Termination::TimeLimit));
        assert_eq!(spin(&mut inherited), expected);
        assert_eq!(in_child(|| spin(&mut inherited)), expected);
        assert_eq!(in_child(|| spin(&mut Engine::new(&options))), expected);
        assert_eq!(spin(&mut inherited), expected);
    });
}

#[test]
fn children_mark_with_helpers_of_their_own() {
    in_own_process(|| {
        let mut engine = Engine::new(&Options { gc_stress: true, ..Options::default() });
        let mut collect = || {
            let source = "Array.from({ length: 5000 }, (_, i) => [{ i }]).reduce((sum, [{ i }]) => sum + i, 0)";
            let sum: u32 = engine.eval(source).unwrap();
            // A new thread gives itself its name, so it may not have one yet.
            let is_marker = |task: std::fs::DirEntry| {
                std::fs::read_to_string(task.path().join("comm")).is_ok_and(|name| name == "marker\n")
            };
            while !std::fs::read_dir("/proc/self/task").unwrap().flatten().any(is_marker) {
                std::thread::yield_now();
            }
            sum.to_string()
        };
        assert_eq!(collect(), "12497500");
        assert_eq!(in_child(&mut collect), "12497500");
    });
}

#[test]
fn children_have_random_numbers_of_their_own() {
    in_own_process(|| {
        let mut engine = Engine::default();
        let mut sealed = SealedEngine::new(&crate::verified(), |_| Ok(())).unwrap();
        let mut draw = || {
            let source = "Math.random() + ' '";
            let mut numbers: String = engine.eval(source).unwrap();
            numbers += &Engine::default().eval::<String>(source).unwrap();
            for _ in 0..2 {
                numbers += &sealed.request().unwrap().eval::<String>(source).unwrap();
            }
            numbers
        };
        let all = in_child(&mut draw) + &in_child(&mut draw) + &draw();
        assert_eq!(std::collections::HashSet::<&str>::from_iter(all.split_whitespace()).len(), 12);
    });
}

#[cfg(feature = "optimizer")]
#[test]
fn a_child_compiles_and_exits_though_the_parent_was_compiling() {
    in_own_process(|| {
        let mut options = Options::default();
        options.jit.backend = fanjet::jit::Backend::ALL.last().copied();
        let mut engine = Engine::new(&options);
        let source = "var all = Array.from({ length: 8 }, (_, k) => Function(`let s = 0; for (let i = 0; i < 1e3; i++) s ^= i * ${k}`));
            function work() { for (const f of all) f() }";
        engine.eval::<()>(source).unwrap();
        while engine.jit_stats().graph_time.is_zero() {
            engine.call::<()>("work", ()).unwrap();
        }
        let finish = |engine: &mut Engine| {
            while engine.jit_stats().compilations < 8 {
                engine.call::<()>("work", ()).unwrap();
            }
            String::from("compiled")
        };
        assert_eq!(in_child(|| finish(&mut engine)), "compiled");
        assert_eq!(finish(&mut engine), "compiled");
    });
}
