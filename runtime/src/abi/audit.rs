//! Holds a runtime call, or a built-in, to what it has declared. A breach is a panic, and so a [`Fault`](crate::Fault).
//!
//! Allocating, running a script, throwing and breaking an assumption are always noticed. Writes are noticed in the
//! objects and contexts that were passed, up to [`SAMPLED_VALUES`] of each kind.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Can, Effects, Machine, Memory, Operand, RuntimeCall, Types, spilled};
use crate::{Context, Object, Value, Vm};

/// Keeps an audited loop over a large array linear.
const SAMPLED_VALUES: usize = 16;

/// A hash of each kind of memory.
type Fingerprints = [u64; Memory::all().bits().count_ones() as usize];

/// The first operands. On the stack they stay alive until the audit ends.
type Sample = [Value; SAMPLED_VALUES];

fn sample(values: impl IntoIterator<Item = Value>) -> Sample {
    let mut values = values.into_iter().fuse();
    std::array::from_fn(|_| values.next().unwrap_or_default())
}

/// The engine's state at the start of a call.
pub(crate) struct Audit {
    name: &'static str,
    effects: Effects,
    operands: Sample,
    fingerprints: Fingerprints,
    allocation_mark: (u64, usize),
    invalidations: u64,
    counted_frames: Option<u64>,
}

impl Audit {
    pub(crate) fn begin(
        vm: &mut Vm,
        name: &'static str,
        effects: Effects,
        operands: impl IntoIterator<Item = Value>,
    ) -> Self {
        let operands = sample(operands);
        Self {
            name,
            effects,
            operands,
            fingerprints: fingerprints(vm, &operands),
            allocation_mark: vm.heap.allocation_mark(),
            invalidations: vm.watchpoints.invalidations,
            counted_frames: vm.interrupts.count_frames(Some(0)),
        }
    }

    pub(crate) fn end(self, vm: &mut Vm) {
        let name = self.name;
        let started_frames = vm.interrupts.count_frames(self.counted_frames);
        let check = |has_happened: bool, permission: Can, what: &str| {
            assert!(!has_happened || self.effects.can(permission), "{name} {what}, which it has not declared");
        };
        check(started_frames != Some(0), Can::RUN_SCRIPTS, "ran a script");
        check(vm.heap.allocation_mark() != self.allocation_mark, Can::COLLECT, "allocated");
        check(vm.watchpoints.invalidations != self.invalidations, Can::THROW, "broke an assumption");

        let after = fingerprints(vm, &self.operands);
        for memory in self.effects.writes().complement() {
            let is_same = after[memory.index()] == self.fingerprints[memory.index()];
            assert!(is_same, "{name} wrote {memory:?}, which it has not declared");
        }
    }
}

fn fingerprints(vm: &Vm, operands: &[Value]) -> Fingerprints {
    let mut all = Fingerprints::default();
    let mut add = |memory: Memory, bits: u64| {
        let mut hasher = FxHasher::default();
        (all[memory.index()], bits).hash(&mut hasher);
        all[memory.index()] = hasher.finish();
    };
    for &operand in operands {
        if let Some(object) = operand.as_object() {
            sample_object(vm, object, &mut add);
        } else if let Some(context) = Context::from_value(operand) {
            for value in (0..SAMPLED_VALUES).map_while(|index| context.try_get(index)) {
                add(Memory::VARIABLES, value.bits());
            }
        }
    }
    all
}

