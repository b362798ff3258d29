//! Where the values that exits need are stored, and which of them share a slot.

#![cfg(feature = "native")]

use fanjet_backend::Slots;
use fanjet_graph::{Graph, Op, PlainLanguage, Schedule, parse, verify};
use fanjet_graphtest::language::with_vocabulary;

fn plan(blocks: &str) -> (Graph, Slots) {
    let text = format!("b0:\n a = Parameter[0]\n p: Bool = Parameter[1]\n{blocks}");
    let graph = with_vocabulary(|vocabulary| parse(&text, vocabulary, &PlainLanguage)).unwrap();
    verify(&graph).unwrap();
    let slots = Slots::new(&graph, &Schedule::new(&graph));
    (graph, slots)
}

#[test]
fn a_slot_is_free_after_the_last_exit_that_needs_it() {
    let (_, slots) = plan(
        "first = Load[link+8] a
        s1 = FrameState[0@1] _, first
        Guard p, s1
        second = Load[link+8] first
        s2 = FrameState[0@2] _, second
        Guard p, s2
        Return a",
    );
    assert_eq!((slots.stores.len(), slots.count), (2, 1));
}

#[test]
fn a_value_from_before_a_loop_is_stored_once_and_keeps_its_slot_for_the_next_turn() {
    let (graph, slots) = plan(
        "outer = Load[link+8] a
        Goto -> b1
        b1: loop from b0, b1
        s1 = FrameState[0@1] _, outer
        Guard p, s1
        inner = Load[link+8] a
        s2 = FrameState[0@2] _, inner
        Guard p, s2
        Goto -> b1",
    );
    assert_eq!(slots.count, 2);
    assert!(
        slots.stores.iter().all(|store| store.after == store.value && matches!(graph.op(store.after), Op::Load(_)))
    );
}

#[test]
fn a_value_that_only_one_side_needs_is_stored_there() {
    let (graph, slots) = plan(
        "value = Load[link+8] a
        Branch p -> b1, b2
        b1:
        Return value
        b2:
        s = FrameState[0@1] _, value
        Exit s",
    );
    assert_eq!(slots.stores.iter().map(|store| *graph.op(store.after)).collect::<Vec<_>>(), [Op::IfFalse]);
}

#[test]
fn the_sides_that_exit_from_a_long_row_hold_no_slots() {
    let mut text = String::new();
    for step in 0..50 {
        let exit = 2 * step + 1;
        let rest = 2 * step + 2;
        text += &format!(
            "v{step} = Load[link+8] a
            s{step} = FrameState[0@{step}] _, v{step}
            Guard p, s{step}
            Branch p -> b{rest}, b{exit}
            b{exit}:
            Exit s{step}
            b{rest}:\n"
        );
    }
    let (_, slots) = plan(&(text + "Return a"));
    assert_eq!((slots.stores.len(), slots.count), (50, 1));
}
