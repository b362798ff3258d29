//! Which values are kept alive during which calls.

use fanjet_graph::{KeepAlive, Kept, Op, PlainLanguage, Schedule, Traits, parse, verify};
use fanjet_graphtest::language::with_vocabulary;

/// For each call in the order of the text, why the parameter `a` is kept.
fn kept(blocks: &str) -> Vec<Option<Kept>> {
    let text = format!("b0:\n a = Parameter[0]\n p: Bool = Parameter[1]\n data: Word = Load[data+16] a\n{blocks}");
    let graph = with_vocabulary(|vocabulary| parse(&text, vocabulary, &PlainLanguage)).unwrap();
    verify(&graph).unwrap();
    let keep_alive = KeepAlive::new(&graph, &Schedule::new(&graph));
    let why = |call| match keep_alive.after(call) {
        [] => None,
        [(value, why)] if *graph.op(*value) == Op::Parameter(0) => Some(*why),
        other => panic!("{other:?} are kept"),
    };
    graph.nodes().filter(|&node| graph.op(node).is(Traits::COLLECTS)).map(why).collect()
}

#[test]
fn an_owner_is_kept_until_the_last_use_of_its_pointer() {
    let found = kept(
        "CallNative[collect] 0x0
        StoreElement[int8+0] data, 0, 1
        CallNative[collect] 0x0
        Return #0x0",
    );
    assert_eq!(found, [Some(Kept::Owner), None]);
}

#[test]
fn an_owner_is_kept_during_a_call_that_is_given_its_pointer() {
    assert_eq!(kept("first: Int32 = CallNative[peek] 0x0, data\n Return #0x0"), [Some(Kept::Owner)]);
}

#[test]
fn an_indexed_base_is_kept_only_on_the_paths_to_its_use() {
    let found = kept(
        "Branch p -> b1, b2
        b1:
        CallNative[collect] 0x0
        Return #0x0
        b2:
        CallNative[collect] 0x0
        element = LoadElement[element+16] a, 0
        Return element",
    );
    assert_eq!(found, [None, Some(Kept::IndexedBase)]);
}

/// The block after the loop comes before the loop's body in reverse postorder.
#[test]
fn an_owner_is_kept_through_a_loop_that_leads_to_its_use() {
    let found = kept(
        "Goto -> b1
        b1: loop from b0, b3
        Branch p -> b2, b3
        b2:
        StoreElement[int8+0] data, 0, 1
        Return #0x0
        b3:
        CallNative[collect] 0x0
        Goto -> b1",
    );
    assert_eq!(found, [Some(Kept::Owner)]);
}
