//! `Atomics` (25.4). An engine has one thread, so plain accesses are atomic, and only its timeout ends a wait.

use std::time::{Duration, Instant};

use fanjet_runtime::{Args, Definition, ElementType, JsResult, Member, Standard, TypedArray, Value, Vm};

use super::{in_bounds, validate};

/// A wait wakes this often, to see whether the script is being ended.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

pub const ATOMICS: Definition = Definition::object(
    Standard::Atomics,
    &[
        Member::method("add", 3, |vm, args| modify(vm, args, u64::wrapping_add)),
        Member::method("and", 3, |vm, args| modify(vm, args, |old, operand| old & operand)),
        Member::method("compareExchange", 4, compare_exchange),
        Member::method("exchange", 3, |vm, args| modify(vm, args, |_, operand| operand)),
        Member::method("isLockFree", 1, |vm, args| {
            Ok([1.0, 2.0, 4.0, 8.0].contains(&args.get(0).to_integer_or_infinity(vm)?).into())
        }),
        Member::method("load", 2, load),
        Member::method("notify", 3, notify),
        Member::method("or", 3, |vm, args| modify(vm, args, |old, operand| old | operand)),
        Member::method("pause", 0, |_, _| Ok(Value::UNDEFINED)),
        Member::method("store", 3, store),
        Member::method("sub", 3, |vm, args| modify(vm, args, u64::wrapping_sub)),
        Member::method("wait", 4, wait),
        Member::method("xor", 3, |vm, args| modify(vm, args, |old, operand| old ^ operand)),
        Member::tag("Atomics"),
    ],
)
.global("Atomics");

/// An element that was in bounds when its index was converted.
#[derive(Clone, Copy)]
struct Element {
    array: TypedArray,
    index: usize,
}

impl Element {
    /// ValidateAtomicAccessOnIntegerTypedArray (25.4.3.3)
    fn of_arguments(vm: &mut Vm, args: &Args) -> JsResult<Self> {
        let array = validate(vm, args.get(0))?;
        if array.element_type().is_float() || array.element_type() == ElementType::Uint8Clamped {
            return Err(vm.value_error(array, "is not an integer typed array"));
        }
        Self::at(vm, array, args.get(1))
    }

    /// ValidateAtomicAccess (25.4.3.2)
    fn at(vm: &mut Vm, array: TypedArray, index: Value) -> JsResult<Self> {
        let length = array.len();
        let index = index.to_index(vm)? as usize;
        if index >= length {
            return Err(vm.range_error("Invalid atomic access index"));
        }
        Ok(Self { array, index })
    }

    /// The bytes that `value` would be stored as, with zeros above them.
    fn encode(self, vm: &mut Vm, value: Value) -> JsResult<u64> {
        let element_type = self.array.element_type();
        Ok(element_type.encode(vm, value)? & (u64::MAX >> (64 - 8 * element_type.size())))
    }

    /// RevalidateAtomicAccess (25.4.3.4), since converting an operand may have shrunk the buffer. Gives its bytes.
    fn read(self, vm: &mut Vm) -> JsResult<u64> {
        in_bounds(vm, self.array)?.raw_at(self.index).ok_or_else(|| vm.range_error("Invalid atomic access index"))
    }

    /// Stores what `change` makes of its bytes, and gives the value that it had.
    fn update(self, vm: &mut Vm, change: impl FnOnce(u64) -> u64) -> JsResult<Value> {
        let old = self.read(vm)?;
        self.array.set_raw_at(vm, self.index, change(old));
        Ok(self.array.element_type().decode(vm, old))
    }
}

/// AtomicReadModifyWrite (25.4.3.17)
fn modify(vm: &mut Vm, args: &Args, combine: fn(u64, u64) -> u64) -> JsResult<Value> {
    let element = Element::of_arguments(vm, args)?;
    let operand = element.encode(vm, args.get(2))?;
    element.update(vm, |old| combine(old, operand))
}

/// 25.4.6 Atomics.compareExchange
fn compare_exchange(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let element = Element::of_arguments(vm, args)?;
    let expected = element.encode(vm, args.get(2))?;
    let replacement = element.encode(vm, args.get(3))?;
    element.update(vm, |old| if old == expected { replacement } else { old })
}

/// 25.4.9 Atomics.load
fn load(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    Element::of_arguments(vm, args)?.update(vm, |old| old)
}

/// 25.4.11 Atomics.store
fn store(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let element = Element::of_arguments(vm, args)?;
    let value = if element.array.element_type().is_bigint() {
        args.get(2).to_bigint(vm)?.into()
    } else {
        // Adding zero turns -0 into 0.
        Value::from(args.get(2).to_integer_or_infinity(vm)? + 0.0)
    };
    let bytes = element.encode(vm, value)?;
    element.update(vm, |_| bytes)?;
    Ok(value)
}

fn waitable_array(vm: &mut Vm, value: Value) -> JsResult<TypedArray> {
    let array = validate(vm, value)?;
    match array.element_type() {
        ElementType::Int32 | ElementType::BigInt64 => Ok(array),
        _ => Err(vm.value_error(value, "is not an Int32Array or a BigInt64Array")),
    }
}

/// 25.4.13 Atomics.wait
fn wait(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = waitable_array(vm, args.get(0))?;
    if !array.made_buffer().is_some_and(|buffer| buffer.is_shared(vm)) {
        return Err(vm.value_error(array, "is not a shared typed array"));
    }
    let element = Element::at(vm, array, args.get(1))?;
    let expected = element.encode(vm, args.get(2))?;
    let milliseconds = args.get(3).to_number(vm)?;
    if element.read(vm)? != expected {
        return Ok(vm.atom("not-equal").into());
    }
    let seconds = if milliseconds.is_nan() { f64::INFINITY } else { milliseconds.max(0.0) / 1000.0 };
    let timeout = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let start = Instant::now();
    while let Some(rest) = timeout.checked_sub(start.elapsed()) {
        std::thread::sleep(rest.min(POLL_INTERVAL));
        vm.poll()?;
    }
    Ok(vm.atom("timed-out").into())
}

/// 25.4.15 Atomics.notify. Nothing can be waiting while this runs.
fn notify(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    let array = waitable_array(vm, args.get(0))?;
    Element::at(vm, array, args.get(1))?;
    args.get(2).to_integer_or_infinity(vm)?;
    Ok(Value::int(0))
}
