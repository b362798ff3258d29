//! What an exit must rebuild, in terms that name no back end and no language.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::{ExitStates, Field, FrameInfo, Graph, Layout, NodeId, Region, Rep, SpeculationId, Storage, TypeBits};

pub(crate) const CHOICE: &str = "one of several values";

/// Describes a value that is one of `count`, some of which are virtual objects. Each has a flag, which comes before it.
/// [`ExitDescription::chosen`] leaves no such object.
pub(crate) fn choice_layout(count: usize) -> Layout {
    let case = [Field::new("flag", 0, Storage::Uint8, Region(0)), Field::new("value", 0, Storage::Tagged, Region(0))];
    Layout { name: CHOICE, size: 0, fields: case.repeat(count), types: TypeBits::ANY }
}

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
        let mut states = ExitStates::default();
        let state = states.add(graph, state);
        states.describe(state)
    }

    /// What the exit has to rebuild when it is taken with the values `live`, which is what its handler is shown.
    ///
    /// Where escape analysis has left a choice among objects to the running code, this has the one that was chosen. The
    /// others are gone, since their fields hold anything.
    pub fn chosen(&self, live: &[u64]) -> Cow<'_, Self> {
        if self.objects.iter().all(|object| object.layout.name != CHOICE) {
            return Cow::Borrowed(self);
        }
        let mut choosing = Choosing { objects: &self.objects, live, needed: Vec::new(), indices: FxHashMap::default() };
        let frames = self
            .frames
            .iter()
            .map(|frame| FrameDescription { info: frame.info, values: choosing.all(&frame.values) })
            .collect();
        let mut objects = Vec::new();
        while let Some(&object) = choosing.needed.get(objects.len()) {
            objects.push(ObjectDescription { layout: object.layout.clone(), values: choosing.all(&object.values) });
        }
        Cow::Owned(Self { frames, objects })
    }
}

/// Finds the objects that one run of an exit needs.
struct Choosing<'a> {
    objects: &'a [ObjectDescription],
    live: &'a [u64],
    needed: Vec<&'a ObjectDescription>,
    /// The place of each in `needed`, by its place in `objects`.
    indices: FxHashMap<u32, u32>,
}

impl Choosing<'_> {
    fn all(&mut self, sources: &[ValueSource]) -> Box<[ValueSource]> {
        sources.iter().map(|&source| self.one(source)).collect()
    }

    fn one(&mut self, mut source: ValueSource) -> ValueSource {
        while let ValueSource::Object(index) = source {
            let object = &self.objects[index as usize];
            if object.layout.name != CHOICE {
                let next = self.needed.len() as u32;
                let place = *self.indices.entry(index).or_insert(next);
                if place == next {
                    self.needed.push(object);
                }
                return ValueSource::Object(place);
            }
            let is_chosen = |case: &&[ValueSource]| match case[0] {
                ValueSource::Constant(_, bits) => bits & 1 != 0,
                ValueSource::Live(_, index) => self.live[index as usize] & 1 != 0,
                ValueSource::Object(_) => false,
            };
            source = object.values.chunks(2).find(is_chosen).expect("one flag of a choice is true")[1];
        }
        source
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
