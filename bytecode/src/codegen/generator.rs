//! Synchronous generators, as state machines: the body, `yield` and `yield*`. See [`crate::generator`].
//!
//! The body numbers its registers as the generator function does, so a variable has one register in both.

use std::sync::Arc;

use fanjet_typefeedback::SiteKind;
use oxc_ast::ast::{FunctionBody, YieldExpression};
use rustc_hash::FxHashMap;

use super::Generator;
use super::builder::{At, Builder};
use super::control::Exit;
use super::function::Signature;
use super::iteration::Iterator;
use crate::code::Body;
use crate::scope::Name;
use crate::{
    Bytecode, ErrorKind, FunctionCode, FunctionKind, GeneratorLayout, Literal, Liveness, NotOptimizable, Op, Reg, Regs,
    ResumeMode, ResumePoint, RuntimeFn, SavedRegister, Test,
};

/// The value and the mode.
const BODY_PARAMETERS: usize = 2;
/// Bounds the analysis of a body, in instructions times registers.
const MAX_ANALYSIS: usize = 1 << 25;
/// Bounds its tables, in resume points times registers.
const MAX_TABLES: usize = 1 << 18;

/// Each use of a register has a slot of its own, which helps an optimizer, unless that takes more slots than this.
const MAX_SEPARATE_SLOTS: u32 = 32;

/// A resume point, before it is known what is live there.
pub(super) struct Suspension {
    pc: u32,
    received: Reg,
    delegate: Option<Iterator>,
    contexts: Vec<Reg>,
    /// It tells apart the uses of one register.
    taken_at: Vec<u32>,
}

impl<'a> Generator<'a> {
    /// A register of the generator function that its body can have too. The fixed ones are the body's own.
    pub fn lasting_copy(&mut self, fixed: Reg) -> Reg {
        let copy = self.b.variable();
        self.b.mov(copy, fixed);
        copy
    }

    /// Ends a generator function, whose parameters and variables are ready, and generates its body.
    pub fn generator_body(&mut self, body: &FunctionBody<'a>, at: At) {
        let inner = self.b.with_same_registers(BODY_PARAMETERS);
        let outer = std::mem::replace(&mut self.b, inner);
        self.state_machine(body, at);
        let inner = std::mem::replace(&mut self.b, outer);
        let code = self.body_code(inner, at);
        self.b.children.push(Arc::new(code));

        let first = Reg::FIRST_PARAMETER;
        let values = Regs { first, count: (self.b.mark() - first.index()) as u16 };
        let dst = self.b.temp();
        let slot = self.site(at, SiteKind::Cache);
        self.b.emit(Op::CreateGenerator { dst, callee: Reg::CALLEE, values, slot });
        self.b.emit(Op::Return { src: dst });
    }

    fn state_machine(&mut self, body: &FunctionBody<'a>, at: At) {
        let result = self.b.temps(2);
        let value = result.first;
        let mode = result.at(1);
        let abrupt = self.b.label();
        let epilogue = self.b.label();
        self.f.epilogue = Some((value, epilogue));

        let incoming = Regs { first: Reg::CALLEE, count: Reg::FIRST_PARAMETER.0 + BODY_PARAMETERS as u16 };
        let slot = self.site(at, SiteKind::Test);
        self.b.emit(Op::Resume { incoming, slot });
        self.b.emit(Op::Runtime { function: RuntimeFn::ResumeIndirectly, dst: value, args: incoming });
        self.b.emit(Op::Return { src: value });

        let start = self.b.pc();
        self.b.reopen();
        self.resume_point(value, None);
        self.jump_if(Test::Truthy, true, mode, abrupt);
        self.load_literal(Literal::Undefined, value);
        self.b.jump(epilogue);

        self.b.reopen();
        self.resume_point(value, None);
        self.jump_if(Test::Truthy, true, mode, abrupt);
        self.statements(&body.statements);
        self.return_undefined();

        self.b.at = at;
        self.b.bind(abrupt);
        self.b.switch(mode, ResumeMode::Return as i32, vec![epilogue]);
        self.b.emit(Op::Throw { rethrow: true, src: value });
        let handler = self.b.protect(start);

        self.b.bind(epilogue);
        self.b.emit(Op::Finish { generator: Reg::THIS });
        self.load_bool(true, mode);
        self.create_object(&[Name::VALUE, Name::DONE], result, 2, value);
        self.b.emit(Op::Return { src: value });

        self.b.bind(handler);
        self.b.emit(Op::Abandon { generator: Reg::THIS });
    }

    fn body_code(&mut self, builder: Builder, at: At) -> FunctionCode {
        let signature = Signature::new(self.f.name.clone(), FunctionKind::Method, Some(self.scope), at);
        let signature = signature.with_label(self.f.label.clone());
        let signature = Signature { strict: self.f.strict, parameter_count: BODY_PARAMETERS, ..signature };
        let mut bytecode = self.finish_bytecode(&signature, builder, 0);
        self.lay_out(&mut bytecode);
        self.code_with(signature, Body::generated(bytecode))
    }

