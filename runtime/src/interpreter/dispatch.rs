//! The dispatch loop. It holds the common instructions; `rare` has the others, which keeps its native frame small.

use fanjet_bytecode::{BinaryOp, CompareOp, Mutability, Op, UnaryOp};
use fanjet_typefeedback::OperandTypes;

use super::arithmetic::{self, Site};
use super::deoptimize::{Next, loop_is_hot, unwind};
use super::generators::generator;
use super::operations::coroutine;
use super::{Frame, calls, generators, rare};
use crate::profile::slow_path;
use crate::{Context, Throw, Value, Vm, ic};

/// The context that is `depth` parents above `context`.
#[inline(always)]
fn ancestor(mut context: Value, depth: u16) -> Context {
    for _ in 0..depth {
        // SAFETY: the compiler names only contexts that are there.
        context = unsafe { Context::from_value_unchecked(context) }.parent();
    }
    // SAFETY: as above.
    unsafe { Context::from_value_unchecked(context) }
}

/// Runs `frame`, which is on top of the chain, from `pc` until it returns, throws or suspends.
#[inline(always)]
pub(super) fn run(vm: &mut Vm, frame: &Frame, pc: u32) -> Value {
    match run_stretch(vm, frame, pc) {
        Value::LOOP_PAUSED => vm.on_clean_stack(|vm| run_long_loops(vm, frame)),
        result => result,
    }
}

/// Takes each loop's slow path between two stretches, so that no stale word in their native frames lasts for long.
#[cold]
fn run_long_loops(vm: &mut Vm, frame: &Frame) -> Value {
    loop {
        let Op::Loop { header } = frame.code().ops[frame.pc() as usize] else { unreachable!("only a loop pauses") };
        let pc = match vm.on_clean_stack(|vm| loop_is_hot(vm, frame, header.0)) {
            Next::Run(pc) => pc,
            Next::End(result) => return result,
        };
        match vm.on_clean_stack(|vm| run_stretch(vm, frame, pc)) {
            Value::LOOP_PAUSED => {}
            result => return result,
        }
    }
}

