//! The traditional numerals that the date styles of the Chinese and Hebrew calendars have in their own languages.

use super::pattern::{Component, Field};

const HAN_DIGITS: [char; 10] = ['〇', '一', '二', '三', '四', '五', '六', '七', '八', '九'];

/// `number` as CLDR's `note` on a date pattern wants it in `field`, if that is not in the usual digits.
pub fn numeral(note: &str, field: Field, number: i32) -> Option<String> {
    let number = usize::try_from(number).ok().filter(|_| field.component.is_date() && field.letter != 'r')?;
    match (note, field.component) {
        ("d=hanidays", Component::Day) => lunar_day(number),
        ("hanidec", _) => Some(number.to_string().bytes().map(|digit| HAN_DIGITS[usize::from(digit - b'0')]).collect()),
        // The present millennium goes without saying.
        ("hebr", Component::Year) => hebrew(number.checked_sub(5000)?),
        ("hebr", _) => hebrew(number),
        _ => None,
    }
}

fn lunar_day(day: usize) -> Option<String> {
    let ones = HAN_DIGITS[day % 10];
    Some(match day {
        1..=9 => format!("初{ones}"),
        10 => "初十".into(),
        11..=19 => format!("十{ones}"),
        20 | 30 => format!("{}十", HAN_DIGITS[day / 10]),
        21..=29 => format!("廿{ones}"),
        _ => return None,
    })
}

/// Letters whose values add up to `number`, with a mark that tells them from a word.
fn hebrew(number: usize) -> Option<String> {
    if !(1..1000).contains(&number) {
        return None;
    }
    let letter = |letters: &str, place: usize| letters.chars().nth(place.checked_sub(1)?);
    // By custom, 15 and 16 are 9 + 6 and 9 + 7.
    let rest = match number % 100 {
        15 => [Some('ט'), Some('ו')],
        16 => [Some('ט'), Some('ז')],
        rest => [letter("יכלמנסעפצ", rest / 10), letter("אבגדהוזחט", rest % 10)],
    };
    let mut letters = vec!['ת'; number / 400];
    letters.extend(letter("קרש", number % 400 / 100));
    letters.extend(rest.into_iter().flatten());
    match letters.len() {
        1 => letters.push('׳'),
        count => letters.insert(count - 1, '״'),
    }
    Some(letters.into_iter().collect())
}
