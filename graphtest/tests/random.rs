//! Random graphs, on fixed seeds.

use fanjet_graph::{Cfg, Graph, Printer, parse, verify};
use fanjet_graphtest::language::with_vocabulary;
use fanjet_graphtest::{Tally, World, check, optimized_graph};
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

fn check_all(seeds: std::ops::Range<u64>, native: bool) -> Tally {
    let mut world = World::default();
    let mut tally = Tally::default();
    for seed in seeds {
        check(seed, native, &mut world, &mut tally).unwrap_or_else(|finding| panic!("{finding}"));
    }
    tally
}

#[test]
fn each_pass_keeps_what_a_graph_does() {
    let tally = check_all(0..3000, false);
    for step in ["Reduce", "inlining", "Redundancy", "Duplicate", "Escape", "Hoist", "Predicate", "Switches"] {
        assert!(tally.0[&format!("changes by {step}")] >= 100, "{tally}");
    }
    for end in ["runs returned", "runs threw", "runs exited", "exits before a loop"] {
        assert!(tally.0[end] >= 100, "{tally}");
    }
}

#[cfg(feature = "native")]
#[test]
fn both_back_ends_agree_with_the_interpreter() {
    let tally = check_all(3000..3600, true);
    assert_eq!(tally.0["compilations"], 1200);
    assert!(tally.0["compiled graphs with a switch"] >= 30, "{tally}");
}

#[test]
fn a_printed_graph_parses_to_one_that_prints_the_same() {
    let toy = World::default().toy;
    let text = |graph: &Graph| Printer::new(graph, &|_| None).text();
    for seed in 0..500 {
        let printed = text(&optimized_graph(seed, &toy));
        let parsed = with_vocabulary(|vocabulary| parse(&printed, vocabulary, &toy)).unwrap();
        verify(&parsed).unwrap();
        assert_eq!(text(&parsed), printed, "seed {seed}");
    }
}

#[test]
fn the_dominators_of_one_pass_are_those_of_a_general_algorithm() {
    let toy = World::default().toy;
    for seed in 0..500 {
        let cfg = Cfg::new(&optimized_graph(seed, &toy));
        let mut flow = DiGraph::<(), ()>::new();
        let nodes: Vec<NodeIndex> = cfg.ids().map(|_| flow.add_node(())).collect();
        for block in cfg.ids() {
            flow.extend_with_edges(
                cfg[block].successors.iter().map(|next| (nodes[block.index()], nodes[next.index()])),
            );
        }
        let dominators = simple_fast(&flow, nodes[0]);
        for block in cfg.ids().skip(1) {
            let expected = dominators.immediate_dominator(nodes[block.index()]);
            assert_eq!(Some(nodes[cfg[block].dominator.index()]), expected, "seed {seed}");
        }
    }
}
