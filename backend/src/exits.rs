//! The exits of one function, and what happens when one is taken.
//!
//! A *way* out is a guess and a state, and several can share one piece of code. That code passes the table
//! and the number of the way to one of two functions. A back end that knows where its values are calls
//! [`ExitTable::saving_entry`]. One that does not keeps them in [`Slots`], and calls [`ExitTable::stored_entry`]. Either way the
//! values stay on the stack while the handler runs, where a conservative collector sees them.

use fanjet_graph::{Exit, ExitDescription, ExitHandler, ExitStates, Graph, NodeId, SpeculationId, StateId};
use fanjet_platform::processor::{ExitTarget, SavedRegisters, exit_trampoline};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Slots;

/// Where one live value is. Registers have their DWARF numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// In this register.
    Register(u16),
    /// It is this register plus this offset.
    Address(u16, i32),
    /// In this many bytes of memory, at this register plus this offset. Only the first 8 are read.
    Memory(u16, i32, u16),
    /// It is this constant.
    Constant(u64),
}

impl Location {
    /// Whether an exit saves the register that this names, if any.
    pub fn is_saved(self) -> bool {
        match self {
            Self::Register(number) | Self::Address(number, _) | Self::Memory(number, ..) => SavedRegisters::has(number),
            Self::Constant(_) => true,
        }
    }

    /// # Safety
    /// It is a location at the exit that saved `registers`, whose frame is still on the stack.
    unsafe fn read(self, registers: &SavedRegisters) -> u64 {
        let address = |register: u16, offset: i32| registers.get(register).wrapping_add_signed(offset.into());
        match self {
            Self::Register(register) => registers.get(register),
            Self::Address(register, offset) => address(register, offset),
            Self::Constant(bits) => bits,
            Self::Memory(register, offset, size) => {
                let mut bytes = [0; 8];
                let slot = address(register, offset) as *const u8;
                // SAFETY: the caller's promise.
                unsafe { bytes.as_mut_ptr().copy_from_nonoverlapping(slot, size.min(8).into()) };
                u64::from_le_bytes(bytes)
            }
        }
    }
}

/// What a back end needs to translate one node that exits.
#[derive(Debug)]
pub struct WayOut {
    /// What the code passes, to say which way it took.
    pub number: u32,
    /// The number of its state. States count from 0, in the order in which they are first seen.
    pub state: usize,
    /// If this is the first way with that state, the nodes whose values the exit needs.
    pub new_live_values: Option<Vec<NodeId>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Way {
    speculation: SpeculationId,
    state: StateId,
}

/// What is needed only while ways are added.
#[derive(Default)]
struct Numbers {
    of_states: FxHashMap<StateId, usize>,
    /// Guards that pass the same number can be merged into one test.
    of_ways: FxHashMap<Way, u32>,
}

/// The exits of one function.
pub struct ExitTable {
    handler: ExitHandler,
    ways: Vec<Way>,
    states: ExitStates,
    numbers: Numbers,
    /// Where the live values are at each call of the saving entry, sorted by its return address.
    places: Vec<(usize, Vec<Location>)>,
    /// The slot of each live value at a call of the stored entry, sorted by node.
    slots: Vec<(NodeId, u32)>,
}

impl ExitTable {
    /// An empty table. It is boxed, because the code has its address.
    pub fn new(handler: ExitHandler) -> Box<Self> {
        Box::new(Self {
            handler,
            ways: Vec::new(),
            states: ExitStates::default(),
            numbers: Numbers::default(),
            places: Vec::new(),
            slots: Vec::new(),
        })
    }

    /// The table of code that is only made to be read.
    pub fn unused() -> Box<Self> {
        Self::new(Box::new(|_| unreachable!("the code is never run")))
    }

    /// Finds or adds the way out through `node`, and gives its number.
    pub fn way(&mut self, graph: &Graph, node: NodeId) -> u32 {
        let way = Way { speculation: graph.speculation(node), state: self.states.add(graph, graph.state(node)) };
        *self.numbers.of_ways.entry(way).or_insert_with(|| {
            self.ways.push(way);
            self.ways.len() as u32 - 1
        })
    }

    /// Likewise, for a back end that has code for each state.
    pub fn add(&mut self, graph: &Graph, node: NodeId) -> WayOut {
        let number = self.way(graph, node);
        let id = self.ways[number as usize].state;
        let next = self.numbers.of_states.len();
        let state = *self.numbers.of_states.entry(id).or_insert(next);
        WayOut { number, state, new_live_values: (state == next).then(|| self.states.live_values(id)) }
    }

    /// Says where the live values are at each call of the [stored entry](Self::stored_entry).
    pub fn store_in(&mut self, slots: &Slots) {
        self.slots = slots.stores.iter().map(|store| (store.value, store.slot)).collect();
        self.slots.sort_unstable();
    }

    /// Says where the live values are at each call of the [saving entry](Self::saving_entry), by its return address.
    /// A state can have several, since a code generator may copy its code.
    pub fn locate(&mut self, places: Vec<(usize, Vec<Location>)>) {
        self.places = places;
        self.places.sort_unstable_by_key(|&(address, _)| address);
    }

    /// Frees what only [`Self::add`] needs.
    pub(crate) fn finish(&mut self) {
        self.numbers = Numbers::default();
        self.ways.shrink_to_fit();
        self.states.finish();
    }

    /// The first argument of either entry.
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self) as usize
    }

    /// The address of an `extern "C"` function of the table, the way's number, and the address of the slots that
    /// [`Self::store_in`] was given. It gives the handler's result.
    pub fn stored_entry() -> usize {
        Self::leave_with_stored as *const () as usize
    }

    /// The address of an `extern "C"` function of the table and the way's number. It finds the live values where
    /// [`Self::locate`] said, and gives the handler's result.
    pub fn saving_entry() -> usize {
        exit_trampoline::<Self>()
    }

    /// # Safety
    /// `slots` points to the function's slots, in which those of that way's state have been stored.
    unsafe extern "C" fn leave_with_stored(&self, way: u32, slots: *const u64) -> u64 {
        let (description, nodes) = self.states.describe(self.ways[way as usize].state);
        let read = |node: &NodeId| {
            let index = self.slots.binary_search_by_key(node, |&(value, _)| value).expect("each live value has a slot");
            // SAFETY: the caller's promise.
            unsafe { slots.add(self.slots[index].1 as usize).read() }
        };
        let live: SmallVec<[u64; 32]> = nodes.iter().map(read).collect();
        self.take(way, &description, &live)
    }

    fn take(&self, way: u32, description: &ExitDescription, live: &[u64]) -> u64 {
        let speculation = self.ways[way as usize].speculation;
        (self.handler)(&Exit { description: &description.chosen(live), speculation, live })
    }
}

impl ExitTarget for ExitTable {
    unsafe extern "C" fn leave(table: *const (), way: u32, registers: &SavedRegisters) -> u64 {
        // SAFETY: code passes the address of its own table, which lives as long as it does.
        let table = unsafe { &*table.cast::<Self>() };
        let place = table.places.binary_search_by_key(&registers.return_address(), |&(address, _)| address);
        let (_, locations) = &table.places[place.expect("every call of the saving entry was located")];
        // SAFETY: the back end gave these locations for this call, whose frame is still on the stack.
        let read = |location: &Location| unsafe { location.read(registers) };
        let live: SmallVec<[u64; 32]> = locations.iter().map(read).collect();
        let (description, _) = table.states.describe(table.ways[way as usize].state);
        table.take(way, &description, &live)
    }
}
