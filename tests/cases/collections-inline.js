// Maps and sets in native code: warmed up, and then with each assumption broken.
const show = (value) => console.log(JSON.stringify(value, (_, v) => (v === undefined ? "undefined" : v)));
const warm = (f) => {
  let result;
  for (let i = 0; i < 60; i++) result = f(i);
  return result;
};
const attempt = (f) => {
  try {
    return f();
  } catch (error) {
    return error.name;
  }
};

function count(map, key) {
  map.set(key, map.has(key) ? map.get(key) + 1 : 1);
  return map.size;
}
const counts = new Map();
warm((i) => count(counts, i % 7));
const long = "x".repeat(30);
const odd = [-0, 0.5 + 0.5, NaN, 0 / 0, "ab", "a".concat("b"), long + long, "x".repeat(60), 5n, 2n + 3n, undefined, null];
show(odd.map((key) => count(counts, key)));
show([...counts.values()]);
class Counted extends Map {}
show([count(new Counted([[1, 4]]), 1), count(Object.assign(new Map(), { extra: 1 }), 1), count(Object.freeze(new Map()), 1)]);
for (const fake of [Object.create(Map.prototype), Object.setPrototypeOf(new Set(), Map.prototype), Reflect.construct(WeakMap, [], Map)]) {
  show(attempt(() => count(fake, 1)));
}

// A lookup is not reused across a change, even one through another name.
function across(map, alias, key) {
  const seen = [map.get(key)];
  alias.delete(key);
  seen.push(map.has(key));
  alias.set(key, 1);
  seen.push(map.get(key));
  alias.set(key, 2);
  seen.push(map.get(key), map.size);
  for (let i = 0; i < 9; i++) alias.set("pad" + i, i);
  seen.push(map.get(key));
  alias.clear();
  seen.push(map.get(key), map.size);
  return seen;
}
show(warm(() => across(new Map([[3, 0]]), new Map(), 3)));
const both = new Map([["first", 0], [3, 0]]);
show(across(both, both, 3));

// Iteration sees additions, skips removals, and keeps its place when the table moves.
function walk(map, change) {
  const seen = [];
  for (const [key, value] of map) {
    seen.push(key + value);
    change(map, key);
  }
  return seen.join();
}
function visit(map, change) {
  const seen = [];
  map.forEach((value, key, own) => {
    seen.push(key + value);
    change(own, key);
  });
  return seen.join();
}
const numbered = (n) => new Map(Array.from({ length: n }, (_, i) => [i, i * 100]));
const changes = [
  () => {},
  (map, key) => map.delete(key + 1),
  (map, key) => key < 40 && map.set(key + 6, 0),
  (map, key) => map.delete(key) && key < 40 && map.set(key + 6, 0),
  (map, key) => key === 2 && (map.clear(), map.set(77, 0)),
  (map, key) => map.set(key + (key < 5), 0.5),
  (map, key) => {
    if (key !== 1) return;
    for (let i = 100; i < 400; i++) map.set(i, 0);
    for (let i = 0; i < 398; i++) if (i !== 4) map.delete(i);
  },
];
for (const iterate of [walk, visit]) {
  warm(() => iterate(numbered(6), changes[0]));
  for (const change of changes) show(iterate(numbered(6), change));
  show(iterate(new Map(), changes[0]));
}

function take(iterator) {
  const { value, done } = iterator.next();
  return [value, done];
}
const letters = new Set("ab");
show(warm(() => take(letters.values())));
const finished = letters.entries();
show([take(finished), take(finished), take(finished), letters.add("c").size, take(finished)]);
const early = new Set();
const waiting = early.keys();
early.add(-0);
show([Object.is(take(waiting)[0], 0), take(Object.freeze(letters.keys())), take(numbered(1).entries())]);
show([[].values(), numbered(1).keys(), {}].map((other) => attempt(() => take({ next: () => finished.next.call(other) }))));
show([Reflect.ownKeys(finished).length, Object.keys({ ...finished }).length]);

// An iterator that is left early can be taken up again.
function split(set) {
  const iterator = set.values();
  for (const first of iterator) if (first > 1) break;
  return [...iterator];
}
show(warm(() => split(new Set([1, 2, 3, 4]))));

// Copies share nothing with their sources.
function copies(map, set) {
  const copy = new Map(map).set(0, "own");
  return [[...copy], [...map], [...new Set(set).add(9)], Array.from(set), [...new Set(map.keys())], new Set(map).size];
}
show(warm(() => copies(numbered(2), new Set([1, 1, 2]))));
show([...new Set(Array.from({ length: 3000 }, (_, i) => i % 3))]);

function remember(table, key, value) {
  const before = table.get(key);
  table.set(key, value);
  return [before, table.get(key), table.has(key), table.delete(key), table.has(key)];
}
show(warm((i) => remember(new WeakMap(), {}, i)));
show([1, Symbol.for("s"), Symbol()].map((key) => attempt(() => remember(new WeakMap(), key, 1))));
show(remember(new Map(), 1, 2));

const add = Set.prototype.add;
Set.prototype.add = function (value) {
  return add.call(this, [value]);
};
show(copies(numbered(1), new Set([1])));
Set.prototype.add = add;
const mapIterator = Object.getPrototypeOf(new Map().keys());
mapIterator.return = () => (show("closed"), {});
show(attempt(() => new Map(numbered(2).keys())));
show(attempt(() => walk(numbered(2), () => undefined.x)));
Set.prototype[Symbol.iterator] = function* () {
  yield "patched";
};
show(copies(numbered(1), new Set([1])));
mapIterator.next = () => ({ done: true });
show([walk(numbered(2), changes[0]), visit(numbered(2), changes[0]), copies(numbered(1), new Set())]);
Map.prototype.get = () => 41;
count(counts, 1);
counts.forEach((value, key) => key === 1 && show(value));
