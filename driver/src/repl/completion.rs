//! Completes a name, or a chain of them such as `Math.fl`. It calls no function but the getters on the way.

use std::collections::BTreeSet;

use fanjet::{Engine, Result, Value};

const LIST_NAMES: &str = include_str!("names.js");

pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub fn words_of(text: &str) -> impl Iterator<Item = String> {
    text.split(|character| !is_in_word(character)).filter(|word| !word.is_empty()).map(String::from)
}

/// The names that the last one of `path` could be the start of.
pub fn candidates(engine: &mut Engine, path: &str, words: &BTreeSet<String>) -> Vec<String> {
    let (owner, start) = path.rsplit_once('.').unwrap_or(("globalThis", path));
    let mut names = BTreeSet::from_iter(names_in(engine, owner).unwrap_or_default());
    if !path.contains('.') {
        let is_variable = |word: &&String| word.starts_with(start) && engine.global::<Value>(word).is_ok();
        names.extend(words.iter().filter(is_variable).cloned());
    }
    let is_name = |name: &str| name.chars().all(is_in_word) && !name.starts_with(|first: char| first.is_ascii_digit());
    names.into_iter().filter(|name| name.starts_with(start) && is_name(name)).collect()
}

fn names_in(engine: &mut Engine, path: &str) -> Result<Vec<String>> {
    let mut steps = path.split('.');
    let mut owner: Value = engine.global(steps.next().unwrap_or_default())?;
    for step in steps {
        owner = engine.get(&owner, step)?;
    }
    let list_names: Value = engine.eval(LIST_NAMES)?;
    engine.call(&list_names, (owner,))
}
