//! Keeps compiling to a share of the machine, however many engines the process has.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, Instant};

use super::policy;
use super::pool::core_count;
use super::tier::Tier;

/// An account that earns processor time at a steady rate, and can save up a little of it.
struct Share {
    /// Of one core.
    rate: f64,
    savings: Duration,
    /// When all that was spent will have been earned, in nanoseconds of the accounts' clock. One word needs no lock,
    /// which a forked child might never get.
    even_at: AtomicI64,
}

impl Share {
    fn new(rate: f64, savings: Duration) -> Self {
        Self { rate, savings, even_at: AtomicI64::new(i64::MIN) }
    }

    fn time_to_earn(&self, amount: Duration) -> i64 {
        (amount.as_nanos() as f64 / self.rate) as i64
    }

    fn has_credit(&self, now: i64) -> bool {
        self.even_at.load(Ordering::Relaxed) <= now
    }

    fn spend(&self, now: i64, cost: Duration) {
        let earliest = now - self.time_to_earn(self.savings);
        let later = |even_at: i64| even_at.max(earliest) + self.time_to_earn(cost);
        self.even_at.update(Ordering::Relaxed, Ordering::Relaxed, later);
    }
}

/// Each tier has an account of its own, so that none can starve another.
fn share_of(tier: Tier) -> &'static Share {
    static SHARES: LazyLock<[Share; 3]> = LazyLock::new(|| {
        [Tier::Lean, Tier::Full, Tier::Top].map(|tier| {
            let (rate, savings) = policy::share(tier);
            Share::new(rate * core_count() as f64, savings)
        })
    });
    &SHARES[tier as usize]
}

fn now() -> i64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as i64
}

/// Whether a compilation for `tier` may start.
pub(super) fn has_credit(tier: Tier) -> bool {
    share_of(tier).has_credit(now())
}

/// Notes processor time that a compilation for `tier` has taken, on any thread.
pub(super) fn spend(tier: Tier, cost: Duration) {
    share_of(tier).spend(now(), cost);
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: i64 = 1_000_000;

    /// How many jobs of 10 ms start from `from` to `to`, when one is always waiting.
    fn jobs_started(share: &Share, from: i64, to: i64) -> usize {
        let mut started = 0;
        for now in (from..to).map(|milliseconds| milliseconds * MILLISECOND) {
            while share.has_credit(now) {
                share.spend(now, Duration::from_millis(10));
                started += 1;
            }
        }
        started
    }

    #[test]
    fn savings_go_at_once_and_then_jobs_keep_to_the_rate() {
        let share = Share::new(0.25, Duration::from_millis(50));
        assert_eq!(jobs_started(&share, 0, 1), 6);
        assert_eq!(jobs_started(&share, 1, 4_001), 100);
    }

    #[test]
    fn a_long_rest_saves_no_more_than_a_short_one() {
        let share = Share::new(0.25, Duration::from_millis(50));
        jobs_started(&share, 0, 1_000);
        assert_eq!(jobs_started(&share, 3_600_000, 3_600_001), 6);
    }
}
