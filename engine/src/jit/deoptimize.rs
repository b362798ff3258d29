//! Rebuilds the objects and interpreter frames that native code stood for, and lets the interpreter finish them.

use fanjet_graph::{Exit, ObjectDescription, Rep, Storage, ValueSource};
use fanjet_optimizer::{EntryPoint, Resume};
use fanjet_runtime::interpreter::{self, Completion, RebuiltFrame};
use fanjet_runtime::{CellKind, Value, Vm};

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
        let mut objects = Vec::new();
        vm.without_collection(|vm| {
            for object in descriptions {
                // SAFETY: each is filled below, where collection is forbidden.
                objects.push(unsafe { vm.allocate_raw(object.layout.size as usize) });
            }
        });
        let mut vm = vm.forbid_collection();
        let rebuilder = Self { exit, objects };
        for (object, &address) in descriptions.iter().zip(&rebuilder.objects) {
            rebuilder.fill(object, address);
        }
        // As where native code makes an array, a buffer that is older than its owner must be traced once more.
        for object in descriptions {
            for (field, &source) in object.layout.fields.iter().zip(&object.values) {
                if field.storage != Storage::Tagged {
                    continue;
                }
                let value = rebuilder.value(source);
                if value.cell_kind() == Some(CellKind::Elements) {
                    vm.trace_again(value);
                }
            }
        }
        rebuilder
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
