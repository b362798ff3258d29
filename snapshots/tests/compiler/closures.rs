//! What is left of code that is made of closures.

use fanjet_snapshots::Subject;
use insta::assert_snapshot;

#[test]
fn a_pipeline_of_closures_leaves_one_loop() {
    let source = "const mapping = (g) => (next) => (state, x) => next(state, g(x));
        function count(n, state, step) { for (let i = 0; i < n; i++) state = step(state, i); return state; }
        function f(n, k) { return count(n, 0, mapping((x) => x ^ k)((sum, x) => (sum + x) | 0)); }
        f(9, 2); f(9, 3);";
    assert_snapshot!(Subject::new(source).graph(None));
}

#[test]
fn an_iterator_and_its_results_leave_one_loop() {
    let source = "const upTo = (n, i = 0) => ({
            next: () => (i < n ? { value: i++, done: false } : { value: 0, done: true }),
            [Symbol.iterator]() { return this; },
        });
        function f(n) { let bits = 0; for (const x of upTo(n)) bits |= x; return bits; }
        f(9); f(9);";
    assert_snapshot!(Subject::new(source).graph(None));
}

#[test]
fn a_merge_of_two_classes_is_threaded_away() {
    let source = "class Some { constructor(v) { this.v = v; } or() { return this.v; } }
        class None { or(other) { return other; } }
        function f(n) { return (n > 0 ? new Some(n) : new None()).or(7); }
        for (let i = 0; i < 20; i++) f(i & 1);";
    assert_snapshot!(Subject::new(source).graph(None));
}

#[test]
fn an_object_is_made_only_on_the_path_where_it_escapes() {
    let source = "var kept = null; kept = 0;
        function f(n) { const o = { n }; if (n < 0) kept = o; return o.n; }
        f(1); f(-1);";
    assert_snapshot!(Subject::new(source).graph(None));
}

#[test]
fn a_tree_of_constant_closures_collapses() {
    let source = "const constant = (k) => () => k, input = (x) => x, both = (a, b) => (x) => a(x) & b(x);
        const rule = both(both(input, constant(12)), constant(6));
        function f(x) { return rule(x); }
        f(5);";
    assert_snapshot!(Subject::new(source).graph(None));
}
