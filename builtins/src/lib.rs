//! Fanjet's JavaScript standard library.
#![forbid(unsafe_code)]

mod async_iterator;
mod bigint;
mod collection;
mod date;
mod disposable;
mod generator;
mod iterator;
mod json;
mod promise;
mod regexp;
mod string;
mod support;
mod typed_array;
mod weak;

use fanjet_runtime::Library;

pub use self::collection::{Collection, Cursor, Key, Map, Set, Table};
pub use self::date::Date;
pub use self::regexp::RegExp;
pub use self::support::{construct, option, options_object, receiver};
pub use self::typed_array::{DataView, Decoded, LastChunk, from_base64, new_uint8_array};
pub use self::weak::{WeakMap, WeakRef, WeakSet};

/// Every standard object.
pub const LIBRARY: Library = &[
    async_iterator::DEFINITIONS,
    bigint::DEFINITIONS,
    collection::DEFINITIONS,
    date::DEFINITIONS,
    disposable::DEFINITIONS,
    iterator::DEFINITIONS,
    json::DEFINITIONS,
    regexp::DEFINITIONS,
    string::DEFINITIONS,
    typed_array::DEFINITIONS,
    weak::DEFINITIONS,
    generator::DEFINITIONS,
    promise::DEFINITIONS,
];
