// A replacement is made in one step, built piece by piece, or shares most of a long subject.
const digest = (text) => `${text.length}:${text.slice(0, 12)}~${text.slice(-12)}`;
const filler = "-".repeat(300);
const subjects = ["", "a", "xay", "a1a2a", "λa→a"];
subjects.push(`${filler}a`, `a${filler}`, `${filler}a${filler}`, `${filler}aa${filler}a`);
const replacements = [
  "",
  "b",
  "λ",
  "[$&$1$$]",
  filler,
  (match, ...rest) => rest.length + match,
  // Another search in between must not disturb this one.
  (match) => "zaz".replace(/(z)(a)/g, "$2$1") + match + RegExp.$1,
  { toString: () => "$'" },
];
for (const pattern of ["a", "", /a/, /(a)(\d)?/g, /(?<letter>a)|$/g, /a*/y]) {
  for (const replacement of replacements) {
    console.log(subjects.map((subject) => digest(subject.replace(pattern, replacement))).join(" "));
  }
}
for (const subject of subjects) console.log(digest(subject.replaceAll("a", "<$&>") + subject.replaceAll("a", "b")));

// Matches from a script may overlap, and those are left out.
const results = [
  { 0: "bc", index: 1, length: 1 },
  { 0: "c", index: 2, length: 1 },
  { 0: "e", index: 4, length: 1 },
];
for (const replacement of ["_", "($&)", (match) => match.toUpperCase()]) {
  const pending = [...results];
  console.log("abcdef".replace(Object.assign(/./g, { exec: () => pending.shift() ?? null }), replacement));
}
