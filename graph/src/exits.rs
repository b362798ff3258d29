//! What an exit must rebuild, in terms that name no back end and no language.

use rustc_hash::FxHashMap;

use crate::{FrameInfo, Graph, Layout, NodeId, Op, Rep, SpeculationId};

/// Where an exit finds one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueSource {
    /// These bits.
    Constant(Rep, u64),
    /// The live value with this index, which the back end reads from the machine.
    Live(Rep, u32),
    /// The rebuilt object with this index.
    Object(u32),
}

/// One interpreter frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameDescription {
    /// Where it stands.
    pub info: FrameInfo,
    /// Its frame state's values.
    pub values: Box<[ValueSource]>,
}

/// An object that the compiled code never allocated. Objects can refer to each other in cycles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectDescription {
    /// Its memory, which [`Graph::layout`] gave.
    pub layout: std::sync::Arc<Layout>,
    /// One value for each field.
    pub values: Box<[ValueSource]>,
}

/// All that one exit rebuilds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ExitDescription {
    /// The frames, outermost first.
    pub frames: Vec<FrameDescription>,
    /// The removed objects.
    pub objects: Vec<ObjectDescription>,
}

impl ExitDescription {
    /// Describes the exit through `state`, and gives the nodes whose values it needs, in the order of their indices,
    /// which is that of their ids.
    pub fn new(graph: &Graph, state: NodeId) -> (Self, Vec<NodeId>) {
        let (frame, objects) = match graph.op(state) {
            Op::ExitState => (graph.input(state, 0), &graph.inputs(state)[1..]),
            _ => (state, &[][..]),
        };
        let outward = |&frame: &NodeId| Some(graph.input(frame, 0)).filter(|&caller| caller != Graph::NOTHING);
        let frames: Vec<NodeId> = std::iter::successors(Some(frame), outward).collect();
        let mut live: Vec<NodeId> =
            frames.iter().chain(objects).flat_map(|&node| &graph.inputs(node)[1..]).copied().collect();
        live.retain(|&value| !matches!(graph.op(value), Op::Constant(_) | Op::Nothing | Op::VirtualObject(_)));
        live.sort_unstable();
        live.dedup();
        let indices: FxHashMap<NodeId, u32> = objects.iter().map(|&object| graph.input(object, 0)).zip(0..).collect();
        let values_of = |node: NodeId| {
            let source = |&value: &NodeId| match *graph.op(value) {
                Op::Constant(bits) => ValueSource::Constant(graph.rep(value), bits),
                Op::Nothing => ValueSource::Constant(Rep::None, 0),
                Op::VirtualObject(_) => ValueSource::Object(indices[&value]),
                _ => ValueSource::Live(graph.rep(value), live.partition_point(|&other| other < value) as u32),
            };
            graph.inputs(node)[1..].iter().map(source).collect()
        };
        let mut description = Self::default();
        for &frame in frames.iter().rev() {
            if let Op::FrameState(info) = *graph.op(frame) {
                description.frames.push(FrameDescription { info, values: values_of(frame) });
            }
        }
        for &object in objects {
            if let Op::ObjectState(layout) = *graph.op(object) {
                description
                    .objects
                    .push(ObjectDescription { layout: graph.shared_layout(layout), values: values_of(object) });
            }
        }
        (description, live)
    }
}

/// Finishes the function that an exit has left, and gives its result. It must not unwind.
pub type ExitHandler = Box<dyn Fn(&Exit) -> u64 + Send>;

/// One exit being taken.
#[derive(Debug)]
pub struct Exit<'a> {
    /// The frames and objects to rebuild.
    pub description: &'a ExitDescription,
    /// The guess that failed.
    pub speculation: SpeculationId,
    /// The live values. The bits above a narrow one mean nothing, so use [`Self::read`].
    pub live: &'a [u64],
}

impl Exit<'_> {
    /// The representation and bits of a value, or the index of the object that it is.
    pub fn read(&self, source: ValueSource) -> Result<(Rep, u64), u32> {
        match source {
            ValueSource::Constant(rep, bits) => Ok((rep, bits)),
            ValueSource::Live(rep @ (Rep::Bool | Rep::Int32), index) => {
                Ok((rep, self.live[index as usize] as i32 as u64))
            }
            ValueSource::Live(rep, index) => Ok((rep, self.live[index as usize])),
            ValueSource::Object(index) => Err(index),
        }
    }
}
