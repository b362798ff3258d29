//! The globals that the command adds to the standard ones.

mod console;
mod test262;
mod timers;

use fanjet::{Library, Options};
pub use timers::run_next_timer;

pub fn library(is_test_host: bool) -> Library {
    let mut families = Options::default().library.to_vec();
    families.extend([console::DEFINITIONS, timers::DEFINITIONS]);
    families.extend(is_test_host.then_some(test262::DEFINITIONS));
    families.leak()
}
