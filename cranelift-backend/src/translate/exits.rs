//! Exits as jumps to one call. Cranelift cannot say where values are, so those that exits need are kept in [`Slots`].
//!
//! No value is live at an exit, and each has a block of its own that comes last in Cranelift's order. So exits cut no
//! live range into pieces, which is what the register allocator spends its time on.

use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, StackSlot, Value};
use fanjet_backend::{ExitTable, SlotStore, Slots};
use fanjet_graph::NodeId;

use super::{ACCESS, Translator};

/// The exits of one function.
pub(super) struct Exits {
    /// Those that are still to be made, last first.
    stores: Vec<SlotStore>,
    slot_count: u32,
    /// It has the slots, and then the number of the way that is being taken.
    frame: Option<StackSlot>,
    /// The block that makes the call.
    call: Option<Block>,
    /// The block of each guard, and the number of its way.
    guards: Vec<(Block, u32)>,
}

impl Exits {
    pub fn new(Slots { mut stores, count }: Slots) -> Self {
        stores.reverse();
        Self { stores, slot_count: count, frame: None, call: None, guards: Vec::new() }
    }

    fn way_offset(&self) -> i32 {
        8 * self.slot_count as i32
    }
}

impl Translator<'_> {
    /// Makes the stores that follow `node`.
    pub(super) fn store_for_exits(&mut self, node: NodeId) {
        while let Some(store) = self.exits.stores.pop_if(|store| store.after == node) {
            let value = self.value(store.value);
            let value = if self.ir.func.dfg.value_type(value) == I8 { self.resize(value, I32, false) } else { value };
            let frame = self.exit_frame();
            self.ir.ins().store(ACCESS, value, frame, 8 * store.slot as i32);
        }
    }

    fn exit_frame(&mut self) -> Value {
        let frame = self.exits.frame.unwrap_or_else(|| self.new_slot(8 * (self.exits.slot_count + 1)));
        self.exits.frame = Some(frame);
        self.ir.ins().stack_addr(I64, frame, 0)
    }

    pub(super) fn exit(&mut self, node: NodeId) {
        let way = self.table.way(self.graph, node);
        self.leave(way);
    }

    pub(super) fn guard(&mut self, node: NodeId) {
        let failed = self.condition(self.graph.input(node, 0), false);
        self.exit_if(node, failed);
    }

    pub(super) fn exit_if(&mut self, node: NodeId, condition: Value) {
        let exit = self.cold_block();
        let rest = self.continuation();
        self.exits.guards.push((exit, self.table.way(self.graph, node)));
        self.ir.ins().brif(condition, exit, &[], rest, &[]);
        self.begin(rest);
    }

    fn leave(&mut self, way: u32) {
        let way = self.constant(I32, way.into());
        let frame = self.exit_frame();
        self.ir.ins().store(ACCESS, way, frame, self.exits.way_offset());
        let call = self.exits.call.unwrap_or_else(|| self.cold_block());
        self.exits.call = Some(call);
        self.ir.ins().jump(call, &[]);
    }

    pub(super) fn finish_exits(&mut self) {
        for (block, way) in std::mem::take(&mut self.exits.guards) {
            self.begin(block);
            self.leave(way);
        }
        let Some(call) = self.exits.call else { return };
        self.begin(call);
        let table = self.constant(I64, self.table.address() as u64);
        let frame = self.exit_frame();
        let way = self.ir.ins().load(I32, ACCESS, frame, self.exits.way_offset());
        let result = self.call_helper(ExitTable::stored_entry() as *const (), &[table, way, frame], I64);
        self.ir.ins().return_(&[result]);
    }
}
