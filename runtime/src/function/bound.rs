//! Bound function exotic objects (10.4.1).

use super::{Args, CONSTRUCTOR, Function, native_entry};
use crate::{CellKind, JsResult, JsString, List, Object, Value, ValueList, Vm};

/// A bound function's context is a list of its target, receiver, length and name, and then its arguments.
const FIRST_ARGUMENT: usize = 4;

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
        Some((list[0].as_function()?, list[1], &list[FIRST_ARGUMENT..]))
    }

    pub(super) fn bound_length_and_name(self, vm: &mut Vm) -> Option<(Value, JsString)> {
        let list = self.bound_list()?;
        let prefix = vm.atom("bound ");
        let name = list[3].as_string()?;
        Some((list[2], vm.attempt(|vm| prefix.concat(vm, name)).ok()?.unwrap_or(prefix)))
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
    /// BoundFunctionCreate (10.4.1.3). `prototype` and `name` are the target's, and `length` is the new function's.
    pub fn new_bound_function(
        &mut self,
        target: Function,
        prototype: Option<Object>,
        this: Value,
        leading: &[Value],
        (length, name): (Value, JsString),
    ) -> Function {
        let list = self.list_with_room(&[target.into(), this, length, name.into()], FIRST_ARGUMENT + leading.len());
        for (index, &value) in leading.iter().enumerate() {
            list.set(self, FIRST_ARGUMENT + index, value);
        }
        let cell = self.exotic_cell(CellKind::Bound, native_entry!(call_bound));
        let shape = self.lazy_shape(prototype, CellKind::Bound);
        self.allocate_function((CellKind::Bound, shape, target.flags() & CONSTRUCTOR), cell, list.into())
    }
}
