//! Reads the stack of a sample, and names what is on it.

use std::sync::Arc;

use fanjet_bytecode::{Op as Instruction, RuntimeFn};
use fanjet_explain::{SiteKind, Tier};
use fanjet_runtime::profile::{Activity, Level};
use fanjet_runtime::{FeedbackCell, Function, Vm};
use fanjet_typefeedback::{CallSlot, CallTargets};
use rustc_hash::FxHashMap;

use super::calls::{cell_of, is_call};
use super::catalog::{Catalog, FunctionId};

/// One frame of a sample.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Script { function: FunctionId, pc: u32, tier: Tier },
    Work(SiteKind, Arc<str>),
}

/// What the feedback knows of a call of a built-in that is written in JavaScript, whose runs nothing else counts.
#[derive(Clone, Copy, Default)]
pub struct Loop {
    pub calls: u32,
    pub steps_per_call: u32,
}

pub struct Frames {
    /// By the address of the `Builtin`.
    method_names: FxHashMap<usize, Arc<str>>,
    pub loops: FxHashMap<(FunctionId, u32), Loop>,
}

fn operation_name(instruction: Instruction) -> Option<&'static str> {
    use Instruction as I;
    Some(match instruction {
        I::CopyObject { .. } | I::CopyProperties { .. } => "object spread",
        I::Runtime { function, .. } => match function {
            RuntimeFn::CopyDataProperties => "object spread",
            RuntimeFn::AppendSpread => "array spread",
            RuntimeFn::DeleteProperty => "delete",
            RuntimeFn::ForInKeys => "for-in",
            RuntimeFn::CreateClass => "class definition",
            RuntimeFn::DirectEval => "eval",
            _ => return None,
        },
        I::CallSpread { .. } | I::ConstructSpread { .. } => "spread arguments",
        I::LoadKeyed { .. } | I::StoreKeyed { .. } | I::DefineKeyed { .. } | I::In { .. } => "access by a computed key",
        I::ToString { .. } => "conversion to a string",
        I::Throw { .. } => "throw",
        I::Add { .. } | I::AddInt { .. } => "the operator +",
        I::Compare { .. } => "comparison",
        _ if instruction.as_compare_jump().is_some() => "comparison",
        _ if instruction.as_binary().is_some() => "arithmetic on BigInts or mixed types",
        _ => return None,
    })
}

fn call_slot(vm: &Vm, cell: FeedbackCell, pc: u32) -> Option<&CallSlot> {
    let instruction = cell.code()?.ops[pc as usize];
    let slot = instruction.slot().filter(|_| is_call(instruction))?;
    Some(&cell.linked(vm)?.vector.calls[slot.index()])
}

/// The name of a host's function. A sample must not allocate, so one that is made on first use stays unknown.
fn name_in_property(vm: &Vm, function: Function) -> Option<Arc<str>> {
    let shape = vm.shape(function.shape());
    let is_name = |&index: &usize| shape.property_at(index).is_some_and(|(key, _)| key == vm.names.name);
    let index = (0..shape.slot_count()).find(is_name)?;
    Some(function.value_at(vm, index).as_string()?.to_string().into())
}

impl Frames {
    pub fn new(vm: &Vm) -> Self {
        let method_names = vm.method_names().into_iter().map(|(address, name)| (address, name.into())).collect();
        Self { method_names, loops: FxHashMap::default() }
    }

    fn method_name(&self, cell: FeedbackCell) -> Option<Arc<str>> {
        self.method_names.get(&std::ptr::from_ref(cell.builtin()?).addr()).cloned()
    }

    fn builtin_name(&self, cell: FeedbackCell) -> Option<Arc<str>> {
        self.method_name(cell).or_else(|| Some(cell.builtin()?.name).filter(|name| !name.is_empty()).map(Arc::from))
    }

    /// What the engine does for instruction `pc` of `cell`. Native code calls many built-ins in forms of their own.
    fn work_for(&self, vm: &Vm, cell: FeedbackCell, pc: u32) -> Option<Step> {
        let only_target = |slot: &CallSlot| match slot.targets() {
            CallTargets::Closures(words) | CallTargets::Cells(words) if words.len() == 1 => cell_of(words[0]),
            _ => None,
        };
        // In `f.call(..)` and `f.apply(..)`, the instruction before has noted `f`.
        let slot = match cell.code()?.ops[pc.saturating_sub(1) as usize] {
            Instruction::NoteCallee { slot, .. } => Some(&cell.linked(vm)?.vector.calls[slot.index()]),
            _ => call_slot(vm, cell, pc),
        };
        let callee = slot.and_then(only_target);
        match callee.and_then(|callee| self.builtin_name(callee)) {
            Some(name) => Some(Step::Work(SiteKind::BuiltIn, name)),
            None => Some(Step::Work(SiteKind::Operation, operation_name(cell.code()?.ops[pc as usize])?.into())),
        }
    }

