//! The global environment (9.1.1.4): the global object, and a hidden object that holds the lexical bindings.

use super::Standard;
use crate::{JsResult, Object, PropertyFlags, PropertyKey, Throw, Value, Vm};

impl Vm {
    /// The current realm's global object.
    #[inline]
    pub fn global_object(&mut self) -> Object {
        self.standard(Standard::Global)
    }

    /// The object whose properties are the global lexical bindings. Uninitialized ones hold the hole.
    pub(crate) fn global_lexicals(&self) -> Object {
        self.realms.data(self.realm).lexicals.expect("a realm is set up before it runs code")
    }

    /// Lets the variables and functions that the current realm's scripts declare from now on be deleted.
    pub fn make_globals_deletable(&mut self) {
        self.realms.data_mut(self.realm).has_deletable_globals = true;
    }

    pub(crate) fn has_deletable_globals(&self) -> bool {
        self.realms.data(self.realm).has_deletable_globals
    }

    /// Whether a global `let`, `const` or `class` is named `key`.
    pub fn has_global_lexical(&self, key: PropertyKey) -> bool {
        self.shapes[self.global_lexicals().shape()].find(key).is_some()
    }

    /// Adds an uninitialized global lexical binding.
    pub fn declare_global_lexical(&mut self, key: PropertyKey, constant: bool) {
        let flags = if constant { PropertyFlags::empty() } else { PropertyFlags::WRITABLE };
        self.global_lexicals().add_property(self, key, Value::HOLE, flags);
    }

    /// Gives a global lexical binding its first value.
    pub fn initialize_global_lexical(&mut self, key: PropertyKey, value: Value) {
        let lexicals = self.global_lexicals();
        if let Some((index, flags)) = self.shapes[lexicals.shape()].find(key) {
            lexicals.overwrite(self, key, index, flags, value);
        }
    }

    /// Throws the ReferenceError for a binding that is used before its declaration has run.
    #[cold]
    pub fn uninitialized_error(&mut self, key: PropertyKey) -> Throw {
        self.reference_error(format!("Cannot access '{key}' before initialization"))
    }

    /// Throws the ReferenceError for a name that nothing declares.
    #[cold]
    pub fn undefined_error(&mut self, key: PropertyKey) -> Throw {
        self.reference_error(format!("{key} is not defined"))
    }

    /// Reads the global `key`. A missing one is an error, unless it is the operand of `typeof`.
    pub fn load_global(&mut self, key: PropertyKey, for_typeof: bool) -> JsResult<Value> {
        if let Some(binding) = self.global_lexicals().named_property(self, key) {
            return if binding.value.is_hole() { Err(self.uninitialized_error(key)) } else { Ok(binding.value) };
        }
        let global = self.global_object();
        if global.has_property(self, key)? {
            global.get(self, key)
        } else if for_typeof {
            Ok(Value::UNDEFINED)
        } else {
            Err(self.undefined_error(key))
        }
    }

    /// Assigns to the global `key`.
    pub fn store_global(&mut self, key: PropertyKey, value: Value, strict: bool) -> JsResult<()> {
        if let Some(binding) = self.global_lexicals().named_property(self, key) {
            if binding.value.is_hole() {
                return Err(self.uninitialized_error(key));
            }
            if !binding.is_writable() {
                return Err(self.type_error("Assignment to constant variable."));
            }
            self.initialize_global_lexical(key, value);
            return Ok(());
        }
        let global = self.global_object();
        if strict && !global.has_property(self, key)? {
            return Err(self.undefined_error(key));
        }
        Value::from(global).put(self, key, value, strict)
    }
}
