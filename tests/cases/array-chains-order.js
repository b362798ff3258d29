// A step of a chain starts only when the one before it has ended. Callbacks that write nothing can still tell: by the
// clock, or by never ending.
function collatz(x) {
  while (x !== 1) x = x & 1 ? 3 * x + 1 : x >> 1;
  return x;
}

function countEnds(items) {
  return items.map((item) => item.start).map(collatz).length;
}

// The loop would never end on 0, but the first step throws on `null` before that.
const good = Array.from({ length: 20 }, (_, i) => ({ start: i + 1 }));
const inputs = [good, [{ start: 0 }, null]];
const ROUNDS = 20_000;
try {
  for (let i = 0; i <= ROUNDS; i++) countEnds(inputs[Math.floor(i / ROUNDS)]);
} catch (error) {
  console.log(error.name);
}

const clocks = {
  "Date.now": (list) => list.map(() => Date.now()).map((first) => ({ first, second: Date.now() })),
  "new Date": (list) => list.map(() => new Date().getTime()).map((first) => ({ first, second: new Date().getTime() })),
};
const list = Array.from({ length: 200 }, (_, i) => i);
for (const [name, stamp] of Object.entries(clocks)) {
  let isInOrder = true;
  for (let round = 0; round < 500; round++) {
    const stamps = stamp(list);
    isInOrder &&= stamps.at(-1).first <= stamps[0].second;
  }
  console.log(name, isInOrder);
}
