//! The passes that know JavaScript.

mod arguments_in_place;
mod concatenations;
mod element_kinds;
mod fusion;
mod place_bigints;
mod points_to;
mod polls;
mod settle;
mod unbox_bigint_phis;
mod unbox_phis;
mod vacant_slots;

pub use arguments_in_place::{is_argument_recipe, read_arguments_in_place};
pub use concatenations::join_concatenations;
pub use element_kinds::widen_before_loops;
pub use fusion::{CHAIN_END, CHAIN_START, Chains, UNMADE_ARRAY, prove_arrays_unused, prove_chains};
pub use place_bigints::{expand_bigints, has_bigints, place_bigints};
pub use polls::{has_loop, remove_polls};
pub use settle::{settle_generic_operations, specialize_late};
pub use unbox_bigint_phis::unbox_bigint_phis;
pub use unbox_phis::unbox_phis;
pub use vacant_slots::{clear_vacant_slots, fill_vacant_slots, fold_idle_phis, has_vacant_slots};
