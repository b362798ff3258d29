//! The value edges of a graph: each node's inputs, and its uses.
//!
//! All lists lie in one vector, so a node owns no memory. An edge has an entry in its user's inputs and one in its
//! input's uses, and each entry knows the place of its twin. So an edge goes in constant time, however many uses its
//! input has.

use std::ops::Range;

use crate::NodeId;

/// The twin of an input whose uses are not kept.
const NO_TWIN: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
struct List {
    start: u32,
    len: u32,
    capacity: u32,
}

impl List {
    /// Stands for the uses of a node that keeps none.
    const NOT_KEPT: Self = Self { start: 0, len: 0, capacity: u32::MAX };

    #[inline]
    fn places(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

#[derive(Clone, Copy, Debug)]
struct Lists {
    inputs: List,
    uses: List,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Edges {
    lists: Vec<Lists>,
    entries: Vec<NodeId>,
    twins: Vec<u32>,
    /// How many entries belong to lists. The vectors grow ahead of that, a step at a time.
    reserved: usize,
    /// The nodes that have lost their last use. Each may have got another since.
    pub unused: Vec<NodeId>,
}

impl Edges {
    pub fn with_capacity(nodes: usize) -> Self {
        const ENTRIES_PER_NODE: usize = 6;
        Self {
            lists: Vec::with_capacity(nodes),
            entries: Vec::with_capacity(ENTRIES_PER_NODE * nodes),
            twins: Vec::with_capacity(ENTRIES_PER_NODE * nodes),
            reserved: 0,
            unused: Vec::new(),
        }
    }

    #[inline]
    pub fn inputs(&self, node: NodeId) -> &[NodeId] {
        &self.entries[self.lists[node.index()].inputs.places()]
    }

    #[inline]
    pub fn uses(&self, node: NodeId) -> &[NodeId] {
        &self.entries[self.lists[node.index()].uses.places()]
    }

    /// Adds the lists of the next node.
    #[inline]
    pub fn add_node(&mut self, inputs: &[NodeId], keeps_uses: bool) {
        /// Most nodes never have more.
        const FIRST_USES: u32 = 2;
        let node = NodeId(self.lists.len() as u32);
        let len = inputs.len() as u32;
        let start = self.reserve(len + FIRST_USES);
        let uses = List { start: start + len, len: 0, capacity: FIRST_USES };
        let uses = if keeps_uses { uses } else { List::NOT_KEPT };
        self.lists.push(Lists { inputs: List { start, len, capacity: len }, uses });
        for (&input, place) in inputs.iter().zip(start as usize..) {
            self.attach(node, place, input);
        }
    }

    pub fn set_input(&mut self, node: NodeId, index: usize, value: NodeId) {
        let place = self.input_place(node, index);
        self.detach(place);
        self.attach(node, place, value);
    }

    pub fn push_input(&mut self, node: NodeId, value: NodeId) {
        let mut inputs = self.lists[node.index()].inputs;
        if inputs.len == inputs.capacity {
            inputs = self.enlarged(inputs);
        }
        let place = inputs.places().end;
        inputs.len += 1;
        self.lists[node.index()].inputs = inputs;
        self.attach(node, place, value);
    }

    pub fn remove_input(&mut self, node: NodeId, index: usize) {
        let place = self.input_place(node, index);
        self.detach(place);
        for later in place + 1..self.lists[node.index()].inputs.places().end {
            self.move_entry(later, later - 1);
        }
        self.lists[node.index()].inputs.len -= 1;
    }

    #[inline]
    pub fn clear_inputs(&mut self, node: NodeId) {
        for place in self.lists[node.index()].inputs.places() {
            self.detach(place);
        }
        self.lists[node.index()].inputs.len = 0;
    }

    /// Makes the last use of `old` a use of `new`, which is another node. Gives the user.
    pub fn move_last_use(&mut self, old: NodeId, new: NodeId) -> Option<NodeId> {
        let last = self.lists[old.index()].uses.places().next_back()?;
        self.lists[old.index()].uses.len -= 1;
        let user = self.entries[last];
        self.attach(user, self.twins[last] as usize, new);
        Some(user)
    }

    /// Whether each input of `node` that keeps its uses lists this edge among them.
    pub fn is_listed_by_inputs(&self, node: NodeId) -> bool {
        self.lists[node.index()].inputs.places().all(|place| {
            let uses = self.lists[self.entries[place].index()].uses;
            let twin = self.twins[place] as usize;
            uses.capacity == List::NOT_KEPT.capacity
                || (uses.places().contains(&twin) && self.entries[twin] == node && self.twins[twin] as usize == place)
        })
    }

    fn input_place(&self, node: NodeId, index: usize) -> usize {
        let inputs = self.lists[node.index()].inputs;
        assert!(index < inputs.len as usize, "{node} has no input {index}");
        inputs.start as usize + index
    }

    /// Makes `input` the entry at `place`, which is among the inputs of `user`.
    #[inline]
    fn attach(&mut self, user: NodeId, place: usize, input: NodeId) {
        self.entries[place] = input;
        let mut uses = self.lists[input.index()].uses;
        if uses.capacity == List::NOT_KEPT.capacity {
            self.twins[place] = NO_TWIN;
            return;
        }
        if uses.len == uses.capacity {
            uses = self.enlarged(uses);
        }
        let twin = uses.places().end;
        uses.len += 1;
        self.lists[input.index()].uses = uses;
        self.entries[twin] = user;
        self.twins[twin] = place as u32;
        self.twins[place] = twin as u32;
    }

    /// Takes the input at `place` out of its node's uses.
    #[inline]
    fn detach(&mut self, place: usize) {
        let twin = self.twins[place];
        if twin == NO_TWIN {
            return;
        }
        let input = self.entries[place];
        let uses = &mut self.lists[input.index()].uses;
        uses.len -= 1;
        let last = uses.places().end;
        if uses.len == 0 {
            self.unused.push(input);
        }
        self.move_entry(last, twin as usize);
    }

    #[inline]
    fn move_entry(&mut self, from: usize, to: usize) {
        let twin = self.twins[from];
        self.entries[to] = self.entries[from];
        self.twins[to] = twin;
        if twin != NO_TWIN {
            self.twins[twin as usize] = to as u32;
        }
    }

    /// Moves a list to where it has at least twice the room. The room that it leaves is at most as much again, in all.
    #[inline(never)]
    fn enlarged(&mut self, list: List) -> List {
        let capacity = (2 * list.capacity).max(6);
        let start = self.reserve(capacity);
        for (from, to) in list.places().zip(start as usize..) {
            self.move_entry(from, to);
        }
        List { start, len: list.len, capacity }
    }

    #[inline]
    fn reserve(&mut self, count: u32) -> u32 {
        let start = self.reserved;
        self.reserved += count as usize;
        if self.reserved > self.entries.len() {
            self.grow();
        }
        start as u32
    }

    #[cold]
    fn grow(&mut self) {
        const STEP: usize = 512;
        let len = self.reserved.next_multiple_of(STEP);
        assert!(len < NO_TWIN as usize, "the graph has too many edges");
        self.entries.resize(len, NodeId(0));
        self.twins.resize(len, NO_TWIN);
    }
}
