//! Stretches of code in which nothing is collected.

use std::ops::{Deref, DerefMut};

use crate::Vm;

/// The [`Vm`], while collections are put off.
pub struct NoCollection<'a> {
    vm: &'a mut Vm,
    was_paused: bool,
    /// The heap's mark at the start, if the end is to check that nothing was allocated.
    mark: Option<(u64, usize)>,
}

impl Vm {
    /// Says that nothing is allocated while the guard lives, so that handles may be kept anywhere.
    ///
    /// Debug builds and stressed heaps panic if that is false. Otherwise the collection is only put off.
    pub fn forbid_collection(&mut self) -> NoCollection<'_> {
        let is_checked = cfg!(debug_assertions) || self.heap.is_stressed();
        let mark = is_checked.then(|| self.heap.allocation_mark());
        NoCollection::new(self, mark)
    }

    /// Runs `run` with no collection, so that it may keep values anywhere. It must allocate little, and run no script.
    pub fn without_collection<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        run(&mut NoCollection::new(self, None))
    }
}

impl<'a> NoCollection<'a> {
    fn new(vm: &'a mut Vm, mark: Option<(u64, usize)>) -> Self {
        let was_paused = std::mem::replace(&mut vm.collection_paused, true);
        Self { vm, was_paused, mark }
    }
}

impl Drop for NoCollection<'_> {
    fn drop(&mut self) {
        self.vm.collection_paused = self.was_paused;
        if let Some(mark) = self.mark
            && !std::thread::panicking()
        {
            assert!(mark == self.vm.heap.allocation_mark(), "something was allocated where collection is forbidden");
        }
    }
}

impl Deref for NoCollection<'_> {
    type Target = Vm;

    fn deref(&self) -> &Vm {
        self.vm
    }
}

impl DerefMut for NoCollection<'_> {
    fn deref_mut(&mut self) -> &mut Vm {
        self.vm
    }
}
