// Strict code may read `arguments` and `eval` anywhere in a pattern, and may assign to neither.
const count = (list) => list.length;
function read() {
  "use strict";
  let a, b, c, d, e;
  [a = count(arguments)] = [];
  ({ b = count(arguments), [count(arguments)]: c } = { 2: "two" });
  for ([d = eval] of [[]]);
  [e = function () { return [...arguments]; }] = [];
  return [a, b, c, typeof d, e(7)].join();
}
console.log(read(0, 0));

for (const code of [
  "[a = arguments] = []",
  "({ a: b = eval } = {})",
  "[arguments] = []",
  "[a = eval, ...arguments] = []",
  "({ arguments } = {})",
  "({ eval = arguments } = {})",
  "({ [eval]: arguments = 1 } = {})",
  "[a = arguments++] = []",
  "[a = (eval) = 1] = []",
  "arguments = arguments",
  "(class { field = [a = arguments] = [] })",
  "(class { static { [a = arguments] = [] } })",
]) {
  try {
    Function(`"use strict"; ${code}`);
    console.log("allowed", code);
  } catch (error) {
    console.log(error.name, code);
  }
}
