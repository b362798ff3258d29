//! Programs that get hot and then break an assumption give the same output in every tier.
#![cfg(feature = "optimizer")]

use std::fs;
use std::path::Path;
use std::process::Command;

const FANJET: &str = env!("CARGO_BIN_EXE_fanjet");

fn check_cases(flags: &[&str]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases");
    let scripts: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "js"))
        .collect();
    assert!(scripts.len() >= 48);
    for script in scripts {
        let output = Command::new(FANJET).arg("run").args(flags).arg(&script).output().unwrap();
        assert!(output.status.success(), "{}: {}", script.display(), String::from_utf8_lossy(&output.stderr));
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            fs::read_to_string(script.with_extension("out")).unwrap(),
            "{}",
            script.display()
        );
    }
}

#[test]
fn cases_by_default() {
    check_cases(&[]);
}

#[test]
fn cases_in_the_interpreter() {
    check_cases(&["--no-jit"]);
}

#[test]
fn cases_compiled_early() {
    check_cases(&["--jit-stress"]);
}

#[cfg(feature = "jit")]
#[test]
fn cases_compiled_by_llvm_alone() {
    check_cases(&["--jit-stress", "--backend", "llvm"]);
}

#[test]
fn cases_with_needless_exits() {
    check_cases(&["--deopt-stress"]);
}

#[test]
fn cases_that_run_on_between_the_steps_of_a_compilation() {
    check_cases(&["--slice-stress", "--gc-stress"]);
}

#[test]
fn cases_with_constant_collection() {
    check_cases(&["--gc-stress", "--jit-stress"]);
}

/// What a script prints, and its statistics.
fn run(arguments: &[&str]) -> (String, String) {
    let output = Command::new(FANJET).args(["run", "--stats"]).args(arguments).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{stderr}");
    (stdout, stderr)
}

#[test]
fn compiled_patterns_match_as_interpreted_ones_do() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/random-patterns.js");
    let (compiled, stats) = run(&["--jit-stress", script]);
    let count = stats.lines().find_map(|line| line.strip_prefix("hot patterns: ")).unwrap();
    assert!(count.parse::<u32>().unwrap() > 500, "{stats}");
    assert_eq!(compiled, run(&["--no-jit", script]).0);
}

#[cfg(not(feature = "jit"))]
#[test]
fn a_lone_back_end_compiles_once_and_the_other_is_refused() {
    let script = format!("const f = (x) => x + 1; {}", "f(1);".repeat(200));
    let (_, stats) = run(&["--jit-stress", "-e", &script]);
    assert!(stats.contains("compilations: 1 ("), "{stats}");

    let fanjet = |arguments: &[&str]| Command::new(FANJET).args(arguments).args(["-e", &script]).output().unwrap();
    let missing = if cfg!(feature = "llvm") { "cranelift" } else { "llvm" };
    let mut refusals = vec![fanjet(&["run", "--backend", missing])];
    if missing == "llvm" {
        refusals.push(fanjet(&["dump", "--function", "f", "--stage", "llvm"]));
    }
    for refusal in refusals {
        let message = String::from_utf8_lossy(&refusal.stderr);
        assert!(!refusal.status.success() && message.contains(&format!("has no back end `{missing}`")), "{message}");
    }
    let assembly = fanjet(&["dump", "--function", "f", "--stage", "asm"]);
    assert!(String::from_utf8_lossy(&assembly.stdout).contains("ret"), "{assembly:?}");
}

#[test]
fn a_switch_is_a_table_whether_its_cases_are_literals_or_constants() {
    for case in [|number| format!("{number}"), |number| format!("K{number}")] {
        let constants: String = (0..6).map(|number| format!("const K{number} = {number};")).collect();
        let cases: String = (0..6).map(|number| format!("case {}: return x * {number};", case(number))).collect();
        let script = format!(
            "{constants} function f(k, x) {{ switch (k) {{ {cases} }} }} for (let i = 0; i < 70; i++) f(i % 7, i)"
        );
        let arguments = ["dump", "--function", "f", "--stage", "graph", "--after", "lower", "-e", &script];
        let graph = String::from_utf8(Command::new(FANJET).args(arguments).output().unwrap().stdout).unwrap();
        assert_eq!((graph.matches("Switch").count(), graph.matches(": case ").count()), (1, 6), "{graph}");
    }
}

#[cfg(feature = "jit")]
#[test]
fn code_that_stays_hot_moves_from_cranelift_to_llvm() {
    let stats = |calls: u32| {
        let script = format!("const f = (x) => x + 1; {}", "f(1);".repeat(calls as usize));
        run(&["--jit-stress", "-e", &script]).1
    };
    assert!(stats(8).contains("compilations: 1 (0 by LLVM"), "{}", stats(8));
    assert!(stats(200).contains("compilations: 2 (1 by LLVM"), "{}", stats(200));
}

