//! Traced data that holds values without keeping them alive.
//!
//! Only data in a cell is swept. Anywhere else, such as in a [`Rooted`](crate::Rooted), these types hold strongly.

mod ephemerons;
mod registry;

pub use self::ephemerons::Ephemerons;
pub use self::registry::Registrations;
use crate::{Sweeper, Trace, Tracer, Value};

/// A value that turns into `undefined` when nothing else keeps it.
pub struct WeakValue(Value);

impl WeakValue {
    /// Holds `value` weakly.
    pub fn new(value: Value) -> Self {
        Self(value)
    }

    /// The value, or `undefined` if it has been collected.
    pub fn get(&self) -> Value {
        self.0
    }
}

// SAFETY: the value is either swept or traced.
unsafe impl Trace for WeakValue {
    fn trace(&self, tracer: &mut Tracer) {
        let Self(value) = self;
        if !tracer.sweep_later() {
            value.trace(tracer);
        }
    }

    fn sweep(&mut self, sweeper: &mut Sweeper<'_>) {
        if !sweeper.is_live(self.0) {
            self.0 = Value::UNDEFINED;
        }
    }
}
