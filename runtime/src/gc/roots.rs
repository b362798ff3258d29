//! Roots that are not on the stack.

use fanjet_heap::CellPtr;

use super::rooted::AllRooted;
use crate::{Trace, Tracer, Value, Vm};

/// Keeps a value alive until it is given to [`Vm::unroot`].
#[derive(Debug, PartialEq, Eq)]
pub struct Root(usize);

/// Names a [`Root`] for as long as that lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RootId(usize);

impl Root {
    /// Its name.
    pub fn id(&self) -> RootId {
        RootId(self.0)
    }
}

/// Lists the roots that only some cells' Rust data holds, once for each such cell.
pub type FindOwnedRoots = fn(&Vm) -> Vec<(RootId, Value)>;

#[derive(Default)]
pub(crate) struct Roots {
    find_owned: Option<FindOwnedRoots>,
    persistent: Vec<Value>,
    vacant: Vec<usize>,
    scoped: Vec<*const dyn Trace>,
    pub(super) rooted: AllRooted,
    /// The targets of weak references that the current job has seen (9.11).
    pub(crate) kept_for_job: rustc_hash::FxHashSet<Value>,
}

impl Roots {
    pub(crate) fn trace(&self, tracer: &mut Tracer) {
        let Self { find_owned: _, persistent, vacant: _, scoped, rooted, kept_for_job } = self;
        persistent.trace(tracer);
        for value in kept_for_job {
            value.trace(tracer);
        }
        rooted.trace(tracer);
        for &data in scoped {
            // SAFETY: `with_root` removes each pointer before its borrow ends.
            unsafe { &*data }.trace(tracer);
        }
    }
}

impl Vm {
    /// Keeps `value` alive, also outside [`Self::enter`].
    pub fn root(&mut self, value: Value) -> Root {
        let roots = &mut self.roots;
        let index = roots.vacant.pop().unwrap_or_else(|| {
            roots.persistent.push(Value::HOLE);
            roots.persistent.len() - 1
        });
        roots.persistent[index] = value;
        Root(index)
    }

    /// Has each full collection ask `find` for the roots that are to keep their values only while an owner lives.
    pub fn set_owned_roots(&mut self, find: FindOwnedRoots) {
        self.roots.find_owned = Some(find);
    }

    /// Empties the owned roots, and has their owners keep the values instead. Gives what to put back afterwards.
    pub(super) fn hand_roots_to_owners(
        &mut self,
        owned: &[(RootId, Value)],
        tracer: &mut Tracer,
    ) -> Vec<(RootId, Value)> {
        let persistent = &mut self.roots.persistent;
        let contents: Vec<_> = owned.iter().map(|&(root, _)| (root, persistent[root.0])).collect();
        for (&(root, owner), &(_, value)) in owned.iter().zip(&contents) {
            tracer.ephemeron(owner, value);
            persistent[root.0] = Value::HOLE;
        }
        contents
    }

    pub(super) fn find_owned_roots(&mut self) -> Vec<(RootId, Value)> {
        let Some(find) = self.roots.find_owned else { return Vec::new() };
        let owned = find(self);
        // It has left the addresses of dead owners where the collector's next frames will be.
        self.on_clean_stack(|_| owned)
    }

    /// Gives the owned roots those of their `contents` that have been marked.
    pub(super) fn refill_owned_roots(&mut self, contents: Vec<(RootId, Value)>) {
        for (root, value) in contents {
            if value.as_cell().is_none_or(CellPtr::is_marked) {
                self.roots.persistent[root.0] = value;
            }
        }
    }

    /// The value that `root` keeps. It is the hole if the root has outlived the cells that [owned](Self::set_owned_roots)
    /// it, and the value with them.
    pub fn rooted(&self, root: &Root) -> Value {
        self.roots.persistent[root.0]
    }

    /// Lets go of a value.
    pub fn unroot(&mut self, root: Root) {
        self.roots.persistent[root.0] = Value::HOLE;
        self.roots.vacant.push(root.0);
    }

    /// Keeps all that `data` holds alive while `run` runs.
    pub fn with_root<R>(&mut self, data: &(impl Trace + 'static), run: impl FnOnce(&mut Self) -> R) -> R {
        struct Scope<'a>(&'a mut Vm);
        impl Drop for Scope<'_> {
            fn drop(&mut self) {
                self.0.roots.scoped.pop();
            }
        }
        self.roots.scoped.push(data);
        run(Scope(self).0)
    }

    /// ClearKeptObjects (9.10), for a host that has no script running.
    pub fn clear_kept_objects(&mut self) {
        self.roots.kept_for_job.clear();
    }

    /// AddToKeptObjects (9.11): keeps `value` alive until the job queue is next empty.
    pub fn keep_during_job(&mut self, value: Value) {
        self.roots.kept_for_job.insert(value);
    }
}
