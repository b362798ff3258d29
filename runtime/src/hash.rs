//! Hashes of what scripts and their data choose as keys.
//!
//! They are seeded for each process, so that nobody can prepare keys that collide. Nothing that a script can see may
//! depend on them, such as the order of a table.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

/// 2⁶⁴ over the golden ratio, which spreads consecutive numbers evenly.
const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

struct Seed {
    start: u64,
    multiplier: u64,
}

static SEED: LazyLock<Seed> = LazyLock::new(|| {
    let random = RandomState::new();
    // With both end bits set, no bit of the other factor is lost.
    Seed { start: random.hash_one(0), multiplier: random.hash_one(1) | 1 << 63 | 1 }
});

#[inline(always)]
fn fold(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}

/// The hash of one word, such as the bits of a number.
#[inline]
pub fn hash_word(word: u64) -> u32 {
    (fold(word ^ SEED.start, SPREAD) >> 24) as u32
}

/// The hash of `words`, which hold `length` items of some kind.
#[inline]
pub(crate) fn hash_words(length: usize, words: impl Iterator<Item = u64>) -> u32 {
    let Seed { start, multiplier } = *SEED;
    let state = words.fold(start, |state, word| fold(state ^ word, multiplier));
    (fold(state ^ length as u64, SPREAD) >> 24) as u32
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::Chars;

    /// Runs itself again, since a process has only one seed.
    #[test]
    fn each_process_has_its_own_hashes() {
        let hashes = [hash_word(1), Chars::Latin1(b"key").hash_code()].map(|hash| format!("<{hash}>"));
        if std::env::var_os("PRINT_HASHES").is_some() {
            return println!("hashes {}", hashes.concat());
        }
        let mut other = Command::new(std::env::current_exe().unwrap());
        other.args(["each_process_has_its_own_hashes", "--nocapture"]).env("PRINT_HASHES", "1");
        let printed = String::from_utf8(other.output().unwrap().stdout).unwrap();
        assert!(printed.contains("hashes <") && hashes.iter().all(|hash| !printed.contains(hash)), "{printed}");
    }
}
