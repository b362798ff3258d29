// The state monad: every step makes closures and pairs.
// expect: 598254573
const unit = (value) => (state) => [value, state];
const bind = (step, next) => (state) => { const [value, after] = step(state); return next(value)(after); };
const random = (state) => [state & 255, (Math.imul(state, 1103515245) + 12345) >>> 8];
const roll = (bonus) => bind(random, (a) => bind(random, (b) => bind(random, (c) => unit(Math.max(a, b) + c + bonus))));
function oneRound() {
  let seed = 1, total = 0;
  for (let i = 0; i < 2000000; i++) { const [value, after] = roll(i & 3)(seed); total = (total + value) | 0; seed = after ^ i; }
  return total;
}
