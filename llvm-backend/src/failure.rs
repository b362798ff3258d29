//! The error within this crate, which `?` can make of LLVM's own errors.

use std::fmt::Display;

use fanjet_backend::{Backend, Error};

use crate::Llvm;

pub(crate) struct Failure(pub Error);

impl Failure {
    pub fn refused(message: impl Display) -> Self {
        Self(Error::Refused { backend: Llvm.name(), message: message.to_string() })
    }

    pub fn not_lowered(operator: String) -> Self {
        Self(Error::NotLowered(operator))
    }
}

impl From<inkwell::builder::BuilderError> for Failure {
    fn from(error: inkwell::builder::BuilderError) -> Self {
        Self::refused(error)
    }
}

impl From<inkwell::support::LLVMString> for Failure {
    fn from(message: inkwell::support::LLVMString) -> Self {
        Self::refused(message.to_string())
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self(Error::Memory(error))
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
