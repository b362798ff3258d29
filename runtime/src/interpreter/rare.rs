//! The instructions that are too rare or too large for the dispatch loop, and the rare cases of a few others.

use fanjet_bytecode::{ErrorKind, Op, Reg};
use fanjet_typefeedback::Slot;

use super::arithmetic::{self, Site};
use super::{Frame, calls};
use crate::coroutine::AsyncCall;
use crate::{ErrorType, JsResult, List, PropertyKey, Throw, Value, Vm, ic};

impl Vm {
    /// Throws the ReferenceError of `CheckInitialized`.
    #[cold]
    pub fn dead_zone_error(&mut self, name: PropertyKey) -> Throw {
        if name == self.key("this") {
            return self
                .reference_error("Must call super constructor in derived class before accessing 'this' or returning");
        }
        self.uninitialized_error(name)
    }

    /// Throws what `ThrowError` does.
    #[cold]
    pub fn throw_error_of_kind(&mut self, kind: ErrorKind, message: Value) -> Throw {
        let kind = match kind {
            ErrorKind::Type => ErrorType::Type,
            ErrorKind::Reference => ErrorType::Reference,
            ErrorKind::Range => ErrorType::Range,
        };
        self.throw_error(kind, &message.as_string().map(|text| text.to_string()).unwrap_or_default())
    }

    /// OrdinaryCallBindThis (10.2.1.2), for a sloppy function of the current realm.
    pub fn convert_receiver(&mut self, this: Value) -> JsResult<Value> {
        if this.is_nullish() { Ok(self.global_object()) } else { this.to_object(self) }.map(Value::from)
    }
}

/// Records how many arguments the function has had in every call, or `null` once that varies.
fn note_argument_count(vm: &mut Vm, frame: &Frame, slot: Slot) {
    let count = Value::from(frame.arguments().len()).into();
    let word = &mut frame.cell().linked_mut(vm).vector.words[slot.index()];
    *word = if word.is_none() || *word == count { count } else { Value::NULL.into() };
}

