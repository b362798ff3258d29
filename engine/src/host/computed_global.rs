//! Globals whose values a script makes, on first use.
//!
//! No script may run inside a property lookup. So such a global starts as an accessor, which then replaces itself.

use std::sync::Arc;

use fanjet_runtime::{JsResult, PropertyDescriptor, PropertyFlags, Value as Raw, Vm};

use super::{Function, run_body};
use crate::state::State;
use crate::{Engine, Result, Scope, Value};

/// A script may have taken the accessor's functions, and have put something else in their place.
fn is_still_accessor(vm: &mut Vm, name: &str) -> JsResult<bool> {
    let key = vm.key(name);
    let property = vm.global_object().get_own_property(vm, key)?;
    Ok(property.is_some_and(|property| PropertyDescriptor::from(property).is_accessor() && property.is_configurable()))
}

fn replace(vm: &mut Vm, name: &str, value: Raw) -> JsResult<()> {
    vm.global_object().define_property(vm, name, PropertyDescriptor::data(value, PropertyFlags::HIDDEN))
}

impl Engine {
    /// Like [`Self::define_global`], for a value that takes a script to make. Other realms do not get it.
    ///
    /// If the set-up of a sealed engine has not used the global, `make` runs at every use. It should give the same
    /// value each time.
    pub fn define_computed_global(
        &mut self,
        name: &str,
        make: impl Fn(&mut Scope) -> Result<Value> + Send + Sync + 'static,
    ) -> Result<()> {
        let own_name = Arc::<str>::from(name);
        let getter = Function::from_body(name, {
            let name = Arc::clone(&own_name);
            move |vm, _| {
                let value = run_body(vm, |vm| make(Scope::of(vm)))?.raw(vm)?;
                // Undoing that after each request would throw away the native code that reads any later global.
                if State::of(vm).request == 0 && is_still_accessor(vm, &name)? {
                    replace(vm, &name, value)?;
                }
                Ok(value)
            }
        });
        let setter = Function::from_body(name, move |vm, args| {
            replace(vm, &own_name, args.get(0))?;
            Ok(Raw::UNDEFINED)
        });
        self.access(|vm| {
            let accessor = PropertyDescriptor {
                get: Some(getter.instantiate(vm, false).into()),
                set: Some(setter.instantiate(vm, false).into()),
                enumerable: Some(false),
                configurable: Some(true),
                ..PropertyDescriptor::default()
            };
            vm.global_object().define_property(vm, name, accessor)
        })
    }
}
