//! Fanjet's JavaScript standard library.
#![forbid(unsafe_code)]

mod array;
mod async_iterator;
mod bigint;
mod boolean;
mod collection;
mod date;
mod disposable;
mod error;
mod function;
mod generator;
mod global;
mod iterator;
mod json;
mod locale;
mod number;
mod object;
mod promise;
mod regexp;
mod string;
mod support;
mod symbol;
mod typed_array;
mod weak;

use fanjet_runtime::Library;

pub use self::collection::{Collection, Cursor, Key, Map, Set, Table};
pub use self::date::{iso_text, system_zone_name, zone_timestamp};
pub use self::json::{Records, parse_json, stringify_json};
pub use self::locale::WITHOUT_INTL;
pub use self::regexp::{RegExp, regexp_text};
pub use self::string::{in_case, this_string};
pub use self::support::{construct, incompatible_receiver, option, options_object, receiver};
pub use self::typed_array::{Decoded, LastChunk, from_base64, new_uint8_array};
pub use self::weak::{WeakMap, WeakSet};

/// Every standard object.
pub const LIBRARY: Library = &[
    array::DEFINITIONS,
    async_iterator::DEFINITIONS,
    bigint::DEFINITIONS,
    boolean::DEFINITIONS,
    collection::DEFINITIONS,
    date::DEFINITIONS,
    disposable::DEFINITIONS,
    error::DEFINITIONS,
    function::DEFINITIONS,
    generator::DEFINITIONS,
    global::DEFINITIONS,
    iterator::DEFINITIONS,
    json::DEFINITIONS,
    number::DEFINITIONS,
    number::math::DEFINITIONS,
    object::DEFINITIONS,
    object::reflect::DEFINITIONS,
    promise::DEFINITIONS,
    regexp::DEFINITIONS,
    string::DEFINITIONS,
    symbol::DEFINITIONS,
    typed_array::DEFINITIONS,
    weak::DEFINITIONS,
];
