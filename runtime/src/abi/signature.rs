//! How each Rust type travels between native code and a runtime call.

use fanjet_bytecode::{BinaryOp, CompareOp, ErrorKind, UnaryOp};
use fanjet_heap::CellPtr;
use fanjet_typefeedback::{PropertySlot, ShapeId};

use super::Types;
use super::calls::Store;
use crate::ic::{Question, SlotPtr};
use crate::interpreter::Operation;
use crate::regexp::Pattern;
use crate::{Array, BigInt, Context, FrameRecord, Gc, JsResult, JsString, List, Object, PropertyKey, Throw, Value, Vm};

/// One parameter or result, as native code sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// No result.
    None,
    /// A value of one of these types.
    Value(Types),
    /// An address or a size.
    Word,
    /// A 32-bit integer.
    Int32,
    /// A 32-bit integer that is 0 or 1.
    Bool,
    /// A float.
    Float64,
    /// A word that counts the `Values` which follow it.
    Count,
    /// The address of values in the caller's frame.
    Values,
}

impl Operand {
    /// A value of only some of its types.
    pub const fn narrowed_to(self, types: Types) -> Self {
        assert!(matches!(self, Self::Value(wider) if wider.contains(types)), "`gives` must narrow a value's types");
        Self::Value(types)
    }
}

/// What the C convention passes in one register.
pub trait Machine: Copy {
    /// The register's contents.
    fn bits(self) -> u64;
}

macro_rules! machine_types {
    ($($type:ty: |$value:pat_param| $bits:expr;)*) => {$(
        impl Machine for $type {
            fn bits(self) -> u64 {
                let $value = self;
                $bits
            }
        }
    )*};
}

machine_types! {
    (): |()| 0;
    u32: |int| int.into();
    usize: |word| word as u64;
    f64: |float| float.to_bits();
    Value: |value| Value::bits(value);
    *const Value: |pointer| pointer as u64;
    *mut Vm: |pointer| pointer as u64;
}

/// A type that a runtime call can take.
///
/// # Safety
/// `Machine` is passed as `OPERAND` says.
pub unsafe trait Parameter {
    /// What native code passes.
    type Machine: Machine;
    /// What the declaration says of it.
    const OPERAND: Operand;

    /// The parameter that native code means.
    ///
    /// # Safety
    /// `operand` stands for a valid `Self`, as the compiler has tested or made it.
    unsafe fn from_machine(operand: Self::Machine) -> Self;
}

macro_rules! parameters {
    ($($type:ty: $operand:expr, |$name:ident: $machine:ty| $convert:expr;)*) => {$(
        // SAFETY: each row pairs an operand with its machine type.
        unsafe impl Parameter for $type {
            type Machine = $machine;
            const OPERAND: Operand = $operand;

            #[inline(always)]
            #[allow(unused_unsafe, reason = "only some rows need it")]
            unsafe fn from_machine($name: $machine) -> Self {
                // SAFETY: the caller's promise.
                unsafe { $convert }
            }
        }
    )*};
}

/// # Safety
/// `value` points into the heap.
#[inline(always)]
unsafe fn cell(value: Value) -> CellPtr {
    // SAFETY: the caller's promise.
    unsafe { CellPtr::from_address(value.bits() as usize) }
}

parameters! {
    u32: Operand::Int32, |int: u32| int;
    i32: Operand::Int32, |int: u32| int as i32;
    bool: Operand::Bool, |int: u32| int != 0;
    usize: Operand::Word, |word: usize| word;
    f64: Operand::Float64, |float: f64| float;

    Value: Operand::Value(Types::all()), |value: Value| value;
    PropertyKey: Operand::Value(Types::VALUE), |value: Value| PropertyKey(value);
    JsString: Operand::Value(Types::STRING), |value: Value| JsString(cell(value));
    BigInt: Operand::Value(Types::BIGINT), |value: Value| BigInt(cell(value));
    Object: Operand::Value(Types::OBJECT), |value: Value| Object(cell(value));
    Array: Operand::Value(Types::UNCALLABLE), |value: Value| Array(Object(cell(value)));
    List: Operand::Value(Types::INTERNAL), |value: Value| List(cell(value));
    Gc<Pattern>: Operand::Value(Types::INTERNAL), |value: Value| Gc::from_cell(cell(value));
    CellPtr: Operand::Value(Types::CELL), |value: Value| cell(value);

    ShapeId: Operand::Int32, |id: u32| ShapeId(id);
    BinaryOp: Operand::Int32, |code: u32| std::mem::transmute::<u8, BinaryOp>(code as u8);
    UnaryOp: Operand::Int32, |code: u32| std::mem::transmute::<u8, UnaryOp>(code as u8);
    CompareOp: Operand::Int32, |code: u32| std::mem::transmute::<u8, CompareOp>(code as u8);
    ErrorKind: Operand::Int32, |code: u32| std::mem::transmute::<u8, ErrorKind>(code as u8);
    Question: Operand::Int32, |code: u32| std::mem::transmute::<u32, Question>(code);
    Store: Operand::Int32, |code: u32| std::mem::transmute::<u32, Store>(code);

    SlotPtr<PropertySlot>: Operand::Word, |address: usize| SlotPtr::new(address as *mut PropertySlot);
    Operation: Operand::Word, |address: usize| std::mem::transmute::<usize, Operation>(address);
    *const FrameRecord: Operand::Word, |address: usize| address as *const FrameRecord;
}

