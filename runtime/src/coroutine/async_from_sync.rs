//! Getting an async iterator, which may be a wrapper around a synchronous one (7.4.4, 27.1.6).

use crate::{IteratorRecord, JsResult, Object, Standard, Trace, Value, Vm};

/// The internal slots of an Async-from-Sync Iterator.
#[derive(Trace)]
pub struct AsyncFromSync(pub IteratorRecord);

impl Value {
    /// GetIterator with the hint `async`, up to the point where `next` is read.
    pub fn async_iterator(self, vm: &mut Vm) -> JsResult<Object> {
        let not_iterable = |vm: &mut Vm| vm.value_error(self, "is not async iterable");
        if self.is_nullish() {
            return Err(not_iterable(vm));
        }
        if let Some(method) = self.get_method(vm, vm.symbols.async_iterator)? {
            return method.call(vm, self, &[])?.require_object(vm);
        }
        let method = self.get_method(vm, vm.symbols.iterator)?.ok_or_else(|| not_iterable(vm))?;
        let record = IteratorRecord::from_method(vm, self, method)?;
        let prototype = vm.standard(Standard::AsyncFromSyncIteratorPrototype);
        Ok(*vm.new_data_object(prototype, AsyncFromSync(record)))
    }
}
