//! Rust types as JavaScript classes.

use std::any::{Any, TypeId};
use std::sync::Arc;

use fanjet_runtime::{Args, JsResult, PropertyDescriptor, PropertyFlags, Standard, Value as Raw, Vm};

use super::callback::{Lent, Passed};
use super::instance::{Nature, borrow, borrow_mut, instance_of, measure, new_instance};
use super::{Callback, Function, Handles, Invocation, guarded, holders, run_body, run_function};
use crate::state::State;
use crate::tasks::{self, Standing};
use crate::{IntoJs, Result, Scope};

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
    nature: Nature<T>,
}

impl<T: Send + 'static> Class<T> {
    /// A class with no members, whose instances only Rust can make.
    pub fn new(name: &str) -> Self {
        let refusal = format!("{name} has no constructor");
        let constructor = Function::from_body(name, move |vm, _| Err(vm.type_error(&refusal)));
        let blueprint = Blueprint { constructor, members: Vec::new(), is_web_interface: false };
        Self { blueprint, nature: Nature { handles: None, outside_size: None, copy: None } }
    }

    /// Lets scripts make instances with `new`.
    #[must_use]
    pub fn constructor<M, F: Callback<Scope, M, Output = Result<T>>>(self, body: F) -> Self {
        let name = format!("new {}", self.blueprint.constructor.name());
        self.constructed_by(move |vm, args| {
            let arguments = F::arguments(vm, Passed::new(&name, args))?;
            run_body(vm, |vm| body.invoke(Lent::to_function(vm), arguments))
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
            new_instance(vm, prototype, value)
        });
        self
    }

    /// Makes the methods enumerable and the class's name its `Symbol.toStringTag`, as on the web platform.
    #[must_use]
    pub fn web_interface(mut self) -> Self {
        self.blueprint.is_web_interface = true;
        self
    }

    /// Has each instance report the handles that its value holds, so that a cycle through them can be collected.
    ///
    /// `list` adds each clone that the value owns, once, and none that other Rust code can reach too. It runs during a
    /// collection, so it must not wait for a lock that a host function may hold.
    ///
    /// ```
    /// use fanjet::{Callable, Class};
    ///
    /// struct Document {
    ///     listeners: Vec<Callable>,
    /// }
    ///
    /// let class = Class::new("Document").handles(|document: &Document, handles| {
    ///     for listener in &document.listeners {
    ///         handles.add(listener);
    ///     }
    /// });
    /// ```
    #[must_use]
    pub fn handles(mut self, list: impl Fn(&T, &mut Handles<'_>) + Send + Sync + 'static) -> Self {
        self.nature.handles = Some(Arc::new(list));
        self
    }

    /// Counts the bytes that a value owns beyond its own size towards the heap, so that dead instances are collected in
    /// time and live ones keep to the limit. `size` is asked for a new instance, and after each method or other
    /// host function that has borrowed it for changing.
    #[must_use]
    pub fn outside_size(mut self, size: impl Fn(&T) -> usize + Send + Sync + 'static) -> Self {
        self.nature.outside_size = Some(Arc::new(size));
        self
    }

    /// Lets a sealed engine undo a request's changes to an instance of its set-up, by a clone that it takes first.
    #[must_use]
    pub fn rewindable(mut self) -> Self
    where
        T: Clone,
    {
        self.nature.copy = Some(T::clone);
        self
    }

    /// Adds a method that returns a promise, as [`Function::new_async`] does. Its future cannot borrow the instance, so
    /// `body` first takes what that needs.
    #[must_use]
    pub fn async_method<M, R, F>(self, name: &str, body: F) -> Self
    where
        R: IntoJs + Send + 'static,
        F: Callback<T, M, Output: Future<Output = Result<R>> + Send + 'static>,
    {
        let full_name = self.full_name(name);
        let function = Function::from_body(name, move |vm, args| {
            tasks::spawn(vm, &full_name, Standing::Awaited, |vm| call_member(vm, args, &full_name, &body))
        });
        self.with(Role::Method, function)
    }

    /// Adds a method. The first parameter of `body` is `&T` or `&mut T`, and `&mut Scope` may follow.
    ///
    /// While a method calls back into the script, the instance stays borrowed as in Rust: another method that it
    /// conflicts with throws a `TypeError`. A [reentrant](Self::reentrant_method) one has no such limit.
    #[must_use]
    pub fn method<M, R: IntoJs>(self, name: &str, body: impl Callback<T, M, Output = Result<R>>) -> Self {
        self.member(Role::Method, name, body)
    }

    /// Adds a method that borrows its instance only when it asks to, so that the scripts which it calls can use that.
    ///
    /// `body` is a host function whose first argument is `this`, usually as a [`Handle`](crate::Handle).
    ///
    /// ```
    /// use fanjet::{Callable, Class, Handle, Scope};
    ///
    /// struct Document {
    ///     lines: Vec<String>,
    ///     listeners: Vec<Callable>,
    /// }
    ///
    /// let push = |scope: &mut Scope, this: Handle<Document>, line: String| {
    ///     let document = this.get_mut(scope)?;
    ///     document.lines.push(line);
    ///     document.listeners.clone().iter().try_for_each(|listener| scope.call::<()>(listener, ()))
    /// };
    /// let class = Class::<Document>::new("Document").reentrant_method("push", push);
    /// ```
    #[must_use]
    pub fn reentrant_method<M, R: IntoJs, F: Callback<Scope, M, Output = Result<R>>>(
        self,
        name: &str,
        body: F,
    ) -> Self {
        let full_name = self.full_name(name);
        let function = Function::from_body(name, move |vm, args| {
            instance_of::<T>(vm, args.this)?;
            let arguments = F::arguments(vm, Passed::new(&full_name, args).after_this())?;
            run_function(vm, |vm| body.invoke(Lent::to_function(vm), arguments))
        });
        self.with(Role::Method, function)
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

    /// Such as `Document.save`.
    fn full_name(&self, member: &str) -> String {
        format!("{}.{member}", self.blueprint.constructor.name())
    }

    fn member<M, R: IntoJs, F: Callback<T, M, Output = Result<R>>>(self, role: Role, name: &str, body: F) -> Self {
        let full_name = self.full_name(name);
        let function = Function::from_body(name, move |vm, args| {
            let result = call_member(vm, args, &full_name, &body)?;
            result.map_err(|error| error.throw(vm))?.into_js(vm)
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
        let Nature { handles, outside_size, copy } = &self.nature;
        if handles.is_some() {
            holders::prepare(vm);
        }
        let has_nature = handles.is_some() || outside_size.is_some() || copy.is_some();
        let nature = has_nature.then(|| Arc::new(self.nature.clone()) as Arc<dyn Any + Send + Sync>);
        State::of(vm).classes.by_type.insert(TypeId::of::<T>(), (class, nature));
        Ok(())
    }
}

/// Converts the arguments of a method, and runs it on `this`.
#[inline]
fn call_member<T: 'static, M, F: Callback<T, M>>(
    vm: &mut Vm,
    args: &Args<'_>,
    name: &str,
    body: &F,
) -> JsResult<F::Output> {
    let instance = instance_of::<T>(vm, args.this)?;
    let arguments = F::arguments(vm, Passed::new(name, args))?;
    if !F::CHANGES_RECEIVER {
        let value = borrow(vm, instance)?;
        return guarded(vm, |vm| Ok(body.invoke(Lent::to_reading_method(&value, vm), arguments)));
    }
    let mut value = borrow_mut(vm, instance)?;
    let output = guarded(vm, |vm| Ok(body.invoke(Lent::to_changing_method(&mut value, vm), arguments)))?;
    drop(value);
    measure(vm, instance)?;
    Ok(output)
}
