//! Case-insensitive comparison (ECMA-262, Canonicalize).

use std::sync::LazyLock;

use icu_casemap::CaseMapper;
use icu_properties::{CodePointSetData, props::ChangesWhenCasemapped};

use crate::char_set::CharSet;

/// Which characters count as equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    /// No `i` flag.
    Exact,
    /// `i` alone: characters with the same upper case.
    Legacy,
    /// `i` with `u` or `v`: characters with the same simple case folding.
    Unicode,
}

static LEGACY_CYCLES: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| Folding::Legacy.cycles());
static UNICODE_CYCLES: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| Folding::Unicode.cycles());

impl Folding {
    /// The character that stands for all those equal to `code_point`.
    pub fn canonicalize(self, code_point: u32) -> u32 {
        let Some(c) = char::from_u32(code_point) else { return code_point };
        match self {
            Self::Exact => code_point,
            Self::Unicode => CaseMapper::new().simple_fold(c).into(),
            Self::Legacy => {
                let mut upper = c.to_uppercase();
                match (upper.next(), upper.next()) {
                    (Some(upper), None) if upper.len_utf16() == 1 && upper.is_ascii() == c.is_ascii() => upper.into(),
                    _ => code_point,
                }
            }
        }
    }

    /// `set`, with every character that is equal to one of its members.
    pub fn close(self, set: CharSet) -> CharSet {
        let cycles = match self {
            Self::Exact => return set,
            // The usual case needs no table.
            Self::Legacy if !set.overlaps(0x80, u32::MAX) => return close_ascii(&set),
            Self::Legacy => &*LEGACY_CYCLES,
            Self::Unicode => &*UNICODE_CYCLES,
        };
        let index_of = |c: u32| cycles.partition_point(|link| link.0 < c);
        let mut ranges = set.ranges().to_vec();
        for &(first, last) in set.ranges() {
            for &(_, mut next) in &cycles[index_of(first)..index_of(last + 1)] {
                while !(first..=last).contains(&next) {
                    ranges.push((next, next));
                    next = cycles[index_of(next)].1;
                }
            }
        }
        CharSet::new(ranges)
    }

    /// Links each cased character to the next that is equal to it, in a cycle. Sorted.
    fn cycles(self) -> Vec<(u32, u32)> {
        let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
        let mut classes: Vec<_> = cased.map(|c| (self.canonicalize(c), c)).collect();
        classes.sort_unstable();
        let mut links = Vec::with_capacity(classes.len());
        for class in classes.chunk_by(|a, b| a.0 == b.0) {
            links.extend(class.iter().zip(class.iter().cycle().skip(1)).map(|(from, to)| (from.1, to.1)));
        }
        links.sort_unstable();
        links
    }
}

fn close_ascii(set: &CharSet) -> CharSet {
    let mut ranges = set.ranges().to_vec();
    for &(first, last) in set.ranges() {
        for (a, z) in [(0x41, 0x5A), (0x61, 0x7A)] {
            if first <= z && last >= a {
                ranges.push((first.max(a) ^ 0x20, last.min(z) ^ 0x20));
            }
        }
    }
    CharSet::new(ranges)
}
