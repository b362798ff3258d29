// Deep nests of `yield*`, whose innermost generator is resumed directly.
function* tree(depth, first) {
  if (depth === 0) return yield first;
  const left = yield* tree(depth - 1, first);
  const right = yield* tree(depth - 1, first + 2 ** (depth - 1));
  return left + right;
}
for (let round = 0; round < 3; round++) {
  const g = tree(8, 0);
  let order = 0;
  let result = g.next();
  for (; !result.done; result = g.next(result.value * 2)) order = (order * 31 + result.value) | 0;
  console.log(order, result.value);
}

// Each generator of a nest is within reach, and logs what happens to it.
function nest(depth, log, leaf) {
  const all = [];
  function* level(index) {
    try {
      log.push(`${index} got ${yield* index === depth ? leaf(all) : (all[index + 1] = level(index + 1))}`);
      if (index % 3 === 0) log.push(`${index} was sent ${yield "from " + index}`);
    } catch (error) {
      log.push(`${index} caught ${error instanceof Error ? error.constructor.name : error}`);
      if (index % 4 !== 1) throw error;
      yield "recovered " + index;
    } finally {
      log.push(`${index} ends`);
    }
    return index;
  }
  all[0] = level(0);
  return all;
}
function attempt(log, g, method, value) {
  try {
    const result = g[method](value);
    log.push(`${result.value}/${result.done}`);
  } catch (error) {
    log.push(`threw ${error instanceof Error ? error.constructor.name : error}`);
  }
}

let seed = 1;
const random = (bound) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % bound;
const method = () => ["throw", "return"][random(24)] ?? "next";
const leaves = (log) => [
  function* () {
    for (let i = 0; i < 6; i++) log.push("leaf was sent " + (yield i));
  },
  // It resumes the generators above it, which are running unless it was reached from below them.
  function* (all) {
    for (let i = 0; i < 6; i++) {
      attempt(log, all[random(all.length)], method(), "inside");
      yield i;
    }
  },
  function* () {
    yield 1;
    yield 2;
    throw "leaf";
  },
  // Each level reads `done` of its results.
  () => {
    let count = 0;
    const done = () => (log.push("done"), count > 4);
    return { [Symbol.iterator]: () => ({ next: () => ({ value: count++, get done() { return done(); } }) }) };
  },
  () => [1, 2, 3, 4],
];
let digest = 0;
for (let round = 0; round < 400; round++) {
  const log = [];
  const all = nest(4 + random(9), log, leaves(log)[round % 5]);
  // A second generator waits for one in the middle.
  const sharer = (function* () {
    return yield* all[2] ?? [];
  })();
  for (let step = 0; step < 14; step++) {
    const choice = random(12);
    attempt(log, choice === 0 ? sharer : choice < 3 ? all[random(all.length)] : all[0], method(), step);
  }
  const text = log.join();
  for (let index = 0; index < text.length; index++) digest = (digest * 31 + text.charCodeAt(index)) | 0;
  if (round % 99 === 0) console.log(text.slice(0, 300));
}
console.log(digest);

// A `next` of one's own, in the middle of a nest, is called for each value.
let calls = 0;
function* wrap(depth) {
  if (depth === 0) return yield* [1, 2, 3];
  const inner = wrap(depth - 1);
  if (depth === 7) {
    const { next } = inner;
    inner.next = (value) => (calls++, next.call(inner, value));
  }
  yield* inner;
}
console.log([...wrap(14)].join(), calls);

// The generators that wait are in a stack trace.
function* waiting(depth) {
  if (depth > 0) return yield* waiting(depth - 1);
  yield;
  yield;
  yield new Error().stack;
}
Error.stackTraceLimit = 50;
console.log([...waiting(9)][2].match(/at waiting \(/g).length);

// A list in which each generator waits for the rest.
function* countdown(n) {
  yield n;
  if (n > 0) yield* countdown(n - 1);
}
let sum = 0;
for (const n of countdown(1500)) sum += n;
console.log(sum);
