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

    fn new(vm: &mut Vm, locales: Value, options: Value) -> JsResult<Self>;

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
    Member::method("resolvedOptions", 0, |vm, args| unwrap::<T>(vm, args)?.data(vm).service.resolved_options().into_value(vm))
}

fn construct<T: Service>(vm: &mut Vm, args: &Args) -> JsResult<Value> {
    if T::PLAIN_CALL == PlainCall::Throws {
        args.require_new(vm)?;
    }
    let new_target = args.new_target.defined().unwrap_or(args.callee.into());
    let prototype = vm.prototype_from_constructor(new_target, T::PROTOTYPE)?;
    let service = Arc::new(T::new(vm, args.get(0), args.get(1))?);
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

/// The formatters that `toLocale…` methods have lately made for a locale with no options.
#[derive(Trace)]
#[trace(backup = Backup::needless)]
struct Cache<T: Service>(#[trace(skip)] Vec<Cached<T>>);

struct Cached<T> {
    method: &'static str,
    locale: Option<String>,
    service: Arc<T>,
}

/// What `make` makes of the arguments of `method`. It is kept for the next call, if no script could tell.
pub fn cached<T: Service>(
    vm: &mut Vm,
    method: &'static str,
    [locales, options]: [Value; 2],
    make: impl FnOnce(&mut Vm, Value, Value) -> JsResult<T>,
) -> JsResult<Arc<T>> {
    const CAPACITY: usize = 12;
    if !options.is_undefined() || !(locales.is_undefined() || locales.is_string()) {
        return make(vm, locales, options).map(Arc::new);
    }
    let cache = vm.realm_cache(|_| Cache::<T>(Vec::new()));
    let string = locales.as_string();
    let locale = string.as_ref().map(|string| string.chars(vm));
    let is_match = |entry: &&Cached<T>| match (locale, &entry.locale) {
        _ if entry.method != method => false,
        (Some(locale), Some(known)) => locale == known.as_str(),
        (locale, known) => locale.is_none() && known.is_none(),
    };
    if let Some(entry) = cache.data(vm).0.iter().find(is_match) {
        return Ok(Arc::clone(&entry.service));
    }
    let service = Arc::new(make(vm, locales, options)?);
    let entries = &mut cache.data_mut(vm).0;
    entries.truncate(CAPACITY - 1);
    entries.insert(0, Cached { method, locale: locale.map(|locale| locale.to_string()), service: Arc::clone(&service) });
    Ok(service)
}
