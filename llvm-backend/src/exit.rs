//! What happens when a guard fails: the live values are read from the machine and handed to the client.

use fanjet_graph::{Exit, ExitDescription, ExitHandler, SpeculationId};
use smallvec::SmallVec;

use crate::stack_map::{Location, Malformed, Record};
use crate::x86_64::{PATCH_POINT_BYTES, SavedRegisters};

/// The exits of one function.
pub(crate) struct ExitTable {
    pub handler: ExitHandler,
    /// By patch point id.
    pub exits: Vec<ExitDescription>,
    /// By return address, since LLVM may copy a patch point.
    places: Vec<(usize, Record)>,
}

impl ExitTable {
    pub fn new(handler: ExitHandler, exits: Vec<ExitDescription>) -> Self {
        Self { handler, exits, places: Vec::new() }
    }

    pub fn locate(&mut self, entry: usize, records: Vec<Record>) -> Result<(), Malformed> {
        let is_saved = |location: &Location| match *location {
            Location::Register(number) | Location::Address(number, _) | Location::Memory(number, ..) => {
                SavedRegisters::knows(number)
            }
            Location::Constant(_) => true,
        };
        if !records.iter().flat_map(|record| &record.locations).all(is_saved) {
            return Err(Malformed("a value is in a register that exits do not save"));
        }
        self.places =
            records.into_iter().map(|record| (entry + (record.offset + PATCH_POINT_BYTES) as usize, record)).collect();
        self.places.sort_unstable_by_key(|&(address, _)| address);
        Ok(())
    }
}

/// Called by the trampoline. The values also stay in `registers` and the frame, where a conservative collector sees them.
pub(crate) extern "C" fn leave(table: &ExitTable, speculation: u32, registers: &SavedRegisters) -> u64 {
    let place = table.places.binary_search_by_key(&registers.return_address, |&(address, _)| address);
    let record = &table.places[place.expect("every patch point has a stack map record")].1;
    let address = |register: u16, offset: i32| registers.get(register).wrapping_add_signed(offset.into());
    let read = |location: &Location| match *location {
        Location::Register(register) => registers.get(register),
        Location::Address(register, offset) => address(register, offset),
        Location::Constant(bits) => bits,
        Location::Memory(register, offset, size) => {
            let mut bytes = [0; 8];
            // SAFETY: LLVM says that this slot of the exiting frame, which is still on the stack, holds `size <= 8` bytes.
            unsafe { bytes.as_mut_ptr().copy_from_nonoverlapping(address(register, offset) as *const u8, size.into()) };
            u64::from_le_bytes(bytes)
        }
    };
    let live: SmallVec<[u64; 32]> = record.locations.iter().map(read).collect();
    (table.handler)(&Exit {
        description: &table.exits[record.id as usize],
        speculation: SpeculationId(speculation),
        live: &live,
    })
}