    /// Decides what each resume point of a body saves.
    fn lay_out(&mut self, code: &mut Bytecode) {
        let suspensions = std::mem::take(&mut self.f.suspensions);
        // A source with a problem may have registers that are out of range, and never runs.
        if self.problem.is_some() {
            return;
        }
        let registers = usize::from(code.register_count);
        let is_huge = code.ops.len() * registers > MAX_ANALYSIS || suspensions.len() * registers > MAX_TABLES;
        let layout = if is_huge {
            code.not_optimizable.get_or_insert(NotOptimizable::TooLong);
            saving_everything(code, &suspensions, self.f.outer_context)
        } else {
            let liveness = Liveness::new(code);
            let plan = |shares| saving_what_is_live(code, &liveness, &suspensions, self.f.outer_context, shares);
            let separate = plan(false);
            if separate.slot_count <= MAX_SEPARATE_SLOTS { separate } else { plan(true) }
        };
        code.generator = Some(Box::new(layout));
    }

    /// Makes the next instruction a resume point.
    fn resume_point(&mut self, received: Reg, delegate: Option<Iterator>) {
        let contexts = self.f.contexts.iter().map(|&(_, reg)| reg).collect();
        let is_huge = self.f.suspensions.len() * self.b.register_count > MAX_TABLES;
        let taken_at = if is_huge { Vec::new() } else { self.b.taken_at.clone() };
        self.f.suspensions.push(Suspension { pc: self.b.pc(), received, delegate, contexts, taken_at });
    }

    /// Suspends with `result`. The caller goes on with a conditional jump on the mode, which follows `received`.
    fn yield_result(&mut self, result: Reg, received: Reg, delegate: Option<Iterator>, at: At) {
        if self.b.is_reachable() {
            let point = self.f.suspensions.len() as u32;
            self.b.at = at;
            self.b.emit(Op::Yield { dst: received, generator: Reg::THIS, result, point });
            self.resume_point(received, delegate);
        }
    }

    /// 15.5.5
    pub fn yield_in_generator(&mut self, it: &YieldExpression<'a>, dst: Reg) {
        let at = at!(it);
        let pair = self.b.temps(2);
        let value = pair.first;
        let mode = pair.at(1);
        match &it.argument {
            Some(argument) if it.delegate => self.delegate(pair, |g, dst| g.expression(argument, dst), at!(argument)),
            argument => {
                match argument {
                    Some(argument) => self.expression(argument, value),
                    None => self.load_literal(Literal::Undefined, value),
                }
                self.load_bool(false, mode);
                self.create_object(&[Name::VALUE, Name::DONE], pair, 2, value);
                self.yield_result(value, value, None, at);
                self.only_if(Test::Truthy, true, mode, |g| {
                    let returned = g.b.label();
                    g.b.switch(mode, ResumeMode::Return as i32, vec![returned]);
                    g.b.emit(Op::Throw { rethrow: false, src: value });
                    g.b.bind(returned);
                    g.leave(Exit::Return, value);
                });
            }
        }
        self.b.mov(dst, value);
    }

    /// `yield*`: passes each way of resuming on to the inner iterator. Its value is left in the first of `pair`.
    fn delegate(&mut self, pair: Regs, iterable: impl FnOnce(&mut Self, Reg), at: At) {
        let received = pair.first;
        let mode = pair.at(1);
        let object = self.b.temp();
        iterable(self, object);
        let iterator = self.open_iterator(object, at);
        let method = self.b.temp();
        let result = self.b.temp();
        let finished = self.b.label();
        let cannot_throw = self.b.label();
        let leave = self.b.label();
        let end = self.b.label();

        // The first step has a call of its own, so that a graph tells the iterator's start from its other steps.
        self.load_int(ResumeMode::Next as i32, mode);
        self.load_literal(Literal::Undefined, received);
        self.call_method(iterator.next, object, received.into(), result, at);
        self.repeat(at, |g| {
            g.require(Test::Object, true, result, "Iterator result is not an object", at);
            g.load_named(result, Name::DONE, method, at);
            g.jump_if(Test::Truthy, true, method, finished);
            g.yield_result(result, received, Some(iterator), at);

            let stepped = g.b.label();
            g.only_if(Test::Truthy, true, mode, |g| {
                let [thrown, returned, delivered, call] = [(); 4].map(|()| g.b.label());
                g.b.switch(mode, ResumeMode::Throw as i32, vec![thrown, returned, delivered]);
                g.b.emit(Op::Throw { rethrow: true, src: received });

                g.b.bind(delivered);
                g.b.mov(result, received);
                g.load_int(ResumeMode::Next as i32, mode);
                g.b.jump(stepped);

                for (label, name, missing) in [(thrown, Name::THROW, cannot_throw), (returned, Name::RETURN, leave)] {
                    g.b.bind(label);
                    g.load_named(object, name, method, at);
                    g.jump_if(Test::Nullish, true, method, missing);
                    g.b.jump(call);
                }
                g.b.bind(call);
                g.call_method(method, object, received.into(), result, at);
                g.b.jump(stepped);
            });
            g.call_method(iterator.next, object, received.into(), result, at);
            g.b.bind(stepped);
        });
        self.b.bind(cannot_throw);
        self.close(iterator);
        self.throw_error(ErrorKind::Type, "The iterator does not provide a 'throw' method", at);
        self.b.bind(finished);
        self.load_named(result, Name::VALUE, received, at);
        self.b.switch(mode, ResumeMode::Next as i32, vec![end, end]);
        self.b.bind(leave);
        self.leave(Exit::Return, received);
        self.b.bind(end);
    }
}

