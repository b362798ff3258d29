// Lenses and currying over small immutable records, with rest and spread arguments.
// expect: 26592:68
const lens = (get, set) => ({ get, set, over: (f) => (whole) => set(f(get(whole)), whole) });
const through = (outer, inner) => lens((w) => inner.get(outer.get(w)), (v, w) => outer.set(inner.set(v, outer.get(w)), w));
const pipe = (...steps) => (x) => steps.reduce((value, step) => step(value), x);
const partial = (f, ...first) => (...rest) => f(...first, ...rest);
const position = lens((p) => p.position, (v, p) => ({ position: v, health: p.health }));
const health = lens((p) => p.health, (v, p) => ({ position: p.position, health: v }));
const x = through(position, lens((v) => v.x, (n, v) => ({ x: n, y: v.y })));
const add = (a, b) => (a + b) & 0xffff;
function oneRound() {
  let player = { position: { x: 0, y: 1 }, health: 100 };
  for (let i = 0; i < 1000000; i++) player = pipe(x.over(partial(add, i & 7)), health.over((h) => (h + i) & 255))(player);
  return player.position.x + ":" + player.health;
}
