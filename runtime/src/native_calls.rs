//! What compiled code calls, by the C convention. Those that can throw give [`Value::EXCEPTION`].
//!
//! The compiler has tested the operands, so one of the wrong type is a fault of the engine. A feedback slot belongs to
//! a function that the calling code keeps alive.
//!
//! No panic may leave one. So the body is inside [`Vm::or_exception`] if the caller tests the result, and otherwise
//! inside `Vm::or_escape`, unless it cannot panic.

#![allow(missing_docs, reason = "each is the instruction or runtime function that it is named after")]

use fanjet_bytecode::{BinaryOp, CompareOp, ErrorKind, UnaryOp};
use fanjet_typefeedback::{PropertySlot, ShapeId};

use crate::interpreter::{self, Operation};
use crate::{Array, Intrinsic, JsResult, JsString, List, Object, PropertyKey, Value, Vm, ic, ops};

/// How a property is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Store {
    Assign,
    AssignStrictly,
    Define,
    AssignPrivate,
    DefinePrivate,
}

impl Store {
    pub fn assign(strict: bool) -> Self {
        if strict { Self::AssignStrictly } else { Self::Assign }
    }
}

/// Values in the caller's frame. By the C convention it is passed as two arguments.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Spilled {
    count: usize,
    first: *const Value,
}

impl Spilled {
    fn values<'a>(self) -> &'a [Value] {
        // SAFETY: only compiled code makes one, of values that stay as they are until the call returns.
        if self.count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.first, self.count) } }
    }
}

fn returned(result: JsResult<impl Into<Value>>) -> Value {
    result.map_or(Value::EXCEPTION, Into::into)
}

fn done(result: JsResult<()>) -> Value {
    returned(result.map(|()| Value::UNDEFINED))
}

/// Stands in for the entry of a value that has none.
pub extern "C" fn not_callable(vm: &mut Vm, callee: Value) -> Value {
    vm.or_exception(|vm| done(Err(interpreter::not_callable(vm, callee, "function"))))
}

pub extern "C" fn construct(vm: &mut Vm, callee: Value, new_target: Value, arguments: Spilled) -> Value {
    vm.or_exception(|vm| {
        let function = callee.as_constructor().ok_or_else(|| interpreter::not_callable(vm, callee, "constructor"));
        returned(function.and_then(|function| function.construct(vm, arguments.values(), new_target)))
    })
}

pub extern "C" fn call_spread(vm: &mut Vm, callee: Value, this: Value, arguments: Spilled) -> Value {
    vm.or_exception(|vm| {
        let Some(function) = callee.as_function() else { return not_callable(vm, callee) };
        returned(interpreter::spread_arguments(vm, arguments.values()).and_then(|list| function.call(vm, this, &list)))
    })
}

pub extern "C" fn construct_spread(vm: &mut Vm, callee: Value, new_target: Value, arguments: Spilled) -> Value {
    vm.or_exception(|vm| {
        let list = interpreter::spread_arguments(vm, arguments.values());
        returned(
            list.map(|list| construct(vm, callee, new_target, Spilled { count: list.len(), first: list.as_ptr() })),
        )
    })
}

#[expect(improper_ctypes_definitions, reason = "compiled code only passes the pointer on")]
pub extern "C" fn run_operation(vm: &mut Vm, operation: Operation, arguments: Spilled) -> Value {
    vm.or_exception(|vm| returned(operation(vm, arguments.values())))
}

pub extern "C" fn throw(vm: &mut Vm, value: Value) -> Value {
    vm.or_exception(|vm| {
        let place = vm.frames().next();
        done(Err(match place {
            Some((cell, pc)) => vm.throw_at(value, cell, pc),
            None => vm.throw(value),
        }))
    })
}

pub extern "C" fn rethrow(vm: &mut Vm, value: Value) -> Value {
    vm.or_exception(|vm| done(Err(vm.throw(value))))
}

pub extern "C" fn throw_error(vm: &mut Vm, kind: ErrorKind, message: Value) -> Value {
    vm.or_exception(|vm| done(Err(vm.throw_error_of_kind(kind, message))))
}

pub extern "C" fn throw_uninitialized(vm: &mut Vm, name: PropertyKey) -> Value {
    vm.or_exception(|vm| done(Err(vm.dead_zone_error(name))))
}

pub extern "C" fn catch(vm: &mut Vm) -> Value {
    returned(vm.catch())
}

pub extern "C" fn binary(vm: &mut Vm, op: BinaryOp, left: Value, right: Value) -> Value {
    vm.or_exception(|vm| returned(ops::binary(vm, op, left, right)))
}

pub extern "C" fn unary(vm: &mut Vm, op: UnaryOp, value: Value) -> Value {
    vm.or_exception(|vm| returned(ops::unary(vm, op, value)))
}

pub extern "C" fn compare(vm: &mut Vm, left: Value, right: Value, op: CompareOp, when: bool) -> Value {
    vm.or_exception(|vm| returned(ops::compare(vm, op, left, right).map(|outcome| outcome == when)))
}

