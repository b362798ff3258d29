//! Values, the interpreter that profiles, and what native code calls.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fanjet_graph::Exit;
use fanjet_typefeedback::{FeedbackVector, OperandTypes, Word};

use crate::syntax::{Binary, Function, Instruction};

/// Deeper calls are an error, well before the stack is full.
const MAX_DEPTH: u32 = 1000;

/// An integer times two plus one, or else the address of a [`Pair`], or [`ERROR`].
pub type Value = u64;
/// What a call gives that added closures, called an integer, or went too deep.
pub const ERROR: Value = 0;

/// A closure is its context and its function's cell. A context is its parent and a parameter.
pub type Pair = [u64; 2];

pub fn integer(number: i64) -> Value {
    (number << 1 | 1) as Value
}

pub fn as_integer(value: Value) -> Option<i64> {
    (value & 1 == 1).then_some(value as i64 >> 1)
}

pub fn as_pair(value: Value) -> Option<Pair> {
    // SAFETY: `allocate` made every even value but `ERROR`, and pairs are never freed.
    (value & 1 == 0 && value != ERROR).then(|| unsafe { *(value as *const Pair) })
}

/// The language has no collector.
pub extern "C" fn allocate(first: u64, second: u64) -> Value {
    Box::into_raw(Box::new([first, second])) as Value
}

pub extern "C" fn gcd(left: Value, right: Value) -> Value {
    let [mut a, mut b] = [left, right].map(|value| (value as i64 >> 1).abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    integer(a)
}

/// The name by which the compiler knows a function's code and feedback. It must not be 0.
pub fn cell(function: usize) -> Word {
    Word(function as u64 + 1)
}

pub fn function_of(cell: Word) -> usize {
    cell.0 as usize - 1
}

pub struct Runtime {
    pub functions: Vec<Function>,
    feedback: Vec<Mutex<FeedbackVector>>,
    depth: AtomicU32,
}

impl Runtime {
    pub fn new(functions: Vec<Function>) -> Self {
        let feedback = functions.iter().map(|function| FeedbackVector::new(&function.sites).into()).collect();
        Self { functions, feedback, depth: AtomicU32::new(0) }
    }

    pub fn feedback(&self, function: usize) -> MutexGuard<'_, FeedbackVector> {
        self.feedback[function].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The value of the program's text.
    pub fn evaluate(&self) -> Value {
        self.call(allocate(integer(0), cell(self.functions.len() - 1).0), integer(0))
    }

    pub extern "C" fn call(&self, closure: Value, argument: Value) -> Value {
        let Some([context, cell]) = as_pair(closure) else { return ERROR };
        let function = function_of(Word(cell));
        self.feedback(function).invocations += 1;
        let has_room = self.depth.fetch_add(1, Relaxed) < MAX_DEPTH;
        let result = if has_room { Some(self.run(function, 0, vec![allocate(context, argument)])) } else { None };
        self.depth.fetch_sub(1, Relaxed);
        result.flatten().unwrap_or(ERROR)
    }

    /// Runs from `pc`. The bottom of the stack is the context.
    fn run(&self, function: usize, mut pc: usize, mut stack: Vec<Value>) -> Option<Value> {
        loop {
            pc += 1;
            match self.functions[function].code[pc - 1] {
                Instruction::Integer(number) => stack.push(integer(number.into())),
                Instruction::Variable(depth) => {
                    let context = (0..depth).try_fold(stack[0], |context, _| Some(as_pair(context)?[0]))?;
                    stack.push(as_pair(context)?[1]);
                }
                Instruction::Closure(inner) => stack.push(allocate(stack[0], cell(inner).0)),
                Instruction::Binary(operator) => {
                    let right = as_integer(stack.pop()?)?;
                    let left = as_integer(stack.pop()?)?;
                    stack.push(match operator {
                        Binary::Add => integer(left + right),
                        Binary::Subtract => integer(left - right),
                        Binary::Less => integer((left < right).into()),
                        Binary::Gcd => gcd(integer(left), integer(right)),
                    });
                }
                Instruction::Call(slot) => {
                    let argument = stack.pop()?;
                    let closure = stack.pop()?;
                    let [_, cell] = as_pair(closure)?;
                    self.feedback(function).calls[slot.index()].record(Word(closure), || Word(cell));
                    stack.push(Some(self.call(closure, argument)).filter(|&result| result != ERROR)?);
                }
                Instruction::Swap => stack.last_chunk_mut::<2>()?.reverse(),
                Instruction::JumpIfZero(target) => pc = if stack.pop()? == integer(0) { target } else { pc },
                Instruction::Jump(target) => pc = target,
                Instruction::Arm(slot) => {
                    let seen = OperandTypes::INT32;
                    self.feedback(function).operands[slot.index()].record(seen, seen, seen);
                }
                Instruction::Return => return stack.pop(),
            }
        }
    }

    /// Finishes what native code began: makes the objects that it had removed, and runs its frames, innermost first.
    /// A frame's `resume` is its function, and its `position` the instruction to run next.
    pub fn resume(&self, exit: &Exit) -> Value {
        let objects: Vec<Value> = exit.description.objects.iter().map(|_| allocate(0, 0)).collect();
        let read = |&source| exit.read(source).map_or_else(|object| objects[object as usize], |(_, bits)| bits);
        for (object, &address) in exit.description.objects.iter().zip(&objects) {
            // SAFETY: the pair is new, and nothing refers to it yet.
            unsafe { *(address as *mut Pair) = [read(&object.values[0]), read(&object.values[1])] };
        }
        let result = exit.description.frames.iter().rev().try_fold(None, |callee_result, frame| {
            let stack = frame.values.iter().map(read).chain(callee_result).collect();
            self.run(frame.info.resume as usize, frame.info.position as usize, stack).map(Some)
        });
        result.flatten().unwrap_or(ERROR)
    }
}
