//! The states of a function's exits, copied out of its graph.
//!
//! Most exits are never taken, and neighbours share their callers' frames and most values. So each state and each value
//! is kept once, and an exit is described only when it is taken.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::schedule::after_inputs;
use crate::{
    ExitDescription, FrameDescription, FrameInfo, Graph, Layout, NodeId, ObjectDescription, Op, Rep, Traits,
    ValueSource,
};

/// A state among [`ExitStates`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateId(u32);

#[derive(Clone, Copy, Debug)]
enum Value {
    Constant(Rep, u64),
    Live(Rep, NodeId),
    Object,
}

/// Each variant's comment lists its parts, which are indices of states and of values.
#[derive(Clone, Debug)]
enum Kind {
    /// `(values...)`
    Frame { info: FrameInfo, caller: Option<StateId> },
    /// `(the value that stands for it, values...)`
    Object(Arc<Layout>),
    /// `(frame, objects...)`
    Exit,
}

/// What the exits of one function must rebuild. It outlives the graph.
#[derive(Clone, Debug, Default)]
pub struct ExitStates {
    states: Vec<(Kind, Range<u32>)>,
    values: Vec<Value>,
    parts: Vec<u32>,
    /// Of each node that has been added, among the states or the values.
    indices: FxHashMap<NodeId, u32>,
}

impl ExitStates {
    /// Finds or adds `state`, through which some node exits.
    pub fn add(&mut self, graph: &Graph, state: NodeId) -> StateId {
        if !self.indices.contains_key(&state) {
            let mut order = Vec::new();
            after_inputs(graph, state, &mut order, |input| {
                is_described(graph, input) && !self.indices.contains_key(&input)
            });
            for node in order {
                self.copy(graph, node);
            }
        }
        StateId(self.indices[&state])
    }

    fn copy(&mut self, graph: &Graph, state: NodeId) {
        let mut inputs = graph.inputs(state);
        let kind = match *graph.op(state) {
            Op::FrameState(info) => {
                let caller = inputs[0];
                inputs = &inputs[1..];
                Kind::Frame { info, caller: (caller != Graph::NOTHING).then(|| StateId(self.indices[&caller])) }
            }
            Op::ObjectState(layout) => Kind::Object(graph.shared_layout(layout)),
            _ => Kind::Exit,
        };
        let start = self.parts.len() as u32;
        for &input in inputs {
            let index = self.indices.entry(input).or_insert_with(|| {
                self.values.push(match *graph.op(input) {
                    Op::Constant(bits) => Value::Constant(graph.rep(input), bits),
                    Op::Nothing => Value::Constant(Rep::None, 0),
                    Op::VirtualObject(_) => Value::Object,
                    _ => Value::Live(graph.rep(input), input),
                });
                self.values.len() as u32 - 1
            });
            self.parts.push(*index);
        }
        self.indices.insert(state, self.states.len() as u32);
        self.states.push((kind, start..self.parts.len() as u32));
    }

    /// Frees what only [`Self::add`] needs.
    pub fn finish(&mut self) {
        self.indices = FxHashMap::default();
        self.states.shrink_to_fit();
        self.values.shrink_to_fit();
        self.parts.shrink_to_fit();
    }

    fn parts(&self, state: u32) -> &[u32] {
        let Range { start, end } = self.states[state as usize].1;
        &self.parts[start as usize..end as usize]
    }

    /// The frames of an exit, innermost first, and its objects.
    fn open(&self, StateId(state): StateId) -> (impl Iterator<Item = u32>, &[u32]) {
        let (innermost, objects) = match self.states[state as usize].0 {
            Kind::Exit => (self.parts(state)[0], &self.parts(state)[1..]),
            _ => (state, &[][..]),
        };
        let outward = |&frame: &u32| match self.states[frame as usize].0 {
            Kind::Frame { caller, .. } => caller.map(|caller| caller.0),
            _ => None,
        };
        (std::iter::successors(Some(innermost), outward), objects)
    }

    /// The nodes whose values the exit through `state` needs, in the order of their ids.
    pub fn live_values(&self, state: StateId) -> Vec<NodeId> {
        let (frames, objects) = self.open(state);
        let mut live = Vec::new();
        for &value in frames.chain(objects.iter().copied()).flat_map(|part| self.parts(part)) {
            if let Value::Live(_, node) = self.values[value as usize] {
                live.push(node);
            }
        }
        live.sort_unstable();
        live.dedup();
        live
    }

    /// Describes the exit through `state`, and gives its [live values](Self::live_values).
    pub fn describe(&self, state: StateId) -> (ExitDescription, Vec<NodeId>) {
        let live = self.live_values(state);
        let (frames, objects) = self.open(state);
        let numbers: FxHashMap<u32, u32> = objects.iter().map(|&object| self.parts(object)[0]).zip(0..).collect();
        let source = |value: &u32| match self.values[*value as usize] {
            Value::Constant(rep, bits) => ValueSource::Constant(rep, bits),
            Value::Live(rep, node) => ValueSource::Live(rep, live.partition_point(|&other| other < node) as u32),
            Value::Object => ValueSource::Object(numbers[value]),
        };
        let mut description = ExitDescription::default();
        for part in frames.chain(objects.iter().copied()) {
            let values = |first: usize| self.parts(part)[first..].iter().map(source).collect();
            match &self.states[part as usize].0 {
                &Kind::Frame { info, .. } => description.frames.push(FrameDescription { info, values: values(0) }),
                Kind::Object(layout) => {
                    description.objects.push(ObjectDescription { layout: Arc::clone(layout), values: values(1) })
                }
                Kind::Exit => unreachable!("an exit's state is no part of another"),
            }
        }
        description.frames.reverse();
        (description, live)
    }
}

/// Whether `node` is a state with parts of its own.
fn is_described(graph: &Graph, node: NodeId) -> bool {
    graph.has(node, Traits::STATE) && !graph.inputs(node).is_empty()
}
