//! Exits as patch points. All guards with one state share one, and pass the number of their way through a phi.

use fanjet_backend::ExitTable;
use fanjet_graph::{BranchHint, NodeId, Rep};
use fanjet_platform::processor::llvm::{PATCH_POINT_BYTES, PATCH_POINT_TAKES_SYMBOL};
use inkwell::AddressSpace;
use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;
use inkwell::values::{
    AnyValue, BasicMetadataValueEnum, BasicValueEnum, CallSiteValue, IntValue, OperandBundle, PhiValue, PointerValue,
};

use super::{Purpose, Translator, signature, symbol};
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
        let int = self.context.i32_type();
        let block = self.context.append_basic_block(self.function, "exit");
        self.ir.position_at_end(block);
        let way = self.ir.build_phi(int, "")?;
        let table = self
            .module
            .get_global(symbol::EXIT_TABLE)
            .unwrap_or_else(|| self.module.add_global(self.context.i64_type(), None, symbol::EXIT_TABLE));
        let arguments = [table.as_pointer_value().into(), way.as_basic_value().into()];
        let mut values = Vec::new();
        for &node in live {
            let value = self.value(node);
            values.push(if self.graph.rep(node) == Rep::Bool { self.resize(value, int.into(), false)? } else { value });
        }
        let call = if PATCH_POINT_TAKES_SYMBOL {
            let trampoline = self.declare(symbol::EXIT, signature(self.context, Rep::None, std::iter::empty()));
            self.patch_point(state, trampoline.as_global_value().as_pointer_value(), arguments, &values)?
        } else if self.purpose == Purpose::Linking {
            self.state_point(state, arguments, &values)?
        } else {
            let address = self.context.i64_type().const_int(ExitTable::saving_entry() as u64, false);
            self.patch_point(state, self.pointer(address)?, arguments, &values)?
        };
        self.ir.build_return(Some(&call.try_as_basic_value().unwrap_basic()))?;
        Ok((block, way))
    }

    fn patch_point(
        &self,
        state: usize,
        target: PointerValue<'c>,
        arguments: [BasicMetadataValueEnum<'c>; 2],
        live: &[BasicValueEnum<'c>],
    ) -> Result<CallSiteValue<'c>, Failure> {
        let word = self.context.i64_type();
        let int = self.context.i32_type();
        let mut operands: Vec<BasicMetadataValueEnum> = vec![
            word.const_int(state as u64, false).into(),
            int.const_int(PATCH_POINT_BYTES.into(), false).into(),
            target.into(),
            int.const_int(arguments.len() as u64, false).into(),
        ];
        operands.extend(arguments);
        operands.extend(live.iter().map(|&value| BasicMetadataValueEnum::from(value)));
        let ty = word.fn_type(&[word.into(), int.into(), target.get_type().into(), int.into()], true);
        self.call_named("llvm.experimental.patchpoint.i64", ty, &operands)
    }

    /// A plain call, which a linker can resolve. It too gets a record in the stack map, with three constants first.
    fn state_point(
        &self,
        state: usize,
        arguments: [BasicMetadataValueEnum<'c>; 2],
        live: &[BasicValueEnum<'c>],
    ) -> Result<CallSiteValue<'c>, Failure> {
        let parameters = [self.context.ptr_type(AddressSpace::default()).into(), self.context.i32_type().into()];
        let exit = self.declare(symbol::EXIT, self.context.i64_type().fn_type(&parameters, false));
        let live: Vec<_> = live.iter().map(|value| value.as_any_value_enum()).collect();
        let bundles = [OperandBundle::create("deopt", &live)];
        let call = self.ir.build_direct_call_with_operand_bundles(exit, &arguments, &bundles, "")?;
        let id = self.context.create_string_attribute("statepoint-id", &state.to_string());
        call.add_attribute(AttributeLoc::Function, id);
        Ok(call)
    }
}
