//! The toy language's runtime, which notes all that a run can be seen to do.

mod digest;
mod heap;
pub mod inputs;

use fanjet_graph::{Exit, FrameInfo, Rep, SpeculationId, ValueSource};

use self::heap::Heap;
use crate::language::{self, COUNT, ELEMENT, LINK, ONCE, SHAPE, Shape, Toy, tag};

/// The values at an exit or checkpoint, and the heap as it is there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    frames: Vec<FrameInfo>,
    digest: u64,
    calls_made: usize,
}

/// How a run ended. Each number is a digest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    Returned(u64),
    Threw(u64),
    Exited(SpeculationId, State),
}

/// What one run did.
#[derive(Clone, Debug)]
pub struct Run {
    /// The digest at each call that looks at the heap.
    pub calls: Vec<u64>,
    /// The state at each checkpoint that it passed.
    pub checkpoints: Vec<State>,
    pub end: End,
}

impl Run {
    /// Whether this run of an optimized graph is allowed by that of the graph as it was written.
    ///
    /// A test that has left its loop may stop the run early, but only in a state that the original had at a checkpoint.
    pub fn is_allowed_by(&self, original: &Self) -> bool {
        match &self.end {
            End::Exited(speculation, state) if language::is_hoisted(*speculation) => {
                original.calls.starts_with(&self.calls) && original.checkpoints.contains(state)
            }
            end => self.calls == original.calls && *end == original.end,
        }
    }
}

/// The heap and the notes of one run at a time.
pub struct World {
    pub(crate) heap: Heap,
    pub toy: Toy,
    /// For [`inputs::PARAMETERS`], but with zero for the world.
    pub(crate) arguments: Vec<u64>,
    /// The values that calls can reach.
    kept: Vec<u64>,
    calls: Vec<u64>,
    checkpoints: Vec<State>,
}

impl Default for World {
    fn default() -> Self {
        let mut world = Self {
            heap: Heap::new(),
            toy: Toy { small_constant: 0, wide_constant: 0 },
            arguments: Vec::new(),
            kept: Vec::new(),
            calls: Vec::new(),
            checkpoints: Vec::new(),
        };
        world.start(0);
        world
    }
}

impl World {
    /// Forgets the last run, and makes the inputs that `seed` stands for.
    pub(crate) fn start(&mut self, seed: u64) {
        self.heap.clear();
        self.calls.clear();
        self.checkpoints.clear();
        self.populate(&mut fastrand::Rng::with_seed(seed));
    }

    pub(crate) fn finish(&mut self, end: End) -> Run {
        Run { calls: std::mem::take(&mut self.calls), checkpoints: std::mem::take(&mut self.checkpoints), end }
    }

    fn digest(&self, values: &[(Rep, u64)]) -> u64 {
        let kept = self.kept.iter().map(|&value| (Rep::Tagged, value));
        digest::digest(&self.heap, values.iter().copied().chain(kept))
    }

    pub(crate) fn returned(&self, value: u64) -> End {
        End::Returned(self.digest(&[(Rep::Tagged, value)]))
    }

    pub(crate) fn threw(&self) -> End {
        End::Threw(self.digest(&[]))
    }

    pub(crate) fn exited(&mut self, exit: &Exit) -> End {
        End::Exited(exit.speculation, self.state(exit))
    }

    pub(crate) fn pass_checkpoint(&mut self, exit: &Exit) {
        let state = self.state(exit);
        self.checkpoints.push(state);
    }

    /// Makes the objects that the graph has removed, as a real exit would.
    fn state(&mut self, exit: &Exit) -> State {
        let description = exit.description;
        let objects: Vec<u64> = description.objects.iter().map(|it| self.heap.allocate(it.layout.size)).collect();
        let read = |&source: &ValueSource| exit.read(source).unwrap_or_else(|it| (Rep::Tagged, objects[it as usize]));
        for (object, &address) in description.objects.iter().zip(&objects) {
            for (&field, source) in object.layout.fields.iter().zip(&object.values) {
                self.heap.write(address, field, read(source).1);
            }
        }
        let values: Vec<(Rep, u64)> = description.frames.iter().flat_map(|frame| &frame.values).map(read).collect();
        State {
            frames: description.frames.iter().map(|frame| frame.info).collect(),
            digest: self.digest(&values),
            calls_made: self.calls.len(),
        }
    }

    pub(crate) fn observe(&mut self, value: u64, integer: i32, bit: bool) {
        /// Each digest walks them all.
        const MAX_KEPT: usize = 24;
        let digest = self.digest(&[(Rep::Tagged, value), (Rep::Int32, integer as u64), (Rep::Bool, bit.into())]);
        self.calls.push(digest);
        if self.kept.len() < MAX_KEPT {
            self.kept.push(value);
        }
    }

    /// None if it throws.
    pub(crate) fn meddle(&mut self, value: u64, integer: i32) -> Option<u64> {
        self.observe(value, integer, false);
        let mut rng = fastrand::Rng::with_seed(self.calls[self.calls.len() - 1]);
        for object in self.kept.clone() {
            let other = self.kept[rng.usize(..self.kept.len())];
            let (field, value) = match rng.u8(..6) {
                0 => (LINK, other),
                1 => (COUNT, rng.u64(..8)),
                2 => (ELEMENT, other),
                3 if self.heap.shape_of(object) == Some(Shape::Grown) => (SHAPE, Shape::Wide as u64),
                4 if self.heap.has(object, ONCE) && self.heap.read(object, ONCE) == 0 => (ONCE, tag(integer)),
                _ => continue,
            };
            if self.heap.has(object, field) {
                self.heap.write(object, field, value);
            }
        }
        if rng.u8(..6) == 0 { None } else { Some(self.kept[rng.usize(..self.kept.len())]) }
    }

    pub(crate) fn bump(&mut self, value: u64) {
        if self.heap.has(value, COUNT) {
            self.heap.write(value, COUNT, self.heap.read(value, COUNT).wrapping_add(1));
        }
    }

    pub(crate) fn mix(a: i32, b: i32) -> i32 {
        a.wrapping_mul(31).wrapping_sub(b) % 11
    }

    /// Frees what neither calls nor the words of `stack` can reach.
    pub fn collect(&mut self, stack: &[u64]) {
        self.heap.collect(self.kept.iter().chain(stack).copied());
    }
}
