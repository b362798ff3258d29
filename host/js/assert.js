// `node:assert`
"use strict";

const { AssertionError } = require("internal/assert/error");
const { format, inspect } = require("internal/inspect");
const { isRegExp } = require("internal/types");
const { deepEqual, isError } = require("internal/util/deep_equal");
const { requireArguments } = require("internal/web");

/**
 * `given` is the rest of an assertion's arguments: an error, a function that makes the message, or a format with its
 * values. `details.message` is the one to use without any.
 */
function failure(given, details) {
  const [first] = given;
  if (isError(first)) return first;
  let message = first;
  if (typeof first === "function") message = first(details.actual, details.expected);
  else if (typeof first === "string" && given.length > 1) message = format(...given);
  const error = new AssertionError({ ...details, message: message ?? details.message });
  return Object.assign(error, { generatedMessage: message === undefined || message === null });
}

function describeFalsy(ok) {
  const call = require("internal/assert/source")(ok);
  return call && `The expression evaluated to a falsy value:\n\n  ${call}\n`;
}

function newOk() {
  return function ok(...args) {
    if (args[0]) return;
    const message = args.length === 0 ? "No value argument passed to `assert.ok()`" : describeFalsy(ok);
    throw failure(args.slice(1), { actual: args[0], expected: true, operator: "==", message, stackStartFn: ok });
  };
}

function comparison(name, holds, operator = name) {
  const assertion = (...args) => {
    requireArguments(args.length, "actual", "expected");
    const [actual, expected, ...given] = args;
    if (!holds(actual, expected)) throw failure(given, { actual, expected, operator, stackStartFn: assertion });
  };
  return Object.defineProperty(assertion, "name", { value: name });
}

function matching(operator, shouldMatch, complaint) {
  const assertion = (text, pattern, ...given) => {
    if (!isRegExp(pattern)) throw require("internal/errors").invalidArgType("regexp", "RegExp", pattern);
    if (typeof text === "string" && pattern.test(text) === shouldMatch) return;
    const message =
      typeof text === "string"
        ? `The input ${complaint} the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`
        : `The "string" argument must be of type string. Received type ${typeof text} (${inspect(text)})`;
    throw failure(given, { actual: text, expected: pattern, operator, message, stackStartFn: assertion });
  };
  return assertion;
}

function fail(...given) {
  throw failure(given, { operator: "fail", message: "Failed", stackStartFn: fail });
}

function ifError(value) {
  if (value === undefined || value === null) return;
  const description = typeof value.message === "string" ? value.message || value.constructor?.name : inspect(value);
  const message = `ifError got unwanted exception: ${description}`;
  throw new AssertionError({ actual: value, expected: null, operator: "ifError", message, stackStartFn: ifError });
}

const not = (holds) => (actual, expected) => !holds(actual, expected);
const isEqual = (actual, expected) => actual == expected || Object.is(actual, expected);
const isLooselyDeepEqual = (actual, expected) => deepEqual(actual, expected, { isLoose: true });
const includes = (actual, expected) => deepEqual(actual, expected, { isPartial: true });

const assert = newOk();
Object.assign(assert, {
  AssertionError,
  ok: assert,
  fail,
  equal: comparison("equal", isEqual, "=="),
  notEqual: comparison("notEqual", not(isEqual), "!="),
  deepEqual: comparison("deepEqual", isLooselyDeepEqual),
  notDeepEqual: comparison("notDeepEqual", not(isLooselyDeepEqual)),
  deepStrictEqual: comparison("deepStrictEqual", deepEqual),
  notDeepStrictEqual: comparison("notDeepStrictEqual", not(deepEqual)),
  strictEqual: comparison("strictEqual", Object.is),
  notStrictEqual: comparison("notStrictEqual", not(Object.is)),
  partialDeepStrictEqual: comparison("partialDeepStrictEqual", includes),
  match: matching("match", true, "did not match"),
  doesNotMatch: matching("doesNotMatch", false, "was expected to not match"),
  ...require("internal/assert/throws"),
  ifError,
  ...require("internal/util/lacking")("assert", "Assert"),
  strict: newOk(),
});
Object.assign(assert.strict, assert, {
  equal: assert.strictEqual,
  notEqual: assert.notStrictEqual,
  deepEqual: assert.deepStrictEqual,
  notDeepEqual: assert.notDeepStrictEqual,
});

module.exports = assert;
