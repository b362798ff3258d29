// A fresh closure takes properties before it has made its own three, and nothing shows that.
function arrow(i) {
  const f = (a, b) => a + b + i;
  f.first = i;
  f.second = "two";
  return f;
}
function constructor(i) {
  const F = function (a) { this.a = a; };
  F.first = i;
  return Object.assign(F, { second: 2, third: 3, fourth: 4, fifth: 5, [Symbol.for("sixth")]: 6 });
}
const own = (f) => Reflect.ownKeys(f).map(String).filter((key) => key !== "arguments" && key !== "caller").join();
const uses = {
  reads: (f) => `${f.first} ${f.second} ${f.missing} ${"first" in f}`,
  name: (f) => `${f.first} ${f.name} ${f.length} ${f.first} ${f.second}`,
  keys: own,
  enumerable: (f) => Object.keys(f).join() + JSON.stringify({ ...f }),
  forIn(f) {
    let text = "";
    for (const key in f) text += key + f.length + f[key];
    return text;
  },
  deletes: (f) => (delete f.first, `${f.first} ${f.second} ${own(f)}`),
  deletesLast: (f) => (delete f.second, (f.later = 1), own(f)),
  redefines: (f) => (Object.defineProperty(f, "first", { get: () => "got", enumerable: false }), f.first + f.name + own(f)),
  freezes: (f) => (Object.freeze(f), (f.first = -1), `${f.first} ${Object.isFrozen(f)} ${own(f)}`),
  inherits: (f) => `${Object.create(f).second} ${Object.setPrototypeOf(f, null).first} ${f.length}`,
  binds: (f) => `${f.bind(null, 1).length} ${f.bind().name} ${f.first}`,
  elements: (f) => ((f[0] = 1), `${own(f)} ${f.second}`),
  constructs: (f) => (f.prototype ? `${new f(f.first).a} ${f.prototype.constructor === f} ${f.fifth}` : f(1, 2)),
  renames: (f) => ((f.name = "other"), (f.length = 9), `${f.name} ${f.length} ${f.first}`),
  grows(f) {
    for (const key of "abcdefghijklmnopqrstuvwxyz") f[key] = key;
    return f.z + f.name + f.first + own(f).length;
  },
};
for (const make of [arrow, constructor]) {
  for (const [name, use] of Object.entries(uses)) {
    const results = new Set();
    for (let i = 0; i < 1500; i++) results.add(use(make(7)));
    console.log(name, [...results].join(" | "));
  }
}
