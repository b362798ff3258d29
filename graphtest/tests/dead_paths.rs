//! Edits that cut off several paths at once.

use fanjet_graph::{Builder, Graph, Op, PlainLanguage, Printer, SpeculationId, parse, passes, verify};
use fanjet_graphtest::language::with_vocabulary;

/// Both paths after the call lead into the handler's merge, and go with the call.
#[test]
fn a_call_that_becomes_an_exit_leaves_no_orphan() {
    let text = "
        b0:
          p: Bool = Parameter[0]
          s = FrameState[0@0] _
          Branch p -> b1, b7
        b1:
          first = CallNative[meddle] 0x0, s
          Catch -> b2, b3
        b2:
          Goto -> b6
        b3:
          second = CallNative[meddle] 0x0, s
          Catch -> b4, b5
        b4:
          Goto -> b6
        b5:
          Goto -> b8
        b6: merge from b2, b4
          Goto -> b8
        b7:
          Goto -> b8
        b8: merge from b5, b6, b7
          result = Phi #0x1, #0x3, #0x5
          Return result";
    let mut graph = with_vocabulary(|vocabulary| parse(text, vocabulary, &PlainLanguage)).unwrap();
    let first = graph.nodes().find(|&node| matches!(graph.op(node), Op::CallNative(_))).unwrap();
    let b = &mut Builder::new(&mut graph, &PlainLanguage);
    b.splice(first, |b| {
        b.exit(b.graph.state(first), SpeculationId(0));
        Graph::NOTHING
    });
    verify(b.graph).unwrap();
    passes::clean_up(b);
    assert!(Printer::new(&graph, &|_| None).text().ends_with("b2:\n  Return #0x5\n"));
}
