//! Formatters that were lately made, so that a loop over `toLocaleString` or `localeCompare` makes only one.

use std::any::Any;
use std::sync::Arc;

use fanjet_runtime::{Backup, JsResult, Trace, Value, Vm};

/// Each entry is a key and a formatter, of any types. The newest come first.
#[derive(Default, Trace)]
#[trace(backup = Backup::needless)]
struct Recent(#[trace(skip)] Vec<Box<dyn Any + Send + Sync>>);

/// Enough for a report in several locales, and few enough to search one by one.
const CAPACITY: usize = 64;

fn find<K: 'static, T: 'static>(vm: &mut Vm, is_match: impl Fn(&K) -> bool) -> Option<Arc<T>> {
    let recent = vm.realm_cache(|_| Recent::default());
    let mut entries = recent.data(vm).0.iter().filter_map(|entry| entry.downcast_ref::<(K, Arc<T>)>());
    entries.find(|(key, _)| is_match(key)).map(|(_, made)| Arc::clone(made))
}

fn keep<K: Send + Sync + 'static, T: Send + Sync + 'static>(vm: &mut Vm, key: K, made: Arc<T>) -> Arc<T> {
    let entries = &mut vm.realm_cache(|_| Recent::default()).data_mut(vm).0;
    entries.truncate(CAPACITY - 1);
    entries.insert(0, Box::new((key, Arc::clone(&made))));
    made
}

/// What `make` makes of `request`, which is all that a constructor has read from its arguments.
pub fn by_request<K, T>(vm: &mut Vm, request: K, make: impl FnOnce(&K) -> T) -> Arc<T>
where
    K: PartialEq + Send + Sync + 'static,
    T: Send + Sync + 'static,
{
    find(vm, |key: &K| *key == request).unwrap_or_else(|| {
        let made = Arc::new(make(&request));
        keep(vm, request, made)
    })
}

struct Call {
    method: &'static str,
    locale: Option<String>,
}

/// What `make` makes of the arguments of `method`. They are not even read again, if no script could tell.
pub fn by_arguments<T: Send + Sync + 'static>(
    vm: &mut Vm,
    method: &'static str,
    [locales, options]: [Value; 2],
    make: impl FnOnce(&mut Vm, Value, Value) -> JsResult<Arc<T>>,
) -> JsResult<Arc<T>> {
    if !options.is_undefined() || !(locales.is_undefined() || locales.is_string()) {
        return make(vm, locales, options);
    }
    let string = locales.as_string();
    let locale = string.as_ref().map(|string| string.chars(vm));
    let is_match = |call: &Call| match (locale, &call.locale) {
        _ if call.method != method => false,
        (Some(locale), Some(known)) => locale == known.as_str(),
        (locale, known) => locale.is_none() && known.is_none(),
    };
    if let Some(made) = find(vm, is_match) {
        return Ok(made);
    }
    let made = make(vm, locales, options)?;
    Ok(keep(vm, Call { method, locale: locale.map(|locale| locale.to_string()) }, made))
}
