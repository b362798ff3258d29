// A sandbox and its context agree while a script is running, and positions take any offset.
const vm = require("vm");

const poked = { poke: () => (poked.x = 5) };
console.log(vm.runInNewContext("var x = 1; poke(); x", poked), poked.x);

const peeked = { f: 0, peek: () => [peeked.x, typeof peeked.f, typeof peeked.g] };
console.log(vm.runInNewContext("var x = 1; function f() {} function g() {} peek()", peeked));
console.log(Object.getOwnPropertyDescriptor(peeked, "x").value, Object.keys(peeked).sort());
peeked.x = 2;
console.log(vm.runInContext("var x; x", peeked), vm.runInContext("x++; x", peeked), peeked.x);

const nested = vm.createContext({ inner: () => vm.runInContext("var y = y + 1; var z = 7; y", nested) });
console.log(vm.runInContext("var y = 1; [inner(), y, z].join()", nested), nested.y, nested.z);

const failing = { kept: 1 };
try {
  vm.runInNewContext("var kept = 2, made = 3; throw 0", failing);
} catch {
  console.log(failing);
}

const placeOf = (run) => {
  try {
    run();
  } catch (error) {
    return error.stack.match(/at .*?(q\.js:\d+:\d+)/)[1];
  }
};
for (const offsets of [{ lineOffset: -1 }, { lineOffset: 5, columnOffset: 3 }, { columnOffset: -5 }]) {
  const options = { filename: "q.js", ...offsets };
  const lines = offsets.lineOffset < 0 ? "\n\n" : "";
  console.log(placeOf(() => vm.runInThisContext(`${lines}      throw new Error`, options)));
  console.log(placeOf(vm.compileFunction(`${lines}      throw new Error`, ["a"], options)));
}
for (const code of ["}; {", "}, console.log('escaped'), function () {"]) {
  try {
    vm.compileFunction(code);
  } catch (error) {
    console.log(error.name);
  }
}

const circular = {};
circular.window = circular;
vm.runInNewContext("var window, unassigned", circular);
console.log(circular.window === circular, vm.runInContext("unassigned", circular));

const sealing = { seal: () => Object.seal(sealing) };
vm.runInNewContext("var a = 1; seal(); a++", sealing);
console.log(sealing.a);

const refused = vm.createContext({});
vm.runInContext("let a = 1", refused);
try {
  vm.runInContext("var a, b", refused);
} catch (error) {
  console.log(error.name, Object.keys(refused));
}

const redefined = {};
vm.runInNewContext("var a = 1; Object.defineProperty(this, 'a', { get: () => 7 })", redefined);
console.log(redefined.a);
