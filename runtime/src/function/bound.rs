//! Bound function exotic objects (10.4.1).

use super::{Args, CONSTRUCTOR, Function, native_entry};
use crate::{CellKind, FeedbackCell, JsResult, JsString, List, Object, ShapeId, Value, ValueList, Vm};

/// The layout of the [`List`] that is a bound function's context.
pub struct BoundList;

impl BoundList {
    /// The function that it calls.
    pub const TARGET: usize = 0;
    /// The receiver.
    pub const THIS: usize = 1;
    /// Its `length`. With a hole here, that and its name follow from the code of the target, which is a closure.
    const LENGTH: usize = 2;
    /// The target's `name`.
    const NAME: usize = 3;
    /// The first of the arguments, which go on to the end.
    pub const FIRST_ARGUMENT: usize = 4;
}

impl Function {
    fn bound_list(&self) -> Option<&[Value]> {
        if self.kind() != CellKind::Bound {
            return None;
        }
        Some(List::from_value(self.context())?.unbounded_values())
    }

    /// The target, receiver and leading arguments, if this is a bound function.
    pub fn bound_parts(&self) -> Option<(Self, Value, &[Value])> {
        let list = self.bound_list()?;
        Some((list[BoundList::TARGET].as_function()?, list[BoundList::THIS], &list[BoundList::FIRST_ARGUMENT..]))
    }

    pub(super) fn bound_length_and_name(self, vm: &mut Vm) -> Option<(Value, JsString)> {
        let list = self.bound_list()?;
        let (length, name) = if list[BoundList::LENGTH].is_hole() {
            let (length, name) = list[BoundList::TARGET].as_function()?.initial_length_and_name(vm);
            let bound = (list.len() - BoundList::FIRST_ARGUMENT) as i32;
            (Value::int((length.as_int()? - bound).max(0)), name)
        } else {
            (list[BoundList::LENGTH], list[BoundList::NAME].as_string()?)
        };
        let prefix = vm.atom("bound ");
        Some((length, vm.attempt(|vm| prefix.concat(vm, name)).ok()?.unwrap_or(prefix)))
    }
}

fn call_bound(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let (target, this, leading) = args.callee.bound_parts().expect("only bound functions have this entry");
    let mut joined = ValueList::new();
    let values = if leading.is_empty() {
        args.values
    } else {
        joined.extend(vm, leading);
        joined.extend(vm, args.values);
        &joined
    };
    if args.new_target.is_undefined() {
        return target.call(vm, this, values);
    }
    let new_target = if args.new_target == args.callee.into() { target.into() } else { args.new_target };
    target.construct(vm, values, new_target).map(Value::from)
}

impl Vm {
    /// The shape and the cell of what `bind` makes of a function of the shape `target`.
    pub fn bound_function_header(&mut self, target: ShapeId) -> (ShapeId, FeedbackCell) {
        let cell = self.exotic_cell(CellKind::Bound, native_entry!(call_bound));
        (self.lazy_shape(self.shapes[target].prototype, CellKind::Bound), cell)
    }

    /// BoundFunctionCreate (10.4.1.3). `prototype` and `name` are the target's, and `length` is the new function's.
    pub fn new_bound_function(
        &mut self,
        target: Function,
        prototype: Option<Object>,
        this: Value,
        leading: &[Value],
        (length, name): (Value, JsString),
    ) -> Function {
        let list =
            self.list_with_room(&[target.into(), this, length, name.into()], BoundList::FIRST_ARGUMENT + leading.len());
        for (index, &value) in leading.iter().enumerate() {
            list.set(self, BoundList::FIRST_ARGUMENT + index, value);
        }
        let cell = self.exotic_cell(CellKind::Bound, native_entry!(call_bound));
        let shape = self.lazy_shape(prototype, CellKind::Bound);
        self.allocate_function((CellKind::Bound, shape, target.flags() & CONSTRUCTOR), cell, list.into())
    }
}
