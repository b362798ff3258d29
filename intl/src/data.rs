//! CLDR's patterns and names, as text under keys such as `gregorian/monthNames/format/wide`.
//!
//! `data/generate.py` writes the file and describes it. It holds no pointers, so it costs nothing at start-up. A table
//! is inflated when it is first read, and then serves all engines of the process.

use std::io::Read;
use std::sync::{LazyLock, OnceLock};

use flate2::bufread::DeflateDecoder;

static FILE: &[u8] = include_bytes!("../data/cldr.bin");

/// Starts a value that stands for everything under another key. Only the root locale has these.
const ALIAS: char = '→';
/// A value that hides the parent's.
const NOTHING: &str = "∅∅∅";

/// Keys and values, in order of the keys.
type Table = Vec<(&'static str, &'static str)>;

fn inflate(bytes: &[u8]) -> Table {
    let mut text = String::new();
    DeflateDecoder::new(bytes).read_to_string(&mut text).expect("the bundled data is intact");
    text.leak().lines().filter_map(|line| line.split_once('\t')).collect()
}

/// What one locale does not inherit.
struct Entry {
    name: &'static str,
    /// The parent's name, and then the name and offset of each section.
    description: &'static str,
    contents: OnceLock<Contents>,
}

struct Contents {
    parent: Option<Bundle>,
    sections: Vec<Section>,
}

/// The keys that have the same first word.
struct Section {
    name: &'static str,
    compressed: &'static [u8],
    table: OnceLock<Table>,
}

/// The compressed index, and the tables.
fn split_file() -> (&'static [u8], &'static [u8]) {
    let (length, rest) = FILE.split_first_chunk().expect("the file has a header");
    rest.split_at(u32::from_le_bytes(*length) as usize)
}

static LOCALES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let index = inflate(split_file().0);
    index.into_iter().map(|(name, description)| Entry { name, description, contents: OnceLock::new() }).collect()
});

/// The data of a locale, with what it inherits.
#[derive(Clone, Copy)]
pub struct Bundle(&'static Entry);

/// The ancestor of all locales. It also has the data that belongs to none.
pub fn root() -> Bundle {
    static ROOT: LazyLock<Bundle> = LazyLock::new(|| Bundle::named("root").expect("there is a root locale"));
    *ROOT
}

/// `tag`, and then each shorter tag that it starts with.
pub fn prefixes(tag: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(tag), |tag| Some(tag.rsplit_once('-')?.0))
}

impl Bundle {
    fn named(name: &str) -> Option<Self> {
        LOCALES.binary_search_by(|entry| entry.name.cmp(name)).ok().map(|index| Self(&LOCALES[index]))
    }

    /// The locale with the longest name that `tag` starts with.
    pub fn closest(tag: &str) -> Option<Self> {
        prefixes(tag).find_map(Self::named)
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }

    fn contents(self) -> &'static Contents {
        self.0.contents.get_or_init(|| {
            let mut fields = self.0.description.split('\t');
            let parent = fields.next().and_then(Self::closest);
            let sections = fields.filter_map(|field| {
                let (name, offset) = field.split_once(' ')?;
                Some(Section { name, compressed: &split_file().1[offset.parse().ok()?..], table: OnceLock::new() })
            });
            Contents { parent, sections: sections.collect() }
        })
    }

    /// This locale and its ancestors.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |bundle| bundle.contents().parent)
    }

    fn table(self, section: &str) -> &'static [(&'static str, &'static str)] {
        let section = self.contents().sections.iter().find(|known| known.name == section);
        section.map_or(&[], |section| section.table.get_or_init(|| inflate(section.compressed)))
    }

    fn own(self, key: &str) -> Option<&'static str> {
        let (section, key) = key.split_once('/')?;
        let table = self.table(section);
        table.binary_search_by(|entry| entry.0.cmp(key)).ok().map(|index| table[index].1)
    }

    fn inherited(self, key: &str) -> Option<&'static str> {
        self.lineage().find_map(|bundle| bundle.own(key)).filter(|value| !value.starts_with(ALIAS))
    }

    pub fn get(self, key: &str) -> Option<&'static str> {
        let value = self.inherited(key).or_else(|| self.get(&redirected(key)?))?;
        (value != NOTHING).then_some(value)
    }

    /// One of a list of values.
    pub fn item(self, key: &str, index: usize) -> Option<&'static str> {
        self.get(key)?.split('\t').nth(index)
    }

    /// The value under `key` for a plural category, or else that for `other`.
    pub fn plural(self, key: &str, category: &str) -> Option<&'static str> {
        let form = |category| self.inherited(&format!("{key}/{category}"));
        form(category).or_else(|| form("other")).or_else(|| self.plural(&redirected(key)?, category))
    }

    /// All that is under `key`, with the rest of each key. A key may come again: the first value hides the others.
    pub fn entries(self, key: &str) -> Table {
        let (section, prefix) =
            key.split_once('/').map_or((key, String::new()), |(head, rest)| (head, format!("{rest}/")));
        let mut entries = Table::new();
        for bundle in self.lineage() {
            let table = bundle.table(section);
            let rest = &table[table.partition_point(|entry| entry.0 < prefix.as_str())..];
            entries.extend(rest.iter().map_while(|&(key, value)| Some((key.strip_prefix(&prefix)?, value))));
        }
        if let Some(target) = redirected(key) {
            entries.extend(self.entries(&target));
        }
        entries
    }
}

/// Where to look next for `key`, if it or a key above it is an alias.
fn redirected(key: &str) -> Option<String> {
    let mut ends = std::iter::once(key.len()).chain(key.rmatch_indices('/').map(|(index, _)| index));
    ends.find_map(|end| Some(format!("{}{}", root().own(&key[..end])?.strip_prefix(ALIAS)?, &key[end..])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_locale_inflates_and_descends_from_the_root() {
        for bundle in LOCALES.iter().map(Bundle) {
            assert_eq!(bundle.lineage().take(10).last().unwrap().name(), "root", "{}", bundle.name());
            for section in &bundle.contents().sections {
                assert!(bundle.table(section.name).is_sorted(), "{} {}", bundle.name(), section.name);
            }
        }
    }

    #[test]
    fn an_alias_starts_again_at_the_locale() {
        let austrian = Bundle::closest("de-AT-1996").unwrap();
        assert_eq!(austrian.item("calendar/buddhist/monthNames/format/wide", 0), Some("Jänner"));
    }
}
