// Helpers that serve many callers. Each path gets feedback of its own, and then meets what only another path has seen.
const apply = (f, x) => f(x);
const field = (object, key) => object[key];
const plus = (a, b) => a + b;
const viaCall = (f, x) => f.call(null, x);
const viaApply = function (f) { return f.apply(null, Array.prototype.slice.call(arguments, 1)); };
const viaSpread = (f, ...rest) => f(...rest);
const viaList = (f, list) => `${f.apply(null, list)}/${f(...list)}`;
const lists = [[1, 2], [3, 4]];
class Box {
  constructor(value) { this.value = value; }
  map(f) { return new Box(f(this.value)); }
}
function sumTo(n, step) {
  let sum = 0;
  for (let i = 0; i < n; i++) sum = step(sum, i);
  return sum > 1e6 ? -sum : sum;
}
function branch(kind, x) {
  switch (kind) {
    case 0: return x + 1;
    case 1: return `${x}!`;
    case 2: throw new RangeError("two");
    default: return [x].length;
  }
}
const template = () => ((strings) => strings)`one object for every path`;
const depth = (n, f) => (n === 0 ? f(0) : depth(n - 1, f) + 1);

// Every helper has seen everything.
const functions = [(x) => x, (x) => x + 1, (x) => x * 2, String, (x) => -x, (x) => [x]];
for (const f of functions) {
  apply(f, 1), viaCall(f, 1), viaApply(f, 1), viaSpread(f, 1), new Box(1).map(f), depth(2, f);
  plus(f, 1), plus(0.5, 1), field(f, "name"), field([f], 0), sumTo(3, f), branch(0, 1), branch(1, 1), branch(3, 1);
}
const firstTemplate = template();

const double = (x) => x * 2;
const bound = plus.bind(null, 3);
const paths = {
  calls: (i, odd) => apply(odd ? String : double, i) + viaCall(double, i) + viaApply(double, i) + viaSpread(double, i),
  bound: (i, odd) => bound(odd ? "three" : i),
  fields: (i, odd) => field(odd ? { b: 1, a: 2.5 } : { a: i }, "a") + field({ a: 0, c: i }, odd ? "a" : "c"),
  constructs: (i, odd) => new Box(odd ? 0.25 : i).map(double).map((x) => x + i).value,
  longLoop: (i, odd) => sumTo(odd ? 20000 : i % 50 === 0 ? 3000 : 3, plus),
  rareArm(i, odd) {
    try {
      return branch(odd ? i % 4 : 0, i);
    } catch (error) {
      return error.name;
    }
  },
  lists: (i, odd) => viaList(plus, odd ? [[i], [i, 1, 2], [, i], new Int8Array(2)][i % 4] : lists[i & 1]),
  templates: () => template() === firstTemplate,
  recursion: (i, odd) => depth(odd ? 9 : 1, odd ? String : double),
};
for (const [name, path] of Object.entries(paths)) {
  let last;
  for (let i = 0; i < 30000; i++) last = path(i & 1023, false);
  console.log(name, last, [4, 5, 6, 7].map((i) => path(i, true)).join(" "), path(8, false));
}

// A trace names each function once, whichever feedback it runs with.
function thrower(i) { if (i % 7 === 6) throw new Error("trace"); }
function middle(i) { return viaCall(thrower, i); }
const traces = new Set();
function outer(i) {
  try {
    middle(i);
  } catch (error) {
    traces.add(["thrower", "viaCall", "middle", "outer"].map((name) => error.stack.split(`at ${name} `).length - 1).join());
  }
}
for (let i = 0; i < 30000; i++) outer(i);
console.log([...traces].join(" "));

// Combinators hold closures, which compiled code expects to stay.
const literal = (c) => ({ run: (text, at) => (text[at] === c ? at + 1 : -1) });
const sequence = (...parts) => ({
  parts,
  run(text, at) {
    for (let i = 0; i < parts.length && at >= 0; i++) at = parts[i].run(text, at);
    return at;
  },
});
const [a, b] = [literal("a"), literal("b")];
const word = sequence(a, sequence(b, a), b);
function parses(text) {
  let sum = 0;
  for (let i = 0; i < 30000; i++) sum += word.run(text, 0);
  return sum / 30000;
}
console.log(parses("abab"), parses("abcb"));
a.run = literal("c").run;
console.log(parses("abab"), parses("cbcb"));
word.parts.push(a);
console.log(parses("cbcb"), parses("cbcbc"));
word.parts[1] = { run: (text, at) => at };
console.log(parses("cbcbc"));
