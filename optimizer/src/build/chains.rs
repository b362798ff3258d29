//! Finds chains of array methods in the bytecode, and builds each as one loop. `passes::fusion` proves that right.
//!
//! A chain is straight code in which the array of each `filter` or `map` goes only to the next step. Between the calls
//! there may be instructions that load or make their arguments. Those are built first.

use fanjet_bytecode::{FunctionCode, Mutability, Op as Instruction, Reg};
use fanjet_graph::{NodeId, Origin};
use fanjet_heuristic::Mode;
use fanjet_runtime::ic::LoadPlan;
use fanjet_runtime::{ArrayMethod, FeedbackCell, Function, Intrinsic, PropertyKey, Protector, Traversal};
use fanjet_typefeedback::{CallTargets, Observed, Slot, SlotFamily, Word};

use super::Walker;
use crate::choices::{Chosen, Unfused};
use crate::compilation::FunctionData;
use crate::constants::value_of;
use crate::emit::{ChainStep, KnownStates, Site, States, StepCallback};
use crate::passes::{CHAIN_END, CHAIN_START, UNMADE_ARRAY};
use crate::values::JsValues;

/// One call of a chain, or the load of `length` that ends it.
#[derive(Clone, Copy)]
struct Link<'c> {
    pc: u32,
    method: Option<Method<'c>>,
}

#[derive(Clone, Copy)]
struct Method<'c> {
    traversal: Traversal,
    function: Function,
    slot: Slot,
    /// The site's own copy of the built-in.
    copy: &'c FunctionData,
}

impl Link<'_> {
    fn makes_array(self) -> bool {
        self.method.is_some_and(|method| matches!(method.traversal, Traversal::Filter | Traversal::Map))
    }
}

impl Method<'_> {
    /// Where the built-in calls back, which is its last call.
    fn callback_site(self) -> Option<(u32, Slot)> {
        self.copy.code.ops.iter().enumerate().rev().find_map(|(pc, instruction)| match *instruction {
            Instruction::Call { slot, .. } | Instruction::CallMethod { slot, .. } => Some((pc as u32, slot)),
            _ => None,
        })
    }

    fn callback_targets(self) -> Option<CallTargets> {
        let oracle = &self.copy.oracle;
        oracle.call_targets(oracle.id_of(SlotFamily::Call, self.callback_site()?.1)).seen()
    }

    /// What the bytecode of the callbacks that it has seen shows at once. That spares building the function twice.
    fn evident_obstacle(self) -> Option<Unfused> {
        let words = match self.callback_targets() {
            None => return Some(Unfused::NeverCalled),
            Some(CallTargets::Closures(words) | CallTargets::Cells(words)) => words,
            Some(CallTargets::Megamorphic) => return None,
        };
        let writes = |word: &Word| {
            let value = value_of(word.0);
            let cell = value.as_function().map(Function::cell).or_else(|| FeedbackCell::from_value(value));
            cell.is_some_and(|cell| cell.code().is_some_and(|code| assigns_outer_variable(code)))
        };
        // A shared helper's site mixes its callers, and one of them may be harmless.
        words.iter().all(writes).then_some(Unfused::Writes)
    }
}

fn assigns_outer_variable(code: &FunctionCode) -> bool {
    code.ops.iter().any(|instruction| match *instruction {
        Instruction::StoreContext { mutability: Mutability::Mutable, context, .. } => context == Reg::CONTEXT,
        Instruction::StoreGlobal { .. } => true,
        _ => false,
    })
}

/// Whether `instruction` may stand between two steps. The proof refuses those that turn out to call a getter.
fn prepares_arguments(instruction: Instruction) -> bool {
    matches!(
        instruction,
        Instruction::Move { .. }
            | Instruction::LoadInt { .. }
            | Instruction::LoadLiteral { .. }
            | Instruction::LoadConstant { .. }
            | Instruction::LoadContext { .. }
            | Instruction::CheckInitialized { .. }
            | Instruction::LoadGlobal { .. }
            | Instruction::LoadNamed { .. }
            | Instruction::CreateClosure { .. }
            | Instruction::CreateObject { .. }
            | Instruction::CreateArray { .. }
            | Instruction::CreateConstantArray { .. }
    )
}

impl<'c> Walker<'_, '_, 'c> {
    /// Builds the chain that starts with the call at `pc`, if there is one that can be fused. Gives its last instruction.
    pub(super) fn fuse_chain(&mut self, pc: u32) -> Option<u32> {
        let options = self.cx.options;
        if options.inlining == Mode::Off || !options.budgets.looks_at_arguments {
            return None;
        }
        let first = Link { pc, method: Some(self.method_at(pc)?) };
        let mut links = vec![first];
        while let Some(next) = links.last().filter(|last| last.makes_array()).and_then(|last| self.link_after(last.pc))
        {
            links.push(next);
        }
        if links.len() < 2 {
            return None;
        }
        let elements =
            self.source_elements(first).inspect_err(|&reason| self.note(pc, Chosen::Unfused(reason))).ok()?;
        for (index, link) in links.iter().enumerate() {
            if let Some(reason) = self.obstacle(*link, index == 0) {
                self.note(link.pc, Chosen::Unfused(reason));
                links.truncate(index);
                break;
            }
        }
        let last = links.get(1..)?.last()?.pc;
        self.note(pc, Chosen::Fused(links.len()));
        self.build_chain(&links, elements);
        Some(last)
    }

