//! Operations on iterator objects (7.4).

use crate::{
    Array, CollectionIterator, Function, Intrinsic, JsResult, Object, Place, Protector, ShapeId, Standard, Throw,
    Trace, Value, ValueList, Vm, layout,
};

/// The slots of an object with the realm's shape for iterator results.
const VALUE: Place = Place::Inline(layout::OBJECT_SLOTS as u32);
const DONE: Place = Place::Inline((layout::OBJECT_SLOTS + size_of::<Value>()) as u32);

/// An iterator with its `next` method.
#[derive(Clone, Copy, Trace)]
pub struct IteratorRecord {
    /// The iterator.
    pub iterator: Object,
    /// What its `next` property was, which may not be callable.
    pub next: Value,
}

impl IteratorRecord {
    /// GetIteratorDirect (7.4.2)
    pub fn direct(vm: &mut Vm, iterator: Object) -> JsResult<Self> {
        Ok(Self { iterator, next: vm.get_cached(iterator.into(), vm.names.next)? })
    }

    /// GetIteratorFromMethod (7.4.3)
    pub fn from_method(vm: &mut Vm, iterable: Value, method: Function) -> JsResult<Self> {
        let iterator = method.call(vm, iterable, &[])?;
        let iterator = iterator.as_object().ok_or_else(|| vm.value_error(iterator, "is not an iterator"))?;
        Self::direct(vm, iterator)
    }

    /// GetIterator (7.4.4), for synchronous iteration.
    pub fn of(vm: &mut Vm, iterable: Value) -> JsResult<Self> {
        let method = if iterable.is_nullish() { iterable } else { vm.get_cached(iterable, vm.symbols.iterator)? };
        let method = method.as_function().ok_or_else(|| vm.value_error(iterable, "is not iterable"))?;
        Self::from_method(vm, iterable, method)
    }

    /// IteratorStep (7.4.9): the next result object, unless the iterator is done.
    pub fn step(self, vm: &mut Vm) -> JsResult<Option<Value>> {
        let result = self.call_next(vm)?;
        Self::unless_done(vm, result)
    }

    #[inline]
    fn call_next(self, vm: &mut Vm) -> JsResult<Value> {
        if let Some(generator) = Value::from(self.iterator).as_generator()
            && self.next.as_function().and_then(Function::intrinsic) == Some(Intrinsic::GeneratorNext)
        {
            return generator.resume(vm, Value::UNDEFINED);
        }
        self.next.call(vm, self.iterator, &[])
    }

    fn unless_done(vm: &mut Vm, result: Value) -> JsResult<Option<Value>> {
        if !result.is_object() {
            return Err(vm.value_error(result, "is not an iterator result object"));
        }
        Ok((!vm.get_cached(result, vm.names.done)?.to_boolean()).then_some(result))
    }

    /// IteratorStepValue (7.4.10)
    #[inline]
    pub fn step_value(self, vm: &mut Vm) -> JsResult<Option<Value>> {
        let result = self.call_next(vm)?;
        if let Some(plain) = result.as_object().filter(|result| result.shape() == vm.realm_shapes().iterator_result) {
            return Ok((!plain.slot(DONE).get().to_boolean()).then(|| plain.slot(VALUE).get()));
        }
        Self::unless_done(vm, result)?.map(|result| vm.get_cached(result, vm.names.value)).transpose()
    }

    /// IteratorClose (7.4.11), after a normal completion.
    pub fn close(self, vm: &mut Vm) -> JsResult<()> {
        let Some(method) = Value::from(self.iterator).get_method(vm, vm.names.return_)? else { return Ok(()) };
        let result = method.call(vm, self.iterator, &[])?;
        if result.is_object() { Ok(()) } else { Err(vm.value_error(result, "is not an iterator result object")) }
    }

    /// IteratorClose, while an exception is pending. That exception wins over any that closing throws.
    pub fn close_abruptly(self, vm: &mut Vm) -> Throw {
        let Ok(pending) = vm.catch() else { return Throw };
        vm.attempt(|vm| self.close(vm)).map_or(Throw, |_| vm.throw(pending))
    }

    /// IfAbruptCloseIterator (7.4.12)
    #[inline]
    pub fn close_on_error<T>(self, vm: &mut Vm, result: JsResult<T>) -> JsResult<T> {
        result.map_err(|Throw| self.close_abruptly(vm))
    }

    /// Visits the remaining values, and closes the iterator if `visit` throws.
    pub fn for_each(self, vm: &mut Vm, mut visit: impl FnMut(&mut Vm, Value) -> JsResult<()>) -> JsResult<()> {
        while let Some(value) = self.step_value(vm)? {
            let result = visit(vm, value);
            self.close_on_error(vm, result)?;
        }
        Ok(())
    }
}

impl Vm {
    /// Visits the values of `iterable`, and closes its iterator if `visit` throws.
    pub fn iterate(
        &mut self,
        iterable: Value,
        mut visit: impl FnMut(&mut Self, Value) -> JsResult<()>,
    ) -> JsResult<()> {
        if let Some(string) = self.plainly_iterated_string(iterable) {
            return string.for_each_character(self, visit);
        }
        if let Some(steps) = CollectionIterator::of_iterable(self, iterable) {
            let record = IteratorRecord { iterator: steps.object, next: Value::UNDEFINED };
            while let Some(value) = steps.step(self) {
                self.poll()?;
                let result = visit(self, value);
                record.close_on_error(self, result)?;
            }
            return Ok(());
        }
        let Some(array) = self.plainly_iterated_array(iterable) else {
            return IteratorRecord::of(self, iterable)?.for_each(self, visit);
        };
        (0..).take_while(|&index| index < array.len()).try_for_each(|index| {
            self.poll()?;
            let value = match array.elements(self).get(index as usize) {
                Some(&value) if !value.is_hole() => value,
                _ => array.get_element(self, index.into())?,
            };
            visit(self, value)
        })
    }

