// Sites with many shapes or names probe the stub caches in native code. Then the cached answers go out of date.
const WARM = 20000;
function show(label, value) { console.log(label, typeof value === "object" ? JSON.stringify(value) : String(value)); }
function attempt(label, action) { try { show(label, action()); } catch (error) { show(label, error.name); } }
function warm(action) { for (let i = 0; i < WARM; i++) action(i); }

class Base { kind() { return "base"; } }
Base.prototype.inherited = 1;
function makeAll() {
  return Array.from({ length: 24 }, (_, i) => {
    const object = i % 2 ? new (class extends Base {})() : {};
    for (let j = 0; j < i % 9; j++) object["pad" + i + "_" + j] = j;
    object.own = i;
    return object;
  });
}
const all = makeAll();

function read(o) { return o.own + ":" + o.inherited + ":" + o.absent; }
warm((i) => read(all[i % 24]));
show("read", read(all[7]));
Base.prototype.inherited = 2;
Base.prototype.absent = 3;
show("prototype changed", read(all[7]) + " " + read(all[8]));
Object.setPrototypeOf(Object.getPrototypeOf(all[7]), { absent: 4 });
show("chain changed", read(all[7]));
Object.defineProperty(Base.prototype, "inherited", { get() { return this.own * 10; } });
show("getter", read(all[9]));
for (const odd of [null, 5, "text", new Proxy({}, { get: (_, key) => key })]) attempt("odd receiver", () => read(odd));

// The second load may stand for the first only while nothing is stored.
function twice(o, other) { const first = o.own; other.own = -first; return first + ":" + o.own; }
function twiceAbsent(o, other) { const first = o.later; other.later = 1; return first + ":" + o.later; }
function lengths(o, list) { const first = o.length; list.push(1); return first + ":" + o.length; }
const spare = { own: 0 };
warm((i) => { twice(all[i % 24], spare); twiceAbsent(all[i % 24], { a: 1 }); lengths(i % 25 < 24 ? all[i % 25] : [], []); });
const blank = { a: 1 }, list = [1];
spare.own = 5;
show("aliased", [twice(spare, spare), twiceAbsent(blank, blank), lengths(list, list)]);

const names = ["own", "inherited", "absent", "toString", "pad3_1"];
function ask(o, key) { return [typeof o[key], key in o, Object.hasOwn(o, key), {}.hasOwnProperty.call(o, key)].join(); }
const plain = all.filter((_, i) => i % 2 === 0);
warm((i) => ask(plain[i % 12], names[i % 5]));
for (const key of [...names, "o".concat("wn"), 0, "0", undefined, Symbol.iterator, { toString: () => "own" }]) {
  show("ask", [plain[1], [7], new Uint8Array(1), function (a) {}].map((o) => ask(o, key)).join(" "));
}
show("lazy", ["length", "name", "prototype"].map((key) => ask((a, b) => a, key)).join(" "));
show("trap", ask(new Proxy({}, { has: () => true }), "own"));
attempt("primitive", () => ask("text", "length"));

const table = Object.fromEntries(Array.from({ length: 100 }, (_, i) => ["key" + i, i]));
const tableKeys = Object.keys(table);
function find(key) { return table[key]; }
warm((i) => find(tableKeys[i % 100]));
for (let i = 0; i < 90; i++) delete table["key" + i];
table.key3 = "back";
show("table", ["key2", "key3", "key95", "valueOf"].map((key) => typeof find(key) + (find(key) === 95)));

function write(o, value) { "use strict"; o.own = value; o.added = value; return o; }
function writeKey(o, key, value) { "use strict"; o[key] = value; return o; }
warm((i) => { write({ ...plain[i % 12] }, i); writeKey({ ...plain[i % 12] }, names[i % 3], i); });
attempt("frozen", () => write(Object.freeze({ ...plain[0] }), 1));
attempt("closed", () => writeKey(Object.preventExtensions({ ...plain[0] }), "absent", 1));
Object.defineProperty(Object.prototype, "added", { set(value) { show("setter", value); }, configurable: true });
Object.defineProperty(Object.prototype, "absent", { value: 0, configurable: true });
show("write", write({ ...plain[0] }, 6));
attempt("read-only", () => writeKey({ ...plain[0] }, "absent", 1));
show("table setter", Object.hasOwn(writeKey(table, "added", 7), "added"));
show("proto key", Object.getPrototypeOf(writeKey({ ...plain[0] }, "__proto__", null)));
delete Object.prototype.added;
delete Object.prototype.absent;

class Stamp extends class { constructor(o) { return o; } } {
  #mark = 1;
  field = 2;
  static read(o) { return o.#mark; }
  static bump(o) { o.#mark = 5; }
}
warm((i) => { const o = new Stamp({ ...plain[i % 12] }); Stamp.bump(o); Stamp.read(o); });
const stamped = new Stamp({ ...plain[0] });
attempt("stamped twice", () => new Stamp(stamped));
attempt("unstamped read", () => Stamp.read({ ...plain[0] }));
attempt("unstamped write", () => Stamp.bump({ ...plain[0] }));
attempt("inherited stamp", () => Stamp.read(Object.create(stamped)));

function classify(o) { return (o instanceof Base) + ":" + (Object.getPrototypeOf(o) === Object.prototype); }
warm((i) => classify(all[i % 24]));
show("classify", [all[3], all[7], all[2], Object.create(null), 5].map(classify));
show("through a proxy", classify(Object.create(new Proxy({}, { getPrototypeOf: () => Base.prototype }))));
show("a proxy", classify(new Proxy({}, { getPrototypeOf: () => Object.prototype })));

// Deleting from a small record moves its later values down.
function without(o) { delete o.b; return o.a + ":" + o.b + ":" + o.c + ":" + o.d; }
warm((i) => without({ a: i, b: 2, c: 3, d: 4 }));
show("deleted", without({ a: 1, b: 2, c: 3, d: 4 }));

const spelled = ["ow", "n"].join("");
function bySpelling(o, key) { return o[spelled] + ":" + o[key]; }
warm(() => bySpelling(plain[1], ["ow", "n"].join("")));
show("spelled", [bySpelling(plain[1], "own"), bySpelling(plain[1], ["pad2", "_1"].join("")), bySpelling(plain[2], 5)]);

function forward(f, o) { return f.call(o, "own") + ":" + f.apply(o, ["own"]); }
warm((i) => forward({}.hasOwnProperty, plain[i % 12]));
show("forwarded", [forward(String, null), forward({ call: () => 1, apply: () => 2 })]);

const exported = { get value() { return 1; } };
function getters(o) { return exported.value + ":" + o.value; }
const withGetter = (i) => Object.defineProperty({}, "value", { get: () => i, configurable: true });
warm((i) => getters(withGetter(i)));
Object.defineProperty(exported, "value", { get: () => 2 });
show("own getters", getters(Object.defineProperty(withGetter(1), "value", { get: undefined })));

function describe(value) {
  const type = typeof value;
  return (type === "object" ? "O" : type === "function" ? "F" : type) + Object.prototype.toString.call(value);
}
const values = [1, 0.5, "a", true, false, null, undefined, 1n, Symbol(), [], {}, describe, /x/, new Date(0), new Map()];
warm((i) => describe(values[i % values.length]));
Number.prototype[Symbol.toStringTag] = "Count";
show("types", [...values, new Proxy([], {}), Object(true), { get [Symbol.toStringTag]() { return "Got"; } }].map(describe));
