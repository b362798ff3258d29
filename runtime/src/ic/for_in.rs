//! The keys that `for-in` visits (14.7.5.9), cached per shape.

use hashbrown::HashSet;

use crate::{CellKind, JsResult, KeyList, List, Object, PropertyFlags, Rooted, Value, Vm};

/// An enumerator is a list of these.
const OBJECT: usize = 0;
const KEYS: usize = 1;
const NEXT_INDEX: usize = 2;
/// The object's cached keys at the start. While they are the same list, no key has been deleted.
const WITNESS: usize = 3;

impl Object {
    /// The own enumerable string keys, if the shape alone tells them.
    pub fn cached_own_keys(self, vm: &mut Vm) -> Option<List> {
        let by_shape = self.kind() <= CellKind::Array || self.kind() > CellKind::CallableProxy;
        if !by_shape || self.may_have_elements() {
            return None;
        }
        let shape = &vm.shapes[self.shape()];
        if shape.key_cache.is_some() {
            return shape.key_cache;
        }
        let listed = (0..shape.slot_count()).filter_map(|index| shape.property_at(index));
        let listed = listed.filter(|(key, flags)| flags.contains(PropertyFlags::ENUMERABLE) && !key.is_symbol());
        let keys: Vec<Value> = listed.map(|(key, _)| key.0).collect();
        let keys = Rooted::new(vm, keys);
        let keys = vm.new_list(&keys);
        vm.tenure(keys);
        vm.shapes[self.shape()].key_cache = Some(keys);
        Some(keys)
    }

    /// The keys of the whole chain, if only this object has enumerable ones and its shape tells them.
    fn cached_chain_keys(self, vm: &mut Vm) -> Option<List> {
        let mut next = self.direct_prototype(vm);
        while let Some(prototype) = next {
            prototype.cached_own_keys(vm).filter(|keys| keys.values().is_empty())?;
            next = prototype.direct_prototype(vm);
        }
        self.cached_own_keys(vm)
    }

    fn chain_keys(self, vm: &mut Vm) -> JsResult<List> {
        let mut seen = Rooted::new(vm, HashSet::new());
        let mut keys = KeyList::default();
        let mut next = Some(self);
        while let Some(object) = next {
            let own = object.own_keys(vm)?;
            next = object.get_prototype_of(vm)?;
            for key in own.iter().filter(|key| !key.is_symbol()) {
                if let Some(property) = object.get_own_property(vm, key)?
                    && seen.get_mut(vm).insert(key)
                    && property.is_enumerable()
                {
                    keys.push(vm, key);
                }
            }
            vm.poll()?;
        }
        let keys = keys.to_values(vm);
        Ok(vm.new_list(&keys))
    }
}

/// An enumerator over the keys of `subject`, for [`for_in_next`].
pub fn for_in_start(vm: &mut Vm, subject: Value) -> JsResult<Value> {
    let object = if subject.is_nullish() { vm.new_object_with_prototype(None) } else { subject.to_object(vm)? };
    let cached = object.cached_chain_keys(vm);
    let keys = cached.map_or_else(|| object.chain_keys(vm), Ok)?;
    Ok(vm.new_list(&[object.into(), keys.into(), Value::int(0), cached.map_or(Value::NULL, Value::from)]).into())
}

/// The next key that the object still has, or `undefined`.
pub fn for_in_next(vm: &mut Vm, enumerator: Value) -> JsResult<Value> {
    let parts = List::from_value(enumerator).and_then(|state| {
        let values = state.values();
        Some((state, values[OBJECT].as_object()?, List::from_value(values[KEYS])?, values[NEXT_INDEX].as_int()?))
    });
    let (state, object, keys, start) = parts.expect("the enumerator came from `for_in_start`");
    for (index, &name) in keys.values().iter().enumerate().skip(start as usize) {
        state.set(vm, NEXT_INDEX, (index + 1).into());
        if vm.shapes[object.shape()].key_cache.map(Value::from) == Some(state.values()[WITNESS]) {
            return Ok(name);
        }
        let key = name.to_key(vm)?;
        if object.kind().is_proxy() || object.has_property(vm, key)? {
            return Ok(name);
        }
    }
    Ok(Value::UNDEFINED)
}
