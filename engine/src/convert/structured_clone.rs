//! The structured clone algorithm (HTML 2.7). It reads the internal slots of built-ins, which no host can.

use fanjet_builtins::{Collection, Cursor, Key, Map, RegExp};
use fanjet_runtime::{
    ArrayBuffer, CellKind, DataObject, Date, ErrorType, JsResult, Object, PropertyFlags, Standard, Throw, Value,
    ValueList, Vm,
};

use crate::Error;

/// The errors whose class survives cloning.
const ERROR_TYPES: [(&str, Standard); 6] = [
    ("EvalError", Standard::EvalErrorPrototype),
    ("RangeError", Standard::RangeErrorPrototype),
    ("ReferenceError", Standard::ReferenceErrorPrototype),
    ("SyntaxError", Standard::SyntaxErrorPrototype),
    ("TypeError", Standard::TypeErrorPrototype),
    ("URIError", Standard::UriErrorPrototype),
];

/// `copier` is undefined, or the host's function that copies the objects of its own classes.
pub(crate) fn structured_clone(vm: &mut Vm, value: Value, transferred: &[Value], copier: Value) -> JsResult<Value> {
    for (index, &buffer) in transferred.iter().enumerate() {
        if buffer.as_unshared_buffer(vm).is_none_or(|buffer| buffer.is_detached(vm))
            || transferred[..index].contains(&buffer)
        {
            return Err(refuse(vm, buffer, "transferred"));
        }
    }
    let copy = Cloner { copies: Map::create(vm), copier }.value(vm, value)?;
    for buffer in transferred.iter().filter_map(|buffer| buffer.as_array_buffer()) {
        buffer.detach(vm);
    }
    Ok(copy)
}

fn refuse(vm: &mut Vm, value: Value, verb: &str) -> Throw {
    let message = format!("{} could not be {verb}", vm.describe(value));
    Error::named("DataCloneError", message).throw(vm)
}

#[derive(Clone, Copy)]
struct Cloner {
    /// From each object that was met to its copy.
    copies: DataObject<Map>,
    copier: Value,
}

impl Cloner {
    fn value(self, vm: &mut Vm, value: Value) -> JsResult<Value> {
        vm.check_stack()?;
        let Some(object) = value.as_object() else {
            return if value.is_symbol() { Err(refuse(vm, value, "cloned")) } else { Ok(value) };
        };
        let key = Key::new(vm, value);
        if let Some(copy) = self.copies.data(vm).0.get(key) {
            return Ok(copy);
        }
        if self.copier.is_callable() && matches!(object.kind(), CellKind::Object | CellKind::Error) {
            let copy = self.copier.call(vm, Value::UNDEFINED, &[value])?;
            if !copy.is_undefined() {
                Map::insert(vm, self.copies, value, copy)?;
                return Ok(copy);
            }
        }
        let copy = self.shell(vm, object)?.ok_or_else(|| refuse(vm, value, "cloned"))?;
        Map::insert(vm, self.copies, value, copy)?;
        if let Some(copy) = copy.as_object() {
            self.fill(vm, object, copy)?;
        }
        Ok(copy)
    }

