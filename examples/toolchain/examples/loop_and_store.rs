//! `for i in 0..list.length { list.items[i] *= list.factor }`, with the passes in their order.

use std::error::Error;
use std::mem::offset_of;

use fanjet_backend::{Backend, Hints};
use fanjet_cranelift_backend::Cranelift;
use fanjet_graph::{
    BranchHint, Builder, Condition, Field, FloatOp, FrameInfo, Graph, IntOp, Label, Language, Op, Region, Rep, Storage,
    passes, verify,
};

struct Plain;
impl Language for Plain {}

#[repr(C)]
struct List {
    length: i32,
    factor: f64,
    items: [f64; 4],
}

const LENGTH: Field = Field::new("length", offset_of!(List, length), Storage::Int32, Region(0));
const FACTOR: Field = Field::new("factor", offset_of!(List, factor), Storage::Float64, Region(0));
const ITEM: Field = Field::new("item", offset_of!(List, items), Storage::Float64, Region(1));

fn build(b: &mut Builder) {
    let list = b.parameter(0);
    let length = b.load(LENGTH, list);
    let zero = b.int32(0);
    let mut done = Label::default();

    // What leaves the loop stands here, and a guard among that would exit with this state.
    let state = b.frame_state(FrameInfo { inlining: 0, position: 0, resume: 0 }, Graph::NOTHING, &[list]);
    b.add(Op::Checkpoint, Rep::None, &[state]);
    let header = b.begin_loop(&[zero]);
    let index = header.phis[0];
    let has_more = b.compare(Condition::Less, index, length);
    b.goto_unless(has_more, BranchHint::Likely, &mut done, &[]);
    let factor = b.load_anywhere(FACTOR, list);
    let item = b.load_element(ITEM, list, index);
    let product = b.float(FloatOp::Mul, item, factor);
    b.store_element(ITEM, list, index, product);
    let next = b.int_with(IntOp::Add, index, 1);
    b.end_loop(header, &[next]);

    b.bind(done);
    b.ret(list);
}

fn optimize(b: &mut Builder) {
    passes::eliminate_redundancy(b);
    passes::remove_allocations(b);
    if passes::duplicate_tails(b) {
        passes::eliminate_redundancy(b);
    }
    passes::hoist_invariants(b);
    passes::eliminate_redundancy(b);
    passes::predicate_loops(b);
    passes::drop_proofs(b);
    passes::clean_up(b);
    passes::form_switches(b);
}

fn loads_in_loops(graph: &Graph) -> usize {
    let cfg = graph.cfg();
    let nodes = cfg.loops().iter().flat_map(|body| &body.blocks).flat_map(|&block| cfg.chain(graph, block));
    nodes.filter(|&node| matches!(graph.op(node), Op::Load(_))).count()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut graph = Graph::new(&[Rep::Word]);
    let b = &mut Builder::new(&mut graph, &Plain);
    build(b);
    let before = loads_in_loops(b.graph);
    optimize(b);
    println!("loads of fields in the loop: {before}, then {}", loads_in_loops(&graph));
    verify(&graph).map_err(|error| error.to_string())?;

    let code = Cranelift.compile(&graph, Hints::default(), Box::new(|_| unreachable!("it has no guard")))?;
    // SAFETY: the graph takes the address of a list and gives it back, and `code` outlives the call.
    let scale = unsafe { std::mem::transmute::<usize, extern "C" fn(&mut List) -> &mut List>(code.entry()) };
    println!("{:?}", scale(&mut List { length: 3, factor: 1.5, items: [2.0, 4.0, 6.0, 8.0] }).items);
    Ok(())
}
