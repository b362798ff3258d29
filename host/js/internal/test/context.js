// What a test's function is given.
"use strict";

const assert = require("assert");
const MockTracker = require("internal/test/mock");
const { HOOKS, Test } = require("internal/test/tree");
const lacking = require("internal/util/lacking");
const { validateInteger } = require("internal/validators");

class TestContext {
  mock = new MockTracker();
  #test;
  #assertions = 0;
  #assert;

  constructor(test) {
    this.#test = test;
    for (const kind of HOOKS) this[kind] = (hook, options) => test.addHook(kind, hook, options);
  }

  get name() {
    return this.#test.name;
  }

  get fullName() {
    return [...this.#test.ancestors.slice(1), this.#test].map(({ name }) => name).join(" > ");
  }

  get signal() {
    return this.#test.aborter.signal;
  }

  /** The functions of `assert`, which here count towards the plan. */
  get assert() {
    if (this.#assert !== undefined) return this.#assert;
    this.#assert = lacking("t.assert", "fileSnapshot snapshot");
    for (const name of Object.keys(assert).filter((key) => /^[a-z]/.test(key))) {
      this.#assert[name] = (...args) => {
        this.#assertions++;
        return assert[name](...args);
      };
    }
    return this.#assert;
  }

  diagnostic(message) {
    this.#test.diagnostics.push(message);
  }

  plan(count, options) {
    validateInteger(count, "count", 0);
    if (options?.wait) throw require("internal/errors").unsupported("the option 'wait' of a plan");
    this.#test.plan = count;
  }

  checkPlan() {
    const { plan } = this.#test;
    if (plan === undefined || plan === this.#assertions) return;
    this.#test.failure ??= { error: `plan expected ${plan} assertions but received ${this.#assertions}` };
  }

  skip(reason) {
    this.#test.skip = reason || true;
  }

  todo(reason) {
    this.#test.todo = reason || true;
  }

  test(...args) {
    this.#assertions++;
    return this.#test.declare(Test, args);
  }
}

Object.assign(TestContext.prototype, lacking("t", "runOnly waitFor"));

module.exports = TestContext;
