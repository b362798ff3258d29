// Literals with small integer keys, as compilers of ML languages write their variants.
const makers = {
  last: (x) => ({ tag: 1, 0: x }),
  first: (x) => ({ 0: x, 1: [x], tag: 2 }),
  gaps: (x) => ({ 2: x, 0: -x, 6: x, 7: x }),
  high: (x) => ({ 6: x, a: 1, b: 2, c: 3, d: 4, e: 5 }),
  twice: (x) => ({ 0: 1, 0: x }),
  spread: (x) => ({ ...(x & 1 ? { 1: "one" } : { a: 1 }), 0: x }),
  accessor: (x) => ({ get 1() { return "got"; }, 0: x }),
  inherits: (x) => ({ __proto__: { 1: "inherited", set 0(value) { throw value; } }, 0: x }),
  field: (x) => new Fields(x),
};
class Fields extends function (x) { if (x === 5) Object.preventExtensions(this); this.x = x; } {
  0 = this.x;
}
function use(object, late) {
  const sum = object[0];
  if (!late) return sum;
  object.later = "named";
  object[3] = {};
  delete object[0];
  return `${sum} ${object[1]} ${object[2]} ${JSON.stringify(object)}`;
}
for (const [name, make] of Object.entries(makers)) {
  const kept = [];
  const run = new Function("make", "use", "kept", `// ${name}
    return (i, late) => { kept[i & 63] = make([i]); return use(make(i * 2), late); }`)(make, use, kept);
  for (let i = 0; i < 20000; i++) run(i, false);
  console.log(name, run(7, true), JSON.stringify(kept[3]));
}
try {
  makers.field(5);
} catch (error) {
  console.log(error.name);
}
