//! Proxy exotic objects (10.5).

use std::cell::Cell;

use hashbrown::HashSet;

use super::{Object, ObjectCell, Property, PropertyDescriptor};
use crate::cell::object_handle;
use crate::checkpoint::Damage;
use crate::function::{CONSTRUCTOR, native_entry};
use crate::{Args, CellKind, FeedbackCell, JsResult, KeyList, PropertyKey, Value, ValueList, Vm};

#[repr(C)]
pub(crate) struct ProxyCell {
    object: ObjectCell,
    /// Present if the proxy is callable.
    cell: Cell<Option<FeedbackCell>>,
    /// Both are absent once the proxy is revoked.
    target: Cell<Option<Object>>,
    handler: Cell<Option<Object>>,
}

object_handle! {
    /// A proxy.
    pub Proxy => ProxyCell
}

impl Vm {
    /// ProxyCreate (10.5.15)
    pub fn new_proxy(&mut self, target: Object, handler: Object) -> Proxy {
        let kind = if target.as_function().is_some() { CellKind::CallableProxy } else { CellKind::Proxy };
        let cell = target.as_function().map(|_| self.exotic_cell(kind, native_entry!(call_proxy)));
        let shape = self.root_shape(None, kind, 0);
        let flags = cell.map_or(0, |_| target.flags() & CONSTRUCTOR);
        let proxy = Proxy(self.allocate_object(size_of::<ProxyCell>(), kind, shape, flags));
        proxy.fields().cell.set(cell);
        proxy.fields().target.set(Some(target));
        proxy.fields().handler.set(Some(handler));
        proxy
    }
}

impl Object {
    /// The proxy that this is.
    #[inline(always)]
    pub fn as_proxy(self) -> Option<Proxy> {
        self.kind().is_proxy().then_some(Proxy(self))
    }
}

/// Throws unless an invariant of the trap `name` holds.
#[inline]
fn ensure(vm: &mut Vm, holds: bool, name: PropertyKey, complaint: &str) -> JsResult<()> {
    if holds { Ok(()) } else { Err(vm.type_error(format!("The proxy's '{name}' trap {complaint}"))) }
}

/// \[\[Call]] and \[\[Construct]] (10.5.12, 10.5.13)
fn call_proxy(vm: &mut Vm, args: &Args<'_>) -> JsResult<Value> {
    let proxy = Proxy(*args.callee);
    let list = |vm: &mut Vm| vm.new_array_from(args.values).into();
    if args.new_target.is_undefined() {
        let (target, result) = proxy.run_trap(vm, vm.names.apply, |vm| [args.this, list(vm)])?;
        return result.map_or_else(|| Value::from(target).call(vm, args.this, args.values), Ok);
    }
    let (target, result) = proxy.run_trap(vm, vm.names.construct, |vm| [list(vm), args.new_target])?;
    let Some(result) = result else {
        return Value::from(target)
            .require_constructor(vm)?
            .construct(vm, args.values, args.new_target)
            .map(Value::from);
    };
    ensure(vm, result.is_object(), vm.names.construct, "did not return an object").map(|()| result)
}

impl Proxy {
    /// The target and the handler, unless the proxy is revoked.
    pub fn target_and_handler(self) -> Option<(Object, Object)> {
        self.fields().target.get().zip(self.fields().handler.get())
    }

    /// ValidateNonRevokedProxy (10.5.14)
    pub(crate) fn parts(self, vm: &mut Vm, operation: impl std::fmt::Display) -> JsResult<(Object, Object)> {
        let revoked = || format!("Cannot perform '{operation}' on a proxy that has been revoked");
        self.target_and_handler().ok_or_else(|| vm.type_error(revoked()))
    }

    /// Makes every further operation throw.
    pub fn revoke(self, vm: &mut Vm) {
        if self.target_and_handler().is_some() {
            vm.note_irreversible(*self, Damage::Revoked);
        }
        self.fields().target.set(None);
        self.fields().handler.set(None);
    }

    /// Gives the target, and what the trap `name` returns for it and `rest`, if there is such a trap.
    fn run_trap<const N: usize>(
        self,
        vm: &mut Vm,
        name: PropertyKey,
        rest: impl FnOnce(&mut Vm) -> [Value; N],
    ) -> JsResult<(Object, Option<Value>)> {
        vm.check_stack()?;
        let (target, handler) = self.parts(vm, name)?;
        let trap = vm.get_cached(handler.into(), name)?;
        if trap.is_nullish() {
            return Ok((target, None));
        }
        let mut args = [Value::from(target); 4];
        args[1..=N].copy_from_slice(&rest(vm));
        Ok((target, Some(trap.call(vm, handler, &args[..=N])?)))
    }

