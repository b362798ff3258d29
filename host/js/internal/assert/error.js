// `AssertionError`, and the messages that it makes.
"use strict";

const { inspect } = require("internal/inspect");
const { isError } = require("internal/util/deep_equal");
const { validateObject } = require("internal/validators");

/** Values that together are no longer than this share a line. */
const SHORT = 12;
const MAX_LINES = 50;

/** The operators that show a difference, with their headings. */
const DIFFERENCE_HEADINGS = {
  __proto__: null,
  deepStrictEqual: "Expected values to be strictly deep-equal:",
  partialDeepStrictEqual: "Expected values to be partially and strictly deep-equal:",
  strictEqual: "Expected values to be strictly equal:",
};

const isObject = (value) => Object(value) === value;

/** An error is shown without its stack, which would always differ. */
function withoutStack(value) {
  if (!isError(value)) return value;
  const copy = Object.assign(Object.create(Object.getPrototypeOf(value)), value);
  Object.defineProperty(copy, "message", { value: value.message });
  return Object.hasOwn(value, "cause") ? Object.defineProperty(copy, "cause", { value: value.cause }) : copy;
}

function show(value) {
  // Its parts are private, and would all look alike.
  if (value?.[Symbol.toStringTag] === "URL") return value.href;
  const options = {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: Infinity,
    sorted: true,
    getters: true,
  };
  return inspect(withoutStack(value), options);
}

function shortened(text) {
  const lines = text.split("\n");
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES - 4), "..."].join("\n") : text;
}

function describeInequality(actual, expected, operator, ownHeading) {
  const first = show(actual);
  const second = show(expected);
  if (first === second) {
    return `${ownHeading ?? "Values have same structure but are not reference-equal:"}\n\n${shortened(first)}\n`;
  }
  const comparesReferences = operator === "strictEqual" && isObject(actual) && isObject(expected);
  const heading =
    ownHeading ??
    (comparesReferences ? 'Expected "actual" to be reference-equal to "expected":' : DIFFERENCE_HEADINGS[operator]);
  if (first.includes("\n") || second.includes("\n") || (isObject(actual) && isObject(expected))) {
    return `${heading}\n${require("internal/assert/diff").describeDifference(first, second)}`;
  }

  const stringCount = [actual, expected].filter((value) => typeof value === "string").length;
  const areZeros = actual === 0 && expected === 0;
  if (first.length + second.length - 2 * stringCount <= SHORT && !areZeros)
    return `${heading}\n\n${first} !== ${second}\n`;
  const column = first.split("").findIndex((unit, index) => unit !== second[index]);
  const marker =
    stringCount === 2 && column > 2 && first.length + second.length <= 80 ? `  ${" ".repeat(column)}^\n` : "";
  return `${heading}\n+ actual - expected\n\n+ ${first}\n- ${second}\n${marker}`;
}

function describeEquality(heading, actual) {
  const text = show(actual);
  if (text.includes("\n")) return `${heading}\n\n${shortened(text)}\n`;
  return `${heading}${text.length > 5 ? "\n\n" : " "}${text}`;
}

function describe(actual, expected, operator) {
  if (operator in DIFFERENCE_HEADINGS) return describeInequality(actual, expected, operator);
  const [first, second] = [actual, expected].map((value) => shortened(show(value)));
  switch (operator) {
    case "notStrictEqual":
      if (isObject(actual))
        return describeEquality('Expected "actual" not to be reference-equal to "expected":', actual);
      return describeEquality('Expected "actual" to be strictly unequal to:', actual);
    case "notDeepStrictEqual":
      return describeEquality('Expected "actual" not to be strictly deep-equal to:', actual);
    case "deepEqual":
      return `Expected values to be loosely deep-equal:\n\n${first}\n\nshould loosely deep-equal\n\n${second}`;
    case "notDeepEqual":
      if (first === second) return `Expected "actual" not to be loosely deep-equal to:\n\n${first}`;
      return `Expected values not to be loosely deep-equal:\n\n${first}\n\nshould not loosely deep-equal\n\n${second}`;
    default:
      return `${first} ${operator} ${second}`;
  }
}

function messageOf({ message, actual, expected, operator }) {
  if (message === undefined || message === null) return describe(actual, expected, operator);
  return operator in DIFFERENCE_HEADINGS
    ? describeInequality(actual, expected, operator, `${message}`)
    : String(message);
}

class AssertionError extends Error {
  constructor(options) {
    validateObject(options, "options");
    super(messageOf(options));
    const { message, actual, expected, operator, stackStartFn } = options;
    Object.assign(this, {
      generatedMessage: !message,
      code: "ERR_ASSERTION",
      actual,
      expected,
      operator,
      diff: "simple",
    });
    // The stack has the code beside the name.
    Object.defineProperty(this, "name", {
      value: "AssertionError [ERR_ASSERTION]",
      writable: true,
      configurable: true,
    });
    Error.captureStackTrace(this, stackStartFn ?? new.target);
    void this.stack;
    this.name = "AssertionError";
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /** The message shows the values already. */
  [inspect.custom](_depth, options) {
    return inspect(this, { ...options, customInspect: false, depth: 0 });
  }
}

module.exports = { AssertionError, describe };
