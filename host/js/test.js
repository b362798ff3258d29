// `node:test`: tests, suites, hooks and mocks of functions, in one process and one at a time.
"use strict";

const MockTracker = require("internal/test/mock");
const { currentSuite } = require("internal/test/root");
const { HOOKS, Suite, Test } = require("internal/test/tree");
const lacking = require("internal/util/lacking");

function declarer(Type) {
  const declare = (...args) => currentSuite().declare(Type, args);
  for (const flag of ["only", "skip", "todo"]) {
    declare[flag] = (...args) => currentSuite().declare(Type, args, { [flag]: true });
  }
  return declare;
}

const test = declarer(Test);
const suite = declarer(Suite);
for (const kind of HOOKS) test[kind] = (hook, options) => currentSuite().addHook(kind, hook, options);

module.exports = Object.assign(test, lacking("test", "expectFailure getTestContext run"), {
  assert: lacking("test.assert", "register"),
  describe: suite,
  it: test,
  mock: new MockTracker(),
  snapshot: lacking("test.snapshot", "setDefaultSnapshotSerializers setResolveSnapshotPath"),
  suite,
  test,
});
