//! Chains of array methods that become one loop, and those that must not.

use fanjet::Stage;
use fanjet_snapshots::Subject;
use insta::assert_snapshot;

fn subject(chain: &str) -> Subject {
    Subject::new(&format!(
        "const seen = {{ last: 0 }};
        function f(a) {{ return {chain}; }}
        f([1, 2, 3]); f([4, 5, 6]);"
    ))
}

#[test]
fn a_chain_without_effects_is_one_loop() {
    assert_snapshot!(subject("a.filter((x) => x & 1).map((x) => x >> 1).reduce((s, x) => s ^ x, 0)").graph(None));
}

#[test]
fn a_chain_is_fused_up_to_the_callback_that_writes() {
    let mut subject = subject("a.filter((x) => x & 1).map((x) => x >> 1).some((x) => (seen.last = x))");
    assert_snapshot!(subject.show(Stage::Decisions));
}

#[test]
fn a_chain_is_not_fused_if_a_callback_takes_the_array() {
    assert_snapshot!(subject("a.map((x) => x + 1).filter((x, i, all) => x < all.length)").show(Stage::Decisions));
}

#[test]
fn a_callback_with_a_loop_can_only_start_a_chain() {
    let mut subject = subject("a.map((x) => x + 1).map((x) => { while (x > 1) x >>= 1; return x; }).length");
    assert_snapshot!(subject.show(Stage::Decisions));
}
