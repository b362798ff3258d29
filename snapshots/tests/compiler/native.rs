//! LLVM IR, and what native code allocates.

use fanjet::jit::{JitMode, JitOptions};
use fanjet::{Engine, Options, Stage};
use fanjet_snapshots::Subject;
use insta::assert_snapshot;

#[test]
fn guards_with_one_state_share_one_patch_point() {
    let ir = Subject::new("function f(a, b) { return a + b; } f(1, 2);").show(Stage::Llvm);
    let body = ir.lines().skip_while(|line| !line.starts_with("define")).take_while(|line| *line != "}");
    // The address of the missing argument differs from run to run.
    let is_address = |word: &str| word.parse::<u64>().is_ok_and(|number| (1 << 32..1 << 48).contains(&number));
    let tidy = |line: &str| {
        line.split(' ').map(|word| if is_address(word) { "<address>" } else { word }).collect::<Vec<_>>().join(" ")
    };
    // A patch point's length, and whether its target has a name, depend on the processor.
    let text = body.map(tidy).collect::<Vec<_>>().join("\n");
    let text = text.replace("i32 13, ptr @fanjet_exit,", "<length>, <exit>,");
    assert_snapshot!(text.replace("i32 16, ptr inttoptr (i64 <address> to ptr),", "<length>, <exit>,"));
}

/// The bytes that `turns` turns of a loop over `body` allocate once it is compiled.
fn allocated(setup: &str, body: &str, turns: u32) -> u64 {
    let mut jit = JitOptions::new(JitMode::Stress);
    jit.optimizer.inlining = Default::default();
    let mut engine = Engine::new(&Options { jit, ..Options::default() });
    let program = format!(
        "{setup};
        var turns = 0;
        function run() {{ let s = 0; for (let i = 0; i < turns; i++) s ^= step(i & 63); return s; }}
        function step(i) {{ return {body}; }}
        turns = 64;
        for (let k = 0; k < 40; k++) run();
        turns = {turns};"
    );
    engine.eval::<()>(&program).unwrap();
    let before = engine.heap_stats().bytes_allocated;
    engine.eval::<()>("run(), 0").unwrap();
    engine.heap_stats().bytes_allocated - before
}

#[test]
fn loops_over_closures_and_temporary_objects_allocate_nothing() {
    let setup = "const items = [1, 2, 3, 4], map = new Map([[1, 2], [3, 4]]), kept = [];
        const compose = (g, h) => (x) => g(h(x));
        const upTo = (n, i = 0) => ({
            next: () => (i < n ? { value: i++, done: false } : { value: 0, done: true }),
            [Symbol.iterator]() { return this; },
        });
        class Box { constructor(v) { this.v = v; } map(g) { return new Box(g(this.v)); } }
        function sum() { return arguments[0] + arguments[1]; }
        function total(list) { let t = 0; for (const x of list) t += x; return t; }
        function walk(n) { let p = { x: 0 }; for (let k = 0; k < n; k++) p = { x: p.x + k }; return p.x; }";
    let bodies = [
        "compose((x) => x + i, (x) => x * 2)(i)",
        "items.reduce((t, x) => t + x * i, 0)",
        "items.some((x) => x > i) | 0",
        "new Box(i).map((x) => x + 1).map((x) => x * i).v",
        "total(upTo(i))",
        "sum(i, 1)",
        "(([a, b]) => a - b)([i, 2])",
        "walk(i)",
    ];
    for body in bodies {
        assert_eq!(allocated(setup, body, 100_000), allocated(setup, body, 1), "{body}");
    }
    let escaping = "(kept[0] = () => i, 1)";
    assert!(allocated(setup, escaping, 100_000) > 100_000 * 32);
}
