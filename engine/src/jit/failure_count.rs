//! How often a function's code has been thrown away of late.

use std::time::Instant;

use super::policy::FAILURE_HALF_LIFE;

/// A count that halves as time goes by, so that rare failures never add up in a long-lived engine.
#[derive(Clone, Copy, Default)]
pub(super) struct FailureCount {
    /// The count, and when it was right.
    latest: Option<(u32, Instant)>,
}

impl FailureCount {
    pub fn get(self) -> u32 {
        // Nearly all functions have had none, and need no clock.
        if self.latest.is_none() { 0 } else { self.at(Instant::now()).0 }
    }

    pub fn add(&mut self, failures: u32) {
        self.add_at(Instant::now(), failures);
    }

    fn add_at(&mut self, now: Instant, failures: u32) {
        let (count, since) = self.at(now);
        self.latest = Some((count.saturating_add(failures), since));
    }

    /// The count, and when it was last halved.
    fn at(self, now: Instant) -> (u32, Instant) {
        let Some((count, since)) = self.latest else { return (0, now) };
        let halvings = (now - since).div_duration_f64(FAILURE_HALF_LIFE) as u32;
        match count.unbounded_shr(halvings) {
            0 => (0, now),
            left => (left, since + FAILURE_HALF_LIFE * halvings),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jit::policy::{CAUTIOUS_AFTER, MAX_FAILURES};

    #[test]
    fn a_function_that_was_given_up_gets_another_chance() {
        let start = Instant::now();
        let mut count = FailureCount::default();
        count.add_at(start, MAX_FAILURES);
        assert_eq!(count.at(start + FAILURE_HALF_LIFE / 2).0, MAX_FAILURES);
        assert_eq!(count.at(start + FAILURE_HALF_LIFE).0, MAX_FAILURES / 2);
        assert_eq!(count.at(start + FAILURE_HALF_LIFE * 1_000).0, 0);
    }

    #[test]
    fn failures_that_keep_coming_slowly_never_add_up() {
        let start = Instant::now();
        let mut count = FailureCount::default();
        for now in (0..10_000).map(|step| start + FAILURE_HALF_LIFE / 3 * step) {
            count.add_at(now, 1);
            assert!(count.at(now).0 < CAUTIOUS_AFTER);
        }
    }
}
