//! Inline caches for the interpreter, and the plans that an optimizer gets from the same lookups.
//!
//! A cache entry maps a shape to an [action](entry::Action). One that looks past the receiver's own shape holds only
//! in the epoch in which it was made. Sites that overflow share the stub caches, keyed by shape and name.
//!
//! Each function here updates its feedback slot before it runs a script, and does not touch the slot afterwards.

mod call;
mod copy;
mod entry;
mod for_in;
mod global;
mod keyed;
mod lookup;
mod named;
mod plan;
mod quiet;
mod shared;
mod slot;
mod stub_cache;

pub(crate) use self::call::{instance_of, record_call, record_target, record_value};
use self::copy::CopyPlans;
pub(crate) use self::copy::note_source;
pub use self::copy::{Copying, Listed};
pub use self::entry::Action;
pub use self::for_in::Enumeration;
pub(crate) use self::for_in::{for_in_has, for_in_key, for_in_keys};
pub(crate) use self::global::{load_global, store_global};
pub(crate) use self::keyed::{
    define_keyed, define_private, has_keyed, load_keyed, load_private, store_keyed, store_private,
};
pub(crate) use self::named::{define_named, load_named, load_super, store_named};
pub use self::plan::{GlobalPlan, LoadPlan, Plan, StorePlan};
pub use self::quiet::Question;
pub(crate) use self::slot::SlotPtr;
pub use self::stub_cache::LineHash;
pub(crate) use self::stub_cache::{Line, StubCache};
use crate::Sweeper;

#[derive(Default)]
pub(crate) struct Caches {
    pub(crate) epoch: u32,
    pub(crate) loads: StubCache,
    pub(crate) stores: StubCache,
    pub(crate) definitions: StubCache,
    copies: CopyPlans,
}

impl Caches {
    pub(crate) fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
        self.loads.sweep(sweeper);
        self.stores.sweep(sweeper);
        self.definitions.sweep(sweeper);
        self.copies.clear();
    }
}
