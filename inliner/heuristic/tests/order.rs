//! The order of candidates is total, and the budgets hold.

use std::cmp::Ordering;

use fanjet_graph::{Builder, Graph, NodeId, PlainLanguage};
use fanjet_heuristic::{Budgets, Heuristic, Mode, by_frequency};
use fanjet_inliner::{Acceptance, Candidate, Policy, Refusal, Unlocks, Verdict};
use fanjet_typefeedback::CallFrequency;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn candidates(frequencies: &[CallFrequency]) -> Vec<Candidate> {
    let mut graph = Graph::new(&[]);
    let mut builder = Builder::new(&mut graph, &PlainLanguage);
    let candidate = |(index, &frequency)| call(builder.word(index as u64), frequency, 100);
    frequencies.iter().enumerate().map(candidate).collect()
}

fn call(node: NodeId, frequency: CallFrequency, size: u32) -> Candidate {
    Candidate {
        node,
        frequency,
        targets: 1,
        size,
        largest: size,
        depth: 1,
        recursion: 0,
        repeats: 0,
        unlocks: Unlocks::default(),
    }
}

fn frequency() -> impl Strategy<Value = CallFrequency> {
    let awkward = prop::sample::select(vec![0.0, -0.0, 1.0, f32::NAN, f32::INFINITY, -1.0, f32::MIN_POSITIVE]);
    prop_oneof![
        Just(CallFrequency::UNKNOWN),
        awkward.prop_map(CallFrequency::new),
        prop::num::f32::ANY.prop_map(CallFrequency::new)
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_order_is_total(frequencies in prop::collection::vec(frequency(), 0..8)) {
        let all = candidates(&frequencies);
        for a in &all {
            for b in &all {
                prop_assert_eq!(by_frequency(a, b), by_frequency(b, a).reverse());
                prop_assert_eq!(by_frequency(a, b) == Ordering::Equal, a.node == b.node);
                for c in &all {
                    let is_chain = by_frequency(a, b).is_le() && by_frequency(b, c).is_le();
                    prop_assert!(!is_chain || by_frequency(a, c).is_le());
                }
            }
        }
    }

    #[test]
    fn the_hottest_come_first_and_unknown_last_from_any_start(
        frequencies in prop::collection::vec(frequency(), 0..12),
    ) {
        let heuristic = Heuristic::new(Mode::General, Budgets::FANJET);
        let mut sorted = candidates(&frequencies);
        let mut reversed: Vec<_> = sorted.iter().rev().copied().collect();
        heuristic.sort(&mut sorted);
        heuristic.sort(&mut reversed);
        prop_assert_eq!(&sorted, &reversed);
        let values: Vec<f32> = sorted.iter().map(|candidate| candidate.frequency.value().unwrap_or(-1.0)).collect();
        prop_assert!(values.is_sorted_by(|a, b| a >= b));
    }

    #[test]
    fn a_product_of_frequencies_is_unknown_or_finite(a in frequency(), b in frequency()) {
        let product = (a * b).value();
        prop_assert_eq!(product.is_some(), a.value().is_some() && b.value().is_some());
        prop_assert!(product.is_none_or(|value| value.is_finite() && value >= 0.0));
    }
}

#[test]
fn only_fanjets_budgets_make_room_for_a_closure() {
    let plain = call(Graph::START, CallFrequency::ONCE, 450);
    let closure = Candidate { unlocks: Unlocks { fresh_target: true, ..Unlocks::default() }, ..plain };
    let third = |budgets| {
        let mut heuristic = Heuristic::new(Mode::General, budgets);
        [plain, plain, closure].map(|candidate| heuristic.judge(&candidate))[2]
    };
    assert_eq!(third(Budgets::V8), Verdict::Refused(Refusal::OverBudget { size: 450, spent: 900, budget: 920 }));
    assert_eq!(third(Budgets::FANJET), Verdict::Inlined(Acceptance::Unlocks { size: 450, spent: 900, budget: 4600 }));
}

#[test]
fn only_fanjets_budgets_get_back_what_has_folded() {
    let plain = call(Graph::START, CallFrequency::ONCE, 450);
    let third = |budgets| {
        let mut heuristic = Heuristic::new(Mode::General, budgets);
        heuristic.judge(&plain);
        heuristic.judge(&plain);
        // A body is never charged more than its size.
        let freed = [heuristic.correct(0, 20), heuristic.correct(0, 100), heuristic.correct(1, 9_000)];
        (freed, heuristic.judge(&plain))
    };
    let refused = Verdict::Refused(Refusal::OverBudget { size: 450, spent: 900, budget: 920 });
    assert_eq!(third(Budgets::V8), ([false; 3], refused));
    let inlined = Verdict::Inlined(Acceptance::WithinBudget { size: 450, spent: 470, budget: 920 });
    assert_eq!(third(Budgets::FANJET), ([true, false, false], inlined));
}

#[test]
fn a_small_callee_passes_the_plain_budget_only_if_it_is_hot() {
    let third = |frequency| {
        let mut heuristic = Heuristic::new(Mode::General, Budgets::FANJET);
        let large = call(Graph::START, CallFrequency::ONCE, 452);
        [large, large, call(Graph::START, CallFrequency::new(frequency), 40)].map(|call| heuristic.judge(&call))[2]
    };
    assert!(matches!(third(34.0), Verdict::Inlined(Acceptance::SmallAndHot { size: 40, spent: 904, .. })));
    assert_eq!(third(0.2), Verdict::Refused(Refusal::OverBudget { size: 40, spent: 904, budget: 920 }));
}

#[test]
fn a_fuller_graph_asks_more_of_a_call_beside_a_hot_one() {
    let rare_after = |hot_size| {
        let mut heuristic = Heuristic::new(Mode::General, Budgets::FANJET);
        heuristic.judge(&call(Graph::START, CallFrequency::new(500.0), hot_size));
        heuristic.judge(&call(Graph::START, CallFrequency::ONCE, 100))
    };
    assert!(matches!(rare_after(40), Verdict::Inlined(_)));
    assert!(matches!(rare_after(400), Verdict::Refused(Refusal::TooCold { .. })));
}
