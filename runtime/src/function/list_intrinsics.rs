//! The ids by which an optimizer knows the methods of arrays and collections.

/// A function of `Array` or its prototype.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "most are the method that they are named after")]
pub enum ArrayMethod {
    IsArray,
    Push,
    Pop,
    /// `$arraySpeciesCreate(original, length)`: ArraySpeciesCreate. It makes a plain array of `length` holes if
    /// `original` has the realm's array shape and [`Protector::ArraySpecies`](crate::Protector) holds.
    SpeciesCreate,
}
