//! The addresses that hold no code.

use std::collections::BTreeMap;
use std::ops::Range;

/// The end of each free range, by its start. No two of them touch.
pub(super) struct FreeRanges(BTreeMap<usize, usize>);

impl FreeRanges {
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// The lowest `size` bytes that fit. That keeps live code together, and so the system's list of mappings short.
    pub fn take(&mut self, size: usize) -> Option<Range<usize>> {
        let (&start, &end) = self.0.iter().find(|&(start, end)| end - start >= size)?;
        self.0.remove(&start);
        if start + size < end {
            self.0.insert(start + size, end);
        }
        Some(start..start + size)
    }

    pub fn insert(&mut self, range: Range<usize>) {
        let end = self.0.remove(&range.end).unwrap_or(range.end);
        match self.0.range_mut(..range.start).next_back() {
            Some((_, end_before)) if *end_before == range.start => *end_before = end,
            _ => {
                self.0.insert(range.start, end);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FreeRanges;

    #[test]
    fn freed_neighbours_join_and_are_taken_again() {
        let mut free = FreeRanges::new();
        free.insert(10..50);
        let taken = [10, 10, 10, 10, 1].map(|size| free.take(size));
        assert_eq!(taken, [Some(10..20), Some(20..30), Some(30..40), Some(40..50), None]);
        free.insert(30..40);
        free.insert(10..20);
        assert_eq!(free.take(11), None);
        free.insert(20..30);
        assert_eq!(free.take(25), Some(10..35));
        free.insert(40..50);
        assert_eq!(free.take(15), Some(35..50));
    }
}
