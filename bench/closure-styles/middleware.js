// A chain of middleware, each given a fresh `next`, with an exception handler in the middle.
// expect: 1032741952
const timing = (request, next) => { request.steps++; return next() + 1; };
const guard = (request, next) => { try { return next(); } catch { return -1; } };
const scale = (factor) => (request, next) => next() * factor;
const layers = [timing, guard, scale(2), timing];
function handle(request, handler) {
  const dispatch = (i) => (i < layers.length ? layers[i](request, () => dispatch(i + 1)) : handler(request));
  return dispatch(0);
}
function oneRound() {
  let total = 0;
  for (let i = 0; i < 1000000; i++) total = (total + handle({ id: i & 1023, steps: 0 }, (r) => r.id + r.steps + (i & 3))) | 0;
  return total;
}
