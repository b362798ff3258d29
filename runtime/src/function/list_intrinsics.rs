//! The ids by which an optimizer knows the methods of arrays and collections.

use crate::Part;

/// A function of `Array` or its prototype.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "most are the method that they are named after")]
pub enum ArrayMethod {
    IsArray,
    Push,
    Pop,
    At,
    Slice,
    Concat,
    From,
    Of,
    IndexOf,
    Includes,
    /// Of an array iterator.
    Next,
    /// `keys`, `values` or `entries`
    Iterate(Part),
    Traverse(Traversal),
    /// `$arraySpeciesCreate(original, length)`: ArraySpeciesCreate. It makes a plain array of `length` holes if
    /// `original` has the realm's array shape and [`Protector::ArraySpecies`](crate::Protector) holds.
    SpeciesCreate,
}

/// A method of arrays that calls back for each element in order, and so can be a step of a fused chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is the method that it is named after")]
pub enum Traversal {
    Filter,
    Map,
    Reduce,
    ForEach,
    Some,
    Every,
    Find,
    FindIndex,
}

/// `Map` or `Set`, or a function of its prototype or of its iterators.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "most are the method that they are named after")]
pub enum CollectionMethod {
    Constructor,
    Size,
    Has,
    Get,
    /// `set` or `add`
    Insert,
    /// `keys`, `values` or `entries`
    Iterate(Part),
    Next,
    /// `$visitMap(collection)`: a private iterator, or a TypeError.
    Visit,
    /// `$advanceMap(iterator)`: moves a private iterator to its next entry, and tells whether there is one.
    Advance,
    /// `$currentKey(iterator)` or `$currentValue(iterator)`, directly after such a move.
    Current(Part),
}
