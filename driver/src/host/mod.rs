//! The globals that the command adds to the standard ones.

mod encoding;
mod output;
pub mod process;
mod structured_clone;
mod test262;
mod timers;

use fanjet::{Library, Options};
use fanjet_runtime::{ErrorType, PropertyFlags, Throw, Vm};
pub use output::write_line;
pub use timers::run_next_timer;

pub fn library(is_test_host: bool) -> Library {
    let mut families = Options::default().library.to_vec();
    families.extend([output::DEFINITIONS, encoding::DEFINITIONS, structured_clone::DEFINITIONS, timers::DEFINITIONS]);
    families.extend(is_test_host.then_some(test262::DEFINITIONS));
    families.leak()
}

/// Throws an `Error` with the `name` that the web platform gives its `DOMException`.
fn named_error(vm: &mut Vm, name: &str, message: &str) -> Throw {
    let error = vm.new_error(ErrorType::Error, message);
    let name = vm.new_string(name);
    error.insert(vm, vm.names.name, name, PropertyFlags::HIDDEN);
    vm.throw(error)
}
