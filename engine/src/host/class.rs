//! Rust types as JavaScript classes.

use std::any::{TypeId, type_name};
use std::cell::{Ref, RefCell};
use std::marker::PhantomData;
use std::sync::Arc;

use fanjet_runtime::{
    Args, DataObject, JsResult, Object, PropertyDescriptor, PropertyFlags, Standard, Trace, Tracer, Value as Raw, Vm,
};

use super::{Callback, Collected, Function, Invocation, run_body, run_function};
use crate::convert::sealed;
use crate::state::State;
use crate::{IntoJs, Result, Scope};

/// The internal slot of an instance. The box gives any type its alignment.
pub(crate) struct Slot<T>(Collected<Box<RefCell<T>>>);

// SAFETY: the embedding API gives a host no raw handle to put in its value.
unsafe impl<T> Trace for Slot<T> {
    fn trace(&self, _: &mut Tracer) {}

    fn may_hold_handles() -> bool {
        false
    }

    fn external_size(&self) -> usize {
        size_of::<T>()
    }
}

fn new_instance<T: Send + 'static>(vm: &mut Vm, prototype: Object, value: T) -> Raw {
    vm.new_data_object(prototype, Slot(Collected::new(Box::new(RefCell::new(value))))).into()
}

pub(crate) fn instance_of<T: 'static>(vm: &mut Vm, value: Raw) -> JsResult<DataObject<Slot<T>>> {
    let name = || type_name::<T>().split('<').next().and_then(|path| path.rsplit(':').next()).unwrap_or_default();
    value.as_data_object().ok_or_else(|| vm.value_error(value, &format!("is not an instance of {}", name())))
}

/// The Rust value, for changing. A sealed engine cannot undo that.
pub(crate) fn contents<T: 'static>(vm: &mut Vm, instance: DataObject<Slot<T>>) -> &mut T {
    instance.data_mut(vm).0.0.get_mut()
}

#[inline]
pub(crate) fn shared_contents<T: 'static>(vm: &Vm, instance: DataObject<Slot<T>>) -> Ref<'_, T> {
    instance.data(vm).0.0.borrow()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Method,
    Getter,
    Setter,
    Static,
}

/// All of a class that does not depend on its Rust type.
#[derive(Clone)]
struct Blueprint {
    constructor: Function,
    members: Vec<(Role, Function)>,
    is_web_interface: bool,
}

impl Blueprint {
    fn instantiate(&self, vm: &mut Vm) -> Raw {
        let class = self.constructor.instantiate(vm, true);
        let prototype = vm.new_object();
        class.set_class_prototype(vm, prototype);
        prototype.insert(vm, vm.names.constructor, class, PropertyFlags::HIDDEN);
        let method_flags = if self.is_web_interface { PropertyFlags::DEFAULT } else { PropertyFlags::HIDDEN };
        for (role, member) in &self.members {
            let function = Raw::from(member.instantiate(vm, false));
            let accessor = PropertyDescriptor { configurable: Some(true), ..PropertyDescriptor::default() };
            let (holder, descriptor) = match role {
                Role::Method => (prototype, PropertyDescriptor::data(function, method_flags)),
                Role::Static => (*class, PropertyDescriptor::data(function, method_flags)),
                Role::Getter => (prototype, PropertyDescriptor { get: Some(function), ..accessor }),
                Role::Setter => (prototype, PropertyDescriptor { set: Some(function), ..accessor }),
            };
            // Only a static `prototype` could fail, and `install` has refused that.
            _ = holder.define_property(vm, member.name(), descriptor);
        }
        if self.is_web_interface {
            let tag = vm.atom(self.constructor.name());
            prototype.insert(vm, vm.symbols.to_string_tag, tag, PropertyFlags::CONFIGURABLE);
        }
        class.into()
    }
}

/// Describes a class whose instances each own a `T`, which is dropped when its instance is collected.
///
/// It belongs to no engine; see [`Engine::register_class`](crate::Engine::register_class). Scripts may extend it.
///
/// ```
/// use fanjet::{Class, Engine};
///
/// struct Counter(u32);
///
/// let class = Class::new("Counter")
///     .constructor(|start: u32| Ok(Counter(start)))
///     .method("add", |counter: &mut Counter, step: u32| Ok(counter.0 += step))
///     .getter("count", |counter: &Counter| Ok(counter.0));
/// let mut engine = Engine::default();
/// engine.register_class(&class)?;
/// assert_eq!(engine.eval::<u32>("const c = new Counter(40); c.add(2); c.count")?, 42);
/// # Ok::<(), fanjet::Error>(())
/// ```
pub struct Class<T> {
    blueprint: Blueprint,
    instances: PhantomData<fn(T) -> T>,
}

