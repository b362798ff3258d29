//! The list of passes, and the lowering of all that the back end does not know.

use fanjet_graph::{
    BranchHint, Builder, Conversion, Graph, IntOp, NodeId, Op, Operator, Regions, Rep, Traits, passes, verify,
};
use fanjet_heuristic::{Budgets, Heuristic, Mode};
use fanjet_inliner::{CallSite, Decision, Inliner, Program};
use fanjet_typefeedback::{CallFrequency, Word};

use crate::build::{Body, Compiler, GCD, INTEGER, REALM};
use crate::runtime::{self, ERROR, Runtime, Value};

/// A function of the runtime. None of them changes an object.
static RUNTIME: Operator = Operator::fixed("runtime", Rep::Tagged, Traits::FIXED, Regions::NONE);

pub struct Optimized {
    /// Takes the argument, and gives the result.
    pub graph: Graph,
    pub decisions: Vec<Decision>,
    pub removed_allocations: usize,
}

pub fn optimize(runtime: &Runtime, closure: Value) -> Result<Optimized, String> {
    let compiler = Compiler { runtime, targets: Default::default() };
    let root = compiler.constant_function(Word(closure)).map_err(|_| "the program is not a function")?;
    let mut graph = Graph::new(&[Rep::Tagged]);
    let b = &mut Builder::new(&mut graph, &compiler);
    let context = b.constant(Rep::Tagged, root.context.0);
    let argument = b.parameter(0);
    let function = runtime::function_of(root.cell);
    let frequency = CallFrequency::ONCE;
    let result =
        compiler.body(b, &Body { function, inlining: 0, frequency, context, argument, caller: Graph::NOTHING });
    b.ret(result);

    let mut policy = Heuristic::new(Mode::General, Budgets::FANJET);
    let mut inliner = Inliner::new(&compiler, &mut policy, root.cell, REALM, Some(root.context));
    while inliner.run(b) {
        passes::eliminate_redundancy(b);
    }
    let decisions = inliner.decisions(b.graph);
    lower(b, |b, node| lower_call(runtime, b, node));
    let removed_allocations = passes::remove_allocations(b).removed.len();
    passes::eliminate_redundancy(b);
    lower(b, lower_operator);
    verify(&graph).map_err(|error| error.to_string())?;
    Ok(Optimized { graph, decisions, removed_allocations })
}

fn lower(b: &mut Builder, rewrite: impl Fn(&mut Builder, NodeId)) {
    for node in b.graph.nodes().collect::<Vec<_>>() {
        rewrite(b, node);
    }
    passes::clean_up(b);
}

fn call_runtime(b: &mut Builder, function: *const (), arguments: &[NodeId]) -> NodeId {
    let address = b.word(function as u64);
    b.call_native(&RUNTIME, address, arguments)
}

/// A call that was not inlined goes to the interpreter. It loses its states, which escape analysis requires.
fn lower_call(runtime: &Runtime, b: &mut Builder, node: NodeId) {
    let Some(call) = CallSite::of(b.graph, node) else { return };
    b.splice(node, |b| {
        let runtime = b.word(std::ptr::from_ref(runtime) as u64);
        let result = call_runtime(b, Runtime::call as *const (), &[runtime, call.target, call.arguments[0]]);
        let bits = b.convert(Conversion::Reinterpret, Rep::Word, result);
        let failed = b.is(bits, ERROR);
        b.when(failed, BranchHint::Unlikely, |b| b.ret(result));
        result
    });
}

fn lower_operator(b: &mut Builder, node: NodeId) {
    let inputs = b.graph.inputs(node).to_vec();
    match *b.graph.op(node) {
        Op::Custom(operator, _) if *operator == GCD => {
            b.splice(node, |b| call_runtime(b, runtime::gcd as *const (), &inputs))
        }
        Op::Allocate(_) | Op::CreateClosure(..) => {
            b.splice(node, |b| call_runtime(b, runtime::allocate as *const (), &inputs))
        }
        Op::HasType(types) => {
            let bits = b.convert(Conversion::Reinterpret, Rep::Word, inputs[0]);
            let tag = b.int_with(IntOp::And, bits, 1);
            let has_tag = b.is(tag, (types == INTEGER).into());
            b.graph.replace(node, has_tag);
        }
        _ => {}
    }
}
