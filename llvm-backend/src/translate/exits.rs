//! Exits as patch points. All guards with one state share one, and pass the number of their way through a phi.

use fanjet_graph::{BranchHint, NodeId, Rep};
use fanjet_platform::processor::llvm::PATCH_POINT_BYTES;
use inkwell::AddressSpace;
use inkwell::basic_block::BasicBlock;
use inkwell::values::{BasicMetadataValueEnum, IntValue, PhiValue};

use super::{Translator, signature, symbol};
use crate::failure::Failure;

impl<'c> Translator<'c, '_> {
    pub(super) fn exit(&mut self, node: NodeId) -> Result<(), Failure> {
        let exit = self.edge_to_exit(node)?;
        self.ir.build_unconditional_branch(exit)?;
        Ok(())
    }

    /// Takes the exit of `node` if `condition` is `outcome`.
    pub(super) fn exit_when(&mut self, node: NodeId, condition: IntValue<'c>, outcome: bool) -> Result<(), Failure> {
        let exit = self.edge_to_exit(node)?;
        let rest = self.new_block();
        match outcome {
            true => self.branch(condition, BranchHint::Unlikely, exit, rest)?,
            false => self.branch(condition, BranchHint::Likely, rest, exit)?,
        }
        self.ir.position_at_end(rest);
        Ok(())
    }

    fn edge_to_exit(&mut self, node: NodeId) -> Result<BasicBlock<'c>, Failure> {
        let here = self.current();
        let way = self.table.add(self.graph, node);
        if let Some(live) = way.new_live_values {
            let exit = self.exit_block(way.state, &live)?;
            self.exit_blocks.push(exit);
            self.ir.position_at_end(here);
        }
        let (block, ways) = self.exit_blocks[way.state];
        ways.add_incoming(&[(&self.context.i32_type().const_int(way.number.into(), false), here)]);
        Ok(block)
    }

    fn exit_block(&self, state: usize, live: &[NodeId]) -> Result<(BasicBlock<'c>, PhiValue<'c>), Failure> {
        let word = self.context.i64_type();
        let int = self.context.i32_type();
        let pointer = self.context.ptr_type(AddressSpace::default());
        let block = self.context.append_basic_block(self.function, "exit");
        self.ir.position_at_end(block);
        let way = self.ir.build_phi(int, "")?;
        let trampoline = self.declare(symbol::EXIT, signature(self.context, Rep::None, std::iter::empty()));
        let table = self
            .module
            .get_global(symbol::EXIT_TABLE)
            .unwrap_or_else(|| self.module.add_global(word, None, symbol::EXIT_TABLE));
        let mut arguments: Vec<BasicMetadataValueEnum> = vec![
            word.const_int(state as u64, false).into(),
            int.const_int(PATCH_POINT_BYTES.into(), false).into(),
            trampoline.as_global_value().as_pointer_value().into(),
            int.const_int(2, false).into(),
            table.as_pointer_value().into(),
            way.as_basic_value().into(),
        ];
        for &node in live {
            let value = self.value(node);
            arguments.push(
                if self.graph.rep(node) == Rep::Bool { self.resize(value, int.into(), false)? } else { value }.into(),
            );
        }
        let ty = word.fn_type(&[word.into(), int.into(), pointer.into(), int.into()], true);
        let result = self.call_named("llvm.experimental.patchpoint.i64", ty, &arguments)?;
        self.ir.build_return(Some(&result.try_as_basic_value().unwrap_basic()))?;
        Ok((block, way))
    }
}
