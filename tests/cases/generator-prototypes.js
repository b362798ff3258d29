// Generators share a shape until their function's `prototype` is looked at. Nothing may show that.
const base = Object.getPrototypeOf(function* () {}).prototype;
function warm(run) {
  for (let i = 0; i < 300; i++) run(i);
}
// Each call gives a generator function of a place of its own.
let places = 0;
const fresh = () => Function(`return () => function* () { yield ${places++}; }`)()();

function check(round) {
  const results = [];
  const extra = (g) => g.extra;
  const first = (g) => g.next().value;

  // A property that is added later is seen by the generators that exist already, and by no others.
  let f = fresh();
  let g = f();
  const other = fresh()();
  warm(() => extra(g) + extra(other));
  f.prototype.extra = 1;
  results.push(extra(g), extra(f()), extra(other), "extra" in g, extra(Object.create(g)));
  for (const key in g) results.push(key);

  // They keep the first prototype when the property is set.
  f = fresh();
  g = f();
  const original = f.prototype;
  f.prototype = { __proto__: base, extra: 2 };
  results.push(extra(g), extra(f()), g instanceof f, original.isPrototypeOf(g), Object.getPrototypeOf(g) === original);
  f.prototype = null;
  results.push(Object.getPrototypeOf(f()) === base);

  // Asking a generator makes the prototype.
  f = fresh();
  g = f();
  const prototypeOf = (value) => Object.getPrototypeOf(value);
  warm(() => prototypeOf({}));
  results.push(prototypeOf(g) !== base, prototypeOf(g) === f.prototype, f().__proto__ === f.prototype);

  f = fresh();
  g = f();
  warm(() => first(f()));
  f.prototype.next = () => ({ value: "own" });
  results.push(first(g), first(f()));

  f = fresh();
  g = f();
  const isOf = (value, constructor) => value instanceof constructor;
  warm(() => isOf(g, Promise));
  results.push(isOf(g, Object), isOf(g, fresh()), isOf(g, f), g instanceof f);

  // A generator as a prototype, with another prototype, and frozen.
  f = fresh();
  const heir = Object.create(f());
  warm(() => extra(heir));
  f.prototype.extra = 3;
  results.push(extra(heir));
  f = fresh();
  g = Object.setPrototypeOf(f(), base);
  f.prototype.extra = 4;
  results.push(extra(g), Object.getPrototypeOf(g) === base);
  f = fresh();
  g = Object.freeze(Object.assign(f(), { own: 5 }));
  results.push(Reflect.setPrototypeOf(g, base), Reflect.setPrototypeOf(g, f.prototype), g.own, g.next().done);

  // A setter that appears, and a parameter that changes the prototype before the generator is made.
  f = fresh();
  const assign = (target) => (target.extra = 6);
  warm(() => assign(f()));
  g = f();
  Object.defineProperty(f.prototype, "extra", { set: (value) => results.push("set " + value) });
  assign(g);
  function* changing(unused = round % 2 && (changing.prototype = { extra: 7 })) {}
  results.push(extra(changing()), Reflect.ownKeys(f).join("+").includes("#"), String(g));
  return results.join();
}

// Enough rounds that generators stop sharing a shape.
const seen = new Set();
for (let round = 0; round < 6; round++) seen.add(check(round));
for (const line of seen) console.log(line);