    /// 10.5.1
    pub(super) fn trap_get_prototype_of(self, vm: &mut Vm) -> JsResult<Option<Object>> {
        let trap = vm.names.get_prototype_of;
        let (target, result) = self.run_trap(vm, trap, |_| [])?;
        let Some(result) = result else { return target.get_prototype_of(vm) };
        ensure(vm, result.is_object() || result.is_null(), trap, "returned neither an object nor null")?;
        let agrees = target.is_extensible(vm)? || target.get_prototype_of(vm)? == result.as_object();
        ensure(vm, agrees, trap, "did not return the prototype of its non-extensible target")?;
        Ok(result.as_object())
    }

    /// 10.5.2
    pub(super) fn trap_set_prototype_of(self, vm: &mut Vm, prototype: Option<Object>) -> JsResult<bool> {
        let trap = vm.names.set_prototype_of;
        let (target, result) = self.run_trap(vm, trap, |_| [prototype.map_or(Value::NULL, Value::from)])?;
        let Some(result) = result.map(Value::to_boolean) else { return target.set_prototype_of(vm, prototype) };
        let agrees = !result || target.is_extensible(vm)? || target.get_prototype_of(vm)? == prototype;
        ensure(vm, agrees, trap, "claimed to change the prototype of a non-extensible target").map(|()| result)
    }

    /// 10.5.3
    pub(super) fn trap_is_extensible(self, vm: &mut Vm) -> JsResult<bool> {
        let trap = vm.names.is_extensible;
        let (target, result) = self.run_trap(vm, trap, |_| [])?;
        let actual = target.is_extensible(vm)?;
        let agrees = result.is_none_or(|result| result.to_boolean() == actual);
        ensure(vm, agrees, trap, "disagrees with its target").map(|()| actual)
    }

    /// 10.5.4
    pub(super) fn trap_prevent_extensions(self, vm: &mut Vm) -> JsResult<bool> {
        let trap = vm.names.prevent_extensions;
        let (target, result) = self.run_trap(vm, trap, |_| [])?;
        let Some(result) = result.map(Value::to_boolean) else { return target.prevent_extensions(vm) };
        let agrees = !result || !target.is_extensible(vm)?;
        ensure(vm, agrees, trap, "claimed success, but its target is extensible").map(|()| result)
    }

    /// Throws unless a trap may claim that `target` has no `key`.
    fn check_absence(vm: &mut Vm, name: PropertyKey, target: Object, key: PropertyKey) -> JsResult<()> {
        let Some(actual) = target.get_own_property(vm, key)? else { return Ok(()) };
        ensure(vm, actual.is_configurable(), name, "denied a non-configurable property of its target")?;
        let extensible = target.is_extensible(vm)?;
        ensure(vm, extensible, name, "denied a property of its non-extensible target")
    }

    /// Throws unless a trap may claim that `actual`, a property of its target, fits `claimed`.
    fn check_claim(
        vm: &mut Vm,
        name: PropertyKey,
        claimed: PropertyDescriptor,
        actual: Option<Property>,
        extensible: bool,
    ) -> JsResult<()> {
        let compatible = claimed.is_compatible(vm, extensible, actual);
        ensure(vm, compatible, name, "reported a property that is incompatible with its target")?;
        let permanent = actual.filter(|actual| !actual.is_configurable());
        let agrees = claimed.configurable != Some(false) || permanent.is_some();
        ensure(vm, agrees, name, "reported as non-configurable a property that is not so in its target")?;
        let agrees = claimed.writable != Some(false) || !permanent.is_some_and(Property::is_writable);
        ensure(vm, agrees, name, "reported as read-only a non-configurable property that is writable in its target")
    }

    /// 10.5.5
    pub(super) fn trap_get_own_property(self, vm: &mut Vm, key: PropertyKey) -> JsResult<Option<Property>> {
        let trap = vm.names.get_own_property_descriptor;
        let (target, result) = self.run_trap(vm, trap, |vm| [key.to_value(vm)])?;
        let Some(result) = result else { return target.get_own_property(vm, key) };
        if result.is_undefined() {
            return Self::check_absence(vm, trap, target, key).map(|()| None);
        }
        ensure(vm, result.is_object(), trap, "returned neither an object nor undefined")?;
        let actual = target.get_own_property(vm, key)?;
        let extensible = target.is_extensible(vm)?;
        let claimed = PropertyDescriptor::from_value(vm, result)?.applied_to(vm, None);
        Self::check_claim(vm, trap, claimed.into(), actual, extensible).map(|()| Some(claimed))
    }

