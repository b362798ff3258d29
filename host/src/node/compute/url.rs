//! The URL standard's parser and setters. A URL is kept in JavaScript, as the strings of its parts.

use fanjet::{Coerced, Result};
use serde::{Serialize, Serializer};
use url::{Url, quirks};

use crate::library::Exports;

type Text = Coerced<String>;
type Getter = fn(&Url) -> &str;

const PARTS: [(&str, Getter); 10] = [
    ("href", quirks::href),
    ("protocol", quirks::protocol),
    ("username", quirks::username),
    ("password", quirks::password),
    ("host", quirks::host),
    ("hostname", quirks::hostname),
    ("port", quirks::port),
    ("pathname", quirks::pathname),
    ("search", quirks::search),
    ("hash", quirks::hash),
];

/// It becomes an object with the [`PARTS`].
struct Parts(Url);

impl Serialize for Parts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(PARTS.map(|(name, get)| (name, get(&self.0))))
    }
}

pub(super) fn define(exports: &mut Exports<'_>) -> Result<()> {
    // These give null for what they cannot convert.
    exports.function("toPunycode", |Coerced(text): Text| Ok(idna::punycode::encode_str(&text)))?;
    exports.function("fromPunycode", |Coerced(text): Text| Ok(idna::punycode::decode_to_string(&text)))?;
    // These give null for what is not a URL.
    exports.function("parse", |Coerced(input): Text| Ok(Url::parse(&input).ok().map(Parts)))?;
    exports.function("resolve", |Coerced(input): Text, Coerced(base): Text| {
        Ok(Url::parse(&base).and_then(|base| base.join(&input)).ok().map(Parts))
    })?;
    exports.function("update", |href: String, part: String, Coerced(value): Text| {
        Ok(Url::parse(&href).ok().map(|url| update(url, &part, &value)))
    })?;
    exports.function("origin", |href: String| Ok(Url::parse(&href).ok().map(|url| quirks::origin(&url))))?;

    exports.function("domainToASCII", |Coerced(domain): Text| Ok(quirks::domain_to_ascii(&domain)))?;
    exports.function("domainToUnicode", |Coerced(domain): Text| Ok(quirks::domain_to_unicode(&domain)))
}

/// As the standard says, a value that does not fit changes nothing.
fn update(mut url: Url, part: &str, value: &str) -> Parts {
    match part {
        "protocol" => _ = quirks::set_protocol(&mut url, value),
        "username" => _ = quirks::set_username(&mut url, value),
        "password" => _ = quirks::set_password(&mut url, value),
        "host" => _ = quirks::set_host(&mut url, value),
        "hostname" => _ = quirks::set_hostname(&mut url, value),
        "port" => _ = quirks::set_port(&mut url, value),
        "pathname" => quirks::set_pathname(&mut url, value),
        "search" => quirks::set_search(&mut url, value),
        _ => quirks::set_hash(&mut url, value),
    }
    Parts(url)
}