fn sample_object(vm: &Vm, object: Object, add: &mut impl FnMut(Memory, u64)) {
    let address = |value: Option<Value>| value.map_or(0, Value::bits);
    add(Memory::SHAPES, object.shape().0.into());
    add(Memory::ELEMENT_KINDS, object.flags().into());
    add(Memory::STORAGES, address(object.fields().storage.get().map(Value::from)));
    for index in 0..vm.shapes[object.shape()].slot_count().min(SAMPLED_VALUES) {
        add(Memory::PROPERTIES, object.value_at(vm, index).bits());
    }

    // An object that gets its first storage has no more elements than before.
    let indexed = object.indexed();
    add(Memory::LENGTHS, indexed.map_or(0, |indexed| indexed.length.get().into()));
    add(Memory::CAPACITIES, indexed.map_or(0, |indexed| indexed.capacity.get().into()));
    add(Memory::CAPACITIES, indexed.and_then(|indexed| indexed.elements.get()).map_or(0, |cell| cell.address() as u64));
    if let Some(indexed) = indexed {
        for value in indexed.dense().iter().take(SAMPLED_VALUES).map(Cell::get) {
            add(Memory::ELEMENTS, value.bits());
        }
    }
}

impl RuntimeCall {
    /// The entry for an engine that is audited or profiled, for [`runtime_call`](super::runtime_call).
    ///
    /// # Safety
    /// `vm` is the running engine, `operands` are what native code has passed, and `run` calls the plain entry.
    #[doc(hidden)]
    #[inline]
    pub unsafe fn audit<R: Machine>(&self, vm: *mut Vm, operands: &[u64], run: impl Fn() -> R) -> R {
        // SAFETY: the caller's promise.
        unsafe { self.profile(vm, operands, || if (*vm).audits_calls { self.check(vm, operands, run) } else { run() }) }
    }

    /// # Safety
    /// As for [`Self::audit`].
    #[inline(never)]
    unsafe fn check<R: Machine>(&self, vm: *mut Vm, operands: &[u64], run: impl Fn() -> R) -> R {
        // SAFETY: the caller's promise. No borrow of the engine lasts across `run`.
        let vm = || unsafe { &mut *vm };
        // SAFETY: the caller's promise.
        let values = vm().or_escape(|_| unsafe { self.checked_values(operands) });
        let is_unbounded = self.effects == Effects::ANYTHING;
        let audit = vm().or_escape(|vm| (!is_unbounded).then(|| Audit::begin(vm, self.name, self.effects, values)));
        let result = run();
        let repeated = if self.effects.can(Can::VARY) { result } else { run() };
        vm().or_escape(|vm| {
            if let Some(audit) = audit {
                audit.end(vm);
            }
            assert!(repeated.bits() == result.bits(), "{} gave two answers, which it has not declared", self.name);
            if let Operand::Value(types) = self.result {
                // SAFETY: the function has just given this value.
                let result = unsafe { Value::from_bits(result.bits()) };
                let has_thrown = result == Value::EXCEPTION && self.effects.can(Can::THROW);
                assert!(has_thrown || types.contains(Types::of(result)), "{} gave {result:?}", self.name);
            }
        });
        result
    }

    /// The first values among the operands, once the type of each parameter has been checked.
    ///
    /// # Safety
    /// As for [`Self::audit`].
    unsafe fn checked_values(&self, operands: &[u64]) -> Sample {
        let mut values = Vec::new();
        for (index, (&parameter, &bits)) in self.parameters.iter().zip(operands).enumerate() {
            match parameter {
                Operand::Value(types) => {
                    // SAFETY: the caller's promise.
                    let value = unsafe { Value::from_bits(bits) };
                    assert!(types.contains(Types::of(value)), "{} was given {value:?} for {types:?}", self.name);
                    values.push(value);
                }
                Operand::Values => {
                    // SAFETY: the caller's promise. The count comes directly before the address.
                    let list = unsafe { spilled(operands[index - 1] as usize, bits as *const Value) };
                    values.extend(list.iter().take(SAMPLED_VALUES));
                }
                _ => {}
            }
        }
        sample(values)
    }
}

impl Vm {
    /// Holds runtime calls and built-ins to their declared types and effects, which is slow. Set it before a script
    /// runs.
    pub fn set_audit(&mut self, audits_calls: bool) {
        self.audits_calls = audits_calls;
    }

    /// Whether the engine must hear of each runtime call, for [`Self::set_audit`] or for a profile.
    pub fn audits_calls(&self) -> bool {
        self.audits_calls || self.is_profiled()
    }
}
