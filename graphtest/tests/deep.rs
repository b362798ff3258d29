//! No pass recurses as deeply as a graph can nest, and none takes each path through an expression that shares its parts.

use fanjet_graph::{
    BranchHint, Builder, Condition, Conversion, FloatOp, FrameInfo, Graph, IntOp, Label, NodeId, Op, Rep,
    SpeculationId, verify,
};
use fanjet_graphtest::language::{BOX, LINK, Shape, USE};
use fanjet_graphtest::{Pass, World};

const DEPTH: u32 = 3000;

/// Builds a graph and runs every pass, on a stack that holds no more than a few hundred frames.
fn optimize(build: fn(&mut Builder)) -> Graph {
    let run = move || {
        let mut graph = Graph::new(&[Rep::Int32, Rep::Bool, Rep::Bool, Rep::Tagged]);
        let toy = World::default().toy;
        let b = &mut Builder::new(&mut graph, &toy);
        build(b);
        let result = b.parameter(3);
        b.ret(result);
        for pass in Pass::ALL {
            pass.run(b);
            verify(b.graph).unwrap();
        }
        graph
    };
    std::thread::Builder::new().stack_size(96 << 10).spawn(run).unwrap().join().unwrap()
}

fn count(graph: &Graph, wanted: fn(&Op) -> bool) -> u32 {
    graph.nodes().filter(|&node| wanted(graph.op(node))).count() as u32
}

fn list(b: &mut Builder, first: i32) -> NodeId {
    let layout = b.graph.add_layout(Shape::Small.layout());
    let number = b.int32(first);
    let empty = b.constant(Rep::Tagged, 0);
    (0..DEPTH).fold(empty, |link, _| {
        b.add(Op::Allocate(layout), Rep::Tagged, &[number, number, link, number, number, number])
    })
}

#[test]
fn a_long_list_escapes_on_one_path() {
    let graph = optimize(|b| {
        let head = list(b, 1);
        let condition = b.parameter(1);
        b.when(condition, BranchHint::None, |b| _ = b.custom(&USE, 0, &[head]));
    });
    assert_eq!(count(&graph, |op| op.allocates().is_some()), DEPTH);
}

#[test]
fn two_long_lists_are_merged() {
    let graph = optimize(|b| {
        let condition = b.parameter(1);
        let head = b.choose(condition, BranchHint::None, |b| list(b, 1), |b| list(b, 2));
        let next = b.load(LINK, head);
        b.custom(&USE, 0, &[next]);
    });
    assert!(count(&graph, |op| op.allocates().is_some()) < 2 * DEPTH);
}

#[test]
fn a_long_sum_and_a_shared_one_are_done_in_integers() {
    let graph = optimize(|b| {
        let bit = b.parameter(1);
        let bit = b.convert(Conversion::ZeroExtend, Rep::Int32, bit);
        let float = b.convert(Conversion::SignedToFloat, Rep::Float64, bit);
        let long = (0..DEPTH).fold(float, |sum, _| b.float(FloatOp::Add, sum, float));
        let shared = (0..50).fold(float, |sum, _| b.float(FloatOp::Add, sum, sum));
        let cut = [long, shared].map(|sum| b.convert(Conversion::WrapFloat, Rep::Int32, sum));
        b.custom(&USE, 0, &cut);
    });
    assert_eq!(count(&graph, |op| matches!(op, Op::Float(_))), 0);
}

#[test]
fn a_guard_of_a_long_conjunction_decides_its_parts_in_deeply_nested_frames() {
    let graph = optimize(|b| {
        let integer = b.parameter(0);
        let boxed = b.custom(&BOX, 0, &[integer]);
        let object = list(b, 1);
        let info = FrameInfo { inlining: 0, position: 0, resume: 0 };
        let outermost = b.frame_state(info, Graph::NOTHING, &[object]);
        let state = (0..DEPTH).fold(outermost, |caller, _| b.frame_state(info, caller, &[boxed]));
        let first = b.parameter(1);
        let all = (0..DEPTH).fold(first, |all, index| {
            let differs = b.is_not(integer, index.into());
            b.int(IntOp::And, all, differs)
        });
        b.guard(all, state, SpeculationId(0));
        b.guard(first, state, SpeculationId(0));
    });
    assert_eq!((count(&graph, |op| *op == Op::Guard), count(&graph, |op| op.allocates().is_some())), (1, 0));
}

#[test]
fn a_duplicated_value_reaches_the_end_of_a_long_ladder() {
    let graph = optimize(|b| {
        let [integer, condition, unknown] = [0, 1, 2].map(|index| b.parameter(index));
        let flag = b.choose(condition, BranchHint::None, |b| b.boolean(true), |_| unknown);
        // Each rung can be reached from the two before it, so only the branch on the flag dominates it.
        let mut next = Label::default();
        let mut after_next = Label::default();
        b.goto_if(flag, BranchHint::None, &mut next, &[]);
        b.goto(&mut after_next, &[]);
        for index in 0..DEPTH {
            b.bind(std::mem::replace(&mut next, std::mem::take(&mut after_next)));
            let skips = b.compare_with(Condition::Equal, integer, index.into());
            b.goto_if(skips, BranchHint::None, &mut after_next, &[]);
            b.goto(&mut next, &[]);
        }
        b.bind(next);
        b.goto(&mut after_next, &[]);
        b.bind(after_next);
        b.custom(&USE, 0, &[flag]);
    });
    assert!(count(&graph, |op| *op == Op::Phi) >= DEPTH);
}
