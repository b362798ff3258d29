//! The contract between the runtime and native code: where things lie, and what can be called.
//!
//! A function that native code calls is declared once, where it is written:
//!
//! ```
//! use fanjet_runtime::abi::{Effects, Operand, Types, runtime_call};
//! use fanjet_runtime::{Array, Value, Vm};
//!
//! /// An array of two values.
//! #[runtime_call(Effects::ALLOCATES)]
//! fn new_pair(vm: &mut Vm, first: Value, second: Value) -> Array {
//!     vm.new_array_from(&[first, second])
//! }
//!
//! assert_eq!(NEW_PAIR.parameters.len(), 3);
//! assert_eq!(NEW_PAIR.result, Operand::Value(Types::UNCALLABLE));
//! ```
//!
//! That makes a [`RuntimeCall`] with the function's name in capitals. Its signature follows from the function's types:
//! `&mut Vm` first, [`Parameter`]s or `&[Value]`, and a [`Returned`]. `gives = TYPES` after the effects narrows the
//! result. An optimizer's verifier holds each call to the signature, and an [audit](crate::Vm::set_audit) holds each
//! run to the types and effects. Effects that disagree with the result do not compile:
//!
//! ```compile_fail,E0080
//! use fanjet_runtime::abi::{Effects, runtime_call};
//! use fanjet_runtime::{JsResult, Value, Vm};
//!
//! #[runtime_call(Effects::ALLOCATES)]
//! fn fail(vm: &mut Vm, value: Value) -> JsResult<Value> {
//!     Err(vm.throw(value))
//! }
//! ```

mod audit;
pub mod calls;
mod effects;
pub mod layout;
mod signature;
#[cfg(test)]
mod tests;
mod types;

use std::any::Any;
use std::sync::OnceLock;

pub use fanjet_runtime_macros::runtime_call;

pub(crate) use self::audit::Audit;
pub use self::effects::{Can, Effects, Memory};
pub use self::signature::{Boxed, Machine, Operand, Parameter, Returned, spilled};
pub use self::types::Types;

/// A function of the runtime that native code calls, by the C convention.
pub struct RuntimeCall {
    /// The name of its static.
    pub name: &'static str,
    /// What native code passes, the engine included.
    pub parameters: &'static [Operand],
    /// What it gives, unless it throws. It then gives [`Value::EXCEPTION`](crate::Value::EXCEPTION).
    pub result: Operand,
    /// The most that it does.
    pub effects: Effects,
    plain: CodeAddress,
    audited: CodeAddress,
    compiler_data: OnceLock<Box<dyn Any + Send + Sync>>,
}

struct CodeAddress(*const ());

// SAFETY: it is a function's address, and nothing is read or written through it.
unsafe impl Sync for CodeAddress {}

impl RuntimeCall {
    /// For [`runtime_call`].
    ///
    /// # Safety
    /// Both entries are C functions with this signature, and no panic leaves them.
    #[doc(hidden)]
    pub const unsafe fn new(
        name: &'static str,
        parameters: &'static [Operand],
        result: Operand,
        effects: Effects,
        [plain, audited]: [*const (); 2],
    ) -> Self {
        let plain = CodeAddress(plain);
        let audited = CodeAddress(audited);
        Self { name, parameters, result, effects, plain, audited, compiler_data: OnceLock::new() }
    }

    /// The entry that code is to call, in an engine that [audits calls](crate::Vm::audits_calls) or in one that does not.
    pub fn address(&self, is_audited: bool) -> usize {
        if is_audited { self.audited.0 as usize } else { self.plain.0 as usize }
    }

    /// What a compiler derives from the declaration, such as its operator. It is made once for the process.
    ///
    /// # Panics
    /// If it was first asked for with another type.
    pub fn derived<T: Any + Send + Sync>(&self, derive: impl FnOnce(&Self) -> T) -> &T {
        let data = self.compiler_data.get_or_init(|| Box::new(derive(self)));
        data.downcast_ref().expect("one compiler derives one type")
    }
}
