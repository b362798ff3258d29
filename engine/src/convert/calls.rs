//! What the host can call, and with what.

use std::ops::Deref;

use fanjet_runtime::{JsResult, Value as Raw, ValueList, Vm};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Failure, IntoJs, opaque, sealed};
use crate::Value;

/// The function to call: a global's name, a [`Value`], a [`Callable`] or an [`Export`].
pub trait Callee: sealed::Callee {
    #[doc(hidden)]
    fn find(self, vm: &mut Vm) -> JsResult<Raw>;
}

impl<T: AsRef<str> + ?Sized> sealed::Callee for &T {}

impl<T: AsRef<str> + ?Sized> Callee for &T {
    fn find(self, vm: &mut Vm) -> JsResult<Raw> {
        // The host's `as_ref` may panic.
        let name = crate::host::guarded(vm, |_| Ok(self.as_ref()))?;
        let key = vm.key(name);
        vm.load_global(key, false)
    }
}

impl sealed::Callee for &Value {}

impl Callee for &Value {
    #[inline]
    fn find(self, vm: &mut Vm) -> JsResult<Raw> {
        self.raw(vm)
    }
}

/// A module's name, and the name of one of its exports. A module that has not been loaded is imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Export<'a>(pub &'a str, pub &'a str);

impl sealed::Callee for Export<'_> {}

impl Callee for Export<'_> {
    fn find(self, vm: &mut Vm) -> JsResult<Raw> {
        let Self(module, name) = self;
        let export = vm.namespace_for_host(module)?.get(vm, name)?;
        if export.is_callable() {
            Ok(export)
        } else {
            Err(vm.type_error(format!("The module '{module}' exports no function called '{name}'")))
        }
    }
}

/// A [`Value`] that is known to be a function. It dereferences to that `Value`.
#[derive(Clone, Debug)]
pub struct Callable(Value);

impl Deref for Callable {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl sealed::Callee for &Callable {}

impl Callee for &Callable {
    #[inline]
    fn find(self, vm: &mut Vm) -> JsResult<Raw> {
        self.raw(vm)
    }
}

impl Serialize for Callable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Callable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        opaque::take(deserializer, |vm, value| {
            if value.is_callable() {
                Ok(Self(Value::new(vm, value)))
            } else {
                Err(Failure::mismatch(format!("{} is not a function", vm.describe(value))))
            }
        })
    }
}

/// The arguments of a call: a tuple of up to eight [`IntoJs`] values, such as `()`, `(a,)` or `(a, b)`, or a `Vec` or
/// slice with any number of them.
pub trait IntoArguments: sealed::IntoArguments {
    #[doc(hidden)]
    fn apply(self, function: Raw, this: Raw, vm: &mut Vm) -> JsResult<Raw>;
}

/// Applies `$each` to every list of type parameters that arguments may have.
macro_rules! for_each_arity {
    ($each:ident) => {
        $each!();
        $each!(A 0);
        $each!(A 0 B 1);
        $each!(A 0 B 1 C 2);
        $each!(A 0 B 1 C 2 D 3);
        $each!(A 0 B 1 C 2 D 3 E 4);
        $each!(A 0 B 1 C 2 D 3 E 4 F 5);
        $each!(A 0 B 1 C 2 D 3 E 4 F 5 G 6);
        $each!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);
    };
}

pub(crate) use for_each_arity;

macro_rules! into_arguments {
    ($($type:ident $index:tt)*) => {
        impl<$($type: IntoJs),*> sealed::IntoArguments for ($($type,)*) {}

        impl<$($type: IntoJs),*> IntoArguments for ($($type,)*) {
            #[inline]
            fn apply(self, function: Raw, this: Raw, vm: &mut Vm) -> JsResult<Raw> {
                let arguments = [$(self.$index.into_js(vm)?),*];
                function.call(vm, this, &arguments)
            }
        }
    };
}

for_each_arity!(into_arguments);

impl<T: IntoJs> sealed::IntoArguments for Vec<T> {}

impl<T: IntoJs> IntoArguments for Vec<T> {
    fn apply(self, function: Raw, this: Raw, vm: &mut Vm) -> JsResult<Raw> {
        let mut arguments = ValueList::new();
        super::push_all(vm, &mut arguments, self)?;
        function.call(vm, this, &arguments)
    }
}

impl<T: Serialize> sealed::IntoArguments for &[T] {}

impl<T: Serialize> IntoArguments for &[T] {
    fn apply(self, function: Raw, this: Raw, vm: &mut Vm) -> JsResult<Raw> {
        Vec::from_iter(self).apply(function, this, vm)
    }
}

impl<T: Serialize> sealed::IntoArguments for &Vec<T> {}

impl<T: Serialize> IntoArguments for &Vec<T> {
    fn apply(self, function: Raw, this: Raw, vm: &mut Vm) -> JsResult<Raw> {
        self.as_slice().apply(function, this, vm)
    }
}
