//! Folds that must happen, beside those that must not.

use fanjet_snapshots::Subject;
use insta::assert_snapshot;

#[test]
fn a_sum_that_is_cut_needs_no_check_but_one_that_is_compared_keeps_it() {
    let source = "function f(a, b) { return a - b <= 2147483647 ? (a + b) | 0 : 0; } f(1, 2);";
    assert_snapshot!(Subject::new(source).graph(None));
}

#[test]
fn a_capture_that_only_destructuring_assigns_is_no_constant() {
    let source = "const f = (() => { let fixed = 1, swapped = 2; globalThis.swap = () => { [swapped] = [3]; };
        return function f() { return fixed ^ swapped; }; })(); f();";
    assert_snapshot!(Subject::new(source).graph(None));
}

#[test]
fn a_remainder_keeps_its_test_for_negative_zero() {
    assert_snapshot!(Subject::new("function f(a) { return a % 4; } f(5);").graph(None));
}

#[test]
fn a_load_is_forwarded_past_another_name_but_not_past_its_own() {
    let source =
        "function f(o, p) { const first = o.x; p.y = 0; const second = o.x; p.x = 0; return first ^ second ^ o.x; }
        f({ x: 1, y: 2 }, { x: 3, y: 4 });";
    assert_snapshot!(Subject::new(source).graph(None));
}

#[test]
fn checks_leave_a_typed_array_loop() {
    let source = "function f(a, n) { for (let i = 0; i < n; i++) a[i + 1] = i; } f(new Int32Array(9), 8);";
    assert_snapshot!(Subject::new(source).graph(None));
}

#[test]
fn an_array_is_widened_before_the_loop_that_stores_doubles() {
    let source = "function f(a) { for (let i = 0; i < a.length; i++) a[i] = i * 0.5; } f([1, 2, 3]);";
    assert_snapshot!(Subject::new(source).graph(None));
}

#[test]
fn a_field_that_has_held_only_integers_needs_no_test_but_a_mixed_one_does() {
    let source = "class Pair { constructor(a, b) { this.a = a; this.b = b; } } new Pair(1, 'text');
        function f(pair) { return pair.a ^ pair.b; } f(new Pair(1, 2));";
    assert_snapshot!(Subject::new(source).graph(None));
}

#[test]
fn a_type_name_is_compared_without_being_made() {
    let source = "function f(a) { const type = typeof a; return type === 'string' || type === 'number'; } f(1); f('');";
    assert_snapshot!(Subject::new(source).graph(None));
}
