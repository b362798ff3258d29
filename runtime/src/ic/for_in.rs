//! The keys that `for-in` visits (14.7.5.9), cached per shape.

use fanjet_typefeedback::ShapeId;
use hashbrown::HashSet;

use super::Question;
use crate::shape::Fact;
use crate::{
    CellKind, JsResult, KeyList, List, Object, Place, PropertyFlags, PropertyKey, Rooted, Value, ValueList, Vm,
};

/// The layout of the [`List`] that one loop goes through. After two words it has a pair for each key, and then
/// `undefined`. A pair is the key and where objects of the shape have its value.
pub struct Enumeration;

impl Enumeration {
    /// The id, as an int32, of a shape in which each key is an own data property. Or else [`ShapeId::NONE`].
    pub const SHAPE: usize = 0;
    /// The first key. The word before it keeps the shape alive.
    pub const FIRST_KEY: usize = 2;
    /// A place is an int32 that counts words, shifted left by one. It has this bit if they are out of line.
    pub const OUT_OF_LINE: i32 = 1;

    fn pack(place: Place) -> Value {
        let (Place::Inline(offset) | Place::OutOfLine(offset)) = place;
        let words = (offset as usize / size_of::<Value>()) as i32;
        Value::int(words << 1 | i32::from(matches!(place, Place::OutOfLine(_))))
    }

    fn of_keys(vm: &mut Vm, keys: &KeyList) -> List {
        let mut values = ValueList::new();
        values.reserve(vm, Self::FIRST_KEY + 2 * keys.len() + 1);
        values.push(vm, Value::int(ShapeId::NONE.0 as i32));
        values.push(vm, Value::UNDEFINED);
        for key in keys.iter() {
            let name = key.to_value(vm);
            values.push(vm, name);
            values.push(vm, Value::int(0));
        }
        values.push(vm, Value::UNDEFINED);
        vm.new_list(&values)
    }
}

impl Vm {
    /// The enumeration of the own keys of objects of `shape`, if a loop has needed it, and their prototype.
    pub fn cached_enumeration(&self, shape: ShapeId) -> Option<(List, Option<Object>)> {
        let shape = &self.shapes[shape];
        Some((shape.listings.enumeration?, shape.prototype))
    }

    /// OrdinaryOwnPropertyKeys (10.1.11.1) of the objects of `shape`, if that tells them and has at most `limit`.
    pub fn keys_of_shape(&self, shape: ShapeId, limit: usize) -> Option<Vec<PropertyKey>> {
        let shape = &self.shapes[shape];
        if shape.kind != CellKind::Object || shape.is_unique() || shape.has_separate_elements() {
            return None;
        }
        let entries = Some(shape.entries()).filter(|entries| entries.len() <= limit)?;
        let mut keys: Vec<PropertyKey> = entries
            .iter()
            .map(|entry| entry.key)
            .filter(|&key| key != PropertyKey::NONE && !key.is_private())
            .collect();
        keys.sort_by_key(|key| key.is_symbol());
        Some(keys)
    }
}

impl Object {
    /// Whether the object and its prototypes surely add no key to a `for-in` over one that inherits from it.
    pub(crate) fn offers_no_keys(self, vm: &mut Vm) -> bool {
        self.cached_own_keys(vm).is_some_and(|keys| keys.values().is_empty()) && self.inherits_no_enumerable_keys(vm)
    }

    /// The own enumerable string keys, if the shape alone tells them.
    #[inline]
    pub fn cached_own_keys(self, vm: &mut Vm) -> Option<List> {
        let by_shape = self.kind() <= CellKind::Array || self.kind() > CellKind::CallableProxy;
        if !by_shape || self.may_have_elements() {
            return None;
        }
        Some(vm.shapes[self.shape()].listings.keys.unwrap_or_else(|| self.cache_own_keys(vm)))
    }

