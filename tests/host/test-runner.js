const assert = require("node:assert");
const { after, afterEach, before, beforeEach, describe, it, mock, test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");

// The report has times and stacks, so only its results and counts are kept, and printed at the end.
let report = "";
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = (text) => Boolean((report += text));
const log = [];

test("plain", (t) => t.diagnostic("a note"));
describe("suite", () => {
  before(() => log.push("before"));
  after(() => log.push("after"));
  beforeEach((t) => log.push(`enter ${t.fullName}`));
  afterEach((t) => log.push(`leave ${t.name}`));
  it("fails", () => assert.equal(1, 2));
  it.skip("skipped", () => log.push("skipped"));
  it.todo("may fail", () => assert.fail());
  describe("inner", () => it("calls back", (_, done) => setImmediate(done)));
});
describe("failed set-up", () => {
  before(() => assert.fail());
  it("is cancelled", () => log.push("cancelled"));
});
test("parent", async (t) => {
  await t.test("awaited", () => sleep(1));
  t.test("left behind", () => sleep(50));
});
test("plan", (t) => {
  t.plan(2);
  t.assert.ok(true);
});
test("slow", { timeout: 5 }, () => sleep(100));
test("throws later", (_, _done) => void setImmediate(() => assert.fail()));
test("mocks", (t) => {
  const add = mock.fn((a, b) => a + b);
  add.mock.mockImplementationOnce(() => 0, 1);
  t.mock.method(Math, "random", () => 4, { times: 1 });
  log.push([add(1, 2), add(3, 4), add.mock.calls[1].arguments, add.length, Math.random(), Math.random() < 1].join());
  t.mock.method(Math, "abs");
});
test("restores", () => assert.equal(Math.abs.mock, undefined));

process.on("exit", () => {
  const results = report.replace(/ \([\d.]+ms\)/g, "").split("ℹ duration_ms")[0];
  write(`${log.join("\n")}\n${results}exit code ${process.exitCode}\n`);
  process.exitCode = 0;
});