/// Runs the frame's current instruction, which goes on to the next unless it throws.
#[inline(never)]
pub(super) fn run(vm: &mut Vm, frame: &Frame) -> JsResult<()> {
    let r = frame.cursor();
    // SAFETY: the slot belongs to the running function, and the caches let go of it before they call anything.
    let cache = |slot: Slot| unsafe { ic::SlotPtr::new(frame.property_slots().add(slot.index())) };
    match frame.code().ops[frame.pc() as usize] {
        Op::ToString { dst, src, slot } => {
            let site = Site(frame.operand_slots().wrapping_add(slot.index()));
            r.set(dst, arithmetic::to_string(vm, r.get(src), site)?);
        }
        Op::ToKey { dst, src, base } if r.get(base).is_nullish() => r.set(dst, r.get(src)),
        Op::ToKey { dst, src, .. } => r.set(dst, r.get(src).to_key(vm)?.to_value(vm)),
        Op::ToObject { dst, src } => r.set(dst, r.get(src).to_object(vm)?),
        Op::ConvertReceiver { dst, src } => r.set(dst, vm.convert_receiver(r.get(src))?),
        Op::TypeOf { dst, src } => r.set(dst, r.get(src).type_of(vm)),
        Op::InstanceOf { dst, value, constructor, slot } => {
            r.set(dst, ic::instance_of(vm, frame.call_slot(slot), r.get(value), r.get(constructor))?);
        }
        Op::In { dst, key, object, slot } => r.set(dst, ic::has_keyed(vm, cache(slot), r.get(object), r.get(key))?),
        Op::CheckInitialized { name, .. } => return Err(vm.dead_zone_error(frame.name(name))),

        Op::DefineNamed { object, src, name, slot } => {
            ic::define_named(vm, cache(slot), r.get(object), frame.name(name), r.get(src))?
        }
        Op::DefineKeyed { object, key, src, slot } => {
            ic::define_keyed(vm, cache(slot), r.get(object), r.get(key), r.get(src))?
        }
        Op::DefinePrivate { object, key, src, slot } => {
            ic::define_private(vm, cache(slot), r.get(object), r.get(key), r.get(src))?
        }
        Op::LoadSuper { dst, object, receiver, name, slot } => {
            r.set(dst, ic::load_super(vm, cache(slot), r.get(object), r.get(receiver), frame.name(name))?);
        }
        Op::GetPrototype { dst, object } => {
            let prototype = r.get(object).as_object().and_then(|object| object.direct_prototype(vm));
            r.set(dst, prototype.map_or(Value::NULL, Value::from));
        }

        Op::CopyObject { omits, dst, src, layout, slot } => {
            ic::note_source(vm, cache(slot), r.get(src));
            let copying = ic::Copying::new(frame.linked().shapes[layout.index()], omits);
            r.set(dst, vm.copy_object(r.get(src), copying)?);
        }
        Op::CopyProperties { assigns, object, src, slot } => {
            ic::note_source(vm, cache(slot), r.get(src));
            let target = r.get(object).require_object(vm)?;
            vm.copy_properties(target, r.get(src), assigns)?;
        }
        Op::ListProperties { keys, values, dst, src, slot } => {
            ic::note_source(vm, cache(slot), r.get(src));
            r.set(dst, vm.list_properties(r.get(src), keys, values)?);
        }
        Op::CreateConstantArray { dst, constant } => {
            r.set(
                dst,
                vm.new_array_from(List::from_value(frame.constant(constant)).map_or(&[], List::unbounded_values)),
            );
        }
        Op::AppendElement { array, src } => {
            r.get(array).as_array().map_or(Ok(()), |array| array.push(vm, r.get(src)))?
        }
        Op::CreateArguments { kind, dst, slot } => {
            note_argument_count(vm, frame, slot);
            r.set(dst, vm.new_arguments(kind, frame.arguments(), r.get(Reg::CALLEE)));
        }
        Op::CreateRest { dst, skip, slot } => {
            note_argument_count(vm, frame, slot);
            r.set(dst, vm.new_rest(frame.arguments().get(skip.into()..).unwrap_or_default()))
        }

        Op::CallSpread { dst, callee, this, args, slot } => {
            let function = calls::callee(vm, frame, slot, r.get(callee))?;
            calls::note_list(vm, frame, slot, r.slice(args).last().copied().unwrap_or_default());
            r.set(dst, calls::call_spread(vm, frame, function, r.get(this), r.slice(args))?);
        }
        Op::ConstructSpread { dst, callee, new_target, args, slot } => {
            let function = calls::constructor(vm, frame, slot, r.get(callee))?;
            let arguments = calls::spread_arguments(vm, r.slice(args))?;
            r.set(dst, calls::construct(vm, frame, function, r.get(new_target), &arguments)?);
        }

        Op::AnnounceCall { call, callee } => AsyncCall::from_register(r.get(call)).announce(vm, r.get(callee)),
        Op::SkipAwait { dst, call, value } => {
            r.set(dst, AsyncCall::from_register(r.get(call)).skip_await(vm, r.get(value)));
        }
        Op::Await { dst, call, value, callee } => {
            let function = super::closure(r.get(callee));
            r.set(dst, AsyncCall::from_register(r.get(call)).begin_await(vm, function, r.get(value))?);
        }

        Op::Throw { rethrow: true, src } => return Err(vm.throw(r.get(src))),
        Op::Throw { src, .. } => return Err(vm.throw_at(r.get(src), frame.cell(), frame.pc())),
        Op::ThrowError { kind, message } => return Err(vm.throw_error_of_kind(kind, frame.constant(message))),
        Op::Catch { dst } => r.set(dst, vm.catch()?),
        op => unreachable!("{} belongs to the dispatch loop", op.name()),
    }
    Ok(())
}
