//! In an engine that is to be sealed, tells the checkpoint of each store before it happens.
//!
//! This runs after all other passes, and takes every store unless it can tell that the cell is new. So whatever emits a
//! store need not think of it. The mark to test is on the object that owns the memory, which the store's base leads
//! back to:
//!
//! ```text
//! buffer = Load elements, array             if array.marks & UNSAVED: will_store(array, &buffer[index])
//! StoreElement buffer, index, value         StoreElement buffer, index, value
//! ```

use fanjet_graph::{BranchHint, Builder, Cfg, Conversion, Field, Graph, IntOp, NodeId, Op, Rep, Traits};
use fanjet_runtime::layout;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compilation::Compilation;
use crate::natives::{self, Native};
use crate::values::JsGraph;
use crate::{fields, types};

/// Stands in for the owner of new memory, on the paths where a phi has that.
static UNMARKED_HEADER: u64 = 0;

/// Neither an address nor an offset.
const ANYWHERE: u64 = u64::MAX;

struct Store {
    node: NodeId,
    field: Field,
    /// The end of the block before its loop, if one announcement there is to stand for all turns.
    before_loop: Option<NodeId>,
}

pub fn announce_stores(cx: &Compilation, b: &mut Builder) {
    let mut owners = Owners { cx, of_merged: FxHashMap::default() };
    for store in stores_to_announce(b.graph) {
        let base = b.graph.input(store.node, 0);
        let (mark, call) = match store.field.region {
            fields::BUFFERS => (layout::UNSAVED_BYTES, &natives::WILL_WRITE),
            _ => (layout::UNSAVED, &natives::WILL_STORE),
        };
        b.origin = b.graph.origin(store.node);
        let owner = owners.of(b, base);
        b.insert(store.before_loop.unwrap_or(store.node), |b| {
            let is_marked = has_mark(b, owner, mark);
            b.when(is_marked, BranchHint::Unlikely, |b| {
                let place = if store.before_loop.is_some() { b.word(ANYWHERE) } else { place_of(b, &store) };
                call.call(cx, b, &[owner, place]);
            });
        });
    }
}

pub fn has_mark(b: &mut Builder, cell: NodeId, mark: u8) -> NodeId {
    let marks = b.load(fields::MARKS, cell);
    let bit = b.int_with(IntOp::And, marks, mark.into());
    b.is_not(bit, 0)
}

fn stores_to_announce(graph: &Graph) -> Vec<Store> {
    let cfg = graph.cfg();
    let sweeps = sweeping_loops(graph, &cfg);
    let mut stores = Vec::new();
    for block in cfg.ids() {
        // A context is saved whole, so its first store in a block speaks for the others.
        let mut saved_contexts = FxHashSet::default();
        for node in cfg.chain(graph, block) {
            let (Op::Store(field) | Op::StoreElement(field)) = *graph.op(node) else { continue };
            let base = graph.input(node, 0);
            // The runtime is left to store into the entries that a checkpoint keeps.
            if field.region == fields::ENGINE || field == fields::ENTRY_VALUE {
                continue;
            }
            let sources = sources(graph, base);
            if sources.iter().all(|&source| is_new(graph, source)) {
                continue;
            }
            let is_in_part = matches!(field.region, fields::BUFFERS | fields::ELEMENTS);
            let has_owner = |&source: &NodeId| is_new(graph, source) || loaded_from(graph, source).is_some();
            if is_in_part && let Some(&orphan) = sources.iter().find(|source| !has_owner(source)) {
                panic!("a store to `{}` of {:?} has no known owner", field.name, graph.op(orphan));
            }
            if field.region == fields::VARIABLES && !saved_contexts.insert(base) {
                continue;
            }
            let header = cfg[block].loop_header.map(|header| cfg[header].head).filter(|header| sweeps.contains(header));
            let entry = header.map(|header| graph.input(header, 0));
            let is_ready = |&entry: &NodeId| is_in_part && is_loaded_before(graph, &cfg, base, entry);
            stores.push(Store { node, field, before_loop: entry.filter(is_ready) });
        }
    }
    stores
}

/// The headers of the loops that have neither an exit nor a call. They run along their arrays, and a call in one would
/// keep it from being vectorized.
fn sweeping_loops(graph: &Graph, cfg: &Cfg) -> FxHashSet<NodeId> {
    let is_plain = |node| !graph.op(node).is(Traits::EXITS) && !graph.op(node).is(Traits::COLLECTS);
    let loops = cfg.loops().iter();
    let plain = loops.filter(|body| body.blocks.iter().all(|&block| cfg.chain(graph, block).all(is_plain)));
    plain.map(|body| cfg[body.header].head).collect()
}

/// Whether `base` has been loaded from its owner by the time of `place`, so that the owner is surely a cell there.
fn is_loaded_before(graph: &Graph, cfg: &Cfg, base: NodeId, place: NodeId) -> bool {
    let blocks = cfg.block_of(base).zip(cfg.block_of(place));
    loaded_from(graph, base).is_some() && blocks.is_some_and(|(load, place)| cfg.dominates(load, place))
}

