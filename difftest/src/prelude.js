// The harness. A function that has `with` stays in the interpreter, so calls of it are never inlined, and no time goes
// to compiling it. Programs patch built-ins, so it uses only those that it saves here.
const none = { __proto__: null };
const { imul } = Math, { keys: keysOf, getOwnPropertyDescriptor: describe } = Object, asText = String;
const unitAt = Function.prototype.call.bind(String.prototype.charCodeAt);
const whenSettled = Function.prototype.call.bind(Promise.prototype.then);

// `late[0]` is 1 only in a phase's last run, when code is compiled. No watchpoint or type tells of that.
const late = new Int32Array(1);
// Compiled code takes `rare` for a constant. Hooks spend `fuel`, which ends any recursion through them.
var rare = false, fuel = 0, sink;
// What a run leaves in these is part of its result.
var total = 0, counter = 3, ratio = 0.5, out = { a: 0, b: 0 };
let lexical = 7;

let hash = 0, unsettled = 0;
function mixText(text) {
  with (none);
  for (let i = 0; i < text.length && i < 60; i++) hash = (imul(hash, 31) + unitAt(text, i)) | 0;
}
function mix(value, seen) {
  with (none);
  if (typeof value === "number" && value === (value | 0) && value !== 0) hash = (imul(hash, 33) + value) | 0;
  else if (typeof value === "function" || value === globalThis) mixText("opaque");
  else if (value === 0) mixText(asText(1 / value));
  else if (typeof value !== "object" || value === null) mixText((typeof value)[0] + asText(value));
  else if (value instanceof Error) mixText(value.name);
  else {
    for (let earlier = seen; earlier; earlier = earlier.next) if (earlier.value === value) return mix(earlier.depth);
    const depth = seen ? seen.depth + 1 : 1, keys = depth < 4 ? keysOf(value) : [];
    for (let i = 0; i < keys.length && i < 12; i++) {
      mixText(keys[i]);
      mix(describe(value, keys[i]).value, { value, depth, next: seen });
    }
  }
}
function see(value) { with (none); mix(value); }
function watch(promise) {
  with (none);
  const settle = (value) => { with (none); unsettled--; mix(value); };
  whenSettled(promise, settle, settle);
  unsettled++;
}
function opaque(value) { with (none); return value; }
function pick(early, later) { with (none); return late[0] ? later : early; }
function whenLate(action) { with (none); if (late[0]) try { action(); } catch {} }
// An object that gets its properties one by one, so that the later ones are out of line.
function grown(keys, value) {
  with (none);
  const object = {};
  for (let i = 0; i < keys.length; i++) object[keys[i]] = value + i;
  return object;
}
function filled(Type, length, value) {
  with (none);
  const view = new Type(length);
  for (let i = 0; i < length; i++) view[i] = value + i;
  return view;
}

// Each gives an argument from the number of the run. Those in `odd` last for one phase.
const usual = {
  __proto__: null,
  n(i) { with (none); return i + 1; },
  flag(i) { with (none); return i % 2 === 0; },
  p(i) { with (none); return { x: i, y: 2, z: 3 }; },
  f(i) { with (none); return helper; },
  x(i) { with (none); return i / 4 + 0.125; },
  q(i) { with (none); return new P(i, 2); },
  list(i) { with (none); return [3, i, 1, 2]; },
  view(i) { with (none); return i32; },
  text(i) { with (none); return "item" + i; },
};
let odd = { __proto__: usual };
const steps = { __proto__: null, length: 0 };
function change(action) { steps[steps.length++] = { action, runs: 0 }; }
function phase(action, runs, endsLate) { with (none); steps[steps.length++] = { action, runs, endsLate }; }
function run(routine, i) {
  with (none);
  fuel = 12;
  try {
    mix(routine(odd.n(i), odd.flag(i), odd.p(i), odd.f(i), odd.x(i), odd.q(i), odd.list(i), odd.view(i), odd.text(i)));
  } catch (error) {
    mix(error);
  }
  mix(total), mix(counter), mix(ratio), mix(lexical), mix(out.a), mix(out.b);
  total = out.a = out.b = 0;
}
async function play(heat, count = steps.length) {
  with (none);
  for (let step = 0; step < count; step++) {
    const { action, runs, endsLate } = steps[step];
    if (runs === 0) {
      try { action(); } catch {}
      continue;
    }
    for (let left = runs * heat, i = 0; left-- > 0; i = (i + 1) % runs) {
      late[0] = endsLate && left === 0;
      run(action, i);
      for (let tick = 0; unsettled > 0 && tick < 50; tick++) await 0;
    }
    mix(shared), mix(numbers), mix(i32), mix(f64);
    console.log(asText(hash));
    odd = { __proto__: usual };
  }
}
// In a sealed engine, the usual request ends after the first phase of `main`, which alone has 8 runs. An odd one goes
// on. They come once code is proven, again at once, and then so late that a fresh start lies between.
const ODD_REQUESTS = { __proto__: null, 20: true, 23: true, 24: true, 92: true };
function serve(number, heat) {
  with (none);
  let count = 0;
  while (count < steps.length && (steps[count++].runs !== 8 || ODD_REQUESTS[number]));
  play(heat, count);
}

