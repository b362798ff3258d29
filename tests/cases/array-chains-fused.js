// A chain of array methods may be one loop only if its callbacks cannot tell. Each chain here is warmed up on plain
// input, and then meets input that breaks a guess in the middle, or has a callback that notices.
let log = [];
const note = (x) => (log.push(x), x);
const points = (n) => Array.from({ length: n }, (_, i) => ({ x: i * 3, on: i % 3 !== 1 }));
const shared = { count: 0 };
let outer = 0;

class Box {
  constructor(value) {
    this.value = value;
  }
}

const chains = {
  sum: (a) => a.filter((p) => p.on).map((p) => p.x * 2).reduce((sum, x) => sum + x, 0),
  "no initial value": (a) => a.filter((p) => p.x > 5).map((p) => p.x).reduce((most, x, i) => Math.max(most, x) + i),
  indices: (a) => a.filter((p, i) => i % 2).map((p, i) => p.x + i).filter((x, i) => i !== 1).map((x, i) => [x, i]),
  maps: (a) => a.map((p) => p.x).map((x) => x / 2),
  length: (a) => a.filter((p) => p.on).length,
  some: (a) => a.map((p) => p.x).some((x) => x === 3),
  every: (a) => a.map((p) => p.x).every((x) => x < 6),
  find: (a) => a.map((p) => new Box(p.x)).find((box) => box.value > 4),
  findIndex: (a) => a.filter((p) => p.on).findIndex((p) => p.x > 7),
  forEach: (a) =>
    a.map((p) => p.x).forEach((x) => {
      if (x < 0) throw new RangeError();
    }),
  "built-in callback": (a) => a.map((p) => p.x).filter(Boolean).map(Math.sqrt),
  variables(a) {
    const kept = a.filter((p) => p.on);
    const xs = kept.map((p) => p.x);
    return xs.reduce((text, x) => text + x + ";", "");
  },
  "variable that is used again"(a) {
    const kept = a.filter((p) => p.on);
    const xs = kept.map((p) => p.x);
    return [xs.reduce((sum, x) => sum + x, 0), kept.length];
  },
  "own total": (a) =>
    a.map((p) => p.x).reduce((total, x) => ((total.sum += x), total.all.push(x), total), { sum: 0, all: [] }),
  "total of an earlier run"(a) {
    let total = null;
    for (const list of [points(2), a]) {
      total = list.map((p) => p.x).reduce((total, x) => (total ? ((total.sum += x), total) : { sum: x }), total);
    }
    return total;
  },
  "old total": (a) => a.map((p) => p.x + shared.count).reduce((total, x) => ((total.count = x % 7), total), shared),
  "writes a variable": (a) => a.filter((p) => ++outer % 4).map((p) => p.x + (outer % 100)),
  "writes an element": (a) => a.map((p) => ((a[0].x = p.x), p)).map((p) => p.x + a[0].x),
  "writes the source": (a) => a.map((p) => p.x).map((x, i) => ((a[i + 1] &&= a[0]), x)),
  calls: (a) => a.filter((p) => note(p.on)).map((p) => note(p.x)).some((x) => note(x > 3)),
  "effect at the end": (a) => a.filter((p) => p.on).map((p) => p.x).forEach(note),
  "takes the array": (a) => a.map((p) => p.x % 2).filter((x, i, all) => all[i + 1] !== x).map((x, i, all) => all.length),
  "takes all arguments": (a) => a.map((p) => p.x).map((...all) => all[2].length).map(function () { return arguments[0]; }),
  "in a handler"(a) {
    try {
      return a.map((p) => p.x).reduce((sum, x) => sum + x);
    } catch (error) {
      return "caught " + error.name;
    }
  },
};

function withLate(last) {
  return [...points(6), last, ...points(2)];
}

class Derived extends Array {}

const inputs = {
  plain: () => points(7),
  long: () => points(100),
  "null element": () => withLate(null),
  getter: () => withLate({ get x() { return note(4); }, get on() { return note(true); } }),
  overflow: () => withLate({ x: 2 ** 31 - 1, on: true }),
  text: () => withLate({ x: "x", on: 1 }),
  negative: () => withLate({ x: -1, on: true }),
  valueOf: () => withLate({ x: { valueOf: () => note(5) }, on: true }),
  empty: () => [],
  hole: () => Object.assign(points(3), { 5: { x: 9, on: true } }),
  subclass: () => Derived.from(points(4)),
  frozen: () => Object.freeze(points(4)),
};

function attempt(chain, input) {
  log = [];
  shared.count = 0;
  try {
    const result = chain(input);
    return `${result?.constructor.name} ${JSON.stringify(result)} ${log}`;
  } catch (error) {
    return `${error.name} ${log}`;
  }
}

let copies = 0;
function copyOf(text) {
  const scope = "const { note, points, shared, Box } = scope; let outer = 0;";
  return new Function("scope", `${scope} return (${text}); // ${copies++}`)({ note, points, shared, Box });
}

// A copy has no feedback yet, so each input is the first surprise of its code.
function warmCopy(name) {
  const text = String(chains[name]);
  const chain = text.startsWith("(") ? copyOf(text) : copyOf(`{ ${text} }`)[name];
  for (let i = 0; i < 12; i++) attempt(chain, points(7));
  return chain;
}

function hash(text) {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = (sum * 31 + text.charCodeAt(i)) | 0;
  return sum;
}

for (const name of Object.keys(chains)) {
  const results = Object.values(inputs).map((input) => attempt(warmCopy(name), input()));
  console.log(`${name}: ${results[0]} ${results.map(hash).join(" ")}`);
}

function passed(a, f, g) {
  return a.filter(f).map(g);
}
const isOn = (p) => p.on;
const toX = (p) => p.x;
for (let i = 0; i < 3000; i++) passed(points(5), isOn, toX);
console.log(attempt((a) => passed(a, isOn, undefined), []));
console.log(attempt((a) => passed(a, (p) => note(p.on), (p) => note(p.x)), points(4)));

const changes = {
  "inherited element": () => (Array.prototype[4] = { x: 77, on: true }),
  species: () => Object.defineProperty(Array, Symbol.species, { value: Derived }),
  "replaced method": () => (Array.prototype.reduce = function () { return this.length; }),
};
for (const [name, change] of Object.entries(changes)) {
  const warm = [warmCopy("sum"), warmCopy("maps")];
  change();
  for (const chain of warm) console.log(name, attempt(chain, points(5)), attempt(chain, inputs.hole()));
}
