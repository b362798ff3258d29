// Dense integer keys on ordinary objects, in native code.
function tally(counts, key) {
  counts[key] = (counts[key] ?? 0) + 1;
  return key + 1 in counts;
}
function fill(counts, n) {
  let neighbours = 0;
  for (let i = 0; i < n; i++) neighbours += tally(counts, (i * 7) % 23);
  return `${neighbours} ${Object.entries(counts).join(" ")}`;
}
for (let i = 0; i < 10; i++) fill({}, 30);
console.log(fill({}, 30));

// A hole is filled before the first key, after the keys were listed.
const late = { 20: 1 };
console.log(Object.keys(late).join(), fill(late, 3));
console.log(fill(Object.freeze({ 7: 1 }), 3), fill(Object.preventExtensions({ 7: 1 }), 3));
console.log(fill({ 7: 1, 900000: 1 }, 3), fill(Object.create({ 7: 10 }), 3), fill(Object.create(null), 3));
const named = { 3: 1, "-1": 5 };
console.log(tally(named, -1), tally(named, -2), JSON.stringify(named));

// Old objects keep the new values that are stored in them.
function keep(table, key) {
  table[key] = { key };
}
const table = { 50: { key: 50 } };
for (let i = 0; i < 2000; i++) keep(table, i % 50);
console.log(Object.values(table).reduce((sum, item) => sum + item.key, 0));

let stored;
Object.defineProperty(Object.prototype, 14, { get: () => 100, set: (value) => (stored = value), configurable: true });
console.log(fill({ 20: 1 }, 3), stored);
