//! `Intl` (ECMA-402).
//!
//! ICU4X has the algorithms: language tags, collation, segmentation, calendars and case. Patterns, names and plural
//! rules come from the module `data` instead, since ICU4X lacks many that ECMA-402 needs, such as most units.
#![forbid(unsafe_code)]

#[macro_use]
mod options;

mod cache;
mod case;
mod collator;
mod data;
mod date;
mod display_names;
mod duration;
mod list;
mod locale;
mod namespace;
mod number;
mod parts;
mod plural;
mod record;
mod relative_time;
mod segmenter;
mod service;

use fanjet_runtime::Library;

/// The objects of `Intl`, and the standard methods that depend on a locale.
pub const LIBRARY: Library = &[
    namespace::DEFINITIONS,
    case::DEFINITIONS,
    collator::DEFINITIONS,
    date::DEFINITIONS,
    #[cfg(feature = "temporal")]
    date::temporal::DEFINITIONS,
    display_names::DEFINITIONS,
    duration::DEFINITIONS,
    list::DEFINITIONS,
    locale::DEFINITIONS,
    number::DEFINITIONS,
    plural::DEFINITIONS,
    relative_time::DEFINITIONS,
    segmenter::DEFINITIONS,
];
