//! Feedback by calling context, and what else lets the inliner see through shared helpers.

use fanjet::Stage;
use fanjet::jit::{Budgets, OptimizerOptions};
use fanjet_snapshots::Subject;
use insta::assert_snapshot;

fn decisions(options: OptimizerOptions, source: &str) -> String {
    Subject::with(options, |_| {}, source).show(Stage::Decisions)
}

/// The decisions of the usual policy, and those of V8's.
fn beside_v8(source: &str) -> String {
    let own = decisions(OptimizerOptions::default(), source);
    let v8 = decisions(OptimizerOptions { budgets: Budgets::V8, ..OptimizerOptions::default() }, source);
    format!("{own}\nwith V8's budgets:\n{v8}")
}

#[test]
fn each_path_through_a_helper_has_its_own_targets_and_frequencies() {
    assert_snapshot!(beside_v8(
        "function repeat(job) { for (let i = 0; i < job.times; i++) job.run(); }
        for (const run of [() => 1, () => 2, () => 3, () => 4, () => 5]) repeat({ times: 1, run });
        function f(a, b) { repeat(a); repeat(b); }
        function twice() {} function often() {}
        for (let i = 0; i < 4; i++) f({ times: 2, run: twice }, { times: 30, run: often });"
    ));
}

#[test]
fn a_way_that_a_path_has_missed_is_dropped_only_if_it_was_to_be_expected() {
    let source = "function common() {} function rare() {}
        function helper(k) { if (k === 1) common(); if (k === 2) rare(); }
        for (let i = 0; i < 1000; i++) helper(i === 0 ? 2 : i & 1);
        function f(k) { helper(k); }
        for (let i = 0; i < 20; i++) f(0);";
    assert_snapshot!(decisions(OptimizerOptions::default(), source));
}

#[test]
fn bind_inside_bind_is_no_recursion() {
    assert_snapshot!(beside_v8(
        "function bind(m, next) { return m === null ? null : next(m); }
        const f = (x) => bind(x, (a) => bind(a, (b) => bind(b, (c) => bind(c, (d) => bind(d, (e) => a + e)))));
        f(1);"
    ));
}

#[test]
fn a_call_that_is_known_to_end_a_recursion_is_inlined() {
    let padding = "x = x * 3 + 1;".repeat(16);
    let source = format!(
        "function shallow(x, n) {{ {padding} return n ? shallow(x, n - 1) : x; }}
        function deep(x, n) {{ {padding} return n ? deep(x, n - 1) : x; }}
        function f(x, one, nine) {{ return shallow(x, one) + deep(x, nine); }}
        for (let i = 0; i < 20; i++) f(0.5, 1, 9);"
    );
    assert_snapshot!(decisions(OptimizerOptions::default(), &source));
}

#[test]
fn the_scope_that_all_closures_share_is_a_constant() {
    let graph = |libraries: u32| {
        let source = format!(
            "function library(scale) {{ return (k) => function f() {{ return scale * k; }}; }}
            for (let i = 0; i < {libraries}; i++) {{ const make = library(3); make(1)(); make(2)(); }}"
        );
        Subject::new(&source).graph(None)
    };
    assert_snapshot!(format!("one library:\n{}\n\ntwo:\n{}", graph(1), graph(2)));
}

#[test]
fn a_list_that_has_had_one_length_on_its_path_becomes_arguments() {
    let source = "function forward(g, list) { return g.apply(null, list); }
        function pair(a, b) { return a + b; } function any() { return 0; }
        function f(two, some) { return forward(pair, two) + forward(any, some); }
        for (let i = 0; i < 9; i++) f([i, i], new Array(i).fill(0));";
    assert_snapshot!(decisions(OptimizerOptions::default(), source));
}

#[test]
fn a_constant_is_expected_to_keep_its_closures() {
    let source = "const literal = (c) => ({ run: (text) => text === c });
        const either = (parts) => (text) => { for (let i = 0; i < parts.length; i++) parts[i].run(text); };
        const known = either([literal('a'), literal('b')]);
        function f(unknown, text) { known(text); unknown(text); }
        for (let i = 0; i < 9; i++) f(either([literal('c'), literal('d')]), 'a');";
    assert_snapshot!(decisions(OptimizerOptions::default(), source));
}
