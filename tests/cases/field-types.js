// A field of a class's instances is loaded with no test while it has only held numbers. Each way of storing must tell.
const stores = {
  named: (o, v) => { o.x = v; },
  keyed: (o, v) => { for (const key of ["y", "x"]) o[key] = key === "x" ? v : 2; },
  assign: (o, v) => Object.assign(o, { x: v }),
  define: (o, v) => Object.defineProperty(o, "x", { value: v }),
  reflect: (o, v) => Reflect.set(o, "x", v),
  proxy: (o, v) => { new Proxy(o, {}).x = v; },
  readded: (o, v) => { delete o.y; delete o.x; o.x = v; o.y = 2; },
  // Deleting `w` moves `label` into the slot that held it.
  moved: (o, v) => { o.x = v; delete o.w; delete o.label; o.label = 1; },
};
for (const [name, store] of Object.entries(stores)) {
  const results = [];
  for (const late of [0.5, -0, "text", undefined, { valueOf: () => 7 }]) {
    // Each case needs a class, and code, of its own.
    const { Point, sum } = new Function(`// ${name} ${results.length}
      class Point { constructor(x) { this.w = 0; this.label = "p"; this.x = x; this.y = 2; } }
      return { Point, sum(p, between) { const first = p.x; between(); return [first + p.y, p.x + p.y, 1 / p.x]; } };`)();
    const nothing = () => {};
    for (let i = 0; i < 4000; i++) {
      const point = new Point(i);
      store(point, i + 1);
      sum(point, nothing);
    }
    const point = new Point(1);
    results.push(sum(point, () => store(point, late)).join(), sum(new Point(late), nothing).join());
  }
  console.log(name, results.join(" "));
}

class Counter { #count = 0; add(step) { return (this.#count += step); } }
const counter = new Counter();
for (let i = 0; i < 30000; i++) counter.add(1);
console.log(counter.add(2 ** 31), counter.add("!"), new Counter().add(1));

// A loop that stores doubles widens its array first. The array may be the one that it reads integers from.
function halve(to, from, count) {
  let sum = 0;
  for (let i = 1; i < count; i++) {
    to[i] = from[i - 1] * 0.5;
    sum += from[i];
  }
  return sum;
}
function scale(to, from) { for (let i = 0; i < to.length; i++) to[i] = from[i] * 1.5 + to[i]; return to; }
const ints = () => Array.from({ length: 40 }, (_, i) => 2 * i + 1);
const doubles = () => ints().map((n) => n + 0.25);
for (let i = 0; i < 3000; i++) { halve(ints(), ints(), 40); scale(new Array(40).fill(0.5), doubles()); }
const both = ints(), untouched = ints();
console.log(halve(both, both, 40), both[3], halve(untouched, ints(), 0), untouched[3]);
const same = doubles();
console.log(scale(same, same)[39], scale(new Array(40).fill(1, 1), doubles()).slice(0, 2).join());
let intercepted;
Object.defineProperty(Array.prototype, 2, { set(value) { intercepted = value; }, configurable: true });
halve(new Array(5), [1, 3, 5, 7, 9], 5);
delete Array.prototype[2];
console.log(intercepted);
