// The same text shares its code, and nothing that a script can see.
const make = () => new Function("step", "let n = 0; return () => (n += step)");
const [first, second] = [make(), make()];
first.mark = 1;
console.log(first === second, first.prototype === second.prototype, second.mark);
let total = 0;
for (let i = 0; i < 300; i++) {
  const counter = make()(i);
  for (let turn = 0; turn < 20; turn++) total += counter();
}
console.log(total);

// Each evaluation has template objects of its own, at any depth.
globalThis.tag = (strings) => strings;
for (const text of ["return tag`a`", "return (() => tag`a`)()", "return eval('tag`a`')"]) {
  const [one, other] = [new Function(text), new Function(text)];
  console.log(one() === one(), one() === other());
}
console.log((0, eval)("tag`a`") === (0, eval)("tag`a`"));

// A direct call sees its own variables, and its own strictness.
function inScope(x) {
  return eval("() => x++");
}
function inOtherScope(y, x) {
  return eval("() => x++");
}
const counters = Array.from({ length: 50 }, (_, i) => inScope(i));
for (let turn = 0; turn < 30; turn++) counters.forEach((counter) => counter());
console.log(counters[0](), counters[49](), inOtherScope(1, 7)());
const receiver = "(function () { return this === undefined })()";
const strictly = function () {
  "use strict";
  return eval(receiver);
};
console.log(strictly(), (0, eval)(receiver), strictly());

// Parameters, flavor and prototype all count.
console.log(new Function("a", "b", "return a")(1, 2), new Function("b", "a", "return a")(1, 2));
const Generator = function* () {}.constructor;
console.log(new Function("return 1")(), new Generator("return 1")().next().value);
class Callable extends Function {}
console.log(new Callable("return 1") instanceof Callable, new Function("return 1") instanceof Callable);

// Classes, private names, patterns and declarations are new each time.
const classText = "(class { #x; static has(o) { return #x in o } })";
const [A, B] = [(0, eval)(classText), (0, eval)(classText)];
console.log(A.has(new A()), A.has(new B()), (0, eval)("/a/g") === (0, eval)("/a/g"));
for (let i = 0; i < 2; i++) {
  (0, eval)("var declared = 5");
  console.log(globalThis.declared, delete globalThis.declared);
}
const named = (key) => new Function("key", "return { [key]() {} }[key].name")(key);
console.log(named("a"), named("b"), named("a"));
for (let i = 0; i < 2; i++) {
  try {
    new Function("return (");
  } catch (error) {
    console.log(error.name);
  }
}
