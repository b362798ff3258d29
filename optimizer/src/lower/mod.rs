//! Replaces every operator that a back end does not know with machine operations.

mod announcements;
mod calls;
mod heat;
mod lookups;
mod memory;
mod nans;
mod prototypes;
mod strings;
mod truth;
mod values;

use calls::Calls;
use fanjet_graph::{BranchHint, Builder, Graph, IntOp, Label, NodeId, Op, Origin, Traits, passes};
use fanjet_runtime::Value;

use crate::compilation::Compilation;
use crate::emit::{INHERITS, LOOK_UP, LOOK_UP_NAME, PROBE, PROTOTYPE_OF, TRY_STORE};
use crate::fields;
use crate::natives::{self, ENTER, ENTER_QUIETLY, FLAT_STRING, Native, SPILL};
use crate::request::Request;
use crate::speculation::{Evidence, Guess};
use crate::values::{CHECK_INT32, JsGraph, JsValues};

/// What the engine must know of the lowered code.
pub struct Lowered {
    pub links_frame: bool,
    pub stack_bytes: usize,
    pub call_sites: Vec<Origin>,
}

pub fn lower(cx: &Compilation, b: &mut Builder, request: &Request) -> Lowered {
    passes::drop_proofs(b);
    for barrier in
        select(b.graph, |graph, node| *graph.op(node) == Op::Barrier && memory::is_needless_barrier(graph, node))
    {
        b.graph.remove(barrier);
    }
    if cx.announces_stores {
        announcements::announce_stores(cx, b);
    }
    let entry_weight = cx.options.spends_fuel.then(|| heat::charge_loops(cx, b, request));
    if let Some(period) = cx.options.needless_exit_period {
        add_needless_exits(cx, b, request, period);
    }
    truth::lower_truth_tests(cx, b);
    strings::lower_strings(cx, b);

    let graph = &*b.graph;
    let passed_values = |node: NodeId| {
        if [&ENTER, &ENTER_QUIETLY, &SPILL].into_iter().any(|operator| graph.is_op(node, operator)) {
            graph.inputs(node).len()
        } else {
            0
        }
    };
    let links_frame = graph.nodes().any(|node| graph.op(node).is(Traits::THROWS));
    let most_arguments = graph.nodes().map(passed_values).max().unwrap_or(0);
    // The native frame holds the arguments, and about as many values as the frames that it stands for.
    let stack_bytes = 2 * cx.deepest_frames_bytes() + most_arguments * size_of::<Value>();
    let mut calls = Calls { cx, request, links_frame, stack_bytes, most_arguments, sites: Vec::new() };
    for node in select(b.graph, |graph, node| graph.op(node).is(Traits::FIXED)) {
        lower_fixed(&mut calls, b, node);
    }
    for node in select(b.graph, |graph, node| *graph.op(node) == Op::Return) {
        let result = b.graph.input(node, 0);
        b.splice(node, |b| {
            calls.leave(b, result);
            Graph::NOTHING
        });
    }
    lower_unwinds(&calls, b);
    if let Some(first) = b.graph.next(Graph::START) {
        b.insert(first, |b| calls.prologue(b, entry_weight));
    }
    fanjet_graph::reduce(b);

    // An exit boxes for itself, so that boxing stays off the fast path.
    for state in select(b.graph, |graph, node| graph.op(node).is(Traits::STATE)) {
        for index in 0..b.graph.inputs(state).len() {
            if let Some(unboxed) = b.graph.unboxed(b.graph.input(state, index)) {
                b.graph.set_input(state, index, unboxed);
            }
        }
    }
    passes::clean_up(b);
    let impure = nans::floats_from_memory(b.graph);
    // Users first, while their inputs still have JavaScript types.
    for node in select(b.graph, |graph, node| graph.op(node).floats()).into_iter().rev() {
        b.origin = b.graph.origin(node);
        if let Some(lowered) = values::lower_pure(b, node, &impure) {
            b.graph.replace(node, lowered);
        }
    }
    passes::clean_up(b);
    passes::form_switches(b);
    Lowered { links_frame, stack_bytes, call_sites: calls.sites }
}

/// Each call has a way out for its exception. They all share one end, which is less for a back end to do.
fn lower_unwinds(calls: &Calls, b: &mut Builder) {
    let unwinds = select(b.graph, |graph, node| *graph.op(node) == Op::Unwind);
    let mut end = Label::default();
    for (index, &node) in unwinds.iter().enumerate() {
        b.splice(node, |b| {
            b.goto(&mut end, &[]);
            if index + 1 == unwinds.len() {
                b.bind(std::mem::take(&mut end));
                let exception = b.value(Value::EXCEPTION);
                calls.leave(b, exception);
            }
            Graph::NOTHING
        });
    }
}

