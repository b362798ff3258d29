//! Rebuilds the objects and interpreter frames that native code stood for, and lets the interpreter finish them.

use fanjet_graph::{Exit, ObjectDescription, Rep, Storage, ValueSource};
use fanjet_optimizer::{BigIntRecipe, EntryPoint, Resume, is_argument_recipe};
use fanjet_runtime::abi::spilled;
use fanjet_runtime::interpreter::{self, Completion, RebuiltFrame};
use fanjet_runtime::{BigInt, CellKind, Value, Vm};

use super::Jit;
use super::code::Code;

/// Reads one exit's values.
struct Rebuilder<'a> {
    exit: &'a Exit<'a>,
    /// The addresses of the removed objects.
    objects: Vec<usize>,
}

impl<'a> Rebuilder<'a> {
    /// Allocates all objects before it fills any, because they can refer to each other.
    fn new(vm: &mut Vm, exit: &'a Exit<'a>) -> Self {
        let descriptions = &exit.description.objects;
        let is_memory = |object: &ObjectDescription| {
            BigIntRecipe::of(&object.layout).is_none() && !is_argument_recipe(&object.layout)
        };
        let mut rebuilder = Self { exit, objects: vec![0; descriptions.len()] };
        vm.without_collection(|vm| {
            rebuilder.make_bigints(vm);
            for (address, object) in rebuilder.objects.iter_mut().zip(descriptions) {
                if is_memory(object) {
                    // SAFETY: each is filled below, where collection is forbidden.
                    *address = unsafe { vm.allocate_raw(object.layout.size as usize) };
                } else if is_argument_recipe(&object.layout) {
                    let word = |index: usize| exit.read(object.values[index]).expect("a word is no object").1 as usize;
                    // SAFETY: these are arguments of the code that is exiting, and its caller still waits.
                    let arguments = unsafe { spilled(word(0), word(1) as *const Value) };
                    *address = vm.new_argument_buffer(arguments).bits() as usize;
                }
            }
        });
        let mut vm = vm.forbid_collection();
        for (object, &address) in descriptions.iter().zip(&rebuilder.objects) {
            if is_memory(object) {
                rebuilder.fill(object, address);
            }
        }
        // As where native code makes an object, a buffer that is older than its owner must be traced once more.
        for object in descriptions {
            for (field, &source) in object.layout.fields.iter().zip(&object.values) {
                if field.storage != Storage::Tagged {
                    continue;
                }
                let value = rebuilder.value(source);
                if matches!(value.cell_kind(), Some(CellKind::Elements | CellKind::Storage)) {
                    vm.trace_again(value);
                }
            }
        }
        rebuilder
    }

    /// Makes each big integer after its operands.
    fn make_bigints(&mut self, vm: &mut Vm) {
        let descriptions = &self.exit.description.objects;
        let mut pending: Vec<usize> = (0..descriptions.len()).collect();
        while let Some(index) = pending.pop() {
            let ObjectDescription { layout, values } = &descriptions[index];
            let (Some(recipe), 0) = (BigIntRecipe::of(layout), self.objects[index]) else { continue };
            let missing = values.iter().find_map(|&source| match source {
                ValueSource::Object(operand) if self.objects[operand as usize] == 0 => Some(operand as usize),
                _ => None,
            });
            match missing {
                Some(operand) => pending.extend([index, operand]),
                None => self.objects[index] = Value::from(self.follow(vm, recipe, values)).bits() as usize,
            }
        }
    }

    fn follow(&self, vm: &mut Vm, recipe: BigIntRecipe, ingredients: &[ValueSource]) -> BigInt {
        let word = || self.exit.read(ingredients[0]).expect("a word is no object").1;
        let operand = |index: usize| self.value(ingredients[index]).as_bigint().expect("it is made of big integers");
        match recipe {
            BigIntRecipe::Signed => vm.new_bigint64(word() as i64),
            BigIntRecipe::Unsigned => vm.new_biguint64(word()),
            BigIntRecipe::Operation(op) => operand(0).apply_quickly(vm, op, operand(1)).expect("it cannot fail"),
        }
    }

