// Deep comparison, for `assert` and `util.isDeepStrictEqual`.
"use strict";

const { bufferOver } = require("internal/buffer/bytes");
const { compareBytes } = require("internal/buffer/methods");
const types = require("internal/types");

const { propertyIsEnumerable, toString } = Object.prototype;

const isObject = (value) => typeof value === "object" && value !== null;
const isError = (value) => types.isNativeError(value) || value instanceof Error;
const isUrl = (value) => value[Symbol.toStringTag] === "URL";

/** Whether each item of `expected` matches one of `actual`, in the same order. */
function isSubsequence(actual, expected, matches) {
  let found = 0;
  for (let i = 0; i < actual.length && found < expected.length; i++) {
    if (matches(actual[i], expected[found])) found++;
  }
  return found === expected.length;
}

const BOXES = [
  [types.isNumberObject, Number],
  [types.isStringObject, String],
  [types.isBooleanObject, Boolean],
  [types.isBigIntObject, BigInt],
  [types.isSymbolObject, Symbol],
];
const unbox = (value) => BOXES.find(([isOfType]) => isOfType(value))[1].prototype.valueOf.call(value);

/** A test for each kind of object that has more than properties, and the method that compares the rest. */
const KINDS = [
  [Array.isArray, "arrays"],
  [ArrayBuffer.isView, "binaries"],
  [types.isAnyArrayBuffer, "binaries"],
  [types.isDate, "dates"],
  [types.isRegExp, "patterns"],
  [types.isMap, "maps"],
  [types.isSet, "sets"],
  [isError, "errors"],
  [types.isBoxedPrimitive, "boxes"],
  [isUrl, "urls"],
  [types.isKeyObject, "keys"],
  [(value) => types.isWeakMap(value) || types.isWeakSet(value) || types.isPromise(value), "opaque"],
];
const kindOf = (value) => KINDS.find(([isOfKind]) => isOfKind(value))?.[1];

class Comparison {
  #isLoose;
  #isPartial;
  #ignoresPrototypes;
  /** For each actual object that is being compared, the expected ones. To meet a pair again is to be in a cycle. */
  #open = new Map();

  constructor({ isLoose = false, isPartial = false, ignoresPrototypes = false }) {
    this.#isLoose = isLoose;
    this.#isPartial = isPartial;
    this.#ignoresPrototypes = ignoresPrototypes || isLoose || isPartial;
  }

  equal = (actual, expected) => {
    if (Object.is(actual, expected)) return true;
    if (isObject(actual) && isObject(expected)) return this.#objects(actual, expected);
    return this.#isLoose && !isObject(actual) && !isObject(expected) && actual == expected;
  };

  #objects(actual, expected) {
    if (!this.#ignoresPrototypes && Object.getPrototypeOf(actual) !== Object.getPrototypeOf(expected)) return false;
    const kind = kindOf(actual);
    if (kind !== kindOf(expected) || toString.call(actual) !== toString.call(expected)) return false;

    const partners = this.#open.get(actual) ?? [];
    if (partners.includes(expected)) return true;
    this.#open.set(actual, [...partners, expected]);
    const isEqual = (kind === undefined || this[kind](actual, expected)) && this.#properties(actual, expected);
    if (partners.length === 0) this.#open.delete(actual);
    else this.#open.set(actual, partners);
    return isEqual;
  }

  /** The enumerable keys, but for the elements that the methods for arrays and binary data have compared. */
  #keysOf(object) {
    let keys = Object.keys(object);
    if (types.isTypedArray(object)) keys = keys.slice(object.length);
    else if (this.#isPartial && Array.isArray(object)) keys = keys.filter((key) => key !== `${key >>> 0}`);
    if (this.#isLoose) return keys;
    return keys.concat(Object.getOwnPropertySymbols(object).filter((key) => propertyIsEnumerable.call(object, key)));
  }

  #properties(actual, expected) {
    const keys = this.#keysOf(expected);
    if (!this.#isPartial && keys.length !== this.#keysOf(actual).length) return false;
    return keys.every((key) => propertyIsEnumerable.call(actual, key) && this.equal(actual[key], expected[key]));
  }

  /** Unless the comparison is partial, the elements count as properties. */
  arrays(actual, expected) {
    if (!this.#isPartial) return actual.length === expected.length;
    const elementsOf = (array) => array.filter(() => true);
    return actual.length >= expected.length && isSubsequence(elementsOf(actual), elementsOf(expected), this.equal);
  }

  binaries(actual, expected) {
    const elementsOf = (data) => (types.isTypedArray(data) ? data : bufferOver(data));
    if (this.#isPartial) return isSubsequence(elementsOf(actual), elementsOf(expected), Object.is);
    if (actual.byteLength !== expected.byteLength) return false;
    if (this.#isLoose) return isSubsequence(elementsOf(actual), elementsOf(expected), (a, b) => a === b);
    return compareBytes(bufferOver(actual), bufferOver(expected)) === 0;
  }

  dates(actual, expected) {
    return Object.is(Date.prototype.getTime.call(actual), Date.prototype.getTime.call(expected));
  }

  patterns(actual, expected) {
    return ["source", "flags", "lastIndex"].every((key) => actual[key] === expected[key]);
  }

  errors(actual, expected) {
    const isUnspecified = (key) => this.#isPartial && (expected[key] === undefined || expected[key] === "");
    const isSame = (key) => isUnspecified(key) || this.equal(actual[key], expected[key]);
    const agreesOnCause = this.#isPartial || Object.hasOwn(actual, "cause") === Object.hasOwn(expected, "cause");
    return agreesOnCause && ["message", "name", "cause", "errors"].every(isSame);
  }

  boxes = (actual, expected) => Object.is(unbox(actual), unbox(expected));
  urls = (actual, expected) => actual.href === expected.href;
  keys = (actual, expected) => actual.equals(expected);
  opaque = () => false;
  sets = (actual, expected) => this.#collections(actual, expected, () => true);
  maps = (actual, expected) =>
    this.#collections(actual, expected, (a, b) => this.equal(actual.get(a), expected.get(b)));

  /** Pairs each key of `expected` with a different one of `actual`. `agree` compares the values of two keys. */
  #collections(actual, expected, agree) {
    if (this.#isPartial ? actual.size < expected.size : actual.size !== expected.size) return false;
    const unpaired = new Set(actual.keys());
    const missing = [...expected.keys()].filter((key) => !(actual.has(key) && agree(key, key) && unpaired.delete(key)));
    return missing.every((key) => {
      for (const candidate of unpaired) {
        if (this.equal(candidate, key) && agree(candidate, key)) return unpaired.delete(candidate);
      }
      return false;
    });
  }
}

function deepEqual(actual, expected, options = {}) {
  return new Comparison(options).equal(actual, expected);
}

module.exports = { deepEqual, isError };
