//! Target machines that earlier compilations have left. A new one first works out its processor's features and tables,
//! which takes as long as the passes over a small function.

use std::ops::Deref;
use std::sync::Mutex;

use inkwell::targets::TargetMachine;

use crate::failure::Failure;
use crate::{Options, target};

struct Spare {
    options: Options,
    machine: TargetMachine,
}

// SAFETY: a target machine belongs to no thread and no context, and one thread at a time has it.
unsafe impl Send for Spare {}

/// For each choice of options, at most as many as there have been compilations at once.
///
/// Nothing waits for the lock, which the child of a fork may have inherited from another thread.
static SPARES: Mutex<Vec<Spare>> = Mutex::new(Vec::new());

/// A target machine for one compilation, which leaves it to the next.
pub(crate) struct Machine(Option<Spare>);

impl Machine {
    pub fn take(options: Options) -> Result<Self, Failure> {
        let fits = |spare: &Spare| spare.options.cpu == options.cpu && spare.options.vectorize == options.vectorize;
        if let Ok(mut spares) = SPARES.try_lock()
            && let Some(index) = spares.iter().position(fits)
        {
            return Ok(Self(Some(spares.swap_remove(index))));
        }
        Ok(Self(Some(Spare { options, machine: target::machine(options)? })))
    }
}

impl Deref for Machine {
    type Target = TargetMachine;

    fn deref(&self) -> &TargetMachine {
        &self.0.as_ref().expect("only dropping takes the machine").machine
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        if let Ok(mut spares) = SPARES.try_lock() {
            spares.extend(self.0.take());
        }
    }
}
