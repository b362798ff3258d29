//! The keys of an object whose shape the graph knows, as constants. A loop over them is unrolled, so that each access
//! has one key, and a fresh object need not exist.

use fanjet_graph::{NodeId, likely_value};
use fanjet_runtime::ic::Enumeration;
use fanjet_runtime::{List, OwnKeys, PropertyKey, ShapeId, Value};

use super::Site;
use super::lists::MAX_KNOWN_LENGTH;
use crate::natives;
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};

/// With more keys than this, the loop of a `for-in` stays.
const MAX_ENUMERATED_KEYS: usize = 8;

impl Site<'_, '_, '_> {
    /// The shape that the graph suggests for `object`, and all its keys, if the shape tells them.
    fn likely_keys(&self, object: NodeId) -> Option<(ShapeId, Vec<PropertyKey>)> {
        let &[shape] = &self.shapes_here(object, None)?[..] else { return None };
        let keys = self.cx.vm().keys_of_shape(shape, MAX_KNOWN_LENGTH)?;
        Some((shape, keys))
    }

    /// Guards that `object` has `shape`, unless a guess at its keys has failed here.
    fn require_keys(&mut self, object: NodeId, shape: ShapeId) -> Option<()> {
        if !self.attempt("the keys of a known object") {
            return None;
        }
        self.require_shape(object, shape);
        Some(())
    }

    /// `Reflect.ownKeys`, `Object.getOwnPropertyNames` or `Object.getOwnPropertySymbols`
    pub(super) fn own_keys(&mut self, object: NodeId, wanted: OwnKeys) -> Option<NodeId> {
        let (shape, mut keys) = self.likely_keys(object)?;
        self.require_keys(object, shape)?;
        keys.retain(|&key| wanted.includes(key));
        let keys: Vec<NodeId> = keys.into_iter().map(|key| self.key(key)).collect();
        Some(self.create_array(&keys))
    }

    /// `Object.hasOwn`, of a constant name.
    pub(super) fn has_known_key(&mut self, object: NodeId, key: NodeId) -> Option<NodeId> {
        let key = PropertyKey::from_value(self.b.graph.known_value(key)?).filter(|key| key.as_index().is_none())?;
        self.b.graph.op(likely_value(self.b.graph, object)).allocates()?;
        let (shape, keys) = self.likely_keys(object)?;
        self.require_keys(object, shape)?;
        Some(self.b.value(keys.contains(&key)))
    }

    /// The enumeration for a `for-in` over `object`, as a constant.
    pub(super) fn known_enumeration(&mut self, object: NodeId) -> Option<NodeId> {
        self.b.graph.op(likely_value(self.b.graph, object)).allocates()?;
        let (shape, keys) = self.likely_keys(object)?;
        if keys.len() > MAX_ENUMERATED_KEYS {
            return None;
        }
        let (list, prototype) = self.cx.vm().cached_enumeration(shape)?;
        self.require_keys(object, shape)?;
        if let Some(prototype) = prototype {
            let prototype = self.b.value(prototype);
            let answer = self.call(&natives::OFFERS_NO_KEYS, &[prototype]);
            let has_only_own = self.b.is_not(answer, 0);
            self.guard(has_only_own, Guess::Shape);
        }
        Some(self.b.value(list))
    }

    /// The key numbered `count` of a constant enumeration, or `undefined` after the last.
    pub fn known_enumerated_key(&self, list: NodeId, count: NodeId) -> Option<Value> {
        let list = List::from_value(self.b.graph.known_value(list)?)?;
        let count = usize::try_from(self.b.graph.known_value(count)?.as_int()?).ok()?;
        list.values().get(Enumeration::FIRST_KEY + 2 * count).copied()
    }

    /// Guards that `object` still has all the keys of a constant enumeration.
    pub(super) fn require_enumerated_shape(&mut self, object: NodeId, list: NodeId) -> Option<()> {
        let list = List::from_value(self.b.graph.known_value(list)?)?;
        let shape = ShapeId(list.values().get(Enumeration::SHAPE)?.as_int()? as u32);
        let is_unchanged = self.shapes_here(object, None)?[..] == [shape];
        if is_unchanged { self.require_keys(object, shape) } else { None }
    }
}
