//! The calling convention, and calls and constructions from Rust.

use super::Function;
use crate::{IntoKey, JsResult, Object, Standard, Throw, Value, ValueList, Vm};

/// How every tier enters a function: engine, callee, `this`, `new.target`, and the count and address of the arguments.
///
/// It returns [`Value::EXCEPTION`] if the function threw.
pub type Entry = unsafe extern "C" fn(*mut Vm, Value, Value, Value, usize, *const Value) -> Value;

/// The most arguments that a call may have, so that a spread cannot fill the heap unnoticed.
pub const MAX_ARGUMENTS: usize = 1 << 22;
/// A class hierarchy is followed this far to guess how many properties an instance gets.
const MAX_ESTIMATED_PARENTS: usize = 16;

impl Function {
    /// Enters the function. For `new`, `this` must be what [`Self::construct`] would pass.
    #[inline(always)]
    pub(crate) fn enter(self, vm: &mut Vm, this: Value, new_target: Value, args: &[Value]) -> JsResult<Value> {
        // SAFETY: these are the arguments that the convention asks for.
        let result = unsafe { self.cell().entry()(vm, self.into(), this, new_target, args.len(), args.as_ptr()) };
        if result == Value::EXCEPTION { Err(Throw) } else { Ok(result) }
    }

    /// \[\[Call]]
    #[inline(always)]
    pub fn call(self, vm: &mut Vm, this: impl Into<Value>, args: &[Value]) -> JsResult<Value> {
        self.enter(vm, this.into(), Value::UNDEFINED, args)
    }

    /// \[\[Construct]]. Both this function and `new_target` must be constructors.
    #[inline]
    pub fn construct(self, vm: &mut Vm, args: &[Value], new_target: impl Into<Value>) -> JsResult<Object> {
        let new_target = new_target.into();
        self.construct_by(vm, new_target, |vm, this| self.enter(vm, this, new_target, args))
    }

    /// Like [`Self::construct`], with `run` to enter the function, given its `this`.
    #[inline(always)]
    pub(crate) fn construct_by(
        self,
        vm: &mut Vm,
        new_target: Value,
        run: impl FnOnce(&mut Vm, Value) -> JsResult<Value>,
    ) -> JsResult<Object> {
        if self.is_base_constructor() {
            let this = vm.new_instance(new_target)?;
            return Ok(run(vm, this.into())?.as_object().unwrap_or(this));
        }
        let this = if self.code().is_some() { Value::HOLE } else { Value::UNDEFINED };
        let result = run(vm, this)?;
        result.as_object().ok_or_else(|| vm.type_error("Derived constructors may only return an object or undefined"))
    }

    /// A guess at how many properties this constructor and those it extends give an instance.
    pub(crate) fn expected_properties(self, vm: &Vm) -> usize {
        std::iter::successors(Some(self), |class| vm.shapes[class.shape()].prototype?.as_function())
            .take(MAX_ESTIMATED_PARENTS)
            .filter_map(|class| Some(usize::from(class.code()?.expected_properties)))
            .sum()
    }
}

impl Value {
    /// This value as a function, or a TypeError.
    #[inline]
    pub fn require_function(self, vm: &mut Vm) -> JsResult<Function> {
        self.as_function().ok_or_else(|| vm.value_error(self, "is not a function"))
    }

    /// This value as a constructor, or a TypeError.
    #[inline]
    pub fn require_constructor(self, vm: &mut Vm) -> JsResult<Function> {
        self.as_constructor().ok_or_else(|| vm.value_error(self, "is not a constructor"))
    }

    /// This value as an object, or a TypeError.
    #[inline]
    pub fn require_object(self, vm: &mut Vm) -> JsResult<Object> {
        self.as_object().ok_or_else(|| vm.value_error(self, "is not an object"))
    }

    /// Call (7.3.13)
    #[inline]
    pub fn call(self, vm: &mut Vm, this: impl Into<Self>, args: &[Self]) -> JsResult<Self> {
        self.require_function(vm)?.call(vm, this, args)
    }

    /// Construct (7.3.14), with this value as `new.target`.
    #[inline]
    pub fn construct(self, vm: &mut Vm, args: &[Self]) -> JsResult<Object> {
        self.require_constructor(vm)?.construct(vm, args, self)
    }

    /// Invoke (7.3.20)
    pub fn invoke(self, vm: &mut Vm, key: impl IntoKey, args: &[Self]) -> JsResult<Self> {
        let key = key.into_key(vm);
        vm.get_cached(self, key)?.call(vm, self, args)
    }

    /// CreateListFromArrayLike (7.3.19)
    pub fn to_argument_list(self, vm: &mut Vm) -> JsResult<ValueList> {
        let object = self.as_object().ok_or_else(|| vm.value_error(self, "is not an array-like object"))?;
        let length = object.length_of_array_like(vm)?;
        if length > MAX_ARGUMENTS as u64 {
            return Err(vm.range_error("Too many arguments in function call"));
        }
        let mut list = ValueList::new();
        list.reserve(vm, length as usize);
        for index in 0..length {
            let value = object.get_element(vm, index)?;
            list.push(vm, value);
        }
        Ok(list)
    }
}

impl Vm {
    /// GetPrototypeFromConstructor (10.1.14). An undefined `new_target` gives this realm's `fallback`.
    #[inline]
    pub fn prototype_from_constructor(&mut self, new_target: Value, fallback: Standard) -> JsResult<Object> {
        let Some(constructor) = new_target.as_function() else { return Ok(self.standard(fallback)) };
        let prototype = match constructor.prototype_in_place() {
            Some(prototype) => prototype,
            None => constructor.get(self, self.names.prototype)?,
        };
        match prototype.as_object() {
            Some(prototype) => Ok(prototype),
            None => constructor.realm(self).map(|realm| self.standard_in(realm, fallback)),
        }
    }

    /// OrdinaryCreateFromConstructor (10.1.13): the `this` of a base constructor.
    #[inline]
    pub fn new_instance(&mut self, new_target: Value) -> JsResult<Object> {
        let prototype = self.prototype_from_constructor(new_target, Standard::ObjectPrototype)?;
        let expected = |vm: &Self| new_target.as_function().map_or(0, |class| class.expected_properties(vm));
        let shape = self.instance_shape(prototype, expected);
        Ok(self.new_object_with_shape(shape, &[]))
    }
}
