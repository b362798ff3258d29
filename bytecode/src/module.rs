//! A compiled module: its body, and what linking needs to know.
//!
//! The runtime makes the module's context. Each exported variable lives in a box, a context whose slot 1 holds the
//! value, so that the exporter and its importers all keep the same box in a slot of their own contexts.

use std::sync::Arc;

use crate::{FunctionCode, Span, Text};

/// The result of compiling a module.
#[derive(Debug)]
pub struct ModuleCode {
    /// Called with `true` to create the hoisted functions, and later with `false` to run the statements.
    pub body: Arc<FunctionCode>,
    /// How many slots the module's context has.
    pub context_length: u32,
    /// In source order, without repeats.
    pub requests: Vec<ModuleRequest>,
    pub imports: Vec<ImportEntry>,
    pub local_exports: Vec<LocalExport>,
    pub indirect_exports: Vec<IndirectExport>,
    /// The requests of `export * from`.
    pub star_exports: Vec<usize>,
}

impl ModuleCode {
    /// The slot of a box that holds the variable.
    pub const BOX_SLOT: u32 = 1;
}

/// A module that another names.
#[derive(Clone, Debug)]
pub struct ModuleRequest {
    pub specifier: String,
    /// The keys and values after `with`, sorted by key.
    pub attributes: Vec<(String, String)>,
    pub span: Span,
}

/// What is taken from a requested module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImportName {
    Named(Text),
    Namespace,
}

/// An imported binding, whose box goes in `slot` of the module's context.
#[derive(Clone, Debug)]
pub struct ImportEntry {
    pub request: usize,
    pub name: ImportName,
    pub slot: u32,
    pub span: Span,
}

/// An export of the module's own variable, whose box is in `slot` of its context.
#[derive(Clone, Debug)]
pub struct LocalExport {
    pub name: Text,
    pub slot: u32,
}

/// An export of another module's binding.
#[derive(Clone, Debug)]
pub struct IndirectExport {
    pub name: Text,
    pub request: usize,
    pub import: ImportName,
    pub span: Span,
}