// What programs build on.
class P {
  constructor(x, y) { this.x = x; this.y = y; this.z = 3; }
  get sum() { return this.x + this.y; }
  set sum(value) { this.x = value - this.y; }
  m(k) { return this.x * 2 + k; }
  map(f) { return new P(f(this.x, 1), this.y); }
  static of(x) { return new this(x, 1); }
}
class Q extends P {
  #count = 1;
  constructor(x, y) { super(y, x); this.w = x; }
  m(k) { return super.m(k) - this.#count++; }
  map() { return this; }
}
function Old(x, y) { this.z = 0; this.x = x; this.y = y; if (rare) return new P(y, x); }
Old.prototype = Object.create(P.prototype);
Old.of = P.of;
// Most programs never call it, so it has no feedback where it is inlined.
function unused(x) { counter--; return x; }
var helper = (x, y) => x + y;
function each(items, visit) { for (let i = 0; i < items.length; i++) visit(items[i], i); }
function fold(items, state, step) { each(items, (item) => { state = step(state, item); }); return state; }
const compose = (f, g) => (x, y) => f(g(x, y), y);
const pipe = (...fs) => (x, y) => { for (let i = 0; i < fs.length; i++) x = fs[i](x, y); return x; };
const hooks = [(x) => x + 1, (x) => x * 2];
const boundHelper = helper.bind(null, 2), indexed = { 0: 1, 1: 2, 2: 3, 3: 4 };
const stages = [(x) => x + 1, (x, y) => x - y];
// Closures of one function share a library's scope, until a second library is made.
const library = (scale) => (k) => (x) => x * scale + k;
var scaled = library(2);
const holder = (k) => ({ run: (x) => x + k }), holders = [holder(1), holder(2)];
const chain = (parts) => (x) => { for (let i = 0; i < parts.length; i++) x = parts[i].run(x, 1); return x; };
const chained = chain(holders);
const tagged = (f, tag) => { f.x = tag; f.y = 2; return f; };
const widthOf = (box) => box.x;
function sumOfShapes() {
  with (none);
  let sum = 0;
  for (let i = 0; i < 6; i++) sum += widthOf(grown("abcdef"[i] + "x", i));
  return sum;
}
const countdown = (n) => ({
  next: () => (n-- > 0 ? { value: n, done: false } : { done: true }),
  return() { total++; return {}; },
  [Symbol.iterator]() { return this; },
});
const shared = new P(1, 2), numbers = [4, 5, 6, 7], table = new Map([[1, 2]]), secret = Symbol("secret");
// More shapes than a site remembers, some with their properties out of line or inherited.
const crowd = [new P(1, 2), new Q(3, 4), new Old(5, 6), grown("abcdexyz", 1), grown("zyx", 2), { __proto__: shared }];
crowd.push({ w: 0, x: 1, y: 2, z: 3 }, grown("xabcdefghijklmnopqrstuvABCDEFGHIJKLMNOPQyz", 3));
const i32 = new Int32Array(8), u8 = new Uint8Array(i32.buffer, 4, 12), data = new DataView(i32.buffer);
const f64 = new Float64Array(8), i64 = new BigInt64Array(4), clamped = new Uint8ClampedArray(8);
const elastic = new Int16Array(new ArrayBuffer(16, { maxByteLength: 32 }));
