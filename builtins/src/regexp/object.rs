//! RegExp objects.

use fanjet_regexp::Flags;
use fanjet_runtime::{
    Backup, DataObject, Gc, JsResult, JsString, Object, PropertyFlags, Protector, ShapeId, Standard, Trace, Value, Vm,
};

use super::compiled::{Compiled, compile};

#[derive(Clone, Trace)]
#[trace(backup = Backup::copy)]
pub struct Slots {
    pub compiled: Gc<Compiled>,
    /// The shape it was made with. While it has that, its only own property is a writable `lastIndex`.
    pub initial_shape: ShapeId,
}

/// An object with a \[\[RegExpMatcher]] slot.
#[derive(Clone, Copy)]
pub struct RegExp(pub(super) DataObject<Slots>);

impl From<RegExp> for Value {
    fn from(regexp: RegExp) -> Self {
        regexp.0.into()
    }
}

impl RegExp {
    pub(super) fn new(vm: &mut Vm, prototype: Object, compiled: Gc<Compiled>) -> Self {
        let object = vm.new_data_object(prototype, Slots { compiled, initial_shape: ShapeId::NONE });
        object.insert(vm, vm.names.last_index, Value::int(0), PropertyFlags::WRITABLE);
        if vm.is_standard(prototype, Standard::RegExpPrototype) && !vm.shape(object.shape()).is_unique() {
            object.data_mut(vm).initial_shape = object.shape();
        }
        Self(object)
    }

    /// The regular expression that `value` is.
    #[inline]
    pub fn of(value: Value) -> Option<Self> {
        value.as_data_object().map(Self)
    }

    /// `value`, if it is a regular expression whose properties, own and inherited, run no script and are as they
    /// were made, but for the number in `lastIndex`.
    #[inline]
    pub(super) fn pristine(vm: &Vm, value: Value) -> Option<Self> {
        let regexp = Self::of(value)?;
        (regexp.has_initial_shape(vm) && vm.holds(Protector::RegExp) && regexp.0.value_at(vm, 0).is_number())
            .then_some(regexp)
    }

    #[inline]
    fn has_initial_shape(self, vm: &Vm) -> bool {
        self.0.shape() == self.0.data(vm).initial_shape
    }

    #[inline]
    pub(super) fn compiled(self, vm: &Vm) -> Gc<Compiled> {
        self.0.data(vm).compiled
    }

    /// The pattern, as it was given.
    pub fn source(self, vm: &Vm) -> JsString {
        self.compiled(vm).data(vm).source
    }

    /// The flags.
    #[inline]
    pub fn flags(self, vm: &Vm) -> Flags {
        self.compiled(vm).data(vm).regex.flags()
    }

    /// A new regular expression with the same pattern and flags.
    pub fn duplicate(self, vm: &mut Vm) -> Self {
        let prototype = vm.standard(Standard::RegExpPrototype);
        Self::new(vm, prototype, self.compiled(vm))
    }

    #[inline]
    pub(super) fn last_index(self, vm: &mut Vm) -> JsResult<usize> {
        let value =
            if self.has_initial_shape(vm) { self.0.value_at(vm, 0) } else { self.0.get(vm, vm.names.last_index)? };
        Ok(value.to_length(vm)? as usize)
    }

    #[inline]
    pub(super) fn set_last_index(self, vm: &mut Vm, index: usize) -> JsResult<()> {
        if self.has_initial_shape(vm) {
            self.0.set_value_at(vm, 0, index.into());
            return Ok(());
        }
        self.0.set(vm, vm.names.last_index, index)
    }
}

/// The conversions and checks of RegExpInitialize (22.2.3.3).
pub fn compile_values(vm: &mut Vm, source: Value, flags: Value) -> JsResult<Gc<Compiled>> {
    let mut text = |value: Value| if value.is_undefined() { Ok(vm.empty_string()) } else { value.to_string(vm) };
    let source = text(source)?;
    let letters = text(flags)?;
    let flags = Flags::parse(letters.chars(vm).iter())
        .ok_or_else(|| vm.syntax_error(format!("Invalid flags supplied to RegExp constructor '{letters}'")))?;
    compile(vm, source, flags)
}

/// 22.2.3.1 RegExpCreate
pub fn create(vm: &mut Vm, source: Value, flags: Value) -> JsResult<RegExp> {
    let compiled = compile_values(vm, source, flags)?;
    let prototype = vm.standard(Standard::RegExpPrototype);
    Ok(RegExp::new(vm, prototype, compiled))
}
