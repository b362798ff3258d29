// Young values are stored into large old arrays and tables, and then moved within them, between collections.
const SIZE = 1500;
let serial = 0;
const fresh = () => ({ serial: ++serial, twice: [2 * serial] });
function churn() {
  for (let i = 0; i < 400; i++) globalThis.last = [i, { i }];
}
function digest(values) {
  let sum = 0;
  for (const value of values) {
    if (value !== undefined) sum = (sum * 31 + value.serial + value.twice[0]) % 1000003;
  }
  return sum;
}
const filled = () => Array.from({ length: SIZE }, fresh);

const moves = {
  none() {},
  reverse: (list) => list.reverse(),
  copyWithin: (list, at) => list.copyWithin((at + 700) % SIZE, at, at + 2).fill(undefined, at, at + 1),
  shift: (list) => list.push(list.shift()),
  unshift: (list) => list.unshift(list.pop()),
  splice: (list) => list.splice(3, 2, fresh()) && list.push(fresh()),
  fill: (list, at) => list.fill(fresh(), at, at + 3),
  append: (list) => list.push(...[fresh(), fresh()]) && list.splice(0, 2),
  sort: (list, at) => at % 8 === 0 && list.sort((a, b) => (a.serial % 5) - (b.serial % 5)),
};
for (const [name, move] of Object.entries(moves)) {
  const list = filled();
  for (let round = 0; round < 60; round++) {
    const at = (round * 37) % SIZE;
    list[at] = fresh();
    move(list, at);
    churn();
  }
  console.log(name, list.length, digest(list));
}

const map = new Map(filled().entries());
const set = new Set(filled());
const named = Object.fromEntries(filled().map((value, i) => [`key${i}`, value]));
const indexed = { ...filled() };
const sparse = [];
filled().forEach((value, i) => (sparse[i * 10007] = value));
const keys = filled();
const weak = new WeakMap(keys.map((key) => [key, fresh()]));
for (let round = 0; round < 300; round++) {
  const at = (round * 37) % SIZE;
  map.set(at, fresh()).set(fresh(), fresh());
  set.add(fresh());
  named[`key${SIZE - 1 - round}`] = fresh();
  named.key700 = fresh();
  // The gaps are closed at some point, which moves the slots that were just written.
  for (let i = 4 * round; i < 4 * round + 4; i++) delete named[`key${i}`];
  indexed[at] = fresh();
  sparse[at * 10007 + (round & 1)] = fresh();
  weak.set(keys[at], fresh());
  churn();
}
console.log(digest(map.values()), digest(set), digest(Object.values(named)), digest(Object.values(indexed)));
console.log(digest(Object.values(sparse)), digest(keys.map((key) => weak.get(key))));
