//! Generators that are inlined into their consumers, and those that are not.

use fanjet::Stage;
use fanjet_snapshots::Subject;
use insta::assert_snapshot;

const SOURCES: &str = "function* range(n) { for (let i = 0; i < n; i++) yield i; }
    function* map(source, g) { for (const x of source) yield g(x); }";

fn subject(source: &str) -> Subject {
    Subject::new(&format!("{SOURCES}\n{source}\nfor (let i = 0; i < 9; i++) f(4);"))
}

/// The lines of the finished graph that make an object.
fn allocations(source: &str) -> Vec<String> {
    let graph = subject(source).graph(None);
    graph.lines().filter_map(|line| Some(line.split_once("= Allocate")?.1.to_owned())).collect()
}

#[test]
fn a_pipeline_of_generators_leaves_one_loop() {
    let source = "function f(n) { let bits = 0; for (const x of map(range(n), (i) => i ^ n)) bits |= x; return bits; }";
    assert_snapshot!(subject(source).graph(None));
}

#[test]
fn generators_that_others_make_vanish_but_one_that_is_kept_stays() {
    let consumer = "function f(n) { let bits = 0; for (const x of outer(n)) bits |= x; return bits; }";
    for outer in [
        "function* outer(n) { yield 1; yield* range(n); }",
        "function* outer(n) { for (const x of range(n)) for (const y of range(x)) yield y; }",
        "const outer = (n) => range(n).filter((x) => x & 1).map((x) => x + n).take(1);",
    ] {
        assert_eq!(allocations(&format!("{outer}\n{consumer}")), [""; 0], "{outer}");
    }
    let keeping = "var kept = null; kept = 0; function* outer(n) { yield* (kept = range(n)); }";
    assert_eq!(allocations(&format!("{keeping}\n{consumer}")), ["[generator]"]);
}

#[test]
fn a_generator_inside_its_like_is_inlined_unless_it_calls_itself() {
    let source = "function* down(n) { if (n > 0) for (const x of down(n - 1)) yield x; yield n; }
        function f(n) { for (const x of map(map(range(n), Math.abs), Math.abs)); for (const x of down(n)); }";
    assert_snapshot!(subject(source).show(Stage::Decisions));
}
