// Each site is warmed up, and then something that its cache relied on changes.
const log = (...values) => console.log(values.map(String).join(" "));
function warm(run) { for (let i = 0; i < 300; i++) run(); return run(); }
function attempt(run) { try { return run(); } catch (error) { return error.name; } }

{
  const top = { x: 1 }, middle = Object.create(top), leaf = Object.create(middle), read = () => leaf.x;
  const changes = [
    () => { top.x = 2; }, () => { middle.x = 3; }, () => { delete middle.x; },
    () => Object.defineProperty(top, "x", { get: () => 4, configurable: true }),
    () => Object.defineProperty(top, "x", { get: () => 5 }), () => { delete top.x; },
    () => Object.setPrototypeOf(middle, { x: 6 }), () => Object.setPrototypeOf(top, { x: 7 }),
    () => Object.setPrototypeOf(middle, new Proxy({}, { get: () => 8 })), () => Object.setPrototypeOf(leaf, top),
  ];
  log("inherited", warm(read), changes.map(change => (change(), warm(read))));
}
{
  const parent = {}, make = () => { const o = Object.create(parent); o.y = 1; return Object.keys(o).length; };
  const before = warm(make);
  Object.defineProperty(parent, "y", { set() {}, configurable: true });
  const withSetter = warm(make);
  Object.defineProperty(parent, "y", { value: 0, writable: false });
  const readOnly = warm(make);
  delete parent.y;
  log("adding", before, withSetter, readOnly, warm(make));
}
{
  const table = {}, read = () => table.k70, missing = () => table.later, write = () => { table.k71 = "new"; };
  for (let i = 0; i < 100; i++) table["k" + i] = i;
  const before = [warm(read), warm(missing), warm(write)];
  table.later = "here";
  for (let i = 0; i < 70; i++) delete table["k" + i], read(), write();
  Object.freeze(table);
  warm(() => { table.k70 = 0; });
  log("table", before, warm(read), warm(missing), table.k71, Object.keys(table).length);
}
{
  const holder = { method: () => 1 }, child = Object.create(holder), set = value => { holder.method = value; };
  warm(() => set(() => 2));
  const first = warm(() => child.method());
  set(() => 3);
  log("stored before it was a prototype", first, warm(() => child.method()));
}
{
  function Wide(count) { for (let i = 0; i < count; i++) this["p" + i] = i; }
  const sums = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 5, 50, 200].map(count => Object.values(new Wide(count)).reduce((a, b) => a + b));
  Wide.prototype = { tag: "new" };
  log("instances", sums, new Wide(1).tag, new Wide(1) instanceof Wide);
}
{
  globalThis.shadowed = 1;
  const read = () => attempt(() => shadowed), results = [warm(read)];
  Object.defineProperty(globalThis, "shadowed", { get: () => 2 });
  results.push(warm(read));
  delete globalThis.shadowed;
  log("global", results, warm(read));
}
{
  const shapes = Array.from({ length: 12 }, (_, i) => ({ ["a" + i]: i, __proto__: { inherited: i } }));
  const sum = () => shapes.reduce((total, o) => total + o.inherited, 0), before = warm(sum);
  Object.getPrototypeOf(shapes[11]).inherited = 100;
  shapes[10].inherited = 1000;
  log("megamorphic", before, warm(sum));
}
{
  const o = { a: 1, b: 2, c: 3 }, keys = () => { const seen = []; for (const key in o) seen.push(key); return seen.join(""); };
  const before = warm(keys), visited = [];
  Object.prototype.z = 0;
  const inherited = keys();
  delete Object.prototype.z;
  for (const key in o) visited.push(key), delete o.b;
  log("for-in", before, inherited, visited, keys());
}
{
  const backwards = [];
  for (let i = 4999; i >= 0; i--) backwards[i] = { i };
  const far = { 5: "a", 4000000000: "b", 4294967295: "c", 1: "d" }, holey = [0, , 2], hole = () => holey[1];
  const before = warm(hole);
  Array.prototype[1] = "through";
  log("elements", backwards.every((o, i) => o.i === i), Object.keys(far), before, warm(hole), holey.slice(1)[0]);
}
