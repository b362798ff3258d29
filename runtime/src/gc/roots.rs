//! Roots that are not on the stack.

use super::rooted::AllRooted;
use crate::{Trace, Tracer, Value, Vm};

/// Keeps a value alive until it is given to [`Vm::unroot`].
#[derive(Debug, PartialEq, Eq)]
pub struct Root(usize);

#[derive(Default)]
pub(crate) struct Roots {
    persistent: Vec<Value>,
    vacant: Vec<usize>,
    scoped: Vec<*const dyn Trace>,
    pub(super) rooted: AllRooted,
    /// The targets of weak references that the current job has seen (9.11).
    pub(crate) kept_for_job: rustc_hash::FxHashSet<Value>,
}

impl Roots {
    pub(crate) fn trace(&self, tracer: &mut Tracer) {
        let Self { persistent, vacant: _, scoped, rooted, kept_for_job } = self;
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

    /// The value that `root` keeps.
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

    /// AddToKeptObjects (9.11): keeps `value` alive until the job queue is next empty.
    pub fn keep_during_job(&mut self, value: Value) {
        self.roots.kept_for_job.insert(value);
    }
}
