//! What the constructors of formatters have in common.

use std::sync::Arc;

use fanjet_builtins::{incompatible_receiver, receiver};
use fanjet_runtime::{
    Args, Backup, Builtin, DataObject, Definition, JsResult, Member, PropertyDescriptor, PropertyFlags, PropertyKey,
    Standard, Trace, Value, Vm,
};

use crate::locale::supported_locales_of;
use crate::record::Field;

/// How a constructor may be called without `new`.
#[derive(PartialEq)]
pub enum PlainCall {
    Throws,
    Constructs,
    /// As in the first edition, it also initializes a receiver that inherits from its prototype.
    Chains,
}

/// The internal slots of a formatter. They never change, and hold no JavaScript values.
pub trait Service: Sized + Send + Sync + 'static {
    const NAME: &str;
    const CONSTRUCTOR: Standard;
    const PROTOTYPE: Standard;
    const LENGTH: u8 = 0;
    const PLAIN_CALL: PlainCall = PlainCall::Throws;

    fn create(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Arc<Self>>;

    fn resolved_options(&self) -> Field;
}

#[derive(Trace)]
#[trace(backup = Self::copy, external_size = Self::size)]
struct Slots<T: Service> {
    #[trace(skip)]
    service: Arc<T>,
    /// Its `format` or `compare` function, once that has been asked for.
    bound: Value,
}

impl<T: Service> Slots<T> {
    fn copy(&self) -> Backup<Self> {
        Backup::Copy(Self { service: Arc::clone(&self.service), bound: self.bound })
    }

    fn size(&self) -> usize {
        /// About what its strings and patterns take.
        const INDIRECT: usize = 512;
        size_of::<T>() + INDIRECT
    }
}

pub const fn constructor<T: Service>() -> Definition {
    let builtin = Builtin::constructor(T::NAME, T::LENGTH, construct::<T>);
    const STATICS: &[Member] = &[Member::method("supportedLocalesOf", 1, supported_locales_of)];
    Definition::constructor(T::CONSTRUCTOR, builtin, T::PROTOTYPE, STATICS).hidden()
}

pub const fn prototype<T: Service>(members: &'static [Member]) -> Definition {
    Definition::prototype(T::PROTOTYPE, T::CONSTRUCTOR, members)
}

pub const fn resolved_options<T: Service>() -> Member {
    Member::method("resolvedOptions", 0, |vm, args| {
        unwrap::<T>(vm, args)?.data(vm).service.resolved_options().into_value(vm)
    })
}

fn construct<T: Service>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if T::PLAIN_CALL == PlainCall::Throws {
        args.require_new(vm)?;
    }
    let new_target = args.new_target.defined().unwrap_or(args.callee.into());
    let prototype = vm.prototype_from_constructor(new_target, T::PROTOTYPE)?;
    let service = T::create(vm, args.get(0), args.get(1))?;
    let object = vm.new_data_object(prototype, Slots { service, bound: Value::UNDEFINED });
    match args.this.as_object() {
        Some(this) if is_chained::<T>(vm, args.this)? => {
            let key = fallback_symbol(vm);
            this.define_property(vm, key, PropertyDescriptor::data(object, PropertyFlags::empty()))?;
            Ok(args.this)
        }
        _ => Ok(object.into()),
    }
}

fn is_chained<T: Service>(vm: &mut Vm, value: Value) -> JsResult<bool> {
    match value.as_object() {
        Some(object) if T::PLAIN_CALL == PlainCall::Chains => {
            let prototype = vm.standard(T::PROTOTYPE);
            object.inherits_from(vm, prototype)
        }
        _ => Ok(false),
    }
}

/// %Intl%.[[FallbackSymbol]]
fn fallback_symbol(vm: &mut Vm) -> PropertyKey {
    #[derive(Trace)]
    struct Fallback(Value);

    let state = vm.realm_state(|vm| {
        let description = vm.new_string("IntlLegacyConstructedSymbol");
        Fallback(vm.new_symbol(Some(description)).into())
    });
    PropertyKey::from_value(state.data(vm).0).expect("a symbol is a key")
}

/// UnwrapNumberFormat and UnwrapDateTimeFormat. For the others, it is RequireInternalSlot.
fn unwrap<T: Service>(vm: &mut Vm, args: &Args) -> JsResult<DataObject<Slots<T>>> {
    let mut this = args.this;
    if this.as_data_object::<Slots<T>>().is_none() && is_chained::<T>(vm, this)? {
        let key = fallback_symbol(vm);
        this = this.get(vm, key)?;
    }
    this.as_data_object().ok_or_else(|| incompatible_receiver(vm, args))
}

/// The slots of the receiver.
pub fn this<T: Service>(vm: &mut Vm, args: &Args) -> JsResult<Arc<T>> {
    Ok(Arc::clone(&receiver::<Slots<T>>(vm, args)?.data(vm).service))
}

/// The getter of `format` or `compare`: a closure of `builtin` over the receiver, which is made once.
pub fn bind<T: Service>(vm: &mut Vm, args: &Args, builtin: &'static Builtin) -> JsResult<Value> {
    let object = unwrap::<T>(vm, args)?;
    if object.data(vm).bound.is_undefined() {
        let function = vm.new_native_closure(builtin, object);
        object.data_mut(vm).bound = function.into();
    }
    Ok(object.data(vm).bound)
}

/// The slots that the callee was [bound](bind) to.
pub fn bound<T: Service>(vm: &Vm, args: &Args) -> Arc<T> {
    let object = args.captured().as_data_object::<Slots<T>>().expect("the closure captures its formatter");
    Arc::clone(&object.data(vm).service)
}

/// The two arguments of a method for ranges.
pub fn range_ends(vm: &mut Vm, args: &Args) -> JsResult<[Value; 2]> {
    let ends = [args.get(0), args.get(1)];
    if ends.iter().any(|end| end.is_undefined()) {
        return Err(vm.type_error("A range needs a start and an end"));
    }
    Ok(ends)
}