/// The values that native code has put in its frame. Their address means nothing if there are none.
///
/// # Safety
/// They stay as they are for `'a`.
#[inline(always)]
pub unsafe fn spilled<'a>(count: usize, first: *const Value) -> &'a [Value] {
    // SAFETY: the caller's promise.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } }
}

/// A type that a runtime call can give. `None` becomes the hole.
///
/// # Safety
/// `Machine` is returned as `OPERAND` says.
pub unsafe trait Returned: Sized {
    /// What native code gets.
    type Machine: Machine;
    /// What the declaration says of it.
    const OPERAND: Operand;
    /// Whether native code tests it for [`Value::EXCEPTION`].
    const CAN_THROW: bool = false;

    /// Converts a result.
    fn into_machine(self) -> Self::Machine;

    /// Runs a call's body. Native code cannot be unwound, so a panic stops here.
    #[inline(always)]
    fn contain(vm: &mut Vm, body: impl FnOnce(&mut Vm) -> Self) -> Self::Machine {
        vm.or_escape(|vm| body(vm).into_machine())
    }
}

macro_rules! results {
    ($($type:ty: $operand:expr, |$name:pat_param| -> $machine:ty $convert:block)*) => {$(
        // SAFETY: each row pairs an operand with its machine type.
        unsafe impl Returned for $type {
            type Machine = $machine;
            const OPERAND: Operand = $operand;

            #[inline(always)]
            fn into_machine(self) -> $machine {
                let $name = self;
                $convert
            }
        }
    )*};
}

results! {
    (): Operand::None, |()| -> () {}
    bool: Operand::Bool, |bit| -> u32 { bit.into() }
    i32: Operand::Int32, |int| -> u32 { int as u32 }
    usize: Operand::Word, |word| -> usize { word }
    f64: Operand::Float64, |float| -> f64 { float }

    Value: Operand::Value(Types::VALUE), |value| -> Value { value }
    JsString: Operand::Value(Types::STRING), |string| -> Value { string.into() }
    Object: Operand::Value(Types::OBJECT), |object| -> Value { object.into() }
    Array: Operand::Value(Types::UNCALLABLE), |array| -> Value { array.into() }
    Context: Operand::Value(Types::INTERNAL), |context| -> Value { context.into() }
}

/// What a runtime call can give as a value.
pub trait Boxed: Into<Value> {
    /// The types of that value.
    const TYPES: Types;
}

macro_rules! boxed {
    ($($type:ty: $types:expr;)*) => {$(
        impl Boxed for $type {
            const TYPES: Types = $types;
        }
    )*};
}

boxed! {
    bool: Types::BOOLEAN;
    i32: Types::INT32;
    f64: Types::INT32.union(Types::DOUBLE);
    Value: Types::VALUE;
    JsString: Types::STRING;
    BigInt: Types::BIGINT;
    Object: Types::OBJECT;
    Array: Types::UNCALLABLE;
}

// SAFETY: the hole is a value too.
unsafe impl<T: Boxed> Returned for Option<T> {
    type Machine = Value;
    const OPERAND: Operand = Operand::Value(T::TYPES.union(Types::HOLE));

    #[inline(always)]
    fn into_machine(self) -> Value {
        self.map_or(Value::HOLE, T::into)
    }
}

macro_rules! results_that_can_throw {
    ($($type:ty: $types:expr, |$name:pat_param| $convert:expr;)*) => {$(
        // SAFETY: each gives a value.
        unsafe impl Returned for $type {
            type Machine = Value;
            const OPERAND: Operand = Operand::Value($types);
            const CAN_THROW: bool = true;

            #[inline(always)]
            fn into_machine(self) -> Value {
                let $name = self;
                let result: JsResult<Value> = $convert;
                result.unwrap_or(Value::EXCEPTION)
            }

            #[inline(always)]
            fn contain(vm: &mut Vm, body: impl FnOnce(&mut Vm) -> Self) -> Value {
                vm.or_exception(|vm| body(vm).into_machine())
            }
        }
    )*};
}

results_that_can_throw! {
    Throw: Types::VALUE, |throw| Err(throw);
    JsResult<()>: Types::VALUE, |result| result.map(|()| Value::UNDEFINED);
    JsResult<bool>: Types::BOOLEAN, |result| result.map(Value::boolean);
    JsResult<Value>: Types::VALUE, |result| result;
    JsResult<JsString>: Types::STRING, |result| result.map(Value::from);
    JsResult<Object>: Types::OBJECT, |result| result.map(Value::from);
    JsResult<List>: Types::INTERNAL, |result| result.map(Value::from);
    JsResult<Array>: Types::UNCALLABLE, |result| result.map(Value::from);
}
