// Seeded random patterns, to compare compiled ones with interpreted ones.
let seed = 1;
const random = (n) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % n;
const pick = (list) => list[random(list.length)];
const ATOMS = ["a", "b", "c", "ab", "é", "Ω", ".", "\\d", "\\w", "\\s", "[ab]", "[^a]", "[^\\n]", "[b-Ω]", "\\n"];
const ASSERTIONS = ["^", "$", "\\b", "\\B"];
const GROUPS = ["(", "(", "(?:", "(?:"];
const LOOKS = ["(?=", "(?!", "(?<=", "(?<!"];
const COUNTS = ["", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}", "{0,2}?", "{2,}"];

// Repeats nest only twice, or some patterns would take hours.
function term(depth) {
  const kind = random(depth > 0 ? 12 : 7);
  if (kind < 6) return pick(ATOMS) + pick(COUNTS);
  if (kind < 7) return pick(ASSERTIONS);
  if (kind < 11) return pick(GROUPS) + choices(depth - 1) + ")" + pick(depth > 1 ? ["", "?", "??"] : COUNTS);
  return pick(LOOKS) + choices(depth - 1) + ")";
}
const sequence = (depth) => Array.from({ length: 1 + random(3) }, () => term(depth)).join("");
const choices = (depth) => Array.from({ length: pick([1, 1, 1, 2, 2, 5]) }, () => sequence(depth)).join("|");

for (let count = 0; count < 400; count++) {
  const pattern = new RegExp(choices(2), pick(["d", "d", "di", "dm", "ds", "du", "dy"]));
  const results = [];
  for (let turn = 0; turn < 16; turn++) {
    const letters = turn % 2 ? "aaabbc1 \né" : "aaabbc1 \nΩ\u2028";
    const subject = Array.from({ length: random(8) }, () => pick(letters)).join("");
    results.push(pattern.exec(subject)?.indices);
  }
  console.log(String(pattern), JSON.stringify(results));
}
// These outgrow the stack and the fuel of compiled code.
for (let turn = 0; turn < 3; turn++) {
  console.log(/^(?:(a)|b)*c/.exec("ab".repeat(50000) + "c")[0].length, /(a+)+$/.test("a".repeat(21) + "!"));
}
