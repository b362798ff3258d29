//! The inliner's rules, and its refusals.

use fanjet::jit::{Budgets, InliningMode, OptimizerOptions};
use fanjet::{Engine, Stage, Value};
use fanjet_snapshots::Subject;
use insta::assert_snapshot;

fn decisions(source: &str) -> String {
    Subject::new(source).show(Stage::Decisions)
}

/// Builds code that never ran, instead of an exit.
fn decisions_without_exits(source: &str) -> String {
    let options = OptimizerOptions { exit_where_never_ran: false, ..OptimizerOptions::default() };
    Subject::with(options, |_| {}, source).show(Stage::Decisions)
}

#[test]
fn frequencies_multiply_through_two_levels() {
    assert_snapshot!(decisions(
        "function leaf(x) { return x; }
        function inner(x) { for (let i = 0; i < 5; i++) leaf(x); }
        function outer(x) { for (let i = 0; i < 3; i++) inner(x); }
        function f(x) { if (x & 1) outer(x); }
        for (let i = 0; i < 4; i++) f(i);"
    ));
}

#[test]
fn a_getter_has_no_counter_so_it_and_its_calls_are_unknown_and_come_last() {
    assert_snapshot!(decisions(
        "function leaf() { return 1; }
        class Box { get size() { return leaf(); } }
        function f(box, i) { return box.size + (i ? 0 : leaf()); }
        for (let i = 0; i < 4; i++) f(new Box(), i);"
    ));
}

#[test]
fn ties_go_to_the_earlier_node() {
    assert_snapshot!(decisions(
        "const a = () => 1, b = () => 2, c = () => 3; function f() { return c() + a() + b(); } f();"
    ));
}

#[test]
fn the_hot_site_wins_the_budget_though_it_comes_last() {
    let source = "function cold(x) { return x * 3 + x * 5 + x * 7 + x * 9; }
        function hot(x) { return x * 2 + x * 4 + x * 6 + x * 8; }
        function f(x) { cold(x); for (let i = 0; i < 9; i++) hot(i); }
        f(1);";
    let mut budgets = Budgets::V8;
    budgets.plain.cumulative = 60;
    let [by_frequency, in_source_order] = [InliningMode::General, InliningMode::SourceOrder].map(|inlining| {
        Subject::with(OptimizerOptions { inlining, budgets, ..OptimizerOptions::default() }, |_| {}, source)
            .show(Stage::Decisions)
    });
    assert_snapshot!(format!("by frequency:\n{by_frequency}\nin source order:\n{in_source_order}"));
}

#[test]
fn a_fresh_closure_reads_its_context_from_the_graph() {
    let source = "function f(n) { const next = () => ++n; return next(); } f(1);";
    assert_snapshot!(Subject::new(source).graph(Some("inline")));
}

#[test]
fn an_empty_feedback_cell_refuses() {
    assert_snapshot!(decisions_without_exits("function f(use) { const g = () => 1; return use ? g() : 0; } f(false);"));
}

#[test]
fn a_constant_function_that_was_never_called_gets_a_vector() {
    assert_snapshot!(decisions_without_exits("const g = () => 1; function f(use) { return use ? g() : 0; } f(false);"));
}

#[test]
fn another_realm_refuses() {
    let import_foreign = |engine: &mut Engine| {
        let realm = engine.new_realm().unwrap();
        let foreign: Value = engine.call_method(&realm, "eval", ("(function foreign() { return 1; })",)).unwrap();
        engine.set_global("foreign", foreign).unwrap();
    };
    let source = "const native = () => 2; function f() { return foreign() + native(); } f();";
    assert_snapshot!(Subject::with(OptimizerOptions::default(), import_foreign, source).show(Stage::Decisions));
}

#[test]
fn constructs_accessors_call_apply_and_bound_functions_inline() {
    assert_snapshot!(decisions(
        "class Base { constructor(x) { this.x = x; } set y(v) { this.x = v; } }
        class Derived extends Base {}
        const called = () => 1, applied = () => 2, target = () => 3, bound = target.bind(null, 0);
        function f(x) { new Derived(x).y = called.call(null) + applied.apply(null, [x]) + bound(); }
        for (let i = 0; i < 10; i++) f(i);"
    ));
}

#[test]
fn recursion_is_bounded_but_a_helper_inside_its_own_callback_is_ordinary() {
    assert_snapshot!(decisions(
        "function each(items, visit) { for (let i = 0; i < items.length; i++) visit(items[i]); }
        function down(n) { return n > 0 ? down(n - 1) : 0; }
        function f(rows) { each(rows, function row(r) { each(r, function item(x) { down(x); }); }); }
        f([[3], [3]]);"
    ));
}

#[test]
fn a_megamorphic_site_is_refused_alone_and_known_in_its_caller() {
    let source = "function apply(g) { return g(); }
        [() => 1, () => 2, () => 3, () => 4, () => 5].forEach(apply);
        function f(unknown) { return apply(function known() { return 6; }) + apply(unknown); }
        f(() => 7);";
    let options = OptimizerOptions { calling_contexts: false, ..OptimizerOptions::default() };
    assert_snapshot!(Subject::with(options, |_| {}, source).show(Stage::Decisions));
}