impl<T: Send + 'static> Class<T> {
    /// A class with no members, whose instances only Rust can make.
    pub fn new(name: &str) -> Self {
        let refusal = format!("{name} has no constructor");
        let constructor = Function::from_body(name, move |vm, _| Err(vm.type_error(&refusal)));
        let blueprint = Blueprint { constructor, members: Vec::new(), is_web_interface: false };
        Self { blueprint, instances: PhantomData }
    }

    /// Lets scripts make instances with `new`.
    #[must_use]
    pub fn constructor<M, F: Callback<Scope, M, Output = Result<T>>>(self, body: F) -> Self {
        self.constructed_by(move |vm, args| {
            let arguments = F::arguments(vm, args)?;
            run_body(vm, |vm| body.invoke(Scope::of(vm), arguments))
        })
    }

    /// Like [`Self::constructor`], for one that reads its own arguments as [`Function::variadic`] does.
    #[must_use]
    pub fn variadic_constructor(self, body: impl Fn(&mut Invocation<'_>) -> Result<T> + Send + Sync + 'static) -> Self {
        self.constructed_by(move |vm, args| run_body(vm, |vm| body(&mut Invocation::new(vm, "constructor", args))))
    }

    fn constructed_by(mut self, make: impl Fn(&mut Vm, &Args<'_>) -> JsResult<T> + Send + Sync + 'static) -> Self {
        let name = self.blueprint.constructor.name();
        let refusal = format!("Constructor {name} requires 'new'");
        self.blueprint.constructor = Function::from_body(name, move |vm, args| {
            if args.new_target.is_undefined() {
                return Err(vm.type_error(&refusal));
            }
            let prototype = vm.prototype_from_constructor(args.new_target, Standard::ObjectPrototype)?;
            let value = make(vm, args)?;
            Ok(new_instance(vm, prototype, value))
        });
        self
    }

    /// Makes the methods enumerable and the class's name its `Symbol.toStringTag`, as on the web platform.
    #[must_use]
    pub fn web_interface(mut self) -> Self {
        self.blueprint.is_web_interface = true;
        self
    }

    /// Adds a method. The first parameter of `body` is `&T` or `&mut T`.
    #[must_use]
    pub fn method<M, R: IntoJs>(self, name: &str, body: impl Callback<T, M, Output = Result<R>>) -> Self {
        self.member(Role::Method, name, body)
    }

    /// Adds a property that `body` reads.
    #[must_use]
    pub fn getter<M, R: IntoJs>(self, name: &str, body: impl Callback<T, M, Output = Result<R>>) -> Self {
        self.member(Role::Getter, name, body)
    }

    /// Adds a property that `body` writes.
    #[must_use]
    pub fn setter<M>(self, name: &str, body: impl Callback<T, M, Output = Result<()>>) -> Self {
        self.member(Role::Setter, name, body)
    }

    /// Adds `function` to the class itself, under its own name.
    #[must_use]
    pub fn static_function(self, function: Function) -> Self {
        self.with(Role::Static, function)
    }

    /// Adds `function` as a method, under its own name. A variadic one has the [`Invocation::receiver`].
    #[must_use]
    pub fn method_function(self, function: Function) -> Self {
        self.with(Role::Method, function)
    }

    /// Like [`Self::method_function`], for a getter.
    #[must_use]
    pub fn getter_function(self, function: Function) -> Self {
        self.with(Role::Getter, function)
    }

    fn with(mut self, role: Role, function: Function) -> Self {
        self.blueprint.members.push((role, function));
        self
    }

    fn member<M, R: IntoJs, F: Callback<T, M, Output = Result<R>>>(self, role: Role, name: &str, body: F) -> Self {
        let function = Function::from_body(name, move |vm, args| {
            let instance = instance_of::<T>(vm, args.this)?;
            let arguments = F::arguments(vm, args)?;
            run_function(vm, |vm| {
                if F::CHANGES_RECEIVER {
                    body.invoke(contents(vm, instance), arguments)
                } else {
                    body.invoke(&mut instance.data(vm).0.0.borrow_mut(), arguments)
                }
            })
        });
        self.with(role, function)
    }

    pub(crate) fn install(&self, vm: &mut Vm) -> JsResult<()> {
        let blueprint = self.blueprint.clone();
        if blueprint.members.iter().any(|(role, member)| *role == Role::Static && member.name() == "prototype") {
            return Err(vm.type_error("A class cannot have a static function named 'prototype'"));
        }
        let name = self.blueprint.constructor.name();
        let class = vm.define_lazy_global(name, Arc::new(move |vm| blueprint.instantiate(vm)))?;
        State::of(vm).classes.insert(TypeId::of::<T>(), class);
        Ok(())
    }
}

/// A Rust value that becomes an instance of the [`Class`] that the engine has for its type.
#[derive(Debug)]
pub struct Instance<T>(pub T);

impl<T: Send + 'static> sealed::IntoJs for Instance<T> {}

impl<T: Send + 'static> IntoJs for Instance<T> {
    fn into_js(self, vm: &mut Vm) -> JsResult<Raw> {
        let Some(&class) = State::of(vm).classes.get(&TypeId::of::<T>()) else {
            return Err(vm.type_error(format!("No class is registered for {}", type_name::<T>())));
        };
        // The property is read-only and permanent, so no script runs.
        let prototype = vm.lazy_global(class).get(vm, vm.names.prototype)?.require_object(vm)?;
        Ok(new_instance(vm, prototype, self.0))
    }
}

/// A Rust value that becomes an object with no members, which a script can only keep and pass back.
///
/// It needs no [`Class`]. [`Scope::instance`] reaches the value, which is dropped when the object is collected.
#[derive(Debug)]
pub struct Opaque<T>(pub T);

impl<T: Send + 'static> sealed::IntoJs for Opaque<T> {}

impl<T: Send + 'static> IntoJs for Opaque<T> {
    fn into_js(self, vm: &mut Vm) -> JsResult<Raw> {
        let prototype = vm.standard(Standard::ObjectPrototype);
        Ok(new_instance(vm, prototype, self.0))
    }
}
