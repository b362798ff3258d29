//! Checks a rewind against a description of all that scripts could reach at the checkpoint.
//!
//! The census finds its cells from the roots and reads them itself. It uses none of the checkpoint's marks, copies or
//! backups, so a write that was not reported, or not undone, shows as a difference.
//!
//! Cells are compared by identity. So if each described cell is as it was, no other can be reached through them, and
//! only the roots that grow need a second look. Shapes, feedback, caches and the form of a string are not described.
//!
//! A built-in that is made on first use is described then, before a script sees it. One that the runtime fails to
//! announce is missing from the census, which is a difference too.

mod description;
mod search;

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use self::description::{Description, Part, named_properties, templates};
pub(super) use self::search::find;
use crate::{Accessor, FeedbackCell, Object, Trace, Tracer, Value, Vm};

/// Gives as text what a cell's Rust data holds besides the values that it traces, if it knows the type.
pub type PlainState = fn(&Vm, Value) -> Option<String>;

/// A longer path to a cell is cut at its start.
const MAX_PATH_STEPS: usize = 12;

struct Record {
    cell: Value,
    /// The record through which it was first reached, and the place there.
    holder: Option<(usize, Part)>,
    description: Description,
}

pub(crate) struct Census {
    records: Vec<Record>,
    /// The index of each cell's record.
    indices: FxHashMap<Value, usize>,
    waiting_work: Vec<Value>,
    plain_state: PlainState,
}

fn inner_cells(vm: &Vm, cell: FeedbackCell) -> Vec<FeedbackCell> {
    let words = cell.linked(vm).into_iter().flat_map(|linked| linked.vector.strong_words());
    words.filter_map(|word| FeedbackCell::from_value(Value::from_word(word))).collect()
}

impl Census {
    /// Keeps the described cells, so that no address comes to mean another.
    pub(crate) fn keep_cells(&self, tracer: &mut Tracer) {
        for record in &self.records {
            record.cell.trace(tracer);
        }
    }

    /// Describes `root` and all that it leads to, as far as they are new.
    fn add(&mut self, vm: &Vm, root: Value) {
        let first = self.records.len();
        self.enlist(root, None);
        self.describe_from(vm, first);
    }

    fn enlist(&mut self, cell: Value, holder: Option<(usize, Part)>) {
        if cell.as_cell().is_some()
            && let Entry::Vacant(entry) = self.indices.entry(cell)
        {
            entry.insert(self.records.len());
            self.records.push(Record { cell, holder, description: Description::new() });
        }
    }

    fn enlist_parts(&mut self, holder: usize, description: &Description) {
        for (part, content) in description {
            if let Some(value) = content.value() {
                self.enlist(value, Some((holder, *part)));
            }
            if let Some(key) = part.key() {
                self.enlist(key, None);
            }
        }
    }

    /// Goes breadth first, so that paths are short.
    fn describe_from(&mut self, vm: &Vm, mut index: usize) {
        while let Some(&Record { cell, .. }) = self.records.get(index) {
            let description = description::of(vm, cell, self.plain_state);
            self.enlist_parts(index, &description);
            self.records[index].description = description;
            // A function's inner ones may have template objects, even if no closure of theirs is alive.
            for inner in FeedbackCell::from_value(cell).into_iter().flat_map(|cell| inner_cells(vm, cell)) {
                self.enlist(inner.into(), None);
            }
            index += 1;
        }
    }

    /// A function's first properties take the place of the note that it had none yet.
    fn add_first_properties(&mut self, vm: &Vm, function: Object) {
        let Some(&index) = self.indices.get(&function.into()) else { return };
        let description = &mut self.records[index].description;
        let Some(at) = description.iter().position(|(part, _)| *part == Part::UnmadeProperties) else { return };
        let properties = named_properties(vm, function);
        description.splice(at..=at, properties.iter().cloned());
        let first = self.records.len();
        self.enlist_parts(index, &properties);
        self.describe_from(vm, first);
    }

