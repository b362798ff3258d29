// Generators that are inlined into their consumers, and then meet what their code did not expect.
const WARM = 300;
function show(name, run) {
  try {
    console.log(name, JSON.stringify(run()));
  } catch (error) {
    console.log(name, "throws", error instanceof Error ? error.constructor.name : error);
  }
}
function warm(run) {
  for (let i = 0; i < WARM; i++) run(i);
}

function* range(from, to) {
  for (let i = from; i < to; i++) yield i;
}
function* map(source, f) {
  for (const x of source) yield f(x);
}
function* filter(source, test) {
  for (const x of source) if (test(x)) yield x;
}

// An exit in the middle of a pipeline rebuilds each suspended generator.
function pipeline(from, to, f) {
  let sum = 0;
  for (const x of map(filter(range(from, to), (n) => n % 3 !== 0), f)) sum += x;
  return sum;
}
const double = (n) => n * 2;
warm(() => pipeline(0, 20, double));
show("overflow", () => pipeline(2 ** 30 - 4, 2 ** 30 + 4, double));
show("fractions", () => pipeline(0.5, 6, double));
show("other callback", () => pipeline(0, 6, (n) => `<${n}>`));
show("throwing callback", () => pipeline(0, 6, (n) => { if (n > 3) throw n; return n; }));

// A generator that escapes late goes on from where it was.
let kept;
function takeTwo(keep) {
  const g = map(range(0, 5), double);
  const first = g.next().value;
  if (keep) kept = g;
  return first + g.next().value;
}
warm(() => takeTwo(false));
show("escapes", () => [takeTwo(true), ...kept, kept.next()]);

// Values that are sent, thrown and returned, at each kind of point.
function* guarded(log) {
  try {
    log.push(yield 1);
    try {
      log.push(yield 2);
    } catch (error) {
      log.push("caught " + error);
      log.push(yield 3);
    }
  } finally {
    log.push(yield 4);
  }
  return 5;
}
function drive(methods) {
  const log = [];
  const g = guarded(log);
  for (const method of methods) {
    try {
      const { value, done } = method === 0 ? g.next("sent") : method === 1 ? g.throw("thrown") : g.return("returned");
      log.push(`${value}/${done}`);
    } catch (error) {
      log.push("threw " + error);
    }
  }
  return log.join();
}
warm(() => drive([0, 0, 0, 0]));
let digest = 0;
for (let code = 0; code < 3 ** 5; code++) {
  const text = drive([1, 3, 9, 27, 81].map((unit) => Math.floor(code / unit) % 3));
  for (const character of text) digest = (digest * 31 + character.charCodeAt(0)) | 0;
  if (code % 40 === 0) console.log(text);
}
console.log("modes", digest);

// Leaving a loop closes the generators, innermost first.
function* noisy(log, name, source) {
  try {
    for (const x of source) yield x;
  } finally {
    log.push(name);
  }
}
function leave(how) {
  const log = [];
  try {
    for (const x of noisy(log, "outer", noisy(log, "inner", range(0, 4)))) {
      if (x === 2 && how === 1) break;
      if (x === 2 && how === 2) throw x;
      log.push(x);
    }
  } catch {}
  return log;
}
warm(() => leave(0));
show("break", () => leave(1));
show("throw", () => leave(2));
function destructure(n) {
  const log = [];
  const [a, , b = "default"] = noisy(log, "closed", range(0, n));
  return [a, b, log];
}
warm(() => destructure(5));
show("destructuring", () => [5, 2, 0].map(destructure));

// A running generator cannot be resumed, and one that has thrown is finished.
function reenter(again) {
  const g = (function* () {
    yield 1;
    if (again) g.next();
    yield 2;
  })();
  g.next();
  try {
    return g.next();
  } catch (error) {
    return [error.constructor.name, g.next()];
  }
}
warm(() => reenter(false));
show("reentered", () => reenter(true));

function step(g) {
  return range(0, 0).next.call(g).value;
}
warm(() => step(range(3, 4)));
for (const odd of [undefined, 7, "text", {}, [].values(), Object.create(range(0, 1))]) show("receiver", () => step(odd));

// Scopes, `this`, `arguments` and the function's own name last across suspensions.
const holder = {
  base: 10,
  run: function* own(a, b = () => a) {
    const closures = [];
    for (let i = 0; i < 2; i++) {
      closures.push(() => i + this.base);
      a += yield i;
    }
    for (const key in { x: 1, y: 2 }) yield [key, yield key];
    return [closures.map((f) => f()), b(), arguments.length, own === holder.run, new.target, /a/.test("a")];
  },
};
function scopes() {
  const g = holder.run(1);
  let result;
  while (!(result = g.next(2)).done);
  return result.value;
}
warm(scopes);
show("scopes", scopes);

// A resume point that this call never reaches has a context, and the one that it reaches has none.
function* either(captures) {
  if (captures) {
    let count = 0;
    const read = () => count;
    for (;;) yield read() + count++;
  }
  for (;;) yield 1;
}
function total(g) {
  let sum = 0;
  for (let i = 0; i < 5; i++) sum += g.next().value;
  return sum;
}
const withoutContext = () => total(either(false));
warm(() => total(either(true)) + withoutContext());
show("either", () => [withoutContext(), total(either(true))]);

// Resume points inside nested loops, some turns of which do not yield.
function* pairs(n) {
  outer: for (let i = 0; i < n; i++) {
    if (i === 1) continue;
    for (let j = 0; j <= i; j++) {
      if (j === 3) continue outer;
      if ((i + j) % 2) yield i * 10 + j;
      while (j === 2 && (yield -j));
    }
    yield i;
  }
}
const listPairs = (n) => {
  const all = [];
  for (const x of pairs(n)) all.push(x);
  return all;
};
warm(() => listPairs(3));
show("nested loops", () => listPairs(6));

// A closure of the same generator function with other variables.
function makeCounter(stride) {
  return function* () {
    for (let i = 0; i < 3; i++) yield i * stride;
  };
}
const byTwo = makeCounter(2);
const list = (f) => [...f()];
warm(() => list(byTwo));
show("second closure", () => [list(makeCounter(5)), list(byTwo)]);

// A spread that has met only generators meets other iterables.
const spread = (items) => [0, , ...items, Math.max(...range(0, 3)), ...[9]];
warm(() => spread(range(0, 3)));
const unusual = Object.assign(range(0, 3), { [Symbol.iterator]: () => "ab"[Symbol.iterator]() });
for (const items of [[1, , 3], "text", new Set([4]), unusual, range(0, 2).map(double), null, {}]) {
  show("spread", () => spread(items));
}

// The built-in `next` is replaced.
const generatorPrototype = Object.getPrototypeOf(function* () {}).prototype;
const originalNext = generatorPrototype.next;
warm(() => pipeline(0, 20, double));
let calls = 0;
generatorPrototype.next = function (value) {
  calls++;
  return originalNext.call(this, value);
};
show("patched next", () => [pipeline(0, 5, double), calls]);
