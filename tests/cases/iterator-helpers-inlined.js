// Chains of iterator helpers that are inlined, and then meet what their code did not expect.
function warm(run) {
  for (let i = 0; i < 300; i++) run(i);
}
let log = [];
function show(name, run) {
  log = [];
  try {
    console.log(name, JSON.stringify(run()), log.join());
  } catch (error) {
    console.log(name, "throws", error instanceof Error ? error.constructor.name : error, log.join());
  }
}
// An iterator that tells how it is used.
function source(values, name = "source") {
  let index = 0;
  return {
    __proto__: Iterator.prototype,
    next() {
      const at = index++;
      return { done: at >= values.length, get value() { log.push(`${name}[${at}]`); return values[at]; } };
    },
    return() {
      log.push(name + " closed");
      return {};
    },
  };
}
const numbers = [1, 2, 3, 4, 5, 6, 7, 8];
const isEven = (n) => n % 2 === 0;
const fail = (n) => {
  if (n > 3) throw n;
  return n;
};

const chain = (iterator, f, skip, count) => iterator.filter(isEven).map(f).drop(skip).take(count).toArray();
warm(() => chain(numbers.values(), (n, i) => n + i, 1, 2));
show("chain", () => chain(source(numbers), (n, i) => [n, i], 1, 2));
show("fraction", () => chain(numbers.values(), (n) => n / 8, 0.9, Infinity));
show("nothing", () => chain(source(numbers), fail, 0, 0));
show("throwing", () => chain(source(numbers), fail, 0, 5));
show("bad callback", () => chain(source(numbers), null, 0, 5));
show("bad count", () => chain(source(numbers), fail, -1, 5));
show("odd count", () => chain(source(numbers), String, { valueOf: () => 1 }, "2"));
show("growing array", () => {
  const list = [2, 4];
  return chain(list.values(), (n) => (list.length < 5 && list.push(n * 10), n), 0, 9);
});

const consumers = {
  every: (iterator, f) => iterator.every(f),
  some: (iterator, f) => iterator.some(f),
  find: (iterator, f) => iterator.find(f),
  forEach: (iterator, f) => iterator.forEach(f),
  reduce: (iterator, f) => iterator.reduce(f),
  reduceFrom: (iterator, f) => iterator.reduce(f, undefined),
};
for (const [name, consume] of Object.entries(consumers)) {
  warm(() => consume(numbers.values().map((n) => n + 1), isEven));
  show(name, () => consume(source([2, 3, 4]), (...all) => (log.push(all.join("+")), isEven(all[0]))));
  show(name + " of none", () => consume(source([]), isEven));
  show(name + " throwing", () => consume(source([4, 4]), (n = 4) => fail(n)));
  show(name + " without a callback", () => consume(numbers.values(), 5));
  show(name + " of a broken iterator", () => consume({ __proto__: Iterator.prototype, next: () => 1 }, isEven));
}

function flatten(iterator, f, count) {
  const all = [];
  for (const item of iterator.flatMap(f)) {
    if (all.push(item) === count) break;
  }
  return all;
}
warm(() => flatten(numbers.values(), (n) => [n, n], 5));
show("inner iterators", () => flatten(source([1, 2]), (n) => source([n, -n], "inner"), 3));
show("inner set", () => flatten(source([1, 2]), (n) => new Set([n, n, 0]), 9));
show("inner plain", () => flatten(source([1]), (n) => ({ next: () => ({ value: n }) }), 2));
show("inner string", () => flatten(source([1]), () => "text", 2));

// A helper that escapes, is closed before it starts, or is asked for a value while it makes one.
let kept;
function first(keep) {
  const helper = numbers.values().map((n) => n * 2);
  if (keep) kept = helper;
  return helper.next().value;
}
warm(() => first(false));
show("escapes", () => [first(true), kept.next(), kept.return(), kept.next()]);
show("unstarted", () => {
  const helper = source(numbers).map(fail).filter(isEven);
  return [helper.return(), helper.return(), helper.next()];
});
show("reentered", () => {
  const helper = source(numbers).map(() => helper.next());
  return helper.next();
});
const generator = (function* () {})();
show("helper as a generator", () => generator.next.call(kept));
show("generator as a helper", () => kept.next.call(generator));
console.log(Reflect.ownKeys(kept).length, String(kept), kept.next.name, kept.return.name, kept.reduce.length);