    fn compare(&self, vm: &Vm) -> Result<(), String> {
        for (index, record) in self.records.iter().enumerate() {
            let now = description::of(vm, record.cell, self.plain_state);
            if let Some(difference) = description::difference(vm, &record.description, &now) {
                return Err(format!("{} {difference}", self.name(index)));
            }
        }
        if let Some(root) = realm_roots(vm).into_iter().find(|&root| !self.covers(root)) {
            return Err(format!("a realm holds {root:?}, which is no part of the checkpoint"));
        }
        if waiting_work(vm) != self.waiting_work {
            return Err("a job, a rejection or a thrown value is left".into());
        }
        self.find_new_templates(vm)
    }

    /// An accessor never changes, so it is as good as its functions.
    fn covers(&self, value: Value) -> bool {
        if let Some(accessor) = Accessor::from_value(value) {
            return self.covers(accessor.getter()) && self.covers(accessor.setter());
        }
        value.as_cell().is_none() || self.indices.contains_key(&value) || FeedbackCell::from_value(value).is_some()
    }

    /// An inner function gets its feedback cell when it is first made, and keeps it. Its template objects must go.
    fn find_new_templates(&self, vm: &Vm) -> Result<(), String> {
        let mut pending: Vec<_> = self.records.iter().filter_map(|it| FeedbackCell::from_value(it.cell)).collect();
        let mut seen = FxHashSet::default();
        while let Some(cell) = pending.pop() {
            for inner in inner_cells(vm, cell) {
                if self.indices.contains_key(&inner.into()) || !seen.insert(inner) {
                    continue;
                }
                if !templates(vm, inner).is_empty() {
                    return Err("an inner function keeps a template object that was made after the checkpoint".into());
                }
                pending.push(inner);
            }
        }
        Ok(())
    }

    /// Such as `<Object> at <Object>.state.record`.
    fn name(&self, index: usize) -> String {
        let cell = self.records[index].cell;
        let mut steps = Vec::new();
        let mut start = &self.records[index];
        while steps.len() < MAX_PATH_STEPS
            && let Some((holder, part)) = start.holder
        {
            steps.push(part.to_string());
            start = &self.records[holder];
        }
        steps.reverse();
        format!("{cell:?} at {:?}{}", start.cell, steps.concat())
    }
}

/// The standard objects, globals and state of every realm, as far as they have been made.
fn realm_roots(vm: &Vm) -> Vec<Value> {
    let mut roots = Tracer::record(|tracer| vm.realms.trace(tracer)).values;
    let caches: Vec<Value> = vm.realms.caches().collect();
    roots.retain(|root| !caches.contains(root));
    roots
}

fn waiting_work(vm: &Vm) -> Vec<Value> {
    Tracer::record(|tracer| vm.trace_work(tracer)).values
}

impl Vm {
    /// Describes all that scripts can reach, for [`Self::verify_rewind`]. It must follow [`Self::take_checkpoint`].
    pub fn take_census(&mut self, plain_state: PlainState) {
        let waiting_work = waiting_work(self);
        let mut census = Census { records: Vec::new(), indices: FxHashMap::default(), waiting_work, plain_state };
        // These come first, so that paths start at a global's name where they can.
        census.enlist(self.global_object().into(), None);
        census.enlist(self.global_lexicals().into(), None);
        census.describe_from(self, 0);
        let held_by_host = Tracer::record(|tracer| self.roots.trace(tracer)).values;
        for root in [realm_roots(self), held_by_host, census.waiting_work.clone()].concat() {
            census.add(self, root);
        }
        self.census = Some(Box::new(census));
    }

    /// After a rewind, says which cell differs from the census and how, if there is a census and one does.
    pub fn verify_rewind(&self) -> Result<(), String> {
        self.census.as_ref().map_or(Ok(()), |census| census.compare(self))
    }

    /// Describes a lasting value that the runtime has just made.
    pub(super) fn add_to_census(&mut self, value: Value) {
        if let Some(mut census) = self.census.take() {
            if !self.realms.caches().any(|cache| cache == value) {
                census.add(self, value);
            }
            self.census = Some(census);
        }
    }

    /// Describes the `length`, `name` and `prototype` that have just been made for `function`.
    pub(super) fn add_properties_to_census(&mut self, function: Object) {
        if let Some(mut census) = self.census.take() {
            census.add_first_properties(self, function);
            self.census = Some(census);
        }
    }
}
