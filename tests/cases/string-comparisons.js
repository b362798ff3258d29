// Strings that are no literals learn their atoms. That must change no comparison, slice or lookup.
function kind(word) {
  switch (word) {
    case "if":
      return 1;
    case "in":
      return 2;
    case "":
      return 3;
    case "λ":
      return 4;
    case "😀":
      return 5;
    case "an identifier that is long enough for a slice":
      return 6;
    case "7":
      return 7;
    default:
      return 0;
  }
}
const isFor = (word) => word === "for";
const same = (left, right) => left === right;
const order = (left, right) => (left < right ? "<" : left > right ? ">" : left <= right ? "=" : "?");

const long = "an identifier that is long enough for a slice";
const fresh = () => [
  ..."if in is for fox 7 λ 😀 ".split(" "),
  ("(" + long + ")").slice(1, -1),
  ("λ" + long).slice(1),
  long.slice(0, 30) + long.slice(30),
  long.slice(0, 30) + long.slice(30, -1) + "!",
  long + long,
];
const kept = fresh();
let total = 0;
for (let turn = 0; turn < 3000; turn++) {
  for (const word of turn & 1 ? kept : fresh()) {
    total += kind(word) + isFor(word) + same(word, kept[turn % kept.length]);
  }
}
console.log(total, kept.map(kind).join(), kept.map(isFor).join());
for (const odd of [undefined, 7, new String("if"), ["if"], Symbol.iterator, 7n]) console.log(kind(odd), isFor(odd));

// A string that reads its atom's characters can still be cut, extended and used as a key.
const table = {};
for (const word of kept) table[word] = word.slice(3, 40) + "|" + (word + word).slice(20, 70);
console.log(JSON.stringify(table));

const samples = ["", "\0", "a", "ab", "b", "é", "λ", "\ud800", "😀", "\uffff", long + "a", long + long];
let orders = "";
for (let turn = 0; turn < 40; turn++) {
  orders = samples.map((left) => samples.map((right) => order(left + "", right)).join("")).join(" ");
}
console.log(orders);

// Characters are compared as numbers, where that gives the same order.
function classify(text) {
  let classes = "";
  for (const c of text) {
    classes += +(c >= "a" && c <= "m") + 2 * (c < "\ue000") + 4 * (c === "😀") + ",";
    classes += +(c === "ab") + 2 * ("😀" < c) + ",";
    classes += +(text[0] === c) + 2 * (text[1] < c) + 4 * (text[0] === "\ud83d") + 8 * (c > "\ud83d") + " ";
  }
  return classes;
}
for (let turn = 0; turn < 3000; turn++) classify("amazing");
for (const text of ["az", "😀a\uffff😁", "\ud83d\ud83d\ude00\ude00", "λμλ"]) console.log(classify(text));
