//! The seeds of `Math.random`.

use std::hash::{BuildHasher, RandomState};

use fastrand::Rng;

use crate::Vm;

/// A generator like no other's, also in a process that is a copy of another, down to its thread-local seeds.
pub(super) fn fresh_generator() -> Rng {
    Rng::with_seed(RandomState::new().hash_one((std::process::id(), std::time::Instant::now())))
}

impl Vm {
    /// Gives `Math.random` a sequence that this engine's copy in another process does not have.
    pub fn reseed_random(&mut self) {
        self.seeds = fresh_generator();
        self.restart_random();
    }

    /// Starts a sequence that does not depend on how much of the last one was used.
    pub(crate) fn restart_random(&mut self) {
        self.random = self.seeds.fork();
    }
}
