//! Turns a machine-level graph into native code with LLVM.
//!
//! The graph must hold no operator that its client has to lower: no allocation, barrier, type test, proof, call,
//! catch, unwind or custom operator. [`compile`] gives code to run in this process; [`emit`] gives text or an object file.

#![warn(missing_docs)]

mod exit;
mod listing;
mod memory;
mod session;
pub mod stack_map;
mod translate;
mod x86_64;

pub use listing::{Listing, listing};
pub use session::{Cpu, Format, Options, compile, emit};

/// Why there is no code.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The graph has an operator that only its client can lower.
    #[error("the operator {0} is not a machine operator")]
    NotLowered(String),
    /// LLVM refused.
    #[error("LLVM: {0}")]
    Llvm(String),
    /// The system gave no memory for the code.
    #[error("no memory for code: {0}")]
    Memory(#[from] std::io::Error),
    /// LLVM's description of the exits could not be read.
    #[error(transparent)]
    StackMap(#[from] stack_map::Malformed),
}

impl From<inkwell::builder::BuilderError> for Error {
    fn from(error: inkwell::builder::BuilderError) -> Self {
        Self::Llvm(error.to_string())
    }
}

impl From<inkwell::support::LLVMString> for Error {
    fn from(message: inkwell::support::LLVMString) -> Self {
        Self::Llvm(message.to_string())
    }
}
