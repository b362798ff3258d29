// A pipeline that is built from closures on every call. Fanjet inlines through all of them and leaves a plain loop.
const mapping = (f) => (next) => (state, x) => next(state, f(x));
const keeping = (test) => (next) => (state, x) => (test(x) ? next(state, x) : state);

function fold(items, state, step) {
  for (const item of items) state = step(state, item);
  return state;
}

function sumOfSquaresAbove(items, limit) {
  const step = keeping((x) => x > limit)(mapping((x) => x * x)((sum, x) => sum + x));
  return fold(items, 0, step);
}

const items = Array.from({ length: 100 }, (_, i) => i);
for (let round = 1; round <= 3; round++) {
  const start = performance.now();
  let total = 0;
  for (let i = 0; i < 200000; i++) total += sumOfSquaresAbove(items, i % 100);
  console.log(`round ${round}: ${total} in ${(performance.now() - start).toFixed(1)} ms`);
}
