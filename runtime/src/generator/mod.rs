//! Generator objects (27.5): plain memory, which only their body reads and writes. See [`GeneratorLayout`].

mod delegation;
mod prototype;

use std::cell::Cell;
use std::mem::offset_of;
use std::sync::Arc;

use fanjet_bytecode::{GeneratorLayout, Reg, ResumeMode};
use fanjet_typefeedback::Slot;

pub(crate) use self::delegation::CHAIN_TAG;
pub use self::prototype::GeneratorTemplate;
pub(crate) use self::prototype::{PrototypeUse, StandIn};
use crate::cell::{object_handle, trailing_values};
use crate::object::ObjectCell;
use crate::{CellKind, FeedbackCell, Function, JsResult, Object, Value, Vm};

#[repr(C)]
pub(crate) struct GeneratorCell {
    object: ObjectCell,
    state: Cell<GeneratorState>,
    /// Whether its shape has a [`StandIn`] for its prototype.
    has_stand_in: Cell<bool>,
    /// That of the `yield*` that it is suspended in.
    delegate_slot: Cell<u8>,
    body: Cell<Option<Function>>,
    function: Cell<Option<Function>>,
}

/// A resume point in the low bits, and in the high ones how it delegates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct GeneratorState(pub u32);

impl GeneratorState {
    /// Where the *depth* starts: how many generators lie below this one, each in a `yield*` of the one before.
    pub const DEPTH_SHIFT: u32 = 28;
    /// The depth at which counting stops. Such a generator goes on through `delegation`, and not at its point.
    pub const DEEP: u32 = 4;
    /// The bits that `Resume` compares with its points: all but those of a depth below [`Self::DEEP`].
    pub const COMPARED: u32 = !((Self::DEEP - 1) << Self::DEPTH_SHIFT);
    /// It has no depth, and a point that no body has.
    pub const RUNNING: Self = Self((1 << Self::DEPTH_SHIFT) - 1);

    fn point(self) -> u32 {
        self.0 & Self::RUNNING.0
    }

    fn depth(self) -> u32 {
        self.0 >> Self::DEPTH_SHIFT
    }

    fn with_depth(self, depth: u32) -> Self {
        Self(self.point() | depth << Self::DEPTH_SHIFT)
    }
}

object_handle! {
    /// A generator object.
    pub Generator => GeneratorCell
}

impl Value {
    /// The generator that this is.
    #[inline(always)]
    pub fn as_generator(self) -> Option<Generator> {
        self.cell_of_kind(CellKind::Generator).map(|cell| Generator(Object(cell)))
    }

    /// This value as a generator, or a TypeError.
    #[inline]
    pub fn require_generator(self, vm: &mut Vm) -> JsResult<Generator> {
        self.as_generator().ok_or_else(|| vm.value_error(self, "is not a generator"))
    }
}

impl Generator {
    /// The offset of its [`GeneratorState`].
    pub const STATE_OFFSET: usize = offset_of!(GeneratorCell, state);
    /// The offset of the byte that [`GeneratorTemplate::has_stand_in`] goes to.
    pub const STAND_IN_OFFSET: usize = offset_of!(GeneratorCell, has_stand_in);
    /// The offset of the byte in which a `yield*` notes the slot of its iterator.
    pub const DELEGATE_SLOT_OFFSET: usize = offset_of!(GeneratorCell, delegate_slot);
    /// The offset of its body. This word and all later ones are values.
    pub const BODY_OFFSET: usize = offset_of!(GeneratorCell, body);
    /// The offset of the generator function that made it.
    pub const FUNCTION_OFFSET: usize = offset_of!(GeneratorCell, function);
    /// The offset of its first slot.
    pub const SLOTS_OFFSET: usize = size_of::<GeneratorCell>();

