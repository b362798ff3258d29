// Random patterns with backreferences, groups in lookarounds and surrogate pairs, each run until it is compiled.
let seed = 1;
const below = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % limit;
const pick = (choices) => choices[below(choices.length)];

const atoms = String.raw`a b A é . [^a] \w \W λ 😀 [a😀] \ud83d \ude00 \1 \2 s`.split(" ");
const unicodeAtoms = ["\\p{L}", "\\P{Ll}", "\\p{Emoji_Presentation}", "[\\u{1F600}-\\u{1F64F}]"];
const quantifiers = ["", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}", "{2,}", "{0,2}?"];

function term(depth, isUnicode) {
  const inner = () => alternatives(depth - 1, isUnicode);
  switch (below(depth > 0 ? 10 : 6)) {
    case 0:
      return below(3) ? "\\1" : pick(["^", "$", "\\b", "\\B"]);
    case 1:
      return pick(isUnicode ? unicodeAtoms : atoms) + pick(quantifiers);
    case 6:
    case 7:
      return `(${inner()})${pick(quantifiers)}`;
    case 8:
    case 9:
      return `(?${pick(["=", "!", "<=", "<!"])}${below(2) ? `(${inner()})` : ""}${inner()})`;
    default:
      return pick(atoms) + pick(quantifiers);
  }
}
function alternatives(depth, isUnicode) {
  const sequence = () => Array.from({ length: 1 + below(2) }, () => term(depth, isUnicode)).join("");
  return below(4) ? sequence() : `${sequence()}|${sequence()}`;
}

const narrow = ["a", "a", "b", "A", "é", "É", " ", "s"];
const wide = [...narrow, "λ", "Λ", "😀", "😀", "😁", "𝒜", "\ud83d", "\ude00", "ſ"];
const text = (alphabet) => Array.from({ length: below(8) }, () => pick(alphabet)).join("");

let hash = 0;
for (let count = 1; count <= 120; count++) {
  const flags = pick(["", "u", "u", "i", "iu", "su", "my"]);
  const isUnicode = flags.includes("u");
  // Node can start an empty match inside a surrogate pair, so these begin with a whole character.
  const opening = isUnicode ? "(?:^|[^])" : "";
  const pattern = new RegExp(`${opening}(${alternatives(1, isUnicode)})(?:${alternatives(2, isUnicode)})(b?)`, flags);
  for (let turn = 0; turn < 40; turn++) {
    const subject = text(turn & 1 ? wide : narrow);
    pattern.lastIndex = 0;
    const found = pattern.exec(subject);
    const result = JSON.stringify([found, found?.index]);
    for (let index = 0; index < result.length; index++) hash = (hash * 31 + result.charCodeAt(index)) | 0;
  }
  if (count % 20 === 0) console.log(hash);
}
