var trail = [], kept = [], rare = false, gi = 3, gd = 0.5;
let li = 7;
// It is 1 in a phase's last run, when the code is compiled, and no watchpoint or type tells of the change.
const late = new Int32Array(1);
function show(v, seen) {
  with ({}) {
    if (typeof v === "function") return "fn";
    if (typeof v !== "object" || v === null) return Object.is(v, -0) ? "-0" : (typeof v)[0] + String(v).slice(0, 60);
    if (seen.includes(v)) return "#" + seen.indexOf(v);
    if (v instanceof Error || seen.length > 20) return v.name;
    seen.push(v);
    return "{" + Object.keys(v).slice(0, 20).map((k) => k + ":" + show(Object.getOwnPropertyDescriptor(v, k).value, seen)) + "}";
  }
}
function see(v) { with ({}) trail.push(show(v, [])); }
function phase(runs, body) {
  with ({}) {
    for (var i = 0; i < runs; i++) try { late[0] = i == runs - 1; see(body(i)); } catch (e) { see(e); }
    var text = trail.join() + show(kept, []), hash = 0;
    for (var i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;
    console.log(hash + " " + trail.slice(-1));
    trail = [], kept = [];
  }
}
class P {
  constructor(x, y) { this.x = x; this.y = y; }
  get sum() { return this.x + this.y; }
  set sum(v) { this.x = v - this.y; }
  m(k) { return this.x * 2 + k; }
  map(f) { return new P(f(this.x), this.y); }
}
class Q extends P {
  #z = 1;
  constructor(x, y) { super(y, x); this.w = x; }
  m(k) { return super.m(k) - this.#z++; }
  map() { return this; }
}
function Old(x, y) { this.x = x; this.y = y; if (rare) return new P(y, x); }
Old.prototype = Object.create(P.prototype);
var helper = (x, y) => x + y;
function each(items, visit) { for (let i = 0; i < items.length && i < 9; i++) visit(items[i], i); }
function fold(items, state, step) { each(items, (item) => { state = step(state, item); }); return state; }
const compose = (f, g) => (x, y) => f(g(x, y), y);
const counter = (n) => ({ next: () => (n-- > 0 ? { value: n, done: false } : { done: true }), [Symbol.iterator]() { return this; } });
const shared = new P(1, 2), i32 = new Int32Array(8), u8 = new Uint8Array(i32.buffer, 4, 12), f64 = new Float64Array(8);
const clamped = new Uint8ClampedArray(8), u32 = new Uint32Array(8), f32 = new Float32Array(f64.buffer, 8, 8);