    /// The stack, innermost first, and whether it has more than about `limit` frames.
    pub fn read(&mut self, vm: &mut Vm, catalog: &mut Catalog, limit: usize) -> (Vec<Step>, bool) {
        let mut levels: Vec<Level> = vm.profiled_stack().take(limit + 1).collect();
        let is_cut = levels.len() > limit;
        if let Some((site, activity)) = vm.take_finished_activity()
            && let Some(Level::Activation { frames, .. }) = levels.first()
            && let Some(&(cell, pc)) = frames.first().filter(|(cell, _)| cell.is_user_code())
            && cell.code().is_some_and(|code| vm.tally_site(code, pc) == site)
        {
            let pattern = matches!(activity, Activity::Pattern(_)).then_some(activity);
            levels.splice(..0, pattern.into_iter().chain([Activity::Instruction]).map(Level::Activity));
        }
        let mut reading = Reading { steps: Vec::new(), is_in_instruction: false, builtin: None };
        for level in levels {
            match level {
                Level::Activity(activity) => self.add_activity(vm, &mut reading, activity),
                Level::Activation { is_native, frames } => {
                    let owner = frames.iter().rposition(|(cell, _)| cell.is_user_code());
                    let own_tier = if is_native { Tier::Optimized } else { Tier::Interpreted };
                    for (index, (cell, pc)) in frames.into_iter().enumerate() {
                        let tier = if Some(index) == owner { own_tier } else { Tier::Inlined };
                        self.add_frame(vm, catalog, &mut reading, (cell, pc), tier);
                    }
                }
            }
        }
        (reading.steps, is_cut)
    }

    fn add_activity(&self, vm: &Vm, reading: &mut Reading, activity: Activity) {
        match activity {
            Activity::Pattern(pattern) => reading.steps.push(Step::Work(SiteKind::RegularExpression, pattern)),
            // One that has called something is only the way there.
            Activity::Instruction => {
                reading.is_in_instruction =
                    reading.steps.iter().all(|step| matches!(step, Step::Work(SiteKind::RegularExpression, _)));
            }
            Activity::Builtin(function) => {
                let name = self.builtin_name(function.cell()).or_else(|| name_in_property(vm, function));
                reading.add_builtin(name.filter(|name| !name.is_empty()), self.method_name(function.cell()).is_some());
            }
        }
    }

    fn add_frame(
        &mut self,
        vm: &Vm,
        catalog: &mut Catalog,
        reading: &mut Reading,
        (cell, pc): (FeedbackCell, u32),
        tier: Tier,
    ) {
        let is_in_instruction = std::mem::take(&mut reading.is_in_instruction);
        if !cell.is_user_code() {
            reading.add_builtin(self.builtin_name(cell), self.method_name(cell).is_some());
            let steps = cell.linked(vm).and_then(|linked| {
                let most = linked.vector.calls.iter().map(|call| call.count()).max()?;
                most.checked_div(linked.vector.invocations)
            });
            if let Some(builtin) = &mut reading.builtin {
                builtin.steps_per_call = builtin.steps_per_call.max(steps);
            }
            return;
        }
        if is_in_instruction {
            reading.steps.extend(self.work_for(vm, cell, pc));
        }
        let function = catalog.id(cell);
        if let Some(OpenBuiltin { steps_per_call: Some(steps), .. }) = reading.builtin.take() {
            let calls = [cell, cell.family()]
                .into_iter()
                .filter_map(|cell| call_slot(vm, cell, pc))
                .map(|slot| slot.count())
                .max();
            let known = self.loops.entry((function, pc)).or_default();
            known.calls = known.calls.max(calls.unwrap_or(0));
            known.steps_per_call = known.steps_per_call.max(steps);
        }
        reading.steps.push(Step::Script { function, pc, tier });
    }
}

struct Reading {
    steps: Vec<Step>,
    /// The next frame's instruction is itself what runs.
    is_in_instruction: bool,
    /// Present while the latest step is a built-in.
    builtin: Option<OpenBuiltin>,
}

struct OpenBuiltin {
    is_method: bool,
    steps_per_call: Option<u32>,
}

impl Reading {
    /// The helpers that a built-in is made of count as that built-in.
    fn add_builtin(&mut self, name: Option<Arc<str>>, is_method: bool) {
        let Some(name) = name else { return };
        let step = Step::Work(SiteKind::BuiltIn, name);
        let helper = self.builtin.take_if(|inner| !inner.is_method || self.steps.last() == Some(&step));
        if helper.is_some() {
            self.steps.pop();
        }
        self.steps.push(step);
        self.builtin = Some(OpenBuiltin { is_method, steps_per_call: helper.and_then(|helper| helper.steps_per_call) });
    }
}
