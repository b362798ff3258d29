// Each accessor is warmed up, and then meets odd indices, values, receivers and buffers.
const types = ["Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64", "BigInt64", "BigUint64"];
const attempt = (action) => {
  try {
    return String(action());
  } catch (error) {
    return error.name;
  }
};
const hex = (buffer) => Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");

let serial = 0;
function warmed(type, order) {
  const get = new Function("view", "at", "little", `return view.get${type}(at, ${order}); // ${serial++}`);
  const set = new Function("view", "at", "value", "little", `view.set${type}(at, value, ${order}); // ${serial++}`);
  const view = new DataView(new ArrayBuffer(16));
  for (let i = 0; i < 200; i++) {
    set(view, i & 7, type.startsWith("Big") ? 5n : 5, i & 1);
    get(view, i & 7, i & 1);
  }
  return { get, set };
}

for (const type of types) {
  const values = type.startsWith("Big") ? [-2n, 0x8899aabbccddeeffn, 3n ** 50n, "7", 1] : [-2, 0x8899aabb, 1.5, "7", 1n];
  for (const order of ["true", "undefined", "little"]) {
    const seen = [];
    const buffer = new ArrayBuffer(14);
    const view = new DataView(buffer, 1, 12);
    const { get, set } = warmed(type, order);
    for (let at = 0; at < 14; at++) seen.push(attempt(() => set(view, at, values[at % 2], at & 2)));
    for (let at = 0; at < 14; at++) seen.push(attempt(() => get(view, at, at & 1)));
    for (const value of values) seen.push(attempt(() => (set(view, 1, value, "yes"), get(view, 1, ""))));
    for (const at of [-1, 1.5, "2", undefined, 2 ** 31]) seen.push(attempt(() => get(view, at, true)));
    console.log(type, order, hex(buffer), seen.join().replaceAll("undefined", "").replaceAll("Error", ""));
  }
  const short = new DataView(new ArrayBuffer(8), 8);
  console.log([short, new Uint8Array(16), {}, 1].map((odd) => attempt(() => warmed(type, "true").get(odd, 0))).join());
}

// The bits of a NaN must not pass for another value, whether or not they are known.
const scratch = new DataView(new ArrayBuffer(8));
function nanFromBits() {
  scratch.setBigUint64(0, 0xfffe000000000001n);
  const double = scratch.getFloat64(0);
  scratch.setUint32(0, 0xffffffff, true);
  return [double, scratch.getFloat32(0, true)];
}
// A store through one view shows through another, at any offset.
const words = new Int32Array(scratch.buffer);
function overlap(value) {
  words[1] = 0;
  scratch.setInt32(1, value, true);
  return words[1] + scratch.getInt16(3, true);
}
function sum(view, change) {
  let total = 0;
  for (let at = 0; at < view.byteLength; at++) {
    total += view.getUint8(at) + 1;
    if (at === 2) change();
  }
  return total;
}
const elastic = new ArrayBuffer(8, { maxByteLength: 32 });
const tracking = new DataView(elastic, 2);
const fixed = new DataView(elastic, 2, 4);
const nothing = () => {};
for (let i = 0; i < 20000; i++) nanFromBits(), overlap(i), sum(tracking, nothing), sum(fixed, nothing);
console.log(nanFromBits(), overlap(0x12345678));
console.log(sum(tracking, () => elastic.resize(20)), sum(fixed, nothing), sum(tracking, () => elastic.resize(5)));
console.log(attempt(() => sum(fixed, nothing)), attempt(() => fixed.byteOffset));
for (let i = 0; i < 20000; i++) sum(tracking, nothing);
console.log(sum(tracking, () => elastic.resize(9)), sum(fixed, nothing), attempt(() => sum(fixed, () => elastic.transfer())));
scratch.buffer.transfer();
console.log(attempt(nanFromBits), attempt(() => overlap(1)));

const first = (view) => view.getUint8(0);
const plain = new DataView(Uint8Array.of(9).buffer);
for (let i = 0; i < 20000; i++) first(plain);
DataView.prototype.getUint8 = () => "patched";
console.log(first(plain));
