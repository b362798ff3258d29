// The assertions about what a function throws, or a promise is rejected with.
"use strict";

const { AssertionError, describe } = require("internal/assert/error");
const { codedError, invalidArgType, invalidArgValue } = require("internal/errors");
const { inspect } = require("internal/inspect");
const { isRegExp } = require("internal/types");
const { deepEqual, isError } = require("internal/util/deep_equal");
const { validateFunction } = require("internal/validators");

/** It is shown in a message, with the properties that were compared. */
class Comparison {}

function propertyMismatch(actual, expected) {
  const keys = Object.keys(expected);
  if (isError(expected)) keys.push("name", "message");
  if (keys.length === 0) throw invalidArgValue("error", expected, "may not be an empty object");
  if (Object(actual) !== actual) return describe(actual, expected, "deepStrictEqual");

  const fitsPattern = (key) =>
    typeof actual[key] === "string" && isRegExp(expected[key]) && expected[key].test(actual[key]);
  if (keys.every((key) => fitsPattern(key) || (key in actual && deepEqual(actual[key], expected[key]))))
    return undefined;
  const found = new Comparison();
  const wanted = new Comparison();
  for (const key of keys) {
    if (key in actual) found[key] = actual[key];
    wanted[key] = fitsPattern(key) ? actual[key] : expected[key];
  }
  return describe(found, wanted, "deepStrictEqual");
}

function functionMismatch(actual, expected) {
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  if (expected === Error || Object.prototype.isPrototypeOf.call(Error, expected)) {
    const start = `The error is expected to be an instance of "${expected.name}". Received`;
    if (!isError(actual)) return `${start} "${inspect(actual, { depth: -1 })}"`;
    const detail = actual.message && `\n\nError message:\n\n${actual.message}`;
    return `${start} "${actual.constructor?.name ?? actual.name}"${detail}`;
  }
  const verdict = expected.call({}, actual);
  if (verdict === true) return undefined;
  const start = `The ${expected.name && `"${expected.name}" `}validation function is expected to return "true".`;
  return `${start} Received ${inspect(verdict)}${isError(actual) ? `\n\nCaught error:\n\n${actual}` : ""}`;
}

/** What is wrong with `actual`, if anything is. */
function mismatch(actual, expected) {
  if (typeof expected === "function") return functionMismatch(actual, expected);
  if (!isRegExp(expected)) return propertyMismatch(actual, expected);
  if (expected.test(String(actual))) return undefined;
  return `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(String(actual))}\n`;
}

/** `outcome` is `{ error }`, or undefined for success. `noun` is "exception" or "rejection". */
function expectFailure(assertion, noun, outcome, expected, message) {
  if (typeof expected === "string") {
    if (outcome && (outcome.error?.message ?? outcome.error) === expected) {
      const reason = `The error message "${expected}" is identical to the message.`;
      throw codedError(TypeError, "ERR_AMBIGUOUS_ARGUMENT", `The "error/message" argument is ambiguous. ${reason}`);
    }
    [expected, message] = [undefined, expected];
  } else if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw invalidArgType("error", ["Object", "Error", "Function", "RegExp"], expected);
  }
  const details = { actual: outcome?.error, expected, operator: assertion.name, stackStartFn: assertion };
  if (outcome === undefined) {
    const start = `Missing expected ${noun}${expected?.name ? ` (${expected.name})` : ""}`;
    throw new AssertionError({ ...details, message: message ? `${start}: ${message}` : `${start}.` });
  }
  const complaint = expected && mismatch(outcome.error, expected);
  if (!complaint) return;
  if (isError(message)) throw message;
  throw Object.assign(new AssertionError({ ...details, message: message ?? complaint }), {
    generatedMessage: !message,
  });
}

function expectSuccess(assertion, noun, outcome, expected, message) {
  if (outcome === undefined) return;
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  if (expected && mismatch(outcome.error, expected)) throw outcome.error;
  throw new AssertionError({
    message: `Got unwanted ${noun}${message ? `: ${message}` : "."}\nActual message: "${outcome.error?.message}"`,
    actual: outcome.error,
    expected,
    operator: assertion.name,
    stackStartFn: assertion,
  });
}

function outcomeOfCall(fn) {
  validateFunction(fn, "fn");
  try {
    fn();
    return undefined;
  } catch (error) {
    return { error };
  }
}

async function outcomeOfPromise(source) {
  const promise = typeof source === "function" ? source() : source;
  if (typeof promise?.then !== "function") {
    if (typeof source !== "function") throw invalidArgType("promiseFn", ["Function", "Promise"], source);
    const message =
      'Expected instance of Promise to be returned from the "promiseFn" function ' + `but got ${inspect(promise)}.`;
    throw codedError(TypeError, "ERR_INVALID_RETURN_VALUE", message);
  }
  try {
    await promise;
    return undefined;
  } catch (error) {
    return { error };
  }
}

function throws(fn, expected, message) {
  expectFailure(throws, "exception", outcomeOfCall(fn), expected, message);
}

function doesNotThrow(fn, expected, message) {
  expectSuccess(doesNotThrow, "exception", outcomeOfCall(fn), expected, message);
}

async function rejects(source, expected, message) {
  expectFailure(rejects, "rejection", await outcomeOfPromise(source), expected, message);
}

async function doesNotReject(source, expected, message) {
  expectSuccess(doesNotReject, "rejection", await outcomeOfPromise(source), expected, message);
}

module.exports = { throws, rejects, doesNotThrow, doesNotReject };
