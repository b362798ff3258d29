//! Finding one run of code units in another.

use fanjet_runtime::Chars;
use memchr::memmem;

/// A search goes by its needle's first unit, which needs no set-up, until that has misled it this often.
const MAX_FALSE_STARTS: usize = 8;
/// In UTF-16, a longer needle could make that search quadratic.
const MAX_SIMPLE_NEEDLE: usize = 16;
/// Most searches for a byte end within this many, before a vector search would pay for itself.
const SHORT_SEARCH: usize = 16;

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
        (Chars::Latin1(text), Chars::Latin1(&[byte])) => find_byte(text, byte),
        (Chars::Latin1(text), Chars::Latin1(bytes)) => find_bytes(text, bytes),
        (Chars::Latin1(text), Chars::Utf16(_)) => memmem::find(text, &narrowed(needle)?),
        (Chars::Utf16(text), _) if needle.len() <= MAX_SIMPLE_NEEDLE => find_short_in_wide(text, needle),
        (Chars::Utf16(text), _) => find_wide(text.iter().copied(), needle.iter()),
    };
    offset.map(|offset| from + offset)
}

#[inline]
fn find_byte(text: &[u8], byte: u8) -> Option<usize> {
    const LOW_BITS: u128 = u128::from_le_bytes([1; SHORT_SEARCH]);
    let Some((&start, rest)) = text.split_first_chunk::<SHORT_SEARCH>() else {
        return text.iter().position(|&other| other == byte);
    };
    // Subtracting one sets the top bit of a zero byte. Borrows can mark only bytes after the first such one.
    let differences = u128::from_le_bytes(start) ^ (LOW_BITS * u128::from(byte));
    let zeros = differences.wrapping_sub(LOW_BITS) & !differences & (LOW_BITS << 7);
    if zeros != 0 {
        return Some(zeros.trailing_zeros() as usize / 8);
    }
    Some(SHORT_SEARCH + memchr::memchr(byte, rest)?)
}

/// The needle is not empty.
fn find_bytes(text: &[u8], needle: &[u8]) -> Option<usize> {
    let mut from = 0;
    for _ in 0..MAX_FALSE_STARTS {
        let start = from + find_byte(&text[from..], needle[0])?;
        if matches_at(Chars::Latin1(text), Chars::Latin1(needle), start) {
            return Some(start);
        }
        from = start + 1;
    }
    Some(from + memmem::find(&text[from..], needle)?)
}

/// The needle is not empty. Whole chunks are tested for its first unit, which the compiler does with vectors.
fn find_short_in_wide(text: &[u16], needle: Chars) -> Option<usize> {
    let first = needle.at(0);
    let starts_at = |&at: &usize| text[at] == first && matches_at(Chars::Utf16(text), needle, at);
    let (chunks, rest) = text.as_chunks::<SHORT_SEARCH>();
    for (index, chunk) in chunks.iter().enumerate() {
        if chunk.iter().fold(false, |has_first, &unit| has_first | (unit == first))
            && let Some(found) = (index * SHORT_SEARCH..(index + 1) * SHORT_SEARCH).find(starts_at)
        {
            return Some(found);
        }
    }
    (text.len() - rest.len()..text.len()).find(starts_at)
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
            let needle = random_bits(if text.len() % 2 == 0 { 5 } else { 24 });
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
