//! The passes that know JavaScript.

mod concatenations;
mod polls;
mod settle;
mod unbox_phis;

pub use concatenations::join_concatenations;
pub use polls::{has_loop, remove_polls};
pub use settle::{settle_generic_operations, specialize_late};
pub use unbox_phis::unbox_phis;
