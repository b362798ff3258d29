// All closures of a function share an outer scope, until one is made in another.
function library(scale) {
  let calls = 0;
  const times = (x) => x * scale;
  return {
    adder: (k) => (x) => (calls++, times(x) + k),
    plain: () => (x) => times(x),
    *steps(n) { for (let i = 0; i < n; i++) yield () => times(i); },
    inLoop() {
      const all = [];
      for (let i = 0; i < 2; i++) all.push(() => times(i + 1));
      return all[1];
    },
    evaluated: (k) => eval("(x) => times(x) + k"),
    calls: () => calls,
  };
}
function use(lib, i) {
  let sum = lib.adder(i)(1) + lib.plain()(2) + lib.inLoop()();
  for (const step of lib.steps(2)) sum += step();
  return sum;
}
const call = (f, x) => f(x);
function heat(lib) {
  let last;
  const kept = [lib.adder(1), lib.adder(2), lib.plain(), lib.plain(), lib.evaluated(1), lib.evaluated(2)];
  for (let i = 0; i < 30000; i++) last = use(lib, i & 3) + call(kept[i % 6], 1);
  return `${last} ${lib.calls()}`;
}
const first = library(10);
console.log(heat(first));
const second = library(100);
console.log(use(second, 0), use(first, 0), call(second.evaluated(5), 1));
console.log(heat(second), heat(first));

// The second scope comes while compiled code of the first is running.
function factory(name) {
  return () => (hook) => {
    const before = name;
    const other = hook();
    return before + (other ? other(() => null) : "") + name;
  };
}
const makeFirst = factory("a");
let text;
for (let i = 0; i <= 30000; i++) text = makeFirst()(() => (i === 30000 ? factory("b")() : null));
console.log(text);

// Only one branch makes a closure, so only that one knows the scope.
function either(k) {
  return (makes) => (makes ? (() => k)() : [0].map(() => k + 1)[0]);
}
const one = either(1);
for (let i = 0; i < 30000; i++) one(true), either(i)(false);
console.log(one(true), one(false), either(5)(false), either(7)(true));

// The first scope dies, and another may get its address.
const scoped = (k) => () => () => k;
for (let round = 0; round < 4; round++) {
  const make = scoped(round);
  let sum = 0;
  for (let i = 0; i < 30000; i++) sum += call(make());
  for (let i = 0; i < 40; i++) new Array(100000).fill(0.5);
  console.log(sum);
}
