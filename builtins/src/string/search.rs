//! Finding one run of code units in another.

use fanjet_runtime::Chars;
use memchr::memmem;

/// Shorter haystacks are searched by their needle's first unit, which needs no set-up.
const MIN_INDEXED_SEARCH: usize = 64;

/// 6.1.4.1 StringIndexOf
#[inline]
pub fn index_of(haystack: Chars, needle: Chars, from: usize) -> Option<usize> {
    if from > haystack.len() {
        return None;
    }
    let rest = haystack.slice(from..haystack.len());
    let offset = match (rest, needle) {
        _ if needle.len() > rest.len() => None,
        _ if needle.is_empty() => Some(0),
        (Chars::Latin1(text), Chars::Latin1(&[byte])) => memchr::memchr(byte, text),
        (Chars::Latin1(text), Chars::Latin1(bytes)) if text.len() < MIN_INDEXED_SEARCH => {
            memchr::memchr_iter(bytes[0], text).find(|&at| text[at..].starts_with(bytes))
        }
        (Chars::Latin1(text), Chars::Latin1(bytes)) => memmem::find(text, bytes),
        (Chars::Latin1(text), Chars::Utf16(_)) => memmem::find(text, &narrowed(needle)?),
        (Chars::Utf16(text), _) => find_wide(text.iter().copied(), needle.iter()),
    };
    offset.map(|offset| from + offset)
}

/// 6.1.4.2 StringLastIndexOf: the last occurrence that begins at or before `from`.
pub fn last_index_of(haystack: Chars, needle: Chars, from: usize) -> Option<usize> {
    let end = haystack.len().min(from.saturating_add(needle.len()));
    match (haystack.slice(0..end), needle) {
        _ if needle.is_empty() => Some(end),
        (Chars::Latin1(text), Chars::Latin1(&[byte])) => memchr::memrchr(byte, text),
        (Chars::Latin1(text), Chars::Latin1(bytes)) => memmem::rfind(text, bytes),
        (Chars::Latin1(text), Chars::Utf16(_)) => memmem::rfind(text, &narrowed(needle)?),
        (Chars::Utf16(text), _) => {
            find_wide(text.iter().copied().rev(), needle.iter().rev()).map(|offset| end - offset - needle.len())
        }
    }
}

/// Whether `needle` stands at `position`.
#[inline]
pub fn matches_at(haystack: Chars, needle: Chars, position: usize) -> bool {
    position + needle.len() <= haystack.len() && haystack.slice(position..position + needle.len()) == needle
}

fn narrowed(chars: Chars) -> Option<Vec<u8>> {
    chars.iter().map(|unit| unit.try_into().ok()).collect()
}

/// Knuth-Morris-Pratt, so that the time is linear and needs no interrupt polls. The needle is not empty.
fn find_wide(mut text: impl Iterator<Item = u16>, needle: impl ExactSizeIterator<Item = u16>) -> Option<usize> {
    // Each unit, with the length of the longest proper prefix that ends there.
    let mut pattern = smallvec::SmallVec::<[(u16, u32); 16]>::with_capacity(needle.len());
    let step = |pattern: &[(u16, u32)], mut matched: usize, unit: u16| {
        while matched > 0 && pattern[matched].0 != unit {
            matched = pattern[matched - 1].1 as usize;
        }
        matched + usize::from(pattern[matched].0 == unit)
    };
    for unit in needle {
        let border = pattern.last().map_or(0, |&(_, matched)| step(&pattern, matched as usize, unit));
        pattern.push((unit, border as u32));
    }
    let pattern = &pattern[..];
    let mut matched = 0;
    let last = text.position(|unit| {
        matched = step(pattern, matched, unit);
        matched == pattern.len()
    })?;
    Some(last + 1 - pattern.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_width_agrees_with_a_naive_search() {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..5000 {
            let mut random_bits = |longest| (0..rng.usize(..longest)).map(|_| rng.u8(..2)).collect::<Vec<_>>();
            let text = random_bits(90);
            let needle = random_bits(5);
            let wide_text: Vec<_> = Chars::Latin1(&text).iter().collect();
            let wide_needle: Vec<_> = Chars::Latin1(&needle).iter().collect();
            let from = rng.usize(..=text.len());
            let found = |at: &usize| text[*at..].starts_with(&needle);
            for haystack in [Chars::Latin1(&text), Chars::Utf16(&wide_text)] {
                for needle in [Chars::Latin1(&needle), Chars::Utf16(&wide_needle)] {
                    assert_eq!(index_of(haystack, needle, from), (from..=text.len()).find(found));
                    assert_eq!(last_index_of(haystack, needle, from), (0..=from).rfind(found));
                }
            }
        }
    }
}