    fn origin_at(&self, position: u32) -> Origin {
        Origin { inlining: self.registers.inlining, position }
    }

    /// The method that the instruction at `pc` has always called, if it can be a step.
    fn method_at(&self, pc: u32) -> Option<Method<'c>> {
        let Instruction::CallMethod { args, slot, .. } = self.function.code.ops[pc as usize] else { return None };
        let oracle = &self.function.oracle;
        let id = oracle.id_of(SlotFamily::Call, slot);
        let copy = value_of(oracle.call_companion(id)?.0).as_function()?.cell();
        let CallTargets::Closures(targets) = oracle.call_targets(id).seen()? else { return None };
        let &[target] = &targets[..] else { return None };
        let function = value_of(target.0).as_function()?;
        let Intrinsic::Array(ArrayMethod::Traverse(traversal)) = function.intrinsic()? else { return None };
        let most_arguments = if traversal == Traversal::Reduce { 2 } else { 1 };
        let is_usual = (1..=most_arguments).contains(&args.iter().count())
            && function.cell().realm() == self.function.cell.realm()
            && copy.builtin()?.intrinsic == function.intrinsic();
        if !is_usual {
            return None;
        }
        let twin = self.function.feedback.twin_at(&self.cx.vm(), pc, copy);
        Some(Method { traversal, function, slot, copy: self.cx.function(twin.unwrap_or(copy)) })
    }

    fn name(&self, name: fanjet_bytecode::NameId) -> PropertyKey {
        self.cx.linked(self.function, |linked| linked.names[name.index()])
    }

    /// The step that is the only use of the array which the call at `previous` gives.
    fn link_after(&self, previous: u32) -> Option<Link<'c>> {
        let ops = &self.function.code.ops;
        let mut holders = vec![ops[previous as usize].writes()?];
        let mut loaded_method: Option<(Reg, PropertyKey)> = None;
        for pc in previous + 1..ops.len() as u32 {
            if self.jumps.contains_key(&pc) {
                return None;
            }
            let instruction = ops[pc as usize];
            let mut reads = 0;
            instruction.for_each_read(|reg| reads += usize::from(holders.contains(&reg)));
            let is_last_use = |holders: &[Reg]| {
                let is_dead =
                    |&reg: &Reg| instruction.writes() == Some(reg) || !self.function.liveness.is_live_after(pc, reg);
                reads == 1 && holders.iter().all(is_dead)
            };
            let dst = instruction.writes();
            match instruction {
                Instruction::CallMethod { callee, this, .. } if holders.contains(&this) && is_last_use(&holders) => {
                    let (_, key) = loaded_method.filter(|&(reg, _)| reg == callee)?;
                    let method = self.method_at(pc)?;
                    let plan = self.cx.plan(|vm| vm.plan_load(vm.realm_shapes().array, key))?;
                    let is_inherited = plan == LoadPlan::Constant(method.function.into());
                    return is_inherited.then_some(Link { pc, method: Some(method) });
                }
                Instruction::LoadNamed { dst, name, .. } if reads == 1 && loaded_method.is_none() => {
                    let key = self.name(name);
                    if key == self.cx.vm().names.length {
                        return is_last_use(&holders).then_some(Link { pc, method: None });
                    }
                    loaded_method = Some((dst, key));
                    holders.retain(|&reg| reg != dst);
                }
                Instruction::Move { dst, .. } if reads == 1 && loaded_method.is_none() => holders.push(dst),
                _ if reads == 0 && prepares_arguments(instruction) => {
                    holders.retain(|&reg| Some(reg) != dst);
                    if loaded_method.is_some_and(|(reg, _)| Some(reg) == dst) {
                        return None;
                    }
                }
                _ => return None,
            }
        }
        None
    }

    /// What the first step has seen of its source's elements.
    fn source_elements(&mut self, first: Link<'c>) -> Result<Observed, Unfused> {
        let (Instruction::CallMethod { this, .. }, Some(method)) =
            (self.function.code.ops[first.pc as usize], first.method)
        else {
            unreachable!("a chain starts with a call")
        };
        let source = self.registers.get(this);
        if self.site().short_list(source).is_some() {
            return Err(Unfused::ShortSource);
        }
        if !self.cx.relies_on(Protector::ArraySpecies) {
            return Err(Unfused::SpeciesChanged);
        }
        let array_shape = self.cx.vm().realm_shapes().array;
        let oracle = &method.copy.oracle;
        let mut elements = Observed::empty();
        for instruction in &method.copy.code.ops {
            let (Instruction::LoadKeyed { slot, .. } | Instruction::In { slot, .. }) = *instruction else { continue };
            let id = oracle.id_of(SlotFamily::Property, slot);
            let seen = oracle.receivers(id, None, self.cx).seen().ok_or(Unfused::NeverCalled)?;
            let oddities = Observed::HOLE | Observed::OUT_OF_BOUNDS | Observed::MEGAMORPHIC | Observed::UNCACHEABLE;
            if seen.shapes[..] != [array_shape] || seen.observed.intersects(oddities) {
                return Err(Unfused::OddSource);
            }
            elements |= seen.observed;
        }
        if self.site().may_guess_chain(elements) { Ok(elements) } else { Err(Unfused::GuessFailed) }
    }

    fn obstacle(&self, link: Link<'c>, is_first: bool) -> Option<Unfused> {
        match self.cx.chains.borrow().refusal(self.cx.site(self.origin_at(link.pc))) {
            Some(reason) if is_first && reason.allows_first_step() => None,
            Some(reason) => Some(reason),
            None => link.method?.evident_obstacle(),
        }
    }

    fn build_chain(&mut self, links: &[Link<'c>], elements: Observed) {
        let first = links[0].pc;
        let last = links[links.len() - 1].pc;
        let origins = links.iter().map(|link| self.origin_at(link.pc)).collect();
        let number = {
            let fused = &mut self.cx.chains.borrow_mut().fused;
            fused.push(origins);
            fused.len() as u64 - 1
        };
        // Until the checkpoint is forgotten, every guard of this function exits to this state.
        let state = self.registers.before(self.b);
        self.b.custom(&CHAIN_START, number, &[state]);

        let mut steps = Vec::new();
        let mut array = None;
        for pc in first..=last {
            self.b.origin = self.origin_at(pc);
            self.registers.pc = pc;
            let instruction = self.function.code.ops[pc as usize];
            let result = match (links.get(steps.len()), instruction) {
                (Some(&link), _) if link.pc == pc => {
                    steps.push(self.step_of(link, steps.is_empty()));
                    let Some(next) = links.get(steps.len()) else { break };
                    *array.insert(self.unmade_array(next.pc))
                }
                (Some(Link { method: Some(method), .. }), Instruction::LoadNamed { object, .. })
                    if Some(self.registers.get(object)) == array =>
                {
                    self.b.value(method.function)
                }
                _ => self.instruction(pc, instruction),
            };
            if !self.b.is_reachable() {
                return;
            }
            if let Some(dst) = instruction.writes() {
                self.registers.set(dst, result);
            }
        }

        self.b.origin = self.origin_at(first);
        let states = &mut KnownStates { before: state, waiting: state };
        let result = Site::new(self.cx, self.b, states).fused_loop(&steps, elements);
        self.b.custom(&CHAIN_END, number, &[]);
        if let Some(dst) = self.function.code.ops[last as usize].writes() {
            self.registers.set(dst, result);
        }
        self.registers.forget_checkpoint();
    }

    fn unmade_array(&mut self, reader: u32) -> NodeId {
        let index = self.cx.chains.borrow().readers.len();
        self.cx.chains.borrow_mut().readers.push(self.origin_at(reader));
        self.b.custom(&UNMADE_ARRAY, index as u64, &[])
    }

    /// The operands and the feedback of `link`, which is the current instruction.
    fn step_of(&mut self, link: Link<'c>, is_first: bool) -> ChainStep {
        let (Instruction::CallMethod { callee, this, args, .. }, Some(method)) =
            (self.function.code.ops[link.pc as usize], link.method)
        else {
            return ChainStep { position: link.pc, callback: None };
        };
        let arguments = self.registers.get_all(args.iter());
        let oracle = &self.function.oracle;
        let unit = self.cx.unit(self.registers.inlining);
        let frequency = oracle.call_frequency(oracle.id_of(SlotFamily::Call, method.slot), unit.frequency);
        let (pc, slot) = method.callback_site().expect("a step has called back");
        let inner = &method.copy.oracle;
        let frequency = inner.call_frequency(inner.id_of(SlotFamily::Call, slot), frequency);
        let feedback = self.site().feedback_at(method.callback_targets(), frequency, (method.copy.feedback, pc));
        let callback = StepCallback {
            traversal: method.traversal,
            // The methods of the unmade arrays are known.
            method: is_first.then(|| (self.registers.get(callee), method.function)),
            array: self.registers.get(this),
            function: arguments[0],
            initial: arguments.get(1).copied(),
            feedback,
        };
        ChainStep { position: link.pc, callback: Some(callback) }
    }
}
