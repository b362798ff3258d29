//! The objects that own a Rust value, and the forms in which they cross to and from scripts.

use std::any::{Any, TypeId, type_name};
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use fanjet_runtime::{
    Backup, DataObject, JsResult, LazyGlobal, Object, Root, Standard, Trace, Tracer, Value as Raw, Vm,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Collected, Handles, guarded, holders};
use crate::convert::{Failure, opaque, sealed};
use crate::state::State;
use crate::{IntoJs, Result, Scope, Value};

type ListHandles<T> = dyn Fn(&T, &mut Handles<'_>) + Send + Sync;
type OutsideSize<T> = dyn Fn(&T) -> usize + Send + Sync;

/// What a [`Class`](crate::Class) has told of its Rust values.
pub(super) struct Nature<T> {
    pub handles: Option<Arc<ListHandles<T>>>,
    pub outside_size: Option<Arc<OutsideSize<T>>>,
    pub copy: Option<fn(&T) -> T>,
}

impl<T> Clone for Nature<T> {
    fn clone(&self) -> Self {
        Self { handles: self.handles.clone(), outside_size: self.outside_size.clone(), copy: self.copy }
    }
}

/// The classes that an engine has.
#[derive(Default)]
pub(crate) struct Classes {
    /// For each Rust type, its class and any [`Nature`].
    pub(super) by_type: FxHashMap<TypeId, (LazyGlobal, Option<Arc<dyn Any + Send + Sync>>)>,
    /// The list of the instances that report their handles, once a class does.
    pub(super) holders: Option<Root>,
    /// The instance that the running host function has last been lent for changing, with the way to [`measure`] it.
    lent: Option<(Value, Measure)>,
}

type Measure = fn(&mut Vm, Raw) -> JsResult<()>;

struct Contents<T> {
    /// A method that takes a scope keeps its borrow while scripts run.
    value: RefCell<T>,
    nature: Option<Arc<Nature<T>>>,
    /// As it was last measured.
    outside_size: Cell<usize>,
}

/// The internal slot of an instance. The box gives any type its alignment.
pub(crate) struct Slot<T>(Collected<Box<Contents<T>>>);

// SAFETY: the embedding API gives a host no raw handle to put in its value.
unsafe impl<T> Trace for Slot<T> {
    fn trace(&self, _: &mut Tracer) {}

    fn may_hold_handles() -> bool {
        false
    }

    fn external_size(&self) -> usize {
        size_of::<T>() + self.0.0.outside_size.get()
    }

    fn backup(&self) -> Backup<Self> {
        let Contents { value, nature, outside_size } = &**self.0.0;
        let copy = || {
            let copy = nature.as_ref()?.copy?;
            let value = value.try_borrow().ok()?;
            catch_unwind(AssertUnwindSafe(|| copy(&value))).ok()
        };
        copy().map_or(Backup::Impossible, |value| Backup::Copy(Self::new(value, nature.clone(), outside_size.get())))
    }
}

impl<T> Slot<T> {
    fn new(value: T, nature: Option<Arc<Nature<T>>>, outside_size: usize) -> Self {
        Self(Collected::new(Box::new(Contents {
            value: RefCell::new(value),
            nature,
            outside_size: outside_size.into(),
        })))
    }

    /// Reports nothing while the value is being changed, so its handles keep their values then.
    pub(super) fn list_handles(&self, handles: &mut Handles<'_>) {
        let Contents { value, nature, .. } = &**self.0.0;
        if let (Ok(value), Some(list)) = (value.try_borrow(), nature.as_ref().and_then(|it| it.handles.as_ref())) {
            _ = catch_unwind(AssertUnwindSafe(|| list(&value, handles)));
        }
    }
}

pub(super) fn new_instance<T: Send + 'static>(vm: &mut Vm, prototype: Object, value: T) -> JsResult<Raw> {
    let class = State::of(vm).classes.by_type.get(&TypeId::of::<T>());
    let nature = class.and_then(|(_, nature)| nature.clone()?.downcast::<Nature<T>>().ok());
    let reports_handles = nature.as_ref().is_some_and(|nature| nature.handles.is_some());
    let instance = vm.new_data_object(prototype, Slot::new(value, nature, 0));
    if reports_handles {
        holders::add(vm, instance);
    }
    measure(vm, instance)?;
    Ok(instance.into())
}