#[test]
fn code_that_gets_hot_in_another_realm_is_compiled_in_its_own() {
    let script = "const other = $262.createRealm().global;
        const literal = other.eval('(x) => [x]'), rest = other.eval('(...values) => values');
        const receiver = other.eval('(function () { return (function () { return this })() })');
        let wrong = 0;
        for (let i = 0; i < 300; i++)
            wrong += !(literal(i) instanceof other.Array) + !(rest(i) instanceof other.Array) + (receiver() !== other);
        print(wrong)";
    for mode in ["--jit-stress", "--jit-always"] {
        assert_eq!(run(&["--test-host", mode, "-e", script]).0, "0\n");
    }
}

#[test]
fn the_error_of_call_or_apply_is_the_same_in_every_tier() {
    let script = "const { call, apply } = Function.prototype, seen = new Set();
        for (const pass of [(f) => call.call(f), (f) => apply.call(f, null)])
            for (let i = 0; i < 200; i++) try { pass(i < 100 ? Object : undefined) } catch (e) { seen.add(e.message) }
        print([...seen])";
    assert_eq!(run(&["--jit-stress", "-e", script]).0, run(&["--no-jit", "-e", script]).0);
}

#[test]
fn steady_programs_settle_at_once() {
    let subclasses = "function Base(id) { this.id = id; this.seen = false }
        function A(id) { Base.call(this, id); this.a = 1; this.kind = 'a' }
        function B(id) { Base.call(this, id); this.b = 2; this.kind = 'b' }
        function Leaf(id) { A.call(this, id); this.leaf = true }
        const make = (id) => [new Leaf(id), new A(id), new B(id)];
        let sum = 0;
        const turn = (id) => { for (const it of make(id)) sum += it.id };";
    let unassigned = "let sum = 0;
        const turn = (() => { var nothing; return (id) => { if (id !== nothing) sum += 3 * id } })();";
    // Compiling `new A` gives the function `A` a shape of its own, which costs one exit.
    for (program, deoptimizations) in [(subclasses, 1), (unassigned, 0)] {
        let script = format!("{program} {} print(sum)", "turn(1);".repeat(300));
        let (output, stats) = run(&["--jit-stress", "-e", &script]);
        assert_eq!(output, "900\n");
        assert!(
            stats.contains(&format!("deoptimizations: {deoptimizations}\n")) && !stats.contains("compilations: 0"),
            "{stats}"
        );
    }
}

/// Each list would take over 60 MB if a stale word on the stack kept one of its early nodes.
#[test]
fn the_dead_start_of_an_endless_list_is_freed() {
    for script in [
        "function f() { let n = {}; for (let i = 0; i < 2e6; i++) n = n.next = {}; return n } f()",
        "let n = {}; for (let i = 0; i < 2e6; i++) n = n.next = {};",
        "let n = {}; function f() { for (let j = 0; j < 1e3; j++) n = n.next = {} } for (let i = 0; i < 2e3; i++) f()",
        "async function f() { let n = {}; for (let i = 0; i < 2e6; i++) { n = n.next = {}; await 0 } } f()",
        "async function f() { let n = {}; await 0; for (let i = 0; i < 2e6; i++) n = n.next = {} } f()",
        "class Link { constructor(i) { this.i = i; this.next = null } step() { return this.next ??= new Link(this.i + 1) } }
        (async () => { let n = new Link(77000); for (let i = 0; i < 1e6; i++) { n = n.step(); await 0 } })()",
        "function* g() { let n = {}; for (let i = 0; i < 2e6; i++) yield n = n.next = {} } for (const x of g());",
        "function* g(n) { for (let i = 0; i < 2e6; i++) yield n = n.next = {} } for (const x of g({}));",
        "function* g(head, turns) { let n = head; for (let i = 0; i < turns; i++) yield n = n.next = {} }
        function f(turns) { for (const x of g({}, turns)); }
        for (let k = 0; k < 5e4; k++) f(2);
        f(2e6)",
        "function* g(turns) { let n = {}; yield; for (let i = 0; i < turns; i++) n = n.next = {} }
        for (let k = 0; k < 5e4; k++) [...g(2)];
        [...g(2e6)]",
    ] {
        for mode in [&[][..], &["--jit-stress"], &["--no-jit"]] {
            let script = format!("{script}; print('done')");
            assert_eq!(run(&[mode, &["--max-heap", "32", "-e", &script]].concat()).0, "done\n");
        }
    }
}

/// Their modes name both back ends.
#[cfg(feature = "jit")]
#[test]
fn generated_programs() {
    use fanjet_difftest::{Engines, Tally};
    let engines = Engines { fanjet: FANJET.into(), node: None, all_modes: false };
    let mut tally = Tally::default();
    for seed in 0..120 {
        if let Some(finding) = engines.check(seed, &mut tally).unwrap().map(|finding| engines.shrink(finding)) {
            panic!("seed {seed} gives {} under {:?}:\n{}", finding.symptom, finding.command, finding.program.body());
        }
    }
    assert!(tally.reached_native_code >= 108 && tally.inlined_a_closure >= 24 && tally.deoptimized >= 72, "{tally}");
    assert!(tally.revived_code >= 4 && tally.started_afresh >= 1, "{tally}");
    assert!(tally.too_heavy <= 2, "{tally}");
}