    /// 10.5.6
    pub(super) fn trap_define_property(
        self,
        vm: &mut Vm,
        key: PropertyKey,
        wanted: PropertyDescriptor,
    ) -> JsResult<bool> {
        let trap = vm.names.define_property;
        let (target, result) = self.run_trap(vm, trap, |vm| [key.to_value(vm), wanted.to_object(vm).into()])?;
        let Some(result) = result.map(Value::to_boolean) else { return target.define_own_property(vm, key, wanted) };
        if result {
            let actual = target.get_own_property(vm, key)?;
            let extensible = target.is_extensible(vm)?;
            Self::check_claim(vm, trap, wanted, actual, extensible)?;
        }
        Ok(result)
    }

    /// 10.5.7
    pub(super) fn trap_has(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        let (target, result) = self.run_trap(vm, vm.names.has, |vm| [key.to_value(vm)])?;
        match result.map(Value::to_boolean) {
            None => target.has_property(vm, key),
            Some(true) => Ok(true),
            Some(false) => Self::check_absence(vm, vm.names.has, target, key).map(|()| false),
        }
    }

    /// The own property `key` of `target`, if it is not configurable.
    #[inline]
    fn permanent_property(vm: &mut Vm, target: Object, key: PropertyKey) -> JsResult<Option<Property>> {
        let is_by_name = target.kind() == CellKind::Object && key.as_index().is_none();
        if is_by_name && !vm.shapes[target.shape()].may_have_permanent_names() {
            return Ok(None);
        }
        Ok(target.get_own_property(vm, key)?.filter(|actual| !actual.is_configurable()))
    }

    /// 10.5.8
    pub(super) fn trap_get(self, vm: &mut Vm, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        let (target, result) = self.run_trap(vm, vm.names.get, |vm| [key.to_value(vm), receiver])?;
        let Some(result) = result else { return vm.get_cached_for(target, key, receiver) };
        let permanent = Self::permanent_property(vm, target, key)?;
        let agrees = permanent.is_none_or(|actual| match actual.accessor() {
            Some(accessor) => !accessor.getter().is_undefined() || result.is_undefined(),
            None => actual.is_writable() || result.same_value(vm, actual.value),
        });
        ensure(vm, agrees, vm.names.get, "did not return the value of its target's fixed property").map(|()| result)
    }

    /// 10.5.9
    pub(super) fn trap_set(self, vm: &mut Vm, key: PropertyKey, value: Value, receiver: Value) -> JsResult<bool> {
        let (target, result) = self.run_trap(vm, vm.names.set, |vm| [key.to_value(vm), value, receiver])?;
        let Some(result) = result else { return target.set_for(vm, key, value, receiver) };
        if !result.to_boolean() {
            return Ok(false);
        }
        let permanent = Self::permanent_property(vm, target, key)?;
        let agrees = permanent.is_none_or(|actual| match actual.accessor() {
            Some(accessor) => !accessor.setter().is_undefined(),
            None => actual.is_writable() || value.same_value(vm, actual.value),
        });
        ensure(vm, agrees, vm.names.set, "claimed to change its target's fixed property").map(|()| true)
    }

    /// 10.5.10
    pub(super) fn trap_delete(self, vm: &mut Vm, key: PropertyKey) -> JsResult<bool> {
        let trap = vm.names.delete_property;
        let (target, result) = self.run_trap(vm, trap, |vm| [key.to_value(vm)])?;
        match result.map(Value::to_boolean) {
            None => target.delete(vm, key),
            Some(true) => Self::check_absence(vm, trap, target, key).map(|()| true),
            Some(false) => Ok(false),
        }
    }

    /// 10.5.11
    pub(super) fn trap_own_keys(self, vm: &mut Vm) -> JsResult<KeyList> {
        let trap = vm.names.own_keys;
        let (target, result) = self.run_trap(vm, trap, |_| [])?;
        let Some(result) = result else { return target.own_keys(vm) };
        let result = result.require_object(vm)?;
        let mut keys = KeyList::default();
        for index in 0..result.length_of_array_like(vm)? {
            let name = result.get_element(vm, index)?;
            ensure(
                vm,
                name.is_string() || name.is_symbol(),
                trap,
                "listed a key that is neither a string nor a symbol",
            )?;
            let key = name.to_key(vm)?;
            keys.push(vm, key);
            vm.poll()?;
        }
        let listed: HashSet<_> = keys.iter().collect();
        ensure(vm, listed.len() == keys.len(), trap, "listed a key twice")?;
        let extensible = target.is_extensible(vm)?;
        let mut required = ValueList::new();
        for key in target.own_keys(vm)?.iter() {
            if target.get_own_property(vm, key)?.is_some_and(|actual| !actual.is_configurable()) || !extensible {
                required.push(vm, key.0);
            }
        }
        let complete = required.iter().all(|&key| listed.contains(&PropertyKey(key)));
        ensure(vm, complete, trap, "left out a key that its target cannot lose")?;
        ensure(vm, extensible || required.len() == keys.len(), trap, "added a key to its non-extensible target")?;
        Ok(keys)
    }
}