pub extern "C" fn instance_of(vm: &mut Vm, value: Value, constructor: Value) -> Value {
    vm.or_exception(|vm| returned(value.instance_of(vm, constructor)))
}

pub extern "C" fn to_string(vm: &mut Vm, value: Value) -> Value {
    vm.or_exception(|vm| returned(value.to_string(vm)))
}

pub extern "C" fn to_key(vm: &mut Vm, value: Value, base: Value) -> Value {
    vm.or_exception(|vm| if base.is_nullish() { value } else { returned(value.to_key(vm).map(|key| key.to_value(vm))) })
}

pub extern "C" fn to_object(vm: &mut Vm, value: Value) -> Value {
    vm.or_exception(|vm| returned(value.to_object(vm)))
}

pub extern "C" fn convert_receiver(vm: &mut Vm, this: Value) -> Value {
    vm.or_exception(|vm| returned(vm.convert_receiver(this)))
}

#[inline(never)]
pub extern "C" fn load_named(vm: &mut Vm, slot: &mut PropertySlot, receiver: Value, key: PropertyKey) -> Value {
    vm.or_exception(|vm| returned(ic::load_named(vm, slot, receiver, key)))
}

pub extern "C" fn load_megamorphic(vm: &mut Vm, slot: &mut PropertySlot, receiver: Value, key: PropertyKey) -> Value {
    vm.or_exception(|vm| vm.probe_load(receiver, key).unwrap_or_else(|| load_named(vm, slot, receiver, key)))
}

pub extern "C" fn load_super(
    vm: &mut Vm,
    slot: &mut PropertySlot,
    start: Value,
    key: PropertyKey,
    receiver: Value,
) -> Value {
    vm.or_exception(|vm| returned(ic::load_super(vm, slot, start, receiver, key)))
}

pub extern "C" fn load_keyed(vm: &mut Vm, slot: &mut PropertySlot, receiver: Value, key: Value) -> Value {
    vm.or_exception(|vm| returned(ic::load_keyed(vm, slot, receiver, key)))
}

pub extern "C" fn load_private(vm: &mut Vm, slot: &mut PropertySlot, receiver: Value, key: Value) -> Value {
    vm.or_exception(|vm| returned(ic::load_private(vm, slot, receiver, key)))
}

pub extern "C" fn load_global(vm: &mut Vm, slot: &mut PropertySlot, key: PropertyKey, for_typeof: bool) -> Value {
    vm.or_exception(|vm| returned(ic::load_global(vm, slot, key, for_typeof)))
}

pub extern "C" fn has_keyed(vm: &mut Vm, slot: &mut PropertySlot, receiver: Value, key: Value) -> Value {
    vm.or_exception(|vm| returned(ic::has_keyed(vm, slot, receiver, key)))
}

pub extern "C" fn store_named(
    vm: &mut Vm,
    slot: &mut PropertySlot,
    receiver: Value,
    key: PropertyKey,
    value: Value,
    how: Store,
) -> Value {
    vm.or_exception(|vm| {
        done(match how {
            Store::Define => ic::define_named(vm, slot, receiver, key, value),
            _ => ic::store_named(vm, slot, receiver, key, value, how == Store::AssignStrictly),
        })
    })
}

pub extern "C" fn store_keyed(
    vm: &mut Vm,
    slot: &mut PropertySlot,
    receiver: Value,
    key: Value,
    value: Value,
    how: Store,
) -> Value {
    vm.or_exception(|vm| {
        done(match how {
            Store::Assign | Store::AssignStrictly => {
                ic::store_keyed(vm, slot, receiver, key, value, how != Store::Assign)
            }
            Store::Define => ic::define_keyed(vm, slot, receiver, key, value),
            Store::AssignPrivate => ic::store_private(vm, slot, receiver, key, value),
            Store::DefinePrivate => ic::define_private(vm, slot, receiver, key, value),
        })
    })
}

pub extern "C" fn store_global(
    vm: &mut Vm,
    slot: &mut PropertySlot,
    key: PropertyKey,
    value: Value,
    strict: bool,
) -> Value {
    vm.or_exception(|vm| done(ic::store_global(vm, slot, key, value, strict)))
}

pub extern "C" fn append(vm: &mut Vm, array: Array, value: Value) -> Value {
    vm.or_exception(|vm| done(array.push(vm, value)))
}

pub extern "C" fn allocate(vm: &mut Vm, size: usize) -> usize {
    if vm.heap.collection_due().is_some() {
        crate::function::scrub_stack();
    }
    vm.or_escape(|vm| vm.allocate_blank(size).address())
}

pub extern "C" fn remember(vm: &mut Vm, owner: fanjet_heap::CellPtr) {
    vm.or_escape(|vm| vm.write_barrier(owner))
}

pub extern "C" fn grow_storage(vm: &mut Vm, object: Object, capacity: usize) {
    vm.or_escape(|vm| object.grow_storage(vm, capacity))
}

/// A larger copy of the first `length` of `old`, which must not be used again. The hole if it does not fit.
pub extern "C" fn grow_elements(vm: &mut Vm, old: Value, length: u32, capacity: u32) -> Value {
    vm.or_escape(|vm| {
        vm.larger_elements(old.as_cell(), length as usize, capacity).map_or(Value::HOLE, Value::from_cell)
    })
}

