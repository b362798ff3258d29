// The parts of `util` that wrap functions.
"use strict";

const { nextTick } = require("native/scheduling");
const { validateFunction, validateString } = require("internal/validators");

const CUSTOM = Symbol.for("nodejs.util.promisify.custom");

function promisify(original) {
  validateFunction(original, "original");
  let promisified = original[CUSTOM];
  if (promisified) {
    validateFunction(promisified, "util.promisify.custom");
  } else {
    promisified = function (...args) {
      return new Promise((resolve, reject) => {
        original.call(this, ...args, (error, value) => (error ? reject(error) : resolve(value)));
      });
    };
    Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
    Object.defineProperties(promisified, Object.getOwnPropertyDescriptors(original));
  }
  return Object.defineProperty(promisified, CUSTOM, { value: promisified, configurable: true });
}
promisify.custom = CUSTOM;

/** A callback could not tell a falsy reason from success. */
function falsyRejection(reason) {
  const { codedError } = require("internal/errors");
  return Object.assign(codedError(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value"), {
    reason,
  });
}

function callbackify(original) {
  validateFunction(original, "original");
  function callbackified(...args) {
    const callback = args.pop();
    validateFunction(callback, "last argument");
    original.apply(this, args).then(
      (value) => nextTick(callback.bind(this), null, value),
      (reason) => nextTick(callback.bind(this), reason || falsyRejection(reason)),
    );
  }
  return Object.defineProperties(callbackified, {
    ...Object.getOwnPropertyDescriptors(original),
    name: { value: `${original.name}Callbackified`, configurable: true },
    length: { value: original.length + 1, configurable: true },
  });
}

const warnedCodes = new Set();

function deprecate(fn, message, code, { modifyPrototype = true } = {}) {
  if (code !== undefined) validateString(code, "code");
  let hasWarned = false;
  function deprecated(...args) {
    if (!hasWarned && !warnedCodes.has(code)) {
      hasWarned = true;
      if (code !== undefined) warnedCodes.add(code);
      require("process").emitWarning(message, "DeprecationWarning", code, deprecated);
    }
    return new.target ? Reflect.construct(fn, args, new.target) : fn.apply(this, args);
  }
  if (!modifyPrototype) return deprecated;
  if (fn.prototype) deprecated.prototype = fn.prototype;
  return Object.defineProperty(Object.setPrototypeOf(deprecated, fn), "length", { value: fn.length });
}

/** `NODE_DEBUG` lists sections, with `*` for any text. */
function isDebugged(section) {
  const patterns = (require("process").env.NODE_DEBUG ?? "").split(",").filter(Boolean);
  return patterns.some((pattern) =>
    new RegExp(`^${pattern.split("*").map(RegExp.escape).join(".*")}$`, "i").test(section),
  );
}

function debuglog(section, onFirstUse) {
  let isEnabled;
  const checkEnabled = () => (isEnabled ??= isDebugged(section));
  function log(...values) {
    const notify = onFirstUse;
    onFirstUse = undefined;
    if (typeof notify === "function") notify(log);
    if (!checkEnabled()) return;
    const { pid, stderr } = require("process");
    stderr.write(`${section.toUpperCase()} ${pid}: ${require("internal/inspect").format(...values)}\n`);
  }
  return Object.defineProperty(log, "enabled", { get: checkEnabled, enumerable: true, configurable: true });
}

module.exports = { callbackify, debuglog, deprecate, promisify };