fn select(graph: &Graph, wanted: impl Fn(&Graph, NodeId) -> bool) -> Vec<NodeId> {
    graph.nodes().filter(|&node| wanted(graph, node)).collect()
}

fn lower_fixed(calls: &mut Calls, b: &mut Builder, node: NodeId) {
    let cx = calls.cx;
    let operands = b.graph.operands(node).to_vec();
    match *b.graph.op(node) {
        Op::Checkpoint => b.graph.remove(node),
        Op::Allocate(layout) if crate::is_argument_recipe(b.graph.layout(layout)) => {
            b.splice(node, |b| natives::COPY_ARGUMENTS.call(cx, b, &operands))
        }
        Op::Allocate(_) | Op::CreateClosure(..) => b.splice(node, |b| memory::allocate(cx, b, node)),
        Op::Barrier => memory::barrier(cx, b, node),
        Op::CallNative(native) if native.traits.contains(Traits::THROWS) => {
            b.splice(node, |b| calls.call(b, node, operands[0], &operands[1..]))
        }
        Op::Custom(operator, _) if operator == &ENTER || operator == &ENTER_QUIETLY => {
            b.splice(node, |b| calls.enter(b, node))
        }
        Op::Custom(operator, _) if operator == &LOOK_UP || operator == &LOOK_UP_NAME => {
            b.splice(node, |b| lookups::look_up(cx, b, node))
        }
        Op::Custom(operator, _) if operator == &PROBE => b.splice(node, |b| lookups::probe(b, node)),
        Op::Custom(operator, _) if operator == &TRY_STORE => b.splice(node, |b| lookups::try_store(cx, b, node)),
        Op::Custom(operator, _) if operator == &INHERITS => b.splice(node, |b| prototypes::inherits(b, node)),
        Op::Custom(operator, _) if operator == &PROTOTYPE_OF => {
            b.splice(node, |b| prototypes::prototype_or_null(b, operands[0]))
        }
        Op::Custom(operator, _) if operator == &SPILL => b.splice(node, |b| calls.spill(b, &operands)),
        Op::Custom(operator, _) if operator == &natives::NEW_ELEMENTS => {
            b.splice(node, |b| memory::elements(cx, b, operands[0]))
        }
        Op::Custom(operator, _) if operator == &natives::FIRST_ELEMENT => {
            b.splice(node, |b| memory::first_element(b, operands[0]))
        }
        Op::Custom(operator, _) if operator == &natives::LARGER_ELEMENTS => {
            b.splice(node, |b| memory::larger_elements(cx, b, operands[0], operands[1], operands[2]))
        }
        Op::Custom(operator, _) if operator == &FLAT_STRING => b.splice(node, |b| {
            let data = b.load(fields::STRING_DATA, operands[0]);
            let is_rope = b.is(data, 0);
            b.when(is_rope, BranchHint::Unlikely, |b| _ = natives::FLATTEN.call(cx, b, &operands[..1]));
            operands[0]
        }),
        Op::Custom(operator, _) if operator == &CHECK_INT32 => b.splice(node, |b| {
            let is_int32 = values::is_int32(b, operands[0]);
            b.guard(is_int32, b.graph.state(node), b.graph.speculation(node));
            values::low_bits(b, operands[0])
        }),
        _ => {}
    }
}

/// For testing: before each exit, takes it anyway when a counter comes round.
fn add_needless_exits(cx: &Compilation, b: &mut Builder, request: &Request, period: u32) {
    let mut states =
        select(b.graph, |graph, node| graph.op(node).is(Traits::CHECK) || *graph.op(node) == Op::Checkpoint);
    states.dedup_by_key(|node| b.graph.state(*node));
    for node in states {
        b.before(node, |b| {
            let status = cx.named_address(b, request.status_address, "status");
            let count = b.load(fields::EXIT_COUNTER, status);
            let count = b.int_with(IntOp::Add, count, 1);
            b.store(fields::EXIT_COUNTER, status, count);
            let phase = b.int_with(IntOp::RemUnsigned, count, period.into());
            let goes_on = b.is_not(phase, 0);
            b.guard(goes_on, b.graph.state(node), cx.speculate(b.origin, Guess::NotInterrupted, Evidence::default()));
        });
    }
}
