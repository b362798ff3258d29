// A small typed array holds its own elements, and gets a buffer only when one is asked for.
const attempt = (action) => {
  try {
    return String(action());
  } catch (error) {
    return error.name;
  }
};

// Buffers and parts outlive the arrays that they came from.
const kept = [];
function make(i) {
  const vector = new Float64Array(4);
  vector[1] = i;
  const bytes = new Uint8Array(i % 9).fill(i);
  if (i % 1000 === 7) kept.push(vector.subarray(1, 3), new Uint8Array(bytes.buffer), new DataView(vector.buffer, 8));
  return vector[1] + vector[3] + bytes.length;
}
let total = 0;
for (let i = 0; i < 30000; i++) total += make(i);
console.log(total, kept.slice(0, 9).map((view) => view.getFloat64?.(0, true) ?? view.join()));

const operations = {
  construct: (a, x, y) => new Int16Array(x, y),
  view: (a, x, y) => new Int16Array(a.buffer, x, y),
  dataView: (a, x, y) => new DataView(a.buffer, x, y).byteLength,
  buffer: (a, x) => new ArrayBuffer(x).byteLength,
  subarray: (a, x, y) => ((part) => [part.constructor.name, part.byteOffset, part.byteLength, part])(a.subarray(x, y)),
  slice: (a, x, y) => ((copy) => [copy.constructor.name, copy.buffer === a.buffer, copy])(a.slice(x, y)),
  fill: (a, x, y) => a.fill(x, y),
  copyWithin: (a, x, y) => a.copyWithin(x, y),
  setArray: (a, x, y) => (a.set([7, x], y), a),
  setPart: (a, x, y) => (a.set(a.subarray(1, 4), y), a),
  set: (a, x, y) => (a.set(x?.length ? x : [], y), a),
};
const fresh = () => Int16Array.of(1, 2, 3, 4, 5, 6);
const odd = [undefined, 0, -2, 3, 5, 1.5, -0.5, NaN, Infinity, "2", 1n, [1, 2.5, 70000], [1, , 2], Float32Array.of(1.5), new BigInt64Array(0)];
function report(name, receivers) {
  let hash = 0;
  for (const receiver of receivers) {
    for (const x of odd) {
      for (const y of odd.slice(0, 10)) {
        for (const unit of attempt(() => operations[name](receiver(), x, y))) hash = (hash * 31 + unit.charCodeAt(0)) | 0;
      }
    }
  }
  console.log(name, hash);
}
class Samples extends Int16Array {}
const elastic = () => new Int16Array(new ArrayBuffer(12, { maxByteLength: 20 }));
for (const name in operations) {
  for (let i = 0; i < 3000; i++) operations[name](fresh(), 2, 2);
  report(name, [fresh, () => Samples.from(fresh()), elastic, () => Object.assign(fresh(), { constructor: undefined })]);
}

// Searches compare bytes, and conversions go by blocks.
const kinds = [Int8Array, Uint8ClampedArray, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array];
const samples = [0, -0, NaN, 1.5, 0.1, -1, 255, 2 ** 31, -Infinity];
const long = Array.from({ length: 300 }, (_, i) => (i % 31 === 7 ? samples[(i / 31) | 0] : i + 2));
const search = (array, value, from) => [array.indexOf(value, from), array.lastIndexOf(value), +array.includes(value, from)];
for (let i = 0; i < 3000; i++) search(fresh(), 3, 1);
for (const Kind of kinds) {
  const array = new Kind(long);
  const sums = kinds.map((Other) => [...Other.from(array)].reduce((sum, x) => (sum * 3 + x) | 0, 0));
  console.log([...samples, 301, "1", 1n].map((value) => search(array, value, 9)).join(" "), sums.join());
}
for (const Kind of [BigInt64Array, BigUint64Array]) {
  console.log([-1n, 2n ** 64n - 1n, 2n ** 64n, 0].map((value) => search(Kind.of(0n, -1n), value, 0)).join(" "));
}
Float32Array.prototype[Symbol.iterator] = Float32Array.prototype.keys;
console.log([...new Float32Array(2)], Int8Array.from(new Float32Array(2)));

// Detaching reaches the array itself, and each view, however old.
function detachWhileReading(array, when) {
  let seen = 0;
  for (let i = 0; i < 4; i++) {
    if (i === when) seen += new Int16Array(array.buffer.transfer())[5];
    seen += array[i] ?? 100;
  }
  return seen;
}
for (let i = 0; i < 5000; i++) detachWhileReading(fresh(), -1);
console.log(detachWhileReading(fresh(), 2), kept[0].length, kept[0].buffer.transfer().byteLength, kept[0].length);
console.log(attempt(() => kept[2].byteLength), kept[3].length);
const detached = () => ((array) => (array.buffer.transfer(), array))(fresh());
for (const name of ["view", "dataView", "subarray", "slice", "fill", "copyWithin", "setArray"]) report(name, [detached]);

const cut = (array) => [array.subarray(1), array.slice(1), array.map((x) => x)].map((part) => part.constructor.name);
for (let i = 0; i < 5000; i++) cut(fresh());
Object.defineProperty(Int16Array, Symbol.species, { value: Samples, configurable: true });
console.log(cut(fresh()), cut(new Uint8Array(2)));
Uint8Array.prototype.constructor = Int8Array;
console.log(cut(new Uint8Array(2)));

// A source that does not fit is reported before one of the wrong content.
for (const offset of [0, 5]) {
  try { new Int32Array(2).set(new BigInt64Array(2), offset); } catch (error) { console.log(error.name); }
}
