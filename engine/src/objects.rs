//! What a host's own library needs in order to work with a script's values, beyond reading and writing them.

use std::convert::Infallible;
use std::sync::Arc;

use fanjet_runtime::{Standard, TimeZoneSetting, ValueList};

use crate::convert::{push_all, structured_clone};
use crate::{Error, IntoJs, Level, Report, Result, Scope, Script, Value, console};

/// Working with values.
impl Scope {
    /// Gives `object` the own property `key`, as an object literal would. Unlike [`Self::set`], it runs no setter.
    pub fn define(&mut self, object: &Value, key: &str, value: impl IntoJs) -> Result<()> {
        self.access(|vm| {
            let object = object.raw(vm)?.require_object(vm)?;
            let value = value.into_js(vm)?;
            object.create_data_property(vm, key, value)
        })
    }

    /// `delete object[key]`. It is false if the property is permanent.
    pub fn delete(&mut self, object: &Value, key: &str) -> Result<bool> {
        self.access(|vm| {
            let key = vm.key(key);
            object.raw(vm)?.require_object(vm)?.delete(vm, key)
        })
    }

    /// `key in object`
    pub fn has(&mut self, object: &Value, key: &str) -> Result<bool> {
        self.access(|vm| object.raw(vm)?.require_object(vm)?.has_property(vm, key))
    }

    /// What `Object.keys` gives, without the array indices.
    pub fn property_names(&mut self, object: &Value) -> Result<Vec<String>> {
        self.access(|vm| {
            let keys = object.raw(vm)?.require_object(vm)?.enumerable_keys(vm)?;
            Ok(keys.iter().filter_map(|key| key.as_atom()).map(|name| name.to_string()).collect())
        })
    }

    /// `[...iterable]`
    pub fn spread(&mut self, iterable: &Value) -> Result<Vec<Value>> {
        self.access(|vm| {
            let iterable = iterable.raw(vm)?;
            let values = vm.iterable_to_list(iterable)?;
            Ok(values.iter().map(|&value| Value::new(vm, value)).collect())
        })
    }

    /// A few words for `value` in an error's message, such as `"text"` or `#<Map>`. It runs no script.
    pub fn describe(&mut self, value: impl IntoJs) -> Result<String> {
        self.access(|vm| value.into_js(vm).map(|value| vm.describe(value)))
    }

