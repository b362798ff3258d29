//! `arguments`, short lists, and objects that meet other values.

use fanjet::Stage;
use fanjet_snapshots::Subject;
use insta::assert_snapshot;

fn decisions(source: &str) -> String {
    Subject::new(source).show(Stage::Decisions)
}

#[test]
fn sloppy_arguments_go_unless_a_closure_assigns_a_parameter() {
    assert_snapshot!(decisions(
        "function add(a, b) { return a + b; }
        function forwards(a) { a |= 0; return add.apply(this, arguments); }
        function assigns(a) { (() => { a |= 0; })(); return add.apply(this, arguments); }
        function f(x) { return forwards(x, 1) + assigns(x, 2); }
        f(1); f(2);"
    ));
}

#[test]
fn a_usual_count_of_arguments_is_guessed_but_a_varying_one_is_not() {
    let source = "function add(a, b) { return a + b; } function f() { return add.apply(null, arguments); } f(1, 2);";
    assert_snapshot!(format!("{}\n{}", decisions(source), decisions(&format!("{source} f(1, 2, 3);"))));
}

#[test]
fn a_copy_of_a_short_list_is_unrolled_but_not_of_an_unknown_one() {
    assert_snapshot!(decisions(
        "function add(a, b) { return a + b; }
        function copy(list) { var all = []; for (var i = 0; i < list.length; i++) all[i] = list[i]; return all; }
        function f(x, list) { return add(...copy([x, 1])) + add(...copy(list)); }
        f(1, [1, 2]); f(2, [3, 4, 5]);"
    ));
}

#[test]
fn a_closure_is_bound_in_line_but_an_unknown_function_is_not() {
    assert_snapshot!(decisions(
        "function f(x, g) { return ((a, b) => a + b).bind(null, x)(1) + g.bind(null, x)(); }
        f(1, (a) => a); f(2, (a) => -a);"
    ));
}

#[test]
fn an_object_or_null_goes_round_a_loop_unless_it_makes_a_list() {
    let source = "function f(n) {
            let last = null, head = null, sum = 0;
            for (let i = 0; i < n; i++) {
                if (last) sum ^= last.i;
                last = i & 1 ? null : { i };
                head = { head };
            }
            return sum || head;
        }
        f(9); f(9);";
    assert_snapshot!(Subject::new(source).graph(None));
}
