//! The runtime's own calls. The compiler has tested their operands, so one of the wrong type is a fault of the engine.

#![allow(missing_docs, reason = "most are the instruction or the function that they are named after")]

mod allocation;
mod bigint;
mod control;
mod coroutines;
mod lists;
mod math;
mod operators;
mod promises;
mod properties;
mod regexps;
mod strings;

pub use self::allocation::*;
pub use self::bigint::*;
pub use self::control::*;
pub use self::coroutines::*;
pub use self::lists::*;
pub use self::math::*;
pub use self::operators::*;
pub use self::promises::*;
pub use self::properties::*;
pub use self::regexps::*;
pub use self::strings::*;
