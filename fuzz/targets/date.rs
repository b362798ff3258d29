//! A date that parses prints in a form that reads back the same.
#![no_main]

const PROPERTY: &str = "(text) => {
    const date = new Date(text);
    if (!isNaN(date) && Date.parse(date.toISOString()) !== +date) throw new Error(date.toString());
}";

libfuzzer_sys::fuzz_target!(|text: &str| fanjet_fuzz::check(PROPERTY, text));
