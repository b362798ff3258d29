//! Assumptions that a request has broken, and that can be true again after the rewind. So can the code that makes them.

use crate::{Assumption, Object, PropertyFlags, PropertyKey, Trace, Tracer, Value, Vm, Watchpoint};

/// The state of things that an [`Assumption`] says will last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finding {
    Constant(Value),
    /// The slot number and attributes of a property, unless it is absent.
    Layout(Option<(usize, PropertyFlags)>),
    Prototype(Option<Object>),
    Holds,
}

impl Finding {
    /// What `assumption` would rest on if it were made now. Nothing if it could not be made, or is of a kind that no
    /// rewind restores.
    pub(crate) fn of(vm: &Vm, assumption: Assumption) -> Option<Self> {
        let find = |object: Object, key| vm.shapes[object.shape()].find(key);
        let is_mutable = |flags: PropertyFlags| flags.contains(PropertyFlags::MUTABLE);
        match assumption {
            Assumption::Value(object, key) => {
                let (index, flags) = find(object, key)?;
                (!is_mutable(flags)).then(|| Self::Constant(object.value_at(vm, index)))
            }
            Assumption::Layout(object, key) if vm.is_restless(object, key) => None,
            Assumption::Layout(object, key) => match find(object, key) {
                // Code that reads a global `let` in its place does not test that it has a value.
                Some((index, _)) if object.slot(vm.shapes[object.shape()].place(index)).get().is_hole() => None,
                found => Some(Self::Layout(found.map(|(index, flags)| (index, flags - PropertyFlags::MUTABLE)))),
            },
            Assumption::Mutable(object, key) => is_mutable(find(object, key)?.1).then_some(Self::Holds),
            Assumption::Prototype(object) => Some(Self::Prototype(object.direct_prototype(vm))),
            Assumption::Protector(protector) => vm.holds(protector).then_some(Self::Holds),
            Assumption::StableShape(_)
            | Assumption::SlotType(..)
            | Assumption::OneClosure(_)
            | Assumption::CommonContext(_) => None,
        }
    }
}

/// An assumption about the checkpoint's cells, with what it had found.
#[derive(Clone, Copy)]
pub struct Premise {
    assumption: Assumption,
    finding: Finding,
}

impl Premise {
    /// Nothing if it names a cell that can die, and so make way for another.
    pub(crate) fn new(assumption: Assumption, finding: Finding) -> Option<Self> {
        let subject = subject_of(assumption).map_or(Value::UNDEFINED, |(object, _)| object.into());
        let found = match finding {
            Finding::Constant(value) => value,
            Finding::Prototype(Some(prototype)) => prototype.into(),
            _ => Value::UNDEFINED,
        };
        (subject.outlasts_rewinds() && found.outlasts_rewinds()).then_some(Self { assumption, finding })
    }

    /// Whether things are as they were found.
    pub fn holds(&self, vm: &Vm) -> bool {
        Finding::of(vm, self.assumption) == Some(self.finding)
    }

    /// Watches a premise that [holds](Self::holds) again.
    pub fn watch(&self, vm: &mut Vm) -> Watchpoint {
        assert!(self.holds(vm));
        vm.watch(self.assumption)
    }
}

fn subject_of(assumption: Assumption) -> Option<(Object, PropertyKey)> {
    match assumption {
        Assumption::Value(object, key) | Assumption::Layout(object, key) | Assumption::Mutable(object, key) => {
            Some((object, key))
        }
        Assumption::Prototype(object) => Some((object, PropertyKey::NONE)),
        _ => None,
    }
}

// SAFETY: the checkpoint keeps all but the key of an absent property.
unsafe impl Trace for Premise {
    fn trace(&self, tracer: &mut Tracer) {
        if let Some((_, key)) = subject_of(self.assumption) {
            key.trace(tracer);
        }
    }
}
