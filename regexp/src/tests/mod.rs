//! Known answers, limits, and a seeded comparison with the specification's algorithm.

mod random;
mod reference;

use crate::{Flags, MAX_NESTING, MatchError, Matcher, PatternError, Regex, Subject};

fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn flags(letters: &str) -> Flags {
    Flags::parse(letters.encode_utf16()).unwrap()
}

fn compile(pattern: &str, letters: &str) -> Result<Regex, PatternError> {
    Regex::new(&utf16(pattern), flags(letters))
}

/// The groups joined by `|`, with `-` for one that took no part.
fn exec(pattern: &str, letters: &str, text: &str) -> Option<String> {
    let regex = compile(pattern, letters).unwrap();
    let text = utf16(text);
    let mut matcher = Matcher::default();
    let captures = matcher.find(&regex, Subject::Utf16(&text), 0, &mut || false).unwrap()?;
    let group = |index| captures.group(index).map_or("-".into(), |range| String::from_utf16_lossy(&text[range]));
    Some((0..regex.group_count()).map(group).collect::<Vec<_>>().join("|"))
}

#[test]
fn known_answers() {
    for (pattern, letters, text, expected) in [
        (r"(z)((a+)?(b+)?(c))*", "", "zaacbbbcac", Some("zaacbbbcac|z|ac|a|-|c")),
        (r"(a*)*", "", "b", Some("|-")),
        (r"(?=(a+))a*b\1", "", "baaabac", Some("aba|a")),
        (r"(.*?)a(?!(a+)b\2c)\2(.*)", "", "baaabaac", Some("baaabaac|ba|-|abaac")),
        (r"(?<=(\d+)(\d+))$", "", "1053", Some("|1|053")),
        (r"(?:(?<x>a)|(?<x>b))\k<x>", "", "abb", Some("bb|-|b")),
        (r"(?i:a)b", "", "AB Ab", Some("Ab")),
        (r"(?i:a)\1", "", "A\u{1}", Some("A\u{1}")),
        (r"^b$", "m", "a\u{2028}b\n", Some("b")),
        (r"k", "i", "\u{212A}", None),
        (r"k", "iu", "\u{212A}", Some("\u{212A}")),
        (r"[µ]", "i", "\u{39C}", Some("\u{39C}")),
        (r"\P{Ll}", "iu", "a", Some("a")),
        (r"\P{Ll}", "iv", "a", None),
        (r"^.$", "u", "😀", Some("😀")),
        (r"^.$", "", "😀", None),
        (r"\uDE00", "u", "😀", None),
        (r"[\p{L}--[a-z]]+", "v", "abÉΩc", Some("ÉΩ")),
        (r"[\q{abc|ab|}x]", "v", "abx", Some("ab")),
        (r"\p{RGI_Emoji}", "v", "a👍🏽", Some("👍🏽")),
        (r"\p{scx=Greek}", "u", "aβ", Some("β")),
        (r"[\cA-\cZ]\cj", "u", "c\n\u{1}\n", Some("\u{1}\n")),
        (r"[\c1][\c]+\c1", "", "\u{11}c\\\\c1", Some("\u{11}c\\\\c1")),
        (r"b", "y", "ab", None),
        (r"(^|[^x])QZ", "", "xQZ QZ", Some(" QZ| ")),
        (r"(^|[^x])QZ", "", "QZ", Some("QZ|")),
        (r"\s{0,3};", "", "a     ;", Some("   ;")),
        (r"(?:a|bbb).?;", "", "bb;bbbb;", Some("bbbb;")),
        (r"..;", "u", "😀;a😀😀;", Some("😀😀;")),
    ] {
        assert_eq!(exec(pattern, letters, text).as_deref(), expected, "/{pattern}/{letters} on {text:?}");
    }
}

#[test]
fn names_are_decoded() {
    let regex = compile(r"(?<\u0061\u{62}c>.)(?<\uD835\uDC9C>.)", "").unwrap();
    assert_eq!(regex.names().iter().map(|group| &*group.name).collect::<Vec<_>>(), ["abc", "𝒜"]);
}

#[test]
fn patterns_may_hold_lone_surrogates() {
    for letters in ["", "u"] {
        let regex = Regex::new(&[0xD800], flags(letters)).unwrap();
        let mut matcher = Matcher::default();
        let found = matcher.find(&regex, Subject::Utf16(&[0x61, 0xD800]), 0, &mut || false).unwrap();
        assert_eq!(found.map(|captures| captures.range()), Some(1..2));
    }
}

#[test]
fn bad_patterns_are_refused() {
    for (pattern, letters) in
        [(r"[\c]", "u"), ("a\\", "u"), (r"(?<a>.)(?<\u0061>.)", ""), ("(?<a>x)(y|(?<a>z))", ""), (r"(?i:a)\1", "u")]
    {
        assert!(matches!(compile(pattern, letters), Err(PatternError::Syntax(_))), "{pattern}");
    }
}

#[test]
fn bad_flags_are_refused() {
    for letters in ["gg", "uv", "x"] {
        assert_eq!(Flags::parse(letters.encode_utf16()), None);
    }
    assert_eq!(flags("ygd").to_string(), "dgy");
}

#[test]
fn nesting_is_bounded() {
    let nested = |depth| format!("{}a{}", "(b|".repeat(depth), "){2,}".repeat(depth));
    assert!(compile(&nested(MAX_NESTING), "").is_ok());
    assert_eq!(compile(&nested(MAX_NESTING + 1), "").err(), Some(PatternError::TooDeep));
    assert_eq!(compile(&"[".repeat(100_000), "v").err(), Some(PatternError::TooDeep));
}

#[test]
fn runaway_searches_end() {
    let search = |pattern, text: &[u8], interrupt| {
        let regex = compile(pattern, "").unwrap();
        Matcher::default().find(&regex, Subject::Latin1(text), 0, &mut || interrupt).map(|found| found.is_some())
    };
    assert_eq!(search("(a+)+$", &[&[b'a'; 50][..], b"!"].concat(), true), Err(MatchError::Interrupted));
    assert_eq!(search("(?:(?=.*b).)*", &[&[b'a'; 9999][..], b"b"].concat(), true), Err(MatchError::Interrupted));
    assert_eq!(search("(a|b)*", &vec![b'a'; 8_000_000], false), Err(MatchError::StackExhausted));
    assert_eq!(search("(?:(?:){4000000000}){4000000000}", b"", true), Err(MatchError::Interrupted));
    // None of these needs to backtrack.
    assert_eq!(search("^(a|b)*$", &vec![b'a'; 8_000_000], false), Ok(true));
    assert_eq!(search(r#"(?:[^"\\]|\\.)*""#, &[&vec![b'a'; 5_000_000][..], b"\""].concat(), false), Ok(true));
    assert_eq!(search(r"\s+$", &[&vec![b' '; 1_000_000][..], b"x"].concat(), false), Ok(false));
}