/// Asks for the outside size of an instance that is new or may have changed, and counts what that has grown by.
#[inline]
pub(super) fn measure<T: 'static>(vm: &mut Vm, instance: DataObject<Slot<T>>) -> JsResult<()> {
    let contents = contents(vm, instance);
    let Some(size_of) = contents.nature.as_ref().and_then(|nature| nature.outside_size.as_ref()) else { return Ok(()) };
    let Ok(value) = contents.value.try_borrow() else { return Ok(()) };
    let size = guarded(vm, |_| Ok(size_of(&value)))?;
    drop(value);
    vm.charge(size.saturating_sub(contents.outside_size.get()))?;
    contents.outside_size.set(size);
    fanjet_runtime::keep_alive(Raw::from(instance));
    Ok(())
}

fn class_name<T>() -> &'static str {
    type_name::<T>().split('<').next().and_then(|path| path.rsplit(':').next()).unwrap_or_default()
}

fn try_instance_of<T: 'static>(vm: &mut Vm, value: Raw) -> Result<DataObject<Slot<T>>, Failure> {
    let mismatch = || Failure::mismatch(format!("{} is not an instance of {}", vm.describe(value), class_name::<T>()));
    value.as_data_object().ok_or_else(mismatch)
}

#[inline]
pub(crate) fn instance_of<T: 'static>(vm: &mut Vm, value: Raw) -> JsResult<DataObject<Slot<T>>> {
    try_instance_of(vm, value).map_err(|failure| failure.throw(vm))
}

/// The borrow must end while the instance is alive, and before any rewind.
#[inline]
fn contents<'a, T: 'static>(vm: &Vm, instance: DataObject<Slot<T>>) -> &'a Contents<T> {
    // SAFETY: the box stays where it is for that long, and is only ever borrowed shared.
    unsafe { &*std::ptr::from_ref(&**instance.data(vm).0.0) }
}

#[cold]
fn in_use<T>(vm: &mut Vm) -> fanjet_runtime::Throw {
    vm.type_error(format!("This {} is in use by a method that has not returned", class_name::<T>()))
}

/// The Rust value, for as long as the caller keeps the instance alive.
#[inline]
pub(crate) fn borrow<'a, T: 'static>(vm: &mut Vm, instance: DataObject<Slot<T>>) -> JsResult<Ref<'a, T>> {
    contents(vm, instance).value.try_borrow().map_err(|_| in_use::<T>(vm))
}

/// Likewise, for changing. A sealed engine is told of that.
#[inline]
pub(crate) fn borrow_mut<'a, T: 'static>(vm: &mut Vm, instance: DataObject<Slot<T>>) -> JsResult<RefMut<'a, T>> {
    instance.data_mut(vm);
    contents(vm, instance).value.try_borrow_mut().map_err(|_| in_use::<T>(vm))
}

/// Like [`borrow_mut`], for a borrow that ends when the host next uses the engine.
#[inline]
pub(crate) fn lend<T: 'static>(vm: &mut Vm, instance: DataObject<Slot<T>>) -> JsResult<*mut T> {
    let has_outside_size = contents(vm, instance).nature.as_ref().is_some_and(|nature| nature.outside_size.is_some());
    if has_outside_size && vm.is_pinned() {
        measure_lent(vm)?;
        let measure: Measure = |vm, instance| instance_of::<T>(vm, instance).and_then(|it| measure(vm, it));
        State::of(vm).classes.lent = Some((Value::new(vm, instance.into()), measure));
    }
    Ok(std::ptr::from_mut::<T>(&mut *borrow_mut(vm, instance)?))
}

/// Must follow each host function.
#[inline]
pub(super) fn measure_lent(vm: &mut Vm) -> JsResult<()> {
    #[cold]
    fn measure_it(vm: &mut Vm) -> JsResult<()> {
        let Some((instance, measure)) = State::of(vm).classes.lent.take() else { return Ok(()) };
        instance.raw(vm).and_then(|instance| measure(vm, instance))
    }
    if State::of(vm).classes.lent.is_some() { measure_it(vm) } else { Ok(()) }
}

