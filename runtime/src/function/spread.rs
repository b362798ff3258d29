//! Calls whose arguments are in an array.
//!
//! A callee counts on its arguments staying as they are, and could change the array. So they are copied, which for a
//! short list takes only a few stores to the stack.

use super::{Function, MAX_ARGUMENTS};
use crate::{JsResult, Value, ValueList, Vm, interpreter};

const SHORT_LIST: usize = 8;

impl Function {
    /// Calls the function with `leading` and then `elements`, whose holes stand for `undefined`.
    #[inline(always)]
    pub(crate) fn call_with_copy(
        self,
        vm: &mut Vm,
        this: Value,
        leading: &[Value],
        elements: &[Value],
    ) -> JsResult<Value> {
        match short_list(leading, elements) {
            Some(arguments) => self.call(vm, this, &arguments[..leading.len() + elements.len()]),
            None => self.call_with_long_copy(vm, this, leading, elements),
        }
    }

    #[inline(never)]
    fn call_with_long_copy(self, vm: &mut Vm, this: Value, leading: &[Value], elements: &[Value]) -> JsResult<Value> {
        if elements.len() > MAX_ARGUMENTS {
            return Err(vm.range_error("Too many arguments in function call"));
        }
        let mut arguments = ValueList::from_slice(vm, leading);
        arguments.extend(vm, elements);
        for (index, element) in (leading.len()..).zip(elements) {
            if element.is_hole() {
                arguments.set(vm, index, Value::UNDEFINED);
            }
        }
        self.call(vm, this, &arguments)
    }

    /// The call of `Function.prototype.apply` (20.2.3.1), from step 3.
    #[inline]
    pub fn apply(self, vm: &mut Vm, this: Value, list: Value) -> JsResult<Value> {
        if list.is_nullish() { self.call(vm, this, &[]) } else { self.call_with_list(vm, this, list) }
    }

    /// Calls the function with CreateListFromArrayLike (7.3.19) of `list`.
    #[inline]
    pub fn call_with_list(self, vm: &mut Vm, this: Value, list: Value) -> JsResult<Value> {
        if let Some(list) = list.as_plain_list(vm)
            && let Some(arguments) = short_list(&[], list.elements(vm))
        {
            return self.call(vm, this, &arguments[..list.len() as usize]);
        }
        let arguments = list.to_argument_list(vm)?;
        self.call(vm, this, &arguments)
    }

    /// The call of a `CallSpread`, whose last value is an array of the remaining arguments.
    #[inline]
    pub(crate) fn call_spread(self, vm: &mut Vm, this: Value, values: &[Value]) -> JsResult<Value> {
        if let Some((list, leading)) = values.split_last()
            && let Some(list) = list.as_array().filter(|list| list.has_fast_elements())
            && let Some(arguments) = short_list(leading, list.elements(vm))
        {
            return self.call(vm, this, &arguments[..leading.len() + list.len() as usize]);
        }
        let arguments = interpreter::spread_arguments(vm, values)?;
        self.call(vm, this, &arguments)
    }
}

/// `leading`, and then `elements` with `undefined` for each hole, if they are few.
#[inline(always)]
fn short_list(leading: &[Value], elements: &[Value]) -> Option<[Value; SHORT_LIST]> {
    let mut list = [Value::UNDEFINED; SHORT_LIST];
    let used = list.get_mut(..leading.len() + elements.len())?;
    for (place, value) in used.iter_mut().zip(leading.iter().chain(elements)) {
        *place = value.or_undefined();
    }
    Some(list)
}
