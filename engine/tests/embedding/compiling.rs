//! What the compilers may do to the thread and the engine that they work for.

use fanjet::jit::{Backend, CompilationId, JitMode, JitObserver, JitOptions};
use fanjet::{Engine, Error, Fault, Options};
use fanjet_graph::{Op, Printer, Rep};
use fanjet_optimizer::{CodeStatus, Optimized};
use fanjet_runtime::{FeedbackCell, Vm};

/// A nursery grows to the size of what minor collections scan again, so that would show as far fewer of them.
#[test]
fn a_store_into_a_large_array_does_not_have_all_of_it_scanned() {
    let minor_collections = |mode, stores: bool| {
        let script = format!(
            "const table = new Array(4e6).fill({{}});
            function churn(stores) {{
                for (let i = 0; i < 3e6; i++) {{
                    globalThis.last = {{ i, list: [i, i, i] }};
                    if (stores && i % 1000 === 0) table[i] = last;
                }}
            }}
            churn({stores})"
        );
        let mut engine = Engine::new(&Options { jit: JitOptions::new(mode), ..Options::default() });
        engine.eval::<()>(&script).unwrap();
        engine.heap_stats().minor_collections
    };
    for mode in [JitMode::Off, JitMode::Stress] {
        assert!(2 * minor_collections(mode, true) > minor_collections(mode, false));
    }
}

#[test]
fn a_function_gets_hot_at_the_end_of_a_small_stack() {
    let script =
        "const f = new Function('x', 'let o = null;' + 'o = { p: o };'.repeat(1500) + 'return x === 0.5 ? o : x');
        (function down() { try { down() } catch { for (let i = 0; i < 20; i++) f(i) } })();
        f(1) + (f(0.5).p.p ? 1 : 0)";
    for &backend in Backend::ALL {
        let mut jit = JitOptions::new(JitMode::Stress);
        jit.backend = Some(backend);
        jit.optimizer.exit_where_never_ran = false;
        let run = move || {
            let mut engine = Engine::new(&Options { jit, ..Options::default() });
            assert_eq!(engine.eval::<u32>(script).unwrap(), 2);
            assert!(engine.jit_stats().compilations > 0);
        };
        std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
    }
}

/// Panics in the middle of the optimizer.
struct PanicsInAPass;

impl JitObserver for PanicsInAPass {
    fn wants_passes(&self, _: FeedbackCell) -> bool {
        true
    }

    fn pass(&mut self, _: CompilationId, name: &'static str, _: &Printer) {
        assert_ne!(name, "inline");
    }
}

/// Gives the back end a graph that makes it panic.
struct BreaksTheGraph;

impl JitObserver for BreaksTheGraph {
    fn instrument(&mut self, _: &Vm, optimized: &mut Optimized, _: &CodeStatus) {
        let graph = &mut optimized.graph;
        let is_used_load = |&node: &_| matches!(graph.op(node), Op::Load(_)) && graph.rep(node) == Rep::Word;
        let load = graph.nodes().find(is_used_load).unwrap();
        graph.remove(load);
    }
}

fn sum_of_squares(observer: impl JitObserver + 'static, verify: bool) -> (fanjet::Result<u32>, Engine) {
    let mut jit = JitOptions::new(JitMode::Stress);
    jit.optimizer.verify = verify;
    let mut engine = Engine::new(&Options { jit, gc_stress: true, ..Options::default() });
    // SAFETY: these observers do not use the runtime, and no graph that they break is run.
    unsafe { engine.observe_jit(observer) };
    let script = "const square = (x) => [x * x][0]; let sum = 0; for (let i = 0; i < 100; i++) sum += square(i); sum";
    (engine.eval(script), engine)
}

#[test]
fn a_panic_in_a_compiler_gives_up_that_compilation() {
    for (result, mut engine) in [sum_of_squares(PanicsInAPass, false), sum_of_squares(BreaksTheGraph, false)] {
        assert_eq!(result.unwrap(), 328_350);
        assert_eq!(engine.eval::<u32>("square(3)").unwrap(), 9);
        let stats = engine.jit_stats();
        assert!(stats.compilations == 0 && (1..=2).contains(&stats.discarded), "{stats:?}");
    }
}

#[test]
fn but_fails_a_run_that_verifies() {
    for (result, _) in [sum_of_squares(PanicsInAPass, true), sum_of_squares(BreaksTheGraph, true)] {
        assert!(matches!(result, Err(Error::Fault(Fault::Panic(_)))), "{result:?}");
    }
}

#[test]
fn functions_stay_interpreted_while_the_region_for_code_is_at_its_limit() {
    use fanjet_platform::code::{live_bytes, set_limit};
    crate::in_own_process(|| {
        for &backend in Backend::ALL {
            let mut jit = JitOptions::new(JitMode::Stress);
            jit.backend = Some(backend);
            jit.optimizer.verify = false;
            let run = || {
                let mut engine = Engine::new(&Options { jit, ..Options::default() });
                let script = "const f = (x) => x * x; let sum = 0; for (let i = 0; i < 100; i++) sum += f(i); sum";
                assert_eq!(engine.eval::<u32>(script).unwrap(), 328_350);
                engine
            };
            set_limit(0);
            let stats = run().jit_stats();
            assert!(stats.compilations == 0 && stats.discarded > 0, "{stats:?}");
            set_limit(usize::MAX);
            let engine = run();
            assert!(engine.jit_stats().compilations > 0 && live_bytes() >= engine.jit_stats().code_bytes);
            drop(engine);
            assert_eq!(live_bytes(), 0);
        }
    });
}
