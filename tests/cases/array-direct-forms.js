// The usual cases of the array methods in native code, and then receivers and arguments that are not usual.
const text = (value) =>
  Array.isArray(value)
    ? `${value.constructor.name}[${Array.from(value.keys(), (i) => (i in value ? text(value[i]) : "hole"))}]`
    : Object.is(value, -0) ? "-0" : String(value);
const operations = [
  (a, x) => a.slice(x),
  (a, x) => a.slice(1, x),
  (a, x) => a.concat(x, [x], a),
  (a, x) => [a.indexOf(x), a.lastIndexOf(x), a.includes(x)],
  (a, x) => [a.indexOf(2, x), a.includes(2, x)],
  (a, x) => [a.at(x), a.at(-1)],
  (a, x) => [a.shift(), a.unshift(x, 0.5), a.shift()],
  (a, x) => [a.push(x, x), a.push(1, 2, 3, x), a.push(1, 2, 3, 4, x), a.push()],
  (a, x) => [a.splice(x, 1), a.splice(1, x, x, x), a.splice(x), a.splice()],
  (a, x) => [a.fill(x, 1) === a, a.fill(7, x, -1).reverse() === a],
  (a, x) => (a.length = x),
  (a, x) => [0, ...a, x, , ...a, x],
  (a, x) => Array.from(a).concat(x),
  (a, x) => [Array.of.apply(undefined, a), Array.of(x, ...a)],
  (a, x) => {
    const steps = x === 1 ? a[Symbol.iterator]() : a.entries();
    return [steps.next().value, a.keys().next().value, steps.next().done];
  },
];
class List extends Array {}
const receivers = [
  () => [],
  () => [0.5, -0, NaN, 2],
  () => [1, , undefined, null, "ab", 2n],
  () => Array.from({ length: 19 }, (_, i) => 20 - i),
  () => Object.freeze([1, 2, 3]),
  () => Object.defineProperty([1, 2, 3], "length", { writable: false }),
  () => Object.assign([1, 2], { [Symbol.isConcatSpreadable]: false }),
  () => List.of(1, 2, 3),
];
const spreadable = { length: 1, 0: "spread", [Symbol.isConcatSpreadable]: true };
const values = [0, -0, -2, 2, 1.5, NaN, -Infinity, undefined, null, "a".concat("b"), 1n + 1n, spreadable];

let hash = 0;
function run(operation, array, value) {
  let result;
  try {
    result = operation(array, value);
  } catch (error) {
    result = error.name;
  }
  const line = `${text(result)} ${text(array)}`;
  for (let i = 0; i < line.length; i++) hash = (Math.imul(hash, 31) + line.charCodeAt(i)) | 0;
  return line;
}
// Each receiver meets code of its own, which has seen only the usual case.
const warmed = (operation, variant) => {
  const fresh = new Function(`return ${operation} // ${variant}`)();
  for (let i = 0; i < 12; i++) fresh([1, 2, 3], 1);
  return fresh;
};
for (const operation of operations) {
  receivers.forEach((make, variant) => {
    const fresh = warmed(operation, variant);
    for (const value of values) run(fresh, make(), value);
  });
  console.log(run(operation, [1, 2, 3], 1), hash);
}

// Growth keeps what was there, through every small size.
function grow(count) {
  const list = [];
  for (let i = 0; i < count; i++) i % 3 ? list.push({ i }) : list.push({ i }, { i: 0 });
  return list.reduce((sum, item) => sum + item.i, list.length);
}
console.log(Array.from({ length: 80 }, (_, count) => grow(count)).reduce((a, b) => a + b));

function forward(change) {
  "use strict";
  change(arguments);
  return [Array.prototype.slice.call(arguments, 1), Array.of.apply(undefined, arguments).slice(1)];
}
for (let i = 0; i < 30; i++) forward(() => {}, 1, 2);
for (const change of [(a) => (a.length = 2), (a) => delete a.length, (a) => delete a[1], (a) => (a[3] = 3)]) {
  console.log(text(forward(change, 1, 2)));
}

// A callee's arguments stay as they were when it changes their array.
const shared = [];
const changer = (a, b) => (shared.fill(0), a + b);
for (let i = 0; i < 30; i++) hash = changer.apply(undefined, Object.assign(shared, [i, 1])) + changer(...Object.assign(shared, [i, 2]));
console.log(hash);

const late = operations.map((operation) => warmed(operation, "late"));
Object.prototype[Symbol.isConcatSpreadable] = false;
console.log(run(late[2], [1, 2], 1));
delete Object.prototype[Symbol.isConcatSpreadable];
Array.prototype[1] = "inherited";
for (const operation of late) console.log(run(operation, [1, , 3], 1));
