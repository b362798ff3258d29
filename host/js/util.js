// `node:util`
"use strict";

const { format, formatWithOptions, inspect } = require("internal/inspect");
const { callbackify, debuglog, deprecate, promisify } = require("internal/util/functions");
const lacking = require("internal/util/lacking");
const {
  validateAbortSignal,
  validateInteger,
  validateNumber,
  validateObject,
  validateString,
} = require("internal/validators");

const ABSENT = `
  _errnoException _exceptionWithHostPort debounce setTraceSigInt throttle transferableAbortController
  transferableAbortSignal`;

const errors = () => require("internal/errors");

/** A line of a `.env` file: a name, and a value that is quoted or runs to a comment. */
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([^#=\s][^=\n]*)=[ \t]*(?:(["'`])([^]*?)\2|([^#\n]*))/gm;

function parseEnv(content) {
  validateString(content, "content");
  const variables = new Map();
  for (const [, name, quote, quoted, bare] of content.replaceAll("\r", "").matchAll(ASSIGNMENT)) {
    variables.set(name.trim(), quote === '"' ? quoted.replaceAll("\\n", "\n") : (quoted ?? bare.trim()));
  }
  return Object.fromEntries([...variables.keys()].sort().map((name) => [name, variables.get(name)]));
}

function inherits(child, parent) {
  if (child === undefined || child === null) throw errors().invalidArgType("ctor", "function", child);
  if (parent === undefined || parent === null) throw errors().invalidArgType("superCtor", "function", parent);
  if (parent.prototype === undefined) throw errors().invalidArgType("superCtor.prototype", "object", undefined);
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

function getSystemErrorMap() {
  return new Map(
    require("native/process")
      .errors()
      .map(([number, code, message]) => [-number, [code, message]]),
  );
}

/** Gives the code and the message. */
function systemError(number) {
  validateNumber(number, "err");
  if (number >= 0 || !Number.isSafeInteger(number)) throw errors().outOfRange("err", "a negative integer", number);
  return getSystemErrorMap().get(number) ?? Array.from({ length: 2 }, () => `Unknown system error ${number}`);
}

function getCallSites(frameCount = 10, options = {}) {
  if (typeof frameCount === "object") [frameCount, options] = [10, frameCount];
  validateInteger(frameCount, "frameCount", 1, 200);
  validateObject(options, "options");
  if (options.sourceMap) throw errors().unsupported("the option 'sourceMap' of getCallSites");
  return errors()
    .callSitesAbove(getCallSites, frameCount)
    .map((site) => ({
      __proto__: null,
      functionName: site.getFunctionName() ?? "",
      scriptName: site.getFileName() ?? "",
      lineNumber: site.getLineNumber(),
      columnNumber: site.getColumnNumber(),
      column: site.getColumnNumber(),
    }));
}

async function aborted(signal, resource) {
  validateAbortSignal(signal ?? null, "signal");
  if (Object(resource) !== resource) throw errors().invalidArgType("resource", "object", resource);
  if (!signal.aborted) await new Promise((resolve) => require("events").addAbortListener(signal, resolve));
}

function convertProcessSignalToExitCode(signal) {
  const { signals } = require("os").constants;
  if (!Object.hasOwn(signals, signal)) throw errors().invalidArgValue("signalCode", signal);
  return 128 + signals[signal];
}

function diff(actual, expected) {
  if (actual === expected) return [];
  const itemsOf = (value, name) => {
    const items = typeof value === "string" ? value.split("") : value;
    if (!Array.isArray(items)) throw errors().invalidArgType(name, "string", value);
    items.forEach((item, index) => validateString(item, `${name}[${index}]`));
    return items;
  };
  const first = itemsOf(actual, "actual");
  const second = itemsOf(expected, "expected");
  const edits = require("internal/assert/diff").edits(first, second);
  return edits.map(([sign, i, j]) => [sign, sign < 0 ? second[j] : first[i]]);
}

module.exports = {
  _extend: (target, source) => (typeof source === "object" ? Object.assign(target, source) : target),
  aborted,
  callbackify,
  convertProcessSignalToExitCode,
  debug: debuglog,
  debuglog,
  deprecate,
  diff,
  format,
  formatWithOptions,
  getCallSites,
  getSystemErrorMap,
  getSystemErrorMessage: (number) => systemError(number)[1],
  getSystemErrorName: (number) => systemError(number)[0],
  inherits,
  inspect,
  isArray: Array.isArray,
  isDeepStrictEqual(actual, expected, skipPrototype) {
    return require("internal/util/deep_equal").deepEqual(actual, expected, {
      ignoresPrototypes: Boolean(skipPrototype),
    });
  },
  markPromiseAsHandled: (promise) => void Promise.prototype.then.call(promise, undefined, () => {}),
  get MIMEParams() {
    return require("internal/util/mime").MIMEParams;
  },
  get MIMEType() {
    return require("internal/util/mime").MIMEType;
  },
  parseArgs: (config) => require("internal/util/parse_args")(config),
  parseEnv,
  promisify,
  stripVTControlCharacters: (text) => require("internal/util/text").stripVTControlCharacters(text),
  styleText: (style, text, options) => require("internal/util/text").styleText(style, text, options),
  TextDecoder,
  TextEncoder,
  toUSVString: (value) => `${value}`.toWellFormed(),
  types: require("internal/types"),
  ...lacking("util", ABSENT),
};