/// Like [`run`], but it pauses with [`Value::LOOP_PAUSED`] at a backward jump that has to take the slow path.
#[inline(never)]
fn run_stretch(vm: &mut Vm, frame: &Frame, pc: u32) -> Value {
    let r = frame.cursor();
    let first = frame.code().ops.as_ptr();
    let operands = frame.operand_slots();
    let properties = frame.property_slots();
    // The compiler's labels and slots are in range, and its last instruction does not fall through.
    let mut ip = first.wrapping_add(pc as usize);
    'next: loop {
        macro_rules! jump {
            ($pc:expr) => {{
                ip = first.wrapping_add($pc as usize);
                continue 'next;
            }};
        }
        macro_rules! follow {
            ($next:expr) => {
                match $next {
                    Next::Run(pc) => jump!(pc),
                    Next::End(result) => return result,
                }
            };
        }
        macro_rules! save_pc {
            () => {
                frame.set_pc(((ip.addr() - first.addr()) / size_of::<Op>()) as u32)
            };
        }
        'threw: {
            macro_rules! check {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(Throw) => break 'threw,
                    }
                };
            }
            /// Runs something that may throw, call or look at the stack.
            macro_rules! attempt {
                ($operation:expr) => {{
                    save_pc!();
                    check!($operation)
                }};
            }
            /// Tries an operator's inline form, and then its general one.
            macro_rules! operator {
                ($quick:ident, $general:ident, $slot:ident, $($operand:expr),+) => {{
                    let site = Site(operands.wrapping_add($slot.index()));
                    match arithmetic::$quick($($operand),+, site) {
                        Some(result) => result,
                        None => {
                            std::hint::cold_path();
                            attempt!(slow_path(vm, frame, move |vm| arithmetic::$general(vm, $($operand),+, site)))
                        }
                    }
                }};
            }
            macro_rules! binary {
                ($op:ident, $dst:ident, $left:ident, $right:expr, $slot:ident) => {
                    r.set($dst, operator!(quick_binary, binary, $slot, BinaryOp::$op, r.get($left), $right))
                };
            }
            macro_rules! unary {
                ($op:ident, $dst:ident, $src:ident, $slot:ident) => {
                    r.set($dst, operator!(quick_unary, unary, $slot, UnaryOp::$op, r.get($src)))
                };
            }
            macro_rules! site {
                ($slot:ident) => {
                    Site(operands.wrapping_add($slot.index()))
                };
            }
            macro_rules! jump_if {
                ($condition:expr, $target:ident, $slot:ident) => {{
                    let is_taken = $condition;
                    if site!($slot).jumps(is_taken) {
                        jump!($target.0)
                    }
                }};
            }
            macro_rules! branch {
                ($op:ident, $when:ident, $left:ident, $right:expr, $target:ident, $slot:ident) => {
                    jump_if!(
                        operator!(quick_compare, compare, $slot, CompareOp::$op, r.get($left), $right) == $when,
                        $target,
                        $slot
                    )
                };
            }
            macro_rules! cache {
                ($slot:ident) => {
                    // SAFETY: the slot belongs to the running function, and the caches let go of it before any call.
                    unsafe { ic::SlotPtr::new(properties.add($slot.index())) }
                };
            }
            // SAFETY: see above.
            let op = unsafe { &*ip };
            match *op {
                Op::Move { dst, src } => r.set(dst, r.get(src)),
                Op::LoadInt { dst, value } => r.set(dst, value),
                Op::LoadLiteral { literal, dst } => r.set(dst, literal),
                Op::LoadConstant { dst, constant } => r.set(dst, frame.constant(constant)),

                Op::Add { dst, left, right, slot } => binary!(Add, dst, left, r.get(right), slot),
                Op::Sub { dst, left, right, slot } => binary!(Sub, dst, left, r.get(right), slot),
                Op::Mul { dst, left, right, slot } => binary!(Mul, dst, left, r.get(right), slot),
                Op::Div { dst, left, right, slot } => binary!(Div, dst, left, r.get(right), slot),
                Op::Mod { dst, left, right, slot } => binary!(Mod, dst, left, r.get(right), slot),
                Op::Exp { dst, left, right, slot } => binary!(Exp, dst, left, r.get(right), slot),
                Op::BitAnd { dst, left, right, slot } => binary!(BitAnd, dst, left, r.get(right), slot),
                Op::BitOr { dst, left, right, slot } => binary!(BitOr, dst, left, r.get(right), slot),
                Op::BitXor { dst, left, right, slot } => binary!(BitXor, dst, left, r.get(right), slot),
                Op::Shl { dst, left, right, slot } => binary!(Shl, dst, left, r.get(right), slot),
                Op::Sar { dst, left, right, slot } => binary!(Sar, dst, left, r.get(right), slot),
                Op::Shr { dst, left, right, slot } => binary!(Shr, dst, left, r.get(right), slot),
                Op::AddInt { dst, left, right, slot } => binary!(Add, dst, left, Value::int(right), slot),
                Op::SubInt { dst, left, right, slot } => binary!(Sub, dst, left, Value::int(right), slot),
                Op::MulInt { dst, left, right, slot } => binary!(Mul, dst, left, Value::int(right), slot),
                Op::DivInt { dst, left, right, slot } => binary!(Div, dst, left, Value::int(right), slot),
                Op::ModInt { dst, left, right, slot } => binary!(Mod, dst, left, Value::int(right), slot),
                Op::BitAndInt { dst, left, right, slot } => binary!(BitAnd, dst, left, Value::int(right), slot),
                Op::BitOrInt { dst, left, right, slot } => binary!(BitOr, dst, left, Value::int(right), slot),
                Op::BitXorInt { dst, left, right, slot } => binary!(BitXor, dst, left, Value::int(right), slot),
                Op::ShlInt { dst, left, right, slot } => binary!(Shl, dst, left, Value::int(right), slot),
                Op::SarInt { dst, left, right, slot } => binary!(Sar, dst, left, Value::int(right), slot),
                Op::ShrInt { dst, left, right, slot } => binary!(Shr, dst, left, Value::int(right), slot),
                Op::Increment { dst, src, slot } => unary!(Increment, dst, src, slot),
                Op::Decrement { dst, src, slot } => unary!(Decrement, dst, src, slot),
                Op::Negate { dst, src, slot } => unary!(Negate, dst, src, slot),
                Op::BitNot { dst, src, slot } => unary!(BitNot, dst, src, slot),
                Op::ToNumber { dst, src, slot } => unary!(ToNumber, dst, src, slot),
                Op::ToNumeric { dst, src, slot } => unary!(ToNumeric, dst, src, slot),

                Op::ToKey { dst, src, .. } if !r.get(src).is_object() => r.set(dst, r.get(src)),
                Op::ToObject { dst, src } | Op::ConvertReceiver { dst, src } if r.get(src).is_object() => {
                    r.set(dst, r.get(src));
                }
                Op::Test { test, when, dst, src } => r.set(dst, arithmetic::passes(test, r.get(src)) == when),
                Op::Compare { op, when, dst, left, right, slot } => {
                    r.set(dst, operator!(quick_compare, compare, slot, op, r.get(left), r.get(right)) == when);
                }
                Op::IsFastArray { dst, src, slot } => {
                    let is_fast = r.get(src).as_array().is_some_and(|array| array.iterates_plainly(vm));
                    let seen = if is_fast { OperandTypes::OBJECT } else { OperandTypes::BOOLEAN };
                    Site(operands.wrapping_add(slot.index())).record(
                        seen,
                        OperandTypes::empty(),
                        OperandTypes::empty(),
                    );
                    r.set(dst, is_fast);
                }

                Op::Jump { target } => jump!(target.0),
                Op::JumpIfTrue { src, target, slot } => jump_if!(site!(slot).is_truthy(r.get(src)), target, slot),
                Op::JumpIfFalse { src, target, slot } => jump_if!(!site!(slot).is_truthy(r.get(src)), target, slot),
                Op::JumpIf { test, when, src, target, slot } => {
                    jump_if!(arithmetic::passes(test, r.get(src)) == when, target, slot)
                }
                Op::JumpEqual { when, left, right, target, slot } => {
                    branch!(Equal, when, left, r.get(right), target, slot)
                }
                Op::JumpStrictEqual { when, left, right, target, slot } => {
                    branch!(StrictEqual, when, left, r.get(right), target, slot)
                }
                Op::JumpLess { when, left, right, target, slot } => {
                    branch!(Less, when, left, r.get(right), target, slot)
                }
                Op::JumpLessEqual { when, left, right, target, slot } => {
                    branch!(LessEqual, when, left, r.get(right), target, slot)
                }
                Op::JumpGreater { when, left, right, target, slot } => {
                    branch!(Greater, when, left, r.get(right), target, slot)
                }
                Op::JumpGreaterEqual { when, left, right, target, slot } => {
                    branch!(GreaterEqual, when, left, r.get(right), target, slot)
                }
                Op::JumpEqualInt { when, left, right, target, slot } => {
                    branch!(Equal, when, left, Value::int(right), target, slot)
                }
                Op::JumpStrictEqualInt { when, left, right, target, slot } => {
                    branch!(StrictEqual, when, left, Value::int(right), target, slot)
                }
                Op::JumpLessInt { when, left, right, target, slot } => {
                    branch!(Less, when, left, Value::int(right), target, slot)
                }
                Op::JumpLessEqualInt { when, left, right, target, slot } => {
                    branch!(LessEqual, when, left, Value::int(right), target, slot)
                }
                Op::JumpGreaterInt { when, left, right, target, slot } => {
                    branch!(Greater, when, left, Value::int(right), target, slot)
                }
                Op::JumpGreaterEqualInt { when, left, right, target, slot } => {
                    branch!(GreaterEqual, when, left, Value::int(right), target, slot)
                }
                Op::Switch { src, table } => {
                    let table = &frame.code().jump_tables[table.index()];
                    if let Some(target) = arithmetic::switch_value(r.get(src)).and_then(|value| table.target(value)) {
                        jump!(target.0);
                    }
                }
                Op::LoopHeader { .. } => {}
                Op::Loop { header } => {
                    let length = (ip.addr() - first.addr()) / size_of::<Op>() - header.index();
                    if frame.spend(length) || vm.is_interrupted() {
                        save_pc!();
                        return Value::LOOP_PAUSED;
                    }
                    jump!(header.index() + 1)
                }

                Op::LoadContext { mutability, dst, context, depth, index } => {
                    // SAFETY: the compiler names only slots that are there.
                    let value = unsafe { ancestor(r.get(context), depth).slot_unchecked(index as usize) }.get();
                    r.set(
                        dst,
                        if value.is_hole() && mutability == Mutability::ImmutableVar {
                            Value::UNDEFINED
                        } else {
                            value
                        },
                    );
                }
                Op::StoreContext { src, context, depth, index, .. } => {
                    let context = ancestor(r.get(context), depth);
                    let value = r.get(src);
                    vm.will_change(context.cell());
                    // SAFETY: as above.
                    unsafe { context.slot_unchecked(index as usize) }.set(value);
                    vm.write_barrier_for(context.cell(), value);
                }
                Op::CheckInitialized { src, .. } if !r.get(src).is_hole() => {}
                Op::LoadGlobal { for_typeof, dst, name, slot } => {
                    r.set(dst, attempt!(ic::load_global(vm, cache!(slot), frame.name(name), for_typeof)))
                }
                Op::StoreGlobal { strict, src, name, slot } => {
                    attempt!(ic::store_global(vm, cache!(slot), frame.name(name), r.get(src), strict))
                }
                Op::LoadNamed { dst, object, name, slot } => {
                    r.set(dst, attempt!(ic::load_named(vm, cache!(slot), r.get(object), frame.name(name))))
                }
                Op::StoreNamed { strict, object, src, name, slot } => {
                    attempt!(ic::store_named(vm, cache!(slot), r.get(object), frame.name(name), r.get(src), strict))
                }
                Op::LoadKeyed { dst, object, key, slot } => {
                    r.set(dst, attempt!(ic::load_keyed(vm, cache!(slot), r.get(object), r.get(key))))
                }
                Op::StoreKeyed { strict, object, key, src, slot } => {
                    attempt!(ic::store_keyed(vm, cache!(slot), r.get(object), r.get(key), r.get(src), strict))
                }
                Op::LoadPrivate { dst, object, key, slot } => {
                    r.set(dst, attempt!(ic::load_private(vm, cache!(slot), r.get(object), r.get(key))))
                }
                Op::StorePrivate { object, key, src, slot } => {
                    attempt!(ic::store_private(vm, cache!(slot), r.get(object), r.get(key), r.get(src)))
                }

                Op::CreateObject { dst, values, layout } => {
                    r.set(dst, vm.new_object_with_shape(frame.linked().shapes[layout.index()], r.slice(values)));
                }
                Op::CreateArray { dst, values } => r.set(dst, vm.new_array_from(r.slice(values))),
                Op::CreateContext { dst, parent, length } => r.set(dst, vm.new_context(r.get(parent), length as usize)),
                Op::CreateClosure { dst, context, child, slot } => {
                    r.set(dst, calls::create_closure(vm, frame, child, slot, r.get(context)))
                }

                Op::NoteCallee { src, slot } => {
                    ic::record_value(vm, frame.call_slot(slot), r.get(src));
                    // SAFETY: the call that it is for comes next.
                    if let Op::CallMethod { args, slot, .. } = unsafe { *ip.add(1) }
                        && let &[_, list] = r.slice(args)
                    {
                        calls::note_list(vm, frame, slot, list);
                    }
                }
                Op::Call { dst, callee, args, slot } => {
                    let function = attempt!(calls::callee(vm, frame, slot, r.get(callee)));
                    r.set(dst, check!(calls::call(vm, frame, function, Value::UNDEFINED, r.slice(args))));
                }
                Op::CallMethod { dst, callee, this, args, slot } => {
                    let function = attempt!(calls::callee(vm, frame, slot, r.get(callee)));
                    r.set(dst, check!(calls::call(vm, frame, function, r.get(this), r.slice(args))));
                }
                Op::Construct { dst, callee, new_target, args, slot } => {
                    let function = attempt!(calls::constructor(vm, frame, slot, r.get(callee)));
                    r.set(dst, check!(calls::construct(vm, frame, function, r.get(new_target), r.slice(args))));
                }
                Op::Runtime { function, dst, args } => {
                    r.set(dst, attempt!(slow_path(vm, frame, move |vm| super::operation(function)(vm, r.slice(args)))))
                }
                Op::Return { src } => {
                    // A function that has no call and no loop would else never be sampled.
                    if vm.is_interrupted() {
                        std::hint::cold_path();
                        save_pc!();
                        vm.serve_sampler();
                    }
                    return r.get(src);
                }
                Op::CreateGenerator { dst, callee, values, slot } => {
                    save_pc!();
                    r.set(dst, generators::create(vm, frame, callee, values, slot));
                }
                Op::GeneratorBody { dst, src } => r.set(dst, attempt!(r.get(src).require_generator(vm)).body()),
                Op::Resume { slot, .. } => {
                    let point = generators::resume(vm, frame);
                    site!(slot).jumps(point.is_some());
                    if let Some(pc) = point {
                        jump!(pc)
                    }
                }
                Op::Yield { generator: own, result, point, .. } => {
                    generators::suspend(vm, frame, generator(r.get(own)), point);
                    return r.get(result);
                }
                Op::Finish { generator: own } => generators::finish(generator(r.get(own))),
                Op::Abandon { generator: own } => {
                    generators::finish(generator(r.get(own)));
                    return Value::EXCEPTION;
                }
                Op::Suspend { generator, value } => {
                    save_pc!();
                    coroutine(r.get(generator)).suspend(vm, frame.pc() + 1, frame.registers());
                    return r.get(value);
                }
                Op::ResumeMode { dst, generator } => r.set(dst, coroutine(r.get(generator)).resumption().0),
                Op::ResumeValue { dst, generator } => r.set(dst, coroutine(r.get(generator)).resumption().1),
                // Naming them all spares the jump table its range check.
                Op::ToString { .. }
                | Op::ToKey { .. }
                | Op::ToObject { .. }
                | Op::ConvertReceiver { .. }
                | Op::TypeOf { .. }
                | Op::InstanceOf { .. }
                | Op::In { .. }
                | Op::CheckInitialized { .. }
                | Op::DefineNamed { .. }
                | Op::DefineKeyed { .. }
                | Op::DefinePrivate { .. }
                | Op::LoadSuper { .. }
                | Op::GetPrototype { .. }
                | Op::CopyObject { .. }
                | Op::CopyProperties { .. }
                | Op::ListProperties { .. }
                | Op::CreateConstantArray { .. }
                | Op::AppendElement { .. }
                | Op::CreateArguments { .. }
                | Op::CreateRest { .. }
                | Op::CallSpread { .. }
                | Op::ConstructSpread { .. }
                | Op::AnnounceCall { .. }
                | Op::SkipAwait { .. }
                | Op::Await { .. }
                | Op::Throw { .. }
                | Op::ThrowError { .. }
                | Op::Catch { .. } => attempt!(slow_path(vm, frame, |vm| rare::run(vm, frame))),
            }
            ip = ip.wrapping_add(1);
            continue 'next;
        }
        follow!(unwind(vm, frame));
    }
}
