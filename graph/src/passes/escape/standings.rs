//! Where each object stands on one path.

use std::ops::Index;
use std::rc::Rc;

use super::limits::Name;
use crate::NodeId;

/// The value of each field of a virtual object, and then its *presence*: whether the path taken has made it.
///
/// Only a choice leads to an object that may be absent, and then only where it is present. An absent one's fields hold
/// anything.
pub(super) type Contents = Rc<Vec<NodeId>>;

/// Where one object stands on one path.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Standing {
    Virtual(Contents),
    Real(NodeId),
    /// It has escaped on a rare path only, and is now this choice between a virtual object and the real one.
    Split(NodeId),
    /// A join took over its identity. Using it under its own name proves that wrong.
    MergedInto(Name),
}

/// The standing of each object, by the node that stands for it: its allocation, or a phi.
///
/// Most blocks change none, so copies share one list, which is sorted by node.
#[derive(Clone, Default)]
pub(super) struct State(Option<Rc<Vec<(NodeId, Standing)>>>);

impl State {
    pub fn entries(&self) -> &[(NodeId, Standing)] {
        self.0.as_ref().map_or(&[], |entries| entries)
    }

    pub fn objects(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.entries().iter().map(|&(object, _)| object)
    }

    /// Whether neither has changed since one was copied from the other.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    fn position(&self, object: NodeId) -> Result<usize, usize> {
        self.entries().binary_search_by_key(&object, |&(known, _)| known)
    }

    pub fn get(&self, object: &NodeId) -> Option<&Standing> {
        self.position(*object).ok().map(|position| &self.entries()[position].1)
    }

    pub fn get_mut(&mut self, object: &NodeId) -> Option<&mut Standing> {
        let position = self.position(*object).ok()?;
        Some(&mut Rc::make_mut(self.0.as_mut()?)[position].1)
    }

    pub fn insert(&mut self, object: NodeId, standing: Standing) {
        let position = self.position(object);
        let entries = Rc::make_mut(self.0.get_or_insert_default());
        match position {
            Ok(position) => entries[position].1 = standing,
            Err(position) => entries.insert(position, (object, standing)),
        }
    }
}

impl Index<&NodeId> for State {
    type Output = Standing;

    fn index(&self, object: &NodeId) -> &Standing {
        self.get(object).expect("the path knows the object")
    }
}

/// The contents of `value`, if it is a virtual object.
pub(super) fn contents(state: &State, value: NodeId) -> Option<&Contents> {
    match state.get(&value)? {
        Standing::Virtual(contents) => Some(contents),
        _ => None,
    }
}
