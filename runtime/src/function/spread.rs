//! Calls whose arguments are in an array.
//!
//! A callee counts on its arguments staying as they are, and could change the array. So they are always copied, which
//! for a short list takes only a few stores to the stack.

use super::Function;
use crate::{Array, JsResult, Value, Vm, interpreter};

const SHORT_LIST: usize = 8;

impl Function {
    /// Calls the function with `leading` and then the elements of `list`, whose holes stand for `undefined`.
    /// Gives nothing if they are many.
    #[inline(always)]
    fn call_with_short_list(self, vm: &mut Vm, this: Value, leading: &[Value], list: Array) -> Option<JsResult<Value>> {
        let elements = list.elements(vm);
        let count = leading.len() + list.len() as usize;
        if count > SHORT_LIST || elements.len() != list.len() as usize {
            return None;
        }
        let argument = |index: usize| match index.checked_sub(leading.len()) {
            Some(index) => elements.get(index).copied().unwrap_or_default().or_undefined(),
            None => leading[index],
        };
        let arguments: [Value; SHORT_LIST] = std::array::from_fn(argument);
        Some(self.call(vm, this, &arguments[..count]))
    }

    /// The call of `Function.prototype.apply` (20.2.3.1), from step 3.
    #[inline]
    pub fn apply(self, vm: &mut Vm, this: Value, list: Value) -> JsResult<Value> {
        if let Some(result) = list.as_plain_list(vm).and_then(|list| self.call_with_short_list(vm, this, &[], list)) {
            return result;
        }
        if list.is_nullish() {
            return self.call(vm, this, &[]);
        }
        let arguments = list.to_argument_list(vm)?;
        self.call(vm, this, &arguments)
    }

    /// The call of a `CallSpread`, whose last value is an array of the remaining arguments.
    #[inline]
    pub(crate) fn call_spread(self, vm: &mut Vm, this: Value, values: &[Value]) -> JsResult<Value> {
        if let Some((list, leading)) = values.split_last()
            && let Some(result) = list.as_array().and_then(|list| self.call_with_short_list(vm, this, leading, list))
        {
            return result;
        }
        let arguments = interpreter::spread_arguments(vm, values)?;
        self.call(vm, this, &arguments)
    }
}