    /// A copy of `object` without the values inside it, which may lead back to it. None if it cannot be cloned.
    fn shell(self, vm: &mut Vm, object: Object) -> JsResult<Option<Value>> {
        let value = Value::from(object);
        Ok(Some(if let Some(regexp) = RegExp::of(value) {
            regexp.duplicate(vm).into()
        } else if object.kind() == CellKind::Object {
            vm.new_object().into()
        } else if let Some(array) = object.as_array() {
            vm.new_array_with_length(array.len().into())?.into()
        } else if object.kind() == CellKind::Error {
            error_shell(vm, object)?.into()
        } else if let Some(primitive) = object.wrapped().filter(|primitive| !primitive.is_symbol()) {
            primitive.to_object(vm)?.into()
        } else if let Some(date) = object.as_data_object::<Date>() {
            date.data(vm).to_object(vm).into()
        } else if object.as_data_object::<Collection<true>>().is_some() {
            Collection::<true>::create(vm).into()
        } else if object.as_data_object::<Collection<false>>().is_some() {
            Collection::<false>::create(vm).into()
        } else if value.as_array_buffer().is_some_and(|buffer| buffer.is_shared(vm)) {
            // Its copy must have the same memory.
            object.into()
        } else if let Some(buffer) = value.as_array_buffer().filter(|buffer| !buffer.is_detached(vm)) {
            let prototype = vm.standard(Standard::ArrayBufferPrototype);
            let length = buffer.byte_length(vm);
            let copy = vm.new_array_buffer(prototype, length, buffer.max_byte_length(vm))?;
            buffer.copy_to(vm, 0..length, copy, 0);
            copy.into()
        } else if let Some(array) = object.as_typed_array().filter(|array| !array.is_out_of_bounds()) {
            let element = array.element_type();
            let original = array.buffer(vm);
            let buffer = self.buffer(vm, original)?;
            let prototype = vm.standard(element.prototype());
            let length = if array.tracks_length() { None } else { Some(array.len()) };
            vm.new_typed_array(prototype, element, buffer, array.byte_offset(), length).into()
        } else if let Some(view) = value.as_data_view()
            && let Some(range) = view.range()
        {
            let buffer = self.buffer(vm, view.buffer())?;
            let prototype = vm.standard(Standard::DataViewPrototype);
            vm.new_data_view(prototype, buffer, range.start, view.fixed_length()).into()
        } else {
            return Ok(None);
        }))
    }

    fn buffer(self, vm: &mut Vm, buffer: ArrayBuffer) -> JsResult<ArrayBuffer> {
        Ok(self.value(vm, buffer.into())?.as_array_buffer().expect("a buffer's copy is a buffer"))
    }

    fn fill(self, vm: &mut Vm, object: Object, copy: Object) -> JsResult<()> {
        match object.kind() {
            CellKind::Object if RegExp::of(object.into()).is_some() => Ok(()),
            CellKind::Object | CellKind::Array => object.for_each_enumerable(
                vm,
                |key| !key.is_symbol(),
                |vm, key, value| self.value(vm, value).and_then(|value| copy.create_data_property(vm, key, value)),
            ),
            CellKind::Error => {
                for key in [vm.names.stack, vm.names.message, vm.names.cause] {
                    if key == vm.names.stack || object.has_own_property(vm, key)? {
                        let value = object.get(vm, key)?;
                        let value = self.value(vm, value)?;
                        copy.insert(vm, key, value, PropertyFlags::HIDDEN);
                    }
                }
                Ok(())
            }
            _ => {
                self.entries::<true>(vm, object, copy)?;
                self.entries::<false>(vm, object, copy)
            }
        }
    }

    /// Copies the entries, if both objects are that kind of collection.
    fn entries<const IS_MAP: bool>(self, vm: &mut Vm, object: Object, copy: Object) -> JsResult<()> {
        let Some((source, copy)) = object.as_data_object::<Collection<IS_MAP>>().zip(copy.as_data_object()) else {
            return Ok(());
        };
        // Getters that run on the way may change the source.
        let mut snapshot = ValueList::new();
        let mut cursor = Cursor::default();
        while let Some(entry) = source.data(vm).0.next(&mut cursor) {
            snapshot.extend(vm, &<[Value; 2]>::from(entry));
        }
        for &[key, value] in snapshot.as_chunks().0 {
            let key = self.value(vm, key)?;
            let value = self.value(vm, value)?;
            Collection::<IS_MAP>::insert(vm, copy, key, value)?;
        }
        Ok(())
    }
}

fn error_shell(vm: &mut Vm, error: Object) -> JsResult<Object> {
    let name = error.get(vm, vm.names.name)?.as_string().map(|name| name.to_string());
    let known = ERROR_TYPES.iter().find(|(known, _)| Some(*known) == name.as_deref());
    let prototype = vm.standard(known.map_or(ErrorType::Error.prototype(), |&(_, prototype)| prototype));
    Ok(vm.new_blank_error(prototype, None))
}
