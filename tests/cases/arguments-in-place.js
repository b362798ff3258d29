// Functions that are compiled on their own read `arguments` and rest arrays in place, until something could change them.
"use strict";
const show = (...values) => console.log(JSON.stringify(values));
const list = (...values) => values;
// Each is called through a site that has seen too many targets to inline one.
const callAny = (f, values) => Reflect.apply(f, "receiver", values);
let late = false;
let hook = () => {};
const functions = {
  defaults() {
    const first = arguments.length > 0 && arguments[0] !== undefined ? arguments[0] : "none";
    return [first, arguments[1], arguments.length];
  },
  sum(first, ...rest) {
    let total = first ?? 0;
    for (const value of rest) total += value;
    return total;
  },
  apply() {
    return [list.apply(this, arguments), function () { return this; }.apply(this, arguments)];
  },
  spread: (first, second, ...rest) => list(second, first, ...rest),
  // An exit has to make the object, and then it is one object.
  exits(...rest) {
    const alias = rest;
    const before = list(...rest);
    if (late) alias.push("late"), (rest[0] = "first");
    return [before, list(...rest), alias === rest];
  },
  writes() {
    if (arguments.length > 1) arguments[1] = "written";
    return list.apply(undefined, arguments);
  },
  shortens() {
    if (arguments.length > 2) arguments.length = 1;
    return list.apply(undefined, arguments);
  },
  shifts(...rest) {
    rest.shift();
    if (rest.length > 2) delete rest[1];
    return list(...rest);
  },
  escapes(...rest) {
    hook(rest);
    return list(...rest);
  },
  throws(...rest) {
    try {
      return (late ? undefined : list)(...rest);
    } catch (error) {
      return [error.name, rest];
    }
  },
  mapped: new Function("a", "a = 'assigned'; return Array.of.apply(undefined, arguments)"),
};
const many = Array.from({ length: 100 }, (_, i) => i);
const inputs = [[], [1], [undefined, 2.5], [1, "b", { c: 3 }, 4, 5], many];
function round() {
  return Object.entries(functions).map(([name, f]) => [name, ...inputs.map((values) => callAny(f, values))]);
}
const print = (results) => {
  for (const result of results) console.log(JSON.stringify(result).replace(/(,\d+){60,}/g, (run) => `,<${run.length}>`));
};
for (let i = 0; i < 15; i++) round();
print(round());
late = true;
hook = (array) => array.reverse();
print(round());

// The callee breaks an assumption of the code that has passed its arguments on.
let factor = { value: 1 };
const Shape = class {};
Shape.prototype.extra = 1;
const instance = new Shape();
function breaks(target, ...rest) {
  return target(...rest) + instance.extra + rest[0].value;
}
const targets = [() => 1, () => 2, () => 3, () => 4, () => 5];
for (let i = 0; i < 40; i++) callAny(breaks, [targets[i % 5], factor]);
show(callAny(breaks, [() => (Shape.prototype.extra = 100), { value: 7 }]));
