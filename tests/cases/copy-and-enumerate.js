// Spread, rest, Object.assign, listings and for-in work from shapes. Then the objects stop being plain.
const WARM = 20000;
function show(label, value) { console.log(label, typeof value === "object" ? JSON.stringify(value) : String(value)); }
function attempt(label, action) { try { show(label, action()); } catch (error) { show(label, error.name); } }
function warm(action) { for (let i = 0; i < WARM; i++) action(i); }

const tag = Symbol("tag");
const usual = (i) => ({ id: i, name: "n", [tag]: 1, score: 0.5 });
const wide = Object.fromEntries(Array.from({ length: 20 }, (_, i) => ["k" + i, i]));
class Point { #hidden = 1; id = 1; x = 2; }
const odd = [
  { id: 1, get name() { delete this.score; return "got"; }, score: 2 },
  Object.defineProperty({ id: 1 }, "name", { value: "hidden" }),
  Object.assign(usual(1), { 0: "first" }),
  Object.freeze(usual(2)),
  Object.create(usual(3)),
  JSON.parse('{"id":1,"__proto__":2}'),
  new Point(), wide, Object.freeze({ ...wide }), [4, 5], "ab", 7, null, undefined,
  new Proxy(usual(4), { ownKeys: () => ["id"] }),
];
const copiers = {
  spread: (o) => ({ ...o, score: 1, extra: 2 }),
  later: (o) => ({ name: 0, ...o, ...o }),
  rest: ({ id, ...others }) => others,
  assign: (o) => Object.assign({}, o, { extra: 1 }, undefined, { more: 2 }),
  keys: (o) => Object.keys(o),
  values: (o) => Object.values(o),
  entries: (o) => Object.entries(o),
};
for (const [name, copy] of Object.entries(copiers)) {
  warm((i) => copy(usual(i)));
  show(name, [copy(usual(0)), copy(usual(0))[tag]]);
  for (const source of odd) {
    attempt(name, () => {
      const result = copy(source);
      result.added = 1;
      return [result, Object.isExtensible(result), Reflect.ownKeys(result).length];
    });
  }
}

function merge(o) { return Object.assign({}, o); }
function mergeInto(target, o) { return Object.assign(target, o); }
warm((i) => { merge(usual(i)); mergeInto({ id: 0 }, usual(i)); });
attempt("frozen target", () => mergeInto(Object.freeze({ id: 0 }), usual(1)));
Object.defineProperty(Object.prototype, "name", { set(value) { this.renamed = value; }, configurable: true });
show("setter", [merge(usual(1)), mergeInto({ id: 0 }, usual(1)), copiers.spread(usual(1))]);
delete Object.prototype.name;

// An exit has to rebuild a copy, and storage, that were never made.
function unescaped(o, isLate) {
  const copy = { ...o };
  copy.a = 1, copy.b = 2, copy.c = 3, copy.d = 4, copy.e = o;
  return isLate ? copy : copy.d + copy.id;
}
warm((i) => unescaped(usual(i), false));
show("rebuilt", unescaped(usual(1), true));

function visit(o, other, during) {
  let text = "";
  for (const key in o) {
    during(o, key);
    text += key + (Object.prototype.hasOwnProperty.call(o, key) ? "=" : "^") + o[key] + "/" + other[key] + " ";
  }
  return text;
}
const nothing = () => {};
const table = () => Object.fromEntries(Array.from({ length: 40 }, (_, i) => ["k" + i, i]));
const aTable = table();
warm((i) => visit(i % 50 ? usual(i) : aTable, usual(1), nothing));
show("other shape", visit(usual(1), { score: 9, id: 8 }, nothing));
show("deleted", visit(usual(1), "text", (o) => delete o.score));
show("deleted own", visit(usual(1), 1, (o, key) => delete o[key]));
show("added", visit(usual(1), [], (o) => { o.more = 1; o.score = 2; }));
show("redefined", visit(usual(1), {}, (o) => Object.defineProperty(o, "score", { get: () => "got" })));
show("table", visit(table(), {}, (o, key) => { if (key === "k1") for (let i = 2; i < 38; i++) delete o["k" + i]; }));
show("elements", visit([1, 2, 3], {}, (o) => o.pop()));
show("arguments", visit((function (a, b) { return arguments; })(1, 2), {}, (o) => delete o[1]));
show("inherited", visit(Object.create(usual(1)), {}, (o) => delete Object.getPrototypeOf(o).score));
for (const source of odd) show("odd", visit(source, {}, nothing));
Object.prototype.everywhere = 1;
show("prototype", visit(usual(1), {}, nothing));
