const test = require("tape");

test("values", (t) => {
  t.deepEqual({ a: [new Date(0), new Set([1])] }, { a: [new Date(0), new Set([1])] });
  t.throws(() => JSON.parse("{"), SyntaxError);
  t.test("nested", (inner) => {
    inner.plan(1);
    setTimeout(() => inner.match("fanjet", /jet$/), 1);
  });
});
test("promises", async (t) => t.equal(await Promise.resolve(2), 2));
test("skipped", { skip: true }, (t) => t.fail());
