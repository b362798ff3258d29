// The library works when a program has taken the names of globals for itself, before any module is loaded.
const { log } = console;
const { Date, Promise, TextDecoder, atob } = globalThis;
const evaluateGlobally = eval;

function refuse() {
  throw new Error("The library used the program's own global");
}

for (const name of ["Date", "Function", "Promise", "Reflect", "TextDecoder", "atob", "console", "parseInt"]) {
  globalThis[name] = refuse;
}
for (const name of ["Math", "WeakSet", "decodeURIComponent"]) delete globalThis[name];
evaluateGlobally("function Symbol() {} var WeakMap, ArrayBuffer = 0");

const vm = require("node:vm");
vm.runInThisContext("class Map {}; class Set {}; const Number = 1; let Uint8Array");

log(vm.compileFunction("return a + 1", ["a"])(1));
log(require("node:util").TextDecoder === TextDecoder, require("node:buffer").atob === atob);
log(require("node:console").log === log);
log(require("node:fs").statSync(__filename).mtime instanceof Date);
log(require("node:util").promisify(setImmediate)() instanceof Promise);
log(require("node:querystring").parse("a=%C3%A9&b=1"), Buffer.from("c3a9", "hex").toString());

// The first call of a function of the library may come from another realm.
log(vm.runInNewContext("pause(1)", { pause: require("node:timers/promises").setTimeout }) instanceof Promise);

const target = new EventTarget();
target.addEventListener("ring", (event) => log(event.type));
setTimeout(() => target.dispatchEvent(new Event("ring")), 1);