pub extern "C" fn new_object(vm: &mut Vm, shape: ShapeId, values: Spilled) -> Object {
    vm.or_escape(|vm| vm.new_object_with_shape(shape, values.values()))
}

/// The `this` for `new_target`, or the hole if making it could run a script or break an assumption.
pub extern "C" fn new_instance(vm: &mut Vm, new_target: Value) -> Value {
    vm.or_escape(|vm| {
        let shape = new_target
            .as_function()
            .and_then(|class| vm.settled_instance_shape(class.prototype_in_place()?.as_object()?));
        shape.map_or(Value::HOLE, |shape| vm.new_object_with_shape(shape, &[]).into())
    })
}

pub extern "C" fn new_array(vm: &mut Vm, values: Spilled) -> Array {
    vm.or_escape(|vm| vm.new_array_from(values.values()))
}

pub extern "C" fn copy_list(vm: &mut Vm, list: List) -> Array {
    vm.or_escape(|vm| vm.new_array_from(list.values()))
}

pub extern "C" fn new_arguments(vm: &mut Vm, callee: Value, arguments: Spilled) -> Object {
    vm.or_escape(|vm| vm.new_arguments(arguments.values(), callee.as_function()))
}

pub extern "C" fn new_rest(vm: &mut Vm, skip: usize, arguments: Spilled) -> Array {
    vm.or_escape(|vm| vm.new_array_from(arguments.values().get(skip..).unwrap_or_default()))
}

pub extern "C" fn new_context(vm: &mut Vm, parent: Value, length: usize) -> Value {
    vm.or_escape(|vm| vm.new_context(parent, length).into())
}

/// The hole if the result is too long.
pub extern "C" fn concatenate(vm: &mut Vm, left: JsString, right: JsString) -> Value {
    vm.or_escape(|vm| {
        let fits = left.len() + right.len() <= JsString::MAX_LENGTH;
        fits.then(|| left.concat(vm, right).ok()).flatten().map_or(Value::HOLE, Value::from)
    })
}

pub extern "C" fn number_to_string(vm: &mut Vm, number: Value) -> JsString {
    vm.or_escape(|vm| vm.number_to_string(number.as_number().unwrap_or(f64::NAN)))
}

pub extern "C" fn unit_string(vm: &mut Vm, unit: u32) -> JsString {
    vm.or_escape(|vm| vm.unit_string(unit as u16))
}

pub extern "C" fn prototype_of(vm: &mut Vm, object: Value) -> Value {
    vm.or_escape(|vm| {
        object.as_object().and_then(|object| object.direct_prototype(vm)).map_or(Value::NULL, Value::from)
    })
}

pub extern "C" fn type_of(vm: &mut Vm, value: Value) -> Value {
    vm.or_escape(|vm| value.type_of(vm))
}

pub extern "C" fn flatten(vm: &mut Vm, string: JsString) {
    vm.or_escape(|vm| _ = string.chars(vm))
}

pub extern "C" fn strictly_equals(vm: &mut Vm, left: Value, right: Value) -> u32 {
    vm.or_escape(|vm| left.strictly_equals(vm, right).into())
}

pub extern "C" fn compare_strings(vm: &mut Vm, left: JsString, right: JsString) -> i32 {
    vm.or_escape(|vm| left.compare(vm, right) as i32)
}

/// 1 if `prototype` is on the chain of `object`, 0 if it is not, and -1 if a proxy would have to be asked.
pub extern "C" fn inherits(vm: &mut Vm, mut object: Object, prototype: Object) -> i32 {
    vm.or_escape(|vm| {
        while !object.kind().is_proxy() {
            match object.direct_prototype(vm) {
                Some(next) if next != prototype => object = next,
                end => return end.is_some().into(),
            }
        }
        -1
    })
}

pub extern "C" fn to_boolean(value: Value) -> u32 {
    value.to_boolean().into()
}

pub extern "C" fn power(base: f64, exponent: f64) -> f64 {
    ops::power(base, exponent)
}

pub extern "C" fn remainder(dividend: f64, divisor: f64) -> f64 {
    ops::remainder(dividend, divisor)
}

pub extern "C" fn random(vm: &mut Vm) -> f64 {
    vm.or_escape(|vm| vm.random())
}

/// The address of the function of one float that `intrinsic` applies.
pub fn float_function(intrinsic: Intrinsic) -> Option<usize> {
    macro_rules! addresses {
        ($($intrinsic:ident: $name:ident),*) => {
            match intrinsic {
                $(Intrinsic::$intrinsic => {
                    extern "C" fn $name(number: f64) -> f64 {
                        ops::math::$name(number)
                    }
                    Some($name as *const () as usize)
                })*
                _ => None,
            }
        };
    }
    addresses!(
        MathAcos: acos, MathAsin: asin, MathAtan: atan, MathCos: cos, MathExp: exp, MathLog: log, MathLog2: log2,
        MathLog10: log10, MathSin: sin, MathTan: tan
    )
}
