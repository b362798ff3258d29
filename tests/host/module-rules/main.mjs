// The corners of Node's rules for modules. The files are written first, since some have names that are hard to keep.
import fs from "node:fs";
import Module, { builtinModules, createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "modules-")));
const files = {
  "default.mjs": "export default 1; export const other = 2;",
  "replaced.mjs": "function f() {} export { f as 'module.exports' };",
  "awaits.mjs": "globalThis.hasRun = true; await 0;",
  "counts.mjs": "export default globalThis.count = (globalThis.count ?? 0) + 1;",
  "a b.mjs": "export default import.meta.url.endsWith('/a%20b.mjs');",
  "q?q.cjs": "module.exports = 'question';",
  "lazy.cjs": "exports.a = 1; Object.defineProperty(exports, 'b', { enumerable: true, get() { throw 1; } }); if (false) exports.c = 2;",
  "uses-lazy.mjs": "import { a, c } from './lazy.cjs'; export default [a, c];",
  "only-await.js": "globalThis.awaited = await 7;",
  "only-meta.js": "globalThis.isMain = import.meta.main;",
  "parent.cjs": "const child = require('./child.cjs'); module.exports = [child, module.loaded, module.children.length];",
  "child.cjs": "module.exports = module.parent.filename.endsWith('parent.cjs');",
  "data.json": '\uFEFF{ "a": 1 }',
  "words.txt": "two words",
  "node_modules/both/package.json": '{ "exports": { ".": { "browser": "./no.js", "node": { "module-sync": "./m.mjs" } } } }',
  "node_modules/both/m.mjs": "export const token = {};",
  "elsewhere/node_modules/far/index.js": "",
  "uses-both.mjs": "export * from 'both';",
  "broken/package.json": "{",
  "broken/a.js": "",
};
for (const [name, text] of Object.entries(files)) {
  fs.mkdirSync(dirname(join(root, name)), { recursive: true });
  fs.writeFileSync(join(root, name), text);
}
const require = createRequire(`${root}/`);
const load = (name) => import(`${root}/${name}`);

async function show(label, run) {
  try {
    console.log(label, await run());
  } catch (error) {
    console.log(label, "throws", error.code);
  }
}

await show("mark", () => [require("./default.mjs").__esModule, require("./default.mjs").other, require("./replaced.mjs").name]);
await show("await", () => require("./awaits.mjs"));
await show("has run", () => globalThis.hasRun);
await show("query", async () => [(await load("counts.mjs?1")).default, (await load("counts.mjs?2")).default, (await load("counts.mjs?1")).default]);
await show("escapes", async () => [(await load("a%20b.mjs")).default, require("./q?q.cjs")]);
await show("data", async () => (await import("data:text/javascript,export default 1%2B1")).default);
await show("lazy", async () => (await load("uses-lazy.mjs")).default);
await show("syntax", async () => (await load("only-await.js"), await load("only-meta.js"), [awaited, isMain]));
await show("family", () => require("./parent.cjs"));
await show("conditions", async () => require("both").token === (await load("uses-both.mjs")).token);
await show("hidden", () => require("both/m.mjs"));
await show("missing", () => load("no.mjs"));
await show("unknown", () => import("node:nothing"));
await show("broken", () => load("broken/a.js"));
await show("paths", () => require.resolve("far", { paths: [`${root}/elsewhere`] }).slice(root.length));
await show("resolve", () => [import.meta.resolve("./no.js").endsWith("/module-rules/no.js"), import.meta.resolve("fs")]);
await show("built in", async () => [require("node:fs") === fs, (await import("fs")).default === fs, builtinModules.includes("fs")]);
await show("absent", async () => typeof (await import("node:http")).createServer);

await show("late", () => require("./late.cjs"));
fs.writeFileSync(`${root}/late.cjs`, "module.exports = 1");
await show("late", () => require("./late.cjs"));
fs.writeFileSync(`${root}/late.cjs`, "module.exports = 2");
delete require.cache[`${root}/late.cjs`];
await show("again", () => require("./late.cjs"));
require("./data.json").a++;
delete require.cache[`${root}/data.json`];
await show("json", () => require("./data.json"));

Module._extensions[".txt"] = (module, name) => module._compile(`module.exports = "${fs.readFileSync(name)}"`, name);
await show("extension", () => require("./words"));
const { _load } = Module;
Module._load = (request, ...rest) => (request === "virtual" ? "hooked" : _load(request, ...rest));
await show("hook", () => require("virtual"));
fs.rmSync(root, { recursive: true });
