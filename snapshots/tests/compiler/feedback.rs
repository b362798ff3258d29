//! What the interpreter records, by AST id.

use fanjet::Stage;
use fanjet_snapshots::Subject;
use insta::assert_snapshot;

#[test]
fn sites_that_start_at_one_position_have_their_own_feedback() {
    let source = "function f(a, b, c) { return a + b + c; } f(1, 2, 'text');";
    assert_snapshot!(Subject::new(source).show(Stage::Feedback));
}

#[test]
fn a_compound_assignment_has_three_sites() {
    let source = "function f(o) { o.x += 1; } f({ x: 1 }); f({ y: 0, x: 0.5 });";
    assert_snapshot!(Subject::new(source).show(Stage::Feedback));
}

#[test]
fn each_case_has_a_site_and_some_never_ran() {
    let source =
        "function f(k, o) { switch (k) { case 'a': return o.length; case 'b': return o[0]; } } f('a', 'text');";
    assert_snapshot!(Subject::new(source).show(Stage::Feedback));
}

#[test]
fn targets_widen_from_closures_to_their_cell() {
    let source = "const make = (n) => function made() { return n; }, one = make(0);
        function f(few, many) { return few() + many(); }
        for (let i = 0; i < 6; i++) f(one, make(i));";
    assert_snapshot!(Subject::new(source).show(Stage::Feedback));
}
