// The steps of a long concatenation are made only if an exit needs them.
const row = (prefix, item) => prefix + "<li id=" + item.id + ">" + item.name + "</li>";
const template = (item) => `${item.id}${item.name}${item.id}`;
const method = (item) => "[".concat(item.name, "]").concat(item.id);
function twice(left, right) {
  const both = left + right;
  return both + both + both.length;
}
function branch(left, right, goesOn) {
  const both = left + right;
  return goesOn ? both + "!" : "";
}

const prefixes = ["", "x", "a prefix that is longer than the longest piece that is ever copied: "];
let total = 0;
for (let turn = 0; turn < 5000; turn++) {
  const item = { id: turn, name: "n" + (turn % 7) };
  const prefix = prefixes[turn % 3];
  total += row(prefix, item).charCodeAt(9) + template(item).length + method(item).length;
  total += twice(prefix, item.name).length + branch(prefix, item.name, turn & 1).length;
}
console.log(total);

const odd = [
  { name: "λ", id: 1 },
  { id: "", name: "" },
  { id: null, name: undefined },
  { id: 1.5, name: true },
  { id: 2n, name: { toString: () => "text", valueOf: () => "value" } },
];
for (const item of odd) {
  for (let turn = 0; turn < 2000; turn++) total += row("", item).length + template(item).length + method(item).length;
  console.log(prefixes.map((prefix) => row(prefix, item)).join(), template(item), method(item), twice("", item.id));
}
for (const make of [template, method, (item) => row("", item)]) {
  try {
    make({ id: 1, name: Symbol() });
  } catch (error) {
    console.log(error.name);
  }
}

function grow(text, turns) {
  for (let turn = 0; turn < turns; turn++) text = text + "-" + text;
  return text.length;
}
for (let turn = 0; turn < 2000; turn++) total += grow("ab", 6);
try {
  grow("ab", 40);
} catch (error) {
  console.log(error.name, total);
}

const rope = prefixes[2] + "λ";
const lists = [[], [""], ["", ""], ["a"], ["a", rope, "b"], ["a", , "b"], ["a", 1, null], [rope + rope, rope]];
for (const separator of [undefined, "", "→", rope]) console.log(lists.map((list) => list.join(separator)).join(";"));
const shrinking = ["a", "b", "c"];
console.log(shrinking.join({ toString: () => (shrinking.pop(), "-") }));
