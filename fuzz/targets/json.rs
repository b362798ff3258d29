//! What JSON.parse accepts, JSON.stringify prints in a form that reads back the same.
#![no_main]

const PROPERTY: &str = "(text) => {
    let value;
    try { value = JSON.parse(text); } catch (e) { if (e instanceof SyntaxError || e instanceof RangeError) return; throw e; }
    const printed = JSON.stringify(value);
    if (JSON.stringify(JSON.parse(printed, (_, v) => v)) !== printed) throw new Error(printed);
}";

libfuzzer_sys::fuzz_target!(|text: &str| fanjet_fuzz::check(PROPERTY, text));
