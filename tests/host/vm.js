// Contexts share their variables with the object that they were made from, and nothing else.
const vm = require("node:vm");

const sandbox = vm.createContext({ count: 1, log: (value) => console.log(value, sandbox.count) });
vm.runInContext("var count = count + 1; log('in'); implicit = 2; var declared = 3; let lexical = 4; function up() { declared++ }", sandbox);
sandbox.up();
console.log(Object.keys(sandbox).sort(), sandbox.declared, vm.runInContext("lexical + implicit", sandbox), typeof implicit);
const read = vm.runInContext("() => typeof late === 'undefined' ? 'none' : late", sandbox);
console.log(read(), ((sandbox.late = 5), read()));
delete sandbox.implicit;
console.log(vm.runInContext("[typeof implicit, typeof process, typeof require, delete globalThis.late].join()", sandbox), "late" in sandbox);
console.log(vm.runInNewContext("[]") instanceof Array, Array.isArray(vm.runInNewContext("[]")), vm.isContext(sandbox), vm.isContext({}));
console.log(vm.runInNewContext("JSON", { JSON: 1 }), vm.runInThisContext("var shared = 6; this === globalThis"), shared);

const script = new vm.Script("n += 1; new Error().stack", { filename: "counter.js", lineOffset: 9 });
const counters = [{ n: 0 }, { n: 10 }];
console.log(counters.map((it) => /counter.js:\d+/.exec(script.runInNewContext(it))[0]), counters);
console.log(vm.compileFunction("return a + b + c", ["a", "b"], { contextExtensions: [{ c: 3 }] })(1, 2));

for (const run of [() => vm.runInNewContext("for (;;);", {}, { timeout: 20 }), () => new vm.Script("(")]) {
  try {
    run();
  } catch (error) {
    console.log(error.name, error.code);
  }
}
