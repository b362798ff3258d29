// The errors of Node's library. Programs test their `code`, and sometimes their message.
"use strict";

/** The most of a value that a message shows. */
const MAX_SHOWN = 128;

const inspect = (value) => require("internal/inspect").inspect(value);

/** An error of the class `Type`, whose `code` is `code`. */
function codedError(Type, code, message) {
  const error = new Type(message);
  Error.captureStackTrace(error, codedError);
  error.code = code;
  return error;
}

/** The error for something of Node's that Fanjet does not have, such as "sockets" or "the option 'x' of f". */
function unsupported(what) {
  return codedError(Error, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", `Fanjet does not have ${what}`);
}

function shortened(text, length) {
  return text.length > length ? `${text.slice(0, length - 3)}...` : text;
}

function describeReceived(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value !== "object") {
    return `type ${typeof value} (${inspect(typeof value === "string" ? shortened(value, 28) : value)})`;
  }
  return value.constructor?.name ? `an instance of ${value.constructor.name}` : shortened(inspect(value), MAX_SHOWN);
}

function listed(words) {
  if (words.length < 3) return words.join(" or ");
  return `${words.slice(0, -1).join(", ")}, or ${words.at(-1)}`;
}

function describeExpected(expected) {
  const isType = (word) => /^([a-z]+|Object|Function)$/.test(word);
  const isClass = (word) => !isType(word) && /^[A-Z]\w*$/.test(word);
  const types = expected.filter(isType).map((word) => word.toLowerCase());
  const classes = expected.filter(isClass);
  const phrases = expected.filter((word) => !isType(word) && !isClass(word));
  if (classes.length > 0) phrases.unshift(`an instance of ${listed(classes)}`);
  if (types.length > 0) phrases.unshift(`${types.length > 1 ? "one of type" : "of type"} ${listed(types)}`);
  return phrases.join(" or ");
}

const roleOf = (name) => (name.includes(".") ? "property" : "argument");

/** `expected` is a type's or class's name, or a list of them. */
function invalidArgType(name, expected, value) {
  const subject = name.endsWith(" argument") ? name : `"${name}" ${roleOf(name)}`;
  const message = `The ${subject} must be ${describeExpected([expected].flat())}. Received ${describeReceived(value)}`;
  return codedError(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

function invalidArgValue(name, value, reason = "is invalid") {
  const message = `The ${roleOf(name)} '${name}' ${reason}. Received ${shortened(inspect(value), MAX_SHOWN)}`;
  return codedError(TypeError, "ERR_INVALID_ARG_VALUE", message);
}

function outOfRange(name, range, value) {
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${inspect(value)}`;
  return codedError(RangeError, "ERR_OUT_OF_RANGE", message);
}

/** The call sites of up to `count` frames, starting with the one that has called `callee`. */
function callSitesAbove(callee, count) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = {};
  Object.assign(Error, { prepareStackTrace: (_, sites) => sites, stackTraceLimit: count });
  try {
    Error.captureStackTrace(holder, callee);
    return holder.stack;
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

class AbortError extends Error {
  constructor(message = "The operation was aborted", options = undefined) {
    super(message, options);
    this.code = "ABORT_ERR";
    this.name = "AbortError";
  }
}

module.exports = { AbortError, callSitesAbove, codedError, invalidArgType, invalidArgValue, outOfRange, unsupported };
