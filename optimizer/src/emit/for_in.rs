//! `for-in`. Its key is a load from the enumeration, so an access with that key can find the slot beside it.

use fanjet_graph::{BranchHint, Builder, Condition, Field, FieldFlags, IntOp, Label, NodeId, Op, Storage};
use fanjet_runtime::ic::Enumeration;
use fanjet_runtime::layout;

use super::Site;
use crate::claims::Proved;
use crate::values::{JsValues, UNBOX_INT32};
use crate::{fields, natives, types};

const fn word(name: &'static str, index: usize, storage: Storage) -> Field {
    fields::internal(name, layout::LIST_VALUES + index * size_of::<u64>(), storage)
}

/// The low half of an int32 value is the integer.
const SHAPE: Field = word("enumerated shape", Enumeration::SHAPE, Storage::Int32).with(FieldFlags::IMMUTABLE);
const KEY: Field =
    word("enumerated key", Enumeration::FIRST_KEY, Storage::Tagged).holding(types::STRING.or(types::UNDEFINED));
const PLACE: Field = word("enumerated place", Enumeration::FIRST_KEY + 1, Storage::Tagged).holding(types::INT32);

/// Where a key of `for-in` came from.
#[derive(Clone, Copy)]
pub(super) struct Enumerated {
    pub list: NodeId,
    index: NodeId,
}

/// What the index of a slot counts from: `object`, or its storage.
pub fn slot_base(b: &mut Builder, object: NodeId, is_out_of_line: NodeId) -> NodeId {
    let storage = b.load(fields::STORAGE, object);
    b.select(is_out_of_line, storage, object)
}

impl Site<'_, '_, '_> {
    pub fn for_in_keys(&mut self, object: NodeId) -> NodeId {
        self.known_enumeration(object).unwrap_or_else(|| self.call(&natives::FOR_IN_KEYS, &[object]))
    }

    pub fn for_in_key(&mut self, list: NodeId, count: NodeId) -> NodeId {
        if let Some(key) = self.known_enumerated_key(list, count) {
            return self.b.value(key);
        }
        self.attempt(types::INT32);
        let count = self.require_int32(count);
        let index = self.b.int(IntOp::Add, count, count);
        self.b.load_element(KEY, list, index)
    }

    pub fn for_in_has(&mut self, object: NodeId, list: NodeId, key: NodeId) -> NodeId {
        if self.require_enumerated_shape(object, list).is_some() {
            return self.b.boolean(true);
        }
        let mut other = Label::default();
        let mut done = Label::default();
        self.unless_enumerated_shape(object, list, &mut other);
        let yes = self.b.boolean(true);
        self.b.goto(&mut done, &[yes]);
        self.b.bind(other);
        let answer = self.call(&natives::FOR_IN_HAS, &[object, list, key]);
        let is_there = self.b.is_not(answer, 0);
        self.b.goto(&mut done, &[is_there]);
        self.b.bind_value(done)
    }

    pub(super) fn enumerated(&self, key: NodeId) -> Option<Enumerated> {
        match (self.b.graph.op(key), self.b.graph.inputs(key)) {
            (Op::LoadElement(KEY), &[list, index]) => Some(Enumerated { list, index }),
            _ => None,
        }
    }

    /// Goes to `other` unless `object` has the shape that `list` describes.
    pub(super) fn unless_enumerated_shape(&mut self, object: NodeId, list: NodeId, other: &mut Label) {
        let is_cell = self.b.has_type(object, types::CELL);
        self.b.goto_unless(is_cell, BranchHint::Likely, other, &[]);
        let own = self.b.load(fields::SHAPE, object);
        let described = Proved::here(self.b, list).load(self.b, SHAPE);
        let is_described = self.b.compare(Condition::Equal, own, described);
        self.b.goto_unless(is_described, BranchHint::Likely, other, &[]);
    }

    /// `object[key]`, from the key's slot if the object has the shape that was enumerated.
    ///
    /// The key is a string here: the `undefined` that ends the list never reaches the loop's body.
    pub(super) fn load_enumerated(
        &mut self,
        object: NodeId,
        key: Enumerated,
        otherwise: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        let mut other = Label::default();
        let mut done = Label::default();
        self.unless_enumerated_shape(object, key.list, &mut other);
        let b = &mut *self.b;
        let place = b.load_element(PLACE, key.list, key.index);
        let place = b.custom(&UNBOX_INT32, 0, &[place]);
        let flag = b.int_with(IntOp::And, place, Enumeration::OUT_OF_LINE.into());
        let is_out_of_line = b.is_not(flag, 0);
        let base = slot_base(b, object, is_out_of_line);
        let index = b.int_with(IntOp::ShiftRight, place, 1);
        let value = b.load_element(fields::ANY_SLOT, base, index);
        b.goto(&mut done, &[value]);
        b.bind(other);
        let value = otherwise(self);
        self.b.goto(&mut done, &[value]);
        self.b.bind_value(done)
    }
}
