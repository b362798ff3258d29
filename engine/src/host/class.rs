//! Rust types as JavaScript classes.

use std::any::{TypeId, type_name};
use std::cell::RefCell;
use std::marker::PhantomData;

use fanjet_runtime::{
    Host, JsResult, Object, PropertyDescriptor, PropertyFlags, Standard, Trace, Tracer, Value as Raw, Vm,
};

use super::{Callback, Collected, Function, run_body};
use crate::state::State;
use crate::{IntoJs, Result, Scope};

/// The internal slot of an instance. The box gives any type its alignment.
pub(crate) struct Slot<T>(Collected<Box<RefCell<T>>>);

impl<T> Trace for Slot<T> {
    fn trace(&self, _: &mut Tracer) {}

    fn external_size(&self) -> usize {
        size_of::<T>()
    }
}

fn new_instance<T: Send + 'static>(vm: &mut Vm, prototype: Object, value: T) -> Raw {
    vm.new_host(prototype, Slot(Collected::new(Box::new(RefCell::new(value))))).into()
}

pub(crate) fn instance_of<T: 'static>(vm: &mut Vm, value: Raw) -> JsResult<Host<Slot<T>>> {
    let name = || type_name::<T>().split('<').next().and_then(|path| path.rsplit(':').next()).unwrap_or_default();
    value.as_host().ok_or_else(|| vm.value_error(value, &format!("is not an instance of {}", name())))
}

/// The Rust value, for changing. A sealed engine cannot undo that.
pub(crate) fn contents<T: 'static>(vm: &mut Vm, instance: Host<Slot<T>>) -> &mut T {
    instance.plain_data_mut(vm).0.0.get_mut()
}

#[derive(Clone, Copy)]
enum Role {
    Method,
    Getter,
    Setter,
    Static,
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
    constructor: Function,
    members: Vec<(Role, Function)>,
    instances: PhantomData<fn(T) -> T>,
}

impl<T: Send + 'static> Class<T> {
    /// A class with no members, whose instances only Rust can make.
    pub fn new(name: &str) -> Self {
        let refusal = format!("{name} has no constructor");
        let constructor = Function::from_body(name, move |vm, _| Err(vm.type_error(&refusal)));
        Self { constructor, members: Vec::new(), instances: PhantomData }
    }

    /// Lets scripts make instances with `new`.
    #[must_use]
    pub fn constructor<M, F: Callback<Scope, M, Output = Result<T>>>(self, body: F) -> Self {
        let refusal = format!("Constructor {} requires 'new'", self.constructor.name());
        let constructor = Function::from_body(self.constructor.name(), move |vm, args| {
            if args.new_target.is_undefined() {
                return Err(vm.type_error(&refusal));
            }
            let prototype = vm.prototype_from_constructor(args.new_target, Standard::ObjectPrototype)?;
            let arguments = F::arguments(vm, args)?;
            let value = run_body(vm, |vm| body.invoke(Scope::of(vm), arguments))?;
            Ok(new_instance(vm, prototype, value))
        });
        Self { constructor, ..self }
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
    pub fn static_function(mut self, function: Function) -> Self {
        self.members.push((Role::Static, function));
        self
    }

    fn member<M, R: IntoJs, F: Callback<T, M, Output = Result<R>>>(mut self, role: Role, name: &str, body: F) -> Self {
        let function = Function::from_body(name, move |vm, args| {
            let instance = instance_of::<T>(vm, args.this)?;
            let arguments = F::arguments(vm, args)?;
            let result = run_body(vm, |vm| match F::CHANGES_RECEIVER {
                true => body.invoke(contents(vm, instance), arguments),
                false => body.invoke(&mut instance.data(vm).0.0.borrow_mut(), arguments),
            });
            result?.into_js(vm)
        });
        self.members.push((role, function));
        self
    }

    pub(crate) fn install(&self, vm: &mut Vm) -> JsResult<()> {
        let class = self.constructor.instantiate(vm, true);
        let prototype = vm.new_object();
        class.set_class_prototype(vm, prototype);
        prototype.insert(vm, vm.names.constructor, class, PropertyFlags::HIDDEN);
        for (role, member) in &self.members {
            let function = Raw::from(member.instantiate(vm, false));
            let accessor = PropertyDescriptor { configurable: Some(true), ..PropertyDescriptor::default() };
            let (holder, descriptor) = match role {
                Role::Method => (prototype, PropertyDescriptor::data(function, PropertyFlags::HIDDEN)),
                Role::Static => (*class, PropertyDescriptor::data(function, PropertyFlags::HIDDEN)),
                Role::Getter => (prototype, PropertyDescriptor { get: Some(function), ..accessor }),
                Role::Setter => (prototype, PropertyDescriptor { set: Some(function), ..accessor }),
            };
            holder.define_property(vm, member.name(), descriptor)?;
        }
        let root = vm.root(prototype.into());
        State::of(vm).classes.insert(TypeId::of::<T>(), root).into_iter().for_each(|earlier| vm.unroot(earlier));
        let global = PropertyDescriptor::data(class, PropertyFlags::HIDDEN);
        vm.global_object().define_property(vm, self.constructor.name(), global)
    }
}

/// A Rust value that becomes an instance of the [`Class`] that the engine has for its type.
#[derive(Debug)]
pub struct Instance<T>(pub T);

impl<T: Send + 'static> IntoJs for Instance<T> {
    fn into_js(self, vm: &mut Vm) -> JsResult<Raw> {
        let root = vm.embedder.downcast_ref::<State>().and_then(|state| state.classes.get(&TypeId::of::<T>()));
        match root.and_then(|root| vm.rooted(root).as_object()) {
            Some(prototype) => Ok(new_instance(vm, prototype, self.0)),
            None => Err(vm.type_error(format!("No class is registered for {}", type_name::<T>()))),
        }
    }
}