    #[inline(never)]
    fn cache_own_keys(self, vm: &mut Vm) -> List {
        let shape = &vm.shapes[self.shape()];
        let listed = (0..shape.slot_count()).filter_map(|index| shape.property_at(index));
        let listed = listed.filter(|(key, flags)| flags.contains(PropertyFlags::ENUMERABLE) && !key.is_symbol());
        let keys: Vec<Value> = listed.map(|(key, _)| key.0).collect();
        let keys = Rooted::new(vm, keys);
        let keys = vm.new_list(&keys);
        vm.tenure(keys);
        vm.shapes[self.shape()].listings.keys = Some(keys);
        keys
    }

    #[inline]
    fn inherits_no_enumerable_keys(self, vm: &mut Vm) -> bool {
        let mut next = self.direct_prototype(vm);
        while let Some(prototype) = next {
            if !prototype.cached_own_keys(vm).is_some_and(|keys| keys.values().is_empty()) {
                return false;
            }
            next = prototype.direct_prototype(vm);
        }
        !self.kind().is_proxy()
    }

    /// The enumeration of the own keys, if the shape tells them and their values.
    #[inline]
    fn shape_enumeration(self, vm: &mut Vm) -> Option<List> {
        self.cached_own_keys(vm)?;
        vm.shapes[self.shape()].listings.enumeration.or_else(|| self.cache_enumeration(vm))
    }

    #[inline(never)]
    fn cache_enumeration(self, vm: &mut Vm) -> Option<List> {
        let id = self.shape();
        // A table then gets a new id when it loses a key.
        if !vm.pin_fact(id, Fact::Presence) {
            return None;
        }
        let keeper = vm.new_gc(id);
        let mut values = vec![Value::int(id.0 as i32), keeper.into()];
        let shape = &vm.shapes[id];
        for (index, entry) in shape.entries().iter().enumerate() {
            if entry.key.as_atom().is_none() || !entry.flags.contains(PropertyFlags::ENUMERABLE) {
                continue;
            }
            if entry.flags.intersects(PropertyFlags::ACCESSOR | PropertyFlags::LAZY) {
                return None;
            }
            values.extend([entry.key.0, Enumeration::pack(shape.place(index))]);
        }
        values.push(Value::UNDEFINED);
        let values = Rooted::new(vm, values);
        let list = vm.new_list(&values);
        vm.tenure(list);
        vm.shapes[id].listings.enumeration = Some(list);
        Some(list)
    }

    fn chain_keys(self, vm: &mut Vm) -> JsResult<KeyList> {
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
        Ok(keys)
    }
}

/// The [`Enumeration`] of `object`.
#[inline]
pub(crate) fn for_in_keys(vm: &mut Vm, object: Object) -> JsResult<List> {
    let keys = if object.inherits_no_enumerable_keys(vm) {
        if let Some(list) = object.shape_enumeration(vm) {
            return Ok(list);
        }
        object.enumerable_keys(vm)?
    } else {
        object.chain_keys(vm)?
    };
    Ok(Enumeration::of_keys(vm, &keys))
}

/// The key numbered `index`, or `undefined` after the last.
#[inline]
pub(crate) fn for_in_key(enumeration: List, index: usize) -> Value {
    enumeration.values()[Enumeration::FIRST_KEY + 2 * index]
}

/// Whether `key` has not been deleted since the loop began. No proxy is asked.
#[inline]
pub(crate) fn for_in_has(vm: &mut Vm, object: Object, enumeration: List, key: Value) -> bool {
    if enumeration.values()[Enumeration::SHAPE] == Value::int(object.shape().0 as i32) {
        return true;
    }
    let mut next = Some(object);
    while let Some(holder) = next {
        let is_there = match vm.look_up_key(holder.into(), key, Question::HasOwn) {
            Some(answer) => answer == Value::TRUE,
            None if holder.kind().is_typed_array() => {
                key.to_key(vm).and_then(|key| holder.has_own_property(vm, key)).unwrap_or(true)
            }
            None => true,
        };
        if is_there {
            return true;
        }
        next = holder.direct_prototype(vm);
    }
    false
}
