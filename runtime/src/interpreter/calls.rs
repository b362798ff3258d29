//! The instructions that call, construct, and make closures.

use fanjet_bytecode::{ChildId, Span};
use fanjet_typefeedback::{CallSlot, Slot};

use super::{Frame, sampled};
use crate::{FeedbackCell, Function, JsResult, MAX_ARGUMENTS, Throw, Value, ValueList, Vm, ic};

/// An error message quotes a callee's source if that is no longer than this.
const MAX_QUOTED_CALLEE: usize = 80;

/// Counts a call, and gives the function to enter.
#[inline(always)]
pub(super) fn callee(vm: &mut Vm, frame: &Frame, slot: Slot, callee: Value) -> JsResult<Function> {
    let slot = frame.call_slot(slot);
    match callee.as_function() {
        Some(function) => Ok(ic::record_call(vm, frame.cell(), slot, function)),
        None => Err(refuse(vm, slot, callee, "function")),
    }
}

/// Notes the length of `list`, from which the call of `slot` may take its arguments.
#[inline]
pub(super) fn note_list(vm: &Vm, frame: &Frame, slot: Slot, list: Value) {
    frame.call_slot(slot).record_list(list.as_plain_array(vm).map(|array| array.len() as usize));
}

/// Counts a `new`, and gives the constructor.
#[inline(always)]
pub(super) fn constructor(vm: &mut Vm, frame: &Frame, slot: Slot, callee: Value) -> JsResult<Function> {
    let slot = frame.call_slot(slot);
    let function = callee.as_constructor().ok_or_else(|| refuse(vm, slot, callee, "constructor"))?;
    ic::record_target(vm, slot, function);
    Ok(function)
}

#[cold]
fn refuse(vm: &mut Vm, mut slot: ic::SlotPtr<CallSlot>, callee: Value, wanted: &str) -> Throw {
    slot.record_unknown();
    not_callable(vm, callee, wanted)
}

/// Throws the TypeError of the running instruction, whose callee is no `"function"` or no `"constructor"`.
#[cold]
pub(crate) fn not_callable(vm: &mut Vm, callee: Value, wanted: &str) -> Throw {
    let quoted = vm.frames().next().filter(|(cell, _)| cell.is_user_code()).and_then(|(cell, pc)| {
        let code = cell.code()?;
        let position = code.position(pc);
        let whole = position.span;
        let last = Span { start: position.focus.max(position.span.start), ..position.span };
        let fits = |span: &Span| (span.end.saturating_sub(span.start) as usize) <= MAX_QUOTED_CALLEE;
        let mut texts = [whole, last].into_iter().filter(fits).map(|span| code.source.slice(span));
        texts.find(|text| !text.contains('\n')).map(String::from)
    });
    let name = quoted.unwrap_or_else(|| vm.describe(callee));
    vm.type_error(format!("{name} is not a {wanted}"))
}

/// The arguments of `CallSpread` or `ConstructSpread`, whose last value is an array of the remaining ones.
pub(crate) fn spread_arguments(vm: &mut Vm, values: &[Value]) -> JsResult<ValueList> {
    let (array, leading) =
        values.split_last().and_then(|(last, leading)| Some((last.as_array()?, leading))).expect("an array is last");
    if array.len() as usize > MAX_ARGUMENTS {
        return Err(vm.range_error("Too many arguments in function call"));
    }
    let mut list = ValueList::from_slice(vm, leading);
    list.reserve(vm, array.len() as usize);
    for index in 0..array.len() as usize {
        list.push(vm, array.dense_element(index).unwrap_or_default());
    }
    Ok(list)
}

#[inline(always)]
pub(super) fn call(vm: &mut Vm, frame: &Frame, function: Function, this: Value, args: &[Value]) -> JsResult<Value> {
    if frame.cell().is_sampling() {
        sampled::call(vm, frame, function, this, args)
    } else {
        function.call(vm, this, args)
    }
}

/// The call of a `CallSpread`.
pub(super) fn call_spread(
    vm: &mut Vm,
    frame: &Frame,
    function: Function,
    this: Value,
    values: &[Value],
) -> JsResult<Value> {
    if !frame.cell().is_sampling() {
        return function.call_spread(vm, this, values);
    }
    let arguments = spread_arguments(vm, values)?;
    sampled::call(vm, frame, function, this, &arguments)
}

#[inline(never)]
pub(super) fn construct(
    vm: &mut Vm,
    frame: &Frame,
    function: Function,
    new_target: Value,
    arguments: &[Value],
) -> JsResult<Value> {
    if frame.cell().is_sampling() {
        return sampled::construct(vm, frame, function, new_target, arguments);
    }
    function.construct(vm, arguments, new_target).map(Value::from)
}

#[inline(never)]
pub(super) fn create_closure(vm: &mut Vm, frame: &Frame, child: ChildId, slot: Slot, context: Value) -> Function {
    let cell = FeedbackCell::from_value(Value::from_word(frame.linked().vector.words[slot.index()]));
    let cell = cell.unwrap_or_else(|| frame.cell().child_cell(vm, child, slot));
    vm.new_closure(cell, context)
}

impl FeedbackCell {
    /// The cell of the closures that a `CreateClosure` of this cell's function makes. It is made if it is missing.
    pub fn child_cell(self, vm: &mut Vm, child: ChildId, slot: Slot) -> Self {
        Self::from_value(Value::from_word(self.linked_mut(vm).vector.words[slot.index()])).unwrap_or_else(|| {
            let cell = if self.family() == self {
                let code = self.code().expect("a linked cell has bytecode").children[child.index()].clone();
                vm.in_realm(self.realm(), |vm| vm.new_feedback_cell(code))
            } else {
                self.family().child_cell(vm, child, slot)
            };
            self.linked_mut(vm).vector.words[slot.index()] = Value::from(cell).into();
            cell
        })
    }
}