/// Reaching the Rust values of instances.
impl Scope {
    /// The Rust value inside an instance of a [`Class`](crate::Class), for reading.
    pub fn instance_ref<T: Send + 'static>(&mut self, object: &Value) -> Result<&T> {
        let value = self.find_value(object, |vm, instance| Ok(std::ptr::from_ref::<T>(&*borrow(vm, instance)?)))?;
        // SAFETY: nothing is changing it, and nothing runs or is collected while the scope is borrowed.
        Ok(unsafe { &*value })
    }

    /// The Rust value inside an instance, for changing. For an instance of its set-up, a sealed engine then has to be
    /// built again, unless the class is [rewindable](crate::Class::rewindable).
    pub fn instance<T: Send + 'static>(&mut self, object: &Value) -> Result<&mut T> {
        let value = self.find_value(object, lend::<T>)?;
        // SAFETY: nothing else has borrowed it, and nothing runs or is collected while the scope is borrowed.
        Ok(unsafe { &mut *value })
    }

    /// A copy of what [`Self::instance_ref`] gives.
    pub fn clone_instance<T: Clone + Send + 'static>(&mut self, object: &Value) -> Result<T> {
        self.instance_ref(object).cloned()
    }

    /// No job may run between finding the value and lending it.
    fn find_value<T: 'static, R>(
        &mut self,
        object: &Value,
        find: impl FnOnce(&mut Vm, DataObject<Slot<T>>) -> JsResult<R>,
    ) -> Result<R> {
        crate::call::bare_call(&mut self.vm, |vm| {
            let instance = object.raw(vm).and_then(|object| instance_of(vm, object))?;
            find(vm, instance)
        })
    }
}

/// A Rust value that becomes an instance of the [`Class`](crate::Class) that the engine has for its type. As a parameter
/// or a result, it is a clone of an instance's value.
#[derive(Debug)]
pub struct Instance<T>(pub T);

impl<T: Send + 'static> sealed::IntoJs for Instance<T> {}

impl<T: Send + 'static> IntoJs for Instance<T> {
    fn into_js(self, vm: &mut Vm) -> JsResult<Raw> {
        let Some(&(class, _)) = State::of(vm).classes.by_type.get(&TypeId::of::<T>()) else {
            return Err(vm.type_error(format!("No class is registered for {}", type_name::<T>())));
        };
        // The property is read-only and permanent, so no script runs.
        let prototype = vm.lazy_global(class).get(vm, vm.names.prototype)?.require_object(vm)?;
        new_instance(vm, prototype, self.0)
    }
}

impl<'de, T: Clone + 'static> Deserialize<'de> for Instance<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        opaque::take_copy(deserializer, |vm, value| {
            let instance = try_instance_of::<T>(vm, value)?;
            Ok((Self(borrow(vm, instance)?.clone()), instance.data(vm).external_size()))
        })
    }
}

/// Like [`Instance`], for a value inside an `Option`, a `Vec` or other serde data. It can be converted only once.
#[derive(Debug)]
pub struct NewInstance<T>(Mutex<Option<T>>);

impl<T> From<T> for NewInstance<T> {
    fn from(value: T) -> Self {
        Self(Mutex::new(Some(value)))
    }
}

impl<T: Send + 'static> Serialize for NewInstance<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        opaque::give(serializer, |vm| {
            let value = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
            Instance(value.ok_or_else(|| vm.type_error("The new instance has been converted before"))?).into_js(vm)
        })
    }
}

/// A [`Value`] that is known to be an instance whose Rust value is a `T`. It dereferences to that `Value`.
pub struct Handle<T>(Value, PhantomData<fn() -> T>);

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle<{}>", class_name::<T>())
    }
}

impl<T> Deref for Handle<T> {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl<T: Send + 'static> Handle<T> {
    /// See [`Scope::instance_ref`].
    pub fn get<'a>(&self, scope: &'a mut Scope) -> Result<&'a T> {
        scope.instance_ref(self)
    }

    /// See [`Scope::instance`].
    pub fn get_mut<'a>(&self, scope: &'a mut Scope) -> Result<&'a mut T> {
        scope.instance(self)
    }
}

impl<T> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: 'static> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        opaque::take(deserializer, |vm, value| {
            try_instance_of::<T>(vm, value)?;
            Ok(Self(Value::new(vm, value), PhantomData))
        })
    }
}

/// A Rust value that becomes an object with no members, which a script can only keep and pass back.
///
/// It needs no [`Class`](crate::Class). [`Scope::instance`] reaches the value, which is dropped when the object is
/// collected.
#[derive(Debug)]
pub struct Opaque<T>(pub T);

impl<T: Send + 'static> sealed::IntoJs for Opaque<T> {}

impl<T: Send + 'static> IntoJs for Opaque<T> {
    fn into_js(self, vm: &mut Vm) -> JsResult<Raw> {
        let prototype = vm.standard(Standard::ObjectPrototype);
        new_instance(vm, prototype, self.0)
    }
}
