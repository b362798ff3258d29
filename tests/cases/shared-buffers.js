// Atomics and plain accesses see each other's stores, also across a buffer's growth.
const buffer = new SharedArrayBuffer(8, { maxByteLength: 4096 });
const counts = new Int32Array(buffer);
function step(i) {
  const before = counts[1];
  Atomics.add(counts, 1, i);
  counts[0]++;
  return counts[1] - before + Atomics.load(counts, 0);
}
let sum = 0;
for (let i = 0; i < 3000; i++) {
  if (i === 2000) buffer.grow(4096);
  sum += step(i);
}
console.log(sum, counts.length, counts[1]);
console.log(Atomics.wait(counts, 2, 0, 1), Atomics.wait(counts, 2, 1), Atomics.notify(counts, 2));
const bytes = new Int8Array([-1]);
console.log(Atomics.compareExchange(bytes, 0, 255, 300), bytes[0]);
new Int32Array(structuredClone(buffer))[3] = 7;
console.log(counts[3], new SharedArrayBuffer(2));
