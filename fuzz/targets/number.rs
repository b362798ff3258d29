//! A number prints in forms that read back the same.
#![no_main]

const PROPERTY: &str = "(text) => {
    for (const n of [Number(text), parseFloat(text), parseInt(text), parseInt(text, 2 + text.length % 35)].filter(Number.isFinite)) {
        if (+String(n) !== n || +n.toExponential() !== n || +n.toPrecision(17) !== n) throw new Error(n.toFixed(20));
        if (Number.isSafeInteger(n) && parseInt(n.toString(7), 7) !== n) throw new Error(n.toString(7));
    }
}";

libfuzzer_sys::fuzz_target!(|text: &str| fanjet_fuzz::check(PROPERTY, text));