/// The values that a phi or a select chooses among.
fn choices(graph: &Graph, node: NodeId) -> Option<&[NodeId]> {
    matches!(graph.op(node), Op::Phi | Op::Select).then(|| &graph.inputs(node)[1..])
}

/// All that `base` can be, behind its phis and selects.
fn sources(graph: &Graph, base: NodeId) -> Vec<NodeId> {
    let mut seen = FxHashSet::from_iter([base]);
    let mut pending = vec![base];
    let mut sources = Vec::new();
    while let Some(node) = pending.pop() {
        match choices(graph, node) {
            Some(choices) => pending.extend(choices.iter().filter(|&&choice| seen.insert(choice))),
            None => sources.push(node),
        }
    }
    sources
}

/// The object or storage whose part `node` is.
fn loaded_from(graph: &Graph, node: NodeId) -> Option<NodeId> {
    let Op::Load(field) = graph.op(node) else { return None };
    let parts = [fields::STORAGE, fields::STORAGE_ELEMENTS, fields::ARRAY_ELEMENTS, fields::TYPED_DATA];
    parts.iter().any(|part| part.name == field.name && part.region == field.region).then(|| graph.input(node, 0))
}

/// Whether `node` is memory that this code has made, or none at all. An owner that is given such a part is saved whole
/// at that store.
fn is_new(graph: &Graph, node: NodeId) -> bool {
    let makers = [&natives::NEW_ELEMENTS, &natives::LARGER_ELEMENTS];
    let is_primitive = || graph.rep(node) == Rep::Tagged && !graph.can_be(node, types::CELL);
    match graph.op(node) {
        // The bytes of a small typed array follow its fields.
        Op::Int(IntOp::Add) | Op::Convert(Conversion::Reinterpret) => is_new(graph, graph.input(node, 0)),
        op => {
            op.allocates().is_some()
                || natives::copies_to_buffer(op)
                || makers.into_iter().any(|maker| graph.is_op(node, maker))
                || (graph.constant(node).is_some() && (graph.constant(node) == Some(0) || is_primitive()))
        }
    }
}

fn as_word(b: &mut Builder, pointer: NodeId) -> NodeId {
    if b.graph.rep(pointer) == Rep::Word { pointer } else { b.convert(Conversion::Reinterpret, Rep::Word, pointer) }
}

/// The store's address. A view's bytes are borrowed, so that no pointer may be made of them, and it is their offset.
fn place_of(b: &mut Builder, store: &Store) -> NodeId {
    let base = if store.field.region == fields::BUFFERS { b.word(0) } else { as_word(b, b.graph.input(store.node, 0)) };
    let first = b.int_with(IntOp::Add, base, store.field.offset.into());
    if matches!(b.graph.op(store.node), Op::Store(_)) {
        return first;
    }
    let index = b.graph.input(store.node, 1);
    let index =
        if b.graph.rep(index) == Rep::Word { index } else { b.convert(Conversion::ZeroExtend, Rep::Word, index) };
    let offset = b.int_with(IntOp::Mul, index, store.field.stride().into());
    b.int(IntOp::Add, first, offset)
}

/// Finds the address of the cell whose marks speak for a base.
struct Owners<'a, 'b> {
    cx: &'a Compilation<'b>,
    /// Each phi or select of parts has a twin that chooses among their owners.
    of_merged: FxHashMap<NodeId, NodeId>,
}

impl Owners<'_, '_> {
    fn of(&mut self, b: &mut Builder, base: NodeId) -> NodeId {
        let mut unfilled = Vec::new();
        let owner = self.start(b, base, &mut unfilled);
        // A list, since phis can nest more deeply than the stack allows.
        while let Some(phi) = unfilled.pop() {
            for index in 1..b.graph.inputs(phi).len() {
                let owner = self.start(b, b.graph.input(phi, index), &mut unfilled);
                b.graph.set_input(self.of_merged[&phi], index, owner);
            }
        }
        owner
    }

    /// Adds to `unfilled` each phi whose twin has yet to get its inputs.
    fn start(&mut self, b: &mut Builder, base: NodeId, unfilled: &mut Vec<NodeId>) -> NodeId {
        let graph = &*b.graph;
        if let Some(&twin) = self.of_merged.get(&base) {
            return twin;
        }
        if let Some(holder) = loaded_from(graph, base) {
            return self.start(b, holder, unfilled);
        }
        if is_new(graph, base) {
            return self.cx.named_address(b, (&raw const UNMARKED_HEADER).addr(), "no owner");
        }
        let is_merged_part = choices(graph, base).is_some()
            && sources(graph, base).into_iter().any(|source| loaded_from(graph, source).is_some());
        let twin = match *graph.op(base) {
            _ if !is_merged_part => return as_word(b, base),
            Op::Phi => {
                unfilled.push(base);
                b.open_phi(graph.input(base, 0), Rep::Word)
            }
            _ => {
                let condition = graph.input(base, 0);
                let [first, second] = [1, 2].map(|index| self.start(b, b.graph.input(base, index), unfilled));
                b.select(condition, first, second)
            }
        };
        self.of_merged.insert(base, twin);
        twin
    }
}
