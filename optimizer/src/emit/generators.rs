//! Generators as plain memory, which escape analysis can remove once their body is inlined.

use fanjet_bytecode::{GeneratorLayout, Reg};
use fanjet_graph::{BranchHint, Builder, Condition, Field, FieldFlags, IntOp, NodeId, Op, Operator, Rep};
use fanjet_runtime::ic::LoadPlan;
use fanjet_runtime::{CellKind, FeedbackCell, Generator, GeneratorState, Intrinsic, ShapeId, Value};
use fanjet_typefeedback::{CallSlot, CallTargets, Slot, SlotFamily, Word};

use super::Site;
use super::allocation::Cell;
use crate::claims::{self, Proved};
use crate::compilation::Compilation;
use crate::constants::value_of;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues, UNBOX_INT32};
use crate::{fields, natives, types};

/// What a slot holds while it holds no register. A pass chooses the value.
pub static VACANT: Operator = Operator::pure("Vacant", Rep::Tagged);

/// A slot of the generators of `body`. What it holds depends on the body, so each body has a key of its own.
pub fn generator_slot(cx: &Compilation, body: FeedbackCell, slot: u32) -> Field {
    Field { key: cx.context_field_of(body).key, ..fields::GENERATOR_SLOT.at(slot) }
}

/// Likewise, for a slot that is written only when the generator is made.
pub fn fixed_generator_slot(cx: &Compilation, body: FeedbackCell, slot: u32) -> Field {
    generator_slot(cx, body, slot).with(FieldFlags::IMMUTABLE)
}

/// The depth bits of the state of a generator that is suspended in a `yield*` of the object `delegate`.
pub fn delegation_depth(b: &mut Builder, delegate: NodeId) -> NodeId {
    let kind = b.load(fields::KIND, delegate);
    let is_generator = b.is(kind, CellKind::Generator as u64);
    let one_deeper = |b: &mut Builder| {
        let state = b.load(fields::GENERATOR_STATE, delegate);
        let depth = b.int_with(IntOp::ShiftRightUnsigned, state, GeneratorState::DEPTH_SHIFT.into());
        let deeper = b.int_with(IntOp::Add, depth, 1);
        let is_counted = b.compare_with(Condition::Below, depth, GeneratorState::DEEP.into());
        let deep = b.int32(GeneratorState::DEEP as i32);
        let depth = b.select(is_counted, deeper, deep);
        b.int_with(IntOp::ShiftLeft, depth, GeneratorState::DEPTH_SHIFT.into())
    };
    b.choose(is_generator, BranchHint::None, one_deeper, |b| b.int32(0))
}

impl Compilation<'_> {
    /// Whether `cell` is a built-in that resumes generators, or a body that has not called its own generator function.
    pub fn is_pipeline_stage(&self, cell: FeedbackCell) -> bool {
        let Some(code) = cell.code() else { return false };
        if code.generator.is_none() {
            let intrinsic = cell.builtin().and_then(|builtin| builtin.intrinsic);
            return intrinsic.is_some_and(Intrinsic::resumes);
        }
        let owner = cell.only_closure().and_then(|body| FeedbackCell::from_value(body.context()));
        let is_owner = |word: &Word| {
            let target = value_of(word.0);
            target.as_function().map(|function| function.cell().family()).or(FeedbackCell::from_value(target)) == owner
        };
        let calls_owner = |call: &CallSlot| match call.targets() {
            CallTargets::Closures(targets) | CallTargets::Cells(targets) => targets.iter().any(is_owner),
            CallTargets::Megamorphic => false,
        };
        cell.linked(&self.vm()).is_none_or(|linked| !linked.vector.calls.iter().any(calls_owner))
    }
}