    /// The array that `iterable` is, if iterating over it would read its dense elements in order and do nothing else.
    #[inline]
    fn plainly_iterated_array(&self, iterable: Value) -> Option<Array> {
        if !self.holds(Protector::ArrayIteration) {
            return None;
        }
        iterable
            .as_array_inheriting(self, self.symbols.iterator)
            .or_else(|| iterable.as_object()?.as_plainly_iterated_arguments(self))
    }

    /// The values of `iterable`: GetIterator, then IteratorToList (7.4.16).
    pub fn iterable_to_list(&mut self, iterable: Value) -> JsResult<ValueList> {
        let mut list = ValueList::new();
        self.iterate(iterable, |vm, value| {
            list.push(vm, value);
            Ok(())
        })?;
        Ok(list)
    }

    /// CreateIteratorResultObject (7.4.14)
    #[inline]
    pub fn iterator_result(&mut self, value: impl Into<Value>, done: bool) -> Value {
        let result = self.new_unfilled_object(self.realm_shapes().iterator_result);
        result.slot(VALUE).set(value.into());
        result.slot(DONE).set(done.into());
        result.into()
    }

    /// Whether `result` is an iterator result whose `done` is a false data property.
    #[inline]
    pub(crate) fn is_plain_unfinished_result(&self, result: Value) -> bool {
        let Some(result) = result.as_object() else { return false };
        result.shape() == self.realm_shapes().iterator_result && result.slot(DONE).get() == Value::FALSE
    }

    /// An array iterator over `source` that goes on at `index`. It gives keys, values or entries for a `mode` of 0, 1
    /// or 2. Its state is in the private properties that [`Symbols`](crate::Symbols) names, for a self-hosted `next`.
    pub fn new_array_iterator(&mut self, source: Object, index: Value, mode: i32) -> Object {
        let shape = self.array_iterator_shape();
        self.new_object_with_shape(shape, &[source.into(), index, mode.into()])
    }

    /// An iterator helper that goes on by `resume.call(steps, value, mode)`, as a generator does. If it is closed
    /// before its first step, it closes `source`, unless that is undefined.
    pub fn new_iterator_helper(&mut self, steps: Value, resume: Value, source: Value) -> Object {
        let shape = self.iterator_helper_shape();
        self.new_object_with_shape(shape, &[steps, resume, source, source.is_object().into()])
    }

    /// Whether `value` is a generator, or an iterator helper that has no properties.
    #[inline]
    pub(crate) fn is_generator_or_helper(&self, value: Value) -> bool {
        let is_helper = |object| self.has_standard_shape(object, Standard::IteratorHelperPrototype);
        value.as_generator().is_some() || value.as_object().is_some_and(is_helper)
    }

    /// The shape of a new iterator helper. Its four slots are inline.
    #[inline]
    pub fn iterator_helper_shape(&mut self) -> ShapeId {
        self.standard_shape(Standard::IteratorHelperPrototype, |vm, prototype| {
            let symbols = vm.symbols;
            let root = vm.empty_shape(Some(prototype));
            vm.extended_shape(
                root,
                &[symbols.helper_steps, symbols.helper_resume, symbols.helper_source, symbols.is_unread],
            )
        })
    }

    /// The shape of a new array iterator. Its three slots are inline.
    #[inline]
    pub fn array_iterator_shape(&mut self) -> ShapeId {
        self.standard_shape(Standard::ArrayIteratorPrototype, |vm, prototype| {
            let symbols = vm.symbols;
            let root = vm.empty_shape(Some(prototype));
            vm.extended_shape(root, &[symbols.iterated, symbols.next_index, symbols.iteration_mode])
        })
    }
}

impl Array {
    /// Appends the values of `iterable` to an array with fast elements that no script has seen.
    #[inline]
    pub fn append_iterable(self, vm: &mut Vm, iterable: Value) -> JsResult<()> {
        if self.append_plain_iterable(vm, iterable)? {
            return Ok(());
        }
        vm.iterate(iterable, |vm, value| self.push(vm, value))
    }

    /// [`Self::append_iterable`], if that runs no script. Otherwise it does nothing, and says so.
    #[inline]
    pub fn append_plain_iterable(self, vm: &mut Vm, iterable: Value) -> JsResult<bool> {
        if CollectionIterator::append_set(vm, iterable, self)? {
            return Ok(true);
        }
        let start = self.len() as usize;
        if let Some(source) = vm.plainly_iterated_array(iterable) {
            let length = source.len() as usize;
            if source.flags() & layout::HOLEY != 0 && source.elements(vm).contains(&Value::HOLE) {
                return Ok(false);
            }
            if length > 0 {
                // A spread is often followed by one more element.
                self.reserve_capacity(vm, start + length + 1)?;
                self.append_in_place(vm, source, 0..length);
            }
            return Ok(true);
        }
        if let Some(source) = iterable.as_typed_array().filter(|source| source.iterates_plainly(vm)) {
            for index in 0..source.len() {
                let value = source.element_at(vm, index).unwrap_or_default();
                self.push(vm, value)?;
                vm.poll()?;
            }
            return Ok(true);
        }
        let Some(steps) = CollectionIterator::of_iterable(vm, iterable) else { return Ok(false) };
        steps.drain_into(vm, self)?;
        Ok(true)
    }
}
