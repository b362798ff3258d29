// What test runners and language tools ask of their host.
const assert = require("assert");
const fs = require("fs");
const Module = require("module");
const { inspect } = require("util");
const vm = require("vm");

function show(key, action) {
  try {
    action();
  } catch (error) {
    console.log(error[key]);
  }
}

show("message", () => assert.ok([")"].includes("(")));
show("message", () => assert(1 > 2));
show("message", () => assert.deepStrictEqual(new URL("a:b"), new URL("a:c")));
show("code", () => new TextDecoder("none"));
show("code", () => new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(255)));
console.log(inspect(process.env) === inspect({ ...process.env }), process.getgroups().includes(process.getegid()));
console.log(vm.runInNewContext("this.added = 1; Object.keys(this).join()"));

// A function that is there is called, so it must not be one that only throws.
console.log(Array.isArray(process.getActiveResourcesInfo?.() ?? []));

const folder = fs.mkdtempDisposableSync(`${require("os").tmpdir()}/hooks-`);
fs.writeFileSync(`${folder.path}/first.js`, "console.log('preloaded')");
fs.writeFileSync(`${folder.path}/main.say`, "require.main === module");
require.extensions[".say"] = (module, name) => module._compile(`console.log(${fs.readFileSync(name)})`, name);
Module._preloadModules([`${folder.path}/first.js`]);
process.argv[1] = `${folder.path}/main.say`;
Module.runMain();
folder.remove();
