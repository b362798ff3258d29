// A modifier ends with its group, so `\w` after it has neither the long s nor the Kelvin sign (22.2.2.9.4).
console.log(/(?i:a)\w/u.test("a\u212a"), /(?i:a)\W/u.test("a\u017f"), /(?i:a\w)/u.test("a\u212a"));
// Without `u`, those two are no cases of `s` and `k` (22.2.2.7.3), however long the list is.
const others = Array.from({ length: 30 }, (_, i) => `x${i}`).join("|");
for (const flags of ["i", "iu"]) {
  const list = new RegExp(`^(?:ka|\u212ab|Kc|\u017fa|sb|${others})`, flags);
  console.log(["\u212aa", "kb", "\u212ab", "kc", "sa", "\u017fb", "Sb"].map((text) => list.test(text)).join());
}
