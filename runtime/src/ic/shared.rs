//! Loads and stores through the stub caches, for sites with too many shapes or names, and for the runtime.

use fanjet_typefeedback::CacheEntry;

use super::entry;
use super::lookup::{Lookup, Write};
use super::stub_cache::StubCache;
use crate::shape::Growth;
use crate::{CellKind, JsResult, Object, PropertyFlags, PropertyKey, Value, Vm};

impl Vm {
    #[inline(always)]
    pub(super) fn known_load(&mut self, object: Object, key: PropertyKey) -> Option<&CacheEntry> {
        self.caches.loads.find(object.shape(), key, self.caches.epoch)
    }

    pub(super) fn plan_load_entry(&mut self, object: Object, key: PropertyKey) -> Option<CacheEntry> {
        let shape = object.shape();
        let load = Lookup::for_cache(self, key).load(shape)?;
        entry::for_load(self, shape, load)
    }

    #[inline(always)]
    pub(super) fn shared_load_entry(&mut self, object: Object, key: PropertyKey) -> Option<CacheEntry> {
        self.known_load(object, key).copied().or_else(|| self.learn_shared_load(object, key))
    }

    #[inline(never)]
    fn learn_shared_load(&mut self, object: Object, key: PropertyKey) -> Option<CacheEntry> {
        if key.as_index().is_some() || (object.kind().is_proxy() && !key.is_private()) {
            return None;
        }
        let entry = self.plan_load_entry(object, key)?;
        self.share_load(key, entry);
        Some(entry)
    }

    pub(super) fn share_load(&mut self, key: PropertyKey, entry: CacheEntry) {
        self.tenure(key.0);
        self.caches.loads.insert(key, entry);
    }

    /// GetV (7.3.3) through the stub cache: faster than [`Value::get`] for a fixed name that is often inherited.
    #[inline(always)]
    pub fn get_cached(&mut self, receiver: Value, key: PropertyKey) -> JsResult<Value> {
        match receiver.as_object() {
            Some(object) => self.get_cached_for(object, key, receiver),
            None => self.get_cached_from_primitive(receiver, key),
        }
    }

    #[inline(never)]
    fn get_cached_from_primitive(&mut self, receiver: Value, key: PropertyKey) -> JsResult<Value> {
        match (receiver.as_string(), receiver.primitive_prototype()) {
            (Some(string), _) if key == self.names.length => Ok(string.len().into()),
            (_, Some(prototype)) if key.as_index().is_none() => {
                let prototype = self.standard(prototype);
                self.get_cached_for(prototype, key, receiver)
            }
            _ => receiver.get(self, key),
        }
    }

    /// \[\[Get]] through the stub cache.
    #[inline(always)]
    pub fn get_cached_for(&mut self, object: Object, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        match self.known_load(object, key).and_then(|entry| entry::load_data(entry, object)) {
            Some(value) => Ok(value),
            None => self.call_or_learn_load(object, key, receiver),
        }
    }

    #[inline(never)]
    fn call_or_learn_load(&mut self, object: Object, key: PropertyKey, receiver: Value) -> JsResult<Value> {
        match self.shared_load_entry(object, key) {
            Some(entry) => entry::load(self, &entry, object, receiver),
            None => object.get_for(self, key, receiver),
        }
    }

    #[inline(always)]
    fn store_cache(&mut self, write: Write) -> &mut StubCache {
        match write {
            Write::Assign => &mut self.caches.stores,
            Write::Define => &mut self.caches.definitions,
        }
    }

    #[inline(always)]
    pub(super) fn known_store(&mut self, object: Object, key: PropertyKey, write: Write) -> Option<&CacheEntry> {
        let epoch = self.caches.epoch;
        self.store_cache(write).find(object.shape(), key, epoch)
    }

    pub(super) fn share_store(&mut self, key: PropertyKey, entry: CacheEntry, write: Write) {
        self.tenure(key.0);
        self.store_cache(write).insert(key, entry);
    }

    /// Stores under a name that may be data. Returns false, having stored nothing, if that takes the general way.
    #[inline]
    pub(super) fn store_shared(
        &mut self,
        object: Object,
        key: PropertyKey,
        value: Value,
        write: Write,
    ) -> JsResult<bool> {
        match self.known_store(object, key, write) {
            Some(&entry) => entry::store(self, entry, object, value),
            None => self.learn_shared_store(object, key, value, write),
        }
    }

    #[inline(never)]
    fn learn_shared_store(&mut self, object: Object, key: PropertyKey, value: Value, write: Write) -> JsResult<bool> {
        let shape = object.shape();
        if self.shapes[shape].is_unique() || object.kind().is_proxy() {
            return Ok(self.store_in_table(object, key, value, write));
        }
        let store = Lookup::for_cache(self, key).store(shape, write, Growth::Computed);
        let Some(entry) = store.and_then(|store| entry::for_store(self, shape, store)) else { return Ok(false) };
        self.share_store(key, entry, write);
        entry::store(self, entry, object, value)
    }

    /// The usual stores into an object with a shape of its own, whose keys would only crowd the cache.
    pub(super) fn store_in_table(&mut self, object: Object, key: PropertyKey, value: Value, write: Write) -> bool {
        let shape = &self.shapes[object.shape()];
        if shape.kind != CellKind::Object || !shape.is_unique() || key.as_index().is_some() {
            return false;
        }
        match shape.find(key) {
            Some((index, flags)) if flags - PropertyFlags::MUTABLE == PropertyFlags::DEFAULT => {
                object.overwrite(self, key, index, flags, value);
            }
            None if shape.is_extensible() && (write == Write::Define || self.inherits_nothing(object, key)) => {
                object.add_property(self, key, value, PropertyFlags::DEFAULT);
            }
            _ => return false,
        }
        true
    }

    /// Set (7.3.4) through the stub cache: faster than [`Object::set`] for names that are often added.
    pub fn set_cached(&mut self, object: Object, key: PropertyKey, value: Value) -> JsResult<()> {
        if self.store_shared(object, key, value, Write::Assign)? { Ok(()) } else { object.set(self, key, value) }
    }

    /// \[\[Set]] through the stub cache, where the object is also the receiver.
    pub fn try_set_cached(&mut self, object: Object, key: PropertyKey, value: Value) -> JsResult<bool> {
        Ok(self.store_shared(object, key, value, Write::Assign)? || object.set_for(self, key, value, object.into())?)
    }

    /// CreateDataPropertyOrThrow (7.3.6) through the stub cache.
    pub fn define_cached(&mut self, object: Object, key: PropertyKey, value: Value) -> JsResult<()> {
        let is_stored = self.store_shared(object, key, value, Write::Define)?;
        if is_stored { Ok(()) } else { object.create_data_property(self, key, value) }
    }
}
