//! Stacks other than the thread's own.

use fanjet::{Scope, Value};

use crate::{assert_throws, stressed};

#[test]
fn a_host_function_on_another_stack_is_refused() {
    let mut engine = stressed();
    let elsewhere = |scope: &mut Scope, f: Value| {
        stacker::grow(1 << 20, || {
            scope.collect_garbage();
            scope.call::<()>(&f, ())
        })
    };
    engine.register("elsewhere", elsewhere).unwrap();
    assert_throws(engine.eval::<()>("elsewhere(function f() { f([]) })"), "RangeError", "another stack");
    assert_eq!(stacker::grow(1 << 20, || engine.eval::<u8>("[1].map(x => x)[0]")).unwrap(), 1);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_fibers_stack_is_refused_unless_its_size_is_known() {
    use std::sync::Mutex;

    use fanjet::{Engine, Result, Script};

    static RESULTS: Mutex<Vec<Result<()>>> = Mutex::new(Vec::new());

    extern "C" fn recurse() {
        let script = Script::new("deep.js", "(function f() { f() })()").unwrap();
        let mut engine = Engine::default();
        let direct = engine.load(&script);
        let grown = stacker::grow(1 << 20, || engine.load(&script));
        RESULTS.lock().unwrap().extend([direct, grown]);
    }

    crate::in_own_process(|| {
        // Mapped before the thread's stack, it lies above that, and so seems to have all of it to spare.
        let mut stack = vec![0_u8; 512 << 10];
        let switch = move || {
            // SAFETY: both contexts and the stack outlive the fiber, which returns here when its function does.
            unsafe {
                let mut thread: libc::ucontext_t = std::mem::zeroed();
                let mut fiber: libc::ucontext_t = std::mem::zeroed();
                assert_eq!(libc::getcontext(&raw mut fiber), 0);
                fiber.uc_stack.ss_sp = stack.as_mut_ptr().cast();
                fiber.uc_stack.ss_size = stack.len();
                fiber.uc_link = &raw mut thread;
                libc::makecontext(&raw mut fiber, recurse, 0);
                assert_eq!(libc::swapcontext(&raw mut thread, &raw const fiber), 0);
            }
        };
        std::thread::Builder::new().stack_size(64 << 20).spawn(switch).unwrap().join().unwrap();
        let mut results = RESULTS.lock().unwrap();
        assert_throws(results.remove(0), "RangeError", "another stack");
        assert_throws(results.remove(0), "RangeError", "call stack");
    });
}