    /// What `CreateGenerator` does. `values` are the registers from the first parameter on.
    pub(crate) fn new(vm: &mut Vm, function: Function, body: Function, values: &[Value]) -> Self {
        let template = vm.generator_template_for(function);
        let layout = layout_of(&body);
        let size = Self::SLOTS_OFFSET + layout.slot_count as usize * size_of::<Value>();
        let generator = Self(vm.allocate_object(size, CellKind::Generator, template.shape, 0));
        let fields = generator.fields();
        fields.state.set(GeneratorState(GeneratorLayout::START));
        fields.has_stand_in.set(template.has_stand_in);
        fields.body.set(Some(body));
        fields.function.set(Some(function));
        let slots = generator.slots();
        for slot in slots {
            slot.set(Value::UNDEFINED);
        }
        for saved in layout.fixed.iter().chain(&*layout.points[GeneratorLayout::START as usize].saved) {
            if let Some(&value) = values.get(saved.reg.index() - Reg::FIRST_PARAMETER.index()) {
                slots[saved.slot as usize].set(value);
            }
        }
        generator
    }

    /// The function that resumes it.
    #[inline(always)]
    pub fn body(self) -> Function {
        self.fields().body.get().expect("a generator is made with its body")
    }

    fn function(self) -> Function {
        self.fields().function.get().expect("a generator is made with its function")
    }

    #[inline(always)]
    pub(crate) fn state(self) -> GeneratorState {
        self.fields().state.get()
    }

    #[inline(always)]
    pub(crate) fn set_state(self, state: GeneratorState) {
        self.fields().state.set(state);
    }

    /// A store into one of these needs the write barrier on the generator.
    #[inline(always)]
    pub(crate) fn slots<'a>(self) -> &'a [Cell<Value>] {
        trailing_values(self.0.0, Self::SLOTS_OFFSET)
    }

    /// Whether it has never been resumed.
    pub fn is_at_start(self) -> bool {
        self.state().0 == GeneratorLayout::START
    }

    /// Leaves it at `point`, with its registers saved already.
    #[inline]
    pub(crate) fn suspend_at(self, point: u32, delegate_slot: Option<u8>) {
        let mut depth = 0;
        if let Some(slot) = delegate_slot {
            self.fields().delegate_slot.set(slot);
            depth = self.delegate().map_or(0, |delegate| (delegate.state().depth() + 1).min(GeneratorState::DEEP));
        }
        self.set_state(GeneratorState(point).with_depth(depth));
    }

    /// GeneratorResume (27.5.3.3). Gives an iterator result.
    #[inline]
    pub fn resume(self, vm: &mut Vm, value: Value) -> JsResult<Value> {
        self.enter(vm, value, ResumeMode::Next as i32)
    }

    #[inline]
    fn enter(self, vm: &mut Vm, value: Value, mode: i32) -> JsResult<Value> {
        self.body().call(vm, self, &[value, Value::int(mode)])
    }
}

fn layout_of(body: &Function) -> &GeneratorLayout {
    body.code().and_then(|code| code.generator.as_deref()).expect("a body has a layout")
}

impl FeedbackCell {
    /// The body that all generators of this generator function's family share, which `slot` keeps. It is made if it is
    /// missing. In place of a context it has the family's cell.
    pub fn generator_body(self, vm: &mut Vm, slot: Slot) -> Function {
        let known = Value::from_word(self.ensure_linked(vm).vector.words[slot.index()]);
        if let Some(body) = known.as_function() {
            return body;
        }
        let body = if self.family() == self {
            let code = self.code().and_then(|code| code.generator_body()).expect("a generator function has a body");
            let cell = vm.in_realm(self.realm(), |vm| vm.new_feedback_cell(Arc::clone(code)));
            vm.new_closure(cell, self.into())
        } else {
            self.family().generator_body(vm, slot)
        };
        self.linked_mut(vm).vector.words[slot.index()] = Value::from(body).into();
        body
    }

    /// Whether this is the cell of the body of the generator function `function`.
    pub fn is_body_of(self, function: Self) -> bool {
        let body = function.code().and_then(|code| code.generator_body());
        body.zip(self.code()).is_some_and(|(body, own)| Arc::ptr_eq(body, own))
    }

    /// Whether a frame of this cell at `pc` is a body that only passes a resumption on.
    pub(crate) fn passes_on(self, pc: u32) -> bool {
        pc == GeneratorLayout::INDIRECT_PC && self.code().is_some_and(|code| code.generator.is_some())
    }
}
