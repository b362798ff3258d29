//! Lets the collector free a cycle that runs through the handles in an instance.
//!
//! A handle is a root, since any Rust code may have it. Before a full collection, each instance that can do so reports
//! the handles that it holds. If all clones of one are among them, it keeps its value only while such an instance lives.
//!
//! A wrong report breaks no memory. At worst the value is freed, and using the handle is then an error.

use fanjet_runtime::{Backup, DataObject, Gc, RootId, Sweeper, Trace, Tracer, Value as Raw, Vm};
use rustc_hash::FxHashMap;

use super::instance::Slot;
use crate::Value;
use crate::state::State;

/// Takes the handles that an instance [reports](crate::Class::handles).
pub struct Handles<'a> {
    state: &'a State,
    /// The instance that is reporting.
    holder: Raw,
    found: Vec<(RootId, Raw)>,
    /// For each root, how many clones of its handle have not been reported.
    unreported: FxHashMap<RootId, usize>,
}

impl Handles<'_> {
    /// Reports one clone of a handle, which only this instance can reach.
    pub fn add(&mut self, handle: &Value) {
        if let Some((root, clones)) = handle.root_and_clones(self.state) {
            let unreported = self.unreported.entry(root).or_insert(clones);
            *unreported = unreported.saturating_sub(1);
            self.found.push((root, self.holder));
        }
    }
}

struct Holder {
    instance: Raw,
    list: fn(&Vm, Raw, &mut Handles<'_>),
}

/// The instances that report their handles, held weakly.
#[derive(Default)]
struct Holders {
    all: Vec<Holder>,
    /// How many of them have survived a collection.
    old_count: usize,
}

// SAFETY: it is always in a cell, and forgets each instance that has died.
unsafe impl Trace for Holders {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.sweep_later();
    }

    fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
        let first = if sweeper.is_full() { 0 } else { self.old_count };
        self.all.extract_if(first.., |holder| !sweeper.is_live(holder.instance)).for_each(drop);
        self.old_count = self.all.len();
    }

    fn backup(&self) -> Backup<Self> {
        Backup::Needless
    }
}

fn holders(vm: &Vm) -> Option<Gc<Holders>> {
    Gc::from_value(vm.rooted(State::of_shared(vm).classes.holders.as_ref()?))
}

/// Must precede the first instance of a class that reports its handles.
pub(super) fn prepare(vm: &mut Vm) {
    if holders(vm).is_none() {
        let holders = vm.new_gc(Holders::default());
        State::of(vm).classes.holders = Some(vm.root(holders.into()));
        vm.set_owned_roots(find_owned_roots);
    }
}

pub(super) fn add<T: 'static>(vm: &mut Vm, instance: DataObject<Slot<T>>) {
    let list = |vm: &Vm, instance: Raw, handles: &mut Handles<'_>| {
        instance.as_data_object::<Slot<T>>().expect("it was added as one").data(vm).list_handles(handles);
    };
    let holders = holders(vm).expect("its class has prepared for it");
    holders.data_mut(vm).all.push(Holder { instance: instance.into(), list });
}

fn find_owned_roots(vm: &Vm) -> Vec<(RootId, Raw)> {
    let state = State::of_shared(vm);
    let mut handles = Handles { state, holder: Raw::UNDEFINED, found: Vec::new(), unreported: FxHashMap::default() };
    for holder in holders(vm).iter().flat_map(|holders| &holders.data(vm).all) {
        handles.holder = holder.instance;
        (holder.list)(vm, holder.instance, &mut handles);
    }
    handles.found.retain(|(root, _)| handles.unreported[root] == 0);
    handles.found
}