fn saving_everything(code: &Bytecode, suspensions: &[Suspension], outer_context: Reg) -> GeneratorLayout {
    let registers = (Reg::FIRST_PARAMETER.0..code.register_count).map(Reg);
    let all: Arc<[SavedRegister]> = registers.zip(0..).map(|(reg, slot)| SavedRegister { reg, slot }).collect();
    let point = |suspension: &Suspension| ResumePoint {
        pc: suspension.pc,
        received: suspension.received,
        saved: Arc::clone(&all),
        delegate_slot: None,
    };
    let points = suspensions.iter().map(point).collect();
    GeneratorLayout { slot_count: all.len() as u32, fixed: Box::default(), points, outer_context }
}

/// If it `shares`, the uses of one register have one slot, and so have all delegates.
fn saving_what_is_live(
    code: &Bytecode,
    liveness: &Liveness,
    suspensions: &[Suspension],
    outer_context: Reg,
    shares: bool,
) -> GeneratorLayout {
    let live_at = |suspension: &Suspension| -> Vec<Reg> {
        let received = Regs { first: suspension.received, count: 2 }.range();
        let is_saved = |reg: &Reg| *reg >= Reg::FIRST_PARAMETER && !received.contains(&reg.index());
        liveness.before(suspension.pc).filter(is_saved).collect()
    };
    let delegates = suspensions.iter().filter(|suspension| suspension.delegate.is_some()).count() as u32;
    let pairs = delegates.min(if shares { 1 } else { MAX_SEPARATE_SLOTS });
    let mut delegate_slots = (0..pairs).map(|pair| GeneratorLayout::LINK_SLOT + 1 + 2 * pair).cycle();
    let mut slot_count = if pairs == 0 { 0 } else { 1 + 2 * pairs };
    let mut new_slot = || {
        slot_count += 1;
        slot_count - 1
    };

    let mut fixed = live_at(&suspensions[GeneratorLayout::START as usize]);
    retain_fixed(&mut fixed, code, liveness, outer_context);
    let fixed_slots = fixed.iter().map(|&reg| SavedRegister { reg, slot: new_slot() }).collect();

    let mut slots: FxHashMap<(Reg, Option<u32>), u32> = FxHashMap::default();
    let mut points = Vec::new();
    for suspension in suspensions {
        let delegate = suspension.delegate.and_then(|iterator| Some((iterator, delegate_slots.next()?)));
        let mut saved = Vec::new();
        for reg in live_at(suspension) {
            // Compiled code loads from a context with no test, so a slot that holds one is for that scope alone.
            let is_separate = !shares || suspension.contexts.contains(&reg);
            let usage = if is_separate { suspension.taken_at.get(reg.index()).copied() } else { None };
            let slot = match delegate {
                _ if fixed.binary_search(&reg).is_ok() => continue,
                Some((iterator, slot)) if reg == iterator.object => slot,
                Some((iterator, slot)) if reg == iterator.next => slot + 1,
                _ => *slots.entry((reg, usage)).or_insert_with(&mut new_slot),
            };
            saved.push(SavedRegister { reg, slot });
        }
        let Suspension { pc, received, .. } = *suspension;
        let delegate_slot = delegate.map(|(_, slot)| slot as u8);
        points.push(ResumePoint { pc, received, saved: saved.into(), delegate_slot });
    }
    GeneratorLayout { slot_count, fixed: fixed_slots, points: points.into(), outer_context }
}

/// Keeps the registers that can stay in the generator while it runs.
///
/// One that is dead at a loop or a `yield` cannot. If it held the head of a list, that would keep each later node.
fn retain_fixed(registers: &mut Vec<Reg>, code: &Bytecode, liveness: &Liveness, outer_context: Reg) {
    for (op, pc) in code.ops.iter().zip(0..) {
        if let Some(written) = op.writes()
            && let Ok(index) = registers.binary_search(&written)
        {
            registers.remove(index);
        }
        if matches!(op, Op::LoopHeader { .. } | Op::Yield { .. }) {
            registers.retain(|&reg| reg == outer_context || liveness.is_live_after(pc, reg));
        }
    }
}
