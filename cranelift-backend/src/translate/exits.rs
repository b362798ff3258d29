//! Exits as stores of their live values, and one call.
//!
//! Cranelift cannot say where values are, so they are stored, and stores would be most of the code. Each exit lists
//! its values oldest first, and neighbouring exits differ only in their newest. So the lists form a tree by their
//! common beginnings: an exit enters at its leaf, and stores each branch on its way to the root, which makes the call.

use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, StackSlot, Value};
use fanjet_backend::ExitTable;
use fanjet_graph::NodeId;

use super::{ACCESS, Translator};

/// The exit of one state.
pub(super) struct Leaf {
    /// It takes the number of the way.
    block: Block,
    live: Vec<NodeId>,
}

impl Translator<'_> {
    pub(super) fn exit(&mut self, node: NodeId) {
        let (exit, way) = self.way_out(node);
        self.ir.ins().jump(exit, &[way]);
    }

    pub(super) fn guard(&mut self, node: NodeId) {
        let (exit, way) = self.way_out(node);
        let rest = self.continuation();
        self.branch(self.graph.input(node, 0), (rest, &[]), (exit, &[way]));
        self.begin(rest);
    }

    pub(super) fn exit_if(&mut self, node: NodeId, condition: Value) {
        let (exit, way) = self.way_out(node);
        let rest = self.continuation();
        self.ir.ins().brif(condition, exit, &[way], rest, &[]);
        self.begin(rest);
    }

    fn way_out(&mut self, node: NodeId) -> (Block, BlockArg) {
        let way = self.table.add(self.graph, node);
        if let Some(live) = way.new_live_values {
            let block = self.exit_block();
            self.leaves.push(Leaf { block, live });
        }
        (self.leaves[way.state].block, self.constant(I32, way.number.into()).into())
    }

    fn exit_block(&mut self) -> Block {
        let block = self.cold_block();
        self.ir.func.dfg.append_block_param(block, I32);
        block
    }

    pub(super) fn finish_exits(&mut self) {
        let mut leaves = std::mem::take(&mut self.leaves);
        let Some(most) = leaves.iter().map(|leaf| leaf.live.len()).max() else { return };
        leaves.sort_by(|a, b| a.live.cmp(&b.live));
        let buffer = self.new_slot(8 * most.max(1) as u32);
        let root = self.exit_block();
        // Each item is some leaves, how many values they all begin with, and the block that stores those.
        let mut pending = vec![(&leaves[..], 0, root)];
        while let Some((leaves, stored, parent)) = pending.pop() {
            let go_on_alike =
                |a: &Leaf, b: &Leaf| a.live.get(stored).is_some_and(|next| b.live.get(stored) == Some(next));
            for group in leaves.chunk_by(go_on_alike) {
                let first = &group[0];
                let last = &group[group.len() - 1];
                let common = first.live.iter().zip(&last.live).take_while(|(a, b)| a == b).count();
                let block = if group.len() == 1 { first.block } else { self.exit_block() };
                self.store_values(block, &first.live[..common], stored, buffer, parent);
                if group.len() > 1 {
                    pending.push((group, common, block));
                }
            }
        }
        self.begin(root);
        let way = self.ir.func.dfg.block_params(root)[0];
        let table = self.constant(I64, self.table.address() as u64);
        let live = self.ir.ins().stack_addr(I64, buffer, 0);
        let result = self.call_helper(ExitTable::stored_entry() as *const (), &[table, way, live], I64);
        self.ir.ins().return_(&[result]);
    }

    fn store_values(&mut self, block: Block, live: &[NodeId], first: usize, buffer: StackSlot, next: Block) {
        self.begin(block);
        for (index, &node) in live.iter().enumerate().skip(first) {
            let value = self.value(node);
            let value = if self.ir.func.dfg.value_type(value) == I8 { self.resize(value, I32, false) } else { value };
            let address = self.ir.ins().stack_addr(I64, buffer, 0);
            self.ir.ins().store(ACCESS, value, address, 8 * index as i32);
        }
        let way = self.ir.func.dfg.block_params(block)[0];
        self.ir.ins().jump(next, &[way.into()]);
    }
}
