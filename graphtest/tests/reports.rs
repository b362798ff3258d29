//! What the passes tell their client.

use fanjet_graph::{Builder, Graph, Op, parse, passes};
use fanjet_graphtest::World;
use fanjet_graphtest::language::{USE, with_vocabulary};

fn run<T>(text: &str, pass: fn(&mut Builder) -> T) -> T {
    let toy = World::default().toy;
    let mut graph: Graph = with_vocabulary(|vocabulary| parse(text, vocabulary, &toy)).unwrap();
    pass(&mut Builder::new(&mut graph, &toy))
}

/// A client drops the interrupt poll of such a loop, so one that can run for long must not be among them.
#[test]
fn only_a_loop_that_an_array_bounds_is_reported_as_bounded() {
    let is_bounded = |limit: &str, body: &str| {
        let text = format!(
            "b0:
              a = Parameter[0]
              n: Int32 = Parameter[1]
              s = FrameState[0@0] _
              length: Int32 = Load[length+8] a
              Checkpoint s
              Goto -> b1
            b1: loop from b0, b2
              i: Int32 = Phi 0, next
              goes_on: Bool = Less i, {limit}
              Branch goes_on -> b2, b3
            b2:
              inside: Bool = Below i, length
              {body}
              next: Int32 = CheckedAdd i, 1, s
              Goto -> b1
            b3:
              Return a"
        );
        !run(&text, passes::predicate_loops).is_empty()
    };
    assert!(is_bounded("length", "Use i"));
    assert!(is_bounded("n", "Guard inside, s"));
    assert!(!is_bounded("n", "Use i"));
}

#[test]
fn escape_analysis_reports_what_went_and_where_the_rest_escapes() {
    let report = run(
        "b0:
          gone = Allocate[context] 7, 4, #0x0, 1
          variable: Int32 = Load[variable+16] gone
          kept = Allocate[small] 1, 4, #0x0, variable, 0, 0
          Use kept
          Return #0x0",
        passes::remove_allocations,
    );
    assert_eq!(report.removed.iter().map(|&(name, _)| name).collect::<Vec<_>>(), ["context"]);
    assert_eq!(
        report.kept.iter().map(|kept| (kept.name, kept.cause)).collect::<Vec<_>>(),
        [("small", Op::Custom(&USE, 0))]
    );
}
