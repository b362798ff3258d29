// Integer keys that are far apart, on objects and arrays.
const spread = (target, count, step) => {
  for (let i = 0; i < count; i++) target[((i * 7) % count) * step] = i;
  return target;
};
for (const step of [1, 9, 17, 1009, 400_000]) {
  for (const target of [{}, []]) {
    const keys = Object.keys(spread(target, 500, step)).map(Number);
    const isAscending = keys.every((key, i) => key === i * step);
    console.log(step, keys.length, isAscending, target[step * 7], target[step * 500], target.length);
  }
}

const array = spread([], 500, 1009);
array.length = 3000;
console.log(Object.keys(array).join(), array.length);
for (let i = 0; i < 3000; i++) array[i] = i;
console.log(array.reduce((sum, x) => sum + x), array.pop(), array.length);

// Sparse elements keep their attributes.
const table = spread({}, 10, 5000);
let seen;
Object.defineProperty(table, 5000, { value: "fixed", writable: false });
Object.defineProperty(table, 10000, { set: (value) => (seen = value), get: () => "got" });
Object.defineProperty(table, 15000, { enumerable: false });
table[5000] = table[10000] = table[15000] = "new";
console.log(table[5000], table[10000], seen, table[15000], Object.keys(table).length);
Object.preventExtensions(table);
table[1] = table[20000] = "late";
console.log(table[1], table[20000]);
const short = Object.defineProperty(spread([], 3, 5000), "length", { writable: false });
short[20000] = short[7] = 1;
console.log(short.length, short[20000], short[7]);

// A window of keys that moves upwards.
const waiting = {};
for (let id = 0; id < 20_000; id++) {
  waiting[id] = id;
  delete waiting[id - 3];
}
console.log(Object.keys(waiting).join());
