//! Functions that get their bytecode when it is first needed.
//!
//! oxc has no parser that only checks, and a whole file's tree is a dozen times as large as the file. So:
//!
//! 1. A scanner guesses where the bodies of functions are, and chooses some.
//! 2. The *outline*, which is the source without those, is parsed and compiled as usual.
//! 3. When the scope analysis meets a chosen function, it parses that alone, checks it, notes its free names, and drops
//!    the tree. The generator saves what those names refer to.
//! 4. At its first call the function is parsed again, and generated with all the functions inside it.
//!
//! So a body is parsed at most twice, however deep it lies. If step 2 or 3 fails, whether for an early error or for a
//! wrong guess, the source is compiled whole, and only that reports errors.

use std::sync::Arc;

use oxc_allocator::Allocator;

use crate::parse::FunctionText;
use crate::scope::{self, Surroundings};
use crate::{Bytecode, FunctionCode, codegen};

/// Which functions get their bytecode only when it is first needed. It is the same bytecode either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deferral {
    Never,
    /// Those for which it is likely to save time.
    Usual,
    /// All for which it is possible.
    Always,
}

/// The system refused the stack that generating a function's bytecode needs.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("There is not enough memory to compile the function")]
pub struct OutOfMemory;

/// What generating a function takes, besides the fields of its [`FunctionCode`].
pub(crate) struct Deferred {
    pub text: FunctionText,
    pub surroundings: Surroundings,
    /// How many fields its class declares.
    pub fields: u32,
    pub has_tagged_template: bool,
}

impl Deferred {
    pub fn generate(&self, code: &FunctionCode) -> Result<Box<Bytecode>, OutOfMemory> {
        let allocator = Allocator::default();
        let generated = self.text.parse_again(&allocator, &code.source, |function, node_count| {
            let scopes = scope::analyze_deferred(&allocator, function, code, &self.surroundings)?;
            codegen::generate_deferred(code, function, node_count, scopes, self.fields)
        });
        let generated = generated.map_err(|_| OutOfMemory)?;
        let generated = generated.expect("the function was checked at load, and is too small for any limit");
        Ok(Arc::into_inner(generated).expect("nothing shares it yet").into_bytecode())
    }
}
