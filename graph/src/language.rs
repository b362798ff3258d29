//! What the language-neutral passes need to ask a client.

use crate::{Builder, Field, NodeId, Reduction, SpeculationId, TypeBits};

/// A client's knowledge of its own operators and runtime. Every default is safe.
pub trait Language {
    /// Runs the client's reducers on `node`, after the built-in ones left it unchanged.
    fn reduce(&self, _builder: &mut Builder, _node: NodeId) -> Reduction {
        Reduction::Unchanged
    }

    /// The type of a tagged constant.
    fn constant_type(&self, _bits: u64) -> TypeBits {
        TypeBits::ANY
    }

    /// The bits that `field` of the constant `object` holds for as long as the code is valid.
    fn constant_field(&self, _object: u64, _field: &Field) -> Option<u64> {
        None
    }

    /// Whether `field`, once it holds `bits`, holds them for as long as the code is valid.
    fn is_final_value(&self, _field: &Field, _bits: u64) -> bool {
        false
    }

    /// The types of the tagged values that have no fields, so that no load or store is ever of one.
    fn primitive_types(&self) -> TypeBits {
        TypeBits(0)
    }

    /// A tagged constant to stand where a value will not be used. It is primitive if any value is, and does the least
    /// harm if it has one of `types`.
    fn placeholder(&self, _types: TypeBits) -> u64 {
        0
    }

    /// The guess that `speculation` becomes when it is tested before its loop. None keeps the test in the loop.
    fn hoisted(&self, _speculation: SpeculationId) -> Option<SpeculationId> {
        None
    }
}

/// A language with no operators or knowledge of its own.
#[derive(Clone, Copy, Debug)]
pub struct PlainLanguage;

impl Language for PlainLanguage {}