impl Site<'_, '_, '_> {
    /// `values` are the registers from the first parameter on.
    pub fn create_generator(&mut self, callee: NodeId, values: &[NodeId], slot: Slot) -> NodeId {
        let function = self.unit.function;
        self.seen(function.oracle.word(function.oracle.id_of(SlotFamily::Word, slot)));
        if !self.b.is_reachable() {
            return callee;
        }
        let body = function.cell.generator_body(&mut self.cx.vm(), slot);
        let layout = body.code().and_then(|code| code.generator.as_deref()).expect("a body has a layout");
        let (shape, has_stand_in) = self.generator_shape(callee);

        let b = &mut *self.b;
        let undefined = b.undefined();
        let vacant = b.custom(&VACANT, 0, &[]);
        let mut slots: Vec<(Field, NodeId)> =
            (0..layout.slot_count).map(|slot| (generator_slot(self.cx, body.cell(), slot), vacant)).collect();
        if layout.delegates() {
            slots[GeneratorLayout::LINK_SLOT as usize].1 = undefined;
        }
        for saved in layout.fixed.iter().chain(&*layout.points[GeneratorLayout::START as usize].saved) {
            let value = values.get(saved.reg.index() - Reg::FIRST_PARAMETER.index());
            slots[saved.slot as usize].1 = value.copied().unwrap_or(undefined);
        }
        for saved in &layout.fixed {
            slots[saved.slot as usize].0 = fixed_generator_slot(self.cx, body.cell(), saved.slot);
        }

        let size = Generator::SLOTS_OFFSET + slots.len() * size_of::<Value>();
        let no_flags = b.int32(0);
        let mut cell = Cell::new(b, "generator", size, ShapeId::NONE, CellKind::Generator, no_flags);
        cell.set_shape(shape);
        cell.set(fields::STORAGE, b.value(Value::HOLE));
        cell.set(fields::GENERATOR_STATE, b.int32(GeneratorLayout::START as i32));
        cell.set(fields::GENERATOR_HAS_STAND_IN, b.int32(has_stand_in.into()));
        cell.set(fields::GENERATOR_DELEGATE_SLOT, b.int32(0));
        cell.set(fields::GENERATOR_BODY, b.value(body));
        cell.set(fields::GENERATOR_FUNCTION, callee);
        for (field, value) in slots {
            cell.set(field, value);
        }
        cell.allocate(b, Op::Allocate)
    }

    /// The shape of a new generator of `callee`, and whether it has a stand-in for its prototype.
    fn generator_shape(&mut self, callee: NodeId) -> (NodeId, bool) {
        let cx = self.cx;
        let shared = cx.vm().watch_generator_template(self.unit.function.cell);
        cx.depend_on(shared.and_then(|(_, watchpoint)| watchpoint));
        let own = || {
            let function = self.b.graph.known_value(callee)?.as_object()?;
            let LoadPlan::Constant(prototype) = cx.plan(|vm| vm.plan_load_from(function, vm.names.prototype))? else {
                return None;
            };
            Some(cx.vm().generator_template(prototype.as_object()?))
        };
        match shared.map(|(template, _)| template).or_else(own) {
            Some(template) => {
                cx.keep_shape(template.shape);
                (self.b.int32(template.shape.0 as i32), template.has_stand_in)
            }
            None => {
                let shape = self.call(&natives::GENERATOR_SHAPE, &[callee]);
                (self.b.custom(&UNBOX_INT32, 0, &[shape]), false)
            }
        }
    }

    pub fn generator_body(&mut self, value: NodeId) -> NodeId {
        if !self.attempt(Guess::Shape) {
            return self.call(&natives::GENERATOR_BODY, &[value]);
        }
        self.require_type(value, types::CELL);
        let kind = self.proved(&claims::CELL, value).load(self.b, fields::KIND);
        let wanted = self.b.int32(CellKind::Generator as i32);
        let is_generator = self.b.compare(Condition::Equal, kind, wanted);
        self.guard(is_generator, Guess::Shape);
        let speculation = self.speculation(Guess::Shape);
        Proved::new(self.b, &claims::KIND, value, &[wanted], speculation).load(self.b, fields::GENERATOR_BODY)
    }
}
