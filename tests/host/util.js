const util = require("node:util");

function attempt(fn) {
  try {
    console.log(fn());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}

console.log(util.format("%s=%d %j", "a", 1, { b: 2 }), util.types === require("node:util/types"));
console.log(util.styleText(["bold", "red"], "x", { validateStream: false }).split("\x1b"));
console.log(util.stripVTControlCharacters("\x1b[1;31mred\x1b[0m \x1b]8;;file:///\x07link"));
console.log(util.getSystemErrorName(-2), util.getSystemErrorMessage(-2), util.toUSVString("a\ud800"));
console.log({ ...util.parseEnv('# note\nexport A=1 # one\nB="x\\ny"\nC=\'#\'\n') });
console.log(util.isDeepStrictEqual(new Set([{ a: [1] }]), new Set([{ a: [1] }])), util.isDeepStrictEqual([0], [-0]));
console.log(util.debuglog("nothing").enabled, new util.TextDecoder().decode(new util.TextEncoder().encode("é")));
console.log((function caller() { return util.getCallSites(1)[0].functionName; })());
console.log(util.convertProcessSignalToExitCode("SIGTERM"), util.diff(["a", "b"], ["a", "c"]));

function Child() {}
util.inherits(Child, Map);
console.log(Child.super_ === Map, new Child() instanceof Map);
attempt(() => util.inherits(Child, undefined));

const type = new util.MIMEType('Text/HTML; Charset="utf-8"; a="x \\"y"; a=2; bad');
console.log(type.essence, type.subtype, [...type.params], type.params.get("none"));
type.subtype = "Plain";
type.params.delete("charset");
type.params.set("b", "");
console.log(`${type}`, JSON.stringify(type.params));
attempt(() => new util.MIMEType("text"));

const options = {
  verbose: { type: "boolean", short: "v" },
  file: { type: "string", short: "f", multiple: true },
  color: { type: "boolean", default: true },
};
const parse = (line, more) => attempt(() => util.parseArgs({ args: line.split(" "), options, ...more }));
parse("-vfa --file b --file=c rest -- --x", { allowPositionals: true });
parse("--no-color", { allowNegative: true, tokens: true });
parse("--other=1 -x", { strict: false });
for (const line of ["--other", "rest", "--file", "--verbose=1", "-f -v"]) parse(line);

async function main() {
  const divide = (a, b, callback) => (b ? callback(null, a / b) : callback(new RangeError("zero")));
  console.log(await util.promisify(divide)(6, 3), await util.promisify(divide)(1, 0).catch((error) => error.message));
  console.log(await util.promisify(setTimeout)(1, "timer"));
  attempt(() => util.promisify(1));
  util.callbackify(() => Promise.reject(0))((error) => console.log(error.code, error.reason));
  util.markPromiseAsHandled(Promise.reject(new Error("nobody listens")));
  await util.aborted(AbortSignal.abort(), {});

  process.removeAllListeners("warning");
  process.on("warning", (warning) => console.log(warning.name, warning.code, warning.message));
  const old = util.deprecate((x) => x + 1, "use another", "DEP_TEST");
  console.log(old(1), old(2));
}
main();
