//! Lets native code say where it stands without leaving for the interpreter.
//!
//! The points go into the finished graph, so they change no decision. Each tests the word that a request raises, and
//! charges the stretch of code that has just ended. A stretch is an inlined body, one instruction that calls out,
//! or a loop that has no poll.

use fanjet_graph::{
    BranchHint, Builder, Cfg, Field, FieldFlags, Graph, NodeId, Op, Operator, Origin, PlainLanguage, Region, Rep,
    Storage, Traits,
};
use fanjet_optimizer::{CodeStatus, CodeTables, Optimized, call_operator};
use fanjet_runtime::abi::calls::SERVE;
use fanjet_runtime::profile::TallySite;
use fanjet_runtime::{FrameRecord, Value, Vm, layout};
use rustc_hash::{FxHashMap, FxHashSet};

const STACK_LIMIT: Field =
    Field::new("stack limit", layout::VM_STACK_LIMIT, Storage::Word, Region(0)).with(FieldFlags::VOLATILE);
const TALLY_SITE: Field =
    Field::new("tally site", layout::VM_TALLY_SITE, Storage::Int32, Region(0)).with(FieldFlags::VOLATILE);
/// A site that stands for no frame, so that the caller's call is charged.
const CALLER: u32 = u32::MAX;

/// The origins of the instructions that call another function, or the runtime for more than a write barrier.
pub fn calling_origins(graph: &Graph) -> FxHashSet<Origin> {
    let does_work = |callee: &Operator| callee.rep != Rep::None || callee.traits.contains(Traits::COLLECTS);
    let is_call = |&node: &NodeId| matches!(graph.op(node), Op::CallNative(callee) if does_work(callee));
    graph.nodes().filter(is_call).map(|node| graph.origin(node)).collect()
}

/// The calls that are given the engine, and so may be profiled.
pub fn engine_calls(graph: &Graph) -> Vec<NodeId> {
    let takes_engine =
        |graph: &Graph, node| graph.inputs(node).iter().any(|&input| *graph.op(input) == Op::Parameter(0));
    graph.nodes().filter(|&node| matches!(graph.op(node), Op::CallNative(_)) && takes_engine(graph, node)).collect()
}

/// `tally_sites` are those of the [`engine_calls`].
pub fn add(optimized: &mut Optimized, status: &CodeStatus, vm: &Vm, tally_sites: Vec<(NodeId, TallySite)>) {
    let serve = SERVE.address(vm.audits_calls());
    let Optimized { graph, tables: CodeTables { call_sites, .. }, has_vector_loop, .. } = optimized;
    let ends = stretch_ends(graph, *has_vector_loop);
    let polls = select(graph, is_poll);
    let code = status.address() | FrameRecord::NATIVE_TAG;
    let record = graph.nodes().find_map(|node| record_linked_by(graph, node));
    let mut sites = FxHashMap::default();
    let mut site = |origin| {
        *sites.entry(origin).or_insert_with(|| {
            call_sites.push(origin);
            call_sites.len() as u32 - 1
        })
    };
    let first = graph.next(Graph::START).map(|node| (node, CALLER));
    let ends: Vec<(NodeId, u32)> =
        first.into_iter().chain(ends.into_iter().map(|(node, origin)| (node, site(origin)))).collect();
    let b = &mut Builder::new(graph, &PlainLanguage);
    let point = |b: &mut Builder, site: u32, is_poll: bool| {
        let vm = b.parameter(0);
        let limit = b.load(STACK_LIMIT, vm);
        let is_raised = b.is(limit, u64::MAX);
        let sample = |b: &mut Builder| {
            let arguments = [vm, record.unwrap_or_else(|| b.word(0)), b.word(code as u64), b.int32(site as i32)];
            let address = b.word(serve as u64);
            b.call_native(call_operator(&SERVE), address, &arguments);
            if is_poll { b.load(STACK_LIMIT, vm) } else { limit }
        };
        b.choose(is_raised, BranchHint::Unlikely, sample, |_| limit)
    };
    for (node, site) in ends {
        b.insert(node, |b| _ = point(b, site, false));
    }
    for (call, site) in tally_sites {
        b.insert(call, |b| {
            let vm = b.parameter(0);
            let site = b.int32(site.0 as i32);
            b.store(TALLY_SITE, vm, site);
        });
    }
    // A poll sees the limit only once the sample is taken, so it exits for other requests alone.
    for poll in polls {
        let site = site(b.graph.origin(poll));
        b.splice(poll, |b| point(b, site, true));
    }
}

fn select(graph: &Graph, wanted: fn(&Graph, NodeId) -> bool) -> Vec<NodeId> {
    graph.nodes().filter(|&node| wanted(graph, node)).collect()
}

fn is_engine_field(graph: &Graph, node: NodeId, field: &Field, offset: usize) -> bool {
    field.offset as usize == offset && *graph.op(graph.input(node, 0)) == Op::Parameter(0)
}

fn is_poll(graph: &Graph, node: NodeId) -> bool {
    matches!(graph.op(node), Op::Load(field) if is_engine_field(graph, node, field, layout::VM_STACK_LIMIT))
}

/// The frame record that `node` makes the top one.
fn record_linked_by(graph: &Graph, node: NodeId) -> Option<NodeId> {
    let is_link =
        matches!(graph.op(node), Op::Store(field) if is_engine_field(graph, node, field, layout::VM_TOP_FRAME));
    is_link.then(|| graph.input(node, 1)).filter(|&record| matches!(graph.op(record), Op::StackSlot(..)))
}

/// The nodes before which a stretch ends, each with the origin of that stretch's last node.
fn stretch_ends(graph: &Graph, has_vector_loop: bool) -> Vec<(NodeId, Origin)> {
    let cfg = Cfg::new(graph);
    let calling = calling_origins(graph);
    let stretch = |origin: Origin| (origin.inlining, calling.contains(&origin).then_some(origin.position));
    let nodes = |block| cfg.fixed_nodes(graph, block);
    let has_poll = |block| nodes(block).iter().any(|&node| is_poll(graph, node));
    let unpolled: Vec<_> = cfg.loops().iter().filter(|body| !body.blocks.iter().copied().any(has_poll)).collect();
    // A point would keep the vectorizer from such a loop.
    let spared: FxHashSet<_> =
        unpolled.iter().filter(|_| has_vector_loop).flat_map(|body| body.blocks.iter().copied()).collect();
    let mut ends = Vec::new();
    for body in unpolled {
        let inside: FxHashSet<_> = body.blocks.iter().copied().collect();
        for next in body.blocks.iter().flat_map(|&block| &cfg[block].successors) {
            if let [start, first, ..] = nodes(*next)[..]
                && !inside.contains(next)
                && !spared.contains(next)
                && *graph.op(first) != Op::Exit
            {
                ends.push((first, graph.origin(start)));
            }
        }
    }
    for block in cfg.ids().filter(|block| !spared.contains(block)) {
        for pair in nodes(block).windows(2).filter(|pair| pair[0] != Graph::START || *graph.op(pair[1]) == Op::Return) {
            let last = graph.origin(pair[0]);
            let next = graph.origin(pair[1]);
            match graph.op(pair[1]) {
                Op::Exit => {}
                Op::Return if graph.constant(graph.input(pair[1], 0)) == Some(Value::EXCEPTION.bits()) => {}
                Op::Return if pair[0] == Graph::START => ends.push((pair[1], next)),
                op if *op == Op::Return || stretch(last) != stretch(next) => ends.push((pair[1], last)),
                _ => {}
            }
        }
    }
    ends
}
