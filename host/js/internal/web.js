// What the classes of the web platform have in common.
"use strict";

const INSPECT = Symbol.for("nodejs.util.inspect.custom");

/** Lets the library call a constructor that scripts may not. */
const INTERNAL = Symbol("internal");

const errors = () => require("internal/errors");

function defineHidden(object, key, value) {
  Object.defineProperty(object, key, { value, writable: true, configurable: true });
}

/** Makes the members enumerable, and the name the tag. `inspect` shows the properties in `shown`, if it is given. */
function defineInterface({ name, prototype }, shown) {
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== "constructor") Object.defineProperty(prototype, key, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  if (shown === undefined) return;
  defineHidden(prototype, INSPECT, function (depth, options) {
    if (depth < 0) return `[${this.constructor.name}]`;
    const fields = Object.fromEntries(shown.map((key) => [key, this[key]]));
    return `${this.constructor.name} ${require("internal/inspect").inspect(fields, { ...options, depth })}`;
  });
}

function missingArguments(...names) {
  const quoted = names.map((name) => `"${name}"`);
  const list = quoted.length < 3 ? quoted.join(" and ") : `${quoted.slice(0, -1).join(", ")}, and ${quoted.at(-1)}`;
  const message = `The ${list} argument${names.length > 1 ? "s" : ""} must be specified`;
  return errors().codedError(TypeError, "ERR_MISSING_ARGS", message);
}

function requireArguments(count, ...names) {
  if (count < names.length) throw missingArguments(...names);
}

function requireInternal(key) {
  if (key !== INTERNAL) throw errors().codedError(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
}

module.exports = {
  INSPECT,
  INTERNAL,
  defineHidden,
  defineInterface,
  missingArguments,
  requireArguments,
  requireInternal,
};
