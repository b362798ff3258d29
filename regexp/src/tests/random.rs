//! Random patterns and subjects, on which the matcher must agree with the reference at both widths.

use std::cell::Cell;

use fastrand::Rng;

use super::reference::{Groups, Reference};
use super::{flags, utf16};
use crate::{Matcher, Regex, Subject, syntax};

const ATOMS: &[&str] = &[
    "a", "b", "c", "ab", "bc", "A", " ", ".", "[ab]", "[^a]", r"\w", r"\W", r"\s", r"\n", "é", "😀", r"\uD83D", r"\1",
    r"\2",
];
const ASSERTIONS: &[&str] = &["^", "$", r"\b", r"\B"];
const QUANTIFIERS: &[&str] = &["*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,3}?", "{2,}", "{2,3}"];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn disjunction(rng: &mut Rng, depth: u32) -> String {
    let count = [1, 1, 1, 2, 2, 5][rng.usize(..6)];
    let alternative = |rng: &mut Rng| (0..rng.usize(0..4)).map(|_| term(rng, depth)).collect::<String>();
    (0..count).map(|_| alternative(rng)).collect::<Vec<_>>().join("|")
}

fn term(rng: &mut Rng, depth: u32) -> String {
    let atom = match rng.u32(..12) {
        0 => return pick(rng, ASSERTIONS).into(),
        1 if depth > 0 => {
            return format!("({}{})", pick(rng, &["?=", "?!", "?<=", "?<!"]), disjunction(rng, depth - 1));
        }
        2..=4 if depth > 0 => format!("({}{})", pick(rng, &["", "", "?:"]), disjunction(rng, depth - 1)),
        _ => pick(rng, ATOMS).into(),
    };
    if rng.u32(..5) < 2 { atom + pick(rng, QUANTIFIERS) } else { atom }
}

fn subject(rng: &mut Rng) -> Vec<u16> {
    let alphabet = [0x61, 0x61, 0x61, 0x62, 0x62, 0x63, 0x41, 0x20, 0x0A, 0xE9, 0xD83D, 0xD83D, 0xDE00, 0xDE00];
    let letters = if rng.bool() { 10 } else { alphabet.len() };
    let longest = if rng.u32(..4) == 0 { 60 } else { 9 };
    (0..rng.usize(..longest)).map(|_| alphabet[rng.usize(..letters)]).collect()
}

/// The reference's answer in code units, unless it ran out of fuel.
fn expected(pattern: &syntax::Pattern, text: &[u16], unicode: bool) -> Option<Option<Groups>> {
    let decode =
        |c: Result<char, std::char::DecodeUtf16Error>| c.map_or_else(|e| e.unpaired_surrogate().into(), u32::from);
    let input: Vec<u32> = if unicode {
        char::decode_utf16(text.iter().copied()).map(decode).collect()
    } else {
        text.iter().map(|&unit| unit.into()).collect()
    };
    let offset = |index: usize| index + input[..index].iter().filter(|&&c| c > 0xFFFF).count();
    let reference = Reference { input: &input, fuel: Cell::new(2000) };
    let in_units = |groups: Groups| groups.into_iter().map(|g| g.map(|g| offset(g.start)..offset(g.end))).collect();
    let found = reference.find(pattern).map(in_units);
    (reference.fuel.get() > 0).then_some(found)
}

#[test]
fn agrees_with_the_specification() {
    let mut rng = Rng::with_seed(0x5EED);
    let mut matcher = Matcher::default();
    let mut compared = 0;
    for _ in 0..20_000 {
        let source = disjunction(&mut rng, 2);
        let flags = flags(pick(&mut rng, &["", "", "i", "m", "s", "u", "iu"]));
        let Ok(pattern) = syntax::parse(&utf16(&source), flags) else { continue };
        let regex = Regex::new(&utf16(&source), flags).unwrap();
        for _ in 0..8 {
            let text = subject(&mut rng);
            let Some(expected) = expected(&pattern, &text, flags.is_unicode()) else { continue };
            let latin1: Option<Vec<u8>> = text.iter().map(|&unit| unit.try_into().ok()).collect();
            for subject in [Some(Subject::Utf16(&text)), latin1.as_deref().map(Subject::Latin1)].into_iter().flatten() {
                let found = matcher.find(&regex, subject, 0, &mut || false).unwrap();
                let found = found.map(|captures| (0..regex.group_count()).map(|group| captures.group(group)).collect());
                assert_eq!(found, expected, "/{source}/{flags} on {subject:x?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 100_000, "only {compared} comparisons");
}
