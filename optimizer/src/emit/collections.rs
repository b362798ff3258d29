//! `Map`, `Set` and their iterators as inline code.
//!
//! A lookup is a call that gives an entry's index, and depends only on the collection, its version and the key. So
//! `has`, `get` and `set` of one key share it. An iterator, its results and its pairs are plain memory, which escape
//! analysis removes.

use fanjet_graph::{BranchHint, Condition, Field, FieldFlags, Graph, IntOp, Label, NodeId, Op};
use fanjet_runtime::ic::LoadPlan;
use fanjet_runtime::{CollectionKind, CollectionMethod, Function, Part, Place, Protector, ShapeId, Value, layout};
use smallvec::smallvec;

use super::Site;
use super::allocation::new_object;
use super::dispatch::{Cases, Shapes};
use crate::claims::{self, Proved};
use crate::speculation::Guess;
use crate::values::{JsGraph, JsValues, UNBOX_INT32};
use crate::{fields, natives, types};

/// An iterator, with the fields of its state.
#[derive(Clone, Copy)]
struct Steps {
    object: Proved,
    collection: Field,
    seen: Field,
    passed: Field,
    part: Field,
}

impl Site<'_, '_, '_> {
    pub(super) fn collection_method(
        &mut self,
        kind: CollectionKind,
        method: CollectionMethod,
        this: NodeId,
        arguments: &[NodeId],
    ) -> Option<NodeId> {
        let undefined = self.b.undefined();
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(undefined);
        Some(match method {
            CollectionMethod::Constructor => return None,
            CollectionMethod::Size => self.require_collection(kind, this)?.load(self.b, fields::COLLECTION_SIZE),
            CollectionMethod::Has => {
                let collection = self.require_collection(kind, this)?;
                self.find_entry(collection, argument(0)).1
            }
            CollectionMethod::Get => {
                let map = self.require_collection(kind, this)?;
                self.get_entry(map, argument(0))
            }
            CollectionMethod::Insert => {
                let collection = self.require_collection(kind, this)?;
                self.insert_entry(kind, collection, argument(0), argument(1));
                this
            }
            CollectionMethod::Iterate(part) => self.new_steps(kind, this, part)?,
            CollectionMethod::Visit => self.new_steps(kind, argument(0), Part::Values)?,
            CollectionMethod::Next => {
                let steps = self.require_steps(kind, this)?;
                self.next_result(steps)
            }
            CollectionMethod::Advance => {
                let steps = self.require_steps(kind, argument(0))?;
                let mut done = Label::default();
                let no = self.b.boolean(false);
                let yes = self.b.boolean(true);
                self.advance(steps, &mut done, &[no]);
                self.b.goto(&mut done, &[yes]);
                self.b.bind_value(done)
            }
            CollectionMethod::Current(part) => {
                let steps = self.require_steps(kind, argument(0))?;
                let entries = steps.object.load(self.b, steps.seen);
                let passed = self.entries_passed(steps);
                let index = self.b.int_with(IntOp::Sub, passed, 1);
                self.entry_pair(entries, index)[part as usize]
            }
        })
    }

    /// `new Map()` or `new Set()`, also of an array that turns out to be empty.
    pub(super) fn construct_collection(
        &mut self,
        kind: CollectionKind,
        function: Function,
        callee: NodeId,
        arguments: &[NodeId],
    ) -> Option<NodeId> {
        if !self.attempt(kind) {
            return None;
        }
        // Making the shape may make a prototype, which the call must not do.
        let shape = kind.shape(&mut self.cx.vm());
        let (new_empty, adder) = match kind {
            CollectionKind::Map => (&natives::NEW_MAP, self.cx.vm().names.set),
            CollectionKind::Set => (&natives::NEW_SET, self.cx.vm().names.add),
        };
        let items = match *arguments {
            [items] if !self.b.graph.is_always(items, types::NULLISH) => items,
            [] | [_] => {
                self.require_function(callee, function);
                return Some(self.call(new_empty, &[]));
            }
            _ => return None,
        };
        let form = function.cell().builtin()?.construct_forms.first()?;
        let has_adder =
            matches!(self.cx.plan(|vm| vm.plan_load(shape, adder)), Some(LoadPlan::Constant(it)) if it.is_callable());
        if !has_adder || !self.cx.relies_on(Protector::ArrayIteration) {
            return None;
        }
        self.require_function(callee, function);
        let mut done = Label::default();
        let mut has_items = Label::default();
        let mut cases = Cases::new(false);
        cases.add_shape(self.cx.vm().realm_shapes().array, Some(()));
        let length = self.dispatch(
            items,
            cases,
            |emit, array, ()| array.load(emit.b, fields::ARRAY_LENGTH),
            |emit| emit.b.int32(1),
        );
        let is_empty = self.b.is(length, 0);
        self.b.goto_unless(is_empty, BranchHint::None, &mut has_items, &[]);
        let empty = self.call(new_empty, &[]);
        self.b.goto(&mut done, &[empty]);
        self.b.bind(has_items);
        let filled = self.call(form, &[callee, items]);
        self.b.goto(&mut done, &[filled]);
        Some(self.b.bind_value(done))
    }

    /// The shapes that `value` was last tested for, which is usually when its method was loaded.
    fn tested_shapes(&self, value: NodeId) -> Option<Shapes> {
        let graph = &*self.b.graph;
        let is_proof = |&node: &NodeId| *graph.op(node) == Op::Proof(&claims::SHAPE) && graph.input(node, 0) == value;
        let proof = graph.uses(value).iter().copied().filter(is_proof).max()?;
        graph.inputs(proof)[1..].iter().map(|&shape| Some(ShapeId(graph.constant(shape)? as u32))).collect()
    }

    /// Guards that `value` is a collection of `kind`. With the shapes of the test before, this one folds.
    fn require_collection(&mut self, kind: CollectionKind, value: NodeId) -> Option<Proved> {
        let are_of_kind = |shapes: &Shapes| shapes.iter().all(|&shape| self.cx.shape(shape, |it| kind.has_shape(it)));
        let likely = self.tested_shapes(value).or_else(|| Self::likely_shapes(self.b.graph, value));
        let shapes = likely.filter(are_of_kind).unwrap_or_else(|| smallvec![kind.shape(&mut self.cx.vm())]);
        if !self.attempt((kind, &shapes)) {
            return None;
        }
        let mut cases = Cases::new(true);
        for shape in shapes {
            cases.add_shape(shape, Some(()));
        }
        let proof = self.dispatch(value, cases, |_, object, ()| object.proof, |_| Graph::NOTHING);
        Some(Proved { value, proof })
    }

    /// The index of the entry for `key`, and whether there is one.
    fn find_entry(&mut self, collection: Proved, key: NodeId) -> (NodeId, NodeId) {
        let version = collection.load(self.b, fields::COLLECTION_VERSION);
        let index = self.call(&natives::FIND_ENTRY, &[collection.value, version, key]);
        (index, self.is_entry(index))
    }

    fn is_entry(&mut self, index: NodeId) -> NodeId {
        let zero = self.b.int32(0);
        self.b.compare(Condition::LessOrEqual, zero, index)
    }

    /// The index among words of the entry `index`.
    fn entry_words(&mut self, index: NodeId) -> NodeId {
        self.b.int_with(IntOp::Mul, index, (layout::ENTRY_SIZE / size_of::<Value>()) as i64)
    }

    /// The key and the value of an entry that has not been removed.
    fn entry_pair(&mut self, entries: NodeId, index: NodeId) -> [NodeId; 2] {
        let words = self.entry_words(index);
        [fields::ENTRY_KEY.holding(types::VALUE), fields::ENTRY_VALUE]
            .map(|field| self.b.load_element(field, entries, words))
    }

    fn get_entry(&mut self, map: Proved, key: NodeId) -> NodeId {
        let (index, is_there) = self.find_entry(map, key);
        let undefined = self.b.undefined();
        let mut done = Label::default();
        self.b.goto_unless(is_there, BranchHint::None, &mut done, &[undefined]);
        let entries = map.load(self.b, fields::COLLECTION_ENTRIES);
        let [_, value] = self.entry_pair(entries, index);
        self.b.goto(&mut done, &[value]);
        self.b.bind_value(done)
    }

    fn insert_entry(&mut self, kind: CollectionKind, collection: Proved, key: NodeId, value: NodeId) {
        let (index, is_there) = self.find_entry(collection, key);
        let mut done = Label::default();
        let is_done = if kind == CollectionKind::Set {
            self.b.goto_if(is_there, BranchHint::None, &mut done, &[]);
            self.call(&natives::ADD_SET_ENTRY, &[collection.value, key])
        } else {
            let mut by_runtime = Label::default();
            self.b.goto_unless(is_there, BranchHint::None, &mut by_runtime, &[]);
            // Entries that a checkpoint keeps are left to the runtime.
            let entries = collection.load(self.b, fields::COLLECTION_ENTRIES);
            let marks = self.b.load(fields::MARKS, entries);
            let is_free = self.b.is(marks, 0);
            self.b.goto_unless(is_free, BranchHint::Likely, &mut by_runtime, &[]);
            let words = self.entry_words(index);
            self.b.store_element(fields::ENTRY_VALUE, entries, words, value);
            self.barrier(entries, value, entries);
            self.b.goto(&mut done, &[]);
            self.b.bind(by_runtime);
            self.call(&natives::PUT_MAP_ENTRY, &[collection.value, index, key, value])
        };
        self.exit_unless_done(is_done, done);
    }

    /// Ends at `done` if a runtime call has done its work, and otherwise exits. An exit runs the instruction again, so
    /// the path that has had its effect must not even have one.
    pub(super) fn exit_unless_done(&mut self, answer: NodeId, mut done: Label) {
        let is_done = self.b.is_not(answer, 0);
        self.b.goto_if(is_done, BranchHint::Likely, &mut done, &[]);
        self.exit(Guess::QuickCase);
        self.b.bind(done);
    }

    fn new_steps(&mut self, kind: CollectionKind, collection: NodeId, part: Part) -> Option<NodeId> {
        let entries = self.require_collection(kind, collection)?.load(self.b, fields::COLLECTION_ENTRIES);
        let state = [collection, self.b.or_undefined(entries), self.b.value(0), self.b.value(part as i32)];
        let shape = kind.iterator_shape(&mut self.cx.vm());
        Some(new_object(self.cx, self.b, shape, &state))
    }

    fn require_steps(&mut self, kind: CollectionKind, iterator: NodeId) -> Option<Steps> {
        let shape = kind.iterator_shape(&mut self.cx.vm());
        if !self.attempt(shape) {
            return None;
        }
        let object = self.require_shape(iterator, shape);
        let keys = kind.iterator_keys(&self.cx.vm());
        let [collection, seen, passed, part] = std::array::from_fn(|index| {
            let place = Place::Inline((layout::OBJECT_SLOTS + index * size_of::<Value>()) as u32);
            self.locate(object, place, keys[index]).1
        });
        let passed = passed.holding(types::INT32);
        let part = part.holding(types::INT32).with(FieldFlags::IMMUTABLE);
        Some(Steps { object, collection, seen, passed, part })
    }

    fn entries_passed(&mut self, steps: Steps) -> NodeId {
        let passed = steps.object.load(self.b, steps.passed);
        self.b.custom(&UNBOX_INT32, 0, &[passed])
    }

    /// Moves the iterator on, and gives its cell of entries and the index there. At the end it goes to `finished`, with
    /// `last`.
    fn advance(&mut self, steps: Steps, finished: &mut Label, last: &[NodeId]) -> (NodeId, NodeId) {
        let iterator = steps.object;
        let mut at_end = Label::default();
        let mut elsewhere = Label::default();
        let mut found = Label::default();
        let collection = iterator.load(self.b, steps.collection);
        let was_finished = self.b.is_value(collection, Value::UNDEFINED);
        self.b.goto_if(was_finished, BranchHint::Unlikely, &mut at_end, &[]);
        let entries = self.b.load(fields::COLLECTION_ENTRIES, collection);
        let seen = iterator.load(self.b, steps.seen);
        let passed = self.entries_passed(steps);

        // An iterator has `undefined` where a collection has no cell, so these are then never the same.
        let is_same = self.b.compare(Condition::Equal, seen, entries);
        self.b.goto_unless(is_same, BranchHint::Likely, &mut elsewhere, &[]);
        let used = self.b.load(fields::ENTRIES_USED, entries);
        let has_more = self.b.compare(Condition::Below, passed, used);
        self.b.goto_unless(has_more, BranchHint::Likely, &mut at_end, &[]);
        let words = self.entry_words(passed);
        let key = self.b.load_element(fields::ENTRY_KEY, entries, words);
        let is_removed = self.b.is_value(key, Value::HOLE);
        self.b.goto_if(is_removed, BranchHint::Unlikely, &mut elsewhere, &[]);
        self.b.goto(&mut found, &[passed]);

        self.b.bind(elsewhere);
        let index = self.call(&natives::SEEK_ENTRY, &[collection, seen, passed]);
        let is_there = self.is_entry(index);
        self.b.goto_unless(is_there, BranchHint::None, &mut at_end, &[]);
        self.b.store(steps.seen, iterator.value, entries);
        self.barrier(iterator.value, entries, iterator.value);
        self.b.goto(&mut found, &[index]);

        self.b.bind(at_end);
        let undefined = self.b.undefined();
        self.b.store(steps.collection, iterator.value, undefined);
        self.b.store(steps.seen, iterator.value, undefined);
        self.b.goto(finished, last);

        let index = self.b.bind_value(found);
        let passed = self.b.int_with(IntOp::Add, index, 1);
        let passed = self.b.boxed(passed);
        self.b.store(steps.passed, iterator.value, passed);
        (entries, index)
    }

    fn next_result(&mut self, steps: Steps) -> NodeId {
        let mut done = Label::default();
        let last = [self.b.undefined(), self.b.value(true)];
        let part = steps.object.load(self.b, steps.part);
        let (entries, index) = self.advance(steps, &mut done, &last);
        let pair = self.entry_pair(entries, index);
        let mut has_item = Label::default();
        for single in [Part::Keys, Part::Values] {
            let is_wanted = self.b.is_value(part, Value::int(single as i32));
            self.b.goto_if(is_wanted, BranchHint::None, &mut has_item, &[pair[single as usize]]);
        }
        let both = self.create_array(&pair);
        self.b.goto(&mut has_item, &[both]);
        let item = self.b.bind_value(has_item);
        let goes_on = self.b.value(false);
        self.b.goto(&mut done, &[item, goes_on]);
        // With one object for both outcomes, there is one allocation to remove.
        let result = self.b.bind(done);
        let shape = self.cx.vm().realm_shapes().iterator_result;
        new_object(self.cx, self.b, shape, &result)
    }
}
