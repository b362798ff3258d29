// How frames are named, and which callers an async stack has.
const names = (error) => error.stack.split("\n").slice(1)
  .filter((line) => line.includes(__filename))
  .map((line) => line.trim().replace(/^at /, "").replace(/ ?\(?\/.*/, ""))
  .filter((name) => !/^(|async|Object.<anonymous>)$/.test(name))
  .join(" < ");

function Point() { this.error = new Error(); }
Point.prototype.move = function move() { return new Error(); };
class Base { constructor() { this.error = new Error(); } static make() { return new Derived(); } }
class Derived extends Base { *items() { yield new Error(); } #hidden() { return new Error(); } show() { return this.#hidden(); } }
exports.parse = function () { return new Error(); };
function viaBuiltIn() { let error; new Promise(function executor() { error = new Error(); }); return error; }

function everyKind() {
  return [new Point().error, new Point().move(), Base.make().error, new Derived().items().next().value].map(names).join("\n");
}
const first = everyKind();
console.log(first);
let same = true;
for (let i = 0; i < 300; i++) same &&= everyKind() === first;
console.log(same, names(exports.parse()).split(" ")[0], new Derived().show().stack.includes("#hidden"));
console.log(viaBuiltIn().stack.includes("at executor "));

const later = () => new Promise((resolve) => setTimeout(resolve));
async function fail() { await later(); throw new Error(); }
async function* generate() { await later(); throw new Error(); }
const cases = {
  async direct() { await fail(); },
  async chained() { await fail().then(() => 1).then(() => 2); },
  async handler() { await later().then(function inHandler() { throw new Error(); }); },
  async combined() { await Promise.all([later(), fail()]); },
  async iterated() { for await (const item of generate()) console.log(item); },
  async shared() { const failure = fail(); failure.catch(() => {}); await failure; },
};
async function outer(run) { await run(); }

(async () => {
  for (const run of Object.values(cases)) await outer(run).catch((error) => console.log(names(error)));

  Error.stackTraceLimit = 2;
  await outer(cases.direct).catch((error) => console.log(names(error)));

  // A function that awaits its own promise makes a cycle.
  Error.stackTraceLimit = Infinity;
  const own = (async () => { await null; new Error().stack; await own; })();
  await later();

  Error.prepareStackTrace = (error, sites) => [new Error("inner").stack.split("\n")[0], sites[0].getTypeName(), sites[0].getMethodName()];
  console.log(new Point().move().stack);
  Error.prepareStackTrace = () => { throw "refused"; };
  try { new Error().stack; } catch (reason) { console.log(reason); }
})();
