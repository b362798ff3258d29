// Case, normalization and order, with context and with lone surrogates.
const show = (...values) => console.log(values.map((value) => JSON.stringify(value)).join(" "));
show(["ΑΣ", "Σ", "ΑΣΑ", "Α.Σ. Α", "ΑΣ\u0301Α", "\u{10400}Σ", "ΑΣ\u{10400}", "Α\ud800Σ", "İ"].map((text) => text.toLowerCase()));
show("ßŉÿa\ud800\u{10428}".toUpperCase(), "a\ud800é\udc00😀".toWellFormed());
for (const form of ["NFC", "NFD", "NFKC", "NFKD"]) {
  show(["é½", "e\u0301\ud800\u0301\udc00\udc00ﬁ", "a\u0301\u0316", "\u1100\u1161"].map((text) => escape(text.normalize(form))));
}
const long = "x".repeat(300);
show([["é", "e\u0301"], ["é", "f"], ["e", "é"], ["a", "A"], [long + "a", long + "B"], [long + "a", long], ["", "a"]].map(([a, b]) => a.localeCompare(b)));