    /// What an object is by its internal slots, whatever its prototype and tag say. A primitive has none.
    ///
    /// It is the name of a standard class, such as `Map`, `Error`, `Uint8Array`, `Number` or `AsyncFunction`; one of
    /// `Arguments`, `Generator`, `AsyncGenerator`, `Map Iterator`, `Set Iterator`, `Module` and `Proxy`; or `Object`.
    pub fn brand(&mut self, value: &Value) -> Result<Option<&'static str>> {
        self.access(|vm| Ok(value.raw(vm)?.as_object().map(|object| console::brand(vm, object))))
    }

    /// An object with the functions `inspect`, `format` and `formatWithOptions` of Node's `util`. They are what
    /// `console` uses, so it follows changes to `inspect.defaultOptions`.
    pub fn formatters(&mut self) -> Result<Value> {
        self.access(|vm| {
            let functions = console::new_functions(vm).into();
            Ok(Value::new(vm, functions))
        })
    }

    /// The report that `thrown` would give if no script caught it. This runs any getters of its name and message.
    pub fn report(&mut self, thrown: &Value) -> Result<Report> {
        self.access(|vm| thrown.raw(vm).and_then(|thrown| Report::new(vm, thrown)))
    }

    /// `error`, with the properties of `properties` too, such as a `code` for scripts to test.
    pub fn error_with(&mut self, error: Error, properties: impl IntoJs) -> Error {
        let thrown = self.access(|vm| {
            let properties = properties.into_js(vm)?.require_object(vm)?;
            _ = error.throw(vm);
            let error = vm.catch()?.require_object(vm)?;
            for key in properties.enumerable_keys(vm)?.iter() {
                let value = properties.get(vm, key)?;
                error.create_data_property(vm, key, value)?;
            }
            Err::<Infallible, _>(vm.throw(error))
        });
        let Err(error) = thrown;
        error
    }

    /// A deep copy of `value`, by the rules of HTML's `structuredClone`. The buffers in `transfer` are then detached.
    pub fn structured_clone(&mut self, value: impl IntoJs, transfer: Vec<Value>) -> Result<Value> {
        self.structured_clone_with(value, transfer, ())
    }

    /// Like [`Self::structured_clone`], for a host that has classes in JavaScript. `copier` is first called with each
    /// ordinary object and error. It gives the copy, or `undefined` to leave that to the engine.
    pub fn structured_clone_with(
        &mut self,
        value: impl IntoJs,
        transfer: Vec<Value>,
        copier: impl IntoJs,
    ) -> Result<Value> {
        self.access(|vm| {
            let value = value.into_js(vm)?;
            let copier = copier.into_js(vm)?;
            let mut buffers = ValueList::new();
            push_all(vm, &mut buffers, transfer)?;
            let copy = structured_clone(vm, value, &buffers, copier)?;
            Ok(Value::new(vm, copy))
        })
    }

    /// Sets the zone of local times, as the variable `TZ` would, or with `None` to the system's own. Dates that exist
    /// follow it. A change takes time for each object of the heap, and a request that makes one forces a rebuild.
    pub fn set_time_zone(&mut self, zone: Option<&str>) -> Result<()> {
        self.access(|vm| {
            vm.set_time_zone(zone.map_or(TimeZoneSetting::System, |zone| TimeZoneSetting::Given(zone.into())));
            Ok(())
        })
    }

    /// Takes the memory of an `ArrayBuffer`, which is detached from then on.
    pub fn detach(&mut self, buffer: &Value) -> Result<Vec<u8>> {
        self.access(|vm| {
            let value = buffer.raw(vm)?;
            let buffer = value.as_unshared_buffer(vm).ok_or_else(|| vm.value_error(value, "is not an ArrayBuffer"))?;
            Ok(buffer.detach(vm))
        })
    }

    /// Ends the script unless `bytes` more would fit in its heap. Ask before allocating as much as a script says.
    pub fn ensure_room(&mut self, bytes: usize) -> Result<()> {
        self.access(|vm| vm.ensure_room(bytes))
    }

    /// Gives `message` to the [console](crate::Engine::set_console), as it is.
    pub fn log(&mut self, level: Level, message: &str) -> Result<()> {
        self.access(|vm| console::write_line(vm, level, message).map(drop))
    }

    /// The global object of a new realm, which has its own standard objects and
    /// [defined globals](crate::Engine::define_global). It isolates nothing.
    pub fn new_realm(&mut self) -> Result<Value> {
        self.access(|vm| {
            let realm = vm.new_realm();
            let global = vm.standard_in(realm, Standard::Global);
            Ok(Value::new(vm, global.into()))
        })
    }

    /// Runs a classic script in the [realm](Self::new_realm) of `global`, and gives its completion value. From then on,
    /// the variables and functions that scripts declare there can be deleted, and a function whose name has a setter is
    /// given to that.
    pub fn load_in_realm(&mut self, global: &Value, script: &Script) -> Result<Value> {
        self.access(|vm| {
            let global = global.raw(vm)?;
            let realm = global.as_object().and_then(|global| vm.realm_of_global(global));
            let realm = realm.ok_or_else(|| vm.value_error(global, "is not a global object"))?;
            let code = script.as_classic().ok_or_else(|| vm.type_error("The script is a module"))?;
            let completion = vm.in_realm(realm, |vm| {
                vm.make_globals_deletable();
                vm.run_script(Arc::clone(code))
            })?;
            Ok(Value::new(vm, completion))
        })
    }
}