    fn fill(&self, object: &ObjectDescription, address: usize) {
        for (field, &source) in object.layout.fields.iter().zip(&object.values) {
            let bits = match self.exit.read(source) {
                Ok((_, bits)) if field.storage != Storage::Tagged => bits,
                _ => self.value(source).bits(),
            };
            let place = (address + field.offset as usize) as *mut u8;
            // SAFETY: the cell is new and has the layout's size, and these are the values that the code would have
            // stored.
            unsafe { place.copy_from_nonoverlapping(bits.to_le_bytes().as_ptr(), field.storage.size() as usize) };
        }
    }

    fn value(&self, source: ValueSource) -> Value {
        match self.exit.read(source) {
            Ok((Rep::None, _)) => Value::UNDEFINED,
            Ok((Rep::Bool, bits)) => Value::boolean(bits & 1 != 0),
            Ok((Rep::Int32, bits)) => Value::int(bits as i32),
            Ok((Rep::Float64, bits)) => Value::number(f64::from_bits(bits)),
            // SAFETY: the code held this value until its exit, and nothing has been collected since.
            Ok((Rep::Word | Rep::Tagged, bits)) => unsafe { Value::from_bits(bits) },
            // SAFETY: the cell was allocated for this exit.
            Err(index) => unsafe { Value::from_bits(self.objects[index as usize] as u64) },
        }
    }
}

/// Gives what the native code is to return. Nothing collects until the interpreter has taken the rebuilt values.
pub(super) fn leave(jit: &Jit, vm: &mut Vm, code: &Code, exit: &Exit) -> Value {
    if code.tables.links_frame {
        // SAFETY: the code linked the top record, and an exit is its last act.
        unsafe { vm.unlink_top_frame() };
    }
    let rebuilder = Rebuilder::new(vm, exit);
    let guard = vm.forbid_collection();
    let mut resume = interpreter::Resume::At;
    let mut states = Vec::new();
    for frame in &exit.description.frames {
        let kind = Resume::from_code(frame.info.resume);
        let mut values = frame.values.iter().map(|&source| rebuilder.value(source));
        if kind == Resume::Returned {
            let result = values.next().unwrap_or_default();
            resume = if result == Value::EXCEPTION {
                interpreter::Resume::Threw
            } else {
                interpreter::Resume::Completed(result)
            };
            continue;
        }
        let function = &code.tables.inlined[frame.info.inlining as usize];
        let pc = frame.info.position;
        let bytecode = function.cell.code().expect("a compiled function has bytecode");
        let mut registers = vec![Value::UNDEFINED; bytecode.register_count.into()];
        for (reg, value) in kind.registers(bytecode, &function.liveness, pc).zip(&mut values) {
            registers[reg.index()] = value;
        }
        states.push((function.cell, pc, registers, values.next().map_or(Completion::Result, Completion::Constructed)));
    }
    if let (interpreter::Resume::Completed(result), Some((.., Completion::Constructed(this)))) =
        (&mut resume, states.last())
        && !result.is_object()
    {
        *result = *this;
    }
    let mut frames: Vec<RebuiltFrame> = states
        .iter()
        .map(|&(cell, pc, ref registers, completion)| RebuiltFrame { cell, pc, registers, arguments: &[], completion })
        .collect();
    frames[0].cell = code.cell;
    drop(guard);
    // An observer may allocate, as when it reads a name that is made on first use.
    let speculation = &code.tables.speculations[exit.speculation.0 as usize];
    vm.without_collection(|vm| jit.note_exit(vm, code, speculation, &frames));
    // SAFETY: the optimizer made these states from the functions' bytecode, and linked each function.
    unsafe { interpreter::deoptimize(vm, &frames, resume, code.entry != EntryPoint::Call) }
}
