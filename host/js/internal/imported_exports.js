// What an ES module sees of a CommonJS module's exports, besides `default`.
"use strict";

/** A getter that only reads a variable or a property, as transpilers write for a re-export. */
const PLAIN_GETTER = /^[\w$\s]*\(\)\s*(=>\s*)?(\{\s*return\s+)?[\w$]+(\.[\w$]+|\[[^\]()]+\])*[\s;}]*$/;

const isPlain = (getter) => PLAIN_GETTER.test(Function.prototype.toString.call(getter));

/** In a cycle, a plain getter may read a variable too early. */
function readOrUndefined(exports, name) {
  try {
    return exports[name];
  } catch {
    return undefined;
  }
}

/**
 * `expected` has the names that importers have asked for, and `mentioned` those of them that the source assigns
 * somewhere. Any other getter may load a module or throw, so it runs only if its name is expected.
 */
function namedExports(exports, expected, mentioned) {
  const named = Object.create(null);
  for (const name of mentioned) named[name] = undefined;
  if (Object(exports) === exports) {
    // What a class or an array hides is its own members. A hidden `then` would make a promise of the namespace.
    const isPlainObject = typeof exports === "object" && !Array.isArray(exports);
    for (const name of Object.getOwnPropertyNames(exports)) {
      const property = Object.getOwnPropertyDescriptor(exports, name);
      if (property === undefined || !(property.enumerable || (isPlainObject && name !== "then"))) continue;
      const { get } = property;
      if (get === undefined || isPlain(get)) named[name] = readOrUndefined(exports, name);
    }
    if (exports.__esModule === true) named.__esModule = true;
    for (const name of expected) {
      if (name !== "default" && name in exports) named[name] = exports[name];
    }
  }
  delete named.default;
  return named;
}

module.exports = { namedExports };
