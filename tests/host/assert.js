const assert = require("node:assert");
const strict = require("node:assert/strict");

function report(error) {
  console.log(`${error.name} ${error.code} ${error.operator} ${error.generatedMessage}: ${error.message}`);
}

function attempt(fn) {
  try {
    fn();
    console.log("passes");
  } catch (error) {
    report(error);
  }
}

const thrower = (error) => () => {
  throw error;
};

function holds(assertion, actual, expected) {
  try {
    assertion(actual, expected);
    return true;
  } catch {
    return false;
  }
}

function ring() {
  const node = {};
  node.next = { next: node };
  return node;
}

const symbol = Symbol("s");
const PAIRS = {
  coercion: [{ a: 1 }, { a: "1" }],
  zeros: [[0], [-0]],
  nan: [[NaN], [NaN]],
  hole: [Array(1), [undefined]],
  prototype: [{}, Object.create(null)],
  cycle: [ring(), ring()],
  symbols: [{ [symbol]: 1 }, { [symbol]: 2 }],
  dates: [new Date(1), new Date(2)],
  maps: [new Map([[{ k: 1 }, [1]]]), new Map([[{ k: 1 }, [1]]])],
  sets: [new Set([[1], [1]]), new Set([[1], [2]])],
  errors: [new Error("a", { cause: 1 }), new Error("a", { cause: 2 })],
  bytes: [Buffer.of(1), Uint8Array.of(1)],
  boxes: [Object(1), Object(2)],
  more: [{ a: [1, 2, 3], b: 1 }, { a: [1, 3] }],
  urls: [new URL("file:///a"), new URL("file:///b")],
  weak: [new WeakMap(), new WeakMap()],
};
for (const [name, pair] of Object.entries(PAIRS)) {
  const assertions = [assert.deepEqual, strict.deepEqual, assert.partialDeepStrictEqual];
  console.log(name, ...assertions.map((assertion) => holds(assertion, ...pair)));
}

attempt(() => assert(0, "own words"));
attempt(() => assert.ok(false, new RangeError("own error")));
attempt(() => assert.equal(1, "1"));
attempt(() => assert.equal(1, 2));
attempt(() => strict.equal(1, "1"));
attempt(() => strict.equal("a longer string", "a longer strong"));
attempt(() => strict.equal({}, {}));
attempt(() => strict.notEqual(1, 1));
attempt(() => strict.deepEqual({ a: 1, b: [1, 2] }, { a: 1, b: [1, 3], c: 0 }));
attempt(() => strict.notDeepEqual([1], [1]));
attempt(() => assert.deepEqual([1], [2]));
attempt(() => assert.match("abc", /x/));
attempt(() => assert.doesNotMatch("abc", /b/));
attempt(() => assert.fail());
attempt(() => assert.ifError(new Error("boom")));
attempt(() => assert.equal(1));
attempt(() => assert.throws(thrower(new TypeError("bad")), { name: "TypeError", message: /ba/ }));
attempt(() => assert.throws(thrower(new TypeError("bad")), { message: "good" }));
attempt(() => assert.throws(thrower(new TypeError("bad")), RangeError));
attempt(() => assert.throws(thrower(new TypeError("bad")), /good/));
attempt(() => assert.throws(thrower(1), (value) => value));
attempt(() => assert.throws(() => {}, TypeError));
attempt(() => assert.doesNotThrow(thrower(new Error("bad"))));

async function main() {
  await assert.rejects(Promise.reject(new Error("no")), /no/);
  await assert.rejects(async () => {}).catch(report);
  await assert.doesNotReject(Promise.reject(new Error("no"))).catch(report);
}
main();
