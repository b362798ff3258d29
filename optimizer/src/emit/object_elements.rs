//! The dense elements of ordinary objects, which lie behind their out-of-line storage.

use fanjet_graph::{BranchHint, Condition, IntOp, Label, NodeId};
use fanjet_runtime::Value;

use super::Site;
use super::allocation::new_element_storage;
use crate::claims::{self, Proved};
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues};
use crate::{fields, types};

/// With its header, each fills a cell.
const FIRST_CAPACITIES: [usize; 2] = [3, 7];

impl Site<'_, '_, '_> {
    /// The storage of an object whose shape says that it may have elements.
    fn element_storage(&mut self, object: Proved) -> Proved {
        let storage = object.load(self.b, fields::STORAGE);
        let has_storage = self.b.has_type(storage, types::CELL);
        self.guard(has_storage, Guess::InBounds);
        self.proved(&claims::CELL, storage)
    }

    /// An element that is expected to be there.
    pub(super) fn present_separate_element(&mut self, object: Proved, index: NodeId) -> NodeId {
        let storage = self.element_storage(object);
        let capacity = storage.load(self.b, fields::STORAGE_CAPACITY);
        self.require_below(index, capacity);
        let buffer = storage.load(self.b, fields::STORAGE_ELEMENTS);
        let value = self.b.load_element(fields::ELEMENT, buffer, index);
        self.require_no_hole(value);
        value
    }

    /// An element, or the hole, of an object whose elements are not sparse.
    pub(super) fn separate_element_or_hole(&mut self, object: Proved, index: NodeId, may_have_any: bool) -> NodeId {
        // A negative key is a name.
        self.require_not_negative(index);
        let hole = self.b.value(Value::HOLE);
        if !may_have_any {
            return hole;
        }
        let storage = self.element_storage(object);
        let capacity = storage.load(self.b, fields::STORAGE_CAPACITY);
        self.bounded(index, capacity, Some(hole), |emit| {
            let buffer = storage.load(emit.b, fields::STORAGE_ELEMENTS);
            emit.b.load_element(fields::ELEMENT, buffer, index)
        })
    }

    /// Defines the first element of a literal, as in `{ tag: 1, 0: value }`, if its index is a small constant.
    pub(super) fn define_first_element(&mut self, object: NodeId, key: NodeId, value: NodeId) -> Option<()> {
        let index = usize::try_from(self.b.graph.known_value(key)?.as_int()?).ok()?;
        let capacity = FIRST_CAPACITIES.into_iter().find(|&capacity| index < capacity)?;
        // The prototypes whose elements matter to all arrays are older than this graph.
        self.b.graph.op(object).allocates()?;
        let &[shape] = &self.shapes_here(object, None)?[..] else { return None };
        let target = self.cx.vm().plan_first_element(shape)?;
        if !self.attempt(shape) {
            return None;
        }
        self.require_shape(object, shape);
        self.cx.keep_shape(target);
        let mut values = vec![self.b.value(Value::HOLE); capacity];
        values[index] = value;
        let storage = new_element_storage(self.b, &values, index + 1);
        self.b.store(fields::STORAGE, object, storage);
        self.b.barrier(object, storage, storage);
        let target = self.b.int32(target.0 as i32);
        self.b.store(fields::SHAPE, object, target);
        Some(())
    }

    /// Stores into the buffer of an object with fast elements. Growth is left to `generic`, and so is filling a hole
    /// unless `may_add`.
    pub(super) fn store_separate(
        &mut self,
        object: Proved,
        index: NodeId,
        value: NodeId,
        may_add: bool,
        generic: impl FnOnce(&mut Self) -> NodeId,
    ) {
        let mut by_runtime = Label::default();
        let mut done = Label::default();
        let storage = self.element_storage(object);
        let capacity = storage.load(self.b, fields::STORAGE_CAPACITY);
        let is_inside = self.b.compare(Condition::Below, index, capacity);
        self.b.goto_unless(is_inside, BranchHint::Likely, &mut by_runtime, &[]);
        let buffer = storage.load(self.b, fields::STORAGE_ELEMENTS);
        let old = self.b.load_element(fields::ELEMENT, buffer, index);
        let is_new = self.b.is_value(old, Value::HOLE);
        if may_add {
            self.b.when(is_new, BranchHint::None, |b| {
                let length = b.load(fields::STORAGE_LENGTH, storage.value);
                let is_within = b.compare(Condition::Less, index, length);
                let after = b.int_with(IntOp::Add, index, 1);
                let length = b.select(is_within, length, after);
                b.store(fields::STORAGE_LENGTH, storage.value, length);
                let holes = b.load(fields::LEADING_HOLES, buffer);
                let is_first = b.compare(Condition::Less, index, holes);
                let holes = b.select(is_first, index, holes);
                b.store(fields::LEADING_HOLES, buffer, holes);
            });
        } else {
            self.b.goto_if(is_new, BranchHint::None, &mut by_runtime, &[]);
        }
        self.b.store_element(fields::ELEMENT, buffer, index, value);
        self.barrier(object.value, value, buffer);
        self.b.goto(&mut done, &[]);
        self.b.bind(by_runtime);
        generic(self);
        self.b.goto(&mut done, &[]);
        self.b.bind(done);
    }
}
